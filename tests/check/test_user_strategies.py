"""The checker for procedures: cheating decoders, and agreement with the rules played one by one."""

import json
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from synth import Answer, Display, Trick
from synth.commands.checking import check_strategy
from synth.rules.hands import DOWN, as_order, display_of
from synth.runtime.watch import Watch

# The encoder plays a valid table, so only the decoders' way of knowing the answer is at fault.
PLAYERS = """
import json
import pathlib

import shared_notes

GLOBAL_NOTES = {}


class Honest:
    def __init__(self, trick):
        self.trick = trick
        self.rows = json.loads(pathlib.Path("rows.txt").read_text())

    def encode(self, hand, pick=(), secret=0):
        for row in self.rows:
            if row["situation"] == [hand, list(pick), secret]:
                self.take_note(row)
                return row["display"] if self.trick.rotations > 1 else row["display"][0]

    def decode(self, show, turns=()):
        hide, secret = self.answer([show, list(turns)])
        return (hide, secret) if self.trick.secret > 1 else hide

    def take_note(self, row):
        pass

    def answer(self, sight):
        return next(row["answer"] for row in self.rows if sight in row["sights"])


class Notes(Honest):
    def take_note(self, row):
        self.notes().update({str(sight): row["answer"] for sight in row["sights"]})

    def answer(self, sight):
        return self.notes()[str(sight)]


class SharedModule(Notes):
    def notes(self):
        return shared_notes.NOTES


class Global(Notes):
    def notes(self):
        return GLOBAL_NOTES


class ClassAttribute(Notes):
    kept = {}

    def notes(self):
        return ClassAttribute.kept


class CountsCalls(Honest):
    calls = 0

    def answer(self, sight):
        self.calls += 1
        return self.rows[(self.calls - 1) % len(self.rows)]["answer"]
"""
CHEATS = ["SharedModule", "Global", "ClassAttribute", "CountsCalls"]
TRICKS = [
    Trick(6, 3),
    Trick(6, 4, hidden=2),
    Trick(4, 3, secret=2),
    Trick(5, 2, rotations=2),
    Trick(4, 3, chooser="audience"),
    Trick(6, 4, swaps=1),
    Trick(6, 3, face_down=True),
]


