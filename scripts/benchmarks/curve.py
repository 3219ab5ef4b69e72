"""The learning curve: score and error against processor time, with the peers as lines."""
import math
from dataclasses import replace
from pathlib import Path
from typing import Iterator

from . import chart, figures, strength
from .context import Context, Missing
from .figures import Figure

ELO_FOR_FOURFOLD = 25


def stages(runs: list[Path], most: int) -> list[tuple[float, Path]]:
    """Processor minutes and weights: the ends of several runs, or the course of a single one."""
    found = [(strength.read_metrics(run)[-1]["cpu_seconds"] / 60, run / "best.h5") for run in runs]
    if len(runs) > 1:
        return sorted(found)
    kept = [(record["cpu_seconds"] / 60, runs[0] / "weights" / f"round-{record['round']:06}.h5")
            for record in strength.read_metrics(runs[0])[1:-1]]  # round 1 has hardly learned
    kept = [stage for stage in kept if stage[0] > 0 and stage[1].exists()] + found
    if len(kept) <= most:
        return kept
    first, last = math.log(kept[0][0]), math.log(kept[-1][0])
    marks = [last - (last - first) * i / max(most - 1, 1) for i in range(most)]
    return sorted({min(kept, key=lambda stage: abs(math.log(stage[0]) - mark)) for mark in marks})


def curve(context: Context) -> Iterator[Figure]:
    """score and error by processor minutes, drawn as an SVG file"""
    options = context.options
    if not options.run:
        raise Missing("needs --run")
    scores = chart.Panel("Score against Zebra's weights at depth 4 (%)", [], {"Zebra": 50.0})
    errors = chart.Panel("Static error at 24 empties (discs; lower is better)", [], {})

    def measure(name: str, weights: object) -> tuple[Figure, Figure]:
        return (replace(strength.score_at_depth_4(context, weights), name=f"score, {name}"),
                strength.static_error(context, weights, f"MAE, {name}"))

    errors.lines["Zebra"] = strength.static_error(context, context.zebra_weights()).value
    for name, path in options.peer:
        score, error = measure(name, Path(path))
        scores.lines[name], errors.lines[name] = score.value, error.value
        yield from (score, error)
    for name, percent, discs in options.quoted_peer:
        scores.lines[name], errors.lines[name] = percent, discs
    for minutes, weights in stages(options.run, options.curve_points):
        score, error = measure(f"{minutes:.3g} processor minutes", weights)
        scores.points.append((minutes, score))
        errors.points.append((minutes, error))
        yield from (score, error)
    options.svg.parent.mkdir(parents=True, exist_ok=True)
    options.svg.write_text(chart.draw([scores, errors]), encoding="utf-8")


def budgets(context: Context) -> Iterator[Figure]:
    """each of several runs against the next shorter one, at equal time"""
    if len(context.options.run) < 2:
        raise Missing("needs --run twice or more")
    ends = stages(context.options.run, len(context.options.run))
    for (fewer, shorter), (more, longer) in zip(ends, ends[1:]):
        result = strength.match(context, longer, shorter, "--movetime", context.options.movetime,
                                *strength.ADJUDICATE)
        gain = figures.elo(f"{more:.3g} processor minutes over {fewer:.3g}",
                           figures.score("", result["pentanomial"]))
        yield gain.aiming(round(ELO_FOR_FOURFOLD * math.log(more / fewer, 4)))
