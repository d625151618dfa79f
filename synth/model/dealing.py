"""Give orders to rows that say only what is hidden."""

from collections import Counter

import numpy as np

from synth.errors import SynthError
from synth.hands import DOWN, Cards
from synth.model.build import Moves
from synth.model.capacity import Capacities
from synth.model.orders import pattern_of
from synth.model.ranking import Array
from synth.runtime.watch import Watch
from synth.trick import Trick


class Dealer:
    """Each shown set's orders in turn. They run round again if it is overloaded, and so collide."""

    def __init__(self, trick: Trick) -> None:
        if trick.face_down:
            raise SynthError("a face-down table needs a column named show")
        self.trick, self.capacities, self.dealt = (
            trick,
            Capacities(trick, Watch()),
            Counter[Cards](),
        )
        self.moves = Moves(trick, self.capacities)

    def deal(self, hands: Array, hidden: Array, lines: Array) -> tuple[Array, Array]:
        """The cards on the table and their turns."""
        laid = []
        for hand, hide, line in zip(
            hands.T.tolist(), hidden.T.tolist(), lines.tolist(), strict=True
        ):
            for card in hide:  # One that is not in the hand is left for the checker to name.
                hand.remove(card if card in hand else hand[0])
            shown, faces = tuple(sorted(hand)), [*sorted(set(hand)), DOWN]
            number, room = self.dealt[shown], self.capacities.at_least(pattern := pattern_of(shown))
            if room <= number < self.capacities.at_most(pattern):
                raise SynthError(
                    f"line {line}: no {number + 1} orders that survive the heckler are known"
                )
            self.dealt[shown] += 1
            order = self.moves.order(tuple(map(faces.index, shown)), number % room)
            laid.append([(faces[face], turn) for face, turn in order])
        show, turns = np.array(laid).transpose(2, 1, 0)
        return show, turns
