"""`learn`: what it leaves, its settings, and that a run repeats."""
import json
import unittest

import h5py
from learning import TINY, TINY_SET, LearnTest


class Results(LearnTest):
    def test_it_learns_and_leaves_its_files(self):
        result = self.learn("run", "--rounds", 8, "--games", 600)
        rounds = self.rounds("run")
        self.assertEqual([r["round"] for r in rounds], list(range(1, 9)))
        self.assertEqual((result["rounds"], result["games"]), (8, 4800))
        self.assertEqual(len(rounds[-1]["error_by_phase"]), 6)
        self.assertLessEqual(result["elo_low"], result["elo"])
        self.assertLessEqual(result["elo"], result["elo_high"])
        data = self.json("data", "info", "run/data")
        self.assertEqual((data["games"], data["positions"]), (4800, result["positions"]))
        match = self.json("match", "run", "run/weights/round-000001.h5", "--depth", 1,
                          "--pairs", 200)
        self.assertGreater(match["score"], 0.55)
        self.assertIn("<svg", (self.dir / "run/report.html").read_text())
        with h5py.File(self.dir / "run/best.h5") as best:
            self.assertGreater(len(best["calibration"]), 0)
            lineage = json.loads(best.attrs["lineage"])
        self.assertEqual(lineage["data"]["games"], 4800)
        self.assertEqual(lineage["settings"]["seed"], "1")
        self.assertEqual(self.hash_of("run/last.h5"), result["weights_hash"])

    def hashes_on_any_threads(self, model):
        for threads in 1, 2:
            self.learn(f"run{threads}", "--rounds", 3, "--model", model, "--threads", threads)
        self.assertEqual(self.hashes("run1"), self.hashes("run2"))
        return self.hashes("run1")

    def test_threads_change_nothing_in_a_network(self):
        self.assertEqual(len(self.hashes_on_any_threads("network")), 3)

    def test_threads_change_nothing_in_patterns_and_seeds_do(self):
        usual = self.hashes_on_any_threads("patterns")
        self.learn("other", "--rounds", 3, "--seed", 2)
        self.assertNotEqual(self.hashes("other")[0], usual[0])

    def test_the_shape_follows_the_cores(self):
        quick = ("--games", 32000, "--exact", 0, "--resign", 0.01)
        self.learn("two", "--rounds", 1, *quick)
        self.learn("new", "--rounds", 1, *quick, "--cores", 256)
        self.learn("many", "--rounds", 2, *quick, "--cores", 256, "--init", "two")
        shapes = [[r["plan"].get(name) for name in ("lag", "replicas", "discard")]
                  for r in self.rounds("two") + self.rounds("new") + self.rounds("many")]
        self.assertEqual(shapes, [[None, None, None], [None, None, None], [1, 2, 1], [None, 2, 1]])

    def test_a_run_by_minutes_is_repeated_by_its_file(self):
        timed = self.learn("timed", "--minutes", 0.01, "--start", "reversi", "--seed", 7)
        self.assertEqual(self.rounds("timed")[-1]["ends_budget"], 0.6)
        (self.dir / "tiny.txt").unlink()
        again = self.json("learn", "again", "--config", "timed/settings.ini", "--threads", 1)
        self.assertEqual(self.hashes("again"), self.hashes("timed"))
        self.assertEqual(again["weights_hash"], timed["weights_hash"])

    def test_a_round_is_cut_short_by_the_budget(self):
        result = self.learn("run", "--minutes", 0.005, "--games", 100000, "--depth", 6)
        self.assertLess(result["games"], 100000)

    def test_a_finished_run_stays_until_its_budget_grows(self):
        for folder, flag, small, large in ("a", "--rounds", 2, 3), ("b", "--minutes", 0.002, 0.1):
            self.learn(folder, flag, small)
            before, best = self.rounds(folder), (self.dir / folder / "best.h5").read_bytes()
            self.refused("already finished", "learn", folder, *TINY, flag, small, status=0)
            self.assertEqual(self.rounds(folder), before)
            self.assertEqual((self.dir / folder / "best.h5").read_bytes(), best)
            process = self.start(folder, flag, large)
            self.assertIn(f"was {small} and is now {large}", process.stderr.readline())
            self.wait_for_round(process, folder, len(before) + 1)
            self.assertEqual(self.rounds(folder)[:len(before)], before)

    def test_init_keeps_the_model_and_set(self):
        first = self.learn("first", "--rounds", 2)
        self.json("learn", "second", "--init", "first", "--rounds", 2, "--games", 50)
        runs = [json.loads((self.dir / f / "run.json").read_text()) for f in ("first", "second")]
        self.assertEqual(runs[1]["model"], runs[0]["model"])
        self.assertEqual(runs[1]["init_hash"], first["weights_hash"])
        self.learn("first", "--rounds", 3)
        self.refused("with other contents", "learn", "second", "--init", "first", status=2)
        self.json("learn", "third", "--config", "second/settings.ini")
        self.assertEqual(self.hashes("third"), self.hashes("second"))


