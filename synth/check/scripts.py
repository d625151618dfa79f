"""Play a strategy of any variant from its two parts, one situation at a time."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from synth.check.findings import Checked, FaultError, listing, translated
from synth.check.table_rules import TableRules
from synth.errors import SynthError
from synth.hands import Display, Situation, as_order, display_of
from synth.runtime.watch import Watch
from synth.trick import Trick


def check_script(
    trick: Trick,
    encode: Callable[[Situation], Display],
    guesses: Callable[[Display], Iterable[Any]],
    sizes: tuple[int, int],
    seed: int,
    watch: Watch,
) -> Checked:
    """`sizes` are the most situations that are all played, and the sample that is played past that.

    All are encoded first. Then each sight is decoded once, in a random order, so that a right
    answer cannot come from anything but the sight.
    """
    rules, generator, waiting = TableRules(trick), random.Random(seed), defaultdict(list)
    whole = rules.ranked(trick.hand) * rules.rows_per_hand <= sizes[0]
    with translated():
        situations = list(rules.situations() if whole else _sample(rules, sizes[1], generator))
        for done, (hand, pick, secret) in enumerate(situations):
            if not done % 100:
                watch.tick(
                    "playing every hand" if whole else "playing a sample", done, len(situations)
                )
            order = as_order(_attempt(hand, encode, Situation(hand, pick, secret)))
            right = {
                (hide, secret) for hide in _hidden_by(rules, hand, order) if pick in ((), hide)
            }
            if not right:
                raise _fault("outside", hand, order, "which the rules do not allow")
            for sight in rules.sights(order):
                waiting[sight].append((hand, order, right))
    for done, sight in enumerate(generator.sample(list(waiting), len(waiting))):
        if not done % 100:
            watch.tick("decoding", done, len(waiting))
        given = set(_attempt(waiting[sight][0][0], guesses, display_of(sight, trick.rotations)))
        for hand, order, right in waiting[sight]:
            if len(given) > trick.guesses or right.isdisjoint(given):
                named = " or ".join(
                    listing(hide) + f" with the secret {secret}" * (trick.secret > 1)
                    for hide, secret in sorted(given)
                )
                raise _fault("wrong", hand, order, f"from which the magician names {named}")
    return Checked("exhaustive" if whole else "sampled", len(situations), len(situations))


def _attempt(hand: tuple[int, ...], part: Callable[[Any], Any], given: Any) -> Any:
    try:
        return part(given)
    except FaultError:
        raise
    except SynthError as error:
        raise FaultError(
            "overloaded", f"the hand {listing(hand)} fails: {error}", hand=list(hand)
        ) from None


def _hidden_by(rules: TableRules, hand: tuple[int, ...], order: Any) -> Iterator[tuple[int, ...]]:
    up = tuple(sorted(card for card, _ in order if card != -1))
    if len(order) == rules.places and all(0 <= turn < rules.rotations for _, turn in order):
        for hide, left in rules.splits(hand).items():
            if Counter(up) <= Counter(left) if rules.face_down else up == left:
                yield hide


def _fault(kind: str, hand: tuple[int, ...], order: Any, complaint: str) -> FaultError:
    show = [None if card == -1 else card for card, _ in order]
    message = f"the hand {listing(hand)} is shown as {listing(show)}, {complaint}"
    return FaultError(kind, message, hand=list(hand), display=show)


def _sample(rules: TableRules, count: int, generator: random.Random) -> Iterator[Any]:
    for _ in range(count):
        drawn: set[int] = set()
        while len(drawn) < rules.hand:
            drawn.add(generator.randrange(rules.deck * rules.copies + rules.jokers))
        hand = tuple(sorted(min(card // rules.copies, rules.deck) for card in drawn))
        places = sorted(generator.sample(rules.may_hide, rules.hidden * rules.audience))
        yield hand, tuple(hand[place] for place in places), generator.randrange(rules.secret)
