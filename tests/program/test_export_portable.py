"""The C header, the npz and the ONNX model give our scores, and the manual's examples run."""
import os
import random
import re
import shutil
import subprocess
import sys
import unittest

import numpy as np
from harness import ROOT, ProgramTest
from weights_support import RICH_MODELS, random_game, random_weights, rich_weights, static_scores

C_EXAMPLE, ONNX_EXAMPLE = re.findall(
    r"```\w+\n(.*?)```", (ROOT / "docs" / "export.md").read_text(), re.DOTALL)

C_DRIVER = """#include "weights.h"
#include "weights.h"
#include <stdio.h>
int main(void) {
    unsigned long long mover, opponent;
    while (scanf("%llu %llu", &mover, &opponent) == 2)
        printf("%d\\n", ffeval_score(mover, opponent));
    return 0;
}
"""
ONNX_DRIVER = 'print(*session.run(None, {"board": np.load("boards.npy")})[0].tolist())'

# Wild weights reach every clamp and wrap.
KINDS = [("coefficients", {}), ("coefficients", {"wild": True}),
         ("tables", {"scoring": "edax", "extras": ""}),
         ("tables", {"scoring": "egaroucid", "extras": "discs"}),
         ("tables", {"scoring": "zebra", "wild": True, "extras": "mobility"}),
         ("network", {"width": 32}), ("network", {"width": 64, "wild": True})]

RNG = random.Random(4)
POSITIONS = [position for _ in range(4) for position, _ in random_game(RNG)]
DIGITS = np.array([[2 if disc == "-" else int(disc != p.mover) for disc in p.discs]
                   for p in POSITIONS])


class PortableExports(ProgramTest):
    def exports(self, target, name):
        """Writes each kind of evaluator in turn, and yields our scores with it."""
        for kind, options in [(None, model) for model in RICH_MODELS] + KINDS:
            if kind:
                random_weights(self.dir / "w.h5", kind, **options)
            else:
                rich_weights(self.dir / "w.h5", **options)
            report = self.json("export", "w.h5", "--to", target, "--out", name)
            self.assertEqual((report["method"], report["bytes"]),
                             ("exact", (self.dir / name).stat().st_size))
            scores = static_scores(self, "w.h5", POSITIONS)
            self.assertGreater(len(set(scores)), 1 if options.get("wild") else 50)
            yield scores

    def output_of(self, *command, stdin=""):
        done = subprocess.run(command, cwd=self.dir, input=stdin, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.split()

    def check_header(self, compiler, source, standard):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        build = [compiler, standard, "-Wall", "-Wextra", "-pedantic", "-Werror", source, "-o", "t"]
        boards = "".join(f"{sum(1 << int(s) for s in np.flatnonzero(digits == side))}\n"
                         for digits in DIGITS for side in (0, 1))
        (self.dir / source).write_text(C_DRIVER)
        for scores in self.exports("c", "weights.h"):
            self.output_of(*build)
            self.assertEqual([int(s) / 128 for s in self.output_of("./t", stdin=boards)], scores)
        (self.dir / source).write_text(C_EXAMPLE)
        self.output_of(*build)
        self.assertEqual(self.output_of("./t"), [f"{scores[0]:.2f}", "discs"])

    def test_header_as_c(self):
        self.check_header("cc", "main.c", "-std=c99")

    def test_header_as_cpp(self):
        self.check_header("c++", "main.cpp", "-std=c++11")

    def test_npz(self):
        boards = "".join(f"{position}\n" for position in POSITIONS)
        for scores in self.exports("npz", "weights.npz"):
            theirs = self.output_of(sys.executable, ROOT / "examples" / "score_npz.py",
                                    "weights.npz", stdin=boards)
            self.assertEqual(list(map(float, theirs)), scores)

    def test_npz_of_a_first_version_model_keeps_its_arrays(self):
        random_weights(self.dir / "w.h5", "network")
        self.run_program("export", "w.h5", "--to", "npz", "--out", "w.npz")
        with np.load(self.dir / "w.npz") as arrays:
            self.assertEqual(arrays["version"], 1)
            self.assertEqual(" ".join(arrays), "format version model scoring place_values offsets "
                             "bias_offset discs_offset mobility_offset rows vectors bias direct "
                             "hidden hidden_bias out out_bias")

    def test_onnx(self):
        python = os.environ.get("FLIPFORGE_ONNX_PYTHON")
        probe = [sys.executable, "-c", "import onnxruntime"]
        if not python and subprocess.run(probe, capture_output=True).returncode:
            self.skipTest("onnxruntime is absent; set FLIPFORGE_ONNX_PYTHON to a Python with it")
        planes = np.stack([DIGITS == 0, DIGITS == 1], axis=1).reshape(-1, 2, 8, 8)
        np.save(self.dir / "boards.npy", planes.astype(np.float32))
        for scores in self.exports("onnx", "weights.onnx"):
            start, *theirs = self.output_of(python or sys.executable, "-c",
                                            ONNX_EXAMPLE + ONNX_DRIVER)
            self.assertEqual(list(map(float, theirs)), scores)
            self.assertEqual(np.float32(start), scores[0])


if __name__ == "__main__":
    unittest.main()
