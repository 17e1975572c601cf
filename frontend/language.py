"""gettext for the plain cores, which cannot import Django. They speak English until the web app lends them its own."""

from collections.abc import Callable
from dataclasses import dataclass
from gettext import NullTranslations


@dataclass
class Translator:
    gettext: Callable[[str], str]
    ngettext: Callable[[str, str, int], str]
    language: Callable[[], str | None]


_english = NullTranslations()
_translator = Translator(_english.gettext, _english.ngettext, lambda: "en")


def translate_with(translator: Translator) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    return _translator.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translator.ngettext(singular, plural, count)


def current_language() -> str:
    """Whatever keeps translated words has this in its key."""
    return _translator.language() or ""
