"""The row of the table of methods for a card game that treats the cards of each suit alike."""

from dataclasses import replace

from synth.errors import TooLargeError
from synth.rules.about import about
from synth.rules.card_game import DealtGame
from synth.rules.values import to_json
from synth.runtime.lazy import deferred
from synth.search.bracket import Bracket
from synth.search.cards.blocks import Blocks
from synth.search.cards.by_magician import narrow_by_magicians
from synth.search.cards.certificates import Block, CardFlow, CardViolator, Edge, OnOrbits
from synth.search.cards.sizes import refuse_a_giant
from synth.search.cards.study import LARGEST_DECK, study_of
from synth.search.evidence import Certified, Evidence, Passed, Undecided
from synth.search.question import GRACE, Question
from synth.search.relabelling.hall import FlowBetweenOrbits, largest_flow, last_full_flow
from synth.words import spell

# It needs NumPy, which a proof does not.
_by_matching = deferred("synth.search.cards.by_matching:by_matching")

NO_FLOW = "There is no flow between orbits, since"
UNSETTLED_PACKING = "the most situations that a block of sights can serve is not known exactly"
UNEVEN_BLOCKS = "some situations have only part of the moves of a block"


def by_flow(question: Question) -> Evidence | Passed | None:
    """Find a flow or a violator on the orbits. Where a strategy is wanted, a flow leads to a table."""
    study = study_of(question)
    if study.blocks is None:
        return Passed(f"{NO_FLOW} {study.why_no_flow}.") if study.small else None
    game = question.card_game
    blocks = study.blocks
    sure = largest_flow(blocks.sure_network(game.deck))
    if not sure.crowded:
        if question.wants_strategy:
            table: Evidence | None = _by_matching(question, is_possible=True)
            return table
        on_orbits = OnOrbits(blocks=_stated(blocks, False), flow=_edges(blocks, sure, game))
        return Certified(
            engine="orbits", certificate=CardFlow(about=about(game), on_orbits=on_orbits)
        )

    if study.why_no_bound:
        return Passed(f"{NO_FLOW} {study.why_no_bound}.")
    generous = largest_flow(blocks.generous_network(game.deck))
    if not generous.crowded:
        reason = UNEVEN_BLOCKS if blocks.are_exact else UNSETTLED_PACKING
        try:
            refuse_a_giant(question)
        except TooLargeError:
            return Undecided(engine=None, reason=reason)
        return Passed(f"The flow between orbits does not settle this deck, since {reason}.")
    violator = _violator(blocks, sure, generous, game)
    refuted = Certified(engine="orbits", certificate=violator)
    if not question.partial:
        return refuted
    matched = None if violator.most_served is None else _by_matching(question, refuted=refuted)
    # Without that, the general methods find a partial strategy with their own refutation.
    return matched if isinstance(matched, Certified) else None


def _violator(
    blocks: Blocks, sure: FlowBetweenOrbits[int], generous: FlowBetweenOrbits[int], game: DealtGame
) -> CardViolator:
    """State the crowded orbits. If the sure flow is as large as any can be, it shows `served` too."""
    is_largest = sure.served == generous.served
    on_orbits = OnOrbits(
        blocks=_stated(blocks, with_trees=True),
        flow=_edges(blocks, sure, game) if is_largest else None,
        crowd=[to_json(blocks.small.firsts[orbit]) for orbit in generous.crowded],
    )
    hands, displays = generous.network.weigh(generous.crowded)
    return CardViolator(
        about=about(game),
        hands=hands,
        displays=displays,
        on_orbits=on_orbits,
        most_served=sure.served if is_largest else None,
    )


def _stated(blocks: Blocks, with_trees: bool) -> list[Block]:
    return [
        Block(
            sights=list(map(to_json, kind.twins[0])),
            packing=sorted(kind.packing.elements()),
            tree=kind.tree if with_trees else None,
        )
        for kind in blocks.kinds
        if kind.tree is not None
    ]


def _edges(blocks: Blocks, flow: FlowBetweenOrbits[int], game: DealtGame) -> list[Edge]:
    opening_moves = blocks.edges(game.deck).opening_moves
    return [
        Edge(
            situation=to_json(blocks.small.firsts[orbit]),
            move=to_json(opening_moves[orbit][reaches]),
            amount=amount,
        )
        for (orbit, reaches), amount in flow.amounts.items()
    ]


def narrow_by_flow(bracket: Bracket) -> bool:
    """Certify the last deck that the sure flow serves, and the first that the blocks refute."""
    study = study_of(bracket.question)
    if study.blocks is None:
        return False
    # Only the packings take long, and they stop early enough to leave time for the rest.
    question = replace(bracket.question, watch=bracket.question.watch.extended(GRACE))
    no_deck = bracket.low
    if not study.why_no_bound:
        upper = last_full_flow(study.blocks.generous_network, no_deck, question.watch, LARGEST_DECK)
        if upper < LARGEST_DECK:
            bracket.try_deck(question.with_deck(upper + 1))
    lower = last_full_flow(study.blocks.sure_network, no_deck, question.watch, LARGEST_DECK)
    if lower == LARGEST_DECK and narrow_by_magicians(bracket):
        return True
    if lower > no_deck:
        bracket.try_deck(question.with_deck(lower))
    if lower == LARGEST_DECK:
        bracket.reason = f"the search stops at {spell(LARGEST_DECK)} cards, which still work"
    return lower == LARGEST_DECK or bracket.high == bracket.low + 1
