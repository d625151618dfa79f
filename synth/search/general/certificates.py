"""The certificates that refute any Game. The checker holds them against the game's own rules."""

from dataclasses import dataclass
from typing import cast

from synth.check.core.games.crowds import needs_of
from synth.model.certificate import Certificate, HallViolator, Keys, SolversProof, Violator
from synth.rules.game import Game, Value
from synth.rules.narrowed import NarrowedGame
from synth.rules.values import to_json
from synth.search.general.bounds_in_words import MOST_CLASSED_SITUATIONS, say_what_classes_need
from synth.words import plural, spell


@dataclass(frozen=True, kw_only=True)
class CrowdedSituations(HallViolator):
    """Some situations, listed one by one, need more guesses than their sights allow."""

    situations: list[Value]
    needs: int
    """The guesses that they need. In a matching that is one each, and this is Hall's condition."""
    sights_of_game: int

    def evidence(self) -> Keys:
        violator = Violator(**self.size(), situations=list(map(to_json, self.situations)))
        return {"general": True, "violator": violator}

    def size(self) -> Keys:
        return {**super().size(), "needs": self.needs}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        if self.needs == self.hands:
            return super().explain(game, situations)
        if self.hands <= MOST_CLASSED_SITUATIONS:
            has_all_sights = self.displays == game.guesses * self.sights_of_game
            is_whole_game = has_all_sights and self.hands == situations
            needs = needs_of(game, self.situations)
            return [say_what_classes_need(needs, game.guesses, is_whole_game)]
        return [
            f"By counting: {plural(self.hands, 'situation')} need at least {spell(self.needs)} "
            f"answers to be given between them, and their sights allow only {spell(self.displays)}."
        ]


@dataclass(frozen=True, kw_only=True)
class FormulaProof(SolversProof):
    """CaDiCaL's refutation of the formula that docs/formats.md gives for any game."""

    def evidence(self) -> Keys:
        return {"general": True, **super().evidence()}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        return ["CaDiCaL refuted the game's formula, with a DRAT proof."]


@dataclass(frozen=True, kw_only=True)
class RefutedPiece(Certificate):
    """Some situations alone have no strategy, as the `inner` certificate shows."""

    among: list[Value]
    inner: Certificate
    claim = "impossible"

    def evidence(self) -> Keys:
        return {**self.inner.evidence(), "among": list(map(to_json, self.among))}

    def explain(self, game: Game, situations: int | None) -> list[str]:
        piece = f"a piece of {plural(len(self.among), 'situation')}"
        first = f"It is enough to refute {piece}, and what follows is about those alone."
        return [first, *self.inner.explain(game, len(self.among))]

    def grounds(self, sentences: list[str]) -> str:
        return f"{sentences[0]} {self.inner.grounds(sentences[1:])}"

    def explain_in_full(self, game: Game) -> list[str]:
        return self.inner.explain_in_full(cast(Game, NarrowedGame(game, set(self.among))))
