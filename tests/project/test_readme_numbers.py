"""The limits in the README's table of results are those that its commands give."""

import re

import pytest
from places import ROOT

from synth import Trick
from synth.commands.sources.given import read_given

ROW = re.compile(r"^\|.*\| \*\*(.+)\*\* \| `synth (limit .*)` \|", re.MULTILINE)
STATED = {command: figures for figures, command in ROW.findall((ROOT / "README.md").read_text())}
SLOW_TO_RECHECK = re.compile(r"--hand ([456]) --face-down --from experiments/records")
SLOW = [command for command in STATED if SLOW_TO_RECHECK.search(command)]
QUICK = [command for command in STATED if command not in SLOW and "--hide" not in command]
"""`make tables` finds the limit under `--hide`, and `make records` rechecks the slow files."""


def in_words(lower, upper):
    return f"{lower:,}" if lower == upper else f"{lower:,} to {upper:,}"


def test_the_table_is_found():
    assert (len(QUICK), len(SLOW)) == (4, 3)


@pytest.mark.parametrize("command", QUICK)
def test_a_command_gives_its_limits(command, cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = cli(f"{command} --json").json
    cells = result.get("results", [result])
    assert ", ".join(in_words(cell["lower"], cell["upper"]) for cell in cells) == STATED[command]


@pytest.mark.parametrize("command", SLOW)
def test_the_best_records_state_a_range(command):
    hand = int(SLOW_TO_RECHECK.search(command)[1])
    given = read_given(ROOT / "experiments" / "records").about(Trick(hand, hand, face_down=True))
    works = given.best_first(works=True)[0]
    fails = given.best_first(works=False)[0]
    assert in_words(works.deck, fails.deck - 1) == STATED[command]
