"""Tell which tables of a small game are relabellings of each other."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import factorial, prod

import numpy as np

from synth.errors import SynthError, TooLargeError
from synth.model.ranking import Array
from synth.model.strategy import Strategy
from synth.rules.game import Value
from synth.rules.hands import Hiding, Situation
from synth.rules.symmetry import relabelled
from synth.rules.trick import Trick, as_trick
from synth.rules.values import integers_in
from synth.search.general.listing import Listing
from synth.search.question import Question

MOST_IMAGES = 10**7
MOST_LINES = 10**5

Swap = dict[int, int]
Image = Callable[[Value, Swap], Value]


class Relabellings:
    """Every permutation within some `classes` of integers, as it acts on the situations and the moves.

    Both are numbered. Relabelling g takes situation s to `situation_images[g, s]`, and move m to
    `move_images[g, m]`.
    """

    def __init__(self, question: Question) -> None:
        trick = as_trick(question.game)
        self.situation_image: Image = relabelled
        self.move_image: Image = relabelled
        if trick:
            if not trick.relabelling_preserves:
                raise SynthError(
                    "--up-to-relabelling is not supported with --hide, which relabelling breaks"
                )
            _require_few([range(min(trick.deck, 20))], 1)
            self.classes: Sequence[Sequence[int]] = [range(trick.deck)]
            self.situation_image = _swapped_situation
            self.move_image = lambda move, swap: _swapped_move(trick, move, swap)
        listing = question.listing.in_order
        if not trick:
            self.classes = _interchangeable(listing)
        moves = dict.fromkeys(self.move_image(move, {}) for move in listing.moves)
        _require_few(self.classes, len(listing.situations) + len(moves))
        self.situations = {each: number for number, each in enumerate(listing.situations)}
        self.moves = {each: number for number, each in enumerate(moves)}
        self.situation_images = self._action(self.situations, self.situation_image)
        self.move_images = self._action(self.moves, self.move_image)

    def _action(self, number_of: dict[Value, int], image: Image) -> Array:
        """List the whole group from its swaps of neighbours.

        The permutations of a class's first k + 1 members are k + 1 cosets of those that fix the last of
        them: carry that one down by 0, 1, ..., k swaps.
        """
        group = np.arange(len(number_of), dtype=np.int32)[None]
        for members in self.classes:
            swaps: list[Array] = []
            for low, high in pairwise(members):
                images = [number_of[image(value, {low: high, high: low})] for value in number_of]
                swaps.insert(0, np.array(images, np.int32))
                cosets = [group]
                for swap in swaps:
                    cosets.append(swap[cosets[-1]])
                group = np.vstack(cosets)
        return group

    def lowest_form(self, table: Strategy) -> bytes:
        """Return the lexicographically lowest relabelling of a table, which names its class."""
        made = (self.move_image(table.move_in(situation), {}) for situation in self.situations)
        moves = np.array([self.moves[move] for move in made])
        forms = np.empty_like(self.situation_images)
        np.put_along_axis(forms, self.situation_images, self.move_images[:, moves], axis=1)
        for column in range(forms.shape[1]):
            forms = forms[forms[:, column] == forms[:, column].min()]
        return bytes(forms[0].tobytes())


def _require_few(classes: Sequence[Sequence[int]], size: int) -> None:
    if prod(factorial(len(members)) for members in classes) * size > MOST_IMAGES:
        raise TooLargeError(
            f"too large: --up-to-relabelling would work out over {MOST_IMAGES:,} images "
            "of situations and moves"
        )


def _interchangeable(listing: Listing) -> list[list[int]]:
    """Sort the integers of a game into classes, in which any two can be swapped without changing it."""
    if len(listing.cover.right_view) > MOST_LINES:
        raise TooLargeError(f"too large: --up-to-relabelling takes up to {MOST_LINES:,} answers")
    lines = listing.lines()
    classes: list[list[int]] = []
    for integer in sorted(integers_in(lines)):
        for members in classes:
            swap = {integer: members[0], members[0]: integer}
            if all(relabelled(line, swap) in lines for line in lines):
                members.append(integer)
                break
        else:
            classes.append([integer])
    classes = [members for members in classes if len(members) > 1]
    if not classes:
        raise SynthError(
            "--up-to-relabelling needs two cards or integers that can be swapped without "
            "changing the rules, and this game has none"
        )
    return classes


def _swapped_cards(cards: Value, swap: Swap) -> Value:
    return tuple(sorted(relabelled(cards, swap)))


def _swapped_situation(situation: Situation, swap: Swap) -> Situation:
    hand, pick, secret = situation
    return Situation(_swapped_cards(hand, swap), _swapped_cards(pick, swap), secret)


def _swapped_move(trick: Trick, move: Value, swap: Swap) -> Value:
    """A trick's turns and secrets are integers too, but are no cards."""
    order = trick.as_seen(
        tuple((swap.get(card, card), turn) for card, turn in trick.order_of(move))
    )
    return Hiding(order, _swapped_cards(move[1], swap)) if trick.moves_say_hidden else order
