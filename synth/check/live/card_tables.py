"""Check the table of a card game, whose rows are templates laid on sets of cards.

`synth/rules/cards/templates.py` defines templates. By the definition in `synth/rules/cards/definition.py`,
a situation has just the plays of its template. So three things are seen for every row:

1. the rows of each template lie on every set of cards that it can lie on, once;
2. the row's move is allowed, and each of its sights is given a right answer;
3. no sight is given more answers, by all the rows together, than the magician has guesses.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from synth.check.core.cards.orbits import SmallPack
from synth.check.core.claims import Claim
from synth.check.core.games.moves import UsableMoves
from synth.check.core.games.sizes import sizes_of
from synth.check.core.games.subjects import CardSubject
from synth.check.forms import CardRows, Play, TemplateRows
from synth.errors import FaultError
from synth.rules.cards.templates import card_sets_like, template_of
from synth.rules.cards.tokens import cards_in, number_of
from synth.rules.game import Value
from synth.rules.notation import text_of

Column = NDArray[Any]


class _Guesses(NamedTuple):
    """One guess for each of some rows. The sights share a template, and so do the answers."""

    rows: int
    sight_cards: list[Column]
    answer: Value
    answer_cards: list[Column]


def check_card_rows(subject: CardSubject, table: CardRows, context: Any) -> Claim:
    """Play every row of the table, and raise a FaultError for the first fault."""
    deck = subject.deck
    watch = context.watch
    pack = SmallPack(subject.templates)
    templates = {each: each for each in pack.orbits.orbit_of if pack.fits(each, deck)}
    stated = [part.situation for part in table.parts]
    if len(stated) != len(templates) or set(stated) != templates.keys():
        raise FaultError("missing", "the table has other situations than the game")
    if pack.game.brings_in_cards("moves", "sights", "answers"):
        raise FaultError("claim", "the moves of this game do not follow from a situation's cards")
    usable = {template: pack.usable(template) for template in templates}

    served = 0
    guesses_by_sight: dict[Value, list[_Guesses]] = defaultdict(list)
    for done, part in enumerate(table.parts):
        watch.tick("playing every situation", done, len(table.parts))
        _require_every_card_set(part, pack, deck)
        by_play = np.argsort(part.chosen, kind="stable")
        counts = np.bincount(part.chosen, minlength=len(part.plays) + 1)
        *rows_of_plays, unserved = np.split(by_play, np.cumsum(counts[: len(part.plays)]))
        if len(unserved) and not table.partial:
            raise FaultError(
                "missing", f"a situation like {text_of(part.situation):.200} has no move"
            )
        served += len(by_play) - len(unserved)
        for play, rows in zip(part.plays, rows_of_plays, strict=True):
            _require_right(part.situation, play, usable[part.situation])
            numbers = {card: column[rows] for card, column in part.numbers.items()}
            for sight, answer in play.answers.items():
                # Within a template the cards are taken in the order in which it would number them.
                sight_cards, answer_cards = (
                    [numbers[card] for card in _by_suit(cards_in(value))]
                    for value in (sight, answer)
                )
                guesses = _Guesses(
                    len(rows), sight_cards, template_of(answer, pack.suits), answer_cards
                )
                guesses_by_sight[template_of(sight, pack.suits)].append(guesses)
    for done, (sight, guesses_made) in enumerate(guesses_by_sight.items()):
        watch.tick("counting the answers to each sight", done, len(guesses_by_sight))
        if _most_answers_to_a_sight(guesses_made) > pack.game.guesses:
            complaint = f"a sight like {text_of(sight):.200} gets more answers than are allowed"
            raise FaultError("guesses", complaint)
    sizes = sizes_of(subject, pack.game.count_situations(deck), context)
    verdict = "partial" if table.partial else "possible"
    return subject.claim(verdict, served=served, check="exhaustive", **sizes)


def _by_suit(cards: Iterable[Any]) -> list[Any]:
    return sorted(cards, key=lambda card: (card.suit, number_of(card)))


def _require_every_card_set(part: TemplateRows, pack: SmallPack, deck: int) -> None:
    """See that the rows have cards of the right suits in the right order, all differ, and are enough."""
    cards = _by_suit(cards_in(part.situation))
    count = card_sets_like(set(cards), deck, pack.suits)
    fault = FaultError("missing", f"the rows like {text_of(part.situation):.200} are not all there")
    lengths = {len(part.chosen), *map(len, part.numbers.values())}
    if part.numbers.keys() != set(cards) or lengths != {count}:
        raise fault
    for before, card in zip([None, *cards], cards, strict=False):
        column = part.numbers[card]
        is_right = (column >= 0) & (column < deck) & (column % pack.suits == card.suit)
        if before is not None and before.suit == card.suit:
            is_right &= part.numbers[before] < column
        if not is_right.all():
            raise fault
    if cards and not _starts_of_runs(_sorted_rows([part.numbers[card] for card in cards])).all():
        raise fault


def _require_right(situation: Value, play: Play, usable: UsableMoves) -> None:
    text = f"{text_of(situation):.200}"
    if play.move not in usable:
        complaint = f"the situation {text} cannot use the move {text_of(play.move):.200}"
        raise FaultError("outside", complaint, situation=text)
    for sight, right in usable[play.move].items():
        if sight not in play.answers or play.answers[sight] not in right:
            complaint = (
                f"in the situation {text}, the sight {text_of(sight):.200} gets no right answer"
            )
            raise FaultError("wrong", complaint, situation=text)
    if len(play.answers) > len(usable[play.move]):
        raise FaultError("wrong", f"a move of {text} answers a sight that it lacks", situation=text)


def _most_answers_to_a_sight(made: list[_Guesses]) -> int:
    """Count the different answers to each sight of one template, and return the largest count."""
    counts = [guesses.rows for guesses in made]
    if not sum(counts):
        return 0
    # A column of zeros stands for the template itself, which may have no card.
    sight = [np.zeros(sum(counts), np.uint8)]
    sight += map(np.concatenate, zip(*(guesses.sight_cards for guesses in made), strict=True))

    number_of_template: dict[Value, int] = {}
    numbers = [number_of_template.setdefault(each.answer, len(number_of_template)) for each in made]
    answer = [np.repeat(np.array(numbers, np.min_scalar_type(len(made))), counts)]
    for place in range(max(len(guesses.answer_cards) for guesses in made)):
        pieces = [
            each.answer_cards[place]
            if place < len(each.answer_cards)
            else np.zeros(each.rows, np.uint8)
            for each in made
        ]
        answer.append(np.concatenate(pieces))

    columns = _sorted_rows(sight + answer)
    sight_number = np.cumsum(_starts_of_runs(columns[: len(sight)]))
    return int(np.bincount(sight_number[_starts_of_runs(columns)]).max())


def _sorted_rows(columns: list[Column]) -> list[Column]:
    """Sort the rows that these columns make, by the first column first."""
    order = np.lexsort(columns[::-1])
    return [column[order] for column in columns]


def _starts_of_runs(columns: list[Column]) -> Column:
    """Mark each sorted row that differs from the one before it."""
    differs = np.zeros(len(columns[0]), bool)
    differs[0] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return differs
