"""Two games whose files import modules of the same name."""

from pathlib import Path

from synth.files.sweep_folder import read_records

GAME = """
from itertools import permutations
import secrets
import synth
{top}

class G(synth.CardGame):
    hand = 4
    def moves(self, hand):
        return permutations(hand, 3)
    def sights(self, hand, row):
        {inside}
        return rules.sights(row)
    def answers(self, hand, row):
        return hand - set(row)
"""


ROW = "def sights(row): return [row]"


PILE = "def sights(row): return [frozenset(row)]"


WAYS = {
    "import": ("import rules", "", "rules.py"),
    "within a rule": ("", "import rules", "rules.py"),
    "package": ("from lib import rules", "", "lib/rules.py"),
    "by name": ("import importlib; rules = importlib.import_module('rules')", "", "rules.py"),
    "path": (
        "import os, sys; sys.path.insert(0, os.path.dirname(__file__) + '/lib'); import rules",
        "",
        "lib/rules.py",
    ),
}


SWEEP = {"command": "limit", "grid": [{"game": "a/game.py:G"}, {"game": "b/game.py:G"}]}


def write_games(way="import"):
    top, inside, module = WAYS[way]
    for folder, rules in (("a", ROW), ("b", PILE)):
        Path(folder, "lib").mkdir(parents=True)
        Path(folder, "game.py").write_text(GAME.format(top=top, inside=inside))
        Path(folder, module).write_text(rules)
        Path(folder, "secrets.py").write_text("KEY = 'not for referees'")
    return module


def limits(folder="out"):
    return [record.document["max_deck"] for record in read_records(Path(folder))]
