"""Parts and subgroups against brute force, on random games and problems with planted symmetries.

The searches are driven directly, since in a race SAT would settle such small games first.
"""

import copy
from collections import Counter
from itertools import combinations, product
from math import prod
from pathlib import Path
from random import Random

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, sparse

from synth import Game
from synth.check.core.cases import CoveringProblem, PackingProblem, check_tree
from synth.check.core.context import Context
from synth.check.core.games import formulas as game_formulas
from synth.check.core.games import reference
from synth.check.core.games.moves import usable_moves
from synth.check.core.games.parts import check_parts, covering_problems, packing_problems
from synth.check.core.games.subjects import GameSubject
from synth.errors import FaultError
from synth.rules.guard import GuardedGame
from synth.runtime.watch import Watch
from synth.search.general.formulas import formula_of_cover
from synth.search.general.listing import list_game
from synth.search.general.solvers import Cadical
from synth.search.parts import problems
from synth.search.parts.decide import _certified
from synth.search.parts.search import refute_by_blocks, refute_by_classes
from synth.search.parts.tree import prove
from synth.search.subgroups.search import search_subgroups

SIGHTS = 5
SEEDS = st.integers(0, 10**6)


def quietly(doing, done, total):
    pass


def outcome_of(steps, most_steps=10**5):
    """Run a search to its end. One that takes more steps counts as having given up."""
    try:
        for _ in range(most_steps):
            next(steps)
    except StopIteration as ending:
        return ending.value
    return None


class Planted(Game):
    """A few random situations, with their images under a permutation of the sights and answers.

    There are moves with no sight, sights with no right answer, and values that are given twice.
    """

    def __init__(self, seed):
        luck = Random(seed)
        self.guesses = luck.choice([1, 1, 1, 2])
        self.answer_count = luck.choice([2, 3, 4])
        turn_sight = luck.choice(
            [[1, 2, 3, 4, 0], [1, 2, 3, 0, 4], [1, 0, 3, 2, 4], [1, 2, 0, 3, 4]]
        )
        turn_answer = luck.choice([[0, 1, 2, 3], [1, 0, 2, 3]])
        sight_counts = luck.choice([[1], [1], [2], [2, 3], [1, 2, 2, 2, 3] * 4 + [0]])
        answer_counts = luck.choice([None, None, [1, 1, 1, 2, 2, 0]])

        def some_answers(secret):
            if answer_counts is None:
                return [secret]
            return luck.sample(range(self.answer_count), luck.choice(answer_counts))

        self.rules = {}
        for kind in range(luck.randint(2, 5)):
            secret = kind % self.answer_count
            moves = [
                {s: some_answers(secret) for s in luck.sample(range(SIGHTS), sight_count)}
                for sight_count in luck.choices(sight_counts, k=luck.randint(2, 4))
            ]
            orbit = []
            while moves not in orbit:
                self.rules[kind, len(orbit)] = moves
                orbit.append(moves)
                moves = [
                    {turn_sight[s]: [turn_answer[a] for a in right] for s, right in move.items()}
                    for move in moves
                ]

    def situations(self):
        return reversed(self.rules)

    def moves(self, situation):
        return [*reversed(range(len(self.rules[situation]))), 0]

    def sights(self, situation, move):
        return list(self.rules[situation][move]) * 2

    def answers(self, situation, sight, move):
        return self.rules[situation][move][sight] * 2

    def has_strategy(self):
        choices = [set(some) for some in combinations(range(self.answer_count), self.guesses)]

        def serves(magician, moves):
            return any(
                all(magician[sight].intersection(right) for sight, right in move.items())
                for move in moves
            )

        return any(
            all(serves(magician, moves) for moves in self.rules.values())
            for magician in product(choices, repeat=SIGHTS)
        )


def optimum(problem):
    """Find the size of the least covering, or of the largest packing, by trying all."""
    if isinstance(problem, CoveringProblem):
        for size in range(problem.points + 1):
            for chosen in map(set, combinations(range(problem.points), size)):
                if all(len(chosen.intersection(held)) >= n for held, n in problem.demands):
                    return size
    if prod(room + 1 for room in problem.room) > 3000:  # Too many to try, so ask another solver.
        holds = [[point in members for members in problem.sets] for point in range(problem.points)]
        fits = optimize.LinearConstraint(np.array(holds, int), ub=problem.room)
        return round(-optimize.milp(-np.ones(problem.items), constraints=fits, integrality=1).fun)
    size = -1
    rooms = {tuple(problem.room)}
    while rooms:
        size += 1
        rooms = {
            tuple(left - (point in members) for point, left in enumerate(room))
            for room in rooms
            for members in problem.sets
            if all(room[point] for point in members)
        }
    return size


