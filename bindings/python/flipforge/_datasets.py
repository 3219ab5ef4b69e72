"""Shards and game records as arrays."""
from ctypes import c_char, c_char_p, c_size_t, c_void_p
from typing import Any, Iterator, Literal, NamedTuple, Sequence

import numpy as np
from numpy.typing import NDArray

from ._arguments import INT_MAX, UINT64_MAX, Path, c_text, whole
from ._calls import Watcher
from ._native import ROW, TEXT_OPTIONS, Positions, Source, library

Columns = dict[str, NDArray[Any]]
# In the order of their numbers in C.
CHOICES: dict[str, list[str | None]] = {"to_move": [None, "black", "white", "parity"],
                                        "score_for": [None, "black", "white", "opponent", "mover"]}


class ReadingOptions(NamedTuple):
    """The flags of the command line that say how to read a file, by the same names."""
    skip_bad: bool = False
    to_move: Literal["black", "white", "parity"] | None = None
    score_for: Literal["mover", "black", "white", "opponent"] | None = None
    record_column: str | int | None = None
    side_column: str | int | None = None
    label_column: str | int | None = None
    black_is: str | int | None = None
    encoding: str | None = None
    unpack_limit: int = 0  # bytes


def source(paths: Sequence[Path], options: ReadingOptions) -> Source:
    if not paths:
        raise ValueError("name at least one file")
    given = options._asdict()
    for name in TEXT_OPTIONS:
        given[name] = None if given[name] is None else c_text(str(given[name]))
    for name, choices in CHOICES.items():
        if given[name] not in choices:
            raise ValueError(f"{name} is one of {choices}")
        given[name] = choices.index(given[name])
    whole("unpack_limit", options.unpack_limit, 0, UINT64_MAX)
    return Source((c_char_p * len(paths))(*map(c_text, paths)), len(paths), **given)


def columns(rows: NDArray[Any]) -> Columns:
    return {name: rows[name].copy() for name in ROW.names or ()}


def columns_from_c(positions: Positions) -> Columns:
    memory = (c_char * (positions.count * ROW.itemsize)).from_address(positions.rows or 0)
    return columns(np.frombuffer(memory, ROW) if positions.count else np.empty(0, ROW))


def read_batches(*paths: Path, rows: int = 1 << 16,
                 options: ReadingOptions = ReadingOptions()) -> Iterator[Columns]:
    """As read_dataset, in order, at most so many rows at a time. For training, see Batches."""
    batch = np.empty(whole("rows", rows, 1, INT_MAX), ROW)
    files, watcher, dataset, count = source(paths, options), Watcher(), c_void_p(), c_size_t()
    library.flipforge_py_dataset_open(files, watcher.progress, dataset)
    try:
        while True:
            try:
                library.flipforge_py_dataset_read(dataset, batch, rows, count)
            finally:
                watcher.warn()
            if not count.value:
                return
            yield columns(batch[:count.value])
    finally:
        library.flipforge_py_dataset_close(dataset)


def read_dataset(*paths: Path, options: ReadingOptions = ReadingOptions()) -> Columns:
    """Every position of any files, folders or archives that flipforge reads.

    The columns are those of a shard: mover, opponent, game, label, score, depth, move, flags and
    result. A position without a label has NaN there.
    """
    batches = [columns(np.empty(0, ROW)), *read_batches(*paths, options=options)]
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
