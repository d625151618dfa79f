"""`identify`: find the construction and the conventions behind some performances.

Read the cards (`performances.py`), score every construction under every convention
(`conventions.py`), and report those that are right on every line, or else the nearest.
"""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from pathlib import Path
from typing import TypedDict

import numpy as np
from more_itertools import interleave_longest

from synth.commands.perform import perform
from synth.commands.results import Result
from synth.errors import SynthError
from synth.files.disk import PathLike
from synth.learning.conventions import Fit, Performer, fits, fits_with_a_free_key
from synth.learning.performances import (
    MOST_CARDS,
    Performances,
    performances_in,
    read_cards,
    read_performances,
)
from synth.learning.telling_hand import telling_hand
from synth.model.constructions import KnownStrategy
from synth.rules.trick import Trick
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import DECK, Conventions
from synth.words import flag

MOST_LINES = 2000
MOST_MATCHES = 5000
MOST_NEAREST = 5


class Match(TypedDict):
    """A construction, with the options under which `decode` plays it as the performer does."""

    strategy: str
    options: list[str]


class Misreading(TypedDict):
    """A line, and the other card that a construction names for its display, if it names any."""

    line: int
    text: str
    names: str | None


class Near(Match):
    disagree: list[Misreading]


@dataclass(frozen=True, kw_only=True)
class Identification(Result):
    """The conventions that fit every line, or else the `nearest`.

    `complete` says that no match is left out. `open` has the values that each unsettled option can
    take, and `telling_hand` is a hand whose performance would help to settle them.
    """

    lines: int
    matches: list[Match]
    complete: bool = True
    open: dict[str, list[str]] = field(default_factory=dict)
    telling_hand: str | None = None
    nearest: list[Near] = field(default_factory=list)
    with_free_key: list[Match] = field(default_factory=list)
    """If nothing matches: those that would, if the key card could lie anywhere in each performance."""

    @property
    def exit_status(self) -> int:
        return 0 if self.matches else 1


def identify(
    performances: PathLike | Iterable[str],
    *,
    deck: int | None = None,
    rotations: int | None = None,
    suits: str | None = None,
    ranks: str | None = None,
) -> Identification:
    """Try every construction, under every convention, on a file or on lines such as "7S QH 8C 3D: KS".

    >>> identify(["7S QH 8C 3D: KS"]).matches[0]["strategy"]
    'pigeonhole'
    """
    seen = _read(performances, deck, suits, ranks)
    ranked = _ranked_fits(seen, deck, rotations)
    result = Identification(command="identify", lines=len(seen.lines), matches=[])
    most_right = ranked[0].lines_right
    best = [fit for fit in ranked if fit.lines_right == most_right]
    if most_right < len(seen.lines):
        tricks = dict.fromkeys(fit.trick for fit in ranked if fit.strategy == "pigeonhole")
        free = [
            fit
            for trick in tricks
            for fit in islice(fits_with_a_free_key(trick, seen), MOST_MATCHES)
        ]
        free.sort(key=lambda fit: fit.has_unusual_offsets)
        return replace(
            result,
            nearest=[_near(fit, seen) for fit in best[:MOST_NEAREST]],
            with_free_key=[_match(next(fit.performers())) for fit in free[:MOST_MATCHES]],
        )

    # Every fit comes once before any comes again with other offsets.
    in_turn = interleave_longest(*(fit.performers() for fit in best))
    performers = list(islice(in_turn, MOST_MATCHES + 1))
    smallest_deck = min(each.fit.trick.deck for each in performers)
    return replace(
        result,
        matches=[_match(each) for each in performers[:MOST_MATCHES]],
        complete=len(performers) <= MOST_MATCHES,
        open=_open_options(performers),
        telling_hand=telling_hand(performers, replace(seen.notation, deck=smallest_deck)),
    )


