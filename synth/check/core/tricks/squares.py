"""Refutations of a face-down trick by a sum of squares, in the manner of flag algebras.

A hand has n cards. The displays in which just j given cards are face up can name c(j) cards between
them. Keep m = deck - c(0) cards that no all-down display names. Call a set of those cards *free* if it
does not hold both the face-up cards of a display and a card that this names. Single cards are free, and
so are the subsets of a free set. Under a strategy, no hand is. A *facet* of a set is a subset with one
card fewer. Three kinds of inequality hold for the free sets of any strategy.

1. Capacity. A set of j + 1 cards that is not free, though its facets are, is a free set of j and a
   card that it names. So c(j) times the number of free sets of j, less the number of those, is >= 0.
2. Squares. Take some cards in order, the *roots*. The *link* of another card says with which subsets
   of the roots it is free. Give each link a vector, which may depend on the free subsets of the roots.
   The squared length of the sum of these vectors, over the other cards, is >= 0. A *flag* gives such a
   vector outright. A *form* gives one coordinate: it has a weight for each free subset of the roots,
   and adds those with which the other card is free.
3. Cliques. Let q(j) count the sets of j cards whose pairs are all free. By Bollobás (1976), a weighted
   sum of the q(j) is at least its least value B on the Turán graphs with m vertices.

So their weighted total is at least B. Multiplied out, each of its terms looks at some u <= K cards.
Those lie in C(m-u, K-u) sets of K cards: share the term equally among them. What a set of K cards gets
depends only on its *pattern*, that is, on which of its subsets are free.

Theorem. If every pattern on K cards with no free hand gets less than B / C(m, K), there is no strategy.

Proof. The C(m, K) sets of K cards would get less than B in all.

There can be millions of patterns, so sets are written as integers. A set of cards is the sum of 2^card
over its cards: its *mask*. A family of sets, such as a pattern, is the sum of 2^mask over its sets.
So `a & b` is an intersection, `a | b` a union, and `a.bit_count()` a number of members.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import combinations, permutations
from math import comb, factorial, perm
from operator import mul

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.subjects import Subject
from synth.check.core.tricks.counting import citation, face_down_rules
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shapes import Cards
from synth.reading import (
    Json,
    Tick,
    as_list,
    at_most,
    digits_in,
    number,
    numbers,
    only,
    require,
)

Masks = tuple[int, ...]
Freedom = tuple[int, ...]
"""For each subset of some roots, in the order of `subsets`, 1 if it is free and 0 if not."""
Form = list[int | None]
"""For each subset of some roots, in that order, a weight; or None if it must not be free."""


def check_squares(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check a sum of squares for this deck or a smaller one."""
    rules = face_down_rules(subject)
    given = certificate["squares"]
    squares = Squares(rules, given)
    cited = citation(given, "Bollobas 1976" if any(squares.clique_weights.values()) else None)
    holds = number(given["deck"]) <= rules.deck and squares.refute(context.tick)
    require(holds, "squares", "the squares do not refute that deck")
    return subject.claim("impossible", remarks=cited)


def as_bits(members: Iterable[int]) -> int:
    """Return the integer that stands for a set of cards, or for a family of masks."""
    return sum(2**member for member in members)


def memberships(family: int, masks: Iterable[int]) -> tuple[int, ...]:
    """Return, for each of these sets, 1 if the family holds it and 0 if not: that is its bit."""
    return tuple([family >> mask & 1 for mask in masks])


def family_with(memberships_by_mask: Iterable[int]) -> int:
    """Return the family that holds just the masks whose entry is 1."""
    return sum([member << mask for mask, member in enumerate(memberships_by_mask)])


@cache
def subsets(cards: Cards) -> Masks:
    """List the masks of all subsets of some cards: none, the first, the second, those two, ...

    So entry i has the cards whose positions form the mask i, and the last entry has them all.
    """
    masks = [0]
    for card in cards:
        masks += [mask + 2**card for mask in masks]
    return tuple(masks)


@cache
def relabellings(points: int) -> list[Masks]:
    """List the permutations of the cards below `points`, each as the images of all the masks."""
    return [subsets(order) for order in permutations(range(points))]


