"""The strategy of any Game, as .json: a move for each situation, and the answers to each sight."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import msgspec

from synth.check.findings import FaultError
from synth.errors import TooLargeError
from synth.files.documents import STRATEGY, Json, as_shape, stamped
from synth.files.game_orbits import expanded, stated_symmetry
from synth.model.strategy import GameStrategy
from synth.model.symmetry import Symmetry
from synth.rules.about import About, GameName
from synth.rules.game import Game, Value
from synth.rules.values import from_json, text_of, to_json

DEEPEST = 400
"""Values are handled by recursion, so a file may nest its lists and objects only so deeply."""
Cycles = list[list[Any]]


class _Document(msgspec.Struct, forbid_unknown_fields=True):
    format: str
    version: int
    moves: list[tuple[Any, Any]]
    answers: list[tuple[Any, list[Any]]]
    trick: Json | None = None
    game: GameName | None = None
    partial: bool = False
    success_rate: float | None = None
    symmetries: list[dict[str, Cycles]] = []
    orbits: bool = False


def write(file: IO[bytes], strategy: GameStrategy, orbits: bool) -> None:
    """Write each symmetry and each row on a line of its own. With `orbits`, a row stands for its orbit."""
    header: Json = dict(strategy.about)
    if strategy.partial:
        header |= {"partial": True, "success_rate": strategy.success_rate}
    if orbits:
        header["orbits"] = True
    file.write(json.dumps(stamped(STRATEGY, header)).removesuffix("}").encode())
    if strategy.symmetries:
        _write_list(file, "symmetries", map(_in_cycles, strategy.symmetries))
    _write_list(file, "moves", map(to_json, strategy.moves.items()))
    _write_list(file, "answers", map(to_json, strategy.answers.items()))
    file.write(b"}\n")


def _write_list(file: IO[bytes], key: str, items: Iterable[Any]) -> None:
    texts = list(map(json.dumps, items))
    if longest := [text for text in texts if len(text) > DEEPEST]:
        _require_shallow(Path("the strategy"), {key: list(map(json.loads, longest))})
    lines = ",\n".join(texts)
    file.write(f',\n"{key}": [\n{lines}\n]'.encode())


def _in_cycles(symmetry: Symmetry) -> dict[str, Cycles]:
    return {
        kind: [to_json(tuple(cycle)) for cycle in cycles]
        for kind, cycles in symmetry.cycles().items()
    }


def read(path: Path, header: Json, game: Game | None) -> GameStrategy:
    """Read a strategy from its parsed document, and expand it if it lists orbits."""
    _require_shallow(path, header)
    document = as_shape(path, header, _Document)
    about: About = {"game": document.game} if document.game else {"trick": header["trick"]}
    symmetries = tuple(
        _from_cycles(f"{path}: permutation {number}", stated)
        for number, stated in enumerate(document.symmetries, 1)
    )
    moves = _mapping(document.moves, "situation")
    answers = _mapping(document.answers, "sight")
    strategy = GameStrategy(
        moves, answers, about, game, document.partial, document.success_rate, symmetries
    )
    return expanded(strategy) if document.orbits else strategy


def _require_shallow(path: Path, document: Json) -> None:
    level: list[Any] = [document]
    for _ in range(DEEPEST):
        contents = (each.values() if type(each) is dict else each for each in level)
        level = [item for items in contents for item in items if type(item) in (list, dict)]
    if level:
        raise TooLargeError(f"too large: {path} is nested too deeply, past {DEEPEST} levels")


def _mapping(pairs: list[tuple[Any, Any]], noun: str) -> dict[Value, Value]:
    found: dict[Value, Value] = {}
    for written_key, written_value in pairs:
        key = from_json(written_key)
        if key in found:
            raise FaultError("repeated", f"the {noun} {text_of(key):.200} is listed twice")
        found[key] = from_json(written_value)
    return found


def _from_cycles(name: str, stated: dict[str, Cycles]) -> Symmetry:
    images: dict[str, list[tuple[Value, Value]]] = {kind: [] for kind in stated}
    for kind, cycles in stated.items():
        for cycle in map(from_json, cycles):
            images[kind] += zip(cycle, cycle[1:] + cycle[:1], strict=True)
    return stated_symmetry(name, images)
