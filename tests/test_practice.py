"""The practice page, in a real browser if Chromium and its driver are installed."""

import base64
import json
import re
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

import synth
from synth import Trick


def data_of(path):
    return json.loads(re.search(r'application/json">(.*?)</script>', Path(path).read_text())[1])


def test_the_page_stands_alone_and_its_deals_are_right(cli):
    cli("solve --deck 8 --hand 3 -o", "<b>.json")
    assert cli("practice <b>.json -o p.html --hands 20").status == 0
    page = Path("p.html").read_text()
    assert "<b>" not in page and not re.search(r"https?:|src=", page)
    for deal in data_of("p.html")["deals"]:
        show = [card for card, _ in deal["display"]]
        assert deal["right"] == [deal["display"]] and synth.encode(
            "<b>.json", deal["hand"]
        ).show == tuple(show)
        assert sorted(show + deal["answers"][0][0]) == sorted(deal["hand"])
    assert "reaches only" in cli("practice median -o p.html").err


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": 360, "height": 700, "touch": False}}
    )
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_both_roles_from_the_keyboard_on_a_phone_and_in_print(browser, tmp_path):
    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()
        return browser.find_element("id", "feedback").text

    for name, trick in [
        ("pigeonhole", Trick(52, 5)),
        ("berlekamp", Trick(14, 5, 2)),
        ("mulcahy", Trick(54, 3, rotations=2, face_down=True)),
    ]:
        synth.practice(name, page := tmp_path / f"{name}.html", trick, hands=1)
        (deal,), cards = data_of(page)["deals"], data_of(page)["cards"]
        browser.get(page.as_uri())
        keys = (
            ("f" if c < 0 else str(deal["hand"].index(c) + 1)) + "t" * turn
            for c, turn in deal["display"]
        )
        assert press("1", Keys.BACKSPACE, *keys, Keys.ENTER) == "Right."
        assert deal["assistant"][0] in press(Keys.ENTER, Keys.ENTER)
        browser.find_element("id", "as-magician").send_keys(Keys.SPACE)
        assert (
            press(" ".join(cards[c].lower() for c in deal["answers"][0][0]), Keys.ENTER) == "Right."
        )
        press(Keys.ENTER)
        browser.find_elements("css selector", "#deck .card")[max(deal["sight"])[0]].click()
        assert deal["magician"][-1] in press(Keys.ENTER)
        assert browser.find_element("id", "score").text.startswith("1 of 2 right")
        assert browser.execute_script("return document.documentElement.scrollWidth") == 360
        assert len(re.findall(rb"/Type /Page\b", base64.b64decode(browser.print_page()))) == 1
    assert not browser.get_log("browser")
