"""`identify`: the convention behind some performances."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import chain, islice, product, repeat
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
from more_itertools import interleave_longest

from synth.commands.perform import perform
from synth.errors import SynthError, TooLargeError
from synth.files.disk import PathLike
from synth.files.notation import Notation, Typed
from synth.hands import DOWN
from synth.learning.conventions import Fit, fits, numberings
from synth.learning.performances import Line, performances_in, read_performances
from synth.model.constructions import KnownStrategy
from synth.model.ranking import Array
from synth.results import Result
from synth.strategies import CONSTRUCTIONS, FACE_DOWN
from synth.strategies.cards import Conventions
from synth.trick import Trick
from synth.words import flag, plural

MOST_LINES, MOST_CARDS, MOST_MATCHES, MOST_NEAREST = 2000, 10**5, 5000, 5
TRIED_HANDS, TOLD_APART = 200, 24


class Match(TypedDict):
    strategy: str
    options: list[str]


class Disagreement(TypedDict):
    line: int
    text: str
    names: str | None


class Near(Match):
    disagree: list[Disagreement]


@dataclass(frozen=True, kw_only=True)
class Identification(Result):
    """`open` has the values that each unsettled option can take. `complete`: no match is left out."""

    lines: int
    matches: list[Match]
    complete: bool = True
    open: dict[str, list[str]] = field(default_factory=dict)
    telling_hand: str | None = None
    nearest: list[Near] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return 0 if self.matches else 1


class _Player(NamedTuple):
    fit: Fit
    conventions: Conventions

    def settings(self) -> dict[str, object]:
        own = {f.name: getattr(self.conventions, f.name) for f in fields(Conventions)}
        return {"strategy": self.fit.strategy, "deck": self.fit.trick.deck, **own}

    def match(self) -> Match:
        unusual = {
            name: value
            for name, value in self.settings().items()
            if value != getattr(Conventions, name, value)
        }
        given = (self.fit.trick.to_dict() | unusual).items()
        words = ([flag(name)] + [str(value)] * (value is not True) for name, value in given)
        return {"strategy": self.fit.strategy, "options": list(chain(*words))}

    def load(self) -> KnownStrategy:
        return KnownStrategy(self.fit.strategy, self.fit.trick, self.conventions)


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
    if isinstance(performances, str | os.PathLike):
        lines = read_performances(Path(performances))
    else:
        lines = list(performances_in(performances))
    if not 0 < len(lines) <= MOST_LINES:
        raise SynthError(
            f"identify takes 1 to {MOST_LINES:,} performances, such as 7S QH 8C 3D: KS, not {len(lines):,}"
        )
    try:
        base = Conventions(suits=suits, ranks=ranks)
    except ValueError as error:
        raise SynthError(str(error)) from None
    typed, read_as = _read(lines, base, deck)
    cards = np.array([[DOWN if card is None else card for card in each.cards] for each in typed]).T
    turns, named = np.array([each.turns[:-1] for each in typed]).T, typed[0].named
    trick = Trick(len(cards), len(cards), rotations=rotations or int(turns.max()) + 1)
    if turns.max() >= trick.rotations:
        raise SynthError(f"a turn must be from 0 to {trick.rotations - 1} in this trick")
    decks = [read_as] if deck or named else _likely_decks(trick, int(cards.max()))
    found = [
        fit
        for size in decks
        if size >= cards.max()
        for fit in fits(trick.with_deck(size), numberings(base, size, named), cards, turns)
    ]
    if not found:
        raise SynthError(f"no construction plays a hand of {trick.hand} with these cards")
    found.sort(
        key=lambda fit: (
            -fit.right.sum(),
            fit.steps is not None and any(a != b for a, b in fit.steps.items()),
        )
    )
    result = Identification(command="identify", lines=len(lines), matches=[])
    if not found[0].right.all():
        best = (fit for fit in found[:MOST_NEAREST] if fit.right.sum() == found[0].right.sum())
        return replace(
            result,
            nearest=[_near(fit, lines, typed, Notation(read_as, base, named)) for fit in best],
        )
    # Every fit comes once before any comes again with other offsets.
    ways = [map(_Player, repeat(fit), fit.conventions()) for fit in found if fit.right.all()]
    players = list(islice(interleave_longest(*ways), MOST_MATCHES + 1))
    return replace(
        result,
        matches=[player.match() for player in players[:MOST_MATCHES]],
        complete=len(players) <= MOST_MATCHES,
        open=_open(players),
        telling_hand=_telling_hand(
            players, Notation(min(p.fit.trick.deck for p in players), base, named)
        ),
    )


def _read(lines: list[Line], base: Conventions, deck: int | None) -> tuple[list[Typed], int]:
    """The cards, and the deck under which their names were read: the pack, with any jokers seen."""
    for size in [deck] if deck else range(len(base.pack), len(base.pack) + 3):
        try:
            return [_typed(line, Notation(size, base), lines[0]) for line in lines], size
        except SynthError as error:
            if deck or "is a joker" not in str(error) or size == len(base.pack) + 2:
                raise
    raise AssertionError


def _typed(line: Line, notation: Notation, first: Line) -> Typed:
    try:
        typed, model = notation.parse(line.cards), notation.parse(first.cards)
        up = [card for card in typed.cards if card is not None]
        if (
            len(typed.cards) < 2
            or typed.cards[-1] is None
            or typed.pick
            or typed.secret is not None
        ):
            raise SynthError(
                "write the display, a colon and the hidden card, as in 7S QH 8C 3D: KS"
            )
        if (len(typed.cards), typed.named) != (len(model.cards), model.named):
            raise SynthError(
                f"it must have {plural(len(model.cards), 'card')}, written as in line {first.number}"
            )
        if len(set(up)) < len(up):
            raise SynthError("a card is repeated")
        if max(*up, notation.deck) > MOST_CARDS or len(typed.cards) > 10:
            raise TooLargeError(f"too large: identify takes {MOST_CARDS:,} cards, and a hand of 10")
    except SynthError as error:
        raise type(error)(f"line {line.number}: {error}") from None
    return typed


def _likely_decks(trick: Trick, highest: int) -> list[int]:
    """Numbers do not say how large the deck is. Try 52 and each construction's reach."""
    decks = {52}
    for name in CONSTRUCTIONS:
        with contextlib.suppress(SynthError):
            decks.add(
                KnownStrategy(
                    name, replace(trick, face_down=name in FACE_DOWN), Conventions()
                ).reach
                or 0
            )
    return sorted(deck for deck in decks if max(highest, trick.hand) <= deck <= MOST_CARDS) or [
        highest + 1
    ]


