"""The number of a game's strategies. For a matching it is the permanent of a matrix of rows and displays.

Theorem. A row with d usable moves gives a factor of at most d. If the matrix of a matching is square
and regular, each gives at least (d-1)^(d-1) / d^(d-2) by Schrijver, and at most d!^(1/d) by Bregman.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal, localcontext
from itertools import combinations
from math import lgamma, log, log1p
from typing import Any

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.games.recount import distinct_moves, is_a_matching, recount_game
from synth.check.core.subjects import Subject
from synth.check.core.tricks.matchings import Network, crowd_of_orbits
from synth.check.core.tricks.recount import recount
from synth.check.core.tricks.rules import TrickRules
from synth.errors import TooLargeError
from synth.reading import Json, at_most, require
from synth.words import spell

MOST_ORBITS_TO_COMBINE = 16
MOST_ROWS_LISTED = 50_000


def check_count(
    subject: Subject,
    stated: int | None,
    context: Context,
    cyclic: bool,
    constraints: Sequence[Any] = (),
) -> Claim:
    """Count the strategies again, if a number is `stated`. Without restrictions, bound it too."""
    claim = subject.claim("count", strategies=stated)
    is_pooled = subject.kind == "trick" and has_one_row_a_display(subject.rules)
    may_be_refuted = is_pooled and stated == 0 and context.asked is not None
    if may_be_refuted and has_violator_of_orbits(subject.rules, context):
        return claim
    if not (cyclic or constraints):
        bounds = bounds_of_trick(subject.rules) if is_pooled else bounds_of_game(subject, context)
        claim = claim._replace(bounds=bounds)
    if stated is None:
        return claim
    if is_pooled:
        found = recount(subject.rules, context.tick, cyclic, constraints)
    else:
        found = recount_game(subject, context, cyclic, constraints)
    require(found == stated, "claim", f"the count is {spell(found)}, and not {spell(stated)}")
    return claim._replace(check="exhaustive")


def has_one_row_a_display(rules: TrickRules) -> bool:
    """Say whether each display of a trick serves one situation."""
    return not (rules.face_down or rules.swaps or rules.guesses > 1 or rules.hand == 1)


def has_violator_of_orbits(rules: TrickRules, context: Context) -> bool:
    """Say whether some orbits of situations outnumber the displays that they can use."""
    if not rules.situations_have_orbits():
        return False
    network = Network(rules, {}, context)
    orbits = list(network.supply)
    for size in range(len(orbits), 0, -1):
        for chosen in combinations(orbits, size):
            hands, open_sets = crowd_of_orbits(network, chosen)
            if hands > sum(sets * network.room_of(orbit)[1] for orbit, sets in open_sets.items()):
                return True
        at_most(len(orbits), MOST_ORBITS_TO_COMBINE, "orbits to combine")
    return False


def bounds_of_trick(rules: TrickRules) -> list[Json]:
    """Bound a trick by its formulas."""
    degree = (1 if rules.audience else rules.count_picks()) * rules.capacity(rules.shown)
    if rules.repeats or degree > 10**15:
        return []
    rows = rules.count_situations()
    return bounds_for({degree: rows}, rows == rules.count_displays() and rules.hides_freely)


def bounds_of_game(subject: Any, context: Context) -> list[Json]:
    """Bound any game by listing it, or a large card game by its templates."""
    rows_with: Counter[int] = Counter()
    has_patterns = subject.kind == "cards" and not subject.templates.extra
    if has_patterns and subject.templates.count_situations(subject.deck) > MOST_ROWS_LISTED:
        game = subject.patterns
        for hand in game.hands_in(subject.deck):
            degree = len(game.usable[hand.look])
            rows_with[degree] += game.carrying.count_like(hand.cards, subject.deck)
        return bounds_for(rows_with, False)
    try:
        with context.playing(subject.as_game(context), only=()) as game:
            at_most(len(set(game.situations())), MOST_ROWS_LISTED, "situations")
        moves_of = distinct_moves(subject, context)
    except TooLargeError:
        return []
    rows_with.update(map(len, moves_of.values()))
    sights = [set().union(*moves.values()) for moves in moves_of.values()]
    users = Counter(sight for each in sights for sight in each)
    degrees = {*rows_with, *map(len, sights), *users.values()}
    is_regular = len(degrees) == 1 and is_a_matching(moves_of, game.guesses)
    return bounds_for(rows_with, is_regular)


def bounds_for(rows_with: Mapping[int, int], is_square_and_regular: bool) -> list[Json]:
    """List the bounds of the theorem that apply, given how many rows have each number of moves."""
    rows = sum(rows_with.values())
    degree = min(rows_with)
    if not degree:
        return []
    if is_square_and_regular and degree > 1:
        return [
            bound_of("lower", "Schrijver", rows, (degree - 1) * log1p(-1 / degree) + log(degree)),
            bound_of("upper", "Bregman", rows, lgamma(degree + 1) / degree),
        ]
    mean = sum(count / rows * log(each) for each, count in sorted(rows_with.items()))
    return [bound_of("upper", "each row choosing freely", rows, mean)]


def bound_of(side: str, source: str, rows: int, log_of_factor: float) -> Json:
    """Write out the product of one factor for each row, rounded outwards."""
    rounding = "ROUND_CEILING" if side == "upper" else "ROUND_FLOOR"
    margin = Decimal("1e-13") if side == "upper" else Decimal("-1e-13")  # For errors in floats.
    with localcontext(rounding=rounding):
        exponent = rows * Decimal(log_of_factor / log(10)) * (1 + margin)
        if exponent > 10**6:
            value = f"10^({exponent:.4e})"
        else:
            value = f"{Decimal(10) ** (exponent % 1):.2f}e{int(exponent)}"
    return {"side": side, "by": source, "value": value}