class Honesty(LearnTest):
    def test_elo_against_the_reference_leads_and_changes_no_weight(self):
        args = (*TINY, "--rounds", 2)
        done = self.run_program("learn", "run", *args, env={"FLIPFORGE_WEIGHTS_DIR": ""})
        self.assertRegex(done.stdout, r"^Elo -\d+ .* against the reference 0.1.0")
        self.assertLess(self.rounds("run")[-1]["reference_elo_high"], 0)
        blind = self.run_program("learn", "blind", *args, "--json")
        self.assertIn("there is no Elo against 0.1.0", blind.stderr)
        self.assertIsNone(json.loads(blind.stdout)["reference"])
        self.assertEqual(self.hashes("blind"), self.hashes("run"))

    def test_init_weights_stay_the_best_until_they_are_beaten(self):
        good = self.learn("good", "--rounds", 4, "--games", 600)
        done = self.run_program("learn", "run", "--init", "good", "--rounds", 1, "--games", 5,
                                "--rate", 1e-6, "--json")
        result = json.loads(done.stdout)
        self.assertIn("nothing beat the start", done.stderr)
        self.assertEqual((result["best_round"], result["beat_start"]), (0, False))
        self.assertEqual(self.hash_of(result["weights"]), good["weights_hash"])
        self.assertEqual(self.hash_of("run/last.h5"), result["weights_hash"])
        again = self.run_program("learn", "run")
        self.assertIn("already finished", again.stderr)
        self.assertRegex(again.stdout.splitlines()[-1],
                         r"^Elo [-+]\d+ .* against the start, in \d{3,} pairs")

    def test_weights_that_beat_their_start_become_the_best(self):
        self.learn("poor", "--rounds", 1, "--games", 1, "--rate", 1e-6)
        result = self.learn("run", "--init", "poor", "--rounds", 12, "--games", 400, "--rate", 3)
        self.assertTrue(result["beat_start"])
        best = self.rounds("run")[result["best_round"] - 1]
        self.assertEqual(self.hash_of("run"), best["weights_hash"])

    def test_a_start_of_another_model_is_measured_against_but_is_never_the_best(self):
        self.learn("first", "--rounds", 2, "--games", 600)
        (self.dir / "more.txt").write_text(TINY_SET + "discs\n")
        text = "init = first\nfeatures = more.txt\nrounds = 2\ngames = 20\n"
        for inherit in "no", "yes":
            (self.dir / "more.ini").write_text(f"inherit = {inherit}\n{text}")
            result = self.json("learn", inherit, "--config", "more.ini")
            self.assertGreater(result["best_round"], 0)
            self.assertEqual(self.hash_of(inherit), result["best_hash"])
            self.assertGreaterEqual(self.rounds(inherit)[-1]["check_pairs"], 300)
            manifest = json.loads((self.dir / inherit / "run.json").read_text())
            self.assertEqual(manifest["warm"], inherit == "yes")

    def test_a_drawn_match_against_a_snapshot_leaves_the_latest_weights_the_best(self):
        self.learn("first", "--rounds", 2, "--games", 600)
        (self.dir / "more.txt").write_text(TINY_SET + "discs\n")
        result = self.json("learn", "run", "--init", "first", "--features", "more.txt",
                           "--rounds", 2, "--games", 5, "--rate", 1e-6)
        first, second = self.rounds("run")
        self.assertTrue(first["snapshot"])
        self.assertGreaterEqual(second["check_pairs"], 300)
        self.assertEqual(first["weights_hash"], second["weights_hash"])
        self.assertEqual(result["best_round"], 2)


