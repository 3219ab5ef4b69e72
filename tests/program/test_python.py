"""The Python package: scores, search, the rules, reading, and weights in and out."""
import pickle
import random
import re
import shutil
import subprocess
import threading
import time
import unittest
import warnings

import h5py
import numpy as np
from harness import ROOT
from python_support import SMALL_MODEL, PackageTest
from weights_support import (RICH_MODELS, Position, random_game, rich_weights, static_scores,
                             weights_of_model)

GAME = list(random_game(random.Random(3)))
POSITIONS = [*(position for position, _ in GAME), Position("XO" + "-" * 62, "O"),
             Position("XX" + "-" * 62, "O")]


def game_with_passes(seed):
    plies = []
    for position, move in random_game(random.Random(seed)):
        if plies and plies[-1][0].mover == position.mover:
            plies.append((Position(position.discs, "X" if position.mover == "O" else "O"), 64))
        plies.append((position, move))
    return plies


class Package(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.path = cls.top / "w.h5"
        rich_weights(cls.path, **RICH_MODELS[0])
        cls.weights = cls.ff.Weights(cls.path)
        cls.boards = np.array([cls.ff.parse(str(p)) for p in POSITIONS], np.uint64).T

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

    def test_finished_boards_stay_as_they_are(self):
        best = self.weights.search(*self.boards, depth=1).move
        for last in best[-1], self.ff.PASS, 0:
            after = np.array(self.ff.play(*self.boards, [*best[:-1], last]))
            self.assertEqual(np.flatnonzero((after == self.boards).all(0)), [len(POSITIONS) - 1])

    def test_the_environment_plays_whole_games(self):
        games = [game_with_passes(seed) for seed in range(12)]
        environment = self.ff.Environment(len(games))
        for_black = np.zeros(len(games))
        self.assertGreater(len({len(game) for game in games}), 1)
        for ply in range(max(map(len, games))):
            legal, black = environment.legal_moves(), environment.black_to_move
            for mask, is_black, game in zip(legal, black, games):
                expected = (game[ply][0].moves() or [self.ff.PASS]) if ply < len(game) else []
                self.assertEqual(np.flatnonzero(mask).tolist(), sorted(expected))
                self.assertEqual(is_black, min(ply, len(game)) % 2 == 0)
            reward, done = environment.step([game[ply][1] if ply < len(game) else 0
                                             for game in games])
            self.assertEqual(done.tolist(), [ply + 1 >= len(game) for game in games])
            for_black += np.where(black, reward, -reward)
        margins = self.ff.final_score(environment.mover, environment.opponent)
        np.testing.assert_array_equal(
            for_black, np.where(environment.black_to_move, margins, -margins))
        first = np.arange(len(games)) == 0
        environment.reset(first)
        self.assertEqual(environment.done.tolist(), (~first).tolist())
        self.assertEqual((environment.mover[0], environment.opponent[0]), self.ff.START)

    def test_rows_give_the_scores_of_play(self):
        mover, opponent = self.boards[:, self.ff.moves(*self.boards) != 0]
        text = SMALL_MODEL.split("sum")[0] + "tables"
        tables = weights_of_model(self, self.dir / "t.h5", text)["tables"]
        weights = self.ff.Weights(self.dir / "t.h5")
        rows, ply = weights.model.features(mover, opponent)
        self.assertEqual(rows.shape, (len(mover), weights.model.lookups))
        np.testing.assert_array_equal(tables[ply[:, None], rows].sum(1) / 128,
                                      weights.evaluate(mover, opponent))

    def test_mirror_images_look_up_the_same_rows(self):
        long_pattern = "long: a1 b1 c1 a2 b2 c2 a3 b3 c3 d1 a4\ndiscs\nlinear"
        for model in self.weights.model, self.ff.Model.parse(long_pattern):
            rows = [np.sort(model.features(*boards).rows)
                    for boards in (self.boards, self.boards.byteswap())]
            np.testing.assert_array_equal(*rows)
            self.assertLess(rows[0].max(), model.rows)

    def test_weights_come_back_from_their_tensors(self):
        stored = weights_of_model(self, self.dir / "small.h5", SMALL_MODEL)
        opened = self.ff.Weights(self.dir / "small.h5")
        np.testing.assert_equal(opened.tensors(), stored)
        real = {name: np.asfortranarray(values, ">f8")
                for name, values in opened.tensors(real=True).items()}
        made = pickle.loads(pickle.dumps(self.ff.Weights.from_tensors(opened.model.text, real)))
        made.save(self.dir / "made.h5")
        before, after = (self.json("weights", "info", name) for name in ("small.h5", "made.h5"))
        self.assertEqual((after["hash"], after["model_text"]), (before["hash"], made.model.text))
        self.assertEqual((before["calibrated"], after["calibrated"]), (False, True))

        (self.dir / "mine").write_text("precious")
        self.assertRaisesRegex(self.ff.Error, "force", made.save, self.dir / "mine")
        self.assertEqual((self.dir / "mine").read_text(), "precious")
        made.save(self.dir / "mine", force=True)
        self.assertTrue(h5py.is_hdf5(self.dir / "mine"))

    def test_what_is_clamped_is_said(self):
        model = self.ff.Model.parse("corner: a1\nlinear")
        values = np.zeros(model.tensors["coefficients"].shape)
        values[0, :2] = 1e6, 0.25
        with self.assertWarnsRegex(self.ff.ClampWarning, "1 of 24 values of 'coefficients'"):
            made = self.ff.Weights.from_tensors(model, {"coefficients": values})
        self.assertEqual(made.tensors()["coefficients"][0, :2].tolist(), [32767, 512])

    def test_wrong_tensors_are_named(self):
        good = np.zeros((4, 6))
        for kind, cause, tensors in [
                (ValueError, r"\(6, 4\); expected \(4, 6\)", {"coefficients": good.T}),
                (ValueError, "'vectors' is not.*are coefficients", {"vectors": good}),
                (ValueError, "'coefficients' is missing", {}),
                (ValueError, "NaN", {"coefficients": good + np.nan}),
                (ValueError, "expected int16", {"coefficients": np.full((4, 6), 40000)}),
                (TypeError, "complex128; expected integers", {"coefficients": good + 1j}),
                (TypeError, "dict of coefficients", [good])]:
            self.assertRaisesRegex(kind, cause, self.ff.Weights.from_tensors, "corner: a1\nlinear",
                                   tensors)

    @unittest.skipUnless(shutil.which("localedef"), "localedef is not installed")
    def test_numbers_are_read_alike_in_a_locale_with_commas(self):
        (self.dir / "source").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\n'
                                         'grouping -1\nEND LC_NUMERIC\n')
        # It fails for the parts that are missing, and yet writes this one.
        subprocess.run(["localedef", "-c", "-i", "source", "./commas"], cwd=self.dir,
                       capture_output=True)
        if not (self.dir / "commas" / "LC_NUMERIC").exists():
            self.skipTest("localedef lacks its character maps")
        (self.dir / "t.csv").write_text(f"board,turn,score\n{POSITIONS[1].discs},O,1.5\n")
        printed = self.python("-W", "ignore", "-c", f"""
import flipforge, locale
locale.setlocale(locale.LC_NUMERIC, "commas")
print(*flipforge.read_dataset("t.csv")["label"], *next(iter(flipforge.Batches("t.csv")))["label"])
flipforge.selfplay_to_shards(flipforge.Weights({str(self.path)!r}), 1, "games", blend=0.25)
print(locale.str(0.5))""", env={"LOCPATH": str(self.dir)})
        self.assertEqual(printed.split(), ["1.5", "1.5", "0,5"])
        again = self.json("selfplay", "--weights", self.path, "--out", "games", "--games", 1,
                          "--blend", 0.25)
        self.assertEqual(again["kept_shards"], 1)

    def test_mistakes_are_named(self):
        ff, weights = self.ff, self.weights
        for kind, cause, call in [
                (ValueError, "board 1 has both", lambda: weights.evaluate([1, 3], [2, 2])),
                (TypeError, "not float64", lambda: weights.evaluate(np.ones(1), [2])),
                (TypeError, "float", lambda: weights.evaluate(1.5, 2)),
                (ValueError, "64 bits", lambda: weights.evaluate(2 ** 64, 2)),
                (ValueError, r"\(a1\) is illegal on board 1", lambda: ff.play(*ff.START, [19, 0])),
                (ValueError, "illegal", lambda: ff.play(*ff.START, 2 ** 32 + 19)),
                (ValueError, r"\(2,\) and \(3,\)", lambda: ff.moves([1, 1], [2, 2, 2])),
                (ValueError, r"expected \(3,\)", lambda: ff.Environment(3).step([19, 19])),
                (TypeError, "booleans", lambda: ff.Environment(2).reset([0, 1])),
                (ValueError, "unknown model.*standard", lambda: ff.Model("absent")),
                (ValueError, "multiple of 16", lambda: ff.Model("tiny", width=17)),
                (ff.Error, "no layers", lambda: ff.Model.parse("corner: a1")),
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

    def test_a_file_that_h5py_has_open_is_not_called_damaged(self):
        with h5py.File(self.path):
            try:
                self.assertEqual(self.ff.Weights(self.path).model.text, self.weights.model.text)
            except self.ff.Error as error:  # where h5py uses the system's HDF5, as we do
                self.assertIn("close it first", str(error))

    def test_the_examples_run_on_the_shipped_evaluator(self):
        self.run_program("selfplay", "--weights", self.path, "--out", "games", "--games", 5,
                         "--threads", 1)
        words = self.python(ROOT / "examples" / "score_games.py", "games").split()
        positions = self.json("data", "info", "games")["positions"]
        self.assertEqual(int(words[-3]), positions)
        sizes = [len(batch["game"]) for batch in self.ff.read_batches(self.dir / "games", rows=50)]
        self.assertEqual((sum(sizes), max(sizes)), (positions, 50))
        manual = (ROOT / "docs" / "python.md").read_text()
        printed = self.python("-c", "".join(re.findall(r"```python\n(.*?)```", manual, re.S)))
        self.assertRegex(printed, r"(?s)^[a-h][1-8] .*\n4.0 corner: .*int8")


if __name__ == "__main__":
    unittest.main()
