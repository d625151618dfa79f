"""Read what a user gives to `limit --from`, and sort it by game. Nothing here checks anything.

A *lead* is one claim, that a deck works or that it does not, with the way to its evidence. A strategy
or a refutation is one lead, and the certificate of a limit has one for each side.
"""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from synth.check.core.limits import SIDES, decks_of_limit
from synth.commands.sources.resolve import Source, header_of, is_file, is_named, load
from synth.errors import ForeignFileError, GivenEvidenceError, SynthError
from synth.files.documents import CERTIFICATE, STRATEGY, Json, as_shape, game_named_in, trick_in
from synth.files.headers import read_header
from synth.files.outputs import document_at
from synth.model.certificate import Certificate
from synth.model.strategy import GameStrategy
from synth.reading import file_in
from synth.rules.about import about, about_every_deck, describe_game
from synth.rules.game import Game
from synth.rules.trick import Trick, as_trick
from synth.strategies import CONSTRUCTIONS
from synth.words import as_integer

IN_MEMORY = "the evidence given"
"""The name of whatever is no file."""


@dataclass(frozen=True)
class Lead:
    """A claim about one deck. Its evidence is either a `strategy` or a `certificate`."""

    path: Path
    """The file that makes the claim. For evidence in memory it is only a name."""
    subject: Json
    """The trick or the game, without its deck."""
    deck: int
    works: bool
    strategy: Source = None
    """A file, or a strategy that is open already."""
    certificate: Json | None = None
    unbounded: bool = False
    """Whether the evidence is said to serve every deck."""
    is_earlier_output: bool = False
    """Whether it lies in the file that the command will replace."""

    def is_about(self, game: Game) -> bool:
        """Whether it is about this very game, with any deck that the game has."""
        stated = dict(about(game))
        deck = stated["game"]["set"].get("deck", 0)  # type: ignore[index]
        return self.subject == _subject(self.path, stated) and self.deck == deck

    @property
    def attachments(self) -> dict[str, Path]:
        """The formula and the proof that the certificate names, by their keys."""
        keys = self.certificate or {}
        return {key: _beside(self.path, keys[key]) for key in ("cnf", "drat") if key in keys}

    @property
    def files(self) -> list[Path]:
        """Every file that the evidence needs."""
        table = [self.strategy] if isinstance(self.strategy, Path) else []
        return [self.path, *table, *self.attachments.values()]


@dataclass(frozen=True)
class Given:
    """All the leads in what was given."""

    leads: Sequence[Lead] = ()
    named: Sequence[Path] = ()
    """What was given by itself, and not in a folder. Each must be of some use."""
    files: frozenset[Path] = frozenset()
    """Every file that was given, whatever it is about, with its path resolved."""

    def about(self, game: Game) -> "Given":
        """Keep the leads for this trick or card game, at any deck."""
        if not self.leads:
            return Given(files=self.files)
        subject = _subject(Path(), dict(about_every_deck(game)))
        leads = [lead for lead in self.leads if lead.subject == subject and lead.deck]
        paths = {lead.path for lead in leads}
        return Given(leads, [path for path in self.named if path in paths], self.files)

    def require_use(self, games: Sequence[Game]) -> None:
        """Refuse anything that was given by itself, and is about none of these games."""
        used = {path for game in games for path in self.about(game).named}
        for path in self.named:
            if path not in used:
                asked = _describe(games[0]) if len(games) == 1 else "any cell of the grid"
                raise GivenEvidenceError(
                    f"--from {path} is not a whole strategy for {asked}, nor a certificate for that"
                )

    def best_first(self, works: bool) -> list[Lead]:
        """List the leads on one side: the largest deck that works, or the smallest that fails, first."""
        side = [lead for lead in self.leads if lead.works == works]
        return sorted(side, key=lambda lead: lead.deck, reverse=works)


def read_given(start: Any) -> Given:
    """Find the leads in a strategy, a certificate or a folder, or in a list of those."""
    if isinstance(start, Given):
        return start
    leads: list[Lead] = []
    named: list[Path] = []
    files: list[Path] = []
    for source in _sources_in(start):
        if _is_folder(source):
            for path in _files_in(Path(source)):
                leads += _leads_in_folder_file(path)
                files.append(path)
        else:
            name = Path(source) if is_named(source) else Path(IN_MEMORY)
            leads += _leads_in_source(name, source)
            named.append(name)
    files += [file for lead in leads for file in lead.files]
    return Given(leads, named, frozenset(file.resolve() for file in files))


def leads_in_output(path: Path, claim: str) -> list[Lead]:
    """Find the leads in an output file, if it holds a certificate with this claim."""
    document = document_at(path)
    if document.get("format") != CERTIFICATE or document.get("claim") != claim:
        return []
    with contextlib.suppress(SynthError):
        return [
            replace(lead, is_earlier_output=True) for lead in _leads_in_document(path, document)
        ]
    return []


def _sources_in(start: Any) -> list[Source]:
    """Tell several sources from one. A collection of pairs is one: it is a matching."""
    if start is None:
        return []
    if not isinstance(start, list | tuple | set | Iterator):
        return [start]
    items = list(start)
    is_matching = any(isinstance(item, tuple | list) for item in items)
    return [items] if is_matching else items


