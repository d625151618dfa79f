"""Ask the rules of a card game about its templates, under guard."""

from synth.rules.card_game import DealtGame
from synth.rules.cards.definition import TemplateGame
from synth.rules.guard.calls import playing_rules, renew_allowance
from synth.rules.loading import require_rules
from synth.runtime.watch import Watch


def templates_of(game: DealtGame, watch: Watch) -> TemplateGame:
    """Return what defines the game at every deck size."""

    def tick(doing: str, done: int, total: int) -> None:
        renew_allowance()
        watch.tick(doing, done, total)

    if "templates" in game.findings:  # Setting the guard up would take longer than this.
        return game.templates(tick)
    require_rules(game.rules)
    with playing_rules(watch):
        return game.templates(tick)
