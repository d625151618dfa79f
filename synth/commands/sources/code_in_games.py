"""The table that a known construction, or a user's code, gives when it plays any game."""

from synth.commands.sources.performers import KnownPerformers, UsersPerformers
from synth.commands.sources.played_code import table_played
from synth.errors import SynthError
from synth.model.constructions import KnownStrategy
from synth.model.strategy import GameStrategy
from synth.rules.card_game import DealtGame
from synth.rules.cards.tokens import Card
from synth.rules.game import Game, Value
from synth.rules.guard import situations_of
from synth.rules.guard.templates import templates_of
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.strategies import FACE_DOWN
from synth.strategies.cards import Conventions

MOST_CARDS_IN_A_HAND = 12


def construction_for(
    name: str, game: Game, conventions: Conventions, watch: Watch
) -> KnownStrategy:
    """Return the construction for the game's deck and hand, or say why the game has none."""
    situations: list[Value]
    if isinstance(game, DealtGame):
        situations, kind = list(templates_of(game, watch).situations), Card
    else:
        situations, kind = situations_of(game, watch), int  # type: ignore[assignment]
    shapes = {(type(each), len(each)) if _is_a_hand(each, kind) else None for each in situations}
    shape = shapes.pop()
    is_in_a_row = shape and kind is Card and shape[0] is tuple
    if shapes or not shape or is_in_a_row or not 2 <= shape[1] <= MOST_CARDS_IN_A_HAND:
        raise SynthError(
            f"{name} needs a game whose situations are all hands of equally many cards"
        )
    deck = game.deck if isinstance(game, DealtGame) else 1 + max(map(max, situations))
    return KnownStrategy(name, Trick(deck, shape[1], face_down=name in FACE_DOWN), conventions)


def _is_a_hand(value: Value, kind: type) -> bool:
    if not isinstance(value, tuple | frozenset) or len(set(value)) < len(value):
        return False
    return all(type(card) is kind and (kind is Card or card >= 0) for card in value)  # type: ignore[operator]


def table_of_construction(
    name: str, game: Game, conventions: Conventions, watch: Watch, lenient: bool
) -> GameStrategy:
    construction = construction_for(name, game, conventions, watch)
    table = table_played(game, KnownPerformers(construction), watch, lenient)
    table.reach = construction.reach
    return table


def table_of_code(source: object, game: Game, watch: Watch, lenient: bool) -> GameStrategy:
    performers = UsersPerformers(source, game, watch)
    if performers.has_magician and not performers.is_isolated:
        raise SynthError(
            "on this system the decoder could read the encoder's notes: give it as FILE.py:OBJECT"
        )
    return table_played(game, performers, watch, lenient)
