"""Write a checked tree of cases as a proof that a person can follow, in the game's own values.

The tree is walked again on the problem as the referee states it, so each figure is the checker's own.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

from synth.check.core.cases import (
    FIRST_CASE,
    Case,
    CoveringProblem,
    PackingProblem,
    Points,
    orbit_of_item,
    symmetry_of,
)
from synth.check.core.games.moves import UsableMoves, helping_guesses
from synth.check.core.games.parts import (
    covering_problems,
    packing_problems,
    places_of,
    within_one_part,
)
from synth.reading import Json
from synth.rules.game import Value
from synth.rules.notation import in_order, text_of
from synth.words import plural, spell

MOST_CASES = 41
MOST_NAMED = 130
"""A tree with more cases, or a part with more points or sets, is left to the checker."""

Problem = TypeVar("Problem", bound=CoveringProblem | PackingProblem)


class ProofByCases(ABC, Generic[Problem]):
    """The proof of the bound on one part."""

    problem: Problem
    noun: str
    """What an item is called."""

    def __init__(self, tree: Json) -> None:
        self.tree = tree
        self.bound: int = tree["bound"]

    def lines(self) -> list[str]:
        nodes = self.tree["tree"]
        lines = self.opening()
        if len(nodes) > MOST_CASES or self.size() > MOST_NAMED:
            tree = f"a tree of {plural(len(nodes), 'case')}"
            return [*lines, f"The certificate refutes that by {tree}, too long to write out here."]
        if self.tree["permutations"]:
            lines.append(
                "Below, a symmetry keeps these rules and all that has been assumed. "
                "The certificate lists those that are used."
            )
        return [*lines, *self._cases(iter(nodes), FIRST_CASE, numbers=())]

    def _cases(self, nodes: Iterator[Json], case: Case, numbers: tuple[int, ...]) -> Iterator[str]:
        """Write out the subtree of a case. Its `numbers` are (1, 2) for case 1.2."""
        indent = "  " * len(numbers)
        node = next(nodes)
        if "odd" in node:
            yield indent + self.closing_by_parity(case, node["odd"])
            return
        if "weights" in node:
            yield indent + self.closing(case, tuple(node["weights"]))
            return
        item = node["take"]
        permutations = [tuple(self.tree["permutations"][index]) for index in node["by"]]
        orbit = orbit_of_item(item, [symmetry_of(self.problem, each) for each in permutations])
        if len(orbit) == 1:
            first = f"{self.name([item])} {self.is_taken(case, item)}."
            second = "it is not so."
        else:
            first = (
                f"one of {self._name_orbit(orbit)} {self.is_taken(case, item)}. "
                f"By symmetry, let it be {self.name([item])}."
            )
            second = f"none of those {spell(len(orbit))} {self.is_taken(case, item)}."
        taken = self.problem.take(case, item)
        barred = Case(case.taken, case.barred | orbit)
        for number, assumption, new_case in ((1, first, taken), (2, second, barred)):
            label = ".".join(map(str, (*numbers, number)))
            yield f"{indent}Case {label}: {assumption}"
            yield from self._cases(nodes, new_case, (*numbers, number))

    def _name_orbit(self, orbit: set[int]) -> str:
        if len(orbit) == self.problem.items:
            return f"the {spell(len(orbit))} {self.noun}s"
        return self.name(orbit)

    @abstractmethod
    def size(self) -> int:
        """Count the points or the sets, whichever are more."""

    @abstractmethod
    def opening(self) -> list[str]:
        """State the part's problem, and suppose that its bound is false."""

    @abstractmethod
    def name(self, items: Iterable[int]) -> str:
        """Name some items, as in "the sights 1, 2, 4"."""

    @abstractmethod
    def is_taken(self, case: Case, item: int) -> str:
        """Say that an item is taken, as in "is made"."""

    @abstractmethod
    def closing(self, case: Case, weights: Points) -> str:
        """Say how the weights lead to a contradiction."""

    def closing_by_parity(self, case: Case, odd: list[int]) -> str:
        """Say how an odd amount of room leads to one. Only a block has such cases."""
        raise NotImplementedError


