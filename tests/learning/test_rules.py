"""Rules for every variant that has them, their explanations, and smaller packs."""

import json
import re
from collections import Counter
from itertools import combinations
from math import factorial
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import synth
from synth import Conventions, Trick
from synth.check.core.context import Context
from synth.check.core.main import main
from synth.check.core.tables.hiding_rules import check_hiding_rule
from synth.check.core.tricks.rules import TrickRules
from synth.check.fast.gap_rules import screen_rule_on_gaps
from synth.check.live.plays import Plan, check_plays, one_at_a_time
from synth.errors import FaultError
from synth.model.hiding_rules.rule import HidingRule, HidingRuleText, HidingStep
from synth.model.orders import number_of, order_at, orders
from synth.model.strategy import Strategy
from synth.rules.variants.layout import LAYOUTS
from synth.runtime.watch import Watch

REACH = {
    (4, 2): 7,
    (5, 2): 14,
    (6, 2): 29,
    (7, 2): 76,
    (8, 2): 202,
    (6, 3): 11,
    (7, 3): 20,
    (9, 3): 76,
}


@pytest.mark.parametrize(("hand", "hidden"), REACH)
def test_repeated_sums(hand, hidden):
    deck = REACH[hand, hidden]
    assert synth.load("berlekamp", Trick(deck, hand, hidden)).reach == deck
    assert synth.verify("berlekamp", Trick(deck + 1, hand, hidden)).valid is False
    if hand <= 6:
        assert synth.rules(hand, hidden=hidden).rules[0]["max_deck"] == deck


@pytest.mark.parametrize(
    "options",
    [
        "--hand 4 --hidden 2 --layout inline",
        "--hand 3 --layout circle --rotations 2",
        "--hand 3 --layout pile --guesses 2 --secret 2",
        "--hand 5 --hidden 2 --chooser audience --guesses 2",
    ],
)
def test_rules_for_other_variants(options, cli):
    result = cli(f"rules {options} -o r.json --json").json
    assert result["rules"][0]["max_deck"] == result["limit"]
    assert cli("verify r.json").status == cli("convert r.json t.json").status == 0
    assert main(["t.json"]) == 0
    assert cli(f"verify r.json --deck {result['limit'] + 1}").status == 1
    assert cli("practice r.json --hands 5 -o p.html").status == 0


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("hidden", [1, 2])
def test_orders_are_numbered_as_they_are_listed(layout, hidden):
    trick = Trick(9, 2 + hidden + (layout != "inline"), hidden, layout=layout, rotations=2)
    cards = [2, 5, 7][: trick.shown]
    for number, order in enumerate(orders(trick, cards)):
        assert order_at(trick, cards, number) == order
        assert {number_of(trick, seen) for seen in trick.arrangement.group(order)} == {number}


def check_in_core(trick, family, places, **steps):
    rule = {"family": family, "places": places, **steps}
    check_hiding_rule(TrickRules(trick.to_dict()), {"rule": rule}, Context(Path()))


@settings(max_examples=40)
@given(
    deck=st.integers(5, 9),
    first=st.lists(st.integers(1, 5), min_size=1, max_size=5),
    second=st.lists(st.integers(1, 4), min_size=1, max_size=4),
    radix=st.integers(1, 6),
    guesses=st.integers(1, 4),
)
def test_a_rule_that_is_proved_also_plays(deck, first, second, radix, guesses):
    trick = Trick(deck, 5, 2, guesses=guesses)
    try:
        check_in_core(trick, "sum", first, then=[{"places": second, "candidates": radix}])
    except FaultError:
        assume(False)
    rule = HidingRule(trick, HidingRuleText("sum", first, [HidingStep(second, radix)]))
    encode, decode = one_at_a_time(trick, rule.encode, rule.guesses, Watch())
    checked = check_plays(trick, encode, decode, Plan(999, encode_first=True), Watch())
    assert checked.were_all


def test_spoiled_rules(cli):
    cli("rules --hand 5 --hidden 2 -o r.json")
    saved = json.loads(Path("r.json").read_text())
    del saved["words"]
    for change, status in [
        ({"candidates": 2}, 1),
        ({"candidates": 4}, 1),
        ({"places": [1, 2, 4, 3]}, 1),
        ({"places": [5]}, 2),
    ]:
        rule = saved["rule"] | {"then": [saved["rule"]["then"][0] | change]}
        Path("r.json").write_text(json.dumps(saved | {"rule": rule}))
        assert cli("verify r.json").status == status


def test_64_cards_and_a_coin(cli):
    options = "--deck 64 --secret 2"
    assert cli(f"verify berlekamp {options}").status == 0
    assert cli("verify berlekamp --deck 65 --secret 2").status == 1
    display = cli(f"encode berlekamp 1 20 30 44 63 secret=1 {options}").out
    assert cli(f"decode berlekamp {display} {options}").out == "44 secret=1\n"
    assert synth.load("berlekamp", Trick(52, 4, rotations=2)).reach == 4 * 6 * 8 + 3


