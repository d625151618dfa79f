"""Upper bounds for face-down tricks by sums of squares, and by Razborov's theorem."""

import json
from collections import defaultdict
from functools import cache
from itertools import combinations, permutations
from math import comb, factorial, perm
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from synth import Trick
from synth.check.core.main import main
from synth.check.core.tricks import squares as referee
from synth.check.core.tricks.counting import counting_refutes
from synth.check.core.tricks.rules import TrickRules
from synth.runtime.watch import Watch
from synth.search.face_down import squares
from synth.search.face_down.patterns import patterns

FOUR = Trick(100, 4, face_down=True)


@cache
def certificate():
    return msgspec.to_builtins(squares.refute(FOUR, Watch()))


def refutes(trick, argument):
    return referee.Squares(TrickRules(trick.to_dict()), argument).refute(Watch().tick)


@pytest.mark.parametrize(("hand", "rotations", "deck"), [(4, 1, 100), (4, 2, 779), (5, 1, 758)])
def test_the_first_deck_refuted(hand, rotations, deck, cli):
    trick = Trick(deck, hand, rotations=rotations, face_down=True)
    assert synth.prove(trick, output="c.json").verdict == "impossible"
    assert cli("verify c.json").status == main(["c.json"]) == 0
    assert squares.refute_least(trick.with_deck(2 * deck), 20, Watch()).deck == deck
    text = Path("c.json").read_text()
    Path("c.json").write_text(text.replace(f'"deck": {deck}', f'"deck": {deck - 1}'))
    assert cli("verify c.json").status == main(["c.json"]) == 1


@pytest.mark.parametrize(
    ("hand", "rotations", "deck"), [(3, 1, 16), (3, 2, 61), (4, 1, 52), (4, 1, 95), (5, 1, 631)]
)
def test_nothing_refutes_a_deck_with_a_strategy(hand, rotations, deck):
    trick = Trick(deck, hand, rotations=rotations, face_down=True)
    assert squares.refute(trick, Watch()) is None
    program = squares.Program(trick, hand)
    beyond = program.solve(deck * 3 // 2, Watch())[1]
    assert not refutes(trick, msgspec.to_builtins(program.rounded(deck, beyond)))


@given(
    part=st.integers(1, 140 * 10**6), case=st.sampled_from([(1, 16), (2, 61), (3, 135), (4, 239)])
)
def test_no_part_lets_razborov_refute_a_deck_with_a_strategy(part, case):
    rules = TrickRules({"deck": case[1], "hand": 3, "rotations": case[0], "face_down": True})
    assert not counting_refutes(rules, case[1], "triangles", part)


@pytest.mark.parametrize(
    ("spoil", "status"),
    [
        ({"theorem": None}, 1),
        ({"forms": []}, 1),
        ({"points": 5}, 1),
        ({"deck": 101}, 1),
        ({"capacity": [0, 0, 0], "cliques": [0, 0, 0], "forms": [], "theorem": None}, 1),
        ({"capacity": [-1, -1, -1]}, 2),
        ({"points": 7, "cliques": [0] * 6}, 2),
        ({"forms": [[0.5, 1]]}, 2),
    ],
    ids=str,
)
def test_spoiled_squares(spoil, status, cli):
    body = {"trick": FOUR.to_dict(), "claim": "impossible", "squares": certificate() | spoil}
    Path("c.json").write_text(json.dumps({"format": "synth-certificate", "version": 1, **body}))
    assert cli("verify c.json").status == main(["c.json"]) == status


@pytest.mark.parametrize(
    ("points", "hand", "count"), [(3, 3, 4), (4, 4, 19), (5, 3, 34), (5, 5, 179)]
)
def test_the_checker_misses_no_pattern(points, hand, count):
    """Graphs (OEIS A000088), and simplicial complexes (A261005) less the full one."""
    ways = list(map(referee.subsets, permutations(range(points))))
    listed = {
        min(tuple(p >> s & 1 for s in way) for way in ways) for p in referee.patterns(points, hand)
    }
    assert len(listed) == len(patterns(points, hand)) == count


@pytest.mark.parametrize("points", [4, 6])
@settings(max_examples=8)
@given(random=st.randoms(use_true_random=True))
def test_the_patterns_add_up_to_the_inequalities(points, random):
    """On a random family of free sets, each side computed straight from its definition."""
    m, cards = 7, range(7)
    named = [set(random.sample(cards, random.choice([2, 3]))) for _ in range(8)]

    def free(some):
        return len(some) < 4 and not any(s <= set(some) for s in named)

    def part(some, bits):
        return [card for place, card in enumerate(some) if bits >> place & 1]

    def weights(count, least):
        return [random.randint(least, 9) for _ in range(count)]

    capacity, cliques, total = weights(3, 0), weights(3, -9) + [0] * (points - 4), 0
    forms = [weights(2, -9), weights(4, -9), [*weights(3, -9), None]]
    for j in (2, 3, 4):
        sets = list(combinations(cards, j))
        least = sum(not free(s) and all(map(free, combinations(s, j - 1))) for s in sets)
        total += capacity[j - 2] * (
            perm(3, j - 1) * sum(map(free, combinations(cards, j - 1))) - least
        )
        total += cliques[j - 2] * sum(all(map(free, combinations(s, 2))) for s in sets)
    for form in forms:
        for roots in permutations(cards, len(form) // 2):
            if all(free(part(roots, v)) == (w is not None) for v, w in enumerate(form)):
                others = set(cards) - set(roots)
                total += (
                    sum(
                        w * free([*part(roots, v), z])
                        for v, w in enumerate(form)
                        if w
                        for z in others
                    )
                    ** 2
                )
    flags = defaultdict(lambda: weights(2, -9))
    for roots in (r for count in {1, points - 2} for r in permutations(cards, count)):
        names = [
            sum(free(part((*roots, z), v)) << v for v in range(2 << len(roots)))
            for z in sorted(set(cards) - set(roots))
        ]
        total += sum(sum(flags[name][at] for name in names) ** 2 for at in range(2))
    given = {"capacity": capacity, "cliques": cliques, "forms": forms, "flags": flags}
    rules, shared = TrickRules(FOUR.to_dict()), 0
    checker = referee.Squares(rules, given | {"deck": m + 1, "points": points})
    for some in combinations(cards, points):
        pattern = sum(free(part(some, v)) << v for v in range(2**points))
        sets = (s for j in range(points) for s in combinations(range(points), j + 1))
        shared += sum(checker.value(pattern, s) for s in sets)
    assert shared == total * factorial(points) * comb(m, points)
