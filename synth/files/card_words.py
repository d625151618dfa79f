"""Read many cells of cards at once, where each card is one word, such as `7`, `7S` or `7/1`.

A table has millions of words, but few that differ, so each is parsed only once. This is only a
short cut: cells that it declines are parsed one by one, and that also words the errors.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from synth.errors import SynthError
from synth.files.notation import Notation
from synth.model.ranking import Array
from synth.rules.hands import DOWN

PUNCTUATION = ",;[](){}"
END_OF_CELL = "\0"


def read_words(cells: Sequence[str], width: int, notation: Notation) -> tuple[Array, Array] | None:
    """Return the cards of the cells and their turns, or None unless each cell is `width` words.

    >>> cards, turns = read_words(["AC 2C/1", "[_, AC]"], 2, Notation(52))
    >>> cards.T.tolist(), turns.T.tolist()
    ([[0, 4], [-1, 0]], [[0, 1], [0, 0]])
    """
    text = f" {END_OF_CELL} ".join([*cells, ""])
    for mark in PUNCTUATION:
        text = text.replace(mark, " ")
    words = text.split()
    ends = slice(width, None, width + 1)
    if len(words) != len(cells) * (width + 1) or set(words[ends]) != {END_OF_CELL}:
        return None
    del words[ends]  # Any end that is out of step stays, and is no card.

    numbers: dict[str, int] = defaultdict(count().__next__)
    which = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
    meanings = _meanings(list(numbers), notation)
    if meanings is None:
        return None
    cards, turns = meanings.take(which.reshape(-1, width).T, axis=1)
    return cards, turns


def _meanings(words: list[str], notation: Notation) -> Array | None:
    """Return the card and the turn of each word, or None unless each is just one card.

    Names among numbers are declined too: side by side, `7` and `♠8` are not those two cards.
    """
    try:
        if any(len(notation.parse(word).cards) != 1 for word in words):
            return None
        typed = notation.parse(",".join(words))
        cards = [DOWN if card is None else card for card in typed.cards]
        meanings = np.array([cards, typed.turns], np.int64)
    except (SynthError, OverflowError):
        return None
    return meanings if typed.secret is None and not typed.pick else None
