"""What the tests of `learn` share: a tiny model, and looking into a run's folder."""
import json
import os
import signal
import subprocess
import time
from unittest import mock

from harness import PROGRAM, ProgramTest

TINY_SET = "corner: a1 b1 a2 b2\nedge: a1 b1 c1 d1\nmobility\n"
TINY = ("--model", "patterns", "--features", "tiny.txt", "--games", 150, "--depth", 1, "--exact", 4)


def shaped_plans(rounds):
    """Settings with the shape for many cores, in rounds too small for the schedule to give it."""
    return f"rounds = {rounds}\nmodel = wide.txt\n" + "".join(
        "plan = games=151 depth=1 exact=4 opening=11 exploration=0.03 blend=0.7 margin=2 "
        f"rate_begin=1 rate_end=0.5 lag={int(number < rounds)} replicas=5 "
        f"discard={int(number % 3 > 0)}\n" for number in range(1, rounds + 1))


class LearnTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.dir / "tiny.txt").write_text(TINY_SET)
        (self.dir / "wide.txt").write_text(TINY_SET + "sum 16\ndense 16\n")
        # Loading the reference would take longer than most of these runs.
        self.enterContext(mock.patch.dict(os.environ, FLIPFORGE_WEIGHTS_DIR=str(self.dir)))

    def learn(self, folder, *args):
        return self.json("learn", folder, *TINY, *args)

    def rounds(self, folder):
        """The records of the finished rounds."""
        path = self.dir / folder / "metrics.jsonl"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [json.loads(line) for line in lines]

    def hashes(self, folder):
        return [(r["data_hash"], r["weights_hash"]) for r in self.rounds(folder)]

    def hash_of(self, weights):
        return self.json("weights", "info", weights)["hash"]

    def start(self, *args, launcher=()):
        process = subprocess.Popen(
            [*launcher, PROGRAM, "learn", *map(str, args)], cwd=self.dir, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.addCleanup(self.end, process)
        return process

    @staticmethod
    def end(process):
        if process.poll() is None:
            os.kill(process.pid, signal.SIGCONT)
            process.terminate()
            process.wait()
        process.stderr.close()

    def wait_for_round(self, process, folder, number):
        while len(self.rounds(folder)) < number:
            self.assertIsNone(process.poll(), "the run ended early")
            time.sleep(0.002)

    @staticmethod
    def flip_a_bit(path):
        data = bytearray(path.read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)
