"""Files as people really have them: each is read rightly, or stops with the flag that settles it,
and whatever is assumed or left out is said."""
import bz2
import csv
import gzip
import io
import json
import lzma
import random
import struct
import shutil
import subprocess
import tarfile
import unittest
import zipfile

import h5py
import numpy as np
from harness import PROGRAM, ROOT, ProgramTest

CASES = ROOT / "tests" / "cases"
GAMES = (CASES / "games.txt").read_bytes()
SHORT = "f5d6c5f6e7f4g5e6e3"  # over after nine moves: 64-0
PASSING = "d3c3b3b2f5a3a1c1"  # Black must pass, with 52 empties


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def wthor(moves, discs, solved, depth, padding=0):
    codes = [10 * int(row) + ord(column) - 96 for column, row in zip(moves[::2], moves[1::2])]
    header = struct.pack("<4BIHH4B", 20, 15, 9, 30, 1, 0, 2015, 8, 0, depth, 0)
    return header + bytes([0] * 6 + [discs, solved] + codes + [padding] * (60 - len(codes)))


def wthor_names():
    return struct.pack("<4BIHH4B", 20, 15, 9, 30, 0, 1, 0, 0, 0, 0, 0) + b"Ann".ljust(20, b"\0")


class ReadingTest(ProgramTest):
    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def export(self, *arguments):
        return self.run_program("data", "export", *arguments, "--to", "csv")

    def rows(self, *arguments):
        return list(csv.DictReader(self.export(*arguments).stdout.splitlines()))

    def column(self, name, *arguments):
        return [row[name] for row in self.rows(*arguments)]

    def notes(self, *arguments):
        return self.export(*arguments).stderr


