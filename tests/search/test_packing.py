"""Packing problems are bounded from both sides, and the hecklers' trees are checked."""

import json
import subprocess
import sys
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import to_builtins
from places import SAMPLES

import synth
from synth.check.core.cases import PackingProblem, check_tree
from synth.check.core.main import main
from synth.runtime.watch import Watch
from synth.search.parts import packing
from synth.search.parts.packing import bound_packing


def fits(sets, room, chosen):
    used = Counter(point for position in chosen for point in sets[position])
    return all(used[point] <= most for point, most in enumerate(room))


def largest_by_brute_force(sets, room):
    choices = product(range(max(room) + 1), repeat=len(sets))
    packings = (list(Counter(dict(enumerate(times))).elements()) for times in choices)
    return max(len(chosen) for chosen in packings if fits(sets, room, chosen))


def checked_bounds(sets, room, **options):
    chosen, tree = bound_packing(sets, room, Watch(), **options)
    assert fits(sets, room, chosen)
    problem = PackingProblem(room, {tuple(sorted(members)) for members in sets})
    return len(chosen), check_tree(problem, to_builtins(tree), lambda *_: None)


@st.composite
def problems(draw):
    """Some sets on a ring of points, with their images under a half turn."""
    half = draw(st.integers(1, 4))
    a_set = st.lists(st.integers(0, 2 * half - 1), min_size=1, max_size=4, unique=True)
    sets = draw(st.lists(a_set, min_size=1, max_size=3))
    sets += [[(point + half) % (2 * half) for point in members] for members in sets]
    room = draw(st.lists(st.integers(0, 2), min_size=half, max_size=half)) * 2
    room[0] += draw(st.integers(0, 1))
    return sets, room


@pytest.mark.parametrize(
    "limits",
    [{}, {"VERY_FEW_SETS": 0}, {"VERY_FEW_SETS": 0, "FEW_SETS": 0}],
    ids=["without symmetry", "by orbital branching", "by subgroups"],
)
@settings(max_examples=25)
@given(problem=problems())
def test_both_bounds_against_brute_force(limits, problem):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("synth.search.parts.symmetric_packings.MOST_DRAWS", 10)
        for name, value in limits.items():
            patch.setattr(packing, name, value)
        largest = largest_by_brute_force(*problem)
        assert checked_bounds(*problem, effort=10) == (largest, largest)


PENTAGON = [[point, (point + 1) % 5] for point in range(5)]
TWO_TRIANGLES = [[0, 1], [1, 2], [0, 2], [3, 4], [4, 5], [3, 5]]


def test_a_search_that_is_cut_short_keeps_true_bounds():
    assert checked_bounds(TWO_TRIANGLES, [1] * 6) == (2, 2)
    assert checked_bounds(TWO_TRIANGLES, [1] * 6, deadline=0) == (2, 3)
    assert checked_bounds(TWO_TRIANGLES, [1] * 6, enough=2) == (2, 3)
    assert checked_bounds(PENTAGON, [2] * 5, deadline=0) == (4, 5)
    assert checked_bounds(PENTAGON, [2] * 5, deadline=0, known=range(5)) == (5, 5)


def test_small_packings_load_neither_scipy_nor_igraph():
    code = (
        "import sys, synth; synth.limit(5, swaps=1, swap_kind='any');"
        "synth.limit(5, swaps=1, guesses=3); print({'scipy', 'igraph'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout == "set()\n"


@pytest.mark.parametrize(
    "options",
    [{"layout": "circle"}, {"swaps": 2}, {"copies": 2, "swap_kind": "any"}],
    ids=str,
)
def test_the_checker_numbers_the_orders_as_the_search_does(options, tmp_path):
    result = synth.limit(6, output=tmp_path / "c.json", **({"swaps": 1} | options))
    assert result.max_deck and not result.trusted and main([str(tmp_path / "c.json")]) == 0


def status_with(change, name, tmp_path):
    """Check a sample after a change to the packing of its refutation."""
    certificate = json.loads((SAMPLES / name).read_text())
    change(certificate["impossible"]["packings"][0])
    (tmp_path / name).write_text(json.dumps(certificate))
    return main([str(tmp_path / name)])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda nodes: nodes[:-1],
        lambda nodes: [*nodes, nodes[-1]],
        lambda nodes: [[1] * 120],
        lambda nodes: [[0] * 120],
        lambda nodes: [nodes[0], nodes[1][:-1], *nodes[2:]],
        lambda nodes: [nodes[0] + 1, *nodes[1:]],
        lambda nodes: [120, *nodes[1:]],
    ],
)
def test_a_tree_in_the_older_form_is_still_checked(spoil, tmp_path):
    def change(packing):
        (tree,) = packing["trees"]
        tree["nodes"] = spoil(tree["nodes"])

    assert status_with(change, "tree.json", tmp_path) == 1


@pytest.mark.parametrize("name", ["tree.json", "tree-by-symmetry.json"])
def test_a_tree_proves_no_less_than_its_bound(name, tmp_path, capsys):
    def understate(packing):
        packing["orders"].pop()
        packing["at_most"] -= 1

    assert status_with(lambda packing: None, name, tmp_path) == 0
    assert status_with(understate, name, tmp_path) == 1
    said = capsys.readouterr()
    assert "do not close" in said.out + said.err or "survive the heckler" in said.out + said.err


def test_a_tree_has_only_one_form(tmp_path):
    def add_nodes(packing):
        packing["trees"][0]["nodes"] = []

    assert status_with(add_nodes, "tree-by-symmetry.json", tmp_path) == 2
