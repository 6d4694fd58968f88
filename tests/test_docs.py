"""The documentation agrees with the code, and with itself."""

import os
import re
import runpy
from functools import partial
from pathlib import Path

import pytest

from slash_lsp.base.codes import CODES
from slash_lsp.hosts import FALLBACK_HOST, host_names

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
GENERATOR = runpy.run_path(str(ROOT / "docs/generate.py"))


def prose(page):
    """Return a page's text without its fenced code."""
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def headings(page, level="#+"):
    return re.findall(rf"(?m)^{level} (.*)", prose(page))


@pytest.mark.parametrize("name", GENERATOR["PARTS"])
def test_generated_parts_are_current(name):
    if isinstance(GENERATOR["PARTS"][name], partial) and os.name == "nt":
        pytest.skip("The page's session comes from a POSIX shell script")
    assert (ROOT / name).read_text("utf-8") == GENERATOR["regenerated"](name), "Run `make docs`."


def test_every_code_has_a_section():
    sections = headings(ROOT / "docs/diagnostics.md", "###")
    assert sorted(sections) == sorted(f"`{name}`" for name in CODES)


@pytest.mark.parametrize("host", host_names())
def test_every_host_has_a_page_with_the_same_headings(host):
    page, model = (ROOT / f"docs/hosts/{name}.md" for name in (host, FALLBACK_HOST))
    assert headings(page, "##") == headings(model, "##")
    assert f"(hosts/{host}.md)" in prose(ROOT / "docs/hosts.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    text = re.sub(r"(`+).+?\1", "", prose(page))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            slugs = (re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings(target))
            assert anchor in map(str.lower, slugs), f"{path}#{anchor}"
