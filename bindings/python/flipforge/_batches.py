"""Shuffled batches for training."""
import os
from ctypes import c_void_p
from random import Random
from typing import Any, Iterator

import numpy as np
from numpy.typing import NDArray

from ._arguments import INT_MAX, UINT64_MAX, Path, whole
from ._calls import Watcher
from ._datasets import Columns, ReadingOptions, columns, columns_from_c, source
from ._model import Model
from ._native import ROW, Positions, Survey, library

PLACE = np.dtype(np.uint32)  # of a position in memory, which the shuffle moves in its stead
MIN_MEMORY = 1 << 16
ROWS_AT_ONCE = 8192  # small batches are made together, or the calls would cost more than the work
# As in `train`: the positions held out take at most so many rows, and one part in so many of all.
MAX_VALIDATION_ROWS = 1 << 19
VALIDATION_PARTS = 4


def _divide_up(total: int, parts: int) -> int:
    return -(-total // parts)


class Batches:
    """The labelled positions of any files that flipforge reads, shuffled, in bounded memory.

    A batch is a dict of a shard's columns. With a `model` it also has its Features, as "rows" and
    "ply". Only an epoch's last batch may be smaller than `size`. As many positions are mixed at
    once as fit in `memory` bytes. The share `validation` of the games is held out: the same ones
    that `train` holds out with this seed.
    """

    def __init__(self, *paths: Path, model: Model | None = None, size: int = 1024, seed: int = 0,
                 memory: int = 1 << 30, validation: float = 0,
                 options: ReadingOptions = ReadingOptions()) -> None:
        if not (model is None or isinstance(model, Model)):
            raise TypeError(f"model is a flipforge.Model, not {type(model).__name__}")
        if not 0 <= validation < 1:
            raise ValueError(f"validation is a share from 0 to below 1, not {validation}")
        self.model, self.seed = model, whole("seed", seed, 0, UINT64_MAX)
        # They may be read again, after the working folder has changed.
        self._paths, self._options = [os.path.abspath(path) for path in paths], options
        memory = whole("memory, in bytes,", memory, MIN_MEMORY, UINT64_MAX)
        held_out = min(memory // ROW.itemsize // VALIDATION_PARTS, MAX_VALIDATION_ROWS)
        left = memory - held_out * ROW.itemsize
        self._capacity = min(left // (ROW.itemsize + PLACE.itemsize), INT_MAX)
        self.size = whole("size, with this memory,", size, 1, self._capacity)
        self._next_epoch = 0
        self._read_all(validation, held_out)
        self.positions: int = self._survey.positions  # in an epoch

    def _read_all(self, share: float, held_out: int) -> None:
        rows = np.empty(self._capacity, ROW)  # which takes memory only as it is filled
        self._survey, watcher = Survey(), Watcher()
        try:
            watcher.run(library.flipforge_py_survey_data, source(self._paths, self._options), share,
                        held_out, self.seed, rows, len(rows), watcher.progress, self._survey)
            self._held_out = columns_from_c(self._survey.held_out)
        finally:
            library.flipforge_py_free(self._survey.held_out.rows)
            self._survey.held_out = Positions()
        self._kept = rows[:self._survey.positions] if self._survey.all_kept else None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_survey": bytes(self._survey)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_survey": Survey.from_buffer_copy(state["_survey"])}

    def __len__(self) -> int:
        """The batches in an epoch, of all workers together."""
        return _divide_up(self.positions, self.size)

    def __iter__(self) -> Iterator[Columns]:
        """Epoch 0 the first time, then epoch 1, and so on."""
        self._next_epoch += 1
        return self.epoch(self._next_epoch - 1)

    def epoch(self, number: int, worker: int = 0, workers: int = 1) -> Iterator[Columns]:
        """Each position once, in an order that the seed and `number` decide.

        Worker w of n gets batches w, w + n, w + 2n and so on.
        """
        seeds = Random(whole("the epoch", number, 0, INT_MAX) << 64 | self.seed)
        workers = whole("workers", workers, 1, INT_MAX)
        return self._batches(seeds, whole("worker", worker, 0, workers - 1), workers)

    def validation(self) -> Columns:
        """The positions that are held out, as one batch."""
        return self._with_features({name: values.copy() for name, values in self._held_out.items()})

    def _batches(self, seeds: Random, worker: int, workers: int) -> Iterator[Columns]:
        before = 0  # the batches of earlier blocks
        for block in self._read_blocks(seeds) if self._kept is None else [self._kept]:
            order = np.empty(len(block), PLACE)
            library.flipforge_py_shuffle(order, len(order), seeds.getrandbits(64))
            all_starts = range(0, len(block), self.size)
            starts = all_starts[(worker - before) % workers::workers]
            before += len(all_starts)
            at_once = _divide_up(ROWS_AT_ONCE, self.size)
            for first in range(0, len(starts), at_once):
                places = [order[start:start + self.size] for start in starts[first:first + at_once]]
                yield from self._gather(block, np.concatenate(places))

    def _gather(self, block: NDArray[Any], places: NDArray[np.uint32]) -> Iterator[Columns]:
        rows = np.empty(len(places), ROW)
        library.flipforge_py_gather(block, places, len(places), rows)
        joined = self._with_features(columns(rows))
        for start in range(0, len(rows), self.size):
            yield {name: values[start:start + self.size] for name, values in joined.items()}

    def _read_blocks(self, seeds: Random) -> Iterator[NDArray[Any]]:
        """They are of equal size, so that an epoch does not end on a small and poorly mixed one."""
        blocks = _divide_up(len(self), self._capacity // self.size)
        rows = np.empty(_divide_up(len(self), blocks) * self.size, ROW)
        files, watcher, reader = source(self._paths, self._options), Watcher(), c_void_p()
        try:
            library.flipforge_py_pass_open(files, seeds.getrandbits(64), reader)
            for done in range(0, self.positions, len(rows)):
                block = rows[:self.positions - done]
                watcher.run(library.flipforge_py_pass_read, reader, self._survey, block, len(block),
                            watcher.progress)
                yield block
        finally:
            library.flipforge_py_pass_close(reader)

    def _with_features(self, batch: Columns) -> Columns:
        if self.model:
            batch["rows"], batch["ply"] = self.model._look_up(batch["mover"], batch["opponent"])
        return batch
