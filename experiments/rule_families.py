"""Try families of short rules for several hidden cards, past the reach of repeated sums.

    python experiments/rule_families.py DECK HAND HIDDEN SECONDS [FAMILY...]

The order picks among all the hands that leave a shown set, so a rule works if no set is overloaded.
For each family this prints the fewest hands that a rule left without a display; 0 is a strategy, and
the search then goes on for a shorter table. The best rule's hidden cards are saved as deckDECK.csv,
for `synth verify`. Places count from 0, and a table lists the places to hide.

- steps: hide a place by the sum mod m, and again; places and moduli free.
- form: one table, by a weighted sum of the sorted hand mod m <= 40.
- two-forms: by the plain sum mod a and a weighted one mod b, with a * b <= 40.
- centred: as form, once the hand is shifted round the deck so that the deck divides its sum.
  The deck must have no factor in common with the hand, or with the cards shown.
"""

import sys
import time
from itertools import combinations
from math import factorial, gcd
from pathlib import Path

import numba
import numpy as np

from synth.model.ranking import SortedHands

deck, hand, hidden, seconds = map(int, sys.argv[1:5])
random, shown = np.random.default_rng(0), hand - hidden
room, sets, hands = factorial(shown), SortedHands(deck, shown), SortedHands(deck, hand)
plain = hands.block(0, hands.count)
hides = np.array(list(combinations(range(hand), hidden)))


def centre(cards):
    """The cards after the shift that makes their sum least mod the deck, and that shift."""
    shift = ((cards.sum(axis=0) + len(cards) * np.arange(deck)[:, None]) % deck).argmin(axis=0)
    return np.sort((cards + shift) % deck, axis=0), shift


centred = plain[:, plain.sum(axis=0) % deck == 0]
LEFT = np.array([sets.ranks(np.delete(plain, hide, axis=0)) for hide in hides])
ORBITS_LEFT = np.unique(
    [sets.ranks(centre(np.delete(centred, hide, axis=0))[0]) for hide in hides], return_inverse=True
)[1].reshape(len(hides), -1)


@numba.njit
def best_table(classes, left, seed):
    """Each class in turn takes its best places, with some noise at first."""
    np.random.seed(seed)
    count, ways, width = classes.max() + 1, len(left), left.max() + 1
    loads, table = np.zeros((count, ways, width), np.int16), np.random.randint(0, ways, count)
    for way in range(ways):
        for at in range(len(classes)):
            loads[classes[at], way, left[way, at]] += 1
    total, least, best = np.zeros(width, np.int16), len(classes), table.copy()
    for kind in range(count):
        total += loads[kind, table[kind]]
    rounds = 30 if width > 100 else 300
    for turn in range(rounds):
        heat = 0.05 * 0.1 ** (turn / rounds) * len(classes) / count + 0.2
        for kind in range(count):
            total -= loads[kind, table[kind]]
            lowest = 1e18
            for way in range(ways):
                lost = 0
                for at in range(width):
                    lost += max(int(total[at] + loads[kind, way, at]) - room, 0)
                noisy = lost + heat * np.log(np.random.exponential(1.0))
                if noisy < lowest or lost < least:
                    lowest, table[kind] = noisy, way
                if lost < least:
                    least, best = lost, table.copy()
            total += loads[kind, table[kind]]
    return least, best


def weights(modulus):
    low, high = (0, modulus) if random.random() < 0.5 else (-1, 3)
    return random.integers(low, high, hand) if random.random() < 0.9 else np.ones(hand, int)


def tabled(classes, left, words):
    lost, table = best_table(classes, left, random.integers(2**31))
    listed = " ".join("".join(map(str, hide)) for hide in hides[table])
    return lost, len(table), f"{words}: {listed}", hides[table]


def form(longest):
    by = weights(modulus := random.integers(2, longest + 1))
    *found, table = tabled(classes := by @ plain % modulus, LEFT, f"weights {by} mod {modulus}")
    return *found, lambda: np.take_along_axis(plain, table[classes].T, axis=0)


def two_forms(longest):
    first = random.integers(2, min(10, longest // 2) + 1)
    by = weights(second := random.integers(2, longest // first + 1))
    classes = plain.sum(axis=0) % first * second + by @ plain % second
    *found, table = tabled(classes, LEFT, f"sum mod {first}, weights {by} mod {second}")
    return *found, lambda: np.take_along_axis(plain, table[classes].T, axis=0)


def centred_form(longest):
    by = weights(modulus := random.integers(longest // 2, longest + 1))
    lost, *found, table = tabled(by @ centred % modulus, ORBITS_LEFT, f"weights {by} mod {modulus}")

    def hiding():
        cards, shift = centre(plain)
        return (np.take_along_axis(cards, table[by @ cards % modulus].T, axis=0) - shift) % deck

    return lost * deck, *found, hiding


def steps(_):
    def play(rule):
        cards, taken = plain.astype(np.int16), []
        for places in rule:
            place = places[cards.sum(axis=0) % len(places)]
            taken.append(cards[place, np.arange(len(place))])
            cards = np.where(np.arange(len(cards) - 1)[:, None] < place, cards[:-1], cards[1:])
        return np.maximum(np.bincount(sets.ranks(cards)) - room, 0).sum(), np.array(taken)

    sizes = range(hand, shown, -1)
    rule = [
        (np.arange(k * random.integers(1, 3)) + random.integers(k)) % k
        if random.random() < 0.7
        else random.integers(k, size=random.integers(2, 13))
        for k in sizes
    ]
    least = play(rule)[0]
    for _ in range(min(400, 10**7 // hands.count)):
        trial, step = [places.copy() for places in rule], random.integers(hidden)
        changed = random.integers(len(trial[step]), size=random.integers(1, 3))
        trial[step][changed] = random.integers(sizes[step])
        if (lost := play(trial)[0]) <= least:
            rule, least = trial, lost
    return least, sum(map(len, rule)), f"places {' '.join(map(str, rule))}", lambda: play(rule)[1]


families = {"steps": steps, "form": form, "two-forms": two_forms}
families |= {"centred": centred_form} if gcd(deck, hand * shown) == 1 else {}
best, trials, end = {}, 0, time.monotonic() + seconds
while time.monotonic() < end:
    trials += 1
    for name in sys.argv[5:] or families:
        known = best.get(name, (np.inf, 0))
        found = families[name](40 if known[0] else max(known[1], 4))
        best[name] = min(found, known, key=lambda rule: rule[:2])
for name, (lost, _, words, _) in best.items():
    print(f"{name}: {lost:,} of {hands.count:,} hands lost, best of {trials:,}; {words}")
taken = min(best.values(), key=lambda rule: rule[:2])[3]()
rows = (
    ",".join(" ".join(map(str, cards)) for cards in row)
    for row in zip(plain.T, taken.T, strict=True)
)
Path(f"deck{deck}.csv").write_text("\n".join(["hand,hide", *rows, ""]))
