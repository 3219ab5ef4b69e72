"""Sections that time self-play, matches, importing and training."""
from pathlib import Path
from typing import Any, Iterator, Sequence

from . import figures
from .context import Context, Outcome
from .figures import Figure

WTHOR_HEADER, WTHOR_GAME = 16, 68  # bytes
# Each is timed beside the built-in shape of the same width and units, which has its own kernel.
OTHER_SHAPES = {64: "sum 64\ndense 16\ndense 16\nheads 1\n", 128: "sum 112\nproducts\nheads 7\n"}


def selfplay(context: Context) -> Iterator[Figure]:
    """self-play on two threads over one"""
    options = context.options
    result = context.flipforge("bench", "selfplay", "--weights", options.weights,
                               "--repeats", max(options.repeats, 2),
                               "--seconds", options.selfplay_seconds, threads=2).result

    def figure(name: str, key: str) -> Figure:
        found = result[key]
        return Figure(name, found["mean"], found["unit"], found["low"], found["high"])

    yield figure("one thread", "selfplay")
    yield figure("two threads", "selfplay_parallel")
    yield figure("speed-up", "selfplay_scaling").aiming(1.8)


def overhead(context: Context) -> Iterator[Figure]:
    """a long match at depth 4: its whole time over its search time"""
    options, whole, searching = context.options, [], []
    opponent = context.zebra_weights()
    for _ in range(options.repeats):
        outcome = context.flipforge("match", options.weights, opponent, "--depth", 4,
                                    "--pairs", options.overhead_pairs)
        whole.append(outcome.seconds)
        searching.append(outcome.result["search_seconds"] / outcome.result["threads"])
    yield figures.mean(f"{2 * options.overhead_pairs} games", whole, "s")
    yield figures.ratio("whole time over search time", whole, searching).aiming(at_most=1.2)


def write_wthor(context: Context, path: Path, games: int) -> None:
    """A WTHOR file of any length, which repeats the games of a real one."""
    real = context.data("wthor/*.wtb")[0].read_bytes()
    body = real[WTHOR_HEADER:]
    with path.open("wb") as file:
        file.write(real[:4] + games.to_bytes(4, "little") + real[8:WTHOR_HEADER])
        for written in range(0, games * WTHOR_GAME, len(body)):
            file.write(body[:games * WTHOR_GAME - written])


def importing(context: Context) -> Iterator[Figure]:
    """importing WTHOR games, and the memory that ten times as many take"""
    def run(games: int) -> Outcome:
        with context.scratch() as folder:
            source = Path(folder, "games.wtb")
            write_wthor(context, source, games)
            return context.flipforge("data", "import", source, "--out", Path(folder, "shards"))

    games = context.options.import_games
    small, large = zip(*((run(games), run(10 * games)) for _ in range(context.options.repeats)))
    yield figures.mean(f"importing {10 * games} games", [10 * games / o.seconds for o in large],
                       "games/s").aiming(100000)
    yield Figure("peak memory", max(o.peak_megabytes for o in large), "MB")
    yield Figure("peak memory for a tenth of them", max(o.peak_megabytes for o in small), "MB")


def training(context: Context) -> Iterator[Figure]:
    """training on ten times the data, in the same memory budget"""
    options = context.options
    runs: dict[int, list[Outcome]] = {options.train_games: [], 10 * options.train_games: []}
    with context.scratch() as folder:
        for games in runs:
            context.flipforge("selfplay", "--out", Path(folder, str(games)), "--games", games,
                              "--weights", options.weights, "--depth", 1, "--exact", 4)
        for _ in range(options.repeats):
            for games, outcomes in runs.items():
                outcomes.append(context.flipforge(
                    "train", Path(folder, str(games)), "--out", Path(folder, "weights.h5"),
                    "--epochs", 1, "--force", "--memory", f"{options.train_memory}M"))
    for games, outcomes in runs.items():
        yield figures.mean(f"one epoch on {games} games", [o.seconds for o in outcomes], "s")
        yield Figure("peak memory", max(o.peak_megabytes for o in outcomes),
                     "MB").aiming(at_most=options.train_memory)
    small, large = ([outcome.seconds for outcome in outcomes] for outcomes in runs.values())
    yield figures.ratio("time for ten times the data", large, small).aiming(at_most=11)


def bench_ratios(context: Context, parts: Sequence[str],
                 runs: dict[str, tuple[Path, object]]) -> Iterator[Figure]:
    """`bench`'s speeds with the first program and weights over the second's, taken in turns."""
    found: dict[str, list[Any]] = {name: [] for name in runs}
    for _ in range(context.options.repeats):
        for name, (program, weights) in runs.items():
            found[name].append(context.run(
                [program, "bench", *parts, "--weights", weights,
                 "--threads", 1, "--repeats", 2, "--seconds", 0.15, "--json"]).result)
    for part in parts:
        rates = [[result[part]["mean"] for result in results] for results in found.values()]
        yield figures.ratio(f"{part}: {' over '.join(runs)}", *rates)


def shapes(context: Context) -> Iterator[Figure]:
    """cost of shapes that have no kernel of their own"""
    program = context.options.program
    features = context.run([program, "weights", "model", "egaroucid"]).output
    for width, layers in OTHER_SHAPES.items():
        runs: dict[str, tuple[Path, object]] = {}
        for text in (f"sum {width}\n", layers):
            model = context.folder("model") / "model.txt"
            model.write_text(features + text, encoding="utf-8")
            run = model.with_name("run")
            context.flipforge("learn", run, "--rounds", 2, "--model", model)
            runs[", ".join(text.splitlines())] = (program, run)
        ratios = bench_ratios(context, ("evaluation", "selfplay", "training"), runs)
        yield from (figure.aiming(at_most=1.5) for figure in ratios)
