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

from fake_engine import Board, read_ggf
from harness import PROGRAM, ROOT, ProgramTest

FAKE = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("fake_engine.py"))])
RHINO = shutil.which("gtp-rhino", path=os.environ["PATH"] + ":/usr/games")
PASS_OPENING = "d3c3b3b2f5a3a1c1"  # Black must pass


def late_opening(empties):
    board, moves = Board(), ""
    while board.squares.count("-") > empties:
        move = board.first_move()
        moves += move or ""
        board.play(move or "PA")
    return moves + "\n"


LATE_OPENING = late_opening(14)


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
                self.assertEqual(len(self.lines(f"{name}/pids.txt")), 3 + (fault == "orphan"))
                self.assert_all_ended(name)

    def test_a_hang_loses_by_the_limit_in_force(self):
        for protocol, limit, cause in [("nboard", ",movetime=1", "hang"),
                                       ("gtp", ",clock=0.2", "time")]:
            result = self.json("match", self.fake(protocol, "hang!", cause) + limit,
                               self.fake("gtp"), "--pairs", 1, "--out", f"m-{cause}",
                               "--max-faults", 100)
            self.assertEqual((result["score"], result["players"][0]["forfeits"]), (0, {cause: 2}))
            self.assertIn(f"RE[-64.000:t]CO[forfeit: {cause}: ",
                          self.lines(f"m-{cause}/games.ggf")[0])
            self.assert_all_ended(cause)

    def test_a_forfeit_is_saved_with_its_cause(self):
        self.json("match", self.fake("gtp", "crash"), self.fake("gtp", "resign!", "meek"),
                  "--pairs", 1, "--out", "m")
        crashed, resigned = self.lines("m/games.ggf")
        self.assertIn("CO[forfeit: crash: exited with status 1, saying: out of cheese]", crashed)
        self.assertIn("RE[-64.000:r]CO[opening plies: 10]", resigned)

    def test_the_margin_decides_whether_an_overrun_forfeits(self):
        for limit in "clock=0.001", "movetime=1":
            match = ["match", self.fake("nboard", "delay=0.02") + f",{limit}", self.fake("gtp"),
                     "--pairs", 1, "--adjudicate", 8, "--max-faults", 100, "--openings", "-"]
            for margin, forfeits in (60000, {}), (0, {"time": 2}):
                result = self.json(*match, "--time-margin", margin, stdin=LATE_OPENING)
                self.assertEqual(result["players"][0]["forfeits"], forfeits)

    def test_time_in_which_the_match_was_stopped_is_not_charged(self):
        command = [PROGRAM, "match", self.fake("nboard", "delay=0.01"), "0.1.0", "--clock", "1.5",
                   "--pairs", "2", "--threads", "4", "--adjudicate", "14", "--out", "m", "--json"]
        commands = self.dir / "fake/commands.txt"
        with subprocess.Popen(command, cwd=self.dir, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as match:
            self.wait_until(lambda: commands.exists() and commands.read_text().count("go\n") > 4)
            match.send_signal(signal.SIGSTOP)
            time.sleep(2)
            match.send_signal(signal.SIGCONT)
            result = json.loads(match.stdout.read())
        self.assertEqual((match.returncode, result["games"], result["forfeits"]), (0, 4, []))

    def test_resignation_needs_no_restart(self):
        result = self.json("match", self.fake("gtp"), self.fake("gtp", "resign!", "meek"),
                           "--pairs", 1)
        self.assertEqual((result["score"], result["discs"]), (1, None))
        self.assertEqual(result["players"][1]["forfeits"], {"resign": 2})
        self.assertEqual(len(self.lines("meek/pids.txt")), 2)  # one for the trial

    def test_an_engine_that_fails_its_trial_plays_no_games(self):
        for player, cause in [("nboard:./typo", "cannot run './typo'"),
                              ("gtp:./absent; touch made $(touch made)", "cannot run './absent;'"),
                              (self.fake("nboard", "crash!!"), "saying: out of cheese"),
                              (self.fake("gtp", "illegal!!"), "illegal move d4"),
                              (self.fake("gtp") + ",option.unknown=1", "refused 'set_option"),
                              (f"nboard:{PROGRAM} engine,option.absent=1", "no parameter")]:
            done = self.run_program("match", self.fake("gtp", name="other"), player, "--sprt",
                                    "0,10", "--out", "m", status=1)
            self.assertIn(cause, done.stderr)
            self.assertEqual(done.stdout, "")
        self.refused("no answer within", "match", "gtp:sleep 600", "nboard:sleep 600",
                     "--timeout", 0.05)
        self.assertCountEqual(os.listdir(self.dir), ["fake", "other"])

    def test_too_many_faults_stop_a_match_without_a_verdict(self):
        match = ["match", self.fake("gtp", name="other"), self.fake("nboard", "crash!"), "--sprt",
                 "0,200", "--threads", 1, "--out", "m"]
        done = self.run_program(*match, status=1)
        self.assertIn("fake failed in 6 of 6 games, over the 2% allowed", done.stderr)
        self.assertEqual(done.stdout, "")
        result = self.json(*match, status=1)
        self.assertEqual((result["games"], result["finished"], result["too_many_faults"],
                          result["sprt"]["verdict"]), (8, False, True, "undecided"))
        self.assertEqual(self.json(*match, "--max-faults", 100)["sprt"]["verdict"], "H1")
        self.assertEqual(self.json(*match, status=1)["sprt"]["verdict"], "undecided")

    def test_a_stopped_match_goes_on_once_the_cause_has_gone(self):
        match = ["match", self.fake("gtp", name="other"), self.fake("gtp", "crash!"), "--pairs", 8,
                 "--threads", 1, "--out", "m", "--max-faults", 40]
        self.refused("6 of 6 games", *match)
        (self.dir / "fake/mended").touch()
        result = self.json(*match)
        self.assertEqual((result["games"], len(result["forfeits"])), (16, 6))
        self.refused("6 of 16 games", *match[:-2])

    def test_a_rebuilt_engine_is_not_pooled_with_the_old(self):
        program, script = self.dir / "engine", self.dir / "script.py"
        shutil.copy(Path(__file__).with_name("fake_engine.py"), script)
        program.write_text(f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
        program.chmod(0o755)
        # The engine writes pids.txt, so that file's changes must not count.
        match = ["match", "gtp:./engine script.py gtp --log=pids.txt", self.fake("gtp"), "--pairs",
                 1, "--out"]
        self.json(*match, "m")
        self.json(*match, "gate", "--sprt", "0,10")
        for builds, path in enumerate([program, script], 2):
            path.write_text(path.read_text() + "# rebuilt\n")
            self.refused("an SPRT keeps its players", *match, "gate", "--sprt", "0,10", status=2)
            result = self.json(*match, "m")
            self.assertEqual([(player["games"], player["absent"]) for player in result["players"]],
                             [(2, False), (2 * builds, False)] + [(2, True)] * (builds - 1))
            self.assertRegex(result["players"][0]["name"], "^engine@[0-9a-f]{6}$")
        program.unlink()
        done = self.run_program(*match, "m", self.fake("gtp", name="third"))
        self.assertIn(f"{result['players'][0]['name']} is gone: it keeps its games", done.stderr)
        self.assertEqual(len(self.lines("m/games.ggf")), 8)
        self.refused("cannot run './engine'", *match, "other")

    def test_a_match_of_engines_saved_by_the_first_release_resumes(self):
        shutil.copytree(ROOT / "tests/stored/0.1.0-engines/match", self.dir / "m")
        (self.dir / "engine").write_text(f'#!/bin/sh\nexec {FAKE} "$@"\n')
        (self.dir / "engine").chmod(0o755)
        done = self.run_program("match", "nboard:./engine nboard", "gtp:./engine gtp", "--out", "m",
                                "--pairs", 2)
        self.assertIn("resuming after 2 games", done.stderr)
        self.assertIn("player 1 program were not recorded", done.stderr)
        self.assertEqual(len(self.lines("m/games.ggf")), 4)

    def test_options_and_init_commands_reach_the_engine_and_the_log(self):
        extras = ",option.size=7,init=hello {mood},option.mood=glad,option.level=3"
        done = self.run_program(
            "match", self.fake("nboard", "l={level}") + extras + ",option.unknown=1",
            self.fake("gtp", "l={level}", "other") + extras, "--pairs", 1, "--log", "log.txt")
        self.assertIn("fake may not know 'set unknown 1', since it said: what is", done.stderr)
        for name, verb in ("fake", "set"), ("other", "set_option"):
            told = [line for line in self.lines(f"{name}/commands.txt")
                    if re.search("size|mood|glad|level|l=", line) and "boardsize" not in line]
            self.assertEqual(told, ["started l=3", "hello glad", f"{verb} size 7"] * 2)
        log = (self.dir / "log.txt").read_text()
        for line in r"fake\[\d+\] > go", r"fake\[\d+\] ! what is that", r"other\[\d+\] < = ..":
            self.assertRegex(log, rf"(?m)^\d\d:\d\d:\d\d\.\d+ {line}")

    def test_a_log_is_added_only_to_a_log(self):
        match = ["match", self.fake("gtp"), self.fake("gtp", name="other"), "--pairs", 1, "--log"]
        for _ in range(2):
            self.json(*match, "log.txt", "--out", "m")
        state = self.lines("m/match.state")
        self.refused("is no log", *match, "m/match.state", status=2)
        self.assertEqual(self.lines("m/match.state"), state)

    def test_a_limit_that_an_engine_cannot_take_must_be_its_own(self):
        other = self.fake("nboard", name="other")
        for limit in ["--depth", 4], ["--nodes", 100]:
            done = self.run_program("match", "0.1.0", self.fake("gtp"), *limit, status=2)
            self.assertRegex(done.stderr, "GTP has no depth or node limit.*give each its own")
        for protocol, traits, key, value, cause, measured in [
                ("gtp", "clock=no", "clock", 60, "no clock commands", "clock of 60+0 s, and"),
                ("gtp", "", "movetime", 500, "rounded up", "had 500 ms a move, and took"),
                ("nboard", "name=Edax9", "clock", 60, "ignores time limits", "s a game")]:
            player = self.fake(protocol, traits)
            done = self.run_program("match", player, other, f"--{key}", value, status=2)
            self.assertRegex(done.stderr, f"{cause}.*give each its own")
            done = self.run_program("match", f"{player},{key}={value}", other, "--pairs", 1)
            self.assertRegex(done.stderr, f"warning: .*{cause}")
            self.assertIn(measured, done.stdout)
        self.refused("seems to ignore its time limit", "match",
                     self.fake("nboard", "delay=0.2") + ",clock=0.01", self.fake("gtp"),
                     "--pairs", 1)

    def test_edax_is_told_its_time_in_its_own_way(self):
        for name, limit, told in [("a", "movetime=2000", "time_settings 2 2 1"),
                                  ("b", "clock=30.5", "time_settings 30 0 0")]:
            self.json("match", self.fake("gtp", "name=Edax", name) + f",{limit}",
                      self.fake("gtp") + ",movetime=2000", "--pairs", 1)
            commands = self.lines(f"{name}/commands.txt")
            self.assertEqual(commands[commands.index("clear_board") - 1], told)
            self.assertFalse([line for line in commands if "time_left" in line])
        self.assertIn("time_settings 0 2 1", self.lines("fake/commands.txt"))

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
            _trial, *clocks = black_clocks(self.lines(f"{name}/commands.txt"))
            for seconds, (left, promised) in zip(spent, clocks):
                self.assertEqual(promised, int(increment))
                self.assertTrue(real - 1.03 < left < real + 0.03, (increment, left, real))
                real += increment - float(seconds)

    def test_reversi_start_over_nboard(self):
        players = [self.fake("nboard"), self.fake("nboard", name="other"), "--start", "reversi"]
        self.assertEqual(self.json("match", *players, "--pairs", 2)["forfeits"], [])
        self.assertEqual(self.json("match", *players, "--openings", "none")["forfeits"], [])
        self.refused("cannot set up a board", "match", self.fake("gtp"), *players[1:], status=2)

    def play_the_manuals_lines(self, engine, count):
        manual = (ROOT / "docs/compare.md").read_text()
        players = re.findall(rf"^\| {engine} \| `'(.*)'` \|$", manual, re.M)
        self.assertEqual(len(players), count)
        result = self.json("match", "0.1.0,depth=1", *players, "--gauntlet", "--pairs", 1,
                           "--threads", 1, "--adjudicate", 12, "--out", engine)
        self.assertEqual((result["games"], result["forfeits"]), (2 * count, []))

    def test_the_manuals_lines_work_with_stand_ins_that_have_the_peers_quirks(self):
        for engine, program, traits, count in [
                ("Edax", "edax/edax", "name=Edax", 2),
                ("Egaroucid", "egaroucid/Egaroucid_for_Console.out", "clock=no", 1)]:
            script = self.dir / program
            script.parent.mkdir()
            script.write_text(f'#!/bin/sh\nexec {FAKE} "${{1#-}}" {traits}\n')
            script.chmod(0o755)
            self.play_the_manuals_lines(engine, count)
        self.assertIn("/1.50]", self.lines("Edax/games.ggf")[0])

    @unittest.skipUnless(os.environ.get("FLIPFORGE_EDAX"), "FLIPFORGE_EDAX names no Edax")
    def test_the_manuals_lines_work_with_edax(self):
        edax = Path(os.environ["FLIPFORGE_EDAX"]).absolute()
        (self.dir / "edax/data").mkdir(parents=True)  # it writes its book there
        (self.dir / "edax/edax").symlink_to(edax)
        (self.dir / "edax/data/eval.dat").symlink_to(edax.parent / "data/eval.dat")
        self.play_the_manuals_lines("Edax", 2)

    @unittest.skipUnless(os.environ.get("FLIPFORGE_EGAROUCID"),
                         "FLIPFORGE_EGAROUCID names no Egaroucid_for_Console.out")
    def test_the_manuals_line_works_with_egaroucid(self):
        program = Path(os.environ["FLIPFORGE_EGAROUCID"]).absolute()
        (self.dir / "egaroucid").symlink_to(program.parent)
        self.play_the_manuals_lines("Egaroucid", 1)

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
