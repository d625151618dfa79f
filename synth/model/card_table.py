"""The table of a card game, kept as arrays until someone asks for its rows as values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat

from synth.check.forms import CardRows, Play, TemplateRows
from synth.model.matching import groups
from synth.model.strategy import GameStrategy
from synth.rules.about import about
from synth.rules.card_game import DealtGame
from synth.rules.cards.tokens import Card
from synth.rules.game import Value
from synth.runtime.machine import require_memory
from synth.words import spell

BYTES_FOR_A_ROW = 1200
"""Roughly what a situation with its move, or a sight with its answer, takes as values and as text."""
Numbers = dict[Card, list[int]]
"""For each card of a template, the number that it stands for in each of some rows."""


class CardTable(GameStrategy):
    """A move for each situation of a card game. The rows of one template are stored together."""

    game: DealtGame

    def __init__(self, game: DealtGame, parts: Sequence[TemplateRows]) -> None:
        self.game = game
        self.about = about(game)
        self.trick = None
        self.parts = parts
        self.partial = any((part.chosen == len(part.plays)).any() for part in parts)

    def form(self) -> CardRows:  # type: ignore[override]
        return CardRows(self.game, self.parts, self.partial)

    @cached_property
    def moves(self) -> Mapping[Value, Value]:  # type: ignore[override]
        moves: dict[Value, Value] = {}
        for situation, play, numbers, count in self._rows_by_play():
            situations = _laid_out(situation, numbers, count)
            moves.update(zip(situations, _laid_out(play.move, numbers, count), strict=True))
        return moves

    @cached_property
    def answers(self) -> Mapping[Value, tuple[Value, ...]]:  # type: ignore[override]
        answers: dict[Value, tuple[Value, ...]] = {}
        for _, play, numbers, count in self._rows_by_play():
            for guess in play.answers.items():
                for sight, answer in _laid_out(guess, numbers, count):
                    given = answers.get(sight, ())
                    if answer not in given:
                        answers[sight] = (*given, answer)
        return answers

    def _rows_by_play(self) -> Iterator[tuple[Value, Play, Numbers, int]]:
        """Yield each template with each of its plays, and the cards and the number of their rows."""
        most_sights = max(
            (len(play.answers) for part in self.parts for play in part.plays), default=0
        )
        size = (1 + most_sights) * sum(len(part.chosen) for part in self.parts)
        require_memory(BYTES_FOR_A_ROW * size, f"writing out {spell(size)} moves and answers")
        for part in self.parts:
            for choice, rows in groups(part.chosen):
                if choice == len(part.plays):
                    continue
                numbers = {card: column[rows].tolist() for card, column in part.numbers.items()}
                yield part.situation, part.plays[choice], numbers, len(rows)


def _laid_out(template: Value, numbers: Numbers, count: int) -> Iterable[Value]:
    """Give the value that a template stands for in each of so many rows."""
    if isinstance(template, Card):
        return numbers[template]
    if not (isinstance(template, tuple | frozenset) and template):
        return repeat(template, count)
    rows = zip(*(_laid_out(part, numbers, count) for part in template), strict=True)
    return map(frozenset, rows) if isinstance(template, frozenset) else rows
