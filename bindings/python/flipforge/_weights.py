"""Evaluators and search."""
import os
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_size_t
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import RESULT, Failure, Limits, boards, library

PATIENCE_SECONDS = 0.1  # that a thread stays in C for, so that Ctrl-C is heard between searches


class SearchResult(NamedTuple):
    """Each has the shape of the boards."""
    move: NDArray[np.int32]  # a square; PASS if forced; NO_MOVE at the end
    score: NDArray[np.float64]
    depth: NDArray[np.int32]  # the deepest finished
    nodes: NDArray[np.uint64]
    exact: NDArray[np.bool_]  # the score is the result of perfect play


def _release(handle: int, searches: list[int]) -> None:
    for search in searches:
        library.flipforge_search_free(search)
    library.flipforge_weights_free(handle)


class Weights:
    """An evaluator. Threads may share it, and a pickled one opens the same name again."""

    def __init__(self, name: str | os.PathLike[str] | None = None) -> None:
        """Takes what the command line does: a file, a run folder or a shipped evaluator's name."""
        failure = Failure()
        self.name = name
        self._handle = library.flipforge_weights_open(
            None if name is None else os.fsencode(name), failure)
        if not self._handle:
            raise failure.error()
        self._idle_searches: list[int] = []  # kept, since each has a large table
        weakref.finalize(self, _release, self._handle, self._idle_searches).atexit = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.name,)

    def evaluate(self, mover: ArrayLike, opponent: ArrayLike) -> NDArray[np.float64]:
        """Static scores: after the pass where one is forced, and the result at the end."""
        movers, opponents = boards(mover, opponent)
        scores = np.empty(movers.shape)
        library.flipforge_evaluate_batch(self._handle, movers, opponents, movers.size, scores)
        return scores

    def search(self, mover: ArrayLike, opponent: ArrayLike, depth: int = 0, *, nodes: int = 0,
               seconds: float = 0, exact_empties: int = 0, selective: bool = False,
               threads: int = 1) -> SearchResult:
        """Searches each board until the first of `depth`, `nodes` and `seconds`; 0 is no limit.

        With `exact_empties` empty squares or fewer, it solves the game. `selective` prunes: much
        deeper in the same time, but not minimax. The threads share out the boards, and change no
        result.
        """
        if not (0 <= depth <= 64 and 0 <= exact_empties <= 64 and 0 <= nodes < 2 ** 64):
            raise ValueError("depth and exact_empties are 0 to 64, and nodes are not negative")
        if threads < 1:
            raise ValueError("threads is at least 1")
        movers, opponents = boards(mover, opponent)
        limits = Limits(depth, exact_empties, nodes, seconds, selective)
        results = np.zeros(movers.shape, RESULT)
        shares = max(min(threads, movers.size), 1)
        abandoned = threading.Event()

        def search_share(first: int) -> None:
            search, failure, position = self._take_search(), Failure(), c_size_t(first)
            try:
                while position.value < movers.size and not abandoned.is_set():
                    if not library.flipforge_py_search(search, movers, opponents, movers.size,
                                                       position, shares, PATIENCE_SECONDS, limits,
                                                       results, failure):
                        raise failure.error()
            finally:
                self._idle_searches.append(search)

        with ThreadPoolExecutor(shares) as pool:
            try:
                others = pool.map(search_share, range(1, shares))
                search_share(0)
                list(others)
            finally:
                abandoned.set()
        return SearchResult(*(results[name].copy() for name in SearchResult._fields))

    def _take_search(self) -> int:
        try:
            return self._idle_searches.pop()
        except IndexError:
            failure = Failure()
        search: int = library.flipforge_search_new(self._handle, 1, failure)
        if not search:
            raise failure.error()
        return search
