"""The rules of a trick, restated from its options.

The deck has `copies` cards of each of `deck` faces, and `jokers` cards of one more face. The audience
draws a hand of `hand` cards. Of those, `hidden` are hidden, by the assistant or the audience, and the
rest are the *shown set*. The audience may also give a *secret*, one of `secret` numbers. A
*situation* is all that the audience chooses: the hand, its pick if it has one, and the secret.

The assistant lays the shown set out in the *places* of a layout, each card with one of `rotations`
*turns*, and under `face_down` may lay any of them face down. That is a *display*. A heckler may then
make up to `swaps` swaps, and what the magician sees is a *sight*. With `guesses` tries, the magician
must name the hidden cards and the secret.

Relabelling the faces of the deck sorts the sets of cards into *orbits*. An orbit goes by the shape
of the cards other than jokers.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from math import comb, factorial, perm, prod
from operator import itemgetter
from typing import Any

from synth.check.core.tricks.shapes import (
    Cards,
    Shape,
    count_draws,
    cycles_of,
    fillings,
    shape_of,
    shapes,
)
from synth.errors import SynthError
from synth.reading import Json, at_most, digits_in, number, stop_past

BLANK = -1
"""What a place shows when its card lies face down, or is the hidden one of an inline layout."""
Display = tuple[Any, ...]
"""For each place a face and a turn, or only a face where turns play no part."""
PlainSituation = tuple[Cards, Cards, int]
"""The hand, the cards that the audience picks (none if the assistant does), and the secret."""

TRICK_DEFAULTS: Json = {  # A number may be no less than its default.
    "hidden": 1,
    "chooser": "assistant",
    "layout": "row",
    "rotations": 1,
    "secret": 1,
    "copies": 1,
    "hide": None,
    "swaps": 0,
    "swap_kind": "adjacent",
    "face_down": False,
    "guesses": 1,
    "jokers": 0,
}
CHOICES: Json = {
    "chooser": ("assistant", "audience"),
    "swap_kind": ("adjacent", "any"),
    "face_down": (False, True),
    "layout": ("row", "inline", "circle", "necklace", "reversible", "pile"),
}


def read_options(given: Json) -> dict[str, Json]:
    """Return every option of a trick, with its default if it is not given."""
    for key in given.keys() - {"deck", "hand", *TRICK_DEFAULTS}:
        raise SynthError(f"this kind of check is not supported with --{key:.40}")
    options: dict[str, Json] = {"deck": number(given["deck"], 1), "hand": number(given["hand"], 1)}
    at_most(options["hand"], 60, "cards in a hand")
    for key, default in TRICK_DEFAULTS.items():
        value = given.get(key, default)
        if key == "hide":
            hand = options["hand"]
            value = list(range(hand)) if value is None else hidable_positions(value, hand)
        elif key not in CHOICES:
            value = number(value, least=0 if key == "hidden" else default)
        elif value not in CHOICES[key] or type(value) is not type(default):  # In Python, 1 == True.
            raise SynthError(f"a trick has no {key} {value!r:.40}")
        options[key] = value
    return options


def hidable_positions(hide: Json, hand: int) -> list[int]:
    """Return the positions in the sorted hand, from 0, that the option `hide` lets be hidden."""
    named = {"ends": [1, hand], "lowest": [1], "highest": [hand]}
    if hand % 2 == 1:
        named["middle"] = [hand // 2 + 1]
    if isinstance(hide, str):
        hide = named.get(hide, hide.split(","))
    return sorted({int(position) - 1 for position in hide})


def readings(layout: str, places: int) -> list[tuple[int, ...]]:
    """List the orders of the places that the magician cannot tell apart. They form a group.

    A pile has every order, which is too many to list: it is dealt with apart wherever it matters.
    """
    row = tuple(range(places))
    group = [row]
    if layout in ("circle", "necklace"):
        group += [row[start:] + row[:start] for start in range(1, places)]
    if layout in ("necklace", "reversible"):
        group += [reading[::-1] for reading in group]
    return group


class TrickRules:
    """The rules of one trick."""

    def __init__(self, given: Json) -> None:
        """Read the options of a trick. One that is not known here is refused."""
        self.given = given
        self.options = read_options(given)
        self.deck: int = self.options["deck"]
        self.copies: int = self.options["copies"]
        self.jokers: int = self.options["jokers"]
        self.hand: int = self.options["hand"]
        self.hidden: int = self.options["hidden"]
        self.secret: int = self.options["secret"]
        self.audience: bool = self.options["chooser"] == "audience"
        self.layout: str = self.options["layout"]
        self.rotations: int = self.options["rotations"]
        self.face_down: bool = self.options["face_down"]
        self.swaps: int = self.options["swaps"]
        self.swap_kind: str = self.options["swap_kind"]
        self.guesses: int = self.options["guesses"]
        at_most(self.rotations, 10**6, "rotations")
        self.count_digits = self.hand * digits_in(self.deck)  # About those of a count of hands.
        at_most(self.count_digits, 200_000, "digits in the number of hands")

        self.may_hide: list[int] = self.options["hide"]
        self.smallest_deck = max((self.hand - self.jokers + self.copies - 1) // self.copies, 1)
        if not self.can_be_played():
            raise SynthError(f"no hand can be drawn and played in the trick {given!r:.200}")
        self.hides_freely = len(self.may_hide) == self.hand
        self.faces = self.deck + 1 if self.jokers else self.deck
        self.repeats = self.copies > 1 or self.jokers > 1
        self.shown = self.hand - self.hidden
        self.places = self.hand if self.layout == "inline" else self.shown
        self.blanks = (BLANK,) * (self.places - self.shown)

    def can_be_played(self) -> bool:
        """Say whether a hand can be drawn, and enough of it hidden. Only a hand of one shows none."""
        return (
            self.deck >= self.smallest_deck
            and (self.hidden < self.hand or self.hidden == self.hand == 1)
            and self.hidden <= len(self.may_hide)
            and (self.hidden > 0 or not (self.audience or self.face_down))
            and all(0 <= position < self.hand for position in self.may_hide)
        )

    # What the audience can do.

    def stock(self, face: int) -> int:
        """Return how many cards of this face the deck has."""
        if face < self.deck:
            return self.copies
        return self.jokers if face == self.deck else 0

    def can_draw(self, cards: Cards) -> bool:
        """Say whether the deck holds these cards."""
        return all(cards.count(face) <= self.stock(face) for face in cards)

    def ranked(self, size: int, faces: int | None = None) -> int:
        """Count the sets of cards that have a rank, among all faces or only the lowest `faces`.

        If any face can repeat, these are all multisets, even those that cannot be drawn.
        """
        if faces is None:
            faces = self.faces
        if self.repeats:
            return comb(faces + size - 1, size)
        return comb(faces, size)

    def by_rank(self, size: int) -> list[Cards]:
        """List the sets of cards that have a rank, in its order: by the highest card, and so on."""
        choose = combinations_with_replacement if self.repeats else combinations
        return sorted(choose(range(self.faces), size), key=lambda cards: cards[::-1])

    def draws(self, size: int, lowest: int = 0) -> Iterator[Cards]:
        """Yield in order the sets of so many cards that the deck holds, from the face `lowest` up."""
        if size == 0:
            yield ()
        elif not self.repeats:
            at_most(self.faces, 10**7, "faces to list")
            yield from combinations(range(lowest, self.faces), size)
        else:
            for face in range(lowest, self.faces):
                cards_left = (self.deck - face) * self.copies + self.jokers
                if cards_left < size:
                    return
                for count in range(min(self.stock(face), size), 0, -1):
                    for rest in self.draws(size - count, face + 1):
                        yield (face,) * count + rest

    def count_picks(self) -> int:
        """Count the sets of positions that may be hidden."""
        return comb(len(self.may_hide), self.hidden)

    @cached_property
    def picks(self) -> list[Cards]:
        """The sets of positions that may be hidden."""
        at_most(self.count_picks(), 50_000, "ways to hide")
        return list(combinations(self.may_hide, self.hidden))

    @cached_property
    def rows_per_hand(self) -> int:
        """The situations that a hand of distinct cards gives."""
        return (self.count_picks() if self.audience else 1) * self.secret

    def splits(self, hand: Cards) -> dict[Cards, Cards]:
        """Map each set of cards that may be hidden from a sorted hand to the shown set that is left."""
        splits = {}
        for pick in self.picks:
            hide = tuple(hand[position] for position in pick)
            splits[hide] = tuple(card for position, card in enumerate(hand) if position not in pick)
        return splits

    def situations(self) -> Iterator[PlainSituation]:
        """Yield each hand, with each pick and secret that the audience may add."""
        at_most(self.ranked(self.hand) * self.secret, 10**9, "situations to list")
        for hand in self.draws(self.hand):
            picks = list(self.splits(hand)) if self.audience else [()]
            for pick in picks:
                for secret in range(self.secret):
                    yield hand, pick, secret

    # What the magician can see.

    @cached_property
    def group(self) -> list[tuple[int, ...]]:
        """The readings of the layout."""
        return readings(self.layout, self.places)

    @cached_property
    def readers(self) -> list[Any]:
        """For each reading, a function that takes the places of a display in that order."""
        return [itemgetter(*reading) for reading in self.group]

    @cached_property
    def heckles(self) -> list[Display]:
        """Every way in which the places on the table can end up rearranged."""
        return sorted(self.sights(tuple(range(self.places))))

    def as_seen(self, display: Display) -> Display:
        """Return the lowest of the readings of a display, which stands for them all."""
        if self.layout == "pile" or self.places <= 1:
            return tuple(sorted(display))
        lowest: Display = min([read(display) for read in self.readers])
        return lowest

    def swappable_places(self) -> list[tuple[int, int]]:
        """List the pairs of places whose cards the heckler may swap."""
        if self.swap_kind == "any":
            return list(combinations(range(self.places), 2))
        neighbours = [(place, place + 1) for place in range(self.places - 1)]
        if self.layout in ("circle", "necklace") and self.places > 2:
            neighbours.append((0, self.places - 1))
        return neighbours

    def sights(self, display: Display) -> set[Display]:
        """Return all that the magician may see of a display, once the heckler is done."""
        seen = {self.as_seen(display)}
        newest = list(seen)
        swaps_left = self.swaps
        while swaps_left and newest:
            swaps_left -= 1
            reached = self.after_one_swap(newest)
            newest = []
            for sight in reached:
                if sight not in seen:
                    seen.add(sight)
                    newest.append(sight)
                    stop_past(len(seen) * len(self.group) * self.places, 400_000, "heckled cards")
        return seen

    def after_one_swap(self, displays: list[Display]) -> Iterator[Display]:
        """Yield each sight that one swap of unlike cards makes of one of these displays."""
        pairs = self.swappable_places()
        for display in displays:
            for left, right in pairs:
                if display[left] != display[right]:
                    swapped = list(display)
                    swapped[left] = display[right]
                    swapped[right] = display[left]
                    yield self.as_seen(tuple(swapped))

    def count_orders(self, counts: Shape, turns: int) -> int:
        """Count the displays of cards with this shape, where each has one of `turns` turns."""
        if self.layout not in ("row", "inline"):
            return self.count_unlike_orders(counts, turns)
        orders = factorial(self.places) // prod(map(factorial, counts))
        return int(orders * turns**self.places)

    def count_unlike_orders(self, counts: Shape, turns: int) -> int:
        """Count only those that the magician can tell apart.

        By Burnside's lemma, that is the mean number of orders that a reading fixes. It fixes those
        that are constant on its cycles.
        """
        if self.layout == "pile":  # Only the multiset of the turns of each face shows.
            return prod(comb(count + turns - 1, count) for count in counts)
        fixed: int = 0
        for cycles, readings_alike in Counter(map(cycles_of, self.group)).items():
            fixed += readings_alike * turns ** len(cycles) * fillings(cycles, counts)
        return fixed // len(self.group)

    def capacity(self, up: int) -> int:
        """Count the guesses of all the displays in which just `up` given cards are face up."""
        counts = (1,) * up + (self.places - up,)
        return self.guesses * self.count_orders(counts, self.rotations)

    # Counting by orbits, which needs no list of hands.

    def orbits(self, size: int) -> dict[Shape, int]:
        """Count the sets of `size` cards in each orbit. The cards that a shape lacks are jokers."""
        found: list[Shape] = []
        for ordinary in range(max(size - self.jokers, 0), size + 1):
            for shape in shapes(ordinary, self.deck, self.copies):
                found.append(shape)
                stop_past(len(found), 2000, "orbits")
        at_most(len(found) * self.count_digits, 2 * 10**7, "digits in the sizes of the orbits")
        # Choose a face for each entry of the shape. The order of equal entries does not matter.
        choices = {faces: perm(self.deck, faces) for faces in set(map(len, found))}
        sizes = {}
        for shape in found:
            reorderings = prod(factorial(equal) for equal in Counter(shape).values())
            sizes[shape] = choices[len(shape)] // reorderings
        return sizes

    def situations_have_orbits(self) -> bool:
        """Say whether relabelling keeps the situations, as it does unless it could spoil a pick."""
        return self.hides_freely or not self.audience

    def situations_by_orbit(self) -> dict[Shape, int]:
        """Count the situations in each orbit of hands; or of shown sets, if the audience picks."""
        if self.audience:
            return self.picks_by_orbit()
        return {shape: hands * self.secret for shape, hands in self.orbits(self.hand).items()}

    def picks_by_orbit(self) -> dict[Shape, int]:
        """Count the situations that leave each orbit of shown sets."""
        situations = {}
        for shape, shown_sets in self.orbits(self.shown).items():
            situations[shape] = shown_sets * self.count_picks_beside(shape) * self.secret
        return situations

    def count_picks_beside(self, shape: Shape) -> int:
        """Count the sets of hidden cards that the deck still holds, beside a shown set of this orbit."""
        # More cards of a face than a hand can hold make no difference.
        copies = min(self.copies, self.hand)
        jokers = min(self.jokers, self.hand)
        spares = [copies - held for held in shape]
        spares.append(jokers - (self.shown - sum(shape)))
        # ways[k] counts the sets of k cards among the spares so far, of which each gives 0 or more.
        ways = [1] + [0] * self.hidden
        for spare in spares:
            ways = [sum(ways[max(k - spare, 0) : k + 1]) for k in range(self.hidden + 1)]
        unshown_faces = self.deck - len(shape)
        total = 0
        for k, among_spares in enumerate(ways):
            total += among_spares * count_draws(self.hidden - k, unshown_faces, copies)
        return total

    def count_situations(self, most_listed: int = 10**7) -> int:
        """Count all the situations."""
        if self.situations_have_orbits():
            return sum(self.situations_by_orbit().values())
        return self.count_restricted_picks(most_listed) * self.secret

    def count_restricted_picks(self, most_listed: int) -> int:
        """Count the hands with each pick, where the audience may pick only at some positions."""
        splits = self.ranked(self.hand) * self.count_picks()
        if not self.repeats:
            return splits
        at_most(splits, most_listed, "picks to list")  # Different picks may hide the same cards.
        return sum(len(self.splits(hand)) for hand in self.draws(self.hand))

    def with_jokers(self, orbit: Shape) -> Shape:
        """Return the shape of a shown set of this orbit, where its jokers count as one more face."""
        jokers = self.shown - sum(orbit)
        return tuple(sorted([*orbit, jokers], reverse=True)) if jokers else orbit

    def unheckled_capacity(self, orbit: Shape) -> int:
        """Count the guesses of all the displays of one shown set."""
        on_table = self.with_jokers(orbit) + shape_of(self.blanks)
        return self.guesses * self.count_orders(on_table, self.rotations)

    def count_displays(self) -> int | None:
        """Count the displays, if the rules have a formula. Face up, each counts once for each guess."""
        if self.face_down:
            return self.count_face_down_displays()
        if self.swaps:
            return None
        orbits = self.orbits(self.shown)
        return sum(sets * self.unheckled_capacity(orbit) for orbit, sets in orbits.items())

    def is_plain_face_down(self) -> bool:
        """Say whether this is a face-down trick with no other options than those of its theorems."""
        kept = {
            key: self.options[key] for key in ("deck", "hand", "rotations", "layout", "guesses")
        }
        return self.hand > 1 and self.options == read_options(kept | {"face_down": True})

    def count_face_down_displays(self) -> int | None:
        """Count the displays with each number of cards face up."""
        if not self.is_plain_face_down():
            return None
        return (
            sum(comb(self.deck, up) * self.capacity(up) for up in range(self.hand)) // self.guesses
        )
