"""Estimate the memory that a search for a matching needs, and refuse one that cannot fit."""

from math import comb

from synth.errors import TooLargeError
from synth.model.orders import count_orders
from synth.rules.game import Game
from synth.rules.support import ONE_ROW_A_DISPLAY
from synth.rules.trick import MOST_OPTIONS, Trick
from synth.runtime.machine import require_memory
from synth.search.engines import VAST, Engine, choose
from synth.words import plural, spell

BYTES_FOR_A_SHOWN_SET = 32
BYTES_FOR_A_PICK = 24
"""Where the audience picks, the graph is written out, with one edge for each pick."""
QUICK_EDGES = 10**9
"""A search on more edges takes so long that the time to load its engine hardly counts."""


def start_engine_early(game: Game, name: str) -> None:
    """If an unrestricted `solve` is likely to need a slow-loading engine, have it start to load."""
    if isinstance(game, Trick) and game.is_within(ONE_ROW_A_DISPLAY):
        edges = _edges(game)
        if edges <= QUICK_EDGES:
            choose(name, edges).start_loading()


def require_room(trick: Trick, name: str, listed_bytes: int = 0, shrink: int = 1) -> Engine:
    """Return the engine that `estimate` chooses, or refuse a search that is too large for it."""
    engine, size = estimate(trick, name, listed_bytes, shrink)
    advice = "`synth prove` decides it without a table." if trick.relabelling_preserves else ""
    work = f"a table of {plural(_rows(trick), 'row')} ({trick}) on the {engine.name} engine"
    require_memory(size, work, advice)

    # Shown sets are numbered in 32 bits, and so are the edges of a graph that is written out.
    numbered = _ranks(trick, trick.shown)
    if listed_bytes or engine.bytes_per_edge or trick.chooser == "audience":
        numbered = max(numbered, _edges(trick) // shrink)
    if trick.width > MOST_OPTIONS or numbered >= 2**31:
        raise TooLargeError(f"too large: {work} has {spell(_edges(trick))} edges. {advice}".strip())
    return engine


def estimate(trick: Trick, name: str, listed_bytes: int = 0, shrink: int = 1) -> tuple[Engine, int]:
    """Return the engine of this name, and the bytes that its search and the check would take.

    `listed_bytes` is what the caller adds for each edge. A symmetry divides the graph by `shrink`.
    """
    edges = _edges(trick)
    shown_sets = _ranks(trick, trick.shown)
    engine = choose(name, edges // shrink)
    capacity = count_orders(trick, (1,) * trick.shown) * trick.guesses
    orders_used = min(capacity, edges // shown_sets + 1)

    per_edge = engine.bytes_per_edge
    if engine.name == "networkx":  # It spells out the orders of each shown set.
        per_edge *= orders_used
    per_edge += listed_bytes
    if trick.chooser == "audience":
        per_edge += BYTES_FOR_A_PICK

    search = (edges * per_edge + _table_bytes(trick, orders_used)) // shrink
    return engine, search + BYTES_FOR_A_SHOWN_SET * shown_sets + _checker_bytes(trick)


def _table_bytes(trick: Trick, orders_used: int) -> int:
    codes = orders_used * trick.width
    if codes < 2**8:
        bytes_for_a_code = 1
    elif codes < 2**16:
        bytes_for_a_code = 2
    else:
        bytes_for_a_code = 4
    rows = _rows(trick)
    if rows >= VAST and not trick.repeats and trick.chooser == "assistant":
        return bytes_for_a_code * rows
    # Any other table is also copied on its way from the engine.
    return (3 * bytes_for_a_code - 1) * rows


def _checker_bytes(trick: Trick) -> int:
    """The checker marks what it has seen among all conceivable sights, or else lists each row's."""
    marks: int = ((trick.faces + 1) * trick.rotations) ** trick.places
    if marks > 1 << 30 and trick.guesses == 1:  # A mark is then a bit, and not a byte.
        marks //= 8
    return min(marks, 17 * _rows(trick))


def _ranks(trick: Trick, size: int) -> int:
    """Return `SortedHands.count` for so many cards, without loading NumPy."""
    if trick.repeats:
        return comb(trick.faces + size - 1, size)
    return comb(trick.faces, size)


def _rows(trick: Trick) -> int:
    return _ranks(trick, trick.hand) * trick.slots


def _edges(trick: Trick) -> int:
    options = 1 if trick.chooser == "audience" else trick.width
    return _rows(trick) * options
