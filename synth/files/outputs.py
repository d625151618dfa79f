"""Which files a command may write. Every command asks here, before it does any work.

- A file that the user names is replaced, unless it is read-only or is an input of the command.
- A file that the user does not name is replaced only if the tool wrote it for the same purpose.
- A *side file*, which a certificate names, has its own digest in its name, so it replaces nothing.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from synth.errors import SynthError
from synth.files.disk import check_writable, digest_of, make_folder, write_atomically, write_text
from synth.files.documents import Json
from synth.files.headers import read_header
from synth.rules.card_game import rules_of
from synth.rules.game import Game
from synth.rules.loading import files_of_game

LEDGER = ".synth-written"
"""In a folder of outputs, this file holds the digest of each one that the tool has written."""
DIGITS_IN_A_NAME = 12


def require_output(path: Path, *inputs: object) -> None:
    """Refuse a path that cannot be written, or that holds one of a command's inputs."""
    check_writable(path)
    if not path.exists():
        return
    for file in files_of(inputs):
        if os.path.exists(file) and path.samefile(file):  # noqa: PTH110 (Path's raises on long names)
            raise SynthError(f"{path} is an input of this command: write to another file")


def files_of(given: object) -> Iterator[Path]:
    """Yield the files behind a game, its class, a source of a strategy, or several of those."""
    if isinstance(given, Game):
        given = type(rules_of(given))
    if isinstance(given, partial):
        given = given.func
    if isinstance(given, type):
        yield from files_of_game(given)
    elif isinstance(given, list | tuple):
        for each in given:
            yield from files_of(each)
    elif file := getattr(given, "path", None):
        yield Path(file)
    elif isinstance(given, str | os.PathLike):
        name = os.fspath(given)
        yield Path(name.rpartition(":")[0] if ".py:" in name else name)


def document_at(path: Path) -> Json:
    """Read the header of a file that is about to be replaced. It is empty unless the tool wrote that."""
    with contextlib.suppress(SynthError):
        return read_header(path)
    return {}


def require_own(path: Path, is_own: Callable[[], object], what: str) -> None:
    """Refuse to replace a file that the user did not name, unless it holds `what` the tool put there."""
    if os.path.lexists(path):
        if not (path.is_file() and is_own()):
            raise SynthError(
                f"{path} would be replaced, and is not {what} as the tool wrote it: "
                "move it, or write somewhere else"
            )
        check_writable(path)


def save_side_file(certificate: Path, label: str, suffix: str, save: Callable[[Path], None]) -> str:
    """Have a file saved beside a certificate, and return its name."""
    stem = f"{certificate.stem}.{label}"
    unnamed = certificate.with_name(f".{stem}.{os.urandom(4).hex()}{suffix}")
    try:
        save(unnamed)
        name = f"{stem}.{digest_of(unnamed)[:DIGITS_IN_A_NAME]}{suffix}"
        unnamed.replace(certificate.with_name(name))
    finally:
        unnamed.unlink(missing_ok=True)
    return name


class OutputFolder:
    """A folder in which the tool chooses the names, as for a sweep or a report."""

    def __init__(
        self, path: Path, what: str, looks_own: Callable[["OutputFolder", str], bool]
    ) -> None:
        """`looks_own` judges a file that the ledger lacks, as those of an earlier release do."""
        self.path = path
        self.what = what
        self._looks_own = looks_own
        self.ledger: dict[str, list[str]] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            self.ledger = dict(json.loads((path / LEDGER).read_bytes()))

    def is_own(self, name: str) -> bool:
        """Whether a file that is there is still as the tool wrote it."""
        if name in self.ledger:
            return digest_of(self.path / name) in self.ledger[name]
        return self._looks_own(self, name)

    def holds(self, name: str, content: bytes) -> bool:
        path = self.path / name
        return path.is_file() and digest_of(path) == hashlib.sha256(content).hexdigest()

    def require_free(self, names: Iterable[str]) -> None:
        """Refuse unless each of these files is absent, or is the tool's own."""
        for name in names:
            require_own(self.path / name, partial(self.is_own, name), self.what)

    def write(self, contents: Mapping[str, bytes]) -> None:
        """Write all of these files, or refuse before the first."""
        is_there = {name for name, content in contents.items() if self.holds(name, content)}
        new = {name: content for name, content in contents.items() if name not in is_there}
        self.require_free(new)
        # The ledger goes first, with both digests, so that a run may be killed at any moment.
        for name, content in contents.items():
            path = self.path / name
            if name in new or self.is_own(name):
                before = [digest_of(path)] if path.is_file() else []
                self.ledger[name] = sorted({*before, hashlib.sha256(content).hexdigest()})
        make_folder(self.path)
        write_text(self.path / LEDGER, json.dumps(self.ledger, indent=1) + "\n")
        for name, content in new.items():
            make_folder((self.path / name).parent)
            with write_atomically(self.path / name) as file:
                file.write(content)
