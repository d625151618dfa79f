"""Rebuild the result of `solve` or `prove` on one game, from the rules and a checked certificate.

Nothing here calls a method of search, or reads the record that the result will be compared with.
"""

import contextlib
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from synth.check.claims import (
    Computed,
    Difference,
    Field,
    Figures,
    Label,
    Measured,
    OneOf,
    Prose,
    Unproved,
    differences,
)
from synth.check.core.games.crowds import Need, needs_of
from synth.check.core.games.parts import points_of
from synth.check.findings import FaultError
from synth.check.sizes import GameSizes, OutOfReachError, TrickSizes, measure_game
from synth.check.table_rules import KNOWN, TableRules
from synth.commands.results import Result
from synth.commands.sources.resolve import load
from synth.errors import TooLargeError
from synth.files import game_table
from synth.files.documents import RESULT, Json
from synth.files.headers import read_header
from synth.model.strategy import GameStrategy
from synth.model.symmetry import INTEGERS, integers_in, representatives
from synth.rules.game import Game, Value, defines
from synth.rules.guard import users_code
from synth.rules.hands import Display, Situation
from synth.rules.trick import as_trick
from synth.rules.values import from_json, text_of
from synth.runtime.watch import Watch
from synth.search.general.bounds_in_words import (
    MOST_CLASSED_SITUATIONS,
    say_what_blocks_serve,
    say_what_classes_need,
)
from synth.search.general.symmetries_in_words import say_what_commutes
from synth.words import as_integer

MOST_REPLAYED = 100_000
"""The most situations for which a table is played again, to check its symmetry or its balance."""
FACE_DOWN_OPTIONS = {"face_down", "rotations", "layout", "guesses"}
"""A face-down trick with no other option has a formula for its displays."""
LIBRARIES = {"numpy", "numba", "networkx", "ortools", "python-sat", "clarabel", "igraph"}
"""Those whose versions some release has recorded."""
VERSION_NUMBER = Label(r"[0-9]+(\.[0-9]+)+(\.?(a|b|rc|dev|post)[0-9]+)*(\+[\w.]{0,30})?")


class Versions(Field):
    """The versions of Python, of this package and of those of its libraries that were installed."""

    def differences(self, stated: Any, path: str) -> Iterator[Difference]:
        today = Result(command="").to_json()["provenance"]["versions"]
        names = LIBRARIES | today.keys()
        if isinstance(stated, dict):
            names = (names & stated.keys()) | {"python", "cardtrick-synth"}
        return differences(stated, dict.fromkeys(sorted(names), VERSION_NUMBER), path)


def heading(command: str, seed: int | None) -> Json:
    """Rebuild the keys that every result has."""
    provenance = {"versions": Versions(), "engine": Label(r"[a-z-]{1,12}"), "seed": seed}
    return {"format": RESULT, "version": 1, "command": command, "provenance": provenance}


