"""The symmetries that a strategy states.

Each must keep the rules, and the magician must commute with it.

A *line* is a situation, then perhaps a move of it, a sight of that and a right answer. The lines are
the whole of the rules. A permutation that takes every line to a line is one-to-one on a finite set,
so it takes the rules to themselves.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from synth.check.core.context import Context
from synth.errors import SynthError
from synth.reading import Json, as_list, require
from synth.rules.game import Value, answers_by_move
from synth.rules.mistakes import Line, brief
from synth.rules.symmetry import INTEGERS, KINDS, Symmetry
from synth.rules.values import from_json
from synth.words import unknown

NO_LINE = ("no situation", "no move there", "no sight of that move", "no right answer there")
"""What the last value of a chain of each length is, if the chain is no line."""


def symmetry_of_cycles(name: str, stated: Json) -> Symmetry:
    """Read a symmetry that is given by its cycles on each kind of value."""
    images: Json = {kind: [] for kind in stated}
    for kind, cycles in stated.items():
        for cycle in map(as_list, from_json(as_list(cycles))):
            images[kind] += zip(cycle, cycle[1:] + cycle[:1], strict=True)
    return symmetry_of_pairs(name, images)


def symmetry_of_pairs(name: str, images: Mapping[str, Iterable[tuple[Value, Value]]]) -> Symmetry:
    """Make a symmetry from what a file states: for some kinds of value, each value with its image."""
    permutations: dict[str, dict[Value, Value]] = {}
    for kind, pairs in images.items():
        if kind not in (INTEGERS, *KINDS):
            raise SynthError(f"{name}: {unknown('kind of value', kind, [INTEGERS, *KINDS])}")
        image_of = permutations[kind] = {}
        for value, image in pairs:
            if kind == INTEGERS and not isinstance(value, int):
                raise SynthError(f"{name} relabels {brief(value)}, which is no integer")
            if value in image_of:
                raise SynthError(f"{name} moves {brief(value)} twice")
            image_of[value] = image
        if set(image_of) != set(image_of.values()):
            raise SynthError(f"{name} is not one-to-one on the {kind}")
    if INTEGERS in permutations and len(permutations) > 1:
        raise SynthError(f"{name} relabels the integers, so it can permute nothing besides")
    return Symmetry(permutations)


def check_symmetries(
    rules: Any, symmetries: Sequence[Symmetry], answers: Json, context: Context
) -> None:
    """Raise a fault for the first symmetry that is false."""
    with context.playing(rules):
        keep_the_rules = context.screen("symmetries", rules, symmetries).confirmed
    lines = {} if keep_the_rules else lines_of_game(rules, context)
    for count, symmetry in enumerate(symmetries, 1):
        context.tick("checking the symmetries", count - 1, len(symmetries))
        complaint = why_no_permutation(symmetry)
        complaint = complaint or (None if keep_the_rules else why_rules_change(symmetry, lines))
        complaint = complaint or why_magician_differs(symmetry, answers)
        require(not complaint, "symmetry", f"permutation {count} {complaint}")


def lines_of_game(rules: Any, context: Context) -> dict[Line, None]:
    """List the whole of the rules, with each line after those that it continues."""
    lines: list[Line] = []
    with context.playing(rules) as game:
        right_answers = answers_by_move(game)
        for situation in game.situations():
            lines.append((situation,))
            for move in game.moves(situation):
                lines.append((situation, move))
                for sight in game.sights(situation, move):
                    lines.append((situation, move, sight))
                    right = right_answers(situation, sight, move)
                    lines += [(situation, move, sight, answer) for answer in right]
    return dict.fromkeys(sorted(lines, key=len))


def why_no_permutation(symmetry: Symmetry) -> str | None:
    """A search may hand over a symmetry that no file has stated, so its form is checked here too."""
    kinds = set(symmetry.permutations)
    if kinds != {INTEGERS} and not kinds <= set(KINDS):
        return f"must move either the integers, or else the {', '.join(KINDS)}"
    for kind, moved in symmetry.permutations.items():
        if set(moved) != set(moved.values()):
            return f"is not one-to-one on the {kind}"
    return None


def why_rules_change(symmetry: Symmetry, lines: Mapping[Line, None]) -> str | None:
    """Name a value that is none of the game's, or a line whose image is no line."""
    for length, kind in enumerate(KINDS, 1):
        values = {line[-1] for line in lines if len(line) == length}
        for stranger in symmetry.permutations.get(kind, {}).keys() - values:
            return f"moves {brief(stranger)}, which is none of the game's {kind}"
    image = cache(symmetry.image)
    for line in lines:
        if (after := tuple(map(image, KINDS, line))) not in lines:
            chains = " to ".join(" -> ".join(map(brief, each)) for each in (line, after))
            lack = f"{brief(after[-1])} is {NO_LINE[len(line) - 1]}"
            return f"does not keep the rules: it takes the situation {chains}, and {lack}"
    return None


def why_magician_differs(symmetry: Symmetry, answers: Json) -> str | None:
    """Name a sight whose answers do not go to those of its image."""
    for sight, given in answers.items():
        image = symmetry.image("sights", sight)
        if set(answers.get(image, ())) != {symmetry.image("answers", each) for each in given}:
            return (
                f"does not commute with the magician: it takes the sight {brief(sight)} to "
                f"{brief(image)}, but does not take the answers of the one to those of the other"
            )
    return None
