"""The commands and the model file of docs/models.md, as they stand there."""
import os
import re
import subprocess
import textwrap
import unittest

from harness import PROGRAM, ROOT, ProgramTest

MANUAL = (ROOT / "docs" / "models.md").read_text()
TINY_BUDGETS = {r"--rounds \d+": "--rounds 1 --threads 1", r"--pairs \d+": "--pairs 2",
                r"--games \d\d\d+": "--games 30"}


def code_under(heading):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n#")[0]
    return textwrap.dedent("\n".join(re.findall(r"^    .*", section, re.MULTILINE))) + "\n"


class Manual(ProgramTest):
    def test_design_your_own_model(self):
        script = code_under("Design your own model")
        for budget, tiny in TINY_BUDGETS.items():
            script = re.sub(budget, tiny, script)
        done = subprocess.run(["bash", "-ec", 'flipforge() { "$PROGRAM" "$@"; }\n' + script],
                              cwd=self.dir, env={**os.environ, "PROGRAM": PROGRAM},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("added the tables of centre\n", done.stderr)
        self.assertNotIn("dropped", done.stderr)
        self.assertRegex(done.stdout, r"\ncentre +4 ")
        shipped = self.json("weights", "info", "default")
        mine = self.json("weights", "info", "runs/mine/last.h5")
        self.assertEqual(mine["lineage"]["parent"], shipped["hash"])
        (added,) = set(mine["model_text"].splitlines()) ^ set(shipped["model_text"].splitlines())
        self.assertTrue(added.startswith("centre:"))

    def test_the_model_file_trains_with_every_feature_that_the_manual_lists(self):
        features = MANUAL.split("### Features")[1].split("###")[0]
        words = re.findall(r"^\| `([a-z ]+)` \|", features, re.MULTILINE)
        kinds = self.json_lines("weights", "kinds")
        self.assertEqual({*words, "pattern", "moves"},  # the two with squares are in the file
                         {kind["word"] for kind in kinds if kind["part"] == "feature"})
        for kind in kinds:
            if kind["part"] == "layer":
                self.assertIn(f"| `{kind['word']}", MANUAL.split("### Layers")[1])
        (self.dir / "model.txt").write_text(code_under("Model files") + "\n".join(words))
        self.run_program("selfplay", "--out", "data", "--games", 20, "--depth", 1, "--exact", 4)
        self.run_program("train", "data", "--model", "model.txt", "--out", "w.h5", "--epochs", 1)
        lines = self.run_program("weights", "model", "w.h5").stdout.splitlines()
        self.assertEqual(set(words) - set(lines), {"parity"})


if __name__ == "__main__":
    unittest.main()
