"""A verdict is about exactly the game that it names."""

import json
from math import inf
from pathlib import Path

import pytest
from card_games import Cheney

import synth
from synth import SynthError


class Numbers(synth.Game):
    """Pass on one of n secrets with one bit. Secrets above `most` are not drawn."""

    def __init__(self, n, most=inf, guesses=1):
        self.size = n
        self.most = most
        self.guesses = guesses

    def situations(self):
        return [secret for secret in range(self.size) if secret <= self.most]

    def moves(self, secret):
        return [0, 1]

    def answers(self, secret, sight):
        return [secret]


NUMBERS = ("--game", f"{__file__}:Numbers")


def edit(path, change):
    document = json.loads(Path(path).read_text())
    change(document)
    Path(path).write_text(json.dumps(document))
    return document


def test_a_certificate_cannot_name_the_table_of_an_easier_game(cli):
    synth.prove(Numbers(5, most=1), output="c.json")
    edit("c.json", lambda certificate: certificate["game"]["set"].pop("most"))
    assert cli("verify c.json", *NUMBERS).status == 1
    assert synth.verify("c.json", Numbers(5)).valid is False


def test_a_setting_that_a_file_leaves_out_has_its_default(cli):
    synth.solve(Numbers(4, guesses=2), output="t.json")
    edit("t.json", lambda table: table["game"]["set"].pop("guesses"))
    assert cli("verify t.json", *NUMBERS).status == 1
    assert "differ in guesses" in cli("verify t.json --set guesses=2", *NUMBERS).err


def test_a_setting_that_is_no_value_is_still_stated(cli):
    decision = synth.solve(Numbers(5, most=1.5), output="t.json")
    assert decision.title == "Numbers, n 5, most 1.5, guesses 1"
    assert json.loads(Path("t.json").read_text())["version"] == 2
    assert synth.verify("t.json", Numbers(5, most=1.5)).valid
    for other in (Numbers(5), Numbers(5, most=1.7), Numbers):
        with pytest.raises(SynthError, match="most"):
            synth.verify("t.json", other)


@pytest.mark.parametrize(
    ("game", "name"),
    [
        (synth.load_game("coins", n=3), "n"),
        (Numbers(3), "size"),
        (Numbers(3), "guesses"),
        (Cheney(3).with_deck(5), "deck"),
    ],
)
def test_a_game_that_was_changed_gets_no_verdict_under_its_old_name(game, name):
    setattr(game, name, 4)
    with pytest.raises(SynthError, match=f"{name} was changed after"):
        synth.prove(game)


def test_a_card_game_that_was_changed_is_refused_at_every_deck():
    game = Cheney(3)
    game.guesses = 2
    with pytest.raises(SynthError, match="guesses was changed after"):
        synth.limit(game)


def test_a_game_may_change_itself():
    class Counts(Numbers):
        def __init__(self, n):
            super().__init__(n)
            self.n = n - 1
            self.calls = 0

        def moves(self, secret):
            self.calls += 1
            return [0, 1]

    game = Counts(2)
    assert [synth.prove(game).title for _ in range(2)] == ["Counts, n 2"] * 2


def test_a_dict_of_weights_is_an_error():
    class Noisy(Numbers):
        def sights(self, secret, bit):
            return {bit: 0.75, 1 - bit: 0.25}

    class NoisyCards(Cheney):
        def sights(self, hand, row):
            return {row: 3, row[::-1]: 1}

    for game in (Noisy(2), NoisyCards(3).with_deck(4)):
        with pytest.raises(SynthError, match="gives a dict of weights"):
            synth.solve(game, partial=True)


def test_a_word_that_looks_like_a_number_is_told_from_it(cli):
    class Say(Numbers):
        def situations(self):
            return ["heads", "tails"]

        def moves(self, coin):
            return [1, "1"]

    synth.solve(Say(2), output="t.json")
    for coin in ("heads", "tails"):
        sight = cli("encode t.json", coin).out
        assert cli("decode t.json", stdin=sight.encode()).out == f'"{coin}"\n'


def test_a_partial_table_is_not_headed_valid(cli):
    cli("solve --deck 9 --hand 3 --partial -o t.json")
    assert cli("verify t.json").out.startswith("partial: ")
    edit("t.json", lambda table: table.update(rows=[], success_rate=0))
    assert cli("verify t.json").out.startswith("partial: ")
