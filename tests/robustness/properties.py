"""What must hold for any text. The seeded tests and the fuzzer both call these."""

import contextlib
import tomllib
from functools import reduce
from operator import getitem

from slash_lsp.base.globs import matches, matches_globs
from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import SourceFile
from slash_lsp.diagnostics.engine import content_problems
from slash_lsp.formats import typescript, yaml
from slash_lsp.formats import yaml as yaml_core
from slash_lsp.formats.json import json_string_content, locate_values, parse_json
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.formats.toml import located_fields
from slash_lsp.hosts.claude import dialect as claude
from slash_lsp.hosts.codex import dialect as codex
from slash_lsp.hosts.copilot import dialect as copilot
from slash_lsp.hosts.copilot import header as copilot_header
from slash_lsp.hosts.gemini import dialect as gemini
from slash_lsp.hosts.gemini import skills as gemini_skills
from slash_lsp.hosts.omp import dialect as omp
from slash_lsp.hosts.omp import template as omp_template
from slash_lsp.hosts.opencode import dialect as opencode
from slash_lsp.hosts.pi import dialect as pi
from slash_lsp.hosts.pi import filters as pi_filters
from slash_lsp.hosts.pi import header as pi_header
from slash_lsp.hosts.shared.omp_family import arguments, template_analysis
from slash_lsp.hosts.shared.omp_family.plain_template import plain_placeholders
from slash_lsp.hosts.xcsh.dialect import command_dialect
from slash_lsp.hosts.xcsh.edition import RELEASE_17, Edition
from slash_lsp.hosts.xcsh.template import ENGINE
from slash_lsp.prompts.invocations import Invocation
from slash_lsp.prompts.prompt import Call, Prompt
from slash_lsp.server.uris import to_path, to_uri

XCSH = command_dialect(Edition(), is_native=True)
CLAUDE_SKILL = claude.claude_dialect(claude.Context(is_skill=True))
OMP = omp.command_dialect()
COPILOT = copilot.dialect_for(is_skill=False, lacks_agent=True, mark=None)
DIALECTS = [
    XCSH,
    command_dialect(RELEASE_17, renames=True),
    CLAUDE_SKILL,
    OMP,
    opencode.Markdown(opencode.Situation()),
    pi.TEMPLATE,
    pi.SKILL,
    gemini.COMMAND,
    gemini_skills.SKILL,
    codex.SKILL,
    COPILOT,
    copilot.dialect_for(is_skill=True, lacks_agent=False, mark="utf-8"),
]


def assert_inside(text, spans):
    assert all(0 <= start <= end <= len(text) for start, end in spans), (text, spans)


def spans_of(problems):
    return [
        span
        for p in problems
        for span in (p.span, *(edit.span for fix in p.fixes for edit in fix.edits))
    ]


def expand(dialect, prompt, typed):
    try:
        return dialect.expand(prompt, Call(Invocation("a", typed)))
    except InputError as refusal:
        assert_inside(prompt.text, [refusal.span] if refusal.span else [])
        return None


def check_file(text, dialects=DIALECTS):
    for dialect in dialects:
        entry = Entry("a", Origin("file", "", None, ""), "a.md", SourceFile("a.md", text), dialect)
        prompt = entry.read()
        assert isinstance(entry.description, str)
        marked = [
            item.span
            for item in (*dialect.arguments.placeholders(prompt), *dialect.vocabulary.marks(prompt))
        ]
        assert_inside(text, [*spans_of(content_problems(entry)), *marked])
        expand(dialect, prompt, "x 'y z'")


def check_header(text):
    """The short cut for plain headers gives what the parser gives."""

    def outcome(parse):
        try:
            return repr(parse(text))
        except InputError as refusal:
            return refusal.message

    assert outcome(yaml_core.parse_yaml) == outcome(yaml_core.compose), text
    check_file(f"---\n{text}\n---\n$1")


def check_template(text):
    check_file(text, [XCSH])
    check_plain_template(text)


