"""How a probability is shown: a bar and a rounded figure. Available in every template."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from frontend.figures import percent

register = template.Library()
register.filter(percent)


@register.simple_tag
def bar(probability: float, tone: str = "") -> SafeString:
    """SVG, because the content security policy allows no inline style."""
    return format_html(
        '<span class="bar {}"><svg aria-hidden="true"><rect width="{}%" height="100%"/></svg><span>{}</span></span>',
        tone,
        f"{probability * 100:.1f}",
        percent(probability),
    )
