"""What the tests of the program share: running it, scratch folders and public data."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FLIPFORGE", str(ROOT / "build" / "flipforge"))
SHARED = Path(os.environ.get("FLIPFORGE_SHARED", ROOT.parent / "shared"))
SANITIZED = bool(os.environ.get("FLIPFORGE_SANITIZE"))

# Shared memory alone, and the flags that a container with few processors needs.
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
          "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
          "--mca", "btl_vader_single_copy_mechanism", "none")


def needs_mpi(test):
    built_in = shutil.which("ompi_info") and b"MPI_Init" in Path(PROGRAM).read_bytes()
    return unittest.skipUnless(built_in, "built without Open MPI")(test)


class ProgramTest(unittest.TestCase):
    """Each test runs in its own scratch folder, `self.dir`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def run_program(self, *args, status=0, stdin="", env=None):
        done = subprocess.run(
            [PROGRAM, *map(str, args)], input=stdin, capture_output=True, text=True,
            errors="replace", cwd=self.dir, env={**os.environ, **(env or {})}, timeout=500)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def json_lines(self, *args, **options):
        output = self.run_program(*args, "--json", **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    def json(self, *args, **options):
        (result,) = self.json_lines(*args, **options)
        return result

    def refused(self, cause, *args, status=1, **options):
        self.assertIn(cause, self.run_program(*args, status=status, **options).stderr)

    def shared(self, name):
        path = SHARED / "data" / name
        if not path.exists():
            self.skipTest(f"public data is absent: {name}")
        return path

    def haswell_blas(self):
        """The environment in which any AVX2 processor trains the same weights."""
        if "avx2" not in Path("/proc/cpuinfo").read_text():
            self.skipTest("OpenBLAS's Haswell kernel needs AVX2")
        if os.environ.get("OPENBLAS_CORETYPE", "Haswell") != "Haswell":
            self.skipTest("OPENBLAS_CORETYPE names another kernel")
        return {"OPENBLAS_CORETYPE": "Haswell"}
