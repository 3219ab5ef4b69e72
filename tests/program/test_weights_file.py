"""Our weights file: what it keeps, where it is found, and how damage is met."""
import gzip
import os
import random
import shutil
import subprocess
import unittest
import zipfile

import h5py
import numpy as np
from harness import PROGRAM, ProgramTest
from weights_support import random_weights, write_weights


class WeightsFile(ProgramTest):
    def saved(self, kind="network", **options):
        """The name of a file that the program wrote."""
        random_weights(self.dir / "made.h5", kind, **options)
        with h5py.File(self.dir / "made.h5", "r+") as file:
            file["source"] = np.uint8([1, 2, 3])
            file.attrs["lineage"] = '{"parent": "é"}'
        self.hash = self.json("import", "made.h5", "--out", "w.h5", "--force")["hash"]
        return "w.h5"

    def hash_of(self, name, **options):
        return self.json("weights", "info", name, **options)["hash"]

    def test_saving_keeps_everything_and_repeats_its_bytes(self):
        for kind, width in ("tables", 0), ("network", 64):
            self.assertEqual(self.hash_of(self.saved(kind, width=width)), self.hash)
            self.assertEqual(self.hash_of("made.h5"), self.hash)
            self.run_program("import", "w.h5", "--out", "copy.h5", "--force")
            self.assertEqual((self.dir / "copy.h5").read_bytes(), (self.dir / "w.h5").read_bytes())
            with h5py.File(self.dir / "made.h5") as made, h5py.File(self.dir / "w.h5") as saved:
                self.assertEqual({*made, "calibration"}, set(saved))
                self.assertEqual((made.attrs["version"], saved.attrs["version"]), (1, 2))
                for name in made:
                    np.testing.assert_array_equal(saved[name][...], made[name][...], strict=True)
                self.assertEqual(saved.attrs["lineage"].decode(), made.attrs["lineage"])

    def test_import_replaces_nothing_unasked_and_never_its_input(self):
        data = (self.dir / self.saved("coefficients", extras="")).read_bytes()
        (self.dir / "mine.h5").write_text("precious")
        (self.dir / "link.h5").symlink_to("w.h5")
        self.refused("--force", "import", "w.h5", "--out", "mine.h5", status=2)
        self.assertEqual((self.dir / "mine.h5").read_text(), "precious")
        for out in "w.h5", "./w.h5", "link.h5":
            self.refused("input", "import", "w.h5", "--out", out, "--force", status=2)
        self.run_program("import", "w.h5", "--out", "mine.h5", "--force")
        self.assertEqual((self.dir / "mine.h5").read_bytes(), data)

    def test_import_calibrates_edited_weights_anew(self):
        with h5py.File(self.dir / self.saved("coefficients", extras=""), "r+") as file:
            before = file["calibration"][:]
            file["coefficients"][:] *= 4
            del file.attrs["checksum"]
        self.run_program("import", "w.h5", "--out", "copy.h5")
        with h5py.File(self.dir / "copy.h5") as file:
            self.assertGreater(file["calibration"][2:10].sum(), 1.5 * before[2:10].sum())

    def test_unknown_parts_are_ignored(self):
        with h5py.File(self.dir / self.saved(), "r+") as file:
            file["notes"] = [1, 2]
            file.attrs["author"] = "me"
        self.assertEqual(self.hash_of("w.h5"), self.hash)

    def test_weights_in_archives(self):
        data = (self.dir / self.saved()).read_bytes()
        (self.dir / "w.h5.gz").write_bytes(gzip.compress(data))
        with zipfile.ZipFile(self.dir / "w.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("weights/README.txt", "My weights")
            archive.writestr("weights/best.h5", data)
        shutil.make_archive(self.dir / "w", "xztar", self.dir, "w.h5")
        for name in "w.h5.gz", "w.zip", "w.tar.xz":
            self.assertEqual(self.hash_of(name), self.hash)
        with zipfile.ZipFile(self.dir / "w.zip", "a") as archive:
            archive.writestr("weights/other.h5", data)
        self.refused("several files", "import", "w.zip", "--out", "copy.h5")

    def test_wrong_content_is_named(self):
        attributes = [("newer than", "version", 3), ("not a flipforge-weights", "format", "other"),
                      ("line 6", "layers", "forest"), ("unknown scoring", "scoring", "x"),
                      ("scoring is plain", "scoring", "edax"), ("line 1", "patterns", "a: z9"),
                      ("lineage", "lineage", "[]"), ("checksum", "checksum", 1)]
        arrays = [("vectors", "vectors", np.zeros((5, 32), "i1")),
                  ("hidden", "hidden", np.zeros((15, 32, 16), "i2")),
                  ("checksum", "out_bias", np.zeros(61, "i4")),
                  ("not finite", "calibration", [np.nan]),
                  ("at most 4096", "calibration", np.zeros(4097))]
        self.saved()
        for cause, name, value in attributes + arrays:
            shutil.copy(self.dir / "w.h5", self.dir / "bad.h5")
            with h5py.File(self.dir / "bad.h5", "r+") as file:
                place = file if name in file else file.attrs
                del place[name]
                place[name] = value
            self.refused(cause, "import", "bad.h5", "--out", "copy.h5")

    def test_wrong_content_of_version_1_is_named(self):
        write_weights(self.dir / "bad.h5", "a: a1", {"vectors": np.zeros((5, 48), "i1")})
        self.refused("32 or 64", "weights", "info", "bad.h5")
        with h5py.File(self.dir / "bad.h5", "r+") as file:
            file.attrs["model"] = "forest"
        self.refused("unknown model", "weights", "info", "bad.h5")

    def test_a_flipped_bit_or_a_cut_never_changes_the_weights(self):
        data = (self.dir / self.saved("coefficients", extras="")).read_bytes()
        rng = random.Random(1)
        refusals = 0
        # HDF5 1.10 leaks an object's header when its checksum fails.
        (self.dir / "leaks.txt").write_text("leak:libhdf5\n")
        env = {**os.environ, "LSAN_OPTIONS": "suppressions=leaks.txt"}
        for trial in range(60):
            at = rng.randrange(len(data))
            flipped = bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1:]
            (self.dir / "bad.h5").write_bytes(data[:at] + (flipped if trial % 6 else b""))
            done = subprocess.run([PROGRAM, "import", "bad.h5", "--out", "copy.h5", "--force"],
                                  cwd=self.dir, capture_output=True, text=True, env=env)
            if done.returncode:
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertIn("bad.h5", done.stderr)
                refusals += 1
            else:
                self.assertEqual((self.dir / "copy.h5").read_bytes(), data)
        self.assertGreater(refusals, 30)

    def test_run_folders_and_shipped_names(self):
        (self.dir / "run").mkdir()
        shipped = {"FLIPFORGE_WEIGHTS_DIR": str(self.dir / "run")}
        self.refused("has no best.h5", "import", "run", "--out", "copy.h5")
        self.refused("FLIPFORGE_WEIGHTS_DIR", "import", "default", "--out", "copy.h5", env=shipped)
        self.refused("no weights 'best'", "import", "best", "--out", "copy.h5", env=shipped)
        shutil.copy(self.dir / self.saved(), self.dir / "run" / "best.h5")
        for name in "run", "run/", "best", "best.h5":
            self.assertEqual(self.hash_of(name, env=shipped), self.hash)

    def test_shipped_weights_are_found_from_the_program(self):
        self.saved()
        for program, weights in ("a/bin", "a/share/flipforge/weights"), ("b/build", "b/weights"):
            for folder in program, weights:
                (self.dir / folder).mkdir(parents=True)
            shutil.copy(self.dir / "w.h5", self.dir / weights / "default.h5")
            output = subprocess.check_output(
                [shutil.copy(PROGRAM, self.dir / program), "weights", "info", "default"],
                cwd=self.dir, text=True)
            self.assertIn(self.hash, output)


if __name__ == "__main__":
    unittest.main()
