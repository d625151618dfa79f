"""When several performers fit the lines, choose the hand to ask for next.

Two performers are told apart by a hand if the magician of one misreads the assistant of the other.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from synth.files.notation import Notation
from synth.learning.conventions import Performer
from synth.model.constructions import KnownStrategy
from synth.model.ranking import Array
from synth.rules.hands import DOWN

TRIED_HANDS = 200
TRIED_PERFORMERS = 24
"""Roughly how many of them are played against each other."""


class _Played(NamedTuple):
    """What one assistant does with the hands. The cards are numbered as they were read."""

    shown: Array
    turns: Array
    hidden: Array


def telling_hand(performers: list[Performer], notation: Notation) -> str | None:
    """Return the random hand that tells the most pairs apart, or None if none tells any."""
    stride = 1 + len(performers) // TRIED_PERFORMERS
    performers = [*performers[:2], *performers[2::stride]]
    size = performers[0].fit.trick.hand
    lowest = 0 if notation.named else max(each.conventions.first_card for each in performers)
    usable = notation.deck - lowest
    if len(performers) < 2 or usable < size:
        return None
    random = np.random.default_rng(0)
    drawn = [random.choice(usable, size, replace=False) for _ in range(TRIED_HANDS)]
    hands = lowest + np.array(drawn).T

    loaded = [(each.load(), each.fit.renumbering.numbers) for each in performers]
    plays = [_play(assistant, numbers, hands) for assistant, numbers in loaded]
    misread = np.zeros(TRIED_HANDS, int)
    for (magician, numbers), played in product(loaded, plays):
        displays = list(numbers[played.shown])
        if magician.trick.face_down:
            displays.extend(played.turns)
        misread += magician.decode_all(displays) != numbers[played.hidden]
    if not misread.any():
        return None
    return notation.cards(sorted(hands[:, misread.argmax()].tolist()))


def _play(strategy: KnownStrategy, numbers: Array, hands: Array) -> _Played:
    """Renumber the hands, play them, and undo the renumbering."""
    displays = strategy.encode_all(list(np.sort(numbers[hands], axis=0)))
    places = strategy.trick.shown
    shown = np.array(displays[:places])
    turns = np.array(displays[places:]) if strategy.trick.face_down else np.zeros_like(shown)
    as_read = np.full(len(numbers), DOWN)
    as_read[numbers[numbers >= 0]] = np.flatnonzero(numbers >= 0)
    return _Played(as_read[shown], turns, as_read[strategy.decode_all(displays)])
