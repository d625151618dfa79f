"""Printed proofs: their arithmetic is redone, and their LaTeX is compiled."""

import re
import subprocess
from fractions import Fraction
from math import comb, factorial

import pytest
from card_games import Announced
from ordered_games import NotHighest, NotRising, TakenAway
from programs import installed

import synth
from synth import Trick
from synth.printing.prose import CLOSES, OPENS

RESULTS = {
    "classic": lambda: synth.limit(5),
    "a run": lambda: synth.limit(6, hide="1..-2"),
    "one place": lambda: synth.limit(5, hide="middle", secret=2),
    "two hidden": lambda: synth.limit(6, hidden=2, layout="inline", rotations=2),
    "audience": lambda: synth.limit(5, chooser="audience", guesses=2, layout="necklace"),
    "heckler": lambda: synth.limit(4, swaps=1),
    "copies": lambda: synth.limit(4, copies=2, secret=2),
    "jokers": lambda: synth.limit(4, jokers=1),
    "one deck": lambda: synth.prove(Trick(125, 5)),
    "order": lambda: synth.limit(NotRising, hand=5),
    "a run of a game": lambda: synth.limit(NotHighest, hand=4),
    "suits": lambda: synth.prove(Announced(hand=3, suits=4).with_deck(25)),
    "shared guesses": lambda: synth.prove(TakenAway(hand=4).with_deck(27)),
}


def holds(formula):
    text = re.sub(r"(?<=\d),(?=\d{3})", "", formula).replace("^", "**").replace(" = ", " == ")
    text = re.sub(r"(\d+)!", r"factorial(\1)", text)
    text = re.sub(r"/(\d+)", r"/Fraction(\1)", text)
    return eval(text, {"C": comb, "factorial": factorial, "Fraction": Fraction})


@pytest.mark.parametrize("name", RESULTS)
def test_every_equation_and_inequality_of_a_proof_is_true(name):
    [theorem] = RESULTS[name]().theorems()
    texts = []
    for part in theorem.proof:
        texts += [part] if isinstance(part, str) else [cell for row in part.rows for cell in row]
    formulas = re.findall(f"{OPENS}(.*?){CLOSES}", " ".join(texts))
    relations = [formula for formula in formulas if re.search("[=<>]", formula)]
    assert relations and all(map(holds, relations))
    assert "The evidence is" not in " ".join(texts)


def test_the_proof_of_605(cli):
    text = cli("limit --hand 6 --hide 1..-2 --explain").out
    assert "if and only if d <= 605" in text
    assert "600/5 = 120" in text and "601/5 > 120" in text
    assert "Take the hands that hold the highest card of the deck." in text


def test_large_evidence_is_named_with_the_command_that_rechecks_it(cli):
    text = cli("limit --hand 4 --hide ends --explain -o ends.json").out
    assert "a table with a move for each situation" in text
    command = re.search(r"synth (verify \S+) rechecks it", text)[1]
    assert cli(command).status == 0


def test_an_open_limit_claims_no_more_than_its_bounds():
    result = synth.limit(5, face_down=True, time_limit=0.5)
    assert result.lower < result.upper
    assert (
        f"A strategy exists if d <= {result.lower:,}. None exists if d > {result.upper:,}."
        in result.proof()
    )


@pytest.mark.parametrize(
    "packages", ["", r"\usepackage{amsmath,amsthm}\newtheorem{theorem}{Theorem}"]
)
def test_the_latex_compiles_as_it_is(packages, tmp_path):
    proofs = "".join(find().proof("latex") for find in RESULTS.values())
    assert proofs.count(r"\begin{theorem}") == proofs.count(r"\begin{proof}") == len(RESULTS)
    document = rf"\documentclass{{article}}{packages}\begin{{document}}{proofs}\end{{document}}"
    (tmp_path / "t.tex").write_text(document)
    command = [installed("pdflatex"), "-halt-on-error", "t.tex"]
    assert b"Output written" in subprocess.check_output(
        command, cwd=tmp_path, stdin=subprocess.DEVNULL
    )


def test_a_report_explains_itself(tmp_path):
    grid = {
        "hand": "3..4",
        "layout": ["row", "circle"],
        "guesses": [1, 2],
        "hide": ["none", "lowest"],
    }
    synth.report(synth.sweep({"command": "limit", "grid": grid}, tmp_path).output)
    page = (tmp_path / "report.html").read_text()
    assert "An assistant hides one" in page and "a mirrored one differs" in page
    assert 'href="CHECKING.md"' in page
    assert "guesses 1" not in page and "hide none" not in page
    anchors = re.findall(r'href="#([^"]+)"', page)
    assert len(anchors) == 16
    for anchor in anchors:
        proof = page.partition(f'id="{anchor}"')[2]
        before, link = re.match(r'(.*?)href="(evidence/[^"]+)"', proof, re.DOTALL).groups()
        assert before.count("Theorem.") == 1 and (tmp_path / link).is_file()
