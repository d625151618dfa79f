"""The command: check a file or a folder, say what came of it, and exit with a status to match."""

import argparse
import contextlib
import os
import re
import sys
from pathlib import Path

from synth.check.core.context import Context
from synth.check.core.documents import is_of_a_sweep
from synth.check.core.evidence import check_file
from synth.check.core.proofs import LEFT_OUT
from synth.check.core.sweeps.summary import outcome_of_sweep
from synth.check.core.tricks.rules import TRICK_DEFAULTS
from synth.check.core.wording import sentences_for
from synth.errors import FaultError, NoRulesError, SynthError
from synth.reading import Json


def read_arguments(arguments: list[str]) -> Context:
    """Return what is to be checked, and all else that the referee has said."""
    parser = argparse.ArgumentParser(prog="check.py")
    add = parser.add_argument
    add("path", type=Path, help="a strategy, a certificate, or the folder of a sweep or a report")
    add("--game", action="append", default=[], metavar="FILE.py:Class", help="rules to run")
    add("--games", type=Path, metavar="FOLDER", help="a folder whose games may all be run")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting of the game")
    add("--partial", action="store_true", help="a .csv file may lack some situations")
    names = ["deck", "hand", *TRICK_DEFAULTS]
    for name in names:
        reading: Json = {"action": "store_const", "const": True} if name == "face_down" else {}
        add(f"--{name.replace('_', '-')}", **reading, help="an option of the trick")
    given = parser.parse_args(arguments)
    options = {name: vars(given)[name] for name in names if vars(given)[name] is not None}
    for name, _, value in (text.partition("=") for text in given.set):
        options[name.strip()] = value
    for name, value in options.items():
        if name != "hide" and re.fullmatch(r" *[-+]?[0-9]+ *", str(value)):
            options[name] = int(value)
    return Context(
        given.path,
        games=given.game,
        games_folder=given.games,
        options=options,
        partial=given.partial,
    )


def outcome_of_file(context: Context) -> tuple[int, list[str]]:
    """Check a strategy or a certificate. Return the exit status and the lines to print."""
    claim = check_file(context)
    lines = [*sentences_for(claim), *claim.unchecked, *claim.remarks]
    if claim.unchecked:
        return 3, ["unknown", f"Not proved: {lines[0]}", *lines[1:]]
    if claim.verdict == "partial":
        return 0, [f"partial: its {claim.served:,} rows work, which proves no more", *lines]
    return 0, ["valid", *lines]


def main(arguments: list[str]) -> int:
    """Check the file or the folder that the arguments name, and return the exit status."""
    context = read_arguments(arguments)
    try:
        with contextlib.redirect_stdout(sys.stderr):  # A game's rules may print.
            outcome = outcome_of_sweep if is_of_a_sweep(context) else outcome_of_file
            status, lines = outcome(context)
    except FaultError as fault:
        status, lines = 1, [f"invalid: {fault}"]
    except NoRulesError as error:
        status, lines = 3, ["unknown", f"Not proved: {error}"]
    except Exception as error:  # Python's own status would read as a verdict.
        status, lines = (
            2,
            [f"cannot check: {error if isinstance(error, SynthError) else repr(error)}", *LEFT_OUT],
        )
    stream = sys.stderr if status == 2 else sys.stdout
    for count, line in enumerate(lines):
        # Text that came from a file must not start a line of its own, or move the cursor.
        text = "".join(each if each.isprintable() else "?" for each in line)
        print(f"  {text}".rstrip() if count else text, file=stream)
    return status


if __name__ == "__main__":
    # What a game imports must be the source that the referee has read, and no compiled copy.
    sys.pycache_prefix = os.devnull
    sys.dont_write_bytecode = True
    sys.set_int_max_str_digits(10**6)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(main(sys.argv[1:]))
