"""A measured figure, its 95% interval and its target."""
import math
import statistics
from dataclasses import dataclass, replace
from typing import Sequence

Z95 = 1.959964
STUDENT_95 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    low: float | None = None
    high: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    def aiming(self, at_least: float | None = None, at_most: float | None = None) -> "Figure":
        return replace(self, at_least=at_least, at_most=at_most)

    def meets(self, value: float) -> bool:
        return ((self.at_least is None or value >= self.at_least)
                and (self.at_most is None or value <= self.at_most))

    @property
    def verdict(self) -> str:
        if self.at_least is None and self.at_most is None:
            return ""
        ends = [self.meets(end) for end in (self.low, self.high) if end is not None]
        unsure = ", within the interval" if any(ends) and not all(ends) else ""
        return ("met" if self.meets(self.value) else "missed") + unsure

    def __str__(self) -> str:
        text = f"  {self.name:<52} {number(self.value):>14} {self.unit:<8}"
        if self.low is not None and self.high is not None:
            text += f" [{number(self.low)}, {number(self.high)}]"
        for words, bound in (("at least", self.at_least), ("at most", self.at_most)):
            if bound is not None:
                text += f"  {words} {bound:g}"
        return text + f": {self.verdict}" if self.verdict else text.rstrip()


def number(value: float) -> str:
    if abs(value) >= 1000 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.1f}" if abs(value) >= 10 else f"{value:.3f}"


def mean(name: str, samples: Sequence[float], unit: str) -> Figure:
    """The mean with Student's interval, which a single sample does not have."""
    centre, freedom = statistics.fmean(samples), len(samples) - 1
    if not freedom:
        return Figure(name, centre, unit)
    quantile = (STUDENT_95[freedom - 1] if freedom <= len(STUDENT_95)
                else Z95 + 2.372 / freedom + 3 / freedom ** 2)
    margin = quantile * statistics.stdev(samples) / math.sqrt(len(samples))
    return Figure(name, centre, unit, centre - margin, centre + margin)


def ratio(name: str, above: Sequence[float], below: Sequence[float]) -> Figure:
    """The geometric mean of the ratios of measurements that were taken in turns."""
    logs = mean(name, [math.log(a / b) for a, b in zip(above, below, strict=True)], "times")
    if logs.low is None or logs.high is None:
        return replace(logs, value=math.exp(logs.value))
    return Figure(name, math.exp(logs.value), "times", math.exp(logs.low), math.exp(logs.high))


def score(name: str, pentanomial: Sequence[int]) -> Figure:
    """The score in percent, from the counts of pairs that gave 0, 0.5, 1, 1.5 and 2 points."""
    found = mean(name, [25.0 * i for i, count in enumerate(pentanomial) for _ in range(count)], "%")
    if found.low is None or found.high is None:
        return found
    return replace(found, low=max(found.low, 0.0), high=min(found.high, 100.0))


def elo(name: str, percent: Figure) -> Figure:
    def convert(value: float) -> float:
        value = min(max(value, 0.1), 99.9)
        return 400 * math.log10(value / (100 - value))
    low, high = (None if end is None else convert(end) for end in (percent.low, percent.high))
    return Figure(name, convert(percent.value), "Elo", low, high)
