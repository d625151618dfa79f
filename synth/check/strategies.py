"""Send each kind of strategy to its checker, which is loaded only then."""

from math import comb
from typing import Any

from synth.check.findings import Checked
from synth.errors import SynthError
from synth.runtime.watch import Watch

MOST_TABULATED = 30_000_000


def check_strategy(strategy: Any, watch: Watch, seed: int = 0, tally: bool = False) -> Checked:
    """Raises the first fault. With `tally`, a procedure's wrong answers are counted instead."""
    match strategy.kind:
        case "general":
            from synth.check.games import check_moves

            parts = (strategy.moves, strategy.answers, strategy.partial)
            return check_moves(strategy.game, *parts, watch)
        case "table":
            from synth.check.tables import check_table

            arrays = (strategy.codes, strategy.places, strategy.turns)
            return check_table(strategy.trick, *arrays, strategy.partial, watch)
        case "cyclic":
            from synth.check.orbits import check_cyclic

            arrays = (strategy.codes, strategy.places, strategy.turns)
            return check_cyclic(strategy.trick, strategy.orbits, *arrays, watch)
        case "rule":
            return _check_rule(strategy, watch, seed)
        case "construction" | "own" | "face-down":
            return _check_procedure(strategy, watch, seed, tally)
    raise SynthError(f"there is no check for a strategy of the kind {strategy.kind}")


def _check_procedure(strategy: Any, watch: Watch, seed: int, tally: bool) -> Checked:
    from synth.check.plays import check_plays

    parts = (strategy.encode_all, strategy.decode_all)
    played = check_plays(strategy.trick, *parts, strategy.most_played, seed, watch, tally)
    if strategy.kind != "face-down" or played.method != "sampled":
        return played
    from synth.check.layers import check_layers

    proved = check_layers(strategy.trick, strategy.spares, strategy.group, strategy.layers, watch)
    return proved if played.served == played.hands else played


def _check_rule(rule: Any, watch: Watch, seed: int) -> Checked:
    """The rule's own encoder and decoder play a sample, whatever else proves it."""
    from synth.check.sum_rules import check_sum_rule, play_sample

    trick, text = rule.trick, rule.text
    proved = check_sum_rule(trick, text.places, watch) if text.family == "sum" else None
    if comb(trick.deck, trick.hand) * trick.secret <= MOST_TABULATED // (20 if proved else 1):
        proved = check_strategy(rule.table(watch), watch)
    sampled = play_sample(trick, rule.encode, rule.decode, seed, watch)
    return proved or sampled
