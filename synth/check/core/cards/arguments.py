"""The numbers from which a card game's proof is printed, where its situations are just the hands."""

from collections.abc import Collection
from math import comb

from synth.reading import Json
from synth.rules.cards.tokens import Card
from synth.rules.game import Value


def size_of_hands(templates: Collection[Value], suits: int) -> int:
    """Return the size of a hand if the situations are all the hands and suits do not count, or else 0."""
    [first, *others] = templates
    is_a_hand = isinstance(first, frozenset) and all(type(card) is Card for card in first)
    return len(first) if is_a_hand and suits == 1 and not others else 0


def one_capacity_of(
    deck: int, hand: int, shown: int, places: list[int], slots: int, held: int = 0
) -> Json:
    """State that all the shown sets with the `held` cards share so many slots equally."""
    capacity, rest = divmod(slots, comb(deck - held, shown - held))
    sizes = {"cards": deck, "hand": hand, "hidden": hand - shown}
    return None if rest else {"even": {**sizes, "places": places, "capacity": capacity}}
