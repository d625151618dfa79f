"""Opening files: text in whatever encoding it came, and output that is whole or absent."""

import codecs
import contextlib
import io
import math
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from synth.errors import SynthError, TooLargeError
from synth.words import spell_bytes

PathLike = str | os.PathLike[str]
PARTIAL_SUFFIX = ".part"
_searched: dict[Path, float] = {}
SUFFIXES = (".json", ".csv", ".npz")


def suffix_of(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise SynthError(f"{path}: a table's name must end in .json, .csv or .npz")
    return path.suffix.lower()


@contextlib.contextmanager
def read_bytes(path: Path) -> Iterator[io.BufferedReader]:
    try:
        if path.exists() and not path.is_file():
            raise SynthError(f"cannot read {path}: it is not an ordinary file")
        file = path.open("rb")
    except OSError as error:
        raise SynthError(f"cannot read {path}: {error.strerror}") from None
    with file:
        yield file


def encoding_of(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if 0 in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def as_text(file: io.BufferedReader) -> IO[str]:
    """A stray byte becomes U+FFFD: harmless in a title, and an unknown card anywhere else."""
    return io.TextIOWrapper(file, encoding_of(file.peek(4)), errors="replace")


@contextlib.contextmanager
def read_text(path: Path) -> Iterator[IO[str]]:
    with read_bytes(path) as file:
        yield as_text(file)


def read_whole(path: Path, most: int) -> str:
    with read_text(path) as file:
        text = file.read(most + 1)
    if len(text) > most:
        raise TooLargeError(f"too large: {path} is over {spell_bytes(most)}")
    return text


def read_all_bytes(path: Path, most: int) -> bytes:
    with read_bytes(path) as file:
        if os.fstat(file.fileno()).st_size > most:
            raise TooLargeError(f"too large: {path} is over {spell_bytes(most)}")
        return file.read()


def check_writable(path: Path, size: int = 0) -> None:
    """Fail before the work, rather than after it."""
    folder = path.resolve().parent
    if path.exists() and not path.is_file():
        raise SynthError(f"cannot write {path}: it is not an ordinary file")
    if not folder.is_dir():
        raise SynthError(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(folder, os.W_OK):
        raise SynthError(f"cannot write {path}: the folder is not writable")
    if size > (free := shutil.disk_usage(folder).free):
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
    """A writer holds this until it closes the file, or dies. Windows will not remove an open file."""
    if sys.platform == "win32":
        return True
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _remove_abandoned(folder: Path) -> None:
    """The drafts of killed runs. A folder is searched at most once a second, as it may be vast."""
    if time.monotonic() < _searched.get(folder, -math.inf) + 1:
        return
    for draft in folder.glob(f".*.{'[0-9a-f]' * 8}{PARTIAL_SUFFIX}"):
        with contextlib.suppress(OSError):
            # A writer locks its draft just after making it, and before it writes.
            status = draft.stat()
            with draft.open("rb") as file:
                abandoned = (status.st_size or time.time() > status.st_mtime + 2) and _lock(file)
            if abandoned:
                draft.unlink()
    _searched[folder] = time.monotonic()


@contextlib.contextmanager
def write_atomically(path: Path) -> Iterator[IO[bytes]]:
    check_writable(path)
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}{PARTIAL_SUFFIX}")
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
                file.close()
            draft.replace(target)
    except OSError as error:
        raise SynthError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with write_atomically(path) as file:
        file.write(text.encode(errors="replace"))
