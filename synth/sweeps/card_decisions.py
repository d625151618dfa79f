"""Rebuild the result of `solve` or `prove` on a card game, whose deck may be too large to list."""

from functools import cached_property
from typing import Any

from synth.check.card_figures import CardFigures
from synth.check.claims import Computed, Figures, OneOf
from synth.files.documents import Json
from synth.rules.card_game import DealtGame
from synth.rules.values import text_of
from synth.sweeps.decisions import ProvedGame
from synth.words import plural


class ProvedCardGame(ProvedGame):
    """A card game with its deck. Its figures come from the small pack, unless it was listed."""

    game: DealtGame

    @cached_property
    def _on_pack(self) -> CardFigures:
        return CardFigures(self.game, self.watch)

    @property
    def is_on_orbits(self) -> bool:
        """Whether the certificate is a flow, a violator or a magician that needs no listing."""
        return bool(self.certificate.keys() & {"orbits", "commuting"})

    @property
    def _may_be_by_templates(self) -> bool:
        """Whether the evidence is a table that `solve` may have laid out from the small pack."""
        is_plain_table = "table" in self.certificate and not self.options.get("symmetry")
        if self.command != "solve" or not is_plain_table:
            return False
        return not self._on_pack.pack.game.brings_in_cards("moves", "sights", "answers")

    def result(self, about: Json, unchecked: list[str]) -> Json:
        result = super().result(about, unchecked)
        if self._may_be_by_templates:
            result["displays"] = self._displays_beside_a_table()
        return result

    def _displays_beside_a_table(self) -> OneOf:
        """A table does not show which method found it, and each counts the displays in its own way.

        A flow counts its slots, and the general methods the sights. A commuting magician, which is
        tried only where a flow bounds nothing, counts none.
        """
        on_pack = self._on_pack
        counts: list[Any] = []
        if not on_pack.has_blocks or on_pack.shared_guesses:
            counts.append(None)
        if on_pack.has_blocks:
            counts.append(Computed(on_pack.most_slots))
        return OneOf((*counts, Computed(lambda: self.displays)))

    @cached_property
    def hands(self) -> int:
        return self._on_pack.pack.game.count_situations(self.game.deck)

    @cached_property
    def displays(self) -> int | None:
        if "orbits" in self.certificate:
            return self._on_pack.slots_of(self.certificate["orbits"]["blocks"])
        return None if self.is_on_orbits else super().displays

    @cached_property
    def served(self) -> int | None:
        if not self.is_on_orbits or "served" in self.certificate:
            return super().served
        stands_in_for_a_table = self.command == "solve" and self.verdict == "possible"
        return self.hands if stands_in_for_a_table else None

    def is_tight(self) -> bool:
        return self.is_on_orbits and self.hands == self.displays

    def _add_sizes(self, figures: Figures) -> None:
        figures.add("deck", self.game.deck)
        figures.add("cards", self.game.deck)
        super()._add_sizes(figures)
        if "commuting" in self.certificate:
            rows = len(self.certificate["commuting"])
            figures.quotations.append(f"answers to {plural(rows, 'sight')}")
        if "orbits" not in self.certificate:
            figures.quotations += self._why_there_is_no_flow()

    def _add_displays(self, figures: Figures) -> None:
        # The explanation of such a table has no use for them, and listing the game takes long.
        if not self._may_be_by_templates:
            super()._add_displays(figures)

    def _why_there_is_no_flow(self) -> list[str]:
        """Word each true reason that names a value, since the cards in it are written as numbers."""
        reasons = []
        for move, card_sets in self._on_pack.moves_outside_blocks.items():
            if card_sets:
                reasons.append(f"the sights of the move {text_of(move):.100} show different cards")
            else:
                reasons.append(f"the move {text_of(move):.100} has no sight")
        for guess in self._on_pack.shared_guesses:
            sight, answer = (f"{text_of(value):.100}" for value in guess)
            reasons.append(f"the sight {sight} and the answer {answer} do not fix the situation")
        return reasons
