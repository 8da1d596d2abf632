"""The findings as one HTML file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from realdiff.findings import Findings
from realdiff.report import outline, text
from realdiff.report.html import drawing
from realdiff.report.terminal import seen_text


def document(findings: Findings) -> str:
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_printable,
    )
    environment.globals |= {"outline": outline, "text": text, "drawing": drawing, "seen_text": seen_text}
    style, script = (files(__name__).joinpath(name).read_text("utf-8") for name in ("style.css", "script.js"))
    return environment.get_template("page.jinja").render(
        findings=findings,
        numbers={id(member): number for number, member in enumerate(findings.members, 1)},
        id=id,
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; img-src data:; style-src {_allowed(style)}; script-src {_allowed(script)}",
    )


def _printable(value: Any) -> Any:
    return text.safe(value) if type(value) is str else value


def _allowed(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
