"""The check of DRAT proofs accepts only what follows by unit propagation."""

import json
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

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
from synth.errors import OutOfTimeError


def follows_plainly(clauses, lemma):
    false = set(lemma)
    while not any(-literal in false for literal in false):
        left = [set(clause) - false for clause in clauses]
        if not all(left):
            return True
        forced = {-min(rest) for rest in left if len(rest) == 1} - false
        if not forced:
            return False
        false |= forced
    return True


def test_no_random_proof_refutes_a_satisfiable_formula():
    luck, seen = random.Random(1), Counter()
    for _ in range(4000):
        formula = [random_clause(luck, 5, (1, 2, 2, 3, 3, 3)) for _ in range(luck.randint(2, 14))]
        clauses, lines = list(formula), []
        for _ in range(luck.randint(0, 12)):
            if luck.random() < 0.35:
                lines.append(line(luck.choice(clauses), deletes=True))
            else:
                clauses.append(random_clause(luck, 7, (1, 1, 2, 2, 3)))
                lines.append(line(clauses[-1]))
        found = outcome(formula, luck.choice((as_text, as_binary))([*lines, "0"]))
        assert found != "refuted" or not satisfiable(formula, 5), (formula, lines)
        seen[found] += 1
    assert min(seen[kind] for kind in ("refuted", "unchecked", "wrong")) > 30


def test_a_proof_passes_if_each_lemma_follows_by_plain_propagation():
    luck, refuted = random.Random(2), 0
    for _ in range(150):
        formula = [random_clause(luck, 6, (3, 3, 4)) for _ in range(55)]
        clauses, lines = list(formula), []
        for _ in range(60):
            lemma = random_clause(luck, 6, (1, 2, 2, 3))
            if follows_plainly(clauses, lemma):
                clauses.append(lemma)
                lines.append(line(lemma))
            elif luck.random() < 0.2:
                lines.append(line(clauses.pop(luck.randrange(len(clauses))), deletes=True))
        if follows_plainly(clauses, []):
            assert outcome(formula, as_text([*lines, "0"])) == "refuted", (formula, lines)
            refuted += 1
    assert refuted > 30


def test_cadicals_proofs_pass_and_no_mutation_refutes_a_satisfiable_formula():
    luck, proofs = random.Random(3), 0
    for _ in range(40):
        formula = [random_clause(luck, 9, (3,)) for _ in range(75)]
        lines = cadical_proof(formula)
        if lines is None:
            continue
        proofs += 1
        assert outcome(formula, as_text(lines)) == outcome(formula, as_binary(lines)) == "refuted"
        while cadical_proof(formula):
            formula.pop(luck.randrange(len(formula)))
        assert satisfiable(formula, 9)
        for _ in range(20):
            assert outcome(formula, as_text(lines)) != "refuted", (formula, lines)
            extra = line(random_clause(luck, 11, (1, 2)))
            deletion = line(luck.choice(formula), deletes=True)
            lines.insert(luck.randrange(len(lines)), luck.choice((extra, deletion)))
    assert proofs > 20


@pytest.mark.parametrize("seed", range(4))
def test_longer_proofs_of_cadical_pass(seed):
    luck = random.Random(seed)
    formula = [random_clause(luck, 110, (3,)) for _ in range(640)]
    assert outcome(formula, as_text(cadical_proof(formula))) == "refuted"


