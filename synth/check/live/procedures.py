"""The check for each form of a trick's strategy.

A table is checked row by row. A procedure is played on every situation, if there are not too many.
Past that it is played on a sample, which can only refute, and then whatever else is known decides:
a proof from its data, or a count.
"""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import comb
from typing import assert_never

import numpy as np

from synth.check import forms
from synth.check.core.tricks.counting import counting_refutes
from synth.check.fast.cyclic_tables import check_cyclic
from synth.check.fast.gap_rules import can_prove_on_gaps, check_rule_on_gaps
from synth.check.fast.tables import check_table
from synth.check.findings import Checked, FaultError
from synth.check.layers import check_entries, check_layers
from synth.check.live.isolation import run_here, run_in_a_copy, run_in_new_processes
from synth.check.live.plays import Plan, check_plays, one_at_a_time
from synth.check.sum_rules import check_rule
from synth.check.table_rules import TableRules
from synth.errors import TooLargeError
from synth.rules.support import FACE_DOWN
from synth.rules.trick import Trick
from synth.runtime.fork import CAN_FORK
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch

check_affine_table: Callable[..., Checked] = deferred(
    "synth.check.fast.affine_tables:check_affine_table"
)
"""It needs Numba, which is slow to load."""

MOST_PLAYED = 20_000_000
"""Past so many situations, a user's code or a face-down table is played only on a sample."""
MOST_HECKLED = 1_000_000
"""The same under a heckler, where each situation has many sights."""
MOST_TABULATED = 1_500_000
"""A hiding rule is also written out as a table, and played, only if that has at most so many rows."""


def check_form(form: forms.TrickForm, watch: Watch, seed: int, tally: bool) -> Checked:
    """Send a form to its check. See `check_strategy`."""
    match form:
        case forms.CodedRows():
            return _check_rows(form, watch)
        case forms.CyclicRows():
            return check_cyclic(form.trick, form.orbits, form.codes, form.places, form.turns, watch)
        case forms.Layers():
            return _check_layers(form, watch, seed, tally)
        case forms.AffineOrbits():
            return _check_free_orbits(form, watch, seed)
        case forms.Rule():
            return _check_rule(form, watch, seed)
        case forms.Construction():
            return _check_construction(form, watch, seed, tally)
        case forms.UsersCode():
            return _check_users_code(form, watch, seed, tally)
    assert_never(form)


def _check_rows(rows: forms.CodedRows, watch: Watch) -> Checked:
    return check_table(rows.trick, rows.codes, rows.places, rows.turns, rows.partial, watch)


def _check_layers(table: forms.Layers, watch: Watch, seed: int, tally: bool) -> Checked:
    """Play the table. If only a sample can be played, prove it from its entries."""
    check_entries(table.trick, table.spares, table.group, table.layers)
    plan = Plan(MOST_PLAYED, seed, tally)
    played = check_plays(table.trick, table.encode, table.decode, plan, watch)
    if _settles(played):
        return played
    return check_layers(table.trick, table.spares, table.group, table.layers, watch)


def _check_free_orbits(table: forms.AffineOrbits, watch: Watch, seed: int) -> Checked:
    """Prove the table from its free sets, and test the code that plays it on a small sample."""
    proved = check_affine_table(
        table.trick,
        table.spares,
        table.group,
        table.modulus,
        table.multiplier,
        table.free,
        table.prices,
        watch,
    )
    check_plays(table.trick, table.encode, table.decode, Plan(1000, seed), watch)
    return proved


def _check_rule(rule: forms.Rule, watch: Watch, seed: int) -> Checked:
    """Prove a hiding rule by its loads, and by a small table too. Always test the code that plays it."""
    trick = rule.trick
    proved = None
    if rule.family != "gaps":
        proved = check_rule(trick, rule.places, rule.then, watch)
    elif can_prove_on_gaps(trick):
        proved = check_rule_on_gaps(trick, rule.places, watch)
    if rule.tabulate and comb(trick.deck, trick.hand) * trick.secret <= MOST_TABULATED:
        proved = _check_rows(rule.tabulate(watch), watch)

    encode, decode = one_at_a_time(trick, rule.encode, rule.guesses, watch)
    plan = Plan(300 if rule.tabulate else 3000, seed, sample=300, encode_first=True)
    played = check_plays(trick, encode, decode, plan, watch)
    if _settles(played):
        return played
    return proved or _only_sampled(trick, played)


def _check_construction(
    construction: forms.Construction, watch: Watch, seed: int, tally: bool
) -> Checked:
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

    plan = Plan(_most_for(construction), seed, tally, hardest=construction.hardest_hands)
    in_reach = trick.deck <= construction.reach
    is_proved_as_rule = places and in_reach and comb(trick.deck, trick.hand) > plan.most
    encoder = encode if is_proved_as_rule else construction.encode
    played = check_plays(trick, encoder, construction.decode, plan, watch)
    if _settles(played):
        return played
    if not in_reach:
        raise FaultError("reach", f"{construction.name} reaches only {construction.reach:,} cards")
    if is_proved_as_rule:
        with contextlib.suppress(TooLargeError):
            return check_rule(trick, places, [], watch)
    return _only_sampled(trick, played)


def _most_for(construction: forms.Construction) -> int:
    """Return the most hands on which a construction can be played in a few minutes."""
    trick = construction.trick
    if trick.hand * construction.reach >= 2**62:  # Its sums outgrow the machine's integers.
        return 100_000
    steps_for_a_hand = trick.hand**4 if trick.face_down else trick.hand**2
    return 25 * 10**9 // steps_for_a_hand


def _check_users_code(code: forms.UsersCode, watch: Watch, seed: int, tally: bool) -> Checked:
    """Play a user's code, with its two parts as far apart as they can be kept."""
    run_encoder = run_decoder = run_in_new_processes
    if not code.in_file:
        run_encoder = run_in_a_copy if CAN_FORK else run_here
        run_decoder = run_here
    encode = partial(run_encoder, code.load, "encode", watch=watch)
    decode = partial(run_decoder, code.load, "decode", watch=watch)
    most = MOST_HECKLED if code.trick.swaps else MOST_PLAYED
    plan = Plan(most, seed, tally, encode_first=True)
    played = check_plays(code.trick, encode, decode, plan, watch)
    if not _settles(played):
        return _only_sampled(code.trick, played)
    if run_encoder is run_here and played.served == played.hands:
        step = (
            "On this system the decoder could read the encoder's notes: give it as FILE.py:OBJECT."
        )
        return replace(played, trusted=(step,))
    return played


def _settles(played: Checked) -> bool:
    """Whether playing gave the verdict: every situation was played, or one was not served."""
    return played.method == "exhaustive" or played.served < played.hands


def _only_sampled(trick: Trick, sample: Checked) -> Checked:
    """Mark a faultless sample as no proof. If counting refutes the trick, raise that instead."""
    if _too_few_displays(trick):
        raise FaultError("counting", f"by counting, no strategy at all works for {trick}")
    step = f"Only a sample of {sample.hands:,} hands was played, which is not a proof."
    return replace(sample, trusted=(step,))


def _too_few_displays(trick: Trick) -> bool:
    """Whether a simple count shows that there are more situations than the displays can serve."""
    rules = TableRules(trick)
    if trick.face_down:
        return trick.is_within(FACE_DOWN) and counting_refutes(rules, trick.deck, "too-few")
    if rules.repeats:
        return False
    situations = comb(trick.deck, trick.hand) * rules.rows_per_hand
    return situations > comb(trick.deck, rules.shown) * rules.capacity(rules.shown)
