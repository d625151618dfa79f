"""Rebuild the record of a cell from its options and its checked evidence, and compare the two.

The record itself is asked only whether it gave up: whether the cell, or a case of it, has no answer.
To give up claims nothing. All else that it says must come out of the rules and the evidence.
"""

import contextlib
import inspect
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from synth.check.claims import (
    Computed,
    Difference,
    Figures,
    Label,
    Measured,
    OneOf,
    Prose,
    Unproved,
    differences,
)
from synth.check.core.claims import Request
from synth.check.core.sweeps.folders import CellCheck
from synth.check.findings import FaultError, translated
from synth.check.live.recount import recount
from synth.commands.results import Verification
from synth.commands.sources.resolve import TrickOptions
from synth.errors import NoGameError, SynthError, TooLargeError
from synth.files.disk import digest_of
from synth.files.documents import CERTIFICATE, Json, files_named_in
from synth.files.game_cases import CaseMaker, axes_in, finds_the_deck
from synth.files.game_source import game_class, is_game_source, kind_and_settings, load_game
from synth.files.headers import read_header
from synth.files.sweep_folder import FILE_NAME
from synth.files.sweep_records import Record, seal_of
from synth.rules.about import about, class_name
from synth.rules.card_game import CardGame, DealtGame
from synth.rules.game import Game
from synth.rules.games import GALLERY
from synth.rules.guard import situations_of
from synth.rules.trick import Trick
from synth.rules.values import from_json, to_json
from synth.runtime.watch import Watch
from synth.sweeps.card_decisions import ProvedCardGame
from synth.sweeps.decisions import ProvedGame, heading
from synth.sweeps.spec import COMMANDS, is_value_of
from synth.words import as_integer

Verify = Callable[[Path, TrickOptions], Verification]
"""The public `verify`, which checks one certificate."""
NO_SITUATION = Label(r"(.*\.py, line [0-9]+: )?[a-z() ]+")
"""The reason for skipping a case with no situation. It starts with a place in the game's file."""


class NoEvidenceError(Exception):
    """Nothing of a record can be rebuilt. The message says why."""


def require(holds: object, message: str) -> None:
    if not holds:
        raise FaultError("claim", message)


def check_digest(folder: Path, name: str, digest: str) -> None:
    require(re.fullmatch(f"(evidence/)?{FILE_NAME}", name), f"{name!r:.60} is no file of a sweep")
    require((folder / name).is_file(), f"the file {name} is missing")
    require(digest_of(folder / name) == digest, f"the file {name} has changed")


def check_record(
    record: Record, folder: Path, given: TrickOptions | Request, verify: Verify, watch: Watch
) -> list[str]:
    """Raise FaultError if a record is false, and otherwise name all that could not be rebuilt.

    `given` is the user's own game, if there is one.
    """
    run = record.run
    require(run.digest in (None, seal_of(record.document)), "its record has changed")
    for name, digest in run.evidence.items():
        check_digest(folder, name, digest)
    try:
        with translated():
            found = list(_Rebuilder(record, folder, given, verify, watch).differences())
    except NoEvidenceError as error:
        return [str(error)]
    for difference in found:
        require(not difference.is_fault, difference.message)
    return [difference.message for difference in found]


