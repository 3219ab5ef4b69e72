"""`flipforge book`: growing, showing, and the files of Edax and Egaroucid."""
import gzip
import os
import re
import shlex
import shutil
import signal
import struct
import subprocess
import time
import unittest
from pathlib import Path

from harness import MPIRUN, PROGRAM, ROOT, ProgramTest, needs_mpi

STORED = ROOT / "tests/stored/0.3.0"
OTHER_WEIGHTS = ROOT / "tests/stored/0.2.0/network.h5"
QUICK = ("--weights", ROOT / "tests/stored/0.1.0/network.h5", "--depth", 2)


class BookTest(ProgramTest):
    def grow(self, book, positions, *args):
        return self.json("book", "grow", book, *QUICK, "--positions", positions, *args)

    def show(self, book, *moves):
        return self.json("book", "show", book, *moves)

    def scores(self, book, *moves):
        return {move["move"]: move["score"] for move in self.show(book, *moves)["moves"]}

    def export(self, book, form, name):
        self.run_program("book", "export", book, "--to", form, "--out", name)
        return self.dir / name


class Growing(BookTest):
    def test_the_best_line_carries_the_value_to_a_leaf(self):
        self.assertEqual(self.grow("book.h5", 200)["positions"], 200)
        start = self.show("book.h5")
        line = re.findall("..", start["moves"][0]["line"])
        self.assertGreater(len(line), 4)
        for ply in range(len(line)):
            shown = self.show("book.h5", *line[:ply])
            self.assertEqual(shown["score"], start["score"] * (-1) ** ply)
            self.assertEqual(shown["moves"][0]["leaf"], ply == len(line) - 1)
        self.assertFalse(self.show("book.h5", *line)["in_book"])
        self.assertIn("not in the book", self.run_program("book", "show", "book.h5", *line).stdout)
        self.refused("a1", "book", "show", "book.h5", "f5a1")

    def test_threads_change_nothing(self):
        for threads in 1, 3:
            self.grow(f"{threads}.h5", 150, "--threads", threads)
        self.assertEqual(self.show("1.h5")["hash"], self.show("3.h5")["hash"])

    @needs_mpi
    def test_ranks_change_nothing(self):
        self.grow("alone.h5", 100)
        command = [*MPIRUN, "-n", 2, PROGRAM, "book", "grow", "ranks.h5", *QUICK,
                   "--positions", 100]
        done = subprocess.run(list(map(str, command)), cwd=self.dir, capture_output=True, text=True,
                              stdin=subprocess.DEVNULL, timeout=300,
                              env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})  # Open MPI's
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(len(done.stdout.splitlines()), 1)
        self.assertEqual(self.show("ranks.h5")["hash"], self.show("alone.h5")["hash"])

    def test_it_ends_with_the_time_or_the_plies(self):
        self.assertGreater(
            self.json("book", "grow", "timed.h5", *QUICK, "--minutes", 0.001)["positions"], 0)
        # Under symmetry, plies 0 to 3 have 1, 1, 3 and 14 positions.
        report = self.grow("book.h5", 1000, "--plies", 3)
        self.assertEqual((report["positions"], report["complete"]), (19, True))
        self.refused("--minutes", "book", "grow", "book.h5", status=2)

    def test_games_enter_first_and_the_most_played_before_the_others(self):
        (self.dir / "games.txt").write_text("f5f4e3f6\n" * 2 + "f5f6e6f4\n")
        self.grow("book.h5", 5, "--games", "games.txt")
        self.assertTrue(self.show("book.h5", "d3e3f4c3")["in_book"])  # the first, reflected
        self.assertFalse(self.show("book.h5", "f5f6")["in_book"])
        self.assertEqual(self.grow("book.h5", 8, "--games", "games.txt")["added"], 3)
        self.assertTrue(self.show("book.h5", "f5f6e6f4")["in_book"])
        (self.dir / "bad.txt").write_text("f5d6\nf5a1\n")
        self.refused("bad.txt", "book", "grow", "b.h5", "--minutes", 1, "--games", "bad.txt")
        self.grow("b.h5", 3, "--games", "bad.txt", "--skip-bad")

    def test_it_grows_from_the_ends_of_openings(self):
        (self.dir / "openings.txt").write_text("f5f4e3f2\n")
        self.grow("book.h5", 40, "--openings", "openings.txt")
        lines = self.export("book.h5", "transcript", "lines.txt").read_text().split()
        self.assertGreater(len(lines), 3)
        self.assertEqual({line[:8] for line in lines}, {"f5f4e3f2"})

    def test_other_depths_and_weights_are_announced(self):
        def grow(*args):
            return self.run_program("book", "grow", "book.h5", "--positions", 20, *args).stderr

        self.grow("book.h5", 20)
        first = self.show("book.h5")["hash"]
        self.assertIn("its values stay", grow(*QUICK[:2], "--depth", 1))
        self.assertIn("other weights", grow("--weights", OTHER_WEIGHTS))
        self.assertEqual(self.show("book.h5")["hash"], first)
        grow("--weights", OTHER_WEIGHTS, "--depth", 2, "--refresh")
        self.assertNotEqual(self.show("book.h5")["hash"], first)
        self.assertIn("not yet searched to depth 3", grow(*QUICK[:2], "--depth", 3))
        report = self.json("book", "grow", "book.h5", *QUICK[:2], "--positions", 20)
        self.assertEqual((report["depth"], report["outdated"]), (3, 0))

    def start_growing(self):
        command = [PROGRAM, "book", "grow", "book.h5", *QUICK[:2], "--depth", 6, "--threads", 1,
                   "--minutes", 5]
        job = subprocess.Popen(list(map(str, command)), cwd=self.dir, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
        self.addCleanup(job.wait)
        self.addCleanup(job.kill)
        while not (self.dir / "book.h5").exists():
            self.assertIsNone(job.poll())
            time.sleep(0.02)
        return job

    def test_a_second_grower_is_refused_and_a_killed_one_leaves_its_book(self):
        job = self.start_growing()
        job.send_signal(signal.SIGSTOP)
        (self.dir / "link.h5").symlink_to("book.h5")
        self.refused("in use", "book", "grow", "link.h5", *QUICK, "--minutes", 1)
        job.kill()
        job.wait()
        saved = self.show("book.h5")["positions"]
        self.assertEqual(self.grow("link.h5", saved + 5)["added"], 5)
        self.assertEqual(self.show("book.h5")["positions"], saved + 5)

    def test_an_interrupt_saves(self):
        job = self.start_growing()
        job.send_signal(signal.SIGINT)
        self.assertEqual(job.wait(), 130)
        self.assertTrue(self.show("book.h5")["in_book"])

    def test_the_manuals_commands_work(self):
        (self.dir / "games.txt").write_text("f5d6c3\n")
        (self.dir / "openings.txt").write_text("f5f6\n")
        manual = (ROOT / "docs/book.md").read_text()
        commands = re.findall(r"^    flipforge (book .*?)(?: +#.*)?$", manual, re.M)
        self.assertGreater(len(commands), 5)
        for command in commands:
            quick = (*QUICK, "--positions", 10) if command.startswith("book grow") else ()
            self.run_program(*shlex.split(re.sub(r"--(weights|depth) \S+", "", command)), *quick)


class Files(BookTest):
    def setUp(self):
        super().setUp()
        shutil.copy(STORED / "book.h5", self.dir)

    def test_the_stored_books_open(self):
        for name in "book.h5", "book.ffb":
            shown = self.show(STORED / name, "f5")
            self.assertEqual((shown["positions"], shown["hash"]), (40, "2515dde9bd6320dc"))
            self.assertEqual(self.scores(STORED / name, "f5"),
                             {"d6": 2.015625, "f6": 0.1875, "f4": -5.015625})
        self.assertEqual(self.grow("book.h5", 45)["added"], 5)

    def test_nothing_but_an_export_is_replaced(self):
        shutil.copy(OTHER_WEIGHTS, self.dir / "weights.h5")
        (self.dir / "notes.txt").write_text("mine")
        self.export("book.h5", "edax", "book.dat")
        before = {path: path.read_bytes() for path in self.dir.iterdir()}
        for name in "weights.h5", "notes.txt", "book.dat":
            self.refused(name, "book", "grow", name, *QUICK, "--positions", 5)
        export = ("book", "export", "book.h5", "--to", "edax", "--out")
        self.refused("--force", *export, "notes.txt", status=2)
        self.refused("is an input", *export, "book.h5", "--force", status=2)
        self.refused("--force", "book", "import", "book.dat", "--out", "book.h5", status=2)
        self.assertEqual({path: path.read_bytes() for path in before}, before)
        self.run_program("book", "import", "book.dat", "--out", "book.h5", "--force")

    def test_a_transcript_gives_back_the_positions(self):
        self.export("book.h5", "transcript", "lines.txt")
        self.grow("again.h5", 40, "--games", "lines.txt")
        for line in (self.dir / "lines.txt").read_text().split():
            self.assertTrue(self.show("again.h5", line)["in_book"], line)

    def test_peers_books_come_back_in_whole_discs_even_if_packed(self):
        for form in "edax", "egaroucid":
            (self.dir / "packed").write_bytes(
                gzip.compress(self.export("book.h5", form, form).read_bytes()))
            self.run_program("book", "import", "packed", "--out", f"{form}.h5")
            ours, theirs = self.scores("book.h5", "f5"), self.scores(f"{form}.h5", "f5")
            self.assertEqual(theirs, {move: round(score) for move, score in ours.items()})
            size = self.show(f"{form}.h5")["positions"]
            self.assertEqual(self.grow(f"{form}.h5", size + 3)["added"], 3)

    def test_egaroucids_squares_count_from_h8(self):
        def bits(*squares):
            return sum(1 << 63 - (8 * int(row) - 8 + "abcdefgh".index(column))
                       for column, row in squares)

        # White's view after f5, with the leaf d6.
        position = struct.pack("<QQbbIbbb", bits("d4"), bits("e4", "d5", "e5", "f5"), 2, 9, 0,
                               2, bits("d6").bit_length() - 1, 9)
        (self.dir / "a.egbk3").write_bytes(b"DICUORAGE\3" + struct.pack("<i", 1) + position)
        self.assertEqual(self.scores("a.egbk3", "f5"), {"d6": 2})

    def test_damaged_files_are_refused(self):
        for form in "edax", "egaroucid":
            whole = self.export("book.h5", form, form).read_bytes()
            first_board = 42 if form == "edax" else 14
            overlapping = whole[:first_board] + b"\xff" * 16 + whole[first_board + 16:]
            for data in whole[:12], whole[:-1], whole + b"\0", overlapping:
                (self.dir / "damaged").write_bytes(data)
                self.refused("damaged", "book", "import", "damaged", "--out", "new.h5")
        (self.dir / "games.txt").write_text("f5d6\n")
        self.refused("--games", "book", "import", "games.txt", "--out", "new.h5")
        self.assertFalse((self.dir / "new.h5").exists())
        (self.dir / "cut.h5").write_bytes((STORED / "book.h5").read_bytes()[:-50])
        self.refused("cut.h5", "book", "show", "cut.h5")


class Peers(BookTest):
    def test_edaxs_own_book_imports_to_its_listing(self):
        self.run_program("book", "import", self.shared("books/test_book.dat"), "--out", "book.h5")
        listing = self.shared("books/test_book_show.txt").read_text()
        moves, listed = [], 0
        for command, answer in re.findall(r"^>(.*)\n([^>]*(?:(?<=\d)>[^>]*)*)", listing, re.M):
            if command.strip() == "undo":
                moves.pop()
            elif command.strip() != "book show":
                moves.append(command.strip())
            else:
                expected = {(move.lower(), int(score), bracket == "<") for bracket, move, score
                            in re.findall(r"([<\[])(\w\d):([-+]\d+)", answer)}
                shown = self.show("book.h5", *moves)["moves"]
                self.assertEqual({(m["move"], m["score"], m["leaf"]) for m in shown}, expected)
                listed += len(expected)
        self.assertEqual(listed, 14)

    @unittest.skipUnless(os.environ.get("FLIPFORGE_EDAX"), "FLIPFORGE_EDAX names no Edax")
    def test_edax_plays_our_moves(self):
        self.grow("book.h5", 300)
        edax = Path(os.environ["FLIPFORGE_EDAX"])
        command = [edax, "-gtp", "-eval-file", edax.parent / "data/eval.dat", "-n", "1", "-l", "1",
                   "-ponder", "off", "-book-file", self.export("book.h5", "edax", "book.dat")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                              cwd=self.dir) as engine:
            def ask(text):
                print(text, file=engine.stdin, flush=True)
                answer = next(line for line in engine.stdout if line[0] in "=?")
                self.assertEqual(answer[0], "=", text)
                return answer[1:].strip().lower()

            lines = self.export("book.h5", "transcript", "lines.txt").read_text().split()
            for line in lines[:40]:
                moves = re.findall("..", line)[:-1]
                ask("clear_board")
                for ply, move in enumerate(moves):
                    ask(f"play {'bw'[ply % 2]} {move}")
                scores = self.scores("book.dat", *moves)
                played = ask(f"genmove {'bw'[len(moves) % 2]}")
                self.assertEqual(scores.get(played), max(scores.values()), line)
                ours = self.scores("book.h5", *moves)
                self.assertLess(max(ours.values()) - ours[played], 1, line)
            ask("quit")


if __name__ == "__main__":
    unittest.main()
