from io import BytesIO

from PIL import Image


def picture(format_="PNG", size=(640, 400), **options):
    Image.linear_gradient("L").resize(size).convert("RGB").save(data := BytesIO(), format_, **options)
    return data.getvalue()
