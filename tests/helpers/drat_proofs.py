"""Small formulas, proofs about them, and what the checker makes of those."""

from itertools import product

from pysat.solvers import Solver

from synth.check.core.drat import proofs as drat
from synth.errors import FaultError

SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def outcome(formula, proof, tick=lambda *_: None):
    try:
        unchecked = drat.check_drat(formula, None, proof, tick)
    except FaultError as error:
        assert error.counterexample["fault"] == "proof"
        return "wrong"
    return "unchecked" if unchecked else "refuted"


def as_text(lines):
    return "\n".join(lines).encode()


def as_binary(lines):
    binary = bytearray()
    for words in map(str.split, lines):
        binary += b"d" if words[0] == "d" else b"a"
        for literal in map(int, words[words[0] == "d" :]):
            code = 2 * abs(literal) + (literal < 0)
            while code > 127:
                binary.append(code % 128 + 128)
                code //= 128
            binary.append(code)
    return bytes(binary)


def line(clause, deletes=False):
    return " ".join(map(str, ["d", *clause, 0] if deletes else [*clause, 0]))


def random_clause(luck, variables, sizes):
    """It may repeat a literal, or hold one with its negation."""
    return [luck.choice((1, -1)) * luck.randint(1, variables) for _ in range(luck.choice(sizes))]


def satisfiable(formula, variables):
    choices = product(*((v, -v) for v in range(1, variables + 1)))
    return any(all(true.intersection(c) for c in formula) for true in map(set, choices))


def cadical_proof(formula):
    with Solver("cadical195", bootstrap_with=formula, with_proof=True) as solver:
        return None if solver.solve() else [*solver.get_proof(), "0"]
