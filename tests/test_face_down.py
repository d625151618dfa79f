"""Face-down tricks: the searches, their refutations, and the checker's grounds for both."""

import json
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.solvers import Solver

import synth
from synth import Trick
from synth.check.findings import FaultError
from synth.check.layers import check_layers
from synth.check.plays import check_plays
from synth.methods.face_down.bound import first_refuted
from synth.methods.face_down.construct import build
from synth.methods.face_down.exact import covering
from synth.model.magician import COUNT, FIRST, NAMED, START
from synth.runtime.watch import Watch

RECORDS = sorted((Path(__file__).parent.parent / "experiments" / "records").glob("*.npz"))


def face_down(deck, hand, rotations=1):
    return Trick(deck, hand, rotations=rotations, face_down=True)


def played_by_hand(path):
    """The rules, applied to a .json table with nothing of synth."""
    table = json.loads(Path(path).read_text())
    deck, hand, named = table["trick"]["deck"], table["trick"]["hand"], {}
    for row in table["rows"]:
        used = [card for card in row["show"] if card is not None] + row["hide"]
        assert (
            len(row["show"]) == hand - 1
            and len(set(used)) == len(used)
            and set(used) <= set(row["hand"])
        )
        assert named.setdefault(str((row["show"], row.get("turns"))), row["hide"]) == row["hide"]
    return sorted(tuple(row["hand"]) for row in table["rows"]) == list(
        combinations(range(deck), hand)
    )


@pytest.mark.parametrize(
    ("hand", "rotations", "deck"), [(2, 1, 4), (2, 2, 7), (3, 1, 16), (3, 2, 61)]
)
def test_settled_limits(hand, rotations, deck, cli):
    options = f"--hand {hand} --rotations {rotations} --face-down"
    assert cli(f"solve --deck {deck} {options} -o s.json").status == 0 and played_by_hand("s.json")
    assert cli(f"prove --deck {deck + 1} {options} -o c.json").status == 1
    assert (
        cli("convert s.json s.npz").status
        == cli("verify s.npz").status
        == cli("verify c.json").status
        == 0
    )
    if deck < 20:
        assert cli(f"limit {options} -o l.json --json").json["max_deck"] == deck
        assert cli("verify l.json").status == 0


def test_the_four_card_trick_with_92_cards(cli):
    assert cli("solve --deck 92 --hand 4 --face-down -o s.npz --json").json["check"] == "exhaustive"
    display = cli("encode s.npz 3 40 41 77").out
    assert int(cli(f"decode s.npz {display}").out) in {3, 40, 41, 77} - set(display.split())


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.name)
def test_records(path):
    result = synth.verify(path)
    assert result.valid and result.check != "sampled"
    assert result.trick.deck < first_refuted(result.trick).deck


@pytest.mark.parametrize(
    ("hand", "rotations", "deck"), [(2, 1, 4), (3, 1, 15), (4, 1, 52), (3, 2, 54)]
)
def test_mulcahy(hand, rotations, deck, cli):
    options = f"--hand {hand} --rotations {rotations} --face-down"
    assert cli(f"verify mulcahy --deck {deck} {options}").status == 0
    assert cli(f"verify mulcahy --deck {deck + 1} {options}").status == 1
    display = cli(
        f"encode mulcahy --deck {deck} {options} --explain", *range(deck - hand, deck)
    ).out.splitlines()[-1]
    assert (
        int(cli(f"decode mulcahy {display} --deck {deck} {options} --explain").out.split()[-1])
        >= deck - hand
    )


def test_mulcahy_with_five_cards_and_in_compare():
    assert (
        synth.load("mulcahy", face_down(197, 5)).reach == 197
        and synth.verify("mulcahy", face_down(197, 5)).valid
    )
    rows = synth.compare(["found", "mulcahy"], face_down(16, 3)).strategies
    assert [row["valid"] for row in rows] == [True, False] and rows[0]["displays_used"] < 560


