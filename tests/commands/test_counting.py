"""count, alternatives and rules."""

import json
from itertools import combinations, islice, permutations
from pathlib import Path

import brute
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import synth
from synth import Trick
from synth.check.core.context import Context
from synth.check.core.tables.hiding_rules import check_hiding_rule
from synth.check.core.tricks.rules import TrickRules
from synth.errors import FaultError
from synth.model.hiding_rules.rule import HidingRule, HidingRuleText
from synth.runtime.watch import Watch
from synth.search.hiding_rules.loads import loads

COUNTS = {
    (3, 2): 2,
    (4, 3): 876,
    (5, 3): 7_198_848,
    (5, 4): 7_146_144,
    (6, 3): 3_122_404_651_008,
    (9, 3): 0,
}


@pytest.mark.parametrize("sizes", COUNTS, ids=str)
def test_known_counts(sizes):
    assert synth.count(Trick(*sizes)).count == COUNTS[sizes]


@settings(max_examples=60)
@given(trick=brute.small_tricks())
def test_counts_match_brute_force(trick):
    assume(not trick.swaps and trick.guesses == 1 and len(list(brute.situations(trick))) <= 8)
    listed = sum(1 for _ in islice(brute.strategies(trick), 20_000))
    assert min(synth.count(trick).count, 20_000) == listed


def test_past_its_reach_count_quotes_bounds(cli):
    outcome = cli("count --deck 27 --hand 4")
    assert (
        outcome.status == 2
        and "lower bound (Schrijver)" in outcome.err
        and "upper bound (Bregman)" in outcome.err
    )
    lower, upper = synth.count(Trick(8, 3), time_limit=1e-6).bounds
    assert (lower["value"], upper["value"]) == ("2.54e21", "4.67e26")


def tables_in(folder):
    return [json.loads(path.read_text())["rows"] for path in sorted(Path(folder).iterdir())]


def test_alternatives_are_distinct_and_repeatable(cli):
    results = [
        cli(f"alternatives --deck 8 --hand 3 --count 6 --seed 3 -o {f} --json").json for f in "ab"
    ]
    tables = tables_in("a")
    apart = [sum(x != y for x, y in zip(a, b, strict=True)) for a, b in combinations(tables, 2)]
    assert tables == tables_in("b") and all(brute.works(Trick(8, 3), table) for table in tables)
    assert results[0]["distance"]["min"] == min(apart) > 0 and len(tables) == 6


@pytest.mark.parametrize(
    "trick",
    [Trick(3, 2), Trick(3, 3, swaps=1), Trick(2, 3, copies=2), Trick(5, 3, layout="circle")],
    ids=str,
)
def test_gives_all_when_there_are_few(trick, tmp_path):
    result = synth.alternatives(trick, 1000, tmp_path)
    assert result.complete and result.count == len(tables_in(tmp_path)) == len(
        list(brute.strategies(trick))
    )


def test_up_to_relabelling(tmp_path):
    trick = Trick(4, 3)
    classes = {
        min(
            tuple(
                sorted(
                    (tuple(sorted(p[c] for c in hand)), tuple(p[c] for c, _ in d))
                    for hand, d in zip(brute.hands(trick), s, strict=True)
                )
            )
            for p in permutations(range(4))
        )
        for s in brute.strategies(trick)
    }
    assert synth.alternatives(trick, 1000, tmp_path, up_to_relabelling=True).count == len(classes)


@pytest.mark.parametrize(
    ("options", "deck"), [("--hand 3", 8), ("--hand 4", 27), ("--hand 4 --secret 2", 15)]
)
def test_rules_reach_the_limit(options, deck, cli):
    assert cli(f"rules {options} -o rule.json --json").json["rules"][0]["max_deck"] == deck
    cli("convert rule.json table.json")
    table = json.loads(Path("table.json").read_text())
    assert Path("rule.json").stat().st_size < 400 and brute.works(
        Trick(**table["trick"]), table["rows"]
    )
    row = table["rows"][-5]
    display = cli("encode rule.json", *row["hand"], f"secret={row.get('secret', 0)}").out.split()
    assert display == list(map(str, row["show"]))
    assert cli(f"verify rule.json --deck {deck + 1}").status == 1


@settings(max_examples=150)
@given(st.lists(st.integers(1, 3), min_size=1, max_size=4), st.integers(3, 9))
def test_the_proof_of_a_sum_rule_agrees_with_playing_it(places, deck):
    trick = Trick(deck, 3)
    played = synth.verify(HidingRule(trick, HidingRuleText("sum", places)).table(Watch())).valid
    try:
        rule = {"family": "sum", "places": places}
        check_hiding_rule(TrickRules(trick.to_dict()), {"rule": rule}, Context(Path()))
        proved = True
    except FaultError:
        proved = False
    assert proved == played


@given(
    st.sampled_from([("sum", 1), ("sum", 5), ("gaps", 16)]),
    st.integers(4, 40),
    st.integers(0, 10**6),
)
def test_the_hunt_counts_loads_exactly(kind, deck, seed):
    random, trick = np.random.default_rng(seed), Trick(deck, 4)
    rule = HidingRule(trick, HidingRuleText(kind[0], random.integers(1, 5, kind[1]).tolist()))
    shown = np.sort(random.permutation(deck)[:3])
    load = loads(rule, shown[:, None])[0]
    assert load == len(rule.candidates(shown.tolist()))


@pytest.mark.parametrize("most_walked", [0, 10_000])
@pytest.mark.parametrize(
    ("trick", "options"),
    [
        (Trick(13, 4), {}),
        (Trick(13, 4), {"pin": ["1 2 3 9: 9 3 1"], "forbid": ["0 1 5 7: hide 7"]}),
        (Trick(10, 3, layout="inline"), {"pin": ["0 5 7: hide 7"]}),
        (Trick(7, 4, chooser="audience"), {}),
        (Trick(4, 3, copies=2, layout="inline"), {}),
    ],
    ids=str,
)
def test_cyclic_alternatives_are_as_far_apart_as_is_said(
    trick, options, most_walked, tmp_path, monkeypatch
):
    monkeypatch.setattr("synth.search.restricted.family.MOST_WALKED_HANDS", most_walked)
    result = synth.alternatives(trick, 2, tmp_path, symmetry="cyclic", **options)
    one, other = (synth.load(path) for path in result.files)
    apart = sum(one.move_in(each) != other.move_in(each) for each in trick.situations())
    assert result.distance["min"] == apart > 0
