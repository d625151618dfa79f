"""A hiding rule for a card game whose situations are the hands, and which all have one look.

The file lists some *orders*. Each is a move with its sights, written on the places of the shown cards.

Theorem. Suppose that each order can be played, with the hidden card as a right answer, whichever of the
rule's places is hidden. Suppose that each of its sights shows all the shown cards, and that no sight is in
more orders than the magician has guesses. If no set of cards leaves more candidates than there are
orders, the game is possible.

Proof. The assistant plays order k if the hidden card is candidate k. The magician names that candidate
for each order that has the sight.
"""

from collections import Counter

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.subjects import CardSubject
from synth.check.core.tables.hiding_rules import check_hiding_rule
from synth.check.core.tricks.rules import TrickRules
from synth.reading import Json, as_list, number, numbers, require
from synth.rules.cards.patterns import laid_on
from synth.rules.cards.tokens import card_numbered, cards_in
from synth.rules.values import from_json


def check_card_rule(subject: CardSubject, header: Json, context: Context) -> Claim:
    """Play each order at each place, and then count the candidates as for a trick."""
    game = subject.patterns
    size = number(header["hand"], least=2)
    is_plain = game.carrying.suits == 1 and [len(hand.cards) for hand in game.hands] == [size]
    places = [card_numbered(place, 1) for place in range(size if is_plain else 0)]
    has_hands = is_plain and game.hands[0].pattern == frozenset(places)
    require(has_hands, "claim", "the situations of this game are not just its hands")
    has_suits = number(header["suits"]) == subject.game.rules.suits
    require(has_suits, "claim", "the rule is for another number of suits")
    orders = [(move, sights) for move, sights in from_json(as_list(header["orders"]), 1)]
    require(orders, "claim", "the rule has no orders")
    uses = Counter(sight for _, sights in orders for sight in sights)
    require(max(uses.values(), default=0) <= game.guesses, "guesses", "two orders share a sight")
    shown = set(places[:-1])
    shows_them = all(cards_in(each) == shown for each in uses)
    shows_no_more = all(cards_in(move) <= shown for move, _ in orders)
    require(shows_them and shows_no_more, "claim", "an order does not show just the shown cards")
    pile = {"deck": subject.deck, "hand": size, "layout": "pile", "guesses": len(orders)}
    check_hiding_rule(TrickRules(pile), header, context)

    look = game.looks[game.hands[0].look]
    for place in set(numbers(header["rule"]["places"])):
        rest = [*places[: place - 1], *places[place:]]
        for move, sights in orders:
            views = look.get(laid_on(move, rest))
            require(
                views is not None,
                "outside",
                f"an order may not be played if place {place} is hidden",
            )
            assert views is not None
            are_stated = views.keys() == {laid_on(sight, rest) for sight in sights}
            is_right = all(places[place - 1] in right for right in views.values())
            require(
                are_stated and is_right, "wrong", "an order has a sight that gets no right answer"
            )
    hands = subject.templates.count_situations(subject.deck)
    return subject.claim("possible", hands=hands, how="no set leaves too many candidates")
