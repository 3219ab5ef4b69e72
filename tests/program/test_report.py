"""The report: what it says, that outside text stays text, and how a browser lays it out."""
import json
import math
import os
import random
import re
import shutil
import unittest
from html.parser import HTMLParser

from harness import ROOT, ProgramTest

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
except ImportError:
    webdriver = None

STORED = ROOT / "tests" / "stored"
ODD = "<img src=x> \"é\" & 'co'"
CLAMP = 400 * math.log10(999)
# Asks the browser what it drew.
PROBE = """
const inside = (element, frame) => {
    const own = element.getBoundingClientRect(), outer = frame.getBoundingClientRect();
    return own.top >= outer.top - 1 && own.bottom <= outer.bottom + 1 &&
           own.left >= outer.left - 1 && own.right <= outer.right + 1;
};
const all = (selector) => [...document.querySelectorAll(selector)];
const size = (text) => parseFloat(getComputedStyle(text).fontSize) *
                       Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
return {
    title: document.querySelector("h1").innerText,
    images: document.images.length,
    width: document.documentElement.scrollWidth,
    scrolling: all(".card").filter((card) => card.scrollWidth > card.clientWidth &&
                                   !card.querySelector(".cross")).map((card) => card.innerText),
    smallest: Math.min(99, ...all("svg text").map(size)),
    cut: all("svg text, polyline").filter((part) => !inside(part, part.closest(".card")))
                                  .map((part) => part.outerHTML),
    lines: all("polyline").map((line) => line.getBoundingClientRect().width),
};"""


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data.strip())

    def all(self, name):
        return [attrs for tag, attrs in self.tags if tag == name]


class PageTest(ProgramTest):
    def page(self, name):
        """Reads a report, which must stand alone and have no undefined figure."""
        source = (self.dir / name).read_text(encoding="utf-8")
        page = Page(source)
        for tag, attrs in page.tags:
            self.assertNotIn(tag, ("script", "link", "img", "iframe"))
            self.assertFalse({"src", "href"} & set(attrs))
        self.assertIsNone(re.search(r"url\(|\b(nan|inf)\b", source))
        return page

    def report(self, *sources):
        self.run_program("report", *sources, "--out", "page.html")
        return self.page("page.html")

    def words(self, *sources):
        return " ".join(self.report(*sources).texts)

    def run_with(self, folder, elos):
        """A stored run whose rounds, a minute each, have these (elo, low, high), or None."""
        stored = STORED / "0.2.0/half-run"
        shutil.copytree(stored, self.dir / folder, dirs_exist_ok=True)
        first = json.loads((stored / "metrics.jsonl").read_text().splitlines()[0])
        first = {key: value for key, value in first.items() if not key.startswith("reference")}
        with open(self.dir / folder / "metrics.jsonl", "w") as metrics:
            for n, elo in enumerate(elos, 1):
                line = {**first, "round": n, "games": n * first["games"], "cpu_seconds": 60 * n}
                if elo:
                    line.update(zip(("reference_elo", "reference_elo_low", "reference_elo_high"),
                                    elo), reference_pairs=200)
                print(json.dumps(line), file=metrics)
        return folder

    def match_with(self, **figures):
        """A stored match of "run" against "network.h5", with other figures."""
        result = json.loads((STORED / "0.1.0/match/result.json").read_text())
        result["pairings"][0].update(figures, pairs=sum(figures["pentanomial"]))
        (self.dir / "match.json").write_text(json.dumps(result))
        return "match.json"

    def versions(self):
        """A list of twelve versions with long names, and of two people who met only each other."""
        name = "runs/a-long-name-for-a-run/v{}".format
        games = [(name(n + 1), name(n), result) for n in range(1, 12)
                 for result in ("1-0", "1-0", "1-0", "0-1")] + [("Ann", "<b>Bo", "1-0")]
        (self.dir / "games.pgn").write_text("".join(
            f'[Black "{black}"]\n[White "{white}"]\n[Round "{n}"]\n[Result "{result}"]\nF5 D6\n\n'
            for n, (black, white, result) in enumerate(games)))
        (self.dir / "list.json").write_text(json.dumps(self.json("rate", "games.pgn")))
        return "list.json"

    def tournament(self):
        shutil.copy(STORED / "0.2.0/network.h5", self.dir / ODD)
        self.run_program("match", ODD, STORED / "0.1.0/network.h5", STORED / "0.1.0/run/best.h5",
                         "--depth", 1, "--pairs", 8, "--threads", 1, "--out", "three")
        return "three"


