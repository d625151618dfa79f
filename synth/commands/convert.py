"""`convert`: one table from one format to another."""

from pathlib import Path

from synth.check.findings import FaultError
from synth.commands.saving import save_strategy
from synth.errors import SynthError
from synth.files.disk import PathLike, check_writable, suffix_of
from synth.files.documents import STRATEGY
from synth.files.sources import Source, TrickOptions, header_of, is_file, resolve
from synth.files.tables import TableFile, write_rows
from synth.results import Conversion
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

    With `orbits`, a cyclic table gets one row for each orbit, and not for each hand.
    """
    path, watch, conventions = Path(output), Watch(None, progress), conventions or Conventions()
    as_text = suffix_of(path) != ".npz"
    check_writable(path)
    try:
        origin = is_file(source)
        header = header_of(origin, trick, partial) if origin else {}
        in_rows = origin and ("rows" in header or suffix_of(origin) == ".csv")
        if as_text and origin and in_rows and header["format"] == STRATEGY:
            file = TableFile.open(origin, header, conventions)
            if orbits == bool(file.marks.symmetry):
                write_rows(path, file.trick, file.rows(watch), file.marks, watch, conventions)
                return Conversion(command="convert", trick=file.trick, output=path)
        strategy = resolve(source, trick, conventions, watch, partial)
        strategy.require_reach()
        save_strategy(path, strategy, watch, conventions, orbits)
    except FaultError as fault:
        raise SynthError(f"cannot convert {source!s:.200}: {fault}") from None
    return Conversion(command="convert", trick=strategy.trick, output=path)
