"""`limit`, `sweep` and `report` on card games, as a user meets them."""

import json
import re

import card_games
import pytest
from card_games import Announced, Cheney, Heckled, MissingSuit

import synth
from synth.errors import Interrupted, SynthError
from synth.files.sweep_folder import read_records
from synth.rules import card_game
from synth.rules.guard.loading import game_class

HECKLED = f"{card_games.__file__}:Heckled"
ANNOUNCED = f"{card_games.__file__}:Announced"


class Named(Cheney):
    def __init__(self, my_label, n, lower=0):
        self.hand = n


@pytest.fixture
def run(cli):
    """Run a command, and return its exit status and what it printed."""

    def run(line):
        outcome = cli(line)
        return outcome.status, outcome.out + outcome.err

    return run


def test_one_limit_has_the_keys_of_a_tricks_and_is_saved(run):
    status, text = run(f"limit --game {HECKLED} --set hand=4 --json -o limit.json")
    result = json.loads(text.splitlines()[0])
    assert (status, result["max_deck"]) == (0, 7)
    assert result.keys() ^ synth.limit(3).to_json().keys() == {"game", "trick"}
    assert run(f"verify limit.json --game {HECKLED}")[0] == 0


def test_each_way_to_name_a_card_game_gives_its_limit():
    assert synth.limit(Heckled, hand=4).max_deck == 7
    assert synth.limit(HECKLED, hand=4, deck=None).max_deck == 7
    assert synth.limit(hand=Heckled(4), start=None).max_deck == 7


@pytest.mark.parametrize(
    ("game", "keywords", "complaint"),
    [
        (Cheney(3).with_deck(5), {}, "leave out with_deck"),
        (synth.load_game("coins", n=2), {}, "needs its class"),
        (Cheney(3), {"hand": 4}, "takes no 'hand'"),
        (Cheney(3), {"start": "gap"}, "--from gap is not a whole strategy for Cheney"),
        (Cheney, {"hands": 4}, "unknown --set"),
        (Cheney, {}, "needs --set hand"),
        (Cheney, {"hand": 3, "deck": 5}, "give a range"),
        (Cheney, {"hand": [2, 3], "output": "x.json"}, "one limit"),
        ("added", {"k": [1, 2]}, "give the decks"),
    ],
)
def test_bad_arguments_are_named(game, keywords, complaint):
    with pytest.raises(SynthError, match=complaint):
        synth.limit(game, **keywords)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (f"--game {HECKLED} --set hand=3..4 --rows suits", "unknown option for --rows"),
        (f"--game {HECKLED} --set hand=2..3 --deck 3..4 --format bfile", "one sequence"),
        ("--game coins --set n=1..2 --deck 3..4", "is for Cheney's trick"),
        ("--hand 3 --deck 3..4", "leave out --deck"),
    ],
)
def test_bad_options_are_named(line, complaint, run):
    status, text = run(f"limit {line}")
    assert status == 2
    assert complaint in text


@pytest.mark.parametrize("format", ["csv", "markdown", "latex", "bfile"])
def test_a_card_game_prints_the_grid_of_the_same_trick(format):
    ours = synth.limit(Cheney, hand=range(2, 5)).table(format)
    tricks = synth.limit_grid(hand=range(2, 5)).table(format)
    # A table is labelled by its title, and nobody has proved a theorem about the user's own class.
    ours = re.sub(r" for Cheney|\\label\{.*?\}", "", ours)
    tricks = re.sub(r"\\label\{.*?\}", "", tricks)
    assert re.split("Proved|Theorem", ours)[0] == re.split("Theorem", tricks)[0]


def test_ranges_and_lists_on_the_command_line(run):
    assert run(f"limit --game {HECKLED} --set hand=4..5 --format bfile")[1].startswith(
        "4 7\n5 14\n"
    )
    line = f"limit --game {ANNOUNCED} --set suits=1,2 --set hand=2..3 --format csv"
    assert run(line)[1].startswith("suits,hand 2,hand 3\n1,3,8\n2,4,13\n")
    assert run(f"{line} --columns suits")[1].startswith("hand,suits 1,suits 2\n2,3,4\n3,8,13\n")


