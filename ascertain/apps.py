from importlib import import_module

from django.apps import AppConfig


class AscertainConfig(AppConfig):
    name = "ascertain"

    def ready(self) -> None:
        # Here and not in __init__, which the Python API imports without Celery.
        import_module("ascertain.celery").app.set_default()
