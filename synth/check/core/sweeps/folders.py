"""A sweep's folder: recheck each cell, and hold its record against its evidence.

A *sweep* runs commands over a grid of options, and a *cell* is one command with one choice of them.
Its *record* says what was asked and what came out, and names its files, the certificate first.
No value is ever taken from a record. It comes from the checked
certificate, which must be about the very trick or game that was asked, and the record must agree.

What is false is a *fault*. What might be true, but was not checked, is a *gap*.
"""

import csv
import hashlib
import json
import re
from collections.abc import Iterator
from itertools import product
from math import isclose
from pathlib import Path
from typing import NamedTuple

from synth.check.core.certificates import Checker, why_it_stopped
from synth.check.core.claims import (
    TRICK_DEFAULTS,
    TRICK_KEYS,
    Claim,
    Request,
    body_of,
    document_in,
    limit_in_words,
    options_in_words,
    same_trick,
    share_in_words,
    trick_in_words,
)
from synth.check.core.games.loading import how_to_name_rules, sources_for
from synth.check.core.games.moves import value_of
from synth.reading import (
    InvalidError,
    Json,
    Tick,
    as_list,
    file_in,
    number,
    parse_json,
    require,
)
from synth.rules.user_code import noting_runs

WAY_TO_SWEEP = "sweep-folder.txt"
"""In a report that was written elsewhere, this file holds the path of the sweep's folder."""
CLAIMING_KEYS = ("upper", "max_deck", "served", "success_rate", "count", "violator")
"""A record claims something if one of these is not null."""
WIDEST_COLUMN = 60
"""A longer entry runs over, so that one huge number does not widen every line."""
SOLVE_OPTIONS = {"engine": "auto", "symmetry": "none", "balanced": False, "partial": False}
NOT_COMPARED = (
    "Only the values above were held against the evidence: not a report's pages, and not a record's "
    "other figures, such as displays and tight. `synth verify` rebuilds those."
)


class Finding(NamedTuple):
    """One line of the table of values."""

    command: str
    asked: str
    value: str
    status: str
    """One of: checked, checked in part, no claim, NOT CHECKED, INVALID."""


def sweep_folder_of(folder: Path) -> Path:
    """Return the folder of a sweep, given that or the folder of its report."""
    if not (folder / "sweep.json").is_file() and (folder / WAY_TO_SWEEP).is_file():
        folder /= (folder / WAY_TO_SWEEP).read_text("utf-8").removesuffix("\n")
    if not (folder / "sweep.json").is_file():
        raise ValueError(f"{folder} holds no sweep: it has no sweep.json")
    return folder


class SweepCheck:
    """One check of a folder. It goes on past a fault, so that every cell gets its line."""

    def __init__(self, folder: Path, request: Request, tick: Tick) -> None:
        """Read the index of a sweep."""
        self.folder = folder
        self.request = request
        self.tick = tick
        self.index = body_of(document_in(folder / "sweep.json"), "synth-sweep", "sweep.json")
        self.records: dict[str, Json] = {}
        self.findings: dict[str, list[Finding]] = {}
        self.faults: list[str] = []
        self.gaps: list[str] = []
        self.remarks: list[str] = []

    def run(self) -> None:
        """Check the cells, and then the tables and the digests."""
        names = as_list(self.index["cells"])
        require(names, "claim", "sweep.json lists no cell")
        require(len(set(names)) == len(names), "claim", "sweep.json lists a cell twice")
        for done, name in enumerate(names):
            self.tick("rechecking the cells", done, len(names))
            self.findings[name] = self.findings_of(name)
        digests = self.index.get("files", {})
        for table in ("results.json", "results.csv"):
            complaint = why_table_differs(self.folder / table, names, self.records)
            if complaint:
                # A sweep that was killed leaves old tables. So a wrong one is a fault only if the
                # index lists it, which it does once the table is up to date.
                found = self.faults if table in digests else self.gaps
                found.append(f"{table}: {complaint}")
        for name, digest in digests.items():
            if digest_of_file(file_in(self.folder, name)) != digest:
                self.faults.append(f"the file {name} is missing or has changed")
        unlisted = {path.stem for path in self.folder.glob("cells/[!.]*")}.difference(names)
        if unlisted:
            self.remarks.append(f"Not in the sweep, so not read: {', '.join(sorted(unlisted))}.")
        self.remarks.append(NOT_COMPARED)

    def findings_of(self, name: str) -> list[Finding]:
        """Check one cell, and note its fault or its gaps."""
        path = file_in(self.folder / "cells", f"{name}.json")
        line = Finding("", name, "", "NOT CHECKED")
        if not path.exists():
            self.gaps.append(f"{name}: it has no record")
            return [line]
        try:
            cell = CellCheck(self.folder, name, document_in(path))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            self.faults.append(f"{name}: its record is damaged")
            return [line._replace(status="INVALID")]
        self.records[name] = cell.record
        try:
            findings = cell.check(self.request, self.tick)
        except InvalidError as fault:
            self.faults.append(f"{name}: {fault.args[1]}")
            return [cell.line._replace(status="INVALID")]
        except (Exception, SystemExit) as error:
            self.gaps.append(f"{name}: {why_it_stopped(error, self.request)}")
            return [cell.line]
        self.gaps += [f"{name}: {gap}" for gap in cell.gaps]
        subject = cell.game or cell.line.asked  # The cells of one game share most remarks.
        self.remarks += [f"{subject}: {remark}" for remark in cell.remarks]
        return findings

    def count_cells(self, status: str) -> int:
        """Count the cells with this status. A case that claims nothing does not spoil its cell."""
        count = 0
        for findings in self.findings.values():
            statuses = {finding.status for finding in findings}
            if status in statuses and statuses <= {status, "no claim"}:
                count += 1
        return count

    def table_of_values(self) -> list[str]:
        """Lay out a line for each cell, or for each case of a cell that has several."""
        rows = [Finding("command", "asked", "value, from the evidence", "status")]
        for findings in self.findings.values():
            rows += findings
        widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*rows, strict=True)]
        return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