def _is_folder(source: Source) -> bool:
    if not is_named(source) or str(source) in CONSTRUCTIONS:
        return False
    return os.path.isdir(source)  # noqa: PTH112 (Path's raises on long names)


def _files_in(folder: Path) -> list[Path]:
    """List the files that can state their game, which a .csv file cannot. A sweep gives its evidence."""
    if (folder / "sweep.json").is_file():
        folder /= "evidence"
    paths = sorted(folder.glob("[!.]*"))
    return [path for path in paths if path.suffix.lower() in (".json", ".npz") and path.is_file()]


def _leads_in_folder_file(path: Path) -> list[Lead]:
    try:
        return _leads_in_document(path, read_header(path))
    except ForeignFileError:
        return []


def _leads_in_source(name: Path, source: Source) -> list[Lead]:
    if path := is_file(source):
        return _leads_in_document(path, header_of(path, None))
    if isinstance(source, Certificate):
        return _leads_in_certificate(name, source.to_json())
    if is_named(source) and not _may_name_a_strategy(str(source)):
        raise SynthError(f"--from {source} is no folder, and no .json or .npz file")
    strategy = load(source)
    if strategy.partial:
        return []
    if isinstance(strategy, GameStrategy):
        stated = strategy.about
    else:
        assert strategy.trick
        stated = about(strategy.trick)
    return _lead(name, dict(stated), works=True, strategy=strategy)


def _may_name_a_strategy(name: str) -> bool:
    return name in CONSTRUCTIONS or ".py:" in name


def _leads_in_document(path: Path, document: Json) -> list[Lead]:
    if document["format"] == CERTIFICATE:
        body = {key: value for key, value in document.items() if key not in ("format", "version")}
        return _leads_in_certificate(path, body)
    if document["format"] == STRATEGY and not document.get("partial"):
        return _lead(path, document, works=True, strategy=path)
    return []


def _leads_in_certificate(path: Path, certificate: Json) -> list[Lead]:
    claim = certificate.get("claim")
    if claim == "limit":
        return _sides_of_limit(path, certificate)
    if claim == "cases":
        cases = as_shape(path, certificate.get("cases"), list[Json])
        return [lead for case in cases for lead in _leads_in_certificate(path, case)]
    if claim not in ("possible", "impossible"):
        raise invalid(path, "the claim is none that is known")
    if claim == "possible" and "table" in certificate:
        return _lead(path, certificate, works=True, strategy=_beside(path, certificate["table"]))
    return _lead(path, certificate, works=claim == "possible", certificate=certificate)


def _sides_of_limit(path: Path, limit: Json) -> list[Lead]:
    """Give the lead of each side, and refuse a limit that says anything else than they do."""
    sides = {claim: as_shape(path, limit[claim], Json) for claim in SIDES if claim in limit}
    leads = [lead for side in sides.values() for lead in _leads_in_certificate(path, side)]
    decks = {"possible" if lead.works else "impossible": lead.deck for lead in leads}
    try:
        # The rules are not loaded here, so the side that fails may be the smallest deck.
        smallest = decks.get("impossible", 1) if limit.get("upper") == 0 else 1
        agrees = decks == decks_of_limit(limit, smallest)
    except SynthError as error:
        raise invalid(path, error) from None
    if not agrees or any(lead.subject != _subject(path, limit) for lead in leads):
        raise invalid(path, "its bounds are not those of its evidence")
    return [replace(lead, unbounded=limit.get("unbounded") is True) for lead in leads]


def _lead(path: Path, document: Json, works: bool, **evidence: Any) -> list[Lead]:
    """Make the lead of a document about one deck. A game that has no deck is given the deck 0."""
    game = game_named_in(path, document)
    if game is None:
        deck = trick_in(path, {"format": STRATEGY} | document).deck
    elif type(game["set"].get("deck")) is int:
        deck = as_integer(game["set"]["deck"])
    else:
        deck = 0
    return [Lead(path, _subject(path, document), deck, works, **evidence)]


def _subject(path: Path, document: Json) -> Json:
    """Say which game a document is about, leaving out its deck and the file that held its class."""
    game = game_named_in(path, document)
    if game is None:
        options = as_shape(path, document.get("trick"), Json)
        return {"trick": Trick.from_dict(options, deck="deck" in options).to_dict(deck=False)}
    settings = {name: value for name, value in game["set"].items() if name != "deck"}
    return {"class": game["name"].rpartition(":")[2].lower(), "set": settings}


def _describe(game: Game) -> str:
    if trick := as_trick(game):
        return trick.describe(deck=False)
    return describe_game(about_every_deck(game)["game"])


def _beside(certificate: Path, name: object) -> Path:
    try:
        return file_in(certificate.parent, name)
    except SynthError as error:
        raise invalid(certificate, error) from None


def invalid(path: Path, fault: object) -> GivenEvidenceError:
    return GivenEvidenceError(f"--from {path} is not valid: {fault}")
