"""The certificate that bounds a game's parts, and its argument in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from synth.game import Game, Value
from synth.model.certificate import CertificateObject, HallViolator, Keys, Violator
from synth.values import text_of, to_json
from synth.words import plural, spell

MOST_EXPLAINED_NODES = 41
"""A larger tree is left to the checker, and is not written out as a proof by cases."""


class TreeNode(CertificateObject, kw_only=True):
    """One case of a tree. It is split by `take` and `by`, or closed by `weights`."""

    take: int | None = None
    by: list[int] | None = None
    """Which of the tree's permutations make the orbit of the item that is taken."""
    weights: list[int] | None = None


class Tree(CertificateObject, kw_only=True):
    """A bound on one kind of part, with its cases in depth-first order."""

    bound: int
    permutations: list[list[int]]
    tree: list[TreeNode]


class Remark(NamedTuple):
    """What a reader needs to follow one node. It is worked out by the search, and is not saved."""

    items: list[Sequence[int]]
    """At a split, the points of the item that is taken, and then those of the rest of its orbit."""
    still: int = 0
    """At a leaf, how many more items a solution that beats the bound may take, or must."""
    each: int = 0
    """The weight that so many items make up at the most, or use at the least."""
    total: int = 0
    """The weight that is lacking, or that there is room for."""


class Kind(NamedTuple):
    """The proof for one kind of part."""

    tree: Tree
    remarks: list[Remark]


class RefutationByParts(NamedTuple):
    """What the search finds, with guesses and sights still as numbers."""

    by_classes: bool
    situations: int
    needs: int
    room: int
    kinds: list[Kind]
    parts: list[tuple[int, list[int]]]
    """Each part's kind and its points."""


