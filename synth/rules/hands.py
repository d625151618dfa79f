"""The situations, moves, sights and answers of Cheney's trick. A card is the number of its face."""

from typing import NamedTuple

DOWN = -1
"""Stands for a face-down card wherever only integers will do."""
Cards = tuple[int, ...]
Order = tuple[tuple[int, int], ...]
"""A move or a sight: for each place on the table, a face (or DOWN) and a turn."""


class Situation(NamedTuple):
    """Everything that the audience decides."""

    hand: Cards
    pick: Cards = ()
    secret: int = 0


class Answer(NamedTuple):
    """What the magician names."""

    hide: Cards
    secret: int = 0


class Hiding(NamedTuple):
    """A move that says which cards the assistant hides, as well as how the others lie."""

    order: Order
    hide: Cards


class Display(NamedTuple):
    """An order as users give it: None is a face-down card, and `turns` is empty if none can turn."""

    show: tuple[int | None, ...]
    turns: Cards = ()


class Row(NamedTuple):
    """One line of a table. Where the audience picks, `hide` is its pick."""

    hand: Cards
    show: tuple[int | None, ...]
    hide: Cards
    turns: Cards = ()
    secret: int = 0


class RowDemand(NamedTuple):
    """A pin, or a forbidden row. It gives a display, or else what is hidden."""

    pinned: bool
    situation: Situation
    laid: Order
    hide: Cards = ()


class Node(NamedTuple):
    """A node in the graph of a game that is no trick. `side` tells a situation from an equal sight."""

    side: str
    value: object


def as_order(display: Display) -> Order:
    """Turn a display as users give it into the form that the rules take."""
    faces = [DOWN if card is None else card for card in display.show]
    turns = display.turns or [0] * len(faces)
    return tuple(zip(faces, turns, strict=True))


def display_of(order: Order, rotations: int) -> Display:
    """Undo `as_order`, for a trick whose cards can lie in so many directions."""
    show = tuple(None if card == DOWN else card for card, _ in order)
    if rotations > 1:
        return Display(show, tuple(turn for _, turn in order))
    return Display(show)
