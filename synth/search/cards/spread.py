"""Spread the templates of a merged card game over a deck, as a graph, and turn a matching into a table.

The graph has a row for each set of cards and each pattern of a situation, and a node for each set of
cards and each class on it. If every row has the same options, it need not be written out.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, repeat
from math import comb

import numpy as np

from synth.check.forms import CardRows, Play, Section
from synth.errors import TooLargeError
from synth.model.card_sets import UNLISTED, CardSets
from synth.model.graph import NOWHERE, Graph, GraphKind, HandGraph, ListedGraph
from synth.model.matching import Matching, code_type, groups
from synth.model.ranking import Array
from synth.rules.cards.patterns import Hand, PatternGame
from synth.rules.cards.templates import Carrying
from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.rules.trick import MOST_OPTIONS
from synth.rules.values import to_json
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.search.cards.certificates import SightGroup
from synth.search.cards.classes import MergedGame, Option, SlotClass
from synth.search.engines import Engine, choose
from synth.words import spell

MOST_NODES = 2**31 - 1
"""Nodes are numbered in 32 bits, and so are the rows of a graph that is written out."""
BYTES_FOR_A_ROW = 5
BYTES_FOR_A_NODE = 40
BYTES_FOR_A_LISTED_ROW = 30
BYTES_FOR_A_LISTED_EDGE = 16
"""Roughly what one option of one row takes, here and in the engine's copy."""
ADVICE = "`synth prove` may need no table."


def hands_by_pattern(hands: Sequence[Hand]) -> dict[Value, list[Hand]]:
    found = defaultdict(list)
    for hand in hands:
        found[hand.pattern].append(hand)
    return found


def count_rows(game: PatternGame, deck: int) -> int:
    sections = hands_by_pattern(game.hands_in(deck)).values()
    return sum(comb(deck, len(hands[0].cards)) for hands in sections)