def _near(fit: Fit, lines: list[Line], typed: list[Typed], notation: Notation) -> Near:
    player, disagree = _Player(fit, next(fit.conventions())), list[Disagreement]()
    for line, cards in (
        each
        for each, right in zip(zip(lines, typed, strict=True), fit.right, strict=True)
        if not right
    ):
        try:
            display = notation.cards(cards.cards[:-1], cards.turns[:-1])
            names = perform(
                "decode", player.load(), display, player.conventions, False, notation.named
            ).text
        except SynthError:
            names = None
        disagree.append({"line": line.number, "text": line.text, "names": names})
    return {**player.match(), "disagree": disagree}


def _open(players: list[_Player]) -> dict[str, list[str]]:
    values: dict[str, dict[str, None]] = defaultdict(dict)
    for player in players:
        for name, value in player.settings().items():
            values[name]["the usual" if value is None else str(value)] = None
    return {name: list(seen) for name, seen in values.items() if len(seen) > 1}


def _telling_hand(players: list[_Player], notation: Notation) -> str | None:
    """The hand on which the most pairs of matches would misread each other."""
    players = [*players[:2], *players[2 :: 1 + len(players) // TOLD_APART]]
    random, hand = np.random.default_rng(0), players[0].fit.trick.hand
    low = 0 if notation.named else max(player.conventions.first_card for player in players)
    if len(players) < 2 or notation.deck - low < hand:
        return None
    hands = np.array(
        [low + random.choice(notation.deck - low, hand, replace=False) for _ in range(TRIED_HANDS)]
    ).T
    loaded = [(player.load(), player.fit.numbering.numbers) for player in players]
    shows = [_shown(strategy, numbers, hands) for strategy, numbers in loaded]
    misread = np.zeros(TRIED_HANDS, int)
    for (reader, numbers), (show, turns, hidden) in product(loaded, shows):
        named = reader.decode_all([*numbers[show], *(turns if reader.trick.face_down else ())])
        misread += named != numbers[hidden]
    return notation.cards(sorted(hands[:, misread.argmax()].tolist())) if misread.any() else None


def _shown(strategy: KnownStrategy, numbers: Array, hands: Array) -> tuple[Array, Array, Array]:
    """Its displays, turns and hidden cards, with the cards as they were read."""
    laid, read_as = (
        strategy.encode_all(list(np.sort(numbers[hands], axis=0))),
        np.full(len(numbers), DOWN),
    )
    read_as[numbers[numbers >= 0]] = np.flatnonzero(numbers >= 0)
    show, turns = np.array(laid[: len(hands) - 1]), laid[len(hands) - 1 :]
    return read_as[show], np.array(turns or show * 0), read_as[strategy.decode_all(laid)]
