"""Sections that measure an evaluator: by games, and by its error."""
import json
import math
import shlex
from pathlib import Path
from typing import Any, Iterator

from . import figures
from .context import Context, Failure
from .figures import Figure

ADJUDICATE = ("--adjudicate", 12)
PILOT_PAIRS = 10
SWING_DEPTHS = range(3, 8)
NTEST_PARAMETERS = "75 2.4\n" + "JA s10 0 0 0 0 0 0 -1 0\n" * 2  # no book and no randomness


def match(context: Context, *arguments: object, pairs: int | None = None) -> Any:
    result = context.flipforge("match", *arguments, "--openings", context.openings(), "--seed", 1,
                               "--pairs", pairs or context.options.pairs).result
    if 100 * len(result["forfeits"]) > result["games"]:
        raise Failure(f"games were forfeited, first: {json.dumps(result['forfeits'][0])}")
    return result


def seconds_a_move(result: Any, player: int) -> float:
    return float(result["players"][player]["seconds_per_move"])


def times(result: Any, first: str, second: str) -> Iterator[Figure]:
    for player, name in enumerate((first, second)):
        yield Figure(f"time a move, {name}", 1000 * seconds_a_move(result, player), "ms")


def score_at_depth_4(context: Context, weights: object, pairs: int | None = None) -> Figure:
    result = match(context, weights, context.zebra_weights(), "--depth", 4, *ADJUDICATE,
                   pairs=pairs)
    return figures.score("score against Zebra's weights, depth 4", result["pentanomial"])


def static_error(context: Context, weights: object, name: str = "MAE at 24 empties") -> Figure:
    result = context.flipforge("assess", weights, *context.data("wthor/*.wtb")).result
    mae = result["mae"]
    margin = figures.Z95 * math.sqrt(max(result["rmse"] ** 2 - mae ** 2, 0) / result["positions"])
    return Figure(name, mae, "discs", mae - margin, mae + margin)


def read_metrics(run: Path) -> list[Any]:
    lines = (run / "metrics.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    rounds = [json.loads(line) for line in lines if line.endswith("\n")]
    if not rounds:
        raise Failure(f"{run} has finished no round")
    return rounds


def learn(context: Context) -> Iterator[Figure]:
    """a short run from zero: its time, memory, error and score"""
    minutes, run = context.options.minutes, context.folder("learn") / "run"
    context.data("wthor/*.wtb")
    context.zebra_weights()
    outcome = context.flipforge("learn", run, "--minutes", minutes)
    checks = sum(record["time"]["check"] for record in read_metrics(run))
    yield Figure(f"time taken, of {minutes:g} minutes", outcome.seconds / minutes / 0.6,
                 "%").aiming(95, 105)
    yield Figure("time spent on checks", 100 * checks / outcome.seconds, "%").aiming(at_most=10)
    yield Figure("peak memory", outcome.peak_megabytes, "MB").aiming(at_most=2048)
    yield static_error(context, run).aiming(at_most=5.70)
    yield score_at_depth_4(context, run).aiming(65)


def error(context: Context) -> Iterator[Figure]:
    """static error on WTHOR's solved positions, beside Zebra's weights"""
    yield static_error(context, context.options.weights).aiming(at_most=4.05)
    if context.options.zebra or context.options.zebra_weights:
        yield static_error(context, context.zebra_weights(), "MAE of Zebra's weights")


def depth(context: Context) -> Iterator[Figure]:
    """against Zebra's weights in our search, at depth 4"""
    found = score_at_depth_4(context, context.options.weights)
    yield found.aiming(77)
    yield figures.elo("difference", found)


def equal_time(context: Context) -> Iterator[Figure]:
    """against Zebra's weights in our search, at equal time"""
    movetime = context.options.movetime
    result = match(context, context.options.weights, context.zebra_weights(),
                   "--movetime", movetime, *ADJUDICATE)
    yield figures.score(f"score against Zebra's weights, {movetime:g} ms a move",
                        result["pentanomial"]).aiming(65)
    yield from times(result, "ours", "Zebra's weights")


def probcut(context: Context) -> Iterator[Figure]:
    """ProbCut against none, with the same weights and time"""
    weights, movetime = context.options.weights, context.options.movetime
    result = match(context, f"{weights},probcut=on", f"{weights},probcut=off",
                   "--movetime", movetime, *ADJUDICATE)
    found = figures.score(f"score with ProbCut, {movetime:g} ms a move", result["pentanomial"])
    yield found
    yield figures.elo("gain", found)
    yield from times(result, "with", "without")


def ntest_player(context: Context) -> str:
    """Ntest in a folder of its own, whose parameters turn its book off."""
    program, folder = context.need("ntest"), context.folder("ntest")
    places = [program.parent, program.parent.parent / "src" / "resource"]
    found = [place for place in places if (place / "coefficients").is_dir()]
    if not found:
        raise Failure(f"put the contents of Ntest's src/resource beside {program}")
    for name in ("coefficients", "resource", "TestGames.ggf"):  # it tests itself when it starts
        (folder / name).symlink_to(found[0] / name)
    (folder / "parameters.txt").write_text(NTEST_PARAMETERS, encoding="ascii")
    return (f"nboard:{shlex.quote(str(program))} x,name=Ntest,dir={folder},"
            f"depth={context.options.ntest_depth}")


def matching_movetime(context: Context, opponent: str) -> float:
    """The limit under which our average move takes a little less than the opponent's."""
    movetime = 2.0
    for _ in range(2):
        pilot = match(context, f"{context.options.weights},movetime={movetime:.2f}", opponent,
                      pairs=min(PILOT_PAIRS, context.options.pairs))
        movetime = max(0.05, movetime * 0.85 * seconds_a_move(pilot, 1) / seconds_a_move(pilot, 0))
    return movetime


def ntest(context: Context) -> Iterator[Figure]:
    """against the Ntest program without its book, in no more time than it takes"""
    opponent = ntest_player(context)
    limits = context.options.ntest_limits or f"movetime={matching_movetime(context, opponent):.2f}"
    result = match(context, f"{context.options.weights},{limits}", opponent)
    yield figures.score(f"score against Ntest at depth {context.options.ntest_depth}",
                        result["pentanomial"]).aiming(65)
    yield Figure("games forfeited", len(result["forfeits"])).aiming(at_most=0)
    yield from times(result, f"ours ({limits})", "Ntest")
    yield Figure("our time over Ntest's", seconds_a_move(result, 0) / seconds_a_move(result, 1),
                 "times").aiming(at_most=1)


def swing(context: Context) -> Iterator[Figure]:
    """how the mean score of a year of WTHOR's solved positions changes from depth to depth"""
    year = min(context.data("wthor/*.wtb"), key=lambda file: file.stat().st_size)
    means = [context.flipforge("assess", context.options.weights, year, "--depth", depth)
             .result["bias"] for depth in SWING_DEPTHS]
    for depth, before, after in zip(SWING_DEPTHS, means, means[1:]):
        yield Figure(f"from depth {depth} to {depth + 1}", after - before,
                     "discs").aiming(-0.7, 0.7)
