"""The practice page in real browsers. Each is skipped unless it and its driver are installed."""

from functools import cache
from itertools import product
from unittest.mock import patch

import pytest
from practice_page import (
    DESKTOP,
    OFFLINE_SELENIUM,
    PAPERS,
    PHONE,
    Page,
    start_chromium,
    start_firefox,
)
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

import synth
from synth import SynthError, Trick
from synth.files.notation import Notation
from synth.learning.deals import Dealer
from synth.rules.hands import Situation
from synth.strategies.cards import Conventions

CONSTRUCTIONS = {
    "cheney": ("pigeonhole", Trick(52, 5)),
    "berlekamp": ("berlekamp", Trick(52, 5)),
    "two hidden": ("berlekamp", Trick(14, 5, 2)),
    "coin": ("berlekamp", Trick(52, 5, secret=2)),
    "mulcahy": ("mulcahy", Trick(52, 5, face_down=True)),
    "rotations": ("mulcahy", Trick(54, 3, rotations=2, face_down=True)),
}
TABLES = {
    "circle": Trick(6, 4, layout="circle"),
    "pick": Trick(7, 4, chooser="audience"),
    "copies": Trick(4, 5, hidden=2, copies=2),
    "210 rows": Trick(8, 4, secret=3),
}
# 6H 8D JC 2D 8H, in which either the hearts or the diamonds can be the pair.
TWO_PAIRS = [22, 29, 40, 5, 30]


@pytest.fixture(scope="module", params=[start_chromium, start_firefox], ids=["chromium", "firefox"])
def browser(request):
    with patch.dict("os.environ", OFFLINE_SELENIUM):
        driver = request.param()
    with driver:
        driver.set_window_size(*DESKTOP)
        yield driver


@pytest.fixture(scope="module")
def path_of(tmp_path_factory):
    """Return a function that writes the page of a name, with one deal."""
    folder = tmp_path_factory.mktemp("pages")

    @cache
    def write(name):
        page = folder / f"{name.replace(' ', '-')}.html"
        if name in TABLES:
            synth.solve(TABLES[name], output=folder / "table.json")
            synth.practice(folder / "table.json", page, hands=1)
        else:
            construction, trick = CONSTRUCTIONS[name]
            synth.practice(construction, page, trick, hands=1)
        return page

    return write


@pytest.fixture
def visit(browser, path_of):
    yield lambda name, *how: Page(browser, path_of(name), *how)
    assert browser.execute_script("return window.errors") == []


def answer_of(page):
    return page.names(page.deal["answers"][0][0])


def wrong_cards(page):
    """Return as many cards as are hidden, from those on the table."""
    shown = [card for card, _ in page.deal["sight"] if card >= 0]
    return page.names(shown[: page.data["hidden"]])


@pytest.mark.parametrize("name", ["cheney", "two hidden", "rotations", "circle", "pick"])
def test_both_roles_can_be_played_from_the_keyboard(visit, name):
    page = visit(name)
    keys = page.keys_for(page.deal["right"][-1])
    assert page.press(keys[0], Keys.BACKSPACE, *keys, Keys.ENTER) == "Right."
    page.find("#as-magician").send_keys(Keys.SPACE)
    assert page.press(answer_of(page).lower(), Keys.ENTER) == "Right."
    page.wait(1)
    feedback = page.press(Keys.ENTER, wrong_cards(page), Keys.ENTER)
    assert feedback.startswith(f"No. The answer is {answer_of(page)}.")
    assert page.deal["magician"][-1] in feedback
    assert page.text("#score").startswith("1 of 2 right")


def test_a_circle_is_right_from_any_card_but_not_backwards(visit):
    page = visit("circle")
    own = page.deal["corrections"][0]["display"]
    assert page.press(*page.keys_for(own[1:] + own[:1]), Keys.ENTER) == "Right."
    page.tap("#next")
    assert page.press(*page.keys_for(own[::-1]), Keys.ENTER).startswith("No.")
    page.tap("#as-magician")
    assert "circle" in page.text("#task")


