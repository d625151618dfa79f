"""Time whole commands on card games, some beside the same trick by flags. Prints Markdown.

usage: python experiments/benchmark_cards.py

The games are those of the tests. The exit status is 1 if a result is not the expected one.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

GAMES = Path(__file__).resolve().parent.parent / "tests" / "helpers"


class Case(NamedTuple):
    """A command, the figure that it should give, and perhaps the same by flags."""

    words: str
    expected: int | str
    flags: str = ""
    pin: str = ""


CASES = [
    Case("limit card_games:Cheney hand=6", 725),
    Case("limit card_games:Heckled hand=6", 65),
    Case("limit card_games:InTheRow hand=5", 604),
    Case("limit card_games:Announced hand=6 suits=2", 1444),
    Case("limit card_games:Announced hand=5 suits=4", 481),
    Case("limit ordered_games:NotRising hand=6", 719),
    Case("limit ordered_games:Zigzag hand=6", 101),
    Case("limit ordered_games:NotHighest hand=6", 605),
    Case("limit ordered_games:LeadLower hand=4", 19),
    Case("limit ordered_games:HigherOrLower hand=4", 47),
    Case("limit ordered_games:HigherOrLower hand=4 suits=4", 54),
    Case("limit ordered_games:SuitOnly hand=5 suits=4", "every deck"),
    Case("limit ordered_games:SuitOnly hand=6 suits=4", "every deck"),
    Case("prove ordered_games:TakenAway hand=6 deck=725", 197_554_684_517_400),
    Case("prove ordered_games:EitherOfTwo hand=6 deck=725", 197_554_684_517_400),
    Case("solve ordered_games:FiveRanks deck=52", 1_317_888),
    Case("solve ordered_games:LeadLower hand=5 deck=52", 2_598_960),
    Case("limit ordered_games:Ends hand=5", 96, "--hand 5 --hide ends"),
    Case("solve card_games:Cheney hand=5 deck=52", 2_598_960, "--hand 5 --deck 52"),
    Case("solve card_games:Cheney hand=5 deck=124", 225_150_024, "--hand 5 --deck 124"),
    Case(
        "solve card_games:Cheney hand=5 deck=52",
        2_598_960,
        "--hand 5 --deck 52",
        "0 1 2 3 4: hide 2",
    ),
]
WARM_UP = "solve card_games:Cheney hand=5 deck=40"
"""This fills Numba's cache before anything is timed."""


def timed(command: str, options: list[str]) -> tuple[dict[str, Any], float]:
    """Run a command, and return its result and its seconds. A table is saved as .npz."""
    saving = ["-o", "table.npz"] if command == "solve" else []
    line = [sys.executable, "-m", "synth", command, *options, *saving, "--json"]
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        finished = subprocess.run(line, cwd=folder, capture_output=True, check=False)
        return json.loads(finished.stdout), time.perf_counter() - started


def timed_game(words: str, more: Sequence[str] = ()) -> tuple[dict[str, Any], float]:
    command, game, *settings = words.split()
    options = ["--game", str(GAMES / game.replace(":", ".py:")), *more]
    return timed(command, options + [f"--set={setting}" for setting in settings])


def in_words(result: dict[str, Any]) -> tuple[object, str]:
    """Return the figure of a result, and say what it shows."""
    if result["command"] == "limit":
        found = "every deck" if result.get("unbounded") else result["max_deck"]
        return found, str(found)
    if result["command"] == "solve":
        return result["served"], result["verdict"]
    return result["violator"]["hands"], result["verdict"]


def main() -> int:
    status = 0
    timed_game(WARM_UP)
    print("| Command | Finds | Whole, s | By flags, s |\n|---|--:|--:|--:|")
    for case in CASES:
        pin = ["--pin", case.pin] if case.pin else []
        result, seconds = timed_game(case.words, pin)
        figure, found = in_words(result)
        if str(figure) != str(case.expected):
            status = 1
            found += f" (expected {case.expected})"
        command, game, *settings = case.words.split()
        by_flags = f"{timed(command, case.flags.split() + pin)[1]:.1f}" if case.flags else ""
        name = " ".join([command, game.partition(":")[2], *settings, *pin[:1]])
        print(f"| `{name}` | {found} | {seconds:.1f} | {by_flags} |", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
