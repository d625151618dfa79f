"""Write a checked result as a theorem with its proof.

Everything here comes from the `argument` of the checker's claim, which docs/formats.md describes.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from synth.model.trick_words import what_happens
from synth.printing import counting_proofs as counting
from synth.printing.counting_proofs import Part, Setting
from synth.printing.markup import one_line
from synth.printing.prose import Theorem, math
from synth.rules.about import GameName, describe_game
from synth.rules.trick import Trick
from synth.words import as_integer, grouped, listing, plural, spell

Argument = dict[str, Any]

KINDS = {
    "table": "a table with a move for each situation. The checker played all of it",
    "flow": "a flow between the orbits of situations and those of displays",
    "Hall violator": "a list of shown sets, or of their orbits, that too many situations must use",
    "flow of a card game": "a flow between the orbits of situations and those of sights",
    "violator of a card game": "a list of orbits of situations that outnumber the sights which they can use",
    "commuting magician": "a magician who looks only at the suits of the cards and where they lie",
    "magician by order": "a magician who looks only at the order, the suits and the equal ranks of the cards",
    "shares": "a way to share each situation among its moves that overloads no sight",
    "counting on templates": "a count of the right answers that some weighted situations need",
    "listed sights": "a list of sights that too many situations must use",
    "places": "a count of the hands that hold the lowest and the highest cards",
    "crowd": "a list of situations that need more guesses than their sights allow",
    "classes": "a proof by cases that the answers must be given to more sights than there are",
    "blocks": "a proof by cases that the blocks of sights cannot serve all their situations",
    "piece": "a refutation of some of the situations alone",
    "face-up floor": "a strategy for the same trick with no card face down",
    "construction": "Mulcahy's construction, which is known to reach this deck",
    "counting": "a count of the sets of cards that the displays with fewer cards face up must leave over",
    "squares": "a sum of squares, which would be negative if there were a strategy",
}
"""What each kind of evidence is. Any other is a SAT solver's proof."""
SOLVERS_PROOF = "a SAT solver's proof, in the format DRAT, that the game's formula has no solution"


class Proved(NamedTuple):
    """What a proof is about, and how its evidence is rechecked."""

    trick: Trick | None
    game: GameName | None
    cards_drawn: int | None = None
    file: str | None = None
    unchecked: tuple[str, ...] = ()

    def of_decision(self, argument: Argument, verdict: str) -> Theorem:
        claim = "A strategy exists." if verdict == "possible" else "No strategy exists."
        return self._theorem(f"{self._setting(True)} {claim}", [("", argument)])

    def of_limit(self, sides: Argument, lower: int, upper: int | None, unbounded: bool) -> Theorem:
        shrinks = self.trick is None or self.trick.shrinks  # Only such card games have a limit.
        if unbounded:
            claim = "A strategy exists for every deck."
        elif not shrinks:
            claim = f"A strategy exists if {math(f'd = {grouped(lower)}')}."
        elif upper == 0:
            claim = "No strategy exists, for any deck."
        elif lower == upper:
            claim = f"A strategy exists if and only if {math(f'd <= {grouped(lower)}')}."
        else:
            claims = [f"A strategy exists if {math(f'd <= {grouped(lower)}')}."] * (lower > 0)
            claims += [] if upper is None else [f"None exists if {math(f'd > {grouped(upper)}')}."]
            claim = " ".join(claims)
        headings = {"possible": "works", "impossible": "fails"}
        steps = [
            (f"Deck {grouped(as_integer(sides[side]['deck']))} {word}. ", sides[side])
            for side, word in headings.items()
            if side in sides
        ]
        theorem = self._theorem(f"{self._setting(False)} {claim}", steps)
        if unbounded:
            theorem.proof.append(
                "The same argument holds for every deck, since its size plays no part."
            )
        elif shrinks:
            fails = (
                ", and so no deck larger than one that fails can work"
                if "impossible" in sides
                else ""
            )
            theorem.proof.append(
                "A strategy for one deck serves any smaller deck, since it need only be kept for the hands "
                f"of the smaller deck. So every deck below one that works also works{fails}."
            )
        return theorem

    def _setting(self, has_deck: bool) -> str:
        if self.trick:
            events = what_happens(self.trick, grouped(self.trick.deck) if has_deck else math("d"))
            return f"{events} A strategy is an agreement between the two that never fails."
        assert self.game
        name = one_line(describe_game(self.game, self.cards_drawn))
        with_deck = "" if has_deck else f", on a deck of {math('d')} cards"
        return f"Consider the game {name}{with_deck}, as its rules define it."

    def _theorem(self, statement: str, steps: list[tuple[str, Argument]]) -> Theorem:
        proof: list[Part] = []
        has_opened = False
        for heading, argument in steps:
            even = self._by_one_capacity(argument)
            if even and not has_opened:
                proof.append(counting.what_a_set_serves(Setting(self.trick), argument["even"]))
                has_opened = True
            first, *rest = [even] if even else self._otherwise(argument)
            assert isinstance(first, str)
            proof += [heading + first, *rest]
        proof += [f"This step was not checked: {step}" for step in self.unchecked]
        return Theorem(statement, proof)

    def _by_one_capacity(self, argument: Argument) -> str | None:
        if "even" not in argument:
            return None
        prove = counting.crowded_run if "violator" in argument else counting.equal_shares
        return prove(Setting(self.trick), argument["even"])

    def _otherwise(self, argument: Argument) -> Iterator[Part]:
        if self.trick and "orbits" in argument:
            yield from counting.on_orbits(
                self.trick.with_deck(as_integer(argument["deck"])), argument
            )
        elif "card_orbits" in argument:
            yield from counting.on_card_orbits(argument)
        elif "prices" in argument:
            yield from counting.by_guesses(argument)
        elif "shown_sets" in argument:
            setting = Setting(self.trick)
            sets = ", ".join(map(listing, argument["shown_sets"]))
            yield (
                f"Number the cards from 0, and take the {setting.noun}s that can leave no shown set but "
                f"these: {sets}. {counting.too_few(argument, setting.noun, setting.rooms)}"
            )
        else:
            yield self._not_printed(argument)

    def _not_printed(self, argument: Argument) -> str:
        sentences = [f"The evidence is {KINDS.get(argument['proof'], SOLVERS_PROOF)}."]
        violator = argument.get("violator")
        # A proof by cases counts other things than right answers.
        if violator and argument["proof"] not in ("classes", "blocks", "squares"):
            hands, room = as_integer(violator["hands"]), as_integer(violator["displays"])
            needs = as_integer(violator.get("needs", hands))
            sentences.append(
                f"It counts {plural(hands, 'situation')}, which need {spell(needs)} right answers, "
                f"where only {spell(room)} can be given."
            )
        elif argument["proof"] == "table" and argument.get("hands"):
            sentences.append(f"It serves {plural(as_integer(argument['hands']), 'situation')}.")
        module, colon, kind = self.game["name"].rpartition(":") if self.game else ("", "", "")
        rules = f" --game {module}.py:{kind}" if colon else ""
        command = one_line(f"synth verify {self.file or 'FILE'}{rules}")
        saving = "" if self.file else "Save it with -o FILE. Then "
        sentences.append(f"{saving or 'The command '}{command} rechecks it.")
        return " ".join(sentences)
