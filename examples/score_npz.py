#!/usr/bin/env python3
"""Scores boards with NumPy alone, from `flipforge export WEIGHTS --to npz --out weights.npz`.

    score_npz.py weights.npz < boards.txt

Each line has 64 squares (X, O or -) and the side to move. The scores know nothing of passes.

The file's `formula` says how its model scores, as a list of simple steps, so this knows no feature
or layer by name. A step gives integers, or sets of squares as booleans: [1 or 8 directions, 64].
"""
import sys
from typing import Any, Callable, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
DISC = 128  # score units
DIRECTIONS = np.array([(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)
                       if down or right])
ROWS, COLUMNS = np.divmod(np.arange(64), 8)


class Step(NamedTuple):
    operation: str
    length: int  # of what it gives
    number: int
    table: Any  # an array, or None
    inputs: list[int]  # earlier steps


def move(step: Step, sets: Array) -> Array:
    """Each direction's set, moved one square that way; or back, if the number is -1."""
    framed = np.zeros((8, 10, 10), bool)
    framed[:, 1:9, 1:9] = sets.reshape(-1, 8, 8)
    down, right = step.number * DIRECTIONS.T[:, :, None]
    return np.asarray(framed[np.arange(8)[:, None], 1 + ROWS - down, 1 + COLUMNS - right])


def wrap(values: Array, bits: int) -> Array:
    """As a signed integer of so many bits overflows."""
    half = 1 << (bits - 1)
    return (values + half) % (2 * half) - half


OPERATIONS: dict[str, Callable[..., Any]] = {
    "squares": lambda step: np.array([[step.number >> square & 1 for square in range(64)]], bool),
    "and": lambda step, a, b: a & b,
    "or": lambda step, a, b: a | b,
    "not": lambda step, a: ~a,
    "move": move,
    "at_least": lambda step, a: a.sum(axis=0, keepdims=True) >= step.number,
    "bits": lambda step, a: a[0].astype(np.int64),
    "number": lambda step: np.array([step.number], np.int64),
    "add": lambda step, a, b: a + b,
    "multiply": lambda step, a, b: a * b,
    "shift": lambda step, a, b: a >> b,
    "min": lambda step, a, b: np.minimum(a, b),
    "max": lambda step, a, b: np.maximum(a, b),
    "wrap": lambda step, a: wrap(a, step.number),
    "sum": lambda step, a: a.sum(keepdims=True),
    "join": lambda step, a, b: np.concatenate([a, b]),
    "column": lambda step, a: a.reshape(step.length, -1)[:, step.number],
    "take": lambda step, a: step.table.reshape(-1)[a].astype(np.int64),
    "sum_rows": lambda step, a: step.table.reshape(-1, step.length)[a].sum(axis=0, dtype=np.int64),
    "dot": lambda step, a, b: wrap(a @ step.table.reshape(-1, len(a), step.length)[b[0]], 32),
}


def load(path: str) -> list[Step]:
    arrays = dict(np.load(path))
    if "formula" not in arrays:
        sys.exit(f"{path} has no formula; make it anew: flipforge export {path} --to npz --out NEW")
    lines = (line.split() for line in str(arrays["formula"]).splitlines())
    return [Step(operation, int(length), int(number), arrays.get(table), list(map(int, inputs)))
            for operation, length, number, table, *inputs in lines]


def score(formula: list[Step], mover: Array, opponent: Array) -> float:
    """In discs, for the mover. Each side has a boolean for each square, from a1 to h8."""
    board = {"mover": mover.reshape(1, 64), "opponent": opponent.reshape(1, 64)}
    values: list[Array] = []
    for step in formula:
        if step.operation in board:
            values.append(board[step.operation])
        else:
            values.append(OPERATIONS[step.operation](step, *(values[i] for i in step.inputs)))
    return int(values[-1][0]) / DISC


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    formula = load(sys.argv[1])
    for line in filter(str.strip, sys.stdin):
        squares, side = line.split()
        board = np.array(list(squares))
        print(score(formula, board == side, (board != side) & (board != "-")))


if __name__ == "__main__":
    main()
