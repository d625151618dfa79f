"""Each script in experiments/ that searches for a record still runs, and `verify` takes what it saves."""

import subprocess
import sys

import pytest
from places import ROOT

EXPERIMENTS = ROOT / "experiments"


@pytest.mark.parametrize(
    ("command", "saved", "subject"),
    [
        ("flag_squares.py 4 101 5 2000", "hand4-not101.json", "certificate for deck 101, hand 4"),
        ("heckler_bound.py 1 5", "hand5-swaps1-not30.json", "certificate for deck 30, hand 5"),
        ("orbit_search.py 4 7 1 20 0", "hand4-deck56.npz", "strategy for deck 56, hand 4"),
        # The very first trial succeeds, so the result does not depend on the one second allowed.
        (
            "rule_families.py 7 4 2 1 centred",
            "deck7.csv --deck 7 --hand 4 --hidden 2",
            "strategy for deck 7, hand 4, hidden 2",
        ),
    ],
)
def test_a_script_saves_valid_evidence(cli, command, saved, subject):
    script, *arguments = command.split()
    subprocess.run([sys.executable, EXPERIMENTS / script, *arguments], check=True)
    outcome = cli(f"verify {saved}")
    assert outcome.status == 0
    assert outcome.out.startswith(f"valid: {subject}")
