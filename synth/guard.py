"""Run a Game's rules: refuse giants, and turn mistakes into messages that name the line or value."""

import contextlib
import inspect
import reprlib
import sys
import sysconfig
import traceback
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from synth.errors import NoGameError, OutOfTimeError, SynthError, TooLargeError
from synth.game import Game, Size, Value, defines, known_size, takes_move
from synth.runtime.allowance import Allowance
from synth.runtime.machine import capped_memory
from synth.runtime.watch import Watch
from synth.values import KINDS, are_values, in_order, text_of
from synth.words import spell, spell_bytes

MOST_VALUES = 10**7
"""The most that one call of a rule may give."""
MOST_ENTRIES = 2 * 10**8
"""The most moves, sights and answers that are listed or played in all."""
SAMPLE_MARGIN = 4
"""A sample may be heavier than the game, so it must exceed a limit so many times over."""
SAMPLED_SITUATIONS = 30
FEWEST_SAMPLED = 3
SAMPLED_MOVES = 3
SAMPLED_VALUES = 10**5
"""A sample stops early once the rules have given so many values."""
MOST_BYTES = 2 << 30
"""What listing the situations may take. `product` fills that before it gives its first item."""
MOST_BYTES_A_CALL = 512 << 20
"""What one call of any other rule may take."""
_ALLOWANCE = Allowance()
_LIBRARIES = (
    str(Path(__file__).parent),
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
)


@contextlib.contextmanager
def users_code(watch: Watch, most_bytes: int | None = None) -> Iterator[None]:
    """Stop the code within at the time limit or before memory runs out, and explain its errors."""
    try:
        with contextlib.redirect_stdout(sys.stderr), capped_memory(most_bytes), watch.alarm():
            yield
    except (SynthError, OutOfTimeError):
        raise
    except MemoryError as error:
        place = _place_of(error)
        traceback.clear_frames(error.__traceback__)
        raise TooLargeError(f"too large: {place}the game {_outgrows(most_bytes)}") from None
    except (Exception, SystemExit) as error:
        raise SynthError(f"{_place_of(error)}{type(error).__name__}: {error}") from None


@contextlib.contextmanager
def playing_rules(watch: Watch) -> Iterator[None]:
    """`users_code` for a long run of calls, each of which may take only so much memory."""
    with users_code(watch):
        try:
            with _ALLOWANCE.of(MOST_BYTES_A_CALL):
                yield
        except MemoryError as error:
            place = _place_of(error)
            traceback.clear_frames(error.__traceback__)
            raise TooLargeError(f"too large: {place}the game {_outgrows_in_a_call()}") from None


def renew_allowance() -> None:
    """Tell `playing_rules` that the memory taken so far belongs to calls that have ended."""
    _ALLOWANCE.renew()


def _outgrows(most_bytes: int | None) -> str:
    most = spell_bytes(most_bytes) if most_bytes else "three quarters of what is free"
    return f"outgrows the memory set aside for it: {most}"


def _outgrows_in_a_call() -> str:
    return f"{_outgrows(MOST_BYTES_A_CALL)} for one call, and three quarters of what is free in all"


def _place_of(error: BaseException) -> str:
    """The last line of the user's own code, and the values that the rule was given."""
    frames = [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith((*_LIBRARIES, "<frozen"))
        or Path(frame.f_code.co_filename).parent.name == "games"
    ]
    if not frames:
        return ""
    (first, _), (last, line) = frames[0], frames[-1]
    names = first.f_code.co_varnames[1 : first.f_code.co_argcount]
    call = f"{first.f_code.co_name}({', '.join(_brief(first.f_locals.get(n)) for n in names)})"
    inside = "" if call.startswith("<") else f", in {call}"
    return f"{last.f_code.co_filename}, line {line}{inside}: "


def _brief(value: Any) -> str:
    return f"{text_of(value):.200}" if are_values([value]) else reprlib.repr(value)


