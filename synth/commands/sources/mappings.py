"""A strategy from a dict of hands and displays, or from a matching of a game's graph.

Either gives *pairs* of a situation and a move, which are the assistant's side alone. The magician's
side is worked out from them. Nothing here decides whether the strategy is valid: the checker does.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain
from operator import index
from typing import Any

import numpy as np

from synth.check.fast.rows import RowChecker
from synth.check.forms import Rows
from synth.commands.sources.hidden_cards import choose_hidden_cards
from synth.errors import FaultError, SynthError
from synth.files.tables import tabulate
from synth.files.typed_cards import as_display, as_situation, read_cards
from synth.model.strategy import GameStrategy, Strategy
from synth.rules.about import about
from synth.rules.game import Game, Value
from synth.rules.guard import GuardedGame, playing_rules, require_room
from synth.rules.hands import Display, Node, Order, Situation, as_order
from synth.rules.mistakes import brief
from synth.rules.support import MATCHING
from synth.rules.trick import Trick
from synth.runtime.watch import Watch
from synth.search.restricted.conflict import minimal_conflict
from synth.strategies.cards import Conventions
from synth.words import listing


def _is_sight(node: Any) -> bool:
    return isinstance(node, Display) or (isinstance(node, Node) and node.side == "sight")


def pairs_in(source: Any) -> dict[Any, Any]:
    """Return the pairs of a source as a dict, with each situation before what it is paired with.

    networkx gives a matching as a dict that runs both ways, or as a set of pairs in any order.
    """
    try:
        pairs = source.items() if isinstance(source, Mapping) else source
        found = dict((b, a) if _is_sight(a) else (a, b) for a, b in pairs)
    except (TypeError, ValueError):
        raise SynthError(
            "a strategy in memory has encode and decode, or pairs hands with displays; "
            f"not {source!r:.60}"
        ) from None
    if not found:
        raise SynthError("the strategy is empty")
    return found


def sizes_in(pairs: dict[Any, Any]) -> dict[str, int]:
    """Infer the options `deck` and `hand` from hands of numbers. Any other hands give neither."""
    hands = [hand.hand if isinstance(hand, Situation) else hand for hand in pairs]
    try:
        highest_card = max(max(map(index, hand)) for hand in hands)
        return {"deck": highest_card + 1, "hand": len(hands[0])}
    except (TypeError, ValueError):
        return {}


def for_trick(
    pairs: dict[Any, Any], trick: Trick, conventions: Conventions, partial: bool, lenient: bool
) -> Strategy:
    """Make a strategy of pairs of a hand and a display: a table, if the trick can have one."""
    orders = _read_orders(pairs, trick, conventions)
    if not trick.is_within(MATCHING):
        return for_game(orders, trick, partial, lenient)
    table = tabulate(RowChecker(trick, "row", lenient), [_as_rows(orders, trick)])
    table.partial = partial
    return table


def _read_orders(
    pairs: dict[Any, Any], trick: Trick, conventions: Conventions
) -> dict[Situation, Order]:
    """Read the cards of each pair, whether they are given as numbers, as names or as a line."""
    orders: dict[Situation, Order] = {}
    for hand, display in pairs.items():
        try:
            typed_hand, notation = read_cards(hand, trick, conventions)
            situation = as_situation(typed_hand, trick, notation)
            typed_display, _ = read_cards(display, trick, conventions)
            order = as_order(as_display(typed_display, trick, notation))
        except SynthError as error:
            raise SynthError(f"{hand!r:.60}: {error}") from None
        if situation in orders:
            raise FaultError("repeated", f"the hand {listing(situation.hand)} is listed twice")
        orders[situation] = order
    return orders


def _as_rows(orders: dict[Situation, Order], trick: Trick) -> Rows:
    """Make one block of all the rows. Each hides the audience's pick, or else what is not shown."""
    rows = []
    for (hand, pick, secret), order in orders.items():
        show, turns = zip(*order, strict=True)
        not_shown = sorted((Counter(hand) - Counter(show)).elements())
        hide = pick or not_shown[: trick.hidden]
        rows.append((hand, show, hide, turns, secret, True))
    return Rows(*(np.array(column).T for column in zip(*rows, strict=True)))


def for_game(
    pairs: dict[Any, Any], game: Game, partial: bool, lenient: bool = False
) -> GameStrategy:
    """Make a strategy of these moves, with the answers that suit them best.

    Unless `lenient`, name situations that have one sight, and that no answers to it can all serve.
    """
    watch = Watch()
    rules = GuardedGame(game, watch)
    given = {key.value if isinstance(key, Node) else key: move for key, move in pairs.items()}
    require_room(rules, watch, only=given, one_move=True)
    moves = dict(given)
    # For each sight, the right answers in each situation that leads to it.
    wanted: dict[Value, dict[Value, list[Value]]] = defaultdict(dict)
    with playing_rules(watch):
        if isinstance(game, Trick) and game.moves_say_hidden:
            moves = choose_hidden_cards(game, moves)
        for situation in filter(moves.__contains__, rules.situations()):
            if isinstance(moves[situation], Node):
                moves[situation] = _move_that_shows(rules, situation, moves[situation].value)
            move = moves[situation]
            if move in rules.moves(situation):  # The checker names any other.
                for sight in rules.sights(situation, move):
                    wanted[sight][situation] = rules.answers(situation, sight, move)
    answers = {}
    for sight, right in wanted.items():
        lists = list(right.values())
        chosen = _meet_every_list(lists, game.guesses)
        if chosen is None and all(lists) and not (lenient or isinstance(game, Trick)):
            raise _collision(sight, right, game.guesses)
        commonest = Counter(chain(*lists)).most_common(game.guesses) if chosen is None else []
        answers[sight] = chosen or tuple(answer for answer, _ in commonest)
    return GameStrategy(moves, answers, about(game), game, partial)


def _move_that_shows(rules: GuardedGame, situation: Value, sight: Value) -> Value:
    """Return a move that can give this sight, or None. Prefer one that can be answered rightly."""

    def can_be_answered(move: Value) -> bool:
        return all(rules.answers(situation, seen, move) for seen in rules.sights(situation, move))

    moves = [move for move in rules.moves(situation) if sight in rules.sights(situation, move)]
    if not moves:
        return None
    return next(filter(can_be_answered, moves), moves[0])


def _collision(sight: Value, right: dict[Value, list[Value]], guesses: int) -> FaultError:
    def clash(situations: list[Value]) -> bool:
        return _meet_every_list([right[each] for each in situations], guesses) is None

    texts = list(map(brief, minimal_conflict([], list(right), clash)))
    said = f"the situations {' and '.join(texts)} give the same sight, {brief(sight)}"
    return FaultError("wrong", f"{said}, and no magician is right in them all", situation=texts[0])


def _meet_every_list(lists: list[list[Value]], most: int) -> tuple[Value, ...] | None:
    """Choose at most so many answers, with one from every list, or return None if none will do."""
    if not lists:
        return ()
    if most == 0 or len({answers[0] for answers in lists if len(answers) == 1}) > most:
        return None
    for answer in min(lists, key=len):
        unmet = [answers for answers in lists if answer not in answers]
        others = _meet_every_list(unmet, most - 1)
        if others is not None:
            return (answer, *others)
    return None
