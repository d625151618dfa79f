"""The numbers from which a trick's proof is printed, once its certificate has been checked."""

from math import comb

from synth.check.core.claims import MOST_PRINTED, Claim
from synth.check.core.tricks.rules import TrickRules
from synth.check.core.tricks.shown_sets import sets_with_ranks
from synth.reading import Json, number, numbers


def argument_of_trick(rules: TrickRules, certificate: Json, claim: Claim) -> Json:
    """Give the one capacity of a trick whose cards all differ, or else its few orbits or listed sets."""
    violator = certificate.get("violator", {})
    if "shown_sets" in violator:
        runs = list(map(numbers, violator["shown_sets"]))
        count = sum(stop - start for start, stop in runs)
        is_short = count <= 2 * MOST_PRINTED and rules.ranked(rules.shown) <= 5000
        return {"shown_sets": sorted(map(list, sets_with_ranks(rules, runs)))} if is_short else {}
    if not certificate.keys() & {"flow", "places"} and "orbits" not in violator:
        return {}
    if not rules.repeats:
        return one_capacity(rules, claim)
    edges = [] if violator else certificate["flow"]
    if rules.swaps or max(len(edges), len(violator.get("orbits", ()))) > MOST_PRINTED:
        return {}
    sets = rules.orbits(rules.shown)
    return (
        {
            "orbits": [[list(shape), size] for shape, size in rules.situations_by_orbit().items()],
            "shown": [[list(each), sets[each], rules.unheckled_capacity(each)] for each in sets],
            "flow": [[edge["orbit"], edge["shown"], number(edge["amount"])] for edge in edges],
        }
        if len(sets) <= 2 * MOST_PRINTED
        else {}
    )


def one_capacity(rules: TrickRules, claim: Claim) -> Json:
    """Under a heckler, the capacity is the one that the checked packing or its bound has given."""
    places = [place + 1 for place in rules.may_hide]
    if not rules.swaps:
        capacity = rules.unheckled_capacity((1,) * rules.shown)
    elif claim.violator is None and claim.displays is not None:
        capacity = claim.displays // comb(rules.faces, rules.shown)
    elif claim.violator and not (rules.jokers or rules.audience):
        run = rules.hand if "orbits" in claim.violator else places[-1] - places[0] + 1
        sets = comb(rules.faces - rules.hand + run, run - rules.hidden)
        capacity = claim.violator["displays"] // sets
    else:
        return {}
    sizes = {"cards": rules.faces, "hand": rules.hand, "hidden": rules.hidden}
    return {"even": {**sizes, "places": places, "capacity": capacity}}
