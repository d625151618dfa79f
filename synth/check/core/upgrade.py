"""All that is needed only to open what earlier releases stored.

Each function restates an earlier form, and what comes out is checked like any other evidence.

Theorem. In a face-down trick under a heckler, let a move be a bare order, each of whose sights may
name hidden cards of its own. If that easier game is impossible, so is the trick.

Proof. A strategy for the trick is one for the easier game.
"""

import contextlib
import copy
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any

from synth.check.core.cases import PackingProblem, Points
from synth.check.core.context import Context
from synth.check.core.games.moves import usable_moves
from synth.check.core.subjects import Subject
from synth.check.core.tricks.rules import Display, TrickRules
from synth.check.core.tricks.shapes import shape_of
from synth.errors import FaultError
from synth.reading import Json, Tick, as_list, at_most, number, stored
from synth.rules.game import Game, Value, answers_by_move

MOST_MATCHED = 3_000_000
"""The most situations that are listed to find how many can be served."""


# Packings.


def tree_from_nodes(
    rules: TrickRules, number_of: dict[Display, int], reach: list[Points], nodes: Json, bound: int
) -> tuple[PackingProblem, Json]:
    """Restate a packing's tree that is given by `nodes` as a tree of cases, with its problem.

    It states no bound, but proves that the listed packing is the largest.
    In such a tree a number splits on an order, with no permutations, and a list is a leaf's weights.
    """
    count = len(number_of)
    # Its items are the orders, even if two have the same sights. So give each order a point of its
    # own, before the sights. That point weighs nothing, and has as much room as any sight.
    sets = set()
    for order, sights in enumerate(reach):
        sets.add((order, *(count + sight for sight in sights)))
    no_weights = [0] * count
    tree: list[Json] = []
    for node in as_list(nodes):
        if isinstance(node, list):
            tree.append({"weights": no_weights + node})
        else:
            tree.append({"take": node, "by": []})

    permutations = []
    if len(set(min(number_of))) == rules.places:
        # It starts with order 0 taken, since relabelling takes any order of distinct cards to that.
        for card in range(rules.places - 1):
            images = relabelled_orders(rules, number_of, {card: card + 1, card + 1: card})
            permutations.append(images + [count + image for image in images])
        first_split = {"take": 0, "by": list(range(len(permutations)))}
        nothing_left = {"weights": no_weights + no_weights}
        tree = [first_split, *tree, nothing_left]
    problem = PackingProblem([rules.guesses] * (2 * count), sets)
    return problem, {"bound": bound, "permutations": permutations, "tree": tree}


def relabelled_orders(
    rules: TrickRules, number_of: dict[Display, int], new_face: dict[int, int]
) -> list[int]:
    """List the number of the order that each order becomes when some faces are changed."""
    images = [tuple(new_face.get(face, face) for face in order) for order in number_of]
    return [number_of[rules.as_seen(image)] for image in images]


# Heckled face-down tricks, whose moves were once bare orders.


def with_hidden_cards(
    game: Any, moves: Mapping[Value, Value], answers: Json
) -> Mapping[Value, Value]:
    """Give each bare order hidden cards that all its sights name, if it has any.

    Otherwise it gets any that it could hide, so that the check names a sight that fails.
    """
    if not getattr(game, "moves_say_hidden", False):
        return moves
    right_answers = answers_by_move(game)

    def works(situation: Value, move: Value) -> bool:
        """Say whether every sight of a move gets a right answer."""
        return all(
            any(right in answers.get(sight, ()) for right in right_answers(situation, sight, move))
            for sight in game.sights(situation, move)
        )

    completed = dict(moves)
    bare = {situation for situation, move in moves.items() if is_bare_order(move)}
    for situation in filter(bare.__contains__, game.situations() if bare else ()):
        if choices := [move for move in game.moves(situation) if move[0] == moves[situation]]:
            working = (move for move in choices if works(situation, move))
            completed[situation] = next(working, choices[0])
    return completed


def is_bare_order(move: Value) -> bool:
    """A bare order starts with a card and a turn. A move of today starts with an order."""
    match move:
        case ((() | ((_, _), *_)), _):
            return False
    return True