def test_a_wrong_turn_is_a_miss(visit):
    page = visit("rotations")
    keys = page.keys_for(page.deal["corrections"][0]["display"])
    assert page.press(*keys, "t", Keys.ENTER).startswith("No. The answer is")


def test_the_pick_is_marked_and_cannot_be_laid(visit):
    page = visit("pick")
    (pick,) = page.deal["pick"]
    assert f"The audience hides the card {pick}." in page.text("#task")
    assert page.find(".picked").get_attribute("aria-label") == str(pick)
    assert page.press(*page.keys_for([(pick, 0)]), Keys.ENTER) == "Lay out 3 more cards."


def test_ranks_without_a_suit_are_not_read_as_numbered_cards(browser, tmp_path):
    synth.practice(
        "berlekamp",
        tmp_path / "p.html",
        Trick(13, 5, 2),
        hands=1,
        conventions=Conventions(suits="S"),
    )
    page = Page(browser, tmp_path / "p.html", "magician")
    assert page.press("10 6", Keys.ENTER).startswith("10 needs a suit.")
    assert page.press(*[Keys.BACKSPACE] * 4, answer_of(page), Keys.ENTER) == "Right."


@pytest.mark.parametrize("screen", [DESKTOP, PHONE])
def test_the_verdict_comes_into_view_after_a_look_at_the_tables(visit, screen):
    page = visit("cheney", "magician", screen)
    page.press(wrong_cards(page))
    page.run("window.scrollTo(0, document.body.scrollHeight)")
    assert page.press(Keys.ENTER).startswith("No.")
    [box] = page.boxes("#feedback")
    assert 0 <= box["top"] < page.run("return window.innerHeight")


def test_the_panel_defines_what_its_steps_use(visit):
    words = visit("cheney").text("#drill .words")
    assert "lowest" in words and "key" in words


def test_a_second_tap_on_check_leaves_the_verdict(visit):
    page = visit("cheney", "magician")
    page.press(wrong_cards(page))
    page.tap("#check", times=2)
    assert page.deal["magician"][-1] in page.text("#feedback")
    assert page.text("#score").startswith("0 of 1 ")
    page.tap("#next", times=2)
    assert page.text("#feedback") == page.value("#typed") == ""


def test_holding_enter_leaves_the_verdict(visit):
    page = visit("cheney", "magician")
    verdict = page.press(wrong_cards(page), Keys.ENTER * 10)
    assert verdict.startswith("No.")
    page.wait(5)
    page.run("""
        const held = { key: "Enter", repeat: true, bubbles: true };
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", held));
    """)
    assert page.text("#feedback") == verdict
    assert page.press(Keys.ENTER * 10) == "Name one card."
    assert page.text("#score").startswith("0 of 1 ")


@pytest.mark.parametrize("role", ["assistant", "magician"])
def test_space_scrolls(visit, role):
    page = visit("cheney", role)
    page.tap("#undo")
    assert page.press(Keys.SPACE) == ""
    WebDriverWait(page.browser, 30, 0.02).until(lambda _: page.run("return scrollY") > 0)
    assert page.text("#score") == ""


def test_an_unfinished_answer_gets_a_prompt_and_no_score(visit):
    page = visit("two hidden")
    assert page.press(Keys.ENTER) == "Lay out 3 more cards."
    assert page.press("12", Keys.ENTER) == "Lay out 1 more card."
    assert page.text("#score") == ""
    page.tap("#as-magician")
    assert page.press(Keys.ENTER) == "Name 2 cards."
    assert page.press("3", Keys.ENTER) == "Name 2 cards."
    assert page.press(" 3", Keys.ENTER) == "3 is named too often."
    assert page.press("3", Keys.ENTER) == "33 is not in this deck. Type a number from 0 to 13."
    assert page.text("#score") == ""


