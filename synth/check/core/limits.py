"""The *limit* of a trick or a card game: the largest deck for which it is possible.

Theorem. Let no move and no answer bring in a card, as is so in every trick. If the game is possible
with `lower` cards and impossible with `upper` + 1, then its limit lies from `lower` to `upper`.

Proof. A strategy serves every smaller deck too: keep the move of each situation that is left. It is
still allowed, since it has only that situation's cards. Its sights are among those that it had, and
their right answers are still right.
"""

from collections.abc import Mapping

from synth.check.core.claims import Claim, gathered
from synth.check.core.subjects import Subject
from synth.reading import Json, number, require

SIDES = ("possible", "impossible")


def decks_of_limit(certificate: Json, smallest: int) -> dict[str, int]:
    """Give the deck that each side must be about. A bound of 0 says that no deck works, or can."""
    decks = {}
    if lower := number(certificate.get("lower", 0)):
        require(lower >= smallest, "claim", "no deck fits those bounds")
        decks["possible"] = lower
    if "upper" in certificate:
        upper = number(certificate["upper"])
        fits = upper >= max(lower, smallest) or upper == lower == 0
        require(fits, "claim", "no deck fits those bounds")
        decks["impossible"] = max(upper + 1, smallest)
    has_sides = decks and decks.keys() == certificate.keys() & SIDES
    require(has_sides, "claim", "each bound needs its evidence")
    return decks


def limit_from(subject: Subject, sides: Mapping[int, Claim], unbounded: bool) -> Claim:
    """State the limit that follows from what is proved of some decks."""
    works = {deck: side for deck, side in sides.items() if side.verdict == "possible"}
    fails = [deck for deck, side in sides.items() if side.verdict == "impossible"]
    lower = max(works, default=0)
    upper = None
    complaint = "a strategy for this game need not serve a smaller deck"
    require(subject.smallest_deck or not (fails or unbounded), "claim", complaint)
    if fails:
        upper = 0 if min(fails) == subject.smallest_deck else min(fails) - 1
    serves_every_deck = lower and works[lower].unbounded and not fails
    require(serves_every_deck or not unbounded, "claim", "nothing shows that every deck works")
    # Only in a matching does it follow from two equal counts that no display is left over.
    is_matching = lower and lower == upper and all(side.is_matching for side in sides.values())
    tight = bool(is_matching and works[lower].hands == works[lower].displays)
    claim = subject.claim("limit", lower=lower, upper=upper, tight=tight, unbounded=unbounded)
    return gathered(claim, list(sides.values()))