def test_settings_have_any_names_and_text_stays_text():
    grid = synth.limit(Named, my_label="<b>_&*", n=range(2, 5), lower=5)
    assert grid.conjectures[0]["formula"] == "n! + n - 1"
    assert "my_label &lt;b&gt;_&amp;*" in grid._repr_html_()
    assert r"my\_label &lt;b&gt;\_&amp;\*" in grid.table("markdown")
    assert r"my\_label \textless{}b\textgreater{}\_\&{*}" in grid.table("latex")
    frame = grid.to_pandas()
    assert (list(frame["set.lower"]), list(frame["lower"])) == ([5, 5, 5], [3, 8, 27])
    odd = synth.limit(Named, my_label=[len, {"a": 1}, "=1"], n=2)
    assert json.loads(json.dumps(odd.to_json()))["axes"] == {"my_label": ["len", "{'a': 1}", "=1"]}


def test_a_cell_in_which_every_deck_works_says_so():
    grid = synth.limit(MissingSuit, seats=[2])
    assert grid.exit_status == 0
    assert "∞: every deck works." in grid.table("markdown")
    assert r"$\infty$" in grid.table("latex")
    assert grid.table("csv") == "seats 2\nunbounded\n"
    with pytest.warns(UserWarning, match="seats 2 has no proved value"):
        assert not grid.table("bfile")


def test_a_grid_that_is_stopped_keeps_its_cells():
    assert synth.limit(Announced, hand=[3, 4], suits=2, time_limit=1e-6).exit_status == 3

    def press_ctrl_c(stage, done, total):
        if (stage, done) == ("going through the grid", 1):
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        synth.limit(Cheney, hand=range(2, 5), progress=press_ctrl_c)
    assert stopped.value.result.table("csv") == "hand 2,hand 3,hand 4\n3,0..,0..\n"


def test_the_decks_of_one_game_share_their_templates(monkeypatch, tmp_path):
    packs = []
    make = card_game.ask_rules
    monkeypatch.setattr(card_game, "ask_rules", lambda *given: packs.append(1) or make(*given))
    result = synth.limit("added", deck=range(10), k=[1, 2], output=tmp_path / "cases.json")
    assert len(packs) == 2
    least = {k: min(case["deck"] for case in result.possible if case["k"] == k) for k in (1, 2)}
    assert least == {1: 3, 2: 8}
    assert synth.verify(tmp_path / "cases.json").valid


def test_a_sweep_reports_the_limits_of_card_games_beside_those_of_tricks(tmp_path):
    grids = [{"game": HECKLED, "hand": "2..4"}, {"hand": 3, "layout": "circle"}]
    synth.sweep({"command": "limit", "grid": grids}, tmp_path)
    assert len(read_records(tmp_path)) == 4
    with pytest.raises(synth.SynthError, match="--sequence, from 'layout circle', Heckled"):
        synth.report(tmp_path, format="bfile")
    assert synth.report(tmp_path, format="bfile", sequence="layout circle").text == "3 5\n"
    assert synth.report(tmp_path, format="bfile", sequence="Heckled").text == "2 3\n3 5\n4 7\n"
    assert "circle" in synth.report(tmp_path, format="csv", rows="layout").text
    synth.report(tmp_path)
    assert r"[7\*](#" in (tmp_path / "report.md").read_text()
    assert "Heckled" in (tmp_path / "limits.svg").read_text()
    assert synth.verify(tmp_path, game_class(HECKLED)).valid


def test_a_sweep_refuses_a_card_game_that_lacks_its_deck(tmp_path):
    with pytest.raises(SynthError, match="prove needs deck"):
        synth.sweep({"command": "prove", "game": "added", "k": 2}, tmp_path)