@pytest.mark.parametrize(
    "source", ["berlekamp --deck 14 --hidden 2", "berlekamp --deck 60 --secret 2 --rotations 2"]
)
def test_every_sum_in_an_explanation_is_right(source, cli):
    *lines, display = cli(
        f"encode {source} 1 4 6 9 13 --explain", *["secret=1"] * ("secret" in source)
    ).out.splitlines()
    text = " ".join([*lines, cli(f"decode {source} {display} --explain").out])
    sums = re.findall(r"(\d[\d +*]*(?: mod \d+)?) = ([\d +*]*\d)", text)
    assert len(sums) > 4 and all(eval(a.replace("mod", "%")) == eval(b) for a, b in sums)


def test_mulcahy_speaks_of_suits_and_steps(cli):
    *lines, display = cli("encode mulcahy 7S QH 8C 3D --explain").out.splitlines()
    assert "3D is at position 3 of suit 3, and 7S is at position 9 of suit 3" in lines[1]
    assert "6 steps" in lines[2]
    working = cli(f"decode mulcahy {display} --explain").out
    assert "Go 6 steps up round the suit's 17 positions, to position 9: 7S" in working


@pytest.mark.parametrize(
    ("options", "hand"),
    [
        ("--deck 53", "JOKER AS 2C 3C 4C"),
        ("--deck 54", "RJ BJ 2C 3C 4C"),
        ("--ranks 7..A", "7C AS 8D KH 10H"),
        ("--deck 14 --suits S --hidden 2", "AS 2S JOKER KS 9S"),
    ],
)
def test_other_packs(options, hand, cli):
    display = cli(f"encode berlekamp {hand} {options}").out
    assert sorted((display + cli(f"decode berlekamp {display} {options}").out).split()) == sorted(
        hand.split()
    )


def test_a_table_keeps_its_pack_and_wrong_names_are_refused(cli):
    cli("solve --deck 8 --hand 3 --suits HS --ranks J..A -o t.json")
    assert set(cli("encode t.json JH AS QS").out.split()) < {"JH", "AS", "QS"}
    assert "not in a pack" in cli("encode t.json JH AS 2S").err
    assert "RJ or BJ" in cli("encode berlekamp JOKER AS 2C 3C 4C --deck 54").err
    assert "has none" in cli("encode berlekamp AS 2C 3C --deck 8").err
    piquet = Conventions(ranks="7..A", major="suit")
    for hand in list(combinations(range(0, 32, 3), 5))[::20]:
        display = synth.encode("pigeonhole", hand, Trick(32, 5), conventions=piquet)
        (hidden,) = synth.decode("pigeonhole", display, Trick(32, 5), conventions=piquet).hide
        assert hidden in hand and piquet.name(hidden)[-1] == piquet.name(display.show[0])[-1]


@pytest.mark.parametrize(
    ("name", "trick"),
    [
        ("pigeonhole", Trick(15, 4)),
        ("mulcahy", Trick(15, 3, face_down=True)),
        ("berlekamp", Trick(9, 4, layout="circle")),
    ],
    ids=str,
)
def test_encode_all(name, trick, cli):
    strategy, lengths = synth.load(name, trick), set()
    for situation in list(trick.situations())[::41]:
        displays = synth.encode(strategy, situation.hand, all=True)
        assert displays == Strategy.displays_for(strategy, situation)
        assert strategy.encode(situation) in displays
        lengths.add(len(displays))
    assert max(lengths) > 1
    assert len(cli("encode pigeonhole AS 2S 3S 4H 5D --all").out.splitlines()) == 3


@pytest.mark.parametrize("options", [{"hand": 3, "rotations": 12}, {"hand": 4, "guesses": 2}])
def test_only_proved_rules_are_listed(options):
    found = synth.rules(**options).rules
    assert "gaps" in [rule["family"] for rule in found]
    assert {rule["check"] for rule in found} <= {"exhaustive", "certificate"}


@given(hand=st.integers(2, 4), spare=st.integers(0, 9), guesses=st.integers(1, 3), data=st.data())
def test_the_loads_of_a_rule_on_gaps_are_those_of_every_hand(hand, spare, guesses, data):
    deck = hand + spare
    places = data.draw(st.lists(st.integers(1, hand), min_size=hand**2, max_size=hand**2))
    loads = Counter()
    for cards in combinations(range(deck), hand):
        gaps = [(cards[(i + 1) % hand] - cards[i]) % deck for i in range(hand)]
        place = places[hand * gaps.index(max(gaps)) + gaps.index(min(gaps))] - 1
        loads[cards[:place] + cards[place + 1 :]] += 1
    trick = Trick(deck, hand, guesses=guesses)
    most = max(loads.values())
    screening = screen_rule_on_gaps(TrickRules(trick.to_dict()), places, most, Watch())
    assert screening.confirmed and loads[screening.suspects[0]] == most
    try:
        check_in_core(trick, "gaps", places)
    except FaultError as fault:
        assert loads[tuple(fault.counterexample["display"])] > guesses * factorial(hand - 1)
    else:
        assert most <= guesses * factorial(hand - 1)
