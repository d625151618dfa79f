"""Lift a permutation of a listed game's guesses to a Symmetry of the game's own values.

The guesses show where the sights and the answers go. Everything else is found by matching: a
situation goes to the one that needs the image of what it needs. *Twins*, which need the same, are
matched in order.

Sets are compared by *fingerprints*: sums of scrambled 64-bit numbers. A collision could only give a
symmetry that the checker rejects, since that compares the values themselves.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from synth.model.ranking import Array
from synth.rules.game import Value
from synth.rules.guard import users_code
from synth.rules.symmetry import INTEGERS, KINDS, Permutation, Symmetry, relabelled
from synth.rules.values import integers_in
from synth.runtime.watch import Watch
from synth.search.general.listing import Listing
from synth.search.general.symmetries_in_words import say_what_commutes

__all__ = ["declared_symmetry", "say_what_commutes", "symmetries_from"]

_LARGE_AND_ODD = np.uint64(0x9E3779B97F4A7C15)


class _Images(NamedTuple):
    """The number of the image of each of a listing's values."""

    situations: Array
    moves: Array
    sights: Array
    answers: Array


def symmetries_from(listing: Listing, permutations: list[Array]) -> tuple[Symmetry, ...]:
    """Find the symmetry behind each permutation of the guesses, as a relabelling if it is one.

    A permutation is read only on the guesses that help some situation. It is left out if it moves
    none of them, or if no symmetry is found for it, as when the image of an answer depends on the
    sight.
    """
    lifter = _Lifter(listing)
    lifted = map(lifter.lift, permutations)
    return tuple(symmetry for symmetry in lifted if symmetry is not None)


def declared_symmetry(listing: Listing) -> Symmetry:
    """Write out the game's own `symmetry`, which must already be known to keep its rules."""
    integers = integers_in(value for kind in KINDS for value in getattr(listing, kind))
    with users_code(Watch(None)):
        images = {integer: int(listing.game.symmetry(integer)) for integer in sorted(integers)}
    return Symmetry({INTEGERS: {old: new for old, new in images.items() if old != new}})


