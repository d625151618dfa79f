"""Turn the listed moves and answers of a card game into a table of codes."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import numpy as np

from synth.check.forms import CardRows, Play, Section
from synth.errors import SynthError
from synth.model.card_sets import CardSets
from synth.model.card_table import CardTable
from synth.model.matching import code_type
from synth.model.strategy import GameStrategy
from synth.rules.card_game import DealtGame
from synth.rules.cards.drawn import Plays
from synth.rules.cards.numbered import Numbers, writer_of
from synth.rules.cards.patterns import Hand
from synth.rules.cards.tokens import card_numbered
from synth.rules.game import Value
from synth.rules.guard.templates import templates_of
from synth.rules.notation import in_order, text_of
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch


def as_card_table(strategy: GameStrategy) -> CardTable:
    """The table keeps just those answers of the magician that some row needs."""
    if isinstance(strategy, CardTable):
        return strategy
    game = strategy.game
    if not isinstance(game, DealtGame) or game.rules.extra:
        raise SynthError(
            "only the table of a card game with no `extra` can be saved as .npz, and it needs --game"
        )
    patterns = game.patterns(templates_of(game, Watch()))
    sets = CardSets(game.deck, patterns.carrying.by_suit)
    hands_with: dict[Value, list[Hand]] = defaultdict(list)
    for hand in patterns.hands_in(game.deck):
        hands_with[hand.pattern].append(hand)
    finders = [_PlayFinder(look, strategy.answers) for look in patterns.looks]

    sections = []
    served = 0
    for pattern, hands in hands_with.items():
        write = writer_of(pattern)
        ranked = sets.of_size(len(hands[0].cards))
        require_memory(5 * ranked.count, f"a table of {ranked.count:,} rows")
        codes = np.zeros(ranked.count, np.uint32)
        code_of: dict[Value, int] = {}
        for hand in hands:
            for raising in patterns.carrying.raisings(hand.cards, game.deck):
                numbers = {
                    card_numbered(place, 1): raising[card].number
                    for place, card in enumerate(hand.cards)
                }
                if (situation := write(numbers)) in strategy.moves:
                    play = finders[hand.look].play(situation, strategy.moves[situation], numbers)
                    rank = ranked.rank(sets.position_of[list(numbers.values())].tolist())
                    codes[rank] = code_of.setdefault(play, len(code_of) + 1)
                    served += 1
        plays = [Play(move, dict(answers)) for move, answers in code_of]
        sections.append(Section(pattern, plays, codes.astype(code_type(len(plays)))))
    if served < len(strategy.moves):
        raise SynthError("the table has a row for what is no situation of its game")
    rows = CardRows(sections, sets.by_suit, strategy.partial)
    return CardTable(rows, game.deck, game.rules.suits, strategy.about, game)


class _PlayFinder:
    """Finds, in one look, the play that a row makes."""

    def __init__(self, look: Plays, answers: Mapping[Value, tuple[Value, ...]]) -> None:
        self.look = look
        self.answers = answers
        self.writer_of = cache(writer_of)
        self.in_order = cache(in_order)
        self.moves = [(move, writer_of(move)) for move in look]

    def play(self, situation: Value, made: Value, numbers: Numbers) -> tuple[Value, Value]:
        """Return the move on places, and each of its sights with a right answer that is given."""
        for move in (move for move, write in self.moves if write(numbers) == made):
            answers = []
            for sight in self.in_order(tuple(self.look[move])):
                given = self.answers.get(self.writer_of(sight)(numbers), ())
                right = self.in_order(self.look[move][sight])
                answers += [
                    (sight, each) for each in right if self.writer_of(each)(numbers) in given
                ][:1]
            if len(answers) == len(self.look[move]):
                return move, tuple(answers)
        raise SynthError(
            f"the table fails in the situation {text_of(situation):.200}, so .npz cannot hold it"
        )
