"""Living within a container's quotas and a shell's ulimits, and outliving a terminal."""
import os
import re
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import PROGRAM, SANITIZED, ProgramTest

MEGABYTE = 1 << 20
SMALL_RUN = ["learn", "run", "--model", "model.txt", "--rounds", 1, "--games", 30, "--threads", 2]


class Limits(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.dir / "model.txt").write_text("edge: a1 b1 c1 d1 e1 f1\nmobility\nsum 16\n")

    def quota(self, megabytes, processors=1.0):
        """The environment of a mock tree of control groups, with the files of both versions."""
        if not Path("/proc/self/cgroup").exists():
            self.skipTest("this system has no control groups")
        period = 100000
        files = {"cpu.max": f"{processors * period:.0f} {period}",
                 "cpu/cpu.cfs_quota_us": f"{processors * period:.0f}",
                 "cpu/cpu.cfs_period_us": period,
                 "memory.max": megabytes * MEGABYTE,
                 "memory/memory.limit_in_bytes": megabytes * MEGABYTE}
        for name, value in files.items():
            path = self.dir / "cgroup" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{value}\n")
        return {"FLIPFORGE_CGROUP_DIR": str(self.dir / "cgroup")}

    def under_ulimit(self, megabytes, *args):
        if SANITIZED:
            self.skipTest("a sanitizer maps terabytes")
        limit = (megabytes * MEGABYTE,) * 2
        env = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
        return subprocess.run([PROGRAM, *map(str, args)], cwd=self.dir, env=env, timeout=120,
                              capture_output=True, text=True,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit))

    def test_the_default_threads_follow_a_quota(self):
        available = len(os.sched_getaffinity(0))
        for processors, threads in [(0.5, 1), (1.5, min(2, available)), (4096, available)]:
            result = self.json("bench", "training", "--seconds", 0.001, "--repeats", 2,
                               env=self.quota(4096, processors))
            self.assertEqual(result["training"]["threads"], threads)

    def test_the_default_memory_follows_a_quota(self):
        self.run_program(*SMALL_RUN, env=self.quota(400))
        self.assertIn("memory = 300M", (self.dir / "run" / "settings.ini").read_text())
        self.run_program("selfplay", "--out", "data", "--games", 20, "--depth", 1, "--exact", 4)
        train = ["train", "data", "--out", "w.h5", "--epochs", 1]
        self.run_program(*train, "--model", "model.txt", env=self.quota(400))
        lineage = self.json("weights", "info", "w.h5")["lineage"]
        self.assertEqual(lineage["settings"]["memory"], 300 * MEGABYTE)
        for command in (train, ["learn", "large", "--rounds", 1], ["weights", "info", "default"]):
            self.refused("its control group allows 40M", *command, env=self.quota(40))

    def test_learn_saves_when_its_terminal_hangs_up(self):
        terminal, device = os.openpty()
        command = [PROGRAM, *map(str, SMALL_RUN), "--rounds", "50000"]
        with subprocess.Popen(command, cwd=self.dir, stdout=device, stderr=device) as process:
            os.close(device)
            metrics = self.dir / "run" / "metrics.jsonl"
            while process.poll() is None and not (metrics.exists() and metrics.read_text()):
                time.sleep(0.002)
            process.send_signal(signal.SIGHUP)
            os.close(terminal)
        self.assertEqual(process.returncode, 130)
        lineage = self.json("weights", "info", "run")["lineage"]
        self.assertEqual(lineage["data"]["rounds"], len(metrics.read_text().splitlines()))

    def test_the_version_prints_under_a_ulimit(self):
        for megabytes in (150, 300, 400):
            done = self.under_ulimit(megabytes, "--version")
            self.assertEqual((done.returncode, done.stderr), (0, ""))

    def needed_under(self, megabytes, *args):
        done = self.under_ulimit(megabytes, *args)
        self.assertEqual(done.returncode, 1, done.stderr)
        found = re.search(rf"needs (\d+)M .* ulimit -v allows {megabytes}M", done.stderr)
        self.assertTrue(found, done.stderr)
        self.assertFalse((self.dir / "run").exists())
        return int(found[1])

    def test_learn_says_what_ulimit_it_needs_and_runs_with_that(self):
        for megabytes in (150, 300, 400):
            needed = self.needed_under(megabytes, "learn", "run", "--rounds", 1)
            self.assertGreater(needed, megabytes)
        done = self.under_ulimit(self.needed_under(150, *SMALL_RUN), *SMALL_RUN)
        self.assertEqual(done.returncode, 0, done.stderr)


if __name__ == "__main__":
    unittest.main()
