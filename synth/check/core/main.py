"""The command: check a file or a folder, say what came of it, and exit with a status to match."""

import argparse
import contextlib
import os
import re
import sys
import time
from pathlib import Path
from typing import NamedTuple

from synth.check.core.certificates import Checker, why_it_stopped
from synth.check.core.claims import TRICK_DEFAULTS, TRICK_KEYS, Request, in_full, sentences_for
from synth.check.core.sweeps.folders import SweepCheck, sweep_folder_of
from synth.reading import InvalidError, Json

QUIET_SECONDS = 5
"""Progress is shown for work that takes longer than this, and no more often."""


class Outcome(NamedTuple):
    """The exit status, the first line of the output, and the lines that stand below it."""

    status: int
    headline: str
    details: list[str]


class ProgressLines:
    """Shows on standard error how far long work has come, and how long the rest should take."""

    def __init__(self) -> None:
        """Start the clock."""
        self.last_shown = time.monotonic()
        self.starts: dict[str, tuple[float, int]] = {}

    def __call__(self, doing: str, done: int, total: int) -> None:
        """Hear of some steps. A total of 0 says that it is not known."""
        now = time.monotonic()
        if doing not in self.starts or done <= self.starts[doing][1]:
            self.starts[doing] = (now, done)
        if now - self.last_shown < QUIET_SECONDS:
            return
        self.last_shown = now
        started, done_at_start = self.starts[doing]
        line = doing
        if total and done > done_at_start:
            seconds_left = (now - started) * (total - done) / (done - done_at_start)
            line += f": {100 * done // total}%, about {seconds_left:,.0f} s left"
        print(line, file=sys.stderr, flush=True)


def setting_from(text: str) -> tuple[str, int | str]:
    """Read NAME=VALUE, where the value is an integer or else text."""
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name.strip(), int(value) if re.fullmatch(r" *[-+]?[0-9]+ *", value) else value


def read_arguments(arguments: list[str]) -> tuple[Path, Request]:
    """Return what is to be checked, and all else that the referee has said."""
    parser = argparse.ArgumentParser(prog="check.py")
    add = parser.add_argument
    add("path", type=Path, help="a strategy, a certificate, or the folder of a sweep or a report")
    add("--game", action="append", default=[], metavar="FILE.py:Class", help="rules to run")
    add("--games", type=Path, metavar="FOLDER", help="a folder whose games may all be run")
    add("--set", action="append", default=[], type=setting_from, metavar="NAME=VALUE")
    add("--partial", action="store_true", help="a .csv file may lack some situations")
    of_trick = parser.add_argument_group("the trick of a .csv file; any other file must agree")
    for option in TRICK_KEYS:
        default = TRICK_DEFAULTS.get(option, 0)
        reading: Json = {"type": int if isinstance(default, int) else str}
        if default is False:
            reading = {"action": "store_const", "const": True}
        of_trick.add_argument(f"--{option.replace('_', '-')}", **reading)
    given = parser.parse_args(arguments)

    if given.games is not None and not given.games.is_dir():
        parser.error(f"--games takes a folder, and {given.games} is none")
    stated = vars(given)
    trick = {option: stated[option] for option in TRICK_KEYS if stated[option] is not None}
    settings = dict(given.set)
    if given.game or given.games:  # As in `synth`, --deck and --hand are then short for --set.
        settings = trick | settings
        trick = {}
    path = given.path.parent if given.path.name == "sweep.json" else given.path
    if path.is_dir() and (trick or settings or given.partial):
        parser.error("a sweep states its own options: give only --game or --games with a folder")
    return path, Request(given.game, given.games, settings, trick, given.partial)


def outcome_of_file(path: Path, request: Request) -> Outcome:
    """Check a strategy or a certificate."""
    checker = Checker(path.parent, request, ProgressLines())
    claim = checker.file(path, "synth-strategy", "synth-certificate")
    if request.settings and "trick" in claim.about:
        raise ValueError(f"{path.name} is about a trick, which takes neither --game nor --set")
    sentences = sentences_for(claim)
    remarks = list(dict.fromkeys(checker.unchecked + checker.cited))
    if checker.unchecked:
        return Outcome(3, "unknown", [f"Not proved: {each}" for each in sentences] + remarks)
    if claim.verdict != "partial":
        return Outcome(0, "valid", sentences + remarks)
    if not claim.served:
        return Outcome(0, "partial: its 0 rows prove nothing", sentences)
    noun = "trick" if "trick" in claim.about else "game"
    headline = f"its {in_full(claim.served)} rows work, which does not prove the {noun} possible"
    return Outcome(0, f"partial: {headline}", sentences + remarks)


def outcome_of_folder(folder: Path, request: Request) -> Outcome:
    """Check every cell of a sweep. One in which no cell claims anything is not called valid."""
    sweep = SweepCheck(sweep_folder_of(folder), request, ProgressLines())
    sweep.run()
    checked = sweep.count_cells("checked")
    summary = (
        f"Cells rechecked in full from their evidence: {checked:,} of {len(sweep.findings):,}."
    )
    if without_claim := sweep.count_cells("no claim"):
        summary += f" Cells that claim nothing: {without_claim:,}."
    details = [
        summary,
        "",
        *sweep.table_of_values(),
        "",
        *(f"Fault: {fault}" for fault in sweep.faults[1:]),
        *(f"Not checked: {gap}" for gap in sweep.gaps),
        *dict.fromkeys(sweep.remarks),
    ]
    if sweep.faults:
        return Outcome(1, f"invalid: {sweep.faults[0]}", details)
    if sweep.gaps or not checked:
        return Outcome(3, "unknown", details)
    return Outcome(0, "valid", details)


def printable(line: str) -> str:
    """Keep text that came from a file from starting a line of its own, or moving the cursor."""
    return "".join(character if character.isprintable() else "?" for character in line)


def main(arguments: list[str]) -> int:
    """Check the file or the folder that the arguments name, and return the exit status."""
    path, request = read_arguments(arguments)
    check = outcome_of_folder if path.is_dir() else outcome_of_file
    try:
        with contextlib.redirect_stdout(sys.stderr):  # A game's rules may print.
            outcome = check(path, request)
    except InvalidError as fault:
        outcome = Outcome(1, f"invalid: {fault.args[1]}", [])
    except (Exception, SystemExit) as error:  # Python's own status would read as a verdict.
        print(printable(f"cannot check: {why_it_stopped(error, request)}"), file=sys.stderr)
        return 2
    print(printable(outcome.headline))
    for line in outcome.details:
        print(printable(f"  {line}").rstrip())
    return outcome.status


if __name__ == "__main__":
    # What a game imports must be the source that the referee has read, and no compiled copy.
    sys.pycache_prefix = os.devnull
    sys.dont_write_bytecode = True
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(main(sys.argv[1:]))
