import itertools
import json
import random
import shutil

import pytest

from slash_lsp.index.parameters import usage
from slash_lsp.index.samples import squeezed
from tests.cases import predict_expansion

FOLDERS = {
    "claude": ".claude/commands/{}.md",
    "opencode": ".opencode/commands/{}.md",
    "pi": ".pi/prompts/{}.md",
    "gemini": ".gemini/commands/{}.toml",
    "omp": ".omp/commands/{}.md",
}
TEXT = (
    *'Fix the é 日本 it\'s "q" `x` { } \\ ! @ # - * 7 <!-- --> {{ }} --- US'.split(),
    "\n",
    "\n\n",
)
FORMS = {
    "claude": ("$0", "$0 $1", "$ARGUMENTS", "\\$4", "!`git status`", "@a.md"),
    "opencode": ("$1", "$1 $2", "$ARGUMENTS", "!`git status`", "@a.md"),
    "pi": ("$1", "$1 $2", "$@", "${0:-$}4", "${@:2}"),
    "gemini": ("{{args}}", "!{git status}", "@{a.md}", "$4"),
    "omp": ("$1", "$1 $2", "$ARGUMENTS", "{{arg 1}}", "@a.md"),
}


def body(chance, host):
    pieces = (
        chance.choice(FORMS[host] if chance.random() < 0.25 else TEXT)
        + chance.choice(("", " ", " "))
        for _ in range(chance.randint(1, 8))
    )
    text = "Do " + "".join(pieces)
    return f"prompt = '''\n{text}\n'''" if host == "gemini" else text


def converted(cli, *arguments):
    results = json.loads(cli("convert", "--json", *arguments).out)["results"]
    return {each["name"]: each["verdict"] for each in results}


def calls(view, names):
    """Call each command with as many arguments as it takes."""
    for name in names:
        found = usage(view.catalog.named(name)[0]).placeholders
        count = max((each.stop or each.start + 1 for each in found), default=0)
        yield name, " ".join((f"/{name}", *("one", "two", "three")[:count]))


@pytest.mark.parametrize(("source", "target"), list(itertools.permutations(FOLDERS, 2)))
def test_an_exact_conversion_and_its_way_back_expand_as_the_original(box, cli, source, target):
    chance = random.Random(f"{source} {target}")
    names = [f"c{number}" for number in range(25)]
    box.write({FOLDERS[source].format(name): body(chance, source) for name in names} | {"a.md": ""})
    box.host = source
    original = box.view()
    there = converted(cli, "--from", source, "--to", target, "--out", "there")
    shutil.copy(box.path("a.md"), box.path("there/a.md"))
    back = converted(cli, "--cwd", "there", "--from", target, "--to", source, "--out", "../back")
    exact = [name for name in names if there[name] == "exact"]
    assert len(exact) >= 5
    box.project = box.path("/back")
    returned = box.view()
    for name, line in calls(original, exact):
        was, now = (predict_expansion(view, line) for view in (original, returned))
        assert back[name] != "refused", was
        # The way back owns up to what it cannot keep, such as a file that is attached.
        assert back[name] == "adapted" or squeezed(now["output"]) == squeezed(was["output"])
    assert sum(back[name] == "exact" for name in exact) >= 0.7 * len(exact)
