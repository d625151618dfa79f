"""Evidence about card games, honest and spoiled, before `verify` and the referee's own file."""

import json
import subprocess
import sys
from random import Random

import card_games
import ordered_games
import pytest
from forgeries import OF_EVERY_TYPE, places_in, with_value
from places import ALL_SAMPLES
from schemas import validate

import synth
from synth import SynthError
from synth.check.core.context import Context
from synth.check.core.evidence import check_file
from synth.check.core.games.reference import play
from synth.check.entry import check
from synth.check.forms import Play
from synth.commands.checker import source_for
from synth.errors import FaultError
from synth.files.card_tables import write_card_table
from synth.model.card_table import CardTable
from synth.runtime.watch import Watch

SAMPLES = ALL_SAMPLES / "cards"
NAMES = ["flow", "violator", "commuting", "limit", "unbounded"]
NAMES += ["shares", "weights", "held", "shared_guesses", "sights", "by_order"]


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text())


def kind_in(document):
    module, _, name = document["game"]["name"].partition(":")
    return getattr(sys.modules[module], name)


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
        kind = kind_in(document)
        rules = f"{sys.modules[kind.__module__].__file__}:{kind.__name__}"
        command = [sys.executable, "-I", "-S", script, path, "--game", rules]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        return status_of(path, kind), ran.returncode, ran.stdout + ran.stderr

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


def to_path(key):
    return key if isinstance(key, tuple) else (key,)


