"""Start a browser, and use a practice page in it as a learner does."""

import base64
import json
import os
import re
from io import BytesIO
from pathlib import Path

from programs import installed
from pypdf import PdfReader
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.print_page_options import PrintOptions

PHONE = (375, 667)
DESKTOP = (1280, 800)
PAPERS = {"A4": (21.0, 29.7), "Letter": (21.59, 27.94)}

# The pages are local files, so neither a browser nor Selenium has any reason to use the network.
OFFLINE_SELENIUM = {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}
OFFLINE_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
]
OFFLINE_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "toolkit.telemetry.enabled": False,
}


def data_of(path):
    text = Path(path).read_text("utf-8")
    return json.loads(re.search(r'application/json">(.*?)</script>', text)[1])


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = installed("chromium")
    for flag in ["--headless", "--disable-gpu", "--disable-smooth-scrolling", *OFFLINE_CHROMIUM]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # As root, it does not start without this.
    return webdriver.Chrome(options, webdriver.ChromeService(installed("chromedriver")))


def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in {"general.smoothScroll": False, **OFFLINE_FIREFOX}.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver")))


class Page:
    """An open page with one deal. Its clock stands still, except in `wait`."""

    def __init__(self, browser, path, role="assistant", screen=DESKTOP):
        self.browser = browser
        self.data = data_of(path)
        self.deal = self.data["deals"][0]
        self._open(path, screen)
        self.run("""
            window.now = 0;
            performance.now = () => window.now;
            window.errors = [];
            window.onerror = (message) => window.errors.push(message);
        """)
        if role == "magician":
            self.tap("#as-magician")

    def _open(self, path, screen):
        if screen == DESKTOP:
            self.browser.get(path.as_uri())
            return
        # No browser's window gets as narrow as a phone, but a frame does.
        width, height = screen
        phone = path.with_suffix(".phone.html")
        phone.write_text(f'<iframe src="{path.name}" width={width} height={height}></iframe>')
        self.browser.get(phone.as_uri())
        self.browser.switch_to.frame(0)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def wait(self, seconds):
        self.run("window.now += arguments[0]", 1000 * seconds)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).innerText", selector)

    def value(self, selector):
        return self.find(selector).get_property("value").strip()

    def boxes(self, selector):
        """Return the place on the screen of each element that matches."""
        return self.run(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map((each) => each.getBoundingClientRect().toJSON())",
            selector,
        )

    def tap(self, selector, times=1):
        actions = ActionChains(self.browser, duration=0).move_to_element(self.find(selector))
        for _ in range(times):
            actions.click()
        actions.perform()

    def tap_in_deck(self, card, times=1):
        self.tap(f"#deck .card:nth-child({card + 1})", times)

    def press(self, *keys):
        """Press some keys, and return the feedback."""
        ActionChains(self.browser).send_keys(*keys).perform()
        return self.text("#feedback")

    def keys_for(self, order):
        """Return the keys that lay out an order."""
        keys = []
        for card, turn in order:
            keys.append("f" if card < 0 else str(self.deal["hand"].index(card) + 1))
            keys += ["t"] * turn
        return keys

    def names(self, cards):
        return " ".join(self.data["cards"][card] for card in cards)

    def sheets(self, paper):
        options = PrintOptions()
        options.page_width, options.page_height = PAPERS[paper]
        printed = base64.b64decode(self.browser.print_page(options))
        return len(PdfReader(BytesIO(printed)).pages)
