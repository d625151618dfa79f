"""Play an encoder against a decoder that is shown nothing but the display."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import comb
from typing import Any

import numpy as np

from synth.check.findings import Checked, FaultError, listing
from synth.check.hands import Array, all_hands
from synth.check.table_rules import FACE_DOWN, TableRules
from synth.runtime.machine import in_parallel
from synth.runtime.watch import Watch
from synth.trick import Trick

Part = Callable[[Any], Any]
"""Takes one array for each place, with an entry for each hand."""
SAMPLES = 100_000


def check_plays(
    trick: Trick,
    encode: Part,
    decode: Part,
    most: int,
    seed: int,
    watch: Watch,
    tally: bool = False,
    hardest: Sequence[list[int]] = (),
    apart: bool = False,
) -> Checked:
    """Every hand if there are at most `most`, else a sample. `tally` counts failures, not raises.

    With `apart`, all the hands are encoded first. Then each distinct display is decoded once, in a
    random order, so that a right answer cannot come from anything but the display.
    """
    known = FACE_DOWN if trick.face_down else "hide"
    rules, hands = TableRules(trick, known), comb(trick.deck, trick.hand)
    whole = hands <= most
    total = hands if whole else min(SAMPLES * 8 // max(trick.hand, 8), most)

    def play(block: tuple[int, Array]) -> int:
        start, cards = block
        watch.tick("playing every hand" if whole else "playing a sample", start, total)
        if apart:
            *show, named = played[:, start : start + cards.shape[1]]
        else:
            show = encode(list(cards))
            named = decode(as_seen(rules, show))
        if trick.face_down:
            guesses = np.atleast_2d(named)[: trick.guesses]
            right = np.any([_legal_face_down(rules, cards, show, card) for card in guesses], axis=0)
            if not (tally or right.all()):
                raise _face_down_fault(cards, show[: rules.places], guesses[0], int(right.argmin()))
            return int(np.count_nonzero(right))
        # The hand's n cards differ, so n cards that include them all are the hand.
        right = (
            _among(named, [cards[place] for place in rules.may_hide])
            if trick.hide
            else np.ones(len(named), bool)
        )
        for card in cards:
            right = right & _among(card, [*show, named])
        if len(show) != trick.hand - 1 or not (tally or np.all(right)):
            raise _fault(cards, show, named, int(np.argmin(right)))
        return int(np.count_nonzero(right))

    blocks: Iterable[tuple[int, Array]]
    blocks = all_hands(rules, trick.hand) if whole else _sample(trick, total, seed, hardest)
    if apart:
        blocks = list(blocks)
        played = _play_apart(np.hstack([cards for _, cards in blocks]), encode, decode, seed)
    return Checked("exhaustive" if whole else "sampled", sum(in_parallel(play, blocks)), total)


def _play_apart(hands: Array, encode: Part, decode: Part, seed: int) -> Array:
    shows, random = encode(hands), np.random.default_rng(seed)
    by_display = np.lexsort(shows)
    first = np.append(True, (shows[:, by_display[1:]] != shows[:, by_display[:-1]]).any(axis=0))
    shuffled = random.permutation(np.count_nonzero(first))
    answers = decode(shows[:, by_display[first][shuffled]])[0][shuffled.argsort()]
    named = np.empty_like(answers, shape=len(first))
    named[by_display] = answers[np.cumsum(first) - 1]
    return np.asarray(np.vstack([shows, named]))


def as_seen(rules: TableRules, laid: list[Array]) -> list[Array]:
    """One reading for all the displays that look alike, so that no other can tell the decoder more."""
    if rules.layout in ("row", "inline"):
        return laid
    show, turns = np.split(np.array(laid, np.int64), 2)
    seen = whole = show * rules.rotations + turns
    for way in rules.group:
        other, lower = whole[list(way)], np.zeros(whole.shape[1], bool)
        for mine, theirs in zip(seen[::-1], other[::-1], strict=True):
            lower = (theirs < mine) | ((theirs == mine) & lower)
        seen = np.where(lower, other, seen)
    seen = np.sort(seen, axis=0) if rules.layout == "pile" else seen
    return [*seen // rules.rotations, *seen % rules.rotations]


def _legal_face_down(rules: TableRules, cards: Array, laid: list[Array], named: Array) -> Array:
    show, turns = laid[: rules.places], laid[rules.places :]
    right = _among(named, list(cards)) & (len(turns) == len(show))
    for place, card in enumerate(show):
        right &= (card == -1) | (_among(card, list(cards)) & ~_among(card, [named, *show[:place]]))
    for turn in turns:
        right &= (turn >= 0) & (turn < rules.rotations)
    return np.asarray(right)


def _face_down_fault(cards: Array, shown: Sequence[Array], named: Array, row: int) -> FaultError:
    hand, card = cards[:, row].tolist(), int(named[row])
    show = [None if c[row] == -1 else int(c[row]) for c in shown]
    message = (
        f"the hand {listing(hand)} gets {listing(show)}, which wrongly names {listing([card])}"
    )
    return FaultError("wrong", message, hand=hand, display=show, named=card)


def _among(card: Array, cards: list[Array]) -> Array:
    found = cards[0] == card
    for other in cards[1:]:
        found |= other == card
    return np.asarray(found)


def _sample(
    trick: Trick, count: int, seed: int, hardest: Sequence[list[int]]
) -> Iterator[tuple[int, Array]]:
    generator = random.Random(seed)

    def draw() -> list[int]:
        hand: set[int] = set()
        while len(hand) < trick.hand:
            hand.add(generator.randrange(trick.deck))
        return sorted(hand)

    for start in range(0, count, 2000):
        hands = [draw() for _ in range(min(2000, count - start))]
        hands[: 0 if start else len(hardest)] = () if start else hardest
        yield start, np.array(hands, np.int64 if trick.deck < 2**62 else object).T


def _fault(cards: Array, shown: Sequence[Array], named: Array, row: int) -> FaultError:
    hand, show, card = cards[:, row].tolist(), [int(c[row]) for c in shown], int(named[row])
    hidden = sorted(set(hand) - set(show))
    played = f"the hand {listing(hand)} is shown as {listing(show)}"
    if len(hidden) != 1 or len(show) != len(hand) - 1:
        return FaultError(
            "outside", f"{played}, which is not all but one of its cards", hand=hand, display=show
        )
    if hidden == [card]:
        return FaultError(
            "hide", f"{played}, which hides a card that it may not", hand=hand, display=show
        )
    message = f"{played}, from which the magician names {listing([card])} and not {listing(hidden)}"
    return FaultError("wrong", message, hand=hand, display=show, hide=hidden, named=card)
