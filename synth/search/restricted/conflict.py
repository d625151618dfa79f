"""Cut down constraints that cannot all hold to a set in which every one is needed."""

from collections.abc import Callable

from synth.search.evidence import ConflictingRow
from synth.search.restricted.pins import Constraint

Clash = Callable[[list[Constraint]], bool]
"""Says whether no strategy obeys all of these."""


def minimal_conflict(
    given: list[Constraint], suspects: list[Constraint], clash: Clash
) -> list[Constraint]:
    """Find suspects that clash with `given`, though any fewer do not, by Junker's QuickXplain.

    `given` alone must not clash, and with all the suspects it must.
    """
    if len(suspects) <= 1:
        return suspects
    first = suspects[: len(suspects) // 2]
    second = suspects[len(suspects) // 2 :]
    if clash(given + first):
        return minimal_conflict(given, first, clash)
    from_second = minimal_conflict(given + first, second, clash)
    if clash(given + from_second):
        return from_second
    return minimal_conflict(given + from_second, first, clash) + from_second


def as_reported(conflict: list[Constraint]) -> list[ConflictingRow]:
    return [{"kind": constraint.kind, "text": constraint.text} for constraint in conflict]


def say_conflict(conflict: list[Constraint], other_flag: str | None) -> tuple[str, ...]:
    subject = f"These, with {other_flag}," if other_flag else "These"
    rows = [f'  --{constraint.kind} "{constraint.text}"' for constraint in conflict]
    return (f"{subject} cannot all hold, though any fewer can:", *rows)
