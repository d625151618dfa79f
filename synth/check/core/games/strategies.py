"""The strategy files of any game, as .json and .csv, and the symmetries that they state.

A *symmetry* permutes the integers inside all values, or else the whole values of each kind. A file
may have one row for each orbit under its symmetries. That is only a way to write it shortly: every
row is written out again, and played. The symmetries are claims of their own, and are checked too.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple

from synth.check.core.claims import body_of
from synth.check.core.games.moves import MOST_VALUES_PLAYED, CountedGame, Value, value_of
from synth.check.core.games.reference import Fault, play
from synth.reading import InvalidError, Json, Tick, as_list, only, require, stop_past
from synth.rules.notation import text_of, typed_value

KINDS_OF_VALUE = ("situations", "moves", "sights", "answers")
Symmetry = Callable[[str, Value], Value]
"""It takes the kind of a value, and the value, to its image."""
Replies = dict[Value, tuple[Value, ...]]
"""The one move of each situation, or the answers to each sight."""

MOST_ROWS_FROM_ORBITS = 10**7
VALUES_FOR_A_ROW = 1000
"""A long table may ask so much more of the rules, for each row, than a short certificate may."""


class GameTable(NamedTuple):
    """A strategy for any game. `by_orbits` says that each row stands for its orbit."""

    moves: Replies
    answers: Replies
    symmetries: list[Symmetry]
    by_orbits: bool
    partial: bool
    success_rate: float | None = None


def check_game_table(game: Any, table: GameTable, tick: Tick) -> tuple[int, int]:
    """Play a strategy, and return how many situations it serves and how many there are."""
    rows = table.moves
    answers = table.answers
    if table.by_orbits:
        rows = with_orbits(rows, "situations", "moves", table.symmetries)
        answers = with_orbits(answers, "sights", "answers", table.symmetries)
    moves = {situation: move for situation, (move,) in rows.items()}
    if hasattr(game, "with_hidden_cards"):
        for situation in filter(moves.__contains__, CountedGame(game).situations()):
            moves[situation] = game.with_hidden_cards(situation, moves[situation], answers)

    most = MOST_VALUES_PLAYED + VALUES_FOR_A_ROW * len(moves)
    outcome = play(CountedGame(game, tick, most), moves, answers, table.partial)
    if isinstance(outcome, Fault):
        texts = [f"{text_of(value):.200}" for value in outcome.values]
        raise InvalidError(outcome.kind, outcome.complaint.format(*texts), {})
    served, situations = outcome
    if not situations:
        raise ValueError("the game has no situation")
    if table.success_rate is not None:
        rate = served / situations
        require(isclose(rate, table.success_rate), "claim", f"the table serves a share of {rate}")
    if table.symmetries:
        check_stated_symmetries(CountedGame(game, tick, most), table.symmetries, answers, tick)
    return served, situations


def game_table_in(path: Path, document: Json, partial: bool) -> GameTable:
    """Read a strategy from its file. `partial` says what a .csv file does not."""
    if path.suffix.lower() == ".csv":
        return game_table_in_csv(path, partial)
    body = body_of(document, "synth-strategy", path.name)
    only(body, "trick game partial success_rate orbits symmetries moves answers")
    partial = body.get("partial", False)
    by_orbits = body.get("orbits", False)
    are_flags = isinstance(partial, bool) and isinstance(by_orbits, bool)
    require(are_flags, "claim", "partial and orbits must be true or false")
    moves = [(situation, (move,)) for situation, move in value_of(as_list(body["moves"]))]
    answers = [(sight, as_list(given)) for sight, given in value_of(as_list(body["answers"]))]
    symmetries = [symmetry_of_cycles(stated) for stated in as_list(body.get("symmetries", []))]
    rate = body.get("success_rate")
    return GameTable(as_replies(moves), as_replies(answers), symmetries, by_orbits, partial, rate)


def game_table_in_csv(path: Path, partial: bool) -> GameTable:
    """Read a .csv file as the tool writes it. If it states symmetries, its rows stand for orbits."""
    moves = []
    answers = defaultdict(list)
    images: Json = defaultdict(lambda: defaultdict(list))

    @cache
    def read(cell: str) -> Value:
        """Read a value. A ' before an integer only shields it from a spreadsheet."""
        shields = cell.startswith("'") and cell[-1].isdigit()
        return typed_value(cell[1:] if shields else cell)

    with path.open(encoding="utf-8-sig", newline="") as file:
        for line in csv.DictReader(file, strict=True):
            cells = {heading: cell for heading, cell in line.items() if cell}
            if cells.keys() == {"situation", "move"}:
                moves.append((read(cells["situation"]), (read(cells["move"]),)))
            elif cells.keys() == {"sight", "answer"}:
                answers[read(cells["sight"])].append(read(cells["answer"]))
            elif cells.keys() == {"symmetry", "permutes", "from", "to"}:
                pair = (read(cells["from"]), read(cells["to"]))
                images[cells["symmetry"]][cells["permutes"]].append(pair)
            elif cells:
                raise ValueError(f"{path.name} has a line that the tool never writes: {line!r:.80}")
    symmetries = [symmetry_of_pairs(pairs) for pairs in images.values()]
    guesses = {sight: tuple(dict.fromkeys(given)) for sight, given in answers.items()}
    return GameTable(as_replies(moves), guesses, symmetries, bool(symmetries), partial)


