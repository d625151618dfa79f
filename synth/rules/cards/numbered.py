"""A card game at one deck size, as a game like any other, in which each card is its number."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Set
from functools import cache, cached_property
from operator import itemgetter
from typing import Any

from synth.errors import NoGameError, SynthError, TooLargeError
from synth.rules.cards.definition import TemplateGame
from synth.rules.cards.tokens import Card, card_numbered, cards_in, like, renamed
from synth.rules.game import MOST_VALUES, Value
from synth.rules.mistakes import about_call
from synth.rules.values import as_key, integers_in
from synth.words import roughly

Numbers = Mapping[Card, int]
Writer = Callable[[Numbers], Value]
"""Writes one template, with a number for each of its cards."""
Deals = list[tuple[Any, Numbers]]
"""Some plays on templates, or the sights of some moves, each with the numbers of its cards."""
Views = dict[Value, list[Value]]
"""The sights of one move, each with its right answers."""
NO_MOVE: Views = {}
"""Stands for the sights of what is no move. A real move may have none too."""


def require_situations(templates: TemplateGame, deck: int) -> None:
    """Refuse a deck that is too small to hold any situation."""
    if deck < templates.smallest_deck():
        raise NoGameError(f"{about_call(templates.rules, 'situations', ())} gives none")


def require_listable(templates: TemplateGame, deck: int) -> None:
    """Refuse to list a card game that is too large. Its size is known without trying."""
    require_situations(templates, deck)
    situations = templates.count_situations(deck)
    if situations > MOST_VALUES:
        raise TooLargeError(
            f"too large: the game has {roughly(situations)} situations to list, "
            f"and the most is {MOST_VALUES:,}"
        )
    if deck > MOST_VALUES:
        raise TooLargeError(f"too large: a deck of over {MOST_VALUES:,} cards cannot be listed")


def numbers_to_cards(value: Value, card_of: Mapping[int, Card]) -> Value:
    """Replace each of these numbers inside a value by its card."""
    if not isinstance(value, tuple | frozenset):
        return card_of.get(value, value)
    # Most parts are numbers, and are spared the call.
    parts = [
        card_of.get(part, part) if type(part) is int else numbers_to_cards(part, card_of)
        for part in value
    ]
    return like(value, parts)


def writer_of(template: Value) -> Writer:
    """Prepare to write a template many times, which is then far quicker than renaming it."""
    if type(template) is Card:
        return itemgetter(template)
    if not cards_in(template):
        return lambda numbers: template
    if type(template) is tuple and len(template) > 1 and set(map(type, template)) == {Card}:
        return itemgetter(*template)
    writers = list(map(writer_of, template))
    return lambda numbers: like(template, [write(numbers) for write in writers])


class WrittenPlays(Set[Value]):
    """The moves of one situation, in numbers. Each is written only when it is needed."""

    def __init__(self, game: "NumberedGame", situation: Value) -> None:
        """`situation` is in numbers too."""
        self.situation = situation
        self.game = game
        self.writer_of = game.writer_of
        self.views: dict[Value, Views] = {}

    @cached_property
    def every_deal(self) -> Deals:
        """List the deals of the situation."""
        return self.game.deals_of(self.situation)

    @cached_property
    def every_move(self) -> dict[Value, Deals]:
        """For each move, the sights of the templates that give it, with their numbers."""
        moves: dict[Value, Deals] = defaultdict(list)
        for plays, numbers in self.every_deal:
            for move, views in plays.items():
                moves[self.writer_of(move)(numbers)].append((views, numbers))
        return moves

    def templates_giving(self, move: Value) -> Deals:
        """Give the sights of each template that is written as this move, with its numbers.

        If every integer is a card, the move can be read back in each deal that holds its cards.
        """
        if self.game.templates.has_integers or "every_move" in vars(self):
            return self.every_move.get(move, [])
        if self.game.templates.extra:
            deals = self.game.deals_of(self.situation, self.game.cards_for(move).values())
        else:
            deals = self.every_deal
        found = []
        for plays, numbers in deals:
            template = numbers_to_cards(move, {number: card for card, number in numbers.items()})
            if template in plays:
                found.append((plays[template], numbers))
        return found

    def __contains__(self, move: Value) -> bool:
        return self.views_of(move) is not NO_MOVE

    def __iter__(self) -> Iterator[Value]:
        return iter(self.every_move)

    def __len__(self) -> int:
        return len(self.every_move)

    def views_of(self, move: Value) -> Views:
        """Write the sights of a move, with their answers."""
        if move not in self.views:
            templates = self.templates_giving(as_key(move))
            written: Views = {} if templates else NO_MOVE
            for views, numbers in templates:
                for sight, right in views.items():
                    answers = written.setdefault(self.writer_of(sight)(numbers), [])
                    answers += [self.writer_of(answer)(numbers) for answer in right]
            self.views[move] = written
        return self.views[move]


class NumberedGame:
    """It carries the templates to the deck, and never asks the rules."""

    def __init__(self, templates: TemplateGame, deck: int) -> None:
        """Nothing is listed yet, since the deck may be far too large for that."""
        self.templates = templates
        self.deck = deck
        self.guesses = templates.guesses
        self.writer_of = cache(writer_of)
        self.situation_templates = set(templates.situations)
        self.with_cards: dict[Value, Value] = {}
        """The situations listed so far, with their cards, if not every integer is a card."""
        self.last_plays: WrittenPlays | None = None

    def situations(self) -> Iterator[Value]:
        """Give all that the audience may decide."""
        templates = self.templates
        for template in templates.situations:
            write = self.writer_of(template)
            own_deals = [] if templates.extra else list(templates.deals_of(template, self.deck))
            for raising in templates.carrying.raisings(cards_in(template), self.deck):
                written = write({low: card.number for low, card in raising.items()})
                if templates.has_integers:
                    self.with_cards[written] = renamed(template, raising)
                for plays, to_template in own_deals:
                    # Its plays are likely to be asked for next, and this is the quick way to them.
                    numbers = {low: raising[card].number for low, card in to_template.items()}
                    self.last_plays = WrittenPlays(self, written)
                    self.last_plays.every_deal = [(plays, numbers)]
                yield written

    def deals_of(self, situation: Value, holding: Collection[Card] = ()) -> Deals:
        """List the plays of each deal of a situation that holds these cards."""
        has_integers = self.templates.has_integers
        cards = self.with_cards[situation] if has_integers else self.read_back(situation)
        return [
            (plays, {low: card.number for low, card in raising.items()})
            for plays, raising in self.templates.deals_of(cards, self.deck, holding)
        ]

    def cards_for(self, value: Value) -> dict[int, Card]:
        """Give the card of each integer in a value that the deck has."""
        numbers = [number for number in integers_in([value]) if 0 <= number < self.deck]
        return {number: card_numbered(number, self.templates.suits) for number in numbers}

    def read_back(self, value: Value) -> Value:
        """Put those cards in place of their numbers."""
        return numbers_to_cards(value, self.cards_for(value))

    def __contains__(self, value: Value) -> bool:
        """Whether a value is a situation. If every integer is a card, that needs no listing."""
        value = as_key(value)
        if self.templates.has_integers:
            return value in self.with_cards or value in self.situations()
        return (
            self.templates.carrying.template_of(self.read_back(value)) in self.situation_templates
        )

    def moves(self, situation: Value) -> WrittenPlays:
        """Give all that the assistant may do."""
        return self.plays_in(situation)

    def sights(self, situation: Value, move: Value) -> list[Value]:
        """Give all that the magician may then see."""
        return list(self.plays_in(situation).views_of(move))

    def answers(self, situation: Value, sight: Value, move: Value) -> list[Value]:
        """Give the answers that count as right."""
        return list(dict.fromkeys(self.plays_in(situation).views_of(move).get(sight, ())))

    def plays_in(self, situation: Value) -> WrittenPlays:
        """Write the plays of a situation, unless it is the one that was last asked about."""
        plays = self.last_plays
        if plays is None or plays.situation != situation:
            if situation not in self:
                raise SynthError(f"{situation!r:.60} is none of the game's situations")
            plays = self.last_plays = WrittenPlays(self, as_key(situation))
        return plays