def curve(elo_at, rounds=16, radius=20):
    noise = random.Random(1)
    elos = [elo_at(n) + noise.gauss(0, radius / 2) for n in range(1, rounds + 1)]
    return [(elo, elo - radius, elo + radius) for elo in elos]


class RunTest(PageTest):
    def test_learn_leaves_a_report_of_the_run(self):
        (self.dir / "set.txt").write_text("edge: a1 b1 c1 d1\ncorner: a1 b2\n")
        self.run_program("learn", ODD, "--rounds", 3, "--games", 200, "--depth", 1,
                         "--model", "patterns", "--features", "set.txt")
        page = self.page(f"{ODD}/report.html")
        for text in (ODD, "Elo against 0.1.0", "Loss", "Error by phase", "Self-play speed",
                     "Training speed", "Where the time went", "Square values by phase",
                     "Best and worst edges", "Settings", "patterns", "600"):
            self.assertIn(text, page.texts)
        self.assertEqual([chart["aria-label"] for chart in page.all("svg")
                          if "Elo" in chart.get("aria-label", "")], ["Elo against 0.1.0"])
        self.assertIn("can rise while play improves", page.texts[page.texts.index("Loss") + 1])
        self.assertEqual(len(page.all("polyline")[1]["points"].split()), 3)
        board = page.texts[page.texts.index("8 empties") + 1:]
        self.assertEqual("".join(board[:16]), "abcdefgh12345678")
        corner, *others = map(float, board[16:23])
        self.assertGreater(corner, max(others))

    def test_a_sentence_says_whether_the_run_still_gains(self):
        rising = curve(lambda n: 100 * math.log2(n))
        for verdict, elos in (
                ("The Elo is still rising", rising),
                ("The Elo is falling", curve(lambda n: -10 * n)),
                ("The Elo has levelled off", curve(lambda n: 50 * min(n, 6), radius=10)),
                ("It is too early to tell", curve(lambda n: n, radius=100)),
                ("It is too early to tell", [*[None] * 14, *rising[14:]]),
                ("It is too early to tell", [(-CLAMP, None, None)] * 8)):
            with self.subTest(verdict):
                self.assertIn(verdict, self.words(self.run_with("run", elos)))
        exact = [(elo, elo - 20, elo + 20) for elo in (100 * math.log2(n) for n in range(1, 17))]
        self.assertIn("second half of the run is +100 Elo", self.words(self.run_with("run", exact)))

    def test_a_clamp_is_not_shown_as_a_measurement(self):
        page = self.report(self.run_with("run", [(-CLAMP, None, None), (-534, -CLAMP, -390)]))
        self.assertIn("Elo against 0.1.0; 95% interval -390 or less", page.texts)
        self.assertEqual(len(page.all("polyline")[0]["points"].split()), 1)
        self.assertIn("off the scale", self.words(self.run_with("run", [(-CLAMP, None, None)])))
        words = self.words(self.match_with(pentanomial=[20, 0, 2, 0, 0], elo=-534, elo_low=-CLAMP,
                                           elo_high=-390, los=0))
        self.assertIn("interval -390 or less", words)
        self.assertNotIn("1200", words + " ".join(page.texts))

    def test_runs_are_overlaid_and_long_ones_thinned(self):
        self.run_with("short", curve(lambda n: n, rounds=2))
        self.run_with(ODD, [(n, n - 20, n + 20) for n in range(1, 3001)])
        with open(self.dir / ODD / "metrics.jsonl", "a") as metrics:
            metrics.write('{"round": 30')
        self.assertEqual(self.run_program("report", "short", ODD).stdout, "report.html\n")
        page = self.page("report.html")
        for text in ("short", ODD, "+3000 (+2980 to +3020)", "50.0 h", "CPU hours"):
            self.assertIn(text, page.texts)
        self.assertEqual([len(line["points"].split()) for line in page.all("polyline")[:2]],
                         [2, 200])
        self.assertIn("band", [shape["class"] for shape in page.all("polygon")])

    def test_a_run_without_rounds_has_a_report(self):
        (self.dir / "run").mkdir()
        (self.dir / "run/metrics.jsonl").touch()
        self.assertIn("Nothing measured yet.", self.report("run").texts)


