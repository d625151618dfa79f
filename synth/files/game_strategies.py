"""The strategy of any Game, as .json or .csv, and that of a card game as .npz too.

The checker's reader is the only one.
"""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, cast

from synth.check.core.csv_records import LONGEST_LINE
from synth.check.core.games.csv_rows import ASSISTANT, COLUMNS, MAGICIAN, SYMMETRY
from synth.check.core.games.strategies import (
    MOST_STEPS,
    GameTable,
    game_table_in,
    require_shallow,
    with_orbits,
)
from synth.check.core.subjects import subject_in
from synth.check.core.upgrade import with_hidden_cards
from synth.errors import SynthError, TooLargeError
from synth.files.disk import suffix_of, write_atomically
from synth.files.documents import STRATEGY, Json, stamped
from synth.files.spreadsheets import as_csv_cell
from synth.model.strategy import GameStrategy
from synth.reading import number, only, plain_errors
from synth.rules.about import About
from synth.rules.card_game import DealtGame
from synth.rules.game import Game, Value
from synth.rules.notation import text_of
from synth.rules.symmetry import Symmetry, representatives
from synth.rules.values import MOST_LEVELS, depth_of, to_json
from synth.runtime.lazy import deferred
from synth.strategies.cards import SYMBOLS

# These need NumPy, which a listed strategy does not.
_read_card_table = deferred("synth.files.card_tables:read_card_table")
_write_card_table = deferred("synth.files.card_tables:write_card_table")
_rows_as_json = deferred("synth.files.card_tables:rows_as_json")

DEEPEST_IN_CSV = 150
"""Python cannot parse the text of a value that is nested much more deeply."""


def read_game_strategy(path: Path, header: Json, game: Game | None) -> GameStrategy:
    """Read a file whose header is in hand. It can be played without its game."""
    if suffix_of(path) == ".npz":
        return cast(GameStrategy, _read_card_table(path, header, game))
    with plain_errors(path):
        only(
            header,
            "format version trick game moves answers partial success_rate orbits symmetries suits",
        )
        suits = number(header["suits"], least=1) if "suits" in header else None
        table = game_table_in(path, header)
        moves = with_hidden_cards(game, table.moves, table.answers)
    about = cast(About, subject_in(header))
    rate = header.get("success_rate")
    return GameStrategy(
        moves, table.answers, about, game, table.partial, rate, tuple(table.symmetries), suits
    )


def require_format_for(path: Path, game: Game | None) -> None:
    """Refuse a format that cannot hold this game's strategy, as the general methods find it."""
    has_codes = isinstance(game, DealtGame) and not game.rules.extra
    if path.suffix.lower() not in (".json", ".csv", *[".npz"] * has_codes):
        or_npz = (
            ", or .npz"
            if has_codes
            else ". Only a card game with no `extra`, given as --game, has .npz too"
        )
        raise SynthError(
            f"{path}: this kind of strategy can be saved only as .json or .csv{or_npz}"
        )


def write_game_strategy(path: Path, strategy: GameStrategy, orbits: bool = False) -> None:
    """Write every row or, with `orbits`, one for each orbit under the strategy's symmetries, if any."""
    if not strategy.is_coded:
        require_format_for(path, strategy.game)
    if suffix_of(path) == ".npz":
        _write_card_table(path, strategy)
        return
    lists_orbits = orbits and bool(strategy.symmetries)
    if lists_orbits:
        strategy = _by_orbits(strategy)
    write = _write_csv if suffix_of(path) == ".csv" else _write_json
    with write_atomically(path) as file:
        write(file, strategy, lists_orbits)


def _by_orbits(strategy: GameStrategy) -> GameStrategy:
    """Keep the first row of each orbit, after seeing that the reader will give the others back.

    It gives back the same magician and the same situations. The assistant may get other moves,
    which work as well, since an assistant need not commute with the symmetries.
    """
    symmetries = strategy.symmetries
    rows = len(strategy.moves) + len(strategy.answers)
    if rows * len(symmetries) > MOST_STEPS:
        raise TooLargeError(f"too large: finding the orbits takes over {MOST_STEPS:,} steps")
    situations = representatives(symmetries, "situations", strategy.moves)
    moves = {situation: strategy.moves[situation] for situation in situations}
    sights = representatives(symmetries, "sights", strategy.answers)
    answers = {sight: strategy.answers[sight] for sight in sights}
    whole = with_orbits(GameTable(moves, answers, symmetries=symmetries))
    if whole.moves.keys() != strategy.moves.keys() or _guesses(whole) != _guesses(strategy):
        raise SynthError("--orbits would change this strategy: it lacks a symmetry that it states")
    return replace(strategy, moves=moves, answers=answers)


