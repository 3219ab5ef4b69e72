"""Sections on the engine that users take home: its speed, and what a book is worth."""
import re
import shlex
from typing import Iterator

from . import figures
from .context import Context, Failure
from .exports import tool
from .figures import Figure

GAME = "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7 d7 g6 d8 c5 c6 c7 c8 b6 b5 g5"
DEPTH = 16
VARY = 1  # discs


def exported(context: Context) -> Iterator[Figure]:
    """the exported engine, built with cc -O2, beside `flipforge engine`"""
    folder = context.folder("engine")
    context.flipforge("export", context.options.weights, "--to", "engine", "--out", folder)
    context.run([tool("cc"), "-O2", *folder.glob("*.c"), "-lm", "-pthread",
                 "-o", folder / "engine"])
    script = f"nboard 2\nset depth {DEPTH}\n" + "".join(f"move {m}\ngo\n" for m in GAME.split())
    commands: list[list[object]] = [
        [folder / "engine"],
        [context.options.program, "engine", "--weights", folder / "ffeval.ffw"]]
    seconds: list[list[float]] = [[], []]
    nodes = set()
    for _ in range(context.options.repeats):
        for times, command in zip(seconds, commands):
            searches = re.findall(r"^nodestats (\d+) (\S+)", context.run(command, script).output,
                                  re.MULTILINE)
            nodes.add(sum(int(count) for count, _ in searches))
            times.append(sum(float(time) for _, time in searches))
    if len(nodes) != 1 or 0 in nodes:
        raise Failure(f"the searches' nodes should be equal, and are {sorted(nodes)}")
    yield figures.ratio("its time over ours, with equal nodes", *seconds).aiming(at_most=1.1)


def book(context: Context) -> Iterator[Figure]:
    """a book against none, from the start position under a clock, with varied play"""
    options = context.options

    # Both sides vary. If only the book does, a few games make up most of the match.
    def player(name: str, *flags: object) -> str:
        words = [options.program, "engine", "--weights", options.weights, "--vary", VARY, *flags]
        return f"nboard:{shlex.join(map(str, words))},name={name}"

    result = context.flipforge("match", player("book", "--book", context.need("book")),
                               player("none"), "--openings", "none", "--repeat",
                               "--pairs", options.pairs, "--clock", options.clock).result
    yield Figure("games forfeited", len(result["forfeits"])).aiming(at_most=0)
    yield Figure(f"distinct games, of {result['games']}", result["distinct_games"])
    yield figures.elo("gain", figures.score("", result["pentanomial"])).aiming(50)
