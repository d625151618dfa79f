"""Grids of limits as papers print them."""

import csv
import json
import re
import shutil
import subprocess
from math import factorial
from pathlib import Path

import pytest
from places import ALL_SAMPLES
from programs import installed

import synth
from synth.errors import CrashError
from synth.files.disk import digest_of
from synth.files.sweep_records import Cell
from synth.printing.closed_forms import closed_forms
from synth.printing.entries import LimitEntry, VerdictEntry
from synth.printing.latex import as_latex, as_mathematics, in_latex
from synth.printing.markup import Section
from synth.printing.pivot import AXES, Pivot
from synth.rules.game import Verdict
from synth.sweeps.titles import title_for


def test_a_b_file(cli):
    assert cli("limit --hand 2..7 --format bfile").out == "2 3\n3 8\n4 27\n5 124\n6 725\n7 5046\n"
    assert cli("limit --hand 2..4 --hidden 2 --format bfile").out == "3 4\n4 7\n"
    assert cli("limit --hand 3 --rotations 1..2 --format bfile").out == "1 8\n2 26\n"


@pytest.mark.parametrize(
    "stop", [LimitEntry({"hand": 4}, 95, 97), LimitEntry({"hand": 4}, 9, 9, trusted=True)]
)
def test_a_b_file_stops_before_what_is_not_proved(stop):
    pivot = Pivot([LimitEntry({"hand": 3}, 16, 16), stop, LimitEntry({"hand": 5}, 700, 700)])
    with pytest.warns(UserWarning, match="leaves out 2 cells.*hand 4 has no proved value"):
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
    assert printed.count("**Largest decks: ") == 3 and r"| 4 | 27\* | 11\* | 7\* |" in printed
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
def test_formulas_in_json(options, formula):
    found = synth.limit_grid(hand=range(3, 8), **options).conjectures
    hands, proved = ([3, 12], False) if "jokers" in options else ([2, 7], True)
    stated = [(each["formula"], each["hands"], each["proved"]) for each in found]
    assert stated == [(formula, hands, proved)] * bool(formula)


def test_a_conjecture_states_only_the_range_that_fits():
    values = {n: factorial(n) + n for n in range(2, 8)}
    form = next(closed_forms(values | {2: 0}))
    assert (form.formula, form.first, form.last) == ("n! + n", 3, 7)
    assert [*closed_forms(values | {5: 0}), *closed_forms({3: 9, 4: 28})] == []


