"""The table of a card game, in which each row is only the number of a play.

A *play* is a move with an answer to each of its sights, written on the places of a situation's cards. The
table has a *section* for each pattern of a situation, with a row for each set of so many cards, by rank.
Row r makes the play `codes[r]`, counted from 1, or none if that is 0.

Theorem. If each situation makes a play that its look allows, with right answers, and no sight is given
more answers by all the rows together than the magician has guesses, then the game is possible.

Proof. The magician gives each sight the answers that the rows give it.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import comb
from typing import Any, NamedTuple

from synth.check.core.cards.hands import DealtHands, Positions, colex_rank, sets_in_colex_order
from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.sizes import sizes_of
from synth.check.core.games.subjects import CardSubject
from synth.check.core.pacing import Pace
from synth.check.core.tables.arrays import ArrayFile
from synth.errors import FaultError, SynthError
from synth.reading import Json, as_list, at_most, number, only, parse_json, require
from synth.rules.cards.patterns import Part, laid_on
from synth.rules.cards.tokens import cards_in, number_of
from synth.rules.game import Value
from synth.rules.mistakes import brief
from synth.rules.values import from_json

MOST_SIGHTS_REMEMBERED = 20_000_000
LONGEST_LIST_OF_PLAYS = 2**26


def check_card_file(subject: CardSubject, header: Json, context: Context) -> Claim:
    """Check the table in an .npz file."""
    suits = subject.game.rules.suits
    require(number(header["suits"]) == suits, "claim", "the table is for another number of suits")
    table = card_table_in(header, subject.deck, context)
    return check_card_table(subject, *table, context)


def card_table_in(header: Json, deck: int, context: Context) -> tuple[list[Any], int, bool]:
    """Read a table's sections, the order of its deck, and whether it is partial."""
    file = ArrayFile(context)
    file.require_just(["plays", "codes"])
    stated = parse_json(bytes(iter(file.vector("plays", most=LONGEST_LIST_OF_PLAYS))))
    patterns = [
        from_json(only(each, "situation plays")["situation"], 1) for each in as_list(stated)
    ]
    lengths = [comb(deck, len(cards_in(pattern))) for pattern in patterns]
    codes = memoryview(file.vector("codes", sum(lengths)))
    sections = []
    for each, pattern, length in zip(stated, patterns, lengths, strict=True):
        plays = [(move, dict(answers)) for move, answers in from_json(as_list(each["plays"]), 1)]
        places = set(map(number_of, cards_in(pattern)))
        named = {card.number for move, given in plays for card in cards_in((move, *given.items()))}
        if places != set(range(len(places))) or not named <= places:
            raise SynthError(
                f"{context.path}: a play names a place that its situation does not have"
            )
        sections.append((pattern, plays, codes[:length]))
        codes = codes[length:]
    if not isinstance(header.get("partial", False), bool):
        raise SynthError(f"{context.path}: partial must be true or false")
    return sections, number(header["by_suit"], least=1), header.get("partial", False)


def check_card_table(
    subject: CardSubject, sections: Sequence[Any], by_suit: int, partial: bool, context: Context
) -> Claim:
    """Play every row. Each section is a pattern, its plays and its codes."""
    hands = DealtHands(subject.patterns, subject.deck)
    if by_suit != hands.game.carrying.by_suit:
        raise SynthError(
            "this table sorts the deck for other rules: convert it to .json to check it"
        )
    patterns = [pattern for pattern, _, _ in sections]
    has_them_all = len(patterns) == len(hands.looks) and set(patterns) == hands.looks.keys()
    require(has_them_all, "missing", "the table has other situations than the game")
    table = [
        CheckedSection(hands, pattern, plays, codes, partial) for pattern, plays, codes in sections
    ]
    screening = context.screen("cards", hands, table)
    served = screening.served
    if not screening.confirmed:
        suspects = [(table[section], tuple(cards)) for section, *cards in set(screening.suspects)]
        play_card_rows(suspects, len(suspects), context)
        rows = sum(len(section.codes) for section in table)
        at_most(rows, MOST_SIGHTS_REMEMBERED, "rows to play")
        every_row = (
            (section, positions)
            for section in table
            for positions in sets_in_colex_order(section.size, hands.deck)
        )
        served = play_card_rows(every_row, rows, context)
    sizes = sizes_of(subject, subject.templates.count_situations(subject.deck), context)
    verdict = "partial" if partial else "possible"
    how = "every row was played"
    return subject.claim(verdict, served=served, check="exhaustive", how=how, **sizes)


