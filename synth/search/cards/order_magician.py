"""Look for a magician who looks only at the order, the suits and the equal ranks of the cards that are seen.

The templates are then a small game of their own, and a strategy for it serves every deck.
"""

from collections import defaultdict
from functools import cache

from synth.check.forms import Play
from synth.rules.cards.patterns import CardSet, Hand, PatternGame, Places, laid_on
from synth.rules.cards.templates import ByRank
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.notation import in_order
from synth.runtime.child import in_child
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch

_choose_guesses = deferred("synth.search.cards.commuting_cpsat:choose_guesses")

MOST_VIEWS = 500_000
"""The most sights of all the moves of all the templates, for which a search is made."""
Options = list[tuple[Value, list[tuple[Value, list[Value]]]]]
"""Some moves, each with its sights, and each sight with the right answers that it lets be named."""


class OrderMagician:
    """The guesses that such a magician could make, and those that are chosen."""

    def __init__(self, game: PatternGame) -> None:
        self.game = game
        self.by_rank = ByRank(game.carrying.suits)
        self.options = cache(self._options)
        self.template_at = cache(self._template_at)
        self.number_of: dict[tuple[CardSet, Value], int] = {}
        """By the template of a guess's cards, in the order of its look, and its pattern."""
        self.chosen: set[int] = set()

    def _options(self, look: int) -> Options:
        """Keep the moves whose sights all have a right answer that needs no other card."""
        options = []
        usable = self.game.usable[look]
        for move in in_order(usable):
            views = [
                (
                    sight,
                    [
                        each
                        for each in in_order(usable[move][sight])
                        if cards_in(each) <= cards_in(sight)
                    ],
                )
                for sight in in_order(usable[move])
            ]
            if all(named for _, named in views):
                options.append((move, views))
        return options

    def _template_at(self, cards: CardSet, places: Places) -> CardSet:
        lower = self.by_rank.lowering([cards[place] for place in places])
        return tuple([lower[cards[place]] for place in places])

    def guess(self, cards: CardSet, sight: Value, answer: Value) -> int:
        """Number the template of a guess of the situation on these cards."""
        pattern, places = self.game.part_of((sight, answer))
        return self.number_of.setdefault(
            (self.template_at(cards, places), pattern), len(self.number_of)
        )

    def search(self, deck: int, seed: int, watch: Watch) -> bool:
        """Choose guesses that serve every situation of this deck. False proves nothing about the game."""
        if not all(self.options(hand.look) for hand in self.game.hands_in(deck)):
            return False
        hands = [
            hand for hand in self.game.hands_by_rank() if self.by_rank.count_like(hand.cards, deck)
        ]
        if sum(len(views) for hand in hands for _, views in self.options(hand.look)) > MOST_VIEWS:
            return False
        demands = []
        for done, (_, cards, look) in enumerate(hands):
            watch.tick("looking for a magician who looks only at order and suits", done, len(hands))
            demands.append(
                [
                    [[self.guess(cards, sight, each) for each in named] for sight, named in views]
                    for _, views in self.options(look)
                ]
            )
        costs: dict[Value, dict[int, int]] = defaultdict(dict)
        for (cards, (sight, _)), number in self.number_of.items():
            costs[cards, sight][number] = 1
        chosen = in_child(
            _choose_guesses, (demands, list(costs.values()), self.game.guesses, seed), watch
        )
        self.chosen = set(chosen or ())
        return chosen is not None

    def play_in(self, hand: Hand) -> Play | None:
        """Return the first move that this magician reads rightly, in a situation of `hands_by_rank`."""
        for move, views in self.options(hand.look):
            answers = {
                sight: each
                for sight, named in views
                for each in named
                if self.guess(hand.cards, sight, each) in self.chosen
            }
            if len(answers) == len(views):
                return Play(move, answers)
        return None

    def rows(self) -> dict[Value, list[Value]]:
        """Return the answers to each template of a sight."""
        answers_to = defaultdict(list)
        for (cards, pattern), number in self.number_of.items():
            if number in self.chosen:
                sight, answer = laid_on(pattern, cards)
                answers_to[sight].append(answer)
        return answers_to
