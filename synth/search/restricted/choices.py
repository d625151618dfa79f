"""The choices of the assistant in any listed game, from which its tables are counted and drawn.

A **row** is a situation, and its **options** are its usable moves. For the tables that commute with the
game's `symmetry`, a row is an orbit of situations, and an option has a move for each of them.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from synth.errors import SynthError
from synth.model.listed import table_from
from synth.model.matching import runs_of
from synth.model.ranking import Array
from synth.model.strategy import Strategy
from synth.rules.game import Value, defines
from synth.rules.narrowed import MoveDemand
from synth.rules.orbits import orbit_of
from synth.rules.support import MATCHING
from synth.rules.trick import as_trick
from synth.search.general.lifting import declared_symmetry
from synth.search.general.symmetry import declared_orbits
from synth.search.question import Question
from synth.search.restricted.game_pins import allowed_moves
from synth.search.restricted.pools import Pools, Taken
from synth.search.restricted.space import Edge

Option = tuple[int, ...]
"""Some moves, by their numbers in the listing."""
View = tuple[int, list[int]]
"""A sight, and the guesses that are right there."""


class Choices:
    """The options of each of the `rows` that obey some demands."""

    def __init__(self, question: Question, demands: Sequence[MoveDemand]) -> None:
        self.listing = listing = question.listing.in_order
        self.cover = cover = listing.cover
        self.trick = as_trick(question.game)
        is_open = cover.usable & allowed_moves(listing, demands)
        if self.trick:  # Orders that look alike are one move.
            orders = map(self.trick.order_of, listing.moves)
            is_lowest = np.array([self.trick.as_seen(order) == order for order in orders])
            is_open &= is_lowest[listing.move_value]
        moves_of = runs_of(cover.move_situation, cover.situations)
        open_moves = is_open.tolist()
        self.rows: list[list[Option]] = [
            [(move,) for move in moves if open_moves[move]] for moves in moves_of
        ]
        if question.restrictions.symmetry:
            self.rows = self._orbits(question)

    def _orbits(self, question: Question) -> list[list[Option]]:
        listing = self.listing
        if not defines(listing.game, "symmetry"):
            raise SynthError("--symmetry cyclic needs a game with a method symmetry(self, card)")
        orbit_of_situation = declared_orbits(listing, question.watch).of_situation
        shift = declared_symmetry(listing)
        pairs = listing.pairs(np.arange(len(listing.move_value)))
        number_of = {pairs[move]: move for options in self.rows for (move,) in options}
        sizes = np.bincount(orbit_of_situation)

        def images(pair: Value) -> list[Value]:
            return list(orbit_of(pair, lambda each: [shift.image("moves", each)]))

        rows = []
        for orbit, first in enumerate(np.unique(orbit_of_situation, return_index=True)[1]):
            tables = [images(pairs[move]) for (move,) in self.rows[first]]
            # A situation that comes back with another move would have two.
            whole = [table for table in tables if len(table) == sizes[orbit]]
            allowed = [table for table in whole if all(pair in number_of for pair in table)]
            rows.append([tuple(number_of[pair] for pair in table) for table in allowed])
        return rows

    @property
    def is_matching(self) -> bool:
        """Whether each situation needs a sight of its own."""
        return self.cover.is_matching and self.listing.game.guesses == 1

    @cached_property
    def views(self) -> list[list[View]]:
        """Those of each move."""
        cover = self.cover
        guesses = cover.right_guess.tolist()
        rights_of = runs_of(cover.right_view, len(cover.view_move))
        views = [
            (sight, guesses[rights.start : rights.stop])
            for sight, rights in zip(cover.view_sight.tolist(), rights_of, strict=True)
        ]
        views_of = runs_of(cover.view_move, len(cover.move_situation))
        return [views[own.start : own.stop] for own in views_of]

    def table(self, taken: Sequence[Option], given: Array | None = None) -> Strategy:
        """Make the table with these options. In a matching, the magician's guesses need not be `given`."""
        moves = np.sort(np.concatenate(taken))
        if self.trick and self.trick.is_within(MATCHING):
            return table_from(self.trick, self.listing.pairs(moves))
        cover = self.cover
        rights = np.flatnonzero(np.isin(cover.view_move, moves)[cover.right_view])
        if given is not None:
            rights = rights[given[cover.right_guess[rights]]]
        needed = np.zeros(len(cover.guess_sight), bool)
        first_of_view = np.diff(cover.right_view[rights], prepend=-1) != 0
        needed[cover.right_guess[rights[first_of_view]]] = True
        return self.listing.strategy(needed, moves)


class GamePools(Pools):
    """The pools of a listed game that is a matching. Its displays are sights, or orbits of them."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        cover = choices.cover
        sight_of = np.zeros(len(cover.move_situation), np.int64)
        sight_of[cover.view_move] = cover.view_sight
        sights = sight_of.tolist()
        users: dict[int, list[tuple[int, Option]]] = defaultdict(list)
        for row, options in enumerate(choices.rows):
            for option in options:
                shown = {sights[move] for move in option}
                if len(shown) == len(option):
                    users[min(shown)].append((row, option))

        displays_for = defaultdict(list)
        for pairs in users.values():
            rows, showing = zip(*pairs, strict=True)
            displays_for[rows].append(showing)
        self.displays = list(displays_for.values())
        """By pool, display and user: the option that shows it."""
        self.capacity = Counter(dict(enumerate(map(len, self.displays))))
        self.edges = [[] for _ in choices.rows]
        for pool, rows in enumerate(displays_for):
            for user, row in enumerate(rows):
                self.edges[row].append(Edge(pool, user, hide=()))

    def table(self, taken: Taken) -> Strategy:
        edges = (self.all_edges[edge] for edge in taken.edges.tolist())
        displays = zip(edges, taken.numbers.tolist(), strict=True)
        return self.choices.table(
            [self.displays[edge.node][number][edge.column] for edge, number in displays]
        )
