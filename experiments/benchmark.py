"""Time the engines beside the SciPy baseline, in one run. Prints Markdown.

usage: python experiments/benchmark.py [--repeats N] [GROUP ...]

A *case* is a command of `synth`, or a script of this folder, with its arguments. It may end in
`< FILE`, to read that file as its standard input. All cases run in one temporary folder.
"""

import argparse
import csv
import json
import os
import random
import shutil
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

UNIT = "baseline.py scipy 52 5"
"""One whole run of this is the unit. It takes turns with the cases of each group."""
FIRST_RUN = ", with nothing compiled"
GROUPS = {
    "small": [
        "baseline.py scipy 27 4",
        *(
            f"solve --deck 27 --hand 4 --engine {e}"
            for e in ("networkx", "ortools", "native", "sat", "cpsat")
        ),
    ],
    "experiments": [
        "sweep 100_cells.toml -o out",
        "sweep 10000_cells.toml -o out",
        "verify 10000_cells",
        "report 10000_cells",
        "alternatives --deck 27 --hand 4 --count 10 -o out",
        "alternatives --deck 52 --hand 5 --count 5 -o out",
        "alternatives --deck 8 --hand 3 --count 1000 -o out",
        "alternatives --deck 8 --hand 3 --count 5 --uniform -o out",
    ],
    "tables": [
        "solve --deck 52 --hand 5",
        f"solve --deck 52 --hand 5{FIRST_RUN}",
        "solve --deck 52 --hand 5 -o s.json",
        "solve --deck 52 --hand 5 --engine ortools",
        "baseline.py scipy 70 5",
        "solve --deck 70 --hand 5",
        "solve --deck 124 --hand 5 -o s.npz",
        "solve --deck 124 --hand 5 --symmetry cyclic -o s.npz",
        "solve --deck 110 --hand 5 --copies 2",
        "solve --deck 52 --hand 5 --balanced",
        "solve --deck 52 --hand 5 --near median",
        "game_loop.py",
        "solve --game game_loop.py:Hidden",
    ],
    "questions": [
        "limit --hand 5 --hide ends",
        "limit --game ../tests/helpers/card_games.py:Cheney --set hand=8",
        "rules --hand 5",
        "rules --hand 6",
        "verify berlekamp --deck 124 --hand 5",
        "verify t.csv --deck 52 --hand 5",
        "verify hidden.csv --deck 52 --hand 5",
        "verify t.json",
        "verify library_calls.py:Berlekamp",
        "library_calls.py",
        "encode t.npz < hands.txt",
        "decode t.npz < displays.txt",
        "encode berlekamp --deck 10000 --hand 8 < large_hands.txt",
        "decode berlekamp --deck 10000 --hand 8 < large_displays.txt",
    ],
    "vast": [
        "solve --deck 149 --hand 6 --layout circle --symmetry cyclic",
        "solve --deck 76 --hand 7 --hidden 2",
    ],
}
FILLING_NUMBAS_CACHE = [
    "solve --deck 8 --hand 3 --engine native",
    "solve --deck 4 --hand 3 --engine native --chooser audience",
    "solve --deck 7 --hand 3 --engine native --symmetry cyclic",
    "solve --deck 23 --hand 4 --engine native --hide ends",
]


# Running one case.


class Run(NamedTuple):
    """The seconds that a case took to search and in all, and the most memory that it held."""

    search: float
    whole: float
    mebibytes: float


def measure(case: str, folder: Path) -> Run:
    """Run a case once. What it prints goes to a file, since a pipe would fill and stop it."""
    words, _, input_name = case.removesuffix(FIRST_RUN).partition(" < ")
    shutil.rmtree(folder / "out", ignore_errors=True)
    environment = dict(os.environ)
    if case.endswith(FIRST_RUN):
        environment["NUMBA_CACHE_DIR"] = str(folder / "out")
    command = command_for(words, as_json=not input_name)
    input_path = folder / input_name if input_name else Path(os.devnull)
    output_path = folder / "printed.txt"
    peak = 0
    with input_path.open("rb") as stdin, output_path.open("wb") as stdout:
        started = time.perf_counter()
        process = psutil.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
        )
        while process.poll() is None:
            peak = max(peak, tree_memory(process))
            time.sleep(0.02)
        whole = time.perf_counter() - started
    if process.returncode:
        sys.exit(f"{case} exited with {process.returncode}")
    search = None if input_name else seconds_of_search(output_path.read_bytes())
    return Run(search or whole, whole, peak / 2**20)


def command_for(words: str, as_json: bool) -> list[str]:
    """Return the command line for a case. Any Python file that it names lies in this folder."""
    program, *arguments = words.split()
    if program.endswith(".py"):
        return [sys.executable, str(HERE / program), *arguments]
    arguments = [str(HERE / word) if ".py:" in word else word for word in arguments]
    if as_json:
        arguments.append("--json")
    return [*SYNTH, program, *arguments]


