"""The certificates of the tricks that are matchings: a flow between orbits, or a Hall violator."""

from dataclasses import dataclass

from synth.model.capacity import Capacities
from synth.model.certificate import Certificate, CertificateObject, HallViolator, Keys, Violator
from synth.model.packing import Tree
from synth.rules.about import situation_noun
from synth.rules.game import Game
from synth.words import plural, spell


class Flow(CertificateObject, kw_only=True):
    """`amount` situations of one orbit go to the displays of one orbit of shown sets."""

    orbit: list[int]
    shown: list[int]
    amount: int


class SearchTree(CertificateObject, kw_only=True):
    """A tree of cases that bounds the packings of cards with these multiplicities."""

    cards: list[int]
    proof: Tree


class PackingProof(CertificateObject, kw_only=True):
    """Orders of one shape of shown set that a heckler cannot confuse, and how many there could be."""

    shown: list[int]
    orders: list[list[tuple[int, int]]]
    at_most: int
    trees: list[SearchTree] | None = None


def packing_proofs(capacities: Capacities) -> list[PackingProof] | None:
    """The evidence for each capacity that has been worked out under a heckler, if there is one."""
    proofs = []
    for shape, packing in capacities.packings.items():
        trees = [SearchTree(cards=list(cards), proof=tree) for cards, tree in packing.trees.items()]
        orders = [list(order) for order in packing.orders]
        proofs.append(
            PackingProof(
                shown=list(shape), orders=orders, at_most=packing.at_most, trees=trees or None
            )
        )
    return proofs or None


@dataclass(frozen=True)
class NetworkSize:
    """The totals of an orbit network. They are for the explanation, and are not saved."""

    situations: int
    displays: int
    orbits: int

    def explain(self, game: Game) -> list[str]:
        noun = situation_noun(game)
        room = "a guess" if game.guesses > 1 else "a display"
        return [
            f"Each of the {plural(self.situations, noun)} needs {room} of its own, "
            f"and there are {spell(self.displays)}.",
            f"Under relabelling of the cards the {noun}s form {plural(self.orbits, 'orbit')}, "
            "and the largest matching equals the largest flow between orbits.",
        ]


@dataclass(frozen=True, kw_only=True)
class OrbitFlow(Certificate):
    """A flow between orbits that carries every situation. It rounds to a matching."""

    flow: list[Flow]
    packings: list[PackingProof] | None
    network: NetworkSize
    claim = "possible"

    def evidence(self) -> Keys:
        return {"served": _carried(self.flow), "flow": self.flow, "packings": self.packings}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        noun = situation_noun(game)
        # `limit` quotes only this sentence, so it must make sense alone.
        conclusion = (
            f"A flow from the orbits of {noun}s to those of displays carries every {noun}, "
            "so by Hall's theorem a strategy exists."
        )
        return [*self.network.explain(game), conclusion]


@dataclass(frozen=True, kw_only=True)
class OrbitViolator(HallViolator):
    """A Hall violator that consists of whole orbits of situations."""

    orbits: list[list[int]]
    flow: list[Flow] | None
    """A flow that falls short by no more than the violator demands, and so is the largest."""
    packings: list[PackingProof] | None
    network: NetworkSize

    def evidence(self) -> Keys:
        return {
            "served": None if self.flow is None else _carried(self.flow),
            "flow": self.flow,
            "violator": Violator(**self.size()),
            "packings": self.packings,
        }

    def size(self) -> Keys:
        return {**super().size(), "orbits": self.orbits}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        return [*self.network.explain(game), *super().explain(game, situations)]

    def _which(self) -> str:
        return f"with face multiplicities {', '.join(map(str, self.orbits))}, the "


@dataclass(frozen=True, kw_only=True)
class ShownSetViolator(HallViolator):
    """A Hall violator that consists of every situation that can leave only certain shown sets."""

    shown_sets: list[tuple[int, int]]
    """Those sets, as runs of colex ranks."""
    packings: list[PackingProof] | None

    def evidence(self) -> Keys:
        violator = Violator(**self.size(), shown_sets=self.shown_sets)
        return {"violator": violator, "packings": self.packings}


def _carried(flow: list[Flow]) -> int:
    return sum(edge.amount for edge in flow)
