"""Refutations of any game: what the checkers accept and reject, and how the proofs are worded."""

import json
import subprocess
import sys
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest
from places import ROOT, SAMPLES
from schemas import validate

import synth
from synth import SynthError
from synth.check.core.cases import FIRST_CASE, CoveringProblem, PackingProblem, check_tree
from synth.check.core.games.crowds import Need, needs_of
from synth.check.core.main import main
from synth.commands.checker import source_for
from synth.errors import FaultError, TooLargeError
from synth.rules.games.coins import Coins
from synth.rules.games.flips import Flips
from synth.rules.games.liar import Liar
from synth.search.general.bounds_in_words import say_what_classes_need

GALLERY = ROOT / "synth" / "rules" / "games"


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("referee") / "check.py"
    path.write_text(source_for(None), "utf-8")
    return path


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


def rules_of(document):
    name = document["game"]["name"]
    return f"{GALLERY / name}.py:{name.title()}"


@pytest.fixture
def verdicts(script, tmp_path):
    """Return the exit status of `verify`, that of the referee's file, and what the latter says."""

    def check(document):
        path = tmp_path / "c.json"
        path.write_text(json.dumps(document))
        try:
            verification = synth.verify(path)
            json.dumps(verification.to_json())
            ours = verification.exit_status
        except SynthError:
            ours = 2
        command = [sys.executable, "-I", "-S", script, path, "--game", rules_of(document)]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        assert "Traceback" not in ran.stderr
        return ours, ran.returncode, ran.stdout + ran.stderr

    return check


@pytest.mark.parametrize("key", ["classes", "blocks"])
def test_both_checkers_accept_the_samples(key, verdicts):
    ours, referees, said = verdicts(sample(key))
    assert (ours, referees) == (0, 0) and said.startswith("valid\n") and "is impossible" in said


def no_symmetry(evidence, tree):
    permutation = tree["permutations"][0]
    permutation[0], permutation[1] = permutation[1], permutation[0]


def no_permutation(evidence, tree):
    tree["permutations"][0][0] = tree["permutations"][0][1]


def moves_a_fixed_case(evidence, tree):
    root = tree["tree"][0]
    tree["tree"].insert(1, {"take": (root["take"] + 1) % 32, "by": root["by"]})


def unlisted_permutation(evidence, tree):
    tree["tree"][0]["by"].append(len(tree["permutations"]))


def missing_branch(evidence, tree):
    tree["tree"].pop()


def extra_branch(evidence, tree):
    tree["tree"].append(tree["tree"][-1])


def changed_weight(evidence, tree):
    weights = next(node["weights"] for node in tree["tree"] if "weights" in node)
    at = max(range(len(weights)), key=lambda place: (weights[place], place))
    weights[at] = 1000


def false_twin(evidence, tree):
    points = evidence["parts"][0]["points"]
    evidence["parts"].append({"kind": 0, "points": [["new", n] for n in range(len(points))]})


def point_in_two_parts(evidence, tree):
    evidence["parts"].append(evidence["parts"][0])


def false_bound(evidence, tree):
    tree["bound"] += 1 if len(evidence["parts"]) > 1 else -1


def kind_without_tree(evidence, tree):
    evidence["parts"][0]["kind"] = 1


FORGERIES = {
    no_symmetry: "does not map the rules to themselves",
    no_permutation: "is none",
    moves_a_fixed_case: "moves what its case has fixed",
    unlisted_permutation: "is not listed",
    missing_branch: "leaves a case open",
    extra_branch: "goes on after its last case",
    changed_weight: "do not close its case",
    false_twin: "is no twin",
    point_in_two_parts: "listed twice",
    false_bound: "do not close its case",
    kind_without_tree: "has no tree",
}


@pytest.mark.parametrize("key", ["classes", "blocks"])
@pytest.mark.parametrize("forge", FORGERIES)
def test_both_checkers_reject_a_forgery(key, forge, verdicts):
    document = sample(key)
    forge(document[key], document[key]["kinds"][0])
    ours, alone, said = verdicts(document)
    assert (ours, alone) == (1, 1)
    assert FORGERIES[forge] in said


@pytest.mark.parametrize(
    ("key", "settings"),
    [("classes", {"secrets": 4}), ("classes", {"most": 2}), ("blocks", {"m": 8})],
)
def test_a_proof_does_not_serve_for_a_possible_game(key, settings, verdicts):
    document = sample(key)
    document["game"]["set"] |= settings
    assert verdicts(document)[:2] == (1, 1)