def tree_memory(process: psutil.Process) -> int:
    """Return the bytes that a command and its workers hold together."""
    try:
        family = [process, *process.children(recursive=True)]
        return sum(member.memory_info().rss for member in family)
    except psutil.Error:
        return 0


def seconds_of_search(printed: bytes) -> float | None:
    """Read the time that a case reports, if any: in JSON, or as the last word of a script."""
    if not printed.startswith(b"{"):
        return float(printed.split()[-1])
    seconds = json.loads(printed).get("seconds")
    return seconds["search"] if isinstance(seconds, dict) else seconds


# The files that the cases read.


def write_sweeps(folder: Path) -> None:
    """Write two sweep files, and run the larger one for `verify` and `report`."""
    for cells in (100, 10_000):
        grid = f'hand = "3..6"\ndeck = "10..{9 + cells // 4}"'
        (folder / f"{cells}_cells.toml").write_text(f'command = "prove"\n[grid]\n{grid}\n')
    measure("sweep 10000_cells.toml -o 10000_cells", folder)


def write_inputs(folder: Path) -> None:
    """Write the 52-card table in each format, and the lines for `encode` and `decode`."""
    for name in ("t.csv", "t.json", "t.npz"):
        measure(f"solve --deck 52 --hand 5 -o {name}", folder)
    copy_columns(folder / "t.csv", folder / "hidden.csv", ["hand", "hide"])
    write_hands(folder / "hands.txt", deck=52, hand=5, count=100_000)
    write_displays(folder / "displays.txt", "t.npz", folder / "hands.txt")
    write_hands(folder / "large_hands.txt", deck=10_000, hand=8, count=50_000)
    write_displays(
        folder / "large_displays.txt", "berlekamp --deck 10000 --hand 8", folder / "large_hands.txt"
    )


def copy_columns(source: Path, target: Path, columns: list[str]) -> None:
    """Copy a .csv file, keeping only these columns."""
    with source.open(newline="") as whole, target.open("w", newline="") as part:
        writer = csv.DictWriter(part, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(csv.DictReader(whole))


def write_hands(path: Path, deck: int, hand: int, count: int) -> None:
    """Write random hands, one to a line. They are the same in every run."""
    dealer = random.Random(0)
    with path.open("w") as file:
        for _ in range(count):
            print(*dealer.sample(range(deck), hand), file=file)


def write_displays(path: Path, strategy: str, hands: Path) -> None:
    """Write the display that a strategy gives for each hand of a file."""
    command = command_for(f"encode {strategy}", as_json=False)
    with hands.open("rb") as stdin, path.open("wb") as stdout:
        subprocess.run(command, cwd=path.parent, stdin=stdin, stdout=stdout, check=True)


# The table.


def median_runs(cases: list[str], folder: Path, repeats: int) -> list[Run]:
    """Run each case so many times, and return the median of each of its figures."""
    runs: dict[str, list[Run]] = {case: [] for case in cases}
    # Cases take turns, so that a slow spell of the machine falls on all of them.
    for _ in range(repeats):
        # A virtual machine takes back idle memory, and fetching it again can treble the unit.
        measure(UNIT, folder)
        for case in cases:
            runs[case].append(measure(case, folder))
    medians = []
    for case in cases:
        figures = zip(*runs[case], strict=True)
        medians.append(Run(*map(statistics.median, figures)))
    return medians


def print_row(case: str, run: Run, unit: Run) -> None:
    cells = [
        f"`{case.removesuffix(FIRST_RUN)}`{FIRST_RUN * case.endswith(FIRST_RUN)}",
        f"{run.search:.2f}",
        f"{run.whole:.2f}",
        f"{run.mebibytes:.0f}",
        f"{run.whole / unit.whole:.2f}",
    ]
    print("|", " | ".join(cells), "|", flush=True)


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="report the median of so many runs")
    parser.add_argument("--quick", action="store_true", help="only the smallest cases")
    parser.add_argument(
        "groups", nargs="*", help=f"of {', '.join(GROUPS)}; all but the last by default"
    )
    return parser.parse_args()


def main() -> None:
    arguments = read_arguments()
    usual_groups = ["small"] if arguments.quick else list(GROUPS)[:-1]
    groups = arguments.groups or usual_groups
    repeats = arguments.repeats
    print(f"{os.cpu_count()} cores; medians of {repeats}; the unit is the nearest `{UNIT}` above\n")
    print("| Command | Search, s | Whole, s | MiB | Units |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case in FILLING_NUMBAS_CACHE:
            measure(case, folder)
        if "experiments" in groups:
            write_sweeps(folder)
        if "questions" in groups:
            write_inputs(folder)
        for group in groups:
            cases = [UNIT, *GROUPS[group]]
            runs = median_runs(cases, folder, repeats)
            for case, run in zip(cases, runs, strict=True):
                print_row(case, run, unit=runs[0])


if __name__ == "__main__":
    main()
