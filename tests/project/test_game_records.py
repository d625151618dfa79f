"""The records for games that are no trick say what the README and the manual say of them."""

import pytest
from places import ROOT

import synth

EXPERIMENTS = ROOT / "experiments"
HARD = EXPERIMENTS / "hard_games.py"


@pytest.mark.parametrize(
    ("file", "game", "settings", "subject"),
    [
        ("flips8-secrets21.json", "flips", {"n": 8, "secrets": 21, "most": 2}, "strategy"),
        ("flips8-not22.json", "flips", {"n": 8, "secrets": 22, "most": 2}, "certificate"),
        ("hint8-words13.json", f"{HARD}:Hint", {"n": 8, "words": 13}, "strategy"),
        ("pocket-hand5-not9.json", f"{HARD}:Pocket", {"deck": 9, "hand": 5}, "certificate"),
    ],
)
def test_records(file, game, settings, subject):
    """`make records` also checks the one for 21 boxes, which takes longer."""
    checked = synth.verify(EXPERIMENTS / "records" / file, synth.load_game(game, **settings))
    assert (checked.valid, checked.subject, checked.partial) == (True, subject, False)
    assert ("is impossible" in checked.explanation[0]) == (subject == "certificate")
