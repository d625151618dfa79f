"""Give each situation of a real deck its move, without asking the rules about it.

A situation is a template laid on a set of cards, and its moves are the template's, laid on the same
cards. So the rows of one template are handled together, as arrays. This is for games in which no
move, sight or answer brings in a card from outside the situation.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from synth.check.forms import Play, TemplateRows
from synth.errors import CrashError, TooLargeError
from synth.model.card_table import CardTable
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.ranking import Array, SortedHands
from synth.rules.card_game import DealtGame
from synth.rules.cards.tokens import Card, cards_in, number_of
from synth.rules.game import Value
from synth.runtime.machine import require_memory
from synth.search.cards.blocks import Blocks, Reach
from synth.search.cards.commuting import Magician
from synth.search.cards.orbits import Counts, SmallGame
from synth.search.engines import choose
from synth.search.question import Question
from synth.words import spell

MOST_ROWS = 2**31 - 1
BYTES_FOR_AN_EDGE = 12
"""Roughly what one option of one row takes in the graph, here and in the engine's copy."""
BYTES_FOR_A_VIEW = 50
"""Roughly what the check takes for one sight of one row."""


class _Option(NamedTuple):
    """A way to serve a template: some of its cards are shown, in a slot of this pool."""

    shown: frozenset[Card]
    pool: int


@dataclass(frozen=True)
class _Pool:
    """Interchangeable slots: they lie on one set of cards, and the very same situations can use them."""

    counts: Counts
    slots: dict[Reach, int]


