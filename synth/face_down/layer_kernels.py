"""Simulated annealing: move small sets about until few hands hold none of them."""

import numpy as np

from synth.engines.native.implicit import unsigned
from synth.model.ranking import Array
from synth.runtime.jit import inner, kernel


@inner
def rank_of(terms: Array, members: Array) -> int:
    rank = 0
    for member in members:
        below = 0
        for other in members:
            below += other < member
        rank += terms[below, member]
    return rank


@inner
def list_hands(terms: Array, members: Array, hands: Array, scratch: Array) -> int:
    """The ranks of all hands that hold these members. All cards but the last turn like an odometer."""
    size, deck, more = terms.shape[0], terms.shape[1] - 1, terms.shape[0] - len(members) - 1
    outside, picked, base = scratch[0], scratch[1], scratch[2]
    free = 0
    for card in range(deck if more else 0):
        outside[free], taken = card, False
        for member in members:
            taken |= member == card
        free += not taken
    for index in range(more):
        picked[index] = index
    found = 0
    while True:
        for index in range(size - 1):
            card = members[index] if index < len(members) else outside[picked[index - len(members)]]
            place = index
            while place and base[place - 1] > card:
                base[place] = base[place - 1]
                place -= 1
            base[place] = card
        rest = 0
        for place in range(size - 1):
            rest += terms[place, base[place]]
        least, high = outside[picked[more - 1]] + 1 if more else 0, deck
        for place in range(size - 1, -1, -1):
            low = base[place - 1] + 1 if place else 0
            for card in range(max(low, least), high):
                hands[unsigned(found)] = rest + terms[unsigned(place), unsigned(card)]
                found += 1
            if place:
                high = base[place - 1]
                rest += terms[place, high] - terms[place - 1, high]
        index = more - 1
        while index >= 0 and picked[index] == free - more + index:
            index -= 1
        if index < 0:
            return found
        picked[index] += 1
        for later in range(index + 1, more):
            picked[later] = picked[later - 1] + 1


@kernel
def anneal(
    terms: Array,
    sets: Array,
    barred: Array,
    cover: Array,
    work: Array,
    tied: bool,
    heat: Array,
    moves: int,
    seed: int,
) -> None:
    """`cover` counts, for each hand, the sets in it. With `tied`, only a set's last member moves.

    `barred` flags the sets that are taken or useless. Each entry of `heat` lasts `moves` moves.
    """
    np.random.seed(seed)
    deck, width = terms.shape[1] - 1, sets.shape[1]
    old, new, trial = work[0], work[1], np.empty(width, np.int64)
    scratch = np.empty((3, deck + len(terms)), np.int64)
    for slot in range(len(sets)):
        for index in range(list_hands(terms, sets[slot], old, scratch)):
            cover[old[index]] += 1
    for temperature in heat:
        for move in range(moves):
            slot = move % len(sets) if tied else np.random.randint(len(sets))
            card, clash = np.random.randint(deck), False
            for index in range(width):
                trial[index] = sets[slot, index]
                clash |= trial[index] == card
            trial[width - 1 if tied else np.random.randint(width)] = card
            if clash or barred[rank_of(terms, trial)]:
                continue
            count = list_hands(terms, sets[slot], old, scratch)
            list_hands(terms, trial, new, scratch)
            change = 0
            for index in range(count):
                cover[unsigned(old[unsigned(index)])] -= 1
                change += cover[unsigned(old[unsigned(index)])] == 0
            for index in range(count):
                change -= cover[unsigned(new[unsigned(index)])] == 0
            accepted = change <= 0 or np.random.random() < np.exp(-change / temperature)
            kept = new if accepted else old
            for index in range(count):
                cover[unsigned(kept[unsigned(index)])] += 1
            if accepted:
                barred[rank_of(terms, sets[slot])], barred[rank_of(terms, trial)] = False, True
                for index in range(width):
                    sets[slot, index] = trial[index]
