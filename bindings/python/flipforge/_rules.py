"""The rules."""
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Bitboards, boards, c_text, contiguous
from ._native import Board, Failure, library

PASS = 64
NO_MOVE = 65
START = (0x0000000810000000, 0x0000001008000000)  # with Black to move


def parse(text: str) -> tuple[int, int]:
    """The board after moves such as "f5d6c3", or of 64 squares (X, O, -) and the side to move."""
    board, failure = Board(), Failure()
    if not library.flipforge_parse(c_text(text), board, failure):
        raise failure.error()
    return board.mover, board.opponent


def move_name(move: "int | np.integer[Any] | NDArray[Any]") -> str:
    """Such as "f5" or "pass"; "none" for anything that is no move."""
    return str(library.flipforge_move_name(int(move) if 0 <= move <= PASS else NO_MOVE).decode())


def moves(mover: ArrayLike, opponent: ArrayLike) -> Bitboards:
    """The squares that the mover may play. Zero means a pass, or the end."""
    movers, opponents = boards(mover, opponent)
    squares = np.empty(movers.shape, np.uint64)
    library.flipforge_py_moves(movers, opponents, movers.size, squares)
    return squares


def play(mover: ArrayLike, opponent: ArrayLike, move: ArrayLike) -> tuple[Bitboards, Bitboards]:
    """The boards after a square or PASS, seen by the other side. An illegal move is an error.

    A finished board stays as it is, whatever its move.
    """
    if np.size(move) and np.asarray(move).dtype.kind not in "iu":
        raise TypeError("a move is a square from 0 to 63, or PASS")
    movers, opponents, squares = contiguous(*boards(mover, opponent), np.asarray(move, np.int64))
    movers, opponents = movers.copy(), opponents.copy()
    played = library.flipforge_py_play(movers, opponents, squares, movers.size)
    if played < movers.size:
        square = squares.flat[played]
        raise ValueError(f"move {square} ({move_name(square)}) is illegal on board {played}")
    return movers, opponents


def is_over(mover: ArrayLike, opponent: ArrayLike) -> NDArray[np.bool_]:
    return np.asarray((moves(mover, opponent) | moves(opponent, mover)) == 0)


def final_score(mover: ArrayLike, opponent: ArrayLike) -> NDArray[np.int32]:
    """The mover's margin if the game ends here. Empty squares go to the winner."""
    movers, opponents = boards(mover, opponent)
    scores = np.empty(movers.shape, np.int32)
    library.flipforge_py_final_scores(movers, opponents, movers.size, scores)
    return scores
