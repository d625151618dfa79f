"""The strategy of a card game whose moves and sights are rows, as one for Cheney's trick, to be practised."""

from collections.abc import Iterator

from synth.check.forms import Form
from synth.errors import SynthError
from synth.model.card_rule import CardRule
from synth.model.card_table import CardTable
from synth.model.strategy import GameStrategy, Move, Spell, Strategy
from synth.rules.cards.patterns import laid_on
from synth.rules.cards.tokens import cards_in
from synth.rules.game import Value
from synth.rules.hands import Answer, Display, Order, Row, Situation, as_order
from synth.rules.mistakes import brief
from synth.rules.trick import Trick
from synth.rules.values import from_json
from synth.strategies.construction import Crib

NEEDS = "practice needs a card game in which all the cards of a hand but one are laid in a row"


class RowsOfCards(Strategy):
    trick: Trick

    def __init__(self, strategy: GameStrategy) -> None:
        if not strategy.has_a_deck():
            raise SynthError(f"{NEEDS}, and this game has no deck")
        sizes = set()
        for hand, rows, answers in _plays_of(strategy):
            if not (isinstance(hand, frozenset) and all(type(card) is int for card in hand)):
                raise SynthError(f"{NEEDS}, and the situation {brief(hand)} is no hand")
            for row in rows:
                is_a_row = isinstance(row, tuple) and len(hand - set(row)) == 1 == len(hand) - len(
                    row
                )
                if not is_a_row:
                    raise SynthError(f"{NEEDS}, and {brief(row)} is no such row")
            if not answers <= hand:
                raise SynthError(f"{NEEDS}, and whose magician names the hidden card")
            sizes.add(len(hand))
        if len(sizes) != 1:
            raise SynthError(f"{NEEDS}, and whose hands all have one size")
        self.strategy = strategy
        self.partial = strategy.partial
        self.trick = Trick(from_json(strategy.about["game"]["set"]["deck"]), sizes.pop())

    def move_in(self, situation: Situation) -> Order:
        return as_order(Display(self.strategy.move_in(frozenset(situation.hand))))

    def answers_to(self, sight: Order) -> tuple[Answer, ...]:
        named = self.strategy.answers_to(tuple(card for card, _ in sight))
        return tuple(Answer((card,)) for card in named)

    def displays_for(self, situation: Situation) -> list[Display]:
        """Other rows may be read rightly, but the game's rules may forbid them."""
        return [self.encode(situation)]

    def sights_after(self, situation: Situation, display: Display) -> list[Order]:
        """Whatever a heckler can make of the row is read rightly."""
        return list(map(as_order, super().displays_for(situation)))

    def working(
        self, given: Situation | Display, spell: Spell, display: Display | None = None
    ) -> list[str]:
        return self.strategy.working(given, spell, display)

    def crib_sections(self, spell: Spell) -> Crib | None:
        return self.strategy.crib_sections(spell)

    def form(self) -> Form:
        return self.strategy.form()

    def rows(self) -> Iterator[Row | Move]:
        return self.strategy.rows()


def _plays_of(strategy: GameStrategy) -> Iterator[tuple[Value, list[Value], set[Value]]]:
    """Yield a situation of each kind, with its move and any sights that are known, and a right answer."""
    if isinstance(strategy, CardRule):
        cards = range(strategy.rule.trick.hand)
        for move, sights in strategy.orders:
            yield frozenset(cards), [laid_on(each, cards) for each in (move, *sights)], set()
    elif isinstance(strategy, CardTable):
        for situation, plays, _ in strategy.sections:
            cards = range(len(cards_in(situation)))
            for move, answers in plays:
                rows = [laid_on(each, cards) for each in (move, *answers)]
                named = {laid_on(each, cards) for each in answers.values()}
                yield laid_on(situation, cards), rows, named
    else:
        for situation, move in strategy.moves.items():
            if move not in strategy.answers:
                raise SynthError(f"{NEEDS}, and the magician sees more or less than the row")
            yield situation, [move], set(strategy.answers[move][:1])
