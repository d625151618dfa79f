"""The figures that a result states beside its verdict, worked out again from the rules.

A *shape* lists how often each face occurs in some cards, largest first, and leaves the jokers out.
Relabelling the deck takes any set of cards to any other of its shape.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Mapping
from decimal import Decimal, localcontext
from itertools import permutations, product
from math import comb, lgamma, log, log1p
from typing import Any, NamedTuple

from synth.check.table_rules import TableRules
from synth.rules.game import Game, Value
from synth.rules.guard import GuardedGame, users_code
from synth.rules.hands import Cards, Display, Situation, as_order
from synth.runtime.watch import Watch

MOST_LISTED = 3_000_000
"""The most situations of a trick that are listed to rebuild a figure."""
MOST_ORDERS_TRIED = 30
"""The most orders of one shown set among which a heckler's packing is found by trying them all."""


class OutOfReachError(Exception):
    """A figure cannot be worked out here. The message says why."""


def largest_flow(
    supply: Mapping[Any, int],
    room: Mapping[Any, int],
    reach: Mapping[Any, Collection[Any]],
    watch: Watch,
) -> int:
    """Find the most that the sources can send to the sinks within their reach, by augmenting paths.

    >>> largest_flow({"a": 2, "b": 3}, {"x": 2, "y": 2}, {"a": ["x", "y"], "b": ["x"]}, Watch())
    4
    """
    network = _Network(room, reach)
    total = 0
    for done, (source, amount) in enumerate(supply.items()):
        watch.tick("finding the most that can be served", done, len(supply))
        left = amount
        while left and (sent := network.send(source, left)):
            left -= sent
        total += amount - left
    return total


class _Network:
    """A flow that grows one path at a time."""

    def __init__(self, room: Mapping[Any, int], reach: Mapping[Any, Collection[Any]]) -> None:
        self.spare = dict(room)
        self.reach = reach
        self.received: dict[Hashable, Counter[Any]] = defaultdict(Counter)
        self.dead_ends: set[Hashable] = set()

    def send(self, start: Hashable, wanted: int) -> int:
        """Send up to `wanted` from a source along a shortest path, and return how much went."""
        # For each sink that is reached: the source that sends to it, and the sink which that
        # source then relieves, if it is not the start.
        steps: dict[Hashable, tuple[Hashable, Hashable]] = {}
        waiting: deque[tuple[Hashable, Hashable]] = deque([(start, _NOWHERE)])
        while waiting:
            source, relieved = waiting.popleft()
            for sink in self.reach[source]:
                if sink in steps or sink in self.dead_ends:
                    continue
                steps[sink] = (source, relieved)
                if self.spare[sink]:
                    return self._push(sink, steps, wanted)
                waiting.extend((other, sink) for other, sent in self.received[sink].items() if sent)
        # No later path can enter these full sinks and leave them again.
        self.dead_ends.update(steps)
        return 0

    def _push(self, end: Hashable, steps: Mapping[Any, tuple[Any, Any]], wanted: int) -> int:
        path = []
        amount = min(wanted, self.spare[end])
        sink = end
        while sink is not _NOWHERE:
            source, relieved = steps[sink]
            path.append((source, relieved, sink))
            if relieved is not _NOWHERE:
                amount = min(amount, self.received[relieved][source])
            sink = relieved
        for source, relieved, sink in path:
            self.received[sink][source] += amount
            if relieved is not _NOWHERE:
                self.received[relieved][source] -= amount
        self.spare[end] -= amount
        return amount


_NOWHERE = object()


