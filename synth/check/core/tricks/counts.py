"""The number of a trick's strategies, which is the permanent of a matrix of rows and displays.

Theorem. Let each row have d displays. Then each gives a factor of at most d. If the matrix is square
and regular, each gives at least (d-1)^(d-1) / d^(d-2) by Schrijver, and at most d!^(1/d) by Bregman.
"""

from collections.abc import Sequence
from decimal import Decimal, localcontext
from itertools import combinations
from math import lgamma, log, log1p

from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.subjects import Subject
from synth.check.core.tricks.matchings import Network, crowd_of_orbits
from synth.check.core.tricks.recount import recount
from synth.check.core.tricks.rules import TrickRules
from synth.errors import SynthError
from synth.reading import Json, at_most, require
from synth.rules.hands import RowDemand
from synth.words import spell

MOST_ORBITS_TO_COMBINE = 16


def check_count(
    subject: Subject,
    stated: int | None,
    context: Context,
    cyclic: bool,
    constraints: Sequence[RowDemand] = (),
) -> Claim:
    """Count the strategies again, if a number is `stated`. Without restrictions, bound it too."""
    rules = subject.rules
    if rules.face_down or rules.swaps or rules.guesses > 1 or rules.hand == 1:
        raise SynthError("strategies are counted only where each display serves one situation")
    claim = subject.claim("count", strategies=stated)
    if stated == 0 and context.asked is not None and has_violator_of_orbits(rules, context):
        return claim
    if not (cyclic or constraints):
        claim = claim._replace(bounds=bounds_on_count(rules))
    if stated is None:
        return claim
    found = recount(rules, context.tick, cyclic, constraints)
    require(found == stated, "claim", f"the count is {spell(found)}, and not {spell(stated)}")
    return claim._replace(check="exhaustive")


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


def bounds_on_count(rules: TrickRules) -> list[Json]:
    """List the bounds of the theorem that apply."""
    degree = (1 if rules.audience else rules.count_picks()) * rules.capacity(rules.shown)
    if rules.repeats or degree > 10**15:
        return []
    rows = rules.count_situations()
    if rows == rules.count_displays() and rules.hides_freely and degree > 1:
        return [
            bound_of("lower", "Schrijver", rows, (degree - 1) * log1p(-1 / degree) + log(degree)),
            bound_of("upper", "Bregman", rows, lgamma(degree + 1) / degree),
        ]
    return [bound_of("upper", "each row choosing freely", rows, log(degree))]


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
