"""The Python package as it is in the checkout, on the library and program of the build."""
import importlib
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, SANITIZED, ProgramTest

BUILD = Path(os.environ.get("FLIPFORGE_BUILD", ROOT / "build"))
SOURCE = ROOT / "bindings" / "python"
sys.path.append(str(SOURCE))
import wheel_backend  # noqa: E402

SMALL_MODEL = "corner: a1 b1 a2 b2\nedge: c1 d1 e1 f1\nmobility\nsum 16\ndense 16\n"


@unittest.skipIf(SANITIZED, "a sanitized library loads only into sanitized programs")
class PackageTest(ProgramTest):
    """`self.ff` is the package, and `self.top` a folder that the class's tests share."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        unittest.addModuleCleanup(scratch.cleanup)
        cls.top = Path(scratch.name)
        cls.site = cls.top / "site"
        for name, path in wheel_backend.native_files(BUILD.resolve()).items():
            (cls.site / name).parent.mkdir(parents=True, exist_ok=True)
            (cls.site / name).symlink_to(path)
        os.environ["FLIPFORGE_WEIGHTS_DIR"] = str(ROOT / "weights")
        os.environ["PYTHONPATH"] = f"{cls.site}{os.pathsep}{SOURCE}"
        sys.path.insert(0, str(cls.site))
        cls.ff = importlib.import_module("flipforge")

    def python(self, *arguments, env=None):
        return subprocess.check_output([sys.executable, *map(str, arguments)], cwd=self.dir,
                                       text=True, env={**os.environ, **(env or {})})