def edited(name, changes):
    document = sample(name)
    for path, value in changes.items():
        *outer, last = to_path(path)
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
SHARE = ("shares", 0, "moves")
WEIGHT = ("weights", 0)
MAGICIAN = ("possible", "by_order")
NAME = ("game", "name")
FORGERIES = [
    ("shares", {DECK: 6}, "more situations than it has slots"),
    ("shares", {(*SHARE, 0, 1): 2}, "more situations than it has slots"),
    ("shares", {(*SHARE, 0, 0): [card(0), card(1)]}, "no usable move"),
    ("shares", {SHARE: []}, "no shares"),
    ("shares", {"shares": []}, "no shares"),
    ("shares", {NAME: "ordered_games:TakenAway"}, "no usable move"),
    ("weights", {DECK: 5}, "violates nothing"),
    ("weights", {DECK: 5, "violator": {"hands": 10, "displays": 10, "needs": 10}}, "violates"),
    ("weights", {NAME: "ordered_games:NotHighest"}, "violates nothing"),
    ("weights", {(*WEIGHT, "weight"): 2, ("violator", "needs"): 40}, "misstates"),
    ("weights", {"weights": sample("weights")["weights"] * 2}, "comes twice"),
    ("held", {"held": [1, 0]}, "violates nothing"),
    ("held", {"held": [2, 2]}, "cannot hold so many"),
    ("held", {DECK: 6, "violator": {"hands": 10, "displays": 10, "needs": 10}}, "violates"),
    (
        "shared_guesses",
        {DECK: 4, "violator": {"hands": 4, "displays": 8, "needs": 8}},
        "violates nothing",
    ),
    ("sights", {DECK: 23}, "invalid"),
    ("sights", {("sights", 0, "patterns", 0): LEFT_OUT}, "violates nothing"),
    ("sights", {("sights", 0, "sets", 0): LEFT_OUT}, "violates nothing"),
    ("sights", {("sights", 0, "sets", 1): [0, 220]}, "no sets of cards have those ranks"),
    ("sights", {NAME: "ordered_games:SuitOnly"}, "can help two situations"),
    ("by_order", {MAGICIAN: sample("by_order")["possible"]["by_order"][9:]}, "answered rightly"),
    ("by_order", {(*MAGICIAN, 0, "answers"): [0, 1, 2, 3]}, "more answers than allowed"),
    ("by_order", {(*MAGICIAN, 0, "answers"): [card(8)]}, "does not show"),
    ("by_order", {(*MAGICIAN, 0, "sight"): [card(0), card(8)]}, "no template"),
    ("by_order", {"lower": 8, ("possible", *DECK): 8}, "every deck"),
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


@pytest.mark.parametrize(
    ("side", "changes", "complaint"),
    [
        ("possible", {("trick", "deck"): 22}, "more than its capacity"),
        ("possible", {("trick", "jokers"): 1}, "more than its capacity"),
        ("possible", {("trick", "copies"): 2}, "cards that all differ"),
        ("possible", {("trick", "chooser"): "audience"}, "more than its capacity"),
        ("possible", {"places": [1, 2, 3, 4]}, "not the places"),
        ("impossible", {("trick", "deck"): 21}, "violates nothing"),
        ("impossible", {("trick", "hide"): "1,2,4", "places": [1, 2, 4]}, "violates nothing"),
        ("impossible", {("trick", "guesses"): 2}, "violates nothing"),
    ],
)
def test_both_checkers_reject_forged_places(side, changes, complaint, script, tmp_path):
    document = edited("places", {(side, *to_path(key)): value for key, value in changes.items()})
    path = tmp_path / "c.json"
    path.write_text(json.dumps({"format": "synth-certificate", "version": 2} | document[side]))
    ran = subprocess.run([sys.executable, script, path], capture_output=True, text=True)
    assert (status_of(path, None), ran.returncode) == (1, 1) and complaint in ran.stdout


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
    kind = kind_in(document)
    spoiled = tmp_path / "spoiled.json"
    for path, other in Random(0).sample(with_wrong_types(document), 6):
        spoiled.write_text(json.dumps(with_value(document, path, other)))
        assert status_of(spoiled, kind) in (1, 2), (path, other)


# Tables.


@pytest.fixture(scope="module", params=["heckled", "announced", "ordered"])
def table(request):
    games = {
        "heckled": card_games.Heckled(4).with_deck(7),
        "announced": card_games.Announced(3, 2).with_deck(9),
        "ordered": ordered_games.HigherOrLower(3, 2).with_deck(10),
    }
    return synth.solve(games[request.param]).strategy


def with_section(rows, **changes):
    [section] = rows.sections
    return rows._replace(sections=[section._replace(**changes)])


def with_each_play(rows, change):
    return with_section(rows, plays=list(map(change, rows.sections[0].plays)))


def with_code(rows, row, code):
    codes = rows.sections[0].codes.copy()
    codes[row] = code
    return with_section(rows, codes=codes)


def without_its_section(rows):
    return rows._replace(sections=[])


def with_its_section_twice(rows):
    return rows._replace(sections=[*rows.sections, *rows.sections])


def without_a_row(rows):
    return with_section(rows, codes=rows.sections[0].codes[1:])


def with_a_row_unserved(rows):
    return with_code(rows, -1, 0)


def with_a_play_that_is_not_listed(rows):
    return with_code(rows, 3, len(rows.sections[0].plays) + 1)


def with_moves_that_are_not_allowed(rows):
    return with_each_play(rows, lambda each: Play(each.move[1:], each.answers))


def with_a_sight_unanswered(rows):
    return with_each_play(rows, lambda each: Play(each.move, dict(list(each.answers.items())[1:])))


def with_wrong_answers(rows):
    def name_a_shown_card(each):
        return Play(each.move, dict.fromkeys(each.answers, each.move[0]))

    return with_each_play(rows, name_a_shown_card)


def as_table(rows, like):
    return CardTable(rows, like.game.deck, like.suits, like.about, like.game)


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (without_its_section, "missing"),
        (with_its_section_twice, "missing"),
        (without_a_row, "size"),
        (with_a_row_unserved, "missing"),
        (with_a_play_that_is_not_listed, "outside"),
        (with_moves_that_are_not_allowed, "outside"),
        (with_a_sight_unanswered, "wrong"),
        (with_wrong_answers, "wrong"),
    ],
)
def test_a_spoiled_table_is_rejected(table, spoil, fault):
    with pytest.raises(FaultError) as caught:
        check(spoil(table.form()), Watch(), table.game)
    assert caught.value.counterexample["fault"] == fault


def is_accepted(judge, *given):
    try:
        judge(*given)
    except FaultError:
        return False
    return True


def test_a_table_with_one_play_changed_is_judged_as_the_reference_judges_it(table, tmp_path):
    random = Random(0)
    [section] = table.sections
    rules = [type(table.game.rules)]
    rejected = 0
    for _ in range(40):
        row = random.randrange(len(section.codes))
        rows = with_code(table.form(), row, 1 + random.randrange(len(section.plays)))
        changed = as_table(rows, table)
        write_card_table(tmp_path / "t.npz", changed)
        is_valid = is_accepted(play, table.game, changed.moves, changed.answers, False)
        assert is_accepted(check, rows, Watch(), table.game) == is_valid
        assert is_accepted(check_file, Context(tmp_path / "t.npz", games=rules)) == is_valid
        rejected += not is_valid
    assert rejected
