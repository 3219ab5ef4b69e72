"""Evaluators and search."""
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_bool, c_size_t, c_void_p
from functools import cached_property
from typing import Any, Mapping, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Path, boards, c_text
from ._calls import ClampWarning, Watcher
from ._model import Model
from ._native import (MAX_ARRAY_RANK, RESULT, ArgumentError, Error, Failure, Limits, NamedArray,
                      library)

PATIENCE_SECONDS = 0.1  # that a thread stays in C for, so that Ctrl-C is heard between searches


class SearchResult(NamedTuple):
    """Each has the shape of the boards."""
    move: NDArray[np.int32]  # a square; PASS if forced; NO_MOVE at the end
    score: NDArray[np.float64]
    depth: NDArray[np.int32]  # the deepest finished
    nodes: NDArray[np.uint64]
    exact: NDArray[np.bool_]  # the score is the result of perfect play


def _release(handle: c_void_p, searches: list[int]) -> None:
    for search in searches:
        library.flipforge_search_free(search)
    library.flipforge_weights_free(handle)


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind not in "iuf" or array.dtype.itemsize > 8:
        raise TypeError(f"'{name}' is {array.dtype}; expected integers, or floats of up to 64 bits")
    if array.ndim > MAX_ARRAY_RANK:
        raise ValueError(f"'{name}' has {array.ndim} axes, which no tensor has")
    return array.astype(array.dtype.newbyteorder("="), order="C", copy=False)


def _named(name: str, array: NDArray[Any]) -> NamedArray:
    return NamedArray(c_text(name), array.dtype.kind.encode(), array.itemsize, array.ndim,
                      array.shape, array.ctypes.data)


class Weights:
    """An evaluator. It never changes, so threads may share it.

    One that was opened by name is pickled as that name.
    """

    def __init__(self, name: Path | None = None) -> None:
        """Takes what the command line does: a file, a run folder or a shipped evaluator's name."""
        self.name = name
        handle, edited, watcher = c_void_p(), c_bool(), Watcher(ClampWarning)
        library.flipforge_py_weights_open(None if name is None else c_text(name), watcher.progress,
                                          edited, handle)
        self._adopt(handle, opened=True, edited=edited.value)
        watcher.warn()

    @staticmethod
    def from_tensors(model: Model | str, tensors: Mapping[str, ArrayLike],
                     scoring: str = "plain") -> "Weights":
        """Weights of a model, or of a model's text, with their search calibrated.

        Integers are stored values. Floats are real values: they are rounded, and a ClampWarning
        says which were out of range.
        """
        if not isinstance(model, Model):
            model = Model.parse(model)
        if not isinstance(tensors, Mapping):
            raise TypeError(f"tensors is a dict of {', '.join(model.tensors)}, "
                            f"not {type(tensors).__name__}")
        arrays = {name: _numbers(name, values) for name, values in tensors.items()}
        named = (NamedArray * len(arrays))(*(_named(*item) for item in arrays.items()))
        handle, watcher = c_void_p(), Watcher(ClampWarning)
        try:
            library.flipforge_py_weights_make(model._handle, c_text(scoring), named, len(arrays),
                                              watcher.progress, handle)
        except Error as error:
            raise ArgumentError(error) from None
        weights = Weights.__new__(Weights)
        weights.name = None
        weights._adopt(handle, opened=False, edited=False)
        watcher.warn()
        return weights

    def _adopt(self, handle: c_void_p, opened: bool, edited: bool) -> None:
        self._handle, self._opened, self._edited = handle, opened, edited
        self._idle_searches: list[int] = []  # kept, since each has a large table
        weakref.finalize(self, _release, handle, self._idle_searches).atexit = False

    def __reduce__(self) -> tuple[Any, ...]:
        if self._opened:
            return Weights, (self.name,)
        return Weights.from_tensors, (self.model, self.tensors(), self.scoring)

    @cached_property
    def model(self) -> Model:
        return Model._made_by(library.flipforge_py_model_of, self._handle)

    @property
    def scoring(self) -> str:
        """How a sum becomes a score: "plain", or the engine that the weights came from."""
        return str(library.flipforge_py_scoring(self._handle).decode())

    def tensors(self, real: bool = False) -> dict[str, NDArray[Any]]:
        """Copies of the stored integers, or their real values as float64."""
        arrays = {}
        for index, (name, info) in enumerate(self.model.tensors.items()):
            stored = np.empty(info.shape, info.dtype)
            library.flipforge_py_copy_tensor(self._handle, index, stored)
            arrays[name] = (stored.astype(np.float64) - info.zero) / info.scale if real else stored
        return arrays

    def save(self, path: Path, force: bool = False) -> None:
        """Writes a weights file. Without `force`, it replaces nothing but flipforge's exports."""
        library.flipforge_py_weights_save(self._handle, self._edited, c_text(path), force)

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
