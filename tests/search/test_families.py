"""Counting, listing and drawing the strategies that meet some restrictions."""

import json
from collections import Counter
from itertools import islice
from math import factorial
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import synth
from synth import Trick
from synth.errors import CrashError
from synth.model.listed import shift_cards, shift_order, table_from
from synth.rules.hands import as_order, display_of
from synth.runtime.watch import Watch
from synth.search.question import Question
from synth.search.restricted.choices import Choices
from synth.search.restricted.counting import CountingPlan
from synth.search.restricted.drawing import every_choice, walk
from synth.search.restricted.enumeration import every_table
from synth.search.restricted.family import Family
from synth.search.restricted.pools import TrickPools

SMALL = [
    Trick(4, 3),
    Trick(5, 3, layout="circle"),
    Trick(4, 3, hide="ends"),
    Trick(3, 2, rotations=2),
    Trick(4, 3, chooser="audience"),
    Trick(2, 3, copies=2),
    Trick(4, 3, 2, rotations=2),
]
LISTED = {}


def strategies_of(trick):
    if trick not in LISTED:
        tables = every_table(
            Choices(Question(trick, 0, Watch()), []), np.random.default_rng(0), Watch()
        )
        LISTED[trick] = [
            {s: trick.as_seen(as_order(t.encode(s))) for s in trick.situations()} for t in tables
        ]
    return LISTED[trick]


def is_cyclic(trick, moves):
    def next_of(s):
        return s._replace(
            hand=shift_cards(s.hand, 1, trick.deck), pick=shift_cards(s.pick, 1, trick.deck)
        )

    return all(
        moves[next_of(s)] == trick.as_seen(shift_order(m, 1, trick.deck)) for s, m in moves.items()
    )


@settings(max_examples=60)
@given(trick=st.sampled_from(SMALL), cyclic=st.booleans(), random=st.randoms(use_true_random=True))
def test_restricted_counts_and_searches_agree_with_brute_force(trick, cyclic, random):
    cyclic = cyclic and not trick.hide
    options = {"pin": [], "forbid": [], "symmetry": "cyclic" if cyclic else None}
    kept = [moves for moves in strategies_of(trick) if not cyclic or is_cyclic(trick, moves)]
    for _ in range(random.randrange(4)):
        kind, situation = random.choice(["pin", "forbid"]), random.choice(list(trick.situations()))
        move = random.choice(list(trick.moves(situation)))
        hand = " ".join([*map(str, situation.hand), *(f"pick={card}" for card in situation.pick)])
        if random.random() < 0.5:
            options[kind].append((hand, display_of(move, trick.rotations)))
            kept = [m for m in kept if (m[situation] == trick.as_seen(move)) == (kind == "pin")]
        else:
            (hidden,) = trick.answers(situation, move)
            options[kind].append(f"{hand}: hide {' '.join(map(str, hidden.hide))}")
            kept = [
                m
                for m in kept
                if (hidden in trick.answers(situation, m[situation])) == (kind == "pin")
            ]
    assert synth.count(trick, **options).count == len(kept)
    decision = synth.solve(trick, **options)
    assert (decision.verdict == "possible") == bool(kept) and (cyclic or not decision.trusted)
    if kept:
        assert {s: trick.as_seen(as_order(decision.strategy.encode(s))) for s in kept[0]} in kept


def test_the_2400_cyclic_strategies(cli):
    pools = TrickPools(Trick(8, 3), True, [], Watch())
    assert len({str(choice) for choice in every_choice(pools, Watch())}) == 2400
    options = [
        "--deck 8 --hand 3 --symmetry cyclic --json",
        "--pin",
        "1 2 3: 3 1",
        "--pin",
        "0 1 3: hide 0",
    ]
    count = cli("count " + options[0], *options[1:]).json["count"]
    result = cli("alternatives --count 999 -o all " + options[0], *options[1:]).json
    assert result["complete"] and result["count"] == count > 10
    assert all(synth.encode(file, [0, 1, 2]).show == (2, 0) for file in result["files"])


@pytest.mark.parametrize(
    ("trick", "cyclic", "count"), [(Trick(4, 3), False, 876), (Trick(8, 3), True, 2400)]
)
def test_uniform_draws_pass_a_chi_square(trick, cyclic, count):
    draws = CountingPlan(TrickPools(trick, cyclic, [], Watch())).draws(
        np.random.default_rng(0), 5000, Watch()
    )
    seen = Counter(map(str, islice(draws, 6 * count)))
    assert chisquare([*seen.values(), *[0] * (count - len(seen))]).pvalue > 0.01


def test_a_sample_says_whether_it_is_uniform_and_a_walk_mixes(cli):
    assert cli("alternatives --deck 5 --hand 3 --count 3 --uniform -o a --json").json["uniform"]
    assert "not uniform" in cli("alternatives --deck 12 --hand 4 --count 2 --uniform -o b").out
    pools = TrickPools(Trick(8, 3), False, [], Watch())
    start = pools.match(Question(Trick(8, 3), 0, Watch()))
    firsts = Counter(
        (taken.edges[0], taken.numbers[0])
        for taken in islice(walk(pools, start, np.random.default_rng(0), Watch()), 60)
    )
    assert len(firsts) == 6


