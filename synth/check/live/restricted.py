"""Check what is claimed about strategies under restrictions, such as pins or a symmetry.

A method states its claim as one of the classes here, which hold plain data. Only their `check`
says whether the claim is proved.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from synth.check.fast.cyclic_tables import check_fixed_hand
from synth.check.fast.hands import Array
from synth.check.findings import Checked, on_the_word_of
from synth.check.live.constraints import RowDemand, check_balance, check_rows
from synth.check.live.prices import Prices, RowsOf, count_changes, least_cost
from synth.rules.game import Game
from synth.rules.hands import Display, Situation
from synth.rules.trick import Trick
from synth.runtime.watch import Watch


class NoRestrictedStrategy(ABC):
    """An argument that no strategy meets the restrictions, though the game may have one."""

    @abstractmethod
    def check(self, game: Game, watch: Watch) -> Checked:
        """Go over the argument. A step that cannot be recomputed is listed as trusted."""


@dataclass(frozen=True)
class SolversWord(NoRestrictedStrategy):
    """A solver says so, and gives nothing that could be recomputed."""

    engine: str
    claim: str

    def check(self, game: Game, watch: Watch) -> Checked:
        return Checked("unchecked", trusted=(on_the_word_of(self.engine, self.claim),))


@dataclass(frozen=True)
class FixedHand(NoRestrictedStrategy):
    """Adding `shift` to every card leaves this hand and pick alone, but moves each display."""

    hand: list[int]
    pick: list[int]
    shift: int

    def check(self, game: Game, watch: Watch) -> Checked:
        assert isinstance(game, Trick)
        check_fixed_hand(game, self.hand, self.pick, self.shift)
        return Checked("certificate")


@dataclass(frozen=True)
class PricedConflict(NoRestrictedStrategy):
    """Prices on the displays under which any strategy that obeys `rows` would cost more than 0.

    No strategy costs anything, so there is none: see `synth.check.live.prices`. Prices cannot show
    what only whole numbers rule out, and then the claim rests on the engine that made it.
    """

    rows: Sequence[RowDemand]
    prices: Prices | None
    engine: str

    def check(self, game: Game, watch: Watch) -> Checked:
        assert isinstance(game, Trick)
        if self.prices is not None and least_cost(game, self.rows, None, self.prices, watch) > 0:
            return Checked("certificate")
        return SolversWord(self.engine, "none exists").check(game, watch)


class Compliance(NamedTuple):
    """What the checker measured on a table that meets its restrictions."""

    hidden_places: list[int] | None
    """Under `--balanced`, how often each place of the hand is hidden."""
    changed: int | None
    """Under `--near`, how many rows differ from the given strategy."""
    fewest_is_proved: bool
    """Whether prices show that no table that meets the restrictions changes fewer rows."""


class TableToCheck(NamedTuple):
    """The parts of a table that the checks of its restrictions read."""

    encode: Callable[[Situation], Display]
    rows_of: RowsOf
    codes: Array
    places: Array


@dataclass(frozen=True)
class MeetsRestrictions:
    """The claim that a table obeys some pins and forbidden rows, and is balanced or nearest."""

    table: TableToCheck
    rows: Sequence[RowDemand]
    balanced: bool = False
    near: RowsOf | None = None
    prices: Prices | None = None
    """With `near`, the prices that bound the number of changes from below."""

    def check(self, trick: Trick, watch: Watch) -> Compliance:
        """Raise FaultError if the table breaks a restriction."""
        check_rows(trick, self.rows, self.table.encode)
        hidden_places = None
        if self.balanced:
            hidden_places = check_balance(trick, self.table.codes, self.table.places)
        if self.near is None:
            return Compliance(hidden_places, changed=None, fewest_is_proved=False)
        changed = count_changes(trick, self.near, self.table.rows_of)
        fewest_is_proved = False
        if self.prices is not None:
            cost_of_one_change_fewer = (changed - 1) * self.prices.change
            bound = least_cost(trick, self.rows, self.near, self.prices, watch)
            fewest_is_proved = bound > cost_of_one_change_fewer
        return Compliance(hidden_places, changed, fewest_is_proved)
