"""Observations' photos. Only what Pillow has drawn afresh is stored, so no metadata or other content comes along."""

from hashlib import sha256
from io import BytesIO

from django.http import HttpResponse
from PIL import Image, ImageOps

from acquisition.limits import MAX_PHOTO_BYTES, MAX_PHOTO_PIXELS
from acquisition.models import Photo
from workspace.access import one
from workspace.errors import InputError, TooLarge
from workspace.models import Project

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
LONGEST_SIDE = 1600
TOO_MANY_PIXELS = f"A photo may have {MAX_PHOTO_PIXELS // 10**6} megapixels at most."


def redrawn(data: bytes) -> bytes:
    """An upright JPEG of a size that suits a phone."""
    if len(data) > MAX_PHOTO_BYTES:
        raise TooLarge(f"A photo may be {MAX_PHOTO_BYTES // 2**20} MB at most.", field="photo")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MAX_PHOTO_PIXELS:
                raise Image.DecompressionBombError
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise TooLarge(TOO_MANY_PIXELS, field="photo") from None
    except (OSError, ValueError, SyntaxError):
        raise InputError("This cannot be read as a JPEG, PNG, WebP or GIF picture.", field="photo") from None
    sheet = Image.new("RGB", upright.size, "white")
    sheet.paste(upright, mask=upright)
    sheet.save(written := BytesIO(), "JPEG", quality=85)
    return written.getvalue()


def keep_photo(project: Project, jpeg: bytes) -> str:
    name = f"{sha256(jpeg).hexdigest()[:32]}.jpg"
    Photo.objects.get_or_create(project=project, name=name, defaults={"data": jpeg})
    return name


def has_photo(project_id: int, name: str) -> bool:
    """A knowledge file names its photos but does not hold them."""
    return bool(name) and Photo.objects.filter(project_id=project_id, name=name).exists()


def photo_response(project_id: int, name: str) -> HttpResponse:
    """The caller checks access."""
    photo = one(Photo.objects.all(), project_id=project_id, name=name)
    return HttpResponse(bytes(photo.data), "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})
