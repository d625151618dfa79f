"""The formulas that a DRAT proof must refute, rebuilt from the rules. docs/formats.md defines them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from math import comb

from synth.check.table_rules import FACE_DOWN, TableRules
from synth.errors import TooLargeError
from synth.game import Game, Value, answers_by_move
from synth.trick import Trick
from synth.words import spell

MOST_CLAUSES = 2 * 10**7
Clauses = list[list[int]]


def _at_most(most: int, literals: Sequence[int], fresh: Iterator[int]) -> Iterator[list[int]]:
    """Sinz's sequential counter: `reached[i]` says that more than i are true so far."""
    reached: list[int] = []
    for literal in literals if most < len(literals) else ():
        now = [next(fresh) for _ in range(min(len(reached) + 1, most))]
        yield [-literal, now[0]]
        for i, earlier in enumerate(reached):
            yield [-earlier, now[i]]
            yield [-earlier, -literal, *now[i + 1 : i + 2]]
        reached = now


def game_formula(game: Game) -> Clauses:
    """A variable says that a sight gets an answer, or that a move with several sights works."""
    right_answers = answers_by_move(game)
    fresh = count(1)
    clauses: Clauses = []
    given: dict[Value, dict[Value, int]] = defaultdict(lambda: defaultdict(fresh.__next__))
    for situation in game.situations():
        ways = []
        for move in game.moves(situation):
            right = [
                [given[sight][answer] for answer in right_answers(situation, sight, move)]
                for sight in game.sights(situation, move)
            ]
            if len(right) == 1:
                ways += right[0]
            else:
                works = next(fresh)
                ways.append(works)
                clauses += [[-works, *some] for some in right]
        clauses.append(list(dict.fromkeys(ways)))
    for answers in given.values():
        clauses += _at_most(game.guesses, list(answers.values()), fresh)
    return clauses


def face_down_formula(trick: Trick) -> Clauses:
    """A variable says that some display with these face-up cards names this card.

    Two symmetries are broken: the spare cards are the highest, and are left out; and card 0, alone
    face up, names only the cards that follow it most closely.
    """
    capacity = TableRules(trick, FACE_DOWN).capacity
    size, sizes = max(trick.deck - capacity(0), 0), range(1, trick.hand)
    steps = sum(comb(size, j) * size * min(capacity(j), size) for j in sizes)
    if 2 * steps + comb(size, trick.hand) > MOST_CLAUSES:
        raise TooLargeError(
            f"too large: the formula of {trick} has over {spell(MOST_CLAUSES)} clauses"
        )
    cards, fresh = range(size), count(1)
    names = {
        up: {card: next(fresh) for card in cards if card not in up}
        for j in sizes
        for up in combinations(cards, j)
    }
    clauses = [
        [
            names[up][card]
            for j in sizes
            for up in combinations(hand, j)
            for card in hand
            if card not in up
        ]
        for hand in combinations(cards, trick.hand)
    ]
    for up, named in names.items():
        clauses += _at_most(capacity(len(up)), list(named.values()), fresh)
    return clauses + [[-names[0,][card]] for card in cards[capacity(1) + 1 :]]
