"""The table of a card game: as .npz, and as the text of its rows in JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np

from synth.check.core.cards.tables import card_table_in
from synth.check.core.context import Context
from synth.check.forms import CardRows, Play, Section
from synth.errors import SynthError
from synth.files import npz
from synth.files.disk import write_atomically
from synth.files.documents import STRATEGY, Json, stamped
from synth.model.card_table import CardTable
from synth.model.strategy import GameStrategy
from synth.model.tabulated_cards import as_card_table
from synth.reading import number, only, plain_errors
from synth.rules.card_game import DealtGame
from synth.rules.cards.patterns import part_of
from synth.rules.game import Game, Value
from synth.rules.values import from_json, to_json
from synth.runtime.machine import require_memory


class _Reading(Context):
    def require_room(self, size: int, what: str) -> None:
        require_memory(size, f"reading {what}")


def read_card_table(path: Path, header: Json, game: Game | None) -> CardTable:
    """Read a file whose header is in hand. Whether the table is valid is not checked."""
    with plain_errors(path):
        only(header, "format version game kind suits by_suit partial success_rate")
        if header["kind"] != "cards" or not isinstance(game, DealtGame | None):
            raise SynthError(f"{path} is no table of a card game")
        deck = number(from_json(header["game"]["set"]["deck"]), least=1)
        stated, by_suit, partial = card_table_in(header, deck, _Reading(path))
        suits = number(header["suits"], least=1)
    sections = [
        Section(pattern, [Play(*play) for play in plays], np.asarray(codes))
        for pattern, plays, codes in stated
    ]
    for _, plays, codes in sections:
        if codes.min(initial=0) < 0 or codes.max(initial=0) > len(plays):
            raise SynthError(f"{path}: a code names a play that is not listed")
    require_memory(16 * deck, f"reading {path}")
    table = CardTable(
        CardRows(sections, by_suit, partial), deck, suits, {"game": header["game"]}, game
    )
    table.success_rate = header.get("success_rate")
    return table


def write_card_table(path: Path, strategy: GameStrategy) -> None:
    table = as_card_table(strategy)
    header: Json = {
        **table.about,
        "kind": "cards",
        "suits": table.suits,
        "by_suit": table.sets.by_suit,
    }
    if table.partial:
        header |= {"partial": True, "success_rate": strategy.success_rate}
    stated = [
        {
            "situation": to_json(situation),
            "plays": [to_json((move, tuple(answers.items()))) for move, answers in plays],
        }
        for situation, plays, _ in table.sections
    ]
    first, *others = (section.codes for section in table.sections)
    arrays = {
        "plays": np.frombuffer(json.dumps(stated).encode(), np.uint8),
        "codes": np.concatenate([first, *others]) if others else first,
    }
    with write_atomically(path) as file:
        npz.write(file, stamped(STRATEGY, header, version=2), arrays)


def rows_as_json(table: CardTable) -> tuple[list[str], list[str]]:
    """Write the assistant's rows and the magician's. Each pattern is put into JSON only once."""
    moves: list[str] = []
    answers: dict[str, str] = {}
    more_answers: dict[str, dict[str, None]] = {}
    for situation, play, numbers, count in table.rows_by_play():
        moves += _texts((situation, play.move), numbers, count)
        for sight, answer in play.answers.items():
            guesses = zip(
                _texts(sight, numbers, count), _texts(answer, numbers, count), strict=True
            )
            for seen, named in guesses:
                if answers.setdefault(seen, named) != named:
                    more_answers.setdefault(seen, {answers[seen]: None})[named] = None
    answers |= {seen: ", ".join(named) for seen, named in more_answers.items()}
    return moves, [f"[{seen}, [{named}]]" for seen, named in answers.items()]


def _texts(value: Value, numbers: Sequence[Sequence[int]], count: int) -> Iterable[str]:
    """Write a value of a play for each of some rows. Equal values get equal texts, from their own pattern."""
    pattern, places = part_of(value)
    text = json.dumps(to_json(pattern))
    if not places:
        return repeat(text, count)
    card = r'\{"card": ([0-9]+)\}'  # Within a string, the quotes would be escaped.
    columns = [numbers[places[int(place)]] for place in re.findall(card, text)]
    rows: Iterator[tuple[int, ...]] = zip(*columns, strict=True)
    return map(re.sub(card, "%d", text.replace("%", "%%")).__mod__, rows)
