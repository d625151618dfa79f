"""Grids of limits as papers print them."""

import csv
import shutil
import subprocess
from math import factorial
from pathlib import Path

import pytest

import synth
from synth.printing.closed_forms import closed_form
from synth.printing.markup import Section, as_latex
from synth.printing.pivot import AXES, LimitEntry, Pivot


def test_a_b_file(cli):
    assert cli("limit --hand 2..7 --format bfile").out == "2 3\n3 8\n4 27\n5 124\n6 725\n7 5046\n"
    assert cli("limit --hand 2..4 --hidden 2 --format bfile").out == "3 4\n4 7\n"
    assert cli("limit --hand 3 --rotations 1..2 --format bfile").out == "1 8\n2 26\n"


@pytest.mark.parametrize(
    "stop", [LimitEntry({"hand": 4}, 95, 97), LimitEntry({"hand": 4}, 9, 9, trusted=True)]
)
def test_a_b_file_stops_before_what_is_not_proved(stop):
    pivot = Pivot([LimitEntry({"hand": 3}, 16, 16), stop, LimitEntry({"hand": 5}, 700, 700)])
    assert pivot.written("bfile") == "3 16\n"
    assert ("95..97" if stop.lower == 95 else "9 unchecked") in pivot.written("csv")


def test_some_option_must_be_left_to_run_across():
    with pytest.raises(synth.SynthError, match="none to run across"):
        Pivot([LimitEntry({"hand": 3}, 8, 8)], rows=AXES)


def test_lists_and_the_choice_of_rows_and_columns(cli):
    options = "--hand 3,4 --layout row,circle,pile --hidden 1..3 --hide none"
    rows = list(csv.reader(cli(f"limit {options} --format csv").out.splitlines()))
    assert rows[0] == ["layout", "hidden", "hand 3", "hand 4"]
    assert ["circle", "1", "5", "11"] in rows and ["row", "3", "", "5"] in rows
    printed = cli(f"limit {options} --format markdown --rows hand --columns layout").out
    assert printed.count("**Largest decks: hidden") == 3 and r"| 4 | 27\* | 11\* | 7\* |" in printed
    assert "Every display is used" in printed and "tight" not in cli("limit --hand 3").out
    assert cli("limit --hand 2 --face-down false,true --format csv").out.endswith("3,4\n")
    assert cli("limit --hand 3 --hide 1,3 --json").json["trick"]["hide"] == "ends"
    assert "did you mean 'layout'" in cli("limit --hand 3..4 --rows layuot").err
    assert "did you mean 'circle'" in cli("limit --hand 3 --layout row,circel").err


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ({}, "n! + n - 1"),
        ({"jokers": 2}, "n! + n - 3"),
        ({"secret": 2}, "n!/2 + n - 1"),
        ({"chooser": "audience"}, "(n-1)! + n - 1"),
        ({"layout": "pile"}, "2n - 1"),
        ({"hidden": 2}, None),
    ],
)
def test_conjectures(options, formula):
    found = synth.limit_grid(hand=range(3, 8), **options).conjectures
    assert [(c["formula"], c["hands"]) for c in found] == [(formula, [3, 7])] * bool(formula)


def test_a_conjecture_states_only_the_range_that_fits():
    values = {n: factorial(n) + n for n in range(2, 8)}
    assert closed_form(values | {2: 0}) == ("n! + n", 3, 7)
    assert closed_form(values | {5: 0}) is None and closed_form({3: 9, 4: 28}) is None


def test_latex_is_cut_to_fit_the_page(tmp_path):
    wide = synth.limit_grid(hand=range(2, 41), layout=["row", "circle"]).table("latex")
    rows = [["x_" * 60, "手 & " * 30, str(10**n)] for n in range(45)]
    long = "\n".join(as_latex("%", [Section("$", ["a", "b", "c"], rows, range(2, 3))]))
    assert wide.count(r"\toprule") > 3 and long.count(r"\toprule") > 3
    if shutil.which("pdflatex"):
        text = (
            rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{{}}{wide}{long}"
            + "\n"
        )
        Path(tmp_path, "t.tex").write_text(text + r"\end{document}")
        log = subprocess.check_output(
            ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, stdin=subprocess.DEVNULL
        )
        assert b"Overfull" not in log and b"too large" not in log
