"""The engine and play commands."""
import os
import re
import subprocess
import time
import unittest
from pathlib import Path

from harness import PROGRAM
from player_support import BLACK_MUST_PASS, WIPE_OUT, PlayerTest


class Engine(PlayerTest):
    def start(self, commands, *flags):
        engine = subprocess.Popen([PROGRAM, "engine", *flags], text=True, bufsize=1,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  env={**os.environ, **self.shipped})
        for clean_up in (engine.stdout.close, engine.stdin.close, engine.wait, engine.kill):
            self.addCleanup(clean_up)
        engine.stdin.write(commands)
        return engine

    def read_until(self, engine, beginning):
        for line in engine.stdout:
            if line.startswith(beginning):
                return line
        self.fail(f"the engine ended before '{beginning}'")

    def test_ping_interrupts_a_running_hint_and_the_engine_goes_on(self):
        engine = self.start("nboard 2\nset depth 60\nhint 3\n")
        self.read_until(engine, "search ")
        engine.stdin.write("ping 5\nset depth 2\ngo\nquit\n")
        self.assertEqual(self.read_until(engine, "pong"), "pong 5\n")
        self.assertRegex(self.read_until(engine, "==="), r"^=== [A-H][1-8]/-?\d+\.\d\d/[\d.]+$")
        self.assertEqual(engine.wait(), 0)

    def test_a_search_does_not_outlive_its_controller(self):
        engine = self.start("set depth 60\nping 1\ngo\n")
        self.read_until(engine, "pong")
        engine.stdin.close()
        engine.stdout.close()
        self.assertIsNotNone(engine.wait(timeout=300))

    def test_both_protocols_choose_the_move_of_analyze(self):
        move = self.json("analyze", "--depth", 4, stdin="f5d6")["move"].upper()
        for script, answer in (("move f5\nmove d6\ngo\n", f"=== {move}/"),
                               ("play b f5\nplay w d6\ngenmove b\n", f"= {move}\n")):
            self.assertIn(answer, self.run_program("engine", "--depth", 4, stdin=script).stdout)

    def test_a_game_on_the_clock_is_played_to_its_end(self):
        script = "time_settings 1 0 0\n" + "genmove b\ngenmove w\n" * 60 + "final_score\n"
        output = self.run_program("engine", "--protocol", "gtp", stdin=script).stdout
        self.assertNotIn("?", output)
        self.assertRegex(output, r"= ([BW]\+\d+|0)\n\n$")

    def wait_until(self, engine, condition):
        """`condition` gets the state of the searching thread, and its ticks of processor time."""
        for _ in range(30000):
            fields = Path(f"/proc/{engine.pid}/task/{engine.pid}/stat").read_text().split()
            if condition(fields[2], int(fields[13])):
                return int(fields[13])
            time.sleep(0.01)
        self.fail("the engine did not get there")

    def test_it_ponders_until_a_command_comes_and_only_when_told_to(self):
        engine = self.start("go\n", "--nodes", "2000")
        self.read_until(engine, "===")
        asleep = self.wait_until(engine, lambda state, _: state == "S")
        engine.stdin.write("set ponder on\n")
        self.wait_until(engine, lambda _, ticks: ticks > asleep + 10)
        engine.stdin.write("set ponder off\nping 1\n")
        self.read_until(engine, "pong")
        self.wait_until(engine, lambda state, _: state == "S")
        engine.stdin.write("set ponder on\n")
        engine.stdin.close()
        self.assertEqual(engine.wait(timeout=300), 0)

    def test_the_answer_to_the_expected_reply_is_ready(self):
        move, reply = self.json("analyze", "--depth", 4, stdin="f5d6")["line"][:2]
        best = self.json("analyze", "--depth", 4, stdin=f"f5d6{move}{reply}")["move"]
        engine = self.start("move f5\nmove d6\ngo\n", "--depth", "4", "--ponder")
        self.read_until(engine, "===")
        self.wait_until(engine, lambda state, _: state == "S")
        engine.stdin.write(f"move {move}\nmove {reply}\ngo\n")
        self.assertEqual(self.read_until(engine, "nodestats"), "nodestats 0 0.000\n")
        self.assertIn(best.upper(), self.read_until(engine, "==="))

    def test_varied_games_differ_unless_a_seed_repeats_them(self):
        def game(*flags):
            return self.run_program("engine", "--depth", 1, "--hash", "1M", *flags,
                                    stdin="genmove b\ngenmove w\n" * 20).stdout

        self.assertEqual(game(), game())
        self.assertNotEqual(game("--vary", 8), game("--vary", 8))
        self.assertEqual(game("--vary", 8, "--seed", 5), game("--vary", 8, "--seed", 5))

    def test_an_unknown_protocol_is_refused(self):
        self.refused("nboard or gtp", "engine", "--protocol", "uci", status=2)


