"""The train and assess commands."""
import json
import unittest

import h5py

from harness import ProgramTest

SET = "edge: a1 b1 c1 d1 e1 f1\ncorner: a1 b1 a2 b2\nmobility\n"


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
            one, many = (self.train("w.h5", "--model", model, "--threads", n) for n in (1, 16))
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
        self.train("w.h5", "--epochs", 1)
        (shard,) = (self.dir / "data").iterdir()
        (self.dir / "cut.h5").write_bytes(shard.read_bytes()[:9000])
        before = {path: path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}
        for out in (shard, "./w.h5", "set.txt"):
            self.refused("would replace an input", "train", "data", "--init", "w.h5",
                         "--features", "set.txt", "--out", out, status=2)
        usual = ("train", "--out", "w.h5", "--features", "set.txt", "data")
        self.refused("cut.h5", *usual, "cut.h5")
        self.refused("absent", *usual, "absent")
        self.refused("memory budget of at least", *usual, "--memory", "8M", status=2)
        self.refused("--width", *usual, "--width", 40, status=2)
        self.refused("--out", "train", "data", status=2)
        after = {path: path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}
        self.assertEqual(after, before)

    def test_bad_records_stop_training_or_are_skipped_once(self):
        self.run_program("data", "export", "data", "--out", "rows.obf", "--to", "obf")
        rows = (self.dir / "rows.obf").read_text().splitlines()[:200]
        rows[100] = rows[100][3:]
        (self.dir / "rows.obf").write_text("\n".join(rows))
        usual = ("train", "rows.obf", "--out", "w.h5", "--features", "set.txt")
        self.refused("101", *usual)
        self.assertEqual(self.run_program(*usual, "--skip-bad").stderr.count("line 101"), 1)

    def test_assess_uses_exact_labels_and_a_full_search_matches_them(self):
        self.train("w.h5", "--epochs", 1)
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
        self.train("w.h5", "--epochs", 1)
        result = self.json("assess", "w.h5", *files)
        self.assertEqual(result["positions"], 28163)
        self.assertEqual([phase["empties"] for phase in result["phases"]], ["30-21"])


if __name__ == "__main__":
    unittest.main()
