"""The settings of the search on orbits: which affine maps, how hard, and how many groups next.

The modulus of the maps is the number of groups. More maps leave fewer orbits to search, but also
fewer strategies to find, so we take no more of them than the size of the search demands.
"""

from itertools import chain, count
from math import comb, exp, log

from synth.errors import TooLargeError
from synth.model.face_down.affine import LARGEST_MODULUS, AffineMaps
from synth.model.face_down.affine_table import HANDS, AffineTable, Attempt
from synth.model.face_down.groups import group_size, groups_in
from synth.model.orders import capacity_of
from synth.rules.trick import Trick
from synth.runtime.lazy import deferred
from synth.runtime.machine import require_memory
from synth.runtime.watch import Watch
from synth.words import spell

FEWEST_GROUPS = 24
"""Below this, annealing with no symmetry does better."""
FEW_ORBITS = 5 * 10**5
"""So many orbits of hands are searched in seconds."""
MOST_ORBITS = 3 * 10**8
BYTES_PER_ORBIT = 30
LENGTHS_OF_ATTEMPTS = (1, 1, 2, 4)
"""Attempts anneal for these multiples of the usual time, in turn."""

_build = deferred("synth.search.face_down.affine_search:build")


def suits_orbits(trick: Trick) -> bool:
    """Whether to search on orbits, rather than in layers."""
    return trick.hand in HANDS and FEWEST_GROUPS <= groups_in(trick) <= LARGEST_MODULUS


def _orbits_of_hands(trick: Trick, maps: AffineMaps) -> int:
    """An estimate, which is exact if no map fixes a hand."""
    return comb(maps.modulus, trick.hand) // maps.order


def _is_good_modulus(trick: Trick, modulus: int) -> bool:
    """Any modulus is good while shifts alone leave few orbits. A larger must be a prime 3k + 1.

    Under many multipliers, a full orbit of triples costs more guesses than the pairs have. But
    such a prime has cube roots of 1, whose orbit is short, and lowers the load by some 15%.
    """
    if _orbits_of_hands(trick, AffineMaps(modulus)) <= FEW_ORBITS:
        return True
    return modulus % 3 == 1 and all(modulus % factor for factor in range(2, modulus))


def modulus_near(trick: Trick, wanted: int, least: int) -> int:
    """Find the largest good modulus from `least` to `wanted`, or else the first beyond."""
    moduli = chain(range(wanted, least - 1, -1), count(least))
    return next(modulus for modulus in moduli if _is_good_modulus(trick, modulus))


def maps_for(trick: Trick) -> AffineMaps:
    """Choose the maps for this deck, and refuse it if the search would still be too large."""
    # An extra card takes one guess of each free set, and a search seldom leaves a twentieth.
    extra_cards = min(capacity_of(trick, trick.shown) // 20, group_size(trick) - 1)
    groups = groups_in(trick.with_deck(trick.deck - extra_cards))
    maps = _fewest_maps(trick, modulus_near(trick, wanted=groups, least=groups))
    orbits = _orbits_of_hands(trick, maps)
    if orbits > MOST_ORBITS or maps.modulus > LARGEST_MODULUS:
        raise TooLargeError(f"too large: {trick} has {spell(orbits)} orbits of sets of groups")
    require_memory(BYTES_PER_ORBIT * orbits, f"a search on {spell(orbits)} orbits")
    return maps


def _fewest_maps(trick: Trick, modulus: int) -> AffineMaps:
    """Take the smallest group of maps that leaves few orbits of hands, or else the largest."""
    shifts = AffineMaps(modulus)
    if _orbits_of_hands(trick, shifts) <= FEW_ORBITS:
        return shifts
    choices = [AffineMaps(modulus, multiplier) for multiplier in range(1, modulus)]
    enough = [maps for maps in choices if _orbits_of_hands(trick, maps) <= FEW_ORBITS]
    if enough:
        return min(enough, key=lambda maps: maps.order)
    return max(choices, key=lambda maps: maps.order)


def attempt(trick: Trick, number: int, seed: int, stretch: bool, watch: Watch) -> Attempt:
    """Search once. The attempt's number varies both the seed and the length of the annealing."""
    maps = maps_for(trick)
    sweeps = 1000 if _orbits_of_hands(trick, maps) <= FEW_ORBITS else 200
    sweeps *= LENGTHS_OF_ATTEMPTS[number % len(LENGTHS_OF_ATTEMPTS)]
    outcome: Attempt = _build(trick, maps, sweeps, seed + (number << 32), watch, stretch)
    return outcome


def search(trick: Trick, attempts: int, seed: int, watch: Watch) -> AffineTable | None:
    """Return the table of the first attempt that succeeds. None proves nothing."""
    for number in range(attempts):
        table = attempt(trick, number, seed, stretch=False, watch=watch).table
        if table is not None:
            return table
    return None


def most_groups(trick: Trick, load: float) -> int:
    """Predict the most groups that have a load of at most 1, from this load of the trick's own.

    With v groups, a free set of n - 1 lies in about v hands, and has guesses for its share of
    `affordable` of them. The smaller sets serve all but about exp(-k / v) of those hands, for some
    constant k. So the load is about v exp(-k / v) / affordable, and one known load gives k.
    """
    groups = maps_for(trick).modulus
    affordable = trick.hand * capacity_of(trick, trick.shown) / group_size(trick)
    k = groups * log(groups / affordable / max(load, 1e-9))
    too_many = next(v for v in count(FEWEST_GROUPS) if v / affordable * exp(-k / v) > 1)
    return too_many - 1
