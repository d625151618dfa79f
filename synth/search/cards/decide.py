"""The rows of the table of methods for a card game: a flow, and then a commuting magician."""

from dataclasses import replace

from synth.errors import TooLargeError
from synth.rules.about import about
from synth.rules.card_game import DealtGame
from synth.rules.cards.definition import values_in
from synth.rules.cards.numbered import require_listable, require_situations
from synth.rules.guard import MOST_ENTRIES
from synth.rules.guard.templates import templates_of
from synth.rules.values import to_json
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.search.bracket import Bracket
from synth.search.cards.blocks import Blocks, why_no_blocks, why_no_bound
from synth.search.cards.certificates import (
    Block,
    CardFlow,
    CardViolator,
    CommutingMagician,
    Edge,
    OnOrbits,
)
from synth.search.cards.commuting import find_magician
from synth.search.cards.orbits import SmallGame
from synth.search.engines import choose
from synth.search.evidence import Certified, Evidence, Found, PartialStrategy, Passed, Undecided
from synth.search.question import GRACE, Question
from synth.search.relabelling.hall import FlowBetweenOrbits, largest_flow, last_full_flow
from synth.words import roughly, spell

# These need NumPy, which a proof does not.
_table_by_matching = deferred("synth.search.cards.table:table_by_matching")
_table_of_magician = deferred("synth.search.cards.table:table_of_magician")

LARGEST_DECK = 10**12
"""A flow may serve every deck, so the search for a limit stops here."""
NO_FLOW = "There is no flow between orbits, since"
UNSETTLED_PACKING = "the most situations that a block of sights can serve is not known exactly"
UNEVEN_BLOCKS = "some situations have only part of the moves of a block"


class _Study:
    """What the search has found out about a card game. It holds at every deck size."""

    def __init__(self, game: DealtGame, watch: Watch) -> None:
        templates = templates_of(game, watch)
        self.small = SmallGame(templates, watch)
        self.has_tables = not templates.brings_in_cards("moves", "sights", "answers")
        self.why_no_flow = why_no_blocks(self.small)
        if templates.brings_in_cards("sights", "answers"):
            self.why_no_flow = "a sight or an answer can bring in any card of the deck"
        self.blocks = None if self.why_no_flow else Blocks(self.small, watch)
        self.why_no_bound = self.why_no_flow or why_no_bound(self.small)


def _study(question: Question) -> _Study:
    game = question.card_game
    require_situations(templates_of(game, question.watch), game.deck)
    if "study" not in game.findings:
        game.findings["study"] = _Study(game, question.watch)
    study: _Study = game.findings["study"]
    return study


def by_flow(question: Question) -> Evidence | Passed | None:
    """Find a flow or a violator on the orbits. Where a strategy is wanted, a flow leads to a table."""
    study = _study(question)
    if study.blocks is None:
        return Passed(f"{NO_FLOW} {study.why_no_flow}.")
    game = question.card_game
    blocks = study.blocks
    sure = largest_flow(blocks.sure_network(game.deck))
    if not sure.crowded:
        if not question.wants_strategy:
            on_orbits = OnOrbits(blocks=_stated(blocks, False), flow=_edges(blocks, sure, game))
            certificate = CardFlow(about=about(game), on_orbits=on_orbits)
            return Certified(engine="orbits", certificate=certificate)
        if question.restrictions or not study.has_tables:
            return None
        table, engine = _table_by_matching(blocks, game, question)
        return Found(engine=engine, strategy=table)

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
    can_match = study.has_tables and choose(question.engine, 0).maximises
    if violator.most_served is None or not can_match:
        return None  # The general methods find a partial strategy with their own refutation.
    table, _ = _table_by_matching(blocks, game, question)
    return replace(refuted, partial=PartialStrategy(table, "violator"))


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


def by_commuting(question: Question) -> Evidence | Passed | None:
    """Try the magicians who commute with every relabelling, where a flow cannot bound the game."""
    study = _study(question)
    if not study.why_no_bound or question.restrictions:
        return None
    if question.wants_strategy and not (study.has_tables and question.engine in ("auto", "cpsat")):
        return None
    game = question.card_game
    magician = find_magician(study.small, game.deck, question.seed, question.watch)
    if magician is None:
        return Passed("No magician was found who commutes with every relabelling.")
    if question.wants_strategy:
        table = _table_of_magician(magician, game)
        note = "Its magician commutes with every relabelling of the cards."
        return Found(engine="cpsat", strategy=table, notes=[note])
    certificate = CommutingMagician(about=about(game), rows=magician.rows())
    return Certified(engine="orbits", certificate=certificate)


def refuse_a_giant(question: Question) -> None:
    """The general methods list the whole game, and its size is known without trying."""
    game = question.card_game
    require_listable(templates_of(game, question.watch), game.deck)
    small = _study(question).small
    entries = 0
    for deal, plays in templates_of(game, question.watch).plays.items():
        in_a_deal = sum(map(values_in, plays.values()))
        entries += in_a_deal * small.card_sets(small.counts(deal), game.deck)
    if entries > MOST_ENTRIES:
        raise TooLargeError(
            f"too large: the game has {roughly(entries)} moves, sights and answers to list, "
            f"and the most is {MOST_ENTRIES:,}"
        )


def narrow_by_flow(bracket: Bracket) -> bool:
    """Certify the last deck that the sure flow serves, and the first that the blocks refute."""
    study = _study(bracket.question)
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
    if lower == LARGEST_DECK and narrow_by_commuting(bracket):
        return True
    if lower > no_deck:
        bracket.try_deck(question.with_deck(lower))
    if lower == LARGEST_DECK:
        bracket.reason = f"the search stops at {spell(LARGEST_DECK)} cards, which still work"
    return lower == LARGEST_DECK or bracket.high == bracket.low + 1


def narrow_by_commuting(bracket: Bracket) -> bool:
    """A commuting magician who serves the small pack serves every deck, so there is no limit."""
    study = _study(bracket.question)
    if bracket.high is not None:
        return False
    question = bracket.question.with_deck(max(study.small.pack, bracket.low + 1))
    game = question.card_game
    magician = find_magician(study.small, game.deck, question.seed, question.watch)
    if magician is None:
        return False
    certificate = CommutingMagician(about=about(game), rows=magician.rows())
    return bracket.try_every_deck(question, Certified(engine="orbits", certificate=certificate))


def shift_is_a_symmetry(question: Question) -> bool:
    """Moving each card to the next of its suit is one, unless it would move other integers too."""
    return not templates_of(question.card_game, question.watch).has_integers
