"""Find the shown sets on which a hiding rule for one card fails.

The **load** of a shown set is the number of its candidates. A set is **overloaded** if that is more
than its orders can tell apart. `loads` counts at a cost that does not grow with the deck, `hunt`
looks quickly and may miss, and `most_overloaded` misses nothing.

An array of shown sets has a row for each place and a column for each set.
"""

import numpy as np

from synth.model.hiding_rules.arithmetic import RuleArithmetic, classes, gaps_of, with_card
from synth.model.hiding_rules.text import Family
from synth.model.ranking import Array, SortedHands, shown_sets_of
from synth.rules.trick import Trick
from synth.runtime.watch import Watch

POPULATION = 150
GENERATIONS = 8
PARENTS = 20
MOST_REPORTED = 40


def loads(rule: RuleArithmetic, shown: Array) -> Array:
    """Return the load of each shown set."""
    text = rule.text
    hands, places, batch_sizes = _batches(text.family, len(text.places), rule.trick.deck, shown)
    hidden = rule.hidden_places(hands).reshape(places.shape)
    return np.asarray(((hidden == places) * batch_sizes).sum(axis=1))


def load_terms(trick: Trick, family: Family, class_count: int, shown: Array) -> Array:
    """Count the unshown cards of each set, by the class of the hand and the place that they take.

    A set's load is the sum of its `terms[class, place]`, over the places that the classes hide.
    """
    hands, places, batch_sizes = _batches(family, class_count, trick.deck, shown)
    hand_classes = classes(family, class_count, trick.deck, hands).reshape(places.shape)
    terms = np.zeros((len(places), class_count, trick.hand), int)
    np.add.at(terms, (np.arange(len(places))[:, None], hand_classes, places), batch_sizes)
    return terms


def _batches(
    family: Family, class_count: int, deck: int, shown: Array
) -> tuple[Array, Array, Array]:
    """Return a hand for each batch of each shown set, the added card's place, and the batch's size.

    The unshown cards fall into a few batches, whose cards all take the same place in hands of the
    same class. So it is enough to try one card of each batch.
    """
    shown = shown.astype(np.int32)
    if family == "sum":
        cards, sizes = _batches_by_sum(shown, deck, class_count)
    else:
        cards, sizes = _batches_by_gaps(shown, deck)
    hands = with_card(shown[:, :, None], cards, deck)
    places = (shown[:, :, None] < cards).sum(axis=0)
    return hands.reshape(len(hands), -1), places, sizes


def _batches_by_sum(shown: Array, deck: int, modulus: int) -> tuple[Array, Array]:
    """Return the first card and the size of each batch, in a row for each shown set.

    Between two neighbouring shown cards, only a card's remainder matters.
    """
    zeros = np.zeros_like(shown[:1])
    starts = np.vstack([zeros, shown + 1]).T[:, :, None]
    ends = np.vstack([shown, zeros + deck]).T[:, :, None]
    cards = starts + np.arange(modulus, dtype=np.int32)
    sizes = (ends - cards + modulus - 1) // modulus
    return cards.reshape(len(cards), -1), sizes.reshape(len(cards), -1)