class CellCheck:
    """One check of a cell. It raises InvalidError at the first fault, and gathers the gaps."""

    def __init__(self, folder: Path, name: str, record: Json) -> None:
        """Read what the cell asked."""
        self.folder = folder
        self.name = name
        self.record = record
        self.command = record["command"]
        self.run = record["cell"]
        self.options = self.run["options"]
        self.game = self.options.get("game")
        self.trick = {key: self.options[key] for key in TRICK_KEYS if key in self.options}
        self.line = Finding(
            str(self.command), self.asked(self.options.get("set")), "", "NOT CHECKED"
        )
        self.gaps: list[str] = []
        self.remarks: list[str] = []

    def asked(self, settings: Json) -> str:
        """Put the options into words, with these settings if the cell is about a game."""
        words = (
            [self.game, options_in_words(settings)] if self.game else [trick_in_words(self.trick)]
        )
        others = self.options.keys() - {"game", "set", *TRICK_KEYS}
        given = {key: self.options[key] for key in sorted(others) if self.options[key]}
        return ", ".join(filter(None, [*words, options_in_words(given)]))

    def check(self, request: Request, tick: Tick) -> list[Finding]:
        """Check the evidence, and then that the options and the record agree with it."""
        self.check_digests()
        certificate = next(iter(self.run.get("evidence", {})), None)
        if certificate is None:
            return [self.without_evidence()]
        own_name = f"evidence/{self.name}.json"
        require(certificate == own_name, "claim", "its evidence is another cell's")
        own_request = self.request_for_its_game(request)
        if own_request is None:
            return [self.line]
        checker = Checker(self.folder / "evidence", own_request, tick)
        with noting_runs() as runs:
            claim = checker.file(self.folder / certificate, "synth-certificate")
        recorded = {
            digest for files in self.run.get("code", {}).values() for digest in files.values()
        }
        for run in runs if recorded and not self.gaps else ():
            if others := [name for name, digest in run.files.items() if digest not in recorded]:
                self.gaps.append(f"its rules load {others[0]}, which they did not in the sweep")
        if checker.unchecked:
            self.gaps += dict.fromkeys(checker.unchecked)
            return [self.line]
        self.remarks += dict.fromkeys(checker.cited)

        fitting = {"solve": ("possible", "impossible"), "limit": ("limit", "cases")}
        fitting["prove"] = fitting["solve"]
        answers_it = claim.verdict in fitting.get(self.command, ())
        require(answers_it, "claim", "its evidence answers another question")
        if claim.verdict == "cases":
            return self.cases(claim)
        is_as_asked = self.is_about(claim, self.options.get("set"))
        require(is_as_asked, "claim", "its evidence is about something else")
        self.require_same_subject(self.record, claim)
        if claim.verdict == "limit":
            return [self.found(self.line.asked, self.limit(claim))]
        return [self.found(self.line.asked, self.decision(self.record, claim))]

    def found(self, asked: str, value: str) -> Finding:
        """Make the line for a value that the evidence proves."""
        return Finding(self.command, asked, value, "checked in part" if self.gaps else "checked")

    def check_digests(self) -> None:
        """See that no file has changed by accident. A forger can redo this, so nothing rests on it."""
        require(self.run["name"] == self.name, "claim", "its record is another cell's")
        if self.run.get("digest") is not None:
            run = {key: value for key, value in self.run.items() if key != "digest"}
            is_sealed = digest_of_json(self.record | {"cell": run}) == self.run["digest"]
            require(is_sealed, "claim", "its record has changed")
        for name, digest in self.run.get("evidence", {}).items():
            path = file_in(self.folder / "evidence", name.removeprefix("evidence/"))
            complaint = f"the file {name} is missing or has changed"
            require(digest_of_file(path) == digest, "claim", complaint)
        reads_files = ".py:" in (self.game or "") or "strategies" in self.options
        if not reads_files:
            require(self.is_named_with({}), "claim", "its options are not those that were asked")

    def is_named_with(self, digests: Json) -> bool:
        """Say whether the cell's name is that of its options, and of user's files with these digests."""
        return digest_of_json([self.command, self.options, digests])[:16] in self.name.split("-")

    def was_run_from(self, main: Path) -> bool:
        """Say whether this file, and each module beside it that the cell loaded, is as it was then."""
        file = self.game.rpartition(":")[0]
        if not self.is_named_with({file: digest_of_file(main)}):
            return False
        if "code" not in self.run:  # Version 1 has only the main file's digest, within the name.
            return True
        recorded = self.run["code"].get(file, {})
        paths = {name: main.resolve().parent / name for name in recorded} | {Path(file).name: main}
        return bool(
            self.run["code"] == {file: {name: digest_of_file(paths[name]) for name in paths}}
        )

    def request_for_its_game(self, request: Request) -> Request | None:
        """Choose the rules of the game that was asked, among those named on the command line."""
        if not self.game:
            return Request()
        file, colon, kind = self.game.rpartition(":")
        if not colon:
            return Request(games=[self.game])
        name = f"{Path(file).stem}:{kind}"
        sources = sources_for(request, name)
        if not sources:
            self.gaps.append(how_to_name_rules(name))
            return None
        for source in sources:
            if self.was_run_from(Path(source.rpartition(":")[0])):
                break
        else:
            source = sources[0]
            self.gaps.append(f"{source} is not in the very files that the sweep ran")
        self.remarks.append(f"The rules were read from {source}.")
        return Request(games=[source])

    def without_evidence(self) -> Finding:
        """Make the line for a cell that kept no certificate. To give up claims nothing."""
        if self.run["status"] == "crashed":
            self.gaps.append("it crashed")
        elif self.run["status"] not in ("unknown", "refused") or claims_something(self.record):
            self.gaps.append("it has no evidence")
        else:
            return self.line._replace(status="no claim")
        return self.line

    def is_about(self, claim: Claim, settings: Json) -> bool:
        """Say whether a claim is about the cell's trick, or about its game with these settings."""
        if not self.game:
            return "trick" in claim.about and same_trick(claim.about["trick"], self.trick)
        if "game" not in claim.about:
            return False
        stated = {name: value_of(value) for name, value in claim.about["game"]["set"].items()}
        asked = {name: setting_of(value) for name, value in settings.items()}
        return bool(claim.defaults | stated == claim.defaults | asked)

    def require_same_subject(self, result: Json, claim: Claim) -> None:
        """See that a result names the trick or the game that its evidence is about."""
        for key in ("trick", "game"):
            agrees = result.get(key) == claim.about.get(key)
            require(agrees, "claim", f"its record and its evidence differ in the {key}")

    def limit(self, claim: Claim) -> str:
        """Compare the bounds on a largest deck, and put them into words."""
        expected: Json = {"upper": claim.upper, "verdict": None}
        if claim.lower or not self.record.get("lower"):
            expected["lower"] = claim.lower
            expected["max_deck"] = claim.lower if claim.lower == claim.upper else None
        else:
            self.gaps.append("its lower bound has no evidence")
        require_figures(self.record, expected)
        require_figures({"unbounded": False} | self.record, {"unbounded": claim.unbounded})
        return limit_in_words(claim)

    def decision(self, result: Json, claim: Claim) -> str:
        """Compare a verdict and the share that is served, and put them into words."""
        require_figures(result, {"verdict": claim.verdict, "scope": "all"})
        if claim.verdict == "possible":
            for restriction in ("symmetry", "balanced"):
                if self.options.get(restriction):
                    self.gaps.append(f"the strategy is not held against the option {restriction}")
        if claim.served is None or not claim.situations:
            if result.get("served") is not None or result.get("success_rate") is not None:
                notes = self.gaps if self.options.get("partial") else self.remarks
                notes.append("A record gives a share served that its evidence does not show.")
            return claim.verdict
        require_figures(result, {"hands": claim.situations})
        if result.get("served") is not None or result.get("success_rate") is not None:
            require_figures(result, {"served": claim.served})
            is_the_rate = isclose(result["success_rate"], claim.served / claim.situations)
            require(is_the_rate, "claim", "its record misstates success_rate")
        if claim.verdict == "possible":
            return claim.verdict
        return f"impossible: at best {share_in_words(claim.served, claim.situations)}"

    def cases(self, claim: Claim) -> list[Finding]:
        """Match the certificates, in order, with the cases that a game's settings range over."""
        require(self.game, "claim", "its evidence is about something else")
        settings = self.options["set"]
        axes = {name: values for name, values in settings.items() if isinstance(values, list)}
        unmatched = list(claim.cases)
        results = [result for result in self.record["results"] if claims_something(result)]
        require(len(results) == len(unmatched), "claim", "its record lists other cases")
        labels: Json = {"possible": [], "impossible": []}
        findings = []
        for values in product(*axes.values()):
            chosen = dict(zip(axes, values, strict=True))
            asked = self.asked(settings | chosen)
            if not unmatched or not self.is_about(unmatched[0], settings | chosen):
                findings.append(Finding(self.command, asked, "", "no claim"))
                continue
            case = unmatched.pop(0)
            result = results.pop(0)
            require(case.verdict in labels, "claim", "its evidence answers another question")
            self.require_same_subject(result, case)
            findings.append(self.found(asked, self.decision(result, case)))
            labels[case.verdict].append(values[0] if len(axes) == 1 else chosen)
        require(not unmatched, "claim", "its evidence has a case that it did not ask for")
        require_figures(self.record, labels)
        return findings


