"""`checker`: join the modules of `synth.referee` into one file that runs alone.

The file may be *trimmed* to the modules that some evidence needs, so that there is less to read.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from synth.check.core.tables.kinds import MODULE_FOR_KIND
from synth.commands.checker_needs import needs_of_evidence
from synth.commands.results import Conversion
from synth.errors import SynthError
from synth.files.disk import SUFFIXES, PathLike, write_text
from synth.files.outputs import require_output
from synth.rules.games import GALLERY

PACKAGE = "synth."
HOMES = {
    "commuting": "synth.check.core.cards.commuting",
    "card_flows": "synth.check.core.cards.flows",
    "card_limits": "synth.check.core.cards.limits",
    "card_orbits": "synth.check.core.cards.orbits",
    "cases": "synth.check.core.cases",
    "certificates": "synth.check.core.certificates",
    "claims": "synth.check.core.claims",
    "hints": "synth.check.core.drat.hints",
    "drat": "synth.check.core.drat.proofs",
    "propagation": "synth.check.core.drat.propagation",
    "crowds": "synth.check.core.games.crowds",
    "game_formulas": "synth.check.core.games.formulas",
    "game_files": "synth.check.core.games.loading",
    "games": "synth.check.core.games.moves",
    "parts": "synth.check.core.games.parts",
    "reference": "synth.check.core.games.reference",
    "game_strategies": "synth.check.core.games.strategies",
    "main": "synth.check.core.main",
    "pacing": "synth.check.core.pacing",
    "folders": "synth.check.core.sweeps.folders",
    "affine_tables": "synth.check.core.tables.affine",
    "arrays": "synth.check.core.tables.arrays",
    "coded_tables": "synth.check.core.tables.coded",
    "coded_orbits": "synth.check.core.tables.coded_orbits",
    "csv_tables": "synth.check.core.tables.csv_rows",
    "cyclic_tables": "synth.check.core.tables.cyclic",
    "groups": "synth.check.core.tables.groups",
    "hiding_rules": "synth.check.core.tables.hiding_rules",
    "strategies": "synth.check.core.tables.kinds",
    "layers": "synth.check.core.tables.layers",
    "tables": "synth.check.core.tables.rows",
    "trick_games": "synth.check.core.tricks.as_games",
    "counting": "synth.check.core.tricks.counting",
    "formulas": "synth.check.core.tricks.formulas",
    "matchings": "synth.check.core.tricks.matchings",
    "packings": "synth.check.core.tricks.packings",
    "rules": "synth.check.core.tricks.rules",
    "shapes": "synth.check.core.tricks.shapes",
    "squares": "synth.check.core.tricks.squares",
    "reading": "synth.reading",
    "card_rules": "synth.rules.cards.definition",
    "drawn_cards": "synth.rules.cards.drawn",
    "look_alikes": "synth.rules.cards.look_alikes",
    "numbered_games": "synth.rules.cards.numbered",
    "templates": "synth.rules.cards.templates",
    "cards": "synth.rules.cards.tokens",
    "mistakes": "synth.rules.mistakes",
    "notation": "synth.rules.notation",
    "user_code": "synth.rules.user_code",
}
SECTIONS = {module: name for name, module in HOMES.items()}
PROOFS = (
    *MODULE_FOR_KIND.values(),
    "strategies",
    "matchings",
    "packings",
    "counting",
    "squares",
    "formulas",
    "drat",
    "game_files",
    "trick_games",
    "game_strategies",
    "game_formulas",
    "crowds",
    "parts",
    "numbered_games",
    "card_flows",
    "commuting",
    "card_limits",
    "folders",
)
"""The module for each kind of evidence, in the order in which a reader should meet them."""
AFTER_THE_PROOFS = ("certificates", "folders", "main")
DISPATCHERS = ("strategies", *AFTER_THE_PROOFS)
"""These import many kinds of proof, but call on one only when a file holds it."""
HEAD = '''"""Check the evidence of cardtrick-synth, with only Python's standard library.

    python3 -I -S check.py FILE [--game FILE.py:Class]
    python3 -I -S check.py FOLDER_OF_A_SWEEP [--games FOLDER]

Exit status: 0 valid, 1 invalid, 2 unreadable or too large, 3 some step could not be checked here.

This restates the rules, and believes no figure in the file. `synth verify` runs the same code on
certificates. Each section uses only those before it, and each kind of proof opens with its theorem.
The project's docs/formats.md defines the files.

