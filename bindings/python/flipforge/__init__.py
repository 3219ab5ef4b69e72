"""Othello evaluators, search, rules, self-play and training data over NumPy arrays.

A board is two bitboards, the mover's and the opponent's, with a1 as bit 0, h1 as bit 7 and h8 as
bit 63. Each may be an integer or an array, and they broadcast. Scores are discs of final margin for
the mover. The work is done in C, without the interpreter lock. flipforge.torch needs PyTorch.
"""
from ._batches import Batches
from ._calls import ClampWarning, ReadingWarning
from ._datasets import ReadingOptions, read_batches, read_dataset
from ._environment import Environment
from ._match import match
from ._model import Features, Model, TensorInfo
from ._native import Error, library as _library
from ._rules import NO_MOVE, PASS, START, final_score, is_over, move_name, moves, parse, play
from ._selfplay import ShardsResult, selfplay, selfplay_to_shards
from ._weights import SearchResult, Weights

__version__: str = _library.flipforge_version().decode()
__all__ = ["NO_MOVE", "PASS", "START", "Batches", "ClampWarning", "Environment", "Error",
           "Features", "Model", "ReadingOptions", "ReadingWarning", "SearchResult", "ShardsResult",
           "TensorInfo", "Weights", "final_score", "is_over", "match", "move_name", "moves",
           "parse", "play", "read_batches", "read_dataset", "selfplay", "selfplay_to_shards"]
