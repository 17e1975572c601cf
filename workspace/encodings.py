"""Bytes as text, in the encoding that the user names. Nothing is guessed."""

from workspace.errors import InputError

# Those that the pages offer. Commands and Python take any that Python knows.
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western European (Windows, Excel's CSV)",
    "utf-16": "UTF-16 (Excel's Unicode text)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "mac-roman": "Western European (older Mac)",
    "gb18030": "Chinese, simplified (GBK)",
    "big5": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift JIS)",
}
_ADVICE = "Choose the encoding that it was saved in: for a CSV from Excel on Windows, often cp1252."


def decode_text(data: bytes, encoding: str | None) -> str:
    name = encoding or "UTF-8"
    try:
        text = data.decode(name)
        text.encode()  # some codecs let through halves of characters
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"This is not {name} text. {_ADVICE}", place=f"line {line}", field="encoding") from None
    except (LookupError, ValueError):
        raise InputError(f"“{name}” is not an encoding. Try one of {', '.join(ENCODINGS)}.", field="encoding") from None
    return text.removeprefix("\ufeff")