class Boards(ReadingTest):
    def test_the_side_column_is_found_under_any_name(self):
        expected = self.rows(CASES / "boards.csv")
        self.assertEqual([row["to_move"] for row in expected], ["O", "X", "O"])
        text = (CASES / "boards-side-name.csv").read_text()
        for name in ("side_to_move", "player", "color", "stm", "Am Zug"):
            self.write("in.csv", text.replace("side_to_move", name))
            self.assertEqual(self.rows("in.csv"), expected)
            self.assertIn(f"side to move from '{name}'", self.notes("in.csv"))

    def test_sides_as_numbers_need_their_meaning(self):
        numbers = CASES / "boards-side-number.csv"
        for cause in ("'player'", "--black-is"):
            self.refused(cause, "data", "info", numbers)
        self.assertEqual(self.rows(numbers, "--black-is", 1), self.rows(CASES / "boards.csv"))
        self.assertEqual(self.column("to_move", numbers, "--black-is", -1), ["X", "O", "X"])
        self.refused("check --black-is", "data", "info", numbers, "--black-is", 0)
        self.assertIn("X is taken to move", self.notes(numbers, "--side-column", "none"))

    def test_the_label_comes_from_the_column_that_is_named(self):
        counts = CASES / "boards-count-score.csv"
        self.assertEqual(self.column("label", counts), ["4", "6", "10"])
        self.assertIn("label from 'score'; ignored: 'count'", self.notes(counts))
        for choice in ("count", 2):
            labels = self.column("label", counts, "--label-column", choice)
            self.assertEqual(labels, ["3", "12", "1"])
        self.refused("no column 'eval'", "data", "info", counts, "--label-column", "eval")

    def test_boards_saved_from_arrays(self):
        expected = self.rows(CASES / "boards.csv")
        numbers = {"X": 1, "O": -1, ".": 0}
        arrays = [[numbers[square] for square in row["board"] + row["to_move"]] + [row["label"]]
                  for row in expected]
        names = [column + row for row in "12345678" for column in "abcdefgh"]
        table = [["id", *names, "player", "score"], *([0, *array] for array in arrays)]
        self.write("in.csv", "".join(",".join(map(str, row)) + "\n" for row in table))
        self.write("in.json", json.dumps([
            {"board": np.reshape(array[:64], (8, 8)).tolist(), "turn": array[64],
             "value": float(array[65])} for array in arrays], indent=1))
        for name in ("in.csv", "in.json"):
            self.refused("--black-is", "data", "info", name)
            self.assertEqual(self.rows(name, "--black-is", 1), expected)

    def test_a_decimal_comma_never_shifts_a_label(self):
        self.write("in.csv", (CASES / "boards.csv").read_text().replace(",4\n", ",4,5\n"))
        self.refused("line 3: the row has 4 cells, not 3", "data", "info", "in.csv")

    def test_boards_of_b_and_w_need_their_mover(self):
        ntest = CASES / "w-is-mover.txt"
        self.refused("--to-move", "data", "info", ntest)
        (row,) = self.rows(ntest, "--to-move", "white")
        first = self.rows(CASES / "boards.csv")[0]
        self.assertEqual((row["board"], row["to_move"], row["label"]), (first["board"], "O", "26"))
        self.assertEqual(self.column("to_move", ntest, "--to-move", "parity"), ["O"])
        self.assertEqual(self.json("solve", ntest, "--to-move", "white")["score"], 26)

    def test_other_spellings_of_the_first_board(self):
        first = self.rows(CASES / "boards.csv")[0]
        for name in ("side-on-next-line.pos", "filler.obf", "ggs-board.txt"):
            (row,) = self.rows(CASES / name)
            self.assertEqual(row, {**first, "label": ""}, name)
            result = self.json("solve", CASES / name)
            self.assertEqual((result["move"], result["score"]), ("b8", 26))

    def test_every_command_that_reads_data_takes_the_flags(self):
        numbers = [CASES / "boards-side-number.csv", "--black-is", 1]
        self.assertEqual(self.json("assess", "default", *numbers, "--all-labels"),
                         self.json("assess", "default", CASES / "boards.csv", "--all-labels"))
        self.assertEqual(len(self.json_lines("analyze", *numbers, "--depth", 1)), 3)
        self.refused("--black-is", "train", numbers[0], "--out", "w.h5")
        self.assertIn("--score-for", self.run_program("train", "--help").stdout)

    def test_info_shows_how_a_file_was_read(self):
        data = [CASES / "boards-count-score.csv", CASES / "games.txt", "--threads", 1]
        shown = self.run_program("data", "info", *data).stdout
        for part in ("format      table", "board from 'obf'", "format      transcripts",
                     "1  O  *  X  *  .  .  O  .  1", "White to move, label +4"):
            self.assertIn(part, shown)
        files = self.json("data", "info", *data, "--files")["files"]
        self.assertEqual([file["format"] for file in files], ["table", "transcripts"])
        self.assertEqual(files[0]["first_position"][-2:], " O")

    def test_an_engine_on_a_pipe_gets_each_answer_at_once(self):
        with subprocess.Popen([PROGRAM, "analyze", "--depth", "1", "--json"], text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            for moves in ("f5d6", "f5f6e6"):
                print(moves, file=process.stdin, flush=True)
                self.assertIn("move", json.loads(process.stdout.readline()))
            process.stdin.close()


class Meaning(ReadingTest):
    def setUp(self):
        super().setUp()
        self.run_program("data", "relabel", CASES / "games.txt", "--depth", 1, "--threads", 1,
                         "--out", "scored")
        self.scored = [(row["board"], row["to_move"], float(row["label"]))
                       for row in self.rows("scored")]

    def table(self, rows):
        lines = (f"{board},{side},{label}\n" for board, side, label in rows)
        return self.write("in.csv", "board,side,score\n" + "".join(lines))

    def assert_stops(self, cause):
        """Every command that would pass the labels on stops, and only `data info` goes on."""
        for command in (["train", "in.csv", "--model", "tiny", "--out", "out.h5"],
                        ["data", "import", "in.csv", "--out", "out.h5"],
                        ["data", "export", "in.csv", "--to", "obf", "--out", "out.h5"],
                        ["assess", "default", "in.csv", "--all-labels"]):
            self.refused(cause, *command)
            self.assertFalse((self.dir / "out.h5").exists())
        self.assertIn(cause, self.run_program("data", "info", "in.csv").stderr)

    def test_labels_for_the_wrong_side_stop_until_a_flag_settles_them(self):
        right = self.rows(self.table(self.scored))
        for whose, turned in [("black", "O"), ("white", "X"), ("opponent", "XO")]:
            self.table((board, side, -label if side in turned else label)
                       for board, side, label in self.scored)
            self.refused(f"--score-for {whose}", "data", "import", "in.csv", "--out", "out")
            self.assertEqual(self.rows("in.csv", "--score-for", whose), right)
            self.assertNotIn("warning", self.notes("in.csv", "--score-for", whose))
        self.assert_stops("--score-for opponent")
        meant = self.column("label", "in.csv", "--score-for", "mover")
        self.assertEqual([-float(label) for label in meant], [row[2] for row in self.scored])
        self.run_program("data", "relabel", "in.csv", "--depth", 1, "--out", "anew")
        self.assertEqual(self.column("label", "anew"), [row["label"] for row in right])

    def test_swapped_sides_stop_until_a_flag_settles_them(self):
        right = self.rows(self.table(self.scored))
        self.table((board, "XO"[side == "X"], label) for board, side, label in self.scored)
        self.assert_stops("--black-is O")
        self.assertEqual(self.rows("in.csv", "--black-is", "O"), right)
        self.assertEqual(self.column("to_move", "in.csv", "--black-is", "X")[0], "O")
        self.table((board, int(side == "X"), label) for board, side, label in self.scored)
        self.refused("the other number", "data", "import", "in.csv", "--black-is", 0, "--out", "x")

    def test_a_wrong_guess_at_the_remedy_stops_too(self):
        self.table(self.scored)
        for flags in ["--score-for", "opponent"], ["--score-for", "white"], ["--black-is", "O"]:
            self.refused("nothing was written", "data", "import", "in.csv", *flags, "--out", "x")

    def test_swapped_sides_stop_a_list_of_openings(self):
        self.table((board, "XO"[side == "X"], label) for board, side, label in self.scored[:40])
        self.refused("--black-is O", "match", "0.1.0", "0.1.0", "--openings", "in.csv")

    def test_small_files_are_checked_together(self):
        (self.dir / "many").mkdir()
        for number, (board, side, label) in enumerate(self.scored):
            self.write(f"many/{number}.csv", f"board,side,score\n{board},{side},{-label}\n")
        self.refused("small files together", "data", "import", "many", "--out", "x")

    def test_what_an_earlier_release_imported_is_checked(self):
        self.table((board, side, -label) for board, side, label in self.scored)
        self.run_program("data", "import", "in.csv", "--score-for", "mover", "--out", "old.h5")
        self.run_program("data", "check", "old.h5")
        with h5py.File(self.dir / "old.h5", "r+") as shard:
            shard.attrs["settings"] = '{"command": "import"}'
        self.refused("import its source again", "train", "old.h5", "--model", "tiny", "--out", "w")

    def test_no_input_is_replaced(self):
        self.run_program("data", "export", "scored", "--to", "csv", "--out", "data/a.csv")
        self.refused("is an input", "train", "data", "--out", "data/a.csv", status=2)
        shutil.copy(CASES.parent / "stored/0.1.0/network.h5", self.dir / "w.h5")
        self.refused("is an input", "data", "relabel", "scored", "--weights", "w.h5", "--depth", 0,
                     "--out", "w.h5", "--force", status=2)

    def test_sides_that_cannot_move_stop(self):
        self.write("passing.txt", PASSING + "e3")
        stuck = self.rows("passing.txt")[-2]["board"]
        self.table([(stuck, "X", 0)] * 4 + self.scored[:20])
        self.refused("no legal move in 4 of the first 24", "data", "import", "in.csv", "--out", "x")

    def test_wins_and_losses_are_not_taken_for_discs(self):
        self.table((board, side, np.sign(label)) for board, side, label in self.scored)
        self.assert_stops("every label lies from -1 to 1")
        for meant in (["--score-for", "mover"], ["--label-column", "score"]):
            self.assertLessEqual(set(self.column("label", "in.csv", *meant)), {"-1", "0", "1"})


class Grammar(ReadingTest):
    def games(self, *arguments):
        return self.run_program("data", "export", *arguments, "--to", "transcript").stdout.split()

    def test_names_and_scores_beside_openings_are_no_moves(self):
        for name, expected in [
                ("name-after-moves.txt", ["f5d6c3d3c4", "f5f6e6f4"]),
                ("name-holds-square.txt", ["f5d6c3d3c4", "f5d6c3d3c4b3", "f5d6c5", "f5f4e3"]),
                ("book-lines.txt", ["c4c3d3c5b2", "c4c3d3c5b3", "c4e3f6e6f5"]),
                ("prefix-openings.json", ["f5", "f5d6", "f5d6c3", "f5f6"])]:
            self.assertEqual(self.games(CASES / name), expected, name)
            self.assertEqual(self.games(CASES / name, "--skip-bad"), expected, name)

    def test_a_mistyped_move_is_no_remark(self):
        for line in "f5d6c3 d3 c4x", "f5d6c3 d9c4":
            self.refused("line 1", "data", "info", self.write("typo.txt", line + "\n"))

    def test_json_that_has_no_record_or_two_kinds_is_refused(self):
        for flags in ([], ["--skip-bad"]):
            self.refused("no game or board", "data", "info", CASES / "quiz.json", *flags)
            self.refused("both 'start' and 'games'", "data", "info",
                         CASES / "start-and-games.json", *flags)
        self.assertEqual(self.games(CASES / "start-and-games.json", "--record-column", "games"),
                         GAMES.decode().split())

    def test_bitboards_keep_all_their_bits_and_need_names(self):
        def square(black, white, index):
            return "X" if black >> index & 1 else "O" if white >> index & 1 else "."

        lines = (CASES / "large-integers.jsonl").read_text().splitlines()
        expected = ["".join(square(line["black"], line["white"], index) for index in range(64))
                    for line in map(json.loads, lines)]
        self.assertEqual(self.column("board", CASES / "large-integers.jsonl"), expected)
        self.refused("look like bitboards", "data", "info", CASES / "hex-pairs.txt")
        self.write("named.txt", "mover opponent\n" + (CASES / "hex-pairs.txt").read_text())
        self.assertEqual(self.column("board", "named.txt"), expected)

    def test_boards_of_digits_need_their_black(self):
        digits = CASES / "digit-boards.txt"
        self.refused("--black-is", "data", "info", digits)
        expected = digits.read_text().translate(str.maketrans("01", "XO")).split()
        rows = self.rows(digits, "--black-is", 0)
        self.assertEqual([row[key] for row in rows for key in ("board", "to_move")], expected)

    def test_a_json_value_is_bounded_by_the_memory(self):
        self.write("in.json", '{"a": [' + "[]," * 500_000 + "[]]}")
        self.refused("more than 50 MB of memory, which is half of --memory",
                     "data", "info", "in.json", "--memory", "100M")

    def test_a_message_never_cuts_a_character(self):
        for start in ("", "z", "zz"):
            self.write("in.txt", f"f5d6\n{start}" + "\u68cb" * 40)
            done = subprocess.run([PROGRAM, "data", "info", self.dir / "in.txt"],
                                  capture_output=True)
            self.assertIn("\u68cb' is not a game", done.stderr.decode(errors="strict"))


class Games(ReadingTest):
    def test_other_spellings_of_the_games(self):
        expected = self.rows(CASES / "games.txt")
        for name in ("signed-moves", "full-width", "disc-bullets", "extra-columns"):
            self.assertEqual(self.rows(CASES / f"{name}.txt"), expected, name)
        for name in ("numbered-moves.txt", "moves.json"):
            self.assertEqual(self.rows(CASES / name), expected[:60], name)
        self.assertEqual(self.rows(CASES / "odd-first-line.txt"), expected[:120])
        self.write("sjis.txt", (CASES / "full-width.txt").read_text().encode("cp932"))
        self.refused("--encoding", "data", "info", "sjis.txt")
        self.assertEqual(self.rows("sjis.txt", "--encoding", "CP932"), expected)

    def test_what_is_left_out_is_said(self):
        self.assertEqual(self.notes(CASES / "games.txt"), "")
        self.assertIn("'-18 2019 open' on line 1", self.notes(CASES / "extra-columns.txt"))
        self.assertIn("'Tiger=' on line 1", self.notes(CASES / "named-openings.txt"))
        notes = self.notes(self.write("in.txt", f"My games\n{SHORT}\n#2 {SHORT}\n"))
        self.assertIn("line 1 is skipped as a title: 'My games'", notes)
        self.assertIn("comments that hold moves or a board skipped: 1, the first on line 3", notes)
        for name in ("set/a.txt", "set/.hidden", "set/notes.md", "set/meta.json"):
            self.write(name, SHORT)
        self.write("set/letter.txt", "Dear Ann,\n")
        notes = self.notes("set")
        for name in (".hidden", "notes.md", "meta.json", "letter.txt"):
            self.assertRegex(notes, f"left out '?set/{name}")
        info = self.json("data", "info", "set")
        self.assertEqual((info["games"], info["skipped_files"]), (1, 4))

    def test_any_data_is_a_list_of_openings(self):
        self.run_program("data", "import", CASES / "games.txt", "--out", "shards")
        self.write("list.zip", zipped({"list.csv": (CASES / "boards.csv").read_text()}))
        match = ["match", "default", "default", "--depth", 1, "--exact", 0, "--threads", 1]
        for arguments, pairs in [([CASES / "named-openings.txt"], 3), ([CASES / "openings.pgn"], 2),
                                 (["list.zip"], 3), (["shards", "--opening-moves", 6], 3),
                                 ([CASES / "games.txt", "--opening-moves", 6], 3)]:
            result = self.json(*match, "--pairs", 10, "--openings", *arguments)
            self.assertEqual(result["games"], 2 * pairs, arguments)
        self.refused("--opening-moves", *match, "--openings", CASES / "games.txt")

    def test_options_follow_arguments_whatever_the_environment(self):
        info = self.json("data", "info", CASES / "games.txt", env={"POSIXLY_CORRECT": "1"})
        self.assertEqual(info["games"], 3)

    def test_relabelling_keeps_exact_labels(self):
        board = (CASES / "filler.obf").read_text().split(";")[0]
        relabel = ["data", "relabel", self.write("in.obf", f"{board}; B8:+20;")]
        for index, (flags, label) in enumerate([(["--depth", 1], "20"), (["--exact", 12], "26"),
                                                (["--exact", 12, "--keep-exact"], "20")]):
            self.run_program(*relabel, *flags, "--out", f"out{index}")
            (row,) = self.rows(f"out{index}")
            self.assertEqual((row["label"], row["exact"]), (label, "1"))


class Archives(ReadingTest):
    def test_packed_files_read_as_unpacked(self):
        self.run_program("data", "import", CASES / "games.txt", "--out", "one.h5")
        first, rest = GAMES.split(b"\n", 1)
        tar = io.BytesIO()
        with tarfile.open(fileobj=tar, mode="w:xz") as archive:
            archive.add(CASES / "games.txt", "set/games.txt")
        several = {"set/": "", "README": "Games after f5d6c3d3c4.", "1.txt": first,
                   "__MACOSX/._1.txt": b"\0\5\26\7", "logo.png": b"\x89PNG\0\0",
                   "\u68cb\u8b5c.zip": zipped({"2.txt.gz": gzip.compress(rest)})}
        expected = self.rows(CASES / "games.txt")
        for index, content in enumerate([
                zipped({"games.txt": GAMES}), lzma.compress(GAMES), bz2.compress(GAMES),
                tar.getvalue(), gzip.compress((self.dir / "one.h5").read_bytes()),
                zipped(several)]):
            self.assertEqual(self.rows(self.write("in", content)), expected, index)
            piped = subprocess.run([PROGRAM, "data", "export", "-", "--to", "transcript"],
                                   input=content, capture_output=True)
            self.assertEqual(piped.stdout, GAMES, piped.stderr)
        self.assertRegex(self.notes("in"), "left out 'in/README'.*\nleft out in/logo.png")

    def test_padding_and_names_beyond_ascii_change_nothing(self):
        self.write("hidden.zip", zipped({"./games.txt": GAMES, "set/.old/games.txt": GAMES}))
        for name in (CASES / "padded.tar.gz", CASES / "non-ascii-folder.zip", "hidden.zip"):
            for locale in ("C", "C.UTF-8"):
                info = self.json("data", "info", name, env={"LC_ALL": locale})
                self.assertEqual(info["games"], 3, name)

    def test_damage_is_named_even_in_a_folder(self):
        games = GAMES * 200
        for pack in (gzip.compress, lzma.compress, bz2.compress, lambda d: zipped({"a": d})):
            packed = pack(games)
            self.write("set/in", packed[:len(packed) // 2])
            self.refused("set/in", "data", "info", "set", "--skip-bad")
        self.refused("in.zip/b.json, line 1: the JSON is cut short", "data", "info",
                     self.write("in.zip", zipped({"a.txt": SHORT, "b.json": '{"games": ["f5"'})))
        stored = bytearray(gzip.compress(SHORT.encode(), compresslevel=0))
        self.write("in.gz", stored.replace(SHORT.encode(), b"e6f4e3f6g5d6e7f5c5"))
        self.refused("damaged gzip", "data", "info", "in.gz")
        self.refused("in.zip/b.txt, line 1: move 3", "data", "info",
                     self.write("in.zip", zipped({"a.txt": SHORT, "b.txt": "f5d6a1"})))
        self.refused("save it as CSV", "data", "info",
                     self.write("in.xlsx", zipped({"xl/workbook.xml": "<workbook/>"})))

    def test_an_archive_that_unpacks_too_far_is_refused(self):
        padding = b"# " + b" " * ((1 << 20) - 3) + b"\n"
        self.write("in.gz", gzip.compress(GAMES) + gzip.compress(padding) * 4000)
        self.refused("limit of 64 MB", "data", "info", "in.gz")
        self.write("in.zip", zipped({"games.txt": GAMES + padding * 2}))
        self.refused("limit of 1 MB", "data", "info", "in.zip", "--unpack-limit", "1M")
        self.assertEqual(self.json("data", "info", "in.zip")["games"], 3)


class Wthor(ReadingTest):
    def exact_rows(self, content):
        rows = self.rows(self.write("in.wtb", content), "--exact-only")
        return [(row["empties"], row["to_move"], row["label"]) for row in rows]

    def test_a_forced_pass_keeps_its_exact_label(self):
        self.assertEqual(self.exact_rows(wthor(PASSING + "e3", 20, 10, 52)), [("52", "O", "44")])

    def test_depth_zero_means_22(self):
        game = GAMES.decode().split()[0]
        self.assertEqual(self.exact_rows(wthor(game, 23, 40, 0)), [("22", "X", "16")])
        self.assertIn("at 22 empties", self.notes("in.wtb"))
        self.assertEqual(self.exact_rows(wthor(game, 23, 0, 0)), [])

    def test_edax_pads_short_games(self):
        self.write("in.wtb", wthor(SHORT, 64, 64, 24, padding=92))
        self.assertEqual(self.rows("in.wtb"), self.rows(self.write("in.txt", SHORT)))

    def test_name_files_are_skipped_and_counted(self):
        files = {"WTHOR.JOU": wthor_names(), "WTHOR.TRN": wthor_names(),
                 "WTH_2015.wtb": wthor(SHORT, 64, 64, 24)}
        names = [self.write(name, content) for name, content in files.items()]
        for data in (names, [self.write("all.zip", zipped(files))]):
            info = self.json("data", "info", *data)
            self.assertEqual((info["games"], info["skipped_files"]), (1, 2))
        self.refused("WTHOR file of names", "data", "info", "WTHOR.JOU")


class Shards(ReadingTest):
    def setUp(self):
        super().setUp()
        bits = random.Random(1)
        discs = [bits.getrandbits(64) | 1 << 63 for _ in range(5)]
        own = [disc & bits.getrandbits(64) for disc in discs]
        self.columns = {"mover": np.array(own, "u8"), "label": np.arange(5.0),
                        "opponent": np.array(discs, "u8") ^ np.array(own, "u8"),
                        "flags": np.array([1, 0, 1, 0, 0], "u1")}

    def shard(self, change=lambda name, values: values, group="positions/", **options):
        with h5py.File(self.dir / "in.h5", "w") as file:
            for name, values in self.columns.items():
                file.create_dataset(group + name, data=change(name, values), **options)
        return "in.h5"

    def with_boards_as(self, kind):
        return self.shard(lambda _, values: values.astype(kind) if values.dtype == "u8" else values)

    def test_h5py_may_write_any_ordinary_layout(self):
        expected = self.rows(self.shard())
        self.assertEqual([row["exact"] for row in expected], ["1", "0", "1", "0", "0"])
        self.assertEqual(self.rows(self.with_boards_as("i8")), expected)
        self.shard(lambda name, values: values.astype(bool) if name == "flags" else values)
        self.assertEqual(self.rows("in.h5"), expected)
        self.assertEqual(self.rows(self.shard(lambda _, values: values.reshape(-1, 1))), expected)
        self.assertEqual(self.rows(self.shard(group="", compression="gzip")), expected)
        self.columns["flags"] = self.columns["flags"].astype(bool)
        self.columns["note"] = np.array([b"ab"] * 5)
        for name in ("positions", "data"):
            with h5py.File(self.dir / "in.h5", "w") as file:
                file[name] = np.rec.fromarrays(self.columns.values(), names=list(self.columns))
            self.assertEqual(self.rows("in.h5"), expected)
        self.assertIn("ignored: 'note'", self.notes("in.h5"))

    def test_what_cannot_be_read_is_refused_with_its_cause(self):
        self.refused("float64, which has lost discs", "data", "info", self.with_boards_as("f8"))
        done = self.run_program("data", "info", self.shard(compression="lzf"), status=1)
        self.assertRegex(done.stderr, "filter 'lzf'.*gzip")
        self.assertNotIn("damaged", done.stderr)
        self.columns["target"] = self.columns.pop("label")
        self.refused("--label-column", "data", "info", self.shard())
        self.assertEqual(self.column("label", "in.h5", "--label-column", "target")[-1], "4")


if __name__ == "__main__":
    unittest.main()
