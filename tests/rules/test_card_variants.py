"""The built-in variants, stated anew as a CardGame, have the limits that their flags give.

Only `hide` cannot be stated: it speaks of the sorted hand, and cards have no order.
"""

from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth

DOWN = "face down"
JOKER = "joker"
RINGS = ("circle", "necklace")


def pile(cards):
    """Some cards in no order, of which several may look alike."""
    return frozenset(Counter(cards).items())


def cards_of(pile):
    return [card for card, count in pile for _ in range(count)]


class Variant(synth.CardGame):
    """The table of options in docs/variants.md."""

    def __init__(
        self,
        hand,
        hidden=1,
        chooser="assistant",
        layout="row",
        rotations=1,
        secret=1,
        copies=1,
        jokers=0,
        guesses=1,
        swaps=0,
        swap_kind="adjacent",
        face_down=False,
    ):
        self.hand = hand
        self.hidden = hidden
        self.chooser = chooser
        self.layout = layout
        self.directions = [f"direction {turn}" for turn in range(rotations)]
        self.secrets = [f"secret {value}" for value in range(secret)]
        self.copies = copies
        self.jokers = jokers
        self.guesses = guesses
        self.swaps = swaps
        self.swap_kind = swap_kind
        self.face_down = face_down

    def hands(self):
        draw = combinations if self.copies == 1 else combinations_with_replacement
        for jokers in range(min(self.jokers, self.hand) + 1):
            for cards in draw(self.cards, self.hand - jokers):
                if all(count <= self.copies for count in Counter(cards).values()):
                    yield pile([*cards, *[JOKER] * jokers])

    def ways_to_hide(self, hand):
        return set(map(pile, combinations(cards_of(hand), self.hidden)))

    def situations(self):
        for hand in self.hands():
            picks = self.ways_to_hide(hand) if self.chooser == "audience" else [None]
            yield from product([hand], picks, self.secrets)

    def moves(self, situation):
        hand, pick, _ = situation
        moves = set()
        for hide in [pick] if pick else self.ways_to_hide(hand):
            laid = list((Counter(dict(hand)) - Counter(dict(hide))).elements())
            if self.layout == "inline":
                laid += [DOWN] * self.hidden
            for order in permutations(laid):
                sides = [{card, DOWN} if self.face_down else {card} for card in order]
                for row in product(*(product(side, self.directions) for side in sides)):
                    moves.add((hide, row))
        return moves

    def may_be_swapped(self, places):
        pairs = combinations(range(places), 2)
        if self.swap_kind == "any":
            return list(pairs)
        distances = (1, places - 1) if self.layout in RINGS else (1,)
        return [(i, j) for i, j in pairs if j - i in distances]

    def sights(self, situation, move):
        _, row = move
        rows = {row}
        for _ in range(self.swaps):
            rows |= {
                (*each[:i], each[j], *each[i + 1 : j], each[i], *each[j + 1 :])
                for each in rows
                for i, j in self.may_be_swapped(len(row))
            }
        return set(map(self.as_seen, rows))

    def as_seen(self, row):
        """The magician sees the set of all the rows that look like this one."""
        if self.layout == "pile":
            return pile(row)
        alike = {row}
        if self.layout in ("necklace", "reversible"):
            alike.add(row[::-1])
        if self.layout in RINGS:
            alike |= {each[start:] + each[:start] for each in alike for start in range(len(row))}
        return frozenset(alike)

    def answers(self, situation, sight, move):
        _, _, secret = situation
        hide, _ = move
        return [(hide, secret)]


@st.composite
def mixes(draw, hands):
    hand = draw(st.sampled_from(hands))
    choices = {
        "hidden": range(1, hand),
        "chooser": ["audience"],
        "layout": ["circle", "necklace", "reversible", "pile", "inline"],
        "rotations": [2],
        "secret": [2, 3],
        "copies": [2, 3],
        "jokers": [1, 2],
        "guesses": [2, 3],
        "swaps": [1, 2],
    }
    names = draw(st.lists(st.sampled_from(list(choices)), min_size=2, max_size=4, unique=True))
    options = {name: draw(st.sampled_from(choices[name])) for name in names}
    if options.get("layout") == "pile":  # There is no order to spoil.
        options.pop("swaps", None)
    if "swaps" in options:
        options["swap_kind"] = draw(st.sampled_from(["adjacent", "any"]))
    return {"hand": hand, **options}


def assert_same_limit(options):
    by_flags = synth.limit(**options)
    by_rules = synth.limit(Variant(**options))
    assert by_flags.max_deck is not None
    assert by_rules.max_deck == by_flags.max_deck


@settings(max_examples=12)
@given(mixes(hands=[2, 3, 3]))
def test_random_mixes_have_the_same_limit(options):
    assert_same_limit(options)


@pytest.mark.parametrize(
    "options",
    [
        {"hand": 4, "hidden": 2, "chooser": "audience", "guesses": 3},
        {"hand": 4, "layout": "circle", "copies": 2},
        {"hand": 4, "swaps": 1, "jokers": 1},
        {"hand": 5, "layout": "necklace", "swaps": 1, "guesses": 2},
        {"hand": 2, "face_down": True, "rotations": 2},
    ],
    ids=str,
)
def test_larger_hands_and_cards_face_down_have_the_same_limit(options):
    assert_same_limit(options)