def test_latex_is_cut_to_fit_the_page(tmp_path):
    wide = synth.limit_grid(hand=range(2, 41), layout=["row", "circle"]).table("latex")
    rows = [["x_" * 60, "手 & " * 30, str(10**n)] for n in range(45)]
    long = "\n".join(as_latex("%", [Section("$", ["a", "b", "c"], rows, range(2, 3))]))
    assert wide.count(r"\toprule") > 3 and long.count(r"\toprule") > 3
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}{}"
    Path(tmp_path, "t.tex").write_text(f"{start}{wide}{long}\n" + r"\end{document}")
    command = [installed("pdflatex"), "-halt-on-error", "t.tex"]
    log = subprocess.check_output(command, cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert b"Overfull" not in log and b"too large" not in log


def test_a_b_file_with_a_gap_warns(cli):
    printed = cli("limit --hand 3,5,7 --format bfile")
    assert printed.out == "3 8\n"
    assert "leaves out 2 cells" in printed.err and "hand 4 is not in the grid" in printed.err
    assert "Warning" not in cli("limit --hand 2..4 --hidden 2 --format bfile").err


def test_a_b_file_of_several_rows_is_refused_before_the_work(cli, monkeypatch):
    monkeypatch.setattr("synth.cli.limit_grid.limit_grid", None)
    printed = cli("limit --hand 3..5 --layout row,circle --hidden 1,2 --format bfile")
    assert (printed.status, printed.out) == (2, "")
    assert "as in --layout row --hidden 1" in printed.err


def test_only_the_very_trick_of_a_theorem_is_credited(cli):
    grid = synth.limit_grid(hand=range(3, 6), guesses=[1, 2], secret=[1, 2])
    same_formula = [each for each in grid.conjectures if each["formula"] == "n! + n - 1"]
    assert [each["options"] for each in same_formula] == [{}, {"secret": 2, "guesses": 2}]
    assert "Kleber" in same_formula[0]["source"]
    assert sum(each["source"] is not None for each in grid.conjectures) == 1
    printed = cli("limit --hand 3..5 --layout row,circle --hide none").out
    assert "Theorem for layout row (M. Kleber" in printed
    assert "Theorem for layout circle:" in printed


def test_values_that_contradict_a_theorem_are_refused():
    values = {n: factorial(n) + n for n in range(3, 7)}
    pivot = Pivot([LimitEntry({"hand": n}, deck, deck) for n, deck in values.items()])
    with pytest.raises(CrashError, match="contradicts the limit for hand 3"):
        pivot.conjectures()


@pytest.mark.parametrize(
    ("formula", "mathematics"),
    [
        ("2^(n-1) (n-1)! + n - 1", r"$2^{n-1}\,(n-1)! + n - 1$"),
        ("3 n n!/2 - n", r"$3\,n\,n!/2 - n$"),
        ("3 2^(n-1) n!", r"$3\cdot2^{n-1}\,n!$"),
        ("n^2 + 2n", "$n^2 + 2n$"),
    ],
)
def test_formulas_are_mathematics(formula, mathematics):
    assert as_mathematics(formula) == mathematics


def test_text_forms_no_ligature():
    assert in_latex("use --jobs, 1\N{EN DASH}2 ?`") == "use -{}-jobs, 1--2 ?{}`"


def test_notes_stand_inside_their_float():
    grid = synth.limit_grid(hand=range(3, 6), rotations=2)
    before, after = grid.table("latex").split(r"\end{table}")
    assert r"$2^{n-1}\,n! + n - 1$" in before and "Every display" in before and not after.strip()
    assert "2<sup><var>n</var>&minus;1</sup>" in grid._repr_html_()


def test_the_users_text_in_a_formulas_note_stays_text():
    values = {n: factorial(n) for n in range(3, 7)}
    entries = [
        LimitEntry({"n_": n, "k": label}, deck, deck)
        for n, deck in values.items()
        for label in ("$<i>^", "=1+1")
    ]
    pivot = Pivot(entries, game="G")
    assert r"for k \$\textless{}i\textgreater{}\textasciicircum{}: $n!$" in pivot.written("latex")
    assert r"tested for n\_ $n$" in pivot.written("latex")
    assert r"for k \$&lt;i&gt;^: n!" in pivot.written("markdown")
    assert "\n'=1+1,6," in pivot.written("csv")


def test_each_float_has_its_own_caption_and_label():
    rows = [[str(number), "1"] for number in range(100)]
    sections = [Section(title, ["a", "b"], rows, range(1, 2), ("Note.",)) for title in ("é", "%")]
    text = "\n".join(as_latex("", sections))
    captions = re.findall(r"\\caption\{(.*)\}\\label", text)
    labels = re.findall(r"\\label\{([a-z0-9:-]+)\}", text)
    assert len(set(captions)) == len(set(labels)) == text.count(r"\begin{table}") == 6
    assert text.count("Note.") == 6
    assert re.findall(r"^(\d+) & 1", text, re.MULTILINE) == [row[0] for row in rows] * 2


def test_a_label_outlasts_a_better_bound():
    def label(hand, upper):
        text = Pivot([LimitEntry({"hand": hand}, 90, upper)]).written("latex")
        return re.search(r"\\label\{.*?\}", text)[0]

    assert label(4, 99) == label(4, 97) != label(5, 97)


def test_a_table_is_split_only_when_it_must_be_and_then_evenly():
    def panels(last_hand):
        text = synth.limit_grid(hand=range(2, last_hand + 1), layout=["row", "circle"])
        text = text.table("latex")
        assert text.count(r"\begin{table}") == 1
        return [len(columns) for columns in re.findall(r"@\{\}l(r+)@", text)]

    assert panels(10) == [9]
    assert len(panels(12)) == 2 and min(panels(12)) > 2


def test_numbers_in_csv_are_plain(cli):
    assert cli("limit --hand 18 --format csv").out == "hand 18\n6402373705728017\n"
    entries = [LimitEntry({"hand": 3, "k": k}, 8, 8) for k in (-3, 10**17, "-x")]
    text = Pivot(entries, columns="hand", game="G").written("csv")
    assert text == f"k,hand 3\n-3,8\n{10**17},8\n'-x,8\n"


def test_verdicts_get_the_same_tables(cli):
    line = "limit --game coins --set n=1..4"
    assert cli(f"{line} --format csv").out == (
        "n 1,n 2,n 3,n 4\npossible,possible,impossible,possible\n"
    )
    assert cli(f"{line} --format bfile").out == "1 1\n2 1\n3 0\n4 1\n"
    assert re.search(r"\n3 +impossible\n", cli(f"{line} --rows n").out)
    assert "unknown option for --rows" in cli(f"{line} --rows m").err
    result = synth.limit("coins", n=range(2, 4))
    assert r"\caption{Verdicts for coins}" in result.table("latex")
    assert "| verdict | possible | impossible |" in result.table()
    frame = result.to_pandas()
    assert list(frame["n"]) == [2, 3] and list(frame["verdict"]) == ["possible", "impossible"]


def test_a_case_that_was_not_tried_is_unknown_in_the_tables():
    result = synth.limit("coins", n=range(2, 4), time_limit=1e-9)
    assert result.table("csv") == "n 2,n 3\nunknown,unknown\n"
    assert list(result.to_pandas()["verdict"]) == ["unknown", "unknown"]


def test_an_unchecked_verdict_is_marked_and_is_no_term():
    pivot = Pivot([VerdictEntry({"n": 1}, Verdict.IMPOSSIBLE, trusted=True)], game="G")
    assert "impossible†" in pivot.written("markdown") and "unchecked" in pivot.written("csv")
    with pytest.warns(UserWarning, match="n 1 has no proved value"):
        assert not pivot.written("bfile")


def test_a_report_says_what_was_asked_and_how_to_read_it(cli):
    Path("s.toml").write_text(
        'command = "limit"\n[[grid]]\nhand = 3\ncopies = [1, 2]\n'
        '[[grid]]\ngame = "coins"\nn = "2..3"'
    )
    cli("sweep s.toml -o out --report")
    page = Path("out/report.md").read_text()
    assert page.startswith(
        "# Largest decks and verdicts for Cheney's trick and coins: "
        "hand 3; all cards different or copies 2; n 2, 3\n"
    )
    assert "leads to its proof" in page and "a deck counts faces" in page
    assert "a deck counts faces" in Path("out/report.tex").read_text()
    assert cli("report out --format bfile --sequence coins").out == "2 1\n3 0\n"
    assert "did you mean 'coins'" in cli("report out --format bfile --sequence coin").err
    assert "give --format bfile" in cli("report out --sequence coins").err


def test_a_sweep_of_cases_prints_their_verdicts(tmp_path):
    synth.sweep({"command": "limit", "game": "coins", "n": "2..3"}, tmp_path)
    assert synth.report(tmp_path, format="csv").text == "n 2,n 3\npossible,impossible\n"


def test_a_title_stays_short():
    cells = [Cell("prove", {"hand": 3, "deck": deck}, None) for deck in range(4, 400, 2)]
    assert title_for(cells) == "Verdicts for Cheney's trick: hand 3; deck 4, 6, ..., 398"
    wordy = Cell("solve", {"game": "a.py:G", "set": {"word": "x" * 200, "n": 1}}, None)
    assert title_for([wordy]) == "Strategies for G, by word and n"


@pytest.fixture
def released(tmp_path):
    """A sweep and its report, as release 0.1.0 wrote them."""
    return shutil.copytree(ALL_SAMPLES / "report", tmp_path / "report")


def test_an_earlier_report_is_named_and_its_cells_are_checked(released):
    assert ",'" in (released / "results.csv").read_text()
    assert "Conjecture" in (released / "report.tex").read_text()
    result = synth.verify(released)
    assert result.valid is None and result.without_evidence == []
    assert all("run `synth report` again" in gap for gap in result.trusted)
    synth.report(released)
    result = synth.verify(released)
    assert result.valid is True and len(result.explanation) == 1


@pytest.mark.parametrize("name", ["report.html", "report.md", "report.tex", "results.csv"])
def test_a_forgery_in_the_released_form_does_not_verify(released, name):
    text = (released / name).read_text()
    forged = text.replace("728,017", "728,018").replace("'6402373705728017", "'6402373705728018")
    assert forged != text
    (released / name).write_text(forged)
    index = json.loads((released / "sweep.json").read_text())
    index["files"][name] = digest_of(released / name)
    (released / "sweep.json").write_text(json.dumps(index))
    assert synth.verify(released).valid is not True