class Settings(LearnTest):
    def test_a_file_gives_what_the_flags_give_and_flags_win(self):
        (self.dir / "conf").mkdir()
        (self.dir / "conf/mine.txt").write_text(TINY_SET)
        (self.dir / "conf/run.ini").write_text(
            "; mine\r\n[learn]\r\n  Rounds = 2  # short\r\n  model: patterns\r\n"
            'features = "mine.txt"\r\n\r\ngames=150\r\ndepth = 1\r\nexact = 4\r\nseed = 9\r\n',
            encoding="utf-16")
        self.json("learn", "file", "--config", "conf/run.ini", "--seed", 5)
        self.learn("flags", "--rounds", 2, "--seed", 5)
        self.assertEqual(self.hashes("file"), self.hashes("flags"))

    def test_bad_settings_are_named_and_make_no_folder(self):
        for cause, *flags in [("--minutes", "--minutes", "-1"), ("--rounds", "--rounds", 0),
                              ("not both", "--rounds", 1, "--minutes", 1),
                              ("of 16", "--width", 40), ("reversi", "--start", "x"),
                              ("network", "--model", "patterns", "--width", 32),
                              ("--memory", "--memory", "lots")]:
            self.refused(cause, "learn", "run", *flags, status=2)
        self.refused("absent.h5", "learn", "run", "--init", "absent.h5")
        self.refused("absent.ini", "learn", "run", "--config", "absent.ini")
        self.assertFalse((self.dir / "run").exists())

    def test_a_model_file_is_kept_and_held_to(self):
        model = self.dir / "mine.txt"
        model.write_text(TINY_SET + "sum 16\ndense 16\n")
        args = ("--model", "mine.txt", "--games", 50, "--depth", 1, "--exact", 4)
        first = self.json("learn", "run", *args, "--rounds", 1)
        model.write_text("# the same\n" + model.read_text())
        self.refused("already finished", "learn", "run", *args, status=0)
        for change in "sum 32\ndense 16\n", "discs\nsum 16\ndense 16\n":
            model.write_text(TINY_SET + change)
            self.refused("mine.txt with other contents", "learn", "run", *args, status=2)
        model.unlink()
        (self.dir / "run").rename(self.dir / "moved")
        again = self.json("learn", "again", "--config", "moved/settings.ini")
        self.assertEqual(again["weights_hash"], first["weights_hash"])
        (self.dir / "moved/model.txt").write_text("discs\nlinear\n")
        self.refused("is not this run's model", "learn", "moved", status=2)
        self.assertEqual((self.dir / "moved/model.txt").read_text(), "discs\nlinear\n")

    def test_settings_of_play_reach_the_plans(self):
        self.learn("run", "--rounds", 1, "--blend", 0.25, "--opening-moves", 3)
        plan = self.rounds("run")[0]["plan"]
        self.assertEqual((plan["blend"], plan["opening"]), (0.25, 3))
        self.refused("blend was 0.25", "learn", "run", "--blend", 0.3, status=2)

    def test_games_begin_with_the_openings_and_the_run_repeats(self):
        openings = self.dir / "mine.txt"
        openings.write_text("f5d6c3d3c4f4f6f3\n")
        self.learn("run", "--rounds", 1, "--openings", "mine.txt")
        with h5py.File(self.dir / "run/data/round-000001.h5") as file:
            shard = file["positions"]
            firsts = {int(game): int(mover | opponent) for game, mover, opponent in zip(
                shard["game"][:][::-1], shard["mover"][:][::-1], shard["opponent"][:][::-1])}
        self.assertEqual([bin(discs).count("1") for discs in set(firsts.values())], [12])
        openings.write_text("f5f6\n")
        self.refused("other contents", "learn", "run", "--openings", "mine.txt", status=2)
        self.json("learn", "run", "--rounds", 2)
        self.json("learn", "again", "--config", "run/settings.ini")
        self.assertEqual(self.hashes("again"), self.hashes("run"))

    def test_max_size_chooses_or_checks_the_model(self):
        args = ("--max-size", "256K", "--rounds", 1, "--games", 20)
        self.json("learn", "run", *args)
        self.json("export", "run", "--to", "runtime", "--out", "out")
        (flat,) = (self.dir / "out").glob("*.ffw")
        self.assertTrue(64 << 10 < flat.stat().st_size <= 256 << 10)
        self.refused("already finished", "learn", "run", *args, status=0)
        self.run_program("learn", "large", *args, "--model", "network", status=2)

    def test_a_replay_uses_the_recorded_kernel_or_says_that_it_cannot(self):
        self.haswell_blas()
        args = (*TINY, "--model", "network", "--rounds", 1)
        old = self.json("learn", "old", *args, env={"OPENBLAS_CORETYPE": "Nehalem"})
        again = self.json("learn", "again", "--config", "old/settings.ini")
        self.assertEqual(again["weights_hash"], old["weights_hash"])
        self.assertIn("blas = Nehalem", (self.dir / "again/settings.ini").read_text())
        self.assertNotIn("kernel", self.run_program("learn", "old", "--rounds", 2).stderr)
        settings = self.dir / "old/other.ini"
        recorded = (self.dir / "old/settings.ini").read_text()
        settings.write_text(recorded.replace("Nehalem", "POWER9"))
        said = self.run_program("learn", "other", "--config", settings).stderr
        self.assertIn("hash will differ", said.splitlines()[0])

    def test_the_oldest_kernel_is_used_on_a_new_processor_only_if_asked_for(self):
        self.haswell_blas()
        self.learn("free", "--rounds", 1)
        self.assertNotIn("Prescott", (self.dir / "free/settings.ini").read_text())
        self.json("learn", "asked", *TINY, "--rounds", 1, env={"OPENBLAS_CORETYPE": "Prescott"})
        self.assertIn("Prescott", (self.dir / "asked/settings.ini").read_text())

    def test_changed_settings_are_named(self):
        self.learn("run", "--rounds", 1)
        before = (self.dir / "run/run.json").read_text()
        (self.dir / "tiny.txt").write_text(TINY_SET + "discs\n")
        text = self.run_program("learn", "run", *TINY, "--rounds", 2, "--seed", 4, "--depth", 2,
                                status=2).stderr
        for part in "seed was 1 and is now 4", "depth was 1 and is now 2", "other contents":
            self.assertIn(part, text)
        other = (self.dir / "run/settings.ini").read_text().replace("games=150", "games=151")
        (self.dir / "run/other.ini").write_text(other)
        self.refused("plan of round 1", "learn", "run", "--config", "run/other.ini", status=2)
        self.assertEqual((self.dir / "run/run.json").read_text(), before)

    def test_other_peoples_files_and_newer_runs_are_left_alone(self):
        (self.dir / "mine").mkdir()
        (self.dir / "mine/best.h5").write_text("precious")
        for _ in range(2):
            self.refused("would overwrite", "learn", "mine", *TINY, "--rounds", 1)
        self.assertEqual((self.dir / "mine/best.h5").read_text(), "precious")
        self.learn("run", "--rounds", 1)
        manifest = self.dir / "run/run.json"
        manifest.write_text(manifest.read_text().replace('"version": 3', '"version": 4'))
        self.refused("upgrade", "learn", "run")

    def test_files_that_the_user_put_into_a_run_are_not_replaced(self):
        self.learn("run", "--rounds", 1)
        self.learn("other", "--rounds", 1, "--seed", 2)
        theirs = (self.dir / "other/best.h5").read_bytes()
        for rounds, name in (2, "best.h5"), (3, "last.h5"):
            (self.dir / "run" / name).write_bytes(theirs)
            for budget in (), ("--rounds", rounds):
                self.refused(f"'run/{name}' holds none", "learn", "run", *budget, status=2)
            self.assertEqual((self.dir / "run" / name).read_bytes(), theirs)
            result = self.json("learn", "run", "--force")
            self.assertEqual(self.hash_of(f"run/{name}"), result["weights_hash"])
        settings = self.dir / "run/settings.ini"
        edited = settings.read_text().replace("rounds = 1", "rounds = 2  # mine")
        settings.write_text(edited)
        self.refused("settings.ini.kept", "learn", "run", "--config", settings, status=0)
        self.assertEqual([path.read_text() for path in self.dir.glob("run/*.kept*")], [edited])


if __name__ == "__main__":
    unittest.main()
