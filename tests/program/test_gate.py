"""The commands of the manual's page on gating commits, as they stand there."""
import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

from harness import PROGRAM, ROOT
from player_support import PlayerTest

COMMANDS = re.findall(r"^    flipforge (?:.*\\\n)*.*", (ROOT / "docs/gate.md").read_text(), re.M)


class Gate(PlayerTest):
    def build(self, name, nodes):
        engine = self.dir / name / "engine"
        engine.parent.mkdir(exist_ok=True)
        engine.write_text(f"#!/bin/sh\nexec {shlex.quote(PROGRAM)} engine --exact 0 --hash 1M "
                          f"--nodes {nodes}\n")
        engine.chmod(0o755)

    def status(self, command):
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        return subprocess.run(f"{command} --threads 1", shell=True, cwd=self.dir,
                              env={**os.environ, **self.shipped, "PATH": path},
                              capture_output=True).returncode

    def test_a_gain_passes_and_a_loss_fails_and_is_explained(self):
        check, decide, explain = COMMANDS
        self.build("old", 1)
        self.assertEqual(self.status(check), 1)
        self.build("new", 300)
        self.assertEqual([self.status(check), self.status(decide)], [0, 0])
        self.assertIn("< ===", (self.dir / "protocol.log").read_text())

        self.build("old", 300)
        self.build("new", 1)
        self.assertEqual(self.status(decide), 2)
        (self.dir / "gate").rename(self.dir / "earlier")
        self.assertEqual(self.status(decide), 3)
        self.assertEqual(self.status(explain + " --depth 2 --exact 4"), 0)  # a quicker judge
        self.assertIn("Worst moves of new", (self.dir / "gate/report.html").read_text())
        self.assertEqual(len((self.dir / "worst.obf").read_text().splitlines()), 16)


if __name__ == "__main__":
    unittest.main()
