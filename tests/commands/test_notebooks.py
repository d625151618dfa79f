"""The library as a notebook uses it: rows, frames, graphs, and strategies in memory."""

import json
from math import factorial
from pathlib import Path

import networkx as nx
import pytest
from places import ROOT

import synth
from synth import Trick


class Wrapped:
    """Any of our strategies, behind the calls that a user's must take."""

    def __init__(self, trick):
        self.trick, self.table = trick, synth.solve(trick).strategy

    def encode(self, hand, **more):
        display = synth.encode(self.table, hand, **more)
        return display if self.trick.rotations > 1 else list(display.show)

    def decode(self, show, turns=()):
        answers = self.table.guesses(synth.Display(tuple(show), tuple(turns)))
        plain = [tuple(a) if self.trick.secret > 1 else list(a.hide) for a in answers]
        return plain if self.trick.guesses > 1 else plain[0]


VARIANTS = [
    Trick(8, 3),
    Trick(7, 4, 2),
    Trick(6, 3, secret=2, rotations=2),
    Trick(5, 3, layout="circle"),
    Trick(4, 3, chooser="audience"),
    Trick(9, 3, guesses=2),
    Trick(4, 3, copies=2),
    Trick(7, 4, swaps=1),
    Trick(7, 2, rotations=2, face_down=True),
    Trick(2, 2, secret=2, face_down=True),
]


@pytest.mark.parametrize("trick", VARIANTS, ids=str)
def test_objects_and_dicts_play_any_variant(trick):
    own = Wrapped(trick)
    assert synth.verify(own, trick).valid
    table = {s: own.table.encode(s) for s in trick.situations()}
    assert synth.verify(table, trick).valid and len(list(own.table.rows())) == len(table)
    own.decode = lambda *_, decode=own.decode, **__: decode(*next(iter(table.values())))
    assert synth.verify(own, trick).valid is False
    table.popitem()
    assert synth.verify(table, trick).counterexample["fault"] == "missing"


def test_a_file_of_ones_own_plays_a_variant(cli):
    Path("mine.py").write_text(
        "class Turned:\n"
        "    def __init__(self, trick): self.deck = trick.deck\n"
        "    def encode(self, hand):\n"
        "        a, b = hand if hand[1] - hand[0] <= 2 else hand[::-1]\n"
        "        return [a], [(b - a - 1) % self.deck]\n"
        "    def decode(self, show, turns): return (show[0] + turns[0] + 1) % self.deck\n"
    )
    options = "--hand 2 --rotations 2"
    assert cli(f"verify mine.py:Turned --deck 5 {options}").status == 0
    assert cli(f"verify mine.py:Turned --deck 6 {options}").status == 1
    assert (
        cli(f"convert mine.py:Turned t.json --deck 5 {options}").status
        == cli("verify t.json").status
        == 0
    )


def test_dicts_and_objects_go_wherever_a_strategy_does(tmp_path):
    trick, own = Trick(8, 3), Wrapped(Trick(8, 3))
    table = {row.hand: list(row.show) for row in own.table.rows()}
    assert synth.verify(table).valid and synth.solve(trick, near=table).changed == 0
    assert synth.solve(trick, near=own).changed == 0
    comparison = synth.compare([table, own])
    assert comparison.same[0]["up_to"] == "nothing" and comparison.to_pandas().valid.all()
    synth.convert(table, tmp_path / "t.csv")
    assert synth.load(tmp_path / "t.csv", trick).to_pandas().equals(own.table.to_pandas())
    assert list(own.table.to_pandas()) == ["hand", "show", "hide"]
    table[0, 1, 2] = table[0, 1, 3] = [0, 1]
    assert synth.verify(table).counterexample["fault"] == "collision"
    for wrong in ({}, 7, {(0, 1): "x"}, [1, 2]):
        with pytest.raises(synth.SynthError):
            synth.verify(wrong)


@pytest.mark.parametrize(
    "game",
    [Trick(8, 3), Trick(5, 3, layout="circle"), synth.load_game("added", deck=8, k=2)],
    ids=lambda value: type(value).__name__,
)
def test_a_matching_of_the_graph_is_a_strategy(game):
    graph = synth.graph(game)
    tops = [node for node, side in graph.nodes(data="bipartite") if side == 0]
    assert graph.graph["is_matching"] and len(tops) == len(list(game.situations()))
    matching = nx.bipartite.maximum_matching(graph, tops)
    assert synth.verify(matching, game).valid
    assert synth.verify({(matching[top], top) for top in tops}, game).valid
    assert synth.verify({top: matching[top] for top in tops[1:]}, game).valid is False


@pytest.mark.parametrize(
    ("game", "said"),
    [
        (Trick(3, 2), "possible. In blue"),
        (Trick(5, 3, hide="lowest"), "impossible. In red"),
        (Trick(4, 2, face_down=True), ": possible"),  # It has fewer displays than hands.
        (synth.load_game("coins", n=2), ": possible"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_draw(game, said):
    figure = synth.draw(game)
    assert said in figure.get_suptitle() and figure._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(synth.TooLargeError):
        synth.graph(Trick(52, 5))


def test_frames_state_every_option_and_keep_every_digit():
    frame = synth.limit_grid(hand=[3, 25], layout=["row", "pile"]).to_pandas()
    assert frame.drop(columns="reason").notna().all().all()
    assert frame.max_deck.tolist() == [8, 5, factorial(25) + 24, 49]


def test_cards_by_name():
    display = synth.encode("pigeonhole", ["KS", "7S", "QH", "8C", "3D"])
    assert (
        repr(display.show) == "(7S, QH, 8C, 3D)" and json.dumps(display.show) == "[27, 46, 28, 9]"
    )
    assert repr(synth.decode("pigeonhole", display).hide) == "(KS,)"
    assert synth.decode("pigeonhole", ["7S", "QH", "8C", "3D"]).hide == (51,)


def test_the_example_notebook(cli, capsys):
    path, names, shown = ROOT / "experiments" / "round-table.ipynb", {}, []
    for cell in json.loads(path.read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"][:-1]), names)
            value = eval(cell["source"][-1], names)
            shown += [value._repr_html_()] if isinstance(value, synth.Result) else []
    assert all("<table>" in html for html in shown) and "<td>valid</td><td>True</td>" in shown[-1]
    assert r"circle & 5{*} & 11{*} & 34{*} \\" in capsys.readouterr().out
