"""Results that may change only on purpose. A commit that changes one says why."""
import unittest

from harness import ROOT, ProgramTest

SIGNATURE = 882385


class Pinned(ProgramTest):
    def test_the_search_signature(self):
        self.assertEqual(self.json("bench", "signature")["signature"], SIGNATURE)

    def test_the_first_shipped_evaluator(self):
        self.assertEqual(self.json("import", "0.1.0", "--out", "w.h5")["hash"], "fe956747f53f2c8e")
        found = self.json("assess", "0.1.0", ROOT / "tests/stored/0.1.0/shard.h5", "--all-labels")
        for key, expected in [("mae", 12.41782369), ("rmse", 16.46333024), ("bias", 1.994423706)]:
            self.assertAlmostEqual(found[key], expected, places=7)


if __name__ == "__main__":
    unittest.main()
