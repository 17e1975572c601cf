"""ETags. One begins with the number that If-Match is about: a project's revision, or a consultation's step."""

from hashlib import blake2b

from django.utils.http import parse_etags
from rest_framework.request import Request

from workspace.errors import Stale
from workspace.limits import MAX_ETAG_DIGITS


def tag_of(number: int, content: bytes | None = None) -> str:
    """`content` is for what can change while the number stays, such as a job's progress."""
    return f'"{number}"' if content is None else f'"{number}-{blake2b(content, digest_size=8).hexdigest()}"'


def already_has(request: Request, tag: str) -> bool:
    return request.method in ("GET", "HEAD") and tag in _listed(request.headers.get("If-None-Match", ""))


def seen_number(request: Request) -> int | None:
    """The highest number among the tags in If-Match. None if the request sets no condition."""
    header = request.headers.get("If-Match", "*")
    if header == "*":
        return None
    starts = [tag.strip('"').partition("-")[0] for tag in _listed(header)]
    numbers = [int(start) for start in starts if start.isdecimal() and len(start) <= MAX_ETAG_DIGITS]
    if numbers:
        return max(numbers)
    raise Stale("If-Match must hold an ETag as it was given, with its quotes.")


def _listed(header: str) -> list[str]:
    """A proxy that compresses replies marks their tags as weak."""
    return [tag.removeprefix("W/") for tag in parse_etags(header)]
