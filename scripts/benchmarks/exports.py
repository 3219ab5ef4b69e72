"""Sections that measure what users take home: the C runtime, Python, WebAssembly, small files."""
import random
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Iterator

from . import figures, strength
from .context import ROOT, Context, Failure
from .figures import Figure

COMPILERS = ("gcc", "clang")
SIZES = ("64K", "256K", "1M", "4M")
ENGINE_DEPTH, ENGINE_BOARDS = 5, 100

# Each prints the nanoseconds for a board and the sum of the scores, from a second pass.
PYTHON_TIMER = """import sys, time, flipforge, numpy
weights = flipforge.Weights(sys.argv[1])
mover, opponent = numpy.fromfile(sys.argv[2], numpy.uint64).reshape(-1, 2).T.copy()
for _ in range(2):
    began = time.process_time()
    scores = weights.evaluate(mover, opponent)
    seconds = time.process_time() - began
print(1e9 * seconds / len(scores), scores.sum())
"""
C_TIMER = """#include <flipforge.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(int argc, char **argv) {
    size_t count = strtoul(argv[argc - 1], NULL, 10);
    uint64_t *movers = malloc(8 * count), *opponents = malloc(8 * count);
    double *scores = malloc(8 * count), seconds = 0, sum = 0;
    flipforge_weights *weights = flipforge_weights_open(argv[1], NULL);
    FILE *file = fopen(argv[2], "rb");
    for (size_t i = 0; i < count; i++)
        if (!fread(movers + i, 8, 1, file) || !fread(opponents + i, 8, 1, file)) return 1;
    for (int pass = 0; pass < 2; pass++) {
        clock_t began = clock();
        flipforge_evaluate_batch(weights, movers, opponents, count, scores);
        seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    }
    for (size_t i = 0; i < count; i++) sum += scores[i];
    printf("%f %.7f", 1e9 * seconds / count, sum);
}
"""
BATCH_TIMER = """import sys, time, flipforge
def epoch(batches):
    began = time.perf_counter()
    return sum(len(batch["rows"]) for batch in batches) / 1e6, time.perf_counter() - began
model, began = flipforge.Model("standard"), time.perf_counter()
held = flipforge.Batches(sys.argv[1], model=model)
reading = time.perf_counter() - began
millions, seconds = epoch(held)
_, streaming = epoch(flipforge.Batches(sys.argv[1], model=model, memory=50_000_000))
print([millions / seconds, millions / (reading + seconds), millions / streaming])
"""
NODE_TIMER = """import { readFileSync } from "node:fs";
import { load } from "./engine.mjs";
const engine = await load();
const words = new BigUint64Array(new Uint8Array(readFileSync(process.argv[2])).buffer);
const sides = [0, 1].map((side) => words.filter((_, at) => at % 2 === side));
let scores, used;
for (let pass = 0; pass < 2; pass++) {
  const began = process.cpuUsage();
  scores = engine.evaluateBatch(...sides);
  used = process.cpuUsage(began);
}
console.log((1e3 * (used.user + used.system)) / scores.length, scores.reduce((a, b) => a + b));
"""


def tool(name: str) -> str:
    if not shutil.which(name):
        raise Failure(f"{name} is not installed")
    return name


def export_runtime(context: Context, weights: object, *flags: object) -> Path:
    folder = context.folder("runtime")
    context.flipforge("export", weights, "--to", "runtime", "--out", folder, *flags)
    return folder / "ffeval.ffw"


def own_cost(context: Context, flat: Path) -> list[object]:
    """The command that times flipforge's own kernels. The build makes it along with the tests."""
    return [context.need("program").with_name("evaluation_cost"), flat, context.options.positions]


def in_turns(context: Context, commands: dict[str, list[object]]) -> dict[str, list[list[float]]]:
    """Each command's columns of times. The last number that each prints must be the same."""
    rows: dict[str, list[list[float]]] = {name: [] for name in commands}
    for _ in range(context.options.repeats):
        for name, command in commands.items():
            rows[name].append([float(word) for word in context.run(command).output.split()])
    if len({row[-1] for runs in rows.values() for row in runs}) != 1:
        raise Failure(f"the sums of the scores differ: {rows}")
    return {name: [list(column) for column in zip(*runs)][:-1] for name, runs in rows.items()}


def compile_runtime(context: Context, compiler: str, flat: Path) -> list[Path]:
    """The example engine and the timer."""
    folder, objects = context.folder(tool(compiler)), []
    for source in sorted(flat.parent.glob("ffeval*.c")):
        objects.append(folder / f"{source.stem}.o")
        context.run([compiler, "-O2", "-c", source, "-o", objects[-1]])
    mains = [ROOT / "examples" / "alpha_beta.c", Path(__file__).with_name("evaluation_cost.c")]
    for source in mains:
        context.run([compiler, "-O2", f"-I{flat.parent}", source, *objects, "-lm", "-o",
                     folder / source.stem])
    return [folder / source.stem for source in mains]


