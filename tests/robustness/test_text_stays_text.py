"""A name or description cannot act in a hover, a terminal, GitHub's log or a completion."""

import json
import os
import re

import pytest
from lsprotocol import types
from markdown_it import MarkdownIt

from slash_lsp.base.lines import Lines
from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.index.documents import Document
from slash_lsp.server.convert import to_completion_list

PAYLOADS = [
    "[x](command:evil)",
    "![i](https://example.test/i.png)",
    "<img src=x onerror=y> <https://example.test>",
    "` [x](y) `` [x](y)",
    "\\[x\\](y) \\<b>",
    "a\n\n[x](y)\n```\n````\n<b>\n\n[x]: y",
    "www.example.test me@example.test https://example.test",
    "\x1b[2J\x1b]0;title\x07\x9b2J\u202e\r",
    "\n::set-output name=x::y\n##[error]x",
]
NOT_IN_A_NAME = r'[\x00-\x1f<>:"/\\|?*]' if os.name == "nt" else "/"


def write_command(box, payload):
    """The payload as a name, description, hint, body and faulty tag, and a shadowed copy."""
    in_a_name = re.sub(NOT_IN_A_NAME, "", payload)
    name = re.sub(r"\s", "", in_a_name)
    header = f"---\ndescription: {json.dumps(payload)}\nargument-hint: {json.dumps(payload)}\n---\n"
    files = {f"{folder}/commands/{name}.md": header + payload for folder in (".xcsh", ".claude")}
    box.write(
        files
        | {
            f".xcsh/commands/z{in_a_name}.md": "{{" + payload,
            ".xcsh/commands/bad.md": "{{(" + payload,
        }
    )
    return name


@pytest.mark.parametrize("payload", PAYLOADS)
def test_a_hover_holds_no_link_image_or_html(box, payload):
    for name in (write_command(box, payload), "bad"):
        markdown = hover([box.view()], Document(f"/{name} x", is_chat=True), 1).markdown
        blocks = MarkdownIt("commonmark").parse(markdown)
        tokens = [token for block in blocks for token in (block, *(block.children or ()))]
        assert not {token.type for token in tokens} & {
            "link_open",
            "image",
            "html_inline",
            "html_block",
        }
        # Editors make links of bare addresses outside code.
        assert not [
            token for token in tokens if token.type == "text" and "example.test" in token.content
        ]
        assert "\x1b" not in markdown


@pytest.mark.parametrize("payload", PAYLOADS)
def test_no_escape_sequence_reaches_a_terminal(box, cli, payload):
    name = write_command(box, payload)
    for command in (
        ["list", "--all"],
        ["check"],
        ["explain", name],
        ["doctor"],
        ["compare", f"/{name}"],
        ["expand", "--trace", "/bad"],
    ):
        run = cli(*command)
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", run.out + run.err), command


@pytest.mark.parametrize("payload", PAYLOADS)
def test_no_workflow_command_reaches_github(box, cli, payload):
    write_command(box, payload)
    count = len(json.loads(cli("check", "--format", "json").out)["diagnostics"])
    lines = cli("check", "--format", "github").out.splitlines()
    assert len(lines) == count
    assert all(
        re.match(r"::(error|warning|notice) file=[^:,]+,line=", line) and "##[" not in line
        for line in lines
    )


def test_a_completion_is_never_a_snippet(box):
    name = re.sub(NOT_IN_A_NAME, "", "${1:x}$CLIPBOARD")
    found = complete(box.write({f".xcsh/commands/{name}.md": "A"}).views(), Document("/$"), 2)
    (item,) = to_completion_list(Lines("/$"), found, "uri", label_details=True).items
    assert (item.text_edit.new_text, item.insert_text_format) in [
        (f"/{name} ", form) for form in (None, types.InsertTextFormat.PlainText)
    ]
