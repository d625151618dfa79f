"""Which modules of the referee some evidence needs, so that `checker` can leave out the others.

Nothing here has to be trusted. A checker that lacks a module says so, and proves nothing.
"""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from synth.check.core.claims import document_in, lists_moves
from synth.check.core.sweeps.folders import sweep_folder_of
from synth.check.core.tables.kinds import MODULE_FOR_KIND, kind_of_strategy
from synth.errors import SynthError
from synth.reading import InvalidError, Json, file_in
from synth.rules.games import GALLERY

MODULES_FOR_KEY = {
    "packings": ["packings"],
    "construction": ["counting"],
    "counting": ["counting"],
    "squares": ["squares"],
    "drat": ["drat"],
    "classes": ["parts"],
    "blocks": ["parts"],
    "orbits": ["card_flows"],
    "commuting": ["commuting"],
}
"""The keys of a certificate that show its kind of proof."""
UNREADABLE = (
    ValueError,
    KeyError,
    TypeError,
    AttributeError,
    OverflowError,
    RecursionError,
    InvalidError,
    zipfile.BadZipFile,
)


@dataclass
class Needs:
    """Some modules of the referee, and some games of the gallery."""

    modules: set[str] = field(default_factory=set)
    gallery: set[str] = field(default_factory=set)

    def add_folder(self, folder: Path) -> None:
        """Add what the cells of a sweep need. One that is damaged is for the checker to name."""
        self.modules |= {"folders", "user_code"}
        for name in document_in(folder / "sweep.json")["cells"]:
            try:
                self.add_file(file_in(folder / "evidence", f"{name}.json"))
            except (OSError, *UNREADABLE):
                continue

    def add_file(self, path: Path) -> None:
        document = document_in(path)
        if document.get("format") == "synth-certificate":
            self._add_certificate(document, path.parent)
        elif document.get("format", "synth-strategy") != "synth-strategy":
            raise ValueError("it is no strategy and no certificate")
        elif not lists_moves(path, document):
            self.modules |= {"strategies", MODULE_FOR_KIND[kind_of_strategy(path)]}
        elif document:
            self.modules.add("game_strategies")
            self._add_rules(document)
        else:  # A .csv file does not say what it is for.
            self.modules |= {"game_strategies", "game_files", "numbered_games", "trick_games"}
            self.gallery.update(GALLERY)

    def _add_rules(self, document: Json) -> None:
        """Add what it takes to play the document's game, or its trick as a game."""
        if "game" not in document:
            self.modules.add("trick_games")
            return
        self.modules.add("game_files")
        self.gallery.update({document["game"]["name"]}.intersection(GALLERY))
        # Only the rules could tell whether a game with a deck is a card game.
        if "deck" in document["game"]["set"]:
            self.modules.add("numbered_games")

    def _add_certificate(self, certificate: Json, folder: Path) -> None:
        for key in certificate.keys() & MODULES_FOR_KEY.keys():
            self.modules.update(MODULES_FOR_KEY[key])
        if "game" in certificate or "general" in certificate:
            self._add_rules(certificate)
            if "drat" in certificate:
                self.modules.add("game_formulas")
            elif "situations" in certificate.get("violator", {}):
                self.modules.add("crowds")
            if certificate["claim"] == "limit":
                self.modules.add("card_limits")
        elif "drat" in certificate:
            self.modules.add("formulas")
        elif certificate.keys() & {"flow", "violator"}:
            self.modules.add("matchings")

        if "table" in certificate:
            self.add_file(file_in(folder, certificate["table"]))
        sides = certificate.keys() & {"possible", "impossible", "face_up"}
        for part in [*map(certificate.get, sides), *certificate.get("cases", [])]:
            self._add_certificate(part, folder)


def needs_of_evidence(path: Path) -> Needs:
    """Find what it takes to check a strategy, a certificate, or the folder of a sweep."""
    needs = Needs()
    if path.name == "sweep.json":
        path = path.parent
    try:
        if path.is_dir():
            needs.add_folder(sweep_folder_of(path))
        else:
            needs.add_file(path)
    except OSError as error:
        raise SynthError(f"cannot read {error.filename}: {error.strerror}") from None
    except UNREADABLE as error:
        raise SynthError(f"cannot tell which checker {path} needs: {error}") from None
    return needs