def patterns(points: int, hand: int) -> list[int]:
    """List patterns on `points` cards with no free hand, so that each is a relabelling of one listed.

    Any pattern can be relabelled so that its last card is in the most free sets, and then again so
    that the other cards form the least of their relabellings. So it is enough to list those.
    """
    if points == 0:
        return [as_bits([0])]  # Only the empty set, which is free.
    last = points - 1
    last_alone = as_bits([last])
    smaller = {least_relabelling(pattern, last) for pattern in patterns(last, hand)}
    found = [pattern | as_bits([last_alone]) for pattern in smaller]
    # Decide on each larger set that holds the last card. Its facets have smaller masks.
    for mask in range(last_alone + 1, 2**points):
        if mask.bit_count() < hand:
            facets = as_bits(mask - 2**card for card in cards_of_mask(mask))
            this_set = as_bits([mask])
            found += [pattern | this_set for pattern in found if pattern & facets == facets]
    sets_with_last = sets_holding(last, points)
    for card in range(last):
        sets_with_card = sets_holding(card, points)
        found = [
            pattern
            for pattern in found
            if (pattern & sets_with_last).bit_count() >= (pattern & sets_with_card).bit_count()
        ]
    return found


def cards_of_mask(mask: int) -> list[int]:
    """List the cards of the set with this mask."""
    return [card for card in range(mask.bit_length()) if mask & 2**card]


def sets_holding(card: int, points: int) -> int:
    """Return the family of all the sets, of cards below `points`, that hold this card."""
    return as_bits(mask for mask in range(2**points) if card in cards_of_mask(mask))


def least_relabelling(pattern: int, points: int) -> int:
    """Return the least of the patterns that relabelling makes of this one."""
    return min(family_with(memberships(pattern, images)) for images in relabellings(points))


def turan_cliques(points: int, parts: int, j: int) -> int:
    """Count the cliques of j in the complete graph of `parts` parts that are as equal as can be."""
    size, large_parts = divmod(points, parts)
    total = 0
    for i in range(j + 1):  # So many of the clique's vertices lie in the larger parts.
        in_large = comb(large_parts, i) * (size + 1) ** i
        in_small = comb(parts - large_parts, j - i) * size ** (j - i)
        total += in_large * in_small
    return total


def read_form(given: Json) -> Form:
    """Read the weights of a form."""
    return [None if weight is None else number(weight, -(10**100)) for weight in as_list(given)]


