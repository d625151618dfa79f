"""Ask the rules of a card game about its templates, under guard, and once for all its decks."""

from synth.errors import NoGameError, SynthError, TooLargeError
from synth.rules.card_game import DealtGame
from synth.rules.cards.definition import NoSituationError, TemplateGame
from synth.rules.guard import MOST_VALUES, mistake, playing_rules, renew_allowance, require_rules
from synth.rules.mistakes import RuleError
from synth.runtime.watch import Watch
from synth.words import roughly


def templates_of(game: DealtGame, watch: Watch) -> TemplateGame:
    """Return what defines the game at every deck size."""

    def tick(doing: str, done: int, total: int) -> None:
        renew_allowance()
        watch.tick(doing, done, total)

    if "templates" not in game.findings:
        require_rules(game.rules)
        with playing_rules(watch):
            try:
                game.findings["templates"] = TemplateGame(game.rules, tick)
            except NoSituationError as error:
                raise NoGameError(str(error)) from None
            except RuleError as error:
                raise SynthError(str(error)) from None
            except OverflowError as error:
                raise TooLargeError(str(error)) from None
    templates: TemplateGame = game.findings["templates"]
    return templates


def require_situations(game: DealtGame, watch: Watch) -> None:
    """Refuse a deck that is too small to hold any situation."""
    if game.deck < templates_of(game, watch).smallest_deck():
        raise NoGameError(str(mistake(game, "situations", (), "gives none")))


def require_listable(game: DealtGame, watch: Watch) -> None:
    """Refuse to list a card game that is too large. Its size is known without trying."""
    require_situations(game, watch)
    situations = templates_of(game, watch).count_situations(game.deck)
    if situations > MOST_VALUES:
        raise TooLargeError(
            f"too large: the game has {roughly(situations)} situations to list, "
            f"and the most is {MOST_VALUES:,}"
        )
    if game.deck > MOST_VALUES:
        raise TooLargeError(f"too large: a deck of over {MOST_VALUES:,} cards cannot be listed")
