"""A card game's table as text is played row by row, from the templates."""

from itertools import permutations

import pytest
from card_games import Announced
from ordered_games import NotRising

import synth
from synth.rules.guard import calls


def test_a_long_table_is_not_held_to_the_memory_of_one_call(tmp_path, monkeypatch):
    synth.solve(NotRising(5).with_deck(24), output=tmp_path / "t.json")
    monkeypatch.setattr(calls, "MOST_BYTES_A_CALL", 2**20)
    assert synth.verify(tmp_path / "t.json", NotRising).served == 42_504


@pytest.mark.parametrize(
    "rules", [NotRising(3), Announced(hand=3, suits=2)], ids=["cards", "integers"]
)
def test_a_move_is_found_just_if_it_is_listed(rules):
    game = rules.with_deck(6)
    pairs = list(permutations(range(-1, 7), 2))
    tried = [
        *pairs,
        *map(frozenset, pairs),
        *((pair, n) for pair in pairs for n in range(3)),
        0,
        "a",
        None,
    ]
    for situation in list(game.situations()):
        moves = game.moves(situation)
        found = {move for move in tried if move in moves}
        assert found and found == set(moves)


def test_alternatives_of_a_card_game_differ_in_most_rows(tmp_path):
    result = synth.alternatives(NotRising(5).with_deck(20), 3, tmp_path)
    assert result.count == 3 and result.distance["min"] > 0.8 * result.hands
