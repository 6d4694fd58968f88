import pytest

from slash_lsp.features.hover import hover
from slash_lsp.index.documents import Document
from slash_lsp.index.records import SearchedText
from slash_lsp.index.references import references


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("/usr/bin has nothing to do with `/ship`", 1),
        ("$ is the prompt; type `/ship now`", 1),
        ("/ship and later `/ship`", 2),
    ],
)
def test_a_code_span_on_a_line_that_starts_with_a_sigil(box, text, count):
    view = box.write({".xcsh/commands/ship.md": "Ship"}).view()
    found = references(view, view.catalog.named("ship")[0], [SearchedText("a.md", Document(text))])
    assert [item.span.of(text) for item in found] == ["ship"] * count
    assert hover([view], Document(text), text.rindex("ship")).span.of(text) == "/ship"
