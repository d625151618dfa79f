"""A card game up to relabelling, which is any permutation of the cards within their suits.

A value is its template laid on a set of cards, and the *counts* of that set say how many cards of each
suit it has. An orbit is a list of templates, which all have the same counts.

The checker counts all this again for itself.
"""

from collections.abc import Iterable
from functools import cached_property
from math import comb, prod

from synth.rules.cards.definition import TemplateGame
from synth.rules.cards.relabellings import templates_in_orbit
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.runtime.watch import Watch

Counts = tuple[int, ...]
Views = dict[Value, list[Value]]
"""The sights of one move, each with its right answers."""


def _in_a_fixed_order(values: Iterable[Value]) -> list[Value]:
    """Sort what a rule gave, since the order of a set that holds strings changes from run to run."""
    listed = list(values)
    return in_order(listed) if len(listed) > 1 else listed


class SmallGame:
    """The orbits of a card game's situations, and their moves, on a pack that shows them all."""

    def __init__(self, templates: TemplateGame, watch: Watch) -> None:
        self.suits = templates.suits
        self.guesses = templates.guesses
        self._templates = templates
        self._moves: dict[Value, dict[Value, Views]] = {}
        self.orbits: list[list[Value]] = []
        watch.tick("sorting the situations into orbits")
        seen = set()
        for situation in templates.situations:
            if situation not in seen:
                self.orbits.append(list(templates_in_orbit(situation)))
                seen.update(self.orbits[-1])
        self.firsts = [orbit[0] for orbit in self.orbits]
        """One situation of each orbit."""
        plays = templates.lines() if templates.extra else self.firsts
        self.pack = self.suits * max(max(self.counts(play)) for play in plays)
        """The number of cards in the pack."""

    def moves(self, situation: Value, deck: int | None = None) -> dict[Value, Views]:
        """Return the usable moves of a template, or those of them for which a deck has the cards."""
        if situation not in self._moves:
            plays = self._templates.plays_of(situation, self.pack)
            self._moves[situation] = {
                move: {
                    sight: _in_a_fixed_order(plays[move][sight])
                    for sight in _in_a_fixed_order(plays[move])
                }
                for move in _in_a_fixed_order(plays)
                if all(plays[move].values())
            }
        moves = self._moves[situation]
        if deck is None or deck >= self.pack:
            return moves
        return {
            move: views
            for move, views in moves.items()
            if self.card_sets(self.counts((situation, move)), deck)
        }

    def counts(self, value: Value) -> Counts:
        suits = [card.suit for card in cards_in(value)]
        return tuple(map(suits.count, range(self.suits)))

    def template(self, value: Value) -> Value:
        return self._templates.carrying.template_of(value)

    # Counting at a deck.

    def suit_sizes(self, deck: int) -> list[int]:
        whole_rounds, left_over = divmod(deck, self.suits)
        return [whole_rounds + (suit < left_over) for suit in range(self.suits)]

    def card_sets(self, counts: Counts, deck: int) -> int:
        """Count the sets of cards in a deck that have these counts."""
        return prod(map(comb, self.suit_sizes(deck), counts))

    @cached_property
    def _counts_of_orbits(self) -> list[Counts]:
        return list(map(self.counts, self.firsts))

    def orbit_sizes(self, deck: int) -> list[int]:
        """Count the situations of each orbit in a deck."""
        pairs = zip(self.orbits, self._counts_of_orbits, strict=True)
        return [len(orbit) * self.card_sets(counts, deck) for orbit, counts in pairs]
