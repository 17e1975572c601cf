"""The geometry of a simulation's charts. The template consultation/simulation/chart.html draws them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from frontend.figures import percent

LEFT, RIGHT, TOP, BOTTOM = 48, 384, 12, 212  # of the plot, in a picture of 400 by 260
TICKS = 4

Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Series:
    name: str
    path: str
    dots: list[tuple[float, float, float, str]]  # x, y, radius and what it says


@dataclass(frozen=True)
class Chart:
    title: str
    across: str
    x_ticks: list[tuple[float, str]]
    series: list[Series]
    diagonal: bool = False

    @property
    def y_ticks(self) -> list[tuple[float, str]]:
        return [(_y(tick / TICKS), f"{tick / TICKS:.0%}") for tick in range(TICKS + 1)]


def charts_of(rules: Sequence[Mapping[str, Any]]) -> list[Chart]:
    """`rules` is that key of `Evaluation.to_json`."""
    return [
        _accuracy(rules, "by_questions", "Accuracy against questions", "Questions asked at most"),
        _accuracy(rules, "by_cost", "Accuracy against cost", "Cost spent at most"),
        _calibration(rules),
    ]


def _accuracy(rules: Sequence[Mapping[str, Any]], key: str, title: str, across: str) -> Chart:
    curves = {rule["rule"]: [(point["spent"], point["accuracy"]) for point in rule[key]] for rule in rules}
    step = _round_step(max(points[-1][0] for points in curves.values()) / TICKS, whole=key == "by_questions")
    end, series = step * TICKS, []
    for name, points in curves.items():
        (spent, accuracy), path = points[-1], _path([(x / end, y) for x, y in points])
        series.append(Series(name, path, [(_x(spent / end), _y(accuracy), 4, f"{percent(accuracy)} at {spent:g}")]))
    return Chart(title, across, [(_x(tick / TICKS), f"{tick * step:g}") for tick in range(TICKS + 1)], series)


def _calibration(rules: Sequence[Mapping[str, Any]]) -> Chart:
    most = max(each["cases"] for rule in rules for each in rule["calibration"])
    series = [Series(rule["rule"], "", [_dot(each, most) for each in rule["calibration"]]) for rule in rules]
    ticks = [(_x(tick / TICKS), f"{tick / TICKS:.0%}") for tick in range(TICKS + 1)]
    return Chart("Calibration: how often it came true", "Final belief", ticks, series, diagonal=True)


def _dot(group: Mapping[str, Any], most: int) -> tuple[float, float, float, str]:
    words = f"{group['cases']} cases believed at {percent(group['belief'])}: {percent(group['observed'])} came true"
    return _x(group["belief"]), _y(group["observed"]), round(2.5 + 7 * math.sqrt(group["cases"] / most), 1), words


def _round_step(least: float, *, whole: bool) -> float:
    least = max(least, 1) if whole else least or 1
    unit = 10 ** math.floor(math.log10(least))
    return next(factor * unit for factor in (1, 2, 3, 4, 5, 6, 8, 10) if factor * unit >= least)


def _path(points: Points) -> str:
    return "M" + "L".join(f"{_x(x)} {_y(y)}" for x, y in points)


def _x(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)
