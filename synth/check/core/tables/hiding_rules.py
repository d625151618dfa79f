"""Hiding rules, which say what to hide, and need no table.

A rule sorts the hands into classes, and lists the place to hide in each, counted from 1. It takes a
*step* of this kind for each hidden card. A *candidate* for a set is a card that the step would hide,
if it were added to that set. The assistant passes on a number. It has a digit for each step, which
says which candidate is hidden, and one for the secret. If the audience picks, there are no steps,
and the first digit tells its picks apart.

Theorem. A rule is a strategy if no set leaves more candidates than its step's digit has values, and
the values of the whole number are no more than the guesses of all the orders of a shown set.

Proof. The order gives the number. The magician finds the last card hidden from its digit, adds it
to the shown set, and so goes back through the steps.

Where the class is the sum of the hand modulo m, the set with the most candidates is found without
listing the sets. Fix the sum s that the set will have, and walk up the deck, taking each card or not.
A card c that is not taken is a candidate just if the class s + c hides the place after the cards
taken so far. So the worst set is a longest path through the states (cards taken, their sum).

Where the class is given by the gaps, a hand hides the same place when it slides up the deck. So only
the hands that start at card 0 are played. Each gives one candidate to a run of slides of its set.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, combinations, pairwise
from math import comb, prod
from operator import gt

from synth.check.core.pacing import Pace
from synth.check.core.tricks.rules import TrickRules
from synth.reading import (
    InvalidError,
    Json,
    Tick,
    as_list,
    at_most,
    number,
    numbers,
    only,
    require,
)

Steps = Sequence[Sequence[int]]
"""For each step, the place that it hides in each class."""


def check_hiding_rule(rules: TrickRules, header: Json, tick: Tick) -> int:
    """Check a rule, and return how many situations it serves, which is all."""
    family, steps, later_digits = read_hiding_rule(rules, header["rule"])
    words = rule_in_words(family, steps, rules.hand)
    require(header.get("words", words) == words, "claim", "the words describe another rule")
    first_digit = rules.capacity(rules.shown) // (prod(later_digits) * rules.secret)
    if family == "picked":
        most = [comb(rules.deck - rules.shown, rules.hidden)]
    elif family == "gaps":
        most = [most_candidates_by_gaps(rules, steps[0], tick)]
    else:
        allowed = all(place - 1 in rules.may_hide for place in steps[0])
        require(allowed, "hide", "the rule hides a place that it may not")
        sizes = range(rules.hand - 1, rules.shown - 1, -1)
        most = list(map(partial(candidates_at_most, rules.deck), sizes, steps))
        if any(map(gt, most, [first_digit, *later_digits])):
            most = most_candidates_by_sums(rules, steps, tick)
    for candidates, values in zip(most, [first_digit, *later_digits], strict=True):
        complaint = f"some set leaves {candidates:,} candidates, and only {values:,} can be told"
        require(candidates <= values, "overloaded", complaint)
    return rules.count_situations()


def read_hiding_rule(rules: TrickRules, given: Json) -> tuple[str, Steps, list[int]]:
    """Return a rule's family, its steps, and the values of the digit of each step but the first."""
    if rules.face_down or rules.swaps or rules.copies > 1 or rules.jokers:
        raise ValueError("a hiding rule allows no face-down cards, heckler, copies or jokers")
    if not rules.hides_freely and (rules.audience or rules.hidden > 1):
        raise ValueError("a hiding rule takes --hide only where the assistant hides one card")
    family = only(given, "family places then")["family"]
    later = [only(step, "places candidates") for step in as_list(given.get("then", []))]
    steps = [numbers(step["places"], least=1) for step in (given, *later)]
    if rules.audience:
        fits = family == "picked" and steps == [()]
    else:
        on_gaps = family == "gaps" and not later and len(steps[0]) == rules.hand**2
        in_hand = all(step and max(step) <= rules.hand - gone for gone, step in enumerate(steps))
        fits = (family == "sum" or on_gaps) and len(steps) == rules.hidden and in_hand
    if not fits:
        raise ValueError("the rule's family, steps or places do not fit its trick")
    return family, steps, [number(step["candidates"], least=1) for step in later]


