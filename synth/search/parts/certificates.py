"""The certificate that bounds a game's parts, and its argument in words."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import msgspec

from synth.check.core.games.crowds import Need
from synth.check.core.games.moves import UsableMoves, usable_moves
from synth.model.certificate import CertificateObject, HallViolator, Keys, Violator
from synth.rules.game import Game, Value
from synth.rules.values import to_json
from synth.search.general.bounds_in_words import say_what_blocks_serve, say_what_classes_need
from synth.search.parts.explanation import BlockProof, ClassProof, ProofByCases
from synth.words import plural


class TreeNode(CertificateObject, kw_only=True):
    """One case of a tree. It is split by `take` and `by`, or closed by `weights`."""

    take: int | None = None
    by: list[int] | None = None
    """Which of the tree's permutations make the orbit of the item that is taken."""
    weights: list[int] | None = None
    odd: list[int] | None = None
    """The points of an argument by parity, where the weights alone only just fail."""


class Tree(CertificateObject, kw_only=True):
    """A bound on one kind of part, with its cases in depth-first order."""

    bound: int
    permutations: list[list[int]]
    tree: list[TreeNode]


class RefutationByParts(NamedTuple):
    """What the search finds, with guesses and sights still as numbers."""

    by_classes: bool
    situations: int
    needs: int
    room: int
    kinds: list[Tree]
    parts: list[tuple[int, list[int]]]
    """Each part's kind and its points."""


@dataclass(frozen=True, kw_only=True)
class BoundedParts(HallViolator):
    """Some parts of a game, each with a bound, which together need more than there is."""

    needs: int
    kinds: list[Tree]
    parts: list[tuple[int, list[Value]]]
    """Each part's kind, and its guesses or sights in the order of that kind's points."""
    key: ClassVar[str]

    def size(self) -> Keys:
        return {**super().size(), "needs": self.needs}

    def evidence(self) -> Keys:
        parts = [{"kind": kind, "points": to_json(tuple(points))} for kind, points in self.parts]
        return {
            "general": True,
            "violator": Violator(**self.size()),
            self.key: {"kinds": self.kinds, "parts": parts},
        }

    def explain_in_full(self, game: Game) -> list[str]:
        """Write each kind's tree as a proof by cases, on the first part of that kind."""
        table = dict(usable_moves(game, game.situations()))
        lines = []
        for number, tree in enumerate(self.kinds):
            first, *twins = [points for kind, points in self.parts if kind == number]
            lines += self._proof(msgspec.to_builtins(tree), first, table, game.guesses).lines()
            ending = "So the supposition is false."
            if twins:
                others = plural(len(twins), "other part")
                ending += f" The same proof serves for {others}, with the names changed."
            lines.append(ending)
        return lines

    @abstractmethod
    def _proof(
        self, tree: Keys, points: list[Value], table: Mapping[Value, UsableMoves], guesses: int
    ) -> ProofByCases[Any]:
        """Prepare the proof for one part. `table` has the usable moves of each situation."""


@dataclass(frozen=True, kw_only=True)
class BoundedClasses(BoundedParts):
    """Classes of situations need more guesses between them than their sights can be given."""

    sights_of_game: int
    key = "classes"

    def explain(self, game: Game, situations: int | None) -> list[str]:
        needs = [Need(guesses, self.kinds[kind].bound) for kind, guesses in self.parts]
        has_all_sights = self.displays == game.guesses * self.sights_of_game
        is_whole_game = has_all_sights and self.hands == situations
        return [say_what_classes_need(needs, game.guesses, is_whole_game)]

    def _proof(
        self, tree: Keys, points: list[Value], table: Mapping[Value, UsableMoves], guesses: int
    ) -> ClassProof:
        return ClassProof(tree, points, table)


@dataclass(frozen=True, kw_only=True)
class BoundedBlocks(BoundedParts):
    """Blocks of sights can serve fewer situations between them than have no move elsewhere."""

    key = "blocks"

    def explain(self, game: Game, situations: int | None) -> list[str]:
        bounds = [self.kinds[kind].bound for kind, _ in self.parts]
        return [
            "Call the sights that moves link a block.",
            say_what_blocks_serve(bounds, self.hands),
        ]

    def _proof(
        self, tree: Keys, points: list[Value], table: Mapping[Value, UsableMoves], guesses: int
    ) -> BlockProof:
        return BlockProof(tree, points, table, guesses)
