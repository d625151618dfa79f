"""The tables of a report, from the records of a sweep.

`way_back` is always the path from the report to the sweep's folder, for the links to the evidence.
"""

import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from synth.errors import SynthError
from synth.files.sweep_records import Record
from synth.printing.definitions import option_in_words
from synth.printing.entries import Entry, LimitEntry, VerdictEntry
from synth.printing.markup import Section
from synth.printing.pivot import Pivot, deck_notes
from synth.rules.about import describe_game
from synth.rules.game import Verdict
from synth.rules.grids import choices_of
from synth.rules.trick import DEFAULTS, Trick
from synth.words import StoredInteger, as_integer, spell


def sections(
    records: list[Record],
    rows: str | None = None,
    columns: str | None = None,
    way_back: str = "",
) -> list[Section]:
    """Make every table that has a row.

    `rows` and `columns` lay out the grids of limits.
    """
    limits = limits_in(records, way_back)
    families = [(None, limits), *_in_one_table(_limits_of_games(records, way_back))]
    pivots = _laid_out(families, rows, columns)
    grids = [section for pivot in pivots for section in pivot.sections()]
    lists = [
        _beside_published_figures(limits),
        _shares_served(records),
        _games(records),
        _other_verdicts(records),
        _times_by_engine(records),
        _counts(records),
        _comparisons(records),
        _cells_left_open(records),
        _evidence(records, way_back),
    ]
    notes = deck_notes(record.cell.trick_options for record in records)
    return grids + [_with_deck_notes(section, notes) for section in lists if section.rows]


def _with_deck_notes(section: Section, notes: dict[str, str]) -> Section:
    """Add the note on each option that a row of this table names."""
    text = " ".join(cell for row in section.rows for cell in row)
    needed = [note for option, note in notes.items() if f"{option} " in text]
    return section._replace(notes=(*section.notes, *needed))


def answered(records: list[Record], *commands: str) -> list[Record]:
    """Pick the records in which one of these commands gave a result about a trick."""
    return [record for record in records if record.cell.command in commands and record.answer.trick]


def grids_in(
    records: list[Record], rows: str | None = None, columns: str | None = None, way_back: str = ""
) -> list[Pivot]:
    """Lay out the limits of the tricks, and then those of each card game."""
    families = [(None, limits_in(records, way_back)), *_limits_of_games(records, way_back).items()]
    return _laid_out(families, rows, columns)


def verdict_grids_in(records: list[Record], rows: str | None, columns: str | None) -> list[Pivot]:
    """Lay out the verdicts on each game whose cases `limit` decided."""
    verdicts: dict[str, list[VerdictEntry]] = {}
    for record in records:
        if record.answer.results is not None and record.cell.is_of_a_game:
            verdicts.setdefault(record.cell.options["game"], []).extend(_verdict_entries(record))
    names = _short_names(list(verdicts))
    families = [(names[source], entries) for source, entries in verdicts.items()]
    return _laid_out(families, rows, columns)


def _verdict_entries(record: Record) -> Iterator[VerdictEntry]:
    """Make an entry for each case of a record that is a game, with the case's own result if any."""
    settings = record.cell.options.get("set", {})
    axes = {name: values for name, values in settings.items() if isinstance(values, list)}
    results = {
        tuple(case.game["set"].get(name) for name in axes): case
        for case in record.answer.results or []
        if case.game
    }
    unknown = record.document.get("unknown", [])
    for case in choices_of(axes):
        values = tuple(case.values())
        if result := results.get(values):
            yield VerdictEntry(settings | case, Verdict(str(result.verdict)), bool(result.trusted))
        elif (case if len(axes) > 1 else values[0]) in unknown:
            yield VerdictEntry(settings | case, Verdict.UNKNOWN)


def _laid_out(
    families: Sequence[tuple[str | None, Sequence[Entry]]], rows: str | None, columns: str | None
) -> list[Pivot]:
    """Make a grid of each game's entries.

    `rows` and `columns` hold for each grid that has those options, and some grid must have them.
    """
    pivots = []
    refusals = []
    for game, entries in families:
        if not entries:
            continue
        try:
            pivots.append(Pivot(entries, rows, columns, game))
        except SynthError as error:
            refusals.append(error)
            pivots.append(Pivot(entries, game=game))
    if refusals and len(refusals) == len(pivots):
        raise refusals[0]
    return pivots


def limits_in(records: list[Record], way_back: str = "") -> list[LimitEntry]:
    """Make an entry of the grid for each cell that asks for the limit of a trick."""
    return [
        _entry(record, record.cell.trick_options, way_back)
        for record in records
        if record.cell.command == "limit" and not record.cell.is_of_a_game
    ]


