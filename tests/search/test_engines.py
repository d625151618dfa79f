"""One conformance suite for every engine."""

import io
import os
import subprocess
import sys
from importlib import import_module

import brute
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import synth
from synth import Trick
from synth.check.entry import check
from synth.model.build import capacities_of_sets, graph_of, table_of
from synth.model.graph import NOWHERE, ListedGraph
from synth.runtime import pipes
from synth.runtime.watch import Watch
from synth.search.capacities import searched_capacities
from synth.search.engines import ENGINES
from synth.search.matching.search import search as search_for_table
from synth.search.matching.sizing import start_engine_early

engines = pytest.mark.parametrize("name", ENGINES)


def search(name, graph, seed=0):
    return import_module(f"synth.search.engines.{name}").search(graph, seed, Watch())


def assert_violates(graph, matching):
    """The crowded sets account for every unserved row, so no matching is larger."""
    graph = graph.listed()
    unserved = graph.wanted().sum() - np.count_nonzero(matching.codes)
    assert (matching.crowded is not None) == (unserved > 0)
    if unserved:
        trapped = (matching.crowded[graph.ends] | (graph.ends == NOWHERE)).all(
            axis=1
        ) & graph.wanted()
        assert trapped.sum() - graph.capacity[matching.crowded].sum() == unserved


@engines
@settings(max_examples=60)
@given(trick=brute.small_tricks(), seed=st.integers(0, 9))
def test_engines_match_brute_force(name, trick, seed):
    served, hands = brute.most_served(trick)
    assume(ENGINES[name].maximises or served == hands or hands < 12)
    capacities = searched_capacities(trick, Watch())
    graph = graph_of(trick, capacities_of_sets(trick, capacities.at_least))
    matching = search(name, graph, seed)
    if matching is None:
        assert served < hands and not ENGINES[name].maximises
        return
    assert_violates(graph, matching)
    table = table_of(trick, matching.codes, capacities, Watch())
    checked = check(table.form()._replace(partial=True), Watch(), trick)
    assert (checked.served, checked.hands) == (served, hands)


@pytest.mark.parametrize("name", [name for name, engine in ENGINES.items() if engine.maximises])
@given(seed=st.integers(0, 10**6))
def test_engines_are_maximum_on_any_graph(name, seed):
    random = np.random.default_rng(seed)
    sets = int(random.integers(3, 40))
    ends = np.array([random.permutation(sets)[:3] for _ in range(random.integers(1, 60))], np.int32)
    ends[random.random(ends.shape) < 0.3] = NOWHERE
    graph = ListedGraph(ends, random.integers(0, 4, sets))
    matching = search(name, graph, seed)
    assert_violates(graph, matching)
    rows = np.flatnonzero(matching.codes)
    orders, options = np.divmod(matching.codes[rows].astype(int) - 1, 3)
    used = ends[rows, options]
    assert (used != NOWHERE).all() and (orders < graph.capacity[used]).all()
    assert len(set(zip(used, orders, strict=True))) == len(rows)


@engines
def test_named_engine_searches_and_repeats_itself(name, tmp_path):
    for file in ("a.npz", "b.npz"):
        decision = synth.solve(Trick(7, 3), engine=name, seed=5, output=tmp_path / file)
        assert (decision.verdict, decision.engine, decision.check) == (
            "possible",
            name,
            "exhaustive",
        )
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()


@engines
def test_every_engine_leads_to_a_violator(name, tmp_path):
    decision = synth.solve(Trick(9, 3), engine=name, output=tmp_path / "c.json")
    assert (decision.verdict, decision.served, decision.hands) == ("impossible", 72, 84)
    assert synth.verify(tmp_path / "c.json").valid


@engines
def test_time_limit_gives_unknown(name):
    decision = synth.solve(
        Trick(27, 4, hide="1,2,3,4") if name == "sat" else Trick(28, 5),
        engine=name,
        time_limit=0.02,
    )
    assert (decision.verdict, decision.strategy, decision.exit_status) == ("unknown", None, 3)
    with pytest.raises(TypeError):
        bool(decision.verdict)


def test_native_table_does_not_depend_on_threads(tmp_path):
    def table(threads, seed):
        path = tmp_path / f"{threads}-{seed}.npz"
        command = f"-m synth solve --deck 27 --hand 4 --engine native --seed {seed} -o {path}"
        environment = {**os.environ, "NUMBA_NUM_THREADS": str(threads)}
        subprocess.run([sys.executable, *command.split()], env=environment, check=True)
        return path.read_bytes()

    assert table(1, 0) == table(3, 0) != table(3, 1)


def test_the_classic_trick_takes_a_byte_a_hand(tmp_path):
    decision = synth.solve(Trick(52, 5), output=tmp_path / "s.npz")
    assert (decision.engine, decision.served) == ("native", 2_598_960)
    assert (tmp_path / "s.npz").stat().st_size < 2_610_000
    assert synth.verify(tmp_path / "s.npz").valid


