"""Symmetries of a game's values: lifted from permutations of guesses, and checked against the rules."""

from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from synth.check.entry import check
from synth.check.forms import ListedMoves
from synth.errors import FaultError
from synth.model.strategy import GameStrategy
from synth.rules.games.coins import Coins
from synth.rules.symmetry import KINDS, Symmetry
from synth.runtime.watch import Watch
from synth.search.general.lifting import declared_symmetry, say_what_commutes, symmetries_from
from synth.search.general.listing import list_game


class Listed(synth.Game):
    """The rules are {situation: {move: {sight: answers}}}."""

    def __init__(self, rules):
        self.rules = rules

    def situations(self):
        return list(self.rules)

    def moves(self, situation):
        return list(self.rules[situation])

    def sights(self, situation, move):
        return list(self.rules[situation][move])

    def answers(self, situation, sight, move):
        return list(self.rules[situation][move][sight])


class AnySwap(synth.Game):
    def situations(self):
        return map(frozenset, combinations(range(5), 4))

    def moves(self, hand):
        return permutations(hand, 3)

    def sights(self, hand, row):
        a, b, c = row
        return [row, (b, a, c), (a, c, b), (c, b, a)]

    def answers(self, hand, sight):
        return [hand - set(sight)]


def lift(game, on_guess):
    listing = list_game(game, Watch())
    numbers = zip(listing.cover.guess_sight, listing.guess_answer, strict=True)
    guesses = [(listing.sights[sight], listing.answers[answer]) for sight, answer in numbers]
    permutation = np.array([guesses.index(on_guess(*guess)) for guess in guesses])
    return symmetries_from(listing, [permutation])


def is_accepted(game, symmetry):
    try:
        check(ListedMoves({}, {}, True, [symmetry]), Watch(), game)
    except FaultError:
        return False
    return True


def image_of_rules(rules, symmetry):
    def image(part, kinds):
        if len(kinds) == 1:
            return {symmetry.image("answers", answer) for answer in part}
        return {symmetry.image(kinds[0], key): image(part[key], kinds[1:]) for key in part}

    return image(rules, KINDS)


def test_a_relabelling_is_recognised_inside_tuples_and_sets():
    new = {0: 1, 1: 2, 2: 0, 3: 3, 4: 4}.get
    found = lift(AnySwap(), lambda row, rest: (tuple(map(new, row)), frozenset(map(new, rest))))
    assert found == (Symmetry({"integers": {0: 1, 1: 2, 2: 0}}),)


def test_a_permutation_of_places_is_four_permutations():
    [found] = lift(Coins(3), lambda row, coin: (row[::-1], 2 - coin))
    exchanged = [[(0, 0, 1), (1, 0, 0)], [(0, 1, 1), (1, 1, 0)]]
    assert found.cycles()["sights"] == found.cycles()["moves"] == exchanged
    assert found.cycles()["answers"] == [[0, 2]]
    assert found.image("situations", ((0, 1, 1), 0)) == ((1, 1, 0), 2)
    assert is_accepted(Coins(3), found)


def test_twins_are_matched_in_order():
    rules = {name: {"wait": {sight: {"yes"}}} for name, sight in zip("abcd", "xxyy", strict=True)}
    [found] = lift(Listed(rules), lambda sight, answer: ("y" if sight == "x" else "x", answer))
    assert found.cycles() == {"situations": [["a", "c"], ["b", "d"]], "sights": [["x", "y"]]}


def test_a_sight_is_not_confused_with_an_answer():
    rules = {name: {"wait": {v: {a}}} for name, v, a in ("ax0", "by1", "cx1", "dy0")}
    other = {"x": "y", "y": "x", "0": "1", "1": "0"}
    [found] = lift(Listed(rules), lambda sight, answer: (other[sight], other[answer]))
    assert found.cycles()["situations"] == [["a", "b"], ["c", "d"]]


def test_what_does_not_act_on_the_values_is_left_out():
    rules = {(v, a): {"wait": {v: {a}}} for v, a in product("xy", (0, 1))}
    assert lift(Listed(rules), lambda v, a: (v, 1 - a if v == "x" else a)) == ()
    assert lift(Listed(rules), lambda v, a: (v, a)) == ()
    uneven_twins = {"a": {0: {"x": {0}}}, "b": {0: {"x": {0}}}, "c": {0: {"y": {0}}}}
    assert lift(Listed(uneven_twins), lambda v, a: ("y" if v == "x" else "x", a)) == ()


