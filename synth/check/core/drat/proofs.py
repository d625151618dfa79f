"""The files of a refutation: a formula in DIMACS, and a proof in DRAT, as text or in binary.

Nothing is believed of either. The formula is built again from the rules, and the proof must refute
that one by unit propagation. The .cnf file is a copy for other checkers, but must be a true one.
"""

import io
from collections.abc import Callable, Iterator
from itertools import islice

from synth.check.core.context import Context
from synth.check.core.drat.hints import Hints, hints_refute
from synth.check.core.drat.propagation import CLAUSES_PER_TICK, Refutation, Step
from synth.errors import FaultError
from synth.reading import Json, Tick, bytes_in, file_in, require

Clauses = list[list[int]]
NEEDS_RAT = (
    "The DRAT proof has a RAT step, and only steps that follow by unit propagation are checked "
    "here. Run drat-trim on the formula and the proof."
)
BINARY_BASE = 128
MOST_BINARY_DIGITS = 10


def check_named_proof(formula: Clauses, certificate: Json, context: Context) -> list[str]:
    """Check the files that a certificate names, and return what had to be left unchecked."""

    def content_of(name: Json) -> bytes:
        """Return a file's bytes, though it may not have been written yet."""
        if name in context.unsaved:
            return str(context.unsaved[name]).encode()
        return bytes_in(file_in(context.path.parent, name))

    cnf = content_of(certificate["cnf"]) if "cnf" in certificate else None
    proof = content_of(certificate["drat"])
    return check_drat(formula, cnf, proof, context.tick, context.faster.get("hints"))


def check_drat(
    formula: Clauses,
    cnf: bytes | None,
    proof: bytes,
    tick: Tick,
    hints_for: Callable[[Clauses, bytes], Hints] | None = None,
) -> list[str]:
    """Check that a proof refutes a formula, and return what had to be left unchecked.

    Hints only save time. Unless they refute the formula, the proof is checked without them.
    """
    if cnf is not None:
        complaint = "the .cnf file does not hold the formula of this game"
        require(states_formula(cnf, formula, tick), "formula", complaint)
    hints = hints_for(formula, proof) if hints_for else None
    if hints and hints_refute(formula, steps_in(proof), hints, tick):
        return []
    if Refutation(tick).check(formula, steps_in(proof)):
        return []
    return [NEEDS_RAT]


def steps_in(proof: bytes) -> Iterator[Step]:
    """Read a proof in either form. A binary step ends in a zero byte, which text never holds."""
    return binary_steps(proof) if b"\0" in proof else text_steps(proof)


def words_in(text: bytes) -> Iterator[str]:
    """Yield the words of a DIMACS or DRAT text. A line that starts with c is a comment."""
    for line in io.TextIOWrapper(io.BytesIO(text), "utf-8-sig", "replace"):
        if not line.lstrip().startswith("c"):
            yield from line.split()


def states_formula(cnf: bytes, formula: Clauses, tick: Tick) -> bool:
    """Say whether a DIMACS text holds just these clauses, in this order."""
    variables = 0
    for clause in formula:
        variables = max(variables, max(map(abs, clause), default=0))
    words = words_in(cnf)
    if list(islice(words, 4)) != ["p", "cnf", str(variables), str(len(formula))]:
        return False
    for done, clause in enumerate(formula):
        if done % CLAUSES_PER_TICK == 0:
            tick("comparing the .cnf file", done, len(formula))
        if list(islice(words, len(clause) + 1)) != [*map(str, clause), "0"]:
            return False
    return next(words, None) is None


def unreadable(why: str) -> FaultError:
    """Return the fault of a proof that is not well formed."""
    return FaultError("proof", f"the DRAT proof cannot be read: {why}")


def text_steps(proof: bytes) -> Iterator[Step]:
    """Yield the steps of a proof in text: each is d if it deletes, then its literals, then 0."""
    deletes = False
    literals: list[int] = []
    for word in words_in(proof):
        if word == "d" and not deletes and not literals:
            deletes = True
            continue
        try:
            literal = int(word)
        except ValueError:
            raise unreadable(f"{word!r:.40} is not a literal") from None
        if literal:
            literals.append(literal)
        else:
            yield Step(deletes, literals)
            deletes = False
            literals = []
    if deletes or literals:
        raise unreadable("its last step does not end in 0")


def binary_steps(proof: bytes) -> Iterator[Step]:
    """Yield the steps of a binary proof: each is the byte a or d, its literals, and a zero byte."""
    for step in proof.removesuffix(b"\0").split(b"\0"):
        if step[:1] not in (b"a", b"d") or step[-1] >= BINARY_BASE:
            raise unreadable("a step of the binary form is malformed")
        yield Step(step.startswith(b"d"), binary_literals(step[1:]))


def binary_literals(data: bytes) -> list[int]:
    """Decode the literals of a binary step.

    The code of v is 2v, and that of -v is 2v + 1. A code is written in base 128 from its lowest
    digit, with 128 added to every digit but the last.
    """
    literals = []
    code = 0
    place = 0
    for byte in data:
        continues, digit = divmod(byte, BINARY_BASE)
        code += digit * BINARY_BASE**place
        place += 1
        if place > MOST_BINARY_DIGITS:
            raise unreadable("a literal of the binary form is too long")
        if not continues:
            variable, negated = divmod(code, 2)
            if variable == 0:
                raise unreadable("no variable has the number 0")
            literals.append(-variable if negated else variable)
            code = 0
            place = 0
    return literals
