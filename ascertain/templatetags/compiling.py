from django import template

from consultation.control.kernel_compiler import compiling_progress

register = template.Library()


@register.simple_tag
def compiled_percent() -> int | None:
    """None unless the server is compiling its kernels."""
    fraction = compiling_progress()
    return None if fraction is None else round(100 * fraction)