def _read(
    source: PathLike | Iterable[str], deck: int | None, suits: str | None, ranks: str | None
) -> Performances:
    if isinstance(source, str | os.PathLike):
        lines = read_performances(Path(source))
    else:
        lines = list(performances_in(source))
    if not 0 < len(lines) <= MOST_LINES:
        raise SynthError(
            f"identify takes 1 to {MOST_LINES:,} performances, such as 7S QH 8C 3D: KS, "
            f"not {len(lines):,}"
        )
    try:
        conventions = Conventions(suits=suits, ranks=ranks)
    except ValueError as error:
        raise SynthError(str(error)) from None
    return read_cards(lines, conventions, deck)


def _ranked_fits(seen: Performances, deck: int | None, rotations: int | None) -> list[Fit]:
    """Return every fit on every likely deck: most lines right first, and then the usual offsets."""
    hand = len(seen.cards)
    highest_card = int(seen.cards.max())
    highest_turn = int(seen.turns.max())
    trick = Trick(hand, hand, rotations=rotations or highest_turn + 1)
    if highest_turn >= trick.rotations:
        raise SynthError(f"a turn must be from 0 to {trick.rotations - 1} in this trick")
    deck_is_known = deck or seen.notation.named
    decks = [seen.notation.deck] if deck_is_known else _likely_decks(trick, highest_card)
    found: list[Fit] = []
    for size in decks:
        if size >= highest_card:  # They may be equal, if the cards are numbered from 1.
            found.extend(fits(trick.with_deck(size), seen))
    if not found:
        raise SynthError(f"no construction plays a hand of {hand} with these cards")
    return sorted(found, key=lambda fit: (-fit.lines_right, fit.has_unusual_offsets))


def _likely_decks(trick: Trick, highest_card: int) -> list[int]:
    """Return 52 and each construction's reach, since numbers do not say how large the deck is."""
    decks = {DECK}
    for name in CONSTRUCTIONS:
        with contextlib.suppress(SynthError):
            played = replace(trick, face_down=name in FACE_DOWN)
            decks.add(KnownStrategy(name, played, Conventions()).construction.reach)
    smallest = max(highest_card, trick.hand)
    likely = sorted(deck for deck in decks if smallest <= deck <= MOST_CARDS)
    return likely or [highest_card + 1]


def _settings(conventions: Conventions) -> dict[str, object]:
    return {option.name: getattr(conventions, option.name) for option in fields(conventions)}


def _match(performer: Performer) -> Match:
    """Write a performer as a command line, leaving out the conventions that are the usual ones."""
    given = performer.fit.trick.to_dict()
    for name, value in _settings(performer.conventions).items():
        if value != getattr(Conventions, name):
            given[name] = value
    options = []
    for name, value in given.items():
        options.append(flag(name))
        if value is not True:
            options.append(str(value))
    return {"strategy": performer.fit.strategy, "options": options}


def _near(fit: Fit, seen: Performances) -> Near:
    performer = next(fit.performers())
    magician = performer.load()
    disagree: list[Misreading] = []
    for index in np.flatnonzero(~fit.right).tolist():
        try:
            names = perform(
                "decode",
                magician,
                seen.display(index),
                performer.conventions,
                explain=False,
                named=seen.notation.named,
            ).text
        except SynthError:
            names = None
        line = seen.lines[index]
        disagree.append({"line": line.number, "text": line.text, "names": names})
    return {**_match(performer), "disagree": disagree}


def _open_options(performers: list[Performer]) -> dict[str, list[str]]:
    """Return the values of each option on which the performers differ, in order of appearance."""
    values = defaultdict(list)
    for fit, conventions in performers:
        settings = {"strategy": fit.strategy, "deck": fit.trick.deck, **_settings(conventions)}
        for name, value in settings.items():
            values[name].append("the usual" if value is None else str(value))
    return {name: list(dict.fromkeys(seen)) for name, seen in values.items() if len(set(seen)) > 1}
