"""The one form of every game, and the three verdicts on it.

The audience decides a situation, and the assistant makes a move. The magician gets a sight of that
move, and gives an answer. The four methods of Game that list these are its rules.
"""

import enum
import inspect
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

Value = Any
"""None, an integer, a string, or a tuple or frozenset of values."""
MOST_VALUES = 10**7
"""The most that one call of a rule may give."""


class Size(NamedTuple):
    """An estimate of how large a game is."""

    situations: int
    moves: int
    """The moves of one situation."""
    sights: int
    """The sights of one move."""


class Game:
    """Subclass this, and write `situations`, `moves` and `answers`.

    A strategy gives each situation a move, and each sight up to `guesses` answers, so that every
    sight of every chosen move gets a right one.

    >>> class Parity(Game):
    ...     def situations(self):
    ...         return range(4)
    ...     def moves(self, situation):
    ...         return ["nod", "wink"]
    ...     def answers(self, situation, sight):
    ...         return [situation % 2]
    >>> import synth
    >>> synth.solve(Parity()).served
    4
    """

    guesses: int = 1
    """How many answers the magician may give."""

    # A slot, so that `vars(game)` holds only the game's own attributes.
    __slots__ = ("__dict__", "__weakref__", "_arguments", "_set_from_outside")

    def __new__(cls, /, *arguments: Any, **named: Any) -> Self:
        game = super().__new__(cls)
        # Kept so that results and files can say which game they are about.
        object.__setattr__(game, "_arguments", (arguments, named))
        return game

    def __init__(self) -> None:
        """A subclass may take arguments. On the command line they come from `--set`."""

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            """Note what is set by other code than the game's own, since its arguments name it."""
            caller = sys._getframe(1)
            first_argument = caller.f_code.co_varnames[: min(caller.f_code.co_argcount, 1)]
            is_method = caller.f_code.co_qualname != caller.f_code.co_name
            if not (
                is_method and any(caller.f_locals.get(each) is self for each in first_argument)
            ):
                names = names_set_from_outside(self) | {name}
                object.__setattr__(self, "_set_from_outside", names)
            object.__setattr__(self, name, value)

    # A copy, or a game that is sent to another process, gets its arguments back through `__new__`.

    def __getnewargs_ex__(self) -> Any:
        return self._arguments  # type: ignore[attr-defined]

    def __getstate__(self) -> object:
        _, slots = cast(tuple[object, dict[str, Any]], object.__getstate__(self))
        del slots["_arguments"]
        return (vars(self), slots) if slots else vars(self)

    def situations(self) -> Iterable[Value]:
        """All that the audience may decide."""
        raise NotImplementedError

    def moves(self, situation: Value) -> Iterable[Value]:
        """All that the assistant may do."""
        raise NotImplementedError

    def sights(self, situation: Value, move: Value) -> Iterable[Value]:
        """All that the magician may then see. The audience picks one."""
        return (move,)

    def answers(self, situation: Value, sight: Value) -> Iterable[Value]:
        """The answers that count as right.

        If they depend on what the assistant did, and the sight does not show that, write this
        method as `answers(self, situation, sight, move)`.
        """
        raise NotImplementedError

    def symmetry(self, card: int) -> int:
        """Optional: a permutation of the integers inside values that leaves the rules as they are."""
        raise NotImplementedError


def names_set_from_outside(game: Game) -> frozenset[str]:
    """The attributes that were assigned by other code than the game's own methods."""
    try:
        return cast(frozenset[str], object.__getattribute__(game, "_set_from_outside"))
    except AttributeError:
        return frozenset()


def takes_move(game: Game) -> bool:
    """Whether the game's `answers` has the second form, which is given the move.

    It has if it cannot do without a third argument, or if that argument is called `move`.
    """
    parameters = inspect.signature(game.answers).parameters.values()
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    if len(positional) < 3:
        return False
    third = positional[2]
    return third.name == "move" or third.default is third.empty


def answers_by_move(game: Game) -> Callable[[Value, Value, Value], Iterable[Value]]:
    """The game's `answers` as a function of situation, sight and move, whichever form it has."""
    answers: Callable[..., Iterable[Value]] = game.answers
    if takes_move(game):
        return answers
    return lambda situation, sight, move: answers(situation, sight)


def defines(game: Game, member: str) -> bool:
    """Whether the game has its own version of one of Game's methods."""
    return getattr(getattr(game, member), "__func__", None) is not getattr(Game, member)


class Verdict(enum.StrEnum):
    """Whether a strategy exists.

    It may be unknown, so it has no truth value: compare it with a member, or with its name.
    """

    POSSIBLE = "possible"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"

    def __bool__(self) -> bool:
        raise TypeError("a verdict may be unknown, so compare it: verdict == 'possible'")

    @property
    def exit_status(self) -> int:
        return {"possible": 0, "impossible": 1, "unknown": 3}[self.value]
