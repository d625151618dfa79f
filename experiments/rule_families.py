"""Try families of short hiding rules for several hidden cards, past the reach of repeated sums.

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
from collections.abc import Callable
from itertools import combinations
from math import factorial, gcd
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np

from synth.model.ranking import SortedHands

DECK, HAND, HIDDEN, SECONDS = map(int, sys.argv[1:5])
SHOWN = HAND - HIDDEN
ROOM = factorial(SHOWN)
MOST_ROWS = 40
random = np.random.default_rng(0)


class Trial(NamedTuple):
    """A hiding rule, the hands that it leaves without a display, and the rows of its table."""

    lost: int
    rows: int
    words: str
    hidden_cards: Callable[[], np.ndarray]


def score(trial):
    return trial.lost, trial.rows


def centre(cards):
    """Return the cards after the shift that makes their sum least mod the deck, and that shift."""
    sums = (cards.sum(axis=0) + len(cards) * np.arange(DECK)[:, None]) % DECK
    shift = sums.argmin(axis=0)
    return np.sort((cards + shift) % DECK, axis=0), shift


def orbits_left(hands):
    """For each way to hide and each hand, number the orbit of the shown set under shifts."""
    centred_sets = [centre(np.delete(hands, places, axis=0))[0] for places in WAYS]
    _, numbers = np.unique([SETS.ranks(sets) for sets in centred_sets], return_inverse=True)
    return numbers.reshape(len(WAYS), -1)


# An array of hands has a row for each place and a column for each hand.
SETS = SortedHands(DECK, SHOWN)
HAND_COUNT = SortedHands(DECK, HAND).count
HANDS = SortedHands(DECK, HAND).block(0, HAND_COUNT)
CENTRED_HANDS = HANDS[:, HANDS.sum(axis=0) % DECK == 0]
WAYS = np.array(list(combinations(range(HAND), HIDDEN)))
"""Every choice of places to hide."""
SETS_LEFT = np.array([SETS.ranks(np.delete(HANDS, places, axis=0)) for places in WAYS])
ORBITS_LEFT = orbits_left(CENTRED_HANDS)


@numba.njit
def best_table(classes, left, seed):
    """Choose a way to hide for each class of hands. Return the fewest hands lost, and that table.

    Hand h is of the class `classes[h]`, and way w leaves it the shown set `left[w, h]`. Each class
    in turn takes its best way, with noise that cools as the rounds go by.
    """
    np.random.seed(seed)
    class_count = classes.max() + 1
    way_count = len(left)
    set_count = left.max() + 1
    loads = np.zeros((class_count, way_count, set_count), np.int16)
    for way in range(way_count):
        for hand in range(len(classes)):
            loads[classes[hand], way, left[way, hand]] += 1
    table = np.random.randint(0, way_count, class_count)
    total = np.zeros(set_count, np.int16)
    for row in range(class_count):
        total += loads[row, table[row]]

    fewest_lost = len(classes)
    best = table.copy()
    rounds = 30 if set_count > 100 else 300
    for done in range(rounds):
        heat = 0.05 * 0.1 ** (done / rounds) * len(classes) / class_count + 0.2
        for row in range(class_count):
            total -= loads[row, table[row]]
            lowest = 1e18
            for way in range(way_count):
                lost = 0
                for shown in range(set_count):
                    lost += max(int(total[shown] + loads[row, way, shown]) - ROOM, 0)
                noisy = lost + heat * np.log(np.random.exponential(1.0))
                if noisy < lowest or lost < fewest_lost:
                    lowest = noisy
                    table[row] = way
                if lost < fewest_lost:
                    fewest_lost = lost
                    best = table.copy()
            total += loads[row, table[row]]
    return fewest_lost, best


def random_weights(modulus):
    """Draw a weight for each place: any remainders, or small numbers, or now and then all ones."""
    low, high = (0, modulus) if random.random() < 0.5 else (-1, 3)
    return random.integers(low, high, HAND) if random.random() < 0.9 else np.ones(HAND, int)


def places_for(classes, left):
    """Return the hands lost by a good table for these classes, its places, and those as text."""
    lost, table = best_table(classes, left, random.integers(2**31))
    places = WAYS[table]
    return lost, places, " ".join("".join(map(str, row)) for row in places)


def by_classes(classes, words):
    lost, places, listed = places_for(classes, SETS_LEFT)

    def hidden_cards():
        return np.take_along_axis(HANDS, places[classes].T, axis=0)

    return Trial(lost, len(places), f"{words}: {listed}", hidden_cards)


def form(most_rows):
    modulus = random.integers(2, most_rows + 1)
    weights = random_weights(modulus)
    return by_classes(weights @ HANDS % modulus, f"weights {weights} mod {modulus}")


def two_forms(most_rows):
    first = random.integers(2, min(10, most_rows // 2) + 1)
    second = random.integers(2, most_rows // first + 1)
    weights = random_weights(second)
    classes = HANDS.sum(axis=0) % first * second + weights @ HANDS % second
    return by_classes(classes, f"sum mod {first}, weights {weights} mod {second}")


def centred_form(most_rows):
    """Such a rule commutes with the shifts, so each centred hand stands for a deck's worth."""
    modulus = random.integers(most_rows // 2, most_rows + 1)
    weights = random_weights(modulus)
    lost, places, listed = places_for(weights @ CENTRED_HANDS % modulus, ORBITS_LEFT)

    def hidden_cards():
        cards, shift = centre(HANDS)
        hidden = np.take_along_axis(cards, places[weights @ cards % modulus].T, axis=0)
        return (hidden - shift) % DECK

    words = f"weights {weights} mod {modulus}: {listed}"
    return Trial(lost * DECK, len(places), words, hidden_cards)


def play_steps(rule):
    """Return the hands that a list of steps loses, and the cards that it hides."""
    cards = HANDS.astype(np.int16)
    hidden = []
    for places in rule:
        place = places[cards.sum(axis=0) % len(places)]
        hidden.append(cards[place, np.arange(HAND_COUNT)])
        cards = np.where(np.arange(len(cards) - 1)[:, None] < place, cards[:-1], cards[1:])
    loads = np.bincount(SETS.ranks(cards))
    return np.maximum(loads - ROOM, 0).sum(), np.array(hidden)


def random_step(size):
    """Draw the places for one step: mostly a run through all of them, else any."""
    if random.random() < 0.7:
        return (np.arange(size * random.integers(1, 3)) + random.integers(size)) % size
    return random.integers(size, size=random.integers(2, 13))


def steps(_most_rows):
    """Start from random steps, and keep each small change that loses no more hands."""
    sizes = range(HAND, SHOWN, -1)
    rule = [random_step(size) for size in sizes]
    fewest_lost, _ = play_steps(rule)
    for _ in range(min(400, 10**7 // HAND_COUNT)):
        changed = [places.copy() for places in rule]
        step = random.integers(HIDDEN)
        rows = random.integers(len(changed[step]), size=random.integers(1, 3))
        changed[step][rows] = random.integers(sizes[step])
        lost, _ = play_steps(changed)
        if lost <= fewest_lost:
            rule = changed
            fewest_lost = lost
    words = f"places {' '.join(map(str, rule))}"
    return Trial(fewest_lost, sum(map(len, rule)), words, lambda: play_steps(rule)[1])


def save(hidden_cards):
    lines = ["hand,hide"]
    for hand, hide in zip(HANDS.T, hidden_cards.T, strict=True):
        lines.append(f"{' '.join(map(str, hand))},{' '.join(map(str, hide))}")
    Path(f"deck{DECK}.csv").write_text("\n".join(lines) + "\n")


def main():
    families = {"steps": steps, "form": form, "two-forms": two_forms}
    if gcd(DECK, HAND * SHOWN) == 1:
        families["centred"] = centred_form
    best = {}
    trials = 0
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        trials += 1
        for name in sys.argv[5:] or families:
            has_strategy = name in best and best[name].lost == 0
            trial = families[name](max(best[name].rows, 4) if has_strategy else MOST_ROWS)
            best[name] = min(trial, best.get(name, trial), key=score)
    for name, trial in best.items():
        print(
            f"{name}: {trial.lost:,} of {HAND_COUNT:,} hands lost, best of {trials:,}; {trial.words}"
        )
    save(min(best.values(), key=score).hidden_cards())


if __name__ == "__main__":
    main()
