"""A game's own symmetry: see that it has it, and merge its orbits."""

from functools import cache
from typing import Any

import numpy as np

from synth.errors import SynthError
from synth.game import Value
from synth.guard import mistake, users_code
from synth.methods.general.cover import Cover
from synth.methods.general.listing import Listing
from synth.model.matching import lowest_linked
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.values import text_of


class FalseSymmetryError(SynthError):
    """The rules are not the same after the game's `symmetry`."""


def quotient(listing: Listing, watch: Watch) -> tuple[Cover, Array]:
    """The game of orbits, and each guess's orbit. One that costs too much is right for nothing."""
    cover = listing.cover
    situation, _, sight, answer = _images(listing, watch)
    span = len(listing.answers)
    keys = cover.guess_sight * span + listing.guess_answer
    guess = keys.searchsorted(sight[cover.guess_sight] * span + answer[listing.guess_answer])
    (firsts, _, _), (_, sight_orbit, sight_size), (guesses, guess_orbit, guess_size) = (
        np.unique(
            lowest_linked(len(to), np.arange(len(to)), to), return_inverse=True, return_counts=True
        )
        for to in (situation, sight, guess)
    )
    guess_sight = sight_orbit[cover.guess_sight[guesses]]
    cost = guess_size // sight_size[guess_sight]
    moves = np.isin(cover.move_situation, firsts)
    views = moves[cover.view_move]
    rights = views[cover.right_view] & (cost[guess_orbit[cover.right_guess]] <= cover.guesses)
    merged = Cover(
        len(firsts),
        len(sight_size),
        cover.guesses,
        move_situation=firsts.searchsorted(cover.move_situation[moves]),
        view_move=np.cumsum(moves)[cover.view_move[views]] - 1,
        view_sight=sight_orbit[cover.view_sight[views]],
        right_view=np.cumsum(views)[cover.right_view[rights]] - 1,
        right_guess=guess_orbit[cover.right_guess[rights]],
        guess_sight=guess_sight,
        guess_cost=np.where(cost <= cover.guesses, cost, 1),
    )
    return merged, guess_orbit


def _images(listing: Listing, watch: Watch) -> list[Array]:
    """Where it takes each situation, move, sight and answer."""
    game, cover, sources = listing.game, listing.cover, dict[int, int]()

    @cache
    def image(value: Value) -> Value:
        if isinstance(value, tuple | frozenset):
            return (tuple if isinstance(value, tuple) else frozenset)(map(image, value))
        if value is None or isinstance(value, str):
            return value
        if not hasattr(moved := game.symmetry(value), "__index__"):
            raise mistake(game, "symmetry", (value,), f"must give an integer, not {moved!r:.40}")
        if sources.setdefault(moved, value) != value:
            raise fault(f"is no permutation: it takes both {sources[moved]} and {value} to {moved}")
        return moved

    def fault(complaint: str) -> FalseSymmetryError:
        return FalseSymmetryError(
            str(mistake(game, "symmetry", (), complaint)).replace("y() ", "y ", 1)
        )

    kinds = (listing.situations, listing.moves, listing.sights, listing.answers)
    images = []
    watch.tick("checking the symmetry")
    with users_code(watch):
        for values in kinds:
            number = {value: n for n, value in enumerate(values)}
            images.append(np.array([number.get(image(value), -1) for value in values], int))
    # Facts of growing length: a situation, with a move, with a sight of it, with a right answer.
    facts: Any = np.arange(cover.situations)[None]
    steps = [
        (cover.move_situation, listing.move_value),
        (cover.view_move, cover.view_sight),
        (cover.right_view, listing.guess_answer[cover.right_guess]),
    ]
    complaints = (
        "no situation",
        "no move there",
        "no sight of that move",
        "no right answer to that sight",
    )
    for size, complaint in enumerate(complaints, 1):
        if size > 1:
            facts = np.vstack([facts[:, steps[size - 2][0]], steps[size - 2][1]])
        moved = np.array([to[numbers] for to, numbers in zip(images, facts, strict=False)])
        if (lost := ~np.isin(_as_keys(moved), _as_keys(facts))).any():
            chain = [values[n] for values, n in zip(kinds, facts[:, lost.argmax()], strict=False)]
            before, after = (
                " -> ".join(f"{text_of(v):.100}" for v in c) for c in (chain, map(image, chain))
            )
            raise fault(
                f"is not one that the game has: it takes the situation {before} to {after}, "
                f"and {text_of(image(chain[-1])):.100} is {complaint}"
            )
    return images


def _as_keys(facts: Array) -> Array:
    return np.ascontiguousarray(facts.T, np.int32).view(f"V{4 * len(facts)}").ravel()
