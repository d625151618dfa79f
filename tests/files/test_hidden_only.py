"""Tables that say only what is hidden. A fault in one quotes no display, since the table has none."""

import json
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import synth
from synth import Trick


def write_table(path, rows):
    lines = [f"{' '.join(map(str, hand))},{hidden}" for hand, hidden in rows]
    Path(path).write_text("\n".join(["hand,hide", *lines]))


def hiding_the_highest(cards, size):
    return [(hand, hand[-1]) for hand in combinations(cards, size)]


@pytest.mark.parametrize(
    ("options", "capacity"),
    [("", 2), ("--guesses 2", 4), ("--layout pile", 1), ("--swaps 1", 1), ("--partial", 2)],
)
def test_an_overloaded_set_is_named_with_its_load_and_capacity(options, capacity, cli):
    write_table("t.csv", hiding_the_highest(range(8), 3))
    outcome = cli(f"verify t.csv --deck 8 --hand 3 {options} --json")
    assert outcome.status == 1
    assert outcome.json["counterexample"] == {
        "fault": "overloaded",
        "message": f"the shown set [0 1] is overloaded: 6 rows leave it, and its capacity is {capacity}",
        "cards": [0, 1],
        "load": 6,
        "capacity": capacity,
    }


def test_the_shown_set_is_in_the_users_numbering(cli):
    write_table("t.csv", hiding_the_highest(range(1, 9), 3))
    assert "shown set [1 2]" in cli("verify t.csv --deck 8 --hand 3 --first-card 1").out


@given(places=st.lists(st.integers(0, 2), min_size=10, max_size=10))
def test_a_table_is_valid_unless_a_set_is_overloaded(places, tmp_path_factory):
    hands = combinations(range(5), 3)
    rows = [(hand, hand[place]) for hand, place in zip(hands, places, strict=True)]
    loads = Counter(frozenset(hand) - {hidden} for hand, hidden in rows)
    path = tmp_path_factory.mktemp("table") / "t.csv"
    write_table(path, rows)
    result = synth.verify(path, Trick(5, 3))
    assert result.valid == (max(loads.values()) <= 2)
    if not result.valid:
        fault = result.counterexample
        assert fault["load"] == loads[frozenset(fault["cards"])] > fault["capacity"] == 2


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (((0, 1, 2), 2), "line 3: the hand [0 1 2], hiding [2], is listed twice"),
        (((0, 1, 3), 2), "line 3: the hand [0 1 3], hiding [2], uses a card from outside the hand"),
    ],
)
def test_a_bad_row_is_quoted_as_it_was_written(row, message, cli):
    write_table("t.csv", [((0, 1, 2), 2), row])
    fault = cli("verify t.csv --deck 4 --hand 3 --json").json["counterexample"]
    assert fault["message"] == message and "display" not in fault


def test_an_overloaded_table_is_compared_but_not_converted(cli):
    write_table("t.csv", hiding_the_highest(range(8), 3))
    row = synth.compare(["t.csv", "found"], Trick(8, 3)).strategies[0]
    assert row["valid"] is False and "overloaded" in row["note"]
    outcome = cli("convert t.csv t.json --deck 8 --hand 3")
    assert outcome.status == 2 and "overloaded" in outcome.err
    assert not Path("t.json").exists()


def test_json_and_dicts_must_give_their_displays(cli):
    rows = hiding_the_highest(range(8), 3)
    with pytest.raises(synth.SynthError, match="a display has 2 cards, not 1"):
        synth.verify(dict(rows), Trick(8, 3))
    cli("solve --deck 8 --hand 3 -o t.json")
    table = json.loads(Path("t.json").read_text())
    table["rows"] = [{"hand": hand, "hide": [hidden]} for hand, hidden in rows]
    Path("t.json").write_text(json.dumps(table))
    outcome = cli("verify t.json")
    assert outcome.status == 2 and "`show`" in outcome.err
