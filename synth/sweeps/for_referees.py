"""What a referee needs beside a sweep's evidence: the games' source, a checker, and a page on both."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from synth.check.core.sweeps.folders import WAY_TO_SWEEP
from synth.commands.checker import source_for
from synth.files.disk import digest_of
from synth.files.sweep_records import Record
from synth.sweeps.code import GAMES, copies_of, folder_for, is_unchanged

COMMAND = "python3 -I -S check.py ."
PAGE = """# How to check these results

You need only Python 3.11 or later. In this folder, run:

    {command}

`check.py` rechecks each cell from its evidence, and prints the table of values to hold against the paper.
Each value comes from the evidence, and must agree with the cell's record and with what the sweep asked.
A cell that is missing or has no evidence is named, and is never shown as checked.

| First word | Exit status | Means |
|---|---|---|
| `valid` | 0 | every cell that claims anything was checked |
| `invalid` | 1 | a record, a table or a certificate is false, or a file has changed |
| `cannot check` | 2 | the folder cannot be read |
| `unknown` | 3 | nothing was found false, but something could not be checked, and is named |

`check.py` came with the evidence, so read it before you run it. It has only the parts that this evidence
needs, and each kind of proof opens with its theorem.
"""
ON_GAMES = """
`--games games` lets the checker run the Python files in `games/`, which state the rules of the authors'
own games. Read them first: the verdicts are about the rules as they are written there. Without that
option none of them is run, and their cells are named as unchecked.
"""


def games_for_referees(records: list[Record], folder: Path) -> tuple[dict[str, bytes], list[str]]:
    """Gather the files of the user's games as the cells ran them, and a note on each that is not found."""
    copies: dict[str, bytes] = {}
    notes = {}
    for record in records:
        file = record.cell.options.get("game", "").rpartition(":")[0]
        if not file:
            continue
        kept = folder / folder_for(file) / Path(file).name
        for main in (kept, folder.resolve().parent / file, Path(file)):
            if digests := _digests_if_run(main, file, record, is_kept=main == kept):
                found = copies_of({main.name: digests}, main.parent)
                copies |= {
                    (folder_for(file) / Path(name).relative_to(GAMES)).as_posix(): content
                    for name, content in found.items()
                }
                break
        else:
            notes[file] = (
                f"The file {file} that the sweep ran was not found. Copy it to {kept}, and run "
                "`synth report` again. Any modules that it imports go beside it."
            )
    return copies, list(notes.values())


def _digests_if_run(main: Path, file: str, record: Record, is_kept: bool) -> dict[str, str]:
    """List the files of a game by their digests, if those at this place are what the cell ran."""
    if record.run.code:
        digests = record.run.code.get(file, {})
        return digests if is_unchanged({main.name: digests}, main.parent) else {}
    # Version 1 recorded only the main file, in the cell's name. Its folder kept the others beside it.
    if not main.is_file():
        return {}
    if replace(record.cell, files={file: digest_of(main)}).name != record.run.name:
        return {}
    paths = main.parent.rglob("*.py") if is_kept else [main]
    digests = {path.relative_to(main.parent).as_posix(): digest_of(path) for path in paths}
    # It also kept the user's namesakes of standard modules, which no game can load.
    return {
        name: digest
        for name, digest in digests.items()
        if name == main.name or Path(Path(name).parts[0]).stem not in sys.stdlib_module_names
    }


def pages_for_referees(folder: Path, target: Path, has_games: bool) -> dict[str, bytes]:
    """Make the checker and its page, for a report in the folder `target`."""
    page = PAGE.format(command=COMMAND)
    if has_games:
        page = PAGE.format(command=f"{COMMAND} --games {GAMES}") + ON_GAMES
    texts = {"check.py": source_for(folder)}
    if target.resolve() != folder.resolve():
        way_back = Path(os.path.relpath(folder.resolve(), target.resolve())).as_posix()
        texts[WAY_TO_SWEEP] = f"{way_back}\n"
        page += (
            f"\nThe evidence lies in the sweep's own folder, whose path is in `{WAY_TO_SWEEP}`.\n"
        )
    texts["CHECKING.md"] = page
    return {name: text.encode() for name, text in texts.items()}
