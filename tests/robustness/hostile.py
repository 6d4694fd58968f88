"""Inputs that are meant to hurt. `python -m tests.robustness.hostile` times each, under caps.

HOSTILE_SIZE=2000000 makes them as large as the limit allows.
"""

import os
import signal
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from slash_lsp.diagnostics.engine import diagnose
from slash_lsp.features import authoring
from slash_lsp.features.completion import complete
from slash_lsp.index.documents import Document
from slash_lsp.project import queries
from tests.robustness.configuration import SETUPS, check_configuration, serialized
from tests.sandbox import Sandbox

SIZE = int(os.environ.get("HOSTILE_SIZE", 400_000))
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)


def repeated(piece):
    return piece * (SIZE // len(piece.encode()))


def headed(header):
    return f"---\n{header}\n---\nBody $1"


BODIES = {
    "alias bomb": headed(ALIAS_BOMB + "description: *a29"),
    "string alias bomb": headed(
        f"a: &a {'x' * 10**6}\nname: [{'*a, ' * 5000}]\ndescription: [{'*a, ' * 5000}]"
    ),
    "merge bomb": headed(
        "a: &a {" + ", ".join(f"k{n}: 1" for n in range(5000)) + "}\n" + "<<: *a\n" * 50_000
    ),
    "deep flow": headed("a: " + repeated("[")),
    "deep block": headed("".join(" " * n + "a:\n" for n in range(1900))),
    "many keys": headed("".join(f"key{n}: v\n" for n in range(150_000))),
    "many bad keys": headed(repeated("a: b: c\n")),
    "long hint": headed("argument-hint: " + repeated("<a> ")),
    "many names": headed(f"arguments: {repeated('a ')}"),
    "blank header": headed("a: [\n" + repeated("\n")),
    "nested each": "{{#each @root.args}}" * 90 + "x" + "{{/each}}" * 90,
    "recursive partial": '{{#*inline "p"}}{{> p}}{{> p}}{{/inline}}{{> p}}',
    "doubling": "{{#with arguments}}"
    + "{{#with (add this this)}}" * 90
    + "{{this}}"
    + "{{/with}}" * 91,
    "many escapes": '{{"' + repeated("\\\\"),
    "deep calls": "{{not " + repeated("(not "),
    "many blocks": "{{#if args}}x{{/if}}" * 30_000,
    "many numbers": "{{len args}}" * 40_000,
    "many dollars in a template": "{{!}}" + repeated("$1"),
    "many drops": "${{ a }} " * 40_000,
    "long tag": "{{" + repeated("a"),
    "long path": "{{" + repeated("a.") + "a}}",
    "long else": "{{#if a}}" + "{{else if a}}" * 9000 + "{{/if}}",
    "long position": "$" + repeated("9"),
    "deep shell": "!`" + "$(" * 4000 + "`",
    "many commands": repeated("!`a | b && c`\n"),
    "many links": repeated("[a](b.md) /a:b "),
    "binary": bytes(range(256)).decode("latin-1") * 4000,
    **{
        f"repeated {piece!r}": repeated(piece)
        for piece in (
            *[
                "{{",
                "{",
                "{{!",
                "{{!--",
                '{{"',
                "{{[",
                "\\{{",
                "{{{{a}}}}",
                "{{~!~}} ",
                "<!--",
                "`<!---->`",
                "<!--x-->",
            ],
            *[
                "$1",
                "$@",
                "$@[1",
                "$ARGUMENTS",
                "$ARGUMENTS[1]",
                "${1}",
                "\\",
                "awk '{print $1",
                "awk -F",
                "awk ",
            ],
            *[
                "`",
                "``` ",
                "```\n",
                "`a` $1",
                "!`",
                "```!",
                "!{",
                "@{",
                " @a.md",
                "@",
                "|",
                "| a ",
                " ",
                "\n",
                "\r\n",
            ],
            *["'", '"', "/a\n", "`/a` ", "[$a](", "$a ", "---\n", "😀"],
        )
    },
}
MESSAGES = {
    f"repeated {piece!r}": "/a " + repeated(piece)
    for piece in (
        "a ",
        "'",
        "it's ",
        '"a\\" ',
        "$`",
        "$$",
        "{{",
        "! ",
        "\n  a",
        "@a.md ",
        " /a",
        "$a ",
        "`",
        "\\",
    )
}
TOML = {
    "dotted key": repeated("a.") + "a = 1",
    "dotted table": "[" + repeated('"a" . ') + "a]",
    "many dotted keys": "".join(f"k{n}{'.a' * 98} = 1\n" for n in range(SIZE // 210)),
    "open strings": 'a = "' + repeated('\\"'),
}
CONFIGURATIONS = {
    "deep": repeated("["),
    "deep keys": repeated('{"a":'),
    "deep and closed": '{"skills":' * 900 + "1" + "}" * 900,
    "alias bomb": ALIAS_BOMB + "skills: *a29",
    "long string": '{"name": "' + repeated("\\u00e9"),
    "open comments": repeated("/*,"),
    "too large": " " * (2**21 + 1),
    "binary": bytes(range(256)) * 1000,
    **TOML,
}
LONG_VALUES = ("a/", "../", "*a", "**/", "{a,b}", "[", "@:", "{file:a}")
CHECKOUT = Path(__file__).parents[2]
FILES = {
    "xcsh": ".codex/commands/a.md",
    "claude": ".claude/commands/a.md",
    "omp": ".omp/commands/a.md",
    "opencode": ".opencode/commands/a.md",
    "pi": ".pi/prompts/a.md",
    "gemini": ".gemini/commands/a.toml",
    "codex": ".agents/skills/a/SKILL.md",
    "copilot": ".github/prompts/a.prompt.md",
}
MEMORY_CAP = 1_000_000_000
SECONDS_CAP = 60


def exercise(host, body, message):
    """Everything that an editor would ask for."""
    if host == "gemini":
        body = f"prompt = '''{body}'''"
    elif host == "codex" and not body.startswith("---"):
        body = f"---\ndescription: d\n---\n{body}"
    with tempfile.TemporaryDirectory() as root:
        box = Sandbox(Path(root)).write({FILES[host]: body})
        box.host = host
        snapshot = box.snapshot()
        view = snapshot.views[0]
        assert view.failures == []
        chat = Document(message + " $a" * (host == "codex"), is_chat=True)
        queries.listing([view])
        queries.preview(view, chat.text)
        for document in (Document(body, str(box.path(FILES[host]))), chat):
            diagnose(snapshot, document)
            complete([view], document, len(document.text))
            authoring.tokens(view, document)


def swollen(value):
    """Yield copies of a value, in each of which one list, table or string has grown large."""
    if isinstance(value, str):
        # A tenth of the size is already far longer than any path can be.
        yield from (value + repeated(piece)[: SIZE // 10] for piece in LONG_VALUES)
    elif isinstance(value, list | dict):
        keys = list(value) if isinstance(value, dict) else range(len(value))
        first = value[keys[0]]
        numbers = range(SIZE // (len(repr(first)) + 40))
        if isinstance(value, dict):
            yield value | {f"{n}{keys[0]}": first for n in numbers}
        else:
            yield value + [numbered(item, n) for n in numbers[:: len(value)] for item in value]
        for key in keys:
            for larger in swollen(value[key]):
                copy = value.copy()
                copy[key] = larger
                yield copy


def numbered(value, number):
    if isinstance(value, dict):
        return {key: numbered(item, number) for key, item in value.items()}
    return f"{value}{number}" if isinstance(value, str) else value


def cases(host):
    """Yield each case's name, and the call that plays it."""
    for name, body in BODIES.items():
        yield f"file: {name}", partial(exercise, host, body, "/a x y")
    for name, text in TOML.items() if FILES[host].endswith(".toml") else ():
        yield f"file: {name}", partial(exercise, host, f"x'''\n{text}\nb = '''x", "/a x y")
    for name, text in MESSAGES.items():
        yield f"message: {name}", partial(exercise, host, "$1 $ARGUMENTS {{args}}", text)
    for path, sample in SETUPS[host].samples.items():
        for name, content in CONFIGURATIONS.items():
            yield f"{path}: {name}", partial(check_configuration, host, path, content)
        for number, value in enumerate(swollen(sample)):
            yield f"{path}: swollen {number}", partial(check_swollen, host, path, value)


def check_swollen(host, path, value):
    check_configuration(host, path, serialized(path, value))


def main(hosts):
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    for host in hosts or FILES:
        for name, play in cases(host):
            start = time.process_time()
            # Counts the process's own time, so that a busy machine cannot trip it.
            signal.setitimer(signal.ITIMER_PROF, SECONDS_CAP)
            print(f"{host}: {name}: ", end="", flush=True)
            play()
            print(f"{time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
