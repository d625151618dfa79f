"""Users' games: the general methods against brute force, the gallery, and what users get wrong."""

import json
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from forgeries import numbers_in
from hypothesis import given, settings
from hypothesis import strategies as st
from listed_games import Listed, some_rules
from places import ROOT
from schemas import validate
from side_files import side_file

import synth
from synth import Game, SynthError, TooLargeError
from synth.rules.guard import guarded
from synth.rules.notation import text_of, typed_value
from synth.rules.values import from_json, to_json
from synth.search.general.cover import distinct_pairs, numbered_pairs

COINS = re.search(r"# coins.py\n(.*?)```", (ROOT / "docs/games.md").read_text(), re.S)[1]


class Turning(Listed):
    def symmetry(self, card):
        return (card + 1) % 3


@pytest.mark.usefixtures("in_process")
@settings(max_examples=150)
@given(seed=st.integers(0, 10**6), guesses=st.sampled_from([1, 1, 2]))
def test_random_games_match_brute_force(tmp_path, seed, guesses):
    rules = some_rules(seed, 8)
    game = Listed(dict(enumerate(rules)), guesses)
    most = max(map(game.served_by, game.magicians()))
    decision = synth.solve(game, partial=True, output=tmp_path / "s.json")
    assert (decision.verdict == "possible", decision.served) == (most == len(rules), most)
    assert synth.verify(tmp_path / "s.json", game).served == most
    assert synth.prove(game, output=tmp_path / "c.json").verdict == decision.verdict
    assert synth.verify(tmp_path / "c.json", game).valid
    if decision.engine != "ortools":
        assert synth.solve(game, engine="cpsat").verdict == decision.verdict


@pytest.mark.usefixtures("in_process")
@settings(max_examples=100)
@given(st.integers(0, 10**6), st.integers(1, 2))
def test_symmetric_search_matches_brute_force(seed, guesses):
    rules = some_rules(seed, 3)
    game = Turning(
        {
            (str(kind), by): {
                (move + by) % 3: {
                    (s + by) % 3: {(a + by) % 3 for a in right} for s, right in sights.items()
                }
                for move, sights in moves.items()
            }
            for (kind, moves), by in product(enumerate(rules), range(3))
        },
        guesses,
    )
    turning = ([[(a + by) % 3 for a in m[0]] for by in range(3)] for m in game.magicians())
    exists = any(game.served_by(magician) == len(game.rules) for magician in turning)
    assert (synth.solve(game, symmetry="cyclic").verdict == "possible") == exists


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("boxes", {"n": 12, "opened": 4}, "possible"),
        ("boxes", {"n": 13, "opened": 4}, "possible"),
        ("covered", {"n": 4, "values": 4, "k": 1}, "possible"),
        ("covered", {"n": 3, "values": 4, "k": 1}, (48, 64)),
        ("covered", {"n": 5, "values": 2, "k": 2}, "possible"),
        ("covered", {"n": 4, "values": 2, "k": 2}, (12, 16)),
        ("covered", {"n": 10, "values": 3, "k": 2}, "possible"),
        ("covered", {"n": 9, "values": 3, "k": 2}, (17_496, 19_683)),
        ("added", {"deck": 27, "k": 3}, "possible"),
        ("added", {"deck": 26, "k": 3}, (14_950, 15_600)),
        ("intruder", {"deck": 6, "hand": 4, "given": 2}, "possible"),
        ("intruder", {"deck": 7, "hand": 5, "given": 2}, "possible"),
        ("intruder", {"deck": 13, "hand": 7, "given": 3}, "possible"),
        ("intruder", {"deck": 5, "hand": 3, "given": 1}, "impossible"),
        ("intruder", {"deck": 7, "hand": 4, "given": 2}, "impossible"),
    ],
    ids=str,
)
def test_the_gallery(name, settings, expected):
    decision = synth.solve(synth.load_game(name, **settings))
    assert expected in (decision.verdict, (decision.served, decision.hands))
    assert decision.check in ("exhaustive", "certificate") and not decision.trusted


def test_the_least_deck_for_an_added_card():
    result = synth.limit("added", deck=range(1, 10), k=2)
    assert (result.possible, result.impossible, len(result.skipped)) == (
        [8, 9],
        [2, 3, 4, 5, 6, 7],
        1,
    )


