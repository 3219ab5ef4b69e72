"""`learn` loses no work. FLIPFORGE_KILLS sets how many times it is killed."""
import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time
import unittest

from harness import PROGRAM, SANITIZED
from learning import TINY, LearnTest, shaped_plans

# So little disk that shards are pruned and checkpoints forced every few rounds.
TIGHT = ("--rounds", 16, "--games", 350, "--disk", "15M")
TIGHT_FILE = ("rounds = 16\ngames = 350\ndisk = 15M\nmodel = patterns\nfeatures = tiny.txt\n"
              "depth = 1\nexact = 4\n")


def folder_bytes(folder):
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            try:
                total += os.stat(os.path.join(parent, name)).st_size
            except FileNotFoundError:
                pass
    return total


class Stopping(LearnTest):
    def test_ctrl_c_saves_and_the_same_command_resumes(self):
        args = ("--rounds", 20, "--model", "network", "--disk", "24M")
        process = self.start("run", *TINY, *args)
        self.wait_for_round(process, "run", 2)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), 130)
        saved = self.rounds("run")
        self.assertIn(f"{len(saved)} rounds saved", process.stderr.read())
        self.assertTrue((self.dir / f"run/state/round-{len(saved):06}.bin").exists())
        self.learn("run", *args)
        self.learn("unbroken", *args)
        self.assertEqual(self.hashes("run"), self.hashes("unbroken"))
        seconds = [r["seconds"] for r in self.rounds("run")]
        self.assertEqual(seconds, sorted(seconds))

    def test_seeded_kills_lose_nothing(self):
        (self.dir / "tight.ini").write_text(TIGHT_FILE)
        began = time.monotonic()
        self.run_program("learn", "unbroken", "--config", "tight.ini")
        duration = time.monotonic() - began
        expected, chance = self.hashes("unbroken"), random.Random(1)
        kills = int(os.environ.get("FLIPFORGE_KILLS", 6))
        while kills:
            shutil.rmtree(self.dir / "run", ignore_errors=True)
            for _ in range(min(kills, 4)):
                finished = self.rounds("run")
                process = self.start("run", "--config", "tight.ini",
                                     "--threads", chance.choice([1, 2]))
                time.sleep(chance.uniform(0, duration / 3))
                process.kill()
                self.assertIn(process.wait(), (0, -signal.SIGKILL), process.stderr.read())
                kills -= process.returncode != 0
                self.assertEqual(self.rounds("run")[:len(finished)], finished)
            done = self.run_program("learn", "run", "--config", "tight.ini")
            self.assertNotIn("damaged", done.stderr)
            self.assertEqual(self.hashes("run"), expected)
            self.assertEqual(list((self.dir / "run").rglob("*.tmp")), [])
            self.assertEqual(self.json("match", "run", "unbroken", "--depth", 1,
                                       "--pairs", 10)["score"], 0.5)

    def test_the_shape_for_many_cores_survives_stops_and_any_threads(self):
        (self.dir / "wide.ini").write_text(shaped_plans(24))
        self.json("learn", "unbroken", "--config", "wide.ini", "--threads", 1)
        for sign in signal.SIGINT, signal.SIGKILL, signal.SIGINT:
            process = self.start("run", "--config", "wide.ini", "--threads", 3)
            self.wait_for_round(process, "run", min(len(self.rounds("run")) + 2, 23))
            process.send_signal(sign)
            self.assertNotIn("otherwise", process.stderr.read())
            process.wait()
        self.assertNotIn("damaged", self.run_program("learn", "run").stderr)
        self.assertEqual(self.hashes("run"), self.hashes("unbroken"))

    def test_a_pause_is_not_charged(self):
        began = time.monotonic()
        process = self.start("run", *TINY, "--minutes", 60, "--disk", "24M")
        self.wait_for_round(process, "run", 1)
        process.send_signal(signal.SIGSTOP)
        time.sleep(1.2)
        later = len(self.rounds("run")) + 2
        process.send_signal(signal.SIGCONT)
        self.wait_for_round(process, "run", later)
        self.assertLess(self.rounds("run")[-1]["seconds"], time.monotonic() - began - 1)

    def test_the_budget_and_ctrl_c_cut_short_searches_that_would_take_hours(self):
        first = self.learn("first", "--rounds", 1)
        endless = ("--init", "first", "--depth", 20, "--exact", 24, "--threads", 1)
        done = self.run_program("learn", "timed", *endless, "--minutes", 0.001)
        self.assertIn("no game ended within the budget", done.stderr)
        self.assertEqual(self.hash_of("timed"), first["weights_hash"])
        process = self.start("stopped", *endless, "--rounds", 1)
        while not (self.dir / "stopped/settings.ini").exists():
            time.sleep(0.01)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(timeout=60), 130)

    def test_a_file_size_limit_fails_cleanly(self):
        args = ("--rounds", 4, "--model", "network")
        self.learn("unbroken", *args)
        for name in "run.json", "data/round-000001.h5", "state/round-000004.bin":
            limit = (self.dir / "unbroken" / name).stat().st_size - 100
            done = subprocess.run(
                [PROGRAM, "learn", "run", *map(str, TINY + args)], cwd=self.dir, text=True,
                capture_output=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
            self.assertEqual(done.returncode, 1, done.stderr)
            self.assertIn("File too large", done.stderr)
            self.assertEqual(list((self.dir / "run").rglob("*.tmp")), [])
        self.learn("run", *args)
        self.assertEqual(self.hashes("run"), self.hashes("unbroken"))

    def test_two_runs_cannot_share_a_folder(self):
        process = self.start("run", *TINY, "--rounds", 100000, "--disk", "24M")
        self.wait_for_round(process, "run", 1)
        process.send_signal(signal.SIGSTOP)
        self.refused("in use by another run", "learn", "run")


class Damage(LearnTest):
    def test_damaged_shards_are_named_and_set_aside_and_the_run_needs_none(self):
        self.learn("run", "--rounds", 4)
        shards = sorted((self.dir / "run/data").iterdir())
        shutil.copytree(self.dir / "run", self.dir / "unharmed")
        shards[0].write_bytes(shards[0].read_bytes()[:5000])
        shards[1].unlink()
        shards[2].write_bytes(shards[3].read_bytes())
        self.flip_a_bit(shards[3])
        damaged = {path.name: path.read_bytes() for path in shards if path.exists()}
        with open(self.dir / "run/metrics.jsonl", "a") as metrics:
            metrics.write('{"round": 5, "ga')
        (self.dir / "run/data/.round-000005.h5.a1b2c3.tmp").write_text("of a killed run")
        said = self.run_program("learn", "run", "--rounds", 6).stderr
        for name, contents in damaged.items():
            self.assertIn(f"set aside as 'run/.set-aside/data/{name}'", said)
            self.assertEqual((self.dir / "run/.set-aside/data" / name).read_bytes(), contents)
        self.assertEqual(sorted(os.listdir(self.dir / "run/data")),
                         ["round-000005.h5", "round-000006.h5"])
        self.assertEqual(self.json("data", "info", "run")["games"], 300)
        self.learn("unharmed", "--rounds", 6)
        self.assertEqual(self.hashes("run"), self.hashes("unharmed"))

    def test_rounds_after_the_checkpoint_count_as_far_as_their_shards_go(self):
        (self.dir / "wide.ini").write_text(shaped_plans(6).replace("discard=1", "discard=0"))
        self.json("learn", "early", "--config", "wide.ini", "--rounds", 2)
        shutil.copytree(self.dir / "early", self.dir / "run")
        self.json("learn", "run", "--rounds", 6)
        expected = self.hashes("run")
        # As if it had been killed before it saved again.
        shutil.rmtree(self.dir / "run/state")
        shutil.copytree(self.dir / "early/state", self.dir / "run/state")
        for name in "best.h5", "last.h5":
            shutil.copy(self.dir / "early" / name, self.dir / "run")
        for number in 1, 2, 5:
            (self.dir / f"run/data/round-{number:06}.h5").unlink()
        said = self.run_program("learn", "run").stderr
        self.assertIn("goes back from round 6 to round 4", said)
        self.assertIn("restoring rounds 3 to 4", said)
        self.assertEqual(self.hashes("run"), expected)

    def test_a_checkpoint_that_cannot_be_read_is_kept(self):
        self.learn("run", "--rounds", 1)
        checkpoint = self.dir / "run/state/round-000001.bin"
        newer = bytearray(checkpoint.read_bytes())
        newer[24] = 99
        checkpoint.write_bytes(newer)
        self.refused("upgrade flipforge", "learn", "run", "--rounds", 2)
        self.assertEqual(checkpoint.read_bytes(), newer)
        checkpoint.write_text("first")
        (self.dir / "run/state/round-000002.bin").write_text("unfinished")
        self.refused("kept as run/state/round-000001.bin.unreadable", "learn", "run",
                     "--rounds", 2, status=0)
        (self.dir / "run/state/round-000002.bin").write_text("second")
        self.json("learn", "run", "--rounds", 3)
        kept = [path.read_text() for path in sorted((self.dir / "run/state").glob("*unreadable*"))]
        self.assertEqual(kept, ["first", "unfinished", "second"])

    def test_a_finished_run_needs_neither_data_nor_state(self):
        result = self.learn("run", "--rounds", 2, "--model", "network")
        for folder in "data", "state":
            shutil.rmtree(self.dir / "run" / folder)
        self.assertEqual(self.json("learn", "run"), result)
        said = self.run_program("learn", "run", "--rounds", 4).stderr
        self.assertIn("goes on from 'run/last.h5'", said)
        self.assertNotIn("restoring", said)
        self.json("learn", "again", "--config", "run/settings.ini")
        self.assertEqual(self.hashes("again"), self.hashes("run"))

    def test_a_round_that_diverges_never_replaces_the_best(self):
        good = self.learn("good", "--rounds", 2)
        settings = (self.dir / "good/settings.ini").read_text()
        wild = "plan = games=150 rate_begin=1e6 rate_end=1e6\n"
        (self.dir / "good/wild.ini").write_text(settings + wild)
        self.refused("round 3 diverged", "learn", "run", "--config", "good/wild.ini", "--rounds", 3)
        self.assertEqual(len(self.rounds("run")), 2)
        self.json("learn", "next", "--init", "run", "--rounds", 1, "--games", 1)
        self.assertIn(good["weights_hash"], (self.dir / "next/run.json").read_text())

    def test_a_round_that_diverges_is_tried_with_a_smaller_step(self):
        self.refused("smaller step", "learn", "run", *TINY, "--rounds", 2, "--rate", 1000, status=0)
        self.assertLess(self.rounds("run")[0]["plan"]["rate_begin"], 1000)


class Budgets(LearnTest):
    def test_suggested_budgets_are_accepted_and_fewer_games_are_said(self):
        args = (*TINY, "--rounds", 1, "--games", 5000)
        said = self.run_program("learn", "run", *args, "--memory", "16M", "--disk", "1M",
                                status=2).stderr
        self.assertFalse((self.dir / "run").exists())
        memory, disk = re.findall(r"needs at least (\d+M)", said)
        said = self.run_program("learn", "run", *args, "--memory", memory, "--disk", disk).stderr
        self.assertIn(f"lowered from 5000 to {self.rounds('run')[0]['games']};", said)

    def test_a_model_beyond_the_memory_budget_is_refused_before_it_is_made(self):
        process = self.start("run", "--model", "network", "--width", 256, "--memory", "100M")
        _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), 2)
        needed = int(re.search(r"this model takes (\d+)M", process.stderr.read())[1])
        self.assertLess(usage.ru_maxrss >> 10, needed / 2)

    def test_the_folder_stays_within_the_disk_budget(self):
        process = self.start("run", *TINY, *TIGHT, "--games", 100000)
        largest = 0
        while process.poll() is None:
            largest = max(largest, folder_bytes(self.dir / "run"))
            time.sleep(0.002)
        self.assertEqual(process.returncode, 0)
        self.assertGreater(self.rounds("run")[-1]["positions"] * 36, 15 << 20)
        self.assertLessEqual(largest, 15 << 20)

    def test_without_a_disk_budget_storing_stops_and_nothing_is_deleted(self):
        self.learn("run", "--rounds", 2)
        shutil.copytree(self.dir / "run", self.dir / "roomy")
        filler = self.dir / "run/weights/round-000002.h5"
        with open(filler, "wb") as file:
            file.truncate(8 << 30)  # a hole, which takes no room
        said = self.run_program("learn", "run", "--rounds", 4).stderr
        self.assertEqual(said.count("trained on but not stored"), 1)
        self.assertEqual(sorted(os.listdir(self.dir / "run/data")),
                         ["round-000001.h5", "round-000002.h5"])
        self.assertTrue(filler.exists())
        self.learn("roomy", "--rounds", 4)
        self.assertEqual(self.hashes("run"), self.hashes("roomy"))

    @unittest.skipIf(SANITIZED, "sanitizers take memory of their own")
    def test_the_process_stays_within_the_memory_budget(self):
        process = self.start("run", *TINY, "--rounds", 12, "--games", 100000, "--memory", "88M",
                             "--threads", 2)
        _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(status, 0)
        self.assertGreater(self.rounds("run")[-1]["positions"], 500000)
        self.assertLessEqual(usage.ru_maxrss << 10, 88 << 20)


if __name__ == "__main__":
    unittest.main()
