"""`make docs`: rewrites the parts of the documentation that follow from the code."""

import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from slash_lsp.base.codes import CODES
from slash_lsp.project.settings import SETTINGS

ROOT = Path(__file__).parents[1]


def table(headings, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (headings, *rows)]
    first, *rest = (f"| {line} |\n" for line in lines)
    return first + "|---" * len(headings) + "|\n" + "".join(rest)


def settings():
    rows = ((f"`{item.key}`", item.shape.default, item.meaning) for item in SETTINGS.values())
    return table(("Key", "Default", "Meaning"), rows)


def codes():
    rows = ((f"[`{name}`](#{name})", code.severity, code.summary) for name, code in CODES.items())
    return table(("Code", "Default severity", "Meaning"), rows)


def demo(example):
    path = os.pathsep.join((os.path.dirname(sys.executable), os.environ["PATH"]))
    command = ["sh", ROOT / "examples/demo.sh", example]
    output = subprocess.check_output(command, env=os.environ | {"PATH": path}, encoding="utf-8")
    return f"```console\n{output}```\n"


PARTS = {
    "README.md": partial(demo, "claude"),
    "docs/sharing.md": partial(demo, "sharing"),
    "docs/skills.md": partial(demo, "skills"),
    "docs/diagnostics.md": codes,
    "docs/reference.md": settings,
}


def regenerated(name):
    """Return a page's text with its generated part brought up to date."""
    text = (ROOT / name).read_text("utf-8")
    before, _, after = re.split(r"(?s)(?<=<!-- make docs -->\n)(.*?)(?=<!-- end -->)", text)
    return before + PARTS[name]() + after


if __name__ == "__main__":
    for name in PARTS:
        (ROOT / name).write_text(regenerated(name), "utf-8")
