"""Files of earlier releases still open and mean the same. The figures here must never change."""
import gzip
import json
import os
import shutil
import unittest
from unittest import mock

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
        # Loading the reference would take longer than these runs.
        self.enterContext(mock.patch.dict(os.environ, FLIPFORGE_WEIGHTS_DIR=str(self.dir)))

    def check_resumes(self, folder, finished):
        """It keeps its rounds, and goes on from its checkpoint."""
        before = (self.dir / folder / "metrics.jsonl").read_text()
        done = self.run_program("learn", folder, "--rounds", finished + 1, "--json")
        self.assertIn(f"flipforge {self.version} began this run; it goes on with today's schedule",
                      done.stderr)
        self.assertIn(f"resuming after round {finished}", done.stderr)
        for sign_of_loss in "checkpoint", "restoring", "data/":
            self.assertNotIn(sign_of_loss, done.stderr)
        self.assertTrue((self.dir / folder / "metrics.jsonl").read_text().startswith(before))
        self.assertEqual(json.loads(done.stdout)["rounds"], finished + 1)
        manifest = json.loads((self.dir / folder / "run.json").read_text())
        self.assertNotIn("disk", manifest["settings"])

    def check_fit_resumes(self, epoch):
        shutil.copy(ROOT / "tests/stored/0.1.0/shard.h5", self.dir)
        done = self.run_program("train", "shard.h5", "--model", "half-fit/model.txt",
                                "--epochs", 300, "--patience", 300, "--out", "half-fit/w.h5",
                                "--json")
        self.assertIn(f"resuming in epoch {epoch},", done.stderr)
        self.assertEqual(json.loads(done.stdout)["epochs"], 300)
        self.assertFalse((self.dir / "half-fit/w.h5.checkpoint").exists())

    def check_replays(self, folder, games):
        """Its settings start a run of the same model and plans."""
        done = self.run_program("learn", "again", "--config", f"{folder}/settings.ini", "--json")
        self.assertIn(f"flipforge {self.version}, and a run repeats only within a version, so the "
                      "weights' hash will differ", done.stderr)
        self.assertEqual(json.loads(done.stdout)["games"], games)
        self.run_program("learn", folder)
        old, new = (json.loads((self.dir / f / "run.json").read_text()) for f in (folder, "again"))
        self.assertEqual(new["model"], old["model"])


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
            opened = self.json("weights", "info", name)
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
        self.check_resumes("half-run", 2)

    def test_the_settings_file_starts_a_run(self):
        self.check_replays("run", 4)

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

    def test_an_old_error_model_is_no_handicap_in_a_match(self):
        self.run_program("import", "network.h5", "--out", "renewed.h5")
        with h5py.File(self.dir / "renewed.h5") as file:
            first_numbers = file["calibration"][1:27]
        shutil.copy(self.dir / "renewed.h5", self.dir / "old.h5")
        with h5py.File(self.dir / "old.h5", "r+") as file:
            del file["calibration"]
            file.create_dataset("calibration", data=[2, *first_numbers], dtype="f4")
        result = self.json("match", "old.h5", "renewed.h5", "--nodes", 500, "--pairs", 4,
                           "--adjudicate", 10)
        self.assertEqual(result["distinct_games"], 4)

    def test_a_stored_error_model_steers_the_pruning(self):
        shutil.copy(self.dir / "calibrated.h5", self.dir / "unknown.h5")
        with h5py.File(self.dir / "unknown.h5", "r+") as file:
            self.assertEqual(file["calibration"][0], 2)
            file["calibration"][0] = 99
        nodes = {self.json("analyze", "--weights", name, "--depth", 8, "--probcut",
                           stdin="f5d6c3")["nodes"] for name in ("calibrated.h5", "unknown.h5")}
        self.assertEqual(len(nodes), 2)

    def test_a_half_finished_run_goes_on_from_its_checkpoint(self):
        self.check_resumes("half-run", 2)

    def test_the_settings_file_starts_a_run(self):
        self.check_replays("half-run", 12)

    def test_a_match_keeps_a_player_whose_parameter_is_gone(self):
        shutil.copy(ROOT / "tests/stored/0.1.0/network.h5", self.dir)
        games = (self.dir / "reduced-match/games.ggf").read_text()
        command = ("match", "--depth", 1, "--openings", ROOT / "tests/stored/0.1.0/openings.txt",
                   "--pairs", 2, "--out", "reduced-match", "network.h5,name=plain")
        self.refused("no parameter 'reduce_after'", *command,
                     "network.h5,name=reduced,option.reduce_after=4", status=2)
        result = self.json(*command, "network.h5,name=third,option.probcut_margin=100")
        self.assertEqual({player["name"]: player["games"] for player in result["players"]},
                         {"plain": 8, "reduced": 4, "third": 4})
        self.assertTrue((self.dir / "reduced-match/games.ggf").read_text().startswith(games))

    def test_a_tuning_of_a_parameter_that_is_gone_is_kept_and_drawn(self):
        shutil.copy(ROOT / "tests/stored/0.1.0/network.h5", self.dir)
        before = {file: file.read_bytes() for file in (self.dir / "order-tuning").iterdir()}
        self.refused("no parameter 'order_look'", "tune", "network.h5", "--depth", 1, "--pairs", 4,
                     "--param", "order_look=25,0,75", "--out", "order-tuning", status=2)
        self.assertEqual({file: file.read_bytes() for file in before}, before)
        self.run_program("report", "order-tuning", "--out", "page.html")
        self.assertIn("order_look", (self.dir / "page.html").read_text())

    def test_a_stopped_fit_goes_on(self):
        self.check_fit_resumes(6)

    def test_a_finished_run_gains_last_h5_and_changes_no_weights(self):
        best = (self.dir / "half-run/best.h5").read_bytes()
        settings = (self.dir / "half-run/settings.ini").read_text()
        self.refused("already finished", "learn", "half-run", status=0)
        for name in "best.h5", "last.h5":
            self.assertEqual((self.dir / "half-run" / name).read_bytes(), best)
        self.assertEqual((self.dir / "half-run/settings.ini").read_text(), settings)


