"""Look for a magician who commutes with every relabelling, and so looks only at suits and places.

Such a magician makes whole orbits of guesses, where a guess is a sight with an answer. Choosing them
is a small problem in whole numbers, which does not grow with the deck.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from synth.check.forms import Play
from synth.rules.cards.patterns import Hand, PatternGame, laid_on
from synth.rules.cards.relabellings import templates_in_orbit
from synth.rules.cards.tokens import card_numbered, cards_in
from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.search.cards.orbits import SmallGame, Views

_choose_guesses = deferred("synth.search.cards.commuting_cpsat:choose_guesses")

Guess = tuple[Value, Value]


@dataclass(frozen=True)
class Magician:
    """The templates of all the guesses that a commuting magician makes."""

    small: SmallGame
    guesses: list[Guess]

    def rows(self) -> dict[Value, list[Value]]:
        """Return the answers to one sight of each orbit."""
        answers_to = defaultdict(list)
        for sight, answer in self.guesses:
            answers_to[sight].append(answer)
        rows = {}
        covered: set[Value] = set()
        for sight, answers in answers_to.items():
            if sight not in covered:
                rows[sight] = answers
                covered.update(templates_in_orbit(sight))
        return rows

    def play_in(self, game: PatternGame, hand: Hand) -> Play | None:
        """Return the first move that this magician reads rightly."""
        cards = hand.cards
        if game.carrying.suits < self.small.suits:  # The suits do not matter, so the first will do.
            cards = tuple(
                card_numbered(card.number * self.small.suits, self.small.suits) for card in cards
            )
        usable = game.usable[hand.look]
        for move in in_order(usable):
            answers = {
                sight: answer
                for sight in in_order(usable[move])
                for answer in in_order(usable[move][sight])
                if self.small.template(laid_on((sight, answer), cards)) in self._made
            }
            if len(answers) == len(usable[move]):
                return Play(move, answers)
        return None

    @cached_property
    def _made(self) -> set[Guess]:
        return set(self.guesses)


class _GuessOrbits:
    """Numbers the orbits of the guesses that a commuting magician could make."""

    def __init__(self, small: SmallGame) -> None:
        self.small = small
        self.templates: list[list[Guess]] = []
        self.costs: dict[Value, dict[int, int]] = defaultdict(dict)
        """For one sight of each orbit, how many of its guesses each orbit of guesses would take."""
        self._number_of: dict[Guess, int | None] = {}
        self._first_of_orbit: dict[Value, Value] = {}

    def right_for(self, views: Views) -> list[list[int]]:
        """List, for each sight of a move, the orbits of guesses that would answer it rightly."""
        options = []
        for sight, answers in views.items():
            # A card that is not seen could be exchanged with any other, so it cannot be named.
            named = [answer for answer in answers if cards_in(answer) <= cards_in(sight)]
            numbers = [self._number(self.small.template((sight, answer))) for answer in named]
            options.append([number for number in numbers if number is not None])
        return options

    def _number(self, guess: Guess) -> int | None:
        """Return the number of a template's orbit, or None if it has too many answers to a sight."""
        if guess not in self._number_of:
            orbit = list(templates_in_orbit(guess))
            sights = [sight for sight, _ in orbit]
            cost = sights.count(sights[0])
            number = len(self.templates) if cost <= self.small.guesses else None
            self._number_of |= dict.fromkeys(orbit, number)
            if number is not None:
                self.templates.append(orbit)
                for sight in sights:
                    self._first_of_orbit.setdefault(sight, sights[0])
                self.costs[self._first_of_orbit[sights[0]]][number] = cost
        return self._number_of[guess]


def find_magician(small: SmallGame, deck: int, seed: int, watch: Watch) -> Magician | None:
    """Find one that serves every situation of this deck. None proves nothing about the game."""
    orbits = _GuessOrbits(small)
    demands = []
    for situation, size in zip(small.firsts, small.orbit_sizes(deck), strict=True):
        watch.tick("looking for a magician who commutes with every relabelling")
        if size:
            moves = [orbits.right_for(views) for views in small.moves(situation, deck).values()]
            demands.append([options for options in moves if all(options)])
            if not demands[-1]:
                return None
    arguments = (demands, list(orbits.costs.values()), small.guesses, seed)
    chosen = in_child(_choose_guesses, arguments, watch)
    if chosen is None:
        return None
    return Magician(small, [guess for number in chosen for guess in orbits.templates[number]])
