"""The exported engine on Windows and ARM Linux, through emulators, and linked for macOS.
Speed is not the point here, so each is built in the way that compiles soonest."""
import os
import re
import unittest
from pathlib import Path

from exported_engine import STRICT, WEIGHTS, ExportedEngineTest
from harness import PROGRAM, SANITIZED

MINGW = "x86_64-w64-mingw32-gcc"
# Wine takes long to make its folder, so that is kept from one run to the next.
WINE = {"WINEPREFIX": str(Path(PROGRAM).resolve().parent / "wine"), "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
ZIG = os.environ.get("ZIG", "zig")
MACH_O_MAGIC = bytes.fromhex("cffaedfe")
MACH_O_PROCESSORS = {"x86_64": bytes.fromhex("07000001"), "aarch64": bytes.fromhex("0c000001")}


@unittest.skipIf(SANITIZED, "the sources are the same from any build")
class Platforms(ExportedEngineTest):
    def test_windows_plays_as_flipforge_and_plays_a_match(self):
        self.need(MINGW, "wine")
        self.build(MINGW, "-Os", *STRICT, *self.sources, "-lm", "-pthread", "-static", "-o",
                   "engine.exe")
        engine = self.folder / "engine.exe"
        self.addCleanup(self.call, "wineserver", "--wait", env=WINE)
        version = self.call("wine", engine, "--version", env=WINE)
        self.assertEqual("portable" in version, "avx2" not in Path("/proc/cpuinfo").read_text())
        self.check_plays_as_flipforge("wine", engine, env=WINE)
        result = self.json("match", f"nboard:wine '{engine}' --ponder --threads 2,depth=7",
                           f"gtp:wine '{engine}' --depth 2 --vary 1", f"{WEIGHTS},depth=2",
                           "--pairs", 1, "--threads", 1, "--max-faults", 0, env=WINE)
        self.assertEqual(result["games"], 6)

    def test_windows_never_asks_its_stack_for_aligned_avx(self):
        """Debian's MinGW avoids such moves by itself and others do not, so they are put back."""
        self.need(MINGW)
        for flags in ["ffeval_avx512.c"], ["ffengine.c", "-march=haswell"]:
            self.build(MINGW, *flags, "-S", "-o", self.dir / "made.s")
            text = (self.dir / "made.s").read_text()
            text = re.sub(r"(?m)^\tvmovdqu(32|64|)\t", r"\tvmovdqa\1\t", text)
            (self.dir / "made.s").write_text(text.replace("\tvmovup", "\tvmovap"))
            self.assertRegex(text, r"vmovdqa.*%[yz]mm")
            self.call(MINGW, "-c", "made.s")
            code = self.call("x86_64-w64-mingw32-objdump", "-d", "made.o")
            self.assertEqual(re.findall(r"vmov(?:dqa|ap).*", code), [])

    def test_arm_linux_plays_as_flipforge(self):
        self.need("aarch64-linux-gnu-gcc", "qemu-aarch64")
        self.build("aarch64-linux-gnu-gcc", "-Os", *STRICT, *self.sources, "-lm", "-pthread",
                   "-static", "-o", "arm")
        self.check_plays_as_flipforge("qemu-aarch64", self.folder / "arm")
        self.assertIn("===", self.call("qemu-aarch64", self.folder / "arm", "--threads", 2,
                                       "--book", "none", "--depth", 8, stdin="go\n"))

    def test_the_engine_and_the_runtime_link_for_macos(self):
        self.need(ZIG)
        self.run_program("export", WEIGHTS, "--to", "runtime", "--out", ".")
        for processor, code in MACH_O_PROCESSORS.items():
            zig = [ZIG, "cc", "-target", f"{processor}-macos", "-O0", "-g0",
                   "-fno-sanitize=undefined", *STRICT]
            objects = {name: self.dir / f"{name}.o" for name in self.sources}
            for name, made in objects.items():
                self.build(*zig, "-c", name, "-o", made)
            self.call(*zig, *objects.values(), "-lm", "-pthread", "-o", "engine")
            evaluator = [made for name, made in objects.items() if name.startswith("ffeval")]
            self.call(*zig, "example.c", *evaluator, "-lm", "-o", "example")
            for program in "engine", "example":
                self.assertEqual((self.dir / program).read_bytes()[:8], MACH_O_MAGIC + code)


if __name__ == "__main__":
    unittest.main()