class ResultTest(PageTest):
    def test_a_sentence_says_who_is_stronger_and_how_surely(self):
        for sentence, pentanomial, elo, low, high, los in (
                ("run is stronger than network.h5, by 56 Elo (95% interval +28 to +84). The "
                 "likelihood that it is the stronger is over 99.9%.",
                 [34, 54, 63, 64, 75], 55.58, 28.28, 83.58, 0.99997),
                ("do not show who is stronger: network.h5 leads run by 28 Elo, but the 95% "
                 "interval (-15 to +71) includes 0. The likelihood that it is the stronger is 90.1",
                 [7, 0, 40, 0, 3], -27.85, -71.15, 14.59, 0.0993),
                ("of 2 pairs, 2 had a winner, which is too few",
                 [0, 0, 0, 1, 1], 338, 149, CLAMP, 0.99999),
                ("network.h5 is stronger than run: 20 pairs were too one-sided",
                 [20, 0, 0, 0, 0], -CLAMP, None, None, None)):
            self.assertIn(sentence, self.words(self.match_with(
                pentanomial=pentanomial, elo=elo, elo_low=low, elo_high=high, los=los)))

    def test_a_tournament_is_drawn_as_a_list(self):
        texts = self.report(self.tournament()).texts
        result = json.loads((self.dir / "three/result.json").read_text())
        for text in ("Ratings", "Ratings by version", "Crosstable", "Pairings", ODD,
                     f"{result['players'][0]['rating']:+.0f}"):
            self.assertIn(text, texts)
        (self.dir / "three.json").write_text(json.dumps({**result, "version": 99}))
        self.refused("newer", "report", "three.json")

    def test_a_list_shows_ratings_by_version_and_groups_apart(self):
        texts = self.report(self.versions()).texts
        self.assertEqual([text.split("/v")[-1] for text in texts if text.startswith("…")],
                         [str(n) for n in range(1, 13)])
        self.assertEqual((texts.count("Ratings"), texts.count("Ratings by version")), (2, 1))
        self.assertIn("<b>Bo", texts)

    def test_what_each_release_stored_is_drawn(self):
        for source, text in (("0.1.0/run", "Elo against its first weights"),
                             ("0.1.0/half-run", "Loss"), ("0.2.0/half-run", "Elo against 0.1.0"),
                             ("0.1.0/match", "Pairs"), ("0.1.0-engines/match", "Pairs"),
                             ("0.2.0/review.json", "discs lost a game"),
                             ("0.2.0/tuning", "tuned value"), ("0.2.0/sweep", "The tournament"),
                             ("0.3.0/half-run", "Loss"), ("0.3.0/match", "Players"),
                             ("0.3.0/ratings.json", "Ratings by version")):
            with self.subTest(source):
                self.assertIn(text, self.report(STORED / source).texts)


