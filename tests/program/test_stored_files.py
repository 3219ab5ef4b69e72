"""Files of earlier releases still open and mean the same. The figures here must never change."""
import gzip
import json
import shutil
import unittest

import h5py

from harness import ROOT, ProgramTest

PATTERNS_HASH, NETWORK_HASH = "7a212718b09d3104", "883af854d126956d"


class Release(ProgramTest):
    version = ""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/stored" / self.version, self.dir, dirs_exist_ok=True)
        for packed in self.dir.glob("*/state/*.gz"):
            packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
            packed.unlink()


class FirstRelease(Release):
    version = "0.1.0"

    def test_shards_hold_the_same_rows(self):
        for name, expected in [("shard.h5", (108, 2, "e2c7c290f3eddfdb")),
                               ("run", (201, 4, "40e01f7f44a4df2b"))]:
            done = self.run_program("data", "info", name, "--json")
            info = json.loads(done.stdout)
            self.assertEqual((info["positions"], info["games"], info["hash"]), expected)
            self.assertEqual(done.stderr, "")

    def test_weights_give_the_same_scores(self):
        for name, model, digest, errors in [
                ("run/best.h5", "patterns", PATTERNS_HASH, (4.585141912, 0.9142732435)),
                ("network.h5", "network", NETWORK_HASH, (1.551458452, -0.2092799972))]:
            opened = self.json("import", name, "--out", "copy.h5")
            self.assertEqual((opened["model"], opened["hash"]), (model, digest))
            found = self.json("assess", name, "shard.h5", "--all-labels")
            for key, expected in zip(("mae", "bias"), errors):
                self.assertAlmostEqual(found[key], expected, places=6)

    def test_the_run_is_restored_drawn_and_extended(self):
        self.assertEqual(self.json("learn", "run")["weights_hash"], PATTERNS_HASH)
        self.run_program("report", "run", "--out", "page.html")
        self.assertIn("<svg", (self.dir / "page.html").read_text())
        extended = self.json("learn", "run", "--rounds", 2)
        self.assertEqual((extended["rounds"], extended["games"]), (2, 8))

    def test_a_half_finished_run_goes_on_from_its_checkpoint(self):
        done = self.run_program("learn", "half-run", "--rounds", 3, "--json",
                                env=self.haswell_blas())
        self.assertNotIn("restoring", done.stderr)
        self.assertEqual(json.loads(done.stdout)["weights_hash"], "a1c34a67962696fe")

    def test_the_settings_file_starts_a_run(self):
        result = self.json("learn", "again", "--config", "run/settings.ini")
        self.assertEqual((result["rounds"], result["games"]), (1, 4))
        self.assertEqual(result["weights_hash"], PATTERNS_HASH)

    def test_the_match_is_restored_drawn_and_extended(self):
        self.run_program("report", "match", "--out", "page.html")
        self.assertIn("network.h5", (self.dir / "page.html").read_text())
        games = (self.dir / "match/games.ggf").read_text()
        command = ("match", "run", "network.h5", "--depth", 1, "--openings", "openings.txt",
                   "--out", "match", "--pairs")
        result = self.json(*command, 2)
        self.assertEqual((result["pentanomial"], result["discs"]), ([0, 0, 2, 0, 0], 7))
        self.assertEqual(self.json(*command, 3)["games"], 6)
        self.assertTrue((self.dir / "match/games.ggf").read_text().startswith(games))


class SecondRelease(Release):
    version = "0.2.0"

    def test_weights_of_a_model_file_give_the_same_scores(self):
        self.assertEqual(self.json("weights", "info", "half-run")["hash"], "2b943ad62c599184")
        found = self.json("assess", "half-run", ROOT / "tests/stored/0.1.0/shard.h5",
                          "--all-labels")
        self.assertAlmostEqual(found["mae"], 5.902340222, places=6)

    def test_a_stored_error_model_steers_the_pruning(self):
        shutil.copy(self.dir / "calibrated.h5", self.dir / "unknown.h5")
        with h5py.File(self.dir / "unknown.h5", "r+") as file:
            self.assertEqual(file["calibration"][0], 2)
            file["calibration"][0] = 99
        nodes = {self.json("analyze", "--weights", name, "--depth", 8, "--probcut",
                           stdin="f5d6c3")["nodes"] for name in ("calibrated.h5", "unknown.h5")}
        self.assertEqual(len(nodes), 2)

    def test_a_half_finished_run_goes_on_and_its_settings_repeat_it(self):
        self.haswell_blas()
        for arguments in ("again", "--config", "half-run/settings.ini"), ("half-run",):
            done = self.run_program("learn", *arguments, "--rounds", 3, "--json")
            self.assertNotIn("restoring", done.stderr)
            self.assertEqual(json.loads(done.stdout)["weights_hash"], "193ada7a9230e1fa")


if __name__ == "__main__":
    unittest.main()
