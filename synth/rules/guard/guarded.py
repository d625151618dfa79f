"""A game whose rules are checked on every call, and the checked list of its situations."""

from collections import Counter
from collections.abc import Iterator

from synth.errors import NoGameError
from synth.rules.game import Game, Size, Value, takes_move
from synth.rules.guard.calls import MOST_BYTES, ask, require_few_situations, users_code
from synth.rules.guard.mistakes import mistake
from synth.rules.guard.trick_size import size_of
from synth.rules.loading import require_rules
from synth.rules.mistakes import brief
from synth.rules.notation import in_order
from synth.rules.trick import as_trick
from synth.runtime.watch import Watch


def known_size(game: Game) -> Size | None:
    """The game's size, if that can be told without playing it, as it can for a trick."""
    if isinstance(game, GuardedGame):
        return game.size
    trick = as_trick(game)
    return None if trick is None else size_of(trick)


def situations_of(game: Game, watch: Watch) -> list[Value]:
    """List the game's situations, and see that there are some and that none comes twice."""
    require_rules(game)
    if size := known_size(game):
        require_few_situations(size)
    watch.tick("listing the situations")
    with users_code(watch, MOST_BYTES):
        situations = ask(game, "situations")
        if len(set(situations)) < len(situations):
            [(twice, _)] = Counter(situations).most_common(1)
            raise mistake(game, "situations", (), f"lists {brief(twice)} twice")
    if not situations:
        raise NoGameError(str(mistake(game, "situations", (), "gives none")))
    return situations


class GuardedGame(Game):
    """The same game, but it raises if a rule gives what is no value, or changes when asked again.

    A caller that has already run `situations_of` may pass the `situations` in.
    """

    def __init__(self, game: Game, watch: Watch, situations: list[Value] | None = None) -> None:
        self.game = game
        self.watch = watch
        self._situations = situations
        self._sorts = False
        # A trick's situations need no checking, and it may be a giant, so they are not listed yet.
        self.size = known_size(game)
        if self.size is None:
            self.listed_situations()
        self.guesses = game.guesses
        self._takes_move = takes_move(game)

    def listed_situations(self) -> list[Value]:
        if not self._situations:
            self._situations = situations_of(self.game, self.watch)
        return self._situations

    def situations(self) -> Iterator[Value]:
        total = self.size.situations if self.size else len(self.listed_situations())
        for done, situation in enumerate(self._situations or self.game.situations()):
            self.watch.tick("playing the game", done, total)
            yield situation

    def sorted(self) -> "GuardedGame":
        """Make every rule give each value once, in an order that is the same in every process."""
        self._situations = in_order(self.listed_situations())
        self._sorts = True
        return self

    def _ask(self, rule: str, *given: Value) -> list[Value]:
        values = ask(self.game, rule, *given)
        if set(values) != set(ask(self.game, rule, *given)):
            raise mistake(self.game, rule, given, "changes from one call to the next")
        if self._sorts and len(values) > 1:
            return in_order(values)
        return values

    def moves(self, situation: Value) -> list[Value]:
        return self._ask("moves", situation)

    def sights(self, situation: Value, move: Value) -> list[Value]:
        return self._ask("sights", situation, move)

    def answers(self, situation: Value, sight: Value, move: Value) -> list[Value]:  # type: ignore[override]
        if self._takes_move:
            return self._ask("answers", situation, sight, move)
        return self._ask("answers", situation, sight)
