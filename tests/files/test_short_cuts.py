"""The quick ways to read a .csv table and to count a rule's loads, held against the slow ways."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import synth
from synth import Trick
from synth.errors import SynthError
from synth.files import csv_table
from synth.files.card_words import read_words
from synth.files.notation import Notation
from synth.model.dealing import Dealer
from synth.model.hiding_rules.arithmetic import classes, completions
from synth.model.hiding_rules.rule import HidingRule, HidingRuleText
from synth.model.orders import shape_of
from synth.rules.hands import Situation
from synth.runtime.watch import Watch
from synth.search.capacities import searched_capacities
from synth.search.hiding_rules.loads import MOST_REPORTED, load_terms, most_overloaded

TRICKS = [
    Trick(6, 3),
    Trick(6, 4, hidden=2),
    Trick(6, 4, copies=3),
    Trick(6, 3, rotations=2, guesses=2),
    Trick(6, 4, layout="circle", copies=2),
    Trick(6, 3, layout="inline"),
    Trick(6, 4, swaps=1),
]


@given(st.sampled_from(TRICKS), st.integers(0, 10**6))
def test_dealing_blocks_is_dealing_each_row_in_turn(trick, seed):
    random = np.random.default_rng(seed)
    # Some rows are faulty: they repeat a card, leave the deck, or hide what they do not hold.
    hands = random.integers(-1, 4, (trick.hand, 40))
    hidden = random.integers(-1, 4, (trick.hidden, 40))
    dealer = Dealer(searched_capacities(trick, Watch()))
    blocks = [dealer.deal(hands[:, rows], hidden[:, rows]) for rows in np.split(np.arange(40), [9])]

    loads = Counter()
    orders = []
    for hand, hide in zip(hands.T.tolist(), hidden.T.tolist(), strict=True):
        for card in hide:
            hand.remove(card if card in hand else hand[0])
        shown = tuple(sorted(hand))
        number = loads[shown] % dealer.capacities.at_least(shape_of(shown))
        orders.append(dealer.moves.order(shown, number))
        loads[shown] += 1
    assert np.array_equal(np.concatenate(blocks, axis=2).T, orders)
    sets = [(s, load, dealer.capacities.at_most(shape_of(s))) for s, load in loads.items()]
    overloads = [(shown, load, capacity) for shown, load, capacity in sets if load > capacity]
    assert dealer.first_overload() == next(iter(overloads), None)


WORDS = ["7", "10", "3.0", "_", "7/1", "7S", "10h/2", "♠8", "♠", "S", "of", "JOKER", "red", "\0"]
WORDS += ["pick=3", "secret=1", "7♠8♠", "9" * 30, "'7'", "-1", ""]


@settings(max_examples=400)
@given(st.data(), st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), st.booleans())
def test_cells_that_are_read_as_words_mean_what_the_parser_says(data, words, jokers):
    notation = Notation(52, jokers=jokers)
    gaps = st.sampled_from([" ", ", ", ";", "] [", ""])
    cell = st.tuples(st.sampled_from(words), gaps, st.sampled_from(words)).map("".join)
    cells = data.draw(st.lists(cell, min_size=1, max_size=3))
    if read := read_words(cells, 2, notation):
        typed = [notation.parse(cell) for cell in cells]
        cards = [[-1 if card is None else card for card in each.cards] for each in typed]
        assert read[0].T.tolist() == cards
        assert read[1].T.tolist() == [each.turns for each in typed]


LAYOUTS = {
    "hidden only": ("hand,hide", "{0} {1} {2},{hide}"),
    "another order": ("hide;hand", "{hide};{2} {0} {1}"),
    "quoted lists": ("hand,hide", '"[{0}, {1}, {2}]","[{hide}]"'),
    "a note": ("hand, show, note, hide", '{0} {1} {2}, {3} {4}, "a, b", {hide}'),
}


def lines_of_a_table(layout, named):
    header, template = LAYOUTS[layout]
    spell = Notation(8, named=named).card
    rule = HidingRule(Trick(8, 3), HidingRuleText("sum", [1, 2, 3]))
    lines = [header]
    for hand in combinations(range(8), 3):
        show = [card for card, _ in rule.move_in(Situation(hand))]
        (hide,) = set(hand) - set(show)
        lines.append(template.format(*map(spell, [*hand, *show]), hide=spell(hide)))
    return lines


def outcome_of(path):
    try:
        result = synth.verify(path, Trick(8, 3))
    except SynthError as error:
        return str(error)
    return result.valid, result.counterexample


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_regular_table_is_not_parsed_line_by_line(layout, named, tmp_path, monkeypatch):
    path = tmp_path / "t.csv"
    path.write_text("\n".join(lines_of_a_table(layout, named)) + "\n")
    monkeypatch.setattr(csv_table._RowReader, "_parsed_block", None)
    assert outcome_of(path) == (True, None)


@pytest.mark.parametrize(
    "extra",
    ["", ",,,", "{}", "{},9", "{} x", '"{}', '"\n",{}', "9" * 70_000],
    ids=lambda extra: extra[:9],
)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_stray_line_has_the_effect_that_the_parser_gives_it(layout, extra, tmp_path, monkeypatch):
    lines = lines_of_a_table(layout, named=False)
    lines.insert(40, extra.format(lines[3]))
    path = tmp_path / "t.csv"
    path.write_text("\n".join(lines) + "\n")
    monkeypatch.setattr(csv_table, "CHARACTERS_AT_ONCE", 100)
    quickly = outcome_of(path)
    for short_cut in ("_plain_block", "_regular_block", "_read_at_once"):
        monkeypatch.setattr(csv_table._RowReader, short_cut, lambda *_: None)
    assert quickly == outcome_of(path)


@given(st.integers(2, 5), st.integers(0, 7), st.integers(0, 4), st.integers(0, 10**6))
def test_the_most_overloaded_sets_are_those_of_playing_every_hand(size, spare, room, seed):
    trick = Trick(size + spare, size)
    places = np.random.default_rng(seed).integers(1, size + 1, size**2).tolist()
    rule = HidingRule(trick, HidingRuleText("gaps", places))
    loads = Counter()
    for hand in combinations(range(trick.deck), size):
        place = rule.hidden_place(hand)
        loads[hand[:place] + hand[place + 1 :]] += 1
    worst_first = sorted(loads, key=lambda shown: (-loads[shown], shown[::-1]))
    expected = [list(shown) for shown in worst_first if loads[shown] > room][:MOST_REPORTED]
    assert most_overloaded(rule, room, Watch()).T.tolist() == expected


@given(st.sampled_from(["sum", "gaps"]), st.integers(2, 6), st.integers(6, 60), st.randoms())
def test_the_terms_of_a_load_count_every_unshown_card(family, size, deck, random):
    class_count = size**2 if family == "gaps" else random.randint(1, size + 1)
    shown = np.sort(random.sample(range(deck), size - 1))
    _, places, hands = completions(shown, deck)
    expected = np.zeros((class_count, size), int)
    np.add.at(expected, (classes(family, class_count, deck, hands), places), 1)
    (terms,) = load_terms(Trick(deck, size), family, class_count, shown[:, None])
    assert np.array_equal(terms, expected)
