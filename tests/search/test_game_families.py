"""Counts, alternative tables, pins and pieces, for games that are no trick."""

import json
from itertools import combinations, product

import ordered_games as games
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from listed_games import Listed, some_rules

import synth
from synth.check import forms
from synth.check.entry import check
from synth.errors import FaultError
from synth.rules.narrowed import MoveDemand
from synth.runtime.watch import Watch

SEEDS = st.integers(0, 10**6)


def random_game(seed, guesses=1, most=5):
    return Listed(dict(enumerate(some_rules(seed, most))), guesses)


def tables_of(game):
    """Try every magician, and gather the tables that one of them answers."""
    found = set()
    for magician in game.magicians():
        working = [
            [
                move
                for move in game.moves(each)
                if all(game.answers(each, at) & set(magician[at]) for at in game.sights(each, move))
            ]
            for each in game.situations()
        ]
        found.update(product(*working))
    return found


@pytest.fixture(autouse=True)
def games_as_values(monkeypatch):
    """A dict is no value, so the rules of a random game are not written into its files."""
    monkeypatch.setattr(Listed, "__new__", lambda cls, *given: synth.Game.__new__(cls))


@pytest.mark.parametrize(
    ("game", "strategies"),
    [
        (games.NotRising(3).with_deck(5), 60),
        (games.LeadLower(3).with_deck(5), 1890),
        (games.NotHighest(3).with_deck(6), 55_050_240),
        (games.NotRising(3).with_deck(6), 0),
        (synth.load_game("coins", n=2), 4),
        (synth.load_game("coins", n=4), 576),
    ],
)
def test_known_counts(game, strategies):
    assert synth.count(game).count == strategies


@pytest.mark.parametrize(
    "options", [{}, {"symmetry": "cyclic"}, {"pin": ["0 1 2: hide 1"], "forbid": ["0 1 3: 0 1"]}]
)
def test_a_card_game_has_the_count_of_the_same_trick(options):
    as_a_game = synth.count(games.Cheney(3).with_deck(5), **options)
    assert as_a_game.count == synth.count(synth.Trick(5, 3), **options).count > 0


@settings(max_examples=120)
@given(SEEDS, st.integers(1, 2))
def test_counts_agree_with_brute_force(seed, guesses):
    game = random_game(seed, guesses)
    tables = len(tables_of(game))
    assert synth.count(game).count == tables
    assert check(forms.Count(tables, False, []), Watch(), game).strategies == tables
    with pytest.raises(FaultError):
        check(forms.Count(tables + 1, False, []), Watch(), game)


@settings(max_examples=40)
@given(SEEDS, st.integers(1, 2))
def test_the_alternatives_are_all_the_tables(tmp_path_factory, seed, guesses):
    game = random_game(seed, guesses, most=3)
    found = synth.alternatives(game, 999, tmp_path_factory.mktemp("tables"))
    written = [dict(json.loads(path.read_text())["moves"]) for path in found.files]
    assert sorted(tuple(map(table.get, game.rules)) for table in written) == sorted(tables_of(game))
    assert found.complete and not found.trusted


@settings(max_examples=60)
@given(SEEDS, st.integers(1, 2), st.data())
def test_pins_agree_with_brute_force(seed, guesses, data):
    game = random_game(seed, guesses)
    rows = [(each, move) for each in game.rules for move in game.rules[each]]
    some_rows = st.lists(st.sampled_from(rows), max_size=3, unique=True) if rows else st.just([])
    pins, forbidden = data.draw(some_rows), data.draw(some_rows)
    constraints = [("pin", row) for row in pins] + [("forbid", row) for row in forbidden]

    def obeying(some):
        return [
            table
            for table in tables_of(game)
            if all((table[each] == move) == (kind == "pin") for kind, (each, move) in some)
        ]

    decision = synth.solve(game, pin=pins, forbid=forbidden)
    assert (decision.verdict == "possible") == bool(obeying(constraints))
    assert synth.count(game, pin=pins, forbid=forbidden).count == len(obeying(constraints))
    if decision.strategy:
        assert tuple(map(decision.strategy.moves.get, game.rules)) in obeying(constraints)
    if decision.conflict:
        clash = [
            (row["kind"], tuple(map(int, row["text"].split(":")))) for row in decision.conflict
        ]
        assert not obeying(clash) and not decision.trusted
        assert all(map(obeying, combinations(clash, len(clash) - 1)))


def test_near_changes_the_fewest_rows(tmp_path):
    game = games.NotRising(3).with_deck(5)
    tables = [synth.load(path).moves for path in synth.alternatives(game, 99, tmp_path).files]
    hand = frozenset({0, 1, 2})
    for start in tables[:5]:
        others = [table for table in tables if table[hand] != start[hand]]
        fewest = min(sum(table[each] != start[each] for each in start) for table in others)
        decision = synth.solve(game, near=start, forbid=[(hand, start[hand])])
        assert (decision.changed, decision.trusted) == (fewest, [])


def test_near_is_refused_for_a_game_that_is_no_matching():
    game = synth.load_game("coins", n=2)
    with pytest.raises(synth.SynthError, match="needs a game that is a matching"):
        synth.solve(game, near=synth.solve(game).strategy)


