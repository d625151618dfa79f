"""A strategy for any game, which lists the moves and the answers, and its file in JSON.

A file may have one row for each orbit under its symmetries. That is only a way to write it shortly:
every row is written out again, and played. The symmetries are claims of their own, and are checked too.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.csv_rows import rows_in_csv
from synth.check.core.games.reference import play
from synth.check.core.games.sizes import sees_the_move, sizes_of
from synth.check.core.games.symmetries import check_symmetries, symmetry_of_cycles
from synth.check.core.subjects import Subject
from synth.check.core.upgrade import with_hidden_cards
from synth.errors import FaultError, SynthError, TooLargeError
from synth.reading import Json, as_list, number, require, stop_past
from synth.rules.game import Value
from synth.rules.mistakes import brief
from synth.rules.orbits import orbit_of
from synth.rules.symmetry import INTEGERS, Symmetry, representatives
from synth.rules.values import MOST_LEVELS, from_json, integers_in
from synth.words import plural

Replies = Mapping[Value, tuple[Value, ...]]
"""The answers to each sight, or the one move of each situation."""
MOST_PARTS = 10**7
"""The most integers, strings, tuples and sets that the rows of one kind may expand to."""
MOST_STEPS = 10**8
"""The most of those parts, counted once for each symmetry."""


class GameTable(NamedTuple):
    """A move for each situation, and the answers to each sight."""

    moves: Mapping[Value, Value]
    answers: Replies
    partial: bool = False
    symmetries: Sequence[Symmetry] = ()


def check_game_file(subject: Subject, header: Json, context: Context) -> Claim:
    """Check the strategy in a .json or a .csv file."""
    if "suits" in header:
        game = subject.as_game(context)
        has_them = subject.kind == "cards" and number(header["suits"]) == game.rules.suits
        require(has_them, "claim", "the table is for another number of suits")
    return check_game_table(subject, game_table_in(context.path, header), context)


def check_game_table(subject: Subject, table: GameTable, context: Context) -> Claim:
    """Play a strategy in every situation, and check the symmetries that it states."""
    rules = subject.as_game(context)
    context.tick("playing every situation", 0, 0)
    are_met_in_play = context.asked is not None and sees_the_move(rules) and not table.partial
    # Playing shows that each of the table's moves is a sight, and starting from them is quicker.
    sights = set(table.moves.values()) if are_met_in_play else None
    with context.playing(rules, only=table.moves, one_move=True) as game:
        moves = with_hidden_cards(rules, table.moves, table.answers)
        hands = play(game, moves, table.answers, table.partial, sights)
    figures = sizes_of(subject, hands, context, sights)
    remarks = []
    if table.symmetries:
        check_symmetries(rules, table.symmetries, table.answers, context)
        permutations = plural(len(table.symmetries), "stated permutation")
        remarks.append(f"The rules and the magician are the same after its {permutations}.")
        if context.asked is not None:
            figures["rows"] = len(representatives(table.symmetries, "situations", moves))
    if context.asked and context.asked.get("symmetry"):
        with context.running_code():
            require_own_symmetry(rules, table)
    verdict = "partial" if table.partial else "possible"
    how = "every row was played"
    return subject.claim(
        verdict, served=len(moves), check="exhaustive", how=how, remarks=remarks, **figures
    )


def require_own_symmetry(game: Any, table: GameTable) -> None:
    """See that a strategy's first symmetry is the game's `symmetry`, on all that it holds."""
    moved = table.symmetries[0].permutations.get(INTEGERS) if table.symmetries else None
    integers = integers_in([*table.moves.items(), *table.answers.items()])
    is_own = moved is not None and all(
        game.symmetry(each) == moved.get(each, each) for each in integers
    )
    require(is_own, "claim", "its strategy does not state the game's own symmetry")


def game_table_in(path: Path, header: Json) -> GameTable:
    """Read a strategy whose header is in hand, and write out the orbits if it lists those."""
    partial = header.get("partial", False)
    by_orbits = header.get("orbits", False)
    if not (isinstance(partial, bool) and isinstance(by_orbits, bool)):
        raise SynthError(f"{path}: partial and orbits must be true or false")
    if path.suffix.lower() == ".csv":
        moves, answers, symmetries = rows_in_csv(path)
        by_orbits = True
    else:
        require_shallow(header, str(path))
        moves = as_mapping(header["moves"], "situation")
        answers = as_mapping(header["answers"], "sight")
        for given in answers.values():
            as_list(given)
        symmetries = [
            symmetry_of_cycles(f"{path}: permutation {count}", cycles)
            for count, cycles in enumerate(as_list(header.get("symmetries", [])), 1)
        ]
    table = GameTable(moves, answers, partial, symmetries)
    return with_orbits(table) if by_orbits and symmetries else table


def require_shallow(document: Json, name: str) -> None:
    """Refuse lists and objects that are nested too deeply to be handled by recursion."""
    containers = {list, dict}
    level: list[Json] = [document]
    for _ in range(MOST_LEVELS):
        contents = [each.values() if type(each) is dict else each for each in level]
        level = [item for item in chain.from_iterable(contents) if type(item) in containers]
    if level:
        raise TooLargeError(f"too large: {name} is nested too deeply, past {MOST_LEVELS} levels")


def as_mapping(rows: Iterable[Json], noun: str) -> dict[Value, Value]:
    """Read some pairs, no two of which may be for the same situation or sight."""
    found: dict[Value, Value] = {}
    for row in as_list(rows):
        key, value = from_json(as_list(row))
        if key in found:
            raise FaultError("repeated", f"the {noun} {brief(key)} is listed twice")
        found[key] = value
    return found


def with_orbits(short: GameTable) -> GameTable:
    """Add the images of a strategy's rows, each of which stands for its orbit."""
    # With each move as a tuple of one, the assistant's rows have the form of the magician's.
    single_moves = {situation: (move,) for situation, move in short.moves.items()}
    moves = with_images(single_moves, "situations", "moves", short.symmetries)
    answers = with_images(short.answers, "sights", "answers", short.symmetries)
    return short._replace(moves={key: move for key, (move,) in moves.items()}, answers=answers)


def with_images(
    rows: Replies, kind: str, reply_kind: str, symmetries: Sequence[Symmetry]
) -> Replies:
    """Walk the orbit of each row breadth first. A key keeps the first row that reaches it."""
    whole: dict[Value, tuple[Value, ...]] = {}

    def new_images(key: Value) -> Iterable[Value]:
        """Give each image that has no row yet, once it has got one."""
        for symmetry in symmetries:
            if (image := symmetry.image(kind, key)) not in whole:
                whole[image] = tuple([symmetry.image(reply_kind, each) for each in whole[key]])
                yield image

    most_parts = min(MOST_PARTS, MOST_STEPS // len(symmetries))
    parts = 0
    for first, replies in rows.items():
        if first in whole:
            noun = kind.removesuffix("s")
            raise FaultError(
                "repeated", f"the {noun} {brief(first)} is in the orbit of an earlier row"
            )
        whole[first] = replies
        for key in orbit_of(first, new_images):
            parts += count_parts(key) + count_parts(whole[key])
            stop_past(parts, most_parts, f"integers and other values in the orbits of the {kind}")
    return whole


def count_parts(value: Value) -> int:
    """Count the integers, strings, tuples and sets in a value."""
    return 1 + sum(map(count_parts, value)) if isinstance(value, tuple | frozenset) else 1