def test_typing_goes_on_after_undo_by_keyboard(visit):
    page = visit("two hidden", "magician")
    page.press("3 4", Keys.TAB, Keys.ENTER, "5")
    assert page.value("#typed") == "3 5"


def test_a_second_tap_takes_a_card_back_unless_it_has_a_copy(visit):
    page = visit("two hidden", "magician")
    page.tap_in_deck(3)
    page.tap_in_deck(12, times=2)
    assert page.value("#typed") == "3"
    page = visit("copies", "magician")
    page.tap_in_deck(1, times=2)
    assert page.value("#typed") == "1 1"
    page.tap_in_deck(1)
    assert page.value("#typed") == ""


def test_a_judged_answer_is_locked_and_the_next_starts_empty(visit):
    page = visit("coin", "magician")
    assert page.press(answer_of(page), Keys.ENTER) == "Give the secret, from 0 to 1."
    assert page.press(Keys.TAB, str(page.deal["secret"]), Keys.ENTER) == "Right."
    page.tap("#typed")
    page.press(Keys.BACKSPACE, "x")
    page.tap_in_deck(0)
    page.tap("#undo")
    assert page.value("#typed") == answer_of(page)
    assert not page.find("#secret").is_enabled()
    page.tap("#next")
    assert page.value("#typed") == page.value("#secret") == ""
    assert page.press(f"{answer_of(page)} secret={page.deal['secret']}", Keys.ENTER) == "Right."


def test_a_card_in_words_is_read_and_anything_else_gets_a_hint(visit):
    page = visit("cheney", "magician")
    hint = "Type a card as AC, or as “A of clubs”."
    assert page.press("7", Keys.ENTER) == f"7 needs a suit. {hint}"
    assert page.press(Keys.BACKSPACE, "<b>x", Keys.ENTER) == f"Cannot read “B>X”. {hint}"
    page.tap("#undo")
    page.press("king of spades")
    assert page.find("#yours .card").get_attribute("aria-label") == "K of spades"


def typed_lines():
    ranks = ["7", "10", "t", "1", "11", "king", "Deuce", "a", "ten"]
    suits = ["h", "S", "spades", "club", "♦", "♡", "❤\ufe0f", "x"]
    for rank, join, suit in product(ranks, ["", " ", "-", "_", " of ", "    "], suits):
        yield from (rank + join + suit, suit + join + rank)
    yield from map(chr, range(0x1F0A0, 0x1F100))
    yield from ["", "0", "7", "007", "7.0", "7.5", "-1", "52", "53", "54", "3, 4", "7h 3", "7h8d"]
    yield from ["joker", "rj", "Black Joker", "joker 3", "joker 7h", "jokers", "7♥8♦", "['7H'; 8d]"]
    yield from ["the ace of clubs", "7h secret = 1", "secret=x", "secret=1 secret=1", "\u200b7 h"]


def as_the_commands_read(line, notation, trick):
    try:
        typed = notation.parse(line)
    except SynthError:
        return None
    if all(card in range(trick.faces) for card in typed.cards):
        return [typed.cards, typed.secret]
    return None


@pytest.mark.parametrize(
    ("trick", "conventions"),
    [
        (Trick(54, 5), Conventions(major="suit", lowest_rank="2")),
        (Trick(60, 5), Conventions(first_card=1)),
        (Trick(4, 4, jokers=2), Conventions(suits="HS", ranks="7,K")),
    ],
)
def test_typed_cards_are_read_as_the_commands_read_them(browser, tmp_path, trick, conventions):
    strategy = "berlekamp"
    if trick.jokers:
        strategy = tmp_path / "table.json"
        synth.solve(trick, output=strategy)
    synth.practice(strategy, tmp_path / "p.html", trick, hands=1, conventions=conventions)
    lines = list(typed_lines())
    read = Page(browser, tmp_path / "p.html").run(
        "return arguments[0].map(readLine)"
        ".map(({ cards, secret, problem }) => (problem ? null : [cards, secret]))",
        lines,
    )
    notation = Notation.of(trick, conventions)
    expected = {line: as_the_commands_read(line, notation, trick) for line in lines}
    assert dict(zip(lines, read, strict=True)) == expected