class _Lifter:
    """Holds what all the permutations of one listing have in common."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.cover = listing.cover
        self.values: list[list[Value]] = [getattr(listing, kind) for kind in KINDS]
        self.identity = _Images(*(np.arange(len(values)) for values in self.values))

    def lift(self, permutation: Array) -> Symmetry | None:
        images = permutation[self.helpful]
        if np.array_equal(images, self.helpful):
            return None
        guess_sight = self.cover.guess_sight
        guess_answer = self.listing.guess_answer
        sights = _induced(guess_sight[self.helpful], guess_sight[images], self.identity.sights)
        answers = _induced(guess_answer[self.helpful], guess_answer[images], self.identity.answers)
        if sights is None or answers is None:
            return None
        return self._as_relabelling(sights, answers) or self._as_four_permutations(sights, answers)

    @cached_property
    def helpful(self) -> Array:
        """The guesses that help some situation."""
        return np.flatnonzero(np.bincount(self.cover.helps[1]))

    # What the rules ask for.

    def _needs(self, sights: Array, answers: Array) -> Array:
        """Fingerprint the views of each move, after renaming the sights and the answers."""
        cover = self.cover
        right_answers = answers[self.listing.guess_answer[cover.right_guess]]
        right = _fingerprints(cover.right_view, right_answers, len(cover.view_move))
        views = _paired(sights[cover.view_sight], right)
        return _fingerprints(cover.view_move, views, len(cover.move_situation))

    @cached_property
    def needs(self) -> Array:
        return self._needs(self.identity.sights, self.identity.answers)

    def _keeps_the_rules(self, images: _Images) -> bool:
        def offers(moves: Array, needs: Array) -> Array:
            named_needs = _paired(moves[self.listing.move_value], needs)
            return _fingerprints(self.cover.move_situation, named_needs, self.cover.situations)

        before = offers(self.identity.moves, self.needs)
        after = offers(images.moves, self._needs(images.sights, images.answers))
        return np.array_equal(before[images.situations], after)

    # Four permutations.

    def _as_four_permutations(self, sights: Array, answers: Array) -> Symmetry | None:
        """Match the situations by what their moves need, and then the moves by where they need it."""
        owner = self.cover.move_situation
        new_needs = self._needs(sights, answers)
        situations = _matched(owner, self.needs, new_needs, self.cover.situations)
        if situations is None:
            return None
        uses = _paired(owner, self.needs)
        new_uses = _paired(situations[owner], new_needs)
        moves = _matched(self.listing.move_value, uses, new_uses, len(self.listing.moves))
        if moves is None:
            return None
        images = _Images(situations, moves, sights, answers)
        permutations = zip(KINDS, map(_in_values, self.values, images), strict=True)
        return Symmetry({kind: moved for kind, moved in permutations if moved})

    # A relabelling.

    def _as_relabelling(self, sights: Array, answers: Array) -> Symmetry | None:
        """Match the integers by the places where they occur, and see that this is a symmetry."""
        found = self.occurrences
        wanted = np.concatenate([sights, len(sights) + answers])
        places = _paired(found.holder, found.place)
        new_places = _paired(wanted[found.holder], found.place)
        matched = _matched(found.integer, places, new_places, len(found.integers))
        if matched is None:
            return None
        integers = _in_values(found.integers, matched)
        images = self._images_under(integers)
        if images is None:
            return None
        obtained = np.concatenate([images.sights, len(sights) + images.answers])
        agrees = np.array_equal(obtained[self.holders], wanted[self.holders])
        return Symmetry({INTEGERS: integers}) if agrees and self._keeps_the_rules(images) else None

    @cached_property
    def holders(self) -> Array:
        """The sights and the answers of helpful guesses. Answers are numbered after all sights."""
        sights = self.cover.guess_sight[self.helpful]
        answers = len(self.listing.sights) + self.listing.guess_answer[self.helpful]
        return np.flatnonzero(np.bincount(np.concatenate([sights, answers])))

    @cached_property
    def occurrences(self) -> "_Occurrences":
        return _occurrences(self.listing.sights + self.listing.answers, self.holders)

    @cached_property
    def numbers(self) -> list[dict[Value, int]]:
        return [{value: number for number, value in enumerate(values)} for values in self.values]

    def _images_under(self, integers: Permutation) -> _Images | None:
        """Relabel every value. Return None if that gives one which the game does not have."""
        images = []
        for number_of in self.numbers:
            numbers = [number_of.get(relabelled(value, integers)) for value in number_of]
            if None in numbers:
                return None
            images.append(np.array(numbers, int))
        return _Images(*images)


class _Occurrences(NamedTuple):
    """Some integers, and for each occurrence of one: its number, the value that holds it, and where."""

    integers: list[int]
    integer: Array
    holder: Array
    place: Array


def _occurrences(values: Sequence[Value], holders: Array) -> _Occurrences:
    number_of: dict[int, int] = {}
    columns: list[int] = []
    for holder in holders.tolist():
        for integer, place in _placed_integers(values[holder]):
            columns += (number_of.setdefault(integer, len(number_of)), holder, place)
    integer_numbers, holder_numbers, places = np.array(columns, np.int64).reshape(-1, 3).T
    # Twins are matched in order, which must not depend on the order in which a set was walked.
    integers = sorted(number_of)
    rank = np.argsort([number_of[integer] for integer in integers])
    return _Occurrences(integers, rank[integer_numbers], holder_numbers, places)


def _placed_integers(value: Value, place: int = 0) -> Iterator[tuple[int, int]]:
    """Yield each integer inside a value, with a hash of its place. A set's members share a place."""
    if isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _placed_integers(item, hash((place, index)))
    elif isinstance(value, frozenset):
        inside = hash((place,))
        for member in value:
            yield from _placed_integers(member, inside)
    elif not isinstance(value, str | None):
        yield int(value), place


def _induced(sources: Array, images: Array, identity: Array) -> Array | None:
    """Return the permutation that takes each source to its image and fixes all else, if any does."""
    permutation = identity.copy()
    permutation[sources] = images
    is_function = np.array_equal(permutation[sources], images)
    return permutation if is_function and np.array_equal(np.sort(permutation), identity) else None


def _matched(owners: Array, members: Array, new_members: Array, count: int) -> Array | None:
    """Send each of `count` owners to one whose members are its own new members, if that can be done."""
    before = _fingerprints(owners, members, count)
    after = _fingerprints(owners, new_members, count)
    image = np.empty(count, int)
    image[np.argsort(after, kind="stable")] = np.argsort(before, kind="stable")
    return image if np.array_equal(before[image], after) else None


def _in_values(values: Sequence[Value], image: Array) -> Permutation:
    return {values[old]: values[new] for old, new in enumerate(image.tolist()) if old != new}


def _fingerprints(owners: Array, members: Array, count: int) -> Array:
    """Fingerprint each of `count` sets. Each member belongs to the set of the owner beside it."""
    sums = np.zeros(count, np.uint64)
    np.add.at(sums, owners, _scrambled(members))
    return sums


def _paired(first: Array, second: Array) -> Array:
    """Fingerprint ordered pairs. Without the factor, (a, {b}) would look like (b, {a})."""
    return _scrambled(_scrambled(first) * _LARGE_AND_ODD + second.astype(np.uint64))


def _scrambled(numbers: Array) -> Array:
    """Apply the mixing function of SplitMix64, a bijection that leaves no pattern in its input."""
    mixed = numbers.astype(np.uint64) + _LARGE_AND_ODD
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    scrambled: Array = mixed ^ (mixed >> np.uint64(31))
    return scrambled