def places_in(value):
    """Yield each container with a key, but for the later items of a list."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value))[:1]:
            yield value, key
            yield from places_in(value[key])


@pytest.mark.parametrize("key", ["classes", "blocks"])
def test_no_value_of_the_wrong_type_passes_or_crashes(key, tmp_path):
    document = sample(key)
    path = tmp_path / "c.json"
    for container, place in [*places_in(document[key]), *places_in(document["violator"])]:
        true_value = container[place]
        for container[place] in (None, True, 0.5, "", {}, "9" * 5000):
            path.write_text(json.dumps(document))
            assert main([str(path), "--game", rules_of(document)]) in (1, 2), place
        container[place] = true_value


def test_a_huge_bound_is_refused(verdicts):
    document = sample("blocks")
    document["blocks"]["kinds"][0]["bound"] = "9" * 5000
    ours, alone, said = verdicts(document)
    assert (ours, alone) == (2, 2)
    assert "too large" in said


def test_a_giant_game_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("synth.check.core.games.moves.MOST_VALUES_PLAYED", 10**4)
    document = sample("blocks")
    document["game"]["set"]["n"] = 60
    (tmp_path / "c.json").write_text(json.dumps(document))
    assert main([str(tmp_path / "c.json"), "--game", rules_of(document)]) == 2
    assert "too large" in capsys.readouterr().err


def test_a_short_tree_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr("synth.check.core.cases.MOST_ITEMS_HELD", 1000)
    problem = PackingProblem([1], {(0,)})
    deep = {"bound": 1, "permutations": [], "tree": [{"take": 0, "by": []}] * 100}
    for proof in (deep, deep | {"permutations": [[0]] * 1001}):
        with pytest.raises(TooLargeError, match="too large"):
            check_tree(problem, proof, lambda *_: None)


def test_a_symmetry_must_keep_demands_and_room():
    proof = {"bound": 1, "permutations": [[1, 0]], "tree": []}
    for problem in (
        CoveringProblem(2, {((0,), 1), ((1,), 0)}),
        PackingProblem([1, 2], {(0,), (1,)}),
    ):
        with pytest.raises(FaultError, match="does not map the rules"):
            check_tree(problem, proof, lambda *_: None)


def test_a_symmetry_must_keep_what_is_barred_and_how_often_a_set_is_taken():
    problem = PackingProblem([3, 3], {(0,), (1,)})
    first, second = ({"take": item, "by": []} for item in (0, 1))
    by_symmetry = {"take": 1, "by": [0]}
    with pytest.raises(FaultError, match="moves what its case has fixed"):
        proof = {"bound": 6, "permutations": [[1, 0]], "tree": [first, first, second, by_symmetry]}
        check_tree(problem, proof, lambda *_: None)
    with pytest.raises(FaultError, match="moves what its case has fixed"):
        proof["tree"] = [first, {"weights": [1, 1]}, by_symmetry]
        check_tree(problem, proof, lambda *_: None)


def test_the_referee_checks_a_count_and_a_list_of_cases(verdicts, tmp_path):
    cases = sample("cases")
    count = {"format": "synth-certificate", "version": 1, **cases["cases"][1]}
    assert verdicts(count)[:2] == (0, 0)
    table = cases["cases"][0]["table"]
    (tmp_path / table).write_bytes((SAMPLES / table).read_bytes())
    assert verdicts(cases)[:2] == (0, 0)
    del cases["cases"][0]
    assert verdicts(cases)[:2] == (0, 0)
    assert verdicts(cases | {"game": {"name": "coins", "set": {"n": 4}}})[:2] == (1, 1)
    assert verdicts(cases | {"cases": []})[:2] == (1, 1)
    count["violator"]["needs"] += 1
    assert verdicts(count)[:2] == verdicts(cases)[:2] == (1, 1)
    count["violator"]["needs"] -= 1
    count["violator"]["situations"][0] = [[0, 0, 0], 3]
    assert verdicts(count)[:2] == (1, 1)


def test_the_example_in_the_docs_is_valid(verdicts):
    text = (ROOT / "docs" / "formats.md").read_text().partition("### Classes and blocks")[2]
    document = json.loads(text.split("```")[1].removeprefix("json"))
    validate(document)
    assert verdicts(document)[:2] == (0, 0)


@pytest.mark.parametrize(
    "game",
    [
        "flips --set n=6 --set secrets=6 --set most=1",
        f"{ROOT / 'experiments' / 'hard_games.py'}:AnySwap --set deck=8 --set hand=4",
    ],
    ids=["flips", "any swap"],
)
def test_hard_games_are_refuted(game, cli):
    result = cli(f"prove --json -o c.json --game {game}").json
    assert (result["verdict"], result["provenance"]["engine"]) == ("impossible", "parts")
    assert cli(f"verify c.json --game {game}").status == 0


def test_eight_coins_and_two_flips_cannot_pass_on_22_secrets():
    decision = synth.prove(Flips(8, 22, 2), explain=True)
    assert decision.explanation[0] == (
        "Each of the 22 answers must be named by at least 12 sights, and there are only 256."
    )
    assert "too long to write out here" in decision.explanation[-2]


def test_the_proof_for_five_coins_in_words():
    sentence, theorem, _, *proof = synth.prove(Flips(5, 5, 1), explain=True).explanation
    assert theorem.endswith("No strategy exists.")
    assert sentence == (
        "Each of the 5 answers must be named by at least 7 sights, and there are only 32."
    )
    assert proof[:3] == [
        "Take the answer 0, and 32 situations that only it can serve.",
        "For example, the situation (0, 0) needs 1 of the sights 0, 1, 2, 4, 8, 16 to name it.",
        "Suppose that it is named by at most 6 sights.",
    ]
    assert "Case 2: none of those 32 names it." in proof
    assert "serves for 4 other parts" in proof[-1]


def test_the_proof_for_the_liar_in_words():
    text = " ".join(synth.prove(Liar(6, 9), explain=True).explanation)
    assert "can serve at most 8 situations, and 9 situations must be served there." in text
    assert "Case 1: one of the 64 moves is made. By symmetry, let it be the move {" in text
    assert "so 8 more moves would use at least" in text


def test_a_small_count_is_worded_as_the_parts_are():
    assert synth.prove(Coins(3)).explanation == [
        "Each of the 3 answers must be named by at least 4 sights, and there are only 8."
    ]


def test_a_sentence_claims_the_whole_game_only_if_it_is_meant():
    needs = needs_of(Coins(3), Coins(3).situations())
    assert say_what_classes_need(needs, 1, is_whole_game=True) == (
        "Each of the 3 answers must be named by at least 4 sights, and there are only 8."
    )
    assert say_what_classes_need(needs, 1, is_whole_game=False) == (
        "Each of 3 answers must be named by at least 4 sights, "
        "and they have only 8 sights between them."
    )
    assert say_what_classes_need([Need([(0, "a"), (0, "b")], 2)], 1, is_whole_game=True) == (
        "One class of situations must be given at least 2 answers, "
        "and their sights can give only 1 answer in all."
    )


def test_a_strategy_under_a_subgroup_has_the_same_bytes_each_time(cli):
    game = "flips --set n=8 --set secrets=8 --set most=1"
    for name in ("first.json", "second.json"):
        result = cli(f"solve --json -o {name} --game {game}").json
        assert (result["verdict"], result["provenance"]["engine"]) == ("possible", "subgroups")
    assert Path("first.json").read_bytes() == Path("second.json").read_bytes()
    assert cli(f"verify first.json --game {game}").status == 0


TWO_TRIANGLES = PackingProblem([1] * 6, {(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)})


def parity_proof(odd, weights=(1,) * 6, bound=2):
    return {"bound": bound, "permutations": [], "tree": [{"weights": list(weights), "odd": odd}]}


def test_two_triangles_have_no_perfect_matching_by_parity():
    assert check_tree(TWO_TRIANGLES, parity_proof([0, 1, 2]), lambda *_: None) == 2


@pytest.mark.parametrize(
    "proof",
    [
        parity_proof([0]),  # Some set holds an odd number of these.
        parity_proof([0, 1, 2, 3, 4, 5]),  # Their room is even.
        parity_proof([0, 1, 2], bound=1),  # Two sets need not fill the room.
        parity_proof(
            [0, 1, 2], weights=[0] * 6, bound=1
        ),  # Points with no weight need not be full.
        parity_proof([6]),
    ],
)
def test_a_false_argument_by_parity_is_rejected(proof):
    with pytest.raises(FaultError):
        check_tree(TWO_TRIANGLES, proof, lambda *_: None)


def test_parity_never_proves_a_false_bound():
    proved = 0
    for seed in range(60):
        luck = Random(seed)
        sets = {tuple(sorted(luck.sample(range(4), luck.choice([2, 2, 2, 3])))) for _ in range(4)}
        problem = PackingProblem([luck.choice([1, 1, 2]) for _ in range(4)], sets)
        best = max(
            sum(counts)
            for counts in product(range(3), repeat=len(sets))
            if all(
                sum(n for n, each in zip(counts, problem.sets, strict=True) if point in each)
                <= room
                for point, room in enumerate(problem.room)
            )
        )
        subsets = [set(odd) for size in range(5) for odd in combinations(range(4), size)]
        for weights, odd, bound in product(product(range(2), repeat=4), subsets, range(best + 1)):
            if problem.closes_by_parity(FIRST_CASE, weights, odd, bound):
                assert bound == best
                proved += 1
    assert proved


def test_a_pocketed_card_is_refuted_by_parity(cli):
    game = f"--game {ROOT / 'experiments' / 'hard_games.py'}:Pocket --set deck=9 --set hand=5"
    said = cli(f"prove {game} --explain -o c.json")
    assert said.status == 1 and cli(f"verify c.json {game}").status == 0
