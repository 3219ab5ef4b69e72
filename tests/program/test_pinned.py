"""Results that may change only on purpose. A commit that changes one says why."""
import unittest

from harness import ROOT, ProgramTest

SIGNATURE = 882385

PLANS = """version = 1
rounds = 3
patterns = default
seed = 7
plan = games=300 depth=1 exact=6 opening=16 exploration=0.05 blend=0.72 margin=0.7 \
window=0 replay=0 rate_begin=1 rate_end=0.8
plan = games=200 depth=2 exact=8 opening=16 exploration=0.05 blend=0.7 margin=0.7 \
window=1 replay=0.5 rate_begin=0.8 rate_end=0.4
plan = games=50 depth=2 exact=8 opening=12 exploration=0.1 blend=0.5 margin=2 \
window=0 replay=0 rate_begin=0.4 rate_end=0.01
"""


class Pinned(ProgramTest):
    def test_the_search_signature(self):
        self.assertEqual(self.json("bench", "signature")["signature"], SIGNATURE)

    def test_the_first_shipped_evaluator(self):
        self.assertEqual(self.json("import", "0.1.0", "--out", "w.h5")["hash"], "fe956747f53f2c8e")
        found = self.json("assess", "0.1.0", ROOT / "tests/stored/0.1.0/shard.h5", "--all-labels")
        for key, expected in [("mae", 12.41782369), ("rmse", 16.46333024), ("bias", 1.994423706)]:
            self.assertAlmostEqual(found[key], expected, places=7)

    def test_plans_of_the_first_release_give_the_same_weights(self):
        kernel = self.haswell_blas()
        (self.dir / "plans.ini").write_text(PLANS)
        for model, expected in [(("network", "--width", 32), "3f627bb140b1ffe9"),
                                (("network", "--width", 64), "6575c897dec2ba38"),
                                (("patterns",), "5bdbe91c6852216d")]:
            result = self.json("learn", expected, "--config", "plans.ini", "--model", *model,
                               env=kernel)
            self.assertEqual(result["weights_hash"], expected)


if __name__ == "__main__":
    unittest.main()