def check_plain_template(text):
    """A template that skips the engines gets what they would give. Returns whether it does."""
    body = Excerpt(text)
    plain = plain_placeholders(body)
    for engine in () if plain is None else (ENGINE, omp_template.ENGINE):
        assert list(plain) == list(template_analysis.placeholders(engine, body)), text
        assert not list(template_analysis.problems(engine, Prompt(text, None, body))), text
    return plain is not None


def check_plain_header(text):
    """Each short cut gives what its full reader gives. Returns whether one applies."""
    if fields := yaml.read_flat(text):
        assert fields == yaml.compose(text).fields, text
    if plain := copilot_header.flat_fields(text + "\n"):
        # A comment sends the same header the long way.
        header, _, problems = copilot_header.read_header(f"---\n{text}\n# c\n---\n")
        assert (plain, ()) == (header.written, problems), text
    if fields:
        assert not pi_header.read_prompt(f"---\n{text}\n# c\n---\n", "").problems, text
    return bool(fields)


def check_arguments(text):
    assert arguments.word_texts(text) == [word.text for word in arguments.split_words(text)]
    for dialect in DIALECTS:
        prompt = dialect.read("prompt = '$0 $1 $@[2] $ARGUMENTS {{args}}'")
        assert_inside(text, [word.span for word in dialect.arguments.words(text)])
        assert_inside(text, spans_of(dialect.arguments.alterations(prompt, text)))
        expand(dialect, prompt, text)


def check_shell(text):
    check_file(f"---\nallowed-tools: Bash(git:*)\n---\n```!\n{text}\n```", [CLAUDE_SKILL])


def check_toml(text):
    """The short cut for plain strings gives what tomllib gives."""
    for document in (text, f'prompt = """{text}"""', f"prompt = '''{text}'''"):
        with contextlib.suppress(InputError):
            found = {key: field.value for key, field in located_fields(document).items()}
            assert repr(found) == repr(tomllib.loads(document))


def check_omp_template(text):
    check_file(text, [OMP])


def check_pi_header(text):
    check_file(f"---\n{text}\n---\n$1", [pi.TEMPLATE])


def check_pi_arguments(text):
    body, _, typed = text.partition("\n")
    check_file(body, [pi.TEMPLATE])
    expand(pi.TEMPLATE, pi.TEMPLATE.read(body), typed)


def check_copilot_header(text):
    check_file(f"---\n{text}\n---\n#tool:a", [COPILOT])


def check_json(text):
    """Each value is found where it is written."""
    for document in (text, f"[{text}]", f'{{"a": {text}}}', f'{{"{text}": ["{text}"]}}'):
        with contextlib.suppress(InputError):
            value = parse_json(document, comments=True)
            for path, (key, span) in locate_values(document).items():
                assert_inside(document, [key, span])
                written = parse_json(span.of(document), comments=True)
                if isinstance(written, str):
                    assert json_string_content(Excerpt(span.of(document))).text == written
                # What lies under the first of two equal keys is not in the value.
                if document.count('"') <= 2:
                    assert written == reduce(getitem, path, value), document


def check_markdown(text):
    """The answer for an offset does not depend on those asked before it."""
    regions = CodeRegions(text)
    for at in range(len(text)):
        region = regions.at(at)
        assert region == CodeRegions(text).at(at), text
        assert not region or 0 <= region.span.start <= at < region.span.end <= len(text)


def check_typescript(text):
    found = typescript.read_extension(f"export default (pi) => {{ pi.registerCommand({text}) }}")
    assert all(isinstance(command.description, str) for command in found.commands)
    for source in (text, f"export default () => ({{ name: {text} }})"):
        assert_inside(source, [command.span for command in typescript.read_custom_commands(source)])


def check_globs(text):
    glob, _, path = text.partition("\n")
    assert matches_globs((glob,), path) in (True, False)
    for each in pi_filters.alternatives(glob):
        parts = each.split("/"), path.split("/")
        assert matches(*parts) <= matches(*parts, dots=True), text


def check_uri(text):
    for windows in (False, True):
        for start in ("", "file://", "file:///c%3A/"):
            if path := to_path(start + text.replace("\ud800", ""), windows=windows):
                assert to_uri(path, windows=windows).startswith("file:")
