"""Shards and game records as arrays."""
import os
import warnings
from ctypes import c_char_p, c_size_t
from typing import Any, Iterator, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._native import ROW, TEXT_OPTIONS, Failure, Note, Options, library

Path = str | os.PathLike[str]
Columns = dict[str, NDArray[Any]]
# In the order of their numbers in C.
CHOICES: dict[str, list[str | None]] = {"to_move": [None, "black", "white", "parity"],
                                        "score_for": ["mover", "black", "white", "opponent"]}


class ReadingWarning(UserWarning):
    """Something that the reader assumed or left out."""


class ReadingOptions(NamedTuple):
    """The flags of the command line that say how to read a file, by the same names."""
    skip_bad: bool = False
    to_move: Literal["black", "white", "parity"] | None = None
    score_for: Literal["mover", "black", "white", "opponent"] = "mover"
    record_column: str | int | None = None
    side_column: str | int | None = None
    label_column: str | int | None = None
    black_is: str | int | None = None
    encoding: str | None = None
    unpack_limit: int = 0  # bytes


def _for_c(options: ReadingOptions) -> Options:
    given = options._asdict()
    for name in TEXT_OPTIONS:
        given[name] = None if given[name] is None else str(given[name]).encode()
    for name, choices in CHOICES.items():
        if given[name] not in choices:
            raise ValueError(f"{name} is one of {choices}")
        given[name] = choices.index(given[name])
    return Options(**given)


def _columns(rows: NDArray[Any]) -> Columns:
    return {name: rows[name].copy() for name in ROW.names or ()}


def read_batches(*paths: Path, rows: int = 1 << 16,
                 options: ReadingOptions = ReadingOptions()) -> Iterator[Columns]:
    """As read_dataset, in batches of at most so many rows: for data larger than memory."""
    if not paths or rows < 1:
        raise ValueError("name at least one file, and at least one row for a batch")
    notes: list[bytes] = []
    note, failure, count = Note(notes.append), Failure(), c_size_t()
    names, settings = (c_char_p * len(paths))(*map(os.fsencode, paths)), _for_c(options)
    reader = library.flipforge_py_open(names, len(paths), settings, note, failure)
    if not reader:
        raise failure.error()
    try:
        batch = np.empty(rows, ROW)
        while True:
            read = library.flipforge_py_read(reader, batch, rows, count, failure)
            while notes:
                warnings.warn(notes.pop(0).decode(errors="replace"), ReadingWarning, stacklevel=2)
            if not read:
                raise failure.error()
            if not count.value:
                return
            yield _columns(batch[:count.value])
    finally:
        library.flipforge_py_close(reader)


def read_dataset(*paths: Path, options: ReadingOptions = ReadingOptions()) -> Columns:
    """Every position of any files, folders or archives that flipforge reads.

    The columns are those of a shard: mover, opponent, game, label, score, depth, move, flags and
    result. A position without a label has NaN there.
    """
    batches = [_columns(np.empty(0, ROW)), *read_batches(*paths, options=options)]
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
