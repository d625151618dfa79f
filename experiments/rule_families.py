"""Try families of short rules for several hidden cards, past the reach of repeated sums.

    python experiments/rule_families.py DECK HAND HIDDEN SECONDS [SEED]

The order picks among all the hands that leave a shown set, so a rule works if no set is overloaded.
For each family this prints the fewest hands that a rule left without a display; 0 is a strategy.

- steps: hide a place by the sum mod m, and again; places and moduli free.
- form: one table of place sets, by a weighted sum of the sorted hand mod m <= 40.
- two forms: by the plain sum mod a and a weighted one mod b, with a * b <= 40.
- centred: as form, once the hand is shifted round the deck so that its sum is least mod the deck.
"""

import sys
import time
from itertools import combinations
from math import factorial

import numpy as np

from synth.model.ranking import SortedHands

deck, hand, hidden, seconds, seed = [*map(int, sys.argv[1:]), 0][:5]
random, room, sets = (
    np.random.default_rng(seed),
    factorial(hand - hidden),
    SortedHands(deck, hand - hidden),
)
plain = SortedHands(deck, hand).block(0, SortedHands(deck, hand).count)
kept = list(map(list, combinations(range(hand), hand - hidden)))
shift = ((plain.sum(axis=0) + hand * np.arange(deck)[:, None]) % deck).argmin(axis=0)
centred = np.sort((plain + shift) % deck, axis=0)
LEFT = {
    False: np.array([sets.ranks(plain[k]) for k in kept]),
    True: np.array([sets.ranks(np.sort((centred[k] - shift) % deck, axis=0)) for k in kept]),
}


def excess(loads):
    return np.maximum(loads - room, 0).sum(axis=-1)


def best_table(classes, left):
    """Each class in turn takes its best set of places, with some noise at first."""
    count = classes.max() + 1
    loads = np.array(
        [np.bincount(classes * sets.count + ranks, minlength=count * sets.count) for ranks in left],
        np.int16,
    )
    loads, table = loads.reshape(len(kept), count, -1), random.integers(len(kept), size=count)
    total, best = loads[table, np.arange(count)].sum(axis=0, dtype=np.int16), (np.inf, [])
    for heat in np.geomspace(0.01, 0.0005, 30) * len(classes):
        for kind in range(count):
            trials = total - loads[table[kind], kind] + loads[:, kind]
            table[kind] = (
                excess(trials) - heat / count * 5 * random.gumbel(size=len(kept))
            ).argmin()
            total = trials[table[kind]]
            best = min(best, (int(excess(total)), table.tolist()))
    return best


def weights(modulus):
    return (
        random.integers(modulus, size=hand)
        if random.random() < 0.5
        else random.integers(-1, 3, hand)
    )


def form(shifted=False):
    modulus = random.integers(2, 41)
    by = weights(modulus) if random.random() < 0.8 else np.ones(hand, int)
    lost, table = best_table(by @ (centred if shifted else plain) % modulus, LEFT[shifted])
    return lost, f"weights {by.tolist()} mod {modulus}: {table}"


def two_forms():
    first = random.integers(2, 11)
    by = weights(second := random.integers(2, 40 // first + 1))
    lost, table = best_table(plain.sum(axis=0) % first * second + by @ plain % second, LEFT[False])
    return lost, f"sum mod {first}, weights {by.tolist()} mod {second}: {table}"


def steps():
    def lost_by(rule):
        cards = plain.astype(np.int16)
        for places in rule:
            place = places[cards.sum(axis=0) % len(places)]
            cards = np.where(np.arange(len(cards) - 1)[:, None] < place, cards[:-1], cards[1:])
        return int(excess(np.bincount(sets.ranks(cards))))

    sizes = range(hand, hand - hidden, -1)
    rule = [
        (np.arange(k * random.integers(1, 3)) + random.integers(k)) % k
        if random.random() < 0.7
        else random.integers(k, size=random.integers(2, 13))
        for k in sizes
    ]
    least = lost_by(rule)
    for _ in range(min(400, 10**7 // plain.shape[1])):
        trial, step = [places.copy() for places in rule], random.integers(hidden)
        trial[step][random.integers(len(trial[step]), size=random.integers(1, 3))] = (
            random.integers(sizes[step])
        )
        if (lost := lost_by(trial)) <= least:
            rule, least = trial, lost
    return least, f"places from 0: {[places.tolist() for places in rule]}"


families = {"steps": steps, "form": form, "two forms": two_forms, "centred": lambda: form(True)}
found, end = {name: [] for name in families}, time.monotonic() + seconds
while time.monotonic() < end:
    for name, family in families.items():
        found[name].append(family())
for name, tried in found.items():
    lost, rule = min(tried)
    print(f"{name}: {lost:,} of {plain.shape[1]:,} hands lost, best of {len(tried):,}; {rule}")
