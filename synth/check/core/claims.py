"""What a referee asks for, what a file claims, and the sentence that says it."""

import json
import re
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from synth.check.core.tricks.rules import (
    CHOICE_OPTIONS,
    NUMBER_OPTIONS,
    hidable_positions,
    read_options,
)
from synth.reading import Json, parse_json

TRICK_DEFAULTS: Json = {
    "hide": None,
    **NUMBER_OPTIONS,
    **{option: choices[0] for option, choices in CHOICE_OPTIONS.items()},
}
TRICK_KEYS = ("deck", "hand", *TRICK_DEFAULTS)
NO_OPTIONS: Json = MappingProxyType({})


class Request(NamedTuple):
    """What the referee has said on the command line. Only this ever names code to run."""

    games: Sequence[str] = ()
    games_folder: Path | None = None
    settings: Json = NO_OPTIONS
    """Settings of a game. A file that states its own must agree."""
    trick: Json = NO_OPTIONS
    """Options of a trick, likewise."""
    partial: bool = False
    """Whether a .csv file may lack some situations."""


class Claim(NamedTuple):
    """What a file says. It is proved only if the checker raised nothing and passed over no step."""

    about: Json
    """It has the key `trick` or the key `game`, as in the file."""
    verdict: str
    """One of possible, impossible, partial, limit and cases."""
    served: int | None = None
    situations: int | None = None
    lower: int = 0
    upper: int | None = None
    unbounded: bool = False
    cases: Sequence["Claim"] = ()
    how: str = ""
    rules_file: str = ""
    """Where a game's rules were read. `defaults` has the settings that its class supplies."""
    defaults: Json = NO_OPTIONS
    hand: int | None = None
    """The most cards that the audience draws, in a card game."""


def document_in(path: Path) -> Json:
    """Read a file of JSON. A table that has a reader of its own gives an empty document."""
    if path.suffix.lower() in (".npz", ".csv"):
        return {}
    with path.open("rb") as file:
        opening = file.read(1000)
    if (
        re.search(rb'"synth-strategy".*"rows":\s*\[', opening, re.DOTALL)
        and b'"game"' not in opening
    ):
        return {}
    document = parse_json(path.read_bytes())
    if not isinstance(document, dict) or not document:
        raise ValueError(f"{path.name} holds no strategy and no certificate")
    return document


def body_of(document: Json, format: str, name: str) -> Json:
    """See that a document has this format, in a known version, and return its other keys."""
    version = document.get("version")
    if document.get("format") != format or version not in (1, 2) or type(version) is not int:
        raise ValueError(f"{name} is not a {format} of version 1 or 2")
    return {key: value for key, value in document.items() if key not in ("format", "version")}


def lists_moves(path: Path, document: Json) -> bool:
    """Say whether a strategy has the form for any game, and not one of those for a trick."""
    if path.suffix.lower() != ".csv":
        return "moves" in document or "game" in document
    with path.open("rb") as file:
        return b"situation" in file.readline(1000).lower()


def subject_in(document: Json) -> Json:
    """Pick out the key that says which trick or game a document is about."""
    return {key: document[key] for key in ("trick", "game") if key in document}


def same_trick(first: Json, second: Json) -> bool:
    """Say whether two sets of options state one trick. A limit's options have no deck."""

    def meaning(given: Json) -> Json:
        """Fill in the defaults, and spell out the positions that may be hidden."""
        options = read_options({"deck": 1} | given)
        hide = hidable_positions(options["hide"], options["hand"])
        return options | {"hide": hide, "has_deck": "deck" in given}

    return bool(meaning(first) == meaning(second))


def in_full(count: int) -> str:
    """Write a number with commas between the thousands, however long it is."""
    return f"{Decimal(count):,f}"


def options_in_words(options: Json) -> str:
    """List options or settings, as in "deck 9, hand 3, face down"."""
    words = []
    for name, value in options.items():
        label = name.replace("_", " ")
        if value is True:
            words.append(label)
        elif isinstance(value, str):
            words.append(f"{label} {value}")
        else:
            words.append(f"{label} {json.dumps(value)}")
    return ", ".join(words)


def trick_in_words(options: Json) -> str:
    """List the sizes of a trick, and those of its options that depart from the classic one."""
    given = [name for name in TRICK_KEYS if name in options]
    departures = [name for name in given if options[name] != TRICK_DEFAULTS.get(name)]
    return options_in_words({name: options[name] for name in departures})


def with_hand(settings: Json, hand: int | None) -> Json:
    """Add a card game's `hand` to its settings, for a printed claim, unless they state it."""
    if hand is None or settings.get("hand") == hand:
        return settings
    return {**settings, "cards drawn" if "hand" in settings else "hand": hand}


def subject_in_words(claim: Claim) -> str:
    """Name the trick or the game that a claim is about."""
    if "trick" in claim.about:
        return f"Cheney's trick ({trick_in_words(claim.about['trick'])})"
    game = claim.about["game"]
    details = []
    if settings := with_hand(game["set"], claim.hand):
        details.append(options_in_words(settings))
    if claim.rules_file:
        details.append(f"rules from {claim.rules_file}")
    name = f"the game {game['name'].rpartition(':')[2]}"
    return f"{name} ({'; '.join(details)})" if details else name


def share_in_words(served: int, situations: int) -> str:
    """Give a share, as in "72 of the 84 situations (85.71%)". The percentage is rounded down."""
    whole, hundredths = divmod(10_000 * served // situations, 100)
    return f"{in_full(served)} of the {in_full(situations)} situations ({whole}.{hundredths:02}%)"


def limit_in_words(claim: Claim) -> str:
    """Give the bounds on the largest deck."""
    if claim.unbounded:
        return "unbounded"
    if claim.upper is None:
        return f"at least {in_full(claim.lower)}"
    if claim.upper == 0:
        return "none"
    if claim.lower == claim.upper:
        return in_full(claim.lower)
    if claim.lower == 0:
        return f"at most {in_full(claim.upper)}"
    return f"from {in_full(claim.lower)} to {in_full(claim.upper)}"


def sentences_for(claim: Claim) -> list[str]:
    """Say a claim in a sentence, or a list of cases in one for each."""
    if claim.verdict == "cases":
        return [sentence for case in claim.cases for sentence in sentences_for(case)]
    sentence = claim_in_words(claim, subject_in_words(claim))
    if claim.how:
        sentence += f"; {claim.how}"
    return [f"{sentence[0].upper()}{sentence[1:]}."]


def claim_in_words(claim: Claim, subject: str) -> str:
    """Say what is claimed of one trick or game."""
    if claim.verdict == "limit":
        if claim.unbounded:
            return f"{subject} is possible with every deck"
        if claim.upper == 0:
            return f"{subject} is possible with no deck"
        return f"the largest deck for {subject} is {limit_in_words(claim)}"
    if claim.served is None or not claim.situations:
        if claim.verdict == "partial":
            return f"this table serves some situations of {subject}"
        if claim.verdict == "possible":
            return f"{subject} is possible: a strategy serves every situation"
        return f"{subject} is impossible: no strategy serves every situation"
    if claim.verdict == "possible":
        return f"{subject} is possible: a strategy serves all {in_full(claim.served)} situations"
    share = share_in_words(claim.served, claim.situations)
    if claim.verdict == "partial":
        return f"this table serves {share} of {subject}"
    return f"{subject} is impossible: the best strategy serves {share}"