def test_a_game_in_a_users_file(cli):
    Path("coins.py").write_text(COINS)
    result = cli("limit --game coins.py:Coins --set n=1..8 -o l.json --json").json
    assert (result["possible"], result["impossible"], result["unknown"]) == (
        [1, 2, 4, 8],
        [3, 5, 6, 7],
        [],
    )
    assert {case["check"] for case in result["results"]} == {"exhaustive", "certificate"}
    for document in (
        result,
        *(json.loads(Path(name).read_text()) for name in ("l.json", side_file("l.case4.json"))),
    ):
        validate(document)
    assert cli("verify l.json --game coins.py:Coins --set n=1..8").status == 0
    side_file("l.case4.json").rename("l.case4.json")
    assert "never runs code" in cli("verify l.case4.json").err
    assert (
        "not the game asked for" in cli("verify l.case4.json --game coins.py:Coins --set n=2").err
    )
    move = cli("encode l.case4.json", "((0, 1, 1, 0), 2)").out
    assert cli("decode l.case4.json", stdin=move.encode()).out == "2\n"


def test_a_sweep_of_a_users_game(cli):
    Path("coins.py").write_text(COINS)
    Path("s.toml").write_text(
        'game = "coins.py:Coins"\n[[grid]]\ncommand = "solve"\nn = "2..3"\n'
        '[[grid]]\ncommand = "limit"\nset.n = "4..5"'
    )
    assert cli("sweep s.toml -o out --report --json").json["statuses"]["done"] == 3
    verdicts = re.findall(r"Coins, n (\d) \| (\w+)", Path("out/report.md").read_text())
    assert verdicts == [
        ("2", "possible"),
        ("3", "impossible"),
        ("4", "possible"),
        ("5", "impossible"),
    ]


@pytest.mark.parametrize("game", ["coins --set n=3", "covered --set n=2 --set values=3 --set k=1"])
def test_no_count_of_a_violator_can_be_changed(game, cli):
    cli(f"prove --game {game} -o c.json")
    certificate = json.loads(Path("c.json").read_text())
    for holder, key in list(numbers_in(certificate["violator"]))[:12]:
        holder[key] += 1
        Path("c.json").write_text(json.dumps(certificate))
        holder[key] -= 1
        assert cli("verify c.json").status == 1, (holder, key)


def test_spoiled_strategies_and_proofs(cli):
    cli("solve --game coins --set n=4 -o s.json")
    table = json.loads(Path("s.json").read_text())
    (situation, _), *moves = table["moves"]
    (sight, (answer,)), *answers = table["answers"]
    for fault, change in {
        "missing": {"moves": moves},
        "repeated": {"moves": [*table["moves"], moves[0]]},
        "hand": {"moves": [*table["moves"], [7, 7]]},
        "outside": {"moves": [[situation, situation[0]], *moves]},
        "wrong": {"answers": [[sight, [answer + 1]], *answers]},
        "guesses": {"answers": [[sight, [0, 1]], *answers]},
    }.items():
        Path("s.json").write_text(json.dumps(table | change))
        assert cli("verify s.json --json").json["counterexample"]["fault"] == fault
    cli("prove --game intruder --set deck=7 --set hand=4 --set given=2 -o c.json")
    assert cli("verify c.json").status == 0
    certificate = json.loads(Path("c.json").read_text())
    del certificate["cnf"]
    certificate["game"]["set"]["hand"] = 5
    Path("c.json").write_text(json.dumps(certificate))
    assert cli("verify c.json").status == 1


