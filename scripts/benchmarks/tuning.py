"""A section that spoils the search's parameters, and sees how much of the loss `tune` wins back."""
import math
import resource
from typing import Any, Iterator

from .context import Context, Failure
from .figures import Figure

# Each is the wrong value, and the range to tune within.
SPOILT = {"probcut_margin": (900, 0, 1000), "order_mobility": (1000, 0, 1024),
          "aspiration_window": (1, 1, 1024)}
LIMITS = ("--nodes", 1000, "--adjudicate", 10)  # so that games do not depend on the machine


def processor_minutes() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) / 60


def elo(name: str, match: Any) -> Figure:
    return Figure(name, match["elo"], "Elo", match["elo_low"], match["elo_high"])


def tuning(context: Context) -> Iterator[Figure]:
    """the share of the Elo lost to wrong search parameters that tune wins back"""
    weights, pairs = context.options.weights, context.options.pairs
    parameters = [f"--param={name}={wrong},{low},{high}"
                  for name, (wrong, low, high) in SPOILT.items()]
    before = processor_minutes()
    tuned = context.flipforge("tune", weights, *parameters, *LIMITS, "--pairs",
                              context.options.tune_pairs, "--confirm", pairs // 4,
                              "--out", context.folder("tune")).result
    yield Figure("tuning and confirming", processor_minutes() - before, "CPU min", at_most=20)
    for parameter in tuned["parameters"]:
        yield Figure(f"tuned {parameter['name']}", parameter["value"])
    yield elo("tuned against wrong, as confirmed", tuned["match"])

    # The seed shuffles the openings, and no game of the tuning was against the defaults.
    wrong = "".join(f",option.{name}={values[0]}" for name, values in SPOILT.items())
    lost, left = (context.flipforge("match", weights, f"{weights}{options}", *LIMITS, "--seed", 1,
                                    "--pairs", pairs).result
                  for options in (wrong, tuned["options"]))
    yield elo("the defaults against wrong", lost)
    yield elo("the defaults against tuned", left)
    if lost["elo_low"] is None or lost["elo_low"] <= 0:
        raise Failure("the wrong parameters lost nothing measurable; raise --pairs")
    remaining = left["elo"] / lost["elo"]
    lost_error, left_error = ((match["elo_high"] or 0) - match["elo"] for match in (lost, left))
    error = math.hypot(left_error, remaining * lost_error) / lost["elo"]
    yield Figure("won back", 100 * (1 - remaining), "%", 100 * (1 - remaining - error),
                 100 * (1 - remaining + error), at_least=80)