def _limits_of_games(records: list[Record], way_back: str) -> dict[str, list[LimitEntry]]:
    """Make the entries for each card game of which some cell bounds the largest deck."""
    asked = [each for each in records if each.cell.command == "limit" and each.cell.is_of_a_game]
    sources = dict.fromkeys(each.cell.options["game"] for each in asked if each.answer.is_a_limit)
    names = _short_names(list(sources))
    found: dict[str, list[LimitEntry]] = {}
    for record in asked:
        source = record.cell.options["game"]
        settings = record.cell.options.get("set", {})
        has_range = any(isinstance(value, list) for value in settings.values())
        if source in names and "deck" not in settings and not has_range:
            found.setdefault(names[source], []).append(_entry(record, settings, way_back))
    return found


def _in_one_table(games: dict[str, list[LimitEntry]]) -> list[tuple[str, list[LimitEntry]]]:
    """Let the games that have a setting `hand` share a table, with a row for each."""
    sharing = [
        name for name, entries in games.items() if all("hand" in each.options for each in entries)
    ]
    if len(sharing) < 2:
        return list(games.items())
    entries = [
        each._replace(options={"game": name} | each.options)
        for name in sharing
        for each in games[name]
    ]
    return [
        ("card games", entries),
        *((name, games[name]) for name in games if name not in sharing),
    ]


def _short_names(sources: list[str]) -> dict[str, str]:
    """Call each game by the name of its class, unless another has that name too."""
    names = {source: source.rpartition(":")[2] for source in sources}
    namesakes = Counter(names.values())
    return {source: name if namesakes[name] == 1 else source for source, name in names.items()}


def _entry(record: Record, options: dict[str, Any], way_back: str) -> LimitEntry:
    answer = record.answer
    if answer.lower is None:
        return LimitEntry(options, None if record.cell.states_no_trick else 0)
    return LimitEntry(
        options,
        lower=as_integer(answer.lower),
        upper=None if answer.upper is None else as_integer(answer.upper),
        tight=answer.tight,
        trusted=bool(answer.trusted),
        link=_link(record, way_back),
        unbounded=answer.unbounded,
        argument=answer.argument,
    )


def shares(records: list[Record]) -> dict[str, dict[int, tuple[int, int]]]:
    """Find, for each trick and deck, the most hands that can be served and the number of hands."""
    found: dict[str, dict[int, tuple[int, int]]] = {}
    for record in answered(records, "solve", "prove"):
        answer = record.answer
        if answer.served is not None and answer.hands:
            trick = record.trick()
            decks = found.setdefault(trick.describe(deck=False), {})
            decks[trick.deck] = (as_integer(answer.served), as_integer(answer.hands))
    return {name: dict(sorted(decks.items())) for name, decks in found.items()}


def searches(records: list[Record]) -> list[Record]:
    """Pick the cells in which an engine searched."""
    no_search = (None, "orbits", "counting")
    solved = answered(records, "solve")
    return [record for record in solved if record.answer.provenance.engine not in no_search]


def variant_name(trick: Trick) -> str:
    """Describe a trick without its deck and hand."""
    return trick.describe(deck=False).partition(", ")[2] or "classic"


def _beside_published_figures(limits: list[LimitEntry]) -> Section:
    rows = []
    for entry in limits:
        if entry.lower is None:
            continue
        trick = Trick.from_dict(entry.options, deck=False)
        ours = entry._replace(tight=False).text()
        for figure, remark in _published_figures(trick, entry.lower, entry.upper):
            rows.append([variant_name(trick), str(trick.hand), ours, figure, remark])
    heads = ["Variant", "Hand", "Here", "Published", "Remarks"]
    return Section("Beside published figures", heads, rows, range(1, 4))


def _published_figures(trick: Trick, lower: int, upper: int | None) -> Iterator[tuple[str, str]]:
    """Yield each published figure for a trick, with a remark on how our bounds stand to it."""
    remark_on_agreement = {"range": "closes the range in", "bound": "meets the upper bound in"}
    for published in _publications():
        figure = published["decks"].get(str(trick.hand))
        if figure is None or published["trick"] != trick.variants():
            continue
        kind = published["kind"]
        low, high = figure if kind == "range" else (figure, figure)
        if upper is not None and upper < low:
            remark = "below the upper bound in" if kind == "bound" else "CONTRADICTS"
        elif lower > high:
            remark = "larger than the construction in" if kind == "construction" else "CONTRADICTS"
        elif lower != upper:
            remark = "consistent with"
        else:
            remark = remark_on_agreement.get(kind, "equals")
        spelled = f"{low} to {high}" if low < high else spell(low)
        yield spelled, f"{remark} {published['source']}"


@cache
def _publications() -> list[dict[str, Any]]:
    text = files("synth.printing").joinpath("published.toml").read_text()
    return list(tomllib.loads(text)["figures"])


def _shares_served(records: list[Record]) -> Section:
    rows = []
    for name, decks in shares(records).items():
        for deck, (served, hands) in decks.items():
            # Rounded down, so that only a whole strategy shows as 100%.
            share = "100%" if served == hands else f"{served * 10000 // hands / 100:.2f}%"
            rows.append([name, spell(deck), spell(hands), spell(served), share])
    heads = ["Trick", "Deck", "Hands", "Most served", "Share"]
    return Section("Share of hands served", heads, rows, range(1, 5))


