"""What a check returns: the claim that some evidence proves, with its figures."""

from collections.abc import Sequence
from typing import NamedTuple

from synth.reading import Json


class Claim(NamedTuple):
    """It is proved if no step is `unchecked`. A figure is None if the evidence does not give it."""

    about: Json
    """It has the key `trick` or the key `game`, as in a file."""
    verdict: str
    """One of possible, impossible, unknown, partial, limit, cases, count and sweep."""
    title: str = ""
    """The trick or the game, in words."""
    cards_drawn: int | None = None
    hands: int | None = None
    displays: int | None = None
    violator: Json = None
    served: int | None = None
    """A strategy serves so many situations."""
    excess: int = 0
    """Every strategy misses at least so many."""
    is_matching: bool = False
    """Whether each situation is shown to use up one of the `displays`."""
    rows: int | None = None
    """The orbits of situations, if the strategy is symmetric."""
    hidden_places: list[int] | None = None
    changed: int | None = None
    lower: int = 0
    upper: int | None = None
    unbounded: bool = False
    """Whether the evidence serves every deck."""
    tight: bool = False
    strategies: int | None = None
    """How many there are. `bounds` has estimates of that."""
    bounds: Sequence[Json] = ()
    parts: Sequence["Claim"] = ()
    """The sides of a limit, the cases of a game, or the cells of a sweep."""
    check: str = "certificate"
    """Or exhaustive, if every situation was played; or sampled, if only some were."""
    how: str = ""
    argument: Json = None
    """The kind of proof and its checked numbers, from which it can be printed."""
    unchecked: Sequence[str] = ()
    remarks: Sequence[str] = ()
    """The published theorems that were used, and the like."""


MOST_PRINTED = 12
"""An argument lists at most so many orbits or edges."""
NO_BOUNDS = Claim({}, "limit")
"""What is known of a limit before any evidence."""


def figures_of(claim: Claim) -> Json:
    """Give the keys of a result that come from its claim. No other key of a result is a figure."""
    if claim.verdict == "limit":
        max_deck = claim.lower if claim.lower == claim.upper else None
        bounds: Json = {"lower": claim.lower, "upper": claim.upper, "max_deck": max_deck}
        bounds["argument"] = argument_of(claim)
        return bounds | {"tight": claim.tight} | ({"unbounded": True} if claim.unbounded else {})
    return {
        "verdict": claim.verdict,
        "hands": claim.hands,
        "displays": claim.displays,
        "served": most_served(claim),
        "success_rate": None if claim.served is None else claim.served / (claim.hands or 1),
        "violator": claim.violator,
        "rows": claim.rows,
        "changed": claim.changed,
        "hidden_places": claim.hidden_places,
        "argument": argument_of(claim),
    }


def argument_of(claim: Claim) -> Json:
    """Give all that a proof is printed from: for a limit, that of each of its sides."""
    if claim.verdict == "limit":
        return {side.verdict: argument_of(side) for side in claim.parts} or None
    if claim.verdict not in ("possible", "impossible") or not claim.about:
        return None
    settings = claim.about["trick"] if "trick" in claim.about else claim.about["game"]["set"]
    deck = settings.get("deck")
    sizes = {"deck": deck["integer"] if isinstance(deck, dict) else deck, "hands": claim.hands}
    sizes |= {"violator": claim.violator} if claim.violator else {}
    return {**sizes, **(claim.argument or {"proof": "table"})}


def most_served(claim: Claim) -> int | None:
    """Return how many situations the best strategy serves, if that is proved."""
    if claim.served is None or claim.served + claim.excess != claim.hands:
        return None
    return claim.served


def gathered(claim: Claim, parts: Sequence[Claim]) -> Claim:
    """Give a claim its parts. A step that one of them left unchecked stays so."""
    unchecked = dict.fromkeys(step for part in parts for step in part.unchecked)
    remarks = dict.fromkeys(remark for part in parts for remark in part.remarks)
    return claim._replace(parts=parts, unchecked=list(unchecked), remarks=list(remarks))
