"""The certificates about a card game that hold at any deck size, and their arguments in words."""

from dataclasses import dataclass
from typing import Any, ClassVar

from synth.model.certificate import Certificate, CertificateObject, HallViolator, Keys
from synth.rules.game import Game, Value
from synth.rules.notation import text_of
from synth.rules.values import to_json
from synth.words import plural, spell

MOST_ROWS_SHOWN = 300


class Block(CertificateObject, kw_only=True):
    """One block of a kind. The points of its packing and its tree are positions in `sights`."""

    sights: list[Any]
    packing: list[tuple[int, ...]]
    tree: CertificateObject | None = None


class Edge(CertificateObject, kw_only=True):
    """So many situations of this one's orbit make moves like this one."""

    situation: Any
    move: Any
    amount: int


class OnOrbits(CertificateObject, kw_only=True):
    """The key `orbits`."""

    blocks: list[Block]
    flow: list[Edge] | None = None
    crowd: list[Any] | None = None


@dataclass(frozen=True, kw_only=True)
class CardFlow(Certificate):
    """A flow that sends every situation to a slot."""

    on_orbits: OnOrbits
    claim = "possible"

    def evidence(self) -> Keys:
        return {"orbits": self.on_orbits}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        served = sum(edge.amount for edge in self.on_orbits.flow or [])
        return [
            f"A flow between the orbits under relabelling serves all {plural(served, 'situation')}. "
            "Spread evenly it is a fractional matching, so a whole one exists."
        ]


@dataclass(frozen=True, kw_only=True)
class CardViolator(HallViolator):
    """Some orbits of situations overload the blocks in which they have moves."""

    on_orbits: OnOrbits
    most_served: int | None
    """The most situations that can be served, if a flow shows it."""

    def evidence(self) -> Keys:
        return {"orbits": self.on_orbits, "violator": self.size(), "served": self.most_served}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        if not self.on_orbits.blocks:
            return super().explain(game, situations)
        which = "all " if self.hands == situations else ""
        return [
            f"Hall violator: {which}{plural(self.hands, 'situation')} have their moves in blocks "
            f"of sights that can serve only {spell(self.displays)} between them, "
            f"which is {spell(self.hands - self.displays)} too few."
        ]


@dataclass(frozen=True, kw_only=True)
class CommutingMagician(Certificate):
    """The answers to one sight of each orbit. A relabelled sight gets the relabelled answers."""

    rows: dict[Value, list[Value]]
    claim = "possible"
    key: ClassVar[str] = "commuting"
    who: ClassVar[str] = "commutes with every relabelling of the cards"

    def evidence(self) -> Keys:
        rows = [
            {"sight": to_json(sight), "answers": list(map(to_json, answers))}
            for sight, answers in self.rows.items()
        ]
        return {self.key: rows}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        return [
            f"A magician who {self.who} serves every situation. "
            f"It is given by its answers to {plural(len(self.rows), 'sight')}."
        ]

    def explain_in_full(self, game: Game) -> list[str]:
        if len(self.rows) > MOST_ROWS_SHOWN:
            return []
        return [
            f"To {text_of(sight)}, answer {' and '.join(map(text_of, answers))}."
            for sight, answers in self.rows.items()
        ]


@dataclass(frozen=True, kw_only=True)
class MagicianByOrder(CommutingMagician):
    """The answers to each template of a sight, which are carried to the deck with it."""

    key = "by_order"
    who = "looks only at the order and the suits of the cards"


class SharesRow(CertificateObject, kw_only=True):
    """These situations are shared among the classes of these moves, in proportion to the numbers."""

    situations: list[Any]
    moves: list[tuple[Any, int]]


@dataclass(frozen=True, kw_only=True)
class Shares(Certificate):
    """Shares that overload no class."""

    rows: list[SharesRow]
    claim = "possible"

    def evidence(self) -> Keys:
        return {"shares": self.rows}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        return [
            "Each situation can be shared among its moves so that no sight gets more than it can serve. "
            "That is a fractional matching, so a whole one exists."
        ]


class WeightRow(CertificateObject, kw_only=True):
    """Some templates of situations with one weight."""

    weight: int
    situations: list[Any]


@dataclass(frozen=True, kw_only=True)
class CountOnTemplates(HallViolator):
    """Some weighted situations need more guesses than their sights can give."""

    needs: int
    rows: list[WeightRow]
    held: tuple[int, int]

    def evidence(self) -> Keys:
        violator = self.size() | {"needs": self.needs}
        return {
            "weights": self.rows,
            "held": self.held if any(self.held) else None,
            "violator": violator,
        }

    def explain(self, game: Game, situations: int | None) -> list[str]:
        ends = [
            f"the {end} card" if count == 1 else f"the {count} {end} cards"
            for end, count in zip(("lowest", "highest"), self.held, strict=True)
            if count
        ]
        which = f"{'all ' if self.hands == situations else ''}{plural(self.hands, 'situation')}"
        if ends:
            which = f"{which} that hold {' and '.join(ends)} of the deck"
        weighed = "" if [row.weight for row in self.rows] == [1] else ", by their weights,"
        return [
            f"By counting: {which} need{weighed} {spell(self.needs)} right guesses, "
            f"and their sights can give them only {spell(self.displays)}."
        ]


class SightGroup(CertificateObject, kw_only=True):
    """The sights with these patterns, on the sets of cards whose ranks lie in these runs."""

    patterns: list[Any]
    sets: list[Any]


@dataclass(frozen=True, kw_only=True)
class ListedSights(HallViolator):
    """A Hall violator that consists of every situation that can give only certain sights."""

    groups: list[SightGroup]

    def evidence(self) -> Keys:
        return {"sights": self.groups, "violator": self.size()}
