"""Find the shown sets on which a hiding rule for one card fails.

The **load** of a shown set is the number of its candidates. A set is **overloaded** if that is more
than its orders can tell apart. `loads` counts at a cost that does not grow with the deck, `hunt`
looks quickly and may miss, and `most_overloaded` goes through every hand.

An array of shown sets has a row for each place and a column for each set.
"""

import numpy as np

from synth.learning.rule_arithmetic import RuleArithmetic, gaps_of, with_card
from synth.model.ranking import BLOCK, Array, hands_of, shown_sets_of
from synth.runtime.machine import in_parallel
from synth.runtime.watch import Watch

POPULATION = 150
GENERATIONS = 8
PARENTS = 20
MOST_REPORTED = 40


def loads(rule: RuleArithmetic, shown: Array) -> Array:
    """Return the load of each shown set.

    The unshown cards fall into a few batches, whose cards all take the same place in hands of the
    same class. So it is enough to try one card of each batch.
    """
    deck = rule.trick.deck
    shown = shown.astype(np.int32)
    if rule.text.family == "sum":
        cards, batch_sizes = _batches_by_sum(shown, deck, len(rule.text.places))
    else:
        cards, batch_sizes = _batches_by_gaps(shown, deck)
    hands = with_card(shown[:, :, None], cards, deck)
    hidden = rule.hidden_places(hands.reshape(len(hands), -1)).reshape(cards.shape)
    places = (shown[:, :, None] < cards).sum(axis=0)
    return np.asarray(((hidden == places) * batch_sizes).sum(axis=1))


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


def most_overloaded(rule: RuleArithmetic, room: int, watch: Watch) -> Array:
    """Play every hand, and return the worst of the sets with a load above `room`."""
    hands = hands_of(rule.trick)
    sets = shown_sets_of(rule.trick)

    def ranks_left_by_block(start: int) -> Array:
        watch.check_time()
        cards = hands.block(start, min(start + BLOCK, hands.count))
        before_hidden = np.arange(sets.size)[:, None] < rule.hidden_places(cards)
        return sets.ranks(np.where(before_hidden, cards[:-1], cards[1:]))

    ranks = in_parallel(ranks_left_by_block, range(0, hands.count, BLOCK))
    load = np.bincount(np.concatenate(list(ranks)))
    worst = np.argsort(-load, kind="stable")[:MOST_REPORTED]
    return sets.unrank(worst[load[worst] > room])
