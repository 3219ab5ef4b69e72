"""Finding where a match's players lost their discs."""
import json
import shlex
import shutil
import sys
import unittest
from pathlib import Path

from harness import PROGRAM, ROOT, ProgramTest

JUDGE = ["--weights", "0.1.0", "--depth", 4, "--exact", 10]


class Review(ProgramTest):
    def test_a_player_weakened_in_one_phase_is_found_out(self):
        command = [sys.executable, "-S", str(Path(__file__).with_name("weakened_engine.py")), "40",
                   "31", PROGRAM, "engine", "--exact", "0", "--hash", "1M", "--weights", "0.1.0"]
        match = self.json("match", "0.1.0", f"nboard:{shlex.join(command)},name=<weak>",
                          "--depth", 2, "--pairs", 6, "--adjudicate", 6, "--threads", 1,
                          "--out", "m")
        result = self.json("review", "m", *JUDGE, "--worst", 3, "--obf", "worst.obf")
        sound, weak = result["players"]
        self.assertEqual(weak["weakest_phase"], "40-31")
        self.assertNotEqual(sound["weakest_phase"], "40-31")
        for reviewed, played in zip(result["players"], match["players"]):
            self.assertEqual(sum(phase["moves"] for phase in reviewed["phases"]), played["moves"])
        losses = [move["loss"] for move in weak["worst"]]
        self.assertEqual((len(losses), losses), (3, sorted(losses, reverse=True)))

        page = (self.dir / "m/report.html").read_text()
        self.assertIn("It loses most with 40-31 empties", page)
        self.assertEqual(page.count("<figure>"), 6)
        self.assertNotIn("<weak>", page)
        again = self.json_lines("analyze", "worst.obf", *JUDGE, "--probcut")
        self.assertEqual([position["move"] for position in again],
                         [move["best_move"] for move in sound["worst"] + weak["worst"]])
        self.assertEqual(self.json("review", "m", *JUDGE, "--worst", 3, "--threads", 1), result)

    def test_solved_mistakes_are_exported_with_their_scores(self):
        self.json("match", "default,depth=1", "default,depth=1,exact=12", "default,depth=2",
                  "--openings", "-", "--out", "m", stdin="f5d6\nf5f6\nf5f4\n")
        done = self.run_program("review", "m", "--depth", 2, "--exact", 12, "--worst", 200,
                                "--obf", "all.obf")
        self.assertIn("default #3 searched as deep as its judge", done.stderr)
        solver = json.loads((self.dir / "m/review.json").read_text())["players"][1]
        self.assertEqual((solver["games"], solver["phases"][-1]["lost"]), (12, 0))
        scored = [line for line in (self.dir / "all.obf").read_text().splitlines() if ":" in line]
        self.assertTrue(scored)
        solved = self.json_lines("solve", stdin="\n".join(scored))
        self.assertEqual([position["score"] for position in solved],
                         [int(line.split(":")[1].split(";")[0]) for line in scored])

    def test_a_match_of_the_first_release_is_reviewed(self):
        shutil.copytree(ROOT / "tests/stored/0.1.0/match", self.dir / "m")
        first, _ = self.json("review", "m", *JUDGE, "--pairs", 1)["players"]
        self.assertEqual((first["name"], sum(p["moves"] for p in first["phases"])), ("run", 57))
        self.refused("holds no saved match", "review", ".")

    def test_a_review_replaces_only_its_own_exports(self):
        shutil.copytree(ROOT / "tests/stored/0.1.0/match", self.dir / "m")
        shutil.copy(ROOT / "tests/stored/0.1.0/network.h5", self.dir)
        (self.dir / "link").symlink_to("m/match.state")
        (self.dir / "mine.obf").write_text("mine\n")
        before = {path: path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}
        review = ["review", "m", "--weights", "network.h5", "--depth", 2, "--exact", 4, "--obf"]
        for path in "m/match.state", "link", "m/games.ggf", "m/review.json", "network.h5":
            self.refused("never replaced", *review, path, "--force", status=2)
        self.refused("give --force", *review, "mine.obf", status=2)
        self.assertEqual(before, {path: path.read_bytes() for path in self.dir.rglob("*")
                                  if path.is_file()})
        self.json(*review, "mine.obf", "--force")
        self.assertIn(";", (self.dir / "mine.obf").read_text())
        (self.dir / "m/review.json").write_text("my notes\n")
        self.refused("give --force", *review, "new.obf", status=2)

    def test_the_moves_of_a_set_opening_are_not_judged(self):
        self.json("match", "0.1.0", "0.1.0,depth=2", "--depth", 1, "--pairs", 1, "--out", "m")
        for flags, first in ([], "50-41"), (["--opening-moves", 20], "40-31"):
            for player in self.json("review", "m", *JUDGE, *flags)["players"]:
                self.assertEqual(player["phases"][0]["empties"], first)

    def test_the_judge_sees_further_than_the_players_unless_told_otherwise(self):
        opening = "-" * 8 + "OX" * 28 + " X\n"
        for depth, status in (9, 0), (20, 2):
            self.json("match", "0.1.0", "0.1.0", "--depth", depth, "--openings", "-", "--out",
                      depth, stdin=opening)
            self.run_program("review", depth, "--weights", "0.1.0", status=status)
        self.assertEqual(json.loads((self.dir / "9/review.json").read_text())["depth"], 11)

    def test_a_stored_review_is_drawn(self):
        self.run_program("report", ROOT / "tests/stored/0.2.0/review.json")
        self.assertEqual((self.dir / "report.html").read_text().count("<figure>"), 2)


if __name__ == "__main__":
    unittest.main()
