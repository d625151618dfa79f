"""`verify` for a sweep: each number against its evidence, and each file against its digest."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from synth.check.findings import FaultError
from synth.check.recount import recount
from synth.check.table_rules import TableRules
from synth.commands.verify import verify
from synth.errors import SynthError
from synth.files.disk import read_text
from synth.files.documents import Json
from synth.files.headers import read_header
from synth.files.sources import TrickOptions
from synth.files.sweeps import (
    Record,
    cell_path,
    digest_of,
    evidence_of,
    read_index,
    read_record,
    seal_of,
    trick_options,
)
from synth.games import GALLERY
from synth.referee.check import shape_of
from synth.results import Verification
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import as_integer, plural

CLAIMS = ("verdict", "lower", "upper", "max_deck", "hands", "served", "count")


def verify_sweep(path: Path, game: TrickOptions, watch: Watch) -> Verification:
    """`path` is the folder, its index, or one of its cells."""
    alone = path.is_file() and path.name != "sweep.json"
    folder = path.resolve().parent.parent if alone else path.parent if path.is_file() else path
    if alone and not read_record(folder, path.stem):
        raise SynthError(f"{path} is a result, and no evidence: -o saves a table or a certificate")
    names, digests = ([path.stem], {}) if alone else read_index(folder)[1:]
    unchecked, records, fault, where = dict[str, str](), {}, None, ""
    try:
        for done, where in enumerate(names):
            watch.tick("rechecking the cells", done, len(names))
            if record := read_record(folder, where):
                records[where] = record
            _require(record or not cell_path(folder, where).exists(), "its record is damaged")
            if gap := _check_cell(record, folder, game, watch) if record else "it has not run":
                unchecked[where] = gap
        for where, digest in digests.items():
            _check_digest(folder, where, digest)
        for where, rows in () if alone else _tables(folder):  # noqa: B007
            _check_rows(rows, records)
    except FaultError as error:
        fault = error.counterexample | {"message": f"{where}: {error}"}
    except (KeyError, TypeError, AttributeError, json.JSONDecodeError, csv.Error) as error:
        fault = {"fault": "claim", "message": f"{where} is not as the sweep wrote it: {error!r}"}
    stale = [p.name for p in sorted(folder.glob("report.*")) if not alone and p.name not in digests]
    trusted = [f"{name}: {gap}." for name, gap in unchecked.items()]
    trusted += [f"{', '.join(stale)} may be out of date: run `synth report` again."] * bool(stale)
    return Verification(
        command="verify",
        subject="cell" if alone else "sweep",
        valid=False if fault else None if trusted else True,
        check="unchecked" if trusted and not fault else "certificate",
        counterexample=fault,
        seconds=watch.elapsed,
        explanation=[]
        if fault
        else [
            f"Rechecked {len(names) - len(unchecked):,} of {plural(len(names), 'cell')} from the rules."
        ],
        trusted=[] if fault else trusted,
        without_evidence=list(unchecked),
    )


def _require(holds: object, message: str) -> None:
    if not holds:
        raise FaultError("claim", message)


def _check_digest(folder: Path, name: str, digest: str) -> None:
    _require(
        re.fullmatch(r"(evidence/)?[\w-][\w.-]{0,250}", name), f"{name!r:.60} is no file of a sweep"
    )
    _require((folder / name).is_file(), f"the file {name} is missing")
    _require(digest_of(folder / name) == digest, f"the file {name} has changed")


def _whole(value: Any) -> int | None:
    return None if value is None else as_integer(value)


def _check_cell(record: Record, folder: Path, game: TrickOptions, watch: Watch) -> str | None:
    """What has no evidence, if anything."""
    cell = record["cell"]
    _require(cell.get("digest", seal := seal_of(record)) == seal, "its record has changed")
    for name, digest in (cell.get("evidence") or {}).items():
        _check_digest(folder, name, digest)
    if record.get("verdict", "unknown") == "unknown" and all(
        record.get(key) is None for key in ("lower", "count", "strategies", "possible")
    ):
        return None  # It claims nothing.
    if "trick" in record:
        asked = trick_options(record)
        trick = Trick.from_dict(asked, deck="deck" in asked)
        _require(
            Trick.from_dict(record["trick"], deck="deck" in asked) == trick,
            "it is about another trick",
        )
    if record["command"] == "count":
        counted = record["check"] != "exhaustive" or recount(
            trick, watch, bool(cell["options"].get("symmetry"))
        ) == _whole(record["count"])
        _require(counted, "counting again gives another number")
        return None if record["check"] == "exhaustive" else "it has no evidence"
    if not (name := evidence_of(record)):
        return "it has no evidence"
    own = "game" in record and record["game"]["name"] not in GALLERY
    if own and not game:
        return "it is for a game of your own: give --game"
    checked, certificate = verify(folder / name, game if own else None), read_header(folder / name)
    if checked.counterexample:
        raise FaultError(checked.counterexample["fault"], checked.counterexample["message"])
    _require(
        all(certificate.get(key) == record.get(key) for key in ("trick", "game")),
        "its evidence is about something else",
    )
    if certificate["claim"] == "limit":
        return _check_limit(record, certificate, trick) or next(iter(checked.trusted), None)
    if certificate["claim"] == "cases":
        _check_cases(record, certificate)
    else:
        _require(
            certificate["claim"] == record["verdict"], f"its evidence says {certificate['claim']}"
        )
        for key in ("hands", "served") if checked.hands else ():
            _require(
                _whole(record[key]) in (None, getattr(checked, key)),
                f"its evidence gives {key} {getattr(checked, key)}",
            )
    return next(iter(checked.trusted), None)


def _check_limit(record: Record, certificate: Json, trick: Trick) -> str | None:
    lower, upper = _whole(record["lower"]), _whole(record["upper"])
    _require(
        upper == _whole(certificate.get("upper"))
        and lower == _whole(certificate.get("lower", lower)),
        "its evidence gives other bounds",
    )
    _require(
        _whole(record["max_deck"]) == (lower if lower == upper else None),
        "its largest deck is not where its bounds meet",
    )
    if lower and record["tight"] and not (trick.swaps or trick.hide):
        rules = TableRules(trick.with_deck(lower))
        patterns = (
            (n, (*shape, rules.shown - sum(shape), *shape_of(rules.blanks)))
            for shape, n in rules.orbits(rules.shown).items()
        )
        displays = rules.guesses * sum(
            n * rules.count_orders(counts, rules.rotations) for n, counts in patterns
        )
        _require(displays == sum(rules.situations_by_orbit().values()), "not every display is used")
    return (
        "its table was too large to keep, so only its upper bound has evidence"
        if lower and "lower" not in certificate
        else None
    )


def _check_cases(record: Record, certificate: Json) -> None:
    for claim in ("possible", "impossible"):
        sets = (case["game"]["set"] for case in certificate["cases"] if case["claim"] == claim)
        keys = [{name: each[name] for name in record["varies"]} for each in sets]
        _require(
            record[claim] == [key if len(key) > 1 else next(iter(key.values())) for key in keys],
            f"other cases are {claim}",
        )
    stated = [
        (case["game"], case["verdict"])
        for case in record["results"]
        if case["verdict"] != "unknown"
    ]
    _require(
        stated == [(case["game"], case["claim"]) for case in certificate["cases"]],
        "its cases have other verdicts",
    )


def _tables(folder: Path) -> Iterator[tuple[str, list[Json]]]:
    for name in ("results.json", "results.csv"):
        if (folder / name).exists():
            with read_text(folder / name) as file:
                rows = json.load(file) if name.endswith("json") else list(csv.DictReader(file))
            yield name, rows


def _check_rows(rows: list[Json], records: dict[str, Record]) -> None:
    for row in rows:
        _require(row["cell"] in records, f"the cell {row['cell']} is missing")
        for key in CLAIMS:
            said, known = (
                str("" if v is None else v).lstrip("'")
                for v in (row.get(key), records[row["cell"]].get(key))
            )
            _require(
                said == known,
                f"it gives {key} {said:.40} for {row['cell']}, whose record has {known:.40}",
            )
