"""`slash.selectHost`, which edits `.slash-lsp.toml`."""

import os

import pytest
from pygls.exceptions import JsonRpcInvalidParams

from slash_lsp.edits.settings import store_host

FILE = ".slash-lsp.toml"
DECOYS = b'baseline = """\nhost = "a"\n"""\n%s[severity]\nhost = "b"\n'


@pytest.mark.parametrize(
    ("before", "host", "after"),
    [
        (b"", "pi", b'host = "pi"\n'),
        (b"\xef\xbb\xbf# \xe9\r\n", "pi", b'\xef\xbb\xbfhost = "pi"\r\n# \xe9\r\n'),
        (b"\t'host'='codex'  # Ours\r\n", "pi", b"\t'host'=\"pi\"  # Ours\r\n"),
        (b"host = 'pi'", "pi", b"host = 'pi'"),
        (b'host = ["a"] # Wrong', "pi", b'host = "pi" # Wrong'),
        (b'host = """\ncodex"""\n', "pi", b'host = "pi"\n'),
        (b'# A\r\n host = "pi"\r\nexclude = []', None, b"# A\r\nexclude = []"),
        (b'host = "pi" # Ours\n', None, b"# Ours\n"),
        (DECOYS % b"", "pi", b'host = "pi"\n' + DECOYS % b""),
        (DECOYS % b'host = "codex"\n', "pi", DECOYS % b'host = "pi"\n'),
        (DECOYS % b'host = "codex"\n', None, DECOYS % b""),
        ('host = "codex"'.encode("utf-16"), "pi", 'host = "pi"'.encode("utf-16")),
    ],
)
def test_only_the_host_changes(tmp_path, before, host, after):
    (tmp_path / FILE).write_bytes(before)
    store_host(str(tmp_path / FILE), host)
    assert (tmp_path / FILE).read_bytes() == after


@pytest.mark.parametrize(
    ("text", "reason"), [("host = ", "not valid TOML"), ("[host]\na = 1\n", "by hand")]
)
def test_a_broken_file_is_left(tmp_path, text, reason):
    (tmp_path / FILE).write_text(text)
    with pytest.raises(OSError, match=reason):
        store_host(str(tmp_path / FILE), "pi")
    assert (tmp_path / FILE).read_text() == text


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_a_link_is_followed_only_inside_the_project(box):
    box.write({"/far.toml": "", "near.toml": ""})
    box.write({FILE: {"symlink": "near.toml"}, f"sub/{FILE}": {"symlink": box.path("/far.toml")}})
    store_host(str(box.path(FILE)), "pi")
    assert box.path("near.toml").read_text() == 'host = "pi"\n'
    with pytest.raises(OSError, match="link out of the project"):
        store_host(str(box.path(f"sub/{FILE}")), "pi")
    assert box.path("/far.toml").read_text() == ""


async def test_the_server_follows_a_selection_at_once(box, editor):
    box.write({".claude/commands/a.md": "A"})
    await editor.start()
    assert (await editor.run("slash.selectHost", {"host": None}))["applying"] == ["claude"]
    assert not box.path(FILE).exists()
    for host, applying in (("pi", "pi"), ("codex", "codex"), (None, "claude")):
        assert (await editor.run("slash.selectHost", {"host": host}))["applying"] == [applying]


async def test_unsaved_text_and_unknown_hosts_are_refused(box, editor):
    box.write({FILE: "# Saved\n"})
    await editor.start()
    for argument in ({}, {"host": "nobody"}, {"host": []}):
        with pytest.raises(JsonRpcInvalidParams, match="must be null"):
            await editor.run("slash.selectHost", argument)
    editor.open(FILE, "# Unsaved\n", "toml")
    with pytest.raises(JsonRpcInvalidParams, match="unsaved text"):
        await editor.run("slash.selectHost", {"host": "pi"})
    assert box.path(FILE).read_text() == "# Saved\n"
