"""The automorphisms of a coloured graph, and its canonical order, by igraph's bliss.

A permutation is an array that holds the image of each point.
"""

import numpy as np

from synth.model.ranking import Array
from synth.runtime.lazy import hidden

# igraph would load Matplotlib, if it is installed, and that takes longer than most searches.
with hidden("matplotlib"):
    import igraph


class ColouredGraph:
    """An undirected graph. Its colours are given with each question, since cases change them."""

    def __init__(self, vertices: int, edges: Array) -> None:
        """`edges` has a row for each edge, and no edge twice."""
        self._graph = igraph.Graph(vertices, edges.astype(np.int64))

    def automorphisms(self, colours: Array) -> list[Array]:
        """Find generators for the group of all permutations that keep the edges and the colours."""
        generators = self._graph.automorphism_group(color=_numbered(colours))
        return [np.array(generator, np.int32) for generator in generators]

    def canonical_order(self, colours: Array) -> Array:
        """List the vertices in an order that makes isomorphic graphs equal."""
        position = self._graph.canonical_permutation(color=_numbered(colours))
        return np.array(position)


def _numbered(colours: Array) -> list[int]:
    """bliss takes small colours only, and its canonical order keeps theirs."""
    return np.unique(colours, return_inverse=True)[1].tolist()  # type: ignore[no-any-return]
