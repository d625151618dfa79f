"""Refute a card game at any deck size, by counting guesses on its templates.

Give each situation the *weight* of its template. The *price* of a sight is the most weight that one of
its guesses helps. A situation *needs* its weight once for each sight of its usable move that has the
fewest, or once if it has no usable move.

Theorem. If the situations need more than the prices of all the sights, times the guesses that each
may be given, then there is no strategy.

Proof. In a strategy, each situation makes a usable move, and each sight of that move gets a guess that
helps it. Charge the situation's weight to each of those guesses. No guess is charged more than its price.

If no guess helps two situations, and each weight is 0 or 1, this is Hall's condition.

A game with one suit may weigh only the situations that *hold* the lowest a and the highest b cards of the
deck. Those cards are then constants, and the others are drawn from the deck that lies between them.
"""

from collections import Counter, defaultdict
from functools import cache

from synth.check.core.amounts import check_size
from synth.check.core.cards.arguments import one_capacity_of, size_of_hands
from synth.check.core.cards.loads import Load
from synth.check.core.claims import MOST_PRINTED, Claim
from synth.check.core.context import Context
from synth.check.core.games.moves import helping_guesses
from synth.check.core.games.sizes import sizes_of
from synth.check.core.games.subjects import CardSubject
from synth.reading import Json, as_list, number, numbers, only, require
from synth.rules.cards.patterns import CardSet, Hand, PatternGame, Places
from synth.rules.game import Value
from synth.rules.values import from_json

Frame = tuple[tuple[int, ...], CardSet]
"""Some cards: which of the held ones are among them, and the template of the others."""


def check_card_count(subject: CardSubject, certificate: Json, context: Context) -> Claim:
    """Check that some weighted situations need more than the sights can give."""
    game = subject.patterns
    lowest, highest = numbers(certificate.get("held", [0, 0]))
    can_hold = game.carrying.suits == 1 and lowest + highest <= subject.deck
    require(can_hold or not lowest + highest, "violator", "those cards cannot be held")
    count = WeighedCount(game, subject.deck, lowest, highest)
    weights = stated_weights(game, certificate["weights"])
    for hand, weight in weights.items():
        context.tick("counting on the templates", 0, 0)
        count.add(hand, weight)
    violator = only(certificate["violator"], "hands displays needs")
    size = check_size(violator, hands=count.situations, displays=count.supply(), needs=count.needs)
    # The situations that a strategy misses must make up what is lacking.
    excess = -((size["displays"] - size["needs"]) // count.greatest_need)
    sizes = sizes_of(subject, subject.templates.count_situations(subject.deck), context)
    sizes["is_matching"] = size["needs"] == size["hands"] and count.highest_price == 1
    if set(weights.values()) == {1}:
        sizes["argument"] = count.argument(size["displays"])
    return subject.claim("impossible", violator=size, excess=excess, **sizes)


def stated_weights(game: PatternGame, rows: Json) -> dict[Hand, int]:
    """Read the weights. A template that is not listed has none."""
    hand_of = {hand.template(): hand for hand in game.hands}
    weights = {}
    for row in as_list(rows):
        weight = number(only(row, "weight situations")["weight"], least=1)
        for stated in as_list(row["situations"]):
            hand = hand_of.pop(from_json(stated, game.carrying.suits), None)
            require(hand, "hand", f"{stated!r:.200} is no situation's template, or comes twice")
            assert hand is not None
            weights[hand] = weight
    return weights


class WeighedCount:
    """Both sides of the theorem, as the templates are added."""

    def __init__(self, game: PatternGame, deck: int, lowest: int, highest: int) -> None:
        """So many of the lowest and the highest cards are held."""
        self.game = game
        self.lowest = lowest
        self.highest = highest
        self.deck = deck - lowest - highest
        self.situations = 0
        self.needs = 0
        self.greatest_need = 1
        self.highest_price = 0
        self.sights_at: Counter[int] = Counter()  # By their price.
        self.frames: set[Frame] = set()
        self.guesses_of = cache(self.guesses_by_places)
        self.helped: dict[tuple[Frame, Frame, Value, Value], Load] = defaultdict(Load)
        """By the cards of a guess's sight, its own cards, and the patterns of the two."""

    def guesses_by_places(
        self, look: int
    ) -> dict[tuple[Places, Places], list[tuple[Value, Value]]]:
        """List the patterns of the sights and the guesses that help, by the places of their cards."""
        found = defaultdict(list)
        for whole in helping_guesses(self.game.usable[look]):
            sight, guess = self.game.part_of(whole[0]), self.game.part_of(whole)
            found[sight.places, guess.places].append((sight.pattern, guess.pattern))
        return found

    def add(self, hand: Hand, weight: int) -> None:
        """Count the situations of one template, and note the guesses that help them."""
        size = len(hand.cards)
        require(size >= self.lowest + self.highest, "violator", "a situation cannot hold so many")
        free = range(self.lowest, size - self.highest)

        def frame(places: Places) -> Frame:
            """The lowest cards are told by their places, and the highest by theirs from the end."""
            held = [
                place if place < self.lowest else place - size
                for place in places
                if place not in free
            ]
            drawn = tuple([place for place in places if place in free])
            return tuple(held), self.game.cards_at(hand.cards, drawn)

        _, drawn_cards = frame(tuple(free))
        situations = self.game.carrying.count_like(drawn_cards, self.deck)
        if not situations:
            return
        need = weight * min(map(len, self.game.usable[hand.look].values()), default=1)
        self.situations += situations
        self.needs += need * situations
        self.greatest_need = max(self.greatest_need, need)
        for (of_sight, of_guess), patterns in self.guesses_of(hand.look).items():
            frames = (frame(of_sight), frame(of_guess))
            given = tuple([place - self.lowest for place in of_guess if place in free])
            for sight, guess in patterns:
                self.helped[*frames, sight, guess].add(drawn_cards, given, weight)

    def supply(self) -> int:
        """Add up the prices of all the sights, times their guesses."""
        carrying = self.game.carrying
        bound_of: dict[Value, int] = {}  # Many guesses help in just the same way.
        prices: Counter[tuple[Frame, Value]] = Counter()
        for (frame, _, sight, _), load in self.helped.items():
            alike = tuple(load.weights.items())
            if alike not in bound_of:
                bound_of[alike] = load.at_most(carrying, self.deck)
            prices[frame, sight] = max(prices[frame, sight], bound_of[alike])
        self.highest_price = max(prices.values(), default=0)
        patterns = Counter((frame, price) for (frame, _), price in prices.items())
        self.frames = {frame for frame, _ in patterns}
        for ((_, cards), price), count in patterns.items():
            self.sights_at[price] += count * carrying.count_like(cards, self.deck)
        return self.game.guesses * sum(price * sights for price, sights in self.sights_at.items())

    def argument(self, supply: int) -> Json:
        """Give the numbers of a count in which every weight is 1."""
        game = self.game
        held = self.lowest + self.highest
        size = size_of_hands([hand.pattern for hand in game.hands], game.carrying.suits)
        if size and self.needs == self.situations and self.highest_price == len(self.frames) == 1:
            [(shown_held, others)] = self.frames
            if len(shown_held) == held:
                places = list(range(self.lowest + 1, size - self.highest + 1))
                return one_capacity_of(
                    self.deck + held, size, held + len(others), places, supply, held
                )
        drawn = [self.deck, size - held] if size else None
        numbers = {"held": [self.lowest, self.highest], "drawn": drawn, "guesses": game.guesses}
        prices = sorted(map(list, self.sights_at.items()))
        return numbers | {"prices": prices} if len(prices) <= MOST_PRINTED else None