def _games(records: list[Record]) -> Section:
    rows = []
    for record in records:
        cases = [record.answer] if record.answer.results is None else record.answer.results
        for case in cases:
            if case.game is None or case.verdict is None:
                continue
            verdict = f"{case.verdict}" if case.scope == "all" else f"{case.verdict} if symmetric"
            sizes = [_number(case.hands), _number(case.served)]
            rows.append([describe_game(case.game), verdict, *sizes, case.check or ""])
    heads = ["Game", "Verdict", "Situations", "Most served", "Check"]
    return Section("Games", heads, rows, range(2, 4))


def _other_verdicts(records: list[Record]) -> Section:
    rows = []
    for record in answered(records, "solve", "prove"):
        answer = record.answer
        if answer.served is None and answer.verdict != "unknown":
            rows.append(
                [str(record.trick()), str(answer.verdict), answer.scope, answer.check or ""]
            )
    return Section("Other verdicts", ["Trick", "Verdict", "Scope", "Check"], rows, range(0))


def _times_by_engine(records: list[Record]) -> Section:
    rows = []
    for record in searches(records):
        answer = record.answer
        run = record.run
        row = [
            str(record.trick()),
            str(answer.provenance.engine),
            str(answer.verdict),
            str(answer.provenance.seed),
            "" if answer.verdict == "unknown" else f"{answer.search_seconds:.3f}",
            f"{run.wall_seconds:.2f}",
            "" if run.peak_mib is None else f"{run.peak_mib:,.0f}",
        ]
        rows.append(row)
    heads = ["Trick", "Engine", "Verdict", "Seed", "Search, s", "Whole, s", "MiB"]
    note = "Cells that run side by side slow each other down: time them with --jobs 1."
    return Section("Time and memory by engine", heads, rows, range(3, 7), (note,))


def _counts(records: list[Record]) -> Section:
    rows = []
    for record in records:
        if record.cell.command == "count" and record.answer.count is not None:
            restriction = ", cyclic" if record.answer.scope == "restricted" else ""
            rows.append([f"{_subject(record)}{restriction}", _number(record.answer.count)])
    return Section("Numbers of strategies", ["Trick or game", "Strategies"], rows, range(1, 2))


def _comparisons(records: list[Record]) -> Section:
    rows = []
    for record in records:
        for strategy in record.answer.strategies:
            valid = {True: "yes", False: "no", None: "?"}[strategy.valid]
            if strategy.name == "end-picking":
                valid = "another game"
            sizes = [_number(strategy.served), _number(strategy.max_deck)]
            rows.append([_subject(record), strategy.name, valid, *sizes])
    heads = ["Trick or game", "Strategy", "Valid", "Served", "Largest deck"]
    return Section("Comparisons", heads, rows, range(3, 5))


def _cells_left_open(records: list[Record]) -> Section:
    """The reasons are left to results.csv, since nothing vouches for their wording."""
    rows = [
        [record.cell.command, _options(record), record.run.status]
        for record in records
        if record.run.status != "done" and not record.cell.states_no_trick
    ]
    return Section("Cells left open", ["Command", "Options", "Status"], rows, range(0))


def _evidence(records: list[Record], way_back: str) -> Section:
    """Link the proofs of all but the largest decks, which have their links in the grid."""
    rows: list[list[str]] = []
    links = {}
    for record in records:
        link = _link(record, way_back)
        if link and not record.answer.is_a_limit:
            links[len(rows), 2] = link
            no_verdict = "impossible" if record.cell.command == "count" else "several cases"
            verdict = record.answer.verdict or no_verdict
            rows.append([record.cell.command, _options(record), verdict])
    return Section("Evidence", ["Command", "Options", "Verdict"], rows, range(0), links=links)


def _link(record: Record, way_back: str) -> str | None:
    """Lead to a cell's printed proof or, if it has none, to its evidence."""
    if has_a_proof(record):
        return f"#{record.run.name}"
    return evidence_of(record, way_back)


def evidence_of(record: Record, way_back: str) -> str | None:
    name = record.certificate
    return way_back + name if name and name.startswith("evidence/") else None


def has_a_proof(record: Record) -> bool:
    return bool(record.answer.argument and record.certificate) and record.answer.scope == "all"


def _subject(record: Record) -> str:
    return describe_game(record.answer.game) if record.answer.game else str(record.trick())


def _options(record: Record) -> str:
    """Say what a cell asked, leaving out each variant that it does not have."""
    options = dict(record.cell.options)
    words = [options.pop("game").rpartition(":")[2]] if "game" in options else []
    for name, value in options.pop("set", {}).items():
        words.append(f"{name} {' '.join(map(str, value)) if isinstance(value, list) else value}")
    for name, value in options.items():
        if value not in (None, False) and value != DEFAULTS.get(name):
            words.append(
                option_in_words(name, " ".join(value) if isinstance(value, list) else value)
            )
    return ", ".join(words)


def _number(value: StoredInteger | None) -> str:
    return "" if value is None else spell(as_integer(value))
