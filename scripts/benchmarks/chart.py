"""Draws figures against a logarithmic time axis, as SVG."""
import math
from dataclasses import dataclass
from html import escape
from typing import Callable, Iterator

from .figures import Figure

WIDTH, HEIGHT = 460, 320  # of a panel
LEFT, RIGHT, TOP, BOTTOM = 48, 440, 40, 270
OURS, PEERS, GRID, INK = "#1565c0", "#b45309", "#e5e7eb", "#374151"

Scale = Callable[[float], float]


@dataclass
class Panel:
    title: str
    points: list[tuple[float, Figure]]  # by minutes
    lines: dict[str, float]


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = INK) -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">'
            f"{escape(words)}</text>")


def path(points: list[tuple[float, float]], colour: str, style: str = "") -> str:
    places = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{places}" fill="none" stroke="{colour}" {style}/>'


def round_numbers(low: float, high: float) -> list[float]:
    """1, 2, 5, 10 and so on, from `low` to `high`."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    numbers = [digit * 10.0 ** power for power in powers for digit in (1, 2, 5)]
    return [number for number in numbers if low <= number <= high]


def time_axis(panel: Panel) -> tuple[Scale, list[float]]:
    low, high = panel.points[0][0] / 1.6, panel.points[-1][0] * 1.6
    ticks = round_numbers(low, high)
    if len(ticks) > 9:
        ticks = [tick for tick in ticks if f"{tick:e}".startswith("1")]
    return lambda minutes: LEFT + (RIGHT - LEFT) * math.log(minutes / low, high / low), ticks


def value_axis(panel: Panel) -> tuple[Scale, list[float]]:
    values = [value for _, point in panel.points for value in (point.low, point.value, point.high)
              if value is not None] + list(panel.lines.values())
    span = max(max(values) - min(values), 0.1)
    step = round_numbers(span / 7, span)[0]
    first, last = math.floor(min(values) / step), math.floor(max(values) / step) + 1
    return (lambda value: BOTTOM - (BOTTOM - TOP) * (value / step - first) / (last - first),
            [i * step for i in range(first, last + 1)])


def shapes(panel: Panel) -> Iterator[str]:
    (x, times), (y, values) = time_axis(panel), value_axis(panel)
    yield text(LEFT, 22, panel.title, "start")
    yield text((LEFT + RIGHT) / 2, BOTTOM + 38, "processor minutes of learning, from zero")
    for minutes in times:
        yield path([(x(minutes), TOP), (x(minutes), BOTTOM)], GRID)
        yield text(x(minutes), BOTTOM + 18, f"{minutes:g}")
    for value in values:
        yield path([(LEFT, y(value)), (RIGHT, y(value))], GRID)
        yield text(LEFT - 8, y(value) + 4, f"{value:g}", "end")
    for i, (name, value) in enumerate(sorted(panel.lines.items(), key=lambda line: line[1])):
        yield path([(LEFT, y(value)), (RIGHT, y(value))], PEERS, 'stroke-dasharray="5 4"')
        yield text(RIGHT - 4 - 80 * (i % 2), y(value) - 5, name, "end", PEERS)
    yield path([(x(minutes), y(point.value)) for minutes, point in panel.points], OURS,
               'stroke-width="2"')
    for minutes, point in panel.points:
        yield f'<circle cx="{x(minutes):.1f}" cy="{y(point.value):.1f}" r="3" fill="{OURS}"/>'
        if point.low is not None and point.high is not None:
            yield path([(x(minutes), y(point.low)), (x(minutes), y(point.high))], OURS)


def draw(panels: list[Panel]) -> str:
    width = WIDTH * len(panels)
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}" '
             f'viewBox="0 0 {width} {HEIGHT}" font-family="sans-serif" font-size="13">',
             "<title>Learning curve, with 95% intervals</title>",
             '<rect width="100%" height="100%" fill="white"/>']
    for i, panel in enumerate(panels):
        parts += [f'<g transform="translate({WIDTH * i})">', *shapes(panel), "</g>"]
    return "\n".join([*parts, "</svg>\n"])
