"""The rules as a vector environment."""
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import INT_MAX, Bitboards, boards, whole
from ._rules import PASS, START, final_score, is_over, moves, play


class Environment:
    """Many games, stepped together. A finished one waits for `reset`.

    `start` is one board or one for each game, and the side to move there is called Black.
    Each step and reset makes new arrays, so the old ones may be kept.
    """

    mover: Bitboards
    opponent: Bitboards
    black_to_move: NDArray[np.bool_]
    done: NDArray[np.bool_]

    def __init__(self, count: int, start: tuple[ArrayLike, ArrayLike] = START) -> None:
        self._shape = (whole("count", count, 1, INT_MAX),)
        self._start = [self._for_each_game("start", side).copy() for side in boards(*start)]
        self.mover, self.opponent = (side.copy() for side in self._start)
        self.black_to_move = np.ones(count, bool)
        self.done = is_over(self.mover, self.opponent)

    def __len__(self) -> int:
        return self._shape[0]

    def _for_each_game(self, name: str, values: ArrayLike) -> NDArray[Any]:
        if np.shape(values) not in ((), self._shape):
            raise ValueError(f"{name} has the shape {np.shape(values)}; expected {self._shape}")
        return np.broadcast_to(values, self._shape)

    def reset(self, where: ArrayLike = True) -> None:
        """Begins all games anew, or those of a mask such as `done`."""
        chosen = self._for_each_game("where", where)
        if chosen.dtype != bool:
            raise TypeError(f"where is a mask of booleans, not {chosen.dtype}")
        self.mover = np.where(chosen, self._start[0], self.mover)
        self.opponent = np.where(chosen, self._start[1], self.opponent)
        self.black_to_move = self.black_to_move | chosen
        self.done = is_over(self.mover, self.opponent)

    def legal_moves(self) -> NDArray[np.bool_]:
        """[game][move], for the 64 squares and PASS. A finished game has none."""
        squares = moves(self.mover, self.opponent)
        bits = np.unpackbits(squares.astype("<u8").view(np.uint8), bitorder="little")
        return np.column_stack([bits.reshape(-1, PASS).view(bool), (squares == 0) & ~self.done])

    def step(self, move: ArrayLike) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """Plays a move in each game that is not done, and returns the rewards and `done`.

        The move that ends a game earns the final margin of the side that made it; any other, 0.
        An illegal move raises ValueError, and changes no game.
        """
        playing = ~self.done
        self.mover, self.opponent = play(self.mover, self.opponent,
                                         self._for_each_game("move", move))
        self.black_to_move = self.black_to_move ^ playing
        self.done = is_over(self.mover, self.opponent)
        return final_score(self.opponent, self.mover) * (self.done & playing), self.done
