"""Options that several commands share."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

import synth
from synth.errors import SynthError
from synth.game import Game
from synth.trick import OPTIONS, SIZES, Trick
from synth.variants import Option
from synth.words import flag, number_range, read_setting

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Settings = dict[str, Any]
"""Keyword arguments, by the names of their flags."""
PATH = click.Path(path_type=Path, readable=False)


def _as_flag(option: Option) -> Settings:
    if option.is_number:
        default = f"  [default: {option.default}]" if option not in SIZES else ""
        return {"type": int, "metavar": "N", "help": option.help + default}
    if option.choices:
        return {"type": click.Choice(option.choices), "help": option.help}
    return {
        "help": option.help,
        **({"is_flag": True} if option.default is False else {"metavar": "TEXT"}),
    }


_TRICK = {name: _as_flag(option) for name, option in OPTIONS.items()}
_CONVENTIONS: dict[str, Settings] = {
    "first_card": {
        "type": int,
        "metavar": "0|1",
        "help": "The first card's number, typed or in .csv.",
    },
    "suit_order": {"metavar": "CDHS", "help": "The suits, lowest first."},
    "major": {"type": click.Choice(["rank", "suit"]), "help": "What orders two cards first."},
    "lowest_rank": {"metavar": "A", "help": "The rank that counts as lowest."},
    "suits": {"metavar": "HS", "help": "A smaller pack's suits, lowest first."},
    "ranks": {"metavar": "7..A", "help": "A smaller pack's ranks, lowest first."},
    "key_position": {"type": int, "metavar": "1", "help": "pigeonhole: where the key card lies."},
    "offsets": {"metavar": "LMH,...", "help": "pigeonhole: the orders that mean 1, 2, ... steps."},
    "subtract": {"is_flag": True, "help": "pigeonhole: count down from the key card."},
}


def gathered(
    target: str, options: dict[str, Settings], build: Callable[..., Any] = dict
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
            decorated = click.option(flag(name), **settings)(decorated)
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


def _listed(**texts: str) -> Settings:
    """Each option's value, or the list of them where its text has a range or a comma."""
    given = {}
    for name, text in texts.items():
        # Under --hide, numbers with commas are one set of places.
        one_set = name == "hide" and re.search("[0-9]", text)
        words = [word.strip() for word in text.split("/" if one_set else ",")]
        values = [value for word in words for value in _values(OPTIONS[name], word)]
        given[name] = list(dict.fromkeys(values)) if len(words) > 1 or ".." in text else values[0]
    return given


def _values(option: Option, word: str) -> list[Any]:
    if option.is_number:
        return number_range(word, flag(option.name))
    if option.default is False:
        return [
            option.read(
                {"true": True, "yes": True, "false": False, "no": False}.get(word.lower(), word)
            )
        ]
    return [None if word == "none" and option.default is None else option.read(word)]


def _as_list_flag(option: Option) -> Settings:
    if option.default is False:
        return {
            "help": option.help,
            "is_flag": False,
            "flag_value": "true",
            "metavar": "[false,true]",
        }
    words = "N|A..B" if option.is_number else "|".join(option.choices) or "TEXT"
    return {"help": _as_flag(option)["help"], "metavar": f"{words},..."}


ranged_trick = gathered(
    "variant", {name: _as_list_flag(o) for name, o in OPTIONS.items() if name != "deck"}, _listed
)
printing = gathered(
    "printing",
    {
        "format": {
            "type": click.Choice(["csv", "markdown", "latex", "bfile"]),
            "help": "Print the grid of limits so.",
        },
        "rows": {"metavar": "OPTION,...", "help": "What runs down a table of limits."},
        "columns": {"metavar": "OPTION", "help": "What runs across."},
    },
)
conventions = gathered("conventions", _CONVENTIONS, _conventions)
pack = gathered("pack", {name: _CONVENTIONS[name] for name in ("suits", "ranks")})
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


def _rows(value: str) -> list[str]:
    """A row as it is, or the rows in a file: one a line, with comments after #."""
    from synth.files.disk import read_whole

    if not value.startswith("@") and not os.path.isfile(value):  # noqa: PTH113 (Path's raises on long names)
        return [value]
    lines = read_whole(Path(value.removeprefix("@")), 64 << 20).splitlines()
    if not (rows := [row for line in lines if (row := line.partition("#")[0].strip())]):
        raise SynthError(
            f'{value.removeprefix("@")} is empty: it should hold rows such as "0 1 2: 1 0"'
        )
    return rows


def restrictions(command: Command) -> Command:
    for name, what in (
        ("--forbid", "Rule a row out."),
        ("--pin", 'Require a row: "0 1 2: 1 0", or "0 1 2: hide 1".'),
    ):
        command = click.option(
            name,
            multiple=True,
            metavar="ROW|FILE",
            help=what,
            callback=lambda _, __, values: [row for value in values for row in _rows(value)],
        )(command)
    what = "Only strategies that commute with adding 1, or with the game's symmetry."
    return click.option("--symmetry", type=click.Choice(["cyclic"]), help=what)(command)


def output(what: str, required: bool = False) -> Decorator:
    return click.option("-o", "--output", type=PATH, required=required, help=what)


class Chosen(NamedTuple):
    """The game that `--game` and `--set` name."""

    source: str
    settings: Settings


def _choose(game: str | None = None, set: Sequence[str] = ()) -> Chosen | None:
    settings: Settings = {}
    for text in set:
        name, equals, value = text.partition("=")
        if not (equals and game):
            raise SynthError(f"--set {text}: it goes with --game, and is written NAME=VALUE")
        if (name := name.strip()) in settings:
            raise SynthError(f"--set {name} is given twice")
        settings[name] = read_setting(value)
    return Chosen(game, settings) if game else None


game = gathered(
    "chosen",
    {
        "game": {"metavar": "NAME|FILE.py:CLASS", "help": "Play this game, and not Cheney's."},
        "set": {"multiple": True, "metavar": "NAME=VALUE", "help": "An argument of the game."},
    },
    _choose,
)


def require_alone(chosen: Chosen, variant: Settings) -> None:
    for name in variant:
        raise SynthError(f"{flag(name)} is for Cheney's trick: with --game, use --set {name}=...")


def the_game(chosen: Chosen | None, variant: Settings) -> Game:
    if chosen is None:
        return Trick.from_dict(variant)
    require_alone(chosen, variant)
    for name in (name for name, value in chosen.settings.items() if isinstance(value, list)):
        raise SynthError(f"--set {name} is a range, which only `synth limit` takes")
    return synth.load_game(chosen.source, **chosen.settings)


def the_files_game(chosen: Chosen | None, variant: Settings) -> Any:
    """What a file must agree with. It supplies any setting that is left out."""
    if chosen is None:
        return variant
    from synth.files.game_source import game_class

    require_alone(chosen, variant)
    fixed = {name: value for name, value in chosen.settings.items() if not isinstance(value, list)}
    return functools.partial(game_class(chosen.source), **fixed)
