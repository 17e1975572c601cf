"""Ascertain's Python API: load a model, ask for beliefs, and let a guide choose the questions.

Names are imported on first use. The web application's settings live in this package, and must be read before Numba is.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from workspace.errors import AscertainError, ImpossibleEvidence, InputError, TooLarge

if TYPE_CHECKING:
    from ascertain.files import from_pgmpy, load, save
    from consultation.control.guide import Guide
    from consultation.control.results import Advice, Verdict
    from networks.diagnostic_model import Model

__all__ = [
    "Advice",
    "AscertainError",
    "Guide",
    "ImpossibleEvidence",
    "InputError",
    "Model",
    "TooLarge",
    "Verdict",
    "from_pgmpy",
    "load",
    "save",
]

_HOMES = {
    "Advice": "consultation.control.results",
    "Guide": "consultation.control.guide",
    "Model": "networks.diagnostic_model",
    "Verdict": "consultation.control.results",
    "from_pgmpy": "ascertain.files",
    "load": "ascertain.files",
    "save": "ascertain.files",
}

if not TYPE_CHECKING:  # so that type checkers still report a misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return __all__
