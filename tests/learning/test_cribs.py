"""Every strategy's crib is enough to perform from, and its working shows true sums."""

import json
import re
from itertools import combinations
from random import Random

import pytest

import synth
from synth import Conventions, SynthError, Trick
from synth.files.notation import Notation
from synth.rules.hands import Display, Situation
from synth.strategies import CONSTRUCTIONS

STRATEGIES = [
    ("pigeonhole", Trick(52, 5)),
    ("pigeonhole", Trick(6, 3)),
    ("pigeonhole", Trick(1446, 7)),
    ("berlekamp", Trick(52, 5)),
    ("berlekamp", Trick(725, 6)),
    ("berlekamp", Trick(14, 5, hidden=2)),
    ("berlekamp", Trick(52, 5, secret=2)),
    ("berlekamp", Trick(52, 4, rotations=2)),
    ("berlekamp", Trick(34, 5, layout="circle")),
    ("berlekamp", Trick(19, 5, layout="necklace")),
    ("berlekamp", Trick(27, 4, layout="inline")),
    ("berlekamp", Trick(14, 3, guesses=2)),
    ("gap", Trick(52, 5)),
    ("median", Trick(28, 5)),
    ("extreme", Trick(9, 4)),
    ("mulcahy", Trick(52, 4, face_down=True)),
    ("mulcahy", Trick(197, 5, face_down=True)),
    ("mulcahy", Trick(54, 3, rotations=2, face_down=True)),
]
DEFINITIONS = {
    "value": "Each card has a value",
    "quotient": "Dividing gives a whole quotient",
    "order": "An order is a way",
    "candidate": "The candidates of some cards are",
    "suit": "A suit is a circle",
    "step": "A step ",
    "pattern": "A pattern ",
    "key": "The key is",
    "spare": "A spare card is",
    "base": "its base",
    "turn number": "To read the turn number",
    "gap": "The gap after a place is",
}


def speller(trick):
    conventions = Conventions()
    return Notation.of(trick, conventions, named=bool(conventions.names(trick.deck))).cards


def crib_of(source, trick=None):
    strategy = synth.load(source, trick)
    return strategy.crib_sections(speller(strategy.trick))


def table_in(crib, title):
    """Return each table whose title starts so, as a dict of its entries."""
    tables = [table for table in crib.tables if table.title.startswith(title)]
    return [dict(entry.split(" = ") for entry in table.entries) for table in tables]


def require_true_sums(text):
    sums = re.findall(r"(\d+(?: (?:[-+*]|mod) \d+)*) = (\d+(?: [-+*] \d+)*)", text)
    for left, right in sums:
        assert eval(left.replace("mod", "%")) == eval(right), text


def require_complete(crib):
    assert "hides" in crib.trick[0] and "magician" in crib.trick[0]
    assert len(crib.assistant) >= 2 and len(crib.magician) >= 2
    steps = " ".join([*crib.assistant, *crib.magician]).replace("the steps below", "")
    words = " ".join(crib.words)
    for word, definition in DEFINITIONS.items():
        if re.search(rf"\b{word}s?\b", steps):
            assert definition in words, word
    for_assistant, for_magician = crib.example
    assert for_assistant.startswith("The assistant gets")
    assert for_magician.startswith("The magician sees")
    require_true_sums(for_assistant + for_magician)


def test_every_construction_is_among_the_strategies():
    assert {name for name, _ in STRATEGIES} == set(CONSTRUCTIONS)


@pytest.mark.parametrize(("name", "trick"), STRATEGIES, ids=str)
def test_a_crib_has_the_trick_its_words_both_roles_and_a_worked_hand(name, trick):
    require_complete(crib_of(name, trick))
    lines = synth.load(name, trick).crib(speller(trick))
    assert lines[0] == "The trick:" and lines[-3] == "Example:"


def test_the_crib_of_a_rule_on_gaps_is_complete(tmp_path):
    rule = {"family": "gaps", "places": [3, 2, 3, 3, 1, 1, 4, 3, *[1] * 8]}
    saved = {"format": "synth-strategy", "version": 1, "trick": {"deck": 16, "hand": 4}}
    (tmp_path / "r.json").write_text(json.dumps(saved | {"rule": rule}))
    require_complete(crib_of(tmp_path / "r.json"))


def test_the_crib_for_an_audiences_pick_is_complete(tmp_path):
    synth.rules(6, hidden=2, chooser="audience", output=tmp_path / "r.json")
    require_complete(crib_of(tmp_path / "r.json"))


@pytest.mark.parametrize(("name", "trick"), STRATEGIES, ids=str)
def test_every_working_has_true_sums_and_ends_in_the_answer(name, trick):
    strategy = synth.load(name, trick)
    spell = speller(trick)
    random = Random(0)
    for _ in range(20):
        hand = tuple(sorted(random.sample(range(trick.deck), trick.hand)))
        situation = Situation(hand, secret=random.randrange(trick.secret))
        row = strategy.row_for(situation)
        display = Display(row.show, row.turns)
        for_assistant = strategy.working(situation, spell)
        for_magician = strategy.working(display, spell)
        require_true_sums(" ".join(for_assistant + for_magician))
        assert spell(*display) in for_assistant[-1]
        assert any(spell(row.hide) in line for line in for_magician[1:])


