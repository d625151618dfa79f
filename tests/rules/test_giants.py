"""Games that are too large to be played from their rules are refused, with their size."""

import json
import sys
from itertools import product
from pathlib import Path

import brute
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import synth
from synth import Game, TooLargeError, Trick
from synth.rules.guard import calls
from synth.rules.guard.trick_size import size_of
from synth.runtime.watch import Watch
from synth.search.general.listing import list_game

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
STRATEGY = {"format": "synth-strategy", "version": 1, "answers": []}
REFUTATION = {"format": "synth-certificate", "version": 1, "claim": "impossible", "general": True}


@settings(max_examples=60)
@given(brute.small_tricks(), st.booleans())
def test_the_estimate_bounds_the_size_of_a_trick(trick, face_down):
    trick = Trick.from_dict(trick.to_dict() | {"face_down": face_down})
    size = size_of(trick)
    assume(size.moves < 3000)
    situations = list(trick.situations())
    assert len(situations) <= size.situations == len(brute.hands(trick)) * trick.slots
    assert list(dict.fromkeys(s.hand for s in situations)) == brute.hands(trick)
    situation = situations[len(situations) // 2]
    moves = list(trick.moves(situation))
    assert len(moves) <= size.moves
    assert len(trick.sights(situation, moves[0])) <= size.sights


@pytest.mark.parametrize("command", ["solve", "prove"])
def test_a_giant_trick_is_not_listed(command, cli):
    outcome = cli(f"{command} --deck 200 --hand 5 --face-down --jokers 2")
    assert outcome.status == 2 and "too large: the game has about" in outcome.err


def whole_deck(hand):
    return {"deck": hand, "hand": hand}, [list(range(hand)), [], 0]


@pytest.mark.parametrize(
    ("document", "size"),
    [
        (REFUTATION | {"trick": {"deck": 52, "hand": 5}, "drat": "e.drat"}, "935,625,600 moves"),
        (
            STRATEGY | {"trick": whole_deck(13)[0], "moves": [[whole_deck(13)[1], []]]},
            "6,227,020,800 moves",
        ),
        (
            STRATEGY | {"trick": whole_deck(11)[0], "moves": [[whole_deck(11)[1], []]]},
            "39,916,800 moves",
        ),
        (
            STRATEGY | {"trick": {"deck": 10**4, "hand": 3}, "moves": [], "partial": True},
            "166,616,670,000 situations",
        ),
        (
            REFUTATION
            | {"trick": whole_deck(13)[0]}
            | {"violator": {"hands": 1, "displays": 0, "situations": [whole_deck(13)[1]]}},
            "6,227,020,800 moves",
        ),
    ],
)
def test_evidence_about_a_giant_trick_is_refused(document, size, cli):
    Path("e.drat").write_text("0\n")
    Path("giant.json").write_text(json.dumps(document))
    outcome = cli("verify giant.json")
    assert outcome.status == 2 and size in outcome.err, outcome.err


def test_a_small_strategy_for_a_trick_too_large_to_list_is_played(cli):
    trick = Trick(14, 7, face_down=True, jokers=1)
    with pytest.raises(TooLargeError):
        synth.solve(trick)
    document = STRATEGY | {"trick": trick.to_dict(), "moves": [], "partial": True}
    order = [[card, 0] for card in range(6)]
    document |= {"moves": [[[list(range(7)), [], 0], order]], "answers": [[order, [[[6], 0]]]]}
    Path("s.json").write_text(json.dumps(document))
    assert synth.verify("s.json").served == 1


def test_a_few_long_hands_with_jokers_are_listed():
    assert len(list(Trick(30, 30, hidden=28, jokers=2).situations())) == 1 + 30 + 435


class Giant(Game):
    """Only the situation `heavy` is a giant, so that a sample may miss it."""

    def __init__(self, built, heavy=0):
        self.built = built
        self.heavy = heavy

    def situations(self):
        return range(self.heavy + 1)

    def moves(self, situation):
        if situation != self.heavy:
            return [situation]
        moves = product(range(3), repeat=100)
        return list(moves) if self.built else moves

    def answers(self, situation, sight):
        return [situation]


def strategy_file(game, moves):
    name = {"name": f"{__name__}:{type(game).__name__}", "set": vars(game)}
    answers = [[move, [situation]] for situation, move in moves]
    Path("s.json").write_text(
        json.dumps(STRATEGY | {"game": name, "moves": moves, "answers": answers})
    )
    return "s.json"


@on_linux
@pytest.mark.parametrize("heavy", [0, 5000])
@pytest.mark.parametrize("built", [0, 1])
def test_one_call_may_not_outgrow_its_memory(built, heavy, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(calls, "MOST_BYTES_A_CALL", 32 << 20)
    game = Giant(built=built, heavy=heavy)
    size = "32.0 MiB" if built else r"over [\d,]+ values"
    path = strategy_file(game, [[n, n] for n in game.situations()])
    for command in (synth.solve, synth.graph, lambda game: synth.verify(path, game)):
        with pytest.raises(TooLargeError, match=rf"moves\({heavy}\).*{size}"):
            command(game)


class Bulky(Game):
    """Each call is small, but together they take more than one call may."""

    def situations(self):
        return range(100_000)

    def moves(self, situation):
        return [f"{situation:400}"]

    def answers(self, situation, sight):
        return [situation]


@on_linux
def test_many_small_calls_are_not_taken_for_one_large_one(monkeypatch):
    monkeypatch.setattr(calls, "MOST_BYTES_A_CALL", 16 << 20)
    assert len(list_game(Bulky(), Watch()).moves) == 100_000


class Broad(Game):
    def situations(self):
        return range(20_000)

    def moves(self, situation):
        return range(10**5)

    def answers(self, situation, sight):
        return [situation]


def test_a_users_game_is_estimated_from_a_sample(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    game = Broad()
    with pytest.raises(TooLargeError, match="about 6,000,000,000 moves"):
        synth.solve(game)
    with pytest.raises(TooLargeError, match="about 2,000,040,000 moves"):
        synth.verify(strategy_file(game, [[n, n] for n in game.situations()]), game)


class Lopsided(Broad):
    def moves(self, situation):
        return [situation] if situation else range(200_000)


def test_one_heavy_situation_does_not_get_a_small_strategy_refused(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    game = Lopsided()
    assert synth.verify(strategy_file(game, [[n, n] for n in game.situations()]), game).valid