def equal_searches(context: Context, engine: Path, flat: Path) -> int:
    """On boards with discs strewn at random."""
    rng = random.Random(1)
    boards = "".join("".join(rng.choices("XO-", (1, 1, 0.2 + n % 10 / 4), k=64)) + " X\n"
                     for n in range(ENGINE_BOARDS))
    theirs = context.run([engine, flat, ENGINE_DEPTH], boards).output.split()[1::2]
    ours = context.run([context.options.program, "analyze", "--weights", flat, "--depth",
                        ENGINE_DEPTH, "--exact", 0, "--threads", 1, "--json"], boards).objects
    return sum(round(128 * float(score)) == round(128 * line["score"])
               for score, line in zip(theirs, ours, strict=True))


def runtime(context: Context) -> Iterator[Figure]:
    """an evaluation built from the export alone, beside our own, and the example engine's scores"""
    flat = export_runtime(context, context.options.weights)
    commands = {"flipforge": own_cost(context, flat)}
    for name in COMPILERS:
        engine, timer = compile_runtime(context, name, flat)
        yield Figure(f"equal scores at depth {ENGINE_DEPTH}, {name}",
                     equal_searches(context, engine, flat)).aiming(ENGINE_BOARDS)
        commands[name] = [timer, flat, context.options.positions]
    times = in_turns(context, commands)
    for column, way in enumerate(("from scratch", "incremental")):
        ours = times["flipforge"][column]
        yield figures.mean(f"{way}, flipforge", ours, "ns")
        for name in COMPILERS:
            yield figures.ratio(f"{way}, {name}", times[name][column], ours).aiming(at_most=1.2)


def batch_in_c(context: Context) -> tuple[list[object], Path, Path]:
    """The command that times libflipforge's batch, and its weights and boards."""
    flat, build = export_runtime(context, context.options.weights), context.need("program").parent
    boards, source = flat.with_name("boards.bin"), flat.with_name("batch.c")
    context.run([*own_cost(context, flat), boards])
    source.write_text(C_TIMER)
    context.run([tool("cc"), "-O2", f"-I{ROOT / 'include'}", source, f"-L{build}", "-lflipforge",
                 f"-Wl,-rpath,{build}", "-o", source.with_suffix("")])
    return [source.with_suffix(""), flat, boards, context.options.positions], flat, boards


def beside_c(context: Context, in_c: list[object], name: str, command: list[object],
             at_most: float) -> Iterator[Figure]:
    times = in_turns(context, {"C": in_c, name: command})
    yield figures.mean("a board of a batch, C", times["C"][0], "ns")
    yield figures.ratio(f"{name}, with equal scores", times[name][0],
                        times["C"][0]).aiming(at_most=at_most)


def install_package(context: Context) -> Path:
    site = context.folder("site")
    context.run([sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target",
                 site, "--config-settings", f"build={context.need('program').parent}", ROOT])
    return site


def python(context: Context) -> Iterator[Figure]:
    """a batch of evaluations from the installed Python package, beside C"""
    in_c, flat, boards = batch_in_c(context)
    site = install_package(context)
    (site / "timer.py").write_text(PYTHON_TIMER)
    yield from beside_c(context, in_c, "Python", [sys.executable, site / "timer.py", flat, boards],
                        1.2)


def batches(context: Context) -> Iterator[Figure]:
    """shuffled batches with their rows in Python, on one thread"""
    games, timer = context.folder("games"), install_package(context) / "timer.py"
    context.flipforge("selfplay", "--out", games, "--games", context.options.train_games,
                      "--weights", context.options.weights, "--depth", 1)
    timer.write_text(BATCH_TIMER)
    turns = [context.run([sys.executable, timer, games]).result
             for _ in range(context.options.repeats)]
    for name, rates in zip(("an epoch from memory", "the first, with its reading",
                            "an epoch of more than fits in memory"), zip(*turns)):
        yield figures.mean(name, rates, "M/s").aiming(3)


def wasm(context: Context) -> Iterator[Figure]:
    """a batch of evaluations in WebAssembly under Node.js, beside C"""
    tool("node")
    in_c, flat, boards = batch_in_c(context)
    context.flipforge("export", flat, "--to", "web", "--out", flat.with_name("engine.mjs"))
    timer = flat.with_name("timer.mjs")
    timer.write_text(NODE_TIMER)
    yield from beside_c(context, in_c, "WebAssembly", ["node", timer, boards], 3)


def small(context: Context) -> Iterator[Figure]:
    """a run from zero with --max-size 256K, against Zebra's weights"""
    context.zebra_weights()
    run = context.folder("small") / "run"
    context.flipforge("learn", run, "--minutes", context.options.small_minutes,
                      "--max-size", "256K")
    yield Figure("flat file", export_runtime(context, run).stat().st_size / 1024,
                 "K").aiming(at_most=256)
    yield strength.score_at_depth_4(context, run).aiming(50)


def sizes(context: Context) -> Iterator[Figure]:
    """size, cost and strength of the evaluator distilled by --max-size, and of itself"""
    context.zebra_weights()
    for size in (*SIZES, None):
        flags = ["--max-size", size, "--games", context.options.distil_games] if size else []
        flat, name = export_runtime(context, context.options.weights, *flags), size or "whole"
        yield Figure(f"{name}: flat file", flat.stat().st_size / 1024, "K")
        times = in_turns(context, {name: own_cost(context, flat)})
        yield figures.mean(f"{name}: incremental evaluation", times[name][1], "ns")
        found = strength.score_at_depth_4(context, flat)
        yield replace(found, name=f"{name}: {found.name}")
