"""Each part of the app once in Firefox, through Selenium. Skips unless Firefox and geckodriver are on PATH."""

import shutil

import chess
import pytest

from tests.app.running import running_app
from tests.processes import PATIENCE_SECONDS

# White to play mates in two with Rd8+.
MISSED_MATE = '[White "Fay"]\n[Black "Other"]\n[FEN "r5k1/5ppp/8/8/8/2q5/3R1PPP/3R2K1 w - - 0 30"]\n\n30. h3 *'


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector, text=""):
        """Waits for a visible element with this text."""
        from selenium.common import StaleElementReferenceException
        from selenium.webdriver.support.wait import WebDriverWait

        script = """return [...document.querySelectorAll(arguments[0])]
            .find((element) => element.checkVisibility() && element.textContent.includes(arguments[1]))"""
        wait = WebDriverWait(
            self.driver, PATIENCE_SECONDS / 2, 0.05, ignored_exceptions=[StaleElementReferenceException]
        )
        return wait.until(lambda driver: driver.execute_script(script, selector, text), f"{selector}: {text}")

    def drag(self, uci):
        """With White at the bottom."""
        from selenium.webdriver import ActionChains

        board, move = self.find("#board"), chess.Move.from_uci(uci)
        width = board.rect["width"] / 8
        start, end = (
            (round(width * (chess.square_file(square) - 3.5)), round(width * (3.5 - chess.square_rank(square))))
            for square in (move.from_square, move.to_square)
        )
        mouse = ActionChains(self.driver, duration=20).move_to_element_with_offset(board, *start).click_and_hold()
        mouse.move_to_element_with_offset(board, *end).release().perform()


@pytest.fixture
def firefox():
    webdriver = pytest.importorskip("selenium.webdriver")
    program, geckodriver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and geckodriver):
        pytest.skip("Firefox or geckodriver is not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    for argument in "--headless", "--width=1280", "--height=900":
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield Firefox(driver)


def test_play_analyse_import_review_report_and_practise(firefox, tmp_path):
    find = firefox.find
    with running_app(tmp_path) as server:
        firefox.driver.get(server.address)
        find("#begin").click()
        find("#verdict h2", "Your move")
        firefox.drag("e2e4")
        find("[data-ply='2']")

        find("#tab-analyse").click()
        find("#lines .line")
        find("#people .choice")
        firefox.drag("g2g4")
        find("#verdict h2", "1. g4")
        find("#more").click()
        find("#menu #forget").click()
        find("#verdict h2", "Start")

        find("#you").click()
        find("#names").send_keys("Fay")
        find("#profile .primary").click()
        find("body[aria-busy=false]:not(:has(dialog[open])) #tab-games").click()
        find("#pasted").send_keys(MISSED_MATE)
        find("#from-paste button").click()
        find("#list a", "accuracy").click()
        find("#fault").click()
        find(".peers", "would find Rd8+")
        find("#why").click()
        find("#verdict h2", "31. Rxd8#")

        find("#tab-report").click()
        find("#report h1", "Fay: 1 game")
        find("#tab-practice").click()
        find("#start-round").click()
        find("#verdict", "Position 1 of 1")
        firefox.drag("d2d8")
        find("#verdict", "Right.")
        find("#forward:disabled")
        firefox.drag("d1d8")
        find("#next").click()
        assert find("#outcome h1").text == "You solved 1 of 1 without help"
