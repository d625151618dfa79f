"""Decide a trick under `--hide` at any deck size, from the places that may be hidden.

Let the d cards of the deck, with any joker, all differ. Let h of the n cards of a hand be hidden at any of
r places. Let every shown set have the capacity c, and let there be K secrets.

Theorem. The trick is possible with d cards if K C(d - n + h, h) is at most C(r, h) c, or at most c if the
audience picks.

Proof. Share each situation equally among the shown sets that it can leave. A shown set lies in
C(d - n + h, h) hands, so none gets more than c. A fractional matching rounds to a whole one.

Theorem. Let the places lie within a *run* of s consecutive ones. If K C(d - n + h, h) is more than
C(s, h) c, the trick is impossible.

Proof. The n - s cards outside the run are always shown. Take the hands in which those are the lowest and
the highest of the deck. With m = d - n + s cards between them, there are K C(m, s) such situations, and
they can leave only C(m, s - h) shown sets. The ratio of those binomials is C(d - n + h, h) / C(s, h).

If the audience picks, it may pick the lowest h places of those that are allowed. The run is then theirs.

So with one card hidden at one of r consecutive places, the largest deck is floor(rc / K) + n - 1.
"""

from math import comb

from synth.check.core.amounts import check_size
from synth.check.core.claims import Claim
from synth.check.core.context import Context
from synth.check.core.subjects import Subject
from synth.check.core.tricks.matchings import Network
from synth.reading import Json, numbers, only, require


def check_places(subject: Subject, certificate: Json, context: Context) -> Claim:
    """Check either theorem. The certificate lists the places, from 1."""
    rules = subject.rules
    require(not rules.repeats, "claim", "the theorem on places is for cards that all differ")
    places = [place - 1 for place in numbers(certificate["places"])]
    require(places == rules.may_hide, "claim", "those are not the places that may be hidden")
    network = Network(rules, certificate, context)
    at_least, at_most = network.room_of((1,) * rules.shown)
    figures = {"displays": network.count_displays(), "unchecked": network.unchecked}
    if certificate["claim"] == "possible":
        require("violator" not in certificate, "claim", "a possible trick has no violator")
        sharers = 1 if rules.audience else comb(len(places), rules.hidden)
        load = rules.secret * comb(rules.faces - rules.shown, rules.hidden)
        require(load <= sharers * at_least, "flow", "a shown set may get more than its capacity")
        return subject.claim("possible", **figures)

    require(certificate["claim"] == "impossible", "claim", "the claim is no verdict")
    run = (places[rules.hidden - 1] if rules.audience else places[-1]) - places[0] + 1
    between = rules.faces - rules.hand + run
    hands = rules.secret * comb(between, run)
    displays = at_most * comb(between, run - rules.hidden)
    size = check_size(
        only(certificate["violator"], "hands displays"), hands=hands, displays=displays
    )
    return subject.claim("impossible", violator=size, excess=hands - displays, **figures)
