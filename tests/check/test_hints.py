"""Hints shorten the check of a DRAT proof, and never change its outcome."""

import random
from collections import Counter

import pytest
from drat_proofs import (
    SQUARE,
    as_binary,
    as_text,
    cadical_proof,
    line,
    outcome,
    random_clause,
    satisfiable,
)

import synth
from synth.check.core.drat import proofs as drat
from synth.check.core.drat.hints import hints_refute
from synth.check.core.drat.propagation import Refutation, Step
from synth.commands import checking
from synth.errors import FaultError, OutOfTimeError
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch

search = pytest.importorskip("synth.search.hints.search")


def quiet(*_):
    pass


def found_hints(formula, proof):
    return search.find_hints(formula, proof, Watch())


def confirmed(formula, proof, hints):
    return hints_refute(formula, drat.steps_in(proof), hints, quiet)


@pytest.fixture
def every_proof_is_long(monkeypatch):
    monkeypatch.setattr(checking, "LONG_PROOF", 0)


def test_no_random_hints_refute_a_satisfiable_formula():
    luck, refuted = random.Random(1), 0
    for _ in range(10_000):
        formula = [random_clause(luck, 3, (1, 2, 2, 3)) for _ in range(luck.randint(2, 7))]
        lemmas = [random_clause(luck, 4, (1, 1, 2)) for _ in range(luck.randint(0, 4))]
        steps = [Step(luck.random() < 0.1, lemma) for lemma in [*lemmas, []]]
        numbers = range(-1, len(formula) + len(steps) + 1)
        hints = {n: luck.choices(numbers, k=luck.randint(0, 5)) for n in numbers}
        if hints_refute(formula, steps, hints, quiet):
            assert not satisfiable(formula, 3), (formula, steps, hints)
            refuted += 1
    assert refuted > 30


def test_no_mutation_of_true_hints_refutes_a_satisfiable_formula():
    luck, proofs = random.Random(2), 0
    for _ in range(40):
        formula = [random_clause(luck, 9, (3,)) for _ in range(75)]
        lines = cadical_proof(formula)
        if lines is None:
            continue
        proofs += 1
        proof = as_text(lines)
        true_hints = found_hints(formula, proof)
        assert confirmed(formula, proof, true_hints)
        while cadical_proof(formula):  # Weaken clauses in place, so that the numbers still fit.
            luck.choice(formula).append(luck.choice((1, -1)) * luck.randint(1, 9))
        assert satisfiable(formula, 9)
        for _ in range(10):
            hints = {lemma: list(numbers) for lemma, numbers in true_hints.items()}
            for _ in range(8):
                assert not confirmed(formula, proof, hints), (formula, lines, hints)
                numbers = luck.choice(list(hints.values()))
                start = luck.randint(0, len(numbers))
                others = luck.choices(range(max(hints) + 1), k=luck.randint(0, 2))
                numbers[start : start + luck.randint(0, 2)] = others
    assert proofs > 20


@pytest.mark.parametrize(
    ("proof", "hints", "expected"),
    [
        (b"1 0 0", {4: [0, 1], 5: [4, 2, 3]}, True),
        (b"1 0 0", {5: [4, 2, 3]}, False),  # The lemma is not confirmed.
        (b"1 0 0", {4: [4], 5: [4, 2, 3]}, False),  # It is its own hint.
        (b"1 0 0", {4: [0], 5: [4, 2, 3]}, False),  # There is no conflict.
        (b"1 0 0", {4: [0, 1], 5: [0, 2, 3]}, False),  # The clause 0 is no unit.
        (b"1 0 0", {4: [0, 1], 5: [4, -2, -1]}, False),
        (b"1 0", {4: [0, 1], 5: [4, 2, 3]}, False),
        (b"d 1 0 0", {4: [0, 1], 5: [4, 2, 3]}, False),
        (b"0 1 0 0", {5: [0, 1], 6: [5, 2, 3]}, False),  # Only the first empty clause counts.
    ],
)
def test_spoiled_hints(proof, hints, expected):
    assert confirmed(SQUARE, proof, hints) == expected


