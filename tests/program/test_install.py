"""The installed tree, used from elsewhere after it has been moved."""
import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import h5py

from harness import ROOT, SANITIZED, ProgramTest

BUILD = Path(os.environ.get("FLIPFORGE_BUILD", ROOT / "build"))
SHIPPED = sorted((ROOT / "weights").glob("*.h5"))


def output(*command, cwd=None, stdin="", **env):
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True,
                          cwd=cwd, env={**os.environ, **{k: str(v) for k, v in env.items()}})
    if done.returncode:
        raise AssertionError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@unittest.skipIf(SANITIZED, "a sanitized library loads only into sanitized programs")
class InstalledTree(ProgramTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        top = Path(scratch.name)
        output("cmake", "--install", BUILD, "--prefix", top / "first")
        cls.prefix = (top / "first").rename(top / "moved here")
        cls.program = cls.prefix / "bin" / "flipforge"
        (cls.library,) = cls.prefix.rglob("libflipforge.so")
        cls.examples = cls.prefix / "share/doc/flipforge/examples"
        output(cls.program, "learn", "run", "--rounds", 1, "--games", 200, cwd=top)
        cls.weights = top / "run" / "best.h5"

    def commands(self):
        listed = output(self.program, "--help").split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listed.splitlines()]

    def flags(self, command):
        return re.findall(r"^  (--[\w-]+)", output(self.program, command, "--help"), re.M)

    def check_play_out(self, program, *weights):
        lines = output(program, "f5d6c3", *weights, cwd=self.dir,
                       LD_LIBRARY_PATH=self.library.parent).splitlines()
        result = int(lines[-1].split()[1])
        exact = {float(line.split()[1]) for line in lines if line.endswith("exact")}
        self.assertEqual(exact, {result})

    def test_the_example_builds_with_pkg_config_as_c_and_cpp(self):
        flags = shlex.split(output("pkg-config", "--cflags", "--libs", "flipforge",
                                   PKG_CONFIG_PATH=self.library.parent / "pkgconfig"))
        output("cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror",
               self.examples / "play_out.c", *flags, "-o", self.dir / "play_out")
        self.check_play_out(self.dir / "play_out", self.weights)
        (self.dir / "version.cc").write_text(
            "#include <cstdio>\n#include <flipforge.h>\nint main() { puts(flipforge_version()); }")
        output("c++", "version.cc", *flags, "-o", "version", cwd=self.dir)
        self.assertEqual(
            "flipforge " + output(self.dir / "version", LD_LIBRARY_PATH=self.library.parent),
            output(self.program, "--version"))

    def test_the_example_builds_with_find_package(self):
        output("cmake", "-GNinja", "-S", self.examples, "-B", self.dir,
               f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output("cmake", "--build", self.dir)
        self.check_play_out(self.dir / "play_out", self.weights)

    def test_the_python_example_scores_as_the_program_does(self):
        self.run_program("selfplay", "--out", "data", "--games", 5, "--depth", 1, "--exact", 6)
        (shard,) = (self.dir / "data").glob("*.h5")
        words = output(sys.executable, self.examples / "score_shard.py", shard, self.weights,
                       LD_LIBRARY_PATH=self.library.parent).split()
        with h5py.File(shard) as file:
            rows = list(zip(*(file["positions"][name][:].tolist()
                              for name in ("mover", "opponent", "label"))))
        boards = "".join("".join("X" if mover >> i & 1 else "O" if opponent >> i & 1 else "-"
                                 for i in range(64)) + " X\n" for mover, opponent, _ in rows)
        scores = self.json_lines("analyze", "--weights", self.weights, "--depth", 0, stdin=boards)
        errors = [abs(found["score"] - row[2]) for found, row in zip(scores, rows, strict=True)]
        self.assertEqual(int(words[1]), len(rows))
        self.assertAlmostEqual(float(words[3]), sum(errors) / len(errors), delta=0.01)

    @unittest.skipUnless(SHIPPED, "no evaluator is shipped")
    def test_program_and_library_find_the_installed_weights(self):
        folder = self.prefix / "share/flipforge/weights"
        self.assertEqual(sorted(path.name for path in folder.glob("*.h5")),
                         [path.name for path in SHIPPED])
        # A name that only the installed tree has, so that the checkout cannot answer for it.
        shutil.copy(self.weights, folder / "installed.h5")
        self.addCleanup(os.remove, folder / "installed.h5")
        output("cc", self.examples / "play_out.c", f"-I{self.prefix}/include", self.library,
               "-o", self.dir / "play_out")
        (self.dir / "link").symlink_to(self.program)
        for name in [], ["installed"]:
            self.check_play_out(self.dir / "play_out", *name)
            self.assertIn('"move"', output(
                self.dir / "link", "analyze", "--depth", 1, "--json",
                *(f"--weights={word}" for word in name), stdin="f5\n", cwd=self.dir))

    def test_the_manuals_links_and_the_files_that_it_names_are_there(self):
        top = self.examples.parent
        for page in [*top.glob("*.md"), *top.glob("docs/*.md")]:
            text = page.read_text()
            for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
                name, _, anchor = link.partition("#")
                target = page.parent / name if name else page
                with self.subTest(page=page.name, link=link):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_in(target))
            for name in re.findall(r"\b(?:weights|models|scripts|examples)/[\w./-]*\w", text):
                # The scripts without an ending build and test a checkout.
                if (ROOT / name).is_file() and Path(name).suffix:
                    self.assertTrue((top / name).exists(), f"{page.name} names {name}")

    def test_the_benchmarks_run_from_there(self):
        found = output(sys.executable, self.examples.parent / "scripts/benchmark.py", "perft",
                       "--perft-depth", 4, "--repeats", 1, cwd=self.dir,
                       PATH=f"{self.program.parent}:{os.environ['PATH']}")
        self.assertIn("perft 4, ours", found)

    def test_the_library_exports_the_header_and_needs_no_blas_or_mpi(self):
        header = (self.prefix / "include/flipforge.h").read_text()
        exported = output("nm", "-D", "--defined-only", "-j", self.library).split()
        self.assertEqual(set(exported), set(re.findall(r"\b(flipforge_\w+)\(", header)))
        needed = " ".join(re.findall(r"NEEDED.*", output("readelf", "-d", self.library)))
        self.assertIn("libhdf5", needed)
        self.assertNotRegex(needed, "blas|libmpi|popt")

    def test_the_man_page_has_every_command_and_flag(self):
        path = self.prefix / "share/man/man1/flipforge.1.gz"
        page = gzip.decompress(path.read_bytes()).decode().replace("\\-", "-")
        sections = dict(re.findall(r'\.SS "flipforge ([^"]+)"(.*?)(?=\n\.S[SH])', page, re.S))
        for command in self.commands():
            for flag in set(self.flags(command)) - {"--help"}:
                self.assertIn(f"\\&{flag}", sections[command])
        self.assertIn("--out", sections["data import"])
        if shutil.which("groff"):
            checked = subprocess.run(["groff", "-man", "-ww", "-z", "-Tutf8", "-k"],
                                     input=gzip.decompress(path.read_bytes()), capture_output=True)
            self.assertEqual(checked.stderr, b"")

    def complete(self, *words):
        script = ('source "$1"; COMP_WORDS=("${@:2}"); COMP_CWORD=$(($# - 2)); _flipforge; '
                  'echo "${COMPREPLY[@]}"')
        return output("bash", "-c", script, "bash",
                      self.prefix / "share/bash-completion/completions/flipforge",
                      "flipforge", *words).split()

    def test_completion_offers_commands_and_their_flags(self):
        self.assertEqual(self.complete(""), self.commands())
        self.assertEqual(self.complete("learn", "runs/x", "--"), self.flags("learn"))
        self.assertEqual(self.complete("data", "che"), ["check"])
        self.assertIn("--out", self.complete("data", "import", "--o"))
        self.assertEqual(sorted(self.complete("export", "--to", "e")),
                         ["edax", "egaroucid", "engine"])
        self.assertEqual(self.complete("learn", ""), [])
        self.assertEqual(self.complete("learn", "$(x)", "'", "]"), [])

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "needs dpkg-dev")
    def test_the_deb_holds_the_tree_and_names_its_dependencies(self):
        output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.dir)
        (deb,) = self.dir.glob("flipforge_*.deb")
        self.assertRegex(output("dpkg-deb", "--field", deb, "Depends"), "libhdf5.*libpopt")
        output("dpkg-deb", "--extract", deb, self.dir / "root")
        trees = [{path.relative_to(top) for path in top.rglob("*")}
                 for top in (self.prefix, self.dir / "root/usr")]
        self.assertEqual(*trees)


if __name__ == "__main__":
    unittest.main()
