"""Time the engines beside the SciPy baseline, in one run. Prints Markdown.

usage: python experiments/benchmark.py [--repeats N] [GROUP ...]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

HERE = Path(__file__).resolve().parent
SYNTH = [sys.executable, "-m", "synth"]


class Run(NamedTuple):
    search: float
    whole: float
    mebibytes: float


def tree_memory(process: psutil.Process) -> int:
    """A command and its workers together."""
    try:
        return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
    except psutil.Error:
        return 0


def measure(command: list[str], folder: str) -> Run:
    started, peak = time.perf_counter(), 0
    with psutil.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            peak = max(peak, tree_memory(process))
            time.sleep(0.02)
        whole, printed = time.perf_counter() - started, process.stdout.read()
    if process.returncode:
        sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    seconds = (
        json.loads(printed).get("seconds")
        if printed.startswith(b"{")
        else float(printed.split()[-1])
    )
    return Run(
        seconds["search"] if isinstance(seconds, dict) else seconds or whole, whole, peak / 2**20
    )


def command_for(case: str) -> list[str]:
    program, *words = case.split()
    if program.endswith(".py"):
        return [sys.executable, str(HERE / program), *words]
    return [*SYNTH, program, *(str(HERE / w) if ".py:" in w else w for w in words), "--json"]


UNIT = "baseline.py scipy 70 5"
# The first case of each group is what the others are measured against.
GROUPS = {
    "small": [
        "baseline.py scipy 27 4",
        *(
            f"solve --deck 27 --hand 4 --engine {e}"
            for e in ("networkx", "ortools", "native", "sat", "cpsat")
        ),
    ],
    "cheney": [
        "baseline.py scipy 52 5",
        *(f"solve --deck 52 --hand 5 --engine {e}" for e in ("ortools", "native")),
    ],
    "game": ["game_loop.py", "solve --game game_loop.py:Hidden"],
    "questions": [
        UNIT,
        "solve --deck 70 --hand 5",
        "solve --deck 124 --hand 5 -o s.npz",
        "solve --deck 124 --hand 5 --symmetry cyclic -o s.npz",
        "verify berlekamp --deck 124 --hand 5",
        "solve --deck 110 --hand 5 --copies 2",
        "limit --hand 5 --hide ends",
        "solve --deck 52 --hand 5 --balanced",
        "solve --deck 52 --hand 5 --near median",
        "rules --hand 5",
        "rules --hand 6",
        "verify t.csv --deck 52 --hand 5",
        "verify t.json",
        "verify library_calls.py:Berlekamp",
        "library_calls.py",
    ],
    "vast": [
        UNIT,
        "solve --deck 149 --hand 6 --layout circle --symmetry cyclic",
        "solve --deck 76 --hand 7 --hidden 2",
    ],
}
PREPARATION = [
    # The first three fill Numba's cache.
    "solve --deck 8 --hand 3 --engine native",
    "solve --deck 4 --hand 3 --engine native --chooser audience",
    "solve --deck 7 --hand 3 --engine native --symmetry cyclic",
    "solve --deck 52 --hand 5 -o t.csv",
    "solve --deck 52 --hand 5 -o t.json",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="report the median of so many runs")
    parser.add_argument("--quick", action="store_true", help="only the smallest cases")
    parser.add_argument(
        "groups", nargs="*", help=f"of {', '.join(GROUPS)}; all but the last by default"
    )
    arguments = parser.parse_args()
    print(
        f"{os.cpu_count()} cores; medians of {arguments.repeats}; units are each group's first row\n"
    )
    print("| Command | Search, s | Whole, s | MiB | Search, units | Whole, units |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        names = arguments.groups or list(GROUPS)[: 1 if arguments.quick else -1]
        for case in PREPARATION[: None if "questions" in names else 3]:
            measure(command_for(case), folder)
        for cases in map(GROUPS.__getitem__, names):
            # Cases take turns, so that a slow spell of the machine falls on all of them.
            rounds = [
                [measure(command_for(c), folder) for c in cases] for _ in range(arguments.repeats)
            ]
            runs = [
                Run(*map(statistics.median, zip(*same, strict=True)))
                for same in zip(*rounds, strict=True)
            ]
            for case, run in zip(cases, runs, strict=True):
                ratios = f"{run.search / runs[0].search:.2f} | {run.whole / runs[0].whole:.2f}"
                print(
                    f"| `{case}` | {run.search:.3f} | {run.whole:.2f} | {run.mebibytes:.0f} | {ratios} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