def test_hints_do_not_excuse_an_unreadable_end():
    with pytest.raises(FaultError, match="cannot be read"):
        confirmed(SQUARE, b"1 0 0 x", {4: [0, 1], 5: [4, 2, 3]})


def test_the_search_confirms_just_the_proofs_that_pass_without_it():
    luck, seen = random.Random(3), Counter()
    for _ in range(2000):
        formula = [random_clause(luck, 5, (1, 2, 2, 3, 3, 3)) for _ in range(luck.randint(2, 20))]
        clauses, lines = list(formula), []
        for _ in range(luck.randint(0, 12)):
            if luck.random() < 0.35:
                lines.append(line(luck.choice(clauses), deletes=True))
            else:
                clauses.append(random_clause(luck, 7, (1, 1, 2, 2, 3)))
                lines.append(line(clauses[-1]))
        proof = luck.choice((as_text, as_binary))([*lines, "0"])
        plainly = outcome(formula, proof)
        assert confirmed(formula, proof, found_hints(formula, proof)) == (plainly == "refuted")
        seen[plainly] += 1
    assert min(seen[kind] for kind in ("refuted", "unchecked", "wrong")) > 15


@pytest.mark.parametrize("seed", range(3))
def test_the_search_needs_the_same_lemmas_as_the_referee(seed, monkeypatch):
    monkeypatch.setattr(search, "HINTS_PER_TICK", 50)
    luck = random.Random(seed)
    formula = [random_clause(luck, 110, (3,)) for _ in range(640)]
    proof = as_text(cadical_proof(formula))
    plain = Refutation(quiet)
    assert plain.check(formula, drat.steps_in(proof))
    needed = [n for n, is_needed in enumerate(plain.propagator.needed) if is_needed]
    hints = found_hints(formula, proof)
    assert sorted(hints)[:-1] == [n for n in needed if n >= len(formula)]
    assert confirmed(formula, proof, hints)


@pytest.mark.parametrize("literal", [2**31 - 1, -(2**31), 10**30, "x"])
def test_the_search_gives_up_on_literals_that_it_cannot_hold(literal):
    assert found_hints(SQUARE, f"1 {literal} 0 1 0 0".encode()) == {}


def test_bad_hints_leave_the_outcome_to_the_plain_check():
    def check(proof):
        return drat.check_drat(SQUARE, None, proof, quiet, lambda *_: {4: [9], 5: [0]})

    assert check(b"1 0 0") == []
    assert check(b"3 0 -3 1 0 0") == [drat.NEEDS_RAT]
    with pytest.raises(FaultError):
        check(b"0")


def test_hints_alone_decide_a_long_proof(every_proof_is_long, monkeypatch):
    monkeypatch.setattr(Refutation, "check", lambda *_: False)
    for game in (
        synth.Trick(8, 2, rotations=2, face_down=True),
        synth.load_game("intruder", deck=7, hand=4, given=2),
    ):
        assert synth.solve(game, engine="sat").verdict == "impossible"


def test_a_search_that_cannot_load_changes_no_verdict(every_proof_is_long, monkeypatch):
    monkeypatch.setattr(checking, "_find_hints", deferred("synth.search.hints.missing:find_hints"))
    assert (
        synth.solve(synth.load_game("intruder", deck=7, hand=4, given=2), engine="sat").verdict
        == "impossible"
    )


def test_a_short_proof_starts_no_child(monkeypatch):
    monkeypatch.delattr(checking, "in_child")
    assert checking.hints_for(SQUARE, b"1 0 0", Watch()) == {}


@pytest.mark.parametrize("stop", [OutOfTimeError, KeyboardInterrupt])
def test_the_search_reports_progress_and_can_be_stopped(stop, every_proof_is_long):
    def progress(doing, done, total):
        if doing == search.DOING:
            raise stop

    with pytest.raises(stop):
        checking.hints_for(SQUARE, b"1 0 0", Watch(None, progress))
