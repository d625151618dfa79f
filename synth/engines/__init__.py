"""The engines. Each module has `search(graph, seed, watch)`, and none imports another.

`search` returns a largest Matching. An engine that only decides returns None where it cannot
serve every row.
"""

import sys
import time
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.runtime.child import get_ready, in_child
from synth.runtime.watch import Watch
from synth.words import unknown

if TYPE_CHECKING:
    from synth.model.graph import Graph
    from synth.model.matching import Matching

SMALL = 1_000_000
"""Up to this many edges, OR-Tools is done before the native engine has loaded."""
VAST = 1 << 29
"""From this many rows, the native engine keeps a single array, and hands it over without a copy."""
TINY = 100_000
"""Up to this many edges, OR-Tools is done too soon to need interrupting."""


@dataclass(frozen=True)
class Engine:
    name: str
    bytes_per_edge: int
    """Peak memory, rounded up from measurements."""
    maximises: bool = True

    def search(self, graph: "Graph", seed: int, watch: Watch) -> tuple["Matching | None", float]:
        """The matching, and the seconds spent on it once the engine was loaded."""
        watch.check_time()
        if self.name == "ortools" and graph.rows * graph.width <= TINY:
            return _search(self.name, graph, seed, watch)
        return in_child(_search, (self.name, graph, seed), watch)

    def get_ready(self, kind: str) -> None:
        """Load the native engine in the child, while this process builds the graph."""
        if self.name == "native":
            get_ready(_load_native, (kind,))


ENGINES = {
    engine.name: engine
    for engine in (
        Engine("native", 0),
        Engine("ortools", 110),
        Engine("networkx", 400),
        Engine("sat", 800, maximises=False),
        Engine("cpsat", 3500, maximises=False),
    )
}


def require_numba() -> None:
    if not find_spec("numba"):
        raise SynthError("this needs Numba, which has no build for this Python and machine")


def choose(name: str, edges: int) -> Engine:
    if name == "auto":
        return ENGINES["native" if edges > SMALL and find_spec("numba") else "ortools"]
    if name == "native":
        require_numba()
    if name not in ENGINES:
        raise unknown("engine", name, ["auto", *ENGINES])
    return ENGINES[name]


@cache
def _warm_up(kind: str) -> None:
    # Numba would import SciPy, if installed, for linear algebra that the kernels never use.
    hidden = sys.modules.setdefault("scipy", None) is None  # type: ignore[arg-type]
    try:
        import_module("synth.engines.native").warm_up(kind)
    finally:
        if hidden:
            del sys.modules["scipy"]


def _load_native(kind: str, watch: Watch) -> None:
    watch.tick("loading the native engine, which is compiled on its first use")
    _warm_up(kind)


def _search(name: str, graph: "Graph", seed: int, watch: Watch) -> tuple["Matching | None", float]:
    if name == "native":
        _load_native(graph.kind, watch)
    module = import_module(f"synth.engines.{name}")
    watch.tick(f"searching with {name}")
    started = time.perf_counter()
    matching = module.search(graph, seed, watch)
    return matching, time.perf_counter() - started
