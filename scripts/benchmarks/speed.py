"""Sections that time our search and move generation, beside Edax's."""
import re
from pathlib import Path
from typing import Callable, Iterator

from . import figures
from .context import Context, Failure
from .figures import Figure

EDAX_HASH_BITS = 23  # about as much memory as our solver takes for these problems

Solution = tuple[float, list[int], int]  # its own timing, without start-up; scores and nodes


def edax_command(context: Context, weights: Path) -> list[object]:
    return [context.need("edax"), "-eval-file", weights, "-n", 1, "-book-usage", "off",
            "-book-file", context.work / "edax-book.dat"]


def clock_seconds(text: str) -> float:
    return sum(float(part) * 60.0 ** i for i, part in enumerate(reversed(text.split(":"))))


def edax_perft_seconds(context: Context, depth: int) -> float:
    """Edax counts each depth in turn; this is its own timing of the last."""
    command = edax_command(context, context.export("edax"))
    output = context.run([*command, "-l", 1], f"perft {depth}\n").output
    row = re.search(rf"^ *{depth},.*, +([\d:]+\.\d+),", output, re.MULTILINE)
    if not row:
        raise Failure(f"Edax printed no row for perft {depth}: {output[-300:]}")
    return max(clock_seconds(row[1]), 0.001)


def perft(context: Context) -> Iterator[Figure]:
    """perft on one thread, beside Edax's"""
    depth, ours, theirs = context.options.perft_depth, [], []
    for _ in range(context.options.repeats):
        result = context.flipforge("perft", depth, threads=1).result
        ours.append(result["seconds"])
        if context.options.edax:
            theirs.append(edax_perft_seconds(context, depth))
    yield figures.mean(f"perft {depth}, ours", [result["leaves"] / 1e6 / s for s in ours], "M/s")
    if theirs:
        yield figures.mean("Edax", [result["leaves"] / 1e6 / s for s in theirs], "M/s")
        yield figures.ratio("our speed over Edax's", theirs, ours).aiming(1)


def write_problems(context: Context, path: Path) -> list[int]:
    """Writes the chosen FFO problems, and returns their published scores."""
    known: dict[int, str] = {}
    for file in context.data("ffo/fforum-*.obf"):
        lines = [line for line in file.read_text(encoding="ascii").splitlines() if ";" in line]
        known.update(enumerate(lines, start=int(file.stem.split("-")[1])))
    numbers = context.options.ffo
    if not all(number in known for number in numbers):
        raise Failure(f"the FFO problems run from {min(known)} to {max(known)}")
    path.write_text("".join(known[number] + "\n" for number in numbers), encoding="ascii")
    return [max(map(int, re.findall(r":\s*([+-]?\d+)", known[number]))) for number in numbers]


def solve_with_us(context: Context, problems: Path, weights: object, threads: int) -> Solution:
    results = context.flipforge("solve", problems, "--weights", weights, threads=threads).objects
    return (sum(result["seconds"] for result in results), [result["score"] for result in results],
            sum(result["nodes"] for result in results))


def solve_with_edax(context: Context, problems: Path, weights: Path) -> Solution:
    outcome = context.run([*edax_command(context, weights), "-l", 60, "-h", EDAX_HASH_BITS,
                           "-solve", problems])
    rows = re.findall(r"^ *\d+\| *\d+ +([+-]\d+) +([\d:.]+) +(\d+)", outcome.output, re.MULTILINE)
    return (max(sum(clock_seconds(row[1]) for row in rows), 0.001), [int(row[0]) for row in rows],
            sum(int(row[2]) for row in rows))


def solve(context: Context) -> Iterator[Figure]:
    """FFO endgames on one thread beside Edax, with our export, and on two threads"""
    problems = context.folder("ffo") / "problems.obf"
    published = write_problems(context, problems)
    ours = context.options.weights
    solvers: dict[str, Callable[[], Solution]] = {
        "ours": lambda: solve_with_us(context, problems, ours, 1),
        "ours on two threads": lambda: solve_with_us(context, problems, ours, 2)}
    if context.options.edax:
        weights = context.export("edax")
        solvers["Edax"] = lambda: solve_with_edax(context, problems, weights)
    seconds: dict[str, list[float]] = {name: [] for name in solvers}
    nodes: dict[str, list[float]] = {name: [] for name in solvers}
    for _ in range(context.options.repeats):
        for name, solver in solvers.items():
            time, scores, count = solver()
            if scores != published:
                raise Failure(f"{name}: the scores are {scores}, and should be {published}")
            seconds[name].append(time)
            nodes[name].append(count / 1e6)
    numbers = context.options.ffo
    for name in solvers:
        yield figures.mean(f"FFO {numbers[0]}-{numbers[-1]}, {name}", seconds[name], "s")
        yield figures.mean(f"nodes, {name}", nodes[name], "million")
    if context.options.edax:
        yield figures.ratio("our time over Edax's", seconds["ours"],
                            seconds["Edax"]).aiming(at_most=0.5)
    yield figures.ratio("speed-up on two threads", seconds["ours"],
                        seconds["ours on two threads"]).aiming(1.6)
