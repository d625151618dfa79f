"""`checker`: write the core of the checker as one file that runs alone.

The file may be *trimmed* to what some evidence needs, so that there is less to read. Nothing here
has to be trusted, since the referee reads what comes out. A checker that lacks a part says so.
"""

import contextlib
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from string import Template

from synth.check.core.context import Context
from synth.check.core.documents import files_named_in, is_of_a_sweep, parts_of_certificate
from synth.check.core.games.csv_rows import lists_moves
from synth.check.core.proofs import PROOFS, Proof, proof_for
from synth.check.core.sweeps.folders import sweep_folder_of
from synth.commands.results import Conversion
from synth.errors import SynthError
from synth.files.disk import SUFFIXES, PathLike, write_text
from synth.files.documents import CERTIFICATE, STRATEGY
from synth.files.headers import read_header
from synth.files.joining import Program
from synth.files.outputs import require_output
from synth.reading import Json, file_in, plain_errors
from synth.rules.games import GALLERY

HEAD = '''"""Check the evidence of cardtrick-synth, with only Python's standard library.

    python3 -I -S check.py FILE_OR_FOLDER [--game FILE.py:Class] [--games FOLDER]

Exit status: 0 valid, 1 invalid, 2 unreadable or too large, 3 some step could not be checked here.

This restates the rules, and believes no figure in the file. Each section uses only those before it,
and each kind of proof opens with its theorem. The project's docs/formats.md defines the files.
"""

from __future__ import annotations
'''
MAIN = "synth.check.core.main"
NEEDED_FOR = {
    "game": ["game_subject", "errors_of_rules"],
    "deck of a game": ["CardSubject", "TemplateGame", "NumberedGame"],
    "trick": ["TrickSubject"],
    "trick as a game": ["TrickGame", "errors_of_rules", "count_face_down_displays"],
    "cases": ["check_cases"],
    "limit": ["largest_deck_in_words"],
    "partial_table": ["with_partial_table", "named_table"],
    "table": ["named_table"],
    "check_counting_and_drat": ["check_counting", "check_face_down_drat"],
    "packings": ["check_packings"],
    "nodes": ["tree_from_nodes"],
    "shown_sets": ["crowd_of_shown_sets"],
    "flow": ["check_flow"],
    "chooser": ["picks_by_orbit", "count_restricted_picks"],
    "hide": ["hidable_positions"],
    "layout": ["count_unlike_orders"],
    "orders": ["count_unlike_orders"],
    "face_down": ["count_face_down_displays"],
    "symmetries": ["check_symmetries", "symmetry_of_cycles", "with_orbits"],
    "rows": ["split_off_rows"],
    "success_rate": ["require_share"],
    ".npz": ["ArrayFile"],
    ".csv": [
        "settings_of",
        "errors_of_rules",
        "csv_document",
        "subject_asked_for",
        "rows_in_csv",
        "CsvTable",
        "check_symmetries",
        "with_orbits",
    ],
    "sweep": [
        "outcome_of_sweep",
        "count_sights",
        "require_own_symmetry",
        "count_hidden_places",
        "argument_of_trick",
    ],
    "count": ["check_count"],
    "version 1 record": ["restated_result", "most_matched"],
}
"""The parts that are left out unless the evidence has this key, or is of this kind."""
LACKS_SOME = "This checker has only these proofs: {}. `synth checker -o check.py` writes them all."
NEED_NO_DISPATCH = {"flow", "violator", "served", "counting", "construction"}
"""A trick's certificate with no other evidence, and no listed sets, goes straight to its proof."""


def checker(output: PathLike, *, evidence: PathLike | None = None) -> Conversion:
    """Write one file that checks strategies, certificates and sweeps with only the standard library.

    Given `evidence`, which is a file or the folder of a sweep, it has only the parts that this needs.
    """
    path = Path(output)
    require_output(path, evidence)
    if path.suffix.lower() in SUFFIXES:
        raise SynthError(f"{path} names a file of evidence, and the checker is a Python program")
    write_text(path, source_for(None if evidence is None else Path(evidence)))
    return Conversion(command="checker", output=Path(output))


