"""Check a DRAT proof, as text or in its binary form, with dratify."""

import re
from collections.abc import Iterator

from synth.check.findings import FaultError
from synth.check.formulas import Clauses
from synth.runtime.watch import Watch


def check_refutation(formula: Clauses, cnf: bytes | None, proof: bytes, watch: Watch) -> None:
    """`cnf` is only a copy of the formula for other checkers, but it must be a true one."""
    from dratify import CNF, check_proof

    if cnf is not None and not _states(cnf, formula):
        raise FaultError("formula", "the .cnf file does not hold the formula of this game")
    watch.tick("checking the DRAT proof")
    clauses = CNF()
    for clause in formula:
        clauses.add_dimacs(clause)
    try:
        result = check_proof(clauses, _as_text(proof), engine="python")
    except ValueError as error:
        raise FaultError("proof", f"the DRAT proof cannot be read: {error}") from None
    if not (result.ok and result.reached_empty):
        raise FaultError("proof", "the DRAT proof does not refute the formula of this game")


def _states(cnf: bytes, formula: Clauses) -> bool:
    lines = (line.strip() for line in cnf.decode("utf-8-sig", "replace").splitlines())
    words = " ".join(line for line in lines if not line.startswith("c")).split()
    variables = max((abs(literal) for clause in formula for literal in clause), default=0)
    header = ["p", "cnf", str(variables), str(len(formula))]
    return words == header + [str(literal) for clause in formula for literal in (*clause, 0)]


def _as_text(proof: bytes) -> str:
    """Every step of a binary proof ends in a zero byte, which text never holds."""
    return (
        " ".join(_binary_words(proof)) if b"\0" in proof else proof.decode("utf-8-sig", "replace")
    )


def _binary_words(proof: bytes) -> Iterator[str]:
    for step in proof.removesuffix(b"\0").split(b"\0"):
        if step[:1] not in (b"a", b"d") or step[-1] > 127:
            raise ValueError("a step of the binary form is malformed")
        yield "d" * step.startswith(b"d")
        for piece in re.findall(rb"[\x80-\xff]*[\x01-\x7f]", step[1:]):
            code = sum((byte & 127) << 7 * place for place, byte in enumerate(piece[:10]))
            yield str(-(code >> 1) if code & 1 else code >> 1)
        yield "0"
