"""The title of a sweep whose file gives none. It says what the cells ask."""

from collections.abc import Sequence
from typing import Any

from synth.files.sweep_records import Cell
from synth.printing.definitions import option_among_others
from synth.printing.pivot import as_word
from synth.rules.trick import DEFAULTS

SUBJECTS = {
    "limit": "largest decks",
    "solve": "strategies",
    "prove": "verdicts",
    "count": "numbers of strategies",
    "compare": "comparisons of strategies",
}
MOST_LISTED = 4
"""The most values of one option that a title lists."""
LONGEST_TITLE = 160
"""A title that would be longer names the options, and leaves out their values."""


def title_for(cells: Sequence[Cell]) -> str:
    """Say what is asked, of which games, and for which options.

    >>> title_for([Cell("limit", {"hand": hand, "copies": 2}, None) for hand in (3, 4, 5)])
    "Largest decks for Cheney's trick: hand 3 to 5; copies 2"
    """
    subjects = _listed([_subject(cell) for cell in cells])
    games = _listed([_game(cell) for cell in cells])
    asked = f"{subjects.capitalize()} for {games}"

    values: dict[str, list[Any]] = {}
    for cell in cells:
        for name, value in _options(cell).items():
            values.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    if not values:
        return asked
    of_games = {name for cell in cells if cell.is_of_a_game for name in _options(cell)}
    stated = "; ".join(_in_words(name, taken, name in of_games) for name, taken in values.items())
    title = f"{asked}: {stated}"
    return title if len(title) <= LONGEST_TITLE else f"{asked}, by {_listed(list(values))}"


def _subject(cell: Cell) -> str:
    settings = cell.options.get("set", {})
    if cell.command == "limit" and any(isinstance(value, list) for value in settings.values()):
        return SUBJECTS["prove"]
    return SUBJECTS[cell.command]


def _game(cell: Cell) -> str:
    return str(cell.options["game"]).rpartition(":")[2] if cell.is_of_a_game else "Cheney's trick"


def _options(cell: Cell) -> dict[str, Any]:
    """Give the options that say what is asked. A game's settings keep their author's spelling."""
    options = {
        name.replace("_", " "): value
        for name, value in cell.options.items()
        if name not in ("game", "set", "seed")
    }
    return {**cell.options.get("set", {}), **options}


def _in_words(name: str, taken: list[Any], is_of_a_game: bool) -> str:
    """A trick's option that has its default is put into words, and so are its other values."""
    option = name.replace(" ", "_")
    values = list(dict.fromkeys(taken))
    if is_of_a_game or option not in DEFAULTS or DEFAULTS[option] not in values:
        return f"{name} {_span(taken)}"
    others = [value for value in values if value != DEFAULTS[option]]
    rest = [option_among_others(option, others[0])] if others else []
    if len(others) > 1:
        rest = [f"{name} {_span(others)}"]
    return " or ".join([option_among_others(option, DEFAULTS[option]), *rest])


def _span(taken: list[Any]) -> str:
    values = list(dict.fromkeys(taken))
    if all(type(value) is int for value in values):
        values.sort()
        has_no_gap = values[-1] - values[0] == len(values) - 1
        if has_no_gap and len(values) > 2:
            return f"{values[0]} to {values[-1]}"
    words = list(map(as_word, values))
    if len(words) > MOST_LISTED:
        words = [*words[:2], "...", words[-1]]
    return ", ".join(words)


def _listed(words: list[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} and {last}" if others else last
