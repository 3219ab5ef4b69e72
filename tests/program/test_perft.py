"""The perft command."""
import unittest

from harness import ProgramTest


class Perft(ProgramTest):
    def test_counts_from_each_kind_of_start(self):
        self.assertEqual(self.json("perft", 9)["leaves"], 3005288)
        self.assertEqual(self.json("perft", 8, "--start", "f5")["leaves"], 3005288 // 4)
        self.assertEqual(self.json("perft", 4, "--start", "othello")["leaves"], 244)
        self.assertEqual(self.json("perft", 4, "--start", "reversi")["leaves"], 24)
        self.assertIn("1396 leaves", self.run_program("perft", 5).stdout)

    def test_refuses_what_it_cannot_count(self):
        self.refused("DEPTH", "perft", 99, status=2)
        self.refused("DEPTH", "perft", "deep", status=2)
        self.refused("illegal", "perft", 3, "--start", "f5f5", status=2)


if __name__ == "__main__":
    unittest.main()