{contents}
"""

from __future__ import annotations
'''
RULER = "# " + "=" * 98


class RefereeSection:
    """One module of the referee, taken apart into its imports and the rest."""

    def __init__(self, name: str) -> None:
        source = (
            files("synth").joinpath(HOMES[name][6:].replace(".", "/") + ".py").read_text("utf-8")
        )
        tree = ast.parse(source)
        self.name = name
        self.title = str(ast.get_docstring(tree)).splitlines()[0]
        self.imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        # The imports stand together, between the docstring and the code.
        lines = source.splitlines(keepends=True)
        self.docstring = "".join(lines[: self.imports[0].lineno - 1]).rstrip()
        self.code = "".join(lines[self.imports[-1].end_lineno :])

    def borrowed(self) -> dict[str, list[str]]:
        """Map each other module of the referee that this one imports to the names that it takes."""
        names = {}
        for node in self.imports:
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith(PACKAGE):
                names[SECTIONS[str(node.module)]] = [alias.name for alias in node.names]
        return names


def checker(output: PathLike, *, evidence: PathLike | None = None) -> Conversion:
    """Write one file that checks strategies, certificates and sweeps with only the standard library.

    Given `evidence`, which is a file or the folder of a sweep, it has only the parts that this needs.
    """
    path = Path(output)
    require_output(path, evidence)
    if path.suffix.lower() in SUFFIXES:
        raise SynthError(f"{path} names a file of evidence, and the checker is a Python program")
    write_text(path, joined_source() if evidence is None else source_for(Path(evidence)))
    return Conversion(command="checker", output=Path(output))


def source_for(evidence: Path) -> str:
    """Return the text of a checker that is trimmed to a file, or to the folder of a sweep."""
    needs = needs_of_evidence(evidence)
    return joined_source(needs.modules, needs.gallery)


def joined_source(proofs: Iterable[str] = PROOFS, gallery: Iterable[str] = GALLERY) -> str:
    """Return the text of a checker with these modules, and these games of the gallery."""
    sections = _sections_for(set(proofs))
    additions = {
        "game_files": "".join(map(_gallery_entry, sorted(gallery))),
        "certificates": _left_out_entries(sections),
    }
    contents = [f"{number:2}. {section.title}" for number, section in enumerate(sections, 1)]
    pieces = [HEAD.format(contents="\n".join(contents)), _standard_imports(sections)]
    for number, section in enumerate(sections, 1):
        banner = f"{RULER}\n# {number}. {section.name}\n{RULER}"
        code = section.code + additions.get(section.name, "")
        pieces.append(f"\n{banner}\n{section.docstring}\n{code}")
    return "\n".join(pieces)


def _sections_for(wanted: set[str]) -> list[RefereeSection]:
    """List these modules with all that they use, each after those that it imports."""
    sections: dict[str, RefereeSection] = {}

    def include(name: str) -> None:
        if name in sections:
            return
        section = RefereeSection(name)
        if name not in DISPATCHERS:
            for module in section.borrowed():
                include(module)
        sections[name] = section

    proofs = [name for name in PROOFS if name in wanted] + sorted(wanted.difference(PROOFS))
    for name in ("rules", "claims", *proofs):
        if name not in AFTER_THE_PROOFS:
            include(name)
    for name in AFTER_THE_PROOFS:
        if name != "folders" or name in wanted:
            include(name)
    return list(sections.values())


def _gallery_entry(name: str) -> str:
    source = files("synth.rules.games").joinpath(f"{name}.py").read_text("utf-8")
    return f"\n\nGALLERY_RULES[\"{name}\"] = r'''{source}'''\n"


def _left_out_entries(sections: list[RefereeSection]) -> str:
    """Return the lines that list each name which these sections import from one that is left out."""
    present = {section.name for section in sections}
    lacking: dict[str, set[str]] = defaultdict(set)
    for section in sections:
        for module, names in section.borrowed().items():
            if module not in present:
                lacking[module].update(names)
    lines = [
        f'LEFT_OUT.update(dict.fromkeys({sorted(names)}, "{module}"))\n'
        for module, names in sorted(lacking.items())
    ]
    return "\n\n" + "".join(lines) if lines else ""


def _standard_imports(sections: list[RefereeSection]) -> str:
    """Return the lines that import, once, all that the sections take from the standard library."""
    whole_modules = set()
    names_from = defaultdict(set)
    for section in sections:
        for node in section.imports:
            names = {ast.unparse(alias) for alias in node.names}
            if isinstance(node, ast.Import):
                whole_modules.update(names)
            elif not str(node.module).startswith(PACKAGE):
                names_from[str(node.module)].update(names)
    lines = [f"import {module}\n" for module in sorted(whole_modules)]
    for module, names in sorted(names_from.items()):
        lines.append(f"from {module} import {', '.join(sorted(names))}\n")
    return "".join(lines)
