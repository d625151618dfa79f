"""Check a table or a certificate of cardtrick-synth, with only Python's standard library.

    python3 -I -S check.py FILE.json

Exit status: 0 valid, 1 invalid, 2 unreadable or too large, 3 some step could not be checked here.
This restates the rules, and believes no figure in the file. `synth verify` runs this same code on
certificates. docs/formats.md defines the files, and variants.md face-down.md the proofs.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, islice, permutations, product
from math import comb, factorial, isclose, perm, prod
from operator import mul
from pathlib import Path
from typing import Any

Cards = tuple[int, ...]
Order = tuple[tuple[int, int], ...]  # For each place on the table a face, or -1, and a turn.
Json = Any
Tick = Callable[[str, int, int], None]
LEAST = {"hidden": 1, "rotations": 1, "secret": 1, "copies": 1, "guesses": 1, "jokers": 0, "swaps": 0}
WORDS: Json = {"chooser": ("assistant", "audience"), "swap_kind": ("adjacent", "any"), "face_down": (False, True)}
WORDS["layout"] = ("row", "inline", "circle", "necklace", "reversible", "pile")


class InvalidError(Exception):
    """The claim is not proved. The arguments are the kind of fault, a message and details."""


def require(holds: object, fault: str, message: str, **details: Json) -> None:
    if not holds:
        raise InvalidError(fault, message, details)


def at_most(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise OverflowError(f"too large: over {limit:,} {what}")


def number(value: Json, least: int = 0) -> int:
    if isinstance(value, str) and value.isascii() and value.removeprefix("-").isdigit() and len(value) <= 10**5:
        value = int(Decimal(value))
    if type(value) is not int or value < least:
        raise ValueError(f"expected a whole number from {least}, not {value!r:.40}")
    return value


def numbers(values: Json, least: int = 0) -> Cards:
    if not isinstance(values, list | tuple):
        raise ValueError(f"expected a list, not {values!r:.40}")
    return tuple(number(value, least) for value in values)


def only(given: Json, keys: str) -> Json:
    for key in dict.keys(given) - set(keys.split()):
        raise ValueError(f"the key {key!r:.40} has no meaning there")
    return given


def shapes(cards: int, faces: int, most: int) -> Iterator[Cards]:
    """The ways to split so many cards over at most so many faces, largest share first."""
    if not cards:
        yield ()
    for first in range(min(cards, most), 0, -1) if cards <= faces * most else ():
        yield from ((first, *rest) for rest in shapes(cards - first, faces - 1, first))


def shape_of(cards: Any) -> Cards:
    return tuple(sorted(Counter(cards).values(), reverse=True))


@cache
def colourings(cycles: Cards, counts: Cards) -> int:
    """The ways to fill each cycle of places with one face, given how many of each there are."""
    ways = int(not cycles)
    for count in {count for count in counts if cycles and count >= cycles[0]}:
        at = counts.index(count)
        rest = sorted((*counts[:at], count - cycles[0], *counts[at + 1 :]))
        ways += counts.count(count) * colourings(cycles[1:], tuple(filter(None, rest)))
    return ways


class TrickRules:
    """The rules of one trick. An option that is not known here is refused."""

    def __init__(self, given: Json) -> None:
        only(given, " ".join(["deck hand hide", *LEAST, *WORDS]))
        o = self.options = {"hide": None, **LEAST, **{k: v[0] for k, v in WORDS.items()}, **given}
        o |= {key: number(o[key], least) for key, least in {"deck": 1, "hand": 1, **LEAST}.items()}
        self.deck, self.hand, self.hidden, self.secret = map(o.__getitem__, ("deck", "hand", "hidden", "secret"))
        self.copies, self.jokers, self.guesses = o["copies"], o["jokers"], o["guesses"]
        self.rotations, self.swaps, self.layout = o["rotations"], o["swaps"], o["layout"]
        self.audience, self.face_down = o["chooser"] == "audience", o["face_down"]
        at_most(n := self.hand, 60, "cards in a hand")
        at_most(self.rotations, 10**6, "rotations")
        named = {None: range(1, n + 1), "ends": (1, n), "lowest": (1,), "highest": (n,)}
        named |= {"middle": (n // 2 + 1,)} if n % 2 else {}
        hide = named.get(o["hide"], o["hide"].split(",")) if isinstance(o["hide"], str) else o["hide"]
        self.may_hide = sorted({int(p) - 1 for p in (named[None] if hide is None else hide)})
        known = all(o[k] in words and type(o[k]) is type(words[0]) for k, words in WORDS.items())
        fits = self.hidden < max(n, 2) and n <= self.deck * self.copies + self.jokers
        if not (known and fits and self.may_hide[self.hidden - 1 :] and {*self.may_hide} <= {*range(n)}):
            raise ValueError(f"this is no trick that the checker knows: {given!r:.200}")
        self.shown, self.faces = n - self.hidden, self.deck + bool(self.jokers)
        self.places = n if self.layout == "inline" else self.shown
        self.blanks = (-1,) * (self.places - self.shown)
        self.ring, self.repeats = self.layout in ("circle", "necklace"), max(self.copies, self.jokers) > 1
        self.smallest_deck = max(-((self.jokers - n) // self.copies), 1)
        self.kendall = self.guesses == 1 and self.layout in ("row", "inline") and o["swap_kind"] == "adjacent"
        row = tuple(range(self.places))
        self.group = [row[s:] + row[:s] for s in range(max(self.places * self.ring, 1))]  # A pile's is not listed.
        self.group += [way[::-1] for way in self.group if self.layout in ("necklace", "reversible")]

    def ranked(self, size: int, faces: int | None = None) -> int:
        """How many sorted choices of cards have a rank."""
        return comb((self.faces if faces is None else faces) + (size - 1) * self.repeats, size)

    def choices(self, size: int) -> Iterator[Cards]:
        at_most(self.ranked(size), 10**9, "sets of cards to list")
        choose = combinations_with_replacement if self.repeats else combinations
        return choose(range(self.faces), size)

    def can_draw(self, cards: Cards) -> bool:
        stock = (self.copies if c < self.deck else self.jokers * (c == self.deck) for c in cards)
        return all(cards.count(card) <= most for card, most in zip(cards, stock, strict=True))

    def splits(self, hand: Cards) -> dict[Cards, Cards]:
        """The cards that may be hidden, each with the cards that are then left."""
        at_most(comb(len(self.may_hide), self.hidden), 50_000, "ways to hide")
        return {
            tuple(hand[p] for p in pick): tuple(c for p, c in enumerate(hand) if p not in pick)
            for pick in combinations(self.may_hide, self.hidden)
        }

    def situations(self) -> Iterator[tuple[Cards, Cards, int]]:
        """Each hand, with each pick and secret that the audience may add."""
        at_most(self.ranked(self.hand) * self.secret, 10**9, "situations to list")
        for hand in filter(self.can_draw, self.choices(self.hand)):
            picks = self.splits(hand) if self.audience else [()]
            yield from ((hand, pick, secret) for pick in picks for secret in range(self.secret))

    def as_seen(self, laid: Any) -> Any:
        """The lowest of the readings of the table that the magician cannot tell apart."""
        if self.layout == "pile":
            return tuple(sorted(laid))
        return min(tuple(laid[place] for place in way) for way in self.group)

    def sights(self, laid: Any) -> set[Any]:
        """All that the magician may see, once the heckler is done."""
        apart = range(self.places) if self.options["swap_kind"] == "any" else (1, self.ring * (self.places - 1))
        seen, fresh = {self.as_seen(laid)}, [self.as_seen(laid)]
        for _ in range(min(self.swaps, self.places**2)):
            rows, fresh = fresh, []
            for row, (i, j) in product(rows, combinations(range(self.places), 2)):
                if j - i in apart:
                    sight = self.as_seen((*row[:i], row[j], *row[i + 1 : j], row[i], *row[j + 1 :]))
                    fresh += {sight} - seen
                    seen.add(sight)
                    at_most(len(seen) * len(self.group) * self.places, 400_000, "heckled cards")
        return seen

    def count_orders(self, counts: Cards, turns: int) -> int:
        """The orders of cards with these multiplicities, by Burnside's lemma."""
        if self.layout == "pile":
            return prod(comb(count + turns - 1, count) for count in counts)
        return sum(turns ** len(c) * colourings(c, counts) for c in map(cycles_of, self.group)) // len(self.group)

    def capacity(self, up: int) -> int:
        """How many cards the displays of a face-down trick can name, with just these cards face up."""
        return int(self.guesses * self.count_orders((1,) * up + (self.places - up,), self.rotations))

    def orbits(self, size: int) -> dict[Cards, int]:
        """How many sets of cards have each shape. The cards that a shape leaves over are jokers."""
        sizes = range(max(size - self.jokers, 0), size + 1)
        found = list(islice((s for k in sizes for s in shapes(k, self.deck, self.copies)), 2001))
        at_most(len(found), 2000, "orbits")
        return {s: perm(self.deck, len(s)) // prod(map(factorial, Counter(s).values())) for s in found}

    def situations_by_orbit(self) -> dict[Cards, int]:
        """Where the audience picks, an orbit goes by the shape of the cards that are left."""
        if not self.audience:
            return {shape: hands * self.secret for shape, hands in self.orbits(self.hand).items()}
        found = self.orbits(self.shown)
        for shape in found:  # The picks that go with one shown set, by inclusion and exclusion.
            spare = [(self.copies - held, 1) for held in shape] + [(self.copies, self.deck - len(shape))]
            signs = [1] + [0] * self.hidden
            for most, faces in [*spare, (self.jokers - self.shown + sum(shape), 1)]:
                signs = [
                    sum((-1) ** j * comb(faces, j) * signs[k - j * (most + 1)] for j in range(k // (most + 1) + 1))
                    for k in range(self.hidden + 1)
                ]
            found[shape] *= self.secret * sum(s * comb(self.deck + k, k) for k, s in enumerate(signs[::-1]))
        return found


@cache
def cycles_of(way: Cards) -> Cards:
    lowest = list(range(len(way)))
    for _ in way:
        lowest = [min(lowest[place], lowest[to]) for place, to in enumerate(way)]
    return shape_of(lowest)


def largest_packing(reach: list[set[int]]) -> int:
    """By trying each order in and out."""
    apart = [other for other in reach[1:] if reach[0].isdisjoint(other)]
    return max(1 + largest_packing(apart), largest_packing(reach[1:])) if reach else 0


def tree_bound(reach: list[list[int]], tree: Json, guesses: int, start: Cards) -> int:
    """A number branches: take that order once more, or never again. A list weighs the sights."""
    cases, best = [(start, frozenset[int]())], 0
    for node in tree:
        require(cases, "packing", "the search tree goes on after its last case")
        taken, barred = cases.pop()
        if not isinstance(node, list):
            require(number(node) < len(reach), "packing", "the search tree names no order")
            cases += [(taken, barred | {number(node)}), ((*taken, number(node)), barred)]
            continue
        weight, used = numbers(node), Counter(sight for order in taken for sight in reach[order])
        live = (r for o, r in enumerate(reach) if o not in barred and all(used[s] < guesses for s in r))
        require(len(weight) == len(reach), "packing", "a weighting has the wrong length")
        room = sum(w * max(guesses - used[sight], 0) for sight, w in enumerate(weight))
        lightest = min((sum(weight[sight] for sight in r) for r in live), default=room + 1)
        require(lightest, "packing", "a weighting gives an order no weight")
        best = max(best, len(taken) + room // lightest)
    require(not cases, "packing", "the search tree leaves a case open")
    return best


def counting_refutes(t: TrickRules, deck: int, argument: str, part: int = 1) -> bool:
    """For a face-down trick: see docs/face-down.md, "Upper bounds"."""
    n, c = t.hand, list(map(t.capacity, range(t.hand)))
    if (m := deck - c[0]) <= (n - 1) * (g := 2 * c[1] + 1):
        return False
    if argument == "triangles" and n == 3:  # In millionths of a card: as many parts as fit, and the rest.
        full, rest = divmod(m * 10**6, part)
        pairs, triples = (comb(full, k) * part**k + comb(full, k - 1) * part ** (k - 1) * rest for k in (2, 3))
        return bool(2 * pairs <= m * (m - g) * 10**12 and triples > c[2] * pairs * 10**6)
    unjoined = [prod(m - s * g for s in range(j)) * perm(n, n - j) for j in range(n + 1)]
    spare = sum(unjoined[j] * c[j] * comb(m - j - 1, n - j - 1) for j in range(2, n)) - unjoined[n]
    return bool(spare < 0 if argument == "too-few" else argument == "no-cliques" and n == 3 and not spare and m % g)


@cache
def subsets(cards: Cards) -> Cards:
    """A set of cards is a number with a bit for each. These are its subsets, counting in binary."""
    return tuple(sum(1 << c for i, c in enumerate(cards) if pick >> i & 1) for pick in range(2 ** len(cards)))


def patterns(points: int, hand: int) -> list[int]:
    """Every choice of free sets, with a bit for each set. Relabel so that the last card is in the most."""
    ways = list(map(subsets, permutations(range(last := points - 1))))
    smaller = patterns(last, hand) if last else [1]
    found = list({min(sum((p >> s & 1) << i for i, s in enumerate(w)) for w in ways) | 1 << 2**last for p in smaller})
    for new in (s for s in range(2**last + 1, 2**points) if s.bit_count() < hand):
        faces = sum(1 << (new - 2**card) for card in range(points) if new >> card & 1)
        found += [p | 1 << new for p in found if p & faces == faces]
    holding = [sum(1 << s for s in range(2**points) if s >> card & 1) for card in range(points)]
    return [p for p in found if (p & holding[last]).bit_count() == max((p & h).bit_count() for h in holding)]


class Squares:
    """A weighted sum of inequalities about free sets: see docs/face-down.md, "Sums of squares"."""

    def __init__(self, t: TrickRules, given: Json) -> None:
        only(given, "deck points capacity cliques forms flags theorem")
        self.hand, self.c, self.points = t.hand, list(map(t.capacity, range(t.hand))), number(given["points"])
        self.m, self.capacity = number(given["deck"]) - self.c[0], numbers(given["capacity"])
        self.cliques = numbers(given["cliques"], -(10**100))
        self.forms: Json = [[w if w is None else number(w, -(10**100)) for w in form] for form in given["forms"]]
        self.flags = {number(name): numbers(v, -(10**15)) for name, v in given.get("flags", {}).items()}
        at_most(self.points, 6, "cards in a pattern")
        at_most(self.m, 10**6, "cards in a sum of squares")
        at_most(len(self.forms), 500, "squares")
        at_most(len(str(self.forms)), 10**5, "characters in the forms")
        at_most(len(str(given)), 5 * 10**6, "characters in a sum of squares")
        fits = (len(self.capacity) + 1, len(self.cliques) + 1) == (t.hand, self.points)
        require(fits and t.hand <= self.points <= self.m, "squares", "the weights do not fit the patterns")
        self.fitting, self.terms, self.dot = cache(self._fitting), cache(self._terms), cache(self._dot)

    def refute(self) -> bool:
        k, m = self.points, self.m
        sets = [cards for size in range(1, k + 1) for cards in combinations(range(k), size)]
        turan = (sum(a * cliques_in(m, r, j) for j, a in enumerate(self.cliques, 2) if a) for r in range(1, m + 1))
        # A value depends only on the sets with at most one card outside, and so it recurs.
        near = [sum(1 << s for s in range(2**k) if (s & ~subsets(c)[-1]).bit_count() <= (len(c) < k - 1)) for c in sets]
        value = lru_cache(2**17)(self.value)
        most = max(sum(map(value, [p & bits for bits in near], sets)) for p in patterns(k, self.hand))
        return most < min(turan) * perm(k)

    def value(self, pattern: int, cards: Cards) -> int:
        """What these cards add to their pattern, alone and as roots, times K! C(m, K)."""
        free, j, k = tuple([pattern >> s & 1 for s in subsets(cards)]), len(cards), self.points
        alone = self.capacity[j - 1] * self.c[j] if free[-1] else 0
        alone -= self.capacity[j - 2] if sum(free) == 2**j - 1 else 0
        alone += self.cliques[j - 2] if j > 1 and all(free[2**a + 2**b] for a, b in combinations(range(j), 2)) else 0
        rooted = j < k - 1 and (self.flags or self.fitting(free))
        others = [2**card for card in range(k) if card not in cards] if rooted else []
        links = [tuple([pattern >> (s + other) & 1 for s in subsets(cards)]) for other in others]
        one, two = sum(self.dot(free, a, a) for a in links), sum(self.dot(free, *ab) for ab in permutations(links, 2))
        return sum(n * perm(self.m, used) * perm(k - used) for used, n in enumerate((alone, one, two), j) if n)

    def _fitting(self, roots: Cards) -> list[tuple[Cards, Cards]]:
        """Each form, with each order of the roots in which just the sets that it weighs are free."""
        ways = product(self.forms, map(subsets, permutations(range(len(roots).bit_length() - 1))))
        return [(form, way) for form, way in ways if [w is not None for w in form] == [roots[s] for s in way]]

    def _terms(self, roots: Cards, link: Cards) -> list[Cards]:
        """What one more card adds to the forms; then its flag's vector, for each order of the roots."""
        forms = tuple(sum(w for w, s in zip(form, way, strict=True) if link[s]) for form, way in self.fitting(roots))
        ways = map(subsets, permutations(range(len(roots).bit_length() - 1))) if self.flags else ()
        names = (sum((roots[s] | link[s] << len(way)) << i for i, s in enumerate(way)) for way in ways)
        return [forms, *(self.flags.get(name, ()) for name in names)]

    def _dot(self, roots: Cards, link: Cards, other: Cards) -> int:
        return sum(sum(map(mul, a, b)) for a, b in zip(self.terms(roots, link), self.terms(roots, other), strict=True))


def cliques_in(points: int, parts: int, j: int) -> int:
    """The cliques of j in a Turan graph."""
    size, big = divmod(points, parts)
    return sum(comb(big, i) * (size + 1) ** i * comb(parts - big, j - i) * size ** (j - i) for i in range(j + 1))


class Checker:
    """Raises InvalidError at the first fault. `unchecked` gathers what it had to pass over."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.unchecked, self.cited, self.served = folder, list[str](), list[str](), (0, 0)

    def rules(self, options: Json) -> TrickRules:
        return TrickRules(options)

    def table(self, document: Json) -> None:
        only(document, "format version trick cards partial success_rate rows")
        only(document.get("cards", {}), "suit_order major lowest_rank suits ranks")  # Names change nothing.
        t, served, named = TrickRules(document["trick"]), set(), defaultdict(set)
        for row in document["rows"]:
            only(row, "hand show hide turns secret")
            hand, hide = tuple(sorted(numbers(row["hand"]))), tuple(sorted(numbers(row["hide"])))
            show = [-1 if card is None else number(card) for card in row["show"]]
            turns, secret = numbers(row.get("turns", [0] * t.places)), number(row.get("secret", 0))
            require(len(hand) == t.hand and t.can_draw(hand), "hand", f"{hand} is no hand")
            left, up = t.splits(hand).get(hide), tuple(sorted(card for card in show if card >= 0))
            laid = left and (Counter(up) <= Counter(left) if t.face_down else up == left)
            fits = len(show) == len(turns) == t.places and max(turns) < t.rotations and secret < t.secret
            require(laid and fits, "outside", f"the row for {hand} breaks the rules")
            require((case := (hand, hide * t.audience, secret)) not in served, "repeated", f"{hand} has two rows")
            served.add(case)
            for sight in t.sights(tuple(zip(show, turns, strict=True))):
                named[sight].add((hide, secret))
                require(len(named[sight]) <= t.guesses, "collision", f"{hand} shares its display")
        if document.get("partial", False) is not True:
            require(document.get("partial", False) is False, "claim", "partial is not true or false")
            for hand, *_ in (case for case in t.situations() if case not in served):
                require(False, "missing", f"the hand {hand} is missing")
        if "success_rate" in document:
            by_orbits = len(t.may_hide) == t.hand or not t.audience
            rate = len(served) / sum(t.situations_by_orbit().values() if by_orbits else (1 for _ in t.situations()))
            require(isclose(rate, document["success_rate"]), "claim", f"the table serves a share of {rate}")

    def certificate(self, c: Json) -> None:
        if c["claim"] == "limit":
            return self.limit(c)
        require(c["claim"] in ("possible", "impossible"), "claim", "the claim is none that is known")
        t = self.rules(c["trick"])
        if c["claim"] == "possible" and "table" in c:
            only(c, "trick claim table")
            return self.table_beside(c["table"], t)
        if "general" in c:
            return self.unchecked.append("Evidence from the general methods needs `synth verify`.")
        return self.face_down(t, c) if t.face_down else self.matching(t, c)

    def limit(self, c: Json) -> None:
        only(c, "trick claim lower upper possible impossible")
        t = self.rules(dict(deck=60, **c["trick"]))
        decks = {"possible": lower} if (lower := number(c.get("lower", 0))) else {}
        if "upper" in c:
            upper = number(c["upper"])
            require(upper >= max(lower, t.smallest_deck) or upper == lower == 0, "claim", "no deck fits those bounds")
            decks["impossible"] = max(upper + 1, t.smallest_deck)
        require(
            decks and decks.keys() == c.keys() & {"possible", "impossible"}, "claim", "each bound needs its evidence"
        )
        for claim, deck in decks.items():
            self.part(c[claim], claim, t.options | {"deck": deck})

    def part(self, c: Json, claim: str, options: Json) -> None:
        same = self.rules(c["trick"]).options == options and c["claim"] == claim
        require(same, "claim", f"the {claim} side is about another trick")
        self.certificate(c)

    def matching(self, t: TrickRules, c: Json) -> None:
        only(c, "trick claim served flow packings" + " violator" * (c["claim"] == "impossible"))
        packed = {numbers(p["shown"]): self.packing(t, p) for p in c.get("packings", [])}
        require(len(packed) == len(c.get("packings", [])) * bool(t.swaps), "packing", "a packing is to spare")
        situations, sets = t.situations_by_orbit(), t.orbits(t.shown)

        def capacity(shape: Cards, most: bool) -> int:
            shape = tuple(sorted(filter(None, (*shape, t.shown - sum(shape))), reverse=True))
            require(shape in packed or not t.swaps, "packing", f"the pattern {list(shape)} has no packing")
            counts = (*shape, *shape_of(t.blanks))
            return packed[shape][most] if t.swaps else t.guesses * t.count_orders(counts, t.rotations)

        def joined(orbit: Cards, shown: Cards) -> bool:
            inside = len(shown) <= len(orbit) and all(a <= b for a, b in zip(shown, orbit, strict=False))
            return orbit == shown if t.audience else inside and sum(orbit) - sum(shown) <= t.hidden

        excess = 0
        if c["claim"] == "impossible":
            require(v := c.get("violator"), "violator", "the certificate has no violator")
            only(v, "hands displays " + ("orbits" if "orbits" in v else "shown_sets"))
            if "orbits" in v:  # Under --hide the assistant reaches fewer displays, so this errs safely.
                orbits = set(map(numbers, v["orbits"]))
                counted = len(t.may_hide) == t.hand or not t.audience
                require(counted and orbits <= situations.keys(), "violator", "those are not the trick's orbits")
                hands = sum(situations[orbit] for orbit in orbits)
                reached = {s: n for s, n in sets.items() if any(joined(o, s) for o in orbits)}
            else:
                runs = [numbers(run) for run in v["shown_sets"]]
                real = all(start < stop <= t.ranked(t.shown) for start, stop in runs)
                require(real, "violator", "no shown sets have those ranks")
                hands, reached = self.trapped(t, runs)
            displays = sum(n * capacity(shape, True) for shape, n in reached.items())
            size, excess = {"hands": hands, "displays": displays}, hands - displays
            require(excess > 0, "violator", "the violator violates nothing", **size)
            require(
                size == {key: number(v[key]) for key in size}, "violator", "the violator misstates its size", **size
            )
        if c["claim"] == "possible" or c.keys() & {"flow", "served"}:
            require(len(t.may_hide) == t.hand, "flow", "a flow between orbits proves nothing under --hide")
            sent, received = Counter[Cards](), Counter[Cards]()
            for edge in c.get("flow", []):
                only(edge, "orbit shown amount")
                orbit, shown = numbers(edge["orbit"]), numbers(edge["shown"])
                real = orbit in situations and shown in sets and joined(orbit, shown)
                require(real, "flow", f"nothing can flow from {list(orbit)} to {list(shown)}")
                sent[orbit] += number(edge["amount"])
                received[shown] += number(edge["amount"])
            require(all(n <= situations[o] for o, n in sent.items()), "flow", "an orbit sends more than it has")
            room = all(n <= sets[s] * capacity(s, False) for s, n in received.items())
            require(room, "flow", "some shown sets get more hands than displays")
            most, _ = self.served = sum(situations.values()) - excess, sum(situations.values())
            require(sent.total() == most == number(c.get("served", most)), "flow", "the flow serves another number")

    def trapped(self, t: TrickRules, runs: list[Cards]) -> tuple[int, dict[Cards, int]]:
        """The situations that can leave only the shown sets with these ranks, and those sets by shape."""
        at_most(t.ranked(t.shown), 2 * 10**7, "shown sets")
        by_rank = sorted(t.choices(t.shown), key=lambda cards: cards[::-1])
        listed = {cards for start, stop in runs for cards in by_rank[start:stop] if t.can_draw(cards)}
        left = ([s[pick]] if pick else s.values() for hand, pick, _ in t.situations() if (s := t.splits(hand)))
        return sum(map(listed.issuperset, left)), Counter(shape_of(c for c in s if c < t.deck) for s in listed)

    def packing(self, t: TrickRules, p: Json) -> tuple[int, int]:
        """The least and the most situations that one shown set can serve under a heckler."""
        only(p, "shown orders at_most trees")
        shown, claimed = numbers(p["shown"], 1), number(p["at_most"])
        require(sum(shown) == t.shown, "packing", f"{list(shown)} is no pattern of a shown set")
        cards = [*t.blanks, *(face for face, count in enumerate(shown) for _ in range(count))]
        turns = 1 if (distinct := len(set(cards)) == t.places) else t.rotations  # Else they multiply.
        orders = [tuple((number(face, -1), number(turn)) for face, turn in o) for o in p["orders"]]
        real = all(sorted(f for f, _ in o) == cards and max(turn for _, turn in o) < turns for o in orders)
        require(real and len(orders) <= claimed, "packing", f"the orders do not fit the pattern {list(shown)}")
        at_most(len(orders), 20_000, "orders in a packing")
        if distinct and t.kendall and len(orders) < 200:
            pairs = [set(combinations(order, 2)) for order in orders]  # A swap turns one pair round.
            apart = all(len(a - b) > 2 * t.swaps for a, b in combinations(pairs, 2))
        else:
            at_most(sum(len(orders) * len(t.sights(order)) for order in orders[:1]), 10**6, "sights of a packing")
            apart = max(Counter(s for o in orders for s in t.sights(o)).values(), default=0) <= t.guesses
        require(apart, "packing", f"a heckler can confuse the orders of {list(shown)}")
        at_most((size := t.count_orders(shape_of(cards), turns)) * (not distinct), 5040, "orders to pack")
        require(claimed <= t.guesses * size, "packing", f"the pattern {list(shown)} has fewer orders than that")
        trees = {numbers(only(tree, "cards nodes")["cards"]): tree["nodes"] for tree in p.get("trees", [])}
        # Swaps keep each card's turn, so the orders fall into parts that never meet.
        turned = product(*(combinations_with_replacement(range(turns), n) for n in shape_of(cards)))
        parts = Counter(tuple(sorted((n for face in part for n in shape_of(face)), reverse=True)) for part in turned)
        require(trees.keys() <= parts.keys() and len(trees) == len(p.get("trees", [])), "packing", "a tree is to spare")
        bounds = {part: self.bound(t, part, trees.get(part), claimed) for part in parts}
        if claimed < sum(n * bounds[part][0] for part, n in parts.items()):
            step = f"more than {claimed} orders of the pattern {list(shown)} survive the heckler"
            require(not all(sure for _, sure in bounds.values()), "packing", step)
            self.unchecked.append(f"That no {step} has no evidence.")
        return len(orders) * (factor := (t.rotations // turns) ** t.places), claimed * factor

    def bound(self, t: TrickRules, counts: Cards, tree: Json, hoped: int) -> tuple[int, bool]:
        """At most so many orders of these cards survive; and whether no other evidence is in hand."""
        cards = tuple(face for face, count in enumerate(counts) for _ in range(count))
        size, distinct = t.count_orders(counts, 1), len(counts) == t.places
        if tree is None and distinct and size > 30:
            # Plotkin: of M orders, at most M²/4 pairs disagree on which of two cards comes first.
            crowded = comb(hoped + 1, 2) * (2 * t.swaps + 1) > comb(t.places, 2) * ((hoped + 1) ** 2 // 4)
            return (hoped if t.kendall and crowded else t.guesses * size // len(t.sights(cards))), False
        at_most(size, 5040, "orders to pack")
        rows: set[Cards] = {()}
        for card in cards if t.layout != "pile" else ():
            rows = {(*row[:at], card, *row[at:]) for row in rows for at in range(len(row) + 1)}
        index = {order: i for i, order in enumerate(sorted({t.as_seen(row or cards) for row in rows}))}
        at_most(size * len(t.sights(cards)), 10**6, "sights of the orders to pack")
        reach = [[index[sight] for sight in t.sights(order)] for order in index]
        if tree is not None:  # Relabelling takes any order of distinct cards to the first.
            return tree_bound(reach, tree, t.guesses, (0,) * distinct), True
        if size <= 30 and t.guesses == 1:
            return largest_packing(list(map(set, reach))), True
        return t.guesses * size // min(map(len, reach)), False

    def face_down(self, t: TrickRules, c: Json) -> None:
        if c["claim"] == "possible" and "face_up" in c:
            only(c, "trick claim face_up")
            return self.part(c["face_up"], "possible", t.options | {"face_down": False})
        plain = TrickRules(
            {key: t.options[key] for key in ("deck", "hand", "rotations", "layout", "guesses", "face_down")}
        )
        keys = {"construction"} if c["claim"] == "possible" else {"counting", "squares", "drat"}
        known = c.keys() & keys and t.options == plain.options and t.hand > 1
        require(known, "claim", "a matching argument says nothing about a face-down trick")
        only(c, " ".join(["trick claim", *keys]) + " cnf" * ("drat" in c))
        if "construction" in c:
            reach = t.capacity(0) + t.shown * (2 * sum(t.capacity(j) // j for j in range(1, t.hand)) + 1)
            require(c["construction"] == "mulcahy" and t.deck <= reach, "claim", f"mulcahy reaches {reach} cards")
        if "counting" in c:
            deck, argument = number(only(b := c["counting"], "deck argument part theorem")["deck"]), b["argument"]
            holds = deck <= t.deck and counting_refutes(t, deck, argument, number(b.get("part", 1), 1))
            require(holds, "counting", "the argument fails for that deck")
            self.cite(b, "Razborov 2008" if argument == "triangles" else None)
        if "squares" in c:
            squares = Squares(t, b := c["squares"])
            self.cite(b, "Bollobas 1976" if any(squares.cliques) else None)
            require(number(b["deck"]) <= t.deck and squares.refute(), "squares", "the squares do not refute that deck")
        return self.drat(t, c) if "drat" in c else None

    def cite(self, argument: Json, theorem: str | None) -> None:
        require(argument.get("theorem") == theorem, "claim", f"the argument rests on {theorem or 'no theorem'}")
        self.cited += [f"It rests on a published theorem: {theorem}."] * bool(theorem)

    def drat(self, t: TrickRules, c: Json) -> None:
        self.unchecked.append("The DRAT proof needs `synth verify`, or a checker such as drat-trim.")

    def beside(self, name: str) -> Path:
        if Path(name).name != name or "\\" in name:
            raise ValueError(f"{name!r:.60} is not the name of a file in the certificate's own folder")
        return self.folder / name

    def table_beside(self, name: Json, t: TrickRules) -> None:
        if document := self.file(self.beside(name), "synth-strategy"):
            whole = TrickRules(document["trick"]).options == t.options and not document.get("partial")
            require(whole, "claim", f"{name} is not a whole strategy for this trick")

    def file(self, path: Path, *formats: str) -> Json:
        """Check a file, and return its document if this checker can read it."""
        text = path.read_bytes()
        document = {} if path.suffix.lower() in (".npz", ".csv") else json.loads(text, **STRICTLY)
        if document.keys() & {"rule", "game", "moves", "symmetry"} or path.suffix.lower() in (".npz", ".csv"):
            return self.unchecked.append(f"{path.name} needs `synth verify`, or `synth convert` to rows of JSON.")
        if document["format"] not in formats or document["version"] != 1 or type(document["version"]) is not int:
            raise ValueError(f"{path.name} is not a {' or '.join(formats)} of version 1")
        if document["format"] == "synth-strategy":
            self.table(document)
        else:
            self.certificate({k: v for k, v in document.items() if k not in ("format", "version")})
        return document


def once_each(pairs: list[tuple[str, Json]]) -> Json:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {Counter(k for k, _ in pairs).most_common(1)[0][0]!r:.40} is given twice")
    return found


def as_number(text: str) -> int | float:
    return int(value) if (value := float(text)).is_integer() and abs(value) < 2**53 else value


STRICTLY: Json = {"object_pairs_hook": once_each, "parse_float": as_number, "parse_constant": number}


def main(arguments: list[str]) -> int:
    try:
        (path,) = map(Path, arguments)
        checker = Checker(path.parent)
        checker.file(path, "synth-strategy", "synth-certificate")
    except InvalidError as fault:
        print(f"invalid: {fault.args[1]}")
        return 1
    except Exception as error:  # Whatever is malformed must not exit with 1, as Python would.
        print(f"cannot check: {type(error).__name__}: {error}\nusage: check.py FILE.json", file=sys.stderr)
        return 2
    print("\n  ".join(["unknown" if checker.unchecked else "valid", *checker.unchecked, *checker.cited]))
    return 3 if checker.unchecked else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
