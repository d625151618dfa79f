"""Check one cell of a sweep: one command, with one choice of options."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from synth.check.core.claims import Claim, figures_of, most_served
from synth.check.core.context import Context
from synth.check.core.counts import check_count
from synth.check.core.documents import document_in, files_named_in, parts_of_certificate
from synth.check.core.evidence import check_file, subject_of
from synth.check.core.games.subjects import allowed_rules
from synth.check.core.subjects import (
    Subject,
    TrickSubject,
    options_in_words,
    subject_in,
    trick_in_words,
)
from synth.check.core.sweeps.records import (
    OF_A_RUN,
    OPTIONS_OF,
    UNRESTRICTED,
    claims_something,
    is_amount,
    name_of_cell,
    require_plain_notes,
    require_same,
    seal_of,
)
from synth.check.core.tricks.matchings import Network
from synth.check.core.upgrade import most_matched, restated_result
from synth.reading import (
    Json,
    as_list,
    digest_of_file,
    file_in,
    number,
    only,
    plain_errors,
    require,
    restored,
)
from synth.rules.about import read_settings
from synth.rules.grids import choices_of
from synth.rules.loading import class_in, defaults_of, files_of_game, kind_and_settings
from synth.rules.user_code import noting_runs
from synth.rules.values import to_json


class GapError(Exception):
    """Nothing of a cell can be checked. The message says why."""


class CellCheck:
    """It raises FaultError for what is false, and gathers the *gaps*: what might be true."""

    def __init__(self, folder: Path, name: str, record: Json, context: Context) -> None:
        """Read what the cell asked."""
        self.folder = folder
        self.name = name
        self.record = record
        self.command = record["command"]
        self.run = only(record["cell"], OF_A_RUN)
        self.options = self.run["options"]
        self.game = self.options.get("game")
        own = OPTIONS_OF[self.command].keys()
        self.trick = {key: value for key, value in self.options.items() if key not in own}
        self.context = replace(
            context, path=folder / "evidence" / f"{name}.json", asked=self.options
        )
        self.kind: Any = None  # The class of the game, once it is loaded.
        self.files = [f"{name}.json"] if self.run.get("evidence") else []
        self.gaps: list[str] = []
        self.remarks: list[str] = []

    def in_words(self, settings: Json = None) -> str:
        """Say what was asked: of the cell, or of its case with these settings."""
        if self.game:
            words = [self.game, options_in_words(self.options["set"] | (settings or {}))]
        else:
            words = [trick_in_words(self.trick)]
        others = sorted(self.options.keys() - self.trick.keys())
        given = {key: self.options[key] for key in others if self.options[key]}
        return ", ".join(filter(None, [*words, options_in_words(given)]))

    def check(self) -> Claim:
        """Check the evidence, and then that the options and the record agree with it."""
        self.check_run()
        if self.run["status"] == "crashed":
            raise GapError(f"it crashed: {self.record.get('reason')!s:.200}")
        if self.command == "compare":
            raise GapError("it has no evidence")
        require_plain_notes(self.record, self.options.get("seed", 0))
        if not subject_in(self.record):  # It ended with no result, and has only a reason.
            gave_up = not self.files and self.run["status"] in ("unknown", "refused")
            require(gave_up, "claim", "it has evidence or an answer, but no result")
            require_same(self.record, {"command": self.command})
            return Claim({}, "unknown")
        if self.command == "count":
            return self.check_count()
        claim = self.claim_of_evidence() if self.files else self.claim_of_nothing()
        if claim.verdict == "cases":
            return self.check_cases(claim)
        is_limit = claim.verdict == "limit"
        require(
            is_limit == (self.command == "limit"), "claim", "its evidence answers another question"
        )
        require(self.is_as_asked(claim.about, {}), "claim", "its evidence is about something else")
        if is_limit:
            return self.check_limit(claim)
        self.require_status(claim.verdict != "unknown")
        return self.check_decision(self.record, claim, self.command)

    # What was asked.

    def check_run(self) -> None:
        """See that no file has changed by accident. A forger can redo this, so nothing rests on it."""
        run = self.run
        require(run["name"] == self.name, "claim", "its record is another cell's")
        is_unsealed = self.record["version"] == 1 and run.get("digest") is None
        require(
            is_unsealed or run["digest"] == seal_of(self.record), "claim", "its record has changed"
        )
        for name, digest in run.get("evidence", {}).items():
            require_digest(
                file_in(self.folder / "evidence", name.removeprefix("evidence/")), digest
            )
        amounts = [run["time_limit"], run.get("wall_seconds"), run.get("peak_mib")]
        require(all(map(is_amount, amounts)), "claim", "its time or its memory is no amount")
        require(
            re.fullmatch("[0-9a-f]{64}", run.get("from", "0" * 64)), "claim", "from is no digest"
        )

        allowed = {"game", "set"} if self.game else {"deck", "hand", *self.context.trick_defaults}
        require(
            self.trick.keys() <= allowed, "claim", "it has an option that its command does not take"
        )
        for key, default in OPTIONS_OF[self.command].items():
            value = self.options.get(key, default)
            is_word = isinstance(value, str) and re.fullmatch("[a-z]{1,12}|[0-9]{16,}", value)
            is_fitting = is_word or (type(value) is type(default) and not isinstance(value, str))
            require(is_fitting, "claim", f"its option {key} has no such value")
        if ".py:" not in (self.game or "") and "strategies" not in self.options:
            is_named = self.name == name_of_cell(self.command, self.options, {}, {})
            require(is_named, "claim", "its options are not those that were asked")

    def is_as_asked(self, about: Json, case: Json) -> bool:
        """Say whether this is the cell's trick, or its game with these further settings."""
        if not self.game:
            return self.trick_subject().is_stated_by(about)
        if list(about) != ["game"]:
            return False
        stated = read_settings(only(about["game"], "name set"))
        asked = {name: restored(value) for name, value in (self.options["set"] | case).items()}
        is_same_class = about["game"]["name"].rpartition(":")[2] == self.game.rpartition(":")[2]
        if self.kind is None:  # It claims nothing, so its rules have not been run.
            return is_same_class and asked.items() <= stated.items()
        return is_same_class and defaults_of(self.kind) | stated == defaults_of(self.kind) | asked

    def trick_subject(self) -> Subject:
        """Make the trick that was asked."""
        make_subject = self.context.faster.get("trick", TrickSubject)
        return make_subject(self.trick, has_deck=self.command != "limit")  # type: ignore[no-any-return]

    def rules_of_game(self) -> Any:
        """Choose the rules of the game that was asked, among those that the user allows."""
        file, colon, kind = self.game.rpartition(":")
        if not colon:
            return self.game
        files: Json = {}  # For each choice its main file, or none if it is a class of a notebook.
        for given in allowed_rules(f"{Path(file).stem}:{kind}", self.context):
            if isinstance(given, str):
                files[given] = [Path(given.rpartition(":")[0])]
            elif (found := kind_and_settings(given)[0]).__name__ == kind:
                files[found] = files_of_game(found)[:1]
        if not files:
            raise GapError(
                f"it is for a game of your own: give --game {Path(file).name}:{kind}, or --games"
            )
        chosen = next(
            (given for given, main in files.items() if main and self.was_run_from(main[0])), None
        )
        if chosen is None:
            chosen = next(iter(files))
            self.gaps.append("the game is not in the very files that the sweep ran")
        if isinstance(chosen, str):
            self.remarks.append(f"The rules were read from {chosen}.")
        return chosen

    def was_run_from(self, main: Path) -> bool:
        """Say whether this file, and each module beside it that the cell loaded, is as it was then."""
        file = self.game.rpartition(":")[0]
        code = self.run.get("code", {})
        named = name_of_cell(self.command, self.options, {file: digest_of_file(main)}, {})
        paths = {name: main.resolve().parent / name for name in code.get(file, {})}
        digests = {
            name: digest_of_file(path) for name, path in (paths | {Path(file).name: main}).items()
        }
        # Version 1 has only the main file's digest, within the name.
        has_same_code = self.record["version"] == 1 or code == {file: digests}
        return self.name.startswith(named) and has_same_code

    # What is proved.

    def load_game(self) -> None:
        """Let the checks run the rules of the cell's game, if it has one, and no others."""
        if self.game:
            source = self.rules_of_game()
            with self.context.running_code():
                self.kind = class_in(source)
        self.context = replace(self.context, games=[self.kind] if self.game else (), options={})

    def claim_of_evidence(self) -> Claim:
        """Check the cell's certificate."""
        with noting_runs() as runs, plain_errors(self.context.path):
            self.load_game()
            self.certificate = document_in(self.context)
            is_certificate = self.certificate["format"] == "synth-certificate"
            require(is_certificate, "claim", "its evidence is no certificate")
            self.files += files_named_in(self.certificate)
            listed = list(self.run["evidence"])
            is_its_own = listed[0] == f"evidence/{self.name}.json"
            is_listed = set(listed) == {f"evidence/{file}" for file in self.files}
            require(is_its_own and is_listed, "claim", "its evidence is another cell's")
            is_for_it = list(subject_in(self.certificate)) == ["game" if self.game else "trick"]
            require(is_for_it, "claim", "its evidence is about something else")
            claim = check_file(self.context)
        recorded = {
            digest for files in self.run.get("code", {}).values() for digest in files.values()
        }
        for run in runs if recorded and not self.gaps else ():
            for name in [name for name, digest in run.files.items() if digest not in recorded][:1]:
                self.gaps.append(f"its rules load {name}, which they did not in the sweep")
        self.gaps += [step.removesuffix(".") for step in claim.unchecked]
        self.remarks += claim.remarks
        return claim

    def claim_of_nothing(self) -> Claim:
        """Make the claim of a cell that kept no certificate. To give up claims nothing."""
        if claims_something(self.record):
            raise GapError("it has no evidence")
        verdict = "limit" if self.command == "limit" else "unknown"
        if not self.game:
            return self.trick_subject().claim(verdict)._replace(about=subject_in(self.record))
        return Claim(subject_in(self.record), "cases" if "results" in self.record else verdict)

    # What the record says.

    def require_status(self, is_settled: bool) -> None:
        """See that the cell is done just if its question is settled."""
        require_same(
            {"status": self.run["status"]}, {"status": "done" if is_settled else "unknown"}
        )

    def compare(self, result: Json, proved: Json, checks: tuple[str | None, ...]) -> None:
        """Hold a result against what is proved. `checks` has the ways it may have been checked."""
        self.gaps += [step.removesuffix(".") for step in result.get("trusted", ())]
        if "argument" not in result:  # Its report then prints no proof.
            proved = {key: value for key, value in proved.items() if key != "argument"}
        if self.record["version"] == 1:
            result, passed_over = restated_result(result, proved, bool(self.game))
            self.remarks += [
                f"An earlier release counted its {key}, which was not checked."
                for key in passed_over
            ]
        require_same(result, proved)
        require(result.get("check") in checks, "claim", f"check is {result.get('check')!r:.60}")

    def check_decision(self, result: Json, claim: Claim, command: str) -> Claim:
        """Check the result of `solve` or `prove`, or of one case."""
        asked = self.options
        if claim.verdict == "possible" and asked.get("symmetry"):
            require(claim.rows is not None, "claim", "its table is not symmetric")
        if claim.verdict == "possible" and asked.get("balanced"):
            require(claim.hidden_places is not None, "claim", "its table is not balanced")
        is_unbacked = result.get("served") is not None and most_served(claim) is None
        if is_unbacked and self.record["version"] == 1 and claim.violator and not result["trusted"]:
            claim = self.with_most_matched(claim)
        proved = {
            "command": command,
            **claim.about,
            **figures_of(claim),
            **UNRESTRICTED,
            "output": None,
        }
        if claim.verdict == "unknown" and (asked.get("symmetry") or asked.get("balanced")):
            proved |= (
                {"scope": "restricted", "unrestricted": "unknown"}
                if result["scope"] != "all"
                else {}
            )
        is_on_trust = result["trusted"] or (asked.get("partial") and self.record["version"] == 1)
        for key in ("served", "success_rate") if is_on_trust else ():
            if proved[key] is None and result[key] is not None:
                self.gaps.append(f"its {key} has no evidence")
                proved[key] = result[key]
        # A table may have been played before something smaller was kept in its place.
        was_played = ("exhaustive",) if claim.verdict == "possible" else ()
        checks = (None,) if claim.verdict == "unknown" else (claim.check, *was_played)
        self.compare(result, proved, ("unchecked",) if claim.unchecked else checks)
        return claim

    def with_most_matched(self, claim: Claim) -> Claim:
        """Find the partial table that a record of version 1 did not keep."""
        parts = parts_of_certificate(self.certificate)
        part = next(each for each in parts if subject_in(each) == claim.about)
        subject = subject_of(part, self.context)
        is_on_sets = "shown_sets" in part["violator"]
        network = Network(subject.rules, part, self.context) if is_on_sets else None
        if not (is_on_sets or "situations" in part["violator"]):
            return claim
        found = claim._replace(served=most_matched(subject, network, self.context))
        return claim if most_served(found) is None else found

    def check_limit(self, claim: Claim) -> Claim:
        """Check the bounds on a largest deck."""
        stated = claim
        if self.files and not claim.lower and self.record["lower"]:
            self.gaps.append("its lower bound has no evidence: the table was too large to keep")
            lower = number(self.record["lower"])
            require(lower <= (claim.upper or 0), "claim", "no deck fits those bounds")
            stated = claim._replace(lower=lower, tight=self.record["tight"] is True)
        self.require_status(stated.unbounded or stated.lower == stated.upper)
        proved = {"command": "limit", **claim.about, **figures_of(stated), "output": None}
        self.compare(self.record, proved, ("certificate",) if self.files else (None,))
        return claim if self.files else claim._replace(verdict="unknown")

    def check_count(self) -> Claim:
        """Check a count by counting again, or a game's count of 0 by its refutation."""
        stated = None if self.record["count"] is None else number(self.record["count"])
        is_cyclic = bool(self.options.get("symmetry"))
        if self.files:
            claim = self.claim_of_evidence()
            is_refuted = self.game and claim.verdict == "impossible" and stated == 0
            require(is_refuted, "claim", "its evidence answers another question")
            claim = claim._replace(verdict="count", strategies=0)
        else:
            claim = check_count(self.subject_of_count(), stated, self.context, is_cyclic)
        is_as_asked = self.is_as_asked(claim.about, {}) and self.is_as_asked(
            subject_in(self.record), {}
        )
        require(is_as_asked, "claim", "its record is about something else")
        is_refused = stated is None and self.run["status"] == "refused"
        if not is_refused:
            self.require_status(stated is not None)
        proved = {
            "command": "count",
            **subject_in(self.record),
            "count": stated,
            "bounds": claim.bounds,
        }
        proved |= {
            "scope": "restricted" if is_cyclic else "all",
            "refused": is_refused,
            "output": None,
        }
        self.compare(self.record, proved, (None,) if stated is None else (claim.check,))
        return claim if stated is not None else claim._replace(verdict="unknown")

    def subject_of_count(self) -> Subject:
        """Make the trick that was asked, or the game that the record states."""
        if not self.game:
            return self.trick_subject()
        self.load_game()
        return subject_of(subject_in(self.record), self.context)

    def check_cases(self, claim: Claim) -> Claim:
        """Match the certificates and the results, in order, with the cases that the settings make."""
        require(
            self.game and self.command == "limit", "claim", "its evidence answers another question"
        )
        settings = self.options["set"]
        axes = {name: values for name, values in settings.items() if isinstance(values, list)}
        certified = list(claim.parts)
        results = list(as_list(self.record["results"]))
        skipped = [only(each, "options reason")["options"] for each in self.record["skipped"]]
        reasons = [each.get("reason", "") for each in self.record["skipped"]]
        require(all(isinstance(text, str) for text in reasons), "claim", "a reason is no text")
        lists: Json = {"possible": [], "impossible": [], "unknown": []}
        parts = []
        for case in choices_of(axes):
            label = case if len(axes) > 1 else next(iter(case.values()))
            part = Claim({}, "unknown")
            if certified and self.is_as_asked(certified[0].about, case):
                part = certified.pop(0)
            has_result = results and self.is_as_asked(subject_in(results[0]), case)
            require(part.verdict in lists, "claim", "its evidence answers another question")
            require(
                has_result or part.verdict == "unknown", "claim", "its record lists other cases"
            )
            if has_result:
                result = results.pop(0)
                require_plain_notes(result, self.options.get("seed", 0))
                part = self.check_decision(
                    result, part._replace(about=part.about or subject_in(result)), "prove"
                )
            # A case that was skipped is no game, or else is too large, and then it is unknown too.
            is_skipped = part.verdict == "unknown" and case in skipped
            if is_skipped:
                skipped.remove(case)
            if not is_skipped or label in self.record["unknown"]:
                lists[part.verdict].append(label)
            parts.append(part._replace(title=self.in_words(case)))
        require(
            not (certified or results or skipped), "claim", "it has a case that it did not ask for"
        )

        self.require_status(not lists["unknown"])
        fixed = {
            name: to_json(restored(value)) for name, value in settings.items() if name not in axes
        }
        family = {"name": self.record["game"]["name"], "set": fixed}
        is_same_class = family["name"].rpartition(":")[2] == self.game.rpartition(":")[2]
        require(is_same_class, "claim", "its record is about something else")
        others = {key: self.record[key] for key in ("results", "skipped")}
        proved = {"command": "limit", "game": family, "varies": list(axes), **lists, **others}
        self.compare(self.record, proved | {"output": None}, (None,))
        return claim._replace(parts=parts)


def require_digest(path: Path, digest: str) -> None:
    """See that a file is as it was."""
    require(path.is_file(), "claim", f"the file {path.name} is missing")
    require(digest_of_file(path) == digest, "claim", f"the file {path.name} has changed")
