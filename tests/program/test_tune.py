"""Tuning a player's options, and sweeping the settings of learn."""
import json
import shlex
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from harness import PROGRAM, ROOT, ProgramTest
from player_support import PlayerTest
from test_match import untimed

FAKE = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("fake_engine.py"))])
OURS = ["tune", "default", "--param", "probcut_margin=300,0,400", "--param",
        "order_mobility=80,0,200", "--nodes", 100, "--adjudicate", 6, "--confirm", 5]


def outcome(result):
    return result["parameters"], result["match"]["pentanomial"], result["match"]["discs"]


def interrupt(test, arguments, has_begun):
    with subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=test.dir, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as job:
        while job.poll() is None and not has_begun():
            time.sleep(0.005)
        job.send_signal(signal.SIGINT)
    test.assertEqual(job.returncode, 130)


class Tuning(PlayerTest):
    def test_threads_and_breaks_change_nothing(self):
        tune = [*OURS, "--pairs", 60]
        one, four = (self.json(*tune, "--threads", n, "--out", n) for n in (1, 4))
        self.assertEqual(outcome(one), outcome(four))
        state = (self.dir / "1/tune.state").read_bytes().splitlines(keepends=True)
        for kept in 5, 50:  # within the survey, and after it
            (self.dir / f"cut-{kept}").mkdir()
            (self.dir / f"cut-{kept}/tune.state").write_bytes(b"".join(state[:kept + 2])[:-9])
            done = self.run_program(*tune, "--out", f"cut-{kept}", "--json")
            self.assertIn(f"resuming after {kept} pairs", done.stderr)
            self.assertEqual(outcome(json.loads(done.stdout)), outcome(one))
        page = (self.dir / "1/report.html").read_text()
        self.assertEqual(page.count("<polyline"), 2)
        self.assertIn("The confirming match", page)
        self.refused("pairs was 60 and is now 61", *OURS, "--pairs", 61, "--out", 1, status=2)

    def test_an_interrupted_tuning_is_saved_and_drawn(self):
        state = self.dir / "t/tune.state"
        interrupt(self, ["tune", self.weights, *OURS[2:], "--pairs", 1000000, "--out", "t"],
                  lambda: state.exists() and state.read_bytes().count(b"\n") > 2)
        result = json.loads((self.dir / "t/result.json").read_text())
        self.assertEqual((result["finished"], result["confirmed"]), (False, False))
        self.assertEqual(result["pairs"], state.read_bytes().count(b"\n") - 1)
        self.assertIn("not finished", (self.dir / "t/report.html").read_text())

    def test_an_outside_engine_wins_back_what_it_was_denied(self):
        engine = f"nboard:{shlex.quote(PROGRAM)} engine --exact 0 --hash 1M --weights 0.1.0"
        engine += ",init=set depth {reach}"
        done = self.run_program("tune", engine, "--param", "reach=1,1,4", "--pairs", 40,
                                "--confirm", 20, "--threads", 1, "--out", "t",
                                env={"FLIPFORGE_WEIGHTS_DIR": str(ROOT / "weights")})
        self.assertRegex(done.stdout, "is confirmed. Add to the player: ,option.reach=[34]")

    def test_values_reach_an_engine_by_command_or_by_restart(self):
        (self.dir / "list").write_text("f5d6\nf5f6\nf5f4\n")
        result = self.json("tune", f"gtp:{FAKE} gtp level={{level}}", "--param", "level=2,1,9",
                           "--param", "noise=0.5,0,1", "--pairs", 2, "--threads", 1,
                           "--openings", "list", "--out", "t")
        self.assertEqual((result["confirmed"], result["match"]["games"]), (False, 2))
        self.assertEqual(result["options"], ",option.level=2,option.noise=0.5000")
        commands = (self.dir / "commands.txt").read_text().splitlines()
        for prefix in "started level=", "set_option noise 0.":
            self.assertGreater(len({line for line in commands if line.startswith(prefix)}), 3)
        self.assertIn("B[F5]W[F4]", (self.dir / "t/confirm/games.ggf").read_text())

    def test_an_engine_that_keeps_failing_stops_it(self):
        self.refused("failed in 6 of 6 games", "tune", f"gtp:{FAKE} gtp crash!", "--param",
                     "a=1,0,2", "--threads", 1, "--out", "t")

    def test_bad_requests_are_refused_before_any_game(self):
        for cause, parameter in [("NAME=START,MIN,MAX", "probcut_margin=1,2"),
                                 ("START between", "probcut_margin=9,0,5"),
                                 ("no parameter 'absent'", "absent=1,0,2"),
                                 ("at its MAX", "probcut_margin=1,0,99999"),
                                 ("whole numbers", "probcut_margin=1.5,0,2")]:
            self.refused(cause, "tune", "default", "--param", parameter, "--out", "t", status=2)
        self.refused("given twice", *OURS, *OURS[2:4], "--out", "t", status=2)
        self.refused("3 openings or more", *OURS, "--openings", "none", "--out", "t", status=2)
        self.assertFalse((self.dir / "t").exists())

    def test_a_stored_tuning_resumes(self):
        shutil.copytree(ROOT / "tests/stored/0.2.0/tuning", self.dir / "t")
        shutil.copy(ROOT / "tests/stored/0.1.0/network.h5", self.dir)
        self.run_program("report", "t", "--out", "page.html")
        before = json.loads((self.dir / "t/result.json").read_text())
        again = self.json("tune", "network.h5", "--param", "probcut_margin=300,0,400", "--depth", 4,
                          "--probcut", "on", "--pairs", 10, "--confirm", 0, "--out", "t")
        self.assertEqual(again, before)


