"""The report: what it draws, that outside text stays text, and how a browser lays it out."""
import json
import os
import re
import shutil
import subprocess
import unittest
from html.parser import HTMLParser

from harness import ProgramTest

ODD = "<img src=x> \"é\" & 'co'"
# Laid over a copy of the page, to ask the browser what it drew.
PROBE = """<script>document.body.textContent = JSON.stringify({
  title: document.querySelector("h1").innerText,
  images: document.images.length,
  overflow: document.documentElement.scrollWidth - innerWidth,
  lines: [...document.querySelectorAll("polyline")].map(line => {
    const own = line.getBoundingClientRect(), chart = line.closest("svg").getBoundingClientRect();
    return {width: own.width, stroke: getComputedStyle(line).stroke,
            inside: own.top >= chart.top && own.bottom <= chart.bottom &&
                    own.left >= chart.left && own.right <= chart.right};
  })})</script>"""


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


class ReportTest(ProgramTest):
    def learn(self, folder, rounds=3):
        (self.dir / "set.txt").write_text("edge: a1 b1 c1 d1\ncorner: a1 b2\n")
        self.run_program("learn", folder, "--rounds", rounds, "--games", 200, "--depth", 1,
                         "--model", "patterns", "--features", "set.txt")

    def page(self, name):
        """Reads a report, which must stand alone and have no undefined figure."""
        source = (self.dir / name).read_text(encoding="utf-8")
        page = Page(source)
        for tag, attrs in page.tags:
            self.assertNotIn(tag, ("script", "link", "img", "iframe"))
            self.assertFalse({"src", "href"} & set(attrs))
        self.assertIsNone(re.search(r"url\(|\b(nan|inf)\b", source))
        return page

    def test_learn_leaves_a_report_of_the_run(self):
        self.learn(ODD)
        page = self.page(f"{ODD}/report.html")
        for text in (ODD, "Elo against 0.1.0", "Loss", "Error by phase", "Self-play speed",
                     "Training speed", "Where the time went", "Square values by phase",
                     "Best and worst edges", "Settings", "patterns", "600"):
            self.assertIn(text, page.texts)
        self.assertEqual(len(page.all("polyline")[2]["points"].split()), 3)
        last_board = page.texts.index("8 empties")
        corner, *others = [float(text) for text in page.texts[last_board + 1:last_board + 8]]
        self.assertGreater(corner, max(others))

    def test_runs_are_overlaid_and_long_ones_thinned(self):
        self.learn("short", rounds=2)
        shutil.copytree(self.dir / "short", self.dir / ODD)
        first = json.loads((self.dir / "short/metrics.jsonl").read_text().splitlines()[0])
        rounds = [{**first, "round": n, "games": n * first["games"], "cpu_seconds": 60 * n,
                   "elo": n, "elo_low": n - 20, "elo_high": n + 20, "check_pairs": 50}
                  for n in range(1, 3001)]
        (self.dir / ODD / "metrics.jsonl").write_text(
            "".join(json.dumps(line) + "\n" for line in rounds) + '{"round": 30')
        self.assertEqual(self.run_program("report", "short", ODD).stdout, "report.html\n")
        page = self.page("report.html")
        for text in ("short", ODD, "+3000 ±20", "50.0 h", "CPU hours"):
            self.assertIn(text, page.texts)
        self.assertEqual([len(line["points"].split()) for line in page.all("polyline")[2:4]],
                         [2, 200])
        self.assertIn("band", [shape["class"] for shape in page.all("polygon")])

    def test_a_run_without_rounds_has_a_report(self):
        (self.dir / "run").mkdir()
        (self.dir / "run/metrics.jsonl").touch()
        self.run_program("report", "run")
        self.assertIn("Nothing measured yet.", self.page("run/report.html").texts)

    def test_matches_are_drawn(self):
        self.learn(ODD, rounds=1)
        self.learn("other", rounds=2)
        shutil.copy(self.dir / "other/best.h5", self.dir / "third.h5")
        quick = ("--depth", 1, "--pairs", 20)
        duel = self.json("match", ODD, "other", *quick, "--out", "duel")
        self.run_program("report", "duel")
        texts = self.page("duel/report.html").texts
        for text in (ODD, f"{duel['elo']:+.0f}", str(duel["wins"]), "Pairs"):
            self.assertIn(text, texts)
        three = self.json("match", ODD, "other", "third.h5", *quick)
        (self.dir / "three.json").write_text(json.dumps(three))
        self.run_program("report", "three.json")
        texts = self.page("report.html").texts
        for text in ("Ratings", "third.h5", f"{three['players'][0]['rating']:+.0f}"):
            self.assertIn(text, texts)
        (self.dir / "three.json").write_text(json.dumps({**three, "version": 99}))
        self.refused("newer", "report", "three.json")

    def test_bad_sources_are_named_and_nothing_else_is_replaced(self):
        self.learn("run", rounds=1)
        metrics, report = self.dir / "run/metrics.jsonl", self.dir / "run/report.html"
        self.refused("never replaced", "report", "run", "--out", metrics, "--force", status=2)
        self.refused("neither a run nor a match", "report", "run/data")
        self.refused("not the result of a match", "report", "run/run.json")
        self.refused("absent", "report", "absent")
        self.refused("at most 8 runs", "report", *["run"] * 9, status=2)
        before = report.read_bytes()
        metrics.write_text(metrics.read_text() + "junk\n")
        self.refused("line 2", "report", "run")
        self.assertEqual(report.read_bytes(), before)

    def test_a_browser_draws_it(self):
        browser = shutil.which("chromium")
        if not browser:
            self.skipTest("chromium is not installed")
        self.learn(ODD)
        source = (self.dir / ODD / "report.html").read_text(encoding="utf-8")
        probed = self.dir / "probed.html"
        probed.write_text(source.replace("default-src 'none'", "script-src 'unsafe-inline'")
                          + PROBE, encoding="utf-8")
        done = subprocess.run(
            [browser, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
             "--disable-background-networking", "--disable-component-update", "--disable-sync",
             *(["--no-sandbox"] if os.geteuid() == 0 else []), "--window-size=600,900",
             f"--user-data-dir={self.dir / 'profile'}", "--dump-dom", probed.as_uri()],
            capture_output=True, encoding="utf-8", check=True, timeout=300)
        (seen,) = [json.loads(text) for text in Page(done.stdout).texts if text.startswith('{"')]
        self.assertEqual((seen["title"], seen["images"]), (ODD, 0))
        self.assertLessEqual(seen["overflow"], 0)
        self.assertEqual(len(seen["lines"]), 11)
        for line in seen["lines"][2:]:  # the first two are Elo, which may have a single point
            self.assertTrue(line["inside"] and line["width"] > 20 and "rgb" in line["stroke"], line)


if __name__ == "__main__":
    unittest.main()
