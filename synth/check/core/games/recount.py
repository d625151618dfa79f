"""Count the strategies of any game a second way, from its rules.

A strategy is counted as the assistant's table: a move for each situation, such that some magician
answers them all. A *row* is a situation, and its *options* are its usable moves. For the tables that
commute with a game's `symmetry`, a row is an orbit of situations, and an option has a move for each.

If the game is a matching, its sights are pooled. Otherwise the magician has some *replies* to each sight:
all the sets of as many answers as are allowed. A *position* says, for each option of the rows to come and
each of its sights, which replies would suit both it and the options that have been taken. For each
position we keep the number of ways to reach it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from math import comb
from typing import Any

from synth.check.core.context import Context
from synth.check.core.games.moves import UsableMoves, helping_guesses, usable_moves
from synth.check.core.pools import Pool, Ways, place_rows, pooled
from synth.check.core.subjects import Subject
from synth.reading import Tick, at_most, stop_past
from synth.rules.game import Value
from synth.rules.narrowed import MoveDemand, NarrowedGame
from synth.rules.notation import in_order
from synth.rules.orbits import orbit_of
from synth.rules.symmetry import relabelled
from synth.rules.values import integers_in

Option = list[tuple[Value, tuple[Value, ...]]]
"""Some sights, each with its right answers."""
MOST_ROWS_COUNTED = 2000
MOST_REPLIES = 5000
MOST_BITS = 2**35
"""The most that all the positions after one row may take."""


def distinct_moves(
    subject: Subject, context: Context, demands: Sequence[MoveDemand] = ()
) -> dict[Value, UsableMoves]:
    """List the usable moves of each situation. In a trick, orders that look alike are one move."""
    rules = subject.as_game(context)
    with context.playing(rules) as whole:
        game = NarrowedGame(whole, demands=demands)
        found = dict(usable_moves(game, in_order(game.situations())))
    for moves in found.values() if subject.kind == "trick" else ():
        for move in list(moves):
            order = move[0] if rules.moves_say_hidden else move
            if subject.rules.as_seen(order) != order:
                del moves[move]
    return found


def is_a_matching(moves_of: dict[Value, UsableMoves], guesses: int) -> bool:
    """Say whether each move has one sight, and each sight can serve only one situation."""
    helping = [helping_guesses(moves) for moves in moves_of.values()]
    have_one_sight = all(len(views) == 1 for moves in moves_of.values() for views in moves.values())
    return guesses == 1 and have_one_sight and sum(map(len, helping)) == len(set().union(*helping))


def recount_game(
    subject: Subject, context: Context, cyclic: bool, demands: Sequence[MoveDemand]
) -> int:
    """Count the tables that obey the demands: all of them, or those that commute with the symmetry."""
    rules = subject.as_game(context)
    moves_of = distinct_moves(subject, context, demands)
    integers = integers_in((each, *moves) for each, moves in moves_of.items()) if cyclic else ()
    with context.running_code():
        rows = rows_of_orbits(moves_of, {each: rules.symmetry(each) for each in integers})
    at_most(len(rows), MOST_ROWS_COUNTED, "rows to count")
    users = defaultdict(list)
    for number, options in enumerate(rows):
        for option in options:
            if len(dict(option)) == len(option):  # In a matching, no sight can serve twice.
                users[frozenset(dict(option))].append(number)
    are_apart = sum(map(len, users)) == len(frozenset().union(*users))
    if not (are_apart and is_a_matching(moves_of, rules.guesses)):
        return count_by_replies(rows, rules.guesses, context.tick)
    pools = pooled(len(rows), (((), numbers) for numbers in users.values()))

    def within_reach(number: int, ways: Ways, still_open: list[Pool]) -> Ways:
        stop_past(len(ways) * (1000 + 12 * len(pools.room)), MOST_BITS, "bits of positions")
        return ways

    return sum(place_rows(pools, range(len(rows)), {0: 1}, context.tick, within_reach).values())


def rows_of_orbits(moves_of: dict[Value, UsableMoves], shift: dict[int, int]) -> list[list[Option]]:
    """List the options of each orbit of situations, under a permutation of the integers."""

    def orbit(value: Value) -> list[Any]:
        return list(orbit_of(value, lambda each: [relabelled(each, shift)])) if shift else [value]

    rows = []
    met: set[Value] = set()
    for first, moves in moves_of.items():
        if first not in met:
            situations = orbit(first)
            met.update(situations)
            tables = [orbit((first, move)) for move in moves]
            rows.append(
                [
                    [view for each, move in table for view in moves_of[each][move].items()]
                    for table in tables
                    if len(table) == len(situations)
                    and all(move in moves_of.get(each, ()) for each, move in table)
                ]
            )
    return rows


def count_by_replies(rows: list[list[Option]], guesses: int, tick: Tick) -> int:
    """A position is one integer, with a *field* for each sight of each option, and a bit for each reply."""
    suiting = replies_that_suit(rows, guesses)
    fields: list[list[dict[Value, tuple[int, int]]]] = []
    """By row, option and sight: the field's lowest bit, and the replies that suit the option."""
    at_sight = defaultdict(list)
    bits = 0
    for row, masks_of_options in enumerate(suiting):
        fields.append([])
        for masks in filter(lambda each: all(each.values()), masks_of_options):
            fields[row].append({})
            for sight, replies in masks.items():
                fields[row][-1][sight] = (bits, replies)
                at_sight[sight].append((row, fields[row][-1]))
                bits += replies.bit_length()
    at_most(bits, 10**6, "bits in a position")

    def all_of(option: dict[Value, tuple[int, int]]) -> int:
        return sum(replies << low for low, replies in option.values())

    def taking(row: int, option: dict[Value, tuple[int, int]]) -> tuple[int, set[tuple[int, int]]]:
        """Give the bits that this option leaves, and each field that it narrows with its option's bits."""
        lost = sum(map(all_of, fields[row]))
        narrowed = set()
        for sight, (_, suited) in option.items():
            for later, other in at_sight[sight]:
                low, replies = other[sight]
                if later > row and replies & ~suited:
                    lost |= (replies & ~suited) << low
                    narrowed.add((replies << low, all_of(other)))
        return ~lost, narrowed

    ways = {sum(all_of(option) for options in fields for option in options): 1}
    for row, options in enumerate(fields):
        after: Ways = defaultdict(int)
        later_rows = [sum(map(all_of, each)) for each in fields[row + 1 :] if all(each)]
        for option in options:
            own = all_of(option)
            kept, narrowed = taking(row, option)
            at_risk = [each for each in later_rows if each & ~kept]
            for done, (before, count) in enumerate(ways.items()):
                if not done % 10_000:
                    tick("counting again", row, len(rows))
                    stop_past(len(after) * (1000 + bits), MOST_BITS // 8, "bits of positions")
                if own and not before & own:
                    continue
                position = before & kept
                for field, whole in narrowed:
                    if not position & field:  # That option has no reply left, and is dropped.
                        position &= ~whole
                if all(position & each for each in at_risk):
                    after[position] += count
        ways = after
    return sum(ways.values())


def replies_that_suit(rows: list[list[Option]], guesses: int) -> list[list[dict[Value, int]]]:
    """Give each sight of each option a bit for every reply that holds a right answer."""
    answers_to: dict[Value, Counter[Value]] = defaultdict(Counter)
    for sight, right in (view for options in rows for option in options for view in option):
        answers_to[sight].update(right)
    replies = {}
    for sight, answers in answers_to.items():
        size = min(guesses, len(answers))
        at_most(comb(len(answers), size), MOST_REPLIES, "replies to one sight")
        replies[sight] = list(map(set, combinations(answers, size)))

    def suiting(option: Option) -> dict[Value, int]:
        found: dict[Value, int] = {}
        for sight, right in option:
            hits = [not reply.isdisjoint(right) for reply in replies[sight]]
            found[sight] = found.get(sight, -1) & sum(hit << at for at, hit in enumerate(hits))
        return found

    return [list(map(suiting, options)) for options in rows]
