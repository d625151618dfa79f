"""Time eleven hard games beside a plain CP-SAT model, in one run. Prints Markdown.

usage: python experiments/benchmark_games.py [SECONDS]

SECONDS is CP-SAT's limit for each game. A run that reaches it counts with the time that it took,
so the ratio of the totals is a lower bound.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
GAMES = [
    "flips n=5 secrets=5 most=1",
    "flips n=6 secrets=6 most=1",
    "flips n=8 secrets=8 most=1",
    "flips n=7 secrets=18 most=2",
    "flips n=8 secrets=21 most=2",
    "flips n=8 secrets=22 most=2",
    "liar n=6 m=9",
    "hard_games.py:AnySwap deck=8 hand=4",
    "hard_games.py:MissingSuit ranks=3",
    "hard_games.py:Boxes n=13 opened=4",
    "hard_games.py:Intruder deck=13 hand=7 given=3",
]
LARGE_GAMES = ["stalling_games.py:Spies", "stalling_games.py:Mahjong k=4 low=2 high=8"]
WARM_UP = "flips n=8 secrets=8 most=1"
"""A game that the walk solves, so that Numba's cache is full before anything is timed."""


def timed(*arguments: str) -> tuple[str, float]:
    """Run Python with these arguments, and return what it prints and the seconds that it takes."""
    started = time.perf_counter()
    command = [sys.executable, *arguments]
    finished = subprocess.run(command, cwd=HERE, capture_output=True, text=True, check=False)
    return finished.stdout.strip(), time.perf_counter() - started


def solve(game: str) -> tuple[dict, float]:
    name, *settings = game.split()
    options = [f"--set={setting}" for setting in settings]
    printed, seconds = timed("-m", "synth", "solve", "--json", "--game", name, *options)
    return json.loads(printed), seconds


def main() -> None:
    limit = sys.argv[1] if len(sys.argv) > 1 else "40"
    solve(WARM_UP)
    print("| Game | Verdict | By | `solve`, s | CP-SAT | CP-SAT, s |")
    print("|---|---|---|--:|---|--:|")
    our_total = 0.0
    their_total = 0.0
    for game in GAMES:
        result, ours = solve(game)
        their_verdict, theirs = timed("game_baseline.py", limit, *game.split())
        our_total += ours
        their_total += theirs
        name = game.removeprefix("hard_games.py:")
        found = f"{result['verdict']} | {result['provenance']['engine']} | {ours:.1f}"
        print(f"| `{name}` | {found} | {their_verdict} | {theirs:.1f} |", flush=True)
    print(f"| total | | | {our_total:.1f} | | {their_total:.1f} |")
    print(f"\nCP-SAT takes at least {their_total / our_total:.1f} times as long.\n")
    for game in LARGE_GAMES:
        result, seconds = solve(game)
        print(f"`{game.partition(':')[2]}` is {result['verdict']}, in {seconds:.1f} s.")


if __name__ == "__main__":
    main()
