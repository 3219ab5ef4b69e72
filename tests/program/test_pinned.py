"""Results that may change only on purpose. A commit that changes one says why."""
import unittest

from harness import ROOT, ProgramTest

SIGNATURE = 899204


class Pinned(ProgramTest):
    def test_the_search_signature(self):
        self.assertEqual(self.json("bench", "signature")["signature"], SIGNATURE)

    def assert_evaluator(self, name, digest, errors):
        self.assertEqual(self.json("weights", "info", name)["hash"], digest)
        found = self.json("assess", name, ROOT / "tests/stored/0.1.0/shard.h5", "--all-labels")
        for key, expected in zip(("mae", "rmse", "bias"), errors):
            self.assertAlmostEqual(found[key], expected, places=7)

    def test_the_reference_evaluator(self):
        self.assert_evaluator("0.1.0", "fe956747f53f2c8e", (12.41782369, 16.46333024, 1.994423706))

    def test_the_shipped_evaluator(self):
        self.assert_evaluator("default", "1418ba5666765d74",
                              (13.26084225, 16.98310684, 3.527916183))
        found = self.json_lines("analyze", "--depth", 0, stdin="f5d6c3d3c4\nf5f6e6f4e3c5c4e7c6e2\n")
        self.assertEqual([position["score"] for position in found], [-0.40625, 0.015625])


if __name__ == "__main__":
    unittest.main()
