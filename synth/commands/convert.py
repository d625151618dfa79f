"""`convert`: one table from one format to another."""

from pathlib import Path

from synth.commands.results import Conversion
from synth.commands.saving import save_strategy
from synth.commands.sources.resolve import (
    Source,
    TrickOptions,
    header_of,
    is_file,
    resolve,
    table_file,
)
from synth.errors import FaultError, SynthError
from synth.files.disk import PathLike, suffix_of
from synth.files.documents import STRATEGY
from synth.files.outputs import require_output
from synth.files.tables import TableFile, write_rows
from synth.model.strategy import GameStrategy
from synth.runtime.watch import Progress, Watch
from synth.strategies.cards import Conventions


def convert(
    source: Source,
    output: PathLike,
    trick: TrickOptions = None,
    *,
    conventions: Conventions | None = None,
    partial: bool = False,
    orbits: bool = False,
    progress: Progress | None = None,
) -> Conversion:
    """Write a strategy as .json, .csv or .npz, by the extension. This does not verify it.

    With `orbits`, a cyclic table, or a game's strategy that states symmetries, gets one row for
    each orbit.
    """
    path = Path(output)
    watch = Watch(None, progress)
    conventions = conventions or Conventions()
    is_text = suffix_of(path) != ".npz"
    require_output(path, source, trick)
    try:
        # From text to text, the rows are copied as they are read, and no table is built.
        file = _text_table(source, trick, conventions, partial) if is_text else None
        if file is not None and orbits == bool(file.marks.symmetry):
            write_rows(path, file.trick, file.rows(watch), file.marks, watch, conventions)
            return Conversion(command="convert", trick=file.trick, output=path)
        strategy = resolve(source, trick, conventions, watch, partial)
        strategy.require_reach()
        if orbits and isinstance(strategy, GameStrategy) and not strategy.symmetries:
            raise SynthError("--orbits needs a strategy that states its symmetries")
        save_strategy(path, strategy, watch, conventions, orbits)
    except FaultError as fault:
        raise SynthError(f"cannot convert {source!s:.200}: {fault}") from None
    game = strategy.about.get("game") if isinstance(strategy, GameStrategy) else None
    return Conversion(command="convert", trick=strategy.trick, game=game, output=path)


def _text_table(
    source: Source, trick: TrickOptions, conventions: Conventions, partial: bool
) -> TableFile | None:
    """Open the source if it is a file that lists a table's rows as text."""
    path = is_file(source)
    if not path:
        return None
    header = header_of(path, trick, partial)
    if "rows" in header and "moves" not in header and header["format"] == STRATEGY:
        return table_file(path, header, conventions, Watch())
    return None
