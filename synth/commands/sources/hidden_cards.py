"""Work out what each display hides, for a heckled face-down strategy that lists only displays."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count

from pysat.solvers import Solver

from synth.rules.game import Value
from synth.rules.hands import Hiding, Order
from synth.rules.trick import Trick


def choose_hidden_cards(trick: Trick, orders: Mapping[Value, Value]) -> dict[Value, Value]:
    """Turn each order into a Hiding, so that no sight needs more guesses than are allowed.

    The choices depend on each other, so a SAT solver makes them. If no choices work, each order
    gets its first, and an order that the rules forbid stays as it is: the checker names the fault.
    """
    # There is a variable for each move that a situation may choose, and one for each guess.
    variables = count(1)
    choices: dict[Value, dict[Hiding, int]] = defaultdict(dict)
    guesses: dict[Order, dict[Value, int]] = defaultdict(lambda: defaultdict(variables.__next__))
    with Solver("minicard") as solver:
        for situation in filter(orders.__contains__, trick.situations()):
            for move in trick.moves(situation):
                if not isinstance(move, Hiding) or move.order != orders[situation]:
                    continue
                chosen = next(variables)
                choices[situation][move] = chosen
                for sight in trick.sights(situation, move):
                    answers = trick.answers(situation, sight, move)
                    right = [guesses[sight][answer] for answer in answers]
                    solver.add_clause([-chosen, *right])
        for options in choices.values():
            solver.add_clause(list(options.values()))
        for named in guesses.values():
            solver.add_atmost(list(named.values()), min(trick.guesses, len(named)))
        true = set(solver.get_model()) if solver.solve() else set()
    moves = dict(orders)
    for situation, options in choices.items():
        working = [move for move, variable in options.items() if variable in true]
        moves[situation] = (working or list(options))[0]
    return moves
