"""The tables of a report, from the records of a sweep."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from synth.errors import SynthError
from synth.files.sweeps import Record, evidence_of, trick_options
from synth.model.about import describe_game
from synth.printing.markup import Section
from synth.printing.pivot import Entry, Pivot
from synth.trick import Trick
from synth.words import as_integer, spell


def variant_name(trick: Trick) -> str:
    return trick.describe(deck=False).partition(", ")[2] or "classic"


def trick_of(record: Record) -> Trick:
    return Trick.from_dict(record["trick"], deck="deck" in record["trick"])


def _number(value: Any) -> str:
    return "" if value is None else spell(as_integer(value))


def _answered(records: list[Record], *commands: str) -> list[Record]:
    return [record for record in records if record["command"] in commands and "trick" in record]


@cache
def _published() -> list[dict[str, Any]]:
    return list(
        tomllib.loads(files("synth.sweeps").joinpath("published.toml").read_text())["figures"]
    )


def _against_published(trick: Trick, lower: int, upper: int | None) -> Iterator[tuple[str, str]]:
    """Each published figure, and how ours stands to it."""
    for entry in _published():
        figure, source = entry["decks"].get(str(trick.hand)), entry["source"]
        if figure is None or entry["trick"] != trick.variants():
            continue
        low, high = figure if entry["kind"] == "range" else (figure, figure)
        if (upper is not None and upper < low) or (
            lower > high and entry["kind"] != "construction"
        ):
            remark = f"CONTRADICTS {source}"
        elif entry["kind"] == "construction" and lower > high:
            remark = f"larger than the construction in {source}"
        elif lower != upper:
            remark = f"consistent with {source}"
        else:
            remark = (
                f"closes the range in {source}" if entry["kind"] == "range" else f"equals {source}"
            )
        yield (f"{low} to {high}" if low < high else spell(low)), remark


def _published_rows(entries: list[Entry]) -> Iterator[list[str]]:
    for entry in entries:
        if entry.lower is not None:
            trick = Trick.from_dict(entry.options, deck=False)
            variant = variant_name(trick)
            for figure, remark in _against_published(trick, entry.lower, entry.upper):
                yield [variant, str(trick.hand), entry._replace(tight=False).text(), figure, remark]


def _is_no_trick(record: Record) -> bool:
    options = record["cell"]["options"]
    try:
        Trick.from_dict(trick_options(record), "deck" in options)
    except SynthError:
        return "game" not in options
    return False


def limits_in(records: list[Record], folder: str = "") -> list[Entry]:
    """`folder` leads from the report to the sweep."""
    entries = []
    for record in (
        r for r in records if r["command"] == "limit" and "game" not in r["cell"]["options"]
    ):
        options = trick_options(record)
        if "trick" not in record:
            entries.append(Entry(options, None if _is_no_trick(record) else 0))
            continue
        lower, upper = (
            None if record[side] is None else as_integer(record[side])
            for side in ("lower", "upper")
        )
        entries.append(
            Entry(
                options,
                lower,
                upper,
                record["tight"],
                bool(record["trusted"]),
                _link(record, folder),
            )
        )
    return entries


def _link(record: Record, folder: str) -> str | None:
    name = evidence_of(record)
    return folder + name if name and name.startswith("evidence/") else None


def _evidence(records: list[Record], folder: str) -> Section:
    """For the cells that are no limit of a trick, whose own tables have the links."""
    kept = [r for r in records if _link(r, folder) and (r["command"] != "limit" or "game" in r)]
    rows = [[r["command"], _options(r), r.get("verdict", "several cases")] for r in kept]
    links = {(down, 2): _link(record, folder) or "" for down, record in enumerate(kept)}
    return Section("Evidence", ["Command", "Options", "Verdict"], rows, range(0), links=links)


def _options(record: Record) -> str:
    return ", ".join(f"{name} {value}" for name, value in record["cell"]["options"].items())


def shares(records: list[Record]) -> dict[str, dict[int, tuple[int, int]]]:
    """For each trick and deck, the most hands served and the number of hands."""
    found: dict[str, dict[int, tuple[int, int]]] = {}
    for record in _answered(records, "solve", "prove"):
        if record["served"] is not None:
            decks = found.setdefault(trick_of(record).describe(deck=False), {})
            decks[trick_of(record).deck] = as_integer(record["served"]), as_integer(record["hands"])
    return {name: dict(sorted(decks.items())) for name, decks in found.items()}


def searches(records: list[Record]) -> list[Record]:
    """The cells in which an engine searched."""
    engines = (None, "orbits", "counting")
    return [r for r in _answered(records, "solve") if r["provenance"]["engine"] not in engines]


def _search_row(record: Record) -> list[str]:
    cell, provenance = record["cell"], record["provenance"]
    seconds = "" if record["verdict"] == "unknown" else f"{record['seconds']['search']:.3f}"
    memory = "" if cell["peak_mib"] is None else f"{cell['peak_mib']:,.0f}"
    about = [
        str(trick_of(record)),
        provenance["engine"],
        record["verdict"],
        str(provenance["seed"]),
    ]
    return [*about, seconds, f"{cell['wall_seconds']:.2f}", memory]


def _share(served: int, hands: int) -> str:
    return "100%" if served == hands else f"{served * 10000 // hands / 100:.2f}%"


def sections(
    records: list[Record], rows: str | None = None, columns: str | None = None, folder: str = ""
) -> list[Section]:
    limits = limits_in(records, folder)
    served = [
        [name, spell(deck), spell(hands), spell(most), _share(most, hands)]
        for name, decks in shares(records).items()
        for deck, (most, hands) in decks.items()
    ]
    verdicts = [
        [str(trick_of(r)), r["verdict"], r["scope"], r["check"] or ""]
        for r in _answered(records, "solve", "prove")
        if r["served"] is None and r["verdict"] != "unknown"
    ]
    counts = [
        [str(trick_of(r)) + ", cyclic" * (r.get("scope") == "restricted"), _number(r["count"])]
        for r in _answered(records, "count")
        if r["count"] is not None
    ]
    compared = [
        [
            str(trick_of(r)),
            row["name"],
            "another game"
            if row["name"] == "end-picking"
            else {True: "yes", False: "no", None: "?"}[row["valid"]],
            _number(row["served"]),
            _number(row["max_deck"]),
        ]
        for r in _answered(records, "compare")
        for row in r["strategies"]
    ]
    games = [
        [
            describe_game(case["game"]),
            case["verdict"] + " if symmetric" * (case["scope"] != "all"),
            _number(case["hands"]),
            _number(case["served"]),
            case["check"] or "",
        ]
        for r in records
        if "game" in r
        for case in r.get("results", [r])
    ]
    troubles = [
        [
            r["command"],
            _options(r),
            r["cell"]["status"],
            r.get("reason") or "",
        ]
        for r in records
        if r["cell"]["status"] != "done" and not _is_no_trick(r)
    ]
    everything = [
        *(Pivot(limits, rows, columns).sections() if limits else ()),
        Section(
            "Beside published figures",
            ["Variant", "Hand", "Here", "Published", "Remarks"],
            list(_published_rows(limits)),
            range(1, 4),
        ),
        Section(
            "Share of hands served",
            ["Trick", "Deck", "Hands", "Most served", "Share"],
            served,
            range(1, 5),
        ),
        Section(
            "Games", ["Game", "Verdict", "Situations", "Most served", "Check"], games, range(2, 4)
        ),
        Section("Other verdicts", ["Trick", "Verdict", "Scope", "Check"], verdicts, range(0)),
        Section(
            "Time and memory by engine",
            ["Trick", "Engine", "Verdict", "Seed", "Search, s", "Whole, s", "MiB"],
            list(map(_search_row, searches(records))),
            range(3, 7),
            ("Cells that run side by side slow each other down: time them with --jobs 1.",),
        ),
        Section("Numbers of strategies", ["Trick", "Strategies"], counts, range(1, 2)),
        Section(
            "Comparisons",
            ["Trick", "Strategy", "Valid", "Served", "Largest deck"],
            compared,
            range(3, 5),
        ),
        Section("Cells left open", ["Command", "Options", "Status", "Reason"], troubles, range(0)),
        _evidence(records, folder),
    ]
    return [section for section in everything if section.rows]