@pytest.mark.parametrize(
    ("proof", "expected"),
    [
        (b"1 0\n0\n", "refuted"),
        (b"\xef\xbb\xbfc a comment\r\n1\r\n1 0 0", "refuted"),
        (b"3 -3 0\nd 7 8 0\nd 0\n1 0\n0\n", "refuted"),
        (b"1 99999999999999999999999999 0\n1 0\n0\n", "refuted"),
        (b"3 0\n1 0\n0\n", "refuted"),  # Nothing needs the first lemma.
        (b"0\n", "wrong"),
        (b"", "wrong"),
        (b"1 0\n", "wrong"),
        (b"0\n1 0\n0\n", "wrong"),
        (b"d 2 1 0\n1 0\n0\n", "wrong"),
        (b"1 0\n0\n2", "wrong"),
        (b"1 d 0\n0\n", "wrong"),
        (b"1 0\nx 0\n0\n", "wrong"),
        (b"9" * 5000 + b" 0\n1 0\n0\n", "wrong"),
        (b"a\x02\0a\0", "refuted"),
        (b"a\x01\0a\x02\0a\0", "wrong"),
        (b"a\x82\0a\0", "wrong"),
        (b"a" + b"\x82" * 99 + b"\x01\0a\x02\0a\0", "wrong"),
        (b"x\x02\0a\0", "wrong"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_odd_proofs(proof, expected):
    assert outcome(SQUARE, proof) == expected


def test_a_true_proof_with_a_rat_step_is_unchecked():
    assert outcome(SQUARE, b"3 0\n-3 1 0\n0\n") == "unchecked"


def test_the_check_reports_progress_and_can_be_stopped():
    pigeons = [[4 * pigeon + hole for hole in range(1, 5)] for pigeon in range(5)]
    apart = [[-a, -b] for hole in zip(*pigeons, strict=True) for a, b in combinations(hole, 2)]

    def tick(doing, done, total):
        if doing == "checking the DRAT proof" and done > total / 2:
            raise OutOfTimeError("stopped")

    with pytest.raises(OutOfTimeError):
        outcome(pigeons + apart, as_text(cadical_proof(pigeons + apart)), tick)


COINS = {"game": {"name": "coins", "set": {"n": 4}}, "general": True}
DECK_16 = {"trick": {"deck": 16, "hand": 3, "face_down": True}}


def forge(subject, fresh):
    """Five lines that pass if a literal outlives its reason, and RAT steps are allowed."""
    lines = [f"-{fresh}", f"{fresh + 1} {fresh}", f"d {fresh + 1} {fresh}", f"-{fresh + 1}", ""]
    Path("p.drat").write_text("".join(f"{step} 0\n" for step in lines))
    return {**subject, "claim": "impossible", "drat": "p.drat"}


def save(body):
    Path("c.json").write_text(json.dumps({"format": "synth-certificate", "version": 1, **body}))


@pytest.mark.parametrize(("subject", "fresh"), [(COINS, 129), (DECK_16, 4606)])
def test_five_lines_do_not_refute_a_game_that_has_a_strategy(subject, fresh, cli):
    save(forge(subject, fresh))
    ran = cli("verify c.json --json")
    assert ran.status == 3
    assert ran.json["valid"] is None and "drat-trim" in ran.json["trusted"][0]


def test_nor_do_they_as_one_case_of_a_limit(cli):
    save({"game": {"name": "coins", "set": {}}, "claim": "cases", "cases": [forge(COINS, 129)]})
    assert cli("verify c.json").status == 3


def test_an_unchecked_proof_of_our_own_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(drat.Refutation, "check", lambda *_: False)
    trick = synth.Trick(8, 2, rotations=2, face_down=True)
    for decision in (
        synth.solve(trick, engine="sat"),
        synth.prove(synth.load_game("intruder", deck=7, hand=4, given=2)),
    ):
        assert decision.verdict == "unknown" and "drat-trim" in decision.reason
        assert decision.certificate is None
    assert synth.limit("intruder", deck=range(6, 8), hand=4, given=2).unknown == [7]


def test_running_out_of_time_in_the_check_leaves_a_case_of_a_limit_unknown():
    def progress(doing, done, total):
        if doing == "checking the DRAT proof":
            raise OutOfTimeError("the time limit ran out")

    limit = synth.limit("intruder", deck=range(6, 8), hand=4, given=2, progress=progress)
    assert (limit.possible, limit.impossible, limit.unknown) == ([6], [], [7])
