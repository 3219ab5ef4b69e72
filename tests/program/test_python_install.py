"""Installing the Python package: from a wheel, as editable, and from an sdist.

Building the sdist compiles everything anew, so it runs only if FLIPFORGE_TEST_SDIST is set.
"""
import importlib.util
import os
import shutil
import subprocess
import sys
import tarfile
import unittest
import venv

from harness import ROOT, SANITIZED, ProgramTest
from python_support import BUILD, SOURCE, wheel_backend


@unittest.skipIf(SANITIZED, "a sanitized library loads only into sanitized programs")
@unittest.skipUnless(importlib.util.find_spec("pip"), "pip is not installed")
class Install(ProgramTest):
    def call(self, program, *arguments):
        return subprocess.check_output([self.dir / "venv" / "bin" / program, *map(str, arguments)],
                                       cwd=self.dir, text=True, input="")

    def install(self, *arguments):
        venv.create(self.dir / "venv", system_site_packages=True, symlinks=True)
        self.call("python", "-m", "pip", "--isolated", "--disable-pip-version-check", "install",
                  "-q", "--no-index", "--no-deps", "--no-cache-dir", "--no-compile", *arguments)

    def check_package(self):
        """Returns the file that it is imported from."""
        file, torch, libraries = self.call("python", "-c", """
import flipforge, pathlib, sys
flipforge.Weights("0.1.0")
print(flipforge.__file__, "torch" in sys.modules, sep="\\n")
print("libmpi" in pathlib.Path("/proc/self/maps").read_text())""").splitlines()
        self.assertEqual((torch, libraries), ("False", "False"))
        self.assertEqual(self.call("flipforge", "--version"),
                         f"flipforge {wheel_backend.VERSION}\n")
        return file

    def check_learning(self):
        self.call("flipforge", "learn", "run", "--model", "tiny", "--rounds", 1, "--games", 50,
                  "--threads", 1)
        self.assertIn("Elo", self.call("flipforge", "match", "run", "default", "--pairs", 2,
                                       "--depth", 1))
        self.call("flipforge", "export", "run", "--to", "npz", "--out", "run.npz")
        self.assertTrue((self.dir / "run.npz").exists())

    def test_the_wheel_is_enough_to_learn_match_and_export(self):
        self.install(ROOT, "--config-settings", f"build={BUILD}")
        self.assertIn("venv", self.check_package())
        self.check_learning()

    def test_an_editable_install_uses_the_checkout(self):
        self.install("-e", ROOT, "--config-settings", f"build={BUILD}")
        self.assertEqual(self.check_package(), str(SOURCE / "flipforge" / "__init__.py"))

    def unpacked_sdist(self):
        with tarfile.open(self.dir / wheel_backend.build_sdist(self.dir)) as archive:
            archive.extractall(self.dir)
        return self.dir / wheel_backend.NAME

    @unittest.skipUnless((ROOT / ".git").exists() and shutil.which("git"), "this is no checkout")
    def test_the_sdist_has_every_folder_of_the_checkout(self):
        tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
        folders = {path.split("/")[0] for path in tracked if "/" in path and path[0] != "."}
        self.assertLessEqual(folders, set(wheel_backend.source_names()))

    @unittest.skipUnless(os.environ.get("FLIPFORGE_TEST_SDIST"), "FLIPFORGE_TEST_SDIST is not set")
    def test_an_sdist_builds_outside_git(self):
        made_outside = self.dir / "again"
        made_outside.mkdir()
        subprocess.run([sys.executable, "-c", "import sys, wheel_backend; "
                        "wheel_backend.build_sdist(sys.argv[1])", made_outside],
                       cwd=self.unpacked_sdist() / "bindings" / "python", check=True)
        self.install(*made_outside.iterdir())
        self.check_package()
        self.check_learning()


if __name__ == "__main__":
    unittest.main()