def as_replies(rows: Iterable[tuple[Value, tuple[Value, ...]]]) -> Replies:
    """Gather some rows, none of which may be for the same situation or sight as another."""
    replies: Replies = {}
    for key, reply in rows:
        if key in replies:
            raise InvalidError("repeated", f"{text_of(key):.200} is listed twice", {})
        replies[key] = reply
    return replies


def symmetry_of_cycles(stated: Json) -> Symmetry:
    """Read a symmetry that is given by its cycles on each kind of value."""
    images: Json = {}
    for kind, cycles in stated.items():
        images[kind] = []
        for cycle in map(as_list, value_of(as_list(cycles))):
            images[kind] += zip(cycle, cycle[1:] + cycle[:1], strict=True)
    return symmetry_of_pairs(images)


def symmetry_of_pairs(images: dict[str, list[tuple[Value, Value]]]) -> Symmetry:
    """Make a symmetry from each value that it moves, with its image."""
    only(images, "integers" if "integers" in images else " ".join(KINDS_OF_VALUE))
    moved = {kind: dict(pairs) for kind, pairs in images.items()}
    for kind, image_of in moved.items():
        permutes = len(image_of) == len(images[kind]) and set(image_of) == set(image_of.values())
        if not permutes or (kind == "integers" and any(type(each) is not int for each in image_of)):
            raise ValueError(f"a symmetry is no permutation of the {kind}")

    @cache
    def image(kind: str, value: Value) -> Value:
        """Return the image of a value of this kind."""
        if "integers" not in moved:
            return moved.get(kind, {}).get(value, value)
        if isinstance(value, tuple):
            return tuple(image(kind, item) for item in value)
        if isinstance(value, frozenset):
            return frozenset(image(kind, member) for member in value)
        return moved["integers"].get(value, value)

    return image


def with_orbits(rows: Replies, kind: str, reply_kind: str, symmetries: list[Symmetry]) -> Replies:
    """Add the images of some rows. A situation or a sight keeps the first row that reaches it."""
    whole: Replies = {}
    for first, reply in rows.items():
        complaint = f"{text_of(first):.200} is in the orbit of an earlier row"
        require(first not in whole, "repeated", complaint)
        whole[first] = reply
        orbit = [first]
        for key in orbit:  # The list grows as the orbit is explored.
            for image in symmetries:
                if image(kind, key) not in whole:
                    whole[image(kind, key)] = tuple(image(reply_kind, each) for each in whole[key])
                    orbit.append(image(kind, key))
            stop_past(len(whole), MOST_ROWS_FROM_ORBITS, "rows in the orbits")
    return whole


def check_stated_symmetries(
    game: CountedGame, symmetries: list[Symmetry], answers: Replies, tick: Tick
) -> None:
    """Check that each symmetry keeps the rules, and that the magician commutes with it.

    A *line* is a situation, then perhaps a move of it, a sight of that and a right answer. The
    lines are the whole of the rules, so a permutation that takes each to another keeps the rules.
    """
    lines: set[tuple[Value, ...]] = set()
    for situation in game.situations():
        lines.add((situation,))
        for move in game.moves(situation):
            lines.add((situation, move))
            for sight in game.sights(situation, move):
                lines.add((situation, move, sight))
                right = game.answers(situation, sight, move)
                lines.update((situation, move, sight, answer) for answer in right)
    for done, image in enumerate(symmetries):
        tick("checking the symmetries", done, len(symmetries))
        keeps = all(tuple(map(image, KINDS_OF_VALUE, line)) in lines for line in lines)
        require(keeps, "symmetry", f"permutation {done + 1} does not keep the rules")
        for sight, given in answers.items():
            expected = {image("answers", answer) for answer in given}
            commutes = set(answers.get(image("sights", sight), ())) == expected
            complaint = f"permutation {done + 1} does not commute with the magician"
            require(commutes, "symmetry", complaint)
