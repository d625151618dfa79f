"""`convert`: one table from one format to another."""

from pathlib import Path

from synth.check.findings import FaultError
from synth.errors import SynthError
from synth.files.disk import PathLike, check_writable
from synth.files.sources import Source, TrickOptions, header_of, is_file, resolve
from synth.files.tables import TableFile, save, suffix_of, write_rows
from synth.model.procedure import Procedure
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
    progress: Progress | None = None,
) -> Conversion:
    """Write a strategy as .json, .csv or .npz, by the extension. This does not verify it."""
    path, watch, conventions = Path(output), Watch(None, progress), conventions or Conventions()
    as_text = suffix_of(path) != ".npz"
    check_writable(path)
    try:
        origin = is_file(source)
        file = origin and TableFile.open(origin, header_of(origin, trick, partial), conventions)
        if as_text and file and file.lists_rows:
            write_rows(
                path, file.trick, file.rows(watch), file.marks, watch, conventions.first_card
            )
            return Conversion(command="convert", trick=file.trick, output=path)
        strategy = resolve(source, trick, conventions, watch, partial)
        if isinstance(strategy, Procedure):
            strategy.require_reach()
        save(path, strategy, watch, conventions.first_card)
    except FaultError as fault:
        raise SynthError(f"cannot convert {source}: {fault}") from None
    return Conversion(command="convert", trick=strategy.trick, output=path)
