"""The analyze and solve commands."""
import gzip
import re
import unittest

from harness import PROGRAM
from player_support import BLACK_MUST_PASS, START, WIPE_OUT, PlayerTest

# Black's only move, c1, turns White's only disc.
ONE_MOVE = "XO" + "-" * 62 + " X"


class Analyze(PlayerTest):
    def analyze(self, text, *options):
        return self.json("analyze", *options, stdin=text)

    def test_depth_one_is_the_best_of_the_static_scores(self):
        result = self.analyze("f5d6c3", "--depth", 1, "--all")
        children = "\n".join("f5d6c3" + move["move"] for move in result["moves"])
        static = self.json_lines("analyze", "--depth", 0, stdin=children)
        self.assertEqual([m["score"] for m in result["moves"]], [-s["score"] for s in static])
        self.assertEqual(result["score"], max(move["score"] for move in result["moves"]))
        self.assertIsNone(static[0]["move"])
        self.assertTrue(any(s["score"] % 1 for s in static))

    def test_the_best_line_can_be_played(self):
        result = self.analyze("f5", "--depth", 5)
        self.assertEqual((result["line"][0], result["depth"]), (result["move"], 5))
        end = self.analyze("f5" + "".join(result["line"]), "--depth", 0)
        self.assertEqual(end["board"].count("-"), 59 - len(result["line"]))

    def test_a_forced_pass_negates_the_score(self):
        text = f"{BLACK_MUST_PASS}\n{BLACK_MUST_PASS} pass\n"
        before, after = self.json_lines("analyze", "--depth", 3, stdin=text)
        self.assertEqual((before["move"], before["score"]), ("pass", -after["score"]))
        self.assertEqual(len(self.analyze(BLACK_MUST_PASS, "--depth", 3, "--all")["moves"]), 1)

    def test_a_finished_game_gets_the_loss_of_each_move(self):
        result = self.analyze(WIPE_OUT, "--depth", 2)
        review = result["review"]
        self.assertEqual((result["move"], result["score"]), (None, -64))
        self.assertEqual("".join(move["move"] for move in review), WIPE_OUT)
        self.assertEqual((review[7]["colour"], review[7]["score"]), ("white", -64))
        self.assertGreater(review[7]["loss"], 20)
        self.assertIn(review[7]["mark"], ["mistake", "blunder"])
        self.assertEqual((review[8]["loss"], review[8]["mark"]), (0, None))
        self.assertIn("Discs lost", self.run_program("analyze", "--depth=2", stdin=WIPE_OUT).stdout)

    def test_an_unfinished_game_is_reviewed_on_request(self):
        self.assertNotIn("review", self.analyze("f5d6", "--depth", 2))
        self.assertEqual(len(self.analyze("f5d6", "--depth", 2, "--review")["review"]), 2)

    def test_a_set_opening_is_blamed_on_nobody(self):
        def numbers(text, *options):
            return [move["number"] for move in self.analyze(text, "--depth", 2, *options)["review"]]

        self.assertEqual(numbers(WIPE_OUT, "--opening-moves", 6), [7, 8, 9])
        moves = " ".join(re.findall("..", WIPE_OUT))
        xot = f'[Event "club"]\n[Variant "xot"]\n[Result "64-0"]\n\n{moves}\n'
        self.assertEqual(numbers(xot), [9])
        self.assertEqual(len(numbers(xot, "--opening-moves", 0)), 9)
        engine = f"nboard:'{PROGRAM}' engine --hash 1M"
        self.assertEqual(numbers(xot, "--weights", engine), [9])

    def test_forms_of_one_position_agree(self):
        forms = [b"f5d6", b"# note\r\n\r\n1. F5 D6\r\n", f"{START} f5 d6".encode(),
                 "f5d6\n".encode("utf-16"), gzip.compress(b"f5d6\n"),
                 f"(;GM[Othello]BO[8 {START.replace('X', '*')}]B[F5]W[D6];)".encode()]
        results = set()
        for form in forms:
            (self.dir / "game").write_bytes(form)
            result = self.json("analyze", "game", "--depth", 3)
            results.add((result["move"], result["score"], result["nodes"]))
        self.assertEqual(len(results), 1)

    def test_limits_give_a_legal_move(self):
        for options in (["--movetime", 5], ["--movetime", 5, "--all"], ["--depth", 6, "--probcut"],
                        ["--depth", 6, "--threads", 2, "--hash", "1M"]):
            self.assertIn(self.analyze(START, *options)["move"], ["d3", "c4", "f5", "e6"])

    def test_a_search_parameter_changes_the_work_and_not_the_score(self):
        usual = self.analyze("f5d6c3", "--depth", 6)
        changed = self.analyze("f5d6c3", "--depth", 6, "--option", "order_mobility=1000")
        self.assertEqual(changed["score"], usual["score"])
        self.assertNotEqual(changed["nodes"], usual["nodes"])
        self.refused("no parameter 'speed'", "analyze", "--option", "speed=1", status=2)
        self.refused("NAME=VALUE", "solve", "--option", "probcut_margin", status=2)

    def test_every_listed_parameter_takes_both_ends_of_its_range(self):
        rows = self.json_lines("engine", "--list-options")
        problem = "f5d6c3d3c4f4f6f3e6e7"
        for end in ("least", "most"):
            options = [f"--option={row['name']}={row[end]}" for row in rows]
            self.assertEqual(self.analyze(problem, "--depth", 6, "--probcut", *options)["depth"], 6)

    def test_bad_input_is_named(self):
        self.refused("line 2: move 2 (a1) is illegal", "analyze", "--depth=1", stdin="f5\nf5a1\n")
        self.refused("64 squares", "analyze", stdin=START[3:])
        self.refused("no position", "analyze")
        self.refused("absent.obf", "analyze", "absent.obf")
        self.refused("--depth", "analyze", "--depth", 999, status=2)
        self.refused("depth of 1", "analyze", "--depth", 0, "--all", status=2)


class Solve(PlayerTest):
    def test_every_move_of_ffo_problems_has_its_published_score(self):
        lines = self.shared("ffo/fforum-1-19.obf").read_text().splitlines()[:5]
        results = self.json_lines("solve", "--all", stdin="\n".join(lines))
        self.assertEqual(len(results), 5)
        for line, result in zip(lines, results):
            published = {m: int(s) for m, s in re.findall(r"(\w\d):([+-]\d+)", line.lower())}
            self.assertEqual({move["move"]: move["score"] for move in result["moves"]}, published)

    def test_it_needs_no_weights(self):
        nowhere = {"FLIPFORGE_WEIGHTS_DIR": str(self.dir)}
        result = self.json("solve", stdin=ONE_MOVE, env=nowhere)
        self.assertEqual((result["move"], result["score"], result["exact"]), ("c1", 64, True))
        self.refused("absent.h5", "solve", "--weights", "absent.h5", stdin=ONE_MOVE)


if __name__ == "__main__":
    unittest.main()