@dataclass(frozen=True, kw_only=True)
class BoundedParts(HallViolator):
    """Some parts of a game, each with a bound, which together need more than there is."""

    needs: int
    kinds: list[Kind]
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
            self.key: {"kinds": [kind.tree for kind in self.kinds], "parts": parts},
        }

    def _parts_by_bound(self) -> list[tuple[int, int]]:
        """List each bound, with how many parts have it."""
        return sorted(Counter(self.kinds[kind].tree.bound for kind, _ in self.parts).items())

    def explain_in_full(self, game: Game) -> list[str]:
        """Write each kind's tree as a proof by cases, on the first part of that kind."""
        lines = []
        for number, kind in enumerate(self.kinds):
            twins = [points for of_kind, points in self.parts if of_kind == number]
            lines.append(self._suppose(twins[0], kind.tree.bound))
            if len(kind.remarks) > MOST_EXPLAINED_NODES:
                lines.append(
                    f"  A tree of {spell(len(kind.remarks))} cases refutes that: -o saves it."
                )
            else:
                lines += self._by_cases(
                    iter(zip(kind.tree.tree, kind.remarks, strict=True)), twins[0]
                )
            if len(twins) > 1:
                lines.append(f"The same holds for its {plural(len(twins) - 1, 'twin')}.")
        return lines

    def _by_cases(
        self, nodes: Iterator[tuple[TreeNode, Remark]], points: list[Value], indent: str = "  "
    ) -> list[str]:
        node, remark = next(nodes)
        if node.weights is not None:
            return [indent + self._closed(node.weights, remark, points)]
        taken, *twins = (self._item([points[point] for point in item]) for item in remark.items)
        if twins:
            first = f"Say that one of {_listed([taken, *twins])} is used: by symmetry, {taken}."
            second = "Otherwise none of them is."
        else:
            first = f"Say that {taken} is used."
            second = "Otherwise it is not."
        return [
            indent + first,
            *self._by_cases(nodes, points, indent + "  "),
            indent + second,
            *self._by_cases(nodes, points, indent + "  "),
        ]

    def _suppose(self, points: list[Value], bound: int) -> str:
        """Open the proof for one part, by supposing that its bound is false."""
        raise NotImplementedError

    def _item(self, points: list[Value]) -> str:
        """Name a guess, or a move by its sights."""
        raise NotImplementedError

    def _closed(self, weights: list[int], remark: Remark, points: list[Value]) -> str:
        """Say how the weights close a case."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class BoundedClasses(BoundedParts):
    """Classes of situations need more guesses between them than their sights can be given."""

    key = "classes"

    def explain(self, game: Game, situations: int | None) -> list[str]:
        if all(len({answer for _, answer in guesses}) == 1 for _, guesses in self.parts):
            answers = {guesses[0][1] for _, guesses in self.parts}
            each_is_an_answer = len(answers) == len(self.parts)
        else:
            each_is_an_answer = False
        claims = []
        for bound, count in self._parts_by_bound():
            if each_is_an_answer:
                subject = _each_of(count, "answer", "answers", is_all=count == len(self.parts))
                claims.append(f"{subject} must be named by at least {plural(bound, 'sight')}")
            else:
                subject = _each_of(count, "class of situations", "classes of situations", False)
                claims.append(f"{subject} must be given at least {plural(bound, 'answer')}")
        if game.guesses == 1:
            room = f"there are only {spell(self.displays)}"
            room += "" if each_is_an_answer else " sights to give them to"
        else:
            room = f"their sights can give only {plural(self.displays, 'answer')} in all"
        return [_sentence([*claims, room])]

    def _suppose(self, points: list[Value], bound: int) -> str:
        guesses = _listed([self._item([guess]) for guess in points])
        return (
            f"Suppose that the magician makes fewer than {spell(bound)} of the guesses {guesses}."
        )

    def _item(self, points: list[Value]) -> str:
        ((sight, answer),) = points
        return f"{text_of(sight)} -> {text_of(answer)}"

    def _closed(self, weights: list[int], remark: Remark, points: list[Value]) -> str:
        if remark.still < 0:
            return "That is too many guesses already."
        more = "guess makes" if remark.still == 1 else "guesses make"
        if set(weights) <= {1}:
            lack = f"The situations lack {spell(remark.total)} right answers"
        else:
            lack = f"With the certificate's weights, the situations lack {spell(remark.total)}"
        return f"{lack}, and {spell(remark.still)} more {more} up for at most {spell(remark.each)}."


@dataclass(frozen=True, kw_only=True)
class BoundedBlocks(BoundedParts):
    """Blocks of sights can serve fewer situations between them than have no move elsewhere."""

    key = "blocks"

    def explain(self, game: Game, situations: int | None) -> list[str]:
        claims = []
        for bound, count in self._parts_by_bound():
            subject = _each_of(count, "block of sights", "blocks of sights", is_all=False)
            claims.append(f"{subject} can serve at most {plural(bound, 'situation')}")
        demand = f"{plural(self.hands, 'situation')} must be served there"
        return ["Call the sights that moves link a block.", _sentence([*claims, demand])]

    def _suppose(self, points: list[Value], bound: int) -> str:
        sights = _listed([text_of(sight) for sight in points])
        return (
            f"Suppose that over {plural(bound, 'situation')} make moves with the sights {sights}."
        )

    def _item(self, points: list[Value]) -> str:
        return f"[{', '.join(map(text_of, points))}]"

    def _closed(self, weights: list[int], remark: Remark, points: list[Value]) -> str:
        if not remark.each:
            return "Then no further move fits."
        if set(weights) <= {1}:
            room = f"The sights have room for {spell(remark.total)} more"
        else:
            weighed = [f"{text_of(p)}: {w}" for p, w in zip(points, weights, strict=True) if w]
            room = f"Weigh the sights as {_listed(weighed)}. They have room for {spell(remark.total)} more"
        return f"{room}, and {plural(remark.still, 'more move')} would take {spell(remark.each)}."


def _each_of(count: int, singular: str, many: str, is_all: bool) -> str:
    if count == 1:
        return f"one {singular}"
    return f"each of {'the ' if is_all else ''}{spell(count)} {many}"


def _sentence(clauses: list[str]) -> str:
    text = f"{', '.join(clauses[:-1])}, and {clauses[-1]}."
    return text[0].upper() + text[1:]


def _listed(texts: list[str], most: int = 12) -> str:
    """Join some names, and count the rest if there are many."""
    if len(texts) <= most:
        return "; ".join(texts)
    return f"{'; '.join(texts[:most])} and {spell(len(texts) - most)} more"
