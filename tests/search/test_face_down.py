"""Face-down tricks: the searches, their refutations, and the checker's grounds for both."""

import json
from itertools import combinations, product
from math import comb
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from places import ROOT
from pysat.solvers import Solver
from side_files import side_file

import synth
from synth import Trick
from synth.check.core.context import Context
from synth.check.core.evidence import check_file
from synth.check.core.tables.layers import check_layers
from synth.check.core.tricks.counting import counting_refutes
from synth.check.core.tricks.rules import TrickRules
from synth.check.live.plays import Plan, check_plays
from synth.errors import FaultError
from synth.model.face_down.displays import display_numbering
from synth.model.face_down.table import COUNT, FIRST, NAMED, START
from synth.model.orders import capacity_of
from synth.rules.variants.layout import LAYOUTS
from synth.runtime.watch import Watch
from synth.search.face_down import decide
from synth.search.face_down.counting import first_refuted
from synth.search.face_down.covering import covering_formula
from synth.search.face_down.floors import by_floors, highest_floor
from synth.search.face_down.layer_search import build
from synth.search.question import Question

RECORDS = sorted((ROOT / "experiments" / "records").glob("hand[345]*"))
"""`make records` also checks the large ones, and those for a hand of six."""
RECORDS = [path for path in RECORDS if path.suffix == ".npz" or path.stat().st_size < 10**5]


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
    hand = {3, 40, 41, 77}
    shown = {int(card) for card in display.split() if card != "_"}
    assert shown < hand
    assert int(cli(f"decode s.npz {display}").out) in hand - shown


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.name)
def test_records(path):
    result = synth.verify(path)
    assert result.valid and result.check != "sampled"
    assert result.trick.deck < first_refuted(result.trick).deck or result.subject == "certificate"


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
    assert synth.load("mulcahy", face_down(197, 5)).reach == 197
    sample = synth.verify("mulcahy", face_down(197, 5))
    assert (sample.valid, sample.check, sample.counterexample) == (None, "sampled", None)
    rows = synth.compare(["found", "mulcahy"], face_down(16, 3)).strategies
    assert [row["valid"] for row in rows] == [True, False] and rows[0]["displays_used"] < 560


@pytest.mark.parametrize("deck", [3, 4, 5])
def test_the_formula_agrees_with_trying_every_magician(deck):
    magicians = product(range(deck), repeat=deck + 1)
    exists = any(
        all(m[-1] in (a, b) or m[a] == b or m[b] == a for a, b in combinations(range(deck), 2))
        for m in magicians
    )
    with Solver(bootstrap_with=covering_formula(face_down(deck, 2))[0].clauses) as solver:
        assert solver.solve() == exists


@given(st.lists(st.booleans(), min_size=6, max_size=6))
def test_the_formula_counts_displays_exactly(named):
    formula, names = covering_formula(face_down(9, 3))
    assumed = [names[(0, 1), card] * (1 if yes else -1) for card, yes in enumerate(named, 2)]
    with Solver(bootstrap_with=formula.clauses) as solver:
        assert solver.solve(assumed) == (sum(named) <= 2)


def displays_are_too_few(trick, cards, unjoined):
    """Count outright, given for each size how many sets of the cards have no joined pair."""
    hand = trick.hand
    served = sum(
        capacity_of(trick, up) * unjoined[up] * comb(cards - up - 1, hand - up - 1)
        for up in range(2, hand)
    )
    return served < unjoined[hand]


@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), hand=st.sampled_from([2, 3]), beyond=st.integers(0, 3))
def test_the_inequality_behind_the_bound(seed, hand, beyond):
    """Where the bound refutes a deck, so does a count, on graphs close to the tight ones."""
    trick = face_down(hand, hand)
    cards = first_refuted(trick).deck + beyond - capacity_of(trick, 0)
    points = capacity_of(trick, 1)
    clique = 2 * points + 1
    random = np.random.default_rng(seed)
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
    assert displays_are_too_few(trick, cards, unjoined)


@pytest.mark.parametrize(("hand", "rotations"), list(product(range(2, 7), [1, 2])))
def test_the_bound_is_the_exact_count_on_cliques(hand, rotations):
    """Disjoint cliques make the inequality tight, so both search and checker must agree with it."""
    trick = face_down(hand, hand, rotations)
    spares = capacity_of(trick, 0)
    clique = 2 * capacity_of(trick, 1) + 1
    bound = first_refuted(trick, elementary=True).deck
    last_allowed = (bound - 1 - spares) // clique
    for cliques in (last_allowed, last_allowed + 1):
        cards = cliques * clique
        unjoined = [comb(cliques, size) * clique**size for size in range(hand + 1)]
        too_few = displays_are_too_few(trick, cards, unjoined)
        assert too_few == (spares + cards >= bound)
        assert too_few == counting_refutes(TrickRules(trick.to_dict()), spares + cards, "too-few")


def test_spoiled_refutations(cli):
    cli("solve --deck 8 --hand 2 --rotations 2 --face-down --engine sat -o c.json")
    assert cli("verify c.json --json").json["check"] == "certificate"
    side_file("c.deck8.drat").write_text("0\n")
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


def test_a_failed_heuristic_is_unknown(monkeypatch):
    """No bound refutes 96 cards, and one attempt finds no strategy for them."""
    monkeypatch.setattr(decide, "ATTEMPTS", 1)
    monkeypatch.setattr(decide.squares, "applies", lambda *_: False)  # They are slow to give up.
    result = synth.solve(face_down(96, 4))
    assert result.verdict == "unknown"
    assert result.reason.startswith("the search failed, which proves nothing")


