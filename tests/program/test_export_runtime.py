"""The exported runtime gives our scores, and its flat file is read wherever weights are."""
import gzip
import os
import random
import re
import shutil
import struct
import subprocess
import unittest
import zlib

import h5py
import numpy as np
from harness import ROOT, SANITIZED, ProgramTest
from weights_support import (RICH_MODELS, Position, random_game, random_weights, rich_weights,
                             static_scores)

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
RNG = random.Random(7)
GAMES = [position for _ in range(3) for position, _ in random_game(RNG)]
PASS = Position("XO" + "-" * 62, "O")
END = Position("XX" + "-" * 62, "O")
POSITIONS = [*GAMES, PASS, END]
BOARDS = "".join(f"{position}\n" for position in POSITIONS)

TWO_EVALUATORS = """#include "first.h"
#include "second.h"
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
int main() {
    std::ifstream file("second.ffw", std::ios::binary);
    const std::string odd = "." + std::string(std::istreambuf_iterator<char>(file), {});
    first_weights *one;
    second_weights *two;
    if (first_open("first.ffw", &one) != FIRST_OK) return 1;
    if (second_load(odd.data() + 1, odd.size() - 1, &two) != SECOND_OK) return 2;
    std::printf("%d %d", first_score(one, 0x810000000, 0x1008000000),
                second_score(two, 0x810000000, 0x1008000000));
}
"""


def sealed(data):
    """With its checksum made right."""
    return data[:12] + struct.pack("<I", zlib.crc32(data[16:])) + data[16:]


