"""The check for each form of a trick's strategy.

A table is checked row by row. A procedure is played on every situation, if there are not too many.
Past that it is played on a sample, which can only refute, and then whatever else is known decides:
a proof from its data, a published proof, or a count.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import comb
from typing import assert_never

from synth.check import forms
from synth.check.cyclic_tables import check_cyclic
from synth.check.findings import Checked, FaultError
from synth.check.isolation import run_here, run_in_new_processes
from synth.check.layers import check_entries, check_layers
from synth.check.plays import Plan, check_plays, one_at_a_time
from synth.check.sum_rules import check_rule
from synth.check.table_rules import TableRules
from synth.check.tables import check_table
from synth.referee.counting import counting_refutes
from synth.runtime.lazy import deferred
from synth.runtime.watch import Watch
from synth.support import FACE_DOWN
from synth.trick import Trick

check_affine_table: Callable[..., Checked] = deferred(
    "synth.check.affine_tables:check_affine_table"
)
"""It needs Numba, which is slow to load."""

MOST_PLAYED = 20_000_000
"""Past so many situations, a user's code or a face-down table is played only on a sample."""
MOST_HECKLED = 1_000_000
"""The same under a heckler, where each situation has many sights."""
MOST_TABULATED = 30_000_000
"""A hiding rule is written out as a table, to be checked, only if that has at most so many rows."""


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
    """Prove a hiding rule by its sums, its table, or both. Always test the code that plays it."""
    trick = rule.trick
    proved = None
    most_rows = MOST_TABULATED
    if rule.family != "gaps":
        proved = check_rule(trick, rule.places, rule.then, watch)
        most_rows //= 20  # A second proof is worth less time than a first.
    if rule.tabulate and comb(trick.deck, trick.hand) * trick.secret <= most_rows:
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
    """Play a construction. It has a published proof, so a sample need only test its code."""
    trick = construction.trick
    plan = Plan(_most_for(construction), seed, tally, hardest=construction.hardest_hands)
    played = check_plays(trick, construction.encode, construction.decode, plan, watch)
    if not _settles(played) and trick.deck > construction.reach:
        raise FaultError("reach", f"{construction.name} reaches only {construction.reach:,} cards")
    return played


def _most_for(construction: forms.Construction) -> int:
    """Return the most hands on which a construction can be played in a few minutes."""
    trick = construction.trick
    if trick.hand * construction.reach >= 2**62:  # Its sums outgrow the machine's integers.
        return 100_000
    steps_for_a_hand = trick.hand**4 if trick.face_down else trick.hand**2
    return 25 * 10**9 // steps_for_a_hand


def _check_users_code(code: forms.UsersCode, watch: Watch, seed: int, tally: bool) -> Checked:
    """Play a user's code, with its two parts as far apart as they can be kept."""
    run = run_in_new_processes if code.in_file else run_here
    encode = partial(run, code.load, "encode", watch=watch)
    decode = partial(run, code.load, "decode", watch=watch)
    most = MOST_HECKLED if code.trick.swaps else MOST_PLAYED
    plan = Plan(most, seed, tally, encode_first=True)
    played = check_plays(code.trick, encode, decode, plan, watch)
    return played if _settles(played) else _only_sampled(code.trick, played)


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
