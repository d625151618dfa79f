"""Estimate a search before starting it."""

from math import comb

from synth.engines import Engine, choose
from synth.errors import TooLargeError
from synth.model.orders import count_orders
from synth.model.trick import Trick
from synth.runtime.machine import require_memory
from synth.words import spell

MOST_OPTIONS = 1 << 15


def _ranked(trick: Trick, size: int) -> int:
    return comb(trick.deck + (size - 1) * (trick.copies > 1), size)


def require_room(trick: Trick, name: str, listed_bytes: int = 0, shrink: int = 1) -> Engine:
    """The engine for this trick, if the machine has room. `listed_bytes` is for each edge."""
    rows, sets = _ranked(trick, trick.hand) * trick.slots, _ranked(trick, trick.shown)
    audience = trick.chooser == "audience"
    edges = rows * (1 if audience else trick.width) // shrink
    engine = choose(name, edges)
    per_edge = engine.bytes_per_edge
    if engine.name in ("networkx", "sat"):  # These spell out the orders of each shown set.
        orders = min(count_orders(trick, (1,) * trick.shown), edges * shrink // sets + 1)
        per_edge *= orders if engine.name == "networkx" else min(orders, 32) + 1
    per_edge += listed_bytes + 24 * audience
    # The table, a copy on its way from the engine, and the checker's record of what was seen.
    sights = ((trick.deck + 1) * trick.rotations) ** trick.places
    size = edges * per_edge + 2 * rows // shrink + 32 * sets + min(sights, 17 * rows)
    advice = "`synth prove` decides it without a table." if trick.relabelling_preserves else ""
    work = f"a table of {spell(rows)} rows ({trick}) on the {engine.name} engine"
    require_memory(size, work, advice)
    if trick.width > MOST_OPTIONS or sets >= 2**31 or (per_edge and edges >= 2**31):
        raise TooLargeError(f"too large: {work} has {spell(edges)} edges. {advice}".strip())
    return engine
