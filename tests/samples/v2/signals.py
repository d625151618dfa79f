from fractions import Fraction

import synth


class Signals(synth.Game):
    """Pass on one of n secrets, with a gesture for only a share of them."""

    def __init__(self, n, share=Fraction(1)):
        self.n = n
        self.share = share

    def situations(self):
        return range(self.n)

    def moves(self, secret):
        return range(int(self.n * self.share))

    def answers(self, secret, sight):
        return [secret]