class SafetyTest(PageTest):
    def test_bad_sources_are_named_and_leave_the_page_as_it_was(self):
        self.report(self.run_with("run", [None]))
        before = (self.dir / "page.html").read_bytes()
        self.refused("neither a run nor a match", "report", "run/data")
        self.refused("not the result of a match", "report", "run/run.json")
        self.refused("absent", "report", "absent")
        self.refused("at most 8 runs", "report", *["run"] * 9, status=2)
        with open(self.dir / "run/metrics.jsonl", "a") as metrics:
            metrics.write("junk\n")
        self.refused("line 2", "report", "run", "--out", "page.html")
        self.assertEqual((self.dir / "page.html").read_bytes(), before)

    def test_a_page_replaces_a_page_or_with_force_but_never_an_input(self):
        self.run_with("run", [None])
        result = self.match_with(pentanomial=[1] * 5)
        mine = self.dir / "mine.html"
        mine.write_text("mine")
        self.refused("--force", "report", "run", "--out", mine, status=2)
        self.assertEqual(mine.read_text(), "mine")
        for source, out in (("run", "run/best.h5"), (result, result)):
            self.refused("never replaced", "report", source, "--out", out, "--force", status=2)
        self.run_program("report", "run", "--out", mine, "--force")
        self.run_program("report", result, "--out", mine)
        self.assertIn("Pairs", self.page(mine).texts)

    def test_the_users_own_report_html_stops_a_command_before_its_work(self):
        weights = STORED / "0.1.0/network.h5"
        shutil.copytree(STORED / "0.1.0/match", self.dir / "played")
        for folder, *command in (
                ("run", "learn", "run", "--rounds", 1, "--games", 50, "--model", "tiny"),
                ("duel", "match", weights, weights, "--depth", 1, "--pairs", 1, "--out", "duel"),
                ("played", "review", "played"),
                ("played", "report", "played")):
            with self.subTest(command[0]):
                (self.dir / folder).mkdir(exist_ok=True)
                (self.dir / folder / "report.html").write_text("mine")
                before = sorted((self.dir / folder).iterdir())
                self.refused("never replaced", *command, status=2)
                self.assertEqual(sorted((self.dir / folder).iterdir()), before)
                self.assertEqual((self.dir / folder / "report.html").read_text(), "mine")


@unittest.skipUnless(webdriver and shutil.which("chromedriver"),
                     "needs python3-selenium and chromium-driver")
class BrowserTest(PageTest):
    def open_browser(self):
        options = webdriver.ChromeOptions()
        for flag in ("--headless", "--disable-gpu", "--disable-dev-shm-usage",
                     "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
                     *["--no-sandbox"] * (os.geteuid() == 0)):
            options.add_argument(flag)
        browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.addCleanup(browser.quit)
        return browser

    def test_every_kind_of_page_fits_a_phone_and_a_desktop(self):
        run = self.run_with(ODD + " run", curve(lambda n: -1000 + 100 * math.log2(n)))
        self.report(run, self.run_with("other", curve(lambda n: n)))
        (self.dir / "page.html").rename(self.dir / "runs.html")
        self.report(run, STORED / "0.1.0/match", self.tournament(), self.versions(),
                    *(STORED / "0.2.0" / name for name in ("review.json", "tuning", "sweep")))
        browser = self.open_browser()
        for name in ("runs.html", "page.html"):
            browser.get((self.dir / name).as_uri())
            for width in (390, 1280):
                browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
                    "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": True})
                seen = browser.execute_script(PROBE)
                with self.subTest(name=name, width=width):
                    self.assertEqual((seen["title"], seen["images"]), ("Comparison", 0))
                    self.assertEqual(seen["width"], width)
                    self.assertEqual(seen["scrolling"] + seen["cut"], [])
                    self.assertGreaterEqual(seen["smallest"], 11)
                    self.assertGreater(seen["lines"][0], width / 3)


if __name__ == "__main__":
    unittest.main()
