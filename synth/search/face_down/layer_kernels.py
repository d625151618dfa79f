"""Simulated annealing: move small sets about until few hands hold none of them.

These are compiled loops. Sets and hands are known by their colex ranks, and `terms[place, card]` is
what a card adds to the rank when it stands at that place of the sorted set.
"""

import numpy as np

from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel, unsigned


@inner
def rank_of(terms: Array, members: Array) -> int:
    """Rank a set whose members come in any order."""
    rank = 0
    for member in members:
        below = 0
        for other in members:
            below += other < member
        rank += terms[below, member]
    return rank


@inner
def list_hands(terms: Array, members: Array, hands: Array, scratch: Array) -> int:
    """Write into `hands` the ranks of all hands that hold these members, and count them.

    The other cards of a hand rise. All but the last of them turn like an odometer, and make a base
    with the members. The last card then runs through the gaps of that base, at one addition each.
    """
    hand = terms.shape[0]
    deck = terms.shape[1] - 1
    wheels = hand - len(members) - 1
    outside = scratch[0]  # The cards that are no members.
    odometer = scratch[1]  # Rising positions in `outside`.
    base = scratch[2]
    outsiders = 0
    if wheels:
        for card in range(deck):
            is_member = False
            for member in members:
                is_member |= member == card
            outside[outsiders] = card
            outsiders += not is_member
    for wheel in range(wheels):
        odometer[wheel] = wheel

    found = 0
    while True:
        # Sort the base, by insertion.
        for index in range(hand - 1):
            wheel = index - len(members)
            card = members[index] if wheel < 0 else outside[odometer[wheel]]
            place = index
            while place and base[place - 1] > card:
                base[place] = base[place - 1]
                place -= 1
            base[place] = card

        # Put the last card into each gap, from the top. The cards above it move up a place.
        rank_of_base = 0
        for place in range(hand - 1):
            rank_of_base += terms[place, base[place]]
        least = outside[odometer[wheels - 1]] + 1 if wheels else 0
        gap_end = deck
        for place in range(hand - 1, -1, -1):
            gap_start = base[place - 1] + 1 if place else 0
            for card in range(max(gap_start, least), gap_end):
                hands[unsigned(found)] = rank_of_base + terms[unsigned(place), unsigned(card)]
                found += 1
            if place:
                gap_end = base[place - 1]
                rank_of_base += terms[place, gap_end] - terms[place - 1, gap_end]

        # Turn the last wheel that is not at its end, and reset those after it.
        wheel = wheels - 1
        while wheel >= 0 and odometer[wheel] == outsiders - wheels + wheel:
            wheel -= 1
        if wheel < 0:
            return found
        odometer[wheel] += 1
        for later in range(wheel + 1, wheels):
            odometer[later] = odometer[later - 1] + 1


@kernel
def anneal(
    terms: Array,
    sets: Array,
    barred: Array,
    cover: Array,
    hands_each: int,
    keep_facets: bool,
    temperatures: Array,
    moves: int,
    seed: int,
) -> None:
    """Improve the `sets` (here rows) in place, with so many `moves` at each temperature.

    A move replaces one member of one set. With `keep_facets` that is always the last, the card
    that the others name. `barred` flags the sets that are taken or useless. `cover` starts at 1
    for the hands that are served already, and then also counts the sets in each hand.
    """
    np.random.seed(seed)
    deck = terms.shape[1] - 1
    size = sets.shape[1]
    old_hands = np.empty(hands_each, np.int64)
    new_hands = np.empty(hands_each, np.int64)
    trial = np.empty(size, np.int64)
    scratch = np.empty((3, deck + len(terms)), np.int64)
    for moving in range(len(sets)):
        for index in range(list_hands(terms, sets[moving], old_hands, scratch)):
            cover[old_hands[index]] += 1

    for temperature in temperatures:
        for move in range(moves):
            moving = move % len(sets) if keep_facets else np.random.randint(len(sets))
            card = np.random.randint(deck)
            is_member = False
            for index in range(size):
                trial[index] = sets[moving, index]
                is_member |= trial[index] == card
            replaced = size - 1 if keep_facets else np.random.randint(size)
            trial[replaced] = card
            if is_member or barred[rank_of(terms, trial)]:
                continue

            # Take the set out, and count the hands that only it served, less those the trial gains.
            count = list_hands(terms, sets[moving], old_hands, scratch)
            list_hands(terms, trial, new_hands, scratch)
            loss = 0
            for index in range(count):
                hand = unsigned(old_hands[unsigned(index)])
                cover[hand] -= 1
                loss += cover[hand] == 0
            for index in range(count):
                loss -= cover[unsigned(new_hands[unsigned(index)])] == 0

            accepted = loss <= 0 or np.random.random() < np.exp(-loss / temperature)
            kept = new_hands if accepted else old_hands
            for index in range(count):
                cover[unsigned(kept[unsigned(index)])] += 1
            if accepted:
                barred[rank_of(terms, sets[moving])] = False
                barred[rank_of(terms, trial)] = True
                sets[moving, replaced] = card
