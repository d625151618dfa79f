"""Pins, forbidden rows, --near, --balanced and --dimacs, against a list of every strategy."""

import json
from functools import cache
from itertools import permutations
from pathlib import Path

import brute
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Solver

import synth
from synth import Trick
from synth.check.forms import FixedHand, PricedConflict, Prices, Restricted
from synth.check.live.prices import least_cost
from synth.commands.judge import judge
from synth.errors import CrashError
from synth.model.ranking import shown_sets_of
from synth.rules.hands import RowDemand, Situation
from synth.runtime.watch import Watch
from synth.search.evidence import Found, NoneRestricted
from synth.search.question import Question
from synth.search.restricted.cheapest import cheapest

TRICKS = [
    Trick(4, 3),
    Trick(3, 2),
    Trick(5, 3, layout="circle"),
    Trick(2, 3, copies=2),
    Trick(4, 3, hide="ends"),
]


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(
        "synth.search.restricted.constrained.in_child", lambda work, given, _: work(*given, Watch())
    )


@cache
def everything(trick):
    return list(brute.situations(trick)), list(brute.strategies(trick))


def draw_row(random, trick):
    number, (hand, _, splits) = random.choice(list(enumerate(everything(trick)[0])))
    display = random.choice(sorted(brute.displays(trick, splits)))
    return f"{list(hand)}: {[card for card, _ in display]}", number, display


@pytest.mark.usefixtures("in_process")
@settings(max_examples=150)
@given(
    trick=st.sampled_from(TRICKS), random=st.randoms(use_true_random=False), balanced=st.booleans()
)
def test_matches_brute_force(trick, random, balanced, tmp_path):
    situations, strategies = everything(trick)
    balanced &= trick.copies == 1
    rows = {
        kind: [draw_row(random, trick) for _ in range(random.randrange(4))]
        for kind in ("pin", "forbid")
    }
    given_displays = [
        random.choice(sorted(brute.displays(trick, splits))) for *_, splits in situations
    ]

    def obeying(constraints):
        for strategy in strategies:
            hidden = (
                [
                    [c in dict(d) for c in hand].index(False)
                    for (hand, *_), d in zip(situations, strategy, strict=True)
                ]
                if balanced
                else []
            )
            counts = [hidden.count(place) for place in trick.hideable]
            if max(counts) - min(counts) <= 1 and all(
                (strategy[n] == d) == (k == "pin") for k, (_, n, d) in constraints
            ):
                yield strategy

    table = [
        {"hand": hand, "show": (show := [c for c, _ in d]), "hide": [sum(hand) - sum(show)]}
        for (hand, *_), d in zip(situations, given_displays, strict=True)
    ]
    near = tmp_path / "near.json"
    near.write_text(
        json.dumps(
            {"format": "synth-strategy", "version": 1, "trick": trick.to_dict(), "rows": table}
        )
    )
    texts = {kind: [text for text, *_ in drawn] for kind, drawn in rows.items()}
    decision = synth.solve(trick, near=near, balanced=balanced, **texts)
    constraints = [(kind, row) for kind, drawn in rows.items() for row in drawn]
    changes = [
        sum(a != b for a, b in zip(s, given_displays, strict=True)) for s in obeying(constraints)
    ]
    assert decision.changed == min(changes, default=None)
    assert balanced or not decision.trusted
    assert synth.solve(trick, balanced=balanced, **texts).verdict == decision.verdict
    if changes:
        found = [
            min(brute.sights(trick, [(c, 0) for c in synth.encode(decision.strategy, hand).show]))
            for hand, *_ in situations
        ]
        assert sum(a != b for a, b in zip(found, given_displays, strict=True)) == decision.changed
    else:
        conflict = {
            (k, row) for k, row in constraints if {"kind": k, "text": row[0]} in decision.conflict
        }
        assert decision.scope == "restricted" and not any(obeying(conflict))
        assert all(any(obeying(conflict - {spare})) for spare in conflict)


@pytest.mark.parametrize("engine", ["native", "ortools", "networkx", "sat", "cpsat"])
def test_every_engine_takes_constraints(engine, cli):
    Path("pins.txt").write_text("# mine\n0 1 2: 1 0\n\n3 4 5: 5 3\n")
    solved = cli(
        f"solve --deck 7 --hand 3 --pin pins.txt --balanced --engine {engine} -o s.json --json --forbid",
        "0 1 3: 0 1",
    )
    assert sorted(solved.json["hidden_places"]) == [11, 12, 12]
    assert cli("encode s.json", stdin=b"2 1 0\n3 4 5\n").out == "1 0\n5 3\n"


