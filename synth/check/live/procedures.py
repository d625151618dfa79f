"""Check a procedure: a strategy that is given as code that plays.

It is played on every situation, if there are not too many. Past that it is played on a sample, which
can only refute, and then whatever else is known decides: the core's proof from its data, or a count.
"""

import contextlib
from dataclasses import replace
from math import comb
from typing import Any, assert_never

import numpy as np

from synth.check import forms
from synth.check.core.claims import Claim
from synth.check.core.subjects import Subject
from synth.check.core.tables.affine import check_free_sets
from synth.check.core.tables.coded import CodedTable, play_coded_table
from synth.check.core.tables.hiding_rules import check_hiding_rule
from synth.check.core.tables.layers import check_layers
from synth.check.core.tricks.counting import counting_refutes
from synth.check.core.tricks.rules import TrickRules
from synth.check.live.isolation import runners_for
from synth.check.live.plays import Plan, Played, all_situations, check_plays, one_at_a_time
from synth.errors import FaultError, TooLargeError
from synth.reading import require
from synth.rules.trick import Trick

MOST_PLAYED = 20_000_000
"""Past so many situations, a user's code or a face-down table is played only on a sample."""
MOST_HECKLED = 1_000_000
"""The same under a heckler, where each situation has many sights."""
TRIED_FIRST = 500
WORTH_TRYING = 100_000
"""Past so many situations, a user's code first plays the lowest few, and as many that are random."""
MOST_TABULATED = 1_500_000
"""A hiding rule is also written out as a table, and played, only if that has at most so many rows."""


def check_procedure(subject: Subject, form: forms.Procedure, context: Any) -> Claim:
    """Send a procedure to its check, which says whether it is proved even where it was not played."""
    match form:
        case forms.Layers():
            played, is_proved = _check_layers(subject.rules, form, context)
        case forms.AffineOrbits():
            played, is_proved = _check_free_orbits(subject.rules, form, context)
        case forms.Rule():
            played, is_proved = _check_rule(subject, form, context)
        case forms.Construction():
            played, is_proved = _check_construction(subject.rules, form, context)
        case forms.UsersCode():
            played, is_proved = _check_users_code(subject.rules, form, context), False
        case _:
            assert_never(form)
    if is_proved and not _settles(played):
        return subject.claim("possible")
    serves_all = played.served == played.situations
    unchecked = []
    if not _settles(played):
        _require_enough_displays(subject.rules, form.trick)
        unchecked.append(
            f"Only a sample of {played.situations:,} hands was played, which is not a proof."
        )
    elif serves_all and isinstance(form, forms.UsersCode) and not runners_for(form.in_file)[2]:
        unchecked.append(
            "On this system the decoder could read the encoder's notes: give it as FILE.py:OBJECT."
        )
    return subject.claim(
        "possible" if serves_all else "partial",
        hands=played.situations,
        served=played.served,
        check="exhaustive" if played.were_all else "sampled",
        unchecked=unchecked,
    )


def _check_layers(rules: TrickRules, table: forms.Layers, context: Any) -> tuple[Played, bool]:
    """Prove the table from its entries, and test the code that plays it."""
    header = {"spares": table.spares, "group": table.group}
    layers = [list(zip(*layer.tolist(), strict=True)) for layer in table.layers]
    served = check_layers(rules, header, layers, context.tally, context.tick)
    plan = Plan(MOST_PLAYED, context.seed, context.tally)
    played = check_plays(table.trick, table.encode, table.decode, plan, context.watch)
    return played, served == rules.count_situations()


def _check_free_orbits(
    rules: TrickRules, table: forms.AffineOrbits, context: Any
) -> tuple[Played, bool]:
    """Prove the table from its free sets, and test the code that plays it on a small sample."""
    header = {key: getattr(table, key) for key in ("spares", "group", "modulus", "multiplier")}
    free = {size: sets.T for size, sets in table.free.items()}
    check_free_sets(rules, header, free, table.prices, context)
    return check_plays(
        table.trick, table.encode, table.decode, Plan(1000, context.seed), context.watch
    ), True


