import pytest

from slash_lsp.formats.frontmatter import LINE_FENCE
from slash_lsp.hosts.shared.cuts import first_bytes, first_units, lost_span
from slash_lsp.prompts.prompt import read_markdown


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("written", "kept", "lost"),
    [
        ("one two", "one t", "wo"),
        ("one two", "", "one two"),
        ("one\n  two # note", "one", "two"),
        ("'it''s so'", "it's", "so'"),
        (r'"a\n\"b\u00e9\\ \x20c"', 'a\n"bé\\', 'c"'),
        ('"a\\\n  bc"', "ab", 'c"'),
        (">- # note\n  one\n\n  two three\n", "one two", "three"),
        ("|\n  # one\n  two", "# one", "two"),
        ("&anchor !!str 😀 two", "😀", "two"),
    ],
)
def test_a_cut_is_traced_through_quoting_and_folding(written, kept, lost, ending):
    text = f"---\ndescription: {written}\nname: a\n---\n".replace("\n", ending)
    assert lost_span(read_markdown(text, LINE_FENCE), "description", kept).of(text) == lost


def test_a_cut_keeps_whole_characters():
    assert [first_units("a😀b", count) for count in (1, 2, 3, 9)] == ["a", "a", "a😀", "a😀b"]
    assert [first_bytes("aéb", count) for count in (1, 2, 3, 9)] == ["a", "a", "aé", "aéb"]