def bad_files(good):
    def changed(at, new):
        return good[:at] + new + good[at + len(new):]

    yield "damaged", good[:-1]
    yield "damaged", good[:20]
    yield "damaged", good + b"\0"
    yield "damaged", changed(len(good) // 2, bytes([good[len(good) // 2] ^ 1]))
    yield "damaged", sealed(changed(28, b"\xff\xff\xff\xff"))  # the count of arrays
    yield "damaged", sealed(changed(32 + 20, b"\1\0\0\0"))  # the first one's shape
    yield "damaged", sealed(changed(32 + 32, b"\xff" * 8))  # and its offset
    yield "newer", changed(8, b"\2")
    yield "newer", sealed(good.replace(b"\nfrontier\n", b"\nfortress\n"))


class RuntimeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        rich_weights(self.dir / "w.h5", **RICH_MODELS[0])

    def export(self, weights="w.h5", *flags):
        return self.json("export", weights, "--to", "runtime", "--out", ".", *flags)

    def hash_of(self, name):
        return self.json("weights", "info", name)["hash"]

    def shell(self, *command, stdin="", status=0):
        if not shutil.which(command[0]) and "/" not in command[0]:
            self.skipTest(f"{command[0]} is not installed")
        done = subprocess.run(command, cwd=self.dir, input=stdin, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return (done.stderr if status else done.stdout)


class FlatFile(RuntimeTest):
    def test_every_kind_of_weights_comes_back(self):
        for kind, scoring in (None, None), ("coefficients", "plain"), ("tables", "edax"):
            if kind:
                random_weights(self.dir / "w.h5", kind, scoring)
            with h5py.File(self.dir / "w.h5", "r+") as file:
                file["calibration"] = np.float32([1.5, -2])
            self.assertEqual(self.export()["bytes"], (self.dir / "ffeval.ffw").stat().st_size)
            (self.dir / "w.gz").write_bytes(gzip.compress((self.dir / "ffeval.ffw").read_bytes()))
            hashes = {self.hash_of(name) for name in ("w.h5", "w.gz", "ffeval.ffw")}
            self.assertEqual(len(hashes), 1)
            self.assertIn(np.float32([1.5, -2]).tobytes(), (self.dir / "ffeval.ffw").read_bytes())
            self.run_program("export", "w.gz", "--to", "runtime", "--out", "again")
            self.assertEqual((self.dir / "again/ffeval.ffw").read_bytes(),
                             (self.dir / "ffeval.ffw").read_bytes())

    def test_the_manuals_loader_reads_it(self):
        self.export()
        manual = (ROOT / "docs" / "format-flat.md").read_text()
        names = {}
        exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
        text, _, arrays = names["load"](self.dir / "ffeval.ffw")
        self.assertIn("sum 48\nproducts\n", text)
        with h5py.File(self.dir / "w.h5") as file:
            self.assertEqual(set(arrays), set(file))
            for name, values in arrays.items():
                np.testing.assert_array_equal(values.squeeze(), file[name][...], strict=True)

    def test_bad_files_are_named(self):
        self.export()
        for cause, data in bad_files((self.dir / "ffeval.ffw").read_bytes()):
            (self.dir / "bad.ffw").write_bytes(data)
            self.refused(f"'bad.ffw': it is {cause}", "weights", "info", "bad.ffw")

    def test_the_stored_sample_opens(self):
        stored = ROOT / "tests" / "stored" / "0.2.0" / "weights.ffw"
        self.assertEqual(self.hash_of(stored), "da87bb6a9de8a14c")
        self.assertEqual(static_scores(self, stored, [Position()]), [-1.1875])

    def test_mistaken_flags(self):
        self.export()
        for cause, words in [("not a name in C", "w.h5 --to runtime --out rt --prefix 2x"),
                             ("own names", "w.h5 --to runtime --out rt --prefix example"),
                             ("--prefix is for", "w.h5 --to npz --out rt --prefix x"),
                             ("name a folder", "w.h5 --to runtime --out w.h5"),
                             ("is an input", "ffeval.ffw --to runtime --out ."),
                             ("drop --max-size", "w.h5 --to edax --out rt --max-size 1M"),
                             ("--book is for", "w.h5 --to runtime --out rt --book b.h5"),
                             ("--max-size is", "w.h5 --to npz --out rt --max-size 1K")]:
            self.refused(cause, "export", *words.split(), status=2)
            self.assertFalse((self.dir / "rt").exists())


class Overwriting(RuntimeTest):
    def files(self):
        return {path: path.read_bytes() for path in self.dir.rglob("*") if path.is_file()}

    def test_nothing_of_the_users_is_replaced_or_waited_for(self):
        endless = ["--games", 10 ** 10]  # so the refusal comes before any distilling
        for name, words in [("other.h5", "--to npz --out other.h5"),
                            ("eval.dat", "--to edax --out eval.dat"),
                            ("eval.c", "--to runtime --out . --prefix eval --max-size 64K"),
                            ("eval.ffw", "--to runtime --out . --prefix eval"),
                            ("main.c", "--to engine --out ."),
                            ("CMakeLists.txt", "--to engine --out .")]:
            (self.dir / name).write_text("mine")
            before = self.files()
            self.refused(f"{name}' exists", "export", "w.h5", *words.split(), *endless, status=2)
            self.assertEqual(self.files(), before)
            (self.dir / name).unlink()

    def test_force_replaces_all_but_an_input(self):
        (self.dir / "ffeval.c").write_text("mine")
        self.export("w.h5", "--force")
        self.assertIn("Generated by flipforge", (self.dir / "ffeval.c").read_text())
        (self.dir / "run").mkdir()
        shutil.copy(self.dir / "w.h5", self.dir / "run/best.h5")
        for weights, out in ("w.h5", "./w.h5"), ("run", "run/best.h5"):
            self.refused("is an input", "export", weights, "--to", "npz", "--out", out, "--force",
                         status=2)

    def test_earlier_exports_are_replaced_without_a_flag(self):
        try:
            os.setxattr(self.dir / "w.h5", "user.probe", b"1")
        except OSError:
            self.skipTest("this file system has no extended attributes")
        for form in ["engine", "runtime", "npz", "c"] * 2:
            self.run_program("export", "w.h5", "--to", form, "--out", form)
        source = self.dir / "engine/main.c"
        source.write_text(source.read_text().split("\n", 1)[1])
        self.refused("main.c' exists", "export", "w.h5", "--to", "engine", "--out", "engine",
                     status=2)


class MaxSize(RuntimeTest):
    def test_an_absurd_size_is_refused_with_the_least_that_works(self):
        for form in "runtime", "npz", "c":
            words = ["export", "0.1.0", "--to", form, "--out", form, "--games", 100, "--threads", 1]
            refusal = self.run_program(*words, "--max-size", 900, status=2).stderr
            self.assertIn("900K", refusal)
            self.assertFalse((self.dir / form).exists())
            least = int(re.search(r"needs (\d+)K", refusal)[1])
            self.refused(f"needs {least}K", *words, "--max-size", f"{least - 1}K", status=2)
        self.assertLessEqual(self.json(*words, "--max-size", f"{least}K")["bytes"], least * 1024)

    def test_weights_that_fit_stay_as_they_are(self):
        size = self.export()["bytes"]
        self.assertEqual(self.export("w.h5", "--max-size", f"{size // 1024 + 1}K")["method"],
                         "exact")

    def test_larger_ones_are_distilled_until_the_file_fits(self):
        report = self.export("0.1.0", "--games", 300, "--max-size", "64K", "--threads", 1)
        self.assertEqual(report["method"], "distilled")
        self.assertLessEqual((self.dir / "ffeval.ffw").stat().st_size, 64 * 1024)
        self.assertLess(report["mae"], 15)


@unittest.skipIf(SANITIZED, "the sources are the same from any build")
class Sources(RuntimeTest):
    def check_example(self, weights, *command):
        scores = self.shell(*command, stdin=BOARDS).split()
        self.assertEqual(list(map(float, scores)), static_scores(self, weights, POSITIONS))

    def check_engine(self, compiler, *flags):
        self.export()
        self.shell(compiler, *flags, *STRICT, "-c", *sorted(self.dir.glob("*.c")), "-I.",
                   ROOT / "examples" / "alpha_beta.c")
        for name in "example", "alpha_beta":
            self.shell(compiler, f"{name}.o", *self.dir.glob("ffeval*.o"), "-lm", "-o", name)
        self.check_example("w.h5", "./example")
        ours = self.json_lines("analyze", "--weights", "w.h5", "--depth", 3, "--exact", 0,
                               stdin=BOARDS)
        theirs = self.shell("./alpha_beta", "ffeval.ffw", "3", stdin=BOARDS).split()[1::2]
        self.assertEqual([round(128 * float(score)) for score in theirs],
                         [round(128 * line["score"]) for line in ours])

    def test_gcc(self):
        self.check_engine("gcc", "-std=c99")
        for cause, data in [*bad_files((self.dir / "ffeval.ffw").read_bytes()), ("not a", b"")]:
            (self.dir / "bad.ffw").write_bytes(data)
            self.assertIn(cause, self.shell("./example", "bad.ffw", status=1))
        self.assertIn("line 2", self.shell("./example", stdin=f"{PASS}\nXO- X\n", status=1))
        for kind, scoring in ("coefficients", "plain"), ("tables", "zebra"):
            random_weights(self.dir / "w.h5", kind, scoring)
            self.export()
            self.check_example("w.h5", "./example")

    def test_clang(self):
        self.check_engine("clang", "-std=c99")

    def test_arm(self):
        self.export()
        self.shell("aarch64-linux-gnu-gcc", "-std=c99", "-Os", *STRICT, "-static",
                   *sorted(self.dir.glob("*.c")), "-lm")
        self.check_example("w.h5", "qemu-aarch64", "./a.out")

    def test_two_evaluators_in_one_cpp_program(self):
        random_weights(self.dir / "other.h5", "network")
        self.export("w.h5", "--prefix", "first")
        self.export("other.h5", "--prefix", "second_")
        (self.dir / "main.cpp").write_text(TWO_EVALUATORS)
        self.shell("cc", "-DFIRST_ONE_FILE", "-DSECOND_ONE_FILE", "-c", "first.c", "second.c")
        self.shell("c++", "-std=c++11", *STRICT, "main.cpp", "first.o", "second.o")
        self.assertEqual([int(score) / 128 for score in self.shell("./a.out").split()],
                         [static_scores(self, name, [Position()])[0]
                          for name in ("w.h5", "other.h5")])


if __name__ == "__main__":
    unittest.main()