def candidates_at_most(deck: int, size: int, places: Sequence[int]) -> int:
    """Bound the candidates of a set of this size, without a walk.

    Berlekamp's step hides the place 1 + (the sum mod n) from n cards. A card c with i cards of the
    set below it is then a candidate just if c - i is minus the set's sum, mod n. Those differences
    number the unshown cards from 0, so every n-th is a candidate.
    """
    unshown = deck - size
    is_berlekamps = list(places) == list(range(1, size + 2))
    return -(-unshown // (size + 1)) if is_berlekamps else unshown


def most_candidates_by_sums(rules: TrickRules, steps: Steps, tick: Tick) -> list[int]:
    """For each step of a rule on sums, return the most candidates that any set leaves."""
    sizes = range(rules.hand - 1, rules.shown - 1, -1)
    steps_with_sizes = list(zip(steps, sizes, strict=True))
    states = sum(rules.deck * (size + 1) * len(step) ** 2 for step, size in steps_with_sizes)
    at_most(states, 10**9, "states of the walk up the deck")
    pace = Pace("finding the set with the most candidates", states, tick)
    return [
        max(longest_walk(rules.deck, size, step, total, pace) for total in range(len(step)))
        for step, size in steps_with_sizes
    ]


def longest_walk(deck: int, size: int, places: Sequence[int], total: int, pace: Pace) -> int:
    """Return the most candidates of a set of this size and total. It is negative if there is none."""
    modulus = len(places)
    # most[cards taken][their sum] is the most candidates among the cards so far. The states that
    # cannot be reached start so low that they stay negative.
    most = [[-2 * deck] * modulus for _ in range(size + 1)]
    most[0][0] = 0
    for card in range(deck):
        cut = -card % modulus
        if_taken = [by_sum[cut:] + by_sum[:cut] for by_sum in most]
        cards_below = places[(total + card) % modulus] - 1
        most[cards_below] = [candidates + 1 for candidates in most[cards_below]]
        for taken in range(1, size + 1):
            most[taken] = list(map(max, most[taken], if_taken[taken - 1]))
        pace.advance((size + 1) * modulus)
    return most[size][total]


def most_candidates_by_gaps(rules: TrickRules, places: Sequence[int], tick: Tick) -> int:
    """Return the most candidates of a set, if a hand's class is given by its widest and narrowest gap."""
    deck = rules.deck
    hands = comb(deck - 1, rules.hand - 1)
    at_most(hands, 10**9, "hands to play")
    at_most(comb(deck - 1, rules.hand - 2) * deck, 10**9, "shown sets to remember")
    pace = Pace(f"playing {hands:,} hands", hands, tick)
    # For each set that starts at card 0, how its candidates change from one slide to the next.
    changes: dict[tuple[int, ...], array[int]] = defaultdict(lambda: array("i", [0] * (deck + 1)))
    for others in combinations(range(1, deck), rules.hand - 1):
        hand = (0, *others)
        gaps = [high - low for low, high in pairwise((*hand, deck))]
        place = places[rules.hand * gaps.index(max(gaps)) + gaps.index(min(gaps))] - 1
        if place not in rules.may_hide:
            raise InvalidError("hide", f"{hand} hides a card that it may not", {})
        shown = hand[:place] + hand[place + 1 :]
        of_set = changes[tuple([card - shown[0] for card in shown])]
        of_set[shown[0]] += 1
        of_set[shown[0] + deck - hand[-1]] -= 1
        pace.advance()
    return max(max(accumulate(of_set)) for of_set in changes.values())


def rule_in_words(family: str, steps: Steps, hand: int) -> str:
    """Say which cards are hidden.

    A file stores these words, and is refused if they differ on reading. So they must never change.
    """
    if family == "picked":
        return (
            "The audience picks, and the order gives the rank of its pick among the unshown cards."
        )
    first, *later = steps
    if family == "sum" or len(set(first)) == 1:
        then = [f"Then, of the cards left, {step_in_words(step).lower()}" for step in later]
        return " ".join([step_in_words(first), *then])
    by_widest = [first[start : start + hand] for start in range(0, len(first), hand)]
    grid = " / ".join(" ".join(map(str, places)) for places in by_widest)
    return (
        "Round the deck, find the places after which the widest and the narrowest gap come (the "
        f"first, in a tie). They give the group and the entry, which is the place to hide, in: {grid}."
    )


def step_in_words(places: Sequence[int]) -> str:
    """Say which card a step on sums hides."""
    if len(set(places)) == 1:
        return f"Always hide place {places[0]} of the sorted hand."
    sums = f"0 to {len(places) - 1} mod {len(places)}"
    return f"For a sum of {sums}, hide place {', '.join(map(str, places))} of the sorted hand."
