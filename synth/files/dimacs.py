"""Formulas in DIMACS CNF."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from synth.files.disk import write_atomically


def write_dimacs(
    path: Path, title: str, names: Iterable[str], variables: int, clauses: Sequence[Sequence[int]]
) -> None:
    """The names belong to the first variables; the others are the encoding's own."""
    with write_atomically(path) as file:
        file.write(f"c {title}\n".encode())
        file.writelines(f"c var {number} {name}\n".encode() for number, name in enumerate(names, 1))
        file.write(f"p cnf {variables} {len(clauses)}\n".encode())
        file.writelines(f"{' '.join(map(str, [*clause, 0]))}\n".encode() for clause in clauses)
