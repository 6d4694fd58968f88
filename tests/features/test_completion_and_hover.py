import pytest

from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.features.items import MOST_ITEMS
from slash_lsp.index.documents import Document
from tests.sandbox import REGISTRY, cursor, registry

pytestmark = pytest.mark.usefixtures("xcsh_user")
SHIP = "---\ndescription: Ship it\nargument-hint: [env]\n---\nShip to $1"


@pytest.fixture(autouse=True)
def commands(box):
    box.write(
        {
            "~/.claude/commands/ship.md": SHIP,
            ".claude/commands/ship.md": "Lost",
            ".claude/commands/pre-ship.md": "P",
            ".claude/commands/worship.md": "W",
            ".claude/commands/show-ip.md": "S",
        }
    )


def ask(feature, box, marked, *, is_chat=True):
    text, offset = cursor(marked)
    return feature(box.views(), Document(text, is_chat=is_chat), offset)


def labels(box, marked, *, is_chat=True):
    found = ask(complete, box, marked, is_chat=is_chat)
    return [item.label for item in found.items] if found else []


def test_ranking_is_prefix_then_word_then_substring_then_scattered(box):
    assert labels(box, "/SHip‸") == ["/ship", "/pre-ship", "/worship", "/show-ip"]


def test_an_item_has_every_detail_and_replaces_the_whole_token(box):
    found = ask(complete, box, "  /shi‸pp now")
    source = "via Claude Code User, shadows Claude Code Project"
    assert found.items[0] == ("/ship", "command", "Ship it", "[env]", source)
    assert found.span == (2, 8)


def test_a_shadowed_plugin_command_is_offered_by_its_alias(box):
    box.write({REGISTRY: registry(kit={}), "~/plugins/kit/commands/ship.md": "K"})
    assert labels(box, "/kit‸") == ["/kit:ship"]
    assert labels(box, "/‸").count("/ship") == 1


def test_a_long_list_is_cut_and_marked_incomplete(box):
    box.write({f".xcsh/commands/n{number}.md": "x" for number in range(MOST_ITEMS + 5)})
    found = ask(complete, box, "/‸")
    assert (len(found.items), found.is_incomplete) == (MOST_ITEMS, True)
    assert len(ask(complete, box, "/ship‸").items) < 100


@pytest.mark.parametrize("is_chat", [True, False])
@pytest.mark.parametrize(
    "text", ["/sh‸", "Text\n  /sh‸", "Run `/sh‸` now", "`a` and `/sh‸", "a\r\n/sh‸\r\n", "a\r/sh‸"]
)
def test_places_that_complete(box, text, is_chat):
    assert "/ship" in labels(box, text, is_chat=is_chat)


@pytest.mark.parametrize("is_chat", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        "and/‸",
        "see /sh‸",
        "/usr/‸",
        "/sh‸/bin",
        "https://‸",
        "//‸",
        "~/‸",
        "./sh‸",
        "‸/sh",
        "`a`/sh‸`b`",
        "</sh‸>",
    ],
)
def test_places_that_do_not(box, text, is_chat):
    assert labels(box, text, is_chat=is_chat) == []


def test_hover_has_every_detail_and_a_preview(box):
    assert ask(hover, box, "/sh‸ip prod").markdown == (
        "**`/ship [env]`**\n\nShip it\n\nvia Claude Code User · `~/.claude/commands/ship.md`\n\n"
        "Shadows:\n\n- via Claude Code Project · `.claude/commands/ship.md`\n\n"
        "---\n\nThe model gets:\n\n```text\nShip to prod\n```"
    )


def test_hover_in_inline_code_takes_only_the_arguments_inside(box):
    assert "Ship to \n" not in (
        found := ask(hover, box, "Use `/sh‸ip qa` first", is_chat=False).markdown
    )
    assert found.endswith("Ship to qa\n```")


def test_hover_explains_a_failure(box):
    box.write({".xcsh/commands/bad.md": "{{#if}}"})
    assert "**Fails.**" in ask(hover, box, "/b‸ad").markdown


@pytest.mark.parametrize("text", ["/nop‸e", "/ship ar‸g", "/sh‸ip/x", "GET /sh‸ip"])
def test_no_hover(box, text):
    assert ask(hover, box, text) is None


def test_the_users_commands_come_before_built_ins_unless_one_is_typed_in_full(box):
    box.write({".xcsh/commands/tree-shake.md": "T"})
    assert (labels(box, "/tre‸")[0], labels(box, "/tree‸")[0]) == ("/tree-shake", "/tree")
