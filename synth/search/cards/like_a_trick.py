"""See whether a card game is Cheney's trick with another capacity, so that hiding rules can play it."""

from typing import NamedTuple

from synth.errors import SynthError
from synth.model.card_rule import GameOrder
from synth.rules.cards.patterns import part_of
from synth.rules.notation import in_order
from synth.rules.trick import Trick
from synth.search.cards.study import study_of
from synth.search.question import Question


class LikeATrick(NamedTuple):
    trick: Trick
    """Its magician sees a pile, and has a guess for each of the orders."""
    orders: list[GameOrder]


def like_a_trick(question: Question) -> LikeATrick:
    """Return the trick with the game's merged sights, or say why there is none."""
    study = study_of(question)
    if study.templates.extra:
        raise _refusal("its plays bring in other cards")
    merged = study.merged(question.watch)
    hand, *others = merged.game.hands
    size = len(hand.cards)
    if hand.pattern != frozenset(part_of(frozenset(hand.cards)).pattern):
        raise _refusal("its situations are not just the hands")
    if others or merged.game.carrying.suits > 1:
        raise _refusal("its hands have different moves, depending on their suits, ranks or size")
    [options] = merged.options
    if not options or any(len(option.places) != size - 1 for option in options):
        raise _refusal("its sights do not all show every card of the hand but one")
    if len({option.to.pool for option in options}) > 1:
        raise _refusal("what may be laid out depends on which card is hidden")

    hidden_places = []
    ways = set()
    for places, taker in options:
        [hidden] = set(range(size)).difference(places)
        hidden_places.append(hidden + 1)
        orders = []
        for reach, slots in taker.slots:
            move, _ = merged.plays[hand.look][places][reach]
            views = merged.game.looks[hand.look][move]
            if not all(hand.cards[hidden] in right for right in views.values()):
                raise _refusal("its magician need not name the hidden card")
            if part_of(move).places != places:
                raise _refusal("its moves hold other cards than its sights show")
            orders += [GameOrder(part_of(move).pattern, tuple(in_order(reach)))] * slots
        ways.add(tuple(orders))
    if len(ways) > 1:
        raise _refusal("the move for a sight depends on which card is hidden")
    hide = ",".join(map(str, hidden_places)) if len(hidden_places) < size else None
    return LikeATrick(Trick(size, size, layout="pile", guesses=len(orders), hide=hide), orders)


def _refusal(why: str) -> SynthError:
    return SynthError(
        "rules needs a card game in which one card is hidden, and every set of shown cards can be "
        f"laid out in the same ways. In this game {why}"
    )
