#!/usr/bin/env python3
"""Scores boards with NumPy alone, from `flipforge export WEIGHTS --to npz --out weights.npz`.

    score_npz.py weights.npz < boards.txt

Each line has 64 squares (X, O or -) and the side to move. The scores know nothing of passes.
"""
import sys
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.bool_]  # 8 x 8: a set of squares
Weights = dict[str, Any]
DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
DISC = 128  # score units
ACTIVE = 2047  # where the clipped ReLU clips
HASH = 0x9E3779B1


def shifted(plane: Plane, down: int, right: int) -> Plane:
    framed = np.zeros((10, 10), bool)
    framed[1 + down:9 + down, 1 + right:9 + right] = plane
    return framed[1:9, 1:9]


def neighbours(plane: Plane) -> Any:
    return np.any([shifted(plane, *step) for step in DIRECTIONS], axis=0)


def legal_moves(mover: Plane, opponent: Plane) -> Plane:
    moves = np.zeros((8, 8), bool)
    for step in DIRECTIONS:
        run = shifted(mover, *step) & opponent
        while run.any():
            beyond = shifted(run, *step)
            moves |= beyond & ~(mover | opponent)
            run = beyond & opponent
    return moves


def quiet_moves(mover: Plane, opponent: Plane) -> Any:
    """Those that turn no disc that touches two empty squares, and lie beside no empty corner."""
    empty = ~(mover | opponent)
    exposed = np.sum([shifted(empty, *step) for step in DIRECTIONS], axis=0) >= 2
    corners = np.zeros((8, 8), bool)
    corners[::7, ::7] = True
    loud = neighbours(empty & corners)
    for step in DIRECTIONS:
        run, loud_run = mover, np.zeros((8, 8), bool)
        while run.any():
            run = shifted(run, *step) & opponent
            loud_run = shifted(loud_run, *step) & opponent | run & exposed
            loud |= shifted(loud_run, *step)
    return legal_moves(mover, opponent) & ~loud


def stable_discs(own: Plane, empty: Plane) -> Any:
    """Along each axis, the line is full or a neighbour is the rim or a stable disc of this side."""
    def beside(plane: Plane, down: int, right: int) -> Any:
        return shifted(plane, down, right) | shifted(plane, -down, -right)

    board, safe = np.ones((8, 8), bool), {}
    for down, right in DIRECTIONS[:4]:
        open_lines = empty
        for _ in range(7):
            open_lines = open_lines | beside(open_lines, down, right)
        inside = shifted(board, down, right) & shifted(board, -down, -right)
        safe[down, right] = ~(open_lines & inside)
    stable = ~board
    while True:
        grown = own & np.all([safe[step] | beside(stable, *step) for step in safe], axis=0)
        if np.array_equal(grown, stable):
            return stable
        stable = grown


def look_up(w: Weights, mover: Plane, opponent: Plane) -> list[int]:
    """One entry for each lookup."""
    empty = ~(mover | opponent)
    moves, replies = legal_moves(mover, opponent), legal_moves(opponent, mover)
    digits = (opponent + 2 * empty).ravel()
    entries = [*(digits @ w["place_values"] + w["offsets"]), w["bias_offset"]]
    if "moves_offsets" in w:
        digits = (moves + 2 * replies + 4 * mover + 5 * opponent).ravel()
        least = np.tensordot(digits, w["moves_place_values"], 1).min(axis=1)
        bits = w["moves_hash_bits"]
        hashed = least * HASH % 2 ** 32 >> (32 - bits)
        entries += list(w["moves_offsets"] + np.where(bits, hashed, least))
    if "discs_offset" in w:
        entries.append(w["discs_offset"] + mover.sum())
    counted: dict[str, Callable[[Plane, Plane], Any]] = {
        "mobility": legal_moves,
        "quiet_mobility": quiet_moves,
        "frontier": lambda own, _: own & neighbours(empty),
        "potential_mobility": lambda _, other: empty & neighbours(other),
        "stable_discs": lambda own, _: stable_discs(own, empty),
    }
    for name, squares in counted.items():
        if f"{name}_offset" in w:
            first, second = squares(mover, opponent).sum(), squares(opponent, mover).sum()
            entries.append(w[f"{name}_offset"] + 32 * min(first, 31) + min(second, 31))
    return entries


def network(w: Weights, entries: list[int], ply: int) -> int:
    head = min(ply, 59) // w.get("head_plies", 4)
    sums = w["bias"][ply] + w["vectors"][w["rows"][entries]].sum(axis=0, dtype=np.int16)
    sums = sums.astype(np.int32)
    active = sums.clip(0, ACTIVE)
    for layer in (name for name in ("hidden", "hidden2", "hidden3") if name in w):
        units = w[f"{layer}_bias"][head] + active @ w[layer][head]
        if layer == "hidden" and "products" in w:
            held = sums.clip(-ACTIVE, ACTIVE)
            units += (held[0::2] * held[1::2] >> 8) @ w["products"][head]
        active = (units >> 10).clip(0, ACTIVE)
    with np.errstate(over="ignore"):  # the total wraps at 32 bits
        return int(w["out_bias"][ply] + sums @ w["direct"][ply] + active @ w["out"][head]) >> 7


def score(w: Weights, mover: Plane, opponent: Plane) -> float:
    """In discs, for the mover."""
    ply = max(int((mover | opponent).sum()) - 4, 0)
    entries = look_up(w, mover, opponent)
    total = network(w, entries, ply) if "vectors" in w else int(w["tables"][ply, entries].sum())
    if w["scoring"] == "plain":
        return max(-64, min(total / DISC, 64))
    if w["scoring"] == "zebra":
        return ((total + 2 ** 15) % 2 ** 16 - 2 ** 15) / DISC
    discs = min((abs(total) + DISC // 2) // DISC, 63 if w["scoring"] == "edax" else 64)
    return discs if total > 0 else -discs


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    weights = dict(np.load(sys.argv[1]))
    for line in filter(str.strip, sys.stdin):
        squares, side = line.split()
        board = np.array(list(squares)).reshape(8, 8)
        print(score(weights, board == side, (board != side) & (board != "-")))


if __name__ == "__main__":
    main()
