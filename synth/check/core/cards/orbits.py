"""The orbits of a card game's situations, and a pack of a few cards that shows all its plays.

By the theorem of `rules/cards/definition.py`, what holds of one situation on that pack holds of its
whole orbit, in every deck that has the cards.
"""

from synth.check.core.games.moves import UsableMoves
from synth.reading import Json, require
from synth.rules.cards.definition import TemplateGame
from synth.rules.cards.relabellings import Orbits
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.values import from_json


class SmallPack:
    """A card game on the smallest deck, with equal suits, that holds the template of every play."""

    def __init__(self, game: TemplateGame) -> None:
        """Sort the situations into orbits."""
        require(not game.in_order, "claim", "the rules compare cards, so no relabelling keeps them")
        self.game = game
        self.carrying = game.carrying
        self.suits = game.suits
        self.orbits = Orbits(game.carrying)
        for situation in game.situations:
            self.orbits.add(situation)
        self.firsts = [orbit[0] for orbit in self.orbits.templates]
        """One situation of each orbit."""
        values = game.lines() if game.extra else self.firsts
        card_sets = {frozenset(cards_in(value)) for value in values}
        needed = max(self.carrying.smallest_deck_with(cards) for cards in card_sets)
        self.deck = -(-needed // self.suits) * self.suits

    def usable(self, situation: Value) -> UsableMoves:
        """Return the moves of a template whose sights all have a right answer."""
        plays = self.game.plays_of(situation, self.deck)
        return {move: views for move, views in plays.items() if all(views.values())}

    def fits(self, value: Value, deck: int) -> bool:
        """Whether a deck has enough cards of each suit for this value."""
        return deck >= self.deck or self.carrying.smallest_deck_with(cards_in(value)) <= deck

    def situation_in(self, data: Json) -> Value:
        """Read the template of a situation."""
        stated = from_json(data, self.suits)
        is_known = stated in self.orbits.orbit_of
        require(is_known, "hand", f"{stated!r:.200} is no situation's template")
        return stated
