import random
import re
from itertools import product

import pytest
from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

from slash_lsp.base.lines import Lines
from slash_lsp.base.text import Edit, Span, apply_edits
from slash_lsp.catalog import ignore
from slash_lsp.catalog.files import decode
from slash_lsp.diagnostics.engine import diagnose
from slash_lsp.edits.writing import splice
from slash_lsp.features import authoring, signatures
from slash_lsp.features.completion import complete
from slash_lsp.features.hover import hover
from slash_lsp.formats import toml
from slash_lsp.hosts import host_names
from slash_lsp.index.documents import Document
from tests.hosts.handlebars.templates import Generator
from tests.robustness import properties
from tests.robustness.targets import BODY, DOLLARS, HEADER, ODD, TARGETS


def soups(pieces, count):
    generator = random.Random(1)
    return ["".join(generator.choices(pieces, k=generator.randint(0, 10))) for _ in range(count)]


@pytest.mark.slow
def test_any_header():
    for text in soups(HEADER, 1500):
        properties.check_header("a: b" + text)


@pytest.mark.slow
def test_any_file():
    for text in soups(BODY, 1000):
        properties.check_file(text)
        properties.check_file(f'prompt = """{text}"""')


@pytest.mark.slow
def test_any_template():
    generator = Generator(random.Random(1))
    for _ in range(500):
        properties.check_template(generator.case()[0])


@pytest.mark.slow
def test_a_template_that_skips_the_engines_gets_what_they_would_give():
    tags = [
        "#if args",
        "#if",
        "#unless (arg 1)",
        "#if (arg 2)",
        "#if a b",
        "/if",
        "/unless",
        "else",
    ]
    tags += ["else if args", "arg 1", "arg 0", "arg", "ARGUMENTS", "arguments", "x", "#each args"]
    pieces = ["{{" + tag + "}}" for tag in tags] + ["\n", " ", "$1", "\\", "{", "}", "\0"]
    generator = random.Random(1)
    bodies = ["".join(generator.choices(pieces, k=generator.randint(1, 4))) for _ in range(6000)]
    texts = [*bodies, *("{{#if args}}" + body + "{{/if}}" for body in bodies)]
    assert sum(map(properties.check_plain_template, texts)) > 300


def test_plain_headers_read_as_the_full_readers_read_them():
    values = ["a", "a b", "<x> [y]", "a, b:c", "a#b", "true", "''", '"q: r"', "'s'", "é"] * 4
    keys = ["name: ", "description:  ", "user-invocable: ", "null: ", "a-b: "]
    generator = random.Random(1)

    def line():
        odd = generator.choice(HEADER) if generator.random() < 0.2 else ""
        return generator.choice(keys) + generator.choice(values) + odd

    texts = ["\n".join(line() for _ in range(generator.randint(1, 3))) for _ in range(1500)]
    assert sum(map(properties.check_plain_header, texts)) > 300


def test_plain_toml_reads_as_tomllib_reads_it():
    marks = ['"', "'", '"""', "'''"]
    pieces = ["a", "a", " ", "\n", "#", *marks, *ODD]
    generator = random.Random(1)

    def entry():
        mark, inside = generator.choice(marks), generator.choices(pieces, k=generator.randint(0, 2))
        ending = generator.choice(["\n", "\n", " # c\n\n", "", " x"])
        return f"{generator.choice('ab')} = {mark}{''.join(inside)}{mark}{ending}"

    texts = ["".join(entry() for _ in range(generator.randint(1, 2))) for _ in range(3000)]
    plain = [text for text in texts if toml.read_flat(text)]
    assert len(plain) > 300
    for text in plain:
        assert toml.read_flat(text) == toml.parse_fields(text), text


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
def test_each_fuzz_target_holds_for_seeded_text(target):
    check, pieces = TARGETS[target]
    for text in soups(pieces, 200):
        check(text)


def test_any_arguments():
    for text in soups([*ODD, *DOLLARS, "a", "'", '"', "{{", "!"], 1000):
        properties.check_arguments(text)


@pytest.mark.parametrize("host", host_names())
def test_every_range_in_a_message_lies_inside_it(box, host):
    box.host = host
    box.write(dict.fromkeys([".claude/commands/a.md", ".opencode/commands/a.md"], "$1 $ARGUMENTS"))
    view = box.write(
        {
            ".gemini/commands/a.toml": "prompt = ''",
            ".agents/skills/a/SKILL.md": "---\ndescription: d\n---\n",
        }
    ).view()
    snapshot = box.snapshot()
    for text in soups([*ODD, *DOLLARS, "/a", "/a ", "/", "$a", "`", "'", "/mcp ", "@"], 200):
        document = Document(text, is_chat=True)
        found = [
            feature([view], document, at)
            for feature in (hover, complete)
            for at in range(len(text) + 1)
        ]
        spans = [item.span for item in (*filter(None, found), *authoring.tokens(view, document))]
        spans += [
            (hint.offset, hint.offset)
            for hint in signatures.inlay_hints(view, document, Span(0, len(text)))
        ]
        properties.assert_inside(text, spans + properties.spans_of(diagnose(snapshot, document)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_and_offsets_are_inverse(encoding):
    for text in soups([*ODD, "a"], 300):
        lines = Lines(text, encoding)
        offsets = [at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n"]
        assert [lines.offset(*lines.position(at)) for at in offsets] == offsets


def test_splicing_bytes_is_editing_text():
    generator = random.Random(1)
    for _ in range(500):
        data = b"a" + b"".join(
            generator.choices(
                [b"a", b"\xe9 ", b"\xc3\xa9", b"\xf0\x9f\x98\x80", b"\xf0\x9f ", b"\r\n"], k=6
            )
        )
        text = decode(data)[0]
        edit = Edit(Span(*sorted(generator.choices(range(len(text) + 1), k=2))), "é")
        assert decode(splice(data, [edit]))[0] == apply_edits(text, [edit])


@pytest.mark.filterwarnings("ignore:Possible nested set")
def test_ignore_short_cuts_agree_with_pathspec():
    pieces = ["a", "b", ".", "-", "*", "*", "?", "/", "[ab]", "[", "]", "\\", " "]
    generator = random.Random(1)
    names = ["".join(letters) for n in (1, 2, 3) for letters in product("ab.-", repeat=n)]
    matched = 0
    for _ in range(400):
        rules = ignore._parse("".join(generator.choices(pieces, k=generator.randint(1, 4))))
        for rule, name in product(rules.all, names):
            # pathspec also matches what is below a folder. With the mark, only the entry matches.
            pattern, path = (
                GitIgnoreBasicPattern(re.sub(r"\*+$", "*", rule.glob) + "\1"),
                f"a/{name}",
            )
            is_match = rule in rules.candidates(name) and rule.matches(name, path)
            assert is_match == bool(pattern.match_file(path + "\1")), (rule.glob, name)
            matched += is_match
    assert matched > 1000
