"""Opening files: text in whatever encoding it came, and output that is whole or absent.

Output is written to a *draft*, a hidden file beside its target, and then renamed. A run that is
killed leaves its draft behind, which may be gigabytes long, so the next writer in that folder
removes it. To tell it from the draft of a live run, each writer locks its own; the system drops the
lock when the writer dies. `tempfile` does not clean up after a kill, and its files are private to
their owner, so it is not used.
"""

import contextlib
import hashlib
import math
import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from synth.errors import DiskError, SynthError, TooLargeError
from synth.reading import opened, opened_as_text
from synth.words import spell_bytes

if sys.platform != "win32":
    import fcntl

PathLike = str | os.PathLike[str]
SUFFIXES = (".json", ".csv", ".npz")
SECONDS_TO_LOCK = 2
"""A writer locks its draft just after making it. An empty draft is given this long for that."""
_ANY_DRAFT = ".*." + "[0-9a-f]" * 8 + ".part"
_searched: dict[Path, float] = {}
"""When each folder was last searched for abandoned drafts."""


def suffix_of(path: Path) -> str:
    """Return the extension of a table's file, in lower case, and refuse any other."""
    if path.suffix.lower() not in SUFFIXES:
        raise SynthError(f"{path}: a table's name must end in .json, .csv or .npz")
    return path.suffix.lower()


@contextlib.contextmanager
def read_text(path: Path) -> Iterator[IO[str]]:
    try:
        with opened_as_text(path) as file:
            yield file
    except UnicodeError as error:
        raise SynthError(f"cannot read {path}: {error}") from None


def read_whole(path: Path, most: int) -> str:
    """Return a file's text, unless it has over `most` characters."""
    with read_text(path) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise TooLargeError(f"too large: {path} is over {spell_bytes(most)}")
    return text


def digest_of(path: Path) -> str:
    """Return the SHA-256 of a file."""
    with opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_writable(path: Path, size: int = 0) -> None:
    """Refuse a path where `size` bytes cannot be written, before the work and not after it."""
    folder = path.resolve().parent
    if path.exists() and not path.is_file():
        raise SynthError(f"cannot write {path}: it is not an ordinary file")
    # The superuser may write to any file, so the file's own mode is asked too.
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise SynthError(f"cannot write {path}: it is read-only")
    if not folder.is_dir():
        raise SynthError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(folder, os.W_OK):
        raise SynthError(f"cannot write {path}: the folder is not writable")
    free = shutil.disk_usage(folder).free
    if size > free:
        raise TooLargeError(
            f"too large: {path} would take about {spell_bytes(size)}, "
            f"and the disk has {spell_bytes(free)} free"
        )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SynthError(f"cannot make the folder {folder}: {error.strerror}") from None


def _lock(file: IO[bytes]) -> bool:
    """Try to lock a file until it is closed, and tell whether that worked."""
    if sys.platform == "win32":
        return True  # Windows will not remove an open file, so it needs no lock.
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _is_abandoned(draft: Path) -> bool:
    """Tell whether a draft's writer has had the time to lock it, and holds no lock."""
    status = draft.stat()
    just_made = status.st_size == 0 and time.time() <= status.st_mtime + SECONDS_TO_LOCK
    if just_made:
        return False
    with draft.open("rb") as file:
        return _lock(file)


def _remove_abandoned(folder: Path) -> None:
    """Remove the drafts of killed runs. A folder may be vast, so look at most once a second."""
    if time.monotonic() < _searched.get(folder, -math.inf) + 1:
        return
    for draft in folder.glob(_ANY_DRAFT):
        with contextlib.suppress(OSError):
            if _is_abandoned(draft):
                draft.unlink()
    _searched[folder] = time.monotonic()


@contextlib.contextmanager
def write_atomically(path: Path) -> Iterator[IO[bytes]]:
    """Open a draft, which takes the place of `path` only if the block ends without an error."""
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        _remove_abandoned(target.parent)
        with draft.open("xb") as file:
            _lock(file)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            if sys.platform == "win32":
                file.close()  # Windows will not rename an open file.
            draft.replace(target)
    except OSError as error:
        raise DiskError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with write_atomically(path) as file:
        file.write(text.encode(errors="replace"))
