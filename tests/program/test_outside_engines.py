"""Outside engines as teachers and as subjects. Our own engine stands in for one."""
import json
import shlex
import sys
import unittest
from pathlib import Path

import h5py
import numpy

from harness import PROGRAM
from player_support import BLACK_MUST_PASS, START, WIPE_OUT, PlayerTest

OURS = f"nboard:{shlex.quote(PROGRAM)} engine --exact 0 --hash 1M"
FAKE = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("fake_engine.py"))])
ROUNDING = 0.011  # the protocol gives hundredths of a disc


class OutsideEngines(PlayerTest):
    def columns(self, folder):
        (shard,) = (self.dir / folder).glob("*.h5")
        with h5py.File(shard) as file:
            return {name: column[:] for name, column in file["positions"].items()}

    def assert_same_labels(self, first, second):
        first, second = self.columns(first), self.columns(second)
        for name in "mover", "flags":
            numpy.testing.assert_array_equal(first[name], second[name])
        numpy.testing.assert_allclose(first["label"], second["label"], atol=ROUNDING)

    def test_self_play_over_nboard_is_our_own(self):
        selfplay = ["selfplay", "--games", 3, "--depth", 7, "--exact", 4, "--threads", 2]
        self.run_program(*selfplay, "--weights", OURS, "--out", "theirs")
        self.run_program(*selfplay, "--weights", "default", "--out", "ours")
        self.assert_same_labels("theirs", "ours")
        self.assertEqual(self.json(*selfplay, "--weights", OURS, "--out", "theirs")["kept_shards"],
                         1)
        self.refused("weights was", *selfplay, "--weights", OURS + ",depth=2", "--out", "theirs",
                     status=2)

    def test_self_play_over_gtp_is_labelled_by_results(self):
        self.run_program("selfplay", "--games", 6, "--weights", f"gtp:{FAKE} gtp", "--exact", 4,
                         "--exploration", 0.2, "--threads", 1, "--out", "games",
                         "--openings", "-", stdin=f"{BLACK_MUST_PASS}\nf5d6\n")
        rows = self.columns("games")
        numpy.testing.assert_array_equal(rows["label"], rows["result"])
        self.assertGreater(numpy.isnan(rows["score"]).mean(), 0.8)

    def test_relabelling_and_assessing_agree_with_our_own_search(self):
        self.run_program("selfplay", "--games", 4, "--out", "games")
        for name, weights in ("theirs", OURS), ("ours", "default"):
            self.run_program("data", "relabel", "games", "--weights", weights, "--depth", 2,
                             "--exact", 5, "--threads", 2, "--out", name)
        self.assert_same_labels("theirs", "ours")
        theirs, ours = (self.json("assess", weights, "games", "--depth", 2, "--threads", 1)
                        for weights in (OURS, "default"))
        self.assertEqual(theirs["positions"], ours["positions"])
        self.assertAlmostEqual(theirs["mae"], ours["mae"], delta=ROUNDING)
        self.assertEqual(self.json("assess", OURS + ",depth=60", "games")["mae"], 0)

    def test_analysis_ranks_moves_and_marks_mistakes(self):
        games = f"f5d6\n{BLACK_MUST_PASS}\n"
        theirs = self.json_lines("analyze", "--weights", OURS, "--depth", 2, "--all", stdin=games)
        ours = self.json("analyze", "--depth", 3, "--all", stdin="f5d6\n")
        scores = {move["move"]: move["score"] for move in ours["moves"]}
        self.assertEqual(len(theirs[0]["moves"]), len(scores))
        for move in theirs[0]["moves"]:
            self.assertAlmostEqual(move["score"], scores[move["move"]], delta=ROUNDING)
        self.assertEqual(theirs[1]["move"], "pass")
        review = self.json("analyze", "--weights", OURS, "--depth", 2, stdin=WIPE_OUT)["review"]
        self.assertEqual((len(review), review[7]["move"]), (9, "f5"))
        self.assertTrue(review[7]["mark"] and review[7]["score"] == -64)

    def test_an_engine_without_scores_gives_only_moves(self):
        gtp = f"gtp:{FAKE} gtp"
        found = self.json("analyze", "--weights", gtp, stdin="f5d6\n")
        self.assertEqual((found["move"], found["score"]), ("c3", None))
        self.run_program("selfplay", "--games", 1, "--out", "games")
        for command in (["assess", gtp, "games"], ["analyze", "--weights", gtp, "--all"],
                        ["data", "relabel", "games", "--weights", gtp, "--out", "new"]):
            self.refused("no scores", *command, status=2, stdin="f5\n")
        self.refused("cannot set up a board", "analyze", "--weights", gtp, stdin=START[:-1] + "O")

    def scores(self, traits, positions="f5d6\n", **options):
        return self.run_program("analyze", "--weights", f"nboard:{FAKE} nboard {traits}", "--json",
                                stdin=positions, **options)

    def test_a_score_that_is_no_number_of_discs_is_an_error(self):
        self.assertEqual(json.loads(self.scores("score=-63.5").stdout)["score"], -63.5)
        for score in "250", "3,75", "nan", "W":
            done = self.scores(f"score={score}", status=1)
            self.assertIn(f"gave the score '{score}'", done.stderr)

    def test_a_blank_score_or_a_bound_is_no_label(self):
        for number, traits in enumerate(["name=Ntest4 score=", "score=2 depth=100%W",
                                         "name=Ntest4 score=2 hint=2 depth=100%W"]):
            self.assertIn("or only a win/loss bound", self.scores(traits, status=1).stderr)
            self.run_program("selfplay", "--games", 1, "--exact", 0, "--threads", 1, "--out",
                             number, "--weights", f"nboard:{FAKE} nboard {traits}",
                             "--exploration", 0)
            rows = self.columns(str(number))
            self.assertGreater(numpy.isnan(rows["score"]).mean(), 0.8)

    def test_the_hint_of_ntest_fills_in_a_blank_score(self):
        found = self.scores("name=Ntest4 score= hint=+0.00 depth=8")
        self.assertEqual(json.loads(found.stdout)["score"], 0)

    def test_a_failing_engine_is_an_error_and_leaves_no_data(self):
        self.refused("cannot run './typo'", "selfplay", "--games", 1, "--weights", "nboard:./typo",
                     "--out", "games")
        self.refused("out of cheese", "selfplay", "--games", 2, "--weights",
                     f"nboard:{FAKE} nboard crash!", "--out", "games")
        self.assertFalse(list(self.dir.glob("games/*")))


if __name__ == "__main__":
    unittest.main()
