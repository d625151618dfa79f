"""Refute any game by bounding its parts.

Classes. Take disjoint sets of guesses, and call them classes. A situation belongs to a class if every
guess that helps it is there. It needs as many of those as its usable move with the fewest sights has
sights. That is a covering problem, and a tree of cases shows how many guesses the class needs.

Theorem. If the classes together need more guesses than their sights may be given, there is no strategy.

Proof. The guesses that a strategy makes within a class solve its covering problem, and no guess lies
in two classes.

Blocks. Take disjoint sets of sights, and call them blocks. A sight has *room* for as many situations
as its best guesses help, where it may have `guesses` of them. The usable moves whose sights all lie in
a block make a packing problem, and a tree of cases shows how many situations the block can serve.

Theorem. If more situations have all their usable moves within blocks than the blocks can serve
together, there is no strategy.

Proof. Each of those situations makes a move within some block. Every sight of that move gets a guess
that helps it, so the moves made within one block solve its packing problem.

Each part lists its guesses or sights, and so numbers them as points. Parts whose problems are then
equal are of one *kind*, and share a tree. So the order of a part's list is the map onto its twins.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from synth.check.core.amounts import check_size
from synth.check.core.cases import CoveringProblem, PackingProblem, Points, check_tree
from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.moves import UsableMoves, helping_guesses, usable_moves
from synth.check.core.games.sizes import sizes_of
from synth.check.core.subjects import Subject
from synth.reading import Json, Tick, as_list, number, only, require
from synth.rules.game import Value
from synth.rules.values import from_json

Place = tuple[int, int]
"""The number of a part, and that of a point in it."""


def check_parts(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check bounds on the classes or the blocks of a game."""
    key = "classes" if "classes" in certificate else "blocks"
    evidence = only(certificate[key], "kinds parts")
    violator = only(certificate["violator"], "hands displays needs")
    parts = [points_of(part) for part in as_list(evidence["parts"])]
    with context.playing(subject.as_game(context)) as game:
        situations = [moves for _, moves in usable_moves(game, game.situations())]

    problems: Sequence[CoveringProblem | PackingProblem]
    if key == "classes":
        problems, members = covering_problems(parts, situations)
        needs = add_up_bounds(problems, evidence, context.tick)
        sights = {sight for part in parts for sight, _ in part}
        size = check_size(violator, hands=members, displays=game.guesses * len(sights), needs=needs)
    else:
        problems, members = packing_problems(parts, situations, game.guesses)
        served = add_up_bounds(problems, evidence, context.tick)
        size = check_size(violator, hands=members, displays=served, needs=members)
    return subject.claim("impossible", violator=size, **sizes_of(subject, len(situations), context))


def points_of(part: Json) -> list[Value]:
    """Read the guesses of a class, or the sights of a block."""
    return [from_json(point) for point in as_list(only(part, "kind points")["points"])]


def add_up_bounds(
    problems: Sequence[CoveringProblem | PackingProblem], evidence: Json, tick: Tick
) -> int:
    """Check each kind's tree on its first part, and that the other parts are twins of that one."""
    trees = as_list(evidence["kinds"])
    first_of_kind: dict[int, CoveringProblem | PackingProblem] = {}
    bound_of_kind: dict[int, int] = {}
    total = 0
    for index, problem in enumerate(problems):
        kind = number(evidence["parts"][index]["kind"])
        require(kind < len(trees), "tree", f"part {index} is of a kind that has no tree")
        if kind not in first_of_kind:
            first_of_kind[kind] = problem
            bound_of_kind[kind] = check_tree(problem, trees[kind], tick)
        is_twin = problem.statement == first_of_kind[kind].statement
        require(is_twin, "symmetry", f"part {index} is no twin of the first of its kind")
        total += bound_of_kind[kind]
    require(len(first_of_kind) == len(trees), "tree", "a tree belongs to no part")
    return total


def places_of(parts: list[list[Value]]) -> dict[Value, Place]:
    """Say where each guess or sight stands, and see that none stands twice."""
    places = {}
    for part, values in enumerate(parts):
        for point, value in enumerate(values):
            require(value not in places, "violator", "a guess or a sight is listed twice")
            places[value] = (part, point)
    return places


def within_one_part(
    values: Collection[Value], places: dict[Value, Place]
) -> tuple[int, Points] | None:
    """If there are values, and all lie in one part, return that part and their points."""
    if not all(value in places for value in values):
        return None
    parts = {places[value][0] for value in values}
    if len(parts) != 1:
        return None
    return parts.pop(), tuple(sorted(places[value][1] for value in values))


def covering_problems(
    classes: list[list[Value]], situations: list[UsableMoves]
) -> tuple[list[CoveringProblem], int]:
    """State the problem of each class, and count the situations that belong to a class."""
    places = places_of(classes)
    is_guess = all(isinstance(guess, tuple) and len(guess) == 2 for guess in places)
    require(is_guess, "violator", "a class lists something that is not a sight with an answer")
    demands: list[set[tuple[Points, int]]] = [set() for _ in classes]
    members = 0
    for moves in situations:
        home = within_one_part(helping_guesses(moves), places)
        if home is not None:
            part, points = home
            demands[part].add((points, min(map(len, moves.values()))))
            members += 1
    return [CoveringProblem(len(classes[part]), each) for part, each in enumerate(demands)], members


def packing_problems(
    blocks: list[list[Value]], situations: list[UsableMoves], guesses: int
) -> tuple[list[PackingProblem], int]:
    """State the problem of each block, and count the situations that have no move elsewhere."""
    places = places_of(blocks)
    sets: list[set[Points]] = [set() for _ in blocks]
    helped: dict[Value, Counter[Value]] = defaultdict(Counter)
    members = 0
    for moves in situations:
        for sight, answer in helping_guesses(moves):
            helped[sight][answer] += 1
        homes = [within_one_part(sights, places) for sights in moves.values()]
        for part, points in filter(None, homes):
            sets[part].add(points)
        if None not in homes:
            members += 1
    problems = []
    for sights, each in zip(blocks, sets, strict=True):
        room = [sum(count for _, count in helped[sight].most_common(guesses)) for sight in sights]
        problems.append(PackingProblem(room, each))
    return problems, members
