"""Change a sweep's records, and redo its digests and tables as a forger would."""

import json

from synth.check.core.sweeps.records import seal_of
from synth.files.disk import digest_of
from synth.files.sweep_folder import read_records, write_record
from synth.files.sweep_records import Record
from synth.sweeps.tables import write_tables


def forge(folder, chosen, **changes):
    """As a careful forger would: with new digests, and the tables made again."""
    record = record_of(folder, chosen)
    reseal(folder, record.document | changes)
    write_tables(folder, read_records(folder))
    for report in ("report.*", "*.svg", "*.png"):
        for path in folder.glob(report):
            path.unlink()
    redigest(folder)


def record_of(folder, chosen):
    records = read_records(folder)
    return next(r for r in records if chosen.items() <= (r.document | r.cell.options).items())


def reseal(folder, document):
    document["cell"]["digest"] = seal_of(document)
    write_record(folder, Record(document))


def redigest(folder):
    index = json.loads((folder / "sweep.json").read_text())
    kept = [name for name in index["files"] if (folder / name).exists()]
    index["files"] = {name: digest_of(folder / name) for name in kept}
    (folder / "sweep.json").write_text(json.dumps(index))