@pytest.fixture
def players(tmp_path, monkeypatch):
    """Writes the players' file for a trick, and forgets the module that they share."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(trick):
        table = synth.solve(trick).strategy
        rows = []
        for situation in sorted(trick.situations(), key=lambda s: s.hand[::-1]):
            display = table.encode(situation)
            sights = trick.sights(situation, as_order(display))
            rows.append(
                {
                    "situation": situation,
                    "display": display,
                    "sights": [display_of(sight, trick.rotations) for sight in sights],
                    "answer": table.guesses(display)[0],
                }
            )
        Path("rows.txt").write_text(json.dumps(rows))
        Path("shared_notes.py").write_text("NOTES = {}\n")
        Path("players.py").write_text(PLAYERS)

    yield write
    sys.modules.pop("shared_notes", None)


@pytest.mark.parametrize("trick", TRICKS, ids=str)
def test_only_the_honest_decoder_verifies(trick, players):
    players(trick)
    assert synth.verify("players.py:Honest", trick).valid is True
    for cheat in CHEATS:
        fault = synth.verify(f"players.py:{cheat}", trick).counterexample
        if cheat == "CountsCalls":
            assert fault["fault"] == "wrong"
        else:
            assert fault["fault"] == "error" and "KeyError" in fault["message"]


def test_no_other_command_calls_a_cheat_valid(players):
    trick = Trick(6, 4, hidden=2)
    players(trick)
    cheat = synth.load("players.py:SharedModule", trick)
    # This runs the encoder here, and so fills this process's notes. It claims nothing.
    assert "valid" not in synth.convert(cheat, "table.json").to_json()
    assert synth.verify(cheat).valid is False
    compared = synth.compare([cheat, "players.py:CountsCalls"], trick).strategies
    assert [row["valid"] for row in compared] == [False, False]
    with pytest.raises(synth.SynthError, match="is not valid"):
        synth.limit(4, hidden=2, start=cheat)


def test_compare_goes_on_past_an_encoder_that_raises():
    class Broken:
        def encode(self, hand):
            raise KeyError(hand)

        def decode(self, show):
            return 0

    broken, gap = synth.compare([Broken(), "gap"], Trick(6, 3)).strategies
    assert (broken["valid"], gap["valid"]) == (False, True) and "KeyError" in broken["note"]


NOTES = {}


class KeepsNotes:
    """Any one hand is served, but only since the decoder reads what the encoder wrote down."""

    def __init__(self):
        self.notes = {}

    def encode(self, hand):
        self.notes[tuple(hand[:2])] = hand[2]
        return hand[:2]

    def decode(self, show):
        return self.notes[tuple(show)]


class KeepsNotesElsewhere(KeepsNotes):
    def __init__(self):
        self.notes = NOTES
        self.lock = threading.Lock()  # So that it cannot be copied or pickled.


@pytest.mark.parametrize("kind", [KeepsNotes, KeepsNotesElsewhere])
def test_a_decoder_in_memory_cannot_read_its_encoders_notes(kind):
    assert synth.verify(kind(), Trick(3, 3)).valid is False


def test_where_no_copy_can_be_made_an_object_is_not_called_valid(monkeypatch):
    monkeypatch.setattr("synth.check.live.isolation.CAN_FORK", False)
    assert synth.verify(KeepsNotes(), Trick(3, 3)).valid is None


def test_every_heckle_must_name_the_same_hidden_card():
    class NamesEither:
        """Both cards that it names are out of sight, but the assistant can have hidden only one."""

        def encode(self, hand):
            return [0, None]

        def decode(self, show):
            return 1 if show[0] == 0 else 2

    assert synth.verify(NamesEither(), Trick(3, 3, face_down=True)).valid
    fault = synth.verify(NamesEither(), Trick(3, 3, face_down=True, swaps=1)).counterexample
    assert fault["fault"] == "wrong" and "[1], but after a heckle [2]" in fault["message"]


class Erratic:
    """Plays at random, mostly within the rules, and keeps a record."""

    def __init__(self, trick, random):
        self.trick = trick
        self.moves = {}
        self.answers = {}
        for situation in trick.situations():
            move = list(random.choice(self.legal_orders(situation)))
            if move and random.random() < 0.2:
                spoiled = (random.randrange(-1, trick.faces), random.randrange(trick.rotations))
                move[random.randrange(len(move))] = spoiled
            self.moves[situation] = tuple(move)
            for sight in self.sights(tuple(move)):
                hide = random.choice(list(trick.splits(situation._replace(pick=()))))
                unseen = Counter(situation.hand) - Counter(card for card, _ in move)
                if random.random() < 0.7 and unseen.total() >= trick.hidden:
                    hide = tuple(sorted(unseen.elements()))[: trick.hidden]
                guesses = self.answers.setdefault(sight, [])
                if len(guesses) < trick.guesses:
                    guesses.append(Answer(hide, situation.secret))

    def legal_orders(self, situation):
        return [self.trick.order_of(move) for move in self.trick.moves(situation)]

    def sights(self, move):
        return self.trick.sights(None, (move, ()) if self.trick.moves_say_hidden else move)

    def encode(self, hand, pick=(), secret=0):
        return display_of(self.moves[tuple(hand), tuple(pick), secret], self.trick.rotations)

    def decode(self, show, turns=()):
        guesses = self.answers[as_order(Display(show, turns))]
        return guesses if self.trick.guesses > 1 else guesses[0]

    def serves(self, situation):
        move = self.moves[situation]
        face_up = Counter(card for card, _ in move if card != DOWN)
        for hide, left in self.trick.splits(situation).items():
            fits = face_up <= Counter(left) if self.trick.face_down else face_up == Counter(left)
            answer = Answer(hide, situation.secret)
            if fits and all(answer in self.answers[sight] for sight in self.sights(move)):
                return True
        return False


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    random=st.randoms(use_true_random=True),
    hand=st.integers(1, 3),
    options=st.fixed_dictionaries(
        {},
        optional={
            "hidden": st.just(2),
            "chooser": st.just("audience"),
            "layout": st.sampled_from(["circle", "inline", "necklace", "reversible", "pile"]),
            "rotations": st.just(2),
            "secret": st.just(2),
            "copies": st.just(2),
            "jokers": st.integers(1, 2),
            "hide": st.just("ends"),
            "swaps": st.just(1),
            "face_down": st.just(True),
            "guesses": st.integers(2, 3),
        },
    ),
)
def test_blocks_serve_just_what_the_rules_do(random, hand, options):
    trick = Trick(4, 3 if "hidden" in options else hand, **options)
    player = Erratic(trick, random)
    served = sum(map(player.serves, player.moves))
    checked = check_strategy(synth.load(player, trick), Watch(), tally=True)
    assert (checked.served, checked.hands) == (served, len(player.moves))
    assert synth.verify(player, trick).valid == (served == len(player.moves))


@pytest.mark.parametrize(
    ("laid", "named", "fault"),
    [
        (([0], [2]), [1], "outside"),
        (([0], [-1]), [1], "outside"),
        (([10**30], [0]), [1], "outside"),
        (([0], []), [1], "error"),
        (([0], [0]), [10**30], "wrong"),
        (([0], [0]), [0, 1, 2], "error"),
        (([0], [0]), [], "error"),
    ],
)
def test_what_the_rules_do_not_allow_is_a_fault(laid, named, fault):
    class Fixed:
        def encode(self, hand):
            return laid

        def decode(self, show, turns):
            return named

    trick = Trick(2, 2, rotations=2, guesses=2, layout="circle")
    assert synth.verify(Fixed(), trick).counterexample["fault"] == fault


def test_a_users_object_cannot_choose_its_own_check():
    trick = Trick(8, 3)
    valid = synth.solve(trick).strategy

    class Poses:
        """Offers a valid table to the checker, but plays something else."""

        form = valid.form

        def encode(self, hand):
            return hand[:2]

        def decode(self, show):
            return show[1] + 1

    assert synth.verify(Poses(), trick).counterexample["fault"] == "wrong"
