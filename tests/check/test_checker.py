"""The checker must reject every spoiled table and certificate."""

import json
from pathlib import Path

import brute
import pytest
from forgeries import numbers_in
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import synth
from synth import Trick


def verdict_on(document, folder):
    (folder / "spoiled.json").write_text(json.dumps(document))
    return synth.verify(folder / "spoiled.json")


SPOILS = {
    "missing": lambda rows: rows.pop(17),
    "repeated": lambda rows: rows.append(rows[3]),
    "outside": lambda rows: rows[0]["show"].__setitem__(0, 7),
    "hand": lambda rows: rows[0].update(hand=[0, 1, 8]),
    "count": lambda rows: rows[5]["show"].pop(),
    "layout": lambda rows: rows[5]["show"].__setitem__(0, None),
    "collision": lambda rows: rows[9]["show"].reverse(),
}


@pytest.mark.parametrize("fault", SPOILS)
def test_names_the_fault(fault, tmp_path):
    synth.solve(Trick(8, 3), output=tmp_path / "s.json")
    table = json.loads((tmp_path / "s.json").read_text())
    SPOILS[fault](table["rows"])
    result = verdict_on(table, tmp_path)
    assert (result.valid, result.counterexample["fault"]) == (False, fault)


@settings(max_examples=100)
@given(trick=brute.small_tricks(), random=st.randoms(use_true_random=False))
def test_agrees_with_brute_force_on_tampered_tables(trick, random, tmp_path):
    decision = synth.solve(trick, output=tmp_path / "s.json")
    assume(decision.verdict == "possible")
    table = json.loads((tmp_path / "s.json").read_text())
    assert brute.works(trick, table["rows"]) and synth.verify(tmp_path / "s.json").valid
    for row in random.choices(table["rows"], k=2):
        cards = random.sample(row["hand"], trick.hand)
        row["hide"], show = sorted(cards[: trick.hidden]), cards[trick.hidden :]
        row["show"] = random.sample(show + [None] * (trick.places - trick.shown), trick.places)
    assert verdict_on(table, tmp_path).valid == brute.works(trick, table["rows"])


@pytest.mark.parametrize("trick", [Trick(12, 9), Trick(22, 20)], ids=["sorted", "hashed"])
def test_finds_collisions_among_sparse_displays(trick, tmp_path):
    synth.solve(trick, output=tmp_path / "s.json")
    table = json.loads((tmp_path / "s.json").read_text())
    for row in table["rows"][:2]:
        row["show"], row["hide"] = row["hand"][:-1], row["hand"][-1:]
    assert verdict_on(table, tmp_path).counterexample["fault"] == "collision"


@pytest.mark.parametrize(
    "command",
    [
        "prove --deck 27 --hand 4",
        "prove --deck 19 --hand 4 --copies 2",
        "limit --hand 4 --layout circle --copies 2",
        "limit --hand 4 --chooser audience",
        "solve --deck 9 --hand 3 --engine ortools",
    ],
)
def test_no_number_of_a_certificate_can_be_raised(command, cli):
    cli(f"{command} -o c.json")
    assert cli("verify c.json").status == 0
    certificate = json.loads(Path("c.json").read_text())
    for holder, key in list(numbers_in(certificate)):
        if key == "deck" and "engine" in command:
            continue  # A list of shown sets is a violator in every larger deck too.
        holder[key] += 1
        Path("spoiled.json").write_text(json.dumps(certificate))
        holder[key] -= 1
        assert cli("verify spoiled.json").status in (1, 2), (holder, key)


def test_a_violator_that_violates_nothing(tmp_path):
    synth.prove(Trick(28, 4), output=tmp_path / "c.json")
    certificate = json.loads((tmp_path / "c.json").read_text())
    certificate["trick"]["deck"] = 27
    assert "violates nothing" in verdict_on(certificate, tmp_path).counterexample["message"]


def test_a_flow_does_not_pass_for_a_restricted_trick(tmp_path):
    synth.prove(Trick(27, 4), output=tmp_path / "c.json")
    certificate = json.loads((tmp_path / "c.json").read_text())
    certificate["trick"]["hide"] = "ends"
    assert not verdict_on(certificate, tmp_path).valid


def test_an_understated_packing_cannot_refute(tmp_path):
    synth.prove(Trick(30, 5, swaps=1), output=tmp_path / "c.json")
    certificate = json.loads((tmp_path / "c.json").read_text())
    packing = certificate["packings"][0]
    packing["orders"].pop()
    packing["at_most"] -= 1
    assert "more than 4 orders" in verdict_on(certificate, tmp_path).counterexample["message"]
    packing["orders"][1] = packing["orders"][0]
    assert "confuse" in verdict_on(certificate, tmp_path).counterexample["message"]


def test_a_partial_table_must_be_marked_and_true_to_its_rate(tmp_path):
    synth.solve(Trick(9, 3), partial=True, output=tmp_path / "s.json")
    table = json.loads((tmp_path / "s.json").read_text())
    assert (table["partial"], table["success_rate"]) == (True, 72 / 84) and verdict_on(
        table, tmp_path
    ).valid
    assert verdict_on(table | {"success_rate": 0.9}, tmp_path).counterexample["fault"] == "claim"
    assert verdict_on(table | {"partial": False}, tmp_path).counterexample["fault"] == "missing"
