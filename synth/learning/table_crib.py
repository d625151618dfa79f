"""The crib and the working of a strategy that has no rule to remember, and so is looked up.

The assistant's table leads from hands to displays, and the magician's from displays to answers.
"""

from dataclasses import dataclass
from itertools import groupby, islice

from synth.errors import SynthError
from synth.files.notation import Notation
from synth.model.hiding_rules.text import require_playable
from synth.model.playing import right_answer
from synth.model.strategy import Strategy
from synth.model.trick_words import what_happens
from synth.rules.hands import Answer, Display, Order, Situation, as_order, display_of
from synth.rules.trick import Trick
from synth.strategies.construction import Crib, CribTable
from synth.words import flag

MOST_LISTED = 5000
"""The most rows that a crib lists. A screen takes far more than a sheet of paper."""
MOST_SIGHTS = 20_000
"""The most displays that it lists. A heckler makes several of one row."""
MOST_FACES = 99
"""The most different cards of a deck whose cards in order a crib lists."""


@dataclass(frozen=True)
class RoleTable(CribTable):
    """A table that only the assistant needs, or only the magician."""

    role: str


@dataclass(frozen=True)
class Lookup:
    """A strategy as performers use it when they must look everything up."""

    player: Strategy
    trick: Trick
    notation: Notation
    options_of_game: str = ""
    """For a card game, what to give `rules` in place of the trick's options."""

    def crib(self, example: Situation) -> Crib:
        """Return the crib, which ends by working the `example`."""
        tables = self._tables()
        if tables:
            assistant = _assistant_steps(self.trick)
            magician = _magician_steps(self.trick)
        else:
            assistant = [
                self.too_long,
                "Until then, the drill gives the right display after each try.",
            ]
            magician = [
                self.too_long,
                "Until then, the drill gives the right answer after each try.",
            ]
        display = self.player.encode(example)
        return Crib(
            trick=[what_happens(self.trick)],
            words=[_words(self.trick, self.notation)],
            assistant=assistant,
            magician=magician,
            tables=tables,
            example=[
                f"Assistant: {self.assistants_working(example, display)}",
                f"Magician: {self.magicians_working(display)}",
            ],
        )

    @property
    def too_long(self) -> str:
        """Say that there are no tables, and how to find a rule that needs none."""
        said = (
            "This strategy has no rule to remember, and its table is too long to list: "
            f"the most is {MOST_LISTED:,} rows."
        )
        try:
            require_playable(self.trick, "rules")
        except SynthError:
            return (
                f"{said} No short rules are known for this variant, so practise on a smaller deck."
            )
        options = " ".join(
            f"{flag(name)} {value}" for name, value in self.trick.to_dict(deck=False).items()
        )
        return (
            f"{said} To find a short rule, run `synth rules {self.options_of_game or options} -o rule.json`, "
            "and then practise rule.json."
        )

    def assistants_working(self, situation: Situation, display: Display) -> str:
        given = f"The sorted hand is {self.notation.cards(situation.hand)}"
        if situation.pick:
            given += f", and the pick is {self.notation.cards(situation.pick)}"
        if self.trick.secret > 1:
            given += f", and the secret is {situation.secret}"
        return f"{given}. Looking that up, lay out {self._what_to_lay(situation, display)}."

    def magicians_working(self, display: Display) -> str:
        listed = display_of(self.trick.as_seen(as_order(display)), self.trick.rotations)
        named = self._what_to_name(listed, "{cards} and the secret {secret}")
        return f"The display is {self.notation.cards(*listed)}. Looking that up, name {named}."

    def _what_to_lay(self, situation: Situation, display: Display) -> str:
        laid = self.notation.cards(*display)
        if not self.trick.face_down:
            return laid
        # Several cards may be unseen, and the one that the magician will name must be kept back.
        answer = right_answer(self.trick, self._answers_to, situation, as_order(display))
        return f"{laid} (hide {self.notation.cards(answer.hide)})"

    def _answers_to(self, sight: Order) -> tuple[Answer, ...]:
        return self.player.guesses(display_of(sight, self.trick.rotations))

    def _what_to_name(self, display: Display, with_secret: str) -> str:
        form = with_secret if self.trick.secret > 1 else "{cards}"
        return " or ".join(
            form.format(cards=self.notation.cards(hide), secret=secret)
            for hide, secret in self.player.guesses(display)
        )

    def _tables(self) -> list[CribTable]:
        """Return the table of each role, or none if they are too long."""
        trick = self.trick
        situations = sorted(islice(trick.situations(), MOST_LISTED + 1))
        if len(situations) > MOST_LISTED:
            return []
        displays = {situation: self.player.encode(situation) for situation in situations}
        sights = {
            sight
            for situation, display in displays.items()
            for sight in self.player.sights_after(situation, display)
        }
        if len(sights) > MOST_SIGHTS:
            return []
        answers = []
        for sight in sorted(sights):
            seen = display_of(sight, trick.rotations)
            named = self._what_to_name(seen, "{cards} ({secret})")
            answers.append(f"{self.notation.cards(*seen)}: {named}")
        return [
            RoleTable("The assistant's table", self._entries_by_hand(displays), "assistant"),
            RoleTable("The magician's table", answers, "magician"),
        ]

    def _entries_by_hand(self, displays: dict[Situation, Display]) -> list[str]:
        """Write one entry for all the secrets of a hand and its pick, which halves the paper."""
        entries = []
        for (hand, pick), situations in groupby(displays, key=lambda each: (each.hand, each.pick)):
            given = self.notation.cards(hand)
            if pick:
                given += f" pick {self.notation.cards(pick)}"
            laid = " | ".join(self._what_to_lay(each, displays[each]) for each in situations)
            entries.append(f"{given}: {laid}")
        return entries


def _words(trick: Trick, notation: Notation) -> str:
    sentences = [
        "The display is the cards that are laid out, written in the order in which they lie."
    ]
    if trick.chooser == "audience":
        sentences.append("The pick is what the audience hides.")
    if trick.face_down or trick.arrangement.inline:
        sentences.append("_ is a face-down card.")
    if trick.rotations > 1:
        sentences.append(
            f"Agree on {trick.rotations} directions for a card, and number these turns from 0. "
            f"{notation.cards([0], [1])} is the card {notation.card(0)} with turn 1, "
            "and a card with no / has turn 0."
        )
    if notation.named and trick.faces <= MOST_FACES:
        sentences.append(f"From lowest to highest, the cards are {' '.join(notation.names)}.")
    return " ".join(sentences)


def _assistant_steps(trick: Trick) -> list[str]:
    pick = " with the pick" if trick.chooser == "audience" else ""
    find = f"Sort the hand, lowest first, and find it{pick} in the assistant's table."
    if trick.secret > 1:
        find += " It has a display for each secret, from 0 up, with | between them."
    if trick.face_down:
        return [find, "Hide the card in brackets. Lay out the display, with any other cards for _."]
    return [find, "Lay out the display, and hide what is left."]


def _magician_steps(trick: Trick) -> list[str]:
    find = "Find the display in the magician's table, which is sorted by the first card, and so on."
    if trick.layout not in ("row", "inline"):
        find += " Of all the ways to read the cards, it lists only the one that sorts first."
    name = "Name what follows the colon."
    if trick.secret > 1:
        name += " The secret is in brackets."
    if trick.guesses > 1:
        name += ' Answers joined by "or" are one guess each.'
    return [find, name]
