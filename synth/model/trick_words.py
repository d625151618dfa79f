"""What the audience sees happen in a trick, in the sentences with which a crib begins."""

from collections.abc import Iterator

from synth.rules.trick import Trick
from synth.words import plural

HOW_THEY_LIE = {
    "row": "in a row",
    "circle": "in a circle, which has no first card and is written clockwise",
    "inline": "in a row, with whatever is hidden lying face down among them, written _",
    "necklace": "in a circle, which may be seen from any card and either way round",
    "reversible": "in a row, which may be seen from either end",
    "pile": "in a pile, which may be shuffled",
}
"""How the shown cards lie under each layout."""


def what_happens(trick: Trick, deck: str | None = None) -> str:
    """`deck` may stand in place of the trick's own number of cards."""
    return " ".join(_events(trick, deck or str(trick.deck)))


def caution(trick: Trick) -> str:
    """Tell the magician how the cards may differ from the row that the assistant chose."""
    sentences = []
    if trick.layout != "row":
        sentences.append(f"The cards lie {HOW_THEY_LIE[trick.layout]}.")
    if trick.swaps:
        sentences.append(_heckling(trick))
    return " ".join(sentences)


def _events(trick: Trick, deck: str) -> Iterator[str]:
    cards = plural(trick.hand, "card")
    yield f"The audience gives the assistant a hand of {cards} from {_deck(trick, deck)}."
    if trick.secret > 1:
        yield f"It also tells the assistant a secret, a whole number from 0 to {trick.secret - 1}."
    if trick.chooser == "audience":
        yield f"It picks {trick.hidden} of the cards to be hidden: that is its pick."
    facing = "face up or face down" if trick.face_down else "face up"
    lying = f"{facing} {HOW_THEY_LIE[trick.layout]}"
    if trick.hidden:
        yield f"The assistant hides {plural(trick.hidden, 'card')}, and lays the other {trick.shown} {lying}."
    else:
        yield f"The assistant lays them all {lying}."
    if trick.hide:
        yield _places(trick)
    if trick.rotations > 1:
        yield f"Each card on the table lies in one of {trick.rotations} directions."
    if trick.swaps:
        yield _heckling(trick)
    named = [{0: "", 1: "the hidden card"}.get(trick.hidden, "the hidden cards")]
    named.append("the secret" if trick.secret > 1 else "")
    answer = " and ".join(filter(None, named)) or "nothing"
    yield f"The magician sees only what is laid out, and names {answer}."
    if trick.guesses > 1:
        yield f"The magician has {trick.guesses} guesses, of which one must be right."


def _places(trick: Trick) -> str:
    *others, last = (str(place + 1) for place in trick.hideable)
    places = f"{', '.join(others)} or {last}" if others else last
    return (
        f"The cards have an agreed order. With the hand sorted and its lowest card at place 1, "
        f"only a card at place {places} may be hidden."
    )


def _deck(trick: Trick, size: str) -> str:
    deck = f"a deck of {size} different cards"
    if trick.copies > 1:
        deck += f", with {trick.copies} copies of each"
    if trick.jokers:
        deck += f", and {plural(trick.jokers, 'joker')} besides"
    return deck


def _heckling(trick: Trick) -> str:
    which = "neighbours" if trick.swap_kind == "adjacent" else "any two cards"
    return f"A heckler may make {plural(trick.swaps, 'swap')} of {which}."
