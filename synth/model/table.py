"""A strategy that lists one move for each row.

A table has `trick.slots` rows for each hand, one for each pick and secret of the audience, and its
hands are in colex order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, pairwise
from math import comb
from typing import Any

import numpy as np

from synth.check.forms import CodedRows, CyclicRows, Rows
from synth.errors import SynthError
from synth.model.orders import heckled
from synth.model.playing import moves_of, orders_read_rightly
from synth.model.ranking import Array, hands_of
from synth.model.trick_strategy import TrickStrategy
from synth.rules.hands import DOWN, Answer, Display, Order, Row, Situation, as_order, display_of
from synth.rules.trick import Trick
from synth.runtime.machine import require_memory
from synth.words import spell

TRIALS_AT_ONCE = 1 << 14
"""About how many completions of displays are tried at a time. More would not fit in the cache."""
BYTES_FOR_A_TRIAL = 500


@dataclass(eq=False, repr=False)
class Table(TrickStrategy):
    """Row r makes move `codes[r]`. Move 0 means that the row is not served.

    A move lays out the cards at `places[move]` of the sorted hand, turned by `turns[move]`.
    """

    trick: Trick
    codes: Array
    places: Array
    turns: Array

    @cached_property
    def hidden_places(self) -> Array:
        """For each move, the places of the hand that it does not lay out."""
        shown = (self.places[:, :, None] == np.arange(self.trick.hand)).any(axis=1)
        return np.argsort(shown, axis=1, kind="stable")[:, : self.trick.hidden]

    def malformed(self) -> str | None:
        """Say why these arrays cannot even be played, if so."""
        if not (self.codes.size and self.places.size):
            return "it has no rows or no moves"
        if self.codes.min() < 0 or self.codes.max() >= len(self.places):
            return "a code names a move that is not listed"
        if self.places.min() < DOWN or self.places.max() >= self.trick.hand:
            return "a move names a place that a hand does not have"
        return None

    def size(self) -> int:
        return int(self.codes.nbytes + self.places.nbytes + self.turns.nbytes)

    def form(self) -> CodedRows | CyclicRows:
        return CodedRows(self.trick, self.codes, self.places, self.turns, self.partial)

    def code_for(self, situation: Situation) -> tuple[tuple[int, ...], int]:
        """Return the hand, in the order in which its move reads it, and the code of that move."""
        return situation.hand, int(self.codes[row_of(self.trick, situation)])

    def codes_of(self, start: int, hands: Array) -> tuple[Array, Array]:
        """Return `code_for` for every row of a block of hands."""
        slots = self.trick.slots
        codes = self.codes[start * slots : (start + hands.shape[1]) * slots]
        return np.repeat(hands, slots, axis=1), codes

    def _look_up(self, hands: Array, pick: Array, secret: Array) -> tuple[Array, Array]:
        """Return `code_for` for each situation of a block. One that cannot happen gets any code."""
        trick = self.trick
        rows = hands_of(trick).ranks(hands)
        if trick.chooser == "audience":
            rows = rows * trick.width + first_option(trick, hands, pick)
        if trick.secret > 1:
            rows = rows * trick.secret + secret
        return hands, self.codes.take(rows, mode="clip")

    def _laid_out(self, cards: Array, codes: Array) -> tuple[Array, Array]:
        """Return the cards that the moves with these codes lay out, and their turns."""
        places = self.places[codes].T
        show = np.where(places == DOWN, DOWN, np.take_along_axis(cards, places, axis=0))
        turns = self.turns[codes].T if self.trick.rotations > 1 else np.zeros_like(show)
        return show, turns

    # The assistant.

    def move_in(self, situation: Situation) -> Order:
        cards, code = self.code_for(situation)
        if not code:
            raise SynthError("this table has no row for that hand")
        show = [DOWN if place == DOWN else cards[place] for place in self.places[code].tolist()]
        turns = self.turns[code].tolist() if self.trick.rotations > 1 else [0] * len(show)
        return tuple(zip(show, turns, strict=True))

    def rows_for(self, situations: Sequence[Situation]) -> Iterator[Row]:
        """Look up the situations as one block. Any with no legal move is played again alone."""
        trick = self.trick
        hands, pick, secret = (np.array(field).T for field in zip(*situations, strict=True))
        cards, codes = self._look_up(hands, pick, secret)
        show, turns = self._laid_out(cards, codes)
        hide, is_legal = _hidden_by(trick, hands, pick, show)
        is_served = (is_legal & (codes != 0)).tolist()

        if trick.arrangement.inline:
            show = np.where(show == DOWN, None, show)  # type: ignore[call-overload]
        turnings = _columns(turns) if trick.rotations > 1 else [()] * len(situations)
        played = zip(situations, is_served, _columns(show), _columns(hide), turnings, strict=True)
        for situation, served, shown, hidden, turning in played:
            if served:
                yield Row(situation.hand, shown, hidden, turning, situation.secret)
            else:
                yield self.row_for(situation)

    def displays_for(self, situation: Situation) -> list[Display]:
        """Read all the sights that the situation can lead to as one block, and then judge each move."""
        trick = self.trick
        moves = moves_of(trick, situation)
        sights = list({sight for move in moves for sight in trick.sights(situation, move)})
        displays = [display_of(sight, trick.rotations) for sight in sights]
        found = dict(zip(sights, self._answers_found(displays), strict=True))
        orders = orders_read_rightly(trick, lambda sight: self._guesses(found[sight]), situation)
        return [display_of(order, trick.rotations) for order in orders]

    # The magician.

    def answers_to(self, sight: Order) -> tuple[Answer, ...]:
        trick = self.trick
        shown = [card for card, _ in sight if card != DOWN]
        has_right_size = len(sight) == trick.places and len(shown) == trick.shown
        is_well_turned = all(0 <= turn < trick.rotations for _, turn in sight)
        if not (has_right_size and is_well_turned and trick.can_draw(shown)):
            return self._guesses([])
        return next(self.guesses_for([display_of(sight, trick.rotations)]))

    def guesses_for(self, displays: Sequence[Display]) -> Iterator[tuple[Answer, ...]]:
        return map(self._guesses, self._answers_found(displays))

    def _guesses(self, answers: list[Answer]) -> tuple[Answer, ...]:
        """Return the answers that were found for a display, unless they are none or too many."""
        if not answers:
            raise SynthError("no hand of this table gives that display")
        if len(answers) > self.trick.guesses:
            raise SynthError("this table is invalid: too many hands give that display")
        return tuple(answers)

    @cached_property
    def _conceivable(self) -> tuple[list[Answer], Array, Array]:
        """Every answer, whatever is shown: as a list, and as blocks of hidden cards and of secrets."""
        trick = self.trick
        count = comb(trick.faces + trick.hidden - 1, trick.hidden) * trick.secret
        require_memory(BYTES_FOR_A_TRIAL * count, f"trying {spell(count)} answers to a display")
        hides = combinations_with_replacement(range(trick.faces), trick.hidden)
        answers = [Answer(hide, secret) for hide in hides for secret in range(trick.secret)]
        hide, secret = zip(*answers, strict=True)
        return answers, np.array(hide).T, np.array(secret)

    def _answers_found(self, displays: Sequence[Display]) -> Iterator[list[Answer]]:
        """For each display, yield the answers of all the situations whose row can give it."""
        answers, _, _ = self._conceivable
        step = max(1, TRIALS_AT_ONCE // len(answers))
        for start in range(0, len(displays), step):
            yield from self._try_every_answer(displays[start : start + step])

    def _try_every_answer(self, displays: Sequence[Display]) -> list[list[Answer]]:
        """Complete each display with each answer, and keep the trials whose row can give it.

        With A conceivable answers, trial t completes display t // A with answer t % A.
        """
        trick = self.trick
        answers, hide, secret = self._conceivable
        seen = _cards_of(trick, displays)
        shown = np.sort(seen, axis=0)[trick.places - trick.shown :]
        hands = _completions(shown, hide, trick.faces)
        hide = np.tile(hide, len(displays))
        cards, codes = self._look_up(hands, hide, np.tile(secret, len(displays)))

        may_fit = codes != 0
        if _is_seen_as_laid(trick):  # Few trials agree in their first card, so drop the rest now.
            places = self.places[:, 0].take(codes)
            first_card = np.repeat(seen[0], len(answers))
            laid_first = cards[places, np.arange(len(codes))]
            may_fit &= (laid_first == first_card) | (places == DOWN)
        trials = np.flatnonzero(may_fit)
        trials = trials[_can_happen(trick, hands[:, trials], hide[:, trials])]
        show, turns = self._laid_out(cards[:, trials], codes[trials])
        fits = _lead_to(trick, show, turns, displays, seen, asked=trials // len(answers))

        found: list[list[Answer]] = [[] for _ in displays]
        for trial in trials[fits].tolist():
            display, answer = divmod(trial, len(answers))
            found[display].append(answers[answer])
        return found

    # Every row.

    def rows_of(self, start: int, hands: Array) -> Rows:
        cards, codes = self.codes_of(start, hands)
        show, _ = self._laid_out(cards, codes)
        hide = np.sort(np.take_along_axis(cards, self.hidden_places[codes].T, axis=0), axis=0)
        secret = np.arange(len(codes)) % self.trick.secret
        hand = np.repeat(hands, self.trick.slots, axis=1)
        return Rows(hand, show, hide, self.turns[codes].T, secret, codes != 0)


def _columns(block: Array) -> list[tuple[Any, ...]]:
    return list(map(tuple, block.T.tolist()))


def _cards_of(trick: Trick, displays: Sequence[Display]) -> Array:
    """Return the cards of some displays as a block."""
    shows: list[Any] = [display.show for display in displays]
    if trick.arrangement.inline:
        shows = [[DOWN if card is None else card for card in show] for show in shows]
    return np.array(shows, np.int64).T


def _completions(shown: Array, hide: Array, faces: int) -> Array:
    """Return the sorted hand that each sorted shown set makes with each choice of hidden cards."""
    hands = list(np.repeat(shown[:, :, None], hide.shape[1], axis=2))
    lowest = np.zeros((shown.shape[1], 1), np.int64)
    for card in hide:
        # Each place holds the new card, clipped to the cards on either side.
        neighbours = pairwise([lowest, *hands, faces])
        hands = [np.minimum(np.maximum(card, low), high) for low, high in neighbours]
    return np.array(hands).reshape(len(hands), -1)


def _can_happen(trick: Trick, hands: Array, hide: Array) -> Array:
    """Return a mask of the hands that can be drawn, and from which any audience may pick `hide`."""
    can_happen = hands_of(trick).drawable(hands)
    if trick.chooser == "audience":
        can_happen &= _options_hiding(trick, hands, hide).any(axis=0)
    return can_happen


def _is_seen_as_laid(trick: Trick) -> bool:
    """Whether there is no heckler, and only one way to read the table."""
    return trick.layout in ("row", "inline") and not trick.swaps


def _lead_to(
    trick: Trick, show: Array, turns: Array, displays: Sequence[Display], seen: Array, asked: Array
) -> Array:
    """Return a mask of the orders of a block that can be seen as the displays numbered in `asked`.

    `seen` holds the cards of all the displays.
    """
    if _is_seen_as_laid(trick):
        leads: Array = (show == seen[:, asked]).all(axis=0)
        if trick.rotations > 1:
            seen_turns = np.array([display.turns for display in displays]).T
            leads &= (turns == seen_turns[:, asked]).all(axis=0)
        return leads

    # Swaps undo themselves, so what can lead to a sight is what it can lead to.
    sources = [heckled(trick, as_order(display)) for display in displays]
    leads = (np.sort(show, axis=0) == np.sort(seen, axis=0)[:, asked]).all(axis=0)
    for column in np.flatnonzero(leads).tolist():
        order = tuple(zip(show[:, column].tolist(), turns[:, column].tolist(), strict=True))
        leads[column] = trick.as_seen(order) in sources[asked[column]]
    return np.asarray(leads)


def _hidden_by(trick: Trick, hands: Array, pick: Array, show: Array) -> tuple[Array, Array]:
    """Return the cards that each display hides from its hand, and whether the rules allow that."""
    hide = np.zeros((trick.hidden, hands.shape[1]), hands.dtype)
    is_legal = np.zeros(hands.shape[1], bool)
    blanks = np.full((trick.places - trick.shown, hands.shape[1]), DOWN)
    rising = np.sort(show, axis=0)
    for option in trick.options():
        hidden = hands[list(option)]
        left = np.vstack([blanks, np.delete(hands, option, axis=0)])
        fits = (left == rising).all(axis=0)
        if trick.chooser == "audience":
            fits &= (hidden == pick).all(axis=0)
        hide = np.where(fits, hidden, hide)
        is_legal |= fits
    return hide, is_legal


def _options_hiding(trick: Trick, cards: Array, hidden: Array) -> Array:
    """For each option, return a mask of the hands of a block in which it hides these cards."""
    return np.array([(cards[list(places)] == hidden).all(axis=0) for places in trick.options()])


def first_option(trick: Trick, cards: Array, hidden: Array) -> Array:
    """For each hand of a block, return the number of the first option that hides these cards."""
    return np.asarray(_options_hiding(trick, cards, hidden).argmax(axis=0))


def pick_number(trick: Trick, hand: tuple[int, ...], pick: tuple[int, ...]) -> int | None:
    """Return the number of the first option that hides these cards, or None if none does."""
    for number, option in enumerate(trick.options()):
        if tuple(hand[place] for place in option) == pick:
            return number
    return None


def row_of(trick: Trick, situation: Situation) -> int:
    """Return the number of a situation's row in a table."""
    pick = pick_number(trick, situation.hand, situation.pick) if situation.pick else 0
    if pick is None:
        raise SynthError("the audience may not pick those cards from that hand")
    first = hands_of(trick).rank(situation.hand) * trick.slots
    return first + pick * trick.secret + situation.secret
