"""Peak memory and time when four large photos arrive at once, beside Pillow's plain `thumbnail`.

python -m benchmarks.photos [MEGAPIXELS]
"""

import math
import multiprocessing
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from io import BytesIO
from typing import Any

from PIL import Image

from acquisition.limits import MAX_PHOTO_PIXELS, MAX_PHOTO_SIDE
from acquisition.services.photo_conversion import most_pixels, redrawn
from benchmarks.harness import duration, print_table, seconds

AT_ONCE = 4
KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "JPEG": ("RGB", {"format": "JPEG"}),
    "Progressive JPEG": ("RGB", {"format": "JPEG", "progressive": True, "subsampling": 0}),
    "PNG with transparency": ("RGBA", {"format": "PNG", "compress_level": 1}),
    "WebP": ("RGB", {"format": "WEBP", "method": 0}),
    "HEIC": ("RGB", {"format": "HEIF", "enc_params": {"preset": "ultrafast"}}),
}


def photo(kind: str, pixels: int) -> bytes:
    mode, options = KINDS[kind]
    side = math.isqrt(pixels)
    written = BytesIO()
    Image.linear_gradient("L").resize((side, side)).convert(mode).save(written, **options)
    return written.getvalue()


def plain_thumbnail(data: bytes) -> None:
    Image.open(BytesIO(data)).thumbnail((MAX_PHOTO_SIDE, MAX_PHOTO_SIDE))


def peak_and_time(shrink: Callable[[bytes], object], data: bytes) -> tuple[float, float]:
    """The process's peak in megabytes, and the seconds until all are done."""
    with ThreadPoolExecutor(AT_ONCE) as requests:
        taken = seconds(lambda: list(requests.map(shrink, [data] * AT_ONCE)))
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6, taken


def in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def row(kind: str, pixels: int) -> list[str]:
    pixels = min(pixels, most_pixels(KINDS[kind][1]["format"]))
    data = in_new_process(photo, kind, pixels)
    peak, taken = in_new_process(peak_and_time, redrawn, data)
    plain_peak, plain_taken = in_new_process(peak_and_time, plain_thumbnail, data)
    memory = [f"{peak:,.0f} MB", f"{plain_peak:,.0f} MB", f"{peak / plain_peak:.2f}"]
    return [f"{kind}, {pixels // 10**6} megapixels", *memory, duration(taken), duration(plain_taken)]


def main() -> None:
    pixels = int(sys.argv[1]) * 10**6 if sys.argv[1:] else MAX_PHOTO_PIXELS
    header = ["Four at once", "Peak memory", "Plain Pillow", "Ratio", "Time", "Plain Pillow"]
    print_table(header, (row(kind, pixels) for kind in KINDS))


if __name__ == "__main__":
    main()
