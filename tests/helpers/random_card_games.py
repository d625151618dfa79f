"""Random card games, and what a deck of one comes to when it is listed and solved directly."""

from collections import defaultdict
from hashlib import sha256
from itertools import combinations, permutations, product
from random import Random
from typing import NamedTuple

import synth


class Deal(NamedTuple):
    held: object
    secret: str


def is_card(value):
    return hasattr(value, "suit")


def cards_inside(value):
    if isinstance(value, tuple | frozenset):
        return set().union(*map(cards_inside, value))
    return {value} if is_card(value) else set()


def outline(value, labels, may_label=True):
    """Describe a value by its suits and places alone, so that no relabelling changes the text."""
    if is_card(value):
        if may_label:
            labels.setdefault(value, len(labels))
        return f"{value.suit}:{labels.get(value)}"
    if isinstance(value, tuple):
        return str([outline(part, labels, may_label) for part in value])
    if isinstance(value, frozenset):
        return "set" + str(sorted(outline(part, labels, False) for part in value))
    return str(value)


class RandomCardGame(synth.CardGame):
    """The seed picks the kind of each rule, and which of its values are left out."""

    def __init__(self, seed):
        pick = Random(seed).choice
        self.seed = seed
        self.suits = pick([1, 1, 2, 2, 3])
        self.guesses = pick([1, 1, 1, 2, 3])
        self.holding = pick(["pile", "pile", "pile", "row", "repeats", "two piles"])
        sizes = [(1,), (2,), (2,), (0, 2), (1, 2)]
        if self.suits == 1 or (self.suits == 2 and self.holding == "pile"):
            sizes += [(3,), (3,), (3,), (1, 3), (2, 3)]
        self.sizes = pick(sizes)
        self.secrets = pick(["a", "a", "ab"])
        self.signals = pick(["x", "xy", "xy", "xyz"])
        self.hidden = pick([(1,), (1,), (1,), (0,), (0, 1), (1, 2)])
        self.laying = pick(["row", "row", "row", "pile", "gap"])
        self.outside = pick([None] * 7 + ["shown", "unseen", "heckler's", "answer"])
        heckles = ["reverse", "rotate", "signal", "signal", "turn over", "leave"]
        self.heckles = [pick(heckles) for _ in range(pick([0, 0, 1, 1, 2]))]
        self.asked = pick(["deal"] * 4 + ["rest"] * 3 + ["one", "suits", "move", "either"])
        self.percent_kept = {
            "situation": pick([100, 100, 70]),
            "move": pick([100, 100, 80, 60]),
            "sight": pick([100, 60]),
            "answer": pick([100, 100, 100, 80]),
        }
        if seed % 5 == 0:
            self.make_blocks_uneven(pick)
        self.hand = max(self.sizes) + (seed % 7 == 0)  # Then every situation leaves a card out.
        self.pockets_too = self.outside == "heckler's" and self.hand < 3 and seed % 2 == 0
        self.extra = bool(self.outside) + self.pockets_too

    def make_blocks_uneven(self, pick):
        """Let the order of the deal bar some of the moves that a heckler makes alike. That is rare."""
        self.suits = pick([1, 1, 2])
        self.guesses = pick([1, 2, 3])
        self.holding = "row"
        self.sizes = (2,)
        self.hidden = (0,)
        self.laying = "row"
        self.outside = None
        self.heckles = ["reverse", "signal"]
        self.asked = "deal"
        self.percent_kept["move"] = 60

    def keeps(self, what, *values):
        if self.percent_kept[what] == 100:
            return True
        text = f"{self.seed} {what} {self.describe(values)}"
        return int.from_bytes(sha256(text.encode()).digest()) % 100 < self.percent_kept[what]

    def describe(self, values):
        return outline(values, {})

    def holdings(self, size):
        if self.holding == "row":
            return permutations(self.cards, size)
        if self.holding == "repeats":
            return product(self.cards, repeat=size)
        piles = map(frozenset, combinations(self.cards, size))
        if self.holding == "pile" or size == 0:
            return piles
        return dict.fromkeys(
            frozenset([pile - {card}, frozenset([card])]) for pile in piles for card in pile
        )

    def situations(self):
        for size in self.sizes:
            for deal in map(Deal._make, product(self.holdings(size), self.secrets)):
                if deal.secret == "a" or self.keeps("situation", deal):
                    yield deal

    def moves(self, deal):
        own = cards_inside(deal.held)
        lengths = {max(len(own) - hidden, 0) for hidden in self.hidden}
        rows = [row for length in lengths for row in permutations(own, length)]
        if self.outside == "shown":
            rows = [(*row[1:], card) for row in rows for card in self.cards if card not in own]
        if self.laying == "gap":
            rows = [(*row[:i], None, *row[i:]) for row in rows for i in {0, len(row)}]
        pocketed = [None]
        if self.outside == "unseen" or self.pockets_too:
            pocketed = [card for card in self.cards if card not in own]
        moves = dict.fromkeys(product(rows, self.signals, pocketed))
        return [move for move in moves if self.keeps("move", move, deal)]

    def sights(self, deal, move):
        row, signal, _ = move
        seen = [(row, signal)]
        for heckle in self.heckles:
            if not self.keeps("sight", move, heckle):
                continue
            if heckle == "reverse":
                seen.append((row[::-1], signal))
            elif heckle == "rotate":
                seen.append((row[1:] + row[:1], signal))
            elif heckle == "signal":
                seen.append((row, self.signals[self.signals.index(signal) - 1]))
            elif heckle == "turn over":
                seen.append(((None, *row[1:]), signal))
            elif signal == "y" and len(row) == 1:
                return []
        if self.outside == "heckler's":
            seen = [((*row, card), signal) for card in self.cards if card not in row]
        if self.laying == "pile":
            seen = [(frozenset(cards), signal) for cards, signal in seen]
        return list(dict.fromkeys(seen))

    def answers(self, deal, sight, move):
        own = cards_inside(deal.held)
        rest = frozenset(own - cards_inside(sight))
        right = {
            "deal": lambda: [deal],
            "rest": lambda: [(rest, deal.secret)],
            "one": lambda: list(own),
            "suits": lambda: [str(sorted(card.suit for card in rest))],
            "move": lambda: [(deal, move[0][:1])],
            "either": lambda: [deal, (deal, "again")],
        }[self.asked]()
        if self.outside == "answer":
            right = [card for card in self.cards if card not in own]
        return [answer for answer in right if self.keeps("answer", move, sight, deal, answer)]