class ClassProof(ProofByCases[CoveringProblem]):
    """A class needs so many guesses. If all have one answer, they are named by their sights."""

    def __init__(
        self, tree: Json, guesses: list[Value], table: Mapping[Value, UsableMoves]
    ) -> None:
        super().__init__(tree)
        self.guesses = guesses
        (self.problem,), self.members = covering_problems([guesses], list(table.values()))
        answers = {answer for _, answer in guesses}
        self.answer = text_of(answers.pop()) if len(answers) == 1 else None
        self.noun = "sight" if self.answer else "pair"

        places = places_of([guesses])
        situation_of: dict[tuple[Points, int], Value] = {}
        for situation in in_order(table):
            moves = table[situation]
            if home := within_one_part(helping_guesses(moves), places):
                situation_of.setdefault((home[1], min(map(len, moves.values()))), situation)
        self.situations = [situation_of[demand] for demand in self.problem.demands]

    def size(self) -> int:
        return max(len(self.guesses), len(self.situations))

    def opening(self) -> list[str]:
        example = in_order(self.situations)[0]
        points, demand = self.problem.demands[self.situations.index(example)]
        members = plural(self.members, "situation")
        among = f"{spell(demand)} of {self.name(points)}"
        if self.answer:
            lines = [
                f"Take the answer {self.answer}, and {members} that only it can serve.",
                f"For example, the situation {text_of(example)} needs {among} to name it.",
            ]
            supposition = f"it is named by at most {plural(self.bound - 1, 'sight')}"
        else:
            pairs = plural(len(self.guesses), "pair")
            lines = [
                f"Take a class of {members}, which only {pairs} (sight, answer) can serve.",
                f"For example, the situation {text_of(example)} needs {among} to be used.",
            ]
            supposition = f"the magician uses at most {spell(self.bound - 1)} of those pairs"
        if len(self.situations) < self.members:
            different = spell(len(self.situations))
            lines.append(
                f"Of situations that need the same, keep only the first: {different} stay."
            )
        return [*lines, f"Suppose that {supposition}."]

    def name(self, items: Iterable[int]) -> str:
        guesses = [self.guesses[item] for item in items]
        return _the(self.noun, [sight for sight, _ in guesses] if self.answer else guesses)

    def is_taken(self, case: Case, item: int) -> str:
        return "names it" if self.answer else "is used"

    def closing(self, case: Case, weights: Points) -> str:
        more = self.bound - 1 - len(case.taken)
        if more < 0:
            return f"That is already too many {self.noun}s."
        lacks = self.problem.lacks(case)
        lacking = sum(weight * lack for weight, lack in zip(weights, lacks, strict=True))
        counted = {
            situation: weight
            for situation, weight, lack in zip(self.situations, weights, lacks, strict=True)
            if lack
        }
        if set(counted.values()) == {1}:
            lack = f"The situations still lack {plural(lacking, 'right answer')} in all."
        else:
            lack = (
                f"{_weigh('situation', counted)} The right answers that they lack weigh {lacking}."
            )
        worths = self.problem.worths(case, weights)[:more]
        if not any(worths):
            return f"{lack} No {self.noun} that could supply one may be added."
        supplied = " + ".join(map(str, worths))
        if len(worths) > 1:
            supplied += f" = {sum(worths)}"
        noun = f"further {self.noun}" if case.taken else self.noun
        best = noun if len(worths) == 1 else plural(len(worths), noun)
        return f"{lack} The best {best} would supply only {supplied}."


