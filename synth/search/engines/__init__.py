"""The engines, which match the rows of a graph into its shown sets.

An engine is a row of ENGINES, and a module of the same name with `search(graph, seed, watch)`.
That returns a largest Matching, unless the engine only decides: then it returns None where it
cannot serve every row. No engine imports another, and none is loaded until it searches.
"""

import time
from contextlib import nullcontext
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from synth.errors import SynthError
from synth.runtime.child import get_ready, in_child
from synth.runtime.lazy import hidden
from synth.runtime.watch import Watch
from synth.words import unknown

if TYPE_CHECKING:
    from synth.model.graph import Graph, GraphKind
    from synth.model.matching import Matching

TINY = 100_000
"""Up to this many edges, OR-Tools is done too soon to need interrupting."""
SMALL = 1_000_000
"""Up to this many edges, OR-Tools is done before the native engine has loaded."""
VAST = 1 << 29
"""From this many rows, the native engine keeps a single array, and hands it over without a copy."""


@dataclass(frozen=True)
class Engine:
    """What is known of an engine without loading it."""

    name: str
    bytes_per_edge: int
    """Peak memory, rounded up from measurements."""
    maximises: bool = True
    """Whether it finds a largest matching even where that leaves rows unserved."""
    compiled: bool = False
    """Whether it needs Numba. Its module then has `warm_up` and `timing_the_compiler`."""
    quick_edges: int = -1
    """A graph with at most so many edges is searched here, and any other in a child process."""

    def search(self, graph: "Graph", seed: int, watch: Watch) -> tuple["Matching | None", float]:
        """Return the matching, and the seconds spent on it once the engine was loaded."""
        watch.check_time()
        if graph.rows * graph.width <= self.quick_edges:
            return _search(self, graph, seed, watch)
        return in_child(_search, (self, graph, seed), watch)

    def start_loading(self) -> None:
        """Have the child import the engine, even before the kind of graph is known."""
        if self.compiled:
            get_ready(_import_engine, (self.name,))

    def get_ready(self, kind: "GraphKind") -> None:
        """Have the child load the kernels for this kind of graph, while this process builds it."""
        if self.compiled:
            get_ready(_load_kernels, (self.name, kind))


ENGINES = {
    engine.name: engine
    for engine in (
        Engine("native", bytes_per_edge=0, compiled=True),
        Engine("ortools", bytes_per_edge=110, quick_edges=TINY),
        Engine("networkx", bytes_per_edge=400),
        Engine("sat", bytes_per_edge=800, maximises=False),
        Engine("cpsat", bytes_per_edge=3500, maximises=False),
    )
}
_loaded_kernels: set[tuple[str, str]] = set()
"""Each engine's name and kind of graph that this process has warmed up."""


def require_numba() -> None:
    if not find_spec("numba"):
        raise SynthError("this needs Numba, which has no build for this Python and machine")


def choose(name: str, edges: int) -> Engine:
    """Look an engine up by its name. "auto" is the fastest for a graph with so many edges."""
    if name == "auto":
        name = "native" if edges > SMALL and find_spec("numba") else "ortools"
    if name not in ENGINES:
        raise unknown("engine", name, ["auto", *ENGINES])
    engine = ENGINES[name]
    if engine.compiled:
        require_numba()
    return engine


def _import_engine(name: str, watch: Watch) -> None:
    with hidden("scipy"):
        import_module(f"synth.search.engines.{name}")


def _load_kernels(name: str, kind: "GraphKind", watch: Watch) -> None:
    """Load or compile an engine's kernels for this kind of graph, unless that has been done."""
    if (name, kind) in _loaded_kernels:
        return
    watch.tick(f"loading the {name} engine, which is compiled on its first use")
    # Numba would import SciPy, if installed, for linear algebra that the kernels never use.
    with hidden("scipy"):
        import_module(f"synth.search.engines.{name}").warm_up(kind)
    _loaded_kernels.add((name, kind))


def _search(
    engine: Engine, graph: "Graph", seed: int, watch: Watch
) -> tuple["Matching | None", float]:
    if engine.compiled:
        _load_kernels(engine.name, graph.kind, watch)
    module = import_module(f"synth.search.engines.{engine.name}")
    watch.tick(f"searching with {engine.name}")
    loading: list[float] = []
    started = time.perf_counter()
    with module.timing_the_compiler(loading.append) if engine.compiled else nullcontext():
        matching = module.search(graph, seed, watch)
    return matching, time.perf_counter() - started - sum(loading)