class _Layout:
    """The sets of cards of a deck, as arrays. A card is given by its place within its suit."""

    def __init__(self, small: SmallGame, deck: int) -> None:
        self.small = small
        self.deck = deck
        self._sets: dict[Counts, list[Array]] = {}

    def card_sets(self, counts: Counts) -> list[Array]:
        """List all the sets with these counts. Entry s has the cards of suit s, a set in each column."""
        if counts not in self._sets:
            by_suit = list(map(_subsets, self.small.suit_sizes(self.deck), counts))
            choices = np.indices([subsets.shape[1] for subsets in by_suit], np.int32)
            pairs = zip(by_suit, choices, strict=True)
            self._sets[counts] = [subsets[:, chosen.ravel()] for subsets, chosen in pairs]
        return self._sets[counts]

    def positions(self, template: Value, shown: frozenset[Card]) -> Array:
        """Say where the `shown` cards of each row of a template stand among the sets of their counts."""
        card_sets = self.card_sets(self.small.counts(template))
        position = np.zeros(card_sets[0].shape[1], np.int64)
        for suit, size in enumerate(self.small.suit_sizes(self.deck)):
            places = sorted(
                number_of(card) // self.small.suits for card in shown if card.suit == suit
            )
            if places:
                subsets = SortedHands(size, len(places))
                position = position * subsets.count + subsets.ranks(card_sets[suit][places])
        return position

    def rows(self, template: Value, plays: list[Play], chosen: Array) -> TemplateRows:
        """Put the rows of a template together, with the numbers of the cards that stand for its own."""
        suits = self.small.suits
        card_sets = self.card_sets(self.small.counts(template))
        numbers = {}
        for card in sorted(cards_in(template), key=number_of):
            places = card_sets[card.suit][number_of(card) // suits]
            numbers[card] = places.astype(np.min_scalar_type(self.deck + suits)) * suits + card.suit
        return TemplateRows(template, numbers, plays, chosen)


def _subsets(size: int, count: int) -> Array:
    """List the subsets of a suit in colex order, one in each column."""
    if count == 0:
        return np.zeros((0, 1), np.uint8)
    blocks = [
        cards.astype(np.min_scalar_type(size)) for _, cards in SortedHands(size, count).blocks()
    ]
    return np.hstack(blocks)


def _templates_in(small: SmallGame, deck: int) -> list[Value]:
    """List the templates of a deck's situations, and refuse a table for which there is no room."""
    sizes = small.orbit_sizes(deck)
    rows = sum(sizes)
    advice = "`synth prove` needs no table."
    if rows > MOST_ROWS:
        raise TooLargeError(f"too large: the table would have {spell(rows)} rows. {advice}")
    views = 0
    for situation, size in zip(small.firsts, sizes, strict=True):
        views += size * max(map(len, small.moves(situation).values()), default=0)
    require_memory(BYTES_FOR_A_VIEW * max(views, rows), f"a table of {spell(rows)} rows", advice)
    pairs = zip(small.orbits, sizes, strict=True)
    return [template for orbit, size in pairs if size for template in orbit]


def table_of_magician(magician: Magician, game: DealtGame) -> CardTable:
    """Let all the rows of a template make its first move that this magician reads rightly.

    Each template has one. If it had not, the checker would find its rows missing.
    """
    small = magician.small
    guesses = set(magician.guesses)
    layout = _Layout(small, game.deck)
    parts = []
    for template in _templates_in(small, game.deck):
        for move, views in small.moves(template).items():
            answers = {
                sight: answer
                for sight, right in views.items()
                for answer in right
                if small.template((sight, answer)) in guesses
            }
            if len(answers) == len(views):
                chosen = np.zeros(small.card_sets(small.counts(template), game.deck), np.uint8)
                parts.append(layout.rows(template, [Play(move, answers)], chosen))
                break
    return CardTable(game, parts)


def table_by_matching(blocks: Blocks, game: DealtGame, question: Question) -> tuple[CardTable, str]:
    """Match as many situations as possible to the slots. Also name the engine."""
    small = blocks.small
    templates = _templates_in(small, game.deck)
    pools, options = _pools_and_options(blocks, templates)
    sizes = [small.card_sets(small.counts(template), game.deck) for template in templates]
    width = max(1, *map(len, options))
    edges = sum(sizes) * width
    engine = choose(question.engine, edges)
    engine.get_ready("listed")
    require_memory(
        (BYTES_FOR_AN_EDGE + engine.bytes_per_edge) * edges,
        f"{spell(edges)} moves on {engine.name}",
    )

    question.watch.tick("building the graph")
    layout = _Layout(small, game.deck)
    copies = [small.card_sets(pool.counts, game.deck) for pool in pools]
    first_of_pool = np.cumsum([0, *copies])
    first_row = np.cumsum([0, *sizes])
    ends = np.full((sum(sizes), width), NOWHERE, np.int32)
    with question.watch.alarm():  # A single column can have a hundred million rows.
        for number, template in enumerate(templates):
            rows = slice(first_row[number], first_row[number + 1])
            for column, (shown, pool) in enumerate(options[number]):
                ends[rows, column] = first_of_pool[pool] + layout.positions(template, shown)
    # No pool can serve more than all the rows, and saying so keeps the numbers within 64 bits.
    capacity = np.repeat([min(sum(pool.slots.values()), len(ends)) for pool in pools], copies)

    matching, _ = engine.search(ListedGraph(ends, capacity), question.seed, question.watch)
    if matching is None:
        raise CrashError(f"{engine.name} found no strategy where a flow finds one, which is a bug")
    parts = []
    for number, template in enumerate(templates):
        codes = matching.codes[first_row[number] : first_row[number + 1]]
        # A row's code is 0 if it is not served, and otherwise 1 + turn * width + option. The turn
        # says which of the pool's slots it has. For the table, one past the last play means none.
        turn, taken = np.divmod(codes.astype(np.int64) - 1, width)
        plays: list[Play] = []
        chosen = np.zeros(len(codes), np.int32)
        for position, (option, play_for) in enumerate(options[number].items()):
            slots = pools[option.pool].slots
            takes_it = (taken == position) & (codes > 0)
            last_turns = np.cumsum([min(count, len(ends)) for count in slots.values()])
            chosen[takes_it] = len(plays) + np.searchsorted(
                last_turns, turn[takes_it], side="right"
            )
            plays += [play_for[reach] for reach in slots]
        chosen[codes == 0] = len(plays)
        parts.append(layout.rows(template, plays, chosen))
    return CardTable(game, parts), engine.name


def _pools_and_options(
    blocks: Blocks, templates: list[Value]
) -> tuple[list[_Pool], list[dict[_Option, dict[Reach, Play]]]]:
    """Pool the slots. For each template, list its options, each with the play for every slot."""
    small = blocks.small
    slots: dict[Reach, int] = {}
    for kind in blocks.kinds:
        for twin in kind.twins:
            slots |= kind.slots_in(twin)

    users: dict[Reach, dict[tuple[int, frozenset[Card]], Play]] = defaultdict(dict)
    for number, template in enumerate(templates):
        for move, views in small.moves(template).items():
            reach = frozenset(views)
            if blocks.template(reach) in slots:
                play = Play(move, {sight: right[0] for sight, right in views.items()})
                users[blocks.template(reach)].setdefault((number, frozenset(cards_in(reach))), play)

    pools: list[_Pool] = []
    pool_of_users: dict[frozenset[tuple[int, frozenset[Card]]], int] = {}
    options: list[dict[_Option, dict[Reach, Play]]] = [defaultdict(dict) for _ in templates]
    for reach, play_of_user in users.items():
        pool = pool_of_users.setdefault(frozenset(play_of_user), len(pools))
        if pool == len(pools):
            pools.append(_Pool(small.counts(reach), {}))
        pools[pool].slots[reach] = slots[reach]
        for (number, shown), play in play_of_user.items():
            options[number][_Option(shown, pool)][reach] = play
    return pools, options
