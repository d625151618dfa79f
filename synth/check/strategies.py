"""Send each kind of strategy to its checker, which is loaded only then."""

from dataclasses import replace
from functools import partial
from math import comb
from typing import Any

from synth.check.findings import Checked, FaultError
from synth.errors import SynthError
from synth.runtime.watch import Watch
from synth.trick import Trick

MOST_TABULATED = 30_000_000
MOST_PLAYED = 20_000_000
MOST_HECKLED = 1_000_000


def check_strategy(strategy: Any, watch: Watch, seed: int = 0, tally: bool = False) -> Checked:
    """Raises the first fault. With `tally`, a procedure's wrong answers are counted instead."""
    match strategy.kind:
        case "general":
            from synth.check.games import check_moves

            return check_moves(
                strategy.game, strategy.moves, strategy.answers, strategy.partial, watch
            )
        case "table":
            from synth.check.tables import check_table

            arrays = (strategy.codes, strategy.places, strategy.turns)
            return check_table(strategy.trick, *arrays, strategy.partial, watch)
        case "cyclic":
            from synth.check.orbits import check_cyclic

            arrays = (strategy.codes, strategy.places, strategy.turns)
            return check_cyclic(strategy.trick, strategy.orbits, *arrays, watch)
        case "own":
            return _check_users_code(strategy, watch, seed, tally)
        case "rule":
            return _check_rule(strategy, watch, seed)
        case "face-down-orbits":
            from synth.check.free_orbits import check_free_orbits
            from synth.check.plays import Plan, check_plays

            trick, maps = strategy.trick, (strategy.maps.modulus, strategy.maps.multiplier)
            parts = (strategy.spares, strategy.group, *maps, strategy.free, strategy.prices)
            proved = check_free_orbits(trick, *parts, watch)
            check_plays(trick, strategy.encode_all, strategy.decode_all, Plan(1000, seed), watch)
            return proved
        case "construction" | "face-down":
            return _check_procedure(strategy, watch, seed, tally)
    raise SynthError(f"there is no check for a strategy of the kind {strategy.kind}")


def _check_users_code(strategy: Any, watch: Watch, seed: int, tally: bool) -> Checked:
    from synth.check.isolation import run_here, run_in_new_processes
    from synth.check.plays import Plan, check_plays

    trick = strategy.trick
    run = run_in_new_processes if strategy.path else run_here
    encode = partial(run, strategy.load_part, "encode", watch=watch)
    decode = partial(run, strategy.load_part, "decode", watch=watch)
    most = MOST_HECKLED if trick.swaps else MOST_PLAYED
    played = check_plays(trick, encode, decode, Plan(most, seed, tally, encode_first=True), watch)
    if played.method == "sampled" and played.served == played.hands:
        return _only_sampled(trick, played)
    return played


def _check_procedure(strategy: Any, watch: Watch, seed: int, tally: bool) -> Checked:
    from synth.check.plays import Plan, check_plays

    trick = strategy.trick
    if layered := strategy.kind == "face-down":
        from synth.check import layers

        layers.check_entries(trick, strategy.spares, strategy.group, strategy.layers)
    plan = Plan(strategy.most_played, seed, tally, hardest=strategy.hardest_hands())
    played = check_plays(trick, strategy.encode_all, strategy.decode_all, plan, watch)
    if played.method != "sampled" or played.served < played.hands:
        return played
    if layered:
        return layers.check_layers(trick, strategy.spares, strategy.group, strategy.layers, watch)
    if strategy.reach is not None and trick.deck > strategy.reach:
        raise FaultError("reach", f"{strategy.name} reaches only {strategy.reach:,} cards")
    # A construction has a published proof, and the sample only tests its code.
    return played


def _only_sampled(trick: Trick, sample: Checked) -> Checked:
    """Never leave to a sample what counting refutes."""
    from synth.check.table_rules import FACE_DOWN, TableRules
    from synth.referee.counting import counting_refutes

    rules, refuted = TableRules(trick), False
    if trick.face_down and trick.is_within(FACE_DOWN):
        refuted = counting_refutes(rules, trick.deck, "too-few")
    elif not (trick.face_down or rules.repeats):
        displays = comb(trick.deck, rules.shown) * rules.capacity(rules.shown)
        refuted = comb(trick.deck, trick.hand) * rules.rows_per_hand > displays
    if refuted:
        raise FaultError("counting", f"by counting, no strategy at all works for {trick}")
    step = f"Only a sample of {sample.hands:,} hands was played, which is not a proof."
    return replace(sample, trusted=(step,))


def _check_rule(rule: Any, watch: Watch, seed: int) -> Checked:
    """The rule's own encoder and decoder play a sample, whatever else proves it."""
    from synth.check.plays import Plan, check_plays, one_at_a_time
    from synth.check.sum_rules import check_rule

    trick, text = rule.trick, rule.text
    then = [(step.places, step.candidates) for step in text.then]
    proved = None if text.family == "gaps" else check_rule(trick, text.places, then, watch)
    most = MOST_TABULATED // (20 if proved else 1)
    if rule.has_table and comb(trick.deck, trick.hand) * trick.secret <= most:
        proved = check_strategy(rule.table(watch), watch)
    plan = Plan(300 if rule.has_table else 3000, seed, sample=300, encode_first=True)
    played = check_plays(
        trick, *one_at_a_time(trick, rule.encode, rule.guesses, watch), plan, watch
    )
    return played if played.method == "exhaustive" else proved or _only_sampled(trick, played)
