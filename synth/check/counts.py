"""The sizes of orbits and the displays of a shown set, counted afresh from the rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb, gcd

from synth.check.rules import Rules

Counts = tuple[int, ...]


def shapes(cards: int, faces: int, most: int) -> Iterator[Counts]:
    """The ways to split so many cards over at most so many faces, each used at most `most` times."""
    if cards == 0:
        yield ()
    elif cards <= faces * most:
        for largest in range(min(cards, most), 0, -1):
            for rest in shapes(cards - largest, faces - 1, largest):
                yield (largest, *rest)


def sets_with_shape(deck: int, shape: Counts) -> int:
    total = 1
    for faces in Counter(shape).values():
        total, deck = total * comb(deck, faces), deck - faces
    return total


def fits_inside(shown: Counts, hand: Counts) -> bool:
    return len(shown) <= len(hand) and all(a <= b for a, b in zip(shown, hand, strict=False))


def hidden_sets(rules: Rules, shown: Counts) -> int:
    """The multisets of hidden cards that keep every face within its copies: inclusion-exclusion."""
    trick = rules.trick
    signs = [1] + [0] * trick.hidden  # By the number of cards spent on breaking limits.
    for held, faces in [*((count, 1) for count in shown), (0, trick.deck - len(shown))]:
        step = trick.copies - held + 1
        signs = [
            sum(
                (-1) ** j * comb(faces, j) * signs[spent - j * step]
                for j in range(spent // step + 1)
            )
            for spent in range(trick.hidden + 1)
        ]
    free = (trick.hidden - spent for spent in range(trick.hidden + 1))
    return sum(sign * comb(trick.deck + n - 1, n) for sign, n in zip(signs, free, strict=True))


def situations_by_orbit(rules: Rules) -> dict[Counts, int]:
    trick = rules.trick
    size = rules.face_up if rules.audience else trick.hand
    return {
        shape: sets_with_shape(trick.deck, shape)
        * (hidden_sets(rules, shape) if rules.audience else 1)
        * trick.secret
        for shape in shapes(size, trick.deck, trick.copies)
    }


def layouts(rules: Rules, shown: Counts) -> int:
    """The displays of one shown set, with no heckler."""
    trick = rules.trick

    def rows(counts: Sequence[int]) -> int:
        total, length = 1, 0
        for count in counts:
            length += count
            total *= comb(length, count) * trick.rotations**count
        return total

    def unrepeated(counts: Counts) -> int:
        """The rows that are not a shorter row laid several times over."""
        times = [t for t in range(2, sum(counts) + 1) if gcd(*counts) % t == 0]
        return rows(counts) - sum(unrepeated(tuple(c // t for c in counts)) for t in times)

    if trick.layout != "circle":
        return rows([*shown, rules.length - rules.face_up])
    # A circle whose shortest period is p can be read as p different rows.
    times = [t for t in range(1, rules.length + 1) if gcd(*shown) % t == 0]
    return sum(unrepeated(tuple(c // t for c in shown)) // (rules.length // t) for t in times)
