"""Self-play."""
from ctypes import c_char_p, c_double
from numbers import Real
from typing import Literal, NamedTuple

from ._arguments import UINT64_MAX, Path, c_text, whole
from ._calls import Watcher
from ._datasets import Columns, columns_from_c
from ._native import Games, Positions, ShardCounts, library
from ._weights import Weights

Start = Literal["othello", "reversi"]

MAX_GAMES = 10 ** 12 - 1  # a shard's name has twelve digits
MAX_THREADS = 1024


class ShardsResult(NamedTuple):
    """What the folder now has of the games that were asked for."""
    games: int
    positions: int
    shards: int
    kept_shards: int  # of those, the ones that were there already


def _games(weights: Weights, games: int, seed: int, threads: int | None, start: Start,
           openings: Path | None, settings: dict[str, float]) -> Games:
    if not isinstance(weights, Weights):
        raise TypeError(f"weights is a flipforge.Weights, not {type(weights).__name__}")
    for name, value in settings.items():
        if not isinstance(value, Real):
            raise TypeError(f"a setting of play is a number, and {name} is {value!r}")
    count = len(settings)
    return Games(games=whole("games", games, 1, MAX_GAMES), seed=whole("seed", seed, 0, UINT64_MAX),
                 threads=0 if threads is None else whole("threads", threads, 1, MAX_THREADS),
                 start=c_text(start), openings=None if openings is None else c_text(openings),
                 names=(c_char_p * count)(*map(c_text, settings)),
                 values=(c_double * count)(*settings.values()), setting_count=count)


def selfplay(weights: Weights, games: int, *, first: int = 0, seed: int = 1,
             threads: int | None = None, start: Start = "othello", openings: Path | None = None,
             **settings: float) -> Columns:
    """The labelled positions of so many games from number `first` on, as a shard's columns.

    `settings` are the flags of `flipforge selfplay`, such as depth=4 or opening_moves=8. A game
    depends on the weights, the settings, the seed and its number; never on the threads.
    """
    order = _games(weights, games, seed, threads, start, openings, settings)
    positions, watcher = Positions(), Watcher()
    try:
        watcher.run(library.flipforge_py_selfplay, weights._handle, order,
                    whole("first", first, 0, MAX_GAMES), watcher.progress, positions)
        return columns_from_c(positions)
    finally:
        library.flipforge_py_free(positions.rows)


def selfplay_to_shards(weights: Weights, games: int, out: Path, *, shard_games: int | None = None,
                       force: bool = False, seed: int = 1, threads: int | None = None,
                       start: Start = "othello", openings: Path | None = None,
                       **settings: float) -> ShardsResult:
    """The same games into a folder, as `flipforge selfplay` writes it. The same call resumes."""
    order = _games(weights, games, seed, threads, start, openings, settings)
    size = 0 if shard_games is None else whole("shard_games", shard_games, 1, MAX_GAMES)
    counts, watcher = ShardCounts(), Watcher(UserWarning)
    watcher.run(library.flipforge_py_selfplay_to_shards, weights._handle, order, c_text(out), size,
                force, watcher.progress, counts)
    return ShardsResult(*(getattr(counts, name) for name in ShardsResult._fields))
