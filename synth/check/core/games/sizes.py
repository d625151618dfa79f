"""Count the sights of a game, for a result that states them."""

import contextlib
from typing import Any

from synth.check.core.context import Context
from synth.check.core.subjects import Subject
from synth.errors import TooLargeError
from synth.reading import Json, stop_past
from synth.rules.game import Game, Value, defines

MOST_SIGHTS_COUNTED = 50_000
"""Past so many calls of a game's own `sights`, counting would take as long as the search."""


def sizes_of(
    subject: Subject, hands: int, context: Context, sights: set[Value] | None = None
) -> Json:
    """Give the sizes for a claim that is proved by playing the game's own rules."""
    has_formula = subject.claim("unknown", hands=hands).displays is not None
    if has_formula or context.asked is None:
        return {"hands": hands}
    displays = count_sights(subject, context) if sights is None else len(sights)
    return {"hands": hands, "displays": displays, "is_matching": False}


def sees_the_move(rules: Any) -> bool:
    """Say whether the one sight of each move is the move itself."""
    return isinstance(rules, Game) and not defines(rules, "sights")


def count_sights(subject: Any, context: Context) -> int | None:
    """Count all that the magician may see, after any move."""
    if subject.kind == "cards":
        return int(subject.count_sights())
    rules = subject.as_game(context)
    are_moves = sees_the_move(rules)
    seen: set[Value] = set()
    work = 0
    with contextlib.suppress(TooLargeError), context.playing(rules) as game:
        for situation in game.situations():
            if are_moves:
                seen.update(game.moves(situation))
                continue
            for move in game.moves(situation):
                sights = list(game.sights(situation, move))
                seen.update(sights)
                work += 1 + len(sights)
                stop_past(work, MOST_SIGHTS_COUNTED, "moves and sights")
        return len(seen)
    return None
