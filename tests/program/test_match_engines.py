"""Matches with outside engines, well behaved or not."""
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from fake_engine import read_ggf
from harness import PROGRAM, ProgramTest

FAKE = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("fake_engine.py"))])
RHINO = shutil.which("gtp-rhino", path=os.environ["PATH"] + ":/usr/games")
PASS_OPENING = "d3c3b3b2f5a3a1c1"  # Black must pass


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def black_clocks(commands):
    """Black's time left and increment at each `go`, as an NBoard engine works them out."""
    for command in commands:
        if command.startswith("set game"):
            clock = re.search(r"TI\[(\d+):(\d+)(?:/00:(\d+))?\]", command).groups("0")
            start, increment = 60 * int(clock[0]) + int(clock[1]), int(clock[2])
            times = re.findall(r"[BW]\[..//([\d.]+)\]", command)
        elif command.startswith("move"):
            times.append(command.partition("//")[2])
        elif command == "go":
            yield start + sum(increment - float(time) for time in times[::2]), increment


class EngineMatches(ProgramTest):
    def fake(self, protocol, fault="", name="fake"):
        (self.dir / name).mkdir(exist_ok=True)
        return f"{protocol}:{FAKE} {protocol} {fault},name={name},dir={name}"

    def lines(self, path):
        return (self.dir / path).read_text().splitlines()

    def wait_until(self, condition):
        for _ in range(6000):
            if condition():
                return
            time.sleep(0.01)
        self.fail("it never happened")

    def assert_all_ended(self, name):
        pids = self.lines(f"{name}/pids.txt")
        self.wait_until(lambda: not any(map(is_running, pids)))

    def test_both_protocols_play_the_same_games_through_passes(self):
        (self.dir / "list").write_text(f"{PASS_OPENING}\n{PASS_OPENING}f6\nf5d6\n")
        result = self.json("match", self.fake("nboard"), self.fake("gtp", name="other"),
                           "--openings", "list", "--out", "m")
        self.assertEqual((result["forfeits"], result["pentanomial"]), ([], [0, 0, 3, 0, 0]))
        self.assertEqual([p["nodes_per_move"] for p in result["players"]], [1234, None])
        self.assertIn("move PA", self.lines("fake/commands.txt"))
        self.assertIn("B[PA]W[F6", self.lines("m/games.ggf")[2])
        self.assertIn("/1.50]", self.lines("m/games.ggf")[0])

    def test_a_fault_costs_one_game_and_the_engine_is_restarted(self):
        cases = [("crash", "crash", "exited with status 1, saying: out of cheese"),
                 ("kill", "crash", "signal 9"), ("orphan", "crash", "status 1"),
                 ("flood", "flood", "16 MB"), ("flood-stderr", "flood", "16 MB"),
                 ("flood-line", "flood", "a line"), ("illegal", "illegal", "illegal move d4"),
                 ("pass", "illegal", "illegal move pass"), ("garbage", "illegal", "'?[31m?")]
        cases = [(protocol, *case) for protocol in ("nboard", "gtp") for case in cases]
        cases.append(("gtp", "refuse", "protocol", "refused 'genmove black': no thanks"))
        for protocol, fault, cause, detail in cases:
            with self.subTest(protocol=protocol, fault=fault):
                name = f"{protocol}-{fault}"
                done = self.run_program(
                    "match", self.fake(protocol, fault, name), self.fake("nboard"), "--pairs", 2,
                    "--threads", 1, "--json")
                result = json.loads(done.stdout)
                (forfeit,) = result["forfeits"]
                self.assertIn(detail, forfeit.pop("detail"))
                self.assertEqual(forfeit, {"game": 1, "player": name, "cause": cause})
                self.assertEqual((result["games"], result["pairs_without_discs"]), (4, 1))
                self.assertIn(f"game 1: {name} forfeits ({cause})", done.stderr)
                self.assertEqual(len(self.lines(f"{name}/pids.txt")), 2 + (fault == "orphan"))
                self.assert_all_ended(name)

    def test_a_hang_loses_by_the_limit_in_force(self):
        for protocol, limit, cause in [("nboard", ",movetime=1", "hang"),
                                       ("gtp", ",clock=0.2", "time")]:
            result = self.json("match", self.fake(protocol, "hang!", cause) + limit,
                               self.fake("gtp"), "--pairs", 1, "--out", f"m-{cause}")
            self.assertEqual((result["score"], result["players"][0]["forfeits"]), (0, {cause: 2}))
            self.assertIn("RE[-64.000:t]", self.lines(f"m-{cause}/games.ggf")[0])
            self.assert_all_ended(cause)

    def test_silence_at_start_up_is_a_hang(self):
        result = self.json("match", "gtp:sleep 600", "nboard:sleep 600", "--pairs", 1,
                           "--timeout", 0.05)
        self.assertEqual([p["forfeits"] for p in result["players"]], [{"hang": 1}] * 2)

    def test_resignation_needs_no_restart(self):
        result = self.json("match", self.fake("gtp"), self.fake("gtp", "resign!", "meek"),
                           "--pairs", 1)
        self.assertEqual((result["score"], result["discs"]), (1, None))
        self.assertEqual(result["players"][1]["forfeits"], {"resign": 2})
        self.assertEqual(len(self.lines("meek/pids.txt")), 1)

    def test_a_missing_engine_loses_and_no_shell_runs(self):
        result = self.json("match", self.fake("gtp"), "gtp:./absent; touch made $(touch made)",
                           "--pairs", 2)
        self.assertEqual((result["wins"], result["players"][1]["forfeits"]), (4, {"missing": 4}))
        self.assertIn("cannot run './absent;'", result["forfeits"][0]["detail"])
        self.assertFalse((self.dir / "made").exists())

    def test_no_process_outlives_the_match(self):
        for number, status in [(signal.SIGINT, 130), (signal.SIGKILL, -9)]:
            name = number.name
            command = [PROGRAM, "match", self.fake("gtp", "hang!", name), self.fake("gtp")]
            with subprocess.Popen(command + ["--threads", "1"], cwd=self.dir,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as match:
                self.wait_until((self.dir / name / "waiting").exists)
                match.send_signal(number)
            self.assertEqual(match.returncode, status)
            self.assert_all_ended(name)

    def test_engines_learn_their_clocks(self):
        result = self.json("match", self.fake("nboard"), self.fake("gtp", name="other"),
                           "--clock", "90.5+0.25", "--pairs", 1)
        self.assertEqual(result["forfeits"], [])
        game = next(line for line in self.lines("fake/commands.txt") if "set game" in line)
        self.assertIn("TI[01:31]", game)
        charged = [float(seconds) for seconds in re.findall(r"B\[..//([\d.]+)\]", game)]
        self.assertEqual(91 - sum(charged), 90.5)
        self.assertIn("time_settings 91 0 0", self.lines("other/commands.txt"))
        self.assertIn("time_left white 90 0", self.lines("other/commands.txt"))

    def test_an_nboard_clock_is_never_ahead_nor_a_second_behind(self):
        for increment in (0.02, 0.75, 1.5, 2):
            name = f"plus-{increment}"
            self.json("match", self.fake("nboard", name=name), self.fake("gtp"), "--pairs", 1,
                      "--clock", f"50.5+{increment}", "--out", f"{name}/m")
            spent = re.findall(r"B\[../[^/]*/([\d.]+)\]", self.lines(f"{name}/m/games.ggf")[0])
            self.assertGreater(len(spent), 3)
            real = 50.5
            for seconds, (left, promised) in zip(spent, black_clocks(
                    self.lines(f"{name}/commands.txt"))):
                self.assertEqual(promised, int(increment))
                self.assertTrue(real - 1.03 < left < real + 0.03, (increment, left, real))
                real += increment - float(seconds)

    def test_reversi_start_over_nboard(self):
        players = [self.fake("nboard"), self.fake("nboard", name="other"), "--start", "reversi"]
        self.assertEqual(self.json("match", *players, "--pairs", 2)["forfeits"], [])
        self.assertEqual(self.json("match", *players, "--openings", "none")["forfeits"], [])
        self.refused("cannot set up a board", "match", self.fake("gtp"), *players[1:], status=2)

    @unittest.skipUnless(RHINO, "gtp-rhino is not installed")
    def test_gtp_rhino_plays_without_faults(self):
        (self.dir / "list").write_text(f"{PASS_OPENING}\nf5d6\nf5f6\nf5f4\n")
        result = self.json("match", f"gtp:{RHINO} -l 1 -b 0", self.fake("nboard"),
                           "--openings", "list", "--out", "m")
        self.assertEqual((result["games"], result["forfeits"]), (8, []))
        for game in self.lines("m/games.ggf"):
            self.assertIn(f"RE[{read_ggf(game).black_margin():+d}.000]", game)


if __name__ == "__main__":
    unittest.main()
