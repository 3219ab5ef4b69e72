#!/usr/bin/env python3
"""Checks that a real engine scores an exported file as flipforge does.

Both search the same seeded positions to depth 1. Example:

    scripts/check_export.py edax ~/edax/bin/lEdax-x86-64-v3 eval.dat
"""
import argparse
import contextlib
import functools
import gzip
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]
OTHER = {"X": "O", "O": "X"}


def ray(square: int, dx: int, dy: int) -> list[int]:
    points = ((square % 8 + step * dx, square // 8 + step * dy) for step in range(1, 8))
    return [8 * y + x for x, y in points if 0 <= x < 8 and 0 <= y < 8]


# For each square, the two rays along each of its four lines.
RAYS = [[(ray(s, dx, dy), ray(s, -dx, -dy)) for dx, dy in LINES] for s in range(64)]


def captured(discs: str, squares: list[int], mover: str) -> list[int]:
    for count, square in enumerate(squares):
        if discs[square] != OTHER[mover]:
            return squares[:count] if discs[square] == mover else []
    return []


def place(discs: str, squares: list[int], mover: str) -> str:
    return "".join(mover if i in squares else disc for i, disc in enumerate(discs))


class Position(NamedTuple):
    discs: str = "-" * 27 + "OX" + "-" * 6 + "XO" + "-" * 27
    mover: str = "X"

    def __str__(self) -> str:
        return f"{self.discs} {self.mover}"

    def flips(self, square: int) -> list[int]:
        return [flip for line in RAYS[square] for squares in line
                for flip in captured(self.discs, squares, self.mover)]

    def moves(self) -> list[int]:
        return [s for s in range(64) if self.discs[s] == "-" and self.flips(s)]

    def play(self, square: int) -> "Position":
        """Includes the opponent's pass, if it has no move."""
        discs = place(self.discs, [square, *self.flips(square)], self.mover)
        child = Position(discs, OTHER[self.mover])
        return child if child.moves() else Position(discs, self.mover)

    def is_comparable(self) -> bool:
        """Whether depth 1 meets only the evaluator: no pass, wipe-out or endgame code."""
        moves = self.moves()
        if self.discs.count("-") < 3 or not moves:
            return False
        for child in map(self.play, moves):
            own = child.discs.count(self.mover)
            if child.mover == self.mover or any(len(child.flips(m)) == own for m in child.moves()):
                return False
        return True


def random_game(rng: random.Random) -> Iterator[tuple[Position, int]]:
    position = Position()
    while moves := position.moves():
        move = rng.choice(moves)
        yield position, move
        position = position.play(move)


def random_positions(rng: random.Random, count: int) -> list[Position]:
    found: dict[Position, None] = {}
    while len(found) < count:
        found.update((p, None) for p, _ in random_game(rng)
                     if rng.random() < 0.25 and p.is_comparable())
    return list(found)[:count]


@functools.cache
def stable_on_edge(edge: str) -> frozenset[int]:
    """The discs that no sequence of placements on this edge can flip."""
    stable = {i for i in range(8) if edge[i] != "-"}
    for i in (i for i in range(8) if edge[i] == "-"):
        for mover in "XO":
            flips = [*captured(edge, list(range(i + 1, 8)), mover),
                     *captured(edge, list(range(i - 1, -1, -1)), mover)]
            stable &= stable_on_edge(place(edge, [i, *flips], mover)) - set(flips)
    return frozenset(stable)


def count_stable(discs: str, side: str) -> int:
    """As Edax counts them."""
    edges = [range(0, 8), range(56, 64), range(0, 64, 8), range(7, 64, 8)]
    stable = {edge[i] for edge in edges for i in stable_on_edge("".join(discs[s] for s in edge))
              if discs[edge[i]] == side}
    inner = {s for s in range(8, 56) if 0 < s % 8 < 7 and discs[s] == side}
    while more := {s for s in inner - stable if all(
            a[0] in stable or b[0] in stable or all(discs[t] != "-" for t in a + b)
            for a, b in RAYS[s])}:
        stable |= more
    return len(stable)


def run(command: list[str], folder: Path, stdin: str = "") -> str:
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True,
                          errors="replace", timeout=600)
    if done.returncode:
        sys.exit(f"{command[0]} failed with status {done.returncode}: {done.stderr.strip()}")
    return done.stdout


class Trial(NamedTuple):
    program: str
    weights: str
    folder: Path
    positions: list[Position]

    def solve(self, flags: list[str], line_end: str, row: str) -> dict[Position, float]:
        positions = self.positions
        (self.folder / "problems").write_text("".join(f"{p}{line_end}\n" for p in positions))
        output = run([self.program, *flags, "-solve", "problems"], self.folder)
        scores = re.findall(row, output, re.MULTILINE)
        if len(scores) != len(positions):
            sys.exit(f"the engine scored {len(scores)} of {len(positions)} positions:\n"
                     + output[:1000])
        return dict(zip(positions, map(float, scores)))


def ask_edax(trial: Trial) -> dict[Position, float]:
    return trial.solve(["-eval-file", trial.weights, "-n", "1", "-d", "1", "-h", "12"], ";",
                       r"^ *\d+\| *\S+ +([-+]\d+)")


def ask_egaroucid(trial: Trial) -> dict[Position, float]:
    return trial.solve(["-eval", trial.weights, "-nobook", "-t", "1", "-hash", "10", "-l", "1"], "",
                       r"^\| *\d+\|[^|]*\|[^|]*\| *([-+]?\d+)\|")


def ask_zebra(trial: Trial) -> dict[Position, float]:
    """One run a position: within a game, Zebra averages each score with the one before."""
    data = Path(trial.weights).read_bytes()
    with contextlib.suppress(OSError, EOFError, zlib.error):
        data = gzip.decompress(data)  # Zebra loads this faster
    (trial.folder / "coeffs2.bin").write_bytes(data)
    flags = "-b 0 -r 0 -n 1 -e 1 -h 12 -g problem -test -l 1 0 0 1 0 0".split()
    scores = {}
    for position in trial.positions:
        colour = "Black" if position.mover == "X" else "White"
        (trial.folder / "problem").write_text(f"{position.discs}\n{colour}\n")
        output = run([trial.program, *flags], trial.folder)
        found = re.findall(r"^--> +\S+ +([-+]?\d+\.\d+)", output, re.MULTILINE)
        if not found:
            sys.exit(f"the engine printed no score for {position}:\n{output[:1000]}")
        scores[position] = float(found[-1])
        if sys.stderr.isatty():
            print(f"{len(scores)} of {len(trial.positions)}", end="\r", file=sys.stderr)
    return scores


ENGINES: dict[str, Callable[[Trial], dict[Position, float]]] = {
    "edax": ask_edax, "zebra": ask_zebra, "egaroucid": ask_egaroucid}


def as_printed(engine: str, position: Position, score: float) -> float:
    """Edax bounds its root score by the stable discs, and Zebra prints two decimals."""
    if engine == "edax":
        score = max(score, 2 * count_stable(position.discs, position.mover) - 64)
        score = min(score, 64 - 2 * count_stable(position.discs, OTHER[position.mover]))
    return round(score, 2)


def find_program(name: str) -> str:
    found = shutil.which(name) or shutil.which(str(Path(name).absolute()))
    return str(Path(found).absolute()) if found else sys.exit(f"cannot run '{name}'")


def main() -> int:
    built = Path(__file__).resolve().parents[1] / "build" / "flipforge"
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("engine", choices=ENGINES)
    parser.add_argument("program", help="the engine's executable")
    parser.add_argument("weights", type=Path, help="a weights file in that engine's format")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--flipforge", default=str(built) if built.exists() else "flipforge")
    args = parser.parse_args()
    if not 1 <= args.positions <= 100_000:
        parser.error("--positions must be from 1 to 100000")
    if not args.weights.is_file():
        parser.error(f"there is no file '{args.weights}'")
    weights = str(args.weights.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        positions = random_positions(random.Random(args.seed), args.positions)
        trial = Trial(find_program(args.program), weights, Path(scratch), positions)
        theirs = ENGINES[args.engine](trial)
        lines = run([find_program(args.flipforge), "analyze", "--weights", weights, "--depth", "1",
                     "--exact", "0", "--json"], Path(scratch), "".join(f"{p}\n" for p in theirs))
    equal = 0
    for (position, score), line in zip(theirs.items(), lines.splitlines(), strict=True):
        ours = as_printed(args.engine, position, json.loads(line)["score"])
        equal += ours == score
        if ours != score:
            print(f"{position}: {args.engine} {score:+.2f}, flipforge {ours:+.2f}")
    print(f"{equal} of {len(theirs)} depth-1 scores are equal")
    return 0 if equal == len(theirs) else 1


if __name__ == "__main__":
    sys.exit(main())
