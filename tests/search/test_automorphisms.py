"""igraph against brute force. No verdict rests on it, but a fault would leave games unsettled."""

from itertools import combinations, permutations
from random import Random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from synth.search.general.automorphisms import ColouredGraph
from synth.search.general.permutations import orbits

SEEDS = st.integers(0, 10**6)


def some_graph(luck, most_vertices):
    vertices = luck.randint(1, most_vertices)
    density = luck.choice([0.1, 0.5, 0.9])
    edges = [edge for edge in combinations(range(vertices), 2) if luck.random() < density]
    return edges, luck.choices(luck.choice([[0], [-3, 2**40], [0, 0, 0, 1, 5]]), k=vertices)


def graph_of(edges, colours):
    return ColouredGraph(len(colours), np.array(edges, int).reshape(-1, 2))


def renamed(edges, colours, name):
    """Call each vertex v by `name[v]`."""
    new_edges = sorted(tuple(sorted((name[a], name[b]))) for a, b in edges)
    return new_edges, [colour for _, colour in sorted(zip(name, colours, strict=True))]


@settings(max_examples=100)
@given(SEEDS)
def test_the_generators_make_just_the_automorphisms(seed):
    edges, colours = some_graph(Random(seed), 6)
    vertices = range(len(colours))
    group = {p for p in permutations(vertices) if renamed(edges, colours, p) == (edges, colours)}
    generators = graph_of(edges, colours).automorphisms(np.array(colours))
    generated = set()
    new = {tuple(vertices)}
    while new:
        generated |= new
        new = {tuple(each[list(p)].tolist()) for p in new for each in generators} - generated
    assert generated == group
    orbit = orbits(generators, len(colours))
    for vertex in vertices:
        assert set(np.flatnonzero(orbit == orbit[vertex])) == {p[vertex] for p in group}


@settings(max_examples=200)
@given(SEEDS)
def test_the_canonical_order_makes_relabelled_graphs_equal(seed):
    def canonical(edges, colours):
        order = graph_of(edges, colours).canonical_order(np.array(colours))
        return renamed(edges, colours, np.argsort(order).tolist())

    luck = Random(seed)
    edges, colours = some_graph(luck, 14)
    name = luck.sample(range(len(colours)), len(colours))
    assert canonical(*renamed(edges, colours, name)) == canonical(edges, colours)
