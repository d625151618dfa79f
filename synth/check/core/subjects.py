"""What evidence is about: a trick, a card game or any other game.

A trick or a card game may have its deck left open, as in a limit.
"""

import contextlib
import json
from typing import Any

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.tricks.as_games import TrickGame
from synth.check.core.tricks.rules import TRICK_DEFAULTS, TrickRules
from synth.errors import TooLargeError
from synth.reading import Json


class Subject:
    """The proofs ask a subject for what they need, and have it state their claims."""

    kind = "game"
    """Or trick, or cards. Some proofs are for just one kind."""
    about: Json
    title: str
    smallest_deck: int | None = None
    """It is None unless a strategy for one deck serves every smaller deck."""
    rules: TrickRules
    """Only a trick has these."""

    def as_game(self, context: Context) -> Any:
        """Return an object with the four rules."""
        raise NotImplementedError

    def with_deck(self, deck: int) -> "Subject":
        """Return the same trick or game, with this deck."""
        raise NotImplementedError

    def is_stated_by(self, document: Json) -> bool:
        """Say whether a document is about just this."""
        return bool(subject_in(document) == self.about)

    def claim(self, verdict: str, **figures: Any) -> Claim:
        """State a claim about this."""
        if verdict == "possible":
            figures["served"] = figures.get("hands")
        elif verdict == "impossible":
            figures.setdefault("excess", 1)
        return Claim(self.about, verdict, self.title, **figures)


class TrickSubject(Subject):
    """Cheney's trick, with some options."""

    kind = "trick"

    def __init__(self, options: Json, has_deck: bool = True) -> None:
        """Without a deck of its own, it is given one that is enough for any hand."""
        self.rules = TrickRules(options if has_deck else dict(deck=60, **options))
        self.about = {"trick": options}
        self.title = f"Cheney's trick ({trick_in_words(options)})"
        self.smallest_deck = self.rules.smallest_deck

    def as_game(self, context: Context) -> Any:
        """Return the trick as a game like any other."""
        return TrickGame(self.rules)

    def with_deck(self, deck: int) -> Subject:
        """Return the same trick, with this deck."""
        return TrickSubject(self.about["trick"] | {"deck": deck})

    def is_stated_by(self, document: Json) -> bool:
        """Compare the options by what they mean."""
        stated = subject_in(document)
        has_deck = "deck" in self.about["trick"]
        if list(stated) != ["trick"] or ("deck" in stated["trick"]) != has_deck:
            return False
        return TrickRules({"deck": 60} | stated["trick"]).options == self.rules.options

    def claim(self, verdict: str, **figures: Any) -> Claim:
        """State a claim, with the sizes that follow from the rules alone."""
        if verdict != "limit":
            figures.setdefault("is_matching", not self.rules.face_down)
            with contextlib.suppress(TooLargeError):
                if "hands" not in figures:
                    figures["hands"] = self.rules.count_situations(most_listed=10**5)
                if "displays" not in figures:
                    figures["displays"] = self.rules.count_displays()
        return super().claim(verdict, **figures)


def subject_in(document: Json) -> Json:
    """Pick out the key that says which trick or game a document is about."""
    return {key: document[key] for key in ("trick", "game") if key in document}


def trick_in_words(options: Json) -> str:
    """List the sizes of a trick, and those of its options that depart from the classic one."""
    given = [name for name in ("deck", "hand", *TRICK_DEFAULTS) if name in options]
    departures = [name for name in given if options[name] != TRICK_DEFAULTS.get(name)]
    return options_in_words({name: options[name] for name in departures})


def options_in_words(options: Json) -> str:
    """List options or settings, as in "deck 9, hand 3, face down"."""
    words = []
    for name, value in options.items():
        text = value if isinstance(value, str) else json.dumps(value)
        words.append(name.replace("_", " ") + ("" if value is True else f" {text}"))
    return ", ".join(words)
