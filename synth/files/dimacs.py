"""Formulas in DIMACS CNF."""

from collections.abc import Iterable

from synth.model.formula import Formula


def as_dimacs(formula: Formula, title: str = "", names: Iterable[str] = ()) -> str:
    """Write a formula as text. Comments give its title, and the names of its first variables."""
    lines = [f"c {title}"] if title else []
    lines += (f"c var {number} {name}" for number, name in enumerate(names, 1))
    lines.append(f"p cnf {formula.variables} {len(formula.clauses)}")
    lines += (" ".join(map(str, [*clause, 0])) for clause in formula.clauses)
    return "\n".join(lines) + "\n"
