import random

import pytest

from slash_lsp.formats.markdown import CodeRegions, parse_markdown
from slash_lsp.index.paths import may_name_paths, written_paths


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("é😀 `a` and `` b`c ``", [("a", None), ("b`c", None)]),
        ("a `two\nlines` b", [("two\nlines", None)]),
        ("\ufeff```Bash\r\nls\r\n```\r\nafter", [("ls", "bash")]),
        ("text\n\n    indented\n\nmore", [("indented", "")]),
        ("1. item\n\n    its second paragraph", []),
        ("- item\n  ```sh\n  ls\n  ```", [("ls", "sh")]),
        ("Run:\n      ```sh\n      ls\n      ```", [("ls", "sh")]),
        ("Run:\n\n      ```sh\n      ls\n      ```", [("ls", "sh")]),
        ("<steps>\n```sh\nls\n```\nthen `a`\n</steps>", [("ls", "sh"), ("a", None)]),
        ("<steps>\n\n    prose with `a`\n\n</steps>", [("a", None)]),
        ("<!-- `a` -->", []),
        ("~~~\nnever closed", [("never closed", "")]),
    ],
)
def test_code(text, code):
    found = parse_markdown(text).code
    assert [(region.content(text).of(text).strip(), region.language) for region in found] == code


@pytest.mark.parametrize(
    ("text", "destinations"),
    [
        ('é [a](é.md#top "title") ![b](<c d.png>)', ["é.md#top", "c d.png"]),
        (
            "[![badge](b.svg)](a(1).md) [`x](y`](z.md) [](e.md)",
            ["b.svg", "a(1).md", "z.md", "e.md"],
        ),
        ("[a][r] and [r]\n\n[r]: r.md\n[unused]: <u v.md>\n[^1]: note", ["r.md", "u v.md"]),
        ("[Note]: this is a sentence", []),
        ('<p>\n<img alt="x" src="a.png"> [b](b.md)\n</p>', ["a.png", "b.md"]),
        ("`[a](a.md)` <!-- [b](b.md) -->\n\n    [c](c.md)\n\n```\n[d]: d.md\n```", []),
    ],
)
def test_links(text, destinations):
    assert [link.span.of(text) for link in parse_markdown(text).links] == destinations


def test_comments():
    text = "a <!-- one --> `<!-- code -->`\n\n<!--\ntwo\n\nlines\n-->\nprose"
    found = parse_markdown(text)
    assert [span.of(text) for span in found.comments] == ["<!-- one -->", "<!--\ntwo\n\nlines\n-->"]
    assert found.is_prose(text.index("prose"))


def test_skipping_the_parser_changes_no_answer():
    chance = random.Random(1)
    pieces = (
        "a",
        "b ",
        "$1",
        "\n",
        "\n\n",
        "\r\n",
        "`",
        "```",
        "~~~",
        "  ",
        "\t",
        "> ",
        "- ",
        "<x>",
    )
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 10)))
        for at in (at for at, character in enumerate(text) if character in "ab$"):
            assert CodeRegions(text).at(at) == parse_markdown(text).code_at(at), (text, at)


def test_the_short_cut_past_the_parser_loses_no_link():
    pieces = (
        "[a]",
        "[",
        "]",
        "(",
        ")",
        "](",
        ":",
        "[a]: ",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "> ",
        "<",
        ">",
    )
    pieces += ("b.md", "c/", "x", "/", "#", "mailto:", "`", "\\", "%2E")
    chance, linked = random.Random(1), 0
    for _ in range(10_000):
        text = "".join(chance.choices(pieces, k=chance.randint(2, 9)))
        # A link in front leaves no choice but to parse.
        front = "[z](z.md)\n\n"
        parsed = [each.path for each in written_paths(front + text)[1:] if each.form == "link"]
        assert [each.path for each in written_paths(text) if each.form == "link"] == parsed, text
        assert may_name_paths(text) or not parsed, text
        linked += bool(parsed)
    assert linked > 100
