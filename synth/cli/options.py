"""Options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from synth.errors import SynthError
from synth.trick import CHOICES

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
PATH = click.Path(path_type=Path, readable=False)

_NUMBERS = {
    "deck": "Cards in the deck (faces, with --copies).",
    "hand": "Cards that the audience draws.",
    "hidden": "Cards hidden, and named as a set.  [default: 1]",
    "rotations": "Directions in which a card can lie.  [default: 1]",
    "secret": "Values that the audience can pick as a secret.  [default: 1]",
    "copies": "Times that each face occurs.  [default: 1]",
    "swaps": "Swaps that a heckler may make.  [default: 0]",
}
_CHOICES = {
    "chooser": "Who picks what is hidden.",
    "layout": "How the cards are laid out.",
    "swap_kind": "Which two cards a swap exchanges.",
}
_TRICK: dict[str, dict[str, Any]] = {
    **{name: {"type": int, "metavar": "N", "help": text} for name, text in _NUMBERS.items()},
    **{
        name: {"type": click.Choice(CHOICES[name]), "help": text} for name, text in _CHOICES.items()
    },
    "hide": {
        "metavar": "PLACES",
        "help": "What may be hidden: ends, lowest, highest, middle or 1,3.",
    },
    "face_down": {"is_flag": True, "help": "Any card on the table may lie face down."},
}
_CONVENTIONS: dict[str, dict[str, Any]] = {
    "first_card": {
        "type": int,
        "metavar": "0|1",
        "help": "The first card's number, typed or in .csv.",
    },
    "suit_order": {"metavar": "CDHS", "help": "The suits, lowest first."},
    "major": {"type": click.Choice(["rank", "suit"]), "help": "What orders two cards first."},
    "lowest_rank": {"metavar": "A", "help": "The rank that counts as lowest."},
    "key_position": {"type": int, "metavar": "1", "help": "pigeonhole: where the key card lies."},
    "offsets": {"metavar": "LMH,...", "help": "pigeonhole: the orders that mean 1, 2, ... steps."},
    "subtract": {"is_flag": True, "help": "pigeonhole: count down from the key card."},
}


def gathered(
    target: str, options: dict[str, dict[str, Any]], build: Callable[..., Any] = dict
) -> Decorator:
    """Add options, and pass those that the user gave to the command as one argument."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**arguments: Any) -> Any:
            values = {name: arguments.pop(name) for name in options}
            chosen = {name: v for name, v in values.items() if v is not None and v is not False}
            return command(**arguments, **{target: build(**chosen)})

        decorated: Command = gather
        for name, settings in reversed(options.items()):
            decorated = click.option(f"--{name.replace('_', '-')}", **settings)(decorated)
        return decorated

    return decorate


def _conventions(**chosen: Any) -> Any:
    from synth.strategies.cards import Conventions

    try:
        return Conventions(**chosen)
    except ValueError as error:
        raise SynthError(str(error)) from None


def some_of_trick(*names: str) -> Decorator:
    return gathered("variant", {name: _TRICK[name] for name in names})


trick = gathered("variant", _TRICK)
ranged_trick = gathered(
    "variant",
    {
        name: {**settings, "type": str, "metavar": "N|A..B"} if name in _NUMBERS else settings
        for name, settings in _TRICK.items()
        if name != "deck"
    },
)
conventions = gathered("conventions", _CONVENTIONS, _conventions)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="Same seed, same result."
)
time_limit = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="Then give up, as unknown."
)
partial_csv = click.option(
    "--partial", is_flag=True, help="The .csv file is meant to leave hands out."
)


def output(what: str, required: bool = False) -> Decorator:
    return click.option("-o", "--output", type=PATH, required=required, help=what)
