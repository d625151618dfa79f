"""What a check has at hand besides its evidence: the user's request, a clock, and a guard."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from synth.check.core.games.moves import CountedGame, errors_of_rules
from synth.check.core.pacing import show_progress
from synth.check.core.tricks.rules import TRICK_DEFAULTS
from synth.reading import Json, at_most
from synth.rules.game import Value


class Screening(NamedTuple):
    """All that an accelerator may say of a table. Unless it confirms the table, the core decides."""

    confirmed: bool
    served: int = 0
    situations: int = 0
    suspects: Sequence[tuple[int, ...]] = ()
    """Sets of cards or of groups that the core should try first, to find the fault soon."""


@dataclass(frozen=True)
class Context:
    """`synth` has a subclass, with a time limit and a stricter guard."""

    path: Path
    """The file that is being checked. Any that it names lie beside it."""
    games: Sequence[Any] = ()
    """The rules that the user allows to be run. Evidence itself never names code to run."""
    games_folder: Path | None = None
    options: Json = field(default_factory=dict)
    """Options of a trick, or settings of a game. A file that states its own must agree."""
    partial: bool = False
    """Whether a .csv file may lack some situations."""
    asked: Json = None
    """The options of the command whose figures are wanted, if any are. Some take work to count."""
    trick_defaults: Json = field(default_factory=lambda: TRICK_DEFAULTS)
    unsaved: Json = field(default_factory=dict)
    """By their names, the files of a certificate that have not been written."""
    faster: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Accelerators, by name. `check.py` has none."""

    def tick(self, doing: str, done: int, total: int) -> None:
        """Hear how far some long work has come."""
        show_progress(doing, done, total)

    @contextlib.contextmanager
    def playing(
        self, game: Any, only: Collection[Value] | None = None, one_move: bool = False
    ) -> Iterator[Any]:
        """Provide a game that is refused if it is too large to be played.

        The work may be for `only` some situations, and may follow just `one_move` of each.
        """
        with self.running_code():
            yield CountedGame(game, self.tick, rows=len(only or ()))

    def screen(self, name: str, *table: Any) -> Screening:
        """Ask an accelerator about a table, if there is one."""
        return self.faster[name](*table) if name in self.faster else Screening(confirmed=False)

    def running_code(self) -> contextlib.AbstractContextManager[None]:
        """Guard the running of a game's code."""
        return errors_of_rules()

    def templates_of(self, game: Any) -> Any:
        """Ask the rules of a card game about its templates."""
        with self.running_code():
            return game.templates(self.tick)

    def require_room(self, size: int, what: str) -> None:
        """Refuse to hold so many bytes, if they are too many."""
        at_most(size, 2**30, f"bytes of {what}")
