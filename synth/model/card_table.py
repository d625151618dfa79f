"""The table of a card game, kept as a code for each set of cards. It is played without the game's rules."""

from collections import defaultdict
from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, repeat
from typing import Any

import numpy as np

from synth.check.forms import CardRows, Play, Section
from synth.errors import SynthError
from synth.model.card_sets import CardSets
from synth.model.matching import groups
from synth.model.ranking import Array
from synth.model.strategy import GameStrategy
from synth.rules.about import About
from synth.rules.card_game import DealtGame
from synth.rules.cards.numbered import numbers_to_cards
from synth.rules.cards.patterns import Places, laid_on, part_of
from synth.rules.cards.tokens import Card, card_numbered, cards_in
from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.rules.values import as_key, integers_in
from synth.runtime.machine import require_memory
from synth.words import spell

BYTES_FOR_A_ROW = 600
"""Roughly what a situation with its move, or a sight with its answer, takes as values and as text."""


class CardTable(GameStrategy):
    """A play for each situation of a card game. `moves` and `answers` look their keys up in the codes."""

    game: DealtGame | None
    suits: int
    is_coded = True

    def __init__(
        self, rows: CardRows, deck: int, suits: int, about: About, game: DealtGame | None
    ) -> None:
        self.sections = rows.sections
        self.partial = rows.partial
        self.sets = CardSets(deck, rows.by_suit)
        self.suits = suits
        self.about = about
        self.game = game
        self.trick = None
        self.moves = _Moves(self)
        self.answers = _Answers(self)

    def suits_of_cards(self) -> int | None:
        return self.suits

    def has_only_cards(self) -> bool:
        plays = [
            (each.situation, move, *answers.items())
            for each in self.sections
            for move, answers in each.plays
        ]
        return max(integers_in(plays), default=-1) < 0

    def size(self) -> int:
        return sum(section.codes.nbytes for section in self.sections)

    def form(self) -> CardRows:  # type: ignore[override]
        if self.game is None:
            raise SynthError("this strategy cannot be checked without its game")
        return CardRows(self.sections, self.sets.by_suit, self.partial)

    def sorted_sections(self) -> list[Section]:
        """Return the sections in an order that is the same for every table of one game."""
        return [self._section_of[pattern] for pattern in in_order(self._section_of)]

    def count_distinct_moves(self) -> int:
        ranks_with = defaultdict(list)
        for situation, plays, codes in self.sections:
            for span, block in self.sets.blocks(len(cards_in(situation))):
                for code, rows in groups(codes[span]):
                    if code:
                        pattern, places = part_of(plays[code - 1].move)
                        ranks_with[pattern].append(self.sets.ranks(block[:, rows][list(places)]))
        return sum(
            int(np.count_nonzero(np.bincount(np.concatenate(each)))) for each in ranks_with.values()
        )

    def _sights_by_situation(self) -> Mapping[Value, tuple[Value, ...]]:
        sights: dict[Value, Value] = {}
        for situation, play, numbers, count in self.rows_by_play():
            sights.update(laid_out((situation, tuple(play.answers)), numbers, count))
        return sights

    def rows_by_play(self) -> Iterator[tuple[Value, Play, list[list[int]], int]]:
        """Yield a pattern and a play, and for so many rows that make it, the card at each place."""
        views = max((len(play.answers) for each in self.sections for play in each.plays), default=0)
        size = (1 + views) * len(self.moves)
        require_memory(
            BYTES_FOR_A_ROW * size, f"writing out {spell(size)} moves and answers", "Use .npz."
        )
        for situation, plays, codes in self.sections:
            for span, block in self.sets.blocks(len(cards_in(situation))):
                for code, rows in groups(codes[span]):
                    if code:
                        numbers = self.sets.numbers[block[:, rows]].tolist()
                        yield situation, plays[code - 1], numbers, len(rows)

    def move_with_cards(self, situation: Value, cards: Sequence[Any] | None = None) -> Value:
        """Return the move in a situation, or raise KeyError. Card k is written as `cards[k]`."""
        for pattern, positions in self._situations.splits_of(situation):
            _, plays, codes = self._section_of[pattern]
            if code := codes[self.sets.rank(positions)]:
                return self._laid(plays[code - 1].move, positions, cards)
        raise KeyError(situation)

    def answers_with_cards(
        self, sight: Value, cards: Sequence[Any] | None = None
    ) -> tuple[Value, ...]:
        """Return the answers that the rows give to a sight, or raise KeyError."""
        found: dict[Value, None] = {}
        for pattern, seen in self._sights.splits_of(sight):
            for number, answer_at in self._answers_at[pattern].items():
                situation, _, codes = self.sections[number]
                for hands in self._hands_holding(seen, len(cards_in(situation))):
                    made = codes[self.sets.ranks(hands)]
                    for places, answer_to in answer_at.items():
                        fits = np.equal(seen, hands[list(places)].T).all(axis=1) & np.isin(
                            made, list(answer_to)
                        )
                        for row in np.flatnonzero(fits).tolist():
                            found[self._laid(answer_to[made[row]], hands[:, row], cards)] = None
        if not found:
            raise KeyError(sight)
        return tuple(found)

    def _laid(self, pattern: Value, positions: Iterable[int], cards: Sequence[Any] | None) -> Value:
        numbers = self.sets.numbers[list(positions)].tolist()
        return laid_on(pattern, [cards[number] for number in numbers] if cards else numbers)

    def _hands_holding(self, seen: Places, size: int) -> Iterator[Array]:
        """Yield the sets of so many positions that hold these, in blocks."""
        others = np.delete(np.arange(self.sets.deck), list(seen))
        for _, unseen in CardSets(len(others), 1).blocks(size - len(seen)):
            held = np.repeat(np.array(seen, np.int64)[:, None], unseen.shape[1], axis=1)
            yield np.sort(np.vstack([held, others[unseen]]), axis=0)

    @cached_property
    def _section_of(self) -> dict[Value, Section]:
        return {section.situation: section for section in self.sections}

    @cached_property
    def _answers_at(self) -> dict[Value, dict[int, dict[Places, dict[int, Value]]]]:
        """By the pattern of a sight, a section and the sight's places: the answer of each code."""
        found: Any = defaultdict(lambda: defaultdict(lambda: defaultdict(dict)))
        for number, section in enumerate(self.sections):
            for code, play in enumerate(section.plays, 1):
                for sight, answer in play.answers.items():
                    pattern, places = part_of(sight)
                    found[pattern][number][places][code] = answer
        return dict(found)

    @cached_property
    def _situations(self) -> "Patterns":
        return Patterns(self._section_of, self.sets)

    @cached_property
    def _sights(self) -> "Patterns":
        return Patterns(self._answers_at, self.sets)