def _check_rule(subject: Subject, rule: forms.Rule, context: Any) -> tuple[Played, bool]:
    """Prove a hiding rule by its loads, and by a small table too. Always test the code that plays it."""
    trick = rule.trick
    is_proved = True
    try:
        check_hiding_rule(subject.rules, {"rule": rule.text}, context)
    except TooLargeError:
        if rule.text["family"] != "gaps":
            raise
        is_proved = False
    encode, decode = one_at_a_time(trick, rule.encode, rule.guesses, context.watch)
    plan = Plan(300 if rule.tabulate else 3000, context.seed, sample=300, encode_first=True)
    played = check_plays(trick, encode, decode, plan, context.watch)
    if rule.tabulate and comb(trick.deck, trick.hand) * trick.secret <= MOST_TABULATED:
        rows = rule.tabulate(context.watch)
        table = CodedTable(subject.rules, rows.codes, rows.places, rows.turns)
        played = Played(True, *play_coded_table(table, False, context))
    return played, is_proved


def _check_construction(
    rules: TrickRules, construction: forms.Construction, context: Any
) -> tuple[Played, bool]:
    """Play a construction. Where only a sample can be played, prove it as a hiding rule, if it is one."""
    trick = construction.trick
    places = construction.places

    def encode(hands: forms.Block) -> forms.Block:
        """On a sample, also see that it hides what the hiding rule does."""
        shown = construction.encode(hands)
        hands = hands.astype(object)  # Their sums may outgrow the machine's integers.
        hidden_place = np.array(places)[(hands.sum(axis=0) % len(places)).astype(int)] - 1
        hidden = np.take_along_axis(hands, hidden_place[None], axis=0)[0]
        if (hands.sum(axis=0) - np.array(shown, hands.dtype).sum(axis=0) != hidden).any():
            raise FaultError("claim", f"{construction.name} is not the hiding rule that it states")
        return shown

    plan = Plan(
        _most_for(construction), context.seed, context.tally, hardest=construction.hardest_hands
    )
    in_reach = trick.deck <= construction.reach
    is_proved_as_rule = places and in_reach and comb(trick.deck, trick.hand) > plan.most
    encoder = encode if is_proved_as_rule else construction.encode
    played = check_plays(trick, encoder, construction.decode, plan, context.watch)
    if not (_settles(played) or in_reach):
        raise FaultError("reach", f"{construction.name} reaches only {construction.reach:,} cards")
    if is_proved_as_rule and not _settles(played):
        with contextlib.suppress(TooLargeError):
            check_hiding_rule(rules, {"rule": {"family": "sum", "places": places}}, context)
            return played, True
    return played, False


def _most_for(construction: forms.Construction) -> int:
    """Return the most hands on which a construction can be played in a few minutes."""
    trick = construction.trick
    if trick.hand * construction.reach >= 2**62:  # Its sums outgrow the machine's integers.
        return 100_000
    steps_for_a_hand = trick.hand**4 if trick.face_down else trick.hand**2
    return 25 * 10**9 // steps_for_a_hand


def _check_users_code(rules: TrickRules, code: forms.UsersCode, context: Any) -> Played:
    """Play a user's code, with its two parts as far apart as they can be kept."""
    run_encoder, run_decoder, _ = runners_for(code.in_file)

    def encode(situations: forms.Block) -> forms.Block:
        return run_encoder(code.load, "encode", situations, context.watch)

    def decode(sights: forms.Block) -> forms.Block:
        return run_decoder(code.load, "decode", sights, context.watch)

    most = MOST_HECKLED if code.trick.swaps else MOST_PLAYED
    plan = Plan(most, context.seed, context.tally, encode_first=True)
    if not context.tally and WORTH_TRYING < rules.ranked(rules.hand) * rules.rows_per_hand <= most:
        lowest = next(all_situations(rules))[:, :TRIED_FIRST].T.tolist()
        trial = replace(plan, most=0, sample=2 * TRIED_FIRST, hardest=lowest)
        check_plays(code.trick, encode, decode, trial, context.watch)
    return check_plays(code.trick, encode, decode, plan, context.watch)


def _settles(played: Played) -> bool:
    """Whether playing gave the verdict: every situation was played, or one was not served."""
    return played.were_all or played.served < played.situations


def _require_enough_displays(rules: TrickRules, trick: Trick) -> None:
    """Reject a faultless sample if there are more situations than the displays can serve."""
    if rules.face_down:
        too_few = rules.is_plain_face_down() and counting_refutes(rules, rules.deck, "too-few")
    else:
        situations = comb(rules.deck, rules.hand) * rules.rows_per_hand
        displays = comb(rules.deck, rules.shown) * rules.capacity(rules.shown)
        too_few = not rules.repeats and situations > displays
    require(not too_few, "counting", f"by counting, no strategy at all works for {trick}")
