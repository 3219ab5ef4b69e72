"""The selfplay command: shards, parts and resuming."""
import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest

import h5py

from harness import PROGRAM, ROOT, ProgramTest

QUICK = ("--depth", 1, "--exact", 4, "--shard-games", 10)
FIRST_SHARD = "games-000000000000.h5"
STORED = ROOT / "tests/stored"
SMALL = STORED / "0.2.0/network.h5"


class SelfplayTest(ProgramTest):
    def play(self, folder, *more, games=45):
        return self.json("selfplay", "--out", folder, "--games", games, *QUICK, *more)

    def contents(self, folder):
        return {path.name: path.read_bytes() for path in (self.dir / folder).iterdir()}

    def test_threads_and_instruction_sets_give_the_same_shards(self):
        result = self.play("one", "--threads", 1)
        self.run_program("selfplay", "--out", "two", "--games", 45, *QUICK, "--threads", 2,
                         env={"FLIPFORGE_ISA": "portable"})
        self.assertEqual(self.contents("one"), self.contents("two"))
        info = self.json("data", "info", "one")
        self.assertEqual((info["games"], info["positions"]), (45, result["positions"]))
        for folder, *change in [("seed", "--seed", 2), ("reversi", "--start", "reversi")]:
            self.play(folder, *change)
            self.assertNotEqual(self.json("data", "info", folder)["hash"], info["hash"])

    def test_parts_counted_from_zero_or_one_make_the_whole(self):
        self.play("whole")
        for first in (0, 1):
            parts = [self.play(f"from{first}", "--part", f"{first + i}/3") for i in range(3)]
            self.assertEqual(sum(part["games"] for part in parts), 45)
            self.assertEqual(self.contents(f"from{first}"), self.contents("whole"))

    def test_finished_shards_are_kept_and_others_made_again(self):
        self.play("whole")
        self.play("data", games=35)
        shards = sorted((self.dir / "data").iterdir())
        shards[1].write_bytes(shards[1].read_bytes()[:3000])
        done = self.run_program("selfplay", "--out", "data", "--games", 45, *QUICK)
        self.assertIn(shards[1].name, done.stderr)
        self.assertIn("(2 already there)", done.stdout)
        self.assertEqual(self.contents("data"), self.contents("whole"))
        self.assertEqual(self.play("data", games=12)["kept_shards"], 2)
        self.assertEqual(self.contents("data"), self.contents("whole"))

    def test_other_settings_in_the_same_folder_are_named(self):
        self.play("data", "--part", "0/5")
        before = self.contents("data")
        self.refused("seed was 1 and is now 7, depth was 1 and is now 2", "selfplay", "--out",
                     "data", "--games", 45, *QUICK, "--part", "1/5", "--seed", 7, "--depth", 2,
                     status=2)
        self.assertEqual(self.contents("data"), before)

    def test_openings_temperature_and_blend_change_the_games_and_bind_the_folder(self):
        (self.dir / "list").write_text("f5d6c3d3c4\n")
        plain = ["--weights", SMALL]
        self.play("plain", *plain, games=5)
        for name, value in ("openings", "list"), ("temperature", 2), ("blend", 0.2):
            self.play(name, *plain, f"--{name}", value, games=5)
            self.assertNotEqual(*(self.json("data", "info", folder)["hash"]
                                  for folder in ("plain", name)))
            for folder, flags in (name, []), ("plain", [f"--{name}", value]):
                self.refused(f"{name} was", "selfplay", "--out", folder, "--games", 5, *QUICK,
                             *plain, *flags, status=2)
        self.play("cut", "--openings", "list", "--opening-moves", 2, games=5)
        for folder, empties in ("openings", 55), ("cut", 58):
            self.run_program("data", "export", folder, "--out", f"{folder}.obf")
            boards = (self.dir / f"{folder}.obf").read_text().splitlines()
            self.assertEqual(max(board[:64].count("-") for board in boards), empties)

    def test_each_setting_is_a_flag_that_changes_the_games_and_is_stored(self):
        def made(name, *flags):
            self.run_program("selfplay", "--out", name, "--games", 8, "--weights", SMALL,
                             *flags)
            with h5py.File(self.dir / name / FIRST_SHARD) as shard:
                return shard.attrs["hash"], json.loads(shard.attrs["settings"])

        usual, _ = made("usual")
        for name, value in dict(margin=0, balance=0, carry=0, resign=1, lead=0.01).items():
            games, stored = made(name, f"--{name}", value)
            self.assertNotEqual(games, usual)
            self.assertEqual(stored[name], str(value))
        self.assertEqual(made("cold", "--temperature", 1)[1]["balance"], "1")

    def test_the_games_are_those_of_learn(self):
        self.run_program("learn", "run", "--init", SMALL, "--rounds", 1, "--games", 20,
                         "--threads", 1, env={"FLIPFORGE_WEIGHTS_DIR": str(self.dir)})
        with open(self.dir / "run/metrics.jsonl") as metrics:
            plan = json.loads(metrics.readlines()[-1])["plan"]
        # The schedule varies these as a run goes on.
        scheduled = [f"--{name}={plan[name]}"
                     for name in ("exact", "blend", "margin", "resign")]
        self.run_program("selfplay", "--out", "same", "--games", 20, "--weights", SMALL,
                         *scheduled)
        self.assertEqual(*(self.json("data", "info", folder)["hash"]
                           for folder in ("same", "run/data")))

    def test_an_earlier_release_s_folder_names_the_flags_that_continue_it(self):
        (self.dir / "0.1.0").mkdir()
        shutil.copy(STORED / "0.1.0/shard.h5", self.dir / "0.1.0" / FIRST_SHARD)
        shutil.copytree(STORED / "0.2.0/selfplay", self.dir / "0.2.0")
        for folder, weights in ("0.1.0", ["--weights", STORED / "0.1.0/run"]), ("0.2.0", []):
            command = ["selfplay", "--out", folder, *weights]
            before = self.contents(folder)
            said = self.run_program(*command, "--games", 2, status=2).stderr
            flags = re.search("continue this one with (.*)", said)[1].split()
            self.assertEqual(self.json(*command, "--games", 2, *flags)["kept_shards"], 1)
            self.assertEqual(self.contents(folder), before)
        for kept in 1, 3:
            self.assertEqual(self.json(*command, "--games", 6, *flags)["kept_shards"], kept)
        self.assertEqual(" ".join(flags), "--shard-games 2 --depth 3 --exploration 0.05 "
                         "--blend 0.7 --margin 1000 --temperature 2 --balance 2 --resign 0 "
                         "--lead 0")

    def test_this_release_s_folder_resumes(self):
        shutil.copytree(STORED / "0.3.0/selfplay", self.dir / "data")
        result = self.json("selfplay", "--out", "data", "--games", 4, "--shard-games", 2)
        self.assertEqual((result["shards"], result["kept_shards"]), (2, 1))

    def test_a_foreign_file_with_a_shard_s_name_is_replaced_only_by_force(self):
        self.play("whole")
        taken = self.dir / "data/games-000000000020.h5"
        taken.parent.mkdir()
        weights = SMALL.read_bytes()
        shard_of_learn = (STORED / "0.1.0/run/data/round-000001.h5").read_bytes()
        for foreign in b"my notes", shard_of_learn, weights[:3000], weights:
            taken.write_bytes(foreign)
            self.refused("--force", "selfplay", "--out", "data", "--games", 45, *QUICK, status=2)
            self.assertEqual(self.contents("data"), {taken.name: foreign})
        self.refused("is an input", "selfplay", "--out", "data", "--games", 45, *QUICK, "--force",
                     "--weights", taken, status=2)
        self.play("data", "--force")
        self.assertEqual(self.contents("data"), self.contents("whole"))

    def test_rows_that_were_changed_by_hand_are_not_lost(self):
        for folder in "hashed", "unhashed":
            self.play(folder, games=5)
            with h5py.File(self.dir / folder / FIRST_SHARD, "r+") as shard:
                shard["positions/label"][0] = 33
                if folder == "unhashed":
                    del shard.attrs["hash"]
        edited = self.contents("hashed")[FIRST_SHARD]
        self.assertEqual(self.play("hashed", games=5)["kept_shards"], 0)
        self.assertEqual(self.contents("hashed")[f".{FIRST_SHARD}.damaged"], edited)
        self.assertEqual(self.json("data", "info", "hashed")["games"], 5)
        self.assertEqual(self.play("unhashed", games=5)["kept_shards"], 1)
        self.refused("--force", "selfplay", "--out", "unhashed", "--games", 9, *QUICK, status=2)

    def test_a_rerun_removes_what_a_killed_run_left(self):
        self.play("data", games=5)
        before = self.contents("data")
        (self.dir / "data/.games-000000000990.h5.a1b2c3.tmp").write_text("half a shard")
        self.play("data", games=5)
        self.assertEqual(self.contents("data"), before)

    def test_openings_replace_no_foreign_file(self):
        command = ("openings", "--count", 5, "--depth", 2, "--weights", "w.h5")
        shutil.copy(SMALL, self.dir / "w.h5")
        printed = self.run_program(*command).stdout
        (self.dir / "mine.txt").write_text("f5d6\n")
        self.refused("--force", *command, "--out", "mine.txt", status=2)
        self.assertEqual((self.dir / "mine.txt").read_text(), "f5d6\n")
        self.run_program(*command, "--out", "mine.txt", "--force")
        self.assertEqual((self.dir / "mine.txt").read_text(), printed)
        self.refused("is an input", *command, "--out", "w.h5", "--force", status=2)

    def test_an_interrupted_run_resumes(self):
        command = [PROGRAM, "selfplay", "--out", "data", "--games", "100000000", *map(str, QUICK)]
        with subprocess.Popen(command, cwd=self.dir, stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and len(list(self.dir.glob("data/games-*.h5"))) < 2:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            self.assertIn("the same command resumes", process.communicate()[1])
        self.assertEqual(process.returncode, 130)
        kept = len(self.contents("data"))
        self.assertEqual(self.play("data", games=10 * kept + 15)["kept_shards"], kept)
        self.play("whole", games=10 * kept + 15)
        self.assertEqual(self.contents("data"), self.contents("whole"))

    def test_the_slurm_script_survives_requeueing(self):
        (self.dir / "set.txt").write_text("edge: a1 b1 c1 d1\n")
        self.play("first")
        self.run_program("train", "first", "--out", "w.h5", "--features", "set.txt")
        self.play("whole", "--weights", "w.h5")
        self.assertNotEqual(self.contents("first"), self.contents("whole"))
        for task in "010":
            subprocess.run(
                ["sh", ROOT / "examples/slurm/selfplay.sbatch", "w.h5", "my data", "45",
                 *map(str, QUICK)], cwd=self.dir, check=True, capture_output=True,
                env={**os.environ, "FLIPFORGE": PROGRAM, "PARTS": "2", "SLURM_ARRAY_TASK_ID": task})
        self.assertEqual(self.contents("my data"), self.contents("whole"))

    def test_bad_usage_is_named_and_writes_nothing(self):
        self.refused("--out", "selfplay", "--games", 5, status=2)
        self.refused("--games", "selfplay", "--out", "data", status=2)
        for flag, value in [("--part", "3"), ("--part", "4/3"), ("--part", "0/0"), ("--depth", 0),
                            ("--games", "1e30"), ("--start", "chess")]:
            self.refused(flag, "selfplay", "--out", "data", "--games", 5, flag, value, status=2)
        self.assertFalse((self.dir / "data").exists())


if __name__ == "__main__":
    unittest.main()