class Patterns:
    """Splits a value, whose cards are written as numbers, into one of some patterns and its cards."""

    def __init__(self, patterns: Iterable[Value], sets: CardSets) -> None:
        self.patterns = dict.fromkeys(patterns)
        self.sets = sets
        self.constants = integers_in(self.patterns)

    def splits_of(self, value: Value) -> Iterator[tuple[Value, Places]]:
        """Yield the pattern and the positions, if there are any."""
        value = as_key(value)
        numbers = {number for number in integers_in([value]) if 0 <= number < self.sets.deck}
        positions = sorted(self.sets.position_of[list(numbers)].tolist())
        if self.constants.isdisjoint(numbers):
            places = {
                int(self.sets.numbers[each]): card_numbered(place, 1)
                for place, each in enumerate(positions)
            }
            if (pattern := numbers_to_cards(value, places)) in self.patterns:
                yield pattern, tuple(positions)
            return
        for pattern in self.patterns:  # An integer may be a card in one place, and not in another.
            for chosen in combinations(positions, len(cards_in(pattern))):
                if laid_on(pattern, self.sets.numbers[list(chosen)].tolist()) == value:
                    yield pattern, chosen


class _Moves(Mapping[Value, Value]):
    def __init__(self, table: CardTable) -> None:
        self.table = table

    def __getitem__(self, situation: Value) -> Value:
        return self.table.move_with_cards(situation)

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(section.codes)) for section in self.table.sections)

    def __iter__(self) -> Iterator[Value]:
        return (situation for situation, _ in self.items())

    def items(self) -> ItemsView[Value, Value]:
        """Writing out all the rows together is far quicker than looking each up."""
        moves: dict[Value, Value] = {}
        for situation, play, numbers, count in self.table.rows_by_play():
            moves.update(laid_out((situation, play.move), numbers, count))
        return moves.items()


class _Answers(Mapping[Value, tuple[Value, ...]]):
    def __init__(self, table: CardTable) -> None:
        self.table = table

    def __getitem__(self, sight: Value) -> tuple[Value, ...]:
        return self.table.answers_with_cards(sight)

    def __len__(self) -> int:
        return len(self.items())

    def __iter__(self) -> Iterator[Value]:
        return (sight for sight, _ in self.items())

    def items(self) -> ItemsView[Value, tuple[Value, ...]]:
        answers: dict[Value, tuple[Value, ...]] = {}
        for _, play, numbers, count in self.table.rows_by_play():
            for guess in play.answers.items():
                for sight, answer in laid_out(guess, numbers, count):
                    given = answers.get(sight, ())
                    if answer not in given:
                        answers[sight] = (*given, answer)
        return answers.items()


def laid_out(pattern: Value, numbers: Sequence[Sequence[int]], count: int) -> Iterable[Value]:
    """Lay a pattern on so many sets of cards. `numbers[place]` has the card at that place of each."""
    if isinstance(pattern, Card):
        return numbers[pattern.number]
    if not (isinstance(pattern, tuple | frozenset) and pattern):
        return repeat(pattern, count)
    rows = zip(*(laid_out(part, numbers, count) for part in pattern), strict=True)
    return map(frozenset, rows) if isinstance(pattern, frozenset) else rows