def test_balances_the_tight_27_card_trick():
    assert sorted(synth.solve(Trick(27, 4), balanced=True).hidden_places) == [
        4387,
        4387,
        4388,
        4388,
    ]


def test_near_repairs_a_construction_past_its_reach():
    served = synth.compare(["median"], Trick(12, 4)).strategies[0]["served"]
    assert synth.solve(Trick(12, 4), near="median").changed == 495 - served


def test_the_formula_has_a_model_for_each_choice_of_hidden_cards(cli):
    cli("solve --deck 4 --hand 3 --dimacs f.cnf")
    names = [line for line in Path("f.cnf").read_text().splitlines() if line.startswith("c var")]
    with Solver(bootstrap_with=CNF("f.cnf").clauses) as solver:
        models = {tuple(model[: len(names)]) for model in solver.enum_models()}
    assert len(models) == len(
        {tuple(frozenset(d) for d in s) for s in brute.strategies(Trick(4, 3))}
    )
    assert any(name.endswith("hand 0 1 2 shows 0 1") for name in names)


def test_unsupported_combinations_are_refused_by_name(cli):
    assert (
        "--symmetry is not supported with --hide"
        in cli("solve --deck 7 --hand 3 --hide ends --symmetry cyclic").err
    )


@settings(max_examples=100)
@given(trick=st.sampled_from(TRICKS), random=st.randoms(use_true_random=False))
def test_no_prices_refute_rows_that_admit_a_strategy(trick, random):
    situations, strategies = everything(trick)
    rows, strategy = [], random.choice(strategies)
    for _, number, display in (draw_row(random, trick) for _ in range(random.randrange(4))):
        rows.append(
            RowDemand(strategy[number] == display, Situation(situations[number][0]), display)
        )
    sets = np.array([random.randrange(3) for _ in range(shown_sets_of(trick).count)])
    prices = Prices(0, sets, [random.randrange(3) for _ in rows])
    assert least_cost(trick, rows, None, prices, Watch()) <= 0


def test_refutations_on_large_decks_are_checked():
    others = [
        f"0 1 2 {card}: {' '.join(order)}" for card, order in enumerate(permutations("012"), 3)
    ]
    rest = [f"0 1 2 26: {' '.join(map(str, o))}" for o in permutations((0, 1, 2, 26), 3) if 26 in o]
    decision = synth.solve(Trick(27, 4), pin=others, forbid=rest)
    assert (decision.verdict, decision.check, decision.trusted) == ("impossible", "certificate", [])
    decision = synth.solve(Trick(9, 4, hide="1,2"), near="median")
    assert decision.changed and not decision.trusted


def test_the_judge_believes_no_method_about_restrictions():
    trick = Trick(8, 3)

    def judged(kind, **evidence):
        return judge("solve", Question(trick, 0, Watch()), lambda _: kind(engine="a", **evidence))

    with pytest.raises(CrashError, match="proves nothing"):
        judged(NoneRestricted, argument=FixedHand([0, 1, 2], [], 4))
    empty_prices = Prices(0, np.ones(shown_sets_of(trick).count, int), [])
    decision = judged(NoneRestricted, argument=PricedConflict([], empty_prices, "a"))
    assert decision.check is None and decision.trusted == ["That none exists rests on a's word."]
    table = synth.solve(trick, pin="0 1 2: 0 1").strategy
    other_pin = RowDemand(True, Situation((0, 1, 2)), ((1, 0), (0, 0)))
    claimed = Restricted(table.form(), table.encode, table.rows_of, [other_pin])
    with pytest.raises(CrashError, match="ignores a constraint"):
        judged(Found, strategy=table, meets=claimed)


def test_pins_as_tuples():
    for pin in ([((0, 1, 2), (2, 0))], ((0, 1, 2), (2, 0)), [([2, 1, 0], synth.Display((2, 0)))]):
        assert synth.encode(synth.solve(Trick(8, 3), pin=pin).strategy, [0, 1, 2]).show == (2, 0)


def test_a_failed_min_cost_flow_is_no_refutation():
    with pytest.raises(CrashError, match="BAD_COST_RANGE"):
        cheapest(np.zeros(1, int), np.zeros(1, int), np.array([2**63 - 1]), np.ones(1, int))
