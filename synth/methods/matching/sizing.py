"""Estimate a search before starting it."""

from math import comb

from synth.engines import VAST, Engine, choose
from synth.errors import TooLargeError
from synth.model.orders import count_orders
from synth.runtime.machine import require_memory
from synth.trick import MOST_OPTIONS, Trick
from synth.words import plural, spell


def _ranked(trick: Trick, size: int) -> int:
    return comb(trick.faces + (size - 1) * trick.repeats, size)


def _rows(trick: Trick) -> int:
    return _ranked(trick, trick.hand) * trick.slots


def _edges(trick: Trick) -> int:
    return _rows(trick) * (1 if trick.chooser == "audience" else trick.width)


def estimate(trick: Trick, name: str, listed_bytes: int = 0, shrink: int = 1) -> tuple[Engine, int]:
    """The engine for this trick, and the bytes that its search and check would take.

    `listed_bytes` is what the caller adds for each edge, and a symmetry shrinks the graph.
    """
    rows, sets, edges = _rows(trick), _ranked(trick, trick.shown), _edges(trick)
    engine = choose(name, edges // shrink)
    per_edge = engine.bytes_per_edge
    orders = min(count_orders(trick, (1,) * trick.shown) * trick.guesses, edges // sets + 1)
    if engine.name == "networkx":  # It spells out the orders of each shown set.
        per_edge *= orders
    per_edge += listed_bytes + 24 * (trick.chooser == "audience")
    # The table, a copy on its way from the engine, and the checker's record of what was seen.
    sights = ((trick.faces + 1) * trick.rotations) ** trick.places
    code = 1 if orders * trick.width < 2**8 else 2 if orders * trick.width < 2**16 else 4
    vast = rows >= VAST and not trick.repeats and trick.chooser == "assistant"
    table = (code if vast else 3 * code - 1) * rows
    sights //= 8 if sights > 1 << 30 and trick.guesses == 1 else 1
    return engine, (edges * per_edge + table) // shrink + 32 * sets + min(sights, 17 * rows)


def require_room(trick: Trick, name: str, listed_bytes: int = 0, shrink: int = 1) -> Engine:
    """The engine for this trick, if the machine has room."""
    engine, size = estimate(trick, name, listed_bytes, shrink)
    advice = "`synth prove` decides it without a table." if trick.relabelling_preserves else ""
    work = f"a table of {plural(_rows(trick), 'row')} ({trick}) on the {engine.name} engine"
    require_memory(size, work, advice)
    listed = listed_bytes or engine.bytes_per_edge or trick.chooser == "audience"
    indexed = max(_ranked(trick, trick.shown), _edges(trick) // shrink if listed else 0)
    if trick.width > MOST_OPTIONS or indexed >= 2**31:
        raise TooLargeError(f"too large: {work} has {spell(_edges(trick))} edges. {advice}".strip())
    return engine