class Sweep(ProgramTest):
    SWEEP = ["sweep", "s", "--set", "model=patterns", "--set", "exact=2", "--depth", 1,
             "--pairs", 10]

    def test_settings_are_run_with_each_seed_and_rated_together(self):
        (self.dir / "sets").mkdir()
        for name, text in ("a", "corner: a1\n"), ("b", "edge: a1 b1 c1 b2\nmobility\n"):
            (self.dir / "sets" / name).write_text(text)
        sweep = [*self.SWEEP, "--vary", "features=sets/a,sets/b", "--minutes", 0.002]
        result = self.json(*sweep)
        names = [f"features=sets%2F{name}/seed-{seed}" for seed in (1, 2) for name in "ab"]
        self.assertEqual([run["name"] for run in result["runs"]], names)
        for name in names:
            settings = json.loads((self.dir / "s" / name / "run.json").read_text())["settings"]
            self.assertEqual((settings["seed"], settings["minutes"], settings["exact"]),
                             (name[-1], "0.002", "2"))
        self.assertEqual(result["match"]["games"], 120)
        ratings = [run["rating"] for run in result["runs"]]
        for index, setting in enumerate(result["settings"]):
            self.assertAlmostEqual(setting["rating"], sum(ratings[index::2]) / 2, places=4)
            spread = sum((ratings[i] - ratings[i + 2]) ** 2 / 2 for i in (0, 1)) / 2
            if spread:
                self.assertAlmostEqual(setting["rating_high"] - setting["rating"],
                                       4.302653 * (spread / 2) ** 0.5, places=2)
        self.assertIn("The tournament", (self.dir / "s/report.html").read_text())
        self.assertEqual(untimed(self.json(*sweep)), untimed(result))
        self.refused("--minutes was 0.002 and is now 1", *sweep[:-1], 1, status=2)

    def test_runs_of_equal_work_play_equally_many_games_on_any_threads(self):
        (self.dir / "corner").write_text("corner: a1 b2\n")
        sweep = [*self.SWEEP[2:], "--set", "features=corner", "--vary", "depth=1,2", "--rounds", 2]
        one, two = (self.json("sweep", threads, *sweep, "--games", 60, "--threads", threads)
                    for threads in (1, 2))
        self.assertEqual([run["games"] for run in one["runs"]], [60] * 4)
        self.assertEqual((one["minutes"], one["rounds"], one["games_per_run"]), (None, 2, 60))
        self.assertEqual(one["settings"], two["settings"])
        self.refused("--games was 60 and is now not set", "sweep", 1, *sweep, status=2)

    def test_an_interrupted_sweep_ends_its_runs(self):
        run = self.dir / "s/depth=1/seed-1"
        interrupt(self, [*self.SWEEP, "--vary", "depth=1,2", "--minutes", 10, "--threads", 1],
                  (run / "run.json").exists)
        self.assertFalse((self.dir / "s/depth=2").exists())
        self.run_program("learn", run, "--minutes", 0.001, "--threads", 1)  # its lock is free

    def test_a_stored_sweep_is_drawn_and_keeps_its_settings(self):
        shutil.copytree(ROOT / "tests/stored/0.2.0/sweep", self.dir / "s")
        self.run_program("report", "s")
        self.assertIn("depth=2/seed-2", (self.dir / "s/report.html").read_text())
        self.refused('--set was {"model": "patterns"} and is now', *self.SWEEP, "--vary",
                     "depth=1,2", "--minutes", 0.002, status=2)

    def test_bad_requests_are_refused_before_any_run(self):
        for cause, *flags in [("no setting 'dpeth'", "--vary", "dpeth=1,2"),
                              ("depth", "--vary", "depth=1,99"),
                              ("two values", "--vary", "depth=1"),
                              ("sets seed itself", "--vary", "seed=1,2"),
                              ("given twice", "--vary", "exact=1,2"),
                              ("or else by --rounds", "--vary", "depth=1,2", "--rounds", 2),
                              ("at most 64 runs", "--vary", "depth=1,2,3", "--seeds", 30)]:
            self.refused(cause, *self.SWEEP, "--minutes", 1, *flags, status=2)
        self.assertFalse((self.dir / "s").exists())
        self.refused("the run init=absent/seed-1: ", *self.SWEEP, "--minutes", 1, "--vary",
                     "init=absent,default", "--threads", 1)


if __name__ == "__main__":
    unittest.main()
