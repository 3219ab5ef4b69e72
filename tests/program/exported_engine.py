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


def script_for(game):
    """Searches from the opening to an exact endgame, without pruning and with it."""
    pruned, plain = "set depth 11\ngo\n", "set depth 6\nhint 2\n"
    asked = {8: pruned, 16: plain, 24: pruned, 34: plain, 45: pruned, 48: plain}
    return "nboard 2\nhint 1\n" + "".join(f"move {move}\n{asked.get(number, '')}"
                                          for number, move in enumerate(game[:48], 1))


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
        game = maker.run_program("engine", "--weights", WEIGHTS, "--depth", 2,
                                 stdin="genmove b\ngenmove w\n" * 30).stdout
        cls.script = script_for(re.findall(r"[A-H][1-8]", game))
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
        ours = self.run_program("engine", "--weights", weights, "--book", self.folder / "book.h5",
                                stdin=self.script).stdout
        self.assertNotIn("ignored", ours)
        self.assertIn("\nbook ", ours)
        self.assertIn(" 100%\n", ours)
        theirs = self.call(*command, stdin=self.script, env=env)
        self.assertEqual(without_times(theirs), without_times(ours))
