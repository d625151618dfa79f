"""Play several strategies in every situation, and count what each does and where they agree."""

from itertools import combinations
from typing import Any, TypedDict

import numpy as np

from synth.commands.comparison.arena import Arena, Contestant, Played
from synth.model.ranking import Array
from synth.runtime.machine import in_parallel


class Disagreement(TypedDict):
    """A hand or a situation, and the move of each of two strategies. None says that it has none."""

    hand: Any
    a: Any
    b: Any


class Pair(TypedDict):
    """In how many situations two strategies hide the same cards, if any, and make the same move."""

    a: str
    b: str
    same_hidden: int | None
    same_display: int
    first_difference: Disagreement | None


def play_together(arena: Arena, contestants: list[Contestant]) -> list[Pair]:
    """Fill in each contestant's row, and return a row for each pair."""
    if not contestants:
        return []
    names = list(combinations([contestant.row["name"] for contestant in contestants], 2))

    def play(block: Any) -> tuple[list[Array | None], list[Array], list[Pair]]:
        played = [arena.play(contestant, block) for contestant in contestants]
        displays = [
            _distinct(
                each.displays[each.has_move if arena.shares_displays(contestant) else slice(0)]
            )
            for contestant, each in zip(contestants, played, strict=True)
        ]
        sides = zip(names, combinations(played, 2), strict=True)
        pairs = [_agreement(arena, *both_names, *both) for both_names, both in sides]
        return [each.hidden_places for each in played], displays, pairs

    places, displays, pairs = zip(*in_parallel(play, arena.blocks(contestants)), strict=True)
    for number, contestant in enumerate(contestants):
        if places[0][number] is not None:
            contestant.row["hidden_places"] = np.sum(
                [block[number] for block in places], axis=0
            ).tolist()
        arena.fill_in(contestant, _distinct(np.concatenate([block[number] for block in displays])))
    return [_in_all(by_block) for by_block in zip(*pairs, strict=True)]


def _agreement(arena: Arena, name_a: str, name_b: str, a: Played, b: Played) -> Pair:
    both_move = a.has_move & b.has_move
    agree = both_move & (a.displays == b.displays)
    same_display = int(np.count_nonzero(agree))
    same_hidden = None
    if a.hides is not None and b.hides is not None:
        hide_alike = both_move & (a.hides == b.hides).all(axis=0)
        same_hidden = int(np.count_nonzero(hide_alike))
        agree &= hide_alike
    differs = (a.has_move | b.has_move) & ~agree
    first = None
    if differs.any():
        row = int(differs.argmax())
        moves = [arena.describe(each, row)[1] if each.has_move[row] else None for each in (a, b)]
        first = Disagreement(hand=arena.describe(a, row)[0], a=moves[0], b=moves[1])
    return Pair(
        a=name_a,
        b=name_b,
        same_hidden=same_hidden,
        same_display=same_display,
        first_difference=first,
    )


def _in_all(by_block: tuple[Pair, ...]) -> Pair:
    total = by_block[0].copy()
    total["same_display"] = sum(pair["same_display"] for pair in by_block)
    if total["same_hidden"] is not None:
        total["same_hidden"] = sum(pair["same_hidden"] or 0 for pair in by_block)
    total["first_difference"] = next(
        filter(None, (pair["first_difference"] for pair in by_block)), None
    )
    return total


def _distinct(numbers: Array) -> Array:
    """Do as `np.unique` does, by a plain sort."""
    numbers = np.sort(numbers)
    is_new = np.ones(len(numbers), bool)
    is_new[1:] = numbers[1:] != numbers[:-1]
    return np.asarray(numbers[is_new])