def source_for(evidence: Path | None) -> str:
    """Return the text of the whole checker, or of one that is trimmed to a file or a sweep."""
    optional = {name for names in NEEDED_FOR.values() for name in names}
    optional |= {proof.check.__name__ for proof in PROOFS}
    needs = {*NEEDED_FOR, *optional, *GALLERY} if evidence is None else _needs_of(evidence)
    proofs = [proof for proof in PROOFS if proof.check.__name__ in needs]
    lacks_some = LACKS_SOME.format(", ".join(proof.name for proof in proofs) or "nothing")
    sources = "".join(
        f"\n{name!r}: r'''{_rules_of(name)}''',\n" for name in GALLERY if name in needs
    )
    replaced = {
        "synth.rules.games": _filled(
            "gallery", names=GALLERY, sources=sources, lacks_some=lacks_some
        )
    }
    if "one proof" in needs and len(proofs) == 1 and "sweep" not in needs:
        replaced[MAIN] = _command_for(proofs[0], lacks_some)
        optional.add("Context")
    needs |= {name for key in needs & NEEDED_FOR.keys() for name in NEEDED_FOR[key]}
    text = Program(MAIN, optional - needs, replaced).joined(HEAD)
    if evidence is None:
        return text
    return re.sub("LEFT_OUT: .*", f'LEFT_OUT = ["{lacks_some}"]', text, count=1)


def _command_for(proof: Proof, lacks_some: str) -> str:
    marks = dict(mark.partition("=")[::2] for mark in proof.marks.split())
    keys = [key for key in (*marks, *proof.keys.split()) if key in NEED_NO_DISPATCH]
    return _filled(
        "one_proof",
        module=proof.module.replace("/", "."),
        function=proof.check.__name__,
        keys=" ".join(dict.fromkeys(["format", "version", "trick", "claim", *keys])),
        claim=marks["claim"],
        lacks_some=lacks_some,
    )


def _filled(name: str, **values: object) -> str:
    """Give the text of a module that exists only in `check.py`."""
    template = files("synth.check.core").joinpath("templates", f"{name}.txt").read_text("utf-8")
    return Template(template).substitute(values)


def _rules_of(name: str) -> str:
    return files("synth.rules.games").joinpath(f"{name}.py").read_text("utf-8")


def _needs_of(path: Path) -> set[str]:
    """Gather the keys, the kinds, the proofs and the gallery's games that some evidence has."""
    try:
        with plain_errors(path):
            if path.is_dir() or path.name == "sweep.json":
                return set(_needs_of_sweep(sweep_folder_of(path if path.is_dir() else path.parent)))
            if is_of_a_sweep(Context(path, faster={"header": read_header})):
                return set(_needs_of_sweep(path.resolve().parent.parent))
            return set(_needs_of_file(path))
    except SynthError as error:
        if str(error).startswith("cannot read"):
            raise
        raise SynthError(f"cannot tell which checker {path} needs: {error}") from None


def _needs_of_sweep(folder: Path) -> Iterator[str]:
    """A cell that is damaged is for the checker to name."""
    yield from ("sweep", "limit", "trick")
    for path in folder.glob("cells/[!.]*"):
        with contextlib.suppress(SynthError), plain_errors(path):
            record = read_header(path)
            yield from (
                record["command"],
                f"version {record['version']} record",
                *record["cell"]["options"],
            )
            if record["command"] == "count":
                yield from ("trick as a game", *_needs_of_game(record))
            yield from _needs_of_file(folder / "evidence" / path.name)


def _needs_of_file(path: Path) -> Iterator[str]:
    yield path.suffix.lower()
    if path.suffix.lower() == ".csv":  # It does not say what it is for.
        yield from ("trick", "chooser", "hide", "layout", "face_down")
        if lists_moves(path):
            yield from ("check_game_file", "game", "deck of a game", "trick as a game", *GALLERY)
        else:
            yield "check_rows_file"
        return
    document = read_header(path)
    if document["format"] not in (STRATEGY, CERTIFICATE):
        raise SynthError("it is no strategy and no certificate")
    evidence = document.keys() - {"format", "version", "trick", "claim"}
    if evidence <= NEED_NO_DISPATCH and "shown_sets" not in document.get("violator", ()):
        yield "one proof"
    for part in parts_of_certificate(document):
        yield from _needs_of_part(part)
    for name in files_named_in(document):
        if Path(name).suffix.lower() in SUFFIXES:
            yield from _needs_of_file(file_in(path.parent, name))


def _needs_of_part(part: Json) -> Iterator[str]:
    yield from (*part, str(part.get("claim")), *part.get("trick", ()), *part.get("violator", ()))
    yield from (
        key
        for packing in part.get("packings", ())
        for tree in packing.get("trees", ())
        for key in tree
    )
    yield from _needs_of_game(part)
    if "trick" in part and part.keys() & {"general", "moves"}:
        yield "trick as a game"
    if "among" in part:
        yield from _needs_of_part({key: part[key] for key in part if key != "among"})
    if part.get("claim") != "cases":
        yield proof_for(part, "trick" if "trick" in part else "cards").check.__name__


def _needs_of_game(document: Json) -> Iterator[str]:
    if "game" in document:
        yield document["game"]["name"]
        # Only the rules could tell whether a game with a deck is a card game.
        if "deck" in document["game"]["set"]:
            yield "deck of a game"
