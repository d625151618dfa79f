"""Enter the two ways to take a game apart in the race, and write the certificate of the winner."""

from collections.abc import Callable
from functools import partial

from synth.rules.about import about
from synth.rules.game import Value
from synth.runtime.lazy import deferred
from synth.runtime.turns import Search
from synth.search.evidence import Certified
from synth.search.general.listing import Listing
from synth.search.general.race import IMPOSSIBLE, Entry
from synth.search.parts.certificates import (
    BoundedBlocks,
    BoundedClasses,
    BoundedParts,
    RefutationByParts,
)
from synth.search.question import Question

SECONDS_TO_LOAD = 0.15

_refute_by_classes = deferred("synth.search.parts.search:refute_by_classes")
_refute_by_blocks = deferred("synth.search.parts.search:refute_by_blocks")


def enter_parts(question: Question) -> Entry:
    """Bound classes if situations share guesses, and blocks if moves have several sights."""
    listing = question.listing.in_order
    cover = listing.cover
    searches = []
    for doing, refute, could_tell in (
        ("bounding the classes", _refute_by_classes, cover.shares_guesses),
        ("bounding the blocks", _refute_by_blocks, cover.has_hecklers),
    ):
        if could_tell:
            searches.append(Search(doing, refute, (cover,), SECONDS_TO_LOAD, IMPOSSIBLE))
    return Entry(searches, conclude=lambda refutation: _certified(listing, refutation))


def _certified(listing: Listing, refutation: RefutationByParts) -> Certified:
    """Put the game's own values in place of the numbers of its guesses or sights."""

    def guess(number: int) -> Value:
        sight = listing.sights[listing.cover.guess_sight[number]]
        return sight, listing.answers[listing.guess_answer[number]]

    value_of: Callable[[int], Value] = listing.sights.__getitem__
    certify: Callable[..., BoundedParts] = BoundedBlocks
    if refutation.by_classes:
        value_of = guess
        certify = partial(BoundedClasses, sights_of_game=listing.cover.sights)
    certificate = certify(
        about=about(listing.game),
        hands=refutation.situations,
        needs=refutation.needs,
        displays=refutation.room,
        kinds=refutation.kinds,
        parts=[(kind, [value_of(point) for point in points]) for kind, points in refutation.parts],
    )
    return Certified(engine="parts", certificate=certificate)
