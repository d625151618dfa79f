"""Enter the searches under subgroups in the race, and turn the guesses that they find into evidence."""

from dataclasses import replace
from typing import NamedTuple

from synth.model.ranking import Array
from synth.rules.symmetry import Symmetry
from synth.runtime.lazy import deferred
from synth.runtime.turns import Search
from synth.search.evidence import Found
from synth.search.general.lifting import declared_symmetry, say_what_commutes, symmetries_from
from synth.search.general.listing import Listing
from synth.search.general.race import POSSIBLE, Entry
from synth.search.general.symmetry import FalseSymmetryError, declared_orbits
from synth.search.question import Question

SEARCHES = 2
"""How many searches draw subgroups. The result depends on it, so it does not go by the cores."""
SECONDS_TO_LOAD_SCIPY = 0.15
SECONDS_TO_LOAD_NUMBA = 0.5

_search_subgroups = deferred("synth.search.subgroups.search:search_subgroups")
_search_declared = deferred("synth.search.subgroups.declared:search_declared")


class Magician(NamedTuple):
    """Which guesses of the listed game are made, and permutations of the guesses that keep them."""

    given: Array
    kept_by: list[Array]


def enter_subgroups(question: Question) -> Entry:
    """Draw subgroups of the game's symmetries, which are found from its rules."""
    listing = question.listing.in_order

    def conclude(magician: Magician) -> Found:
        symmetries = symmetries_from(listing, magician.kept_by)
        return _found(listing, magician.given, symmetries, "subgroups")

    searches = []
    for share in range(SEARCHES):
        arguments = (listing.cover, question.seed, share)
        doing = "searching under subgroups"
        searches.append(
            Search(doing, _search_subgroups, arguments, SECONDS_TO_LOAD_NUMBA, POSSIBLE)
        )
    return Entry(searches, conclude)


def enter_declared(question: Question) -> Entry:
    """Take the game's own `symmetry` as a hint, and give its subgroup a search of its own."""
    listing = question.listing.in_order

    def conclude(given: Array) -> Found:
        return found_under_declared(listing, given, "sat")

    try:
        orbits = declared_orbits(listing, question.watch)
    except FalseSymmetryError as error:
        return Entry([], conclude, notes=[f"Not used: {error}."])
    arguments = (listing.cover, orbits, question.seed)
    doing = "searching with sat among symmetric strategies"
    return Entry(
        [Search(doing, _search_declared, arguments, SECONDS_TO_LOAD_SCIPY, POSSIBLE)], conclude
    )


def found_under_declared(listing: Listing, given: Array, engine: str) -> Found:
    """Make the evidence for guesses that commute with the game's own `symmetry`."""
    return _found(listing, given, (declared_symmetry(listing),), engine)


def _found(listing: Listing, given: Array, symmetries: tuple[Symmetry, ...], engine: str) -> Found:
    strategy = replace(listing.strategy(given), symmetries=symmetries)
    return Found(engine=engine, strategy=strategy, notes=say_what_commutes(strategy))
