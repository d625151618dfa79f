"""Known answers about card games that compare cards. The benchmark has those that take longer."""

from math import factorial

import ordered_games as games
import pytest

import synth


@pytest.mark.parametrize(
    ("kind", "limits"),
    [
        (games.NotRising, {3: 5, 4: 23, 5: 119, 6: 719}),
        (games.Zigzag, {3: 5, 4: 11, 5: 29, 6: 101}),
        (games.NotHighest, {3: 6, 4: 21, 5: 100, 6: 605}),
        (games.Ends, {3: 7, 4: 23}),
        (games.LeadLower, {3: 5, 4: 19}),
        (games.HigherOrLower, {3: 12, 4: 47}),
        (games.TakenAway, {3: 4}),
        (games.EitherOfTwo, {3: 6}),
    ],
)
def test_the_largest_decks(kind, limits):
    assert {hand: synth.limit(kind(hand)).max_deck for hand in limits} == limits


def test_a_word_about_ranks_in_four_suits():
    assert synth.limit("higher_or_lower", hand=3, suits=4).max_deck == 15


@pytest.mark.parametrize("kind", [games.TakenAway, games.EitherOfTwo])
@pytest.mark.parametrize("hand", [4, 5])
def test_counting_bounds_a_game_that_is_no_matching(kind, hand):
    assert synth.limit(kind(hand), time_limit=0.5).upper <= factorial(hand) + hand - 2


def test_five_ranks_on_a_real_pack():
    decision = synth.solve(games.FiveRanks().with_deck(52))
    assert (decision.verdict, decision.served) == ("possible", 1_317_888)


def test_a_suit_alone_can_be_named_on_every_deck():
    assert synth.limit(games.SuitOnly(3, 4)).unbounded
    assert not synth.limit(games.SuitOnly(3, 5), time_limit=1).unbounded


@pytest.mark.parametrize("name", ["pack.npz", "pack.json"])
def test_a_table_in_four_suits_is_played_with_names(name, cli):
    game = "--game higher_or_lower --set hand=3 --set suits=4"
    assert cli(f"solve {game} --deck 15 -o {name}").status == 0
    row = cli(f"encode {name} AS 3H 2C").out.strip()
    shown = row.strip("()").split(", ")
    [hidden] = {"AS", "3H", "2C"} - set(shown)
    word = "higher" if "A23".index(hidden[0]) > "A23".index(shown[0][0]) else "lower"
    assert cli(f"decode {name}", f'({row}, "{word}")').out.strip() == hidden


def test_a_sweep_of_ordered_games_is_reported_and_rechecked(cli, tmp_path):
    (tmp_path / "s.toml").write_text(
        f'command = "limit"\ngame = "{games.__file__}:LeadLower"\n[grid]\nhand = [3, 4]\n'
    )
    assert cli("sweep s.toml -o out").status == 0
    assert cli("report out").status == 0
    assert cli("verify out --games out/games").status == 0
    assert "19" in (tmp_path / "out" / "report.md").read_text()
