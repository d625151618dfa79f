"""The symmetry that a game declares: see that its rules have it, and merge its orbits."""

from functools import cache
from typing import NamedTuple

import numpy as np

from synth.errors import SynthError
from synth.model.ranking import Array
from synth.rules.card_game import DealtGame
from synth.rules.game import Game, Value
from synth.rules.guard import mistake, users_code
from synth.rules.notation import text_of
from synth.runtime.watch import Watch
from synth.search.general.listing import Listing
from synth.search.general.permutations import orbits

COMPLAINTS = (
    "no situation",
    "no move there",
    "no sight of that move",
    "no right answer to that sight",
)
"""What is wrong with the image of a situation, of its move, of that move's sight, or of an answer."""


class FalseSymmetryError(SynthError):
    """The rules are not the same after the game's `symmetry`."""


class Orbits(NamedTuple):
    """The number of the orbit of each situation, sight and guess."""

    of_situation: Array
    of_sight: Array
    of_guess: Array


def declared_orbits(listing: Listing, watch: Watch) -> Orbits:
    """Find the orbits of the game's `symmetry`. Raise FalseSymmetryError if the rules lack it."""
    watch.tick("checking the symmetry")
    relabelling = _Relabelling(listing.game)
    kinds = (listing.situations, listing.moves, listing.sights, listing.answers)
    with users_code(watch):
        images = [relabelling.numbers_of_images(values) for values in kinds]
    _require_same_facts(listing, relabelling, images)

    situation, _, sight, answer = images
    guess_sight = listing.cover.guess_sight
    keys = guess_sight * len(answer) + listing.guess_answer
    guess = keys.searchsorted(sight[guess_sight] * len(answer) + answer[listing.guess_answer])
    return Orbits(*(orbits([image], len(image)) for image in (situation, sight, guess)))


class _Relabelling:
    """Applies a game's `symmetry` to the integers inside its values."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.image = cache(self._image)
        self._source_of: dict[int, int] = {}

    def _image(self, value: Value) -> Value:
        if isinstance(value, tuple):
            return tuple(map(self.image, value))
        if isinstance(value, frozenset):
            return frozenset(map(self.image, value))
        if value is None or isinstance(value, str):
            return value
        moved = self.game.symmetry(value)
        if not hasattr(moved, "__index__"):
            raise mistake(
                self.game, "symmetry", (value,), f"must give an integer, not {moved!r:.40}"
            )
        source = self._source_of.setdefault(moved, value)
        if source != value:
            raise self.fault(f"is no permutation: it takes both {source} and {value} to {moved}")
        return moved

    def numbers_of_images(self, values: list[Value]) -> Array:
        """Say where in the list each value's image stands, or -1 if it is not there."""
        number_of = {value: number for number, value in enumerate(values)}
        return np.array([number_of.get(self.image(value), -1) for value in values], int)

    def fault(self, complaint: str) -> FalseSymmetryError:
        if isinstance(self.game, DealtGame):
            return FalseSymmetryError(
                f"the shift of the cards moves the other integers too, and so {complaint}. "
                "Write those as strings, or leave out --symmetry"
            )
        message = str(mistake(self.game, "symmetry", (), complaint))
        return FalseSymmetryError(message.replace("symmetry() ", "symmetry ", 1))


def _require_same_facts(listing: Listing, relabelling: _Relabelling, images: list[Array]) -> None:
    """See that the image of each fact of the rules is a fact, and name one that is not.

    A fact is a situation; or one with a move; with a sight of that; with a right answer to that.
    Each is a column of numbers, and the shorter ones are tried first.
    """
    cover = listing.cover
    kinds = (listing.situations, listing.moves, listing.sights, listing.answers)
    extensions = (
        (np.zeros(cover.situations, int), np.arange(cover.situations)),
        (cover.move_situation, listing.move_value),
        (cover.view_move, cover.view_sight),
        (cover.right_view, listing.guess_answer[cover.right_guess]),
    )
    facts = np.zeros((0, 1), int)
    for (shorter_fact, value), complaint in zip(extensions, COMPLAINTS, strict=True):
        facts = np.vstack([facts[:, shorter_fact], value])
        moved = np.array([image[numbers] for image, numbers in zip(images, facts, strict=False)])
        is_lost = ~np.isin(_as_keys(moved), _as_keys(facts))
        if is_lost.any():
            numbers = facts[:, is_lost.argmax()]
            before = [values[number] for values, number in zip(kinds, numbers, strict=False)]
            after = [relabelling.image(value) for value in before]
            raise relabelling.fault(
                f"is not one that the game has: it takes the situation {_chain(before)} to "
                f"{_chain(after)}, and {_chain(after[-1:])} is {complaint}"
            )


def _chain(values: list[Value]) -> str:
    return " -> ".join(f"{text_of(value):.100}" for value in values)


def _as_keys(facts: Array) -> Array:
    """Pack each column into one item, so that NumPy can compare columns."""
    return np.ascontiguousarray(facts.T, np.int32).view(f"V{4 * len(facts)}").ravel()
