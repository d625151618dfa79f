"""What the search has found out about a card game. It holds at every deck size, so all decks share it."""

from synth.rules.card_game import DealtGame
from synth.rules.cards.definition import TemplateGame
from synth.rules.cards.numbered import require_situations
from synth.rules.cards.patterns import PatternGame
from synth.rules.guard.templates import templates_of
from synth.runtime.watch import Watch
from synth.search.cards.blocks import Blocks, why_no_blocks, why_no_bound
from synth.search.cards.classes import MergedGame
from synth.search.cards.counting import Weighing, weighings_of
from synth.search.cards.orbits import SmallGame
from synth.search.cards.packings import Packer
from synth.search.cards.shares import Sharing
from synth.search.question import Question

LARGEST_DECK = 10**12
"""A proof may serve every deck, so the search for a limit stops here."""


class Study:
    """Each part is worked out when it is first needed, on the clock of that question."""

    def __init__(self, game: DealtGame, templates: TemplateGame, watch: Watch) -> None:
        self.game = game
        self.templates = templates
        self.packer = Packer(templates.guesses)
        self.small: SmallGame | None = None
        self.blocks: Blocks | None = None
        self.why_no_flow: str | None = "the rules compare cards"
        self.why_no_bound: str | None = self.why_no_flow
        if not templates.in_order:
            self.small = SmallGame(templates, watch)
            self.why_no_flow = why_no_blocks(self.small)
            if templates.brings_in_cards("sights", "answers"):
                self.why_no_flow = "a sight or an answer can bring in any card of the deck"
            self.blocks = None if self.why_no_flow else Blocks(self.small, self.packer, watch)
            self.why_no_bound = self.why_no_flow or why_no_bound(self.small)
        self._merged: MergedGame | None = None
        self._sharing: Sharing | None = None
        self._weighings: list[Weighing] | None = None

    @property
    def patterns(self) -> PatternGame:
        return self.game.patterns(self.templates)

    def merged(self, watch: Watch) -> MergedGame:
        self._merged = self._merged or MergedGame(self.patterns, self.packer, watch)
        return self._merged

    def sharing(self, watch: Watch) -> Sharing:
        self._sharing = self._sharing or Sharing(self.merged(watch))
        return self._sharing

    def weighings(self, watch: Watch) -> list[Weighing]:
        in_order = self.templates.in_order
        self._weighings = self._weighings or weighings_of(self.patterns, in_order, watch)
        return self._weighings


def study_of(question: Question) -> Study:
    game = question.card_game
    templates = templates_of(game, question.watch)
    require_situations(templates, game.deck)
    if "study" not in game.findings:
        game.findings["study"] = Study(game, templates, question.watch)
    study: Study = game.findings["study"]
    return study
