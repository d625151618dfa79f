"""The pictures of a report. Matplotlib is an extra, so only `report` imports this, and late."""

import io
from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from synth.commands.solve import solve
from synth.model.build import usable_graph
from synth.model.capacity import Capacities
from synth.model.ranking import hands_of, shown_sets_of
from synth.model.strategy import Strategy
from synth.runtime.watch import Watch
from synth.study.cells import Record
from synth.study.findings import searches, shares, trick_of
from synth.study.markup import Picture
from synth.trick import Trick
from synth.words import as_integer

BLUE, RED, GREY = "#1f6fb2", "#c8442b", "#c4c4c4"
MOST_DRAWN, MOST_LINES = 24, 10
EXAMPLES = (Trick(5, 3, layout="circle"), Trick(5, 3, hide="lowest"))
"""Drawn where the sweep has no trick small enough."""


def pictures(records: list[Record]) -> list[Picture]:
    with matplotlib.rc_context(
        {"svg.hashsalt": "synth", "text.parse_math": False, "font.size": 10}
    ):
        return [*_shares(records), *_engines(records), *_graphs(records)]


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
    if not settled:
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
        axes.set_major_formatter(
            lambda value, _: f"{value:,.10g}" if value < 1e5 else f"{value:.0e}"
        )
        axes.set_minor_formatter("")
    figure.legend(loc="outside right upper", frameon=False)
    yield _picture(
        figure, "engines", "Time and memory by engine", "One mark for each search that finished."
    )


def _graphs(records: list[Record]) -> Iterator[Picture]:
    for verdict, example in zip(("possible", "impossible"), EXAMPLES, strict=True):
        tricks = (
            trick_of(r)
            for r in records
            if "trick" in r and r.get("verdict") == verdict and r.get("scope") == "all"
        )
        small = [
            t
            for t in tricks
            if t.slots == 1
            and t.is_within("hidden layout rotations copies jokers guesses hide")
            and max(hands_of(t).count, shown_sets_of(t).count) <= MOST_DRAWN
        ]
        yield _graph(max(small, key=lambda trick: hands_of(trick).count, default=example))


def _graph(trick: Trick) -> Picture:
    decision = solve(trick, engine="ortools", partial=True)
    assert isinstance(decision.strategy, Strategy)
    graph = usable_graph(Capacities(trick, Watch())).listed()
    hands, sets = (
        ranking.unrank(np.arange(ranking.count))
        for ranking in (hands_of(trick), shown_sets_of(trick))
    )
    played = decision.strategy.rows_of(0, hands)
    matched = shown_sets_of(trick).ranks(np.sort(played.show, axis=0)[-trick.shown :])
    crowded = np.zeros(len(graph.capacity) + 1, bool)
    violator = decision.certificate and decision.certificate.violator
    for start, stop in (violator and violator.shown_sets) or ():
        crowded[start:stop] = crowded[-1] = True  # The last entry answers for NOWHERE.
    trapped = np.asarray(crowded[graph.ends].all(axis=1))
    left, right = np.linspace(1, 0, graph.rows), np.linspace(1, 0, len(graph.capacity))
    figure = Figure((6.5, 1.1 + 0.27 * max(len(left), len(right))), layout="constrained")
    axes = figure.subplots()
    for row, _, shown in zip(*graph.edges(0), strict=True):
        marked = trapped[row] if violator else matched[row] == shown
        colour = (RED if violator else BLUE) if marked else GREY
        axes.plot(
            [0, 1],
            [left[row], right[shown]],
            color=colour,
            lw=2 if marked else 1,
            zorder=1 + marked,
        )
    for row in np.flatnonzero(graph.wanted()):
        colour = RED if trapped[row] else "black"
        axes.text(
            -0.03,
            left[row],
            " ".join(map(str, hands[:, row])),
            ha="right",
            va="center",
            color=colour,
        )
    for shown in np.flatnonzero(graph.degrees()):
        label = f"{' '.join(map(str, sets[:, shown]))}  ({graph.capacity[shown]})"
        axes.text(1.03, right[shown], label, va="center", color=RED if crowded[shown] else "black")
    axes.set(xlim=(-0.3, 1.4), title=f"{trick}: {decision.verdict}")
    axes.set_axis_off()
    key = "Hands are on the left. Shown sets are on the right, each with its number of displays. "
    if violator:
        said = f"In red, a Hall violator: {violator.hands} hands with only {violator.displays} displays."
        return _picture(figure, "violator", "A small trick's graph", key + said)
    return _picture(figure, "matching", "A small trick's graph", key + "In blue, a strategy.")
