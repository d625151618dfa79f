"""The row of the table of methods that has an engine match a card game's situations into their slots."""

from dataclasses import replace
from functools import partial

import numpy as np

from synth.check.forms import CardRows, Play
from synth.errors import CrashError, TooLargeError
from synth.files.disk import check_writable
from synth.model.boundary import last_that_works
from synth.model.card_table import CardTable
from synth.model.graph import Graph
from synth.model.matching import Matching
from synth.model.shuffling import MOST_SHUFFLED_ROWS, shuffled
from synth.rules.about import about
from synth.rules.cards.patterns import Hand
from synth.rules.cards.templates import Carrying
from synth.rules.game import MOST_VALUES
from synth.search.bracket import Bracket
from synth.search.cards.certificates import ListedSights
from synth.search.cards.spread import Spread, count_rows, table_of_plays
from synth.search.cards.study import study_of
from synth.search.engines import Engine, choose
from synth.search.evidence import Certified, Evidence, Found, PartialStrategy
from synth.search.matching.limit import narrow_by_engine, shortfall_of
from synth.search.question import Question

SPARSEST = 1000
"""A large table may have so many rows for each situation. Past that, listing the game is quicker."""


def suits_a_table(question: Question) -> bool:
    """Whether an engine can take the game, and is quicker than the general methods."""
    study = study_of(question)
    if study.templates.extra or question.restrictions:
        return False
    situations = study.templates.count_situations(question.deck)
    most_rows = max(SPARSEST * situations, MOST_VALUES)
    return situations > MOST_VALUES or count_rows(study.patterns, question.deck) <= most_rows


def card_table_of(question: Question, rows: CardRows) -> CardTable:
    game = question.card_game
    return CardTable(rows, game.deck, game.rules.suits, about(game), game)


def table_of_magician(
    question: Question, by: Carrying, plays: dict[Hand, Play]
) -> CardTable | None:
    """Make the table in which each template has one play, unless the game is better listed."""
    if not suits_a_table(question):
        return None
    return card_table_of(
        question, table_of_plays(study_of(question).patterns, question.deck, by, plays)
    )


def by_matching(
    question: Question, is_possible: bool = False, refuted: Certified | None = None
) -> Evidence | None:
    """Find a whole table. Failing that, if the game is a matching, find the best one and a violator.

    A flow may have shown already that the game `is_possible`, or have `refuted` it.
    """
    if not suits_a_table(question):
        return None
    merged = study_of(question).merged(question.watch)
    can_refute = refuted or merged.is_matching
    has_options = all(
        options
        for hand, options in zip(merged.game.hands, merged.options, strict=True)
        if merged.game.carrying.count_like(hand.cards, question.deck)
    )
    if not (can_refute or has_options):
        return None
    spread = Spread(merged, question.deck)
    if question.destination:
        check_writable(question.destination, spread.rows)
    situations = study_of(question).templates.count_situations(question.deck)
    # A SAT solver drowns in pigeonholes, so it gets only a graph that is known to have a whole matching.
    flows_first = not (is_possible or choose(question.engine, 0).maximises)
    engine = "auto" if flows_first else question.engine
    matching, engine = _match(spread, engine, question)
    served = int(np.count_nonzero(matching.codes))
    if served == situations:
        if flows_first:
            matching, engine = _match(spread, question.engine, question)
        return Found(
            engine=engine, strategy=card_table_of(question, spread.table(matching.codes, False))
        )
    if not can_refute:
        return None
    table = PartialStrategy(card_table_of(question, spread.table(matching.codes, True)), "violator")
    if refuted:
        is_best = served == situations - refuted.certificate.hands + refuted.certificate.displays  # type: ignore[attr-defined]
        return replace(refuted, partial=table) if is_best else None
    groups, slots = spread.crowded_sights(matching)
    violator = ListedSights(
        about=about(question.game), hands=slots + situations - served, displays=slots, groups=groups
    )
    return Certified(engine=engine, certificate=violator, partial=table)


def _match(spread: Spread, name: str, question: Question) -> tuple[Matching, str]:
    """Search the graph, and name the engine that did."""
    engine = spread.engine(name)
    engine.get_ready(spread.kind)
    return matching_in(spread.graph(question.watch), engine, question), engine.name


def matching_in(graph: Graph, engine: Engine, question: Question) -> Matching:
    matching, _ = engine.search(graph, question.seed, question.watch)
    if matching is None:
        raise CrashError(f"{engine.name} found no strategy where a flow finds one, which is a bug")
    if question.wants_variety and graph.rows <= MOST_SHUFFLED_ROWS:
        random = np.random.default_rng(question.seed)
        codes = shuffled(matching.codes, graph.listed(), np.zeros(0, int), random)
        matching = replace(matching, codes=codes)
    return matching


def by_matching_if_it_fits(question: Question) -> Evidence | None:
    """A game that is no matching may yet suit the general methods, which then say if it is too large."""
    try:
        return by_matching(question)
    except TooLargeError:
        if study_of(question).merged(question.watch).is_matching:
            raise
        return None


def narrow_by_matching(bracket: Bracket) -> bool:
    """Find the last deck that has a whole matching. If the game is a matching, that is its limit."""
    study = study_of(bracket.question)
    if study.templates.extra or study.blocks:  # A flow has then served all that the slots can.
        return False
    merged = study.merged(bracket.question.watch)

    def decide(deck: int) -> bool:
        question = bracket.question.with_deck(deck)
        evidence = by_matching(question)
        return evidence is not None and bracket.try_deck(question, evidence)

    def shortfall_when_scaled(numerator: int, denominator: int, deck: int) -> float:
        spread = Spread(merged, deck)
        engine = spread.engine("auto")
        engine.get_ready(spread.kind)
        graph = spread.graph(bracket.question.watch, lambda slots: slots * numerator // denominator)
        matching = matching_in(graph, engine, bracket.question)
        return shortfall_of(matching, graph.capacity, study.templates.count_situations(deck))

    capacities = [each.capacity for classes in merged.classes.values() for each in classes]
    if all(merged.options) and suits_a_table(bracket.question.with_deck(bracket.low + 1)):
        require_room = partial(Spread(merged, bracket.low + 1).engine, "auto")
        narrow_by_engine(bracket, require_room, max(capacities), shortfall_when_scaled, decide)
        return merged.is_matching or bracket.high == bracket.low + 1
    if merged.is_matching:
        last_that_works(decide, bracket.low, bracket.high, bracket.low + 1)
    return bracket.high == bracket.low + 1