MISTAKES = {
    r"coins.py, line \d+, in moves\(\(\(0, 0, 0\), 0\)\): ZeroDivisionError": (
        "coins, _ = situation",
        "1 / 0",
    ),
    r"line \d+: answers\(.*gives \[0\], but a value is": ("[situation[1]]", "[[situation[1]]]"),
    r"gives 0.5, but a value is": ("[situation[1]]", "[0.5]"),
    r"must give a list, not 0": ("[situation[1]]", "situation[1]"),
    r'must give a list, not "yes"': ("[situation[1]]", '"yes"'),
    r"Coins lacks the method answers\(self, situation, sight\)": ("def answers", "def answer"),
    r"answers must be a method": ("situation, sight", "situation"),
    r"unknown --set 'n'": ("self, n):", "self, m):"),
    r"lists \(\(0, 0, 0\), 0\) twice": ("range(self.n))", "[0, 0])"),
    r"changes from one call to the next": (
        "[situation[1]]",
        "[id(self.__dict__.setdefault(len(vars(self)), []))]",
    ),
    r"line \d+.*NameError": ("import synth", "import synth; oops"),
    r"SyntaxError.*line": ("import synth", "import synth oops"),
    r"not a subclass of synth.Game": ("(synth.Game)", ""),
    r"too large: .*never ends": (
        "product(product((0, 1), repeat=self.n), range(self.n))",
        "range(10**30)",
    ),
    r"symmetry is not one that the game has: it takes the situation \(\(": (
        "    def answers",
        "    def symmetry(self, card):\n        return (card + 1) % 3\n\n    def answers",
    ),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_mistakes_name_the_line_or_the_value(cause, cli):
    Path("coins.py").write_text(COINS.replace(*MISTAKES[cause]))
    outcome = cli(
        "solve --game coins.py:Coins --set n=3", *["--symmetry", "cyclic"] * ("symmetry" in cause)
    )
    assert outcome.status == 2 and re.search(cause, outcome.err), outcome.err


def test_situations_that_can_be_listed_only_once():
    game = Listed({0: {0: {0: [0]}}}, 1)
    game.situations = lambda once=iter([0]): once  # noqa: B008
    with pytest.raises(SynthError, match="changes from one call"):
        synth.solve(game)


def test_a_situation_with_no_move_is_named():
    decision = synth.solve(Listed({"a": {0: {0: [0]}}, "b": {}}, 1))
    assert (
        decision.verdict == "impossible"
        and 'The situation "b" has no move.' in decision.explanation
    )


def test_giant_and_stuck_games_are_stopped(monkeypatch):
    monkeypatch.setattr(guarded, "MOST_BYTES", 1 << 26)
    game = Listed({}, 1)
    game.situations = lambda: product(product((0, 1), repeat=60))
    with pytest.raises(TooLargeError, match="outgrows the memory"):
        synth.solve(game)
    with pytest.raises(TooLargeError, match=r"about [\d,]+ moves"):
        synth.solve(Wide())
    game.situations = lambda: [n for n in iter(int, 1) if n]
    assert synth.solve(game, time_limit=0.2).verdict == "unknown"


class Wide(Game):
    def situations(self):
        return range(10**5)

    def moves(self, situation):
        return range(10**5)

    def answers(self, situation, sight):
        return [situation]


values = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.frozensets(inner, max_size=3),
    max_leaves=6,
)


@given(values)
def test_values_survive_text_and_json(value):
    assert typed_value(text_of(value)) == value == from_json(json.loads(json.dumps(to_json(value))))


def test_a_users_strategies_py_does_not_hide_ours(tmp_path):
    (tmp_path / "strategies.py").write_text("mine = 1")
    script = (
        "import strategies, synth; print(strategies.mine, synth.decode('gap', [1, 2, 3, 4]).hide)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
        == "1 (5,)\n"
    )


def test_results_are_frozen():
    with pytest.raises(AttributeError):
        synth.prove(synth.Trick(8, 3)).verdict = "impossible"


@pytest.mark.parametrize("largest", [2, 2**31 - 1], ids=["by a table", "by a sort"])
@given(data=st.data())
def test_pairs_are_numbered_in_sorted_order(largest, data):
    number = st.integers(0, largest)
    pairs = data.draw(st.lists(st.tuples(number, number)))
    first, second = np.array(pairs, np.int32).reshape(-1, 2).T
    expected = sorted(set(pairs))
    *distinct, place = numbered_pairs(first, second)
    assert list(zip(*distinct, strict=True)) == expected
    assert list(zip(*distinct_pairs(first, second), strict=True)) == expected
    assert place.tolist() == [expected.index(pair) for pair in pairs]


@pytest.mark.parametrize("spoiled", [1, 4567, 9998])
def test_what_is_no_value_is_caught_in_any_block_of_the_listing(spoiled):
    class OneFloat(Game):
        def situations(self):
            return range(10_000)

        def moves(self, situation):
            return [(situation, 0), (situation, 0.5 if situation == spoiled else 1)]

        def answers(self, situation, sight):
            return [situation]

    with pytest.raises(SynthError, match=rf"moves\({spoiled}\) gives"):
        synth.solve(OneFloat())
