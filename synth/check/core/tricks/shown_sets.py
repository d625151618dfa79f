"""A Hall violator that is given as a list of shown sets.

A situation is *trapped* if every shown set that it can leave is listed. The trapped situations are
the violator, and they are counted hand by hand.
"""

from collections import Counter

from synth.check.core.context import Context
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards, Shape, shape_of
from synth.reading import Json, as_list, at_most, numbers, require

Runs = list[tuple[int, ...]]
"""Some shown sets, as the ranges [start, stop) of their ranks."""


def crowd_of_shown_sets(
    rules: TrickRules, given: Json, context: Context
) -> tuple[int, dict[Shape, int]]:
    """Count the trapped situations, and the listed sets by orbit."""
    runs = [numbers(run) for run in as_list(given)]
    ranks = rules.ranked(rules.shown)
    are_real = all(start < stop <= ranks for start, stop in runs)
    require(are_real, "violator", "no shown sets have those ranks")
    return context.faster.get("violator", count_trapped_by_hand)(rules, runs)  # type: ignore[no-any-return]


def sets_with_ranks(rules: TrickRules, runs: Runs) -> set[Cards]:
    """Return the shown sets that have these ranks and can be drawn. The runs may overlap."""
    by_rank = rules.by_rank(rules.shown)
    listed: set[Cards] = set()
    done = 0
    for start, stop in sorted(runs):
        listed.update(filter(rules.can_draw, by_rank[max(start, done) : stop]))
        done = max(done, stop)
    return listed


def count_trapped_by_hand(rules: TrickRules, runs: Runs) -> tuple[int, dict[Shape, int]]:
    """Go through every hand."""
    at_most(rules.ranked(rules.shown), 2 * 10**7, "shown sets")
    at_most(rules.ranked(rules.hand) * rules.count_picks(), 10**9, "ways to split a hand")
    listed = sets_with_ranks(rules, runs)
    trapped = 0
    for hand in rules.draws(rules.hand):
        shown_sets = rules.splits(hand).values()
        if rules.audience:  # Each pick is a situation of its own.
            trapped += sum(shown in listed for shown in shown_sets)
        elif listed.issuperset(shown_sets):
            trapped += 1
    by_orbit: Counter[Shape] = Counter()
    for shown in listed:
        by_orbit[shape_of(card for card in shown if card < rules.deck)] += 1
    return trapped * rules.secret, by_orbit
