"""A mistake in a CardGame gets a message and never a verdict, and honest rules are never refused."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import synth
from synth.rules.cards.drawn import CARD_NAME
from synth.strategies.cards import NAME, Conventions

BASE = """\
import collections, dataclasses, functools, random
from itertools import combinations, count, islice, permutations
import synth

class Cheney(synth.CardGame):
    hand = 3
    def moves(self, hand):
        return permutations(hand, 2)
    def answers(self, hand, row):
        return hand - set(row)

"""
FIRST_OWN_LINE = BASE.count("\n") + 1


def situations(expression):
    return f"def situations(self): return {expression}\n"


def moves(expression):
    return f"def moves(self, hand): return {expression}\n"


def sights(expression):
    return f"def sights(self, hand, row): return {expression}\n"


def answers(expression):
    return f"def answers(self, hand, row): return {expression}\n"


def rows_with(condition):
    return moves(f"[row for row in permutations(hand, 2) if {condition}]")


def write_game(body, heading="class Mine(Cheney):"):
    Path("mine.py").write_text(f"{BASE}{heading}\n{textwrap.indent(body, '    ')}")


NO_ORDER = "Write frozenset(cards)"
NO_NUMBER = "a card is no number"
NO_SIZE = "never told its deck size"
NO_VALUE = "a tuple or frozenset of values"
APART = "tell the cards of a suit apart"
ADD_EXTRA = "add the line `extra = 1`"
MORE_EXTRA = "`extra` is too small"
EXTRA = "extra = 1\n"
UNSTEADY = "draws at random"

MISTAKES = {
    "below 3": (answers("[card for card in hand if card < 3]"), "cannot be compared with 3"),
    "next rank": (answers("[card.rank + 1 for card in hand]"), "a rank is no number"),
    "an ace": (answers("[card for card in hand if card.rank == 'A']"), "a rank is no number"),
    "remainder": (answers("[card % 2 for card in hand]"), NO_NUMBER),
    "quotient": (answers("[card // 13 for card in hand]"), NO_NUMBER),
    "int": (answers("[int(card) for card in hand]"), NO_NUMBER),
    "as an index": (answers("['A23456789'[card] for card in hand]"), NO_NUMBER),
    "range": (answers("[i for card in hand for i in range(card)]"), NO_NUMBER),
    "sum": (answers("[sum(hand)]"), NO_NUMBER),
    "as a bit": (answers("[1 << card for card in hand]"), NO_NUMBER),
    "equals 0": (rows_with("row[0] != 0"), "never equals 0"),
    "in a range": (rows_with("row[0] not in range(4)"), "never equals 0"),
    "answer equals 1": (answers("[card for card in hand if card == 1]"), "never equals 1"),
    "rank": (answers("[card.rank for card in hand]"), "which can only be compared"),
    "as a pair": (answers("[suit for rank, suit in hand]"), "Write card.suit"),
    "marked": (moves("[setattr(card, 'suit', 1) for card in hand]"), "cannot be changed"),
    "self.deck": (situations("map(frozenset, combinations(range(self.deck), 3))"), NO_SIZE),
    "deck argument": ("def __init__(self, deck=5): self.deck = deck", NO_SIZE),
    "len": (situations("map(frozenset, combinations(range(len(self.cards)), 3))"), NO_SIZE),
    "own cards": (situations("map(frozenset, combinations(range(6), 3))"), "gives no card"),
    "cards[0]": (rows_with("row[0] != self.cards[0]"), "cannot be indexed"),
    "cards - hand": (moves("self.cards - hand"), "set(self.cards) - hand"),
    "a name": (rows_with("row[0] != 'KS'"), 'never equals "KS"'),
    "a name in words": (rows_with("'ace of spades' not in row"), "a card has no name"),
    "the deck": (moves("[(card,) for card in self.cards]"), ADD_EXTRA),
    "counts the deck": (moves("permutations(hand, 1 + (len(list(self.cards)) < 99))"), ADD_EXTRA),
    "first card": (EXTRA + rows_with("row[0] != next(iter(self.cards))"), APART),
    "first cards": (situations("[frozenset(islice(self.cards, 2))]"), APART),
    "enumerate": (
        EXTRA + answers("[i for i, card in enumerate(self.cards) if card in hand]"),
        APART,
    ),
    "two cards brought in": (EXTRA + moves("permutations(set(self.cards) - hand, 2)"), MORE_EXTRA),
    "the rest of the deck": (EXTRA + moves("[frozenset(self.cards) - hand]"), MORE_EXTRA),
    "counts the others": (EXTRA + rows_with("len(list(self.cards)) % 2"), MORE_EXTRA),
    "a suit must be left": (
        "suits = 2; " + EXTRA + rows_with("any(c.suit for c in set(self.cards) - hand)"),
        "depend on the size of the deck",
    ),
    "no hand of 4": (situations("map(frozenset, combinations(self.cards, 4))"), "`hand` is too"),
    "hands of 3 or 4": (
        situations("[frozenset(hand) for n in (3, 4) for hand in combinations(self.cards, n)]"),
        "`hand` = 3 is too small",
    ),
    "hands of 2 or 5": (
        situations("[frozenset(hand) for n in (2, 5) for hand in combinations(self.cards, n)]")
        + moves("permutations(hand, 1)"),
        "`hand` = 3 is too small",
    ),
    "hand as text": ("hand = '3'", "hand must be from 1"),
    "negative extra": ("extra = -1", "extra must be from 0"),
    "next(iter(hand))": (moves("permutations(hand - {next(iter(hand))})"), APART),
    "list(hand)[0]": (answers("[list(hand)[0]]"), APART),
    "tuple(hand)": (moves("[tuple(hand)[:2]]"), APART),
    "sorted tuples": (situations("combinations(self.cards, 3)"), NO_ORDER),
    "lists": (moves("[list(row) for row in permutations(hand, 2)]"), NO_VALUE),
    "sets": (situations("map(set, combinations(self.cards, 3))"), NO_VALUE),
    "cards in __init__": (
        "def __init__(self): self.all = list(self.cards)",
        "read it in situations",
    ),
    "random": (
        moves("random.Random(next(self.seeds)).sample(list(permutations(hand, 2)), 3)")
        + "seeds = count()",
        UNSTEADY,
    ),
    "one cache for all hands": (
        moves("self.memo.setdefault(len(hand), [*permutations(hand, 2)])") + "memo = {}",
        "kept from an earlier call",
    ),
    "look-alike": (
        moves("[*permutations(hand, 2), *((card, 0) for card in hand)]"),
        "a string or None",
    ),
}
for key in ("hash", "str", "id", "repr"):
    MISTAKES[f"sorted by {key}"] = (moves(f"[tuple(sorted(hand, key={key}))[:2]]"), APART)


@pytest.fixture(scope="module")
def honest_files(tmp_path_factory):
    """A folder with the standalone checker, and the evidence for a class `Mine` with no mistake."""
    folder = tmp_path_factory.mktemp("honest")
    (folder / "mine.py").write_text(f"{BASE}class Mine(Cheney): pass")
    rules = synth.load_game(f"{folder}/mine.py:Mine")
    synth.limit(rules, output=folder / "limit.json")
    synth.solve(rules.with_deck(5), output=folder / "table.json")
    command = [sys.executable, "-m", "synth", "checker", "-o", folder / "check.py"]
    subprocess.run(command, check=True, capture_output=True)
    return folder


def assert_is_refused(outcome, advice):
    assert (outcome.status, outcome.out) == (2, "")
    assert advice in outcome.err and "Traceback" not in outcome.err
    places = [f"mine.py, line {FIRST_OWN_LINE + offset}" for offset in range(3)]
    assert any(place in outcome.err for place in places), outcome.err


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_gets_its_line_and_advice(name, cli):
    body, advice = MISTAKES[name]
    write_game(body)
    assert_is_refused(cli("limit --game mine.py:Mine"), advice)


def test_a_class_without_a_hand_is_given_the_line_to_add(cli, honest_files):
    body = situations("map(frozenset, combinations(self.cards, 3))")
    write_game(body + moves("[hand]") + answers("[hand]"), heading="class Mine(synth.CardGame):")
    assert_is_refused(cli("limit --game mine.py:Mine"), "Add the line `hand = N`")
    said = run_checker(honest_files).stderr
    assert f"mine.py, line {FIRST_OWN_LINE}: " in said and "Add the line `hand = N`" in said


def test_every_name_that_the_commands_read_is_known_as_a_name():
    typed = ["K♠", "♥10", "td", "The Queen of Hearts", "spades 7", "\U0001f0a1"]
    for name in [*Conventions().pack, *typed]:
        assert NAME.fullmatch(name.upper()) and CARD_NAME.fullmatch(name)
    assert not any(map(CARD_NAME.fullmatch, ["joker", "down", "S", "K", "x"]))


ONE_FOR_EACH_TEST = ["next rank", "equals 0", "own cards", "tuple(hand)", "the rest of the deck"]
"""Mistakes that are each found in a different way."""


@pytest.mark.parametrize("name", [*ONE_FOR_EACH_TEST, "lists", "look-alike", "cards in __init__"])
def test_no_other_command_gives_a_verdict_either(name, cli, honest_files):
    body, advice = MISTAKES[name]
    write_game(body)
    for command in ("prove --deck 9", "solve --deck 5"):
        assert_is_refused(cli(f"{command} --game mine.py:Mine"), advice)
    for evidence in ("limit.json", "table.json"):
        assert_is_refused(cli("verify --game mine.py:Mine", honest_files / evidence), advice)


def run_checker(folder):
    command = [sys.executable, "-I", "-S", folder / "check.py", folder / "limit.json"]
    return subprocess.run([*command, "--game", "mine.py:Mine"], capture_output=True, text=True)


@pytest.mark.parametrize("name", ONE_FOR_EACH_TEST)
def test_the_standalone_checker_refuses_a_mistake(name, cli, honest_files):
    body, advice = MISTAKES[name]
    write_game(body)
    checked = run_checker(honest_files)
    assert (checked.returncode, checked.stdout) == (2, "")
    assert advice in checked.stderr


def test_the_standalone_checker_names_the_line_that_raised(cli, honest_files):
    write_game(MISTAKES["remainder"][0])
    assert f"mine.py, line {FIRST_OWN_LINE + 1}: " in run_checker(honest_files).stderr


def test_a_plain_game_that_wants_cards_is_told_which_class_has_them(cli):
    body = situations("self.cards") + moves("[hand]") + answers("[hand]")
    write_game(body, heading="class Mine(synth.Game):")
    assert_is_refused(cli("solve --game mine.py:Mine"), "subclass synth.CardGame")


def test_a_rule_that_never_returns_ends_as_unknown(cli):
    write_game("def moves(self, hand):\n    while True: pass")
    outcome = cli("prove --game mine.py:Mine --deck 9 --time-limit 0.2 --json")
    assert outcome.json["verdict"] == "unknown"


def test_a_rule_that_gives_values_without_end_is_named(cli):
    write_game(moves("(('mark', number) for number in count())"))
    assert_is_refused(cli("prove --game mine.py:Mine --deck 9"), "or never ends")


WITH_A_MARKER = "[(*row[:i], {}, *row[i:]) for row in permutations(hand, 2) for i in range(3)]"
HONEST = {
    "eager": (situations("[frozenset(hand) for hand in combinations(list(self.cards), 3)]"), 8),
    "generator": ("def moves(self, hand): yield from permutations(hand, 2)", 8),
    "rest of the deck": (
        EXTRA + answers("set(self.cards) - (set(self.cards) - hand) - set(row)"),
        8,
    ),
    "in self.cards": (EXTRA + answers("[c for c in hand - set(row) if c in self.cards]"), 8),
    "a cache beside extra": (
        "suits = 2; " + EXTRA + "@functools.cache\n" + moves("list(permutations(hand, 2))"),
        8,
    ),
    "a lazy cache": (moves("vars(self).setdefault('memo', [*permutations(hand, 2)])"), 8),
    "unpacked cards": ("def situations(self): a, b, c = self.cards; yield frozenset([a, b, c])", 8),
    "a marker like a name": (
        moves(WITH_A_MARKER.format("'KS'")) + answers("hand - {c for c in row if c != 'KS'}"),
        20,
    ),
    "the only card": (answers("[next(iter(hand - set(row)))]"), 8),
    "named tuple": (
        "Row = collections.namedtuple('Row', 'left right')\n"
        + moves("map(self.Row._make, permutations(hand, 2))")
        + answers("hand - {row.left, row.right}"),
        8,
    ),
    "cached moves": ("@functools.cache\n" + moves("list(permutations(hand, 2))"), 8),
    "cached situations": ("@functools.cache\n" + situations("list(super().situations())"), 8),
    "own cache": ("memo = {}\n" + moves("self.memo.setdefault(hand, [*permutations(hand, 2)])"), 8),
    "printing": (moves("print('thinking') or permutations(hand, 2)"), 8),
    "None": (moves(WITH_A_MARKER.format("None")), 20),
    "a string": (moves(WITH_A_MARKER.format("'down'")), 20),
    "-1": (moves(WITH_A_MARKER.format("-1")) + sights("[row] if -1 in row else []"), 20),
    "tagged suit": (
        "suits = 2\n" + sights("[(*row, ('suit', c.suit)) for c in hand - set(row)]"),
        13,
    ),
    "bare suit": (
        "suits = 2\n"
        + sights("[(*row, card.suit) for card in hand - set(row)]")
        + answers("[card for card in hand if card not in row]"),
        13,
    ),
    "several sizes": (
        situations("[frozenset(hand) for n in (2, 3) for hand in combinations(self.cards, n)]")
        + moves("permutations(hand, len(hand) - 1)"),
        3,
    ),
}


def assert_has_the_limit(cli, limit):
    assert cli("limit --game mine.py:Mine --json").json["max_deck"] == limit
    assert cli("solve --game mine.py:Mine --deck 3 -o table.json").status == 0
    assert cli("verify table.json --game mine.py:Mine --json").json["valid"]


@pytest.mark.parametrize("name", HONEST)
def test_honest_rules_in_any_style_are_decided(name, cli):
    body, limit = HONEST[name]
    write_game(body)
    assert_has_the_limit(cli, limit)


def test_rules_that_sift_their_cards_are_decided_on_a_giant_deck(cli):
    rows = "{row[:2] for row in permutations(self.cards, 3) if hand.issuperset(row)}"
    write_game(EXTRA + moves(rows))
    assert cli("prove --game mine.py:Mine --deck 100000 --json").json["verdict"] == "impossible"


@pytest.mark.parametrize("options", ["", "frozen=True", "slots=True"])
def test_a_game_may_be_a_dataclass(options, cli):
    heading = f"@dataclasses.dataclass({options})\nclass Mine(Cheney):"
    write_game("shown: int = 2\n" + moves("permutations(hand, self.shown)"), heading)
    assert_has_the_limit(cli, 8)