@pytest.mark.parametrize(
    "options", ["--deck 8 --hand 3", "--deck 6 --hand 4 --chooser audience --secret 2"]
)
@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_one_row_for_each_orbit(options, suffix, cli):
    rows = cli(f"solve {options} --symmetry cyclic -o c.npz --json").json["rows"]
    assert (
        cli(f"convert c.npz o.{suffix} --orbits").status
        == cli(f"verify o.{suffix} {options}").status
        == 0
    )
    lines = Path(f"o.{suffix}").read_text().splitlines()
    assert len(lines) == rows + 1 + (suffix == "json")
    cli(f"convert o.{suffix} a.csv {options}"), cli("convert c.npz b.csv")
    assert Path("a.csv").read_text() == Path("b.csv").read_text()
    for spoiled in (lines[:1] + lines[2:], lines[:2] + lines[1:]):
        Path(f"o.{suffix}").write_text("\n".join(spoiled))
        assert cli(f"verify o.{suffix} {options}").status == 1


@pytest.mark.parametrize("trick", [Trick(8, 3), Trick(7, 4, layout="circle")], ids=str)
def test_relabellings_are_found(trick):
    first, label = synth.solve(trick, symmetry="cyclic").strategy, [3, 0, 6, 1, 5, 2, 4, 7]
    rows = {s: as_order(first.encode(s)) for s in trick.situations()}
    moved = {
        s._replace(hand=tuple(sorted(label[c] for c in s.hand))): tuple(
            (label[c], 0) for c, _ in laid
        )
        for s, laid in rows.items()
    }
    tables = [
        table_from(trick, each.items())
        for each in (moved, {s: laid[::-1] for s, laid in rows.items()})
    ]
    relabelled, reordered, again = synth.compare([first, *tables, first]).same
    assert (relabelled["up_to"], again["up_to"]) == ("relabelling", "nothing") and reordered[
        "up_to"
    ] == "orders"
    found = relabelled["relabelling"]
    for situation, laid in rows.items():
        image = as_order(synth.encode(tables[0], [found[card] for card in situation.hand]))
        assert trick.as_seen(image) == trick.as_seen(tuple((found[card], 0) for card, _ in laid))


def test_many_strategies_get_a_summary_and_a_matrix(cli):
    files = cli("alternatives --deck 6 --hand 3 --count 30 -o t --json").json["files"]
    assert len(cli("compare -o m.csv", *files).out.splitlines()) < 60
    assert len(Path("m.csv").read_text().splitlines()) == 31
    assert cli("compare -o m.png", *files[:9]).status == 0 and Path("m.png").stat().st_size
    printed = cli("compare gap end-picking --deck 6 --hand 3").out
    assert "end-picking does not play this trick" in printed and printed.count(" yes ") == 1
    assert json.loads(cli("compare end-picking --json").out)["strategies"][0]["valid"] is None


@pytest.mark.parametrize(
    "trick",
    [
        Trick(4, 4, layout="circle"),
        Trick(6, 5, layout="circle"),
        Trick(6, 6, 2, layout="necklace"),
        Trick(4, 4, 2, layout="circle", chooser="audience"),
        Trick(2, 5, copies=3, layout="circle", rotations=2),
        Trick(4, 3, secret=2),
    ],
    ids=str,
)
def test_constraints_on_symmetric_hands_and_shown_sets(trick):
    """A pin and its opposite share the cyclic strategies between them."""
    random = Random(0)
    total = synth.count(trick, symmetry="cyclic").count
    for _ in range(8):
        situation = random.choice(list(trick.situations()))
        words = [*map(str, situation.hand), *(f"pick={card}" for card in situation.pick)]
        words += [f"secret={situation.secret}"] if trick.secret > 1 else []
        move = random.choice(list(trick.moves(situation)))
        row = (" ".join(words), display_of(move, trick.rotations))
        counts = []
        for options in ({"pin": [row]}, {"forbid": [row]}):
            counts.append(synth.count(trick, symmetry="cyclic", **options).count)
            verdict = synth.solve(trick, symmetry="cyclic", **options).verdict
            assert (verdict == "possible") == (counts[-1] > 0)
        assert sum(counts) == total


def test_a_count_uses_capacities_past_32_bits():
    assert synth.count(Trick(14, 14)).count == factorial(14)


def test_the_judge_holds_alternatives_to_their_pins(monkeypatch, tmp_path):
    def ignoring_the_pins(family, *given):
        return draws(Family(Question(family.question.game, 0, Watch())), *given)

    draws = Family.draws
    monkeypatch.setattr(Family, "draws", ignoring_the_pins)
    with pytest.raises(CrashError, match="ignores a constraint"):
        synth.alternatives(Trick(7, 3), 20, tmp_path, pin=["0 1 2: 1 0"])
