"""Where `count` and `alternatives` get their tables: the best source that the game allows.

A **family** is all the strategies of a game that meet some restrictions. It asks what the game can do.

    pools     a matching, in which each display serves one situation. A trick has them by formula
    choices   any game that can be listed
    searches  any game, from new seeds
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from synth.check.forms import Count, ObeyingMoves, Restricted
from synth.errors import CrashError, TooLargeError
from synth.model.strategy import GameStrategy, Strategy
from synth.model.table import Table
from synth.rules.card_game import DealtGame
from synth.rules.guard import situations_of
from synth.rules.guard.templates import templates_of
from synth.rules.support import MATCHING, ONE_ROW_A_DISPLAY
from synth.rules.trick import as_trick
from synth.search.cards.sizes import count_entries, refuse_a_giant
from synth.search.evidence import Found
from synth.search.question import Question
from synth.search.restricted.backtracking import count_tables
from synth.search.restricted.choices import Choices, GamePools
from synth.search.restricted.counting import MOST_ROWS, CountingPlan
from synth.search.restricted.drawing import every_choice, walk
from synth.search.restricted.enumeration import every_table
from synth.search.restricted.game_pins import game_constraints_in
from synth.search.restricted.pins import as_checked, claim_to_obey, constraints_in
from synth.search.restricted.pools import MOST_DRAWN_FROM, Pools, TrickPools
from synth.search.restricted.reshuffling import NONE_FOUND, reshuffled_tables
from synth.search.sizes import count_situations
from synth.search.table import find_evidence
from synth.words import plural, spell

MOST_WALKED_ROWS = 20_000
"""Past so many rows, a search from a new seed is quicker than the walk."""
MOST_WALKED_HANDS = 10_000
"""The same for a trick. It is lower, since an engine can search a trick without listing it."""
MOST_WALKED_ENTRIES = 500_000
"""To be walked, a card game must be listed, with so many moves, sights and answers at most."""


def require_a_family(question: Question, command: str) -> None:
    """Refuse restrictions that do not go together, or with this game."""
    question.restrictions.check(question.game, "auto")
    trick = as_trick(question.game)
    if trick and question.restrictions.symmetry:
        trick.require_within(ONE_ROW_A_DISPLAY, f"{command} with --symmetry")


class Family:
    """Each source is worked out when it is first needed."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.watch = question.watch
        self.cyclic = bool(question.restrictions.symmetry)
        self.random = np.random.default_rng(question.seed)
        self.is_uniform = False
        """Whether the tables that are drawn are all equally likely."""
        self.trick = trick = as_trick(question.game)
        self.has_formulas = trick is not None and trick.is_within(ONE_ROW_A_DISPLAY)
        self.constraints = constraints_in(question.restrictions, trick) if trick else []
        self.demands = [] if trick else [each.demand for each in game_constraints_in(question)]

    @cached_property
    def situations(self) -> int:
        game = self.question.game
        if self.trick:
            return count_situations(self.trick)
        if isinstance(game, DealtGame):
            return templates_of(game, self.watch).count_situations(game.deck)
        return len(situations_of(game, self.watch))

    @property
    def rows(self) -> int:
        """Under a symmetry this is an estimate, from orbits as large as the deck."""
        orbit = getattr(self.question.game, "deck", MOST_ROWS) if self.cyclic else 1
        return self.situations // (orbit if isinstance(orbit, int) else 1)

    @cached_property
    def choices(self) -> Choices:
        if isinstance(self.question.game, DealtGame):
            refuse_a_giant(self.question)
        return Choices(self.question, self.demands)

    @cached_property
    def pools(self) -> Pools | None:
        """None if the game is no matching."""
        if self.trick and self.has_formulas:
            return TrickPools(self.trick, self.cyclic, self.constraints, self.watch)
        return GamePools(self.choices) if self.choices.is_matching else None

    def count(self) -> int:
        """Count the members, or raise TooLargeError with the size of the work."""
        if self.rows > MOST_ROWS:
            raise TooLargeError(plural(self.rows, "row"))
        if self.trick and self.trick.width > MOST_ROWS:
            raise TooLargeError(f"{plural(self.trick.width, 'way')} to hide")
        if self.pools is None:
            return count_tables(self.choices, self.watch)
        if not all(self.pools.edges):  # Some row can get no display at all.
            return 0
        plan = CountingPlan(self.pools)
        if not plan.is_in_reach:
            raise TooLargeError(f"up to {spell(plan.states)} states")
        return plan.run(self.watch)

    def draws(self, wanted: int, uniform: bool, is_hard: bool) -> Iterator[Strategy]:
        """Give random members, with repeats, or none if listing them is as good.

        In a game that `is_hard`, the SAT solver alone was not the first to find one.
        """
        is_large = self.rows > (MOST_WALKED_HANDS if self.trick else MOST_WALKED_ROWS)
        if isinstance(self.question.game, DealtGame) and not (uniform and self.rows <= MOST_ROWS):
            is_large |= count_entries(self.question) > MOST_WALKED_ENTRIES
        if self.trick and self.trick.is_within(MATCHING):
            orders = self.question.capacities.at_least((1,) * self.trick.shown)
            if is_large or orders > MOST_DRAWN_FROM or not self.has_formulas:
                return reshuffled_tables(self.question, self.constraints, self.random)
        elif (is_large or is_hard) and not (self.trick or self.cyclic):
            return self._solved_again()
        pools = self.pools
        if pools is None:
            return iter(())
        start = pools.match(self.question)
        if start is None:
            return iter(())
        if uniform and len(pools.edges) <= MOST_ROWS:
            plan = CountingPlan(pools)
            if plan.is_in_reach:
                self.is_uniform = True
                batch = min(2 * wanted + 20, 10_000)
                return map(pools.table, plan.draws(self.random, batch, self.watch))
        return map(pools.table, walk(pools, start, self.random, self.watch))

    def _solved_again(self) -> Iterator[Strategy]:
        while True:
            seed = int(self.random.integers(2**31))
            evidence = find_evidence(
                replace(self.question, seed=seed, wants_strategy=True, wants_variety=True)
            )
            if not isinstance(evidence, Found):
                raise CrashError(NONE_FOUND)
            yield evidence.strategy

    def everything(self) -> Iterator[Strategy]:
        """Yield each member once."""
        if self.pools is None:
            return every_table(self.choices, self.random, self.watch)
        if self.pools.match(self.question) is None:
            return iter(())
        return map(self.pools.table, every_choice(self.pools, self.watch))

    # What the checker is told.

    def claim_of_count(self, found: int | None) -> Count:
        return Count(found, self.cyclic, [*as_checked(self.constraints), *self.demands])

    def claim_of_member(self, table: Strategy) -> Restricted | ObeyingMoves:
        if isinstance(table, Table):
            return claim_to_obey(table, self.constraints)
        assert isinstance(table, GameStrategy)
        return ObeyingMoves(table.form(), table.moves, self.demands, self.cyclic)
