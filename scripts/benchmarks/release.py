"""Sections that measure against release 0.1.0: its evaluator, and a build of its program."""
import shlex
from pathlib import Path
from typing import Any, Iterator

from . import figures
from .context import ROOT, Context
from .figures import Figure
from .strength import ADJUDICATE, match, static_error, times

REFERENCE = "0.1.0"  # the shipped name of that release's evaluator
SEEDS = (1, 2, 3)
SWING_DEPTHS = range(3, 8)
REFERENCE_PLANS = ROOT / "weights" / f"{REFERENCE}.ini"
# Each is timed beside the built-in shape of the same width and units, which has its own kernel.
OTHER_SHAPES = {64: "sum 64\ndense 16\ndense 16\nheads 1\n", 128: "sum 112\nproducts\nheads 7\n"}


def pairs_at_depth_4(context: Context, weights: object) -> list[int]:
    return list(match(context, weights, REFERENCE, "--depth", 4, *ADJUDICATE)["pentanomial"])


def two_minutes(context: Context) -> Iterator[Figure]:
    """short runs from zero with three seeds, against 0.1.0's evaluator at depth 4"""
    context.data("wthor/*.wtb")
    scores = []
    for seed in SEEDS:
        run = context.folder("learn") / "run"
        result = context.flipforge("learn", run, "--minutes", context.options.minutes,
                                   "--seed", seed).result
        scores.append(figures.score(f"score, seed {seed}", pairs_at_depth_4(context, run)))
        yield Figure(f"games, seed {seed}", result["games"])
        yield scores[-1]
        yield static_error(context, run)
    yield figures.mean("mean of the seeds", [score.value for score in scores], "%").aiming(52)


def shipped(context: Context) -> Iterator[Figure]:
    """our evaluator against 0.1.0's at depth 4"""
    found = figures.score("score", pairs_at_depth_4(context, context.options.weights))
    yield found
    yield figures.elo("difference", found).aiming(110)


def swing(context: Context) -> Iterator[Figure]:
    """how the mean score of a year of WTHOR's solved positions changes from depth to depth"""
    year = min(context.data("wthor/*.wtb"), key=lambda file: file.stat().st_size)
    means = [context.flipforge("assess", context.options.weights, year, "--depth", depth)
             .result["bias"] for depth in SWING_DEPTHS]
    for depth, before, after in zip(SWING_DEPTHS, means, means[1:]):
        yield Figure(f"from depth {depth} to {depth + 1}", after - before,
                     "discs").aiming(-0.7, 0.7)


def engine(context: Context) -> Iterator[Figure]:
    """the whole engine against the program 0.1.0, both over GTP with one thread"""
    movetime = round(context.options.movetime)

    def player(program: Path, name: str, *options: object) -> str:
        words = [program, "engine", "--movetime", movetime, *options]
        return f"gtp:{shlex.join(map(str, words))},name={name}"

    result = match(context, player(context.options.program, "ours", "--weights",
                                   context.options.weights),
                   player(context.need("release"), REFERENCE))
    found = figures.score(f"score at {movetime} ms a move", result["pentanomial"])
    yield found
    yield figures.elo("difference", found).aiming(120)
    yield from times(result, "ours", REFERENCE)


def speeds(context: Context, runs: dict[str, tuple[Path, object]]) -> dict[str, list[Any]]:
    """What `bench` prints for each program and weights, taken in turns."""
    found: dict[str, list[Any]] = {name: [] for name in runs}
    for _ in range(context.options.repeats):
        for name, (program, weights) in runs.items():
            found[name].append(context.run(
                [program, "bench", "evaluation", "selfplay", "training", "--weights", weights,
                 "--threads", 1, "--repeats", 2, "--seconds", 0.15, "--json"]).result)
    return found


def speed_ratios(found: dict[str, list[Any]], above: str, below: str) -> Iterator[Figure]:
    for part in ("evaluation", "selfplay", "training"):
        rates = [[result[part]["mean"] for result in found[name]] for name in (above, below)]
        yield figures.ratio(f"{part}: {above} over {below}", *rates)


def briefly_trained(context: Context, *model: object) -> Path:
    run = context.folder("shape") / "run"
    context.flipforge("learn", run, "--rounds", 2, *model)
    return run / "best.h5"


def parity(context: Context) -> Iterator[Figure]:
    """speed of the shapes that 0.1.0 has, beside that program"""
    release = context.need("release")
    for model in (("network", "--width", 64), ("network", "--width", 32), ("patterns",)):
        weights = briefly_trained(context, "--model", *model)
        name = " ".join(map(str, model))
        found = speeds(context, {name: (context.options.program, weights),
                                 REFERENCE: (release, weights)})
        yield from (figure.aiming(1) for figure in speed_ratios(found, name, REFERENCE))


def replay(context: Context) -> Iterator[Figure]:
    """the first rounds of the plans of 0.1.0's evaluator, on all threads, beside that program"""
    options = context.options
    lines = REFERENCE_PLANS.read_text("utf-8").splitlines()
    plans = [line for line in lines if line.startswith("plan =")][:options.replay_rounds]
    others = [line for line in lines if not line.startswith(("plan =", "rounds ="))]
    settings = context.folder("plans") / "settings.ini"
    settings.write_text("\n".join([*others, f"rounds = {len(plans)}", *plans, ""]), "utf-8")

    programs = {"ours": options.program, REFERENCE: context.need("release")}
    seconds: dict[str, list[float]] = {name: [] for name in programs}
    for _ in range(options.repeats):
        for name, program in programs.items():
            run = context.folder("replay") / "run"
            seconds[name].append(context.run([program, "learn", run, "--config", settings,
                                              "--threads", options.threads]).seconds)
    for name in programs:
        yield figures.mean(f"{len(plans)} rounds, {name}", seconds[name], "s")
    yield figures.ratio(f"our time over {REFERENCE}'s", *seconds.values()).aiming(at_most=1)


def shapes(context: Context) -> Iterator[Figure]:
    """cost of shapes that have no kernel of their own"""
    program = context.options.program
    features = context.run([program, "weights", "model", "egaroucid"]).output
    for width, layers in OTHER_SHAPES.items():
        runs: dict[str, tuple[Path, object]] = {}
        for text in (f"sum {width}\n", layers):
            model = context.folder("model") / "model.txt"
            model.write_text(features + text, encoding="utf-8")
            runs[", ".join(text.splitlines())] = (program,
                                                  briefly_trained(context, "--model", model))
        ratios = speed_ratios(speeds(context, runs), *runs)
        yield from (figure.aiming(at_most=1.5) for figure in ratios)
