"""The user's Python files that a cell loads. This one list serves digests, copies and Dask.

`Code` gives, for each file that the sweep names, the digest of that file and of each module that it
has really loaded from its folder.
"""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from synth.errors import SynthError
from synth.files.disk import digest_of
from synth.files.outputs import OutputFolder
from synth.files.sweep_records import Code
from synth.reading import opened
from synth.rules.guard import MOST_BYTES, users_code
from synth.rules.user_code import UserCode, path_of_module
from synth.runtime.watch import Watch

GAMES = "games"


def code_in(files: Iterable[str], home: Path) -> Code:
    """Run each Python file among these, to see what it loads. An error in it is left to its cell."""
    code = {}
    for file in files:
        if file.endswith(".py"):
            run = UserCode(home / file)
            with contextlib.suppress(SynthError), users_code(Watch(), MOST_BYTES):
                run.run()
            code[file] = dict(run.files)
    return code


def with_runs(code: Code, runs: Iterable[UserCode]) -> Code:
    """Add what some runs of the same files have loaded since, as an import within a rule does."""
    merged = {file: dict(digests) for file, digests in code.items()}
    for run in runs:
        for file, digests in merged.items():
            if Path(file) == run.path:
                digests |= run.files
    return merged


def modules_in(code: Code, home: Path) -> Iterator[tuple[str, str, Path]]:
    """Yield each named file, the name of each of its modules, and where that module lies."""
    for file, digests in code.items():
        for name in digests:
            yield file, name, path_of_module(home / file, name)


def is_unchanged(code: Code, home: Path) -> bool:
    return all(
        path.is_file() and digest_of(path) == code[file][name]
        for file, name, path in modules_in(code, home)
    )


def folder_for(file: str) -> Path:
    """Say where a game's files are kept in a sweep's folder. Those from different folders stay apart."""
    parent = Path(file).parent
    if parent.is_absolute() or ".." in parent.parts:
        return Path(GAMES, f"from-{hashlib.sha256(parent.as_posix().encode()).hexdigest()[:8]}")
    return GAMES / parent


def copies_of(code: Code, home: Path) -> dict[str, bytes]:
    """Read each file that still has its digest. Return the contents, by the names of their copies."""
    copies = {}
    for file, name, path in modules_in(code, home):
        with contextlib.suppress(SynthError), opened(path) as source:
            content = source.read()
            if hashlib.sha256(content).hexdigest() == code[file][name]:
                copies[(folder_for(file) / name).as_posix()] = content
    return copies


def keep_copies(outputs: OutputFolder, copies: dict[str, bytes]) -> None:
    """Write copies of the games. If one has been edited, the earlier version of all is kept too."""
    present = [name for name in copies if (outputs.path / name).is_file()]
    edited = [name for name in present if not outputs.holds(name, copies[name])]
    outputs.require_free(edited)
    if edited:
        copies = _as_earlier_version(outputs, present) | copies
    if copies:
        outputs.write(copies)


def _as_earlier_version(outputs: OutputFolder, also: list[str]) -> dict[str, bytes]:
    """Read the copies that are there now, and give them names in a subfolder of their own."""
    names = {name for name in [*outputs.ledger, *also] if name.startswith(f"{GAMES}/")}
    current = sorted(name for name in names if not name.startswith(f"{GAMES}/earlier-"))
    paths = {name: outputs.path / name for name in current if (outputs.path / name).is_file()}
    digests = {name: digest_of(path) for name, path in paths.items()}
    earlier = f"{GAMES}/earlier-{hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:8]}"
    return {name.replace(GAMES, earlier, 1): path.read_bytes() for name, path in paths.items()}
