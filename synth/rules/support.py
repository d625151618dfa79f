"""Which variants a method or a checker knows. Whoever does not know a variant refuses it.

Each states a set of the options of Trick, and `Trick.is_within` says whether a trick departs from
the classic one in no other way. A new variant is in none of these sets, so it goes to the general
methods until someone adds it.
"""

from synth.rules.trick import ONE_CARD, OPTIONS, as_trick


def known(*names: str) -> frozenset[str]:
    """Make a set of options. A misspelt name would silently refuse a variant, so it raises."""
    misspelt = set(names) - {*OPTIONS, ONE_CARD}
    if misspelt:
        raise ValueError(f"Trick has no option {', '.join(sorted(misspelt))}")
    return frozenset(names)


HECKLER = known("swaps", "swap_kind")

ONE_ROW_A_DISPLAY = known(
    "hidden", "chooser", "layout", "rotations", "secret", "copies", "hide", "jokers"
)
"""The variants in which the magician sees the display as it was laid, and it serves one situation."""

MATCHING = ONE_ROW_A_DISPLAY | HECKLER | known("guesses")
"""The variants in which a strategy is a matching of situations into shown sets with capacities."""

FACE_DOWN = known("face_down", "rotations", "layout", "guesses")
"""The face-down tricks that have methods and tables of their own."""


def has_fast_methods(game: object) -> bool:
    """Whether this is a trick whose strategies can be found without listing it from its rules."""
    trick = as_trick(game)
    if trick is None:
        return False
    return trick.is_within(FACE_DOWN if trick.face_down else MATCHING)
