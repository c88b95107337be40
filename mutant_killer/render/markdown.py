"""Filling the Markdown templates. Text that is not ours must pass one of the filters."""

from collections.abc import Callable
from typing import Any

from mutant_killer.core.score import show_percent
from mutant_killer.render import inert, words
from mutant_killer.render.screen import Blank

_INERT: dict[str, Callable[..., str]] = {
    "text": inert.markdown_text,
    "prose": inert.markdown_prose,
    "code": inert.markdown_code,
    "block": inert.markdown_block,
    "destination": inert.markdown_destination,
}


def fill(template: str, blank: Blank = str, /, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    # Secrets go first: once escaped, neither we nor the runner would recognise them.
    def after_blanking(make_inert: Callable[..., str]) -> Callable[..., str]:
        return lambda text, *more: make_inert(blank(text), *more)

    environment = Environment(
        loader=PackageLoader("mutant_killer.render"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {name: after_blanking(use) for name, use in _INERT.items()}
    environment.filters |= {
        "cell": inert.in_cell,
        "shorten": inert.shorten,
        "percent": show_percent,
        "number": "{:,}".format,
    }
    environment.globals["words"] = words
    return environment.get_template(template).render(values)
