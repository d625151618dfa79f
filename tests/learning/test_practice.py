"""What `practice` writes. test_practice_page.py uses the page in browsers."""

import html
import re
from pathlib import Path

import pytest
from practice_page import data_of

import synth
from synth.model.trick_words import HOW_THEY_LIE
from synth.rules.variants.layout import LAYOUTS


def test_the_page_stands_alone_and_its_deals_are_right(cli):
    cli("solve --deck 8 --hand 3 -o", "<b>.json")
    assert cli("practice <b>.json -o p.html --hands 20").status == 0
    page = Path("p.html").read_text()
    assert "<b>" not in page and not re.search(r"https?:|src=", page)
    for deal in data_of("p.html")["deals"]:
        (correction,) = deal["corrections"]
        show = [card for card, _ in correction["display"]]
        assert deal["right"] == [correction["display"]]
        assert synth.encode("<b>.json", deal["hand"]).show == tuple(show)
        assert sorted(show + deal["answers"][0][0]) == sorted(deal["hand"])
    assert "reaches only" in cli("practice median -o p.html").err


def sections_of_crib(path):
    """Return the paragraphs or entries under each heading of a page's crib."""
    sections = {}
    for heading, body in re.findall(r"<h3>(.*?)</h3>(.*?)</section>", Path(path).read_text()):
        texts = re.findall(r"<(?:p|li)>(.*?)</", body)
        sections[html.unescape(heading)] = list(map(html.unescape, texts))
    return sections


def test_the_crib_of_a_table_is_enough_to_perform_from(cli):
    cli("solve --deck 8 --hand 4 --secret 3 -o t.json")
    cli("practice t.json -o p.html --hands 1")
    crib = sections_of_crib("p.html")
    assert list(crib)[:4] == ["The trick", "Words", "Assistant", "Magician"]
    assert list(crib)[-1] == "A worked hand" and all(crib.values())
    answers = dict(entry.split(": ") for entry in crib["The magician's table"])
    assert len(answers) == 210 and len(crib["The assistant's table"]) == 70
    for entry in crib["The assistant's table"]:
        hand, displays = entry.split(": ")
        for secret, display in enumerate(displays.split(" | ")):
            (hidden,) = set(hand.split()) - set(display.split())
            assert answers[display] == f"{hidden} ({secret})"


@pytest.mark.parametrize(
    "options",
    [
        "--deck 6 --hand 4 --layout circle",
        "--deck 6 --hand 5 --swaps 1",
        "--deck 6 --hand 3 --rotations 2 --chooser audience",
        "--deck 7 --hand 3 --layout inline",
    ],
)
def test_the_working_of_a_table_quotes_the_magicians_entry(cli, options):
    cli(f"solve {options} -o t.json")
    cli("practice t.json -o p.html --hands 20")
    entries = sections_of_crib("p.html")["The magician's table"]
    for deal in data_of("p.html")["deals"]:
        (working,) = deal["magician"]
        display, named = re.fullmatch(r"The display is (.*)\. .* name (.*)\.", working).groups()
        assert f"{display}: {named}" in entries
        assert [int(named)] == deal["answers"][0][0]


def test_the_crib_of_a_face_down_table_says_which_card_to_hide(cli):
    cli("solve --deck 9 --hand 3 --face-down -o t.json")
    assert cli("practice t.json -o p.html").status == 0
    crib = sections_of_crib("p.html")
    answers = dict(entry.split(": ") for entry in crib["The magician's table"])
    assert any("_" in display for display in answers)
    for entry in crib["The assistant's table"]:
        hand, display, hidden = re.fullmatch(r"(.*): (.*) \(hide (.*)\)", entry).groups()
        assert answers[display] == hidden and hidden in hand.split()


def test_a_table_of_some_hundred_rows_is_listed(cli):
    cli("solve --deck 11 --hand 4 --layout circle -o t.json")
    assert "too long" not in cli("practice t.json -o p.html --hands 1").out
    crib = sections_of_crib("p.html")
    assert "The assistant's table" in crib and "The magician's table" in crib


def test_a_table_too_long_to_list_comes_with_the_command_that_finds_a_rule(cli):
    cli("solve --deck 22 --hand 4 -o t.json")
    said = cli("practice t.json -o p.html --hands 1").out
    crib = sections_of_crib("p.html")
    assert list(crib) == ["The trick", "Words", "Assistant", "Magician", "A worked hand"]
    assert "too long to list" in said and "too long to list" in crib["Assistant"][0]
    command = re.search(r"synth (rules .*?\.json)", said)[1]
    assert cli(command).status == 0


def test_every_layout_can_be_described():
    assert set(HOW_THEY_LIE) == set(LAYOUTS)
