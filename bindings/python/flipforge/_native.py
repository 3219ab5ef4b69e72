"""The declarations of flipforge.h and arrays.h, and arrays made fit to pass to them."""
import ctypes
import operator
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bitboards = NDArray[np.uint64]


class Error(Exception):
    """A file that cannot be read, or a request that cannot be met."""


class Failure(ctypes.Structure):
    _fields_ = [("message", ctypes.c_char * 1024)]

    def error(self) -> Error:
        return Error(self.message.decode(errors="replace"))


class Board(ctypes.Structure):
    _fields_ = [("mover", c_uint64), ("opponent", c_uint64)]


class Limits(ctypes.Structure):
    _fields_ = [("depth", c_int), ("exact_empties", c_int), ("nodes", c_uint64),
                ("seconds", c_double), ("selective", c_bool)]


TEXT_OPTIONS = ("record_column", "side_column", "label_column", "black_is", "encoding")


class Options(ctypes.Structure):
    _fields_ = [*((name, c_char_p) for name in TEXT_OPTIONS), ("to_move", c_int),
                ("score_for", c_int), ("skip_bad", c_bool), ("unpack_limit", c_uint64)]


RESULT = np.dtype([("move", "i4"), ("depth", "i4"), ("score", "f8"), ("nodes", "u8"),
                   ("exact", "?")], align=True)
ROW = np.dtype([("mover", "u8"), ("opponent", "u8"), ("game", "u8"), ("label", "f4"),
                ("score", "f4"), ("depth", "u1"), ("move", "u1"), ("flags", "u1"),
                ("result", "i1")], align=True)
Note = ctypes.CFUNCTYPE(None, c_char_p)

_ARRAY = np.ctypeslib.ndpointer(flags="C_CONTIGUOUS")
_BOARDS = [_ARRAY, _ARRAY, c_size_t]
_FAILURE = ctypes.POINTER(Failure)
_SIZE = ctypes.POINTER(c_size_t)
# The result's type, and then the arguments'.
_FUNCTIONS: dict[str, list[Any]] = {
    "version": [c_char_p],
    "parse": [c_bool, c_char_p, ctypes.POINTER(Board), _FAILURE],
    "move_name": [c_char_p, c_int],
    "weights_open": [c_void_p, c_char_p, _FAILURE],
    "weights_free": [None, c_void_p],
    "evaluate_batch": [None, c_void_p, *_BOARDS, _ARRAY],
    "search_new": [c_void_p, c_void_p, c_int, _FAILURE],
    "search_free": [None, c_void_p],
    "py_moves": [None, *_BOARDS, _ARRAY],
    "py_play": [c_size_t, _ARRAY, _ARRAY, _ARRAY, c_size_t],
    "py_final_scores": [None, *_BOARDS, _ARRAY],
    "py_search": [c_bool, c_void_p, *_BOARDS, _SIZE, c_size_t, c_double, ctypes.POINTER(Limits),
                  _ARRAY, _FAILURE],
    "py_open": [c_void_p, ctypes.POINTER(c_char_p), c_int, ctypes.POINTER(Options), Note, _FAILURE],
    "py_read": [c_bool, c_void_p, _ARRAY, c_size_t, _SIZE, _FAILURE],
    "py_close": [None, c_void_p],
}

# From lib/, it finds the shipped evaluators in ../weights.
library = ctypes.CDLL(str(Path(__file__).parent / "lib" / "libflipforge_python.so"))
for _name, (_result, *_arguments) in _FUNCTIONS.items():
    _function = getattr(library, f"flipforge_{_name}")
    _function.restype, _function.argtypes = _result, _arguments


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
    return [np.require(array, requirements=["C", "A"]) for array in np.broadcast_arrays(*arrays)]


def boards(mover: ArrayLike, opponent: ArrayLike) -> tuple[Bitboards, Bitboards]:
    movers, opponents = contiguous(_bitboards(mover), _bitboards(opponent))
    overlapping = np.flatnonzero(movers & opponents)
    if overlapping.size:
        raise ValueError(f"board {overlapping[0]} has both colours on one square")
    return movers, opponents