class Play(PlayerTest):
    def play(self, typed, *options):
        return self.run_program("play", "--level", 1, *options, stdin=typed).stdout

    def test_moves_hints_and_undo(self):
        output = self.play("a1\nnonsense\nundo\nF5\nhint\nundo\nlevel 99\nlevel 2\nquit\n")
        for expected in ("3  .  .  .  *  .  .  .  .  3", "(a1) is illegal", "try help",
                         "no move to", "White plays", " discs\n", "Level 2.", "Moves: none"):
            self.assertIn(expected, output)

    def test_a_saved_game_goes_on(self):
        first = self.play("save my game.txt\nf5\n")
        (moves,) = re.findall(r"Moves: (f5..)\n", first)
        self.assertEqual((self.dir / "my game.txt").read_text(), moves + "\n")
        self.assertIn(f"Moves: {moves}\n", self.play("", "--save", "my game.txt"))
        self.play("new\nd3\n", "--save", "my game.txt")
        self.assertEqual((self.dir / "my game.txt").read_text(), moves + "\n")

    def test_saving_replaces_no_other_file(self):
        (self.dir / "games").write_text("f5d6\nf5f6\n")
        self.assertIn("Sorry, 'games' exists", self.play("save games\n"))
        self.refused("not a saved game", "play", "--save", "games", status=2)
        self.refused("several games", "play", "games")
        self.assertEqual((self.dir / "games").read_text(), "f5d6\nf5f6\n")
        (self.dir / "one").write_text("f5\n")
        self.refused("is an input", "play", "one", "--save", "one", "--force", status=2)
        self.assertIn("is an input", self.play("save one\n", "one", "--force"))
        self.refused("give --save alone", "play", "one", "--save", "games", status=2)
        self.play("", "one", "--save", "games", "--force")
        self.assertEqual([(self.dir / name).read_text() for name in ("one", "games")], ["f5\n"] * 2)

    def test_passes_and_the_end_are_announced(self):
        (self.dir / "pass").write_text(BLACK_MUST_PASS)
        self.assertIn("Black has no move and passes", self.play("", "pass", "--colour", "black"))
        (self.dir / "end").write_text(WIPE_OUT[:-2])
        self.assertIn("Black wins by 64", self.play("c5\n", "end"))


class WithABook(PlayerTest):
    def setUp(self):
        super().setUp()
        self.run_program("book", "grow", "book.h5", "--depth", 3, "--positions", 30, "--threads", 1)
        self.known = self.json("book", "show", "book.h5", "f5")["moves"]
        self.scores = {move["move"]: move["score"] for move in self.known}
        self.best = [move for move in self.scores if self.scores[move] == self.known[0]["score"]]

    def test_the_engine_plays_and_hints_from_it(self):
        output = self.run_program("engine", "--book", "book.h5", "--depth", 1,
                                  stdin="move f5\nhint 3\ngo\n").stdout.lower()
        hints = re.findall(r"^(book|search) (..)", output, re.MULTILINE)
        self.assertEqual([move for source, move in hints if source == "book"], list(self.scores))
        self.assertEqual(sorted(move for _, move in hints), ["d6", "f4", "f6"])
        self.assertIn(re.search(r"nodestats 0 .*\n=== (..)", output)[1], self.best)
        self.refused("absent.h5", "engine", "--book", "absent.h5")

    def test_play_plays_and_hints_from_it(self):
        output = self.run_program("play", "--book", "book.h5", stdin="hint\nf5\n").stdout
        self.assertIn("by the book", output)
        self.assertIn(re.search(r"White plays (..)", output)[1], self.best)

    def test_analyze_takes_its_scores_and_searches_the_rest(self):
        def analyze(moves, *flags):
            return self.json("analyze", "--book", "book.h5", "--depth", 1, *flags, stdin=moves)

        found = analyze("f5")
        self.assertEqual((found["move"], found["book"], found["nodes"]), (self.best[0], True, 0))
        position = "f5" + self.best[0]
        shown = self.json("book", "show", "book.h5", position)["moves"]
        found = analyze(position, "--all", "--review")
        self.assertEqual({move["move"]: move["score"] for move in found["moves"] if move["book"]},
                         {move["move"]: move["score"] for move in shown})
        plain = self.json("analyze", "--depth", 1, "--all", stdin=position)
        self.assertCountEqual(*([move["move"] for move in it["moves"]] for it in (found, plain)))
        self.assertEqual({(move["book"], move["loss"]) for move in found["review"]}, {(True, 0)})
        self.assertFalse(analyze(BLACK_MUST_PASS)["book"])


if __name__ == "__main__":
    unittest.main()
