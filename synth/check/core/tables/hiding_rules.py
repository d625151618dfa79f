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
from itertools import accumulate, combinations, count, pairwise
from math import comb, prod

from synth.check.core.context import Context
from synth.check.core.pacing import Pace
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.errors import FaultError, SynthError
from synth.reading import Json, Tick, as_list, at_most, number, numbers, only, require
from synth.words import listing

Steps = Sequence[Sequence[int]]
"""For each step, the place that it hides in each class."""


def check_hiding_rule(rules: TrickRules, header: Json, context: Context) -> None:
    """Check that a rule serves every situation."""
    family, steps, later_digits = read_hiding_rule(rules, header["rule"])
    words = rule_in_words(family, steps, rules.hand)
    require(header.get("words", words) == words, "claim", "the words describe another rule")
    first_digit = rules.capacity(rules.shown) // (prod(later_digits) * rules.secret)
    if family == "picked":
        picks = comb(rules.deck - rules.shown, rules.hidden)
        require(
            picks <= first_digit, "overloaded", "a shown set leaves more picks than it has orders"
        )
    elif family == "gaps":
        check_step_on_gaps(rules, steps[0], first_digit, context)
    else:
        allowed = all(place - 1 in rules.may_hide for place in steps[0])
        require(allowed, "hide", "the hiding rule picks a place that it may not")
        sizes = range(rules.hand - 1, rules.shown - 1, -1)
        for size, places, values in zip(sizes, steps, [first_digit, *later_digits], strict=True):
            check_step_on_sums(rules.deck, size, places, values, context.tick)


def require_few_candidates(shown: Sequence[int], candidates: int, values: int) -> None:
    """Reject the rule if a set leaves more candidates than its digit has values."""
    if candidates > values:
        complaint = f"leaves {candidates} candidates, too many for its orders"
        raise FaultError(
            "overloaded", f"the shown set {listing(shown)} {complaint}", display=list(shown)
        )


def read_hiding_rule(rules: TrickRules, given: Json) -> tuple[str, Steps, list[int]]:
    """Return a rule's family, its steps, and the values of the digit of each step but the first."""
    if rules.face_down or rules.swaps or rules.copies > 1 or rules.jokers:
        raise SynthError("a hiding rule allows no face-down cards, heckler, copies or jokers")
    if not rules.hides_freely and (rules.audience or rules.hidden > 1):
        raise SynthError("a hiding rule takes --hide only where the assistant hides one card")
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
        raise SynthError("the rule's family, steps or places do not fit its trick")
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


def check_step_on_sums(
    deck: int, size: int, places: Sequence[int], values: int, tick: Tick
) -> None:
    """Check that no set of this size leaves more candidates than its digit has values."""
    if candidates_at_most(deck, size, places) <= values:
        return
    states = deck * (size + 1) * len(places) ** 2
    at_most(states, 10**8, "states of the walk up the deck")
    pace = Pace("finding the set with the most candidates", states, tick)
    for total in range(len(places)):
        candidates, _ = longest_walk(deck, size, places, total, pace)
        if candidates > values:
            _, worst = longest_walk(deck, size, places, total, pace, with_set=True)
            require_few_candidates(worst, candidates, values)


def longest_walk(
    deck: int, size: int, places: Sequence[int], total: int, pace: Pace, with_set: bool = False
) -> tuple[int, list[int]]:
    """Return the most candidates of a set of this size and total. It is negative if there is none.

    `with_set` gives such a set too. Its cards are then carried in the low digits of each count.
    """
    modulus = len(places)
    one = deck**size if with_set else 1
    # most[cards taken][their sum] is the most candidates among the cards so far. The states that
    # cannot be reached start so low that they stay negative.
    most = [[-2 * deck * one] * modulus for _ in range(size + 1)]
    most[0][0] = 0
    for card in range(deck):
        cut = -card % modulus
        if_taken = [by_sum[cut:] + by_sum[:cut] for by_sum in most]
        if with_set:
            if_taken = [[each + card * deck**k for each in row] for k, row in enumerate(if_taken)]
        cards_below = places[(total + card) % modulus] - 1
        most[cards_below] = [candidates + one for candidates in most[cards_below]]
        for taken in range(1, size + 1):
            most[taken] = list(map(max, most[taken], if_taken[taken - 1]))
        pace.advance((size + 1) * modulus)
    candidates, cards = divmod(most[size][total], one)
    return candidates, [cards // deck**k % deck for k in range(size)]


def check_step_on_gaps(
    rules: TrickRules, places: Sequence[int], values: int, context: Context
) -> None:
    """Check a rule in which a hand's class is given by its widest and its narrowest gap."""
    deck = rules.deck

    def left_of(hand: Cards) -> Cards:
        """Return the cards that are shown of a sorted hand."""
        gaps = [high - low for low, high in pairwise((*hand, hand[0] + deck))]
        place = places[rules.hand * gaps.index(max(gaps)) + gaps.index(min(gaps))] - 1
        if place not in rules.may_hide:
            raise FaultError(
                "hide", f"the hand {listing(hand)} hides a card that it may not", hand=list(hand)
            )
        return hand[:place] + hand[place + 1 :]

    screening = context.screen("gaps", rules, places, values)
    if screening.confirmed:
        return
    for shown in screening.suspects:
        with_one_more = [tuple(sorted([*shown, card])) for card in range(deck) if card not in shown]
        require_few_candidates(shown, list(map(left_of, with_one_more)).count(shown), values)

    hands = comb(deck - 1, rules.hand - 1)
    at_most(hands, 10**9, "hands to play")
    at_most(comb(deck - 1, rules.hand - 2) * deck, 10**9, "shown sets to remember")
    pace = Pace(f"playing {hands:,} hands", hands, context.tick)
    # For each set that starts at card 0, how its candidates change from one slide to the next.
    changes: dict[Cards, array[int]] = defaultdict(lambda: array("i", [0] * (deck + 1)))
    for others in combinations(range(1, deck), rules.hand - 1):
        shown = left_of((0, *others))
        of_set = changes[tuple([card - shown[0] for card in shown])]
        of_set[shown[0]] += 1
        of_set[shown[0] + deck - others[-1]] -= 1
        pace.advance()
    for shown, of_set in changes.items():
        candidates, slide = max(zip(accumulate(of_set), count()))
        require_few_candidates([card + slide for card in shown], candidates, values)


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