def test_the_learners_own_pair_is_corrected(browser, tmp_path, monkeypatch):
    situation = Situation(tuple(sorted(TWO_PAIRS)))
    monkeypatch.setattr(Dealer, "draw", lambda _: (TWO_PAIRS, situation))
    synth.practice("pigeonhole", tmp_path / "p.html", Trick(52, 5), hands=1)
    page = Page(browser, tmp_path / "p.html")
    # The last attempt hides the wrong one of the hearts.
    for keys, answer in [("1324", "6H 2D JC 8D"), ("4153", "2D JC 8H 6H"), ("5234", "6H 2D JC 8D")]:
        verdict, working = page.press(keys, Keys.ENTER).split("\n", 1)
        assert verdict == f"No. The answer is {answer}."
        assert answer in working
        page.tap("#next")


def test_mulcahys_spare_card_is_not_accepted_face_up(browser, tmp_path, monkeypatch):
    hand = (0, 6, 25, 35)  # AC 2H 7D 9S
    monkeypatch.setattr(Dealer, "draw", lambda _: (hand, Situation(hand)))
    synth.practice("mulcahy", tmp_path / "p.html", Trick(52, 4, face_down=True), hands=1)
    page = Page(browser, tmp_path / "p.html")
    feedback = page.press("f1f", Keys.ENTER)
    assert feedback.startswith("No. The answer is _ _ _.") and "AC is a spare card" in feedback
    page.tap("#next")
    assert page.press("fff", Keys.ENTER) == "Right."


def test_on_a_phone_the_deck_lines_up_and_the_tables_are_near(visit):
    page = visit("cheney", "magician", PHONE)
    assert page.run("return innerWidth") == PHONE[0]
    buttons = list(zip(page.data["cards"], page.boxes("#deck .card"), strict=True))
    assert len({(name[-1], box["top"]) for name, box in buttons}) == 4
    assert len({(name[:-1], box["left"]) for name, box in buttons}) == 13
    assert len({(box["left"], box["top"]) for _, box in buttons}) == 52
    assert "Magician" in page.text("#needs") and "Assistant" not in page.text("#needs")
    assert page.boxes("#needs .table")[0]["top"] < PHONE[1]
    page.run("document.querySelector('#needs .steps').scrollIntoView({ block: 'center' })")
    assert page.boxes("#given")[0]["top"] >= 0


@pytest.mark.parametrize("name", ["berlekamp", "rotations", "210 rows"])
def test_on_a_phone_no_entry_breaks_and_nothing_overflows(visit, name):
    page = visit(name, "magician", PHONE)
    heights = [box["height"] for box in page.boxes(".entries li")]
    assert max(heights) < 24
    overflowing = "(each) => each.scrollWidth > each.clientWidth"
    everything = "[...document.querySelectorAll('html, .entries li')]"
    assert not page.run(f"return {everything}.some({overflowing})")


def test_on_a_desktop_each_role_has_its_own_table_beside_the_cards(visit):
    page = visit("210 rows")
    for role, entries in [("assistant", 70), ("magician", 210)]:
        page.tap(f"#as-{role}")
        assert len(page.boxes("#needs .entries li")) == entries
        assert page.boxes("#needs")[0]["left"] > page.boxes("#given")[0]["right"]


@pytest.mark.parametrize("name", ["210 rows", *CONSTRUCTIONS])
def test_the_crib_prints_on_one_sheet(visit, name):
    page = visit(name)
    assert [page.sheets(paper) for paper in PAPERS] == [1, 1]
