"""One page that holds a report and its viewer, and may load nothing else."""

import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

_START = """
const app = document.querySelector("mutation-test-report-app");
app.addEventListener("theme-changed", () => {
  document.body.style.backgroundColor = app.themeBackgroundColor;
});
app.report = JSON.parse(document.getElementById("report").textContent);
"""


def html_page(report: dict[str, Any], viewer: str) -> str:
    page = files("mutant_killer.render").joinpath("templates/report.html").read_text("utf-8")
    return Template(page).substitute(
        scripts=" ".join(map(_allowed, (viewer, _START))),
        viewer=viewer,
        start=_START,
        # With no "<" in it, no text can end the element that holds it.
        report=json.dumps(report, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _allowed(script: str) -> str:
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"
