"""Evidence about card games, honest and spoiled, before `verify` and the referee's own file."""

import json
import subprocess
import sys
from random import Random

import card_games
import numpy as np
import pytest
from forgeries import OF_EVERY_TYPE, places_in, with_value
from places import ALL_SAMPLES
from schemas import validate

import synth
from synth import SynthError
from synth.check.core.games.reference import play
from synth.check.entry import check
from synth.check.forms import Play
from synth.commands.checker import source_for
from synth.errors import FaultError
from synth.model.card_table import CardTable
from synth.runtime.watch import Watch

SAMPLES = ALL_SAMPLES / "cards"
NAMES = ["flow", "violator", "commuting", "limit", "unbounded"]


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


def card(number):
    return {"card": number}


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("referee") / "check.py"
    path.write_text(source_for(None), "utf-8")
    return path


@pytest.fixture
def verdicts(script, tmp_path):
    """Return the exit status of `verify`, that of the referee's file, and what the latter says."""

    def check(document):
        path = tmp_path / "c.json"
        path.write_text(json.dumps(document))
        name = document["game"]["name"].rpartition(":")[2]
        rules = f"{card_games.__file__}:{name}"
        command = [sys.executable, "-I", "-S", script, path, "--game", rules]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        return status_of(path, getattr(card_games, name)), ran.returncode, ran.stdout + ran.stderr

    return check


def status_of(path, kind):
    try:
        verification = synth.verify(path, kind)
    except SynthError:
        return 2
    json.dumps(verification.to_json())
    return verification.exit_status


@pytest.mark.parametrize("name", NAMES)
def test_both_checkers_accept_the_samples(name, verdicts):
    validate(sample(name))
    ours, referees, said = verdicts(sample(name))
    assert (ours, referees) == (0, 0) and said.startswith("valid\n") and "assumes" not in said


DECK = ("game", "set", "deck")
BLOCK = ("orbits", "blocks", 0)
EDGE = ("orbits", "flow", 0)
LEFT_OUT = object()


def edited(name, changes):
    document = sample(name)
    for path, value in changes.items():
        *outer, last = path if isinstance(path, tuple) else [path]
        holder = document
        for key in outer:
            holder = holder[key]
        if value is LEFT_OUT:
            del holder[last]
        else:
            holder[last] = value
    return document


HECKLED_BLOCK = sample("violator")["orbits"]["blocks"][0]
AS_POSSIBLE = {
    "claim": "possible",
    "violator": LEFT_OUT,
    "served": LEFT_OUT,
    ("orbits", "crowd"): LEFT_OUT,
    (*EDGE, "amount"): 70,
}
AT_SEVEN = {DECK: 7, "served": LEFT_OUT, ("orbits", "flow"): LEFT_OUT}
# The 12 situations of 4 cards do outnumber the 8 sights, but one guess serves several of them.
SHARED_GUESSES = {
    DECK: 4,
    "claim": "impossible",
    "commuting": LEFT_OUT,
    "orbits": {
        "blocks": [],
        "crowd": [[card(a), card(b)] for a, b in [(0, 1), (1, 0), (0, 2), (1, 3)]],
    },
    "violator": {"hands": 12, "displays": 8},
}
FORGERIES = [
    ("flow", {DECK: 14}, "does not serve every situation"),
    ("flow", {(*EDGE, "amount"): 43}, "more situations than it has"),
    ("flow", {(*EDGE, "move"): [card(0), card(3)]}, "opens no orbit"),
    ("flow", {(*EDGE, "move"): [card(0), card(2)]}, "than it has room for"),
    ("flow", {(*EDGE, "situation"): {"set": [card(0), card(1)]}}, "no situation's template"),
    ("violator", AS_POSSIBLE, "than it has room for"),
    ("violator", AS_POSSIBLE | {(*BLOCK, "packing"): [[0, 1, 2, 5]] * 2}, "more guesses"),
    ("violator", AS_POSSIBLE | {(*BLOCK, "packing"): [[0], [1]]}, "reach of no move"),
    ("violator", AS_POSSIBLE | {BLOCK[:2]: [HECKLED_BLOCK] * 2}, "no further packing"),
    ("violator", AT_SEVEN | {"violator": {"hands": 35, "displays": 35}}, "violates nothing"),
    ("violator", AT_SEVEN | {BLOCK[:2]: []}, "has no tree"),
    ("violator", AT_SEVEN | {(*BLOCK, "tree", "bound"): 0}, "invalid"),
    ("violator", AT_SEVEN | {(*BLOCK, "sights", 5): LEFT_OUT}, "no block"),
    ("violator", {("violator", "displays"): 55}, "misstates"),
    ("violator", {"served": 55, (*EDGE, "amount"): 55}, "do not agree"),
    ("commuting", SHARED_GUESSES, "can help two situations"),
    ("commuting", {"claim": "impossible"}, "no evidence"),
    ("commuting", {("commuting", 0): LEFT_OUT}, "answered rightly"),
    ("commuting", {("commuting", 0, "answers"): [0, 1]}, "more answers than allowed"),
    ("commuting", {("commuting", 0, "answers"): [card(3)]}, "does not show"),
    ("commuting", {("commuting", 2, "sight"): [None, card(3)]}, "two sets of answers"),
    ("limit", {"lower": 8, "upper": 8}, "another game"),
    ("limit", {"lower": 8}, "no deck fits"),
    ("limit", {"impossible": LEFT_OUT}, "needs its evidence"),
    ("limit", {("game", "set", "hand"): 5}, "another game"),
    ("limit", {("possible", *EDGE, "amount"): 34}, "does not serve every situation"),
    ("limit", {"upper": LEFT_OUT, "impossible": LEFT_OUT, "unbounded": True}, "every deck"),
    ("unbounded", {"lower": 2, ("possible", *DECK): 2}, "every deck"),
    ("unbounded", {("possible", "commuting", 0): LEFT_OUT}, "answered rightly"),
]


