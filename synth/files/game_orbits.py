"""A game's strategy as one row for each orbit: keep just those rows, and get all the others back.

A file's symmetries are not trusted here. They only say how to make more rows, and there is a limit
on how many. Whether they keep the rules is for the checker to say.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from synth.check.findings import FaultError
from synth.errors import SynthError, TooLargeError
from synth.model.strategy import GameStrategy
from synth.model.symmetry import INTEGERS, KINDS, Symmetry, representatives
from synth.rules.game import Value
from synth.rules.values import text_of
from synth.words import unknown

MOST_PARTS = 10**7
"""The most integers, strings, tuples and sets that the rows of one kind may expand to."""
MOST_STEPS = 10**8
"""The most of those parts, counted once for each symmetry."""
Pairs = Iterable[tuple[Value, Value]]


def stated_symmetry(name: str, images: Mapping[str, Pairs]) -> Symmetry:
    """Make a symmetry from what a file states: for some kinds of value, each value with its image."""
    permutations: dict[str, dict[Value, Value]] = {}
    for kind, pairs in images.items():
        if kind not in (INTEGERS, *KINDS):
            raise SynthError(f"{name}: {unknown('kind of value', kind, [INTEGERS, *KINDS])}")
        image_of = permutations[kind] = {}
        for value, image in pairs:
            if kind == INTEGERS and not isinstance(value, int):
                raise SynthError(f"{name} relabels {text_of(value):.200}, which is no integer")
            if value in image_of:
                raise SynthError(f"{name} moves {text_of(value):.200} twice")
            image_of[value] = image
        if set(image_of) != set(image_of.values()):
            raise SynthError(f"{name} is not one-to-one on the {kind}")
    if INTEGERS in permutations and len(permutations) > 1:
        raise SynthError(f"{name} relabels the integers, so it can permute nothing besides")
    return Symmetry(permutations)


def by_orbits(strategy: GameStrategy) -> GameStrategy:
    """Keep the first row of each orbit, after seeing that `expanded` will give the others back.

    It gives back the same magician and the same situations. The assistant may get other moves,
    which work as well, since an assistant need not commute with the symmetries.
    """
    rows = len(strategy.moves) + len(strategy.answers)
    if rows * len(strategy.symmetries) > MOST_STEPS:
        raise TooLargeError(f"too large: finding the orbits takes over {MOST_STEPS:,} steps")
    situations = representatives(strategy.symmetries, "situations", strategy.moves)
    sights = representatives(strategy.symmetries, "sights", strategy.answers)
    short = replace(
        strategy,
        moves={situation: strategy.moves[situation] for situation in situations},
        answers={sight: strategy.answers[sight] for sight in sights},
    )
    whole = expanded(short)
    if whole.moves.keys() != strategy.moves.keys() or _guesses(whole) != _guesses(strategy):
        raise SynthError("--orbits would change this strategy: it lacks a symmetry that it states")
    return short


def _guesses(strategy: GameStrategy) -> set[tuple[Value, Value]]:
    return {(sight, answer) for sight, given in strategy.answers.items() for answer in given}


def expanded(short: GameStrategy) -> GameStrategy:
    """Add the images of a strategy's rows, each of which stands for its orbit."""
    if not short.symmetries:
        return short
    # With each move as a tuple of one, the assistant's rows have the form of the magician's.
    single_moves = {situation: (move,) for situation, move in short.moves.items()}
    moves = _with_images(single_moves, "situations", "moves", short.symmetries)
    answers = _with_images(short.answers, "sights", "answers", short.symmetries)
    return replace(short, moves={key: move for key, (move,) in moves.items()}, answers=answers)


def _with_images(
    rows: Mapping[Value, tuple[Value, ...]],
    key_kind: str,
    reply_kind: str,
    symmetries: tuple[Symmetry, ...],
) -> dict[Value, tuple[Value, ...]]:
    """Walk the orbit of each row breadth first. A key keeps the first row that reaches it."""
    most_parts = min(MOST_PARTS, MOST_STEPS // len(symmetries))
    parts = 0
    whole: dict[Value, tuple[Value, ...]] = {}

    def add(key: Value, replies: tuple[Value, ...]) -> None:
        nonlocal parts
        parts += _parts_of(key) + _parts_of(replies)
        if parts > most_parts:
            raise TooLargeError(
                f"too large: the orbits of the {key_kind} expand to over {most_parts:,} "
                "integers and other values"
            )
        whole[key] = replies

    for first, replies in rows.items():
        if first in whole:
            noun = key_kind.removesuffix("s")
            message = f"the {noun} {text_of(first):.200} is in the orbit of an earlier row"
            raise FaultError("repeated", message)
        add(first, replies)
        orbit = [first]
        for key in orbit:  # The list grows as the orbit is explored.
            for symmetry in symmetries:
                image = symmetry.image(key_kind, key)
                if image not in whole:
                    add(image, tuple([symmetry.image(reply_kind, each) for each in whole[key]]))
                    orbit.append(image)
    return whole


def _parts_of(value: Value) -> int:
    if isinstance(value, tuple | frozenset):
        return 1 + sum(map(_parts_of, value))
    return 1
