"""Sections on the engine that users take home: its speed, and what a book is worth."""
import re
from typing import Iterator

from . import figures
from .context import Context, Failure
from .exports import tool
from .figures import Figure

GAME = "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7 d7 g6 d8 c5 c6 c7 c8 b6 b5 g5"
DEPTH = 16
BOOK_LOSS = 1  # discs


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


def turned_to_f5(moves: list[str]) -> tuple[str, ...]:
    """The game's mirror image that begins with f5."""
    if moves[0] in ("e6", "d3"):
        moves = [move.translate(str.maketrans("abcdefgh12345678", "12345678abcdefgh"))[::-1]
                 for move in moves]
    if moves[0] == "c4":
        moves = [move.translate(str.maketrans("abcdefgh12345678", "hgfedcba87654321"))
                 for move in moves]
    return tuple(moves)


def book(context: Context) -> Iterator[Figure]:
    """a book against none, from the start position under a clock, with varied play"""
    weights, folder = context.options.weights, context.folder("book")
    result = context.flipforge(
        "match", f"{weights},book={context.need('book')},book-loss={BOOK_LOSS},name=book", weights,
        "--openings", "none", "--repeat", "--pairs", context.options.pairs, "--seed", 1,
        "--clock", context.options.clock, "--out", folder).result
    yield Figure("games forfeited", len(result["forfeits"])).aiming(at_most=0)
    yield Figure("all games, as played", result["elo"], "Elo")
    # Games from one position repeat, and a copy is no new evidence.
    points: dict[tuple[bool, tuple[str, ...]], float] = {}
    for game in (folder / "games.ggf").read_text("utf-8").splitlines():
        is_black = "PB[book]" in game
        lead = float(re.findall(r"RE\[([-+\d.]+)", game)[0]) * (1 if is_black else -1)
        moves = re.findall(r"\][bw]\[([a-h][1-8])", game.lower())
        points[is_black, turned_to_f5(moves)] = 50 + 50 * ((lead > 0) - (lead < 0))
    yield Figure("distinct games", len(points))
    yield figures.elo("each distinct game once",
                      figures.mean("", list(points.values()), "%")).aiming(50)
