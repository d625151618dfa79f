"""The pictures of a report. Matplotlib is an extra, so only `report` imports this, and late.

The same records always give the same bytes, which lets `verify` draw the pictures again.
"""

import io
import math
from collections.abc import Iterator
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from synth.commands.graph import draw
from synth.files.sweep_records import Record
from synth.printing.entries import LimitEntry
from synth.printing.findings import answered, grids_in, searches, shares, variant_name
from synth.printing.markup import Picture
from synth.printing.pivot import Family
from synth.rules.trick import Trick
from synth.words import as_integer

MOST_DRAWN = 30
"""The most hands, and the most displays, of a trick whose graph is drawn."""
MOST_LINES = 10


def pictures(records: list[Record]) -> list[Picture]:
    """Draw each picture that the cells of the sweep bear on."""
    style = {"svg.hashsalt": "synth", "text.parse_math": False, "font.size": 10}
    with matplotlib.rc_context(style):
        return [*_limits(records), *_shares(records), *_engines(records), *_graphs(records)]


def _limits(records: list[Record]) -> Iterator[Picture]:
    by_variant: dict[str, dict[int, int]] = {}
    size_of_line = {}
    for pivot in grids_in(records):
        size = pivot.family.size
        if size is None:
            continue
        for entry in pivot.entries:
            if not isinstance(entry, LimitEntry):
                continue
            if entry.is_proved and entry.lower and entry.lower < 2**1000:  # It must fit a float.
                name = _name_of_line(pivot.family, entry.options)
                by_variant.setdefault(name, {})[entry.options[size]] = entry.lower
                size_of_line[name] = size
    lines = [(name, decks) for name, decks in by_variant.items() if len(decks) > 2]
    if not lines:
        return
    figure = Figure((8.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, decks in lines[:MOST_LINES]:
        hands = sorted(decks)
        axes.semilogy(hands, [float(decks[hand]) for hand in hands], ".-", label=name)
    sizes = dict.fromkeys(size_of_line[name] for name, _ in lines)
    across = " or ".join("cards in the hand" if size == "hand" else size for size in sizes)
    _label(axes, across, "largest deck")
    axes.xaxis.get_major_locator().set_params(integer=True)
    _use_plain_numbers(axes.yaxis)
    figure.legend(loc="outside right upper", frameon=False)
    caption = _noting_omissions("The limits that are settled.", len(lines))
    yield _picture(figure, "limits", "Growth with the hand", caption)


def _name_of_line(family: Family, options: dict[str, Any]) -> str:
    """Describe a trick or a card game, but for the option that runs across."""
    if family.game is None:
        return variant_name(Trick.from_dict(options, deck=False))
    others = {name: value for name, value in options.items() if name != family.size}
    return f"{family.game}, {family.describe(others)}" if others else family.game


def _shares(records: list[Record]) -> Iterator[Picture]:
    by_trick = shares(records).items()
    lines = [(name, decks) for name, decks in by_trick if len(decks) > 1 and max(decks) < 2**53]
    if not lines:
        return
    figure = Figure((8.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, decks in lines[:MOST_LINES]:
        percentages = [100 * (served / hands) for served, hands in decks.values()]
        axes.plot(list(decks), percentages, ".-", label=name)
    _label(axes, "cards in the deck", "hands that can be served, %")
    axes.set_ylim(0, 104)
    figure.legend(loc="outside right upper", frameon=False)
    caption = _noting_omissions("The best possible share as the deck grows.", len(lines))
    yield _picture(figure, "served", "Share of hands served", caption)


def _engines(records: list[Record]) -> Iterator[Picture]:
    settled = [record for record in searches(records) if record.answer.verdict != "unknown"]
    if len({str(record.cell.options.get("engine")) for record in settled}) < 2:
        return
    by_engine: dict[str, list[Record]] = {}
    for record in settled:
        by_engine.setdefault(str(record.answer.provenance.engine), []).append(record)

    figure = Figure((8.5, 3.8), layout="constrained")
    time, memory = figure.subplots(1, 2)
    for engine, marker in zip(sorted(by_engine), "os^vD", strict=False):
        own = by_engine[engine]
        hands = [float(as_integer(record.answer.hands)) for record in own]
        seconds = [max(record.answer.search_seconds, 1e-4) for record in own]
        time.loglog(hands, seconds, marker, label=engine)
        memory.semilogx(hands, [record.run.peak_mib or math.nan for record in own], marker)
    _label(time, "hands", "search, seconds")
    _label(memory, "hands", "peak memory, MiB")
    memory.set_ylim(bottom=0)
    for axis in (time.xaxis, time.yaxis, memory.xaxis):
        _use_plain_numbers(axis)
    figure.legend(loc="outside right upper", frameon=False)
    caption = "One mark for each search that finished."
    yield _picture(figure, "engines", "Time and memory by engine", caption)


def _graphs(records: list[Record]) -> Iterator[Picture]:
    """Draw the largest of the sweep's small tricks that is possible, and the same for impossible."""
    small = [record for record in answered(records, "solve", "prove") if _can_be_drawn(record)]
    for verdict, name in (("possible", "matching"), ("impossible", "violator")):
        decided = [record for record in small if record.answer.verdict == verdict]
        if decided:
            largest = max(decided, key=lambda record: as_integer(record.answer.hands))
            caption = "Hands are above, and displays below."
            yield _picture(draw(largest.trick()), name, "A small trick's graph", caption)


def _can_be_drawn(record: Record) -> bool:
    answer = record.answer
    if answer.scope != "all" or not answer.hands or not answer.displays:
        return False
    return max(as_integer(answer.hands), as_integer(answer.displays)) <= MOST_DRAWN


def _picture(figure: Any, name: str, section: str, caption: str) -> Picture:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=150)
    return Picture(name, section, caption, svg.getvalue(), png.getvalue())


def _label(axes: Any, across: str, up: str) -> None:
    axes.set(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def _use_plain_numbers(axis: Any) -> None:
    """Mark a logarithmic axis with 100 and 1,000 in place of powers of ten."""
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}" if value < 1e5 else f"{value:.0e}")
    axis.set_minor_formatter("")


def _noting_omissions(caption: str, lines: int) -> str:
    if lines > MOST_LINES:
        return f"{caption} Only the first {MOST_LINES} tricks are drawn."
    return caption