def test_running_out_of_time_is_unknown():
    result = synth.solve(face_down(99, 4), time_limit=1)
    assert result.verdict == "unknown"
    assert "time limit" in result.reason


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
        header = {"spares": table.spares, "group": table.group}
        layers = [list(zip(*each.tolist(), strict=True)) for each in table.layers]
        check_layers(TrickRules(trick.to_dict()), header, layers, False, lambda *_: None)
    except FaultError:
        assert not np.array_equal(layer, build(trick, 1, 0, Watch()).layers[2])
    else:
        assert (
            check_plays(trick, table.encode_all, table.decode_all, Plan(10**6), Watch()).served
            == 58_905
        )


MIXES = [{"layout": name} for name in LAYOUTS] + [{"guesses": 2}]


@pytest.mark.parametrize("variant", MIXES, ids=str)
@pytest.mark.parametrize(("hand", "rotations"), [(3, 2), (4, 1)])
def test_displays_are_counted_and_numbered_as_the_rules_show_them(hand, rotations, variant):
    trick = Trick(hand, hand, face_down=True, rotations=rotations, **variant)
    sights = {trick.as_seen(move) for move in trick.moves(next(trick.situations()))}
    for up in range(hand):
        mine = [s for s in sights if sorted(c for c, _ in s if c >= 0) == list(range(up))]
        assert (
            len(mine) * trick.guesses
            == capacity_of(trick, up)
            == TrickRules(trick.to_dict()).capacity(up)
        )
        cards, numbers = display_numbering(trick, up).numbers(*np.array(mine).T)
        assert sorted(numbers) == list(range(len(mine)))
        laid = np.array(display_numbering(trick, up).displays(cards, numbers)).T.tolist()
        assert [trick.as_seen(tuple(map(tuple, order))) for order in laid] == mine


@pytest.mark.parametrize(
    ("variant", "largest"),
    [("--layout circle", 10), ("--layout inline", 32), ("--guesses 2", 31)],
)
def test_layouts_and_guesses_with_a_hand_of_three(variant, largest, cli):
    options = f"--hand 3 --face-down {variant}"
    assert cli(f"limit {options} -o l.json --json").json["max_deck"] == largest
    assert cli(f"solve --deck {largest} {options} -o s.json").status == 0
    assert cli("verify l.json").status == cli("verify s.json").status == 0
    assert check_file(Context(Path("s.json"))).verdict == "possible"
    display = cli("encode s.json 1 4 7").out
    assert {"1", "4", "7"} - set(display.split()) & set(cli(f"decode s.json {display}").out.split())


def test_the_general_methods_still_take_what_the_fast_ones_do_not():
    trick = Trick(5, 2, face_down=True, layout="circle")
    assert synth.solve(trick, partial=True).served == 8
    assert synth.solve(trick.with_deck(4), engine="cpsat").verdict == "possible"


def test_three_circles_meet_razborovs_bound(cli):
    assert cli("limit --hand 3 --rotations 3 --face-down -o l.json --json").json["max_deck"] == 135
    assert "Razborov" in cli("verify l.json").out
    bounds = [first_refuted(face_down(3, 3, rotations)).deck - 1 for rotations in range(1, 7)]
    assert bounds == [16, 61, 135, 239, 373, 536]


def test_floors(cli):
    for deck, named in ((896, "mulcahy"), (897, None)):
        found = by_floors(Question(face_down(deck, 6), 0, Watch()))
        assert (found and found.certificate.to_json()["construction"]) == named
    assert [highest_floor(Question(face_down(n, n), 0, Watch())) for n in range(2, 8)] == [
        max(synth.load("mulcahy", face_down(n, n)).reach, synth.limit(n).max_deck)
        for n in range(2, 8)
    ]
    result = cli("limit --hand 5 --hidden 2 --face-down --time-limit 0.5 -o l.json --json").json
    assert result["lower"] == 14 and cli("verify l.json").status == 0
    cli("prove --deck 896 --hand 6 --face-down -o c.json")
    for name, deck in (("c.json", 896), ("l.json", 14)):
        assert cli(f"verify {name}").status == 0
        Path(name).write_text(Path(name).read_text().replace(f": {deck},", f": {deck + 1},"))
        assert cli(f"verify {name}").status == 1


def test_limit_starts_from_a_saved_strategy(cli):
    record = RECORDS[0].with_name("hand3-rotations2-deck61.npz")
    options = "--hand 3 --rotations 2 --face-down --time-limit 0.001 -o l.json --json --from"
    assert cli(f"limit {options}", record).json["lower"] == 61
    assert cli(f"limit {options} l.json").json["lower"] == 61 and cli("verify l.json").status == 0
    assert "not a whole strategy for hand 5" in cli("limit --hand 5 --face-down --from", record).err
    table = synth.load(record)
    table.layers[2] = table.layers[2][:, 1:]
    with pytest.raises(synth.SynthError, match="not valid"):
        synth.limit(3, face_down=True, rotations=2, start=table)


def test_improvements_are_saved_as_they_come(tmp_path):
    lowers = set()

    def look(*_):
        if (tmp_path / "l.json").exists():
            lowers.add(json.loads((tmp_path / "l.json").read_text())["lower"])

    synth.limit(3, face_down=True, rotations=2, output=tmp_path / "l.json", progress=look)
    assert 54 in lowers
    limit_files = [json.loads((tmp_path / "l.json").read_text())["possible"]["table"]]
    assert limit_files[0].startswith("l.deck61.")
    assert {path.name for path in tmp_path.iterdir()} == {"l.json", *limit_files}
