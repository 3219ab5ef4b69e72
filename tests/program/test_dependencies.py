"""What the build makes of other systems' libraries, with empty files standing in for them."""
import re
import subprocess
import unittest

from harness import ROOT, SANITIZED, ProgramTest

PROJECT = f"""cmake_minimum_required(VERSION 3.22)
project(probe C)
include("{ROOT}/cmake/Dependencies.cmake")
get_target_property(headers BLAS::BLAS INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(library BLAS::BLAS INTERFACE_LINK_LIBRARIES)
message(STATUS "BLAS: ${{headers}} ${{library}}")
"""


@unittest.skipIf(SANITIZED, "the program is not run")
class Dependencies(ProgramTest):
    def configure(self, files):
        prefix = self.dir / "prefix"
        for name, text in files.items():
            (prefix / name).parent.mkdir(parents=True, exist_ok=True)
            (prefix / name).write_text(text)
        (self.dir / "CMakeLists.txt").write_text(PROJECT)
        command = ["cmake", "-G", "Ninja", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}"]
        if "include/hdf5.h" in files:
            command.append(f"-DHDF5_ROOT={prefix}")
        return subprocess.run(command, cwd=self.dir, capture_output=True, text=True)

    def test_fedoras_openblas_is_found_beside_another_blas(self):
        names = ["include/cblas.h", "include/openblas/cblas.h", "lib/libopenblas.so",
                 "lib/libopenblasp.so"]
        done = self.configure(dict.fromkeys(names, ""))
        self.assertRegex(done.stdout, r"BLAS: .*/prefix/include/openblas .*/libopenblasp.so")

    def test_hdf5_is_taken_from_the_version_that_the_manual_states(self):
        stated = re.search(r"HDF5\s(\d[\d.]+)", (ROOT / "docs" / "install.md").read_text())[1]
        for version, words in [("1.10.6", "unsuitable version"), (stated, "Build files have been"),
                               ("1.12.0", "use 1.12.1")]:
            done = self.configure({"include/hdf5.h": "", "lib/libhdf5.so": "",
                                   "include/H5pubconf.h": f'#define H5_VERSION "{version}"\n'})
            self.assertIn(words, " ".join((done.stdout + done.stderr).split()))


if __name__ == "__main__":
    unittest.main()