class Guess(NamedTuple):
    """A sight of a play, and the answer to it."""

    sight: Part
    answer: Part


class CheckedSection:
    """One section of a table, beside the rules for its situations."""

    def __init__(
        self,
        hands: DealtHands,
        pattern: Value,
        plays: Sequence[tuple[Value, Mapping[Value, Value]]],
        codes: Any,
        partial: bool,
    ) -> None:
        """See that it has a row for each set of cards."""
        self.hands = hands
        self.pattern = pattern
        self.plays = plays
        self.codes = codes
        self.partial = partial
        self.size = hands.size_of[pattern]
        complaint = f"{len(codes):,} rows is the wrong number for this table"
        require(len(codes) == comb(hands.deck, self.size), "size", complaint)
        part_of = hands.game.part_of
        self.guesses: list[list[Guess]] = [[]] + [
            [Guess(part_of(sight), part_of(answer)) for sight, answer in answers.items()]
            for _, answers in plays
        ]
        """By the code of a play."""
        self.complaint = cache(self.complaint_about)

    def complaint_about(self, look: int | None, code: int) -> tuple[str, str] | None:
        """Say why a row with this look cannot have this code, as a kind of fault and its words."""
        if not 0 <= code <= len(self.plays):
            return "outside", "makes a play that is not listed"
        if look is None:
            return ("hand", "is no situation of the game") if code else None
        if not code:
            return None if self.partial else ("missing", "has no move")
        move, answers = self.plays[code - 1]
        views = self.hands.game.looks[look].get(move)
        if views is None:
            return "outside", "does not allow its move"
        is_right = views.keys() == answers.keys() and all(
            answers[sight] in views[sight] for sight in views
        )
        return None if is_right else ("wrong", "has a sight that gets no right answer")

    def in_words(self, pattern: Value, positions: Iterable[int]) -> str:
        """Write a pattern on the cards at these positions."""
        return brief(laid_on(pattern, [self.hands.numbers[position] for position in positions]))


def play_card_rows(
    rows: Iterable[tuple[CheckedSection, Positions]], count: int, context: Context
) -> int:
    """Raise the first fault among some rows, or else count those that are served."""
    pace = Pace(f"playing {count:,} rows", count, context.tick)
    given: dict[Value, tuple[Value, ...]] = {}
    first_row_at: dict[Value, tuple[CheckedSection, Positions]] = {}
    served = 0
    for section, positions in rows:
        pace.advance()
        code = int(section.codes[colex_rank(positions)])
        if complaint := section.complaint(section.hands.look_of(section.pattern, positions), code):
            kind, words = complaint
            text = section.in_words(section.pattern, positions)
            if 0 < code <= len(section.plays):
                words += f": the move is {section.in_words(section.plays[code - 1][0], positions)}"
            raise FaultError(kind, f"the row for {text} {words}", situation=text)
        served += code > 0
        for guess in section.guesses[code]:
            sight, answer = (
                (pattern, *[positions[place] for place in places]) for pattern, places in guess
            )
            answers = given.get(sight, ())
            if answer not in answers:
                if len(answers) == section.hands.game.guesses:
                    earlier, cards = first_row_at[sight]
                    raise FaultError(
                        "guesses",
                        f"the sight {section.in_words(sight[0], sight[1:])} gets more answers than are "
                        f"allowed: it comes of {earlier.in_words(earlier.pattern, cards)} "
                        f"and of {section.in_words(section.pattern, positions)}",
                    )
                given[sight] = (*answers, answer)
                first_row_at.setdefault(sight, (section, positions))
    return served
