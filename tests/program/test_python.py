"""The Python package, installed from its wheel outside the checkout."""
import importlib
import importlib.util
import os
import pickle
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import warnings
from pathlib import Path

import numpy as np
from harness import ROOT, SANITIZED, ProgramTest
from weights_support import RICH_MODELS, Position, random_game, rich_weights, static_scores

BUILD = Path(os.environ.get("FLIPFORGE_BUILD", ROOT / "build"))
GAME = list(random_game(random.Random(3)))
POSITIONS = [*(position for position, _ in GAME), Position("XO" + "-" * 62, "O"),
             Position("XX" + "-" * 62, "O")]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check",
                    *arguments, "-q", "--no-index", "--no-deps", "--no-cache-dir"], check=True)


@unittest.skipIf(SANITIZED, "a sanitized library loads only into sanitized programs")
@unittest.skipUnless(importlib.util.find_spec("pip"), "pip is not installed")
class Package(ProgramTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        top = Path(scratch.name)
        cls.site = top / "site"
        pip("wheel", ROOT, "--config-settings", f"build={BUILD}", "--wheel-dir", top)
        pip("install", *top.glob("*.whl"), "--target", cls.site, "--root-user-action=ignore")
        sys.path.insert(0, str(cls.site))
        cls.ff = importlib.import_module("flipforge")
        rich_weights(top / "w.h5", **RICH_MODELS[0])
        cls.path = top / "w.h5"
        cls.weights = cls.ff.Weights(cls.path)
        cls.boards = np.array([cls.ff.parse(str(p)) for p in POSITIONS], np.uint64).T

    def python(self, *arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=self.dir, text=True,
                                       env={**os.environ, "PYTHONPATH": str(self.site)})

    def test_scores_are_the_programs(self):
        ours = static_scores(self, self.path, POSITIONS)
        mover, opponent = self.boards
        for forms in ((mover, opponent), (mover.tolist(), opponent.tolist()),
                      (mover.astype(np.int64), opponent.astype(">u8"))):
            self.assertEqual(self.weights.evaluate(*forms).tolist(), ours)
        self.assertEqual(self.weights.evaluate(mover[:6].reshape(2, 3).T,
                                               opponent[:6].reshape(2, 3).T).T.ravel().tolist(),
                         ours[:6])
        self.assertEqual(pickle.loads(pickle.dumps(self.weights)).evaluate(*self.ff.START), ours[0])
        self.assertEqual(self.weights.evaluate([], []).shape, (0,))

    def test_searches_are_the_programs_on_any_threads(self):
        ours = self.json_lines("analyze", "--weights", self.path, "--depth", 3, "--exact", 0,
                               stdin="".join(f"{position}\n" for position in POSITIONS))
        for threads in 1, 3:
            found = self.weights.search(*self.boards, depth=3, threads=threads)
            np.testing.assert_allclose(found.score, [line["score"] for line in ours], atol=0.004)
            self.assertEqual(found.move[-2:].tolist(), [self.ff.PASS, self.ff.NO_MOVE])

    def test_other_threads_run_during_a_search(self):
        searching = threading.Thread(target=self.weights.search, args=self.ff.parse("f5d6c3"),
                                     kwargs={"seconds": 1})
        turns = 0
        searching.start()
        while searching.is_alive():
            time.sleep(0.001)
            turns += 1
        self.assertGreater(turns, 20)

    def test_the_rules(self):
        mover, opponent = self.boards
        self.assertEqual(self.ff.moves(mover, opponent).tolist(),
                         [sum(1 << square for square in p.moves()) for p in POSITIONS])
        after = self.ff.play(mover[:10], opponent[:10], [move for _, move in GAME[:10]])
        np.testing.assert_array_equal(after, self.boards[:, 1:11])
        self.assertEqual(self.ff.play(*self.ff.START, [19, 37])[0].shape, (2,))
        self.assertEqual(np.flatnonzero(self.ff.is_over(mover, opponent)), [len(POSITIONS) - 1])
        self.assertEqual(self.ff.final_score(mover, opponent)[-1], -64)

    def test_mistakes_are_named(self):
        ff, weights = self.ff, self.weights
        for kind, cause, call in [
                (ValueError, "board 1 has both", lambda: weights.evaluate([1, 3], [2, 2])),
                (TypeError, "not float64", lambda: weights.evaluate(np.ones(1), [2])),
                (TypeError, "float", lambda: weights.evaluate(1.5, 2)),
                (ValueError, "64 bits", lambda: weights.evaluate(2 ** 64, 2)),
                (ValueError, r"\(a1\) is illegal on board 1", lambda: ff.play(*ff.START, [19, 0])),
                (ValueError, "illegal", lambda: ff.play(*ff.START, 2 ** 32 + 19)),
                (ff.Error, "no limit", lambda: weights.search(*self.boards, threads=2)),
                (ff.Error, "no weights 'absent'", lambda: ff.Weights("absent")),
                (ff.Error, "absent", lambda: ff.read_dataset(self.dir / "absent")),
                (ff.Error, "f5", lambda: ff.parse("f5f5"))]:
            self.assertRaisesRegex(kind, cause, call)

    def test_records_are_read_with_the_flags_of_the_program(self):
        (self.dir / "t.csv").write_text(f"board,turn,score\n{POSITIONS[1].discs},O,4\nbad,X,1\n")
        options = self.ff.ReadingOptions(skip_bad=True, score_for="black", side_column=2)
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always")
            self.assertRaisesRegex(self.ff.Error, "3", self.ff.read_dataset, self.dir / "t.csv")
            data = self.ff.read_dataset(self.dir / "t.csv", options=options)
        self.assertEqual((data["mover"].tolist(), data["label"].tolist()),
                         ([self.boards[0, 1]], [-4]))
        self.assertEqual({note.category for note in notes}, {self.ff.ReadingWarning})

    def test_the_examples_run_on_the_shipped_evaluator(self):
        self.run_program("selfplay", "--weights", self.path, "--out", "games", "--games", 5,
                         "--threads", 1)
        words = self.python(ROOT / "examples" / "score_games.py", "games").split()
        positions = self.json("data", "info", "games")["positions"]
        self.assertEqual(int(words[-3]), positions)
        sizes = [len(batch["game"]) for batch in self.ff.read_batches(self.dir / "games", rows=50)]
        self.assertEqual((sum(sizes), max(sizes)), (positions, 50))
        manual = (ROOT / "docs" / "python.md").read_text()
        self.assertRegex(self.python("-c", re.search(r"```python\n(.*?)```", manual, re.S)[1]),
                         r"[a-h][1-8]")


if __name__ == "__main__":
    unittest.main()
