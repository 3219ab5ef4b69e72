"""The exported engine, built on this machine as the manual says."""
import shutil
import subprocess
import unittest

from exported_engine import STRICT, WEIGHTS, ExportedEngineTest
from harness import SANITIZED

# The weights and the book come from memory, and another thread stops a search without end.
CALLER = r"""#include "ffengine.h"
#include <atomic>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>
static std::string read(const char *path) {
    std::ifstream file(path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
}
int main() {
    const uint64_t mover = 0x810000000, opponent = 0x1008000000;
    ffeval_weights *weights;
    const std::string file = read("ffeval.ffw"), book = read("ffengine.ffb");
    if (ffeval_load(file.data(), file.size(), &weights) != FFEVAL_OK) return 1;
    ffengine_error error;
    const char *const wrong[] = {"--depth", "0", nullptr};
    if (!ffengine_new(weights, wrong, &error)) std::puts(error.message);
    ffengine *engine = ffengine_new(weights, nullptr, &error);
    ffengine_limits limits = {};
    limits.depth = 5;
    const ffengine_result found = ffengine_search(engine, mover, opponent, &limits);
    std::printf("%d %d %d\n", found.score, found.depth, found.line[0] == found.move);

    std::atomic<bool> done(false);
    std::thread stopper([&] { while (!done) ffengine_stop(engine); });
    limits.depth = FFENGINE_MAX_DEPTH;
    const int move = ffengine_search(engine, mover, opponent, &limits).move;
    done = true;
    stopper.join();
    std::printf("%d\n", int(ffeval_moves(mover, opponent) >> move & 1));

    if (!ffengine_load_book(engine, book.data(), book.size() - 1, &error)) std::puts(error.message);
    if (!ffengine_load_book(engine, book.data(), book.size(), &error)) return 2;
    std::printf("%d\n", int(ffengine_search(engine, mover, opponent, &limits).nodes));
    ffengine_free(engine);
    ffeval_free(weights);
}
"""

# A search that plays the square of its option, whether or not it may.
STUBBORN = r"""#include "ffengine.h"
#include <stdlib.h>
#include <string.h>
static void search(void *square, const ffengine_task *task, ffengine_result *result) {
    result->move = *(int *)square;
    result->score = task->weights ? FFEVAL_DISC : 0;
}
static int set_option(void *square, const char *name, const char *value) {
    if (strcmp(name, "square") == 0) *(int *)square = atoi(value);
    return strcmp(name, "square") == 0;
}
int main(int argc, char **argv) {
    int square = 0;
    ffengine_program program = {.search = search, .set_option = set_option, .context = &square};
    return ffengine_main(argc, argv, &program);
}
"""


