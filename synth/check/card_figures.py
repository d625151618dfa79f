"""Count the slots of a card game, and find what keeps it from having a flow, on its small pack.

A sweep's records state these things beside their certificates. `synth/check/core/cards/flows.py` defines
blocks and slots.
"""

from collections import defaultdict
from functools import cached_property

from synth.check.core.cards.flows import Blocks, Capacities
from synth.check.core.cards.orbits import SmallPack
from synth.check.core.games.moves import UsableMoves, helping_guesses
from synth.check.sizes import OutOfReachError, most_disjoint
from synth.reading import Json
from synth.rules.card_game import DealtGame
from synth.rules.cards.templates import template_of, templates_in_orbit
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.guard.templates import templates_of
from synth.runtime.watch import Watch

MOST_REACHES = 30
"""The largest packing of a block is found by trying every choice of its reaches."""


class CardFigures:
    """The figures of one card game with its deck."""

    def __init__(self, game: DealtGame, watch: Watch) -> None:
        self.game = game
        self.watch = watch
        self.pack = SmallPack(templates_of(game, watch))

    @cached_property
    def _usable(self) -> dict[Value, UsableMoves]:
        """The usable moves of every template of a situation."""
        return {template: self.pack.usable(template) for template in self.pack.orbits.orbit_of}

    @cached_property
    def moves_outside_blocks(self) -> dict[Value, int]:
        """Each move whose sights do not show just one set of cards, with how many sets they show."""
        found = {}
        for moves in self._usable.values():
            for move, sights in moves.items():
                card_sets = {frozenset(cards_in(sight)) for sight in sights}
                if len(card_sets) != 1:
                    found[move] = len(card_sets)
        return found

    @cached_property
    def has_blocks(self) -> bool:
        if self.pack.game.brings_in_cards("sights", "answers"):
            return False
        return not self.moves_outside_blocks

    @cached_property
    def shared_guesses(self) -> set[tuple[Value, Value]]:
        """Each sight and answer of a template that do not fix the situation, if there are blocks."""
        if not self.has_blocks:
            return set()
        suits = self.pack.suits
        shared = set()
        helped: dict[Value, set[Value]] = defaultdict(set)
        template_of_guess = {}
        for situation, moves in self._usable.items():
            self.watch.tick("looking for guesses that help two situations")
            for guess in helping_guesses(moves):
                if not cards_in(situation) <= cards_in(guess):
                    shared.add(guess)
                    continue
                pair = template_of((guess, situation), suits)
                template_of_guess[guess] = pair[0]
                if pair[1] not in helped[pair[0]]:
                    for image, its_situation in templates_in_orbit(pair):
                        helped[image].add(its_situation)
        return shared | {
            guess for guess, template in template_of_guess.items() if len(helped[template]) > 1
        }

    @cached_property
    def _blocks(self) -> Blocks:
        return Blocks(self.pack)

    def slots_of(self, stated_blocks: Json) -> int:
        """Count the slots of the deck, with the packings that a certificate states."""
        packings = [{key: block[key] for key in ("sights", "packing")} for block in stated_blocks]
        return Capacities(self._blocks, self.game.deck, packings, self.watch.tick).slots.total()

    def most_slots(self) -> int:
        """Count the slots of the deck, with a largest packing of each block."""
        blocks = self._blocks
        slots = 0
        for kind, (block, *_) in enumerate(blocks.kinds.templates):
            reaches = [set(reach) for reach in blocks.reaches_in(block)]
            if len(reaches) == 1:
                in_a_block = self.game.guesses
            elif self.game.guesses == 1 and len(reaches) <= MOST_REACHES:
                in_a_block = most_disjoint(reaches)
            else:
                raise OutOfReachError("a table does not state the packings of its blocks")
            slots += in_a_block * blocks.kinds.size(kind, self.game.deck)
        return slots
