"""A strategy from a dict of hands and displays, or from a matching of a game's graph."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from operator import index
from typing import Any

import numpy as np

from synth.check.findings import FaultError, listing
from synth.check.rows import RowChecker
from synth.check.table_rules import MATCHING
from synth.errors import SynthError
from synth.files.hidden_cards import choose_hidden_cards
from synth.files.tables import tabulate
from synth.files.typed_cards import as_display, as_situation, read_cards
from synth.game import Game, Value
from synth.guard import GuardedGame, playing_rules, require_room
from synth.hands import Display, Node, Order, Situation, as_order
from synth.model.about import about
from synth.model.strategy import GameStrategy, Rows, Strategy
from synth.runtime.watch import Watch
from synth.strategies.cards import Conventions
from synth.trick import Trick


def _is_sight(node: Any) -> bool:
    return isinstance(node, Display) or (isinstance(node, Node) and node.side == "sight")


def pairs_in(source: Any) -> dict[Any, Any]:
    """networkx gives a matching as a dict that runs both ways, or as a set of pairs in any order."""
    try:
        pairs = source.items() if isinstance(source, Mapping) else source
        found = dict((b, a) if _is_sight(a) else (a, b) for a, b in pairs)
    except (TypeError, ValueError):
        raise SynthError(
            f"a strategy in memory has encode and decode, or pairs hands with displays; not {source!r:.60}"
        ) from None
    if not found:
        raise SynthError("the strategy is empty")
    return found


def sizes_in(pairs: dict[Any, Any]) -> dict[str, int]:
    """The deck and the hand, where the hands are numbers."""
    hands = [hand.hand if isinstance(hand, Situation) else hand for hand in pairs]
    try:
        return {"deck": 1 + max(max(map(index, hand)) for hand in hands), "hand": len(hands[0])}
    except (TypeError, ValueError):
        return {}


def for_trick(
    pairs: dict[Any, Any], trick: Trick, conventions: Conventions, partial: bool, lenient: bool
) -> Strategy:
    moves: dict[Situation, Order] = {}
    for hand, display in pairs.items():
        try:
            typed, notation = read_cards(hand, trick, conventions)
            situation = as_situation(typed, trick, notation)
            order = as_order(
                as_display(read_cards(display, trick, conventions)[0], trick, notation)
            )
        except SynthError as error:
            raise SynthError(f"{hand!r:.60}: {error}") from None
        if situation in moves:
            raise FaultError("repeated", f"the hand {listing(situation.hand)} is listed twice")
        moves[situation] = order
    if not trick.is_within(MATCHING):
        return for_game(moves, trick, partial)
    rows = []
    for (hand, pick, secret), order in moves.items():
        show, turns = zip(*order, strict=True)
        rows.append(
            (
                hand,
                show,
                pick or sorted((Counter(hand) - Counter(show)).elements())[: trick.hidden],
                turns,
                secret,
                True,
            )
        )
    block = Rows(*(np.array(column).T for column in zip(*rows, strict=True)))
    table = tabulate(RowChecker(trick, "row", lenient), [block])
    table.partial = partial
    return table


def for_game(pairs: dict[Any, Any], game: Game, partial: bool) -> GameStrategy:
    """The magician's side follows: each guess in turn is the one that is right most often."""
    watch = Watch()
    rules = GuardedGame(game, watch)
    given = {key.value if isinstance(key, Node) else key: move for key, move in pairs.items()}
    require_room(rules, watch, only=given, one_move=True)
    moves = dict(given)
    wanted: dict[Value, list[list[Value]]] = defaultdict(list)
    with playing_rules(watch):
        if isinstance(game, Trick) and game.moves_say_hidden:
            moves = choose_hidden_cards(game, moves)
        for situation in filter(moves.__contains__, rules.situations()):
            if isinstance(moves[situation], Node):
                moves[situation] = _move_that_shows(rules, situation, moves[situation].value)
            move = moves[situation]
            if move in rules.moves(situation):  # The checker names any other.
                for sight in rules.sights(situation, move):
                    wanted[sight].append(rules.answers(situation, sight, move))
    answers = {sight: _guesses(rights, game.guesses) for sight, rights in wanted.items()}
    return GameStrategy(moves, answers, about(game), game, partial)


def _move_that_shows(rules: GuardedGame, situation: Value, sight: Value) -> Value:
    """A move that can give this sight, or None. One that can be answered rightly comes first."""

    def can_be_answered(move: Value) -> bool:
        return all(rules.answers(situation, seen, move) for seen in rules.sights(situation, move))

    moves = [move for move in rules.moves(situation) if sight in rules.sights(situation, move)]
    if not moves:
        return None
    return next(filter(can_be_answered, moves), moves[0])


def _guesses(rights: list[list[Value]], most: int) -> tuple[Value, ...]:
    """Answers that meet every list if any so many do, and otherwise the commonest."""

    def meeting(lists: list[list[Value]], left: int) -> Iterable[tuple[Value, ...]]:
        if not lists:
            yield ()
        for answer in min(lists, key=len) if lists and left else ():
            yield from (
                (answer, *more)
                for more in meeting([each for each in lists if answer not in each], left - 1)
            )

    commonest = Counter(answer for each in rights for answer in each).most_common(most)
    forced = {each[0] for each in rights if len(each) == 1}
    return next(
        iter(meeting(rights, most) if len(forced) <= most else ()),
        tuple(answer for answer, _ in commonest),
    )