@unittest.skipIf(SANITIZED, "the sources are the same from any build")
class Built(ExportedEngineTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        subprocess.run(["cc", "-O2", *STRICT, "-c", *cls.sources], cwd=cls.folder, check=True)
        cls.objects = sorted(cls.folder.glob("ff*.o"))

    def link(self, source, compiler="cc"):
        """The program lies beside the weights, and is run from elsewhere."""
        program = self.folder / source.rsplit("/")[-1].split(".")[0]
        self.build(compiler, "-O2", *STRICT, "-I.", source, *self.objects, "-lm", "-pthread", "-o",
                   program)
        return program

    def test_it_plays_as_flipforge_on_every_instruction_set(self):
        engine = self.link("main.o")
        self.check_plays_as_flipforge(engine)
        self.check_plays_as_flipforge(engine, env={"FLIPFORGE_ISA": "portable"})
        (self.dir / "link").symlink_to(engine)
        self.assertIn("book ", self.call("./link", stdin="hint 1\n"))

    def test_it_plays_as_flipforge_with_the_shipped_evaluator(self):
        self.run_program("export", "default", "--to", "runtime", "--out", ".")
        self.check_plays_as_flipforge(self.link("main.o"), "--weights=ffeval.ffw",
                                      weights="default")

    def test_its_flags_and_its_complaints(self):
        engine = self.link("main.o")
        self.assertIn("--vary DISCS", self.call(engine, "--help"))
        self.assertRegex(self.call(engine, "--book", "none", "--threads", 2, "--depth", 8,
                                   stdin="go\n"), "^nodestats [1-9]")
        for cause, words in [("unknown option", "--speed 3"), ("needs a value", "--depth"),
                             ("takes no value", "--ponder=yes"), ("from 1 to 64", "--depth 0"),
                             ("no parameter", "--option speed=1")]:
            self.assertIn(cause, self.call(engine, *words.split(), status=2))
        self.assertIn("not a flat weights", self.call(engine, "--weights", WEIGHTS, status=1))
        self.assertIn("not a flat book", self.call(engine, "--book", WEIGHTS, status=1))
        self.assertIn("beside the program", self.call(shutil.copy(engine, self.dir), status=1))

    def test_the_example_that_calls_the_search_plays_the_engines_game(self):
        lines = self.call(self.link("examples/call_search.c"), self.folder / "ffeval.ffw",
                          "--depth", 3).splitlines()
        answers = self.run_program("engine", "--weights", WEIGHTS, "--depth", 3,
                                   stdin="genmove b\ngenmove w\n" * 60).stdout.lower().split()
        self.assertEqual([line[:2] for line in lines], [word for word in answers if len(word) == 2])

    def test_a_cpp_program_calls_the_search_with_files_from_memory(self):
        self.need("c++")
        (self.folder / "caller.cpp").write_text(CALLER)
        bad_flag, found, legal, bad_book, book_nodes = self.build(
            self.link("caller.cpp", "c++")).splitlines()
        ours = self.json("analyze", "--weights", WEIGHTS, "--depth", 5,
                         stdin="-" * 27 + "OX------XO" + "-" * 27 + " X")
        self.assertIn("--depth must be", bad_flag)
        self.assertIn("damaged", bad_book)
        self.assertEqual(found, f"{round(ours['score'] * 128)} 5 1")
        self.assertEqual((legal, book_nodes), ("1", "0"))

    def test_the_example_of_ones_own_search_plays_in_the_arena(self):
        own = self.link("examples/own_search.c")
        result = self.json("match", f"nboard:'{own}' --ponder --vary 1,depth=2",
                           f"gtp:'{own}' --nodes 2000,clock=500",
                           "--pairs", 2, "--threads", 1, "--max-faults", 0)
        self.assertEqual(result["games"], 4)
        script = "nboard 2\nset depth 3\nmove f5\nmove d6\nmove c3\nhint 9\n"
        theirs = self.call(own, "--book", "none", stdin=script)
        ours = self.run_program("engine", "--weights", WEIGHTS, stdin=script).stdout
        self.assertIn("set myname alpha-beta\n", theirs)

        def hints(output):
            rows = [line.split() for line in output.splitlines() if line.startswith("search")]
            return sorted((row[1][:2], *row[2:]) for row in rows)

        self.assertTrue(hints(ours))
        self.assertEqual(hints(theirs), hints(ours))

    def test_ones_own_search_gets_its_options_and_is_held_to_the_rules(self):
        (self.folder / "stubborn.c").write_text(STUBBORN)
        own = shutil.copy(self.link("stubborn.c"), self.dir)  # away from the weights and the book
        self.assertIn("=== F5/0.00", self.call(own, "--option", "square=37", stdin="go\n"))
        self.assertEqual(self.call(own, stdin="set_option square 19\nset_option x 1\ngenmove b\n")
                         .split("\n\n")[::2], ["= ", "= D3"])
        self.assertIn("chose square 0", self.call(own, stdin="go\n", status=1))
        self.assertIn("has no --threads", self.call(own, "--threads", 2, status=2))


@unittest.skipIf(SANITIZED, "the sources are the same from any build")
class WithCMake(ExportedEngineTest):
    def test_its_cmake_file_puts_the_weights_and_the_book_beside_the_program(self):
        self.call("cmake", "-G", "Ninja", "-S", self.folder, "-B", "build",
                  "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_FLAGS=-DFFEVAL_ONE_FILE")
        self.call("cmake", "--build", "build", "--target", "all", "call_search", "own_search")
        self.assertIn("(portable)", self.call("build/engine", "--version"))
        self.check_plays_as_flipforge("build/engine")


if __name__ == "__main__":
    unittest.main()
