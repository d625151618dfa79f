"""Random games that are given by a list of their rules."""

from itertools import combinations, product
from random import Random

from synth import Game


class Listed(Game):
    """`rules[situation][move][sight]` is the right answers."""

    def __init__(self, rules, guesses):
        self.rules, self.guesses = rules, guesses

    def situations(self):
        return self.rules

    def moves(self, situation):
        return self.rules[situation]

    def sights(self, situation, move):
        return list(self.rules[situation][move])

    def answers(self, situation, sight):
        return {a for sights in self.rules[situation].values() for a in sights.get(sight, ())}

    def magicians(self):
        some = list(combinations(range(3), self.guesses))
        return product(some, repeat=3)

    def served_by(self, magician):
        return sum(
            any(
                all(self.answers(s, sight) & set(magician[sight]) for sight in self.sights(s, m))
                for m in self.moves(s)
            )
            for s in self.situations()
        )


def some_rules(seed, most):
    random = Random(seed)

    def some(*sizes):
        return random.sample(range(3), random.choice(sizes))

    sights, answers = random.choice([(1,), (0, 1, 1, 1, 2, 2)]), random.choice([(1,), (0, 1, 1, 2)])
    return [
        {
            move: {sight: some(*answers) for sight in some(*sights)}
            for move in some(0, *[1, 2, 2, 3] * 5)
        }
        for _ in range(random.randint(1, most))
    ]
