"""The numbered tables that `alternatives` writes into a folder."""

import contextlib
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from synth.errors import SynthError
from synth.files.disk import check_writable, make_folder
from synth.files.documents import STRATEGY, game_named_in, trick_in
from synth.files.outputs import document_at, require_own
from synth.rules.game import Game
from synth.rules.guard.loading import is_about

NAME = re.compile(r"strategy-[0-9]+\.(json|npz)")


class TableSeries:
    """An earlier series for the same game is replaced as a whole, and never by a shorter one."""

    def __init__(self, folder: Path, game: Game, wanted: int) -> None:
        """Refuse a folder whose tables would be lost, or would be mixed with these."""
        self.folder = folder
        self.wanted = wanted
        self.files: list[Path] = []
        self._earlier = sorted(
            path for path in folder.glob("strategy-*") if NAME.fullmatch(path.name)
        )
        for path in self._earlier:
            require_own(path, partial(_is_table_for, game, path), "a table for this same game")
        self._require_as_many(wanted)

    def _require_as_many(self, count: int) -> None:
        if count < len(self._earlier):
            raise SynthError(
                f"{self.folder} holds {len(self._earlier):,} tables, which would be replaced by "
                f"only {count:,}: write to another folder"
            )

    @contextlib.contextmanager
    def writing(self, suffix: str, size: int) -> Iterator[None]:
        """Within this, tables of about `size` bytes in all may be added."""
        make_folder(self.folder)
        check_writable(self.folder / f"strategy{suffix}", size)
        self._suffix = suffix
        self._place = self.folder
        if not self._earlier:
            yield
            return
        with tempfile.TemporaryDirectory(prefix=".new-", dir=self.folder) as place:
            self._place = Path(place)
            yield
            self._require_as_many(len(self.files))
            for path in self.files:
                (self._place / path.name).replace(path)
        for path in set(self._earlier).difference(self.files):
            path.unlink()

    def add(self, save: Callable[[Path], None]) -> None:
        """Have the next table saved."""
        number = str(len(self.files) + 1).zfill(len(str(self.wanted)))
        name = f"strategy-{number}{self._suffix}"
        save(self._place / name)
        self.files.append(self.folder / name)


def _is_table_for(game: Game, path: Path) -> bool:
    header = document_at(path)
    if header.get("format") != STRATEGY:
        return False
    stated = game_named_in(path, header)
    return is_about(path, stated, game) if stated else trick_in(path, header) == game
