"""Tell the files of a sweep or a report from the user's own, where no ledger lists them.

Release 0.1.0 kept none, and a copy of a folder may have lost it. Then a file is known by its opening.
"""

import base64
import contextlib
from pathlib import Path

from synth.check.core.sweeps.folders import WAY_TO_SWEEP
from synth.errors import SynthError
from synth.files.disk import digest_of
from synth.files.outputs import OutputFolder, document_at, require_own
from synth.files.sweep_folder import INDEX
from synth.reading import opened

OPENINGS = {
    "results.csv": (b"command,", b"\n"),
    "results.json": (b'[\n{"command"', b"[\n\n]"),
    "report.html": (b"<!doctype html>",),
    "report.md": (b"# ",),
    "report.tex": (b"% For \\input.",),
    "check.py": (b'"""Check the evidence of cardtrick-synth',),
    "CHECKING.md": (b"# How to check these results",),
    WAY_TO_SWEEP: (b"",),
}
SIGNATURE = b"computed by cardtrick-synth"
"""Each report says this, as HTML and as Markdown."""


def folder_of_outputs(path: Path) -> OutputFolder:
    """Open the folder of a sweep or a report for writing."""
    return OutputFolder(path, "a file of this sweep", _looks_own)


def require_index_or_none(folder: Path) -> None:
    path = folder / "sweep.json"
    require_own(path, lambda: document_at(path).get("format") == INDEX, "the index of a sweep")


def _looks_own(folder: OutputFolder, name: str) -> bool:
    has_index = document_at(folder.path / "sweep.json").get("format") == INDEX
    with contextlib.suppress(SynthError, AttributeError):
        if digest := document_at(folder.path / "sweep.json").get("files", {}).get(name):
            return bool(digest == digest_of(folder.path / name))
    if name.startswith("games/"):
        return not folder.ledger and (has_index or _has_report(folder))
    if name.endswith((".svg", ".png")):
        picture = _content(folder, str(Path(name).with_suffix(".svg")))
        return bool(picture) and base64.b64encode(picture) in _content(folder, "report.html")
    content = _content(folder, name)
    if not content.startswith(OPENINGS.get(name, ())):
        return False
    if name in ("report.html", "report.md"):
        return SIGNATURE in content
    return has_index if name.startswith("results.") else _has_report(folder)


def _has_report(folder: OutputFolder) -> bool:
    return any(SIGNATURE in _content(folder, name) for name in ("report.html", "report.md"))


def _content(folder: OutputFolder, name: str) -> bytes:
    with contextlib.suppress(SynthError), opened(folder.path / name) as file:
        return file.read(1 << 28)
    return b""