def test_the_classic_trick_compiles_only_the_kernels_that_it_needs():
    script = (
        "from synth.search.engines import native;"
        "native.warm_up('hands'); r, e, i = native.repair, native.equals, native.hands;"
        "print([len(k.signatures) for k in (r.widen, r.propose, e.place_among_equals, i.deal)])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[0, 0, 1, 1]\n"


def test_the_ways_that_vast_tricks_take(monkeypatch):
    """Several hidden cards on two threads, an array handed over, and a bit for each sight."""
    trick, capacities = Trick(31, 6, hidden=2), searched_capacities(Trick(31, 6, hidden=2), Watch())
    graph = graph_of(trick, capacities_of_sets(trick, capacities.at_least))
    monkeypatch.setattr("synth.search.engines.native.schedule.FEWEST_HANDS", 0)
    monkeypatch.setattr("synth.check.fast.tables.MOST_BYTES", 0)
    monkeypatch.setattr("synth.runtime.pipes.CHUNK", 1 << 16)
    usual = search("native", graph).codes
    handed, pipe = pipes.zeros_to_hand_over(len(usual), usual.dtype), io.BytesIO()
    handed[:] = usual
    pipes.send(pipe, handed, last_use=True)
    table = table_of(trick, pipes.receive(io.BytesIO(pipe.getvalue())), capacities, Watch())
    assert synth.verify(table).valid and handed.any() == (sys.platform != "linux")
    table.codes[:2] = 15
    assert synth.verify(table).counterexample["fault"] == "collision"


@pytest.mark.parametrize("name", ["sat", "cpsat"])
def test_solvers_reach_the_tight_trick_of_27_cards(name):
    assert synth.solve(Trick(27, 4), engine=name).served == 17_550


def test_the_native_engine_says_only_once_that_it_is_loading(monkeypatch):
    monkeypatch.setattr("synth.search.engines._loaded_kernels", set())
    for here in ("get_ready", "in_child"):
        monkeypatch.setattr(
            f"synth.search.engines.{here}", lambda function, given, *_: function(*given, watch)
        )
    said = []
    watch = Watch(progress=lambda doing, *_: said.append(doing))
    ENGINES["native"].get_ready("hands")
    ENGINES["native"].search(graph_of(Trick(8, 3), np.full(28, 2)), 0, watch)
    assert sum(doing.startswith("loading") for doing in said) == 1


@pytest.mark.parametrize(
    ("trick", "name", "starts"),
    [
        (Trick(70, 5), "auto", True),
        (Trick(8, 3), "native", True),
        (Trick(8, 3), "auto", False),
        (Trick(70, 5), "ortools", False),
        (Trick(70, 5, face_down=True), "auto", False),
    ],
)
def test_only_an_engine_that_will_be_needed_starts_early(trick, name, starts, monkeypatch):
    jobs = []
    monkeypatch.setattr("synth.search.engines.get_ready", lambda *job: jobs.append(job))
    start_engine_early(trick, name)
    assert bool(jobs) == starts


def test_cached_kernels_run_without_setting_up_the_compiler():
    warm_up = "from synth.search.engines.native import warm_up; warm_up('listed')"
    report = "import sys; print('numba.typed.dictimpl' in sys.modules)"
    command = [sys.executable, "-c", f"{warm_up}; {report}"]
    subprocess.run(command, check=True, capture_output=True)  # This may have to compile them.
    assert subprocess.check_output(command, text=True).strip() == "False"


@pytest.mark.parametrize("seed", range(4))
def test_excess_that_is_trapped_far_from_much_room_is_found_without_searching_it(seed, monkeypatch):
    """A crowded corner, a path that leads out of it to one free place, and many idle sets."""
    random = np.random.default_rng(seed)
    corner = np.array([random.permutation(30)[:2] for _ in range(200)])
    path = np.stack([np.arange(29, 60), np.arange(30, 61)], axis=1)
    graph = ListedGraph(np.vstack([corner, path]).astype(np.int32), np.ones(100_000, int))
    monkeypatch.delattr("synth.search.engines.native._NativeSearch._relabel")
    matching = search("native", graph, seed)
    assert np.count_nonzero(matching.codes) == 61
    assert_violates(graph, matching)


@pytest.mark.parametrize(
    ("options", "largest"),
    [
        ({"hide": "1,3", "guesses": 3}, 54),
        ({"hide": "ends", "guesses": 3}, 67),
        ({"hide": "ends", "layout": "circle", "rotations": 2}, 60),
    ],
)
def test_a_limit_by_matchings_tries_only_the_two_decks_that_it_needs(options, largest, monkeypatch):
    tried = []

    def noting(question, engine):
        tried.append(question.deck)
        return search_for_table(question, engine)

    monkeypatch.setattr("synth.search.matching.decide._search", noting)
    assert synth.limit(hand=4, **options).max_deck == largest
    assert {deck for deck in tried if deck > 0.7 * largest} == {largest, largest + 1}
