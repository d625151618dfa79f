"""Read the pins and the forbidden rows of any listed game, and strike out the moves that they rule out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from synth.errors import SynthError
from synth.files.typed_values import known_value
from synth.model.ranking import Array
from synth.rules.card_game import DealtGame, SomeSituations
from synth.rules.cards.numbered import require_listable
from synth.rules.game import Value
from synth.rules.guard import playing_rules
from synth.rules.guard.templates import templates_of
from synth.rules.narrowed import MoveDemand
from synth.rules.notation import text_of
from synth.rules.values import frozen
from synth.runtime.watch import Watch
from synth.search.general.listing import Listing, list_game
from synth.search.question import Question
from synth.strategies.cards import SYMBOLS, Conventions

COLON = re.compile(r""":(?=(?:[^"']|"[^"]*"|'[^']*')*$)""")
"""A colon that is not inside a string."""


class GameConstraint(NamedTuple):
    """A demand, with the words in which the user gave it."""

    kind: str
    text: str
    demand: MoveDemand


def game_constraints_in(question: Question) -> list[GameConstraint]:
    """Read the pins, and then the forbidden rows."""
    restrictions = question.restrictions
    game = question.game
    has_names = isinstance(game, DealtGame) and game.rules.suits == len(SYMBOLS)
    if isinstance(game, DealtGame) and (restrictions.pin or restrictions.forbid):
        require_listable(templates_of(game, question.watch), game.deck)
    naming = restrictions.conventions if has_names else None
    constraints = []
    for kind, given in (("pin", restrictions.pin), ("forbid", restrictions.forbid)):
        for text in _as_texts(kind, given):
            try:
                demand = _read(kind == "pin", text, question, naming)
            except SynthError as error:
                raise type(error)(f"--{kind} {text.strip()!r:.80}: {error}") from None
            constraints.append(GameConstraint(kind, text.strip(), demand))
    return constraints


def _as_texts(kind: str, given: Any) -> Iterator[str]:
    """From Python, a row may also be a pair of a situation and a move, and the rows a mapping."""
    rows = given.items() if isinstance(given, Mapping) else given
    for row in [given] if isinstance(given, str) else rows:
        if isinstance(row, str):
            yield row
        elif isinstance(row, Sequence) and len(row) == 2:
            yield ": ".join(text_of(frozen(half)) for half in row)
        else:
            raise SynthError(f"{kind}: give a list of pairs of a situation and a move")


def _read(pinned: bool, text: str, question: Question, naming: Conventions | None) -> MoveDemand:
    halves = COLON.split(text)
    if len(halves) != 2:
        raise SynthError('write the situation, a colon and the move, as in "{0, 1, 2}: (1, 0)"')
    game = question.game
    situations = game if isinstance(game, DealtGame) else question.listing.number_of_situation
    situation = known_value(halves[0], situations, naming)
    if situation not in situations:
        raise SynthError(f"{text_of(situation):.80} is no situation of the game")
    own = listing_among(question, [situation])
    rest, says_hide = re.subn(r"(?i)^\s*hide\b(?=\s*\S)", "", halves[1])
    known: list[Value] = own.answers if says_hide else own.moves
    named = known_value(rest, known, naming)
    if named not in known:
        noun = "right answer" if says_hide else "move"
        raise SynthError(f"{text_of(named):.80} is no {noun} in that situation")
    return MoveDemand(pinned, situation, named, bool(says_hide))


def listing_among(question: Question, situations: Sequence[Value]) -> Listing:
    """List just these situations. A card game need not be listed whole for that."""
    if isinstance(question.game, DealtGame):
        return list_game(SomeSituations(question.game, situations), question.watch)
    whole = question.listing
    return whole.part(np.array([whole.number_of_situation[each] for each in situations]))[0]


def allowed_moves(listing: Listing, demands: Sequence[MoveDemand]) -> Array:
    """Return a mask of the listing's moves that no demand rules out."""
    allowed = np.ones(len(listing.move_value), bool)
    with playing_rules(Watch()):
        for demand in demands:
            moves = listing.moves_in(np.array([listing.number_of_situation[demand.situation]]))
            allowed[moves] &= [
                demand.allows(listing.game, move) for _, move in listing.pairs(moves)
            ]
    return allowed
