"""Lists of names in sentences."""

from collections.abc import Iterable

_MOST_LISTED = 6


def quoted_list(names: Iterable[str]) -> str:
    """“A”, “B” and “C”; a long list ends with how many more there are."""
    parts = [f"“{name}”" for name in names]
    if len(parts) > _MOST_LISTED:
        parts[_MOST_LISTED - 1 :] = [f"{len(parts) - _MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