@pytest.mark.parametrize("deck", [3, 4, 5])
def test_the_formula_agrees_with_trying_every_magician(deck):
    magicians = product(range(deck), repeat=deck + 1)
    exists = any(
        all(m[-1] in (a, b) or m[a] == b or m[b] == a for a, b in combinations(range(deck), 2))
        for m in magicians
    )
    with Solver(bootstrap_with=covering(face_down(deck, 2))[0].clauses) as solver:
        assert solver.solve() == exists


@given(st.lists(st.booleans(), min_size=6, max_size=6))
def test_the_formula_counts_displays_exactly(named):
    formula, names = covering(face_down(9, 3))
    assumed = [names[(0, 1), card] * (1 if yes else -1) for card, yes in enumerate(named, 2)]
    with Solver(bootstrap_with=formula.clauses) as solver:
        assert solver.solve(assumed) == (sum(named) <= 2)


@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), points=st.sampled_from([1, 2]), cards=st.integers(11, 16))
def test_the_inequality_behind_the_bound(seed, points, cards):
    """On graphs close to the cliques that make it tight: (s + 1) k(s + 1) >= (m - s g) k(s)."""
    random, clique = np.random.default_rng(seed), 2 * points + 1
    joined = set()
    for card, step in product(range(cards), range(1, points + 1)):
        partner = (card - card % clique + (card + step) % clique) % cards
        joined.add(frozenset((card, partner if random.random() < 0.9 else random.integers(cards))))
    unjoined = [
        sum(
            joined.isdisjoint(map(frozenset, combinations(s, 2)))
            for s in combinations(range(cards), size)
        )
        for size in range(6)
    ]
    assert all((s + 1) * unjoined[s + 1] >= (cards - s * clique) * unjoined[s] for s in range(1, 5))


def test_spoiled_refutations(cli):
    cli("solve --deck 8 --hand 2 --rotations 2 --face-down --engine sat -o c.json")
    assert cli("verify c.json --json").json["check"] == "certificate"
    Path("c.deck8.drat").write_text("0\n")
    assert cli("verify c.json").status == 1
    cli("prove --deck 17 --hand 3 --face-down -o c.json")
    Path("c.json").write_text(Path("c.json").read_text().replace("17", "16"))
    assert cli("verify c.json").status == 1
    cli("prove --deck 4 --hand 2 -o c.json")
    Path("c.json").write_text(
        Path("c.json").read_text().replace('"hand": 2', '"hand": 2, "face_down": true')
    )
    assert "matching argument" in cli("verify c.json").out


def test_spoiled_tables(cli):
    cli("solve --deck 4 --hand 2 --face-down -o s.json")
    table = json.loads(Path("s.json").read_text())
    for rows, fault in [
        (table["rows"][1:], "missing"),
        ([{**row, "show": [None]} for row in table["rows"]], "collision"),
    ]:
        Path("s.json").write_text(json.dumps({**table, "rows": rows}))
        assert cli("verify s.json --json").json["counterexample"]["fault"] == fault


def test_a_failed_heuristic_is_unknown():
    assert synth.solve(face_down(120, 4), time_limit=1).verdict == "unknown"


@settings(max_examples=30)
@given(
    random=st.randoms(use_true_random=False), row=st.sampled_from([0, NAMED, START, COUNT, FIRST])
)
def test_the_certificate_for_layers_accepts_only_what_plays(random, row):
    trick = face_down(36, 4)
    table = build(trick, 1, 0, Watch())
    layer = table.layers[2]
    layer[row, random.randrange(layer.shape[1])] = random.randrange(5)
    try:
        check_layers(trick, table.spares, table.group, table.layers, Watch())
    except FaultError:
        assert not np.array_equal(layer, build(trick, 1, 0, Watch()).layers[2])
    else:
        assert (
            check_plays(trick, table.encode_all, table.decode_all, 10**6, 0, Watch()).served
            == 58_905
        )