def is_true(bound, problem, best):
    return bound <= best if isinstance(problem, CoveringProblem) else bound >= best


def check_in_core(game, certificate):
    subject = GameSubject({"name": "planted", "set": {}}, game, "")
    check_parts(subject, certificate.to_json(), Context(Path()))


def refutations_of(game):
    """Refute a game in both ways, check each refutation and each of its bounds, and yield it."""
    listing = list_game(game, Watch()).in_order
    situations = [moves for _, moves in usable_moves(game, game.situations())]
    for refute in (refute_by_classes, refute_by_blocks):
        refutation = outcome_of(refute(listing.cover))
        if refutation is None:
            continue
        certificate = _certified(listing, refutation).certificate
        check_in_core(game, certificate)
        assert not game.has_strategy()
        parts = [points for _, points in certificate.parts]
        if refutation.by_classes:
            stated, _ = covering_problems(parts, situations)
        else:
            stated, _ = packing_problems(parts, situations, game.guesses)
        for (kind, _), problem in zip(certificate.parts, stated, strict=True):
            assert is_true(certificate.kinds[kind].bound, problem, optimum(problem))
        assert all(line.endswith(".") for line in certificate.explain_in_full(game))
        yield refutation


@settings(max_examples=80)
@given(SEEDS)
def test_a_refutation_passes_the_checker_and_is_true(seed):
    assert len(list(refutations_of(Planted(seed)))) <= 2


def test_the_random_games_are_refuted_in_every_way():
    seen = Counter()
    for game in map(Planted, range(60)):
        for refutation in refutations_of(game):
            seen["classes" if refutation.by_classes else "blocks"] += 1
            seen["unlike parts"] += len(refutation.kinds) > 1
            seen["twins"] += len(refutation.parts) > len(refutation.kinds)
            seen["two guesses"] += game.guesses == 2
    assert len(+seen) == 5, seen


def strategy_under_a_subgroup(game):
    listing = list_game(game, Watch()).in_order
    magician = outcome_of(search_subgroups(listing.cover, 0, 0), most_steps=30)
    if magician is None:
        return None
    strategy = listing.strategy(magician.given)
    count = len(game.rules)
    assert len(strategy.moves) == count
    assert reference.play(game, strategy.moves, strategy.answers, False) == count
    for symmetry in magician.kept_by:
        assert np.array_equal(magician.given[symmetry], magician.given)
    return strategy


@settings(max_examples=60)
@given(SEEDS)
def test_a_strategy_under_a_subgroup_passes_the_reference_checker(seed):
    game = Planted(seed)
    assert strategy_under_a_subgroup(game) is None or game.has_strategy()


def test_subgroups_find_strategies_for_the_random_games():
    possible = [game for game in map(Planted, range(30)) if game.has_strategy()]
    found = [game for game in possible if strategy_under_a_subgroup(game)]
    assert len(found) > len(possible) / 2


@settings(max_examples=60)
@given(SEEDS)
def test_the_sorted_listing_gives_the_checkers_formula(seed):
    game = Planted(seed)
    with Cadical(formula_of_cover(list_game(game, Watch()).in_order.cover)) as solver:
        clauses = solver.game.formula.clauses
    assert clauses == game_formulas.game_formula(GuardedGame(game, Watch()).sorted())


def planted_problem(luck):
    """Make a problem that the shifts keep, both as the checker and as the search states it."""
    points = luck.randint(5, 9)
    is_covering = luck.random() < 0.5
    demands = set()
    for _ in range(luck.randint(1, 2)):
        members = luck.sample(range(points), luck.randint(2, 4))
        demand = luck.choice([1, 1, 2]) if is_covering else 0
        for shift in range(points):
            demands.add((tuple(sorted((point + shift) % points for point in members)), demand))
    rows = sorted(demands)
    matrix = np.array([[point in members for point in range(points)] for members, _ in rows], int)
    if is_covering:
        numbers = np.array([demand for _, demand in rows])
        searched = problems.CoveringProblem(sparse.csr_array(matrix), numbers)
        return CoveringProblem(points, demands), searched
    room = [luck.choice([1, 1, 2])] * points
    if luck.random() < 0.3:
        room[0] += 1
    searched = problems.PackingProblem(sparse.csr_array(matrix.T), np.array(room))
    return PackingProblem(room, {members for members, _ in rows}), searched


