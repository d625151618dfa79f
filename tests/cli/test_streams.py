"""Lines that arrive together are played as a block, and must be answered just as each is alone."""

import io
import queue
import subprocess
import sys
import threading
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import pytest
from brute import small_tricks
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from places import SAMPLES

import synth
from synth import Trick
from synth.check.core.csv_records import LONGEST_LINE
from synth.cli import stream
from synth.errors import SynthError
from synth.files.notation import Notation
from synth.model.ranking import hands_of
from synth.model.table import Table
from synth.rules.hands import Answer, Display, Situation, as_order
from synth.strategies.cards import Conventions

STRATEGIES = [
    *((SAMPLES / name, None) for name in ("cyclic.npz", "orbits.npz", "jokers.npz", "layers.npz")),
    *((SAMPLES / name, None) for name in ("rule.json", "steps.json", "picked.json")),
    ("pigeonhole", None),
    ("mulcahy", {"hand": 4}),
    ("mulcahy", {"hand": 3, "deck": 15, "rotations": 2}),
    ("gap", {"deck": 20, "hand": 5}),
    ("extreme", {"deck": 20, "hand": 5}),
    ("median", {"deck": 20, "hand": 5}),
    ("berlekamp", {"deck": 20, "hand": 4, "hide": "ends"}),
    ("berlekamp", {"deck": 10**25, "hand": 25}),
    ("berlekamp", {"deck": 12, "hand": 6, "hidden": 2}),
    ("berlekamp", {"deck": 14, "hand": 5, "layout": "circle", "secret": 2}),
    ("berlekamp", {"deck": 20, "hand": 3, "rotations": 2, "guesses": 2}),
]


@cache
def strategy_numbered(number):
    return synth.load(*STRATEGIES[number])


def outcome(play, *given):
    try:
        return play(*given)
    except SynthError as error:
        return str(error)


def assert_same_as_alone(play_block, play_one, cases):
    """Compare all the cases: a block stops at an error, so the next one starts after it."""
    while cases:
        played = []
        try:
            for result in play_block(cases):
                played.append(result)
        except SynthError as error:
            played.append(str(error))
        assert played == [outcome(play_one, case) for case in cases[: max(len(played), 1)]]
        cases = cases[len(played) :]


def random_situation(trick, dealer):
    hand = []
    while len(hand) < trick.hand:
        card = dealer.randrange(trick.faces)
        if trick.can_draw([*hand, card]):
            hand.append(card)
    pick = dealer.sample(hand, trick.hidden) if trick.chooser == "audience" else []
    return Situation(tuple(sorted(hand)), tuple(sorted(pick)), dealer.randrange(trick.secret))


def random_display(trick, dealer):
    show = dealer.sample(random_situation(trick, dealer).hand, trick.shown)
    if trick.face_down:
        show = [dealer.choice([card, None]) for card in show]
    show += [None] * (trick.places - trick.shown)
    dealer.shuffle(show)
    turns = [dealer.randrange(trick.rotations) for _ in show] if trick.rotations > 1 else []
    return Display(tuple(show), tuple(turns))


def cases_for(strategy, dealer):
    """Return random situations; and displays, of which some are random and some are really used."""
    trick = strategy.trick
    situations = [random_situation(trick, dealer) for _ in range(8)]
    used = [outcome(strategy.encode, situation) for situation in situations]
    displays = [display for display in used if isinstance(display, Display)]
    return situations, displays + [random_display(trick, dealer) for _ in range(8)]


@pytest.mark.parametrize("number", range(len(STRATEGIES)))
@settings(max_examples=5)
@given(dealer=st.randoms(use_true_random=True))
def test_a_block_is_played_as_its_cases_are(number, dealer):
    strategy = strategy_numbered(number)
    situations, displays = cases_for(strategy, dealer)
    assert_same_as_alone(strategy.rows_for, strategy.row_for, situations)
    assert_same_as_alone(strategy.guesses_for, strategy.guesses, displays)


def random_table(trick, dealer):
    """Return a table that is seldom valid: some rows are missing, and some moves are illegal."""
    places = []
    for _ in range(6):
        move = dealer.sample(range(trick.hand), trick.shown) + [-1] * (trick.places - trick.shown)
        dealer.shuffle(move)
        places.append(move)
    places.append([dealer.randrange(-1, trick.hand) for _ in range(trick.places)])
    turns = [[dealer.randrange(trick.rotations) for _ in move] for move in places]
    codes = dealer.choices(range(len(places)), k=hands_of(trick).count * trick.slots)
    return Table(trick, np.array(codes), np.array(places), np.array(turns))