def claims_something(result: Json) -> bool:
    """Say whether a result gives any verdict, bound or count."""
    if result.get("verdict") not in (None, "unknown"):
        return True
    if any(result.get(key) is not None for key in CLAIMING_KEYS):
        return True
    if any(map(result.get, ("lower", "unbounded", "possible", "impossible", "strategies"))):
        return True
    return any(map(claims_something, result.get("results") or []))


def require_figures(result: Json, proved: Json) -> None:
    """See that a result has these values, which come from the evidence."""
    for key, value in proved.items():
        stated = setting_of(result.get(key))
        if stated != value or type(stated) is not type(value):
            complaint = f"its record has {key} {stated!r:.60}, and its evidence {value!r:.60}"
            raise InvalidError("claim", complaint, {})


def setting_of(stated: Json) -> Json:
    """Read an option or a figure of a record, where a large integer is a string of digits."""
    if isinstance(stated, str) and re.fullmatch("[0-9]{16,}", stated):
        return number(stated)
    return stated


def digest_of_file(path: Path) -> str | None:
    """Return the SHA-256 of a file, or None if there is no such file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of_json(data: Json) -> str:
    """Return the SHA-256 of some data, as a sweep computes it."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def why_table_differs(path: Path, names: list[str], records: dict[str, Json]) -> str | None:
    """Hold results.json or results.csv, which have a flat row for each record, against the records."""
    try:
        if path.suffix == ".json":
            rows = parse_json(path.read_bytes())
        else:
            csv.field_size_limit(2**30)
            with path.open(encoding="utf-8", newline="") as file:
                rows = list(csv.DictReader(file, strict=True))
        if any(row["cell"] not in names for row in rows):
            return "it has a row that is no cell of the sweep"
        # A cell whose record is missing is named as unchecked, so its row is passed over.
        rows = [row for row in rows if row["cell"] in records]
        if [row["cell"] for row in rows] != list(records):
            return "it does not have one row for each record"
        for row in rows:
            expected = flat_record(records[row["cell"]])
            for column, stated in row.items():
                if as_table_entry(stated) not in entries_for(column, expected):
                    return f"{row['cell']} has {column} {stated!r:.60}, which its record has not"
    except (OSError, ValueError, KeyError, TypeError, RecursionError, csv.Error):
        return "it is missing, or is no table of results"
    return None


