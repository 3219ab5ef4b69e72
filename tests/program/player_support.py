"""What the tests of analyze, solve, engine, play and the benchmarks share."""
import tempfile
from pathlib import Path

from harness import ProgramTest

START = "---------------------------OX------XO--------------------------- X"
BLACK_MUST_PASS = "d3c3b3b2f5a3a1c1"
WIPE_OUT = "e6f4e3f6g5d6e7f5c5"


class PlayerTest(ProgramTest):
    """`self.weights` is a small trained evaluator, which `self.shipped` makes the default."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        maker = ProgramTest()
        maker.dir = Path(scratch.name)
        (maker.dir / "set.txt").write_text("edge: a1 b1 c1 d1 b2\nmobility\n")
        maker.run_program("selfplay", "--out", "games", "--games", 200, "--depth", 1, "--exact", 4)
        maker.run_program("train", "games", "--out", "default.h5", "--model", "patterns",
                          "--features", "set.txt", "--epochs", 1, "--validation", 0)
        cls.weights = maker.dir / "default.h5"
        cls.shipped = {"FLIPFORGE_WEIGHTS_DIR": scratch.name}

    def run_program(self, *args, env=None, **options):
        return super().run_program(*args, env={**self.shipped, **(env or {})}, **options)