def mistake(game: Game, rule: str, given: tuple[Value, ...], complaint: str) -> SynthError:
    code = getattr(inspect.unwrap(getattr(game, rule)), "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}: " if code else ""
    return SynthError(f"{place}{rule}({', '.join(map(_brief, given))}) {complaint}")


def listed(game: Game, rule: str, given: tuple[Value, ...], result: Any) -> list[Any]:
    """What a rule returned, as a list."""
    if type(result) is list:
        return result.copy()
    if isinstance(result, str) or not hasattr(result, "__iter__"):
        raise mistake(game, rule, given, f"must give a list, not {_brief(result)}")
    values: list[Any] = []
    try:
        values.extend(islice(result, MOST_VALUES + 1))
    except MemoryError:
        if not values:
            raise
        complaint = f"gives over {len(values):,} values, and outgrows the memory set aside for it"
    else:
        if len(values) <= MOST_VALUES:
            return values
        complaint = f"gives over {MOST_VALUES:,} values, or never ends"
    values.clear()
    raise TooLargeError(f"too large: {mistake(game, rule, given, complaint)}")


def ask(game: Game, rule: str, *given: Value) -> list[Value]:
    """Call a rule, and see that it gives values."""
    values = listed(game, rule, given, getattr(game, rule)(*given))
    _ALLOWANCE.count(len(values))
    if not are_values(values):
        wrong = next(value for value in values if not are_values([value]))
        raise mistake(game, rule, given, f"gives {reprlib.repr(wrong)}, but {KINDS}")
    return values


def require_rules(game: Game) -> None:
    answers_given = 3 if callable(game.answers) and takes_move(game) else 2
    for rule, given in {"situations": 0, "moves": 1, "sights": 2, "answers": answers_given}.items():
        usage = f"{rule}({', '.join(inspect.signature(getattr(Game, rule)).parameters)})"
        try:
            inspect.signature(getattr(game, rule)).bind(*range(given))
        except TypeError:
            raise SynthError(f"{_class_of(game)}: {rule} must be a method {usage}") from None
        if rule != "sights" and not defines(game, rule):
            raise SynthError(f"{_class_of(game)} lacks the method {usage}")
    if type(game.guesses) is not int or game.guesses < 1:
        raise SynthError(f"{_class_of(game)}: guesses must be 1 or more, not {game.guesses!r:.40}")


def _class_of(game: Game) -> str:
    kind = type(game)
    with contextlib.suppress(OSError, TypeError):
        return f"{inspect.getfile(kind)}, line {inspect.getsourcelines(kind)[1]}: {kind.__name__}"
    return kind.__name__


def situations_of(game: Game, watch: Watch) -> list[Value]:
    require_rules(game)
    require_room(game, watch, only=())
    watch.tick("listing the situations")
    with users_code(watch, MOST_BYTES):
        situations = ask(game, "situations")
        if len(set(situations)) < len(situations):
            twice = Counter(situations).most_common(1)[0][0]
            raise mistake(game, "situations", (), f"lists {_brief(twice)} twice")
    if not situations:
        raise NoGameError(str(mistake(game, "situations", (), "gives none")))
    return situations


def roughly(count: int) -> str:
    """An estimate, for people."""
    return f"about {spell(count).removeprefix('about ')}"


def require_room(
    game: Game,
    watch: Watch,
    situations: Sequence[Value] = (),
    *,
    only: Collection[Value] | None = None,
    one_move: bool = False,
) -> None:
    """Refuse a game that is too large to be played from its rules, and say how large it is.

    The work is to go through every move of every situation, or of `only` some, with their sights
    and answers. Under `one_move` the moves are listed, but only one of each situation is followed.

    A trick knows its size. That of any other game is estimated from a sample of its `situations`,
    which a GuardedGame brings along.
    """
    size = known_size(game)
    limit = MOST_ENTRIES
    if size is None:
        if isinstance(game, GuardedGame):
            situations = game.listed_situations()
        if only is not None:
            # Evidence may name a situation that the game lacks, and the rules must not get that.
            situations = [situation for situation in situations if situation in only]
        if not situations:
            return
        size = _sampled_size(game, situations, watch, one_move)
        limit *= SAMPLE_MARGIN
    played = size.situations if only is None else min(len(only), size.situations)
    followed = 1 if one_move else size.moves
    entries = played * (size.moves + 2 * followed * size.sights)
    if entries > limit:
        raise TooLargeError(
            f"too large: the game has {roughly(entries)} moves, sights and answers to go through, "
            f"and the most is {MOST_ENTRIES:,}"
        )
    if size.situations > MOST_VALUES:
        raise TooLargeError(
            f"too large: the game has {roughly(size.situations)} situations, "
            f"and the most is {MOST_VALUES:,}"
        )


def _sampled_size(game: Game, situations: Sequence[Value], watch: Watch, one_move: bool) -> Size:
    """Count the moves of a few situations and, unless `one_move`, the sights of a few moves.

    It takes medians, so that one heavy situation does not make a small game look like a giant.
    """
    # The first situation goes first, so that a mistake in the rules is shown on the simplest case.
    others = range(1, len(situations))
    places = [0, *Random(0).sample(others, min(len(others), SAMPLED_SITUATIONS - 1))]
    move_counts: list[int] = []
    sight_counts: list[int] = []
    with playing_rules(watch):
        for place in places:
            situation = situations[place]
            moves = listed(game, "moves", (situation,), game.moves(situation))
            renew_allowance()
            move_counts.append(len(moves))
            if not one_move:
                for move in moves[:SAMPLED_MOVES]:
                    sights = listed(game, "sights", (situation, move), game.sights(situation, move))
                    sight_counts.append(len(sights))
            costly = sum(move_counts) + sum(sight_counts) > SAMPLED_VALUES
            if costly and len(move_counts) >= FEWEST_SAMPLED:
                break
    return Size(len(situations), _median(move_counts), _median(sight_counts or [1]))


def _median(counts: list[int]) -> int:
    """The lower median. Importing `statistics` for it would slow the start of every command."""
    return sorted(counts)[(len(counts) - 1) // 2]


class GuardedGame(Game):
    """A game that raises if a rule gives no values, or other ones when asked again."""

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
        """From now on it gives each value once, in an order that is the same in every process."""
        self._situations = in_order(self.listed_situations())
        self._sorts = True
        return self

    def _ask(self, rule: str, *given: Value) -> list[Value]:
        values = ask(self.game, rule, *given)
        if set(values) != set(ask(self.game, rule, *given)):
            raise mistake(self.game, rule, given, "changes from one call to the next")
        return in_order(values) if self._sorts and len(values) > 1 else values

    def moves(self, situation: Value) -> list[Value]:
        return self._ask("moves", situation)

    def sights(self, situation: Value, move: Value) -> list[Value]:
        return self._ask("sights", situation, move)

    def answers(self, situation: Value, sight: Value, move: Value) -> list[Value]:  # type: ignore[override]
        if self._takes_move:
            return self._ask("answers", situation, sight, move)
        return self._ask("answers", situation, sight)


@known_size.register
def _size_of_guarded(guarded: GuardedGame) -> Size | None:
    return guarded.size