@settings(max_examples=80)
@given(SEEDS)
def test_a_tree_proves_the_optimum_and_no_more(seed):
    stated, searched = planted_problem(Random(seed))
    best = optimum(stated)
    tree = msgspec.to_builtins(outcome_of(prove(searched, best)))
    assert check_tree(stated, tree, quietly) == best
    assert outcome_of(prove(searched, best + searched.sense)).size == best


class Secrets(Game):
    """Each secret poses one covering problem. A move gives as many sights of a set as it demands."""

    def __init__(self, demands, secrets):
        self.demands = demands
        self.secrets = secrets

    def situations(self):
        return product(self.demands, range(self.secrets))

    def moves(self, situation):
        (members, demand), _ = situation
        return combinations(members, demand)

    def sights(self, situation, move):
        return move

    def answers(self, situation, sight):
        return [situation[1]]


class Code(Secrets):
    """Each secret must have the sights of one set to itself."""

    def situations(self):
        return product([None], range(self.secrets))

    def moves(self, situation):
        return self.demands


def test_parts_refute_a_game_just_when_the_optimum_does():
    with_symmetry = Counter()
    for seed in range(60):
        problem, _ = planted_problem(Random(seed))
        if isinstance(problem, CoveringProblem):
            kind, sets, refute = Secrets, problem.demands, refute_by_classes
            most = problem.points // optimum(problem)
        else:
            kind, sets, refute = Code, problem.sets, refute_by_blocks
            most = optimum(PackingProblem([1] * problem.points, set(sets)))
        assert outcome_of(refute(list_game(kind(sets, most), Watch()).cover)) is None
        game = kind(sets, most + 1)
        listing = list_game(game, Watch()).in_order
        certificate = _certified(listing, outcome_of(refute(listing.cover))).certificate
        check_in_core(game, certificate)
        with_symmetry[kind] += any(tree.permutations for tree in certificate.kinds)
    assert len(+with_symmetry) == 2


def random_tree(luck, problem, permutations, depth):
    """Make a tree whose leaves have the right number of weights."""
    if depth == 0 or luck.random() < 0.2:
        is_covering = isinstance(problem, CoveringProblem)
        count = len(problem.demands) if is_covering else problem.points
        return [{"weights": luck.choices(luck.choice([[1], [0, 1, 2]]), k=count)}]
    by = [index for index in range(permutations) if luck.random() < 0.4]
    first, second = (random_tree(luck, problem, permutations, depth - 1) for _ in range(2))
    return [{"take": luck.randrange(problem.items), "by": by}, *first, *second]


def mutated(luck, problem, proof):
    """Offer more permutations, and then change some nodes of a tree, or all."""
    proof = copy.deepcopy(proof)
    points = range(problem.points)
    proof["permutations"].append([(point + 1) % len(points) for point in points])
    if luck.random() < 0.2:
        proof["permutations"].append(luck.sample(points, len(points)))
    count = len(proof["permutations"])
    nodes = proof["tree"]
    if luck.random() < 0.3:
        nodes[:] = random_tree(luck, problem, count, depth=3)
    for _ in range(luck.randint(0, 2)):
        at = luck.randrange(len(nodes))
        if "take" in nodes[at]:
            nodes[at]["by"].append(luck.randrange(count))
        else:
            nodes[at : at + 1] = random_tree(luck, problem, count, depth=2)
    return proof


@settings(max_examples=60)
@given(SEEDS)
def test_no_tree_proves_a_false_bound(seed):
    luck = Random(seed)
    stated, searched = planted_problem(luck)
    best = optimum(stated)
    proof = msgspec.to_builtins(outcome_of(prove(searched, best)))
    for _ in range(100):
        forged = mutated(luck, stated, proof) | {"bound": best + searched.sense}
        with pytest.raises(FaultError):
            check_tree(stated, forged, quietly)
