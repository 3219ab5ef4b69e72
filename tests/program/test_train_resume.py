"""A fit that is stopped or killed goes on to the weights of one that was not."""
import json
import signal
import subprocess
import unittest

from harness import PROGRAM, ProgramTest

MODEL = "edge: a1 b1 c1 d1 e1 f1\ncorner: a1 b1 a2 b2\nmobility\nsum 16\n"
TRAIN = ["train", "data", "--out", "w.h5", "--model", "model.txt", "--epochs", "160",
         "--patience", "160", "--validation", "0.2", "--threads", "1"]


class Resume(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.dir / "model.txt").write_text(MODEL)
        self.run_program("selfplay", "--out", "data", "--games", 20, "--depth", 1, "--exact", 6,
                         "--exploration", 0.3, "--threads", 1)
        self.checkpoint = self.dir / "w.h5.checkpoint"

    def stop(self, number, *more, hang_up_output=False, before=()):
        """Sends a signal after two epochs. Returns the exit status and what it said.

        The pipe is full after 70 epochs' lines, so the fit cannot end before the signal comes.
        """
        with subprocess.Popen([*before, PROGRAM, *TRAIN, *more], cwd=self.dir, bufsize=0,
                              pipesize=4096, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              stderr=subprocess.PIPE) as process:
            said = b""
            while said.count(b"training RMSE") < 2:
                line = process.stderr.readline()
                self.assertTrue(line, said)
                said += line
            process.send_signal(number)
            said += b"" if hang_up_output else process.stderr.read()
        return process.returncode, said.decode()

    def files(self):
        return {path: path.read_bytes() for path in self.checkpoint.rglob("*") if path.is_file()}

    def test_a_kill_and_a_hang_up_resume_to_the_same_result(self):
        last = ("--validation", "0")  # so that the last epoch is the result
        expected = self.json(*TRAIN, *last)
        (self.dir / "w.h5").unlink()
        self.assertEqual(self.stop(signal.SIGKILL, *last, "--checkpoint", "0")[0], -signal.SIGKILL)
        self.assertFalse((self.dir / "w.h5").exists())
        self.assertEqual(self.stop(signal.SIGHUP, *last, hang_up_output=True)[0], 130)
        self.assertGreater(self.json("assess", "w.h5", "data")["positions"], 0)
        done = self.run_program(*TRAIN, *last, "--json", "--threads", 2)
        self.assertRegex(done.stderr, r"resuming in epoch ([3-9]|\d\d)")
        self.assertEqual(json.loads(done.stdout), expected)
        self.assertFalse(self.checkpoint.exists())

    def test_a_stop_leaves_finished_weights_as_they_are(self):
        self.run_program(*TRAIN)
        good = (self.dir / "w.h5").read_bytes()
        status, said = self.stop(signal.SIGINT, "--force")
        self.assertEqual(status, 130)
        self.assertIn("'w.h5' was not written", said)
        self.refused("give --force", *TRAIN, status=2)
        self.assertEqual((self.dir / "w.h5").read_bytes(), good)
        self.refused("resuming in epoch", *TRAIN, "--force", status=0)

    def test_neither_a_hang_up_under_nohup_nor_a_failed_checkpoint_ends_a_fit(self):
        self.checkpoint.write_text("in the way")
        status, said = self.stop(signal.SIGHUP, "--epochs", "80", "--checkpoint", "0",
                                 before=["nohup"])
        self.assertEqual(status, 0)
        self.assertIn("no checkpoint was saved", said)
        self.assertEqual(self.checkpoint.read_text(), "in the way")

    def test_other_fits_neither_use_nor_harm_the_checkpoint_of_an_interrupt(self):
        status, said = self.stop(signal.SIGINT)
        self.assertEqual(status, 130)
        self.assertIn("best weights so far", said)
        before = self.files()
        self.run_program("selfplay", "--out", "more", "--games", 5, "--depth", 1, "--exact", 2)
        for change in (["more"], ["--rate", "0.5"], ["--width", "32"]):
            self.assertIn("starts afresh", self.stop(signal.SIGKILL, "--force", *change)[1])
        self.refused("give --force", *TRAIN, "--rate", "0.5", status=2)
        self.assertEqual(self.files(), before)
        self.assertEqual(self.json(*TRAIN), self.json(*TRAIN, "--out", "afresh.h5"))

    def test_a_checkpoint_that_cannot_be_used_is_named_and_kept(self):
        self.stop(signal.SIGINT)
        (path,) = self.checkpoint.glob("*/*.bin")
        newer = bytearray(path.read_bytes())
        newer[24] = 99
        path.write_bytes(newer)
        self.refused("upgrade flipforge", *TRAIN)
        self.assertEqual(path.read_bytes(), newer)
        path.write_text("damaged")
        self.assertIn(f"{path.name}.unreadable", self.stop(signal.SIGKILL)[1])
        self.assertIn(b"damaged", self.files().values())


if __name__ == "__main__":
    unittest.main()
