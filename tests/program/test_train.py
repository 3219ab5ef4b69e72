"""The train and assess commands."""
import json
import unittest

import h5py

from harness import ProgramTest

SET = "edge: a1 b1 c1 d1 e1 f1\ncorner: a1 b1 a2 b2\nmobility\n"
QUICK = ("--model", "patterns", "--epochs", 1)


class TrainTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.dir / "set.txt").write_text(SET)
        self.made = self.json("selfplay", "--out", "data", "--games", 300, "--depth", 1,
                              "--exact", 6, "--exploration", 0.3)

    def train(self, out, *more):
        return self.json("train", "data", "--out", out, "--features", "set.txt", *more)

    def test_both_models_learn_the_same_weights_on_any_thread_count(self):
        for model in ("patterns", "network"):
            one, many = (self.train(f"{model}{n}.h5", "--model", model, "--threads", n)
                         for n in (1, 16))
            self.assertEqual(one, many)
            self.assertEqual(one["model"], model)
            self.assertGreater(one["best_epoch"], 0)
            held = one["validation"]
            self.assertEqual(one["positions"] + held["positions"], self.made["positions"])
            self.assertEqual(sum(phase["positions"] for phase in held["phases"]), held["positions"])
        self.assertNotEqual(self.train("w.h5", "--seed", 5)["hash"], one["hash"])

    def test_a_warm_start_records_its_parent_and_says_what_it_keeps(self):
        parent = self.train("parent.h5", "--model", "patterns", "--epochs", 1)
        child = self.json("train", "data", "--out", "child.h5", "--init", "parent.h5")
        self.assertEqual(child["model"], "patterns")
        self.assertLessEqual(child["validation"]["rmse"], parent["validation"]["rmse"])
        with h5py.File(self.dir / "child.h5") as weights:
            lineage = json.loads(weights.attrs["lineage"])
        self.assertEqual((lineage["parent"], lineage["data"]["paths"]), (parent["hash"], ["data"]))
        warm = ("train", "data", "--out", "x.h5", "--init", "parent.h5", "--epochs", 1)
        self.refused("--model differs", *warm, "--model", "network", status=2)
        notes = self.run_program(*warm, "--features", "edax").stderr
        self.assertIn("kept the tables of corner 3x3\n", notes)
        self.assertIn("dropped the tables of edge; mobility\n", notes)

    def test_refusals_leave_every_file_as_it_was(self):
        self.train("w.h5", *QUICK)
        (shard,) = (self.dir / "data").iterdir()
        (self.dir / "cut.h5").write_bytes(shard.read_bytes()[:9000])
        before = {path: path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}
        for out in (shard, "./w.h5", "set.txt"):
            self.refused("is never replaced", "train", "data", "--init", "w.h5", "--force",
                         "--features", "set.txt", "--out", out, status=2)
        usual = ("train", "--out", "w.h5", "--features", "set.txt", "data")
        self.refused("give --force", *usual, "cut.h5", status=2)
        usual += ("--force",)
        for rate, share in (1000, 0), (1000, 0.05), (1e-6, 0.05):
            said = self.run_program(*usual, "--rate", rate, "--validation", share, status=1)
            self.assertRegex(said.stderr, "learned nothing|diverged")
        self.refused("cut.h5", *usual, "cut.h5")
        self.refused("absent", *usual, "absent")
        self.refused("memory budget of at least", *usual, "--memory", "8M", status=2)
        self.refused("--width", *usual, "--width", 40, status=2)
        self.refused("--out", "train", "data", status=2)
        after = {path: path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}
        self.assertEqual(after, before)

    def test_force_replaces_weights(self):
        first = self.train("w.h5", *QUICK)
        second = self.train("w.h5", *QUICK, "--seed", 2, "--force")
        self.assertNotEqual(second["hash"], first["hash"])
        self.assertEqual(self.json("weights", "info", "w.h5")["hash"], second["hash"])

    def test_games_that_are_there_twice_are_held_out_twice(self):
        once = self.train("once.h5", *QUICK, "--validation", 0.3)["validation"]
        self.run_program("data", "export", "data", "--out", "copy.csv", "--to", "csv")
        twice = self.train("twice.h5", "copy.csv", *QUICK, "--validation", 0.3)
        self.assertEqual(twice["validation"]["positions"], 2 * once["positions"])

    def test_bad_records_stop_training_or_are_skipped_once(self):
        self.run_program("data", "export", "data", "--out", "rows.obf", "--to", "obf")
        rows = (self.dir / "rows.obf").read_text().splitlines()[:200]
        rows[100] = rows[100][3:]
        (self.dir / "rows.obf").write_text("\n".join(rows))
        usual = ("train", "rows.obf", "--out", "w.h5", "--features", "set.txt")
        self.refused("101", *usual)
        said = self.run_program(*usual, "--skip-bad", "--validation", 0).stderr
        self.assertEqual(said.count("line 101"), 1)

    def test_assess_uses_exact_labels_and_a_full_search_matches_them(self):
        self.train("w.h5", *QUICK)
        static = self.json("assess", "w.h5", "data")
        self.assertEqual([phase["empties"] for phase in static["phases"]], ["10-0"])
        self.assertGreater(static["rmse"], static["mae"])
        self.assertEqual(self.json("assess", "w.h5", "data", "--threads", 3), static)
        searched = self.json("assess", "w.h5", "data", "--depth", 6)
        self.assertEqual((searched["positions"], searched["mae"]), (static["positions"], 0))
        everything = self.json("assess", "w.h5", "data", "--all-labels")
        self.assertEqual(everything["positions"], self.made["positions"])
        self.run_program("selfplay", "--out", "inexact", "--games", 2, "--exact", 0)
        self.refused("--all-labels", "assess", "w.h5", "inexact")

    def test_assess_reads_the_exact_scores_of_wthor(self):
        files = [self.shared(f"wthor/WTH_{year}.wtb") for year in range(2001, 2006)]
        self.train("w.h5", *QUICK)
        result = self.json("assess", "w.h5", *files)
        self.assertEqual(result["positions"], 28163)
        self.assertEqual([phase["empties"] for phase in result["phases"]], ["30-21"])


if __name__ == "__main__":
    unittest.main()
