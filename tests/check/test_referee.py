"""The referee's checker agrees with `verify`, and no field of a file escapes either."""

import ast
import json
import subprocess
import sys
from collections import defaultdict
from itertools import combinations_with_replacement
from pathlib import Path

import brute
import numpy as np
import pytest
from drat_proofs import as_binary
from forgeries import mutations
from hypothesis import given, settings
from places import SAMPLES
from side_files import side_file

import synth
from synth import SynthError, Trick
from synth.check.core.main import main
from synth.check.core.proofs import PROOFS
from synth.check.core.tricks.rules import TrickRules
from synth.commands.checker import source_for


def statuses(path):
    try:
        ours = synth.verify(path).exit_status
    except SynthError:
        ours = 2
    return ours, main([str(path)])


def test_it_runs_with_nothing_installed(cli):
    cli("checker -o check.py")
    Path("bad.json").write_text((SAMPLES / "limit.json").read_text().replace("18", "19"))
    expected = {
        "table.json": 0,
        "limit.json": 0,
        "heckler.json": 0,
        "partial.json": 0,
        "variant.json": 0,
    }
    expected |= {"table.npz": 0, "face-down.json": 0, "ends.json": 0, "sweep.toml": 2}
    for path, status in [*((SAMPLES / name, s) for name, s in expected.items()), ("bad.json", 1)]:
        ran = subprocess.run([sys.executable, "-I", "-S", "check.py", path], capture_output=True)
        assert (ran.returncode, b"Traceback" in ran.stderr) == (status, False), path


@settings(max_examples=50)
@given(trick=brute.small_tricks())
def test_it_accepts_what_the_tool_writes(trick, tmp_path):
    synth.solve(trick, partial=True, output=tmp_path / "table.json")
    synth.solve(trick, engine="ortools", output=tmp_path / "either.json")
    assert statuses(tmp_path / "table.json") == statuses(tmp_path / "either.json") == (0, 0)


@pytest.mark.parametrize(
    "command",
    [
        "solve --deck 4 --hand 2 --rotations 2 --secret 2 --partial",
        "limit --hand 3 --copies 2 --jokers 1",
        "limit --hand 5 --swaps 1",
        "prove --deck 42 --hand 6 --swaps 2",
        "solve --deck 8 --hand 3 --hide ends",
        "prove --deck 17 --hand 3 --face-down",
        "rules --hand 2",
        "prove --game coins --set n=3",
        "solve --game coins --set n=2",
    ],
)
def test_every_field_is_checked_or_refused(command, cli):
    cli(f"{command} -o good.json")
    assert cli("verify good.json").status == 0
    for path, spoiled in mutations(json.loads(Path("good.json").read_text())):
        Path("spoiled.json").write_text(json.dumps(spoiled))
        ours, referees = statuses("spoiled.json")
        # A refutation holds for every larger deck too, and other weights may be a proof as well.
        larger = path == ("trick", "deck") and spoiled.get("claim") == "impossible"
        if not larger and not ("weights" in path and "42949" in str(spoiled)):
            assert ours in (1, 2) and referees != 0, (path, spoiled)