def flat_record(record: Json) -> Json:
    """Give the values of a record by the names of their columns."""
    run = record["cell"]
    result = {key: value for key, value in record.items() if key not in ("trick", "game", "cell")}
    columns = dict(flat_items(run["options"])) | run | dict(flat_items(result))
    return columns | {"evidence": next(iter(run.get("evidence", {})), None), "cell": run["name"]}


def flat_items(document: Json, prefix: str = "") -> Iterator[tuple[str, Json]]:
    """Yield each value that is no object, with the keys that lead to it joined by dots."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from flat_items(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def entries_for(column: str, expected: Json) -> list[Json]:
    """List what a table may hold in a column. An option that was not given may show its default."""
    value = expected.get(column)
    if value is not None:
        return [as_table_entry(value)]
    default = (TRICK_DEFAULTS | SOLVE_OPTIONS | {"seed": 0, "hide": "none"}).get(column)
    return ["", as_table_entry(default)]


def as_table_entry(value: Json) -> Json:
    """Give a value one form, whether it was read from JSON or from CSV."""
    if value is None:
        return ""
    # A CSV file may put an apostrophe before a cell, so that a spreadsheet takes it as text.
    text = json.dumps(value) if isinstance(value, list) else str(value).removeprefix("'")
    try:
        return parse_json(text.encode())
    except ValueError:
        return text
