from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from threading import get_ident

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from acquisition.services import photo_conversion
from acquisition.services.photo_conversion import redrawn
from tests.acquisition.samples import picture
from workspace.errors import InputError


def saved(image, format_, **options):
    written = BytesIO()
    image.save(written, format_, **options)
    return written.getvalue()


def assert_looks_like(jpeg, expected):
    drawn = Image.open(BytesIO(jpeg))
    assert drawn.size == expected.size
    assert np.abs(np.asarray(drawn, float) - np.asarray(expected.convert("RGB"), float)).mean() < 2


def test_a_16_bit_png_keeps_its_greys():
    grey = Image.linear_gradient("L")
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert_looks_like(redrawn(saved(deep, "PNG")), grey)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "L", "I;16"])
def test_what_is_transparent_becomes_white(mode):
    options = {} if "A" in mode else {"transparency": 0}
    clear = saved(Image.new(mode, (40, 30)), "PNG", **options)
    assert_looks_like(redrawn(clear), Image.new("RGB", (40, 30), "white"))


@pytest.mark.parametrize("format_", ["HEIF", "JPEG", "PNG", "WEBP"])
def test_a_photo_taken_sideways_is_turned_once_and_loses_its_metadata(format_):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.ImageDescription: "where it was taken"})
    sideways = Image.linear_gradient("L").resize((320, 200)).convert("RGB")
    jpeg = redrawn(saved(sideways, format_, exif=exif.tobytes()))
    assert_looks_like(jpeg, sideways.transpose(Image.Transpose.ROTATE_270))
    assert not Image.open(BytesIO(jpeg)).getexif()


def test_a_heic_file_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="cannot be read"):
        redrawn(picture("HEIF")[:-200])


def test_a_webp_has_a_lower_limit_than_other_formats(monkeypatch):
    monkeypatch.setattr(photo_conversion, "MAX_WEBP_PIXELS", 1000)
    assert redrawn(picture("PNG"))
    with pytest.raises(InputError, match="as WebP"):
        redrawn(picture("WEBP"))


def test_shrinking_tile_by_tile_gives_what_shrinking_the_whole_does():
    large = Image.radial_gradient("L").resize((5001, 2501))
    assert_looks_like(redrawn(saved(large, "PNG", compress_level=1)), ImageOps.contain(large, (1600, 1600)))


def test_photos_that_arrive_together_are_decoded_in_turn(monkeypatch):
    threads = set()
    reduced = photo_conversion._reduced

    def noting(image, factor):
        threads.add(get_ident())
        return reduced(image, factor)

    monkeypatch.setattr(photo_conversion, "_reduced", noting)
    with ThreadPoolExecutor(4) as requests:
        assert all(requests.map(redrawn, [picture()] * 4))
    assert len(threads) == 1
