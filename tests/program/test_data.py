"""The data commands, and shards as plain h5py sees them."""
import csv
import gzip
import os
import resource
import subprocess
import time
import unittest

import h5py
import numpy as np
from harness import PROGRAM, ProgramTest

SHORT = "e6f4e3f6g5d6e7f5c5"
MIRRORED = "f5d6c5f6e7f4g5e6e3"  # the same game, reflected
PASSING = "d3c3b3b2f5a3a1c1e3"
ENDGAME = "XXXXXXXX" * 7 + "XXXXXXO- O"  # White must pass, and Black takes all


class DataTest(ProgramTest):
    def write(self, name, text):
        (self.dir / name).write_text(text)
        return name

    def games(self):
        return self.write("games.txt", f"{SHORT}\n{MIRRORED}\n{PASSING}\n")

    def rows(self, *data):
        output = self.run_program("data", "export", *data, "--to", "csv").stdout
        return list(csv.DictReader(output.splitlines()))

    def contents(self, folder):
        return {path.name: path.read_bytes() for path in (self.dir / folder).iterdir()}


class Commands(DataTest):
    def test_info_counts_phases_labels_and_duplicates(self):
        info = self.json("data", "info", self.games())
        self.assertEqual((info["positions"], info["games"], info["unlabelled"]), (28, 3, 10))
        self.assertEqual(info["duplicates"], 9 + 2)  # all first moves are alike
        self.assertEqual([phase["positions"] for phase in info["phases"]], [28])
        self.assertEqual((info["labels"]["min"], info["labels"]["max"]), (-64, 64))
        self.assertIn(info["hash"], self.run_program("data", "info", "games.txt").stdout)

    def test_saved_forms_import_alike(self):
        text = (self.dir / self.games()).read_text()
        (self.dir / "a").write_bytes(gzip.compress(text.upper().encode("utf-16")))
        (self.dir / "b").write_bytes(text.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
        expected = self.json("data", "info", "games.txt")["hash"]
        for index, name in enumerate(["a", "b", "-"]):
            self.run_program("data", "import", name, "--out", f"out{index}", stdin=text)
            self.assertEqual(self.json("data", "info", f"out{index}")["hash"], expected)

    def test_exports_read_back(self):
        self.write("mixed.txt", f"{SHORT}\n{PASSING}\n{ENDGAME};\nd4e4d5e5f3\n{ENDGAME};h8\n")
        original = self.rows("mixed.txt")
        self.run_program("data", "import", "mixed.txt", "--out", "shards")
        for kind, keys in [("transcript", ["game", "label", "move"]), ("ggf", ["label", "move"]),
                           ("csv", ["label", "move"]), ("obf", [])]:
            self.run_program("data", "export", "shards", "--to", kind, "--out", kind)
            for key in ["board", "to_move", *keys]:
                self.assertEqual([row[key] for row in self.rows(kind)],
                                 [row[key] for row in original], (kind, key))
        self.assertEqual((self.dir / "transcript").read_text().split()[:2], [SHORT, PASSING])
        lines = self.run_program("data", "export", "shards", "--to", "board-score").stdout
        self.assertEqual(lines.splitlines()[1], "-" * 27 + "XO------OO-------O" + "-" * 19 + " -64")

    def test_filter_dedupe_sample_and_merge(self):
        def made(command, out, *options):
            result = self.json("data", command, self.games(), *options, "--out", out)
            info = self.json("data", "info", out)
            self.assertEqual(result["positions"], info["positions"])
            return info

        self.assertEqual(made("filter", "f", "--empties", "52-55")["positions"], 12)
        distinct = made("dedupe", "d")
        self.assertEqual((distinct["positions"], distinct["duplicates"]), (17, 0))
        self.assertEqual(made("merge", "m", "f", "d")["positions"], 28 + 12 + 17)
        samples = [made("sample", f"s{index}", "--positions", 14, "--seed", seed)
                   for index, seed in enumerate([1, 1, 2])]
        self.assertEqual([sample["positions"] for sample in samples], [14] * 3)
        self.assertEqual(samples[0]["hash"], samples[1]["hash"])
        self.assertNotEqual(samples[0]["hash"], samples[2]["hash"])
        self.assertIn(made("sample", "g.h5", "--games", 2)["positions"], (18, 19))
        self.refused("only 3", "data", "sample", "games.txt", "--games", 4, "--out", "x")

    def test_relabel_solves_through_a_pass_and_leaves_the_rest(self):
        self.write("in.txt", f"{ENDGAME} 5\n{SHORT}\n")
        self.run_program("data", "relabel", "in.txt", "--exact", 10, "--out", "out")
        rows = self.rows("out")
        self.assertEqual((rows[0]["label"], rows[0]["exact"]), ("-64", "1"))
        self.assertEqual(rows[1:], self.rows("in.txt")[1:])

    def test_relabel_equals_analyze_on_any_thread_count(self):
        self.run_program("selfplay", "--games", 1000, "--depth", 1, "--exact", 4, "--out", "play")
        self.run_program("train", "play", "--features", "zebra", "--model", "patterns",
                         "--out", "w.h5")
        self.run_program("data", "sample", "play", "--positions", 60, "--empties", "10-",
                         "--out", "few")
        search = ["--weights", "w.h5", "--depth", 2]
        for threads in (1, 3):
            self.run_program("data", "relabel", "few", *search, "--threads", threads,
                             "--out", f"t{threads}")
        self.assertEqual(self.contents("t1"), self.contents("t3"))
        rows = self.rows("t1")
        boards = "".join(f"{row['board']} {row['to_move']}\n" for row in rows)
        scores = [line["score"] for line in self.json_lines("analyze", *search, stdin=boards)]
        np.testing.assert_allclose([float(row["label"]) for row in rows], scores, atol=0.01)
        self.assertGreater(len(set(scores)), 5)

    def test_bad_records_are_named_or_counted(self):
        self.write("bad.txt", f"{SHORT}\nf5d6a1\n{MIRRORED}\n")
        self.refused("bad.txt, line 2: move 3 (a1)", "data", "import", "bad.txt", "--out", "out")
        self.assertEqual([path.name for path in self.dir.iterdir()], ["bad.txt"])
        result = self.json("data", "import", "bad.txt", "--skip-bad", "--out", "out")
        self.assertEqual((result["games"], result["skipped_bad"]), (2, 1))
        self.refused("is empty", "data", "info", self.write("empty.txt", ""))
        self.refused("backwards", "data", "info", "out", "--empties", "30-20", status=2)

    def test_nothing_is_overwritten_without_force_and_an_input_never(self):
        (self.dir / "out").mkdir()
        self.run_program("data", "import", self.games(), "--out", "out")
        before = self.contents("out")
        self.assertEqual(list(before), ["000000.h5"])
        (self.dir / "link.csv").symlink_to("games.txt")
        for command in (["import", "games.txt", "--out", "out"],
                        ["dedupe", "games.txt", "--out", "out/000000.h5"],
                        ["export", "games.txt", "--to", "obf", "--out", "out/000000.h5"]):
            self.refused("--force", "data", *command, status=2)
        for command in (["export", "games.txt", "--out", "link.csv"],
                        ["export", "out", "--to", "obf", "--out", "out/000000.h5"],
                        ["merge", "games.txt", "out", "--out", "out"]):
            self.refused("is an input", "data", *command, "--force", status=2)
        self.assertEqual(self.contents("out"), before)

    def test_force_replaces_a_dataset_but_no_other_file_in_its_folder(self):
        self.run_program("data", "import", self.games(), "--out", "out")
        (self.dir / "out/000001.h5").write_bytes(self.contents("out")["000000.h5"])
        self.run_program("data", "import", self.write("one.txt", SHORT), "--out", "out", "--force")
        self.assertEqual(self.rows("out"), self.rows("one.txt"))
        self.write("out/best.h5", "weights")
        self.refused("best.h5", "data", "import", "games.txt", "--out", "out", "--force", status=2)

    def test_an_export_replaces_an_earlier_export(self):
        self.run_program("data", "export", self.games(), "--out", "out.csv")
        if not os.listxattr(self.dir / "out.csv"):
            self.skipTest("this file system has no extended attributes")
        self.run_program("data", "export", self.write("one.txt", SHORT), "--out", "out.csv")
        self.assertEqual(len(self.rows("out.csv")), 9)

    def test_a_rerun_removes_what_a_killed_import_left(self):
        with subprocess.Popen([PROGRAM, "data", "import", "-", "--out", "out"], cwd=self.dir,
                              stdin=subprocess.PIPE) as process:
            while not list(self.dir.glob(".out.*")) and process.poll() is None:
                time.sleep(0.01)
            process.kill()
        self.assertEqual(len(list(self.dir.glob(".out.*"))), 1)
        self.run_program("data", "import", self.games(), "--out", "out")
        self.assertEqual(sorted(path.name for path in self.dir.iterdir()), ["games.txt", "out"])

    def test_a_full_disk_leaves_nothing(self):
        self.games()
        for limit in (100, 1500, 3000):
            done = subprocess.run(
                [PROGRAM, "data", "import", "games.txt", "--out", "out"], cwd=self.dir, text=True,
                capture_output=True, env={"ASAN_OPTIONS": "detect_leaks=0"},
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
            self.assertEqual(done.returncode, 1, done.stderr)
            self.assertIn("File too large", done.stderr)
            self.assertEqual([path.name for path in self.dir.iterdir()], ["games.txt"])


class Shards(DataTest):
    def foreign(self, name, label=None, **options):
        with h5py.File(self.dir / name, "w") as file:
            file["positions/mover"] = np.array([1, 2, 8], dtype="int64")
            file["positions/opponent"] = np.array([2, 5, 16], dtype=">u8")
            file["positions/extra"] = [b"ignored"]
            if options:
                file.create_dataset("positions/label", **options)
            else:
                file["positions/label"] = [1.5, -2, 3] if label is None else label
        return name

    def test_plain_h5py_reads_a_shard(self):
        self.run_program("data", "merge", self.games(), "--out", "one.h5")
        with h5py.File(self.dir / "one.h5") as file:
            self.assertEqual((file.attrs["format"], file.attrs["version"]), (b"flipforge-shard", 1))
            columns = {name: column[:] for name, column in file["positions"].items()}
            self.assertTrue(all(column.fletcher32 for column in file["positions"].values()))
        self.assertEqual({len(column) for column in columns.values()}, {28})
        self.assertEqual((columns["mover"].dtype, columns["label"].dtype), (np.uint64, np.float32))
        self.assertEqual(int(columns["mover"][0]), 1 << 28 | 1 << 35)
        self.assertEqual(list(columns["label"][:3]), [64, -64, 64])
        self.assertEqual(list(columns["move"][:2]), [44, 29])

    def test_another_tool_needs_only_three_columns(self):
        rows = self.rows(self.foreign("own.h5"))
        self.assertEqual([row["label"] for row in rows], ["1.5", "-2", "3"])
        self.assertEqual([row["game"] for row in rows], ["0", "0", "1"])

    def test_unsound_shards_are_each_named(self):
        self.foreign("own.h5")
        (self.dir / "set").mkdir()
        causes = {
            self.foreign("set/link.h5", h5py.ExternalLink("../own.h5", "positions/label")): "link",
            self.foreign("set/outside.h5", shape=(3,), dtype="f4",
                         external=[("own.h5", 0, 12)]): "another file",
            self.foreign("set/huge.h5", shape=(2**60,), dtype="f4", chunks=(4,)): "2^40",
            self.foreign("set/hollow.h5", shape=(3,), dtype="f4", chunks=(2,)): "never written",
            self.foreign("set/short.h5", [1.0]): "column of 3 rows",
            self.foreign("set/wild.h5", [1, 1e9, 1]): "row 1: the label",
            self.write("set/text.h5", "words"): "not an HDF5 file",
        }
        for name, cause in [("set/newer.h5", "newer"), ("set/edited.h5", "hash")]:
            self.run_program("data", "import", self.games(), "--out", name)
            causes[name] = cause
        with h5py.File(self.dir / "set/newer.h5", "r+") as file:
            file.attrs["version"] = 2
        with h5py.File(self.dir / "set/edited.h5", "r+") as file:
            file["positions/label"][3] = 0
        lines = self.run_program("data", "check", "set", status=1).stderr.splitlines()
        for name, cause in causes.items():
            self.assertTrue(any(cause in line.partition(name)[2] for line in lines), (name, lines))


class PublicData(DataTest):
    def test_wthor_imports_alike_on_any_thread_count(self):
        wthor = self.shared("wthor/WTH_2004.wtb")
        for threads in (1, 3):
            result = self.json("data", "import", wthor, "--threads", threads, "--out", threads)
        self.assertEqual(self.contents("1"), self.contents("3"))
        counts = (result["positions"], result["games"], result["shards"])
        self.assertEqual(counts, (546405, 9113, 3))
        self.assertEqual(self.json("data", "info", "1"), self.json("data", "info", wthor))

    def test_duplicates_do_not_depend_on_memory(self):
        early = [self.shared("wthor/WTH_2003.wtb"), "--empties", "30-60"]
        for memory in ("1M", "1G"):
            result = self.json("data", "dedupe", *early, "--memory", memory, "--out", memory)
        self.assertGreater(result["positions"], 24576)  # what 1M holds
        self.assertEqual(self.contents("1M"), self.contents("1G"))

    def test_relabel_finds_the_ffo_scores(self):
        problems = self.shared("ffo/fforum-1-19.obf")
        self.run_program("data", "relabel", problems, "--exact", 16, "--out", "solved")
        self.assertEqual([(row["label"], row["score"]) for row in self.rows("solved")],
                         [(row["label"], row["label"]) for row in self.rows(problems)])


if __name__ == "__main__":
    unittest.main()
