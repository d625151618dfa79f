"""The strategy of any Game, as .json: a move for each situation, and the answers to each sight."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from synth.check.findings import FaultError
from synth.errors import SynthError
from synth.files.disk import write_atomically
from synth.files.documents import STRATEGY, Json, as_shape, stamped
from synth.game import Game, Value
from synth.model.about import About, GameName
from synth.model.strategy import GameStrategy
from synth.values import from_json, text_of, to_json


class _Document(msgspec.Struct, forbid_unknown_fields=True):
    format: str
    version: int
    moves: list[tuple[Any, Any]]
    answers: list[tuple[Any, list[Any]]]
    trick: Json | None = None
    game: GameName | None = None
    partial: bool = False
    success_rate: float | None = None


def require_json(path: Path) -> None:
    if path.suffix.lower() != ".json":
        raise SynthError(f"{path}: a strategy from the general methods is saved as .json")


def write(path: Path, strategy: GameStrategy) -> None:
    def lines(pairs: Iterable[tuple[Value, Value]]) -> bytes:
        return b",\n".join(json.dumps(to_json(pair)).encode() for pair in pairs)

    require_json(path)
    marks = {"partial": True, "success_rate": strategy.success_rate} if strategy.partial else {}
    header = json.dumps(stamped(STRATEGY, {**strategy.about, **marks}))[:-1]
    with write_atomically(path) as file:
        file.write(f'{header},\n"moves": [\n'.encode() + lines(strategy.moves.items()))
        file.write(b'\n],\n"answers": [\n' + lines(strategy.answers.items()) + b"\n]}\n")


def read(path: Path, header: Json, game: Game | None) -> GameStrategy:
    document = as_shape(path, header, _Document)

    def mapping(pairs: list[tuple[Any, Any]], noun: str) -> dict[Value, Value]:
        found: dict[Value, Value] = {}
        for key, value in pairs:
            if (key := from_json(key)) in found:
                raise FaultError("repeated", f"the {noun} {text_of(key):.200} is listed twice")
            found[key] = from_json(value)
        return found

    about: About = {"game": document.game} if document.game else {"trick": header["trick"]}
    moves, answers = mapping(document.moves, "situation"), mapping(document.answers, "sight")
    return GameStrategy(moves, answers, about, game, document.partial, document.success_rate)