class BlockProof(ProofByCases[PackingProblem]):
    """A block can serve only so many situations. A set of sights is named by a move that gives it."""

    noun = "move"

    def __init__(
        self, tree: Json, sights: list[Value], table: Mapping[Value, UsableMoves], guesses: int
    ) -> None:
        super().__init__(tree)
        self.sights = sights
        (self.problem,), _ = packing_problems([sights], list(table.values()), guesses)

    def size(self) -> int:
        return max(len(self.sights), self.problem.items)

    def opening(self) -> list[str]:
        room = dict(zip(self.sights, self.problem.room, strict=True))
        sizes = set(room.values())
        if len(sizes) == 1:
            limits = f"No sight can serve more than {plural(sizes.pop(), 'situation')}."
        elif len(room) <= MOST_NAMED:
            groups = [f"{size} for {_the('sight', sights)}" for size, sights in _by_number(room)]
            limits = f"The most situations that a sight can serve is {'; '.join(groups)}."
        else:
            limits = f"A sight can serve at most {min(sizes)} to {max(sizes)} situations."
        first = text_of(in_order(self.sights)[0])
        return [
            f"Take the block of the sight {first}, which has {plural(len(room), 'sight')}. {limits}",
            "Write a move as the set of sights that it can give. "
            f"The block has {plural(self.problem.items, 'such set')}.",
            f"Suppose that the block serves {plural(self.bound + 1, 'situation')}.",
        ]

    def name(self, items: Iterable[int]) -> str:
        sets = (self.problem.sets[item] for item in items)
        return _the("move", [frozenset(self.sights[point] for point in each) for each in sets])

    def is_taken(self, case: Case, item: int) -> str:
        return "is made once more" if item in case.taken else "is made"

    def closing(self, case: Case, weights: Points) -> str:
        more = self.bound + 1 - len(case.taken)
        needed = plural(more, "more move" if case.taken else "move")
        costs = self.problem.costs(case, weights)
        if not costs:
            return f"Then no move is left that fits, though it takes {needed}."
        left = self.problem.room_left(case)
        room = sum(weight * amount for weight, amount in zip(weights, left, strict=True))
        counted = {
            sight: weight
            for sight, weight, amount in zip(self.sights, weights, left, strict=True)
            if amount
        }
        if set(counted.values()) == {1}:
            room_left = f"The sights have room for {spell(room)} in all."
        else:
            room_left = f"{_weigh('sight', counted)} The room that they have left weighs {room}."
        return (
            f"{room_left} Any move that still fits uses at least {min(costs)} of that, "
            f"so {needed} would use at least {more * min(costs)}."
        )

    def closing_by_parity(self, case: Case, odd: list[int]) -> str:
        more = self.bound + 1 - len(case.taken)
        left = self.problem.room_left(case)
        sights = _the("sight", [self.sights[point] for point in odd])
        return (
            f"The sights have room for {spell(sum(left))} in all, so the {plural(more, 'move')} to "
            f"be made must each give {sum(left) // more} sights, and fill them exactly. But each "
            f"such move gives an even number of {sights}, and those have room for "
            f"{spell(sum(left[point] for point in odd))}, which is odd."
        )


def _the(noun: str, values: Sequence[Value]) -> str:
    """Name some values in order, as in "the sights 1, 2, 4"."""
    if len(values) > MOST_NAMED:
        return plural(len(values), noun)
    ending = "" if len(values) == 1 else "s"
    return f"the {noun}{ending} {', '.join(map(text_of, in_order(values)))}"


def _by_number(number_of: Mapping[Value, int]) -> list[tuple[int, list[Value]]]:
    """List each number but 0, from the largest, with the values that have it."""
    values_with = defaultdict(list)
    for value, number in number_of.items():
        if number:
            values_with[number].append(value)
    return sorted(values_with.items(), reverse=True)


def _weigh(noun: str, weight_of: Mapping[Value, int]) -> str:
    groups = [f"{weight} to {_the(noun, values)}" for weight, values in _by_number(weight_of)]
    return f"Give the weight {'; '.join(groups)}; and 0 to any other."
