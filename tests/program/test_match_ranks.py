"""Matches and tunings under mpirun, with local ranks."""
import json
import os
import shlex
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from harness import MPIRUN, PROGRAM, ProgramTest, needs_mpi
from test_match import untimed

FAKE = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("fake_engine.py"))])
PROCESSORS = len(os.sched_getaffinity(0))


@needs_mpi
@unittest.skipUnless(PROCESSORS > 1, "a second rank needs a second processor")
class Ranks(ProgramTest):
    def launch(self, *arguments, apart=False):
        """With `apart`, rank 1 has a folder of its own, as on another machine."""
        command = [PROGRAM, *map(str, arguments), "--json"]
        (self.dir / "apart").mkdir(exist_ok=True)
        second = ["-wdir", self.dir / "apart"] * apart
        return subprocess.Popen([*MPIRUN, "-n", "1", *command, ":", "-n", "1", *second, *command],
                                cwd=self.dir, text=True, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})

    def spread(self, *arguments, **options):
        job = self.launch(*arguments, **options)
        output, errors = job.communicate(timeout=300)
        self.assertEqual(job.returncode, 0, errors)
        return json.loads(output)

    def meeting(self):
        """An argument by which neither rank's engine plays all the pairs before the other's."""
        (self.dir / "meeting").mkdir()
        return shlex.quote(f"meet={self.dir}/meeting")

    def text(self, path):
        return (self.dir / path).read_text() if (self.dir / path).exists() else ""

    def test_the_games_are_those_of_one_process_on_no_more_threads_than_processors(self):
        self.run_program("book", "grow", "book.h5", "--weights", "0.1.0", "--depth", 2,
                         "--positions", 30, "--minutes", 1)
        match = ["match", "0.1.0,book=book.h5,book-loss=4", "0.1.0,nodes=100", "0.1.0,depth=1",
                 "--depth", 2, "--openings", "none", "--repeat", "--pairs", 60]
        alone = self.json(*match, "--out", "alone")
        spread = self.spread(*match, "--out", "spread", "--threads", 1000, apart=True)
        self.assertEqual(untimed(spread), untimed(alone))
        self.assertEqual(self.text("spread/games.ggf"), self.text("alone/games.ggf"))
        self.assertTrue(2 <= spread["threads"] <= PROCESSORS)
        self.assertFalse(os.listdir(self.dir / "apart"))

    def test_a_tuning_is_that_of_one_process(self):
        tune = ["tune", "0.1.0", "--param", "order_mobility=80,0,200", "--nodes", 100,
                "--adjudicate", 6, "--pairs", 80, "--confirm", 10, "--out"]
        self.assertEqual(untimed(self.spread(*tune, "spread")), untimed(self.json(*tune, "alone")))

    def test_both_games_of_a_timed_pair_stay_on_one_machine(self):
        self.spread("match", f"nboard:{FAKE} nboard {self.meeting()}", "0.1.0,depth=1", "--clock",
                    600, "--adjudicate", 12, "--pairs", 6, "--threads", 1, apart=True)
        for folder in ".", "apart":
            _trial, *games = [line for line in self.text(f"{folder}/commands.txt").splitlines()
                              if line.startswith("set game")]
            self.assertTrue(games)
            self.assertEqual(games[::2], games[1::2])

    def test_another_build_of_an_engine_on_another_machine_is_refused(self):
        (self.dir / "apart").mkdir()
        for folder in ".", "apart":
            (self.dir / folder / "engine").write_text(f'#!/bin/sh\nexec {FAKE} gtp # {folder}\n')
            (self.dir / folder / "engine").chmod(0o755)
        job = self.launch("match", "gtp:./engine", "0.1.0,depth=1", apart=True)
        self.assertIn("is not the one that rank 0 has", job.communicate(timeout=300)[1])
        self.assertEqual(job.returncode, 1)

    def test_a_lost_rank_loses_only_the_pairs_in_progress(self):
        """Rank 1's engine hangs in its first pair, while rank 0 plays all that it can get."""
        (self.dir / "mended").touch()
        match = ["match", f"gtp:{FAKE} gtp hang {self.meeting()}", "0.1.0,depth=1", "--adjudicate",
                 12, "--pairs", 12, "--threads", 1, "--timeout", 600, "--out"]
        with self.launch(*match, "m", apart=True) as job:
            while job.poll() is None and not (self.text("m/match.state").count('"pair"') >= 10
                                              and (self.dir / "apart/waiting").exists()):
                time.sleep(0.01)
            engine = self.text("apart/pids.txt").split()[1]
            rank = Path(f"/proc/{engine}/stat").read_text().rpartition(") ")[2].split()[1]
            os.kill(int(rank), signal.SIGKILL)
            job.communicate(timeout=300)
        self.assertIn('"early":true', self.text("m/match.state"))
        (self.dir / "commands.txt").unlink()
        self.json(*match, "m")
        self.assertLessEqual(self.text("commands.txt").count("clear_board"), 1 + 2 * 2)
        self.json(*match, "whole")
        self.assertEqual(self.text("m/games.ggf"), self.text("whole/games.ggf"))


if __name__ == "__main__":
    unittest.main()