class TrickSizes:
    """The figures of one trick. `packings` are those of a certificate that has been checked."""

    def __init__(self, rules: TableRules, packings: list[dict[str, Any]], watch: Watch) -> None:
        self.rules = rules
        self.watch = watch
        self.packings = {tuple(packing["shown"]): packing for packing in packings}
        self.may_hide_any = len(rules.may_hide) == rules.hand

    def situations(self) -> int:
        """Count all that the audience can decide."""
        rules = self.rules
        if self.may_hide_any or not rules.audience:
            return sum(rules.situations_by_orbit().values())
        if not rules.repeats:
            return comb(rules.faces, rules.hand) * rules.rows_per_hand
        return len(self._listed(MOST_LISTED))

    def displays(self) -> int:
        """Count the displays. With several guesses, a face-up display counts once for each."""
        rules = self.rules
        if rules.face_down:
            named = sum(comb(rules.deck, up) * rules.capacity(up) for up in range(rules.hand))
            return int(named // rules.guesses)
        shown_sets = rules.orbits(rules.shown)
        return sum(number * self._capacity(shape) for shape, number in shown_sets.items())

    def most_served(self) -> int:
        """Find the most situations that one strategy can serve, with every card face up."""
        rules = self.rules
        if any(len(packing["orders"]) < packing["at_most"] for packing in self.packings.values()):
            raise OutOfReachError("the largest packing is not known exactly")
        if self.may_hide_any:
            return self.flow_between_orbits()
        reach = {}
        for situation in self._listed(MOST_LISTED):
            splits = rules.splits(situation.hand)
            reach[situation] = [splits[situation.pick]] if situation.pick else [*splits.values()]
        room = {}
        for shown in set().union(*reach.values()):
            faces = Counter(card for card in shown if card < rules.deck)
            room[shown] = self._capacity(tuple(sorted(faces.values(), reverse=True)))
        return largest_flow(dict.fromkeys(reach, 1), room, reach, self.watch)

    def flow_between_orbits(self) -> int:
        """Find the most situations that can be served if any card may be hidden."""
        rules = self.rules
        supply = rules.situations_by_orbit()
        shown_sets = rules.orbits(rules.shown)
        room = {shape: number * self._capacity(shape) for shape, number in shown_sets.items()}
        reach = {
            orbit: [shown for shown in room if self._can_leave(orbit, shown)] for orbit in supply
        }
        return largest_flow(supply, room, reach, self.watch)

    def _can_leave(self, hand: Cards, shown: Cards) -> bool:
        if self.rules.audience:  # Then a situation goes by the shape of the cards that are left.
            return hand == shown
        if len(shown) > len(hand) or sum(hand) - sum(shown) > self.rules.hidden:
            return False
        return all(left <= held for left, held in zip(shown, hand, strict=False))

    def _capacity(self, shape: Cards) -> int:
        """Count the situations that one shown set of this shape can serve."""
        rules = self.rules
        jokers = rules.shown - sum(shape)
        counts = tuple(sorted(filter(None, (*shape, jokers)), reverse=True))
        on_table = (*counts, len(rules.blanks)) if rules.blanks else counts
        if not rules.swaps:
            return int(rules.guesses * rules.count_orders(on_table, rules.rotations))
        # Where the cards all differ, a packing leaves out their turns, which no swap changes.
        turns = 1 if len(on_table) == rules.places else rules.rotations
        turnings = (rules.rotations // turns) ** rules.places
        if counts in self.packings:
            return int(len(self.packings[counts]["orders"]) * turnings)
        few = rules.places <= 8 and rules.count_orders(on_table, turns) <= MOST_ORDERS_TRIED
        if rules.guesses > 1 or not few:
            raise OutOfReachError("the evidence holds no packing")
        cards = [face for face, count in enumerate(on_table) for _ in range(count)]
        orders = {
            rules.as_seen(tuple(zip(row, turned, strict=True)))
            for row in set(permutations(cards))
            for turned in product(range(turns), repeat=rules.places)
        }
        return int(most_disjoint([rules.sights(order) for order in orders]) * turnings)

    def _listed(self, most: int) -> list[Situation]:
        rules = self.rules
        if rules.ranked(rules.hand) * rules.rows_per_hand > most:
            raise OutOfReachError(f"the trick has over {most:,} situations to list")
        return [Situation(*situation) for situation in rules.situations()]

    def symmetric_rows(self, encode: Callable[[Situation], Display], most: int) -> int | None:
        """Count the orbits of situations under shifts, if the strategy commutes with the shifts.

        If it does not, the answer is None.
        """
        rules = self.rules

        def shifted(card: int) -> int:
            return (card + 1) % rules.deck if 0 <= card < rules.deck else card

        laid = {}
        for situation in self._listed(most):
            self.watch.tick("checking the symmetry")
            laid[situation] = rules.as_seen(as_order(encode(situation)))
        successor = {}
        for situation, order in laid.items():
            hand = tuple(sorted(map(shifted, situation.hand)))
            pick = tuple(sorted(map(shifted, situation.pick)))
            successor[situation] = Situation(hand, pick, situation.secret)
            moved = rules.as_seen(tuple((shifted(card), turn) for card, turn in order))
            if laid.get(successor[situation]) != moved:
                return None
        orbits = 0
        while successor:
            _, situation = successor.popitem()
            while situation in successor:
                situation = successor.pop(situation)
            orbits += 1
        return orbits

    def hidden_places(self, encode: Callable[[Situation], Display], most: int) -> list[int]:
        """Count how often a strategy hides each place of the sorted hand that may be hidden."""
        if self.rules.repeats:
            raise OutOfReachError("equal cards have no places of their own")
        times = dict.fromkeys(self.rules.may_hide, 0)
        for situation in self._listed(most):
            self.watch.tick("checking the balance")
            shown = encode(situation).show
            for place in times:
                if situation.hand[place] not in shown:
                    times[place] += 1
        return list(times.values())

    def bounds_on_strategies(self) -> list[dict[str, str]]:
        """Bound the number of strategies, which is a permanent, as `count` does."""
        rules = self.rules
        if rules.repeats:
            return []
        shown_sets_of_a_row = 1 if rules.audience else comb(len(rules.may_hide), rules.hidden)
        degree = shown_sets_of_a_row * self._capacity((1,) * rules.shown)
        if degree > 10**15:
            return []
        rows = self.situations()
        if rows == self.displays() and self.may_hide_any and degree > 1:
            schrijver = (degree - 1) * log1p(-1 / degree) + log(degree)
            bregman = lgamma(degree + 1) / degree
            logarithms = [("lower", "Schrijver", schrijver), ("upper", "Bregman", bregman)]
        else:
            logarithms = [("upper", "each row choosing freely", log(degree))]
        return [
            {"side": side, "by": source, "value": _rounded_outwards(rows, each_row, side)}
            for side, source, each_row in logarithms
        ]


def most_disjoint(sets: list[set[Any]]) -> int:
    """Find how many of the sets can be chosen with no common member, trying each in and out."""
    if not sets:
        return 0
    first, *others = sets
    apart = [other for other in others if first.isdisjoint(other)]
    return max(1 + most_disjoint(apart), most_disjoint(others))


def _rounded_outwards(rows: int, logarithm: float, side: str) -> str:
    """Write e ** (rows * logarithm), rounded up for an upper bound and down for a lower one."""
    margin = Decimal("1e-13") if side == "upper" else Decimal("-1e-13")
    with localcontext(rounding="ROUND_CEILING" if side == "upper" else "ROUND_FLOOR"):
        exponent = rows * Decimal(logarithm / log(10)) * (1 + margin)
        if exponent > 10**6:
            return f"10^({exponent:.4e})"
        return f"{Decimal(10) ** (exponent % 1):.2f}e{int(exponent)}"


class GameSizes(NamedTuple):
    """The figures of any game."""

    situations: int
    sights: int
    most_served: int | None
    """It is known only where the game is a matching."""


def measure_game(game: Game, watch: Watch) -> GameSizes:
    """Play out every move of a game, and count.

    The game is a matching if each move that could work has one sight, and no answer to a sight
    is right for two situations.
    """
    rules = GuardedGame(game, watch)
    sights: set[Value] = set()
    reach: dict[Value, set[Value]] = {}
    helped: dict[Value, Value] = {}
    is_matching = True
    with users_code(watch):
        for situation in rules.situations():
            reach[situation] = set()
            for move in rules.moves(situation):
                seen = rules.sights(situation, move)
                right = {sight: rules.answers(situation, sight, move) for sight in seen}
                sights.update(seen)
                if not all(right.values()):
                    continue
                reach[situation].update(seen)
                is_matching &= len(right) == 1
                for sight, answers in right.items():
                    for answer in answers:
                        is_matching &= helped.setdefault((sight, answer), situation) == situation
    if not is_matching:
        return GameSizes(len(reach), len(sights), None)
    room = dict.fromkeys(sights, game.guesses)
    served = largest_flow(dict.fromkeys(reach, 1), room, reach, watch)
    return GameSizes(len(reach), len(sights), served)
