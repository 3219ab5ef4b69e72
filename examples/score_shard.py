#!/usr/bin/env python3
"""Reads a shard with h5py, scores it through libflipforge, and prints the mean absolute error.

    score_shard.py SHARD [WEIGHTS] [--library build/libflipforge.so]
"""
import argparse
import ctypes
import os
import sys

import h5py


class Board(ctypes.Structure):
    _fields_ = [("mover", ctypes.c_uint64), ("opponent", ctypes.c_uint64)]


class Error(ctypes.Structure):
    _fields_ = [("message", ctypes.c_char * 1024)]


def load_library(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    library.flipforge_weights_open.argtypes = [ctypes.c_char_p, ctypes.POINTER(Error)]
    library.flipforge_weights_open.restype = ctypes.c_void_p
    library.flipforge_weights_free.argtypes = [ctypes.c_void_p]
    library.flipforge_weights_free.restype = None
    library.flipforge_evaluate.argtypes = [ctypes.c_void_p, Board]
    library.flipforge_evaluate.restype = ctypes.c_double
    return library


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare static scores with a shard's labels.")
    parser.add_argument("shard")
    parser.add_argument("weights", nargs="?", type=os.fsencode, help="default: the shipped ones")
    parser.add_argument("--library", default="libflipforge.so.0")
    args = parser.parse_args()

    with h5py.File(args.shard, "r") as shard:
        columns = [shard["positions"][name][:].tolist() for name in ("mover", "opponent", "label")]

    library = load_library(args.library)
    error = Error()
    weights = library.flipforge_weights_open(args.weights, error)
    if not weights:
        sys.exit(error.message.decode(errors="replace"))
    errors = [abs(library.flipforge_evaluate(weights, Board(mover, opponent)) - label)
              for mover, opponent, label in zip(*columns)]
    library.flipforge_weights_free(weights)
    print(f"positions {len(errors)} mae {sum(errors) / max(len(errors), 1):.4f}")


if __name__ == "__main__":
    main()
