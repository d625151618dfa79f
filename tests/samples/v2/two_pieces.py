"""Two separate copies of a game that only a search refutes."""

from itertools import product

import synth


class TwoPieces(synth.Game):
    def situations(self):
        return product((0, 1), range(32), range(5))

    def moves(self, situation):
        copy, coins, _ = situation
        return [(copy, coins ^ flip) for flip in (0, 1, 2, 4, 8, 16)]

    def answers(self, situation, sight):
        return [situation[2]]