def some_named_hands(size):
    random = Random(0)
    pack = Conventions().pack
    return [random.sample(pack, size) for _ in range(100)]


def test_a_learner_who_follows_berlekamps_crib_is_right():
    crib = crib_of("berlekamp", Trick(52, 5))
    (values,) = table_in(crib, "Values")
    (orders,) = table_in(crib, "Orders")
    assert crib.assistant[0] == "Sort the hand, lowest first."
    for dealt in [["8D", "2S", "8H", "6H", "QD"], *some_named_hands(5)]:
        hand = sorted(int(values[card]) for card in dealt)
        passed = sum(hand) % 5
        hidden = hand.pop(passed)
        heights = orders[str((hidden - passed) // 5)].split()
        laid = tuple(hand[int(height) - 1] for height in heights)
        assert synth.encode("berlekamp", dealt).show == laid


def test_a_learner_who_follows_mulcahys_crib_names_the_card():
    trick = Trick(52, 4, face_down=True)
    crib = crib_of("mulcahy", trick)
    strategy = synth.load("mulcahy", trick)
    (bases,) = table_in(crib, "Pattern")
    (values,) = table_in(crib, "Values")
    suits = [list(suit) for suit in table_in(crib, "Suit")]
    assert "AC is the spare card." in " ".join(crib.words)
    assert crib.magician[0].startswith("If all the cards are face down, name the spare card.")
    for dealt in some_named_hands(4):
        row = strategy.row_for(Situation(tuple(sorted(int(values[card]) for card in dealt))))
        seen = speller(trick)(row.show).split()
        named = "AC"
        if seen != ["_"] * 3:
            key, *others = [card for card in seen if card != "_"]
            pattern = " ".join("down" if card == "_" else "up" for card in seen)
            is_falling = len(others) == 2 and int(values[others[0]]) > int(values[others[1]])
            (suit,) = [suit for suit in suits if key in suit]
            named = suit[(suit.index(key) + int(bases[pattern]) + is_falling) % len(suit)]
        assert named == speller(trick)(row.hide)


def test_cheneys_crib_defines_its_letters():
    words = " ".join(crib_of("pigeonhole", Trick(52, 5)).words)
    assert "L for the lowest, M for the middle, H for the highest" in words


def test_two_hidden_cards_are_split_by_a_division_and_their_sums_are_shown(cli):
    crib = crib_of("berlekamp", Trick(14, 5, hidden=2))
    assert (
        "Divide the number passed by 3: the quotient is d1. The remainder is d2." in crib.magician
    )
    working = cli("decode berlekamp 5S 10S JS --deck 14 --hidden 2 --suits S --explain").out
    assert "The values of 5S 10S JS add up to 4 + 9 + 10 = 23" in working


def test_the_working_of_berlekamp_sorts_the_hand_first(cli):
    lines = cli("encode berlekamp 8D 2S 8H 6H QD --explain").out.splitlines()
    assert lines[0] == "Sorted, the hand is 2S 6H 8D 8H QD (values 7, 22, 29, 30, 45)."
    assert lines[2].endswith("hide the next: 8H (value 30).")


def test_mulcahys_spare_card_is_never_shown(cli):
    assert cli("encode mulcahy AC 2H 7D 9S --all").out == "_ _ _\n"
    assert "AC is a spare card" in cli("encode mulcahy AC 2H 7D 9S --explain").out
    for flag in ["", "--explain"]:
        outcome = cli(f"decode mulcahy _ AC _ {flag}")
        assert outcome.status == 2 and "it shows a spare card" in outcome.err


@pytest.mark.parametrize(("rotations", "spares"), [(1, 1), (2, 4)])
def test_no_right_display_of_mulcahy_shows_a_spare_card(rotations, spares):
    strategy = synth.load("mulcahy", Trick(12, 3, rotations=rotations, face_down=True))
    for hand in combinations(range(12), 3):
        displays = strategy.displays_for(Situation(hand))
        assert displays
        assert not {card for show, _ in displays for card in show} & set(range(spares))
    with pytest.raises(SynthError, match="spare card"):
        strategy.guesses(Display((spares - 1, 11), displays[0].turns))


def test_the_working_can_lead_to_either_pair_of_a_hand():
    trick = Trick(52, 5)
    strategy = synth.load("pigeonhole", trick)
    situation = Situation((5, 22, 29, 30, 40))  # 2D 6H 8D 8H JC
    hidden = set()
    for display in strategy.displays_for(situation):
        working = strategy.working(situation, speller(trick), display)
        assert speller(trick)(*display) in working[-1]
        hidden.update(re.findall(r"Hide (\w+);", " ".join(working)))
    assert hidden == {"8D", "8H"}
