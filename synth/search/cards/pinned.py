"""Find a card game's table under pins and forbidden rows, without listing the game.

A *named* situation is one that some demand is about. It keeps only the options in which it is allowed a
slot, and an engine matches the graph as usual. Each node then gives its named rows slots that they are
allowed, and its other rows those that are left. To the other rows, the slots of a node are all alike.

That last step can fail where several named rows meet at one node, and then nothing has been decided.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, count, islice
from math import comb
from typing import NamedTuple

import numpy as np

from synth.check.forms import CardRows, Play, Section
from synth.model.card_sets import UNLISTED
from synth.model.card_table import Patterns
from synth.model.graph import NOWHERE, ListedGraph
from synth.model.matching import code_type, groups
from synth.model.ranking import Array
from synth.rules.card_game import DealtGame
from synth.rules.cards.patterns import Hand, laid_on
from synth.rules.game import Value
from synth.rules.narrowed import MoveDemand
from synth.rules.notation import in_order
from synth.runtime.flow import largest_flow
from synth.search.cards.by_matching import by_matching, card_table_of, matching_in, suits_a_table
from synth.search.cards.classes import SlotClass, play_of
from synth.search.cards.spread import Spread
from synth.search.cards.study import study_of
from synth.search.engines import choose
from synth.search.evidence import Evidence, Found, refutation_in
from synth.search.question import Question
from synth.search.restrictions import Restrictions


class NamedRow(NamedTuple):
    """A named situation, with its place in the table and in the graph."""

    section: int
    rank: int
    row: int
    hand: Hand
    plays: list[dict[int, Play]]
    """For each option, the allowed plays, by the position of their reach in its class."""


def by_obeying_table(question: Question, demands: Sequence[MoveDemand]) -> Evidence | None:
    """Find a table, or a refutation that needs no demands. Otherwise there may yet be either."""
    unrestricted = replace(question, restrictions=Restrictions())
    if not (suits_a_table(unrestricted) and choose(question.engine, 0).maximises):
        return None
    study = study_of(question)
    spread = Spread(study.merged(question.watch), question.deck, is_listed=True)
    engine = spread.engine(question.engine)
    engine.get_ready(spread.kind)
    graph = spread.graph(question.watch).listed()
    named = _named_rows(spread, question.card_game, demands)
    for each in named:
        closed = [option for option, plays in enumerate(each.plays) if not plays]
        graph.ends[each.row, closed] = NOWHERE

    codes = matching_in(graph, engine, question).codes
    if np.count_nonzero(codes) < study.templates.count_situations(question.deck):
        return refutation_in(by_matching(unrestricted))
    codes = codes.astype(np.int32)
    plays = _share_out_slots(spread, graph, codes, named)
    if plays is None:
        return None
    rows = _with_plays(spread.table(codes, is_partial=False), named, plays)
    return Found(engine=engine.name, strategy=card_table_of(question, rows))


def _named_rows(spread: Spread, game: DealtGame, demands: Sequence[MoveDemand]) -> list[NamedRow]:
    sets = spread.sets
    patterns = Patterns(spread.sections, sets)
    demands_on = defaultdict(list)
    for demand in demands:
        demands_on[demand.situation].append(demand)
    splits_with = defaultdict(list)
    for situation in demands_on:
        for pattern, positions in patterns.splits_of(situation):
            splits_with[pattern].append((situation, positions))

    named = []
    first_row = 0
    for section, (pattern, hands) in enumerate(spread.sections.items()):
        size = len(hands[0].cards)
        if pattern in splits_with:
            templates = sets.templates(size, [hand.cards for hand in hands], spread.carrying)
        for situation, positions in splits_with.get(pattern, ()):
            rank = sets.rank(positions)
            if templates[rank] != UNLISTED:
                hand = hands[templates[rank]]
                cards = sets.numbers[list(positions)].tolist()
                plays = _allowed_plays(spread, game, hand, cards, demands_on[situation])
                named.append(NamedRow(section, rank, first_row + rank, hand, plays))
        first_row += comb(spread.deck, size)
    return named


def _allowed_plays(
    spread: Spread, game: DealtGame, hand: Hand, cards: list[int], demands: list[MoveDemand]
) -> list[dict[int, Play]]:
    """Give `NamedRow.plays` for the situation with this template on these cards."""
    patterns = spread.merged.game
    usable = patterns.usable[hand.look]
    allowed: dict[Value, Play] = {}
    for move in in_order(usable):
        if all(demand.allows(game, laid_on(move, cards)) for demand in demands):
            reach_at_places = patterns.part_of(frozenset(usable[move]))
            allowed.setdefault(reach_at_places, play_of(move, usable[move]))
    return [
        {
            position: allowed[reach, places]
            for position, (reach, _) in enumerate(taker.slots)
            if (reach, places) in allowed
        }
        for places, taker in spread.options[hand]
    ]


def _share_out_slots(
    spread: Spread, graph: ListedGraph, codes: Array, named: list[NamedRow]
) -> dict[int, Play] | None:
    """Choose a play for each named row, and change the `codes` of the others to keep clear of those."""
    options = (np.maximum(codes, 1) - 1) % graph.width
    nodes = np.take_along_axis(graph.ends, options[:, None], axis=1).ravel()
    named_at = defaultdict(list)
    for each in named:
        named_at[int(nodes[each.row])].append(each)

    plays: dict[int, Play] = {}
    neighbours = np.flatnonzero(np.isin(nodes, list(named_at)) & (codes != 0))
    for node, members in groups(nodes[neighbours]):
        here = named_at[node]
        taker = spread.options[here[0].hand][options[here[0].row]].to
        allowed = [each.plays[options[each.row]] for each in here]
        reaches = _a_reach_for_each(allowed, taker)
        if reaches is None:
            return None
        for each, own, reach in zip(here, allowed, reaches, strict=True):
            plays[each.row] = own[reach]
        others = np.setdiff1d(neighbours[members], [each.row for each in here])
        turns = np.array(_turns_left(taker, reaches, len(others)), int)
        codes[others] = 1 + turns * graph.width + options[others]
    return plays


def _a_reach_for_each(allowed: list[dict[int, Play]], taker: SlotClass) -> list[int] | None:
    """Match some rows into the slots of one node, each at a reach that it is allowed."""
    edges = [(row, reach) for row, reaches in enumerate(allowed) for reach in reaches]
    rows, reaches = np.array(edges).T
    room = np.array([min(slots, len(allowed)) for _, slots in taker.slots])
    flow = largest_flow(len(allowed), 1, rows, reaches, room)
    return None if len(flow.crowded) else list(reaches[flow.carried > 0].tolist())


def _turns_left(taker: SlotClass, reaches: list[int], wanted: int) -> list[int]:
    """List the first turns at a node that are free, once a slot has been taken at each of these reaches."""
    first_turns = list(accumulate((slots for _, slots in taker.slots), initial=0))
    taken = {
        first_turns[reach] + earlier
        for reach, times in Counter(reaches).items()
        for earlier in range(times)
    }
    return list(islice((turn for turn in count() if turn not in taken), wanted))


def _with_plays(table: CardRows, named: list[NamedRow], plays: dict[int, Play]) -> CardRows:
    """Give each named row its own play."""
    sections = []
    for number, (pattern, listed, codes) in enumerate(table.sections):
        own = [each for each in named if each.section == number]
        listed = [*listed, *(plays[each.row] for each in own)]
        codes = codes.astype(code_type(len(listed)))
        codes[[each.rank for each in own]] = range(len(listed) - len(own) + 1, len(listed) + 1)
        sections.append(Section(pattern, listed, codes))
    return table._replace(sections=sections)