class ProvedGame:
    """One game with what is proved about it.

    `certificate` has been checked, and the files that it names lie in `folder`. Without one, the
    verdict is unknown. `command` is the one that decided it, `options` are those of the cell, and
    `packings` may come from another deck.
    """

    def __init__(
        self,
        command: str,
        game: Game,
        certificate: Json | None,
        folder: Path,
        options: Json,
        watch: Watch,
        packings: list[Json] | None = None,
    ) -> None:
        self.command = command
        self.game = game
        self.trick = as_trick(game)
        self.certificate = certificate or {}
        self.folder = folder
        self.options = options
        self.watch = watch
        self.packings = self.certificate.get("packings") or packings or []
        self.verdict: str = self.certificate.get("claim", "unknown")
        self.violator: Json = self.certificate.get("violator", {})

    def result(self, about: Json, unchecked: list[str]) -> Json:
        """Rebuild the whole result. `unchecked` has the steps that the checker passed over."""
        is_open = self.verdict == "unknown"
        # Only `--partial` gives a figure where the game is no matching, on the solver's word.
        is_on_trust = bool(unchecked) or (self.options.get("partial") and self.is_general)
        result = {
            **heading(self.command, self.options.get("seed", 0)),
            **about,
            "verdict": self.verdict,
            "scope": "all",
            "hands": Computed(lambda: self.hands, optional=is_open),
            "displays": Computed(lambda: self.displays, optional=is_open),
            "served": Computed(lambda: self.served),
            "check": Unproved("a step was not checked") if unchecked else self._check(),
            "seconds": {"search": Measured(), "check": Measured()},
            "violator": self._size_of_violator(),
            "success_rate": Computed(self._success_rate),
            "unrestricted": None,
            "rows": Computed(lambda: self.rows, optional=not self.options.get("symmetry")),
            "changed": None,
            "hidden_places": Computed(lambda: self.hidden_places),
            "conflict": None,
            "reason": Prose(lambda: [self.figures()], is_list=False) if is_open else None,
            "explanation": Prose(lambda: [self.figures()]),
            "trusted": Unproved("a step was not checked", ([],)) if is_on_trust else [],
            "output": None,
        }
        if is_open and (self.options.get("symmetry") or self.options.get("balanced")):
            result["scope"] = OneOf(("all", "restricted"))
            result["unrestricted"] = Unproved("it has no evidence", (None, "unknown"))
        return result

    @cached_property
    def is_general(self) -> bool:
        """Whether the figures are those of any game, where `displays` counts the sights."""
        trick = self.trick
        if trick is None or not trick.is_within(KNOWN):
            return True
        if not trick.face_down and trick.hand > 1:
            return False
        # Either kind of method may have taken this trick, and the evidence shows which did.
        if self.certificate:
            has_general_table = self.certificate.get("table", "").endswith(".json")
            return has_general_table or "general" in self.certificate
        return trick.face_down and not trick.variants().keys() <= FACE_DOWN_OPTIONS

    @cached_property
    def sizes(self) -> TrickSizes:
        assert self.trick
        return TrickSizes(TableRules(self.trick), self.packings, self.watch)

    @cached_property
    def _measured(self) -> GameSizes:
        return measure_game(self.game, self.watch)

    @cached_property
    def hands(self) -> int:
        return self._measured.situations if self.is_general else self.sizes.situations()

    @cached_property
    def displays(self) -> int | None:
        """The number of displays. Where a face-up strategy stands in, it may have no formula."""
        if self.is_general:
            return self._measured.sights
        assert self.trick
        has_formula = self.trick.hand > 1 and self.trick.variants().keys() <= FACE_DOWN_OPTIONS
        return self.sizes.displays() if has_formula or not self.trick.face_down else None

    @cached_property
    def served(self) -> int | None:
        """The most situations that a strategy serves, where this kind of evidence comes with that."""
        if self.verdict == "possible":
            has_figure = self.certificate.keys() & {"table", "served"}
            return self.hands if has_figure else None
        if "served" in self.certificate:
            return as_integer(self.certificate["served"])
        if "shown_sets" in self.violator:
            return self.sizes.most_served()
        if self.verdict == "unknown" and not self.options.get("partial"):
            return None
        if not self.is_general and self.verdict == "impossible":
            return None
        served = self._measured.most_served if self.is_general else None
        if served is None and self.options.get("partial"):
            raise OutOfReachError("the best partial strategy has no evidence")
        return served

    def is_tight(self) -> bool:
        """Whether a strategy must use every display. Only in a matching do two counts show that."""
        if self.trick is None or self.is_general or self.trick.face_down:
            return False
        return self.hands == self.displays

    def _success_rate(self) -> float | None:
        return None if self.served is None else self.served / self.hands

    def _check(self) -> Any:
        """Rebuild the way in which the answer was checked when it was found."""
        if self.verdict == "unknown":
            return None
        if "table" in self.certificate:
            # A face-down table that is stored by its orbits is proved group by group.
            by_groups = self.trick and self.trick.face_down and not self.is_general
            return OneOf(("exhaustive", "certificate")) if by_groups else "exhaustive"
        if self.verdict == "possible" and self.command == "solve":
            return "exhaustive"  # The flow stands in for a table that was too large to keep.
        return "certificate"

    def _size_of_violator(self) -> Json | None:
        keys = ("hands", "displays", "orbits", "needs")
        return {key: self.violator[key] for key in keys if key in self.violator} or None

    @cached_property
    def rows(self) -> int | None:
        """The rows of a symmetric strategy, if the cell asked for one or its symmetries are stated."""
        strategy = self.symmetric_strategy
        if strategy is not None:
            if self.options.get("symmetry") and not self._has_declared_symmetry(strategy):
                raise FaultError("claim", "its strategy does not state the game's own symmetry")
            return len(representatives(strategy.symmetries, "situations", strategy.moves))
        if self.verdict != "possible" or not self.options.get("symmetry"):
            return None
        encode = self._encoder()
        rows = self.sizes.symmetric_rows(encode, MOST_REPLAYED)
        if rows is None:
            raise FaultError("claim", "its table is not symmetric")
        return rows

    @cached_property
    def symmetric_strategy(self) -> GameStrategy | None:
        """The strategy that the certificate names, if it states symmetries. They have been checked."""
        name = self.certificate.get("table", "")
        header = read_header(self.folder / name) if name.endswith(".json") else {}
        if not header.get("symmetries"):
            return None
        return game_table.read(self.folder / name, header, self.game)

    def _has_declared_symmetry(self, strategy: GameStrategy) -> bool:
        """Whether a strategy's first symmetry is the game's `symmetry`, on all that it holds."""
        moved = strategy.symmetries[0].permutations.get(INTEGERS)
        if moved is None or not defines(self.game, "symmetry"):
            return False
        integers = integers_in([*strategy.moves.items(), *strategy.answers.items()])
        with users_code(self.watch):
            return all(self.game.symmetry(each) == moved.get(each, each) for each in integers)

    @cached_property
    def hidden_places(self) -> list[int] | None:
        """How often each place is hidden, if the cell asked for a balanced strategy."""
        if self.verdict != "possible" or not self.options.get("balanced"):
            return None
        encode = self._encoder()
        times = self.sizes.hidden_places(encode, MOST_REPLAYED)
        if max(times) - min(times) > 1:
            raise FaultError("claim", "its table is not balanced")
        return times

    def _encoder(self) -> Callable[[Situation], Display]:
        if self.is_general or "table" not in self.certificate:
            raise OutOfReachError("only the table of a trick is checked against a restriction")
        return load(self.folder / self.certificate["table"]).encode

    def figures(self) -> Figures:
        """Gather every number that an explanation of this case may hold."""
        figures = Figures(self.verdict)
        steps = (self._add_sizes, self._add_displays, self._add_restrictions, self._add_violator)
        for add in (*steps, self._add_bounds, self._add_face_down_argument):
            with contextlib.suppress(OutOfReachError, TooLargeError, OverflowError):
                add(figures)
        return figures

    def _add_sizes(self, figures: Figures) -> None:
        if self.trick:
            figures.add("deck", self.trick.deck)
        figures.add("hands", self.hands)
        if not self.is_general:
            figures.add("orbits", len(self.sizes.rules.situations_by_orbit()))

    def _add_displays(self, figures: Figures) -> None:
        if self.displays is not None:
            figures.add("displays", self.displays)

    def _add_restrictions(self, figures: Figures) -> None:
        if self.symmetric_strategy is not None:
            figures.quotations += say_what_commutes(self.symmetric_strategy)
        if self.rows is not None:
            figures.add("rows", self.rows)
        if self.hidden_places is not None:
            figures.quotations.append(str(self.hidden_places))

    def _add_violator(self, figures: Figures) -> None:
        violator = self.violator
        if not violator:
            return
        hands = as_integer(violator["hands"])
        displays = as_integer(violator["displays"])
        needs = as_integer(violator.get("needs", hands))
        figures.add("hands", hands)
        figures.add("displays", displays)
        figures.add("needs", needs)
        figures.add("shortfall", needs - displays)
        if "orbits" in violator:
            figures.quotations.append(", ".join(map(str, violator["orbits"])))
        for situation in violator.get("situations", []):
            figures.quotations.append(f"situation {text_of(from_json(situation)):.200} ")

    def _add_bounds(self, figures: Figures) -> None:
        """Word the bounds on classes or blocks again. Their figures may stand only in that sentence."""
        if not self.certificate.get("general") or not self.violator:
            return
        hands = as_integer(self.violator["hands"])
        if "blocks" in self.certificate:
            bounds = [bound for _, bound in _bounded_parts(self.certificate["blocks"])]
            figures.quotations.append(say_what_blocks_serve(bounds, hands))
            return
        if "classes" in self.certificate:
            needs = [Need(*part) for part in _bounded_parts(self.certificate["classes"])]
        elif hands <= MOST_CLASSED_SITUATIONS:
            with users_code(self.watch):
                needs = needs_of(self.game, map(from_json, self.violator["situations"]))
        else:
            return
        guesses = self.game.guesses
        has_all_sights = as_integer(self.violator["displays"]) == guesses * self._measured.sights
        is_whole_game = has_all_sights and hands == self.hands
        figures.quotations.append(say_what_classes_need(needs, guesses, is_whole_game))

    def _add_face_down_argument(self, figures: Figures) -> None:
        if not self.trick or not self.trick.face_down or self.is_general:
            return
        rules = self.sizes.rules
        if "construction" in self.certificate:
            steps = sum(rules.capacity(up) // up for up in range(1, rules.hand))
            figures.add("cards", rules.capacity(0) + rules.shown * (2 * steps + 1))
        for kind in self.certificate.keys() & {"counting", "squares"}:
            argument = self.certificate[kind]
            deck = as_integer(argument["deck"])
            figures.add("deck", deck)
            figures.add("cards", deck - rules.capacity(0))
            figures.add("clique", 2 * rules.capacity(1) + 1)
            if kind == "squares":
                figures.add("squares", len(argument["forms"]))
            if "theorem" in argument:
                figures.quotations.append(argument["theorem"])


def _bounded_parts(evidence: Json) -> list[tuple[list[Value], int]]:
    """List the points of each class or block of a certificate, with the bound on its kind."""
    bounds = [as_integer(tree["bound"]) for tree in evidence["kinds"]]
    return [(points_of(part), bounds[as_integer(part["kind"])]) for part in evidence["parts"]]
