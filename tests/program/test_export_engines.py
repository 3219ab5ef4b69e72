"""Edax's, Zebra's and Egaroucid's files: known scores, round trips, conversion and distillation."""
import functools
import gzip
import hashlib
import random
import struct
import subprocess
import sys
import unittest

import h5py
import numpy as np
from harness import PROGRAM, ROOT, ProgramTest
from weights_support import random_game, random_weights, static_scores, write_weights

BOARDS = ["----------X-------X-------XOX------XO-------XOX-----X-O-----X--- O",
          "----------OX----XOOOO--XOXOOXO-X--OOOXOX-O-OXXX---O-XX------X--- X",
          "----O-XXO----O-XOOOOX-OXOOOXXOOXOOOXOOOX-OOXXXOX--OXXOOX--OX-OOX O"]
POSITIONS = [position for seed in range(3) for position, _ in random_game(random.Random(seed))]


def blocks(count, size, dtype, divisor=1):
    squares = (np.arange(size) ** 2 % 2003).astype(np.int16)
    return b"".join((((squares + 7919 * block % 2003) % 2003 - 1001) // divisor)
                    .astype(dtype).tobytes() for block in range(count))


@functools.cache
def edax_file(order="<"):
    header = struct.pack(order + "5Id", 0x45444158, 0x4556414C, 3, 2, 5, 0.0)
    return header + blocks(61, 114364, order + "i2")


@functools.cache
def zebra_file(stages=(8, 20, 40)):
    header = struct.pack(f">{3 + len(stages)}h", 5358, 9793, len(stages) + 1, *stages)
    return header + blocks(len(stages), 113879, ">i2")


def egaroucid_words(data):
    return struct.pack("<i", len(data) // 2) + data


def expand_runs(data):
    words = np.frombuffer(data, "<i2", offset=4)
    runs = words >= 4096
    return np.repeat(np.where(runs, 0, words), np.where(runs, words - 4096, 1)).tobytes()


class EngineTest(ProgramTest):
    def write(self, data, name="in"):
        (self.dir / name).write_bytes(data)
        return name

    def export(self, source, engine, *flags):
        return self.json("export", source, "--to", engine, "--out", "out", *flags)

    def exported(self):
        return (self.dir / "out").read_bytes()


class KnownFiles(EngineTest):
    """The depth-1 scores are those that the engines printed for these files."""

    def round_trip(self, engine, data, static, best):
        result = self.json("import", self.write(data), "--out", "w.h5", "--force")
        self.assertEqual(result["scoring"], engine)
        with h5py.File(self.dir / "w.h5") as imported:
            self.assertIn("calibration", imported)
        self.assertEqual(static_scores(self, "w.h5", BOARDS), static)
        lines = self.json_lines("analyze", "--weights", "in", "--depth", 1, stdin="\n".join(BOARDS))
        self.assertEqual([(round(line["score"], 2), line["move"]) for line in lines], best)
        report = self.export("w.h5", engine)
        self.assertEqual((report["method"], report["max_error"], report["clamped"]),
                         ("converted", 0, 0))
        return self.exported()

    def test_edax_in_either_byte_order(self):
        self.assertEqual(hashlib.sha256(edax_file()).hexdigest(),
                         "3e6e3df36f60bd07c848a2e7a817eb8211469a917c72b51da59aae267da19e28")
        for data in edax_file("<"), edax_file(">"):
            again = self.round_trip("edax", data, [-24, -3, 5],
                                    [(55, "b4"), (23, "e2"), (40, "e8")])
            self.assertTrue(again == data)

    def test_zebra_zipped_or_not(self):
        self.assertEqual(hashlib.sha256(zebra_file()).hexdigest(),
                         "ebf6fca64d7d7bc2560de0de22c70a6aff4ec1c1b9d0289415faa0119ca2ba99")
        for data in zebra_file(), gzip.compress(zebra_file(), 1):
            again = self.round_trip("zebra", data, [2544 / 128, 1214 / 128, -617 / 128],
                                    [(-10.30, "b2"), (8.05, "d7"), (4.97, "f3")])
            self.assertTrue(gzip.decompress(again) == zebra_file())

    def test_egaroucid(self):
        data = egaroucid_words(blocks(60, 612425, "<i2", 8))
        self.assertEqual(hashlib.sha256(data).hexdigest(),
                         "3f934c1e5a6e5935acf4f5da35b06c67c29820147367207674e7ebd1a9a251a3")
        again = self.round_trip("egaroucid", data, [-25, -29, -28],
                                [(-7, "g5"), (23, "d7"), (14, "e8")])
        self.assertTrue(expand_runs(again) == data[4:])

    def test_zebra_counts_discs_after_its_last_stage(self):
        last = [p for p in POSITIONS if p.discs.count("-") == 1]
        self.assertTrue(last)
        for position, score in zip(last, static_scores(self, self.write(zebra_file()), last)):
            self.assertAlmostEqual(score, 2 * position.discs.count(position.mover) - 63, delta=0.2)

    def test_changed_tables_replace_the_imported_file(self):
        self.run_program("import", self.write(zebra_file()), "--out", "w.h5")
        with h5py.File(self.dir / "w.h5", "r+") as file:
            file["tables"][:, -1] += 128
            del file.attrs["checksum"]
        self.export("w.h5", "zebra")
        self.assertEqual(static_scores(self, "out", POSITIONS),
                         [score + 1 for score in static_scores(self, "in", POSITIONS)])

    def test_bad_files_are_named(self):
        cases = [("it is empty", b""), ("not a flipforge weights file", b"f5d6c3\n"),
                 ("Edax file is cut short", edax_file()[:-1]),
                 ("Zebra file is cut short", zebra_file()[:-2]),
                 ("do not rise", zebra_file((20, 8))), ("do not rise", zebra_file((60,))),
                 ("claims 0 stages", zebra_file(())),
                 ("damaged gzip", gzip.compress(zebra_file(), 1)[:-9]),
                 ("larger than the limit", gzip.compress(b"1" * (81 << 20), 1)),
                 ("holds 28672 values", egaroucid_words(struct.pack("<2h", 1, 32767)))]
        for cause, data in cases:
            self.refused(cause, "import", self.write(data), "--out", "w.h5")
            self.assertFalse((self.dir / "w.h5").exists())


class Exports(EngineTest):
    def constant(self, value):
        """Weights that add `value` for each of four lines, whatever is on them."""
        tables = np.zeros((61, 10), np.int16)
        tables[:, :9] = value
        write_weights(self.dir / "w.h5", "line: a2 h2", {"tables": tables})
        return "w.h5"

    def test_nested_tables_lose_only_rounding(self):
        for engine, extras, rounding in (("edax", "", 0.55), ("zebra", "", 0.05),
                                         ("egaroucid", "discs", 0.7)):
            random_weights(self.dir / "w.h5", "coefficients", extras=extras)
            report = self.export("w.h5", engine)
            self.assertEqual((report["method"], report["clamped"]), ("converted", 0))
            errors = np.subtract(*(static_scores(self, w, POSITIONS) for w in ("out", "w.h5")))
            self.assertLessEqual(abs(errors).max(), rounding)
            self.assertAlmostEqual(report["mae"], abs(errors).mean(), delta=0.06)

    def test_edax_converts_to_egaroucid(self):
        data = edax_file()[:28] + (np.frombuffer(edax_file(), "<i2", offset=28) // 4).tobytes()
        report = self.export(self.write(data), "egaroucid")
        self.assertEqual((report["method"], report["max_error"]), ("converted", 1))
        self.assertLess(report["mae"], 0.15)

    def test_distillation_repeats_on_any_threads_and_gains_with_games(self):
        random_weights(self.dir / "w.h5", "coefficients", extras="discs")
        brief = self.export("w.h5", "zebra", "--games", 100, "--threads", 1)
        first = self.exported()
        self.assertEqual(self.export("w.h5", "zebra", "--games", 100, "--threads", 2), brief)
        self.assertTrue(self.exported() == first)
        longer = self.export("w.h5", "zebra", "--games", 2000)
        self.assertEqual(longer["method"], "distilled")
        self.assertLess(longer["mae"], 0.9 * brief["mae"])

    def test_a_network_is_distilled(self):
        random_weights(self.dir / "w.h5", "network")
        done = self.run_program("export", "w.h5", "--to", "edax", "--out", "out", "--games", 200)
        self.assertIn("Distilling", done.stderr)
        self.assertIn("Error against the source", done.stdout)
        self.assertGreater(len(set(static_scores(self, "out", POSITIONS))), 3)

    def test_clamped_weights_are_counted(self):
        tables = np.zeros((61, 4), np.int16)
        tables[30, 3] = 9000
        write_weights(self.dir / "w.h5", "corner: a1", {"tables": tables})
        self.assertEqual(self.export("w.h5", "zebra")["clamped"], 1)
        self.assertEqual(self.export("w.h5", "edax")["clamped"], 0)

    def test_a_sum_that_overflows_in_zebra_is_refused(self):
        self.export(self.constant(7249), "zebra")
        before = self.exported()
        self.refused("would overflow in Zebra", "export", self.constant(-7250), "--to", "zebra",
                     "--out", "out")
        self.assertEqual(self.exported(), before)
        self.assertEqual(sorted(path.name for path in self.dir.iterdir()), ["out", "w.h5"])

    def test_bad_usage(self):
        source = self.constant(1)
        (self.dir / "best.h5").symlink_to(source)
        for cause, *args in (("--to is missing", "export", source, "--out", "out"),
                             ("--out is missing", "export", source, "--to", "c"),
                             ("cannot export to", "export", source, "--to", "x", "--out", "out"),
                             ("is an input", "export", ".", "--to", "c", "--out", source),
                             ("is an input", "import", source, "--out", "./w.h5")):
            self.refused(cause, *args, status=2)


FAKE_EGAROUCID = """#!{python}
import json, subprocess, sys
flag = dict(zip(sys.argv, sys.argv[1:]))
lines = subprocess.check_output([{program!r}, "analyze", flag["-solve"], "--depth", "1", "--json",
                                 "--weights", flag["-eval"]]).splitlines()
for number, line in enumerate(lines):
    print(f"| 1| 1@100%| a1| {{json.loads(line)['score'] + (number < {wrong}):+.0f}}|")
"""


class CheckScript(EngineTest):
    def test_it_counts_the_scores_that_differ(self):
        random_weights(self.dir / "w.h5", "tables", scoring="egaroucid")
        for wrong in 0, 3:
            engine = self.dir / "fake engine"
            engine.write_text(FAKE_EGAROUCID.format(python=sys.executable, program=PROGRAM,
                                                    wrong=wrong))
            engine.chmod(0o755)
            done = subprocess.run(
                [sys.executable, ROOT / "scripts" / "check_export.py", "egaroucid", engine, "w.h5",
                 "--positions", "20", "--flipforge", PROGRAM],
                cwd=self.dir, capture_output=True, text=True)
            self.assertIn(f"{20 - wrong} of 20 depth-1 scores are equal", done.stdout)
            self.assertEqual(done.returncode, 1 if wrong else 0)


if __name__ == "__main__":
    unittest.main()