class _Rebuilder:
    def __init__(
        self,
        record: Record,
        folder: Path,
        given: TrickOptions | Request,
        verify: Verify,
        watch: Watch,
    ) -> None:
        self.record = record
        self.cell = record.cell
        self.options = record.cell.options
        self.seed = self.options.get("seed", 0)
        self.folder = folder
        self.given: Any = given
        self.verify = verify
        self.watch = watch
        self.certificate: Json = {}
        self.unchecked: list[str] = []
        """The steps of the certificate that the checker passed over."""

    def differences(self) -> Iterator[Difference]:
        """Compare the record with the rebuilt one."""
        self._require_known_options()
        if self.record.run.status == "crashed":
            raise NoEvidenceError(f"it crashed: {self.record.answer.reason!s:.200}")
        if self.cell.command == "compare":
            raise NoEvidenceError("it has no evidence")
        name = self._name()
        self._check_certificate()
        result, status = self._result_and_status()
        version = {"version": 2} if self.record.run.code else {}
        yield from differences(
            self.record.document, result | {"cell": self._run(name, status)} | version
        )
        yield from (Difference(False, step.removesuffix(".")) for step in self.unchecked)

    def _require_known_options(self) -> None:
        require(self.cell.command in COMMANDS, "its command is none that a sweep runs")
        known = set(COMMANDS[self.cell.command])
        if self.cell.is_of_a_game:
            known = (known - self.cell.trick_options.keys()) | {"game", "set"}
            require("set" in self.options, "its game has no settings")
        require(self.options.keys() <= known, "it has an option that its command does not take")
        for name in self.options.keys() - {"game", "set", "strategies"}:
            require(is_value_of(name, self.options[name]), f"its option {name} has no such value")

    def _name(self) -> Any:
        """Rebuild the name of the cell, which holds a digest of its options and of the user's file."""
        if not self._is_own_game:
            return self.cell.name
        with contextlib.suppress(TypeError, OSError):  # A class may have no file.
            if self._check.was_run_from(Path(inspect.getfile(self._kind()))):
                return self.record.run.name
        return Unproved("the game is not in the very files that the sweep ran")

    @property
    def _check(self) -> CellCheck:
        return CellCheck(self.folder, self.record.run.name, self.record.document)

    def _run(self, name: Any, status: Any) -> Json:
        """Rebuild the key `cell`. The first release wrote neither evidence nor a digest."""
        run = {
            "name": name,
            "options": self.options,
            "status": status,
            "time_limit": Measured(),
            "wall_seconds": Measured(),
            "peak_mib": Measured(),
        }
        if not self.record.document["cell"].keys() & {"evidence", "digest"}:
            return run
        if "code" in self.record.document["cell"]:
            run["code"] = self.record.run.code
        if "from" in self.record.document["cell"]:
            run["from"] = Label("[0-9a-f]{64}")
        files = [f"{self.record.run.name}.json", *files_named_in(self.certificate)]
        paths = [f"evidence/{file}" for file in files] if self.certificate else []
        evidence = {path: digest_of(self.folder / path) for path in paths}
        return run | {"evidence": evidence, "digest": seal_of(self.record.document)}

    def _check_certificate(self) -> None:
        name = self.record.certificate
        if name is None:
            return
        require(name == f"evidence/{self.record.run.name}.json", "its evidence is another cell's")
        self.certificate = read_header(self.folder / name)
        require(self.certificate["format"] == CERTIFICATE, "its evidence is no certificate")
        # A file never names code to run, so the checker gets the class that the user gave.
        checked = self.verify(self.folder / name, self._kind() if self._is_own_game else None)
        if fault := checked.counterexample:
            raise FaultError(fault["fault"], fault["message"])
        self.unchecked = checked.trusted

    def _result_and_status(self) -> tuple[Json, Any]:
        answer = self.record.answer
        if answer.trick is None and answer.game is None:
            return self._failure()
        require(not self.cell.states_no_trick, "its options state no trick")
        if self.cell.command == "count":
            return self._count()
        if self.cell.command != "limit":
            return self._decision()
        if self.cell.is_of_a_game and not finds_the_deck(self._kind(), self.options["set"]):
            return self._cases_of_game()
        return self._limit()

    def _require_evidence_if(self, claims_something: object) -> None:
        if claims_something and not self.certificate:
            raise NoEvidenceError("it has no evidence")

    def _case(self, game: Game, certificate: Json | None, packings: Any = None) -> ProvedGame:
        proved = ProvedCardGame if isinstance(game, DealtGame) else ProvedGame
        command = "solve" if self.cell.command == "solve" else "prove"
        folder = self.folder / "evidence"
        return proved(command, game, certificate, folder, self.options, self.watch, packings)

    def _failure(self) -> tuple[Json, Any]:
        """Rebuild a cell that ended with no result, and has only a reason."""
        require(not self.certificate, "it has evidence, but no result")
        if self.cell.is_of_a_game and self.record.run.status == "refused":
            raise NoEvidenceError(f"its game was refused: {self.record.answer.reason!s:.200}")
        result = heading(self.cell.command, self.options.get("seed"))
        result["reason"] = Prose(self._figures_of_options, is_list=False)
        return result, "refused" if self.cell.states_no_trick else OneOf(("refused", "unknown"))

    def _figures_of_options(self) -> list[Figures]:
        """Gather the numbers that a reason for giving up on a trick may hold."""
        if self.cell.is_of_a_game:
            return []
        try:
            trick = self.cell.trick()
        except SynthError as error:
            return [Figures(quotations=[str(error)])]
        figures = self._case(trick, None).figures()
        figures.add("rows", *figures.roles.get("hands", ()))  # A table has one for each.
        figures.add("ways to hide", trick.width)
        figures.quotations += [trick.describe(), trick.describe(deck=False)]
        return [figures]

    def _decision(self) -> tuple[Json, str]:
        self._require_evidence_if(self.record.answer.verdict != "unknown")
        game = self._game()
        require(not isinstance(game, CardGame), "its game has no deck")
        if self.certificate:
            is_decision = self.certificate["claim"] in ("possible", "impossible")
            is_fitting = is_decision and self._is_about(self.certificate, game)
            require(is_fitting, "its evidence is about something else")
        case = self._case(game, self.certificate)
        result = case.result(self._about(game), self.unchecked)
        return result, "done" if self.certificate else "unknown"

    def _game(self) -> Game:
        if self.cell.is_of_a_game:
            return load_game(self._kind(), **self.options["set"])
        return self.cell.trick()

    def _count(self) -> tuple[Json, str]:
        """Rebuild a count. It keeps no evidence, so the checker counts again."""
        require(not self.certificate, "a count keeps no evidence")
        trick = self.cell.trick()
        is_cyclic = bool(self.options.get("symmetry"))
        sizes = self._case(trick, None).sizes
        result: Json = heading("count", None) | {
            "trick": trick.to_dict(),
            "scope": "restricted" if is_cyclic else "all",
            "bounds": [] if is_cyclic else Computed(sizes.bounds_on_strategies),
            "refused": False,
            "output": None,
            "reason": None,
            "seconds": Measured(),
        }
        has_orbits = sizes.may_hide_any or trick.chooser == "assistant"
        if has_orbits and sizes.flow_between_orbits() < sizes.situations():
            return result | {"count": 0, "check": "certificate", "bounds": []}, "done"
        if self.record.answer.count is not None:
            count = Computed(lambda: recount(trick, self.watch, is_cyclic))
            return result | {"count": count, "check": "exhaustive"}, "done"
        refused = self.record.run.status == "refused"
        reason = Prose(self._figures_of_options, is_list=False)
        result |= {"count": None, "check": None, "refused": refused, "reason": reason}
        return result, "refused" if refused else "unknown"

    def _limit(self) -> tuple[Json, Any]:
        """Rebuild the largest deck of a trick or of a card game."""
        answer = self.record.answer
        certificate = self.certificate
        self._require_evidence_if(answer.lower or answer.upper is not None)
        game = self._game()
        if certificate:
            is_fitting = certificate["claim"] == "limit" and self._is_limit_of(game)
            require(is_fitting, "its evidence is about something else")
        lower = as_integer(certificate.get("lower", 0))
        upper = as_integer(certificate["upper"]) if "upper" in certificate else None
        is_settled = lower == upper
        is_unbounded = "unbounded" in certificate
        sides = self._sides_of_limit(game)

        def figures() -> list[Figures]:
            return [side.figures() for side in sides.values()]

        def is_tight() -> bool:
            if not is_settled or "possible" not in sides:
                return False
            # A card game is known to be a matching only if its blocks bound it.
            is_matching = not self.cell.is_of_a_game or "orbits" in certificate["impossible"]
            return is_matching and sides["possible"].is_tight()

        named = (
            {"trick": game.to_dict(deck=False)} if isinstance(game, Trick) else self._about(game)
        )
        reason = Prose(lambda: figures() + self._figures_of_options(), is_list=False)
        result: Json = heading("limit", self.seed) | {
            **named,
            "lower": lower,
            "upper": upper,
            "max_deck": lower if is_settled else None,
            "tight": Computed(is_tight),
            "check": "certificate" if certificate else None,
            "seconds": Measured(),
            "reason": None if is_settled else OneOf((None, reason)),
            "explanation": Prose(figures),
            "trusted": Unproved("a step was not checked") if self.unchecked else [],
            "output": None,
        }
        if answer.given:  # This says only where the evidence was found, and it is all here now.
            result["given"] = answer.given
        if is_unbounded:
            return result | {"unbounded": True, "reason": None}, "done"
        if certificate and "lower" not in certificate:
            unproved = Unproved("its table was too large to keep")
            result |= dict.fromkeys(("lower", "max_deck", "tight"), unproved)
            return result | {"reason": OneOf((None, reason))}, OneOf(("done", "unknown"))
        return result, "done" if is_settled else "unknown"

    def _is_limit_of(self, game: Game) -> bool:
        if not isinstance(game, Trick):
            return self._is_about(self.certificate, game)
        stated = self.certificate.get("trick")
        return stated is not None and Trick.from_dict(stated, deck=False) == game

    def _sides_of_limit(self, game: Game) -> dict[str, ProvedGame]:
        """Make a case of the largest deck that works and of the smallest that fails, where known."""
        certificate = self.certificate
        parts = {
            side: certificate[side] for side in ("possible", "impossible") if side in certificate
        }
        packings = [packing for part in parts.values() for packing in part.get("packings", [])]
        dealt = (
            game.with_deck(1) if isinstance(game, CardGame) else None
        )  # They share a small pack.
        sides: dict[str, ProvedGame] = {}
        for side, part in parts.items():
            if dealt is None:
                at_deck: Game = Trick.from_dict(part["trick"])
            else:
                at_deck = dealt.with_deck(from_json(part["game"]["set"]["deck"]))
            sides[side] = self._case(at_deck, part, packings)
        return sides

    def _cases_of_game(self) -> tuple[Json, str]:
        """Rebuild each case in turn. One that has no certificate is unknown, or else is no game."""
        document = self.record.document
        self._require_evidence_if(document.get("possible") or document.get("impossible"))
        require(self.certificate.get("claim", "cases") == "cases", "its evidence lists no cases")
        settings = self.options["set"]
        axes = axes_in(settings)
        maker = CaseMaker(self._kind(), settings)
        certificates = list(self.certificate.get("cases", []))
        lists: dict[str, list[Any]] = {
            key: [] for key in ("possible", "impossible", "unknown", "skipped", "results")
        }
        for chosen in maker.cases:
            self.watch.tick("rebuilding the cases")
            label = next(iter(chosen.values())) if len(axes) == 1 else chosen
            try:
                game = maker.game(chosen)
            except NoGameError:
                lists["skipped"].append({"options": chosen, "reason": NO_SITUATION})
                continue
            if certificates and self._is_about(certificates[0], game):
                case = self._case(game, certificates.pop(0))
                lists[case.verdict].append(label)
                lists["results"].append(case.result(self._about(game), self.unchecked))
            else:
                self._add_open_case(lists, game, chosen, label)
        require(not certificates, "its evidence has a case that it did not ask for")

        fixed = {name: to_json(value) for name, value in settings.items() if name not in axes}
        result = heading("limit", self.seed) | {
            "game": {"name": self._name_of_game(), "set": fixed},
            "varies": list(axes),
            **lists,
            "seconds": Measured(),
            "output": None,
        }
        return result, "unknown" if lists["unknown"] else "done"

    def _add_open_case(self, lists: Json, game: Game, chosen: Json, label: Any) -> None:
        """Enter a case with no certificate. It was skipped, or was tried in vain, or was not reached."""
        skipped = self.record.answer.skipped
        if not any(entry.options == chosen for entry in skipped):
            lists["unknown"].append(label)
            tried = [{"game": case.game} for case in self.record.answer.results or []]
            if any(self._is_about(case, game) for case in tried):
                lists["results"].append(self._case(game, None).result(self._about(game), []))
            return
        if self._has_no_situation(game):
            lists["skipped"].append({"options": chosen, "reason": NO_SITUATION})
        else:
            lists["unknown"].append(label)
            lists["skipped"].append({"options": chosen, "reason": Prose(list, is_list=False)})

    def _has_no_situation(self, game: Game) -> bool:
        try:
            situations_of(game, self.watch)
        except (NoGameError, TooLargeError) as error:
            return isinstance(error, NoGameError)
        return False

    @property
    def _is_own_game(self) -> bool:
        return self.cell.is_of_a_game and self.options["game"] not in GALLERY

    def _kind(self) -> type[Game]:
        """Find the class of the cell's game: one of the gallery, or the one that the user gave."""
        source = self.options["game"]
        if not self._is_own_game:
            return game_class(source)
        if isinstance(self.given, Request):
            chosen = self._check.request_for_its_game(self.given)
            self.given = game_class(chosen.games[0]) if chosen else None
        if is_game_source(self.given):
            kind, _ = kind_and_settings(self.given)
            if kind.__name__ == source.rpartition(":")[2]:
                return kind
        raise NoEvidenceError("it is for a game of your own: give --game")

    def _name_of_game(self) -> Any:
        """Rebuild the name by which results know the game. The user may have renamed its file."""
        name = class_name(self._kind())
        if not self._is_own_game:
            return name
        file, _, kind = self.options["game"].rpartition(":")
        return OneOf((f"{Path(file).stem}:{kind}", name))

    def _about(self, game: Game) -> Json:
        """Rebuild the key that says which trick or game a result is about."""
        named = about(game)
        if "game" in named:
            return {"game": {"name": self._name_of_game(), "set": named["game"]["set"]}}
        return dict(named)

    def _is_about(self, document: Json, game: Game) -> bool:
        stated = {key: document[key] for key in ("trick", "game") if key in document}
        return not any(differences(stated, self._about(game)))
