"""Let performers play every situation of a game, under its own rules, and write down what they do.

The result is a table like any other. Nothing here decides whether it is valid: the checker does.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from synth.check.core.games.reference import play
from synth.check.forms import CardRows, Play, Section
from synth.check.live.procedures import MOST_PLAYED, TRIED_FIRST, WORTH_TRYING
from synth.commands.sources.mappings import for_game
from synth.commands.sources.performers import Performers
from synth.errors import TooLargeError
from synth.model.card_sets import UNLISTED, CardSets
from synth.model.card_table import CardTable, laid_out
from synth.model.matching import code_type, groups
from synth.model.ranking import Array
from synth.model.strategy import GameStrategy
from synth.rules.about import about
from synth.rules.card_game import DealtGame
from synth.rules.cards.definition import TemplateGame
from synth.rules.cards.patterns import PatternGame
from synth.rules.cards.tokens import Card
from synth.rules.game import Game, Value
from synth.rules.guard import GuardedGame, playing_rules, require_room
from synth.rules.guard.templates import templates_of
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.search.cards.spread import count_rows, hands_by_pattern
from synth.search.general.listing import no_collection
from synth.words import spell

BYTES_FOR_A_ROW = 600
WRONG = -1


@no_collection()
def table_played(game: Game, performers: Performers, watch: Watch, lenient: bool) -> GameStrategy:
    """Unless `lenient`, raise a fault that shows in the first few situations, before the rest are played."""
    if isinstance(game, DealtGame) and not game.rules.extra:
        templates = templates_of(game, watch)
        patterns = game.patterns(templates)
        if not lenient and templates.count_situations(game.deck) > WORTH_TRYING:
            small = game.with_deck(_small_deck(templates))
            _try_a_few(small, list(small.situations()), performers, watch)
        rights = (
            right for look in patterns.looks for views in look.values() for right in views.values()
        )
        if performers.has_magician or all(len(right) <= 1 for right in rights):
            return _CardsPlayed(game, patterns, performers, watch).table()
    rules = GuardedGame(game, watch)
    require_room(rules, watch, only=rules.listed_situations(), one_move=True)
    if not lenient and len(rules.listed_situations()) > WORTH_TRYING:
        listed = rules.listed_situations()
        few = [*listed[:TRIED_FIRST], *listed[TRIED_FIRST :: len(listed) // TRIED_FIRST]]
        _try_a_few(game, few, performers, watch)
    return _listed(game, rules, rules.listed_situations(), performers, watch, lenient)


def _small_deck(templates: TemplateGame) -> int:
    """Return a deck with only a few situations. They have the same plays in every larger deck."""
    deck = templates.smallest_deck()
    while templates.count_situations(deck + 1) <= TRIED_FIRST:
        deck += 1
    return deck


def _try_a_few(game: Game, few: list[Value], performers: Performers, watch: Watch) -> None:
    rules = GuardedGame(game, watch, few)
    table = _listed(game, rules, few, performers, watch, False)
    with playing_rules(watch):
        play(rules, table.moves, table.answers, False)


def _listed(
    game: Game,
    rules: Game,
    situations: list[Value],
    performers: Performers,
    watch: Watch,
    lenient: bool,
) -> GameStrategy:
    moves = dict(zip(situations, performers.moves_for(situations), strict=True))
    if not performers.has_magician:
        return for_game(moves, game, False, lenient)
    sights: dict[Value, None] = {}
    with playing_rules(watch):
        for situation, move in moves.items():
            if move in rules.moves(situation):  # The checker names any other.
                sights.update(dict.fromkeys(rules.sights(situation, move)))
    answers = dict(zip(sights, performers.answers_for(list(sights)), strict=True))
    return GameStrategy(moves, answers, about(game), game)


class _Group(NamedTuple):
    """The rows of one section that have the same look, and make the same move."""

    rows: Array
    positions: Array
    move: Value
    views: dict[Value, tuple[Value, ...]]
    """It is empty if the rules do not allow the move."""


class _CardsPlayed:
    """The same for a card game, on arrays."""

    def __init__(
        self, game: DealtGame, patterns: PatternGame, performers: Performers, watch: Watch
    ) -> None:
        rows = count_rows(patterns, game.deck)
        if rows > MOST_PLAYED:
            raise TooLargeError(
                f"too large: code would have to play {spell(rows)} hands of this game, "
                f"and the most is {MOST_PLAYED:,}"
            )
        require_memory(BYTES_FOR_A_ROW * rows, f"playing {spell(rows)} hands")
        self.game = game
        self.patterns = patterns
        self.performers = performers
        self.watch = watch
        self.sets = CardSets(game.deck, patterns.carrying.by_suit)
        self.sections = self._encoded()
        self.answers = self._decoded() if performers.has_magician else {}

    def _encoded(self) -> dict[Value, list[_Group]]:
        dealt = {}
        for pattern, hands in hands_by_pattern(self.patterns.hands_in(self.game.deck)).items():
            size = len(hands[0].cards)
            listed = [hand.cards for hand in hands]
            templates = self.sets.templates(size, listed, self.patterns.carrying)
            rows = np.flatnonzero(templates != UNLISTED)
            positions = np.hstack([block for _, block in self.sets.blocks(size)])[:, rows]
            dealt[pattern] = (
                rows,
                positions,
                np.array([hand.look for hand in hands])[templates[rows]],
            )
        situations = [(pattern, self.sets.numbers[each[1]]) for pattern, each in dealt.items()]
        moves, indices = self.performers.moves_on(situations)
        sections = defaultdict(list)
        for (pattern, (rows, positions, looks)), made in zip(dealt.items(), indices, strict=True):
            for key, members in groups(looks * len(moves) + made):
                look, move = self.patterns.looks[key // len(moves)], moves[key % len(moves)]
                views = look.get(move, {})
                sections[pattern].append(_Group(rows[members], positions[:, members], move, views))
        return sections

    def _sight_in(self, group: _Group, sight: Value) -> tuple[tuple[Value, int], Array]:
        """Return the pattern of a sight with its number of cards, and their rank in each row."""
        pattern, places = self.patterns.part_of(sight)
        return (pattern, len(places)), self.sets.ranks(group.positions[list(places)])

    def _decoded(self) -> dict[tuple[Value, int], tuple[Array, Array]]:
        """For each pattern of a sight, give the ranks on which it is seen, and the answers there."""
        seen = defaultdict(list)
        for group in (group for section in self.sections.values() for group in section):
            for sight in group.views:
                key, ranks = self._sight_in(group, sight)
                seen[key].append(ranks)
        distinct = {key: np.flatnonzero(np.bincount(np.concatenate(seen[key]))) for key in seen}
        sights = [
            (pattern, self.sets.numbers[self.sets.unranked(size, ranks)])
            for (pattern, size), ranks in distinct.items()
        ]
        answers = zip(distinct.values(), self.performers.answers_on(sights), strict=True)
        return dict(zip(distinct, answers, strict=True))

    def _which_is_given(self, group: _Group, sight: Value) -> Array:
        """For each row, find a right answer that the magician gives to a sight, or else WRONG."""
        right = group.views[sight]
        if not self.performers.has_magician:
            return np.full(len(group.rows), 0 if right else WRONG)
        key, ranks = self._sight_in(group, sight)
        listed, answers = self.answers[key]
        given = answers[:, listed.searchsorted(ranks)]
        cards = self.sets.numbers[group.positions]
        which = np.full(len(group.rows), WRONG)
        for index, answer in enumerate(right):
            if isinstance(answer, Card):
                numbers = cards[answer.number]
            else:
                values = laid_out(answer, cards.tolist(), len(which))
                numbers = np.array([self.performers.number_of_answer[each] for each in values])
            which[(given == numbers).any(axis=0)] = index
        if len(given) > self.game.guesses:
            which[given[self.game.guesses] >= 0] = WRONG  # Too many answers are none.
        return which

    def table(self) -> CardTable:
        sections = []
        for done, (pattern, own_groups) in enumerate(self.sections.items()):
            codes = np.zeros(self.sets.of_size(len(own_groups[0].positions)).count, np.uint32)
            plays = []
            for group in own_groups:
                self.watch.tick("playing by the rules", done, len(self.sections))
                which = [self._which_is_given(group, sight) for sight in group.views]
                outcomes = np.zeros(len(group.rows), np.int64)
                for given in which:
                    keys = outcomes * (given.max() + 2) + given + 1
                    outcomes = np.unique(keys, return_inverse=True)[1]
                for _, members in groups(outcomes):
                    answers = {
                        sight: right[given[members[0]]]
                        for (sight, right), given in zip(group.views.items(), which, strict=True)
                        if given[members[0]] != WRONG
                    }
                    plays.append(Play(group.move, answers))
                    codes[group.rows[members]] = len(plays)
            sections.append(Section(pattern, plays, codes.astype(code_type(len(plays)))))
        rows = CardRows(sections, self.sets.by_suit, False)
        return CardTable(rows, self.game.deck, self.game.rules.suits, about(self.game), self.game)
