"""Estimates where exact inference would pass the memory limit."""

from typing import Any, NoReturn

from workspace.errors import TooLarge


def estimate(*_: Any) -> NoReturn:
    raise TooLarge("Exact inference on these answers would pass the memory limit")


estimated_cases = estimate