def test_a_relabelling_must_also_keep_the_moves():
    rules = {"a": {0: {0: {"yes"}}}, "b": {0: {1: {"yes"}}}}
    [found] = lift(Listed(rules), lambda sight, answer: (1 - sight, answer))
    assert found.cycles() == {"situations": [["a", "b"]], "sights": [[0, 1]]}


few = st.integers(0, 2)
views = st.dictionaries(few, st.sets(few, min_size=1), min_size=1, max_size=2)
offers = st.dictionaries(few, views, min_size=1, max_size=2)
shuffles = st.permutations(range(3)).map(lambda images: dict(enumerate(images)))


@st.composite
def planted(draw):
    """Draw rules with a symmetry: each situation comes with its images under six powers."""
    on_values = {kind: draw(shuffles) for kind in KINDS[1:]}
    rules = {}
    for orbit, offer in enumerate(draw(st.lists(offers, min_size=1, max_size=2))):
        for power in range(6):
            rules[orbit, power] = offer
            [offer] = image_of_rules({None: offer}, Symmetry(on_values)).values()
    on_situations = {(orbit, power): (orbit, (power + 1) % 6) for orbit, power in rules}
    listing = list_game(Listed(rules), Watch())
    in_game = {
        kind: {value: moved[value] for value in getattr(listing, kind)}
        for kind, moved in on_values.items()
    }
    return rules, Symmetry({"situations": on_situations, **in_game})


@given(planted())
def test_whatever_is_lifted_keeps_the_rules_and_acts_as_asked(case):
    rules, symmetry = case
    game = Listed(rules)
    assert is_accepted(game, symmetry)
    listing = list_game(game, Watch())
    for found in lift(
        game, lambda v, a: (symmetry.image("sights", v), symmetry.image("answers", a))
    ):
        assert image_of_rules(rules, found) == rules
        for kind in ("sights", "answers"):
            values = getattr(listing, kind)
            assert all(found.image(kind, value) == symmetry.image(kind, value) for value in values)


@given(planted(), st.sampled_from(KINDS), st.randoms(use_true_random=False))
def test_the_checker_agrees_with_the_definition(case, kind, random):
    rules, symmetry = case
    moved = symmetry.permutations[kind]
    shuffled = dict(zip(moved, random.sample(list(moved), len(moved)), strict=True))
    spoiled = Symmetry({**symmetry.permutations, kind: shuffled})
    assert is_accepted(Listed(rules), spoiled) == (image_of_rules(rules, spoiled) == rules)


def test_the_checker_refuses_what_is_no_permutation():
    game = Listed({0: {0: {0: {0}}}, 1: {0: {0: {0}}}})
    assert is_accepted(game, Symmetry({"situations": {0: 1, 1: 0}}))
    assert not is_accepted(game, Symmetry({"situations": {0: 1}}))
    assert not is_accepted(game, Symmetry({"integers": {1: 0}}))
    assert not is_accepted(game, Symmetry({"integers": {}, "moves": {}}))
    assert not is_accepted(game, Symmetry({"sights": {7: 8, 8: 7}}))


def test_a_declared_symmetry_is_put_into_words():
    game = synth.load_game("added", deck=11, k=2)
    shift = declared_symmetry(list_game(game, Watch()))
    strategy = replace(synth.solve(game, symmetry="cyclic").strategy, symmetries=(shift,))
    assert say_what_commutes(strategy) == [
        "The magician commutes with 1 permutation of the game, "
        "leaving 10 orbits of situations and 10 orbits of answered sights.",
        "Permutation 1 relabels the integers as (0 1 2 3 4 5 6 7 8 9 10).",
    ]
    assert say_what_commutes(replace(strategy, symmetries=())) == []


@pytest.mark.parametrize(
    ("moved", "ending"),
    [
        ({n: (n + 1) % 500 for n in range(500)}, " ...), 1 cycle on 500 values"),
        ({n: n ^ 1 for n in range(500)}, ", 250 cycles on 500 values"),
    ],
)
def test_long_permutations_are_cut_short(moved, ending):
    strategy = GameStrategy({}, {}, {}, None, symmetries=(Symmetry({"sights": moved}),))
    _, sentence = say_what_commutes(strategy)
    assert sentence.endswith(f"{ending}; and fixes the answers.")
    assert len(sentence) < 200
