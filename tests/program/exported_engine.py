"""What the tests of `export --to engine` share: an export, and a conversation to compare."""
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT, ProgramTest

WEIGHTS = ROOT / "tests/stored/0.1.0/network.h5"
STRICT = ["-Wall", "-Wextra", "-Werror"]
GAME = re.findall("..", "f5d6c3d3c4f4f6f3e6e7d7g6f8f7h6c5c6d8e3c7b5b6c8b8e8g8b4a5a3a4a6d2"
                        "c2b3g4g5g3h5h4e2d1c1f2e1f1h3h2g1")
# From the opening to an exact endgame, without pruning and with it.
SCRIPT = "nboard 2\n" + "".join(
    f"move {move}\n" + "set depth 5\nhint 2\nset depth 11\ngo\n" * (number % 8 == 7)
    for number, move in enumerate(GAME))


def without_times(output):
    return re.sub(r"(?m)^(nodestats \d+|=== .*/)\s?[\d.]+$", r"\1", output)


class ExportedEngineTest(ProgramTest):
    """`self.folder` holds one export for all the tests of a class."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(suffix=" with a space")
        cls.addClassCleanup(scratch.cleanup)
        maker = ProgramTest()
        cls.folder = maker.dir = Path(scratch.name)
        maker.run_program("book", "grow", "book.h5", "--weights", WEIGHTS, "--depth", 2,
                          "--positions", 20, "--threads", 1)
        maker.run_program("export", WEIGHTS, "--to", "engine", "--out", ".", "--book", "book.h5")
        cls.sources = sorted(path.name for path in cls.folder.glob("*.c"))

    def need(self, *tools):
        for tool in tools:
            if not shutil.which(tool):
                self.skipTest(f"{tool} is not installed")

    def call(self, *command, cwd=None, stdin="", status=0, env=None):
        """Runs in the test's own folder, which is not the export's, unless told to."""
        done = subprocess.run(list(map(str, command)), cwd=cwd or self.dir, input=stdin, text=True,
                              capture_output=True, env={**os.environ, **(env or {})}, timeout=500)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stderr if status else done.stdout

    def build(self, *command):
        return self.call(*command, cwd=self.folder)

    def check_plays_as_flipforge(self, *command, weights=WEIGHTS, env=None):
        """The same moves, scores and nodes, with the book that lies beside the program."""
        script = "hint 1\n" + SCRIPT
        ours = self.run_program("engine", "--weights", weights, "--book", self.folder / "book.h5",
                                stdin=script).stdout
        self.assertNotIn("ignored", ours)
        self.assertIn("\nbook ", ours)
        theirs = self.call(*command, stdin=script, env=env)
        self.assertEqual(without_times(theirs), without_times(ours))
