"""The geometry of a simulation's charts. The template consultation/simulation/chart.html draws them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from consultation.presenters.simulation import SimulationRun
from frontend.figures import percent

LEFT, RIGHT, TOP, BOTTOM = 48, 384, 12, 212  # of the plot, in a picture of 400 by 260
TICKS = 4

Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Series:
    run: SimulationRun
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


def charts_of(runs: Sequence[SimulationRun]) -> list[Chart]:
    return [
        _accuracy(runs, "by_questions", "Accuracy against questions", "Questions asked at most"),
        _accuracy(runs, "by_cost", "Accuracy against the cost of asking", "Cost spent at most"),
        _calibration(runs),
    ]


def _accuracy(runs: Sequence[SimulationRun], key: str, title: str, across: str) -> Chart:
    most = max(run.result[key][-1]["spent"] for run in runs)
    step = _round_step(most / TICKS, whole=key == "by_questions")
    end = step * TICKS
    series = []
    for run in runs:
        points = [(point["spent"], point["accuracy"]) for point in run.result[key]]
        spent, accuracy = points[-1]
        last = (_x(spent / end), _y(accuracy), 4, f"{percent(accuracy)} at {spent:g}")
        series.append(Series(run, _path([(x / end, y) for x, y in points]), [last]))
    return Chart(title, across, [(_x(tick / TICKS), f"{tick * step:g}") for tick in range(TICKS + 1)], series)


def _calibration(runs: Sequence[SimulationRun]) -> Chart:
    most = max((each["cases"] for run in runs for each in run.result["calibration"]), default=1)
    series = [Series(run, "", [_dot(each, most) for each in run.result["calibration"]]) for run in runs]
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
