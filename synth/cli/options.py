"""Options that several commands share. Each is a decorator for a command.

Options that belong together reach the command as one argument. For instance `@trick` adds
`--deck`, `--hand` and a flag for every variant, and the command gets those that the user gave as
the dictionary `variant`.
"""

import functools
import os
import re
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import click

import synth
from synth.errors import SynthError
from synth.rules.card_game import CardGame
from synth.rules.game import Game
from synth.rules.trick import OPTIONS, SIZES, Trick
from synth.rules.variants import Option
from synth.runtime.lazy import deferred
from synth.strategies.cards import Conventions
from synth.words import flag, number_range, read_setting

read_whole = deferred("synth.files.disk:read_whole")
game_class = deferred("synth.rules.guard.loading:game_class")

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Settings = dict[str, Any]
"""Keyword arguments, by the names of their flags."""

PATH = click.Path(path_type=Path, readable=False)
MOST_BYTES_OF_ROWS = 64 * 2**20
BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def gathered(
    argument: str, options: dict[str, Settings], build: Callable[..., Any] = dict
) -> Decorator:
    """Add options to a command, and pass them to it as one argument.

    `options` holds the arguments of `click.option` for each name. The command receives
    `build(**given)`, where `given` holds only the options that the user typed.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**arguments: Any) -> Any:
            given = {}
            for name in options:
                value = arguments.pop(name)
                if value is not None and value is not False:
                    given[name] = value
            arguments[argument] = build(**given)
            return command(**arguments)

        decorated: Command = gather
        for name, settings in reversed(options.items()):
            decorated = click.option(flag(name), **settings)(decorated)
        return decorated

    return decorate


# Options that stand alone

as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed = click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Seed for random choices. The same seed gives the same result.",
)
time_limit = click.option(
    "--time-limit", type=float, metavar="SECONDS", help="Stop after SECONDS, and report unknown."
)
partial_csv = click.option(
    "--partial", is_flag=True, help="Read a .csv file as a partial strategy, which may omit hands."
)
orbits = click.option(
    "--orbits", is_flag=True, help="Save one row for each orbit under the strategy's symmetries."
)


def output(help: str, required: bool = False) -> Decorator:
    return click.option("-o", "--output", type=PATH, required=required, help=help)


# One trick


def _flag_for_one_value(option: Option) -> Settings:
    if option.is_number:
        default = "" if option in SIZES else f"  [default: {option.default}]"
        return {"type": int, "metavar": "N", "help": option.help + default}
    if option.choices:
        return {"type": click.Choice(option.choices), "help": option.help}
    if option.default is False:
        return {"is_flag": True, "help": option.help}
    return {"metavar": "TEXT", "help": option.help}


def some_of_trick(*names: str) -> Decorator:
    """Add only the named options of a trick."""
    return gathered("variant", {name: _flag_for_one_value(OPTIONS[name]) for name in names})


trick = some_of_trick(*OPTIONS)


# A grid of tricks, in which an option may be a range (2..5) or a list (row,circle)


def _flag_for_many_values(option: Option) -> Settings:
    help = _flag_for_one_value(option)["help"]
    if option.default is False:
        # The bare flag still means true.
        return {"is_flag": False, "flag_value": "true", "metavar": "[false,true]", "help": help}
    if option.is_number:
        one_value = "N|A..B"
    elif option.choices:
        one_value = "|".join(option.choices)
    else:
        one_value = "TEXT"
    return {"metavar": f"{one_value},...", "help": help}


def _read_grid(**texts: str) -> Settings:
    """Read each option as one value, or as a list if its text has a range or several words."""
    variant = {}
    for name, text in texts.items():
        # `--hide 1,3` is one set of places, so several such sets are written 1,3/2,4.
        names_places = name == "hide" and re.search("[0-9]", text)
        words = text.split("/" if names_places else ",")
        values = [value for word in words for value in _values_of(OPTIONS[name], word.strip())]
        if len(words) > 1 or (".." in text and not names_places):
            variant[name] = list(dict.fromkeys(values))
        else:
            variant[name] = values[0]
    return variant


def _values_of(option: Option, word: str) -> list[Any]:
    """Read one word of a list. Only a range stands for more than one value."""
    if option.is_number:
        return number_range(word, flag(option.name))
    if option.default is False:
        return [option.read(BOOLEANS.get(word.lower(), word))]
    if option.default is None and word == "none":
        return [None]
    return [option.read(word)]


ranged_trick = gathered(
    "variant",
    {name: _flag_for_many_values(option) for name, option in OPTIONS.items()}
    | {"deck": {"metavar": "A..B", "help": "With a card game: decide each of these decks."}},
    _read_grid,
)
printing = gathered(
    "printing",
    {
        "format": {
            "type": click.Choice(["csv", "markdown", "latex", "bfile"]),
            "help": "Print the limits or verdicts in this format. bfile is that of the OEIS.",
        },
        "rows": {"metavar": "OPTION,...", "help": "The options that vary from row to row."},
        "columns": {"metavar": "OPTION", "help": "The option that varies from column to column."},
    },
)


# How cards are named and ordered

_CONVENTIONS: dict[str, Settings] = {
    "first_card": {
        "type": int,
        "metavar": "0|1",
        "help": "Number the cards from 0 or from 1, as typed and in .csv files.",
    },
    "suit_order": {"metavar": "CDHS", "help": "The order of the suits, lowest first."},
    "major": {
        "type": click.Choice(["rank", "suit"]),
        "help": "Sort cards by rank and then suit, or by suit and then rank.",
    },
    "lowest_rank": {"metavar": "A", "help": "The rank that counts as lowest."},
    "suits": {"metavar": "HS", "help": "Use a pack with only these suits, lowest first."},
    "ranks": {"metavar": "7..A", "help": "Use a pack with only these ranks, lowest first."},
    "key_position": {
        "type": int,
        "metavar": "1",
        "help": "For pigeonhole: the place of the key card, which shows the hidden card's suit.",
    },
    "offsets": {
        "metavar": "LMH,...",
        "help": "For pigeonhole: the orders of the low, middle and high card that mean 1, 2, ... "
        "steps from the key card.",
    },
    "subtract": {"is_flag": True, "help": "For pigeonhole: count down from the key card, not up."},
}


def _read_conventions(**given: Any) -> Conventions:
    try:
        return Conventions(**given)
    except ValueError as error:
        raise SynthError(str(error)) from None


conventions = gathered("conventions", _CONVENTIONS, _read_conventions)
pack = gathered("pack", {name: _CONVENTIONS[name] for name in ("suits", "ranks")})


# Restrictions on the strategy


class _RowOfFile(str):
    """A row that knows its file, so that the command will not write over that."""

    path: Path

    def __new__(cls, row: str, path: Path | None = None) -> "_RowOfFile":
        made = super().__new__(cls, row)
        made.path = path or Path()
        return made


def _read_rows(value: str) -> list[str]:
    """Read the value of --pin or --forbid, which is one row or the name of a file of rows.

    A file has one row a line, with comments after #. A leading @ always marks a file.
    """
    is_file = os.path.isfile(value)  # noqa: PTH113 (Path.is_file raises on a long name)
    if not (is_file or value.startswith("@")):
        return [value]
    name = value.removeprefix("@")
    lines = read_whole(Path(name), MOST_BYTES_OF_ROWS).splitlines()
    uncommented = (line.partition("#")[0].strip() for line in lines)
    rows: list[str] = [_RowOfFile(row, Path(name)) for row in uncommented if row]
    if not rows:
        raise SynthError(f'{name} is empty: it should hold rows such as "0 1 2: 1 0"')
    return rows


def _rows_option(name: str, help: str) -> Decorator:
    def read_all(_context: click.Context, _option: object, values: Sequence[str]) -> list[str]:
        return [row for value in values for row in _read_rows(value)]

    return click.option(name, multiple=True, metavar="ROW|FILE", help=help, callback=read_all)


def restrictions(command: Command) -> Command:
    """Add --symmetry, --pin and --forbid."""
    symmetry = click.option(
        "--symmetry",
        type=click.Choice(["cyclic"]),
        help="Allow only strategies that commute with adding 1 to every card, or with the "
        "symmetry that a game declares.",
    )
    pin = _rows_option(
        "--pin",
        'Require a row of the table: "0 1 2: 1 0" shows that hand as 1 0, and "0 1 2: hide 1" '
        "hides its card 1. A file holds one row a line.",
    )
    forbid = _rows_option("--forbid", "Rule out a row, written as for --pin.")
    return symmetry(pin(forbid(command)))


# A game other than Cheney's trick


class ChosenGame(NamedTuple):
    """What `--game` and `--set` say. A setting that was typed as a range is a list."""

    source: str
    settings: Settings


class AllowedGames(NamedTuple):
    """What `verify` may run: each `--game`, and the files under `--games`."""

    sources: Sequence[str]
    folder: Path | None
    settings: Settings


def _read_settings(texts: Sequence[str], has_game: bool) -> Settings:
    settings: Settings = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not (equals and has_game):
            raise SynthError(f"--set {text}: it goes with --game, and is written NAME=VALUE")
        name = name.strip()
        if name in settings:
            raise SynthError(f"--set {name} is given twice")
        settings[name] = read_setting(value)
    return settings


def _read_game(game: Sequence[str] = (), set: Sequence[str] = ()) -> ChosenGame | None:
    if len(game) > 1:
        raise SynthError("--game is given twice, and only verify takes several")
    settings = _read_settings(set, bool(game))
    return ChosenGame(game[0], settings) if game else None


def _read_games(
    game: Sequence[str] = (), games: Path | None = None, set: Sequence[str] = ()
) -> AllowedGames:
    return AllowedGames(game, games, _read_settings(set, bool(game or games)))


_GAME: dict[str, Settings] = {
    "game": {
        "multiple": True,
        "metavar": "NAME|FILE.py:CLASS",
        "help": "Play another game than Cheney's: one from `synth games`, or your own class.",
    },
    "set": {
        "multiple": True,
        "metavar": "NAME=VALUE",
        "help": "Give an argument to the class of --game. Repeat it for each argument.",
    },
}
_GAMES: Settings = {
    "type": PATH,
    "metavar": "FOLDER",
    "help": "Let any game in this folder be run. --game may be repeated too.",
}
game = gathered("chosen", _GAME, _read_game)
games = gathered("allowed", _GAME | {"games": _GAMES}, _read_games)


def settings_of_game(chosen: ChosenGame, variant: Settings) -> Settings:
    """Return the settings of --game. Of the options of Cheney's trick, a card game takes --deck."""
    if not variant and not any(map(_lists_numbers, chosen.settings.values())):
        return chosen.settings
    is_card_game = issubclass(game_class(chosen.source), CardGame)
    for name in variant:
        if name != "deck" or not is_card_game:
            raise SynthError(
                f"{flag(name)} is for Cheney's trick: with --game, use --set {name}=..."
            )
        if name in chosen.settings:
            raise SynthError("the deck is given twice: by --deck, and by --set")
    settings = variant | chosen.settings
    for name, value in chosen.settings.items():
        if is_card_game and _lists_numbers(value):  # Any other game gets such a list as text.
            ranges = [number_range(word, f"--set {name}") for word in value.split(",")]
            settings[name] = list(dict.fromkeys(chain.from_iterable(ranges)))
    return settings


def _lists_numbers(setting: object) -> bool:
    """Whether this is a text such as 2,4 or 1..3,7."""
    if not isinstance(setting, str) or "," not in setting:
        return False
    return all(re.fullmatch(r" *[0-9]+(\.\.[0-9]+)? *", word) for word in setting.split(","))


def game_to_play(chosen: ChosenGame | None, variant: Settings) -> Game:
    """Build the one game that the options describe."""
    if chosen is None:
        return Trick.from_dict(variant)
    settings = settings_of_game(chosen, variant)
    for name, value in settings.items():
        if isinstance(value, list):
            raise SynthError(f"--set {name} is a range, which only `synth limit` takes")
    return synth.load_game(chosen.source, **settings)


def game_expected_in_file(chosen: ChosenGame | None, variant: Settings) -> Any:
    """Describe the game that a file must be about, leaving open what the user did not give.

    This is some options of a trick, or a game's class with some arguments bound. The file
    supplies the rest.
    """
    if chosen is None:
        return variant
    settings = settings_of_game(chosen, variant)
    fixed = {name: value for name, value in settings.items() if not isinstance(value, list)}
    return functools.partial(game_class(chosen.source), **fixed)