def test_false_claims_about_pins_are_rejected():
    game = games.NotRising(3).with_deck(5)
    table = synth.solve(game).strategy
    other = synth.solve(game, seed=1, forbid=list(table.moves.items())[:1]).strategy
    hand, move = next(iter(table.moves.items()))
    crowd = {"hands": 1, "displays": 0, "needs": 1, "situations": [{"set": sorted(hand)}]}
    refutation = {"claim": "impossible", "general": True, "violator": crowd}
    for claim in (
        forms.ObeyingMoves(table.form(), table.moves, [MoveDemand(False, hand, move)]),
        forms.ObeyingMoves(table.form(), table.moves, [], near=other.moves),
        forms.ObeyingMoves(
            table.form(), table.moves, [], near=other.moves, payers=list(table.moves)
        ),
        forms.ObeyingMoves(table.form(), table.moves, [], near={}, payers=[hand] * 10),
        forms.ObeyingMoves(table.form(), table.moves, [], near={}, payers=range(10)),
        forms.RefutedPins([MoveDemand(True, hand, move)], refutation, {}),
        forms.RefutedPins([MoveDemand(True, hand, move)], refutation, {}, is_local=True),
    ):
        with pytest.raises(FaultError):
            check(claim, Watch(), game)


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("0 1 2", "a colon"),
        ("0 1 9: 1 0", "is no situation"),
        ("0 1 2: 0 1", "is no move"),
        ("0 1 2: hide 4", "is no right answer"),
    ],
)
def test_a_bad_pin_is_explained(row, complaint):
    with pytest.raises(synth.SynthError, match=complaint):
        synth.solve(games.NotRising(3).with_deck(5), pin=[row])


def test_a_card_game_is_pinned_without_being_listed(monkeypatch):
    """Every display of this deck is needed, and the three named hands meet at one shown set."""
    monkeypatch.delattr("synth.search.question._list_card_game")
    game = games.NotRising(4).with_deck(23)
    pins = ["0 1 2 3: 2 1 0", "0 1 2 4: hide 4", "0 1 2 5: hide 5"]
    forbidden = ["0 1 2 4: 0 2 1", "0 1 2 4: 1 0 2", "0 1 2 4: 1 2 0"]
    moves = synth.solve(game, pin=pins, forbid=forbidden).strategy.moves
    assert moves[frozenset({0, 1, 2, 3})] == (2, 1, 0)
    assert moves[frozenset({0, 1, 2, 4})] == (2, 0, 1)
    assert set(moves[frozenset({0, 1, 2, 5})]) == {0, 1, 2}

    refuted = synth.solve(game, pin=[*pins, "0 1 2 9: 2 1 0"])
    assert [row["text"] for row in refuted.conflict] == [pins[0], "0 1 2 9: 2 1 0"]
    assert (refuted.hands, refuted.trusted) == (8855, [])
    too_large = synth.solve(games.LeadLower(4).with_deck(20), pin=["0 1 2 3: 0 1 2"])
    assert (too_large.verdict, too_large.scope) == ("impossible", "all")


def test_a_pin_may_name_real_cards():
    decision = synth.solve(games.NotRising(3, 4).with_deck(5), pin=["AC AD 2C: 2C AC"])
    assert decision.strategy.moves[frozenset({0, 1, 4})] == (4, 0)


def test_a_card_game_has_the_classes_of_the_same_trick(tmp_path):
    counts = [
        synth.alternatives(game, 99, tmp_path / name, up_to_relabelling=True).count
        for name, game in (("game", games.Cheney(3).with_deck(4)), ("trick", synth.Trick(4, 3)))
    ]
    assert counts == [42, 42]


def test_a_matching_is_drawn_uniformly(tmp_path):
    assert synth.alternatives(games.LeadLower(3).with_deck(5), 5, tmp_path, uniform=True).uniform


def test_a_count_out_of_reach_has_bounds():
    refused = synth.count(games.NotRising(5).with_deck(52))
    assert refused.refused and refused.bounds[0]["value"] == "10^(5.3557e+6)"


def test_counts_of_a_game_in_a_sweep_are_rechecked(cli, tmp_path):
    (tmp_path / "s.toml").write_text(
        f'command = "count"\ngame = "{games.__file__}:NotRising"\n[grid]\nhand = 3\ndeck = [5, 6]\n'
    )
    assert cli("sweep s.toml -o out").status == cli("report out").status == 0
    assert cli("verify out --games out/games").status == 0
    assert "| 60 |" in (tmp_path / "out" / "report.md").read_text()


# Pieces.


class Repeated(synth.Game):
    """So many separate copies of a game of the gallery, in which each situation comes twice."""

    def __init__(self, copies, secrets):
        self.copies = copies
        self.inner = synth.load_game("flips", n=5, secrets=secrets, most=1)

    def situations(self):
        return product(range(self.copies), "ab", self.inner.situations())

    def moves(self, situation):
        return [(situation[0], move) for move in self.inner.moves(situation[2])]

    def answers(self, situation, sight):
        return self.inner.answers(situation[2], sight[1])


def test_alike_pieces_are_solved_once():
    decision = synth.solve(Repeated(30, 4))
    assert decision.served == 30 * 2 * 128
    assert "3,840 are left. They fall into 30 pieces, of 1 kind" in decision.explanation[1]


def test_one_impossible_piece_refutes_the_game(tmp_path):
    path = tmp_path / "c.json"
    decision = synth.prove(Repeated(3, 5), output=path, explain=True)
    stated = json.loads(path.read_text())
    assert (decision.verdict, decision.hands, len(stated["among"])) == ("impossible", 960, 160)
    assert synth.verify(path, Repeated).valid
    for forged in (
        {"among": stated["among"][:80]},
        {"game": stated["game"] | {"set": {"copies": 3, "secrets": 4}}},
    ):
        path.write_text(json.dumps(stated | forged))
        assert synth.verify(path, Repeated).valid is False


def test_prove_takes_an_engine(cli):
    outcome = cli("prove --game coins --set n=4 --engine cpsat --json")
    assert outcome.json["provenance"]["engine"] == "cpsat"
