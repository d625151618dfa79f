"""The compiled steps of the walk. `synth.search.subgroups.walk` says what it does.

A family of sets is a pair of arrays: set i is `members[starts[i] : starts[i + 1]]`.
"""

from typing import NamedTuple

import numpy as np

from synth.model.ranking import Array
from synth.runtime.optional_jit import inner, kernel

Family = tuple[Array, Array]
NONE = -1
MOST_COMPARED = 48
"""Of a situation that has more ways than this, only a sample is compared in one step."""
TABU_STEPS = 3
"""A way that has just been broken is not restored for so many steps, or the walk would go in circles."""


class Ways(NamedTuple):
    """The game. A way is a set of guesses that together serve some situations."""

    of_situation: Family
    situations: Family
    guesses: Family
    of_guess: Family
    guess_sight: Array
    guess_cost: Array
    most_answers: int


class State(NamedTuple):
    """The guesses that are made, and the counts that follow from them."""

    made_at: Array
    """For each sight, its guesses, with NONE in the slots that are empty."""
    load: Array
    missing: Array
    """For each way, how many of its guesses are not made."""
    complete: Array
    """For each situation, how many of its ways have no guess missing."""
    weight: Array
    changes: Array
    """A row for each change of the present step: the guess, its slot, and 1 if made or -1 if dropped."""


@inner
def _change(ways: Ways, state: State, guess: int, slot: int, sign: int) -> int:
    """Make a guess, or with the sign -1 drop it. Return the change in the weight that is served."""
    sight = ways.guess_sight[guess]
    state.made_at[sight, slot] = guess if sign > 0 else NONE
    state.load[sight] += sign * ways.guess_cost[guess]
    way_starts, way_members = ways.of_guess
    starts, situations = ways.situations
    complete = state.complete
    weight = state.weight
    # A count changes what it stands for when it falls to 0, or rises to 1.
    decisive = 1 if sign > 0 else 0
    changed_weight = 0
    for way in way_members[way_starts[guess] : way_starts[guess + 1]]:
        state.missing[way] -= sign
        if state.missing[way] == 1 - decisive:
            for situation in situations[starts[way] : starts[way + 1]]:
                complete[situation] += sign
                changed_weight += weight[situation] * (complete[situation] == decisive)
    return int(sign * changed_weight)


@inner
def _slot_of(state: State, sight: int, guess: int) -> int:
    for slot in range(state.made_at.shape[1]):
        if state.made_at[sight, slot] == guess:
            return slot
    return NONE


@inner
def _complete(ways: Ways, state: State, way: int, first_slot: int) -> tuple[int, int]:
    """Make every guess of a way, and drop others for room. Return the gain and the changes made."""
    starts, members = ways.guesses
    slots = state.made_at.shape[1]
    gain = 0
    changes = 0
    for guess in members[starts[way] : starts[way + 1]]:
        sight = ways.guess_sight[guess]
        if _slot_of(state, sight, guess) != NONE:
            continue
        slot = first_slot
        while state.load[sight] + ways.guess_cost[guess] > ways.most_answers:
            slot = (slot + 1) % slots
            other = state.made_at[sight, slot]
            if other != NONE:
                gain += _change(ways, state, other, slot, -1)
                changes = _note(state, changes, other, slot, -1)
        slot = _slot_of(state, sight, NONE)
        gain += _change(ways, state, guess, slot, 1)
        changes = _note(state, changes, guess, slot, 1)
    return gain, changes


@inner
def _note(state: State, changes: int, guess: int, slot: int, sign: int) -> int:
    state.changes[changes, 0] = guess
    state.changes[changes, 1] = slot
    state.changes[changes, 2] = sign
    return changes + 1


@inner
def _undo(ways: Ways, state: State, changes: int) -> None:
    for change in range(changes - 1, -1, -1):
        guess = state.changes[change, 0]
        _change(ways, state, guess, state.changes[change, 1], -state.changes[change, 2])


@kernel
def walk(ways: Ways, state: State, steps: int, seed: int) -> int:
    """Take so many steps, or until all is served. Return the fewest situations that were unserved."""
    np.random.seed(seed)
    starts, members = ways.of_situation
    way_starts, ways_of_guess = ways.of_guess
    broken_at = np.full(len(state.missing), -TABU_STEPS)
    unserved = np.empty(len(state.complete), np.int32)
    fewest = len(unserved)
    for step in range(steps + 1):
        count = 0
        for situation in range(len(unserved)):
            unserved[count] = situation
            count += state.complete[situation] == 0
        fewest = min(fewest, count)
        if count == 0 or step == steps:
            break

        situation = unserved[np.random.randint(count)]
        choices = members[starts[situation] : starts[situation + 1]]
        first_slot = np.random.randint(state.made_at.shape[1])
        best = NONE
        best_gain = 0
        for turn in range(min(len(choices), MOST_COMPARED)):
            way = choices[
                turn if len(choices) <= MOST_COMPARED else np.random.randint(len(choices))
            ]
            if step - broken_at[way] < TABU_STEPS:
                continue
            gain, changes = _complete(ways, state, way, first_slot)
            _undo(ways, state, changes)
            is_tie_won = gain == best_gain and broken_at[way] < broken_at[best]
            if best == NONE or gain > best_gain or is_tie_won:
                best = way
                best_gain = gain
        if best == NONE:
            continue
        if best_gain <= 0:
            for situation in unserved[:count]:
                state.weight[situation] += 1
        _, changes = _complete(ways, state, best, first_slot)
        for change in range(changes):
            guess = state.changes[change, 0]
            for way in ways_of_guess[way_starts[guess] : way_starts[guess + 1]]:
                if state.changes[change, 2] < 0 and state.missing[way] == 1:
                    broken_at[way] = step
    return fewest