@dataclass
class Spread:
    """A merged game on one deck."""

    merged: MergedGame
    deck: int
    is_listed: bool = False
    """Whether the graph must be written out in any case."""

    def __post_init__(self) -> None:
        game = self.merged.game
        self.carrying = game.carrying
        self.options = dict(zip(game.hands, self.merged.options, strict=True))
        self.sections = hands_by_pattern(game.hands_in(self.deck))
        self.rows = count_rows(game, self.deck)
        self.width = max(1, *(len(self.options[hand]) for hand in chain(*self.sections.values())))
        self.classes_of_size: dict[int, list[list[SlotClass]]] = defaultdict(list)
        for cards, classes in self.merged.classes.items():
            if len(cards) <= self.deck:
                self.classes_of_size[len(cards)].append(classes)
        self.first_node: dict[tuple[int, int], int] = {}
        """By the size of a set of cards and the pool of a class on it."""
        self.nodes = 0
        for size, on_templates in sorted(self.classes_of_size.items()):
            for pool in range(max(map(len, on_templates))):
                self.first_node[size, pool] = self.nodes
                self.nodes += comb(self.deck, size)

    @cached_property
    def sets(self) -> CardSets:
        return CardSets(self.deck, self.carrying.by_suit)

    @cached_property
    def kind(self) -> GraphKind:
        """The graph need not be written out if all rows have the same options, which hide equally many."""
        if self.is_listed:
            return "listed"
        first, *others = (hands[0] for hands in self.sections.values())
        is_alike = all(
            len(hand.cards) == len(first.cards) and self.options[hand] == self.options[first]
            for hand in others
        )
        sizes = list(self.classes_of_size)
        hides_some = len(sizes) == 1 and 0 < sizes[0] < len(first.cards) and self.options[first]
        return "hands" if self.carrying.suits == 1 and is_alike and hides_some else "listed"

    def engine(self, name: str) -> Engine:
        """Return the engine of this name, or refuse a search that is too large for it."""
        edges = self.rows * self.width
        engine = choose(name, edges)
        work = f"a table of {spell(self.rows)} rows on the {engine.name} engine"
        is_listed = self.kind == "listed" or engine.bytes_per_edge
        if max(self.nodes, edges if is_listed else 0) > MOST_NODES or self.width > MOST_OPTIONS:
            raise TooLargeError(f"too large: {work} has {spell(edges)} edges. {ADVICE}")
        size = BYTES_FOR_A_ROW * self.rows + BYTES_FOR_A_NODE * self.nodes
        if is_listed:
            size += BYTES_FOR_A_LISTED_ROW * self.rows
            size += (BYTES_FOR_A_LISTED_EDGE + engine.bytes_per_edge) * edges
        require_memory(size, work, ADVICE)
        return engine

    def _pools(self) -> Iterator[tuple[slice, list[SlotClass | None], Array]]:
        """Yield a stretch of nodes, the class of each template of its cards, and each node's template."""
        for size, on_templates in sorted(self.classes_of_size.items()):
            used = [classes for classes in on_templates if classes]
            if not used:
                continue
            templates = self.sets.templates(
                size, [classes[0].cards for classes in used], self.carrying
            )
            for pool in range(max(map(len, used))):
                first = self.first_node[size, pool]
                classes = [each[pool] if pool < len(each) else None for each in used]
                yield slice(first, first + len(templates)), [*classes, None], templates

    def graph(self, watch: Watch, scaled: Callable[[int], int] = int) -> Graph:
        """Build the graph, with `scaled` applied to every capacity."""
        watch.tick("building the graph")
        capacity = np.zeros(self.nodes, np.int64)
        for nodes, classes, templates in self._pools():
            # No class can serve more than all the rows, and saying so keeps the numbers within 64 bits.
            of_class = [min(scaled(each.capacity), self.rows) if each else 0 for each in classes]
            capacity[nodes] = np.array(of_class)[templates]
        if self.kind == "listed":
            ends = [self._ends(hands, watch) for hands in self.sections.values()]
            return ListedGraph(ends[0] if len(ends) == 1 else np.vstack(ends), capacity)
        hand = next(iter(self.sections.values()))[0]
        kept = tuple(option.places for option in self.options[hand])
        pools = tuple(option.to.pool for option in self.options[hand])
        return HandGraph(
            self.sets.of_size(len(hand.cards)), kept, len(self.sections), capacity, pools
        )

    def _menus(
        self, hands: list[Hand], entry: Callable[[Hand, Option], Hashable]
    ) -> tuple[list[Hand], Array]:
        """Sort the templates by the entries for their options. Give one of each sort, and each row's sort."""
        number_of: dict[Hashable, int] = {}
        menus = [tuple(entry(hand, option) for option in self.options[hand]) for hand in hands]
        numbers = [number_of.setdefault(menu, len(number_of)) for menu in menus]
        examples = dict(zip(numbers, hands, strict=True))
        templates = self.sets.templates(
            len(hands[0].cards), [hand.cards for hand in hands], self.carrying
        )
        return list(examples.values()), np.array([*numbers, UNLISTED], np.int32)[templates]

    def _ends(self, hands: list[Hand], watch: Watch) -> Array:
        """Write out the edges of one section."""
        examples, menu_of = self._menus(hands, lambda _, option: (option.places, option.to.pool))
        ends = np.full((len(menu_of), self.width), NOWHERE, np.int32)
        for span, block in self.sets.blocks(len(hands[0].cards)):
            watch.tick("building the graph", span.start, len(ends))
            for menu, rows in groups(menu_of[span]):
                options = [] if menu == UNLISTED else self.options[examples[menu]]
                cards = block[:, rows]
                ranks = {places: self.sets.ranks(cards[list(places)]) for places, _ in options}
                for column, (places, taker) in enumerate(options):
                    ends[span.start + rows, column] = (
                        self.first_node[len(places), taker.pool] + ranks[places]
                    )
        return ends

    def table(self, codes: Array, is_partial: bool) -> CardRows:
        """Turn an engine's codes into those of plays."""
        sections = []
        start = 0
        for number, (pattern, hands) in enumerate(self.sections.items()):
            if self.kind == "hands":
                own = codes[number :: len(self.sections)]
            else:
                own = codes[start : start + comb(self.deck, len(hands[0].cards))]
                start += len(own)
            sections.append(self._section(pattern, hands, own))
        return CardRows(sections, self.carrying.by_suit, is_partial)

    def _section(self, pattern: Value, hands: list[Hand], codes: Array) -> Section:
        examples, menu_of = hands, None
        if len(hands) > 1:
            examples, menu_of = self._menus(
                hands, lambda hand, option: (hand.look, option.places, id(option.to.slots))
            )
        largest = int(codes.max())
        number_of: dict[int, int] = {}
        plays: list[Play] = []
        renumbered = np.zeros((len(examples) + 1, largest + 1), np.int64)
        for menu, hand in enumerate(examples):
            for code, play in sorted(self._plays_by_code(hand, largest), key=lambda pair: pair[0]):
                renumbered[menu, code] = number_of.setdefault(id(play), len(plays) + 1)
                if len(number_of) > len(plays):
                    plays.append(play)
        renumbered = renumbered.astype(code_type(len(plays)))
        if len(examples) > 1:
            return Section(pattern, plays, renumbered[menu_of, codes])
        is_as_it_was = (renumbered[0] == np.arange(largest + 1)).all()
        return Section(pattern, plays, codes if is_as_it_was else renumbered[0][codes])

    def _plays_by_code(self, hand: Hand, largest: int) -> Iterator[tuple[int, Play]]:
        """An engine's code is 1 + turn * width + option. The turn says which slot of its class a row has."""
        for column, (places, taker) in enumerate(self.options[hand]):
            play_for = self.merged.plays[hand.look][places]
            codes = range(1 + column, largest + 1, self.width)
            slots = chain.from_iterable(
                repeat(play_for[reach], min(count, len(codes))) for reach, count in taker.slots
            )
            yield from zip(codes, islice(slots, len(codes)), strict=False)

    def crowded_sights(self, matching: Matching) -> tuple[list[SightGroup], int]:
        """List a sight of each reach of the crowded nodes, and count their slots."""
        crowded = np.zeros(self.nodes, bool) if matching.crowded is None else matching.crowded
        stated = []
        slots = 0
        for nodes, classes, templates in self._pools():
            for alike in dict.fromkeys(each.slots for each in classes if each):
                has_them = np.array([each is not None and each.slots == alike for each in classes])
                is_listed = crowded[nodes] & has_them[templates]
                if is_listed.any():
                    slots += int(np.count_nonzero(is_listed)) * sum(count for _, count in alike)
                    ends = np.flatnonzero(np.diff(is_listed, prepend=False, append=False))
                    patterns = [to_json(in_order(reach)[0]) for reach, _ in alike]
                    stated.append(SightGroup(patterns=patterns, sets=ends.reshape(-1, 2).tolist()))
        return stated, slots


def table_of_plays(game: PatternGame, deck: int, by: Carrying, plays: dict[Hand, Play]) -> CardRows:
    """Let all the situations that are alike under `by` make one play. Each hand has its cards in order."""
    rows = count_rows(game, deck)
    require_memory(BYTES_FOR_A_LISTED_ROW * rows, f"a table of {spell(rows)} rows", ADVICE)
    sets = CardSets(deck, game.carrying.by_suit)
    sections = []
    for pattern, hands in hands_by_pattern(list(plays)).items():
        number_of: dict[Hashable, int] = {}
        listed = {}
        for hand in hands:
            move, answers = plays[hand]
            listed[hand] = number_of.setdefault((move, *answers.items()), len(number_of) + 1)
        own = list({code: plays[hand] for hand, code in listed.items()}.values())
        codes = np.array([*listed.values(), 0], code_type(len(own)))
        templates = sets.templates(
            len(hands[0].cards), [by.rising(hand.cards) for hand in hands], by
        )
        sections.append(Section(pattern, own, codes[templates]))
    return CardRows(sections, sets.by_suit, False)
