"""Time the engines beside the SciPy baseline, in one run. Prints Markdown.

usage: python experiments/benchmark.py [--repeats N] [--quick]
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

BASELINE = [sys.executable, str(Path(__file__).with_name("baseline.py"))]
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
        json.loads(printed)["seconds"] if printed.startswith(b"{") else float(printed.split()[-1])
    )
    return Run(seconds["search"] if isinstance(seconds, dict) else seconds, whole, peak / 2**20)


def command_for(case: str) -> list[str]:
    program, *words = case.split()
    return [*BASELINE, *words] if program == "baseline.py" else [*SYNTH, program, *words, "--json"]


def groups(quick: bool) -> list[list[str]]:
    """The first case of each group is what the others are measured against."""
    engines = [
        f"solve --deck 27 --hand 4 --engine {name}" for name in ("networkx", "ortools", "native")
    ]
    small = [["baseline.py scipy 27 4", *engines]]
    large = [
        [
            "baseline.py scipy 52 5",
            *(f"solve --deck 52 --hand 5 --engine {e}" for e in ("ortools", "native")),
        ],
        [
            "baseline.py scipy 70 5",
            "baseline.py ortools 70 5",
            "solve --deck 70 --hand 5",
            "solve --deck 124 --hand 5 -o s.npz",
            "solve --deck 124 --hand 5 --symmetry cyclic -o s.npz",
            "verify berlekamp --deck 124 --hand 5",
        ],
    ]
    return small if quick else small + large


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="report the median of so many runs")
    parser.add_argument("--quick", action="store_true", help="only the smallest cases")
    arguments = parser.parse_args()
    print(
        f"{os.cpu_count()} cores; medians of {arguments.repeats}; times as fast as each group's first row\n"
    )
    print("| Command | Search, s | Whole, s | MiB | Search, times | Whole, times |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        measure(
            command_for("solve --deck 8 --hand 3 --engine native"), folder
        )  # Fill Numba's cache.
        for cases in groups(arguments.quick):
            # Cases take turns, so that a slow spell of the machine falls on all of them.
            rounds = [
                [measure(command_for(c), folder) for c in cases] for _ in range(arguments.repeats)
            ]
            runs = [
                Run(*map(statistics.median, zip(*same, strict=True)))
                for same in zip(*rounds, strict=True)
            ]
            for case, run in zip(cases, runs, strict=True):
                ratios = f"{runs[0].search / run.search:.2f} | {runs[0].whole / run.whole:.2f}"
                print(
                    f"| `{case}` | {run.search:.3f} | {run.whole:.2f} | {run.mebibytes:.0f} | {ratios} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
