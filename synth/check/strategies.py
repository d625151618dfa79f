"""Check any strategy. It hands over one of the `forms`, and the type of that decides the check."""

from collections.abc import Callable
from typing import Protocol

from synth.check.findings import Checked
from synth.check.forms import CardRows, Form, ListedMoves
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch

check_moves: Callable[..., Checked] = deferred("synth.check.games:check_moves")
check_card_rows: Callable[..., Checked] = deferred("synth.check.fast.card_tables:check_card_rows")
check_form: Callable[..., Checked] = deferred("synth.check.live.procedures:check_form")
check_symmetries: Callable[..., None] = deferred("synth.check.fast.symmetries:check_symmetries")
"""Each is loaded only by a command that checks such a strategy. All but the first need NumPy."""


class HasForm(Protocol):
    """All that the checker asks of a strategy."""

    def form(self) -> Form: ...


def check_strategy(strategy: HasForm, watch: Watch, seed: int = 0, tally: bool = False) -> Checked:
    """Check a strategy against the rules, and raise a FaultError for the first fault.

    With `tally`, the wrong answers of a construction, a face-down table in layers or a user's code
    are counted instead.
    """
    form = strategy.form()
    if isinstance(form, ListedMoves):
        played = check_moves(form.game, form.moves, form.answers, form.partial, watch)
        if form.symmetries:
            check_symmetries(form, watch)
        return played
    if isinstance(form, CardRows):
        return check_card_rows(form, watch)
    return check_form(form, watch, seed, tally)
