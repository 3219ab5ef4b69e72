"""The web export, in a real browser: its scores, and a game played on the page."""
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PROGRAM, SANITIZED, ProgramTest
from weights_support import RICH_MODELS, Position, random_game, rich_weights, static_scores

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.keys import Keys
    from selenium.webdriver.support.ui import Select, WebDriverWait
except ImportError:
    webdriver = None

PATIENCE_SECONDS = 120
POSITIONS = [*(position for position, _ in random_game(random.Random(5))),
             Position("XO" + "-" * 62, "O"), Position("XX" + "-" * 62, "O")]
# Runs the module that the page offers to save.
USE_MODULE = """const [boards, done] = arguments;
const link = document.getElementById("module");
link.onclick({target: link});
import(link.href).then(({load}) => load()).then((engine) => {
    const all = boards.map(([a, b]) => ({mover: BigInt(a), opponent: BigInt(b)}));
    const side = (name) => BigUint64Array.from(all, (board) => board[name]);
    done([all.map((board) => engine.evaluate(board)),
          [...engine.evaluateBatch(side("mover"), side("opponent"))],
          all.map((board) => engine.search(board, {depth: 3}).score)]);
}).catch((error) => done(String(error)));"""
SHOWN_DISCS = """return [...document.querySelectorAll("#board button")]
    .map((square) => ({Black: "X", White: "O"})[square.dataset.disc] ?? "-").join("")"""


def name_of(square):
    return "abcdefgh"[square % 8] + str(square // 8 + 1)


def game_with_a_pass():
    for seed in range(1000):
        game = list(random_game(random.Random(seed)))
        if any(a.mover == b.mover for (a, _), (b, _) in zip(game, game[1:])):
            return game


class MissingTools(ProgramTest):
    def test_the_refusal_says_what_to_install(self):
        rich_weights(self.dir / "w.h5", **RICH_MODELS[1])
        self.refused("apt install clang lld wasi-libc", "export", "w.h5", "--to", "web", "--out",
                     "play.html", env={"PATH": str(self.dir), "TMPDIR": str(self.dir)})
        self.assertEqual(os.listdir(self.dir), ["w.h5"])


@unittest.skipIf(SANITIZED, "the page is the same from any build")
@unittest.skipUnless(webdriver and shutil.which("chromedriver") and shutil.which("wasm-ld"),
                     "needs python3-selenium, chromium-driver, clang, lld and wasi-libc")
class Page(ProgramTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.weights, cls.page = Path(scratch.name) / "w.h5", Path(scratch.name) / "play.html"
        rich_weights(cls.weights, **RICH_MODELS[0])
        subprocess.run([PROGRAM, "export", cls.weights, "--to", "web", "--out", cls.page],
                       check=True, stdout=subprocess.DEVNULL)
        options = webdriver.ChromeOptions()
        for flag in ("--headless", "--disable-gpu", "--disable-dev-shm-usage",
                     "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
                     *["--no-sandbox"] * (os.geteuid() == 0)):
            options.add_argument(flag)
        options.add_experimental_option(
            "mobileEmulation", {"deviceMetrics": {"width": 360, "height": 740}})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")),
                                       options=options)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.set_script_timeout(PATIENCE_SECONDS)

    def setUp(self):
        super().setUp()
        self.browser.get(self.page.as_uri())
        self.wait_for("status", "Your move")

    def tearDown(self):
        self.assertEqual([line for line in self.browser.get_log("browser")
                          if line["level"] == "SEVERE"], [])

    def find(self, name):
        return self.browser.find_element("id", name)

    def wait_for(self, name, text):
        WebDriverWait(self.browser, PATIENCE_SECONDS, 0.05).until(
            lambda _: text in self.find(name).text)

    def test_the_module_gives_our_scores(self):
        boards = [[str(sum(1 << square for square, disc in enumerate(p.discs) if disc == side))
                   for side in (p.mover, "XO"[p.mover == "X"])] for p in POSITIONS]
        static = static_scores(self, self.weights, POSITIONS)
        deep = self.json_lines("analyze", "--weights", self.weights, "--depth", 3, "--exact", 0,
                               stdin="".join(f"{position}\n" for position in POSITIONS))
        self.assertEqual(self.browser.execute_async_script(USE_MODULE, boards),
                         [static, static, [round(line["score"] * 128) / 128 for line in deep]])

    def test_a_whole_game_with_a_pass_by_keyboard(self):
        game, passes = game_with_a_pass(), 0
        self.find("hints").click()
        Select(self.find("side")).select_by_value("both")
        corner = self.find("a1")
        for turn, (position, move) in enumerate(game):
            self.assertEqual(self.browser.execute_script(SHOWN_DISCS), position.discs)
            if turn and position.mover == game[turn - 1][0].mover:
                self.assertIn("had to pass", self.find("status").text)
                passes += 1
            corner.send_keys(name_of(move))
        end = position.play(move).discs
        counts = sorted([end.count("X"), end.count("O")])
        self.assertGreater(passes, 0)
        self.assertRegex(self.find("status").text, f"Game over.* {counts[1]}–{counts[0]}")
        self.assertEqual(self.find("moves").get_property("value"),
                         "".join(name_of(move) for _, move in game))

    def test_the_engine_scores_moves_replies_and_takes_back(self):
        self.wait_for("estimate", "at depth")
        self.assertRegex(self.find("f5").text, r"^[+−]?\d")
        self.assertEqual(self.find("a1").text, "")
        self.assertLessEqual(self.browser.execute_script("return document.body.scrollWidth"), 360)
        self.find("f5").click()
        self.wait_for("status", "White played")
        self.find("undo").click()
        self.assertEqual(self.browser.execute_script(SHOWN_DISCS), Position().discs)
        self.find("d3").send_keys(Keys.ARROW_RIGHT)
        self.assertEqual(self.browser.switch_to.active_element.get_property("id"), "g5")

    def test_the_engine_finishes_a_pasted_game(self):
        moves = [name_of(move).upper() for _, move in game_with_a_pass()]
        self.find("moves").send_keys("f5 <b>a1", Keys.ENTER)
        self.assertEqual(self.find("problem").text, "Move 2, a1, is not legal.")
        self.find("moves").clear()
        self.find("moves").send_keys(" ".join(moves[:-4]), Keys.ENTER)

        def play_on(browser):
            for square in browser.find_elements("css selector", ".best")[:1]:
                square.click()
            return "Game over" in self.find("status").text

        WebDriverWait(self.browser, PATIENCE_SECONDS, 0.05).until(play_on)
        self.assertIn("final", self.find("estimate").text)


if __name__ == "__main__":
    unittest.main()