class Squares:
    """A weighted sum of the inequalities. Every share is multiplied by K! C(m, K), to be whole."""

    def __init__(self, rules: TrickRules, given: Json) -> None:
        """Read the weights. Those of capacities and cliques go by the size of a set, from 2."""
        only(given, "deck points capacity cliques forms flags theorem")
        self.hand = rules.hand
        self.c = [rules.capacity(up) for up in range(rules.hand)]
        self.m = number(given["deck"]) - self.c[0]
        self.points = number(given["points"])  # This is K.
        self.capacity_weights = dict(enumerate(numbers(given["capacity"]), 2))
        self.clique_weights = dict(enumerate(numbers(given["cliques"], -(10**100)), 2))
        self.forms = [read_form(form) for form in as_list(given["forms"])]
        self.flags = {}
        for name, vector in given.get("flags", {}).items():
            self.flags[number(name)] = numbers(vector, -(10**15))
        self.refuse_if_large(given)
        fits = (
            len(self.capacity_weights) == self.hand - 1
            and len(self.clique_weights) == self.points - 1
            and self.hand <= self.points <= self.m
        )
        require(fits, "squares", "the weights do not fit the patterns")
        # The same roots and links recur in a great many patterns, so remember the answers.
        self.linear_terms = cache(self.find_linear_terms)
        self.fitting_forms = cache(self.find_fitting_forms)
        self.vectors = cache(self.find_vectors)
        self.inner_product = cache(self.find_inner_product)

    def refuse_if_large(self, given: Json) -> None:
        """Refuse a sum of squares that would take too long to check."""
        at_most(self.points, 6, "cards in a pattern")
        at_most(self.m, 10**6, "cards in a sum of squares")
        at_most(len(self.forms), 500, "squares")
        at_most(len(str(self.forms)), 10**5, "characters in the forms")
        at_most(len(str(given)), 5 * 10**6, "characters in a sum of squares")
        factors = [*self.c, *self.capacity_weights.values(), *self.clique_weights.values()]
        for form in self.forms:
            factors += [weight for weight in form if weight is not None]
        for vector in self.flags.values():
            factors += vector
        at_most(digits_in(max(factors)), 200, "digits in a number of a sum of squares")

    def refute(self, tick: Tick) -> bool:
        """Say whether every pattern gets less than B / C(m, K)."""
        sets: list[Cards] = []
        for size in range(1, self.points + 1):
            sets += combinations(range(self.points), size)
        # Cut down to the part that matters to some cards, patterns recur, and so do their values.
        matters = [self.sets_that_matter(cards) for cards in sets]
        value = lru_cache(2**17)(self.value)
        bound = self.least_on_turan_graphs() * factorial(self.points)
        listed = patterns(self.points, self.hand)
        for done, pattern in enumerate(listed, 1):
            if done % 1000 == 0:
                tick("weighing the patterns", done, len(listed))
            parts = [pattern & family for family in matters]
            if sum(map(value, parts, sets)) >= bound:
                return False
        return True

    def least_on_turan_graphs(self) -> int:
        """Return B, the least weighted sum of the cliques in a Turán graph on m vertices."""
        weights = {j: weight for j, weight in self.clique_weights.items() if weight}
        totals = []
        for parts in range(1, self.m + 1):
            totals.append(sum(weights[j] * turan_cliques(self.m, parts, j) for j in weights))
        return min(totals)

    def can_be_roots(self, cards: Cards) -> bool:
        """Say whether a pattern has room for these cards and the two more that a square looks at."""
        return len(cards) + 2 <= self.points

    def sets_that_matter(self, cards: Cards) -> int:
        """Return the family of the sets on which the value of these cards can depend."""
        most_outside = 1 if self.can_be_roots(cards) else 0
        masks = []
        for mask in range(2**self.points):
            outside = set(cards_of_mask(mask)) - set(cards)
            if len(outside) <= most_outside:
                masks.append(mask)
        return as_bits(masks)

    def share(self, used: int) -> int:
        """Return the share of a term on `used` cards: K! C(m, K) / C(m - used, K - used)."""
        return perm(self.m, used) * factorial(self.points - used)

    def value(self, pattern: int, cards: Cards) -> int:
        """Return what a pattern gets from the terms about these cards, alone and as roots."""
        masks = subsets(cards)
        roots = memberships(pattern, masks)
        size = len(cards)
        total = self.linear_terms(roots, size) * self.share(size)
        if not self.can_be_roots(cards) or not (self.flags or self.fitting_forms(roots)):
            return total
        links = []
        for other in range(self.points):
            if other not in cards:
                # The subsets of the roots and then `other`: the later half are those that hold it.
                links.append(memberships(pattern, subsets((*cards, other))[len(masks) :]))
        # A squared sum has a term for each card with itself, and two for each pair of cards.
        for link in links:
            total += self.inner_product(roots, link, link) * self.share(size + 1)
        pairs = sum(self.inner_product(roots, one, other) for one, other in combinations(links, 2))
        return total + 2 * pairs * self.share(size + 2)

    def find_linear_terms(self, free: Freedom, size: int) -> int:
        """Return what one set of `size` cards adds to the inequalities on capacity and cliques."""
        total = 0
        if free[-1]:  # The set itself is free, so it has guesses to give.
            total += self.capacity_weights[size + 1] * self.c[size]
        elif all(free[:-1]):  # Only its facets are, so it uses up a guess.
            total -= self.capacity_weights[size]
        if size >= 2 and all(free[as_bits(pair)] for pair in combinations(range(size), 2)):
            total += self.clique_weights[size]
        return total

    def find_fitting_forms(self, roots: Freedom) -> list[tuple[Form, Masks]]:
        """List each form with each order of the roots in which just the sets that it weighs are free."""
        fitting = []
        for form in self.forms:
            weighed = [weight is not None for weight in form]
            for order in orders_of_roots(roots):
                if weighed == [roots[mask] == 1 for mask in order]:
                    fitting.append((form, order))
        return fitting

    def find_vectors(self, roots: Freedom, link: Freedom) -> list[tuple[int, ...]]:
        """Return the vectors of one more card: that of the forms, and a flag's for each order."""
        coordinates = []
        for form, order in self.fitting_forms(roots):
            weights = [weight for weight, mask in zip(form, order, strict=True) if link[mask]]
            coordinates.append(sum(weight for weight in weights if weight is not None))
        vectors = [tuple(coordinates)]
        if self.flags:
            for order in orders_of_roots(roots):
                # A flag is named by the pattern of the ordered roots and then the other card.
                without_card = [roots[mask] for mask in order]
                with_card = [link[mask] for mask in order]
                vectors.append(self.flags.get(family_with(without_card + with_card), ()))
        return vectors

    def find_inner_product(self, roots: Freedom, one: Freedom, other: Freedom) -> int:
        """Return the inner product of the vectors of two links. Short vectors end in zeros."""
        total = 0
        for left, right in zip(self.vectors(roots, one), self.vectors(roots, other), strict=True):
            total += sum(map(mul, left, right))
        return total


def orders_of_roots(roots: Freedom) -> list[Masks]:
    """List the ways to order some roots, each by the subsets that it takes in turn."""
    all_roots = len(roots) - 1  # The last of their masks.
    return relabellings(all_roots.bit_count())
