"""Face-down strategies stored by orbits: the search, the player and the proof."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from synth import Conventions, Trick
from synth.check.live.plays import Plan, check_plays
from synth.files.tables import save
from synth.model.face_down.affine import AffineMaps
from synth.model.face_down.affine_table import AffineTable
from synth.model.face_down.groups import deck_of
from synth.runtime.watch import Watch
from synth.search.face_down import affine_settings
from synth.search.face_down.affine_search import build


@cache
def found(modulus=11, multiplier=1, hand=4, **variant):
    trick = Trick(hand, hand, face_down=True, **variant)
    trick = trick.with_deck(deck_of(trick, modulus))
    return build(trick, AffineMaps(modulus, multiplier), 50, 0, Watch(), stretch=modulus == 7).table


def served(table, most):
    played = check_plays(
        table.trick, table.encode_all, table.decode_all, Plan(most, tally=True), Watch()
    )
    return played.served == played.situations


@pytest.mark.parametrize(
    "case",
    [
        {},
        {"modulus": 10},
        {"multiplier": 10},
        {"modulus": 37, "multiplier": 10, "hand": 5},
        {"modulus": 7, "guesses": 2, "layout": "reversible", "multiplier": 1},
    ],
    ids=str,
)
def test_what_is_proved_also_plays(case):
    assert synth.verify(table := found(**case)).valid and served(table, 3000)


def test_every_hand_of_a_small_table_and_its_file(cli, tmp_path):
    table = found(7)
    assert table.trick.deck > 1 + 7 * 7 and served(table, 10**6)
    save(tmp_path / "t.npz", table, Watch(), Conventions())
    assert cli("verify t.npz --json").json["check"] == "certificate"
    display = cli("encode t.npz 3 10 25 44").out
    assert cli(f"decode t.npz {display}").out.strip() in {"3", "10", "25", "44"} - {
        *display.split()
    }


@pytest.mark.parametrize(("modulus", "multiplier"), [(8, 1), (7, 2), (11, 2)])
def test_names_tell_orbits_apart(modulus, multiplier):
    maps, sets = AffineMaps(modulus, multiplier), list(combinations(range(modulus), 4))
    every_map = [(a, b) for a in maps.multipliers for b in range(modulus)]
    lowest = [
        str(min(sorted((a * x + b) % modulus for x in s) for a, b in every_map)) for s in sets
    ]
    names = maps.names(np.array(sets).T).tolist()
    assert len(set(names)) == len(set(lowest)) == len(set(zip(names, lowest, strict=True)))


@settings(max_examples=25)
@given(
    size=st.sampled_from([2, 3]),
    at=st.integers(0, 99),
    change=st.integers(-30_000, 30_000),
    drop=st.booleans(),
)
def test_the_proof_accepts_just_the_tables_whose_faces_can_pay(size, at, change, drop):
    table = found()
    free, prices, at = dict(table.free), dict(table.prices), at % len(table.prices[size])
    prices[size] = np.maximum(prices[size] + change * (np.arange(len(prices[size])) == at), 0)
    if drop:
        free[size], prices[size] = np.delete(free[size], at, 1), np.delete(prices[size], at)
    spoiled = replace(table, free=free, prices=prices)
    sold = (
        spoiled._all_entries(np.array(list(combinations(range(11), k))).T)[2].sum(axis=1)
        for k in (2, 3)
    )
    can_pay = max(each.max() for each in sold) <= 6 and not (drop and size == 2)
    assert synth.verify(spoiled).valid == can_pay


def test_spoiled_headers():
    table = found()
    twice = {
        name: {k: np.hstack([a, a]) for k, a in getattr(table, name).items()}
        for name in ("free", "prices")
    }
    for spoiled in (
        replace(table, trick=table.trick.with_deck(table.trick.deck + 6)),
        replace(table, group=9),
        replace(table, spares=2),
        replace(table, maps=AffineMaps(12, 5)),
        replace(table, **twice),
    ):
        assert synth.verify(spoiled).valid is False


def test_a_table_may_have_no_free_set_of_the_largest_size(tmp_path):
    """With so few groups, the smaller sets serve every hand of six."""
    table = found(modulus=28, hand=6)
    assert table.free[5].size == 0
    save(tmp_path / "six.npz", table, Watch(), synth.Conventions())
    assert synth.verify(tmp_path / "six.npz").valid


def test_solve_searches_on_orbits_for_a_large_deck():
    result = synth.solve(Trick(400, 5, face_down=True))
    assert result.verdict == "possible" and isinstance(result.strategy, AffineTable)
    with pytest.raises(synth.TooLargeError, match="orbits"):
        affine_settings.maps_for(Trick(20_000, 6, face_down=True, guesses=1))
