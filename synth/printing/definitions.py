"""What a report says before its tables: the trick, and each variant and word that it uses."""

from collections.abc import Callable, Iterable
from typing import Any

from synth.rules.trick import DEFAULTS
from synth.words import plural

THE_TRICK = (
    "In Fitch Cheney's card trick the audience draws a hand of cards from a deck. An assistant hides one "
    "of them, and lays the others face up in a row, in any order. A magician, who sees only that row, names "
    "the hidden card. In the classic trick all the cards of the deck differ, and the magician has one guess."
)
A_GAME = (
    "In a game, the audience decides a situation, and an assistant who knows it makes a move. A magician "
    "gets a sight of that move, and must give a right answer. Each game's rules are a short program, and "
    "its settings are the arguments of that program."
)
WORDS = {
    "hand": "The number of cards that the audience draws, or those cards. Formulas call the number n.",
    "deck": "The number of cards from which the hand is drawn.",
    "display": "What the assistant lays out. Two that look alike are one display.",
    "situation": "All that the audience decides: the hand, and any pick or secret.",
    "strategy": "An agreement between the assistant and the magician that never fails.",
    "possible": "A strategy exists. Impossible means that none does, and unknown that neither was proved.",
    "largest deck": "The most cards for which a strategy exists. Every smaller deck then has one too.",
    "served": "The situations in which the magician is right. Most served is the best that can be done.",
    "certificate": "A file of evidence from which a verdict can be rechecked without any search.",
    "exhaustive": "The checker played every situation.",
    "theorem": "A formula that is proved for every hand from the one stated. A conjecture is only tested.",
    "cell": "One question of the sweep, which is the set of experiments that this report is about.",
    "engine": "The solver that searched. The checker does not trust it.",
    "symmetric": "Adding 1 to every card of a hand, round the deck, adds 1 to every card of its display.",
}
"""Each is given if the report uses it."""
LAYOUTS = {
    "row": "The cards lie in a row, and the magician knows which end is the first.",
    "circle": (
        "The cards lie in a circle with no first card. A turned circle is the same, "
        "but a mirrored one differs."
    ),
    "necklace": "The cards lie in a circle, and a turned or a mirrored circle is the same.",
    "reversible": "The cards lie in a row, and the reversed row is the same.",
    "pile": "The cards lie in no order.",
    "inline": "The cards lie in a row, with whatever is hidden face down among them, at any place.",
}
VARIANTS = {
    "hidden": "So many cards are hidden, and the magician names them all, in any order.",
    "chooser": "Who picks what is hidden: the assistant, as usual, or the audience.",
    "rotations": "Each card lies in one of so many directions, which the magician can tell apart.",
    "secret": "The audience also picks one of so many values, and the magician must name that too.",
    "copies": "Each face occurs so many times, and copies look alike. The deck then counts the faces.",
    "hide": (
        "The places of the sorted hand that may be hidden. 1 is the lowest card, -1 the highest, 1..-2 a "
        "range, and ends the lowest or the highest."
    ),
    "swaps": "A heckler may swap two cards so many times before the magician looks.",
    "swap_kind": "Whether the heckler swaps only neighbours (adjacent), or any two cards.",
    "face_down": "The assistant may lay any of the shown cards face down.",
    "guesses": "The magician may give so many answers, one of which must be right.",
    "jokers": "So many identical cards join the deck, and are not counted in it.",
}
AS_USUAL = {
    "hidden": "one card hidden",
    "chooser": "the assistant picks",
    "layout": "layout row",
    "rotations": "no card turned",
    "secret": "no secret",
    "copies": "all cards different",
    "hide": "any card may be hidden",
    "swaps": "no heckler",
    "swap_kind": "swaps of neighbours",
    "face_down": "all face up",
    "guesses": "one guess",
    "jokers": "no jokers",
}
"""The words for each option that has its default."""
_OTHERWISE: dict[str, Callable[[Any], str]] = {
    "guesses": lambda count: f"{count} guesses",
    "jokers": lambda count: plural(count, "joker"),
    "swaps": lambda count: plural(count, "swap"),
    "face_down": lambda _: "some face down",
}


def option_in_words(name: str, value: Any) -> str:
    """Write one option of a trick, such as "one guess" or "layout circle"."""
    if name in AS_USUAL and value == DEFAULTS[name]:
        return AS_USUAL[name]
    words = name.replace("_", " ")
    return words if value is True else f"{words} {value}"


def option_among_others(name: str, value: Any) -> str:
    """Write it so that it reads well beside its default: "one guess or 2 guesses"."""
    is_reworded = name in _OTHERWISE and value != DEFAULTS[name]
    return _OTHERWISE[name](value) if is_reworded else option_in_words(name, value)


def definitions(tricks: Iterable[dict[str, Any]], text: str) -> list[tuple[str, str]]:
    """Define each variant that these tricks have, and each word that the text uses."""
    variants = {}
    for options in tricks:
        for name, value in options.items():
            if name == "layout" and value in LAYOUTS:
                variants[f"layout {value}"] = LAYOUTS[value]
            elif name in VARIANTS:
                variants[name.replace("_", " ")] = VARIANTS[name]
    text = text.lower()
    return [*((word, WORDS[word]) for word in WORDS if word in text), *variants.items()]
