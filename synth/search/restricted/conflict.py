"""Cut down constraints that cannot all hold to a set in which every one is needed."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from synth.search.evidence import ConflictingRow


class Worded(Protocol):
    """A pin or a forbidden row, of a trick or of any game."""

    @property
    def kind(self) -> str: ...

    @property
    def text(self) -> str: ...


T = TypeVar("T")


def minimal_conflict(
    given: list[T], suspects: list[T], clash: Callable[[list[T]], bool]
) -> list[T]:
    """Find suspects that clash with `given`, though any fewer do not, by Junker's QuickXplain.

    `clash` says whether no strategy obeys all of some.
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


def as_reported(conflict: Sequence[Worded]) -> list[ConflictingRow]:
    return [{"kind": constraint.kind, "text": constraint.text} for constraint in conflict]


def say_conflict(conflict: Sequence[Worded], other_flag: str | None) -> tuple[str, ...]:
    subject = f"These, with {other_flag}," if other_flag else "These"
    rows = [f'  --{constraint.kind} "{constraint.text}"' for constraint in conflict]
    return (f"{subject} cannot all hold, though any fewer can:", *rows)
