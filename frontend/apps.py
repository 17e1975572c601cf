from django.apps import AppConfig
from django.utils import translation

from frontend.language import Translator, translate_with


class FrontendConfig(AppConfig):
    name = "frontend"

    def ready(self) -> None:
        translate_with(Translator(translation.gettext, translation.ngettext, translation.get_language))