class RandomOrderedGame(RandomCardGame):
    """The values that are left out depend on the order of their cards, and perhaps on ranks or suits."""

    def __init__(self, seed):
        super().__init__(5 * seed + 1)
        pick = Random(f"ordered {seed}").choice
        self.reads = pick(["", "", "rank", "suit", "rank suit"])
        self.percent_kept["move"] = pick([90, 70, 50])
        if seed % 2:  # A plain matching, as most real tricks are.
            self.suits = pick([1, 1, 2, 3])
            self.holding = "pile"
            self.sizes = pick([(2,), (3,), (3,), (2, 3)])
            self.hand = max(self.sizes)
            self.hidden = pick([(1,), (1,), (1, 2)])
            self.outside = None
            self.pockets_too = False
            self.extra = 0
            self.heckles = pick([[], [], [], ["reverse"]])
            self.asked = pick(["rest", "rest", "rest", "suits"])
            self.percent_kept |= {"sight": 100, "answer": 100}

    def describe(self, values):
        cards = sorted(cards_inside(values))
        label = {card: str(place) for place, card in enumerate(cards)}
        for card in cards:
            if "rank" in self.reads:
                label[card] += f"r{len({other.rank for other in cards if other.rank < card.rank})}"
            if "suit" in self.reads:
                label[card] += f"s{card.suit}"

        def text(value):
            if isinstance(value, tuple):
                return str(list(map(text, value)))
            if isinstance(value, frozenset):
                return "set" + str(sorted(map(text, value)))
            return label[value] if is_card(value) else str(value)

        return text(values)


class NumberWithSuit(int):
    """A card that is equal to its number, and owes nothing to the tool's own cards."""

    suit: int
    rank: int


class Listed(synth.Game):
    """A random card game at one deck as a plain Game, in which every integer is a card."""

    def __init__(self, seed, deck, kind=RandomCardGame):
        self.rules = kind(seed)
        self.guesses = self.rules.guesses
        self.rules.cards = list(map(NumberWithSuit, range(deck)))
        for card in self.rules.cards:
            card.rank, card.suit = divmod(card, self.rules.suits)

    def ask(self, rule, *given):
        values = rule(*with_integers(given, self.rules.cards.__getitem__))
        return [with_integers(value, int) for value in values]

    def situations(self):
        return self.ask(self.rules.situations)

    def moves(self, deal):
        return self.ask(self.rules.moves, Deal(*deal))

    def sights(self, deal, move):
        return self.ask(self.rules.sights, Deal(*deal), move)

    def answers(self, deal, sight, move):
        return self.ask(self.rules.answers, Deal(*deal), sight, move)


def with_integers(value, change):
    if isinstance(value, Deal):
        return Deal(with_integers(value.held, change), value.secret)
    if isinstance(value, tuple | frozenset):
        return type(value)(with_integers(part, change) for part in value)
    return change(value) if isinstance(value, int) else value


def most_served(game, cp_model):
    """Return how many situations can be served, or None if that is hard to tell, and their number."""
    model = cp_model.CpModel()
    guesses = defaultdict(lambda: defaultdict(lambda: model.new_bool_var("")))
    helped = defaultdict(lambda: defaultdict(list))
    situations = list(game.situations())
    made = []
    for situation in situations:
        moves = {move: model.new_bool_var("") for move in game.moves(situation)}
        model.add_at_most_one(moves.values())
        made += moves.values()
        for move, is_made in moves.items():
            for sight in game.sights(situation, move):
                right = frozenset(game.answers(situation, sight, move))
                helped[situation, sight][right].append(is_made)
    for (_, sight), needs in helped.items():
        for right, moves in needs.items():
            model.add(sum(moves) <= sum(guesses[sight][answer] for answer in right))
    for answers in guesses.values():
        model.add(sum(answers.values()) <= game.guesses)
    model.maximize(sum(made))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.max_deterministic_time = 0.3
    if solver.solve(model) != cp_model.OPTIMAL:
        return None, len(situations)
    return round(solver.objective_value), len(situations)