@pytest.mark.parametrize("name", ["table.npz", "cyclic.npz", "variant.npz", "layers.npz"])
def test_every_array_is_checked_or_refused(name, tmp_path):
    arrays = dict(np.load(SAMPLES / name))
    changes = [{"extra": arrays["header"]}]
    for _, header in mutations(json.loads(arrays["header"].tobytes())):
        changes.append({"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    for key, array in arrays.items():
        for index in np.ndindex(*(min(side, 7) for side in array.shape)) if key != "header" else ():
            changes.append({key: array.astype(np.int64)})
            changes[-1][key][index] += 2**32
    for change in changes:
        np.savez(tmp_path / name, **(arrays | change))
        assert statuses(tmp_path / name)[0] in (1, 2), change


def test_a_display_that_two_entries_name(tmp_path):
    arrays = dict(np.load(SAMPLES / "face-down.deck4.npz"))
    arrays["layer1"] = np.hstack([arrays["layer1"][:, :1], arrays["layer1"]])
    np.savez(tmp_path / "s.npz", **arrays)
    assert "overlap" in synth.verify(tmp_path / "s.npz").counterexample["message"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("table.json", '"deck": 8', '"deck": 9, "deck": 8'),
        ("table.json", '"show": [0, 1]', '"show": [7, 7], "show": [0, 1]'),
        ("limit.json", '"upper": 18', '"upper": 5, "upper": 18'),
        ("limit.json", '"upper": 18', '"upper": -1'),
    ],
)
def test_keys_given_twice_and_negative_bounds(name, old, new, tmp_path):
    (tmp_path / name).write_text((SAMPLES / name).read_text().replace(old, new))
    assert statuses(tmp_path / name) == (2, 2)


def test_a_bound_with_no_evidence_is_unknown(cli):
    """A packing of 102 orders exists, so this claim is false."""
    packing = {"shown": [1] * 6, "orders": [[[face, 0] for face in range(6)]], "at_most": 92}
    violator = {"hands": "10153119233852856", "displays": "10043945908757664", "orbits": [[1] * 7]}
    claim = {
        "trick": {"deck": 657, "hand": 7, "swaps": 1},
        "claim": "impossible",
        "violator": violator,
    }
    Path("c.json").write_text(
        json.dumps({"format": "synth-certificate", "version": 1, **claim, "packings": [packing]})
    )
    result = cli("verify c.json --json").json
    assert (
        result["valid"] is None
        and "92 orders" in result["trusted"][0]
        and statuses("c.json") == (3, 3)
    )


def test_a_search_tree_proves_the_bound_for_a_hand_of_six(tmp_path):
    path = tmp_path / "c.json"
    assert not synth.prove(Trick(126, 6, swaps=1), output=path).trusted and statuses(path) == (0, 0)
    certificate = json.loads(path.read_text())
    tree = certificate["packings"][0]["trees"][0]
    proof = tree["proof"]
    nodes = proof["tree"]
    exchange = [1, 0, *range(2, 120)]
    for spoiled in (
        {"tree": nodes[:-1]},
        {"tree": [*nodes, nodes[-1]]},
        {"tree": [{"weights": [1] * 120}]},
        {"tree": [{"weights": [0] * 120}]},
        {"tree": [nodes[0] | {"take": (nodes[0]["take"] + 1) % 120}, *nodes[1:]]},
        {"tree": [nodes[0] | {"by": []}, *nodes[1:]]},
        {"permutations": [exchange, *proof["permutations"][1:]]},
        {"bound": 19},
        {"bound": 21},
    ):
        tree["proof"] = proof | spoiled
        path.write_text(json.dumps(certificate))
        assert statuses(path) == (1, 1)


def test_small_files_that_declare_vast_work(cli):
    row = {"hand": list(range(60)), "show": list(range(59)), "hide": [59]}
    trick = {"deck": 60, "hand": 60, "swaps": 3}
    Path("t.json").write_text(
        json.dumps({"format": "synth-strategy", "version": 1, "trick": trick, "rows": [row]})
    )
    assert "too large" in cli("verify t.json").err and main(["t.json"]) == 2
    for name, array, shape in (
        ("table.npz", "places", (1 << 22, 2)),
        ("layers.npz", "layer1", (5, 1 << 22)),
    ):
        np.savez_compressed(name, **{**np.load(SAMPLES / name), array: np.zeros(shape, np.int8)})
        assert "too large" in cli(f"verify {name}").err
    Path("s.toml").write_text("a" + ".a" * 50_000 + " = 1")
    assert "dotted parts" in cli("sweep s.toml -o out").err


def test_a_cyclic_table_with_no_moves(tmp_path):
    arrays = dict(np.load(SAMPLES / "cyclic.npz"))
    np.savez(tmp_path / "s.npz", **(arrays | {"codes": arrays["codes"] * 0}))
    assert synth.verify(tmp_path / "s.npz").counterexample["fault"] == "missing"


def test_binary_drat_and_comments_in_dimacs(cli):
    cli("prove --game intruder --set deck=7 --set hand=4 --set given=2 -o c.json")
    binary = as_binary(side_file("c.game.drat").read_text().splitlines())
    side_file("c.game.drat").write_bytes(binary)
    side_file("c.game.cnf").write_text(
        "c a comment\n" + side_file("c.game.cnf").read_text() + "c another\n"
    )
    assert cli("verify c.json").status == 0


def run_alone(script, path):
    return subprocess.run(
        [sys.executable, "-I", "-S", script, path], capture_output=True, text=True
    )


def save(body, kind="certificate"):
    Path("f.json").write_text(json.dumps({"format": f"synth-{kind}", "version": 1, **body}))
    return "f.json"


def test_the_joined_file_has_each_theorem_and_gives_no_name_two_meanings():
    source = source_for(None)
    core = Path(synth.check.core.__file__).parent
    for proof in PROOFS:
        module = (core / f"{proof.module}.py").read_text()
        assert "Theorem" in module, proof.name
        about = ast.get_docstring(ast.parse(module))
        assert about.partition("\n")[2].strip() in source, proof.name
    meanings = defaultdict(set)
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names = map(ast.unparse, getattr(node, "targets", None) or [node.target])
        else:
            names = [alias.asname or alias.name for alias in getattr(node, "names", ())]
        for name in names:
            meanings[name].add(ast.unparse(node))
    assert [name for name, texts in meanings.items() if len(texts) > 1] == []


def test_a_checker_for_some_kinds_of_proof_refuses_the_others(tmp_path):
    script = tmp_path / "check.py"
    script.write_text(source_for(SAMPLES / "limit.json"), "utf-8")
    assert "class Squares" not in script.read_text("utf-8")
    assert run_alone(script, SAMPLES / "limit.json").returncode == 0
    for name in ("squares.json", "heckler.json", "table.json"):
        assert run_alone(script, SAMPLES / name).returncode == 2


def test_it_checks_a_face_down_proof_by_itself(cli):
    cli("checker -o check.py")
    cli("solve --deck 8 --hand 2 --rotations 2 --face-down --engine sat -o c.json")
    assert run_alone("check.py", "c.json").stdout == (
        "valid\n  Cheney's trick (deck 8, hand 2, rotations 2, face down) is impossible: "
        "no strategy serves every situation.\n"
    )
    cnf = side_file("c.deck8.cnf").read_text()
    side_file("c.deck8.cnf").write_text(cnf + "1 0\n")
    assert statuses("c.json") == (1, 1)
    side_file("c.deck8.cnf").write_text(cnf)
    side_file("c.deck8.drat").write_text("0\n")
    assert statuses("c.json") == (1, 1)


def test_a_partial_table_is_not_called_valid(cli):
    cli("checker -o check.py")
    table = {"trick": {"deck": 1000, "hand": 3}, "partial": True, "rows": []}
    said = run_alone("check.py", save(table, "strategy")).stdout
    assert said.startswith("partial: its 0 rows") and "valid" not in said


@pytest.mark.parametrize(("guesses", "status"), [(1, 1), (2, 0)])
def test_every_heckle_of_a_face_down_row_names_its_own_hidden_card(guesses, status, cli):
    """Each row's sights name a card of the other's hand, which is not the one that it hid."""
    trick = {"deck": 4, "hand": 3, "swaps": 1, "face_down": True, "guesses": guesses}
    rows = [
        {"hand": [0, 1, 2], "show": [0, None], "hide": [1]},
        {"hand": [0, 1, 3], "show": [None, 0], "hide": [3]},
    ]
    path = save({"trick": trick, "partial": True, "rows": rows}, "strategy")
    assert main([path]) == status


AUDIENCE = {"hand": 60, "hidden": 40, "copies": 20, "jokers": 1, "chooser": "audience"}
NO_FLOW = {"claim": "possible", "flow": []}
SQUARES = {"points": 4, "capacity": [1, 1, 1], "cliques": [0, 0, 0], "forms": []}
DOWN = {"deck": 100, "hand": 4, "face_down": True}
ONE_ORDER = {"shown": [1, 1], "orders": [], "at_most": 1}


@pytest.mark.parametrize(
    "body",
    [
        {"trick": {"deck": str(10**1000), **AUDIENCE}, **NO_FLOW},
        {"trick": {"deck": "9" * 99_999, "hand": 60}, **NO_FLOW},
        {
            "trick": DOWN,
            "claim": "impossible",
            "squares": SQUARES | {"deck": 100, "capacity": ["9" * 9999, 1, 1]},
        },
        {"trick": DOWN | {"deck": 10**9}, "claim": "impossible", "drat": "p.drat"},
        {
            "trick": {"deck": 9, "hand": 3, "swaps": 1},
            "packings": [ONE_ORDER | {"trees": [{"cards": [1, 1], "nodes": [0] * 10**5}]}],
            **NO_FLOW,
        },
        {
            "trick": {"deck": 4, "hand": 60, "copies": 60, "swaps": 3, "layout": "necklace"},
            "packings": [{"shown": [56, 1, 1, 1], "orders": [], "at_most": 1}],
            **NO_FLOW,
        },
    ],
    ids=["orbits", "deck", "weights", "formula", "tree", "necklace"],
)
def test_certificates_whose_numbers_are_too_large_are_refused(body, cli):
    Path("p.drat").write_text("0\n")
    ran = cli(f"verify {save(body)}")
    assert (ran.status, main(["f.json"])) == (2, 2)
    assert "too large" in ran.err or "deck must be at most" in ran.err


def test_no_time_goes_on_what_a_file_does_not_need(cli):
    """Trial would take 2^30 steps without a heckler, and few multisets are hands of this deck."""
    packing = {"shown": [2, 2, 1], "orders": [], "at_most": 30}
    body = {"trick": {"deck": 9, "hand": 6, "copies": 2}, "packings": [packing], **NO_FLOW}
    assert statuses(save(body)) == (1, 1)
    table = {"trick": {"deck": 14, "hand": 16, "jokers": 2}, "rows": []}
    assert main([save(table, "strategy")]) == 1
    table = {"trick": {"deck": 10**9, "hand": 1}, "rows": []}
    assert statuses(save(table, "strategy")) == (2, 2)


@pytest.mark.parametrize("copies", [1, 2, 3])
@pytest.mark.parametrize("jokers", [0, 1, 3])
@pytest.mark.parametrize("hide", [None, "1,2,4"])
def test_the_counts_of_situations_against_their_list(copies, jokers, hide):
    options = {"deck": 5, "hand": 4, "hidden": 2, "secret": 2, "chooser": "audience", "hide": hide}
    rules = TrickRules(options | {"copies": copies, "jokers": jokers})
    multisets = combinations_with_replacement(range(6), 4)
    assert list(rules.draws(4)) == list(filter(rules.can_draw, multisets))
    assert rules.count_situations() == len(set(rules.situations()))
