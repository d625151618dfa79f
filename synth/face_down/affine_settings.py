"""Which affine maps to search under, how hard, and how many groups to try next."""

from itertools import chain, count
from math import comb, exp, log

from synth.errors import TooLargeError
from synth.face_down.affine import LARGEST_MODULUS, AffineMaps
from synth.face_down.affine_table import HANDS, AffineTable, Attempt
from synth.face_down.groups import groups_in
from synth.model.orders import capacity_of
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.trick import Trick
from synth.words import spell

FEWEST_GROUPS = 24
"""Below this, annealing with no symmetry does better."""
FEW_ORBITS, MOST_ORBITS = 5 * 10**5, 3 * 10**8
BYTES_PER_ORBIT = 30


def suits_orbits(trick: Trick) -> bool:
    return trick.hand in HANDS and FEWEST_GROUPS <= groups_in(trick) <= LARGEST_MODULUS


def _orbits(trick: Trick, maps: AffineMaps) -> int:
    return comb(maps.modulus, trick.hand) // maps.order


def _will_do(trick: Trick, modulus: int) -> bool:
    """Under many multipliers one orbit of triples is more than the pairs can pay for. A cube root
    of 1 gives a short one, which is worth some 15% of the load."""
    prime = all(modulus % factor for factor in range(2, modulus))
    return _orbits(trick, AffineMaps(modulus)) <= FEW_ORBITS or (prime and modulus % 3 == 1)


def maps_for(trick: Trick) -> AffineMaps:
    """Shifts alone if they leave few orbits of hands. Else a prime, and the fewest
    multipliers that do, or all."""
    # An extra card takes one guess of each free set, and a search seldom leaves a twentieth.
    extra = min(capacity_of(trick, trick.shown) // 20, 2 * capacity_of(trick, 1))
    maps = AffineMaps(
        prime := modulus_near(trick, 0, groups_in(trick.with_deck(trick.deck - extra)))
    )
    if _orbits(trick, maps) > FEW_ORBITS:
        ranked = sorted(
            (AffineMaps(prime, a) for a in range(1, prime)), key=lambda maps: maps.order
        )
        few = (maps for maps in ranked if _orbits(trick, maps) <= FEW_ORBITS)
        maps = next(few, max(ranked, key=lambda maps: maps.order))
    orbits = _orbits(trick, maps)
    if orbits > MOST_ORBITS or maps.modulus > LARGEST_MODULUS:
        raise TooLargeError(f"too large: {trick} has {spell(orbits)} orbits of sets of groups")
    require_memory(BYTES_PER_ORBIT * orbits, f"a search on {spell(orbits)} orbits")
    return maps


def modulus_near(trick: Trick, wanted: int, least: int) -> int:
    """The largest that `maps_for` would use up to `wanted`, or else the first from `least`."""
    sizes = chain(range(wanted, least - 1, -1), count(least))
    return next(modulus for modulus in sizes if _will_do(trick, modulus))


def attempt(trick: Trick, number: int, seed: int, stretch: bool, watch: Watch) -> Attempt:
    """Later attempts anneal for longer, and every fourth begins again."""
    from synth.face_down.affine_search import build

    maps = maps_for(trick)
    sweeps = 1000 if _orbits(trick, maps) <= FEW_ORBITS else 200
    return build(
        trick, maps, sweeps * (1, 1, 2, 4)[number % 4], seed + (number << 32), watch, stretch
    )


def search(trick: Trick, attempts: int, seed: int, watch: Watch) -> AffineTable | None:
    tables = (attempt(trick, number, seed, False, watch).table for number in range(attempts))
    return next(filter(None, tables), None)


def most_groups(trick: Trick, load: float) -> int:
    """How many groups would just fill the last displays, if the trick's fill this share of them.

    A free set has as many extensions as there are groups, v. The lower layers thin those by about
    exp(-k / v), and this load gives k.
    """
    groups, size = maps_for(trick).modulus, 2 * capacity_of(trick, 1) + 1
    room = trick.hand * capacity_of(trick, trick.shown) / size
    thinning = groups * log(groups / room / max(load, 1e-9))
    return next(v for v in count(FEWEST_GROUPS) if v / room * exp(-thinning / v) > 1) - 1
