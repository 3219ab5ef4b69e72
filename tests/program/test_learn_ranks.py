"""`learn` under mpirun, with local ranks."""
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from harness import PROGRAM
from learning import TINY, LearnTest


def mpirun(ranks):
    # Shared memory alone, and the flags that a container with few processors needs.
    return ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
            "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
            "--mca", "btl_vader_single_copy_mechanism", "none", "-n", str(ranks))


def children(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return [int(child) for task in tasks for child in (task / "children").read_text().split()]


@unittest.skipUnless(shutil.which("ompi_info") and b"MPI_Init" in Path(PROGRAM).read_bytes(),
                     "built without Open MPI")
class Ranks(LearnTest):
    def setUp(self):
        super().setUp()
        leaks = mock.patch.dict(os.environ, ASAN_OPTIONS="detect_leaks=0")  # Open MPI's own
        leaks.start()
        self.addCleanup(leaks.stop)

    def spread(self, ranks, *args):
        return subprocess.run([*mpirun(ranks), PROGRAM, "learn", *map(str, args)], cwd=self.dir,
                              capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=300)

    def test_ranks_give_the_weights_of_one_process(self):
        for ranks, model in (2, "patterns"), (3, "network"):
            args = ("--rounds", 3, "--model", model, "--games", 151)
            self.learn(f"{model}1", *args)
            done = self.spread(ranks, model, *TINY, *args, "--json")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(len(done.stdout.splitlines()), 1)
            self.assertEqual(self.hashes(model), self.hashes(f"{model}1"))
            self.assertGreaterEqual(self.rounds(model)[-1]["check_pairs"], 32)

    def test_a_killed_rank_ends_the_job_and_loses_nothing(self):
        args = (*TINY, "--rounds", 30, "--disk", "24M")
        job = self.start("run", *args, launcher=mpirun(3))
        self.wait_for_round(job, "run", 2)
        (victim,) = [pid for pid in children(job.pid)
                     if b"OMPI_COMM_WORLD_RANK=2\0" in Path(f"/proc/{pid}/environ").read_bytes()]
        os.kill(victim, signal.SIGKILL)
        job.stderr.read()
        self.assertNotEqual(job.wait(), 0)
        finished = self.rounds("run")
        self.assertEqual(self.spread(2, "run", *args).returncode, 0)
        self.json("learn", "unbroken", *args)
        self.assertEqual(self.rounds("run")[:len(finished)], finished)
        self.assertEqual(self.hashes("run"), self.hashes("unbroken"))

    def test_an_error_on_the_first_rank_ends_the_others(self):
        done = self.spread(2, "run", "--init", "absent.h5")
        self.assertEqual(done.returncode, 1)
        self.assertIn("absent.h5", done.stderr)


if __name__ == "__main__":
    unittest.main()
