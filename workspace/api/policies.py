"""DRF's defaults. They are apart from the views, because DRF loads them while its own views are being defined."""

from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.permissions import BasePermission
from rest_framework.request import Request


class OnlyWhatIsDeclared(BasePermission):
    """A token is needed, and a method that states no role is open to nobody."""

    def has_permission(self, request: Request, view: Any) -> bool:
        name = (request.method or "").lower()
        unanswered = name == "options" or name not in view.http_method_names or not hasattr(view, name)
        return request.auth is not None and (unanswered or hasattr(getattr(view, name), "operation"))


class WhateverIsAccepted(DefaultContentNegotiation):
    """Each address has one form, so there is nothing to negotiate."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type
