"""The certificates about a card game that hold at any deck size, and their arguments in words."""

from dataclasses import dataclass
from typing import Any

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

    def evidence(self) -> Keys:
        rows = [
            {"sight": to_json(sight), "answers": list(map(to_json, answers))}
            for sight, answers in self.rows.items()
        ]
        return {"commuting": rows}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        return [
            "A magician who commutes with every relabelling of the cards serves every situation. "
            f"It is given by its answers to {plural(len(self.rows), 'sight')}."
        ]

    def explain_in_full(self, game: Game) -> list[str]:
        if len(self.rows) > MOST_ROWS_SHOWN:
            return []
        return [
            f"To {text_of(sight)}, answer {' and '.join(map(text_of, answers))}."
            for sight, answers in self.rows.items()
        ]
