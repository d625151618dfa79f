"""Give the moves of several strategies for one game the same numbers, so that they can be compared."""

from collections import defaultdict
from itertools import count

import numpy as np

from synth.model.card_table import CardTable
from synth.model.ranking import Array
from synth.model.strategy import GameStrategy
from synth.rules.game import Value

NO_MOVE = 0


class MoveNumbers:
    """The rows are those of `situations` or, if that is None, those of a card game's table of codes."""

    def __init__(self, situations: list[Value] | None) -> None:
        self.situations = situations
        self.number_of: dict[Value, int] = defaultdict(count(1).__next__)
        """By the move itself, or in a table of codes by its pattern."""

    def of(self, table: GameStrategy) -> Array:
        """Return the number of each row's move, or NO_MOVE."""
        if self.situations is not None:
            moves = dict(table.moves.items())
            numbers = (
                self.number_of[moves[each]] if each in moves else NO_MOVE
                for each in self.situations
            )
            return np.fromiter(numbers, np.uint32, len(self.situations))
        assert isinstance(table, CardTable)
        sections = []
        for _, plays, codes in table.sorted_sections():
            of_code = [NO_MOVE, *(self.number_of[play.move] for play in plays)]
            sections.append(np.array(of_code, np.uint32)[codes])
        return np.concatenate(sections)
