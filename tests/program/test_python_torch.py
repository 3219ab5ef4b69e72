"""The PyTorch module and dataset, and the example of the whole loop."""
import contextlib
import importlib
import importlib.util
import io
import re
import runpy
import sys
import unittest.mock

import numpy as np
from harness import ROOT
from python_support import SMALL_MODEL, PackageTest
from weights_support import random_weights, weights_of_model

FEATURES = SMALL_MODEL.split("sum")[0]
ROUNDING_DISCS = 0.15  # play rounds each unit, and each weight of a linear model


@unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
class Torch(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.torch = importlib.import_module("torch")
        cls.torch.set_num_threads(1)
        cls.module = importlib.import_module("flipforge.torch")
        cls.teacher, cls.games = cls.top / "teacher.h5", cls.top / "games"
        random_weights(cls.teacher, "coefficients")
        cls.ff.selfplay_to_shards(cls.ff.Weights(cls.teacher), 150, cls.games)
        data = cls.ff.read_dataset(cls.games)
        boards = np.array([data["mover"], data["opponent"]])[:, :1000]
        cls.boards = boards[:, cls.ff.moves(*boards) != 0]

    def scores(self, evaluator):
        return evaluator(*map(self.torch.from_numpy, evaluator.model.features(*self.boards)))

    def test_every_kind_of_layer_scores_as_in_play(self):
        kinds = [kind for kind in self.json_lines("weights", "kinds") if kind["part"] == "layer"]
        self.assertGreaterEqual(len(kinds), 6)
        for kind in kinds:
            with self.subTest(kind["word"]):
                stored = weights_of_model(self, self.dir / "w.h5", FEATURES + kind["example"])
                weights = self.ff.Weights(self.dir / "w.h5")
                evaluator = self.module.Evaluator.from_weights(weights)
                scores, played = self.scores(evaluator), weights.evaluate(*self.boards)
                self.assertGreater(played.std(), 1)
                np.testing.assert_allclose(scores.detach(), played, atol=ROUNDING_DISCS)
                scores.sum().backward()
                self.assertTrue(all(values.grad.any() for values in evaluator.parameters()))
                self.assertEqual([name for name, _ in evaluator.named_parameters()], list(stored))
                if kind["word"] in ("linear", "products"):  # each takes a calibration
                    np.testing.assert_equal(evaluator.to_weights().tensors(), stored)

    def test_a_new_module_scores_zero(self):
        model = self.ff.Model.parse(FEATURES + "sum 16\nproducts\ndense 32\ndense 16")
        evaluator = self.module.Evaluator(model)
        self.assertFalse(self.scores(evaluator).any())
        self.assertRaisesRegex(ValueError, rf"expected \(n, {model.lookups}\)", evaluator,
                               self.torch.zeros(3, 2), self.torch.zeros(3))

    def test_a_loaders_workers_and_ranks_share_the_batches(self):
        batches = self.ff.Batches(self.games, model=self.ff.Model.parse(SMALL_MODEL), size=1000)
        labels = [batch["label"] for batch in batches.epoch(0)]
        for rank, ranks, workers in (0, 1, 2), (0, 3, 0), (1, 3, 2):
            loader = self.torch.utils.data.DataLoader(
                self.module.Dataset(batches, 0, rank, ranks), batch_size=None, num_workers=workers)
            np.testing.assert_equal([label.numpy() for _, _, label in loader],
                                    labels[rank::ranks][:len(labels) // ranks])

    def test_the_example_fits_about_as_well_as_train(self):
        model, printed = self.dir / "model.txt", io.StringIO()
        model.write_text(SMALL_MODEL)
        words = ["example", self.games, self.dir / "mine.h5", "--model", model, "--teacher",
                 self.teacher, "--games", 150, "--pairs", 2]
        with unittest.mock.patch.object(sys, "argv", list(map(str, words))), \
                contextlib.redirect_stdout(printed):
            runpy.run_path(ROOT / "examples" / "train_torch.py")
        fit = self.json("train", self.games, "--model", model, "--out", "theirs.h5", "--threads", 1)
        rmse = float(re.search(r"rmse (\S+)", printed.getvalue())[1])
        self.assertLess(rmse, 1.1 * fit["validation"]["rmse"])
        self.assertRegex(printed.getvalue(), r"\d wins")


if __name__ == "__main__":
    unittest.main()
