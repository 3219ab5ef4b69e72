"""The bench command, and the benchmark script as far as it goes without other engines."""
import json
import platform
import subprocess
import sys
import unittest
from pathlib import Path
from xml.dom import minidom

from harness import PROGRAM, ROOT
from player_support import PlayerTest

sys.path.insert(0, str(ROOT / "scripts"))
from benchmarks import chart, figures  # noqa: E402


class Bench(PlayerTest):
    def test_the_signature_needs_no_weights_and_ignores_the_instruction_set(self):
        nowhere = {"FLIPFORGE_WEIGHTS_DIR": str(self.dir)}
        expected = self.json("bench", "signature")["signature"]
        avx2 = platform.machine() == "x86_64" and "avx2" in Path("/proc/cpuinfo").read_text()
        for isa in ["portable"] + ["avx2"] * avx2:
            result = self.json("bench", "signature", env={**nowhere, "FLIPFORGE_ISA": isa})
            self.assertEqual((result["signature"], result["isa"]), (expected, isa))

    def test_every_speed_has_an_interval(self):
        result = self.json("bench", "--seconds", 0.002, "--repeats", 2, "--threads", 2)
        for name in ("perft", "evaluation", "search", "solver", "selfplay", "selfplay_parallel",
                     "selfplay_scaling", "training"):
            self.assertGreater(result[name]["mean"], 0)
            low, mean, high = (result[name][key] for key in ("low", "mean", "high"))
            first, second = result[name]["samples"]
            # Student's t for two samples is 12.706, and their standard error is half their gap.
            margin = 12.706 * abs(first - second) / 2
            for found, expected in [(mean, (first + second) / 2), (low, mean - margin),
                                    (high, mean + margin)]:
                self.assertAlmostEqual(found / mean, expected / mean, places=2)
        self.refused("no part 'flying'", "bench", "flying", status=2)


class Script(PlayerTest):
    def benchmark(self, *arguments, status=0):
        command = [sys.executable, ROOT / "scripts" / "benchmark.py", "--program", PROGRAM,
                   "--weights", self.weights, "--json", *arguments]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=self.dir)
        self.assertEqual(done.returncode, status, done.stderr)
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    def test_intervals(self):
        found = figures.mean("", [1, 2, 3], "")
        self.assertAlmostEqual(found.high, 2 + 4.303 / 3 ** 0.5)
        self.assertAlmostEqual(figures.ratio("", [2, 16], [1, 2]).value, 4)
        score = figures.score("", [100, 0, 300, 0, 600])
        self.assertAlmostEqual(score.high, 75 + 2.08, places=2)
        self.assertAlmostEqual(figures.elo("", score).value, 190.85, places=2)
        self.assertEqual([score.aiming(target).verdict for target in (70, 74, 80)],
                         ["met", "met, within the interval", "missed"])

    def test_names_in_the_chart_stay_text(self):
        points = [(0.5, figures.Figure("", 40, "", 38, 42)), (90, figures.Figure("", 70))]
        picture = minidom.parseString(chart.draw([chart.Panel("t", points, {"<a&b>": 50})]))
        words = [node.firstChild.data for node in picture.getElementsByTagName("text")]
        self.assertIn("<a&b>", words)

    def test_weights_against_themselves_score_one_half(self):
        (self.dir / "openings").write_text("f5d6\nf5f6\nf5f4\n")
        found, _ = self.benchmark("depth", "overhead", "--zebra-weights", self.weights,
                                  "--pairs", 3, "--openings", "openings", "--overhead-pairs", 2,
                                  "--repeats", 1)
        self.assertEqual((found[0]["value"], found[0]["verdict"]), (50, "missed"))
        self.assertEqual(found[-1]["section"], "overhead")

    def test_sections_on_public_data(self):
        data = self.shared("ffo").parent
        found, _ = self.benchmark("error", "perft", "solve", "import", "--data", data,
                                  "--ffo", "1-2", "--perft-depth", 6, "--import-games", 20,
                                  "--repeats", 1)
        self.assertEqual({f["section"] for f in found}, {"error", "perft", "solve", "import"})
        self.assertTrue(all(figure["value"] > 0 for figure in found))

    def test_a_missing_peer_is_named(self):
        self.assertIn("needs --ntest", self.benchmark("ntest", status=1)[1])


if __name__ == "__main__":
    unittest.main()
