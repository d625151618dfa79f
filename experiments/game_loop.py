"""A matching game with 2 million moves, and the bare loop that `synth solve` is measured against.

usage: game_loop.py      prints the seconds of one pass over its situations, moves and answers
"""

import time
from itertools import product

import synth


class Hidden(synth.Game):
    """The assistant covers one of the digits, and the magician names it."""

    def situations(self):
        return product(range(6), repeat=7)

    def moves(self, situation):
        return [(*situation[:i], None, *situation[i + 1 :]) for i in range(7)]

    def answers(self, situation, sight):
        return [situation[sight.index(None)]]


if __name__ == "__main__":
    game, start, moves = Hidden(), time.perf_counter(), 0
    for situation in game.situations():
        for move in game.moves(situation):
            for _ in game.answers(situation, move):
                moves += 1
    print(moves, "moves", round(time.perf_counter() - start, 3))
