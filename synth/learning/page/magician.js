// The magician's part of the drill: naming the hidden cards. drill.js says what a role provides.
// The text field holds the answer, and the deck's buttons only write in it.

const MOST_BUTTONS = 130;
const NUMBERS_IN_A_ROW = 10;
/** Where cards have suits, the commands take this for a card's number. Here it is half a name. */
const BARE_RANK = /(?<![\w=.])([1-9]|10)(?![\w.])/;

class Magician {
  name = "magician";

  constructor() {
    this.buttons = trick.cards.length <= MOST_BUTTONS ? drawDeck((card) => this.tap(card)) : [];
  }

  begin(deal) {
    this.deal = deal;
    element("typed").value = "";
    element("secret").value = "";
    drawOrder(element("given"), deal.sight);
  }

  task() {
    if (!trick.hidden) return `Name the secret. ${trick.caution}`;
    const hidden = trick.hidden > 1 ? `the ${trick.hidden} hidden cards` : "the hidden card";
    const secret = trick.secret > 1 ? " and the secret" : "";
    return `Name ${hidden}${secret}. ${trick.caution}`;
  }

  typed() {
    const line = element("typed").value;
    const typed = readLine(line);
    const rank = BARE_RANK.exec(line.replace(/secret\s*=\s*[0-9]+/i, ""));
    if (trick.named && rank && !typed.kinds.has("name")) {
      return { cards: [], secret: typed.secret, problem: `${rank[0]} needs a suit.` };
    }
    return typed;
  }

  /** Return the secret from either field, or NaN if none is given. */
  secret() {
    if (trick.secret === 1) return 0;
    return this.typed().secret ?? element("secret").valueAsNumber;
  }

  write(cards) {
    const { secret } = this.typed();
    if (secret !== null) element("secret").value = secret;
    // The space lets the learner type on after a tap or an Undo.
    element("typed").value = cards.map((card) => `${trick.cards[card]} `).join("");
  }

  /** Name a card, or take it back if no more of it can be hidden. */
  tap(card) {
    const { cards } = this.typed();
    if (countOf(card, cards) >= trick.mostHidden[card]) {
      this.write(cards.filter((other) => other !== card));
    } else {
      this.write([...cards, card].slice(-trick.hidden));
    }
  }

  /** Take back what could not be read, or else the last card. */
  undo() {
    const { cards, problem } = this.typed();
    this.write(problem ? cards : cards.slice(0, -1));
  }

  draw() {
    const { cards } = this.typed();
    drawOrder(element("yours"), unturned(cards));
    this.buttons.forEach((button, card) => button.setAttribute("aria-pressed", cards.includes(card)));
  }

  prompt() {
    const { cards, problem } = this.typed();
    if (problem) return `${problem} ${howToType()}`;
    if (cards.length !== trick.hidden) {
      return trick.hidden === 1 ? "Name one card." : `Name ${trick.hidden} cards.`;
    }
    const repeated = cards.find((card) => countOf(card, cards) > trick.mostHidden[card]);
    if (repeated !== undefined) return `${trick.cards[repeated]} is named too often.`;
    const secret = this.secret();
    const isSecret = Number.isInteger(secret) && secret >= 0 && secret < trick.secret;
    return isSecret ? null : `Give the secret, from 0 to ${trick.secret - 1}.`;
  }

  isRight() {
    const named = spellAnswer([this.typed().cards, this.secret()]);
    return this.deal.answers.map(spellAnswer).includes(named);
  }

  correction() {
    return { answer: this.deal.answers.map(spellAnswer).join(" or "), working: this.deal.magician };
  }
}

function spellAnswer([hidden, secret]) {
  const cards = spell(unturned(ascending(hidden)));
  return trick.secret > 1 ? `${cards}, secret ${secret}` : cards;
}

function howToType() {
  if (!trick.named) return `Type a number from ${trick.cards[0]} to ${trick.cards.at(-1)}.`;
  return `Type a card as ${trick.cards[0]}, or as “${spokenName(0, 0)}”.`;
}

/** Draw a button for each card, and return the buttons. */
function drawDeck(onTap) {
  const buttons = trick.cards.map((_, card) => drawButton(element("deck"), card, () => edit(() => onTap(card))));
  // Typing is the keyboard's way, so Tab passes over the deck.
  for (const button of buttons) button.tabIndex = -1;
  const columns = trick.named ? lineUpBySuit(buttons) : NUMBERS_IN_A_ROW;
  element("deck").style.setProperty("--columns", columns);
  return buttons;
}

/** Give each suit a row and each rank a column, with jokers below. Return the number of columns. */
function lineUpBySuit(buttons) {
  const names = buttons.map((_, card) => rankAndSuit(card));
  const suited = names.filter(({ suit }) => suit);
  const ranks = [...new Set(suited.map(({ rank }) => rank))];
  const suits = [...new Set(suited.map(({ suit }) => suit))];
  names.forEach(({ rank, suit }, card) => {
    buttons[card].style.gridArea = suit
      ? `${suits.indexOf(suit) + 1} / ${ranks.indexOf(rank) + 1}`
      : `${suits.length + 1} / span 2`;
  });
  return ranks.length;
}