def _batches_by_gaps(shown: Array, deck: int) -> tuple[Array, Array]:
    """Return the first card and the size of each batch, in a row for each shown set.

    A new card splits one gap in two. As it moves along, the class changes only at a cut: where one
    part becomes as long as the other part, or as the widest or the narrowest of the other gaps.
    Each cut is a batch, and so is each run of cards between two cuts.
    """
    gaps = gaps_of(shown, deck)
    cuts = [shown]
    for place, (card, gap) in enumerate(zip(shown, gaps, strict=True)):
        others = np.delete(gaps, place, axis=0)
        widest = others.max(axis=0, initial=0)
        narrowest = others.min(axis=0, initial=deck)
        cuts.append(card + np.array([widest, narrowest, gap - widest, gap - narrowest, gap // 2]))
    at_cuts = np.vstack(cuts)
    starts = np.vstack([np.zeros_like(shown[:1]), at_cuts, at_cuts + 1])
    cards = np.sort(starts.T % deck, axis=1)
    unshown = (cards != shown[:, :, None]).all(axis=0)
    return cards, np.diff(cards, append=deck) * unshown


def hunt(rule: RuleArithmetic, room: int, suspects: Array, random: np.random.Generator) -> Array:
    """Return some sets with a load above `room`, or none if none is found.

    Start from random sets and the latest suspects, and breed from the most loaded.
    """
    deck = rule.trick.deck
    size = rule.trick.shown
    drawn = random.random((deck, POPULATION)).argpartition(size - 1, axis=0)[:size]
    shown = np.hstack([np.sort(drawn, axis=0), suspects[:, -2 * POPULATION :]])
    for _ in range(GENERATIONS):
        load = loads(rule, shown)
        fittest = np.argsort(-load, kind="stable")[:PARENTS]
        overloaded = fittest[load[fittest] > room]
        if overloaded.size:
            return np.asarray(shown[:, overloaded])
        children = _mutated(shown[:, random.choice(fittest, POPULATION)], deck, random)
        shown = np.hstack([shown[:, fittest], children])
    return np.asarray(shown[:, :0])


def _mutated(shown: Array, deck: int, random: np.random.Generator) -> Array:
    """Move about half the cards, near or far, and drop the sets in which two cards then meet."""
    leaps = random.normal(size=shown.shape) * deck ** random.random(shown.shape[1]) / 2
    moves = random.random(shown.shape) < 0.5
    moved = np.sort((shown + leaps.round().astype(int) * moves) % deck, axis=0)
    distinct = (np.diff(moved, axis=0) > 0).all(axis=0)
    return np.asarray(moved[:, distinct])


def worst_on_sums(rule: RuleArithmetic, room: int, watch: Watch) -> Array:
    """Return the set with the greatest load under a rule on sums, as a column, if that is above `room`.

    Fix the sum that the shown cards will have, and walk up the deck, showing each card or not. The
    worst set is a longest path through the states (cards shown so far, their sum).
    """
    deck, shown, places = rule.trick.deck, rule.trick.shown, rule.text.places
    modulus = len(places)
    # most[final sum, cards shown, their sum] is the greatest load among the cards so far. The
    # states that cannot be reached start so low that they stay negative.
    most = np.full((modulus, shown + 1, modulus), -2 * deck)
    most[:, 0, 0] = 0
    best_shows_card = np.zeros((deck, *most.shape), bool)
    for card in range(deck):
        watch.check_time()
        place_by_final_sum = np.roll(np.array(places) - 1, -card)
        is_candidate = place_by_final_sum[:, None] == np.arange(shown + 1)
        if_shown = np.roll(most[:, :-1], card, axis=2)
        most = most + is_candidate[:, :, None]  # This is if the card is not shown.
        best_shows_card[card, :, 1:] = if_shown > most[:, 1:]
        most[:, 1:] = np.maximum(most[:, 1:], if_shown)

    by_final_sum = most[:, shown].diagonal()  # A path counts if it ends on the sum that was fixed.
    if by_final_sum.max() <= room:
        return np.zeros((shown, 0), int)
    final_sum = int(by_final_sum.argmax())
    cards: list[int] = []
    for card in reversed(range(deck)):
        if best_shows_card[card, final_sum, shown - len(cards), (final_sum - sum(cards)) % modulus]:
            cards.insert(0, card)
    return np.array(cards)[:, None]


def most_overloaded(rule: RuleArithmetic, room: int, watch: Watch) -> Array:
    """Return the worst of all the sets with a load above `room`, under a hiding rule on gaps."""
    load = _loads_of_slides(rule, watch)
    patterns, lowest = np.nonzero(load > room)
    shown = _with_zero(_upper_cards(rule.trick.deck, rule.trick.shown).unrank(patterns)) + lowest
    ranks = shown_sets_of(rule.trick).ranks(shown)
    worst = np.lexsort([ranks, -load[patterns, lowest]])[:MOST_REPORTED]
    return np.asarray(shown[:, worst])


def _loads_of_slides(rule: RuleArithmetic, watch: Watch) -> Array:
    """Return the load of every shown set, by the rank of its pattern and by its lowest card.

    The *pattern* of some cards is those cards slid down until the lowest is 0. A hand hides the
    same place as its pattern, since they have the same gaps. So only the patterns are played. Each
    adds 1 to a run of slides of the set that it leaves, and only the run's two ends are marked.
    """
    deck = rule.trick.deck
    hands = _upper_cards(deck, rule.trick.hand)
    sets = _upper_cards(deck, rule.trick.shown)
    slides = deck - rule.trick.shown + 2  # The last is only there for runs to end on.
    steps = np.zeros(sets.count * slides, np.int32)
    for _, upper in hands.blocks():
        watch.check_time()
        cards = _with_zero(upper)
        before_hidden = np.arange(rule.trick.shown)[:, None] < rule.hidden_places(cards)
        shown = np.where(before_hidden, cards[:-1], cards[1:])
        starts = sets.ranks(shown[1:] - shown[0] - 1) * slides + shown[0]
        np.add.at(steps, starts, np.int32(1))
        np.add.at(steps, starts + deck - cards[-1], np.int32(-1))
    return np.cumsum(steps, dtype=np.int32).reshape(-1, slides)


def _upper_cards(deck: int, size: int) -> SortedHands:
    """Number the patterns of `size` cards by their cards other than 0, each lowered by 1."""
    return SortedHands(deck - 1, size - 1)


def _with_zero(upper: Array) -> Array:
    """Return the patterns that have these upper cards."""
    return np.pad(upper + 1, [(1, 0), (0, 0)]).astype(np.int32)
