"""Show that a card game is possible at any deck size, by sharing each situation among its moves.

The *reach* of a usable move is the set of its sights. Only reaches whose sights all show the same cards
are used here, and no two of those may overlap. Each has a *slot* for every guess of the magician.
Reaches on one set of cards are in one *class* if the same situations have moves for them.

Theorem. Let each template of a situation be split into *shares*, which add up to 1, among classes in
which it has moves. If no class gets more than it has slots, there is a strategy.

Proof. Spread each share evenly over the slots of its class. That is a fractional matching of the
situations into the slots, and it rounds to a whole one. Each situation makes the move for its slot, and
each sight of that move spends one guess on it.

The lemma on loads bounds what a class gets. So let a hand of n cards hide one at any of r places, and let
every shown set have one class of c slots. Equal shares give a class at most (d - n + 1) / r in a deck of d,
and the trick is possible up to d = rc + n - 1.
"""

from collections import Counter, defaultdict
from fractions import Fraction

from synth.check.core.cards.arguments import one_capacity_of, size_of_hands
from synth.check.core.cards.loads import Load
from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.subjects import CardSubject
from synth.reading import Json, as_list, number, only, require
from synth.rules.cards.patterns import CardSet, Hand, Part, PatternGame, Places
from synth.rules.game import Value
from synth.rules.values import from_json

Offer = frozenset[Value]
"""The patterns of the reaches that a situation has on some of its cards."""
Class = tuple[CardSet, frozenset[Offer]]
"""A class is told by the template of its cards, and the offers that hold its reaches."""


class Classes:
    """The classes of a card game, with their slots."""

    def __init__(self, game: PatternGame) -> None:
        """Gather all that is offered on each template of a set of cards."""
        self.game = game
        self.reaches = [self.reaches_of(look) for look in range(len(game.looks))]
        offers = [offers_among(reaches) for reaches in self.reaches]
        self.offers_on: dict[CardSet, set[Offer]] = defaultdict(set)
        for hand in game.hands:
            for places, offer in offers[hand.look].items():
                self.offers_on[game.cards_at(hand.cards, places)].add(offer)
        self.slots: Counter[Class] = Counter()
        for cards, offered in self.offers_on.items():
            reaches = frozenset().union(*offered)
            are_apart = sum(map(len, reaches)) == len(frozenset().union(*reaches))
            require(are_apart, "claim", "the sights of two moves overlap, so they have no classes")
            for reach in reaches:
                self.slots[self.class_of(cards, reach)] += game.guesses

    def reaches_of(self, look: int) -> dict[Value, Part]:
        """Give the reach of each usable move whose sights all show the same cards."""
        part_of = self.game.part_of
        return {
            move: part_of(frozenset(views))
            for move, views in self.game.usable[look].items()
            if len({part_of(sight).places for sight in views}) == 1
        }

    def class_of(self, cards: CardSet, reach: Value) -> Class:
        """Find the class of a reach with this pattern, on cards with this template."""
        return cards, frozenset([offer for offer in self.offers_on[cards] if reach in offer])


def offers_among(reaches: dict[Value, Part]) -> dict[Places, Offer]:
    """Sort the reaches of a look by the places of their cards."""
    patterns_at = defaultdict(list)
    for pattern, places in reaches.values():
        patterns_at[places].append(pattern)
    return {places: frozenset(patterns) for places, patterns in patterns_at.items()}


def check_shares(subject: CardSubject, certificate: Json, context: Context) -> Claim:
    """Check that the stated shares overload no class."""
    game = subject.patterns
    deck = subject.deck
    classes = Classes(game)
    unshared = {hand.template(): hand for hand in game.hands_in(deck)}
    loads: dict[Class, Load] = defaultdict(Load)
    for row in as_list(certificate["shares"]):
        context.tick("sharing the situations among their moves", 0, 0)
        shares = shares_in(only(row, "situations moves")["moves"])
        for stated in as_list(row["situations"]):
            hand: Hand | None = unshared.pop(from_json(stated, game.carrying.suits), None)
            require(hand, "hand", f"{stated!r:.200} is no situation's template, or comes twice")
            assert hand is not None
            for move, share in shares:
                require(
                    move in classes.reaches[hand.look], "outside", "a share goes to no usable move"
                )
                reach, places = classes.reaches[hand.look][move]
                taker = classes.class_of(game.cards_at(hand.cards, places), reach)
                loads[taker].add(hand.cards, places, share)
    require(not unshared, "missing", "some situations have no shares")
    for taker, load in loads.items():
        fits = load.at_most(game.carrying, deck) <= classes.slots[taker]
        require(fits, "flow", "a class may get more situations than it has slots")
    displays = sum(
        slots * game.carrying.count_like(cards, deck) for (cards, _), slots in classes.slots.items()
    )
    hands = subject.templates.count_situations(deck)
    return subject.claim(
        "possible",
        hands=hands,
        displays=displays,
        is_matching=True,
        argument=argument_of_shares(classes, deck, displays),
    )


def argument_of_shares(classes: Classes, deck: int, slots: int) -> Json:
    """With one class, and one card hidden, every shown set has the same capacity."""
    game = classes.game
    size = size_of_hands([hand.pattern for hand in game.hands], game.carrying.suits)
    offered = offers_among(classes.reaches[game.hands[0].look])
    if len(classes.slots) != 1 or {len(places) + 1 for places in offered} != {size}:
        return None
    hidden = [place + 1 for place in range(size) if any(place not in places for places in offered)]
    return one_capacity_of(deck, size, size - 1, hidden, slots)


def shares_in(moves: Json) -> list[tuple[Value, Fraction]]:
    """Read some moves, written on places, each with a whole number in proportion to its share."""
    amounts = [(from_json(move, 1), number(amount, least=1)) for move, amount in as_list(moves)]
    require(amounts, "missing", "some situations have no shares")
    total = sum(amount for _, amount in amounts)
    return [(move, Fraction(amount, total)) for move, amount in amounts]
