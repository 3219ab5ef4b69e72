"""The section that measures the selective search on hard positions whose moves are all solved."""
import re
from typing import Any, Iterator

from . import figures
from .context import Context, Failure
from .figures import Figure

FIRST_DEPTH = 10
EMPTIES = 30
DEEPEST = EMPTIES + 4  # the surest search that is still selective


def solved_moves(line: str) -> dict[str, int]:
    return {move: int(score) for move, score in re.findall(r"(\w\d):([+-]\d+)", line.lower())}


def deepest_within_budget(context: Context, lines: list[str]) -> tuple[int, list[Any]]:
    """The depth is chosen by the nodes alone, never by how good its answers are."""
    problems = context.folder("hard") / "problems.obf"
    problems.write_text("\n".join(lines) + "\n", encoding="ascii")
    found = None
    for depth in range(FIRST_DEPTH, DEEPEST + 1):
        results = context.flipforge("analyze", problems, "--weights", context.options.weights,
                                    "--depth", depth, "--probcut", threads=1).objects
        if sum(result["nodes"] for result in results) > context.options.hard_nodes * 1e6:
            break
        found = depth, results
    if not found:
        raise Failure(f"even depth {FIRST_DEPTH} needs more nodes than --hard-nodes allows")
    return found


def hard(context: Context) -> Iterator[Figure]:
    """error and best moves on hard-30.obf, at the greatest depth within a budget of nodes"""
    text = context.data("hard/hard-30.obf")[0].read_text(encoding="ascii")
    lines = [line for line in text.splitlines() if ";" in line]
    depth, results = deepest_within_budget(context, lines)
    errors, hits = [], []
    for result, scores in zip(results, map(solved_moves, lines), strict=True):
        best = max(scores.values())
        errors.append(abs(result["score"] - best))
        hits.append(100.0 * (scores[result["move"]] == best))
    yield Figure("depth, with ProbCut", depth)
    yield Figure("nodes", sum(result["nodes"] for result in results) / 1e6, "million")
    yield figures.mean("error of the score", errors, "discs").aiming(at_most=1.1)
    yield figures.mean("best moves", hits, "%").aiming(85)
