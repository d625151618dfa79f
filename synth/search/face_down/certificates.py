"""The certificates of face-down tricks: two floors, and three kinds of refutation.

docs/face-down.md has the proofs. The cards that the all-down displays name are the spare cards.
"""

from dataclasses import dataclass

from synth.model.certificate import Certificate, CertificateObject, Keys, SolversProof
from synth.model.face_down.groups import group_size
from synth.model.orders import capacity_of
from synth.rules.game import Game
from synth.rules.trick import Trick
from synth.words import spell


class Counting(CertificateObject, kw_only=True):
    """A face-down trick fails by counting at this deck, and so at every larger one."""

    deck: int
    argument: str
    part: int | None = None
    """For `triangles`, the size of a part in Razborov's graph, in millionths of a card."""
    theorem: str | None = None


class Squares(CertificateObject, kw_only=True):
    """Weights for inequalities about free sets, whose sum fails at this deck."""

    deck: int
    points: int
    capacity: list[int]
    cliques: list[int]
    forms: list[list[int | None]]
    flags: dict[str, list[int]] | None = None
    theorem: str | None = None


@dataclass(frozen=True, kw_only=True)
class MulcahyFloor(Certificate):
    """The deck is within the reach of Mulcahy's construction."""

    reach: int
    claim = "possible"

    def evidence(self) -> Keys:
        return {"construction": "mulcahy"}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        return [f"The construction mulcahy reaches {spell(self.reach)} cards."]


@dataclass(frozen=True, kw_only=True)
class FaceUpFloor(Certificate):
    """The assistant need not turn any card face down."""

    face_up: Certificate
    """The evidence that the same trick is possible with all cards face up."""
    claim = "possible"

    def evidence(self) -> Keys:
        return {"face_up": self.face_up}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        return ["The trick with all cards face up has a strategy, by a flow between orbits."]


@dataclass(frozen=True, kw_only=True)
class CountingBound(Certificate):
    """The displays serve too few of the hands that have no spare card."""

    counting: Counting
    claim = "impossible"

    def evidence(self) -> Keys:
        return {"counting": self.counting}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        assert isinstance(game, Trick)
        sentence = _cards_left(game, self.counting.deck)
        if self.counting.argument == "no-cliques":
            clique = group_size(game)
            sentence += f". Their displays suffice only if they form cliques of {clique}, which they cannot."
        else:
            sentence += ", and their other displays serve too few of their hands."
        return [sentence + _citation(self.counting.theorem)]


@dataclass(frozen=True, kw_only=True)
class SumOfSquares(Certificate):
    """Inequalities that every strategy obeys add up to a contradiction."""

    squares: Squares
    claim = "impossible"

    def evidence(self) -> Keys:
        return {"squares": self.squares}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        assert isinstance(game, Trick)
        return [
            f"{_cards_left(game, self.squares.deck)}. A sum of {len(self.squares.forms)} squares "
            f"shows that some hand of them is not served.{_citation(self.squares.theorem)}"
        ]


@dataclass(frozen=True, kw_only=True)
class CoveringProof(SolversProof):
    """CaDiCaL's refutation of the covering formula, with a count that says the same if there is one."""

    bound: CountingBound | None

    def evidence(self) -> Keys:
        counting = self.bound.evidence() if self.bound else {}
        return {**counting, **super().evidence()}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        counted = self.bound.explain(game, situations) if self.bound else []
        return ["CaDiCaL refuted the covering formula, with a DRAT proof.", *counted]


def _cards_left(trick: Trick, deck: int) -> str:
    cards = deck - capacity_of(trick, 0)
    return f"At deck {spell(deck)}, {spell(cards)} cards are named by no all-down display"


def _citation(theorem: str | None) -> str:
    return f" This rests on a published theorem: {theorem}." if theorem else ""
