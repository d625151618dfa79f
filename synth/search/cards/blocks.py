"""The blocks of a card game, what each can serve, and the orbit network that they make.

The *reach* of a move is the set of its sights, and reaches that overlap lie in one *block*. Blocks
that are relabellings of each other are of one *kind*. A *packing* of a block is a list of its reaches
that uses no sight more often than the magician has guesses, and each entry of it is a *slot* for one
situation. `synth/check/core/cards/flows.py` proves what a flow into those slots shows.

Values are given by their templates. `firsts` has one situation of each
orbit, the `views` of a move are its sights with their right answers, and `counts` are cards by suit.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from synth.model.certificate import CertificateObject
from synth.rules.cards.relabellings import templates_in_orbit
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.notation import in_order, text_of
from synth.runtime.watch import Watch
from synth.search.cards.orbits import Counts, SmallGame
from synth.search.cards.packings import Packer, Points, Reach, blocks_of
from synth.search.relabelling.network import OrbitNetwork

Sights = frozenset[Value]
"""All the sights of one block."""


@dataclass
class Kind:
    """An orbit of blocks. The points of its packing are positions in a list of sights."""

    counts: Counts
    twins: list[tuple[Value, ...]]
    """Each of its blocks on the lowest cards, as a list of sights. A relabelling maps one list to another."""
    packing: Counter[Points]
    at_most: int
    tree: CertificateObject | None
    """The proof of `at_most`. A block of one sight needs none."""

    def slots_in(self, twin: tuple[Value, ...]) -> dict[Reach, int]:
        """Return the packing as reaches of one of the blocks, each with its number of slots."""
        return {
            frozenset(twin[point] for point in points): slots
            for points, slots in self.packing.items()
        }


def why_no_blocks(small: SmallGame) -> str | None:
    """Say why the blocks would not lie on a few cards each, or return None if they do."""
    for situation in small.firsts:
        for move, views in small.moves(situation).items():
            card_sets = {frozenset(cards_in(sight)) for sight in views}
            if not card_sets:
                return f"the move {text_of(move):.100} has no sight"
            if len(card_sets) > 1:
                return f"the sights of the move {text_of(move):.100} show different cards"
    return None


def why_no_bound(small: SmallGame) -> str | None:
    """Name a sight and an answer that do not fix the situation, or return None if all do."""
    situation_of: dict[Value, Value] = {}
    for first in small.firsts:
        moves = small.moves(first).values()
        guesses = [(sight, answer) for views in moves for sight in views for answer in views[sight]]
        for guess in dict.fromkeys(guesses):
            fixes = cards_in(first) <= cards_in(guess)
            pair = small.template((guess, first))
            if fixes and pair not in situation_of.items():
                images = list(templates_in_orbit(pair))
                fixes = all(situation_of.setdefault(*image) == image[1] for image in images)
            if not fixes:
                sight, answer = (f"{text_of(value):.100}" for value in guess)
                return f"the sight {sight} and the answer {answer} do not fix the situation"
    return None


class Blocks:
    """The kinds of block of a game, each with its packing and its bound."""

    def __init__(self, small: SmallGame, packer: Packer, watch: Watch) -> None:
        self.small = small
        self.packer = packer
        self._templates: dict[Reach, Reach] = {}
        self.orbit_of: dict[Reach, int] = {}
        """The orbits of the reaches are numbered, and this has the number for each template."""
        self.orbits = 0
        for situation in small.firsts:
            watch.tick("joining the sights into blocks")
            for views in small.moves(situation).values():
                reach = self.template(frozenset(views))
                if reach not in self.orbit_of:
                    self.orbit_of |= dict.fromkeys(templates_in_orbit(reach), self.orbits)
                    self.orbits += 1

        self.kinds: list[Kind] = []
        self.kind_of: dict[Reach, int] = {}
        self.block_of: dict[Reach, Sights] = {}
        self._reaches_in_block: Counter[tuple[Sights, int]] = Counter()
        """For a block and an orbit of reaches, how many of those lie in it."""
        kind_of_block: dict[Sights, int] = {}
        for reaches in blocks_of(self.orbit_of):
            block = frozenset().union(*reaches)
            if block not in kind_of_block:
                kind = self._kind(block, reaches, watch)
                kind_of_block |= dict.fromkeys(map(frozenset, kind.twins), len(self.kinds))
                self.kinds.append(kind)
            for reach in reaches:
                self.block_of[reach] = block
                self.kind_of[reach] = kind_of_block[block]
                self._reaches_in_block[block, self.orbit_of[reach]] += 1
        self._edges: dict[int, _Edges] = {}

    def template(self, reach: Reach) -> Reach:
        if reach not in self._templates:
            self._templates[reach] = self.small.template(reach)
        return self._templates[reach]

    def _kind(self, block: Sights, reaches: list[Reach], watch: Watch) -> Kind:
        """Pack one block."""
        sights = tuple(in_order(block))
        twins = list(templates_in_orbit(sights, key=frozenset))
        return Kind(self.small.counts(block), twins, *self.packer.pack(sights, reaches, watch))

    @property
    def are_exact(self) -> bool:
        """Whether every packing is known to be the largest."""
        return all(kind.packing.total() == kind.at_most for kind in self.kinds)

    def _copies(self, deck: int) -> list[int]:
        """Count the blocks of each kind in a deck."""
        different_counts = {kind.counts for kind in self.kinds}
        card_sets = {counts: self.small.card_sets(counts, deck) for counts in different_counts}
        return [len(kind.twins) * card_sets[kind.counts] for kind in self.kinds]

    @cached_property
    def _slots_by_orbit(self) -> Counter[tuple[int, int]]:
        """For each kind and each orbit of reaches, how many slots one block has."""
        slots: Counter[tuple[int, int]] = Counter()
        for number, kind in enumerate(self.kinds):
            for reach, count in kind.slots_in(kind.twins[0]).items():
                slots[number, self.orbit_of[reach]] += count
        return slots

    def sure_network(self, deck: int) -> OrbitNetwork[int]:
        """Join the orbits of situations to the slots that they can surely use, by orbit of reaches.

        At least as many situations can be served as its largest flow has.
        """
        copies = self._copies(deck)
        slots = dict.fromkeys(range(self.orbits), 0)
        for (kind, orbit), count in self._slots_by_orbit.items():
            slots[orbit] += count * copies[kind]
        opened = dict(enumerate(self.edges(deck).opening_moves))
        return OrbitNetwork(dict(enumerate(self.small.orbit_sizes(deck))), slots, opened)

    def generous_network(self, deck: int) -> OrbitNetwork[int]:
        """Join the orbits of situations to each kind in which they have a move, with its bound.

        If no guess helps two situations, no more can be served than its largest flow has.
        """
        pairs = zip(self.kinds, self._copies(deck), strict=True)
        most = dict(enumerate(kind.at_most * copies for kind, copies in pairs))
        reached = dict(enumerate(self.edges(deck).kinds))
        return OrbitNetwork(dict(enumerate(self.small.orbit_sizes(deck))), most, reached)

    def edges(self, deck: int) -> "_Edges":
        """Return what each orbit can reach. That is the same in all decks that hold the small pack."""
        deck = min(deck, self.small.pack)
        if deck not in self._edges:
            edges = self._edges[deck] = _Edges([], [])
            for situation in self.small.firsts:
                reach_of = {
                    move: frozenset(views)
                    for move, views in self.small.moves(situation, deck).items()
                }
                edges.kinds.append(
                    {self.kind_of[self.template(each)] for each in reach_of.values()}
                )
                edges.opening_moves.append(self._opening_moves(reach_of))
        return self._edges[deck]

    def _opening_moves(self, reach_of: dict[Value, Reach]) -> dict[int, Value]:
        """Find the orbits of reaches of which a situation has every one in some block.

        Whichever way a packing is laid on that block, the situation can then use its slots.
        """
        offered: dict[Hashable, set[Reach]] = defaultdict(set)
        opening: dict[int, Value] = {}
        for move, reach in reach_of.items():
            template = self.template(reach)
            block = self.block_of[template]
            orbit = self.orbit_of[template]
            siblings = offered[frozenset(cards_in(reach)), block, orbit]
            siblings.add(template)
            if len(siblings) == self._reaches_in_block[block, orbit]:
                opening.setdefault(orbit, move)
        return opening


@dataclass
class _Edges:
    """What each orbit of situations is joined to."""

    kinds: list[set[int]]
    opening_moves: list[dict[int, Value]]
    """For each orbit of reaches whose slots it can use, a move that shows it."""
