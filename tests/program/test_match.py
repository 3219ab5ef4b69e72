"""Matches between weights: results, limits, openings, and resuming."""
import json
import os
import pty
import random
import resource
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from fake_engine import read_ggf
from harness import PROGRAM, ROOT, ProgramTest

QUICK = ["strong.h5", "weak.h5", "--depth", "2", "--adjudicate", "8"]


def untimed(value):
    """A result without what may differ from run to run."""
    if isinstance(value, dict):
        return {key: untimed(item) for key, item in value.items()
                if "seconds" not in key and key != "threads"}
    return list(map(untimed, value)) if isinstance(value, list) else value


def corner_lessons(sign):
    """Scored boards which teach that corners are good, or with a sign of -1 that they are bad."""
    chance = random.Random(1)
    values = {**dict.fromkeys([0, 7, 56, 63], 8), **dict.fromkeys([9, 14, 49, 54], -4)}
    for number in range(5000):
        board = chance.choices("XO-", [1, 1, 0.1 + number % 50 / 10], k=64)
        board[27:29], board[35:37] = "XO", "OX"
        score = sum(value * ("O-X".index(board[square]) - 1) for square, value in values.items())
        yield f"{''.join(board)} {sign * score}\n"


class MatchTest(ProgramTest):
    """Each test has strong.h5 and weak.h5."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.weights = scratch.name
        Path(cls.weights, "set.txt").write_text("corner: a1 b2\n")
        for name, sign in ("strong", 1), ("weak", -1):
            Path(cls.weights, "data.txt").write_text("".join(corner_lessons(sign)))
            command = f"train data.txt --features set.txt --model patterns --out {name}.h5"
            subprocess.run([PROGRAM, *command.split()], cwd=cls.weights, check=True,
                           capture_output=True)

    def setUp(self):
        super().setUp()
        for name in "strong.h5", "weak.h5":
            shutil.copy(f"{self.weights}/{name}", self.dir)

    def games(self, folder):
        return (self.dir / folder / "games.ggf").read_text().splitlines()


class Matches(MatchTest):
    def test_a_player_scores_exactly_one_half_against_itself(self):
        for limit in ["--depth", 3], ["--nodes", 200], ["--start", "reversi", "--depth", 2]:
            result = self.json("match", "strong.h5", "strong.h5", *limit, "--pairs", 10)
            self.assertEqual([result[key] for key in ("score", "elo", "discs", "elo_low", "los")],
                             [0.5, 0, 0, None, None])
            self.assertEqual(result["pentanomial"], [0, 0, 10, 0, 0])
            self.assertEqual((result["games"], result["distinct_games"]), (20, 10))
        shutil.copy(self.dir / "strong.h5", self.dir / "copy.h5")
        done = self.run_program("match", "strong.h5", "copy.h5", "--depth", 1, "--pairs", 5)
        self.assertIn("tied every pair", done.stderr)
        self.assertIn("LOS    n/a", done.stdout)
        self.assertNotIn("nan", done.stdout)

    def test_results_and_games_are_equal_on_any_thread_count(self):
        one, four = (self.json("match", *QUICK, "--pairs", 100, "--threads", n, "--out", n)
                     for n in (1, 4))
        self.assertEqual(untimed(one), untimed(four))
        self.assertEqual(self.games("1"), self.games("4"))
        self.assertEqual(untimed(self.json("match", *QUICK, "--pairs", 100)), untimed(one))
        self.assertEqual(json.loads((self.dir / "1/result.json").read_text()), one)
        self.assertTrue(0.5 < one["score_low"] < one["score"] < one["score_high"])
        margins = [read_ggf(game).black_margin() for game in self.games("1")]
        for game, margin in zip(self.games("1"), margins):
            self.assertIn(f"RE[{margin:+d}.000]", game)
        self.assertAlmostEqual(one["discs"], (sum(margins[::2]) - sum(margins[1::2])) / 200)

    def test_players_have_their_own_limits_and_names(self):
        result = self.json("match", "strong.h5,depth=4,name=<a]\n;)>", "strong.h5", "--depth", 1,
                           "--pairs", 20, "--out", "m")
        deep, shallow = result["players"]
        self.assertGreater(deep["nodes_per_move"], 5 * shallow["nodes_per_move"])
        self.assertEqual(deep["name"], "<a]?;)>")
        self.assertIn("PB[<a_?_)>]PW[strong.h5]", self.games("m")[0])
        timed = self.json("match", "strong.h5,movetime=0.5", "weak.h5,clock=1000,depth=2",
                          "--pairs", 1, "--out", "timed")
        self.assertEqual((timed["games"], timed["forfeits"]), (2, []))
        self.assertIn("TW[16:40]", self.games("timed")[0])

    def test_our_engine_plays_over_both_protocols(self):
        for protocol in "nboard", "gtp":
            command = [PROGRAM, "engine", "--protocol", protocol, "--weights", "strong.h5",
                       "--depth", "2", "--exact", "0"]
            result = self.json("match", f"{protocol}:{shlex.join(command)}", "weak.h5,depth=2",
                               "--pairs", 10)
            self.assertEqual((result["games"], result["forfeits"]), (20, []))
            self.assertGreater(result["score"], 0.5)

    def test_round_robin_and_gauntlet(self):
        field = ["strong.h5,depth=4,exact=10,name=deep", *QUICK, "--pairs", 40]
        result = self.json("match", *field)
        self.assertEqual((result["games"], len(result["pairings"])), (240, 3))
        deep, strong, weak = result["players"]
        self.assertTrue(deep["rating"] > strong["rating"] > weak["rating"] == 0)
        self.assertTrue(strong["rating_low"] < strong["rating"] < strong["rating_high"])
        gauntlet = self.json("match", *field, "--gauntlet")
        self.assertEqual(gauntlet["pairings"], result["pairings"][:2])
        self.assertIn("Rating", self.run_program("match", *field).stdout)

    def test_the_sprt_stops_at_the_same_pair_on_any_thread_count(self):
        one, four = (self.json("match", *QUICK, "--sprt", "0,30", "--threads", n) for n in (1, 4))
        self.assertEqual(untimed(one), untimed(four))
        self.assertEqual((one["sprt"]["verdict"], one["finished"]), ("H1", True))
        short = self.json("match", *QUICK, "--sprt", "0,30", "--pairs", one["pairs"] - 1)
        self.assertEqual(short["sprt"]["verdict"], "undecided")
        swapped = self.json("match", "weak.h5", "strong.h5", "--depth", 2, "--sprt", "-30,0")
        self.assertEqual(swapped["sprt"]["verdict"], "H0")

    def test_a_required_verdict_decides_the_exit_status(self):
        winning = ["match", *QUICK, "--sprt", "0,30"]
        losing = ["match", "weak.h5", "strong.h5", "--depth", 2, "--sprt", "0,30"]
        self.run_program(*winning, "--require", "h1")
        self.run_program(*losing)
        self.run_program(*losing, "--require", "H0")
        self.assertEqual(self.json(*losing, "--require", "h1", status=3)["sprt"]["verdict"], "H0")
        self.refused("H1 was required, and the verdict is undecided", *winning, "--pairs", 2,
                     "--require", "h1", status=3)

    def test_options_set_the_parameters_of_our_search(self):
        result = self.json("match", "strong.h5,option.probcut_margin=0", "strong.h5", "--depth", 6,
                           "--probcut", "on", "--pairs", 2)
        bold, usual = result["players"]
        self.assertEqual((bold["options"], usual["options"]), ({"probcut_margin": "0"}, None))
        self.assertLess(bold["nodes_per_move"], usual["nodes_per_move"])

    def test_a_book_is_used_only_if_asked_varies_the_games_and_makes_another_player(self):
        def grow(positions):
            self.run_program("book", "grow", "book.h5", "--weights", "0.1.0", "--depth", 2,
                             "--positions", positions, "--minutes", 1)
        grow(100)
        rest = ["weak.h5", "--depth", 1, "--openings", "none", "--repeat", "--pairs", 10]
        self.assertEqual(self.json("match", "strong.h5", *rest)["distinct_games"], 2)
        booked = ["match", "strong.h5,book=book.h5,book-loss=6", *rest, "--out"]
        first = self.json(*booked, "m", "--threads", 1)
        self.assertGreater(first["distinct_games"], 6)
        self.json(*booked, "again", "--threads", 3)
        self.assertEqual(self.games("m"), self.games("again"))
        grow(110)
        new, _, old = self.json(*booked, "m")["players"]
        self.assertEqual(old["book_hash"], first["players"][0]["book_hash"])
        self.assertNotEqual(new["book_hash"], old["book_hash"])
        self.refused("absent.h5", "match", "strong.h5,book=absent.h5", "weak.h5")

    def test_openings_never_repeat_unannounced(self):
        (self.dir / "list").write_text("f5d6\nd3c5\nf5f6\n")
        arguments = ["match", *QUICK, "--openings", "list", "--pairs", 5, "--json"]
        done = self.run_program(*arguments)
        self.assertEqual(json.loads(done.stdout)["games"], 4)
        self.assertIn("left out 1 duplicate", done.stderr)
        self.assertIn("only 2 distinct openings", done.stderr)
        done = self.run_program(*arguments, "--repeat")
        result = json.loads(done.stdout)
        self.assertEqual((result["games"], result["distinct_games"]), (10, 4))
        self.assertIn("will repeat", done.stderr)

    def test_copied_games_give_no_verdict(self):
        (self.dir / "list").write_text("f5d6\nf5f6\n")
        self.refused("cannot use an opening twice", "match", *QUICK, "--openings", "list",
                     "--repeat", "--pairs", 50, "--sprt", "0,10", status=2)

    def test_a_common_exact_is_refused_beside_an_engine(self):
        self.refused("W,exact=10", "match", "strong.h5", f"nboard:{shlex.quote(PROGRAM)} engine",
                     "--depth", 1, "--exact", 10, status=2)

    def test_games_that_the_user_has_edited_are_kept(self):
        command = ["match", *QUICK, "--pairs", 2, "--out", "m"]
        self.run_program(*command)
        self.run_program(*command)
        self.assertEqual(list(self.dir.glob("m/*.kept")), [])
        games = (self.dir / "m/games.ggf").read_text()
        (self.dir / "m/games.ggf").write_text(games + "my notes\n")
        self.run_program(*command)
        self.assertEqual((self.dir / "m/games.ggf.kept").read_text(), games + "my notes\n")
        self.assertEqual((self.dir / "m/games.ggf").read_text(), games)

    def test_made_openings_feed_a_match_and_a_seed_shuffles_them(self):
        made = self.run_program("openings", "--weights", "strong.h5", "--count", 12, "--depth", 2)
        for seed in 1, 2:
            self.json("match", *QUICK, "--openings", "-", "--seed", seed, "--out", seed,
                      stdin=made.stdout)
        self.assertEqual(len(self.games("1")), 24)
        self.assertNotEqual(self.games("1"), self.games("2"))
        self.assertCountEqual(self.games("1"), self.games("2"))

    def test_players_place_the_centre_discs_from_the_reversi_start(self):
        self.json("match", *QUICK, "--start", "reversi", "--openings", "none", "--out", "m")
        for game in self.games("m"):
            self.assertIn(f"BO[8 {'-' * 64} *]", game)
            self.assertIn(f"RE[{read_ggf(game).black_margin():+d}.000]", game)

    def start(self, *arguments, **options):
        return subprocess.Popen([PROGRAM, "match", *QUICK, *arguments], cwd=self.dir,
                                stdout=subprocess.DEVNULL, **options)

    def assert_resumes_as_unbroken(self):
        pairs = len((self.dir / "m/match.state").read_bytes().splitlines()) + 5
        resumed, whole = (self.json("match", *QUICK, "--pairs", pairs, "--out", folder)
                          for folder in ("m", f"whole-{pairs}"))
        self.assertEqual(untimed(resumed), untimed(whole))
        self.assertEqual(self.games("m"), self.games(f"whole-{pairs}"))

    def test_an_interrupted_or_killed_match_resumes(self):
        games = self.dir / "m/games.ggf"
        for number, status in (signal.SIGINT, 130), (signal.SIGKILL, -9):
            size = games.stat().st_size if games.exists() else 0
            with self.start("--pairs", "1000000", "--repeat", "--out", "m", "--threads", "1",
                            stderr=subprocess.DEVNULL) as match:
                while match.poll() is None and not (games.exists() and games.stat().st_size > size):
                    time.sleep(0.002)
                match.send_signal(signal.SIGSTOP)
                try:
                    self.refused("in use by another match", "match", *QUICK, "--out", "m")
                finally:
                    match.send_signal(number)
                    match.send_signal(signal.SIGCONT)
            self.assertEqual(match.returncode, status)
            self.assert_resumes_as_unbroken()

    def test_a_full_disk_or_damage_loses_only_the_pairs_hit(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))
        with self.start("--out", "m", stderr=subprocess.PIPE, preexec_fn=limit) as match:
            self.assertIn(b"cannot write", match.stderr.read())
        self.assertEqual(match.returncode, 1)
        self.assert_resumes_as_unbroken()
        state = self.dir / "m/match.state"
        state.write_bytes(state.read_bytes().replace(b'"pair":3,', b'"pair":3, '))
        done = self.run_program("match", *QUICK, "--pairs", 30, "--out", "m")
        self.assertIn("resuming after 6 games; the rest of match.state is damaged", done.stderr)
        self.assertIn(b'"pair":4,', (self.dir / "m/match.state.damaged").read_bytes())
        self.assert_resumes_as_unbroken()

    def test_a_folder_is_never_taken_over(self):
        self.json("match", *QUICK, "--pairs", 3, "--out", "m")
        before = {path: path.read_bytes() for path in (self.dir / "m").iterdir()}
        again = ["match", *QUICK, "--out", "m"]
        self.refused("player 1 depth was 2 and is now 3", *again, "--depth", 3, status=2)
        self.refused("openings was", *again, "--seed", 1, status=2)
        self.refused("raise --pairs", *again, "--pairs", 2, status=2)
        self.refused("none of these players", "match", "0.1.0,depth=1", "0.1.0,depth=3",
                     "--adjudicate", 8, "--out", "m", status=2)
        self.assertEqual(before, {path: path.read_bytes() for path in (self.dir / "m").iterdir()})
        (self.dir / "m/match.state").write_text("notes\n")
        self.refused("not a saved match", *again)
        (self.dir / "m/match.state").unlink()
        self.refused("belongs to no saved match", *again)
        self.assertEqual(len(self.games("m")), 6)

    def test_a_terminal_shows_live_standings(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        with self.start("--pairs", "1", stderr=theirs):
            shown = b""
            while b"\x1b[J" not in shown:
                shown += os.read(ours, 4096)
        self.assertIn(b"strong.h5 against weak.h5", shown)
        self.assertIn(b"\x1b[%dA" % shown.count(b"\n"), shown)

    def test_bad_requests_are_refused(self):
        for cause, *flags in [("depth", "--depth", 999), ("--pairs", "--pairs", 0),
                              ("E0 below E1", "--sprt", "5,0"), ("need --sprt", "--alpha", 0.1),
                              ("--sprt", "--sprt", "0,300", "--sprt-model", "normalized"),
                              ("need --sprt", "--require", "h1"),
                              ("h1 or h0", "--sprt", "0,5", "--require", "yes"),
                              ("unknown option 'move-time'", "weak.h5,name=a,move-time=50"),
                              ("two players", "weak.h5", "--sprt", "0,5"),
                              ("othello or reversi", "--start", "go"), ("clock", "--clock", "x")]:
            self.refused(cause, "match", *QUICK, *flags, status=2)
        self.refused("absent.h5", "match", "absent.h5", "weak.h5")
        self.refused("working folder 'absent'", "match", "gtp:x,dir=absent", "weak.h5")
        self.refused("four centre squares", "match", *QUICK, "--start", "reversi",
                     "--openings", "-", stdin="f5d6\n")


def field(count):
    """Players of rising strength."""
    return [f"strong.h5,depth=1,exact={empties},name=v{empties}" for empties in range(count)]


class GrowingMatches(MatchTest):
    def test_a_new_player_plays_only_the_missing_games(self):
        third = "strong.h5,depth=3,name=third"
        self.json("match", *QUICK, "--pairs", 10, "--out", "m")
        before = self.games("m")
        grown = self.json("match", third, "weak.h5", "strong.h5", *QUICK[2:], "--pairs", 10,
                          "--out", "m")
        whole = self.json("match", third, "weak.h5", "strong.h5", *QUICK[2:], "--pairs", 10,
                          "--out", "whole")
        self.assertEqual(self.games("m")[:20], before)
        self.assertCountEqual(self.games("m"), self.games("whole"))
        self.assertEqual(untimed(grown), untimed(whole))

    def test_a_player_that_is_left_out_changed_or_gone_keeps_its_games(self):
        match = ["match", *QUICK, "--pairs", 5, "--out", "m"]
        first = self.json(*match)
        shutil.copy(ROOT / "tests/stored/0.1.0/network.h5", self.dir / "strong.h5")
        second = self.json(*match)
        new, weak, old = second["players"]
        self.assertEqual((old["name"], old["hash"], old["games"], old["absent"]),
                         ("strong.h5", first["players"][0]["hash"], 10, True))
        self.assertEqual((new["games"], weak["games"], weak["rating"]), (10, 20, 0))
        self.assertIn(f"PB[{new['name']}]", self.games("m")[10])
        self.assertEqual(untimed(self.json(*match)), untimed(second))
        (self.dir / "strong.h5").rename(self.dir / "moved.h5")
        self.assertEqual([player["absent"] for player in self.json(*match)["players"]],
                         [True, False, True])
        moved = self.json("match", "moved.h5", *match[2:])
        self.assertEqual((moved["games"], moved["players"][0]["name"]), (20, new["name"]))

    def test_a_match_of_the_first_release_takes_a_new_player(self):
        shutil.copytree(ROOT / "tests/stored/0.1.0", self.dir, dirs_exist_ok=True)
        before = self.games("match")
        match = ["match", "run", "weak.h5", "--depth", 1, "--openings", "openings.txt", "--pairs",
                 2, "--out", "match"]
        for _ in range(2):
            result = self.json(*match)
            self.assertEqual([(player["name"], player["games"]) for player in result["players"]],
                             [("run", 8), ("weak.h5", 4), ("network.h5", 4)])
        self.assertEqual(self.games("match")[:4], before)
        self.assertIn('"version":2', (self.dir / "match/match.state").read_text())

    def test_a_stored_list_with_an_absent_player_resumes(self):
        shutil.copytree(ROOT / "tests/stored/0.1.0", self.dir, dirs_exist_ok=True)
        shutil.copytree(ROOT / "tests/stored/0.3.0/match", self.dir / "m")
        result = self.json("match", "run", "network.h5,depth=2,name=deeper", "--depth", 1,
                           "--openings", "openings.txt", "--pairs", 1, "--out", "m")
        self.assertEqual([(player["name"], player["games"]) for player in result["players"]],
                         [("run", 4), ("deeper", 2), ("network.h5", 2)])
        self.assertEqual(self.games("m"), self.games(ROOT / "tests/stored/0.3.0/match"))

    def test_a_new_version_meets_only_the_opponents_that_tell_most(self):
        old = [*field(5), "weak.h5,depth=1,name=w1", "weak.h5,depth=2,name=w2"]
        self.json("match", *old, "--pairs", 20, "--out", "m")
        result = self.json("match", *old, "strong.h5,depth=1,exact=5,name=new", "--pairs", 20,
                           "--opponents", 3, "--out", "m")
        met = [pairing["first"] for pairing in result["pairings"] if pairing["second"] == "new"]
        self.assertEqual((len(met), result["pairs"], result["finished"]), (3, 20 * 24, True))
        self.assertFalse({"w1", "w2"} & set(met))

    def test_chosen_pairings_link_all_players_and_survive_a_break(self):
        match = ["match", *field(8), "--pairs", 6, "--opponents", 2]
        whole = self.json(*match, "--threads", 3, "--out", "whole")
        self.assertLess(len(whole["pairings"]), 14)
        for player in whole["players"]:
            self.assertGreaterEqual(player["games"], 24)
            self.assertIsNotNone(player["rating"])
        (self.dir / "m").mkdir()
        state = (self.dir / "whole/match.state").read_text().splitlines(keepends=True)
        (self.dir / "m/match.state").write_text("".join(state[:1 + 8 + 15]))
        self.json(*match, "--threads", 1, "--out", "m")
        self.assertEqual(self.games("m"), self.games("whole"))

    def test_ten_players_are_printed_briefly_with_the_list_first(self):
        lines = self.run_program("match", *field(10), "--pairs", 2).stdout.splitlines()
        self.assertRegex(lines[0], "# Player +Rating")
        self.assertCountEqual([line.split()[1] for line in lines[1:11]],
                              [f"v{number}" for number in range(10)])
        self.assertLess(len(lines), 30)

    def test_a_clean_sweep_is_not_printed_as_a_measured_elo(self):
        for extra in [], ["weak.h5,depth=1"]:
            printed = self.run_program("match", "0.1.0", "weak.h5", *extra, "--pairs", 3).stdout
            self.assertIn("unbounded gain", printed)
            self.assertNotRegex(printed, "1199|1200")


if __name__ == "__main__":
    unittest.main()
