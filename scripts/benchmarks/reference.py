"""Sections that measure against the reference evaluator, which never changes."""
from typing import Iterator

from . import figures
from .context import Context
from .figures import Figure
from .strength import ADJUDICATE, match, static_error

REFERENCE = "0.1.0"  # its name among the shipped evaluators
SEEDS = (1, 2, 3)


def pairs_at_depth_4(context: Context, weights: object) -> list[int]:
    return list(match(context, weights, REFERENCE, "--depth", 4, *ADJUDICATE)["pentanomial"])


def two_minutes(context: Context) -> Iterator[Figure]:
    """short runs from zero with three seeds, against the reference at depth 4"""
    context.data("wthor/*.wtb")
    scores = []
    for seed in SEEDS:
        run = context.folder("learn") / "run"
        result = context.flipforge("learn", run, "--minutes", context.options.minutes,
                                   "--seed", seed).result
        scores.append(figures.score(f"score, seed {seed}", pairs_at_depth_4(context, run)))
        yield Figure(f"games, seed {seed}", result["games"])
        yield scores[-1]
        yield static_error(context, run)
    yield figures.mean("mean of the seeds", [score.value for score in scores], "%").aiming(52)


def shipped(context: Context) -> Iterator[Figure]:
    """our evaluator against the reference at depth 4"""
    found = figures.score("score", pairs_at_depth_4(context, context.options.weights))
    yield found
    yield figures.elo("difference", found).aiming(110)
