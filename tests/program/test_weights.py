"""The weights command."""
import statistics
import unittest

import h5py

from harness import ROOT, ProgramTest
from weights_support import weights_of_model

FEATURES = "edge: a1 b1 c1 d1 e1 f1 g1 h1\ncorner: a1 b1 a2 b2\ncentre: d4 e4 d5 e5\nmobility\n"
NAMES = ["edge", "corner", "centre", "mobility"]


class WeightsTest(ProgramTest):
    def train(self, layers, games=100):
        (self.dir / "model.txt").write_text(FEATURES + layers)
        self.run_program("selfplay", "--out", "data", "--games", games, "--depth", 1, "--exact", 4,
                         "--weights", "0.1.0", "--lead", 0, "--threads", 1)
        (self.dir / "w.h5").unlink(missing_ok=True)
        return self.json("train", "data", "--out", "w.h5", "--model", "model.txt", "--threads", 1)

    def ablate(self, *more):
        result = self.json("weights", "ablate", "w.h5", "data", "--depth", 1, *more)
        return result, {feature["name"]: feature for feature in result["features"]}

    def test_info_agrees_with_the_file(self):
        trained = self.train("sum 48\nproducts\ndense 16\ndense 32\nheads 20\n")
        info = self.json("weights", "info", "w.h5")
        self.assertEqual((info["model"], info["hash"], info["bytes"]),
                         ("network", trained["hash"], (self.dir / "w.h5").stat().st_size))
        self.assertEqual(info["lineage"]["data"]["paths"], ["data"])
        with h5py.File(self.dir / "w.h5") as file:
            stored = {name: (array.dtype.name, list(array.shape), array.nbytes)
                      for name, array in file.items() if name != "calibration"}
        self.assertEqual({tensor["name"]: (tensor["type"], tensor["shape"], tensor["bytes"])
                          for tensor in info["tensors"]}, stored)
        text = self.run_program("weights", "info", "w.h5").stdout
        for part in (trained["hash"], info["model_text"], "3 x 24 x 16", '"command": "train"'):
            self.assertIn(part, text)

    def test_stored_weights_of_version_2_mean_the_same(self):
        """They have every kind of feature and layer. These figures must never change."""
        stored = ROOT / "tests" / "stored"
        weights = stored / "0.2.0" / "network.h5"
        self.assertEqual(self.json("weights", "info", weights)["hash"], "bccd951253bb4a93")
        found = self.json("assess", weights, stored / "0.1.0" / "shard.h5", "--all-labels")
        self.assertAlmostEqual(found["mae"], 0.3321153326, places=6)
        self.assertAlmostEqual(found["bias"], 0.0360903732, places=6)

    def test_a_printed_model_trains_the_same_weights(self):
        trained = self.train("sum 16\n")
        (self.dir / "again.txt").write_text(self.run_program("weights", "model", "w.h5").stdout)
        again = self.json("train", "data", "--out", "again.h5", "--model", "again.txt")
        self.assertEqual(again["hash"], trained["hash"])

    def test_built_in_models_print_by_name(self):
        lines = (ROOT / "models" / "patterns.txt").read_text().splitlines()
        self.assertEqual(self.run_program("weights", "model", "patterns").stdout.splitlines(),
                         [line for line in lines if line and not line.startswith("#")])

    def test_default_names_one_model(self):
        """The built-in `default` must be that of the shipped weights."""
        shipped = self.json("weights", "info", "default")["model_text"]
        built_in = self.json("weights", "model", ROOT / "models" / "default.txt")["model_text"]
        self.assertEqual(built_in, shipped)

    def test_a_model_file_is_checked_and_measured(self):
        (self.dir / "mine.txt").write_text("# mine\nCorner: A1 b1 a2\r\nmobility\nsum 16")
        done = self.run_program("weights", "model", "mine.txt")
        self.assertEqual(done.stdout,
                         "Corner: a1 b1 a2 | I H V R\nmobility\nsum 16\ndense 32\nheads 4\n")
        found = self.json("weights", "model", "mine.txt")
        self.assertEqual((found["lookups"], found["incremental_lookups"], found["rows"]),
                         (6, 4, 18 + 1 + 1024))
        for figure in "6 lookups", f"{found['parameters']} parameters":
            self.assertIn(figure, done.stderr)
        weights_of_model(self, self.dir / "w.h5", done.stdout)
        self.run_program("import", "w.h5", "--out", "calibrated.h5")
        flat = self.json("export", "calibrated.h5", "--to", "runtime", "--out", "runtime")
        self.assertEqual(flat["bytes"], found["bytes"])
        self.assertIn("no layers", self.run_program("weights", "model", "edax").stderr)
        (self.dir / "mine.txt").write_text("corner: a1 b1\nedge: a1 i9\n")
        self.refused("mine.txt: line 2: 'i9' is not a square", "weights", "model", "mine.txt")
        (self.dir / "cut.h5").write_bytes((self.dir / "w.h5").read_bytes()[:2000])
        self.assertNotIn("line", self.run_program("weights", "model", "cut.h5", status=1).stderr)

    def test_refusals(self):
        self.refused("no weights 'absent'", "weights", "model", "absent")
        self.refused("no weights 'absent'", "weights", "info", "absent")
        self.refused("unknown command 'inf'", "weights", "inf", status=2)
        (self.dir / "games.txt").write_text("f5d6c3\n")
        self.refused("no labelled positions", "weights", "ablate", "0.1.0", "games.txt")
        self.refused("number of openings", "weights", "ablate", "0.1.0", "games.txt",
                     "--pairs", 10 ** 6, status=2)

    def test_ablation_tells_a_needed_feature_from_one_that_only_holds_an_offset(self):
        for layers, array in [("linear\n", "coefficients"), ("sum 16\n", "vectors")]:
            self.train(layers, games=2000)
            rows = self.ablate("--pairs", 0)[1]["mobility"]["rows"]
            with h5py.File(self.dir / "w.h5", "r+") as file:
                # Mobility now says nothing, and holds an offset that the bias's row takes back.
                values = file[array][:]
                values[-rows:] = 90
                values[-rows - 1] = -90
                file[array][:] = values
                del file.attrs["checksum"]
            result, features = self.ablate("--pairs", 60, "--threads", 1)
            self.assertEqual(list(features), NAMES)
            assessed = self.json("assess", "w.h5", "data", "--all-labels")
            self.assertEqual(result["positions"], assessed["positions"])
            self.assertAlmostEqual(result["rmse"], assessed["rmse"], places=5)
            self.assertGreater(features["corner"]["rmse_rise_low"], 0)
            self.assertGreater(features["corner"]["elo_low"], 0)
            self.assertEqual(features["mobility"]["rmse_rise"], 0)
            self.assertEqual(features["mobility"]["elo"], 0)
        self.assertEqual(self.ablate("--pairs", 60, "--threads", 3)[0], result)
        self.assertRegex(self.run_program("weights", "ablate", "w.h5", "data", "--pairs", 2).stdout,
                         r"\nedge +4 +3321 +\+\d")

    def test_the_interval_of_the_error_matches_its_spread_over_samples(self):
        self.train("linear\n", games=2000)
        rises = []
        for seed in range(16):
            result, features = self.ablate("--pairs", 0, "--positions", 8000, "--seed", seed)
            self.assertTrue(2000 < result["positions"] <= 8000)
            self.assertIsNone(features["edge"]["elo"])
            rises.append(features["edge"])
        spread = statistics.stdev(rise["rmse_rise"] for rise in rises)
        claimed = statistics.mean(rise["rmse_rise_high"] - rise["rmse_rise"] for rise in rises)
        self.assertTrue(0.6 < claimed / (1.96 * spread) < 1.7, (claimed, spread))


if __name__ == "__main__":
    unittest.main()
