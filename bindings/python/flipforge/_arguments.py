"""Callers' arguments, checked and made fit to pass to C."""
import operator
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bitboards = NDArray[np.uint64]
Path = str | os.PathLike[str]

INT_MAX = 2 ** 31 - 1
UINT64_MAX = 2 ** 64 - 1


def whole(name: str, value: int, low: int, high: int) -> int:
    """ctypes would wrap a number that is out of range, in silence."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is an integer, not {type(value).__name__}") from None
    if not low <= number <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {number}")
    return number


def c_text(text: Path) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} has a null character")  # where C would cut it short
    return encoded


def _bitboards(values: ArrayLike) -> Bitboards:
    if not hasattr(values, "dtype") or np.asarray(values).dtype == object:
        # NumPy would make floats of a list with integers on both sides of 2 ** 63.
        items = np.array(values, dtype=object)
        numbers = [operator.index(item) for item in items.flat]
        if not all(-2 ** 63 <= number < 2 ** 64 for number in numbers):
            raise ValueError("a bitboard has 64 bits")
        return np.array([number % 2 ** 64 for number in numbers], np.uint64).reshape(items.shape)
    array = np.asarray(values)
    if array.dtype.kind not in "iu":
        raise TypeError(f"bitboards are 64-bit integers, not {array.dtype}")
    return array.astype(np.uint64, copy=False)


def contiguous(*arrays: NDArray[Any]) -> list[NDArray[Any]]:
    """Broadcast to one shape, as C expects them."""
    try:
        broadcast = np.broadcast_arrays(*arrays)
    except ValueError:
        shapes = " and ".join(str(array.shape) for array in arrays)
        raise ValueError(f"expected arrays of one shape, or that broadcast, not {shapes}") from None
    return [np.require(array, requirements=["C", "A"]) for array in broadcast]


def boards(mover: ArrayLike, opponent: ArrayLike) -> tuple[Bitboards, Bitboards]:
    movers, opponents = contiguous(_bitboards(mover), _bitboards(opponent))
    overlapping = np.flatnonzero(movers & opponents)
    if overlapping.size:
        raise ValueError(f"board {overlapping[0]} has both colours on one square")
    return movers, opponents