def also_as_easier_game(
    check_against: Callable[[Any], tuple[int, list[str]]], game: Any, certificate: Json
) -> tuple[int, list[str]]:
    """Check a DRAT proof, which cannot be restated, against a game or else the easier one."""
    if not getattr(game, "moves_say_hidden", False) or isinstance(game, Game):
        return check_against(game)
    easier = copy.copy(game)
    easier.moves_say_hidden = False
    try:
        hands, unchecked = check_against(game)
    except FaultError as fault:
        if "cnf" in certificate and fault.counterexample["fault"] != "formula":
            raise  # The proof is about this game, and is wrong.
        return check_against(easier)
    if unchecked:  # A proof about the easier game may look as if it needed more than propagation.
        with contextlib.suppress(FaultError):
            return check_against(easier)
    return hands, unchecked


# A sweep's records of version 1, in which the search wrote the figures.


def restated_result(result: Json, proved: Json, is_of_game: bool) -> tuple[Json, list[str]]:
    """Bring an earlier result into today's form, and name the figures that are passed over.

    A figure that is null claims nothing. Each method once counted `displays` in its own way.
    """
    sizes = ("hands", "displays", "served", "success_rate", "rows")
    taken = [key for key in sizes if key in proved and result.get(key, 0) is None]
    passed_over = []
    for key in {"hands", "displays"}.intersection(proved, result).difference(taken):
        has_no_rule = proved[key] is None or (key == "displays" and is_of_game)
        if has_no_rule and result[key] != stored(proved[key]):
            number(result[key])
            passed_over.append(key)
    return result | {key: proved[key] for key in [*taken, *passed_over]}, sorted(passed_over)


def most_matched(subject: Subject, network: Any, context: Context) -> int:
    """Find how many situations can each get a guess of their own. No partial table was kept once.

    `network` gives the capacities of a trick's shown sets. Without one, the game is listed.
    """
    reach: dict[Value, Collection[Value]] = {}
    if network is not None:
        rules = subject.rules
        at_most(rules.count_situations(), MOST_MATCHED, "situations to match")
        for hand, pick, secret in rules.situations():
            splits = rules.splits(hand)
            reach[hand, pick, secret] = [splits[pick]] if pick else list(splits.values())
        orbits = {
            shown: shape_of(card for card in shown if card < rules.deck)
            for shown in set().union(*reach.values())
        }
        room = {shown: network.room_of(orbit)[0] for shown, orbit in orbits.items()}
    else:
        with context.playing(subject.as_game(context)) as game:
            for situation, moves in usable_moves(game, game.situations()):
                reach[situation] = {min(sights) for sights in moves.values() if len(sights) == 1}
        room = dict.fromkeys(set().union(*reach.values()), game.guesses)
    return size_of_matching(reach, room, context.tick)


def size_of_matching(reach: Mapping[Value, Collection[Value]], room: Json, tick: Tick) -> int:
    """Give as many situations as can be a place within their reach, by augmenting paths."""
    holders: dict[Value, set[Value]] = defaultdict(set)
    dead_ends: set[Value] = set()
    for done, first in enumerate(reach):
        tick("finding the most that can be served", done, len(reach))
        # For each place that is met: who could move there, and which places they would leave.
        steps: dict[Value, tuple[Value, tuple[Value, ...]]] = {}
        movers: list[tuple[Value, tuple[Value, ...]]] = [(first, ())]
        free: tuple[Value, ...] = ()
        for mover, left in movers:  # The list grows as full places are met.
            new = [place for place in reach[mover] if place not in steps and place not in dead_ends]
            steps |= dict.fromkeys(new, (mover, left))
            if free := tuple([place for place in new if len(holders[place]) < room[place]][:1]):
                break
            movers += [(holder, (place,)) for place in new for holder in holders[place]]
        if not free:  # No later path can enter these full places and leave them again.
            dead_ends.update(steps)
        while free:
            mover, left = steps[free[0]]
            holders[free[0]].add(mover)
            for place in left:
                holders[place].remove(mover)
            free = left
    return sum(map(len, holders.values()))