@pytest.mark.parametrize(("name", "changes", "complaint"), FORGERIES)
def test_both_checkers_reject_a_forgery(name, changes, complaint, verdicts):
    ours, theirs, said = verdicts(edited(name, changes))
    assert (ours, theirs) == (1, 1)
    assert complaint in said


def test_a_game_that_larger_decks_make_easier_has_no_certified_limit(tmp_path):
    path = tmp_path / "c.json"
    synth.prove(synth.load_game("added", k=2, deck=2), output=path)
    side = json.loads(path.read_text())
    header = {key: side.pop(key) for key in ("format", "version")}
    game = {"name": "added", "set": {"k": 2}}
    forged = {"game": game, "claim": "limit", "lower": 0, "upper": 1, "impossible": side}
    path.write_text(json.dumps(header | forged))
    assert "need not serve a smaller deck" in synth.verify(path).counterexample["message"]


def with_wrong_types(document):
    return [
        (path, other)
        for path, value in list(places_in(document))[1:]
        for other in OF_EVERY_TYPE
        if type(other) is not type(value)
    ]


@pytest.mark.parametrize("name", NAMES)
def test_a_value_of_another_type_is_refused_without_a_traceback(name, tmp_path):
    document = sample(name)
    kind = getattr(card_games, document["game"]["name"].rpartition(":")[2])
    spoiled = tmp_path / "spoiled.json"
    for path, other in Random(0).sample(with_wrong_types(document), 6):
        spoiled.write_text(json.dumps(with_value(document, path, other)))
        assert status_of(spoiled, kind) in (1, 2), (path, other)


# Tables.


@pytest.fixture(scope="module", params=["heckled", "announced"])
def table(request):
    games = {
        "heckled": card_games.Heckled(4).with_deck(7),
        "announced": card_games.Announced(3, 2).with_deck(9),
    }
    return synth.solve(games[request.param]).strategy


def with_first_part(rows, **changes):
    return rows._replace(parts=[rows.parts[0]._replace(**changes), *rows.parts[1:]])


def with_cards_of_first_row(rows, change):
    numbers = {key: column.astype(int) for key, column in rows.parts[0].numbers.items()}
    for key, column in numbers.items():
        column[0] = change(rows.parts[0].numbers, key)
    return with_first_part(rows, numbers=numbers)


def with_each_play(rows, change):
    return with_first_part(rows, plays=list(map(change, rows.parts[0].plays)))


def without_a_template(rows):
    return rows._replace(parts=rows.parts[1:])


def with_a_template_twice(rows):
    return rows._replace(parts=[*rows.parts, rows.parts[0]])


def without_a_row(rows):
    numbers = {key: column[1:] for key, column in rows.parts[0].numbers.items()}
    return with_first_part(rows, numbers=numbers, chosen=rows.parts[0].chosen[1:])


def with_a_row_twice(rows):
    return with_cards_of_first_row(rows, lambda numbers, key: numbers[key][1])


def with_cards_beyond_the_deck(rows):
    return with_cards_of_first_row(rows, lambda numbers, key: numbers[key][0] + 10)


def with_one_card_in_every_place(rows):
    return with_cards_of_first_row(rows, lambda numbers, key: key.suit)


def with_moves_that_are_not_allowed(rows):
    return with_each_play(rows, lambda each: Play(each.move[1:], each.answers))


def with_a_sight_unanswered(rows):
    return with_each_play(rows, lambda each: Play(each.move, dict(list(each.answers.items())[1:])))


def with_wrong_answers(rows):
    def name_a_shown_card(each):
        return Play(each.move, dict.fromkeys(each.answers, each.move[0]))

    return with_each_play(rows, name_a_shown_card)


def with_one_play_for_all(rows):
    return with_first_part(rows, chosen=np.zeros_like(rows.parts[0].chosen))


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (without_a_template, "missing"),
        (with_a_template_twice, "missing"),
        (without_a_row, "missing"),
        (with_a_row_twice, "missing"),
        (with_cards_beyond_the_deck, "missing"),
        (with_one_card_in_every_place, "missing"),
        (with_moves_that_are_not_allowed, "outside"),
        (with_a_sight_unanswered, "wrong"),
        (with_wrong_answers, "wrong"),
        (with_one_play_for_all, "guesses"),
    ],
)
def test_a_spoiled_table_is_rejected(table, spoil, fault):
    with pytest.raises(FaultError) as caught:
        check(spoil(table.form()), Watch(), table.game)
    assert caught.value.counterexample["fault"] == fault


def test_a_table_with_one_move_changed_is_judged_as_the_reference_judges_it(table):
    random = Random(0)
    rows = table.form()
    for _ in range(40):
        chosen = rows.parts[0].chosen.copy()
        chosen[random.randrange(len(chosen))] = random.randrange(len(rows.parts[0].plays))
        changed = CardTable(table.game, with_first_part(rows, chosen=chosen).parts)
        try:
            hands = play(table.game, changed.moves, changed.answers, partial=False)
        except FaultError as expected:
            with pytest.raises(FaultError) as caught:
                check(changed.form(), Watch(), table.game)
            assert caught.value.counterexample["fault"] == expected.counterexample["fault"]
        else:
            assert check(changed.form(), Watch(), table.game).served == hands
