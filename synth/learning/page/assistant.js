// The assistant's part of the drill: laying out cards of a hand. drill.js says what a role provides.

class Assistant {
  name = "assistant";

  begin(deal) {
    this.deal = deal;
    // Each laid card remembers its place in the hand, since a hand may hold a face twice.
    this.laid = [];
    element("given").replaceChildren();
    deal.hand.forEach((card, place) => {
      const button = drawButton(element("given"), card, () => edit(() => this.lay(card, place)));
      button.classList.toggle("picked", this.isPicked(place));
      if (place < 9) append(button, "small", place + 1);
    });
  }

  task() {
    const cards = trick.places === 1 ? "1 card" : `${trick.places} cards`;
    const sentences = [`Lay out ${cards}: tap them in order, or press their keys.`];
    const { pick } = this.deal;
    const picked = pick.length === 1 ? "the card" : "the cards";
    if (pick.length) sentences.push(`The audience hides ${picked} ${spell(unturned(pick))}.`);
    if (trick.secret > 1) sentences.push(`The secret is ${this.deal.secret}.`);
    return sentences.join(" ");
  }

  /** Of the copies of a face, the audience takes the first ones. */
  isPicked(place) {
    const { hand, pick } = this.deal;
    return countOf(hand[place], hand.slice(0, place)) < countOf(hand[place], pick);
  }

  order() {
    return this.laid.map(({ card, turn }) => [card, turn]);
  }

  lay(card, place = null) {
    if (this.laid.length < trick.places) this.laid.push({ card, turn: 0, place });
  }

  turnLast() {
    const last = this.laid.at(-1);
    if (last) last.turn = (last.turn + 1) % trick.rotations;
  }

  undo() {
    this.laid.pop();
  }

  draw() {
    drawOrder(element("yours"), this.order());
    [...element("given").children].forEach((button, place) => {
      button.disabled = this.isPicked(place) || this.laid.some((laid) => laid.place === place);
    });
  }

  prompt() {
    const missing = trick.places - this.laid.length;
    if (!missing) return null;
    return missing === 1 ? "Lay out 1 more card." : `Lay out ${missing} more cards.`;
  }

  isRight() {
    const laid = spell(this.order());
    return this.deal.right.some((order) => spell(order) === laid);
  }

  /** Correct the learner's own choice. Of equally near ones, the first is the strategy's own. */
  correction() {
    const nearnessOf = ({ display }) => nearness(display, this.order());
    const nearest = this.deal.corrections.reduce((best, other) =>
      nearnessOf(other) > nearnessOf(best) ? other : best,
    );
    return { answer: spell(nearest.display), working: nearest.working };
  }
}

/** Score how much of an attempt a right order keeps. Each sign outweighs all those after it. */
function nearness(order, attempt) {
  const [right, laid] = [order, attempt].map(faceUpCards);
  const signs = [
    String(ascending(right)) === String(ascending(laid)),
    right[0] === laid[0],
    // The learner found a pair, but led with the one of the two that should be hidden.
    !right.includes(laid[0]),
  ];
  return signs.reduce((score, holds) => 2 * score + Number(holds), 0);
}

function faceUpCards(order) {
  return order.map(([card]) => card).filter((card) => card !== DOWN);
}