class ThirdRelease(Release):
    version = "0.3.0"

    def test_a_run_goes_on_from_its_checkpoint_without_shards(self):
        self.assertEqual(self.json("weights", "info", "half-run")["hash"], "35f960839e8e284b")
        done = self.run_program("learn", "half-run", "--rounds", 3)
        self.assertIn("resuming after round 2", done.stderr)
        self.assertNotIn("there is no checkpoint", done.stderr)
        self.assertNotIn("goes back", done.stderr)

    def test_the_settings_file_starts_a_run(self):
        result = self.json("learn", "again", "--config", "half-run/settings.ini")
        self.assertEqual((result["rounds"], result["games"]), (2, 8))

    def test_a_stopped_fit_goes_on_and_replaces_its_own_weights(self):
        self.check_fit_resumes(4)

    def test_weights_with_groups_and_phases_give_the_same_scores(self):
        self.assertEqual(self.json("weights", "info", "grouped.h5")["hash"], "3abbcaa2d101514a")
        found = self.json("assess", "grouped.h5", ROOT / "tests/stored/0.1.0/shard.h5",
                          "--all-labels")
        self.assertAlmostEqual(found["mae"], 4.205163837, places=6)

    def test_a_stored_volatility_steers_the_pruning(self):
        nodes = {self.json("analyze", "--weights", "calibrated.h5", "--depth", 8, "--probcut",
                           "--option", f"probcut_volatility={percent}", stdin="f5d6c3")["nodes"]
                 for percent in (0, 400)}
        self.assertEqual(len(nodes), 2)


if __name__ == "__main__":
    unittest.main()
