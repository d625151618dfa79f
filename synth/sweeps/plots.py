"""The pictures of a report. Matplotlib is an extra, so only `report` imports this, and late."""

import io
from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from synth.files.sweeps import Record
from synth.printing.markup import Picture
from synth.study.graphs import draw
from synth.sweeps.findings import limits_in, searches, shares, trick_of, variant_name
from synth.trick import Trick
from synth.words import as_integer

MOST_DRAWN, MOST_LINES = 30, 10


def pictures(records: list[Record]) -> list[Picture]:
    with matplotlib.rc_context(
        {"svg.hashsalt": "synth", "text.parse_math": False, "font.size": 10}
    ):
        return [*_limits(records), *_shares(records), *_engines(records), *_graphs(records)]


def _picture(figure: Any, name: str, section: str, caption: str) -> Picture:
    svg, png = io.BytesIO(), io.BytesIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    figure.savefig(png, format="png", dpi=150)
    return Picture(name, section, caption, svg.getvalue(), png.getvalue())


def _tidy(axes: Any, across: str, up: str) -> None:
    axes.set(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def _shares(records: list[Record]) -> Iterator[Picture]:
    series = [
        (name, decks)
        for name, decks in shares(records).items()
        if len(decks) > 1 and max(decks) < 2**53
    ]
    if not series:
        return
    figure = Figure((8.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, decks in series[:MOST_LINES]:
        axes.plot(
            list(decks),
            [100 * (served / hands) for served, hands in decks.values()],
            ".-",
            label=name,
        )
    _tidy(axes, "cards in the deck", "hands that can be served, %")
    axes.set_ylim(0, 104)
    figure.legend(loc="outside right upper", frameon=False)
    more = f" Only the first {MOST_LINES} tricks are drawn." * (len(series) > MOST_LINES)
    yield _picture(
        figure,
        "served",
        "Share of hands served",
        f"The best possible share as the deck grows.{more}",
    )


def _engines(records: list[Record]) -> Iterator[Picture]:
    settled = [record for record in searches(records) if record["verdict"] != "unknown"]
    if len({r["cell"]["options"].get("engine") for r in settled}) < 2:
        return
    figure = Figure((8.5, 3.8), layout="constrained")
    time, memory = figure.subplots(1, 2)
    for engine, marker in zip(
        sorted({r["provenance"]["engine"] for r in settled}), "os^vD", strict=False
    ):
        own = [record for record in settled if record["provenance"]["engine"] == engine]
        hands = [float(as_integer(record["hands"])) for record in own]
        time.loglog(hands, [max(r["seconds"]["search"], 1e-4) for r in own], marker, label=engine)
        memory.semilogx(hands, [r["cell"]["peak_mib"] or np.nan for r in own], marker)
    _tidy(time, "hands", "search, seconds")
    _tidy(memory, "hands", "peak memory, MiB")
    memory.set_ylim(bottom=0)
    for axes in (time.xaxis, time.yaxis, memory.xaxis):
        axes.set_major_formatter(_plain_number)
        axes.set_minor_formatter("")
    figure.legend(loc="outside right upper", frameon=False)
    yield _picture(
        figure, "engines", "Time and memory by engine", "One mark for each search that finished."
    )


def _limits(records: list[Record]) -> Iterator[Picture]:
    series: dict[str, dict[int, int]] = {}
    for entry in limits_in(records):
        if entry.is_proved and entry.lower and entry.lower < 2**1000:
            trick = Trick.from_dict(entry.options, deck=False)
            series.setdefault(variant_name(trick), {})[trick.hand] = entry.lower
    if not (lines := [(name, decks) for name, decks in series.items() if len(decks) > 2]):
        return
    figure = Figure((8.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, decks in lines[:MOST_LINES]:
        axes.semilogy(
            sorted(decks), [float(decks[hand]) for hand in sorted(decks)], ".-", label=name
        )
    _tidy(axes, "cards in the hand", "largest deck")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.yaxis.set_major_formatter(_plain_number)
    axes.yaxis.set_minor_formatter("")
    figure.legend(loc="outside right upper", frameon=False)
    more = f" Only the first {MOST_LINES} tricks are drawn." * (len(lines) > MOST_LINES)
    yield _picture(figure, "limits", "Growth with the hand", f"The limits that are settled.{more}")


def _plain_number(value: float, _: object) -> str:
    return f"{value:,.10g}" if value < 1e5 else f"{value:.0e}"


def _graphs(records: list[Record]) -> Iterator[Picture]:
    """Of the sweep's own tricks, if any is small enough."""
    for verdict, name in (("possible", "matching"), ("impossible", "violator")):
        decided = (
            r
            for r in records
            if "trick" in r and r.get("verdict") == verdict and r["scope"] == "all"
        )
        small = [
            r
            for r in decided
            if max(as_integer(r[side] or 99) for side in ("hands", "displays")) <= MOST_DRAWN
        ]
        if small:
            figure = draw(trick_of(max(small, key=lambda record: record["hands"])))
            yield _picture(
                figure, name, "A small trick's graph", "Hands are above, and displays below."
            )