def guesses_by_the_rules(table, display):
    trick = table.trick
    shown = [card for card in display.show if card is not None]
    sight = trick.as_seen(as_order(display))
    answers = []
    for hide in combinations_with_replacement(range(trick.faces), trick.hidden):
        hand = tuple(sorted([*shown, *hide]))
        pick = hide if trick.chooser == "audience" else ()
        for secret in range(trick.secret if trick.can_draw(hand) else 0):
            move = outcome(table.move_in, Situation(hand, pick, secret))
            if not isinstance(move, str) and sight in trick.sights(None, move):
                answers.append(Answer(hide, secret))
    if not answers:
        raise SynthError("no hand of this table gives that display")
    if len(answers) > trick.guesses:
        raise SynthError("this table is invalid: too many hands give that display")
    return tuple(answers)


@settings(max_examples=100)
@given(small_tricks(), st.randoms(use_true_random=True))
def test_any_table_is_played_in_blocks_by_the_rules(trick, dealer):
    assume(not trick.face_down)
    table = random_table(trick, dealer)
    situations = [random_situation(trick, dealer) for _ in range(8)]
    assert_same_as_alone(table.rows_for, table.row_for, situations)
    rows = [outcome(table.row_for, situation) for situation in situations]
    displays = [Display(row.show, row.turns) for row in rows if not isinstance(row, str)]
    face_down = trick.places - trick.shown
    displays = [display for display in displays if display.show.count(None) == face_down]
    displays.append(random_display(trick, dealer))
    assert_same_as_alone(
        table.guesses_for, lambda each: guesses_by_the_rules(table, each), displays
    )


@pytest.mark.parametrize("show", [(0,), (0, 1, 2), (0, 0), (0, 99), (0, None), (0, -5)])
def test_a_table_has_no_answer_to_what_is_no_display(show):
    table = synth.solve(Trick(8, 3)).strategy
    with pytest.raises(SynthError, match="no hand of this table"):
        table.decode(Display(show))


WORDS = ["0", "1", "07", "52", "7", "S", "7s", "10H", "AC", "JOKER", "_", "3/1", "٣", "9" * 1002]


@given(
    st.lists(st.sampled_from([*WORDS, " ", " ", ",", "\t", "\n", "\x1c"]), max_size=8).map("".join),
    st.sampled_from([8, 52, 53]),
    st.sampled_from([Conventions(), Conventions(first_card=1), Conventions(ranks="7,A")]),
)
def test_plain_lines_are_read_as_any_other(line, deck, conventions):
    notation = Notation(deck, conventions)
    assert outcome(notation.parse, line) == outcome(notation._parse_any, line)


@given(
    st.text("7♠ \r\n\x0c", max_size=20),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(1, 9),
)
def test_lines_do_not_depend_on_how_the_bytes_arrive(text, encoding, bytes_at_once):
    data = text.encode(encoding)
    lines = enumerate(io.StringIO(text, newline=None), 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stream, "BYTES_IN_A_BLOCK", bytes_at_once)
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        assert list(stream.typed_lines()) == [each for each in lines if each[1].strip(" \n")]


@pytest.mark.parametrize("options", ["", "--json", "--explain", "--all"])
@pytest.mark.parametrize("bad", ["1 1 2", "1 2 zebra", "1 " * LONGEST_LINE], ids=range(3))
def test_a_bad_line_is_named_after_the_answers_before_it(cli, options, bad):
    command = f"encode berlekamp --deck 8 --hand 3 {options}"
    alone = cli(f"{command} 0 1 2").out + cli(f"{command} 6 1 4").out
    played = cli(command, stdin=f"0 1 2\n\n6 1 4\n{bad}\n3 4 5\n".encode())
    assert (played.status, played.out) == (2, alone)
    assert "line 4: " in played.err


def test_a_line_that_cannot_be_played_is_named_before_a_later_one_that_cannot_be_read(cli):
    played = cli("decode berlekamp --deck 6 --hand 3", stdin=b"0 1\n1 0\nzebra\n")
    assert (played.status, played.out) == (2, "4\n")
    assert "line 2: no hand" in played.err


@pytest.mark.parametrize(
    ("name", "hands"),
    [("pigeonhole", ["KS 7S QH 8C 3D", "1 2 3 4 5"]), ("mulcahy", ["KS 7S QH 8C", "1 2 3 4"])],
)
def test_each_line_is_answered_before_the_next_is_sent(cli, name, hands):
    command = [sys.executable, "-m", "synth", "encode", name]
    answers = queue.SimpleQueue()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            for hand in hands * 2:
                print(hand, file=process.stdin, flush=True)
                threading.Thread(target=lambda: answers.put(process.stdout.readline())).start()
                assert answers.get(timeout=120) == cli(f"encode {name} {hand}").out
        finally:
            process.kill()