def _guesses(strategy: GameStrategy | GameTable) -> set[tuple[Value, Value]]:
    return {(sight, answer) for sight, given in strategy.answers.items() for answer in given}


def _write_json(file: IO[bytes], strategy: GameStrategy, orbits: bool) -> None:
    """Write each symmetry and each row on a line of its own. With `orbits`, a row stands for its orbit."""
    header: Json = dict(strategy.about)
    if strategy.partial:
        header |= {"partial": True, "success_rate": strategy.success_rate}
    if orbits:
        header["orbits"] = True
    has_names = strategy.suits_of_cards() == len(SYMBOLS) and strategy.has_only_cards()
    if has_names:
        header["suits"] = len(SYMBOLS)
    document = stamped(STRATEGY, header, version=2 if has_names else 1)
    file.write(json.dumps(document).removesuffix("}").encode())
    if strategy.symmetries:
        _write_list(file, "symmetries", _as_texts(map(_in_cycles, strategy.symmetries)))
    listed = (_as_texts(map(to_json, rows.items())) for rows in (strategy.moves, strategy.answers))
    moves, answers = _rows_as_json(strategy) if strategy.is_coded else listed
    _write_list(file, "moves", moves)
    _write_list(file, "answers", answers)
    file.write(b"}\n")


def _as_texts(items: Iterable[Any]) -> list[str]:
    return list(map(json.dumps, items))


def _write_list(file: IO[bytes], key: str, texts: list[str]) -> None:
    if longest := [text for text in texts if len(text) > MOST_LEVELS]:
        require_shallow({key: list(map(json.loads, longest))}, "the strategy")
    lines = ",\n".join(texts)
    file.write(f',\n"{key}": [\n{lines}\n]'.encode())


def _in_cycles(symmetry: Symmetry) -> Json:
    return {
        kind: [to_json(tuple(cycle)) for cycle in cycles]
        for kind, cycles in symmetry.cycles().items()
    }


def _write_csv(file: IO[bytes], strategy: GameStrategy, orbits: bool) -> None:
    """Write the rows. Only with `orbits`, when a row stands for its orbit, are the symmetries stated."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS if orbits else ASSISTANT + MAGICIAN)
    after = [""] * len(SYMMETRY) * orbits
    for situation, move in strategy.moves.items():
        writer.writerow([_cell(situation), _cell(move), "", "", *after])
    for sight, answers in strategy.answers.items():
        for answer in answers:
            writer.writerow(["", "", _cell(sight), _cell(answer), *after])
    if orbits:
        writer.writerows(["", "", "", "", *cells] for cells in _symmetry_lines(strategy))
    if any(len(line) + 1 >= LONGEST_LINE for line in text.getvalue().split("\n")):
        raise TooLargeError(f"too large: a row has over {LONGEST_LINE:,} characters, so use .json")
    file.write(text.getvalue().encode(errors="backslashreplace"))


def _symmetry_lines(strategy: GameStrategy) -> Iterator[list[str]]:
    for count, symmetry in enumerate(strategy.symmetries, 1):
        for kind, cycles in symmetry.cycles().items():
            for cycle in cycles:
                for value, image in zip(cycle, cycle[1:] + cycle[:1], strict=True):
                    yield [str(count), kind, _cell(value), _cell(image)]


def _cell(value: Value) -> str:
    """Write a value. A string is in quotes, so only an integer can need shielding from a spreadsheet."""
    text = text_of(value)
    if len(text) > DEEPEST_IN_CSV and depth_of(value) > DEEPEST_IN_CSV:
        raise TooLargeError(
            f"too large: a value is nested over {DEEPEST_IN_CSV} levels deep, so use .json"
        )
    return text if text[0] in "({" else str(as_csv_cell(text))
