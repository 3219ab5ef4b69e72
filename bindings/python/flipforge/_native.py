"""The declarations of flipforge.h and binding.h."""
import ctypes
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

import numpy as np
from _flipforge_native import LIBRARY


class Error(Exception):
    """A file that cannot be read, or a request that cannot be met."""


class ArgumentError(Error, ValueError):
    """A value that makes no sense."""


class Failure(ctypes.Structure):
    _fields_ = [("message", c_char * 1024)]

    def error(self) -> Error:
        return Error(self.message.decode(errors="replace"))


class Board(ctypes.Structure):
    _fields_ = [("mover", c_uint64), ("opponent", c_uint64)]


class Limits(ctypes.Structure):
    _fields_ = [("depth", c_int), ("exact_empties", c_int), ("nodes", c_uint64),
                ("seconds", c_double), ("selective", c_bool)]


Note = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)


class Progress(ctypes.Structure):
    _fields_ = [("report", c_void_p), ("note", Note), ("context", c_void_p),
                ("stop", POINTER(c_bool))]


MAX_ARRAY_RANK = 8


class NamedArray(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("kind", c_char), ("value_bytes", c_int), ("rank", c_int),
                ("shape", c_uint64 * MAX_ARRAY_RANK), ("data", c_void_p)]


TEXT_OPTIONS = ("record_column", "side_column", "label_column", "black_is", "encoding")


class Source(ctypes.Structure):
    _fields_ = [("paths", POINTER(c_char_p)), ("path_count", c_int),
                *((name, c_char_p) for name in TEXT_OPTIONS), ("to_move", c_int),
                ("score_for", c_int), ("skip_bad", c_bool), ("unpack_limit", c_uint64)]


class Positions(ctypes.Structure):
    _fields_ = [("rows", c_void_p), ("count", c_size_t), ("capacity", c_size_t)]


class Survey(ctypes.Structure):
    _fields_ = [("seed", c_uint64), ("below", c_uint64), ("held_out", Positions),
                ("positions", c_uint64), ("all_kept", c_bool)]


class Games(ctypes.Structure):
    _fields_ = [("games", c_uint64), ("seed", c_uint64), ("threads", c_int), ("start", c_char_p),
                ("openings", c_char_p), ("names", POINTER(c_char_p)),
                ("values", POINTER(c_double)), ("setting_count", c_int)]


class ShardCounts(ctypes.Structure):
    _fields_ = [(name, c_uint64) for name in ("shards", "games", "positions", "kept_shards")]


RESULT = np.dtype([("move", "i4"), ("depth", "i4"), ("score", "f8"), ("nodes", "u8"),
                   ("exact", "?")], align=True)
ROW = np.dtype([("mover", "u8"), ("opponent", "u8"), ("game", "u8"), ("label", "f4"),
                ("score", "f4"), ("depth", "u1"), ("move", "u1"), ("flags", "u1"),
                ("result", "i1")], align=True)

_ARRAY = np.ctypeslib.ndpointer(flags="C_CONTIGUOUS")
_BOARDS = [_ARRAY, _ARRAY, c_size_t]
_FAILURE = POINTER(Failure)
_GAMES = POINTER(Games)
_OUT = POINTER(c_void_p)
_PROGRESS = POINTER(Progress)
_SIZE = POINTER(c_size_t)
_SOURCE = POINTER(Source)
# The result's type, and then the arguments'.
_FUNCTIONS: dict[str, list[Any]] = {
    "version": [c_char_p],
    "parse": [c_bool, c_char_p, POINTER(Board), _FAILURE],
    "move_name": [c_char_p, c_int],
    "weights_free": [None, c_void_p],
    "evaluate_batch": [None, c_void_p, *_BOARDS, _ARRAY],
    "search_new": [c_void_p, c_void_p, c_int, _FAILURE],
    "search_free": [None, c_void_p],
    "py_take_error": [c_bool, c_void_p, _FAILURE],
    "py_free": [None, c_void_p],
    "py_moves": [None, *_BOARDS, _ARRAY],
    "py_play": [c_size_t, _ARRAY, _ARRAY, _ARRAY, c_size_t],
    "py_final_scores": [None, *_BOARDS, _ARRAY],
    "py_search": [c_bool, c_void_p, *_BOARDS, _SIZE, c_size_t, c_double, POINTER(Limits), _ARRAY,
                  _FAILURE],
    "py_model_free": [None, c_void_p],
    "py_model_description": [c_char_p, c_void_p],
    "py_look_up": [None, c_void_p, *_BOARDS, _ARRAY, _ARRAY],
    "py_scoring": [c_char_p, c_void_p],
    "py_copy_tensor": [None, c_void_p, c_int, _ARRAY],
    "py_dataset_close": [None, c_void_p],
    "py_pass_close": [None, c_void_p],
    "py_shuffle": [None, _ARRAY, c_size_t, c_uint64],
    "py_gather": [None, _ARRAY, _ARRAY, c_size_t, _ARRAY],
}
# The arguments of those that return an ff_error, which is raised.
_RAISING: dict[str, list[Any]] = {
    "py_model_choose": [c_char_p, c_char_p, c_int, _OUT],
    "py_model_parse": [c_char_p, _OUT],
    "py_model_of": [c_void_p, _OUT],
    "py_weights_open": [c_char_p, _PROGRESS, POINTER(c_bool), _OUT],
    "py_weights_make": [c_void_p, c_char_p, POINTER(NamedArray), c_int, _PROGRESS, _OUT],
    "py_weights_save": [c_void_p, c_bool, c_char_p, c_bool],
    "py_dataset_open": [_SOURCE, _PROGRESS, _OUT],
    "py_dataset_read": [c_void_p, _ARRAY, c_size_t, _SIZE],
    "py_survey_data": [_SOURCE, c_double, c_size_t, c_uint64, _ARRAY, c_size_t, _PROGRESS,
                       POINTER(Survey)],
    "py_pass_open": [_SOURCE, c_uint64, _OUT],
    "py_pass_read": [c_void_p, POINTER(Survey), _ARRAY, c_size_t, _PROGRESS],
    "py_selfplay": [c_void_p, _GAMES, c_uint64, _PROGRESS, POINTER(Positions)],
    "py_selfplay_to_shards": [c_void_p, _GAMES, c_char_p, c_uint64, c_bool, _PROGRESS,
                              POINTER(ShardCounts)],
}


def _raise_error(error: int | None, *_: object) -> None:
    if error:
        failure = Failure()
        bad_argument = library.flipforge_py_take_error(error, failure)
        raise ArgumentError(*failure.error().args) if bad_argument else failure.error()


library = ctypes.CDLL(LIBRARY)
for _name, (_result, *_arguments) in _FUNCTIONS.items():
    _function = getattr(library, f"flipforge_{_name}")
    _function.restype, _function.argtypes = _result, _arguments
for _name, _arguments in _RAISING.items():
    _function = getattr(library, f"flipforge_{_name}")
    _function.restype, _function.argtypes, _function.errcheck = c_void_p, _arguments, _raise_error
