import json
import random
import re

import pytest

from tests.robustness import properties
from tests.robustness.configuration import (
    SAMPLES,
    SETUPS,
    SKILL,
    TEXTS,
    check_configuration,
    serialized,
)
from tests.robustness.targets import SHELL

ODD_VALUES = [None, True, -1, 1e999, "", "\0", "../..", "./\ud800", "/", [], [[]], [None], {"": {}}]
HOSTILE = {
    "deep": "[" * 500_000,
    "deep keys": '{"a":' * 100_000,
    "long string": '{"name": "' + "\\u00e9" * 300_000,
    "too large": " " * (2**21 + 1),
    "many paths": json.dumps({"name": "k", "skills": [f"./{n}" for n in range(20_000)]}),
    "many plugins": json.dumps(
        {"name": "s", "owner": {"name": "S"}}
        | {"plugins": [{"name": f"p{n}", "source": f"./{n}"} for n in range(5000)]}
    ),
    "binary": bytes(range(256)) * 1000,
}


def mutated(value, choose):
    """Replace one value, at any depth, with one of another shape."""
    if not value or not isinstance(value, dict | list) or choose.random() < 0.1:
        return choose.choice(ODD_VALUES)
    copy = value.copy()
    key = choose.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = mutated(value[key], choose)
    return copy


@pytest.mark.slow
@pytest.mark.parametrize(("host", "name"), SAMPLES)
def test_a_value_of_any_shape_stops_nothing_else(host, name):
    choose = random.Random(name)
    for _ in range(80):
        text = serialized(name, mutated(SAMPLES[host, name], choose))
        check_configuration(host, name, text.encode("utf-8", "surrogatepass"))


@pytest.mark.slow
@pytest.mark.parametrize("kind", HOSTILE)
@pytest.mark.parametrize("name", SETUPS["claude"].samples)
def test_a_hostile_file_gives_few_problems_and_stops_nothing_else(name, kind):
    check_configuration("claude", name, HOSTILE[kind])


@pytest.mark.slow
@pytest.mark.parametrize(("host", "name"), SAMPLES)
def test_a_file_past_the_size_limit_is_reported(host, name):
    problems, _ = check_configuration(host, name, HOSTILE["too large"])
    assert any("larger than 2 MiB" in problem.message for problem in problems)


@pytest.mark.slow
@pytest.mark.parametrize(("host", "name"), SAMPLES)
def test_a_file_as_people_save_it_gives_the_same_or_names_the_cause(host, name):
    def outcome(content):
        problems, commands = check_configuration(host, name, content)
        return [(problem.code, problem.message) for problem in problems], commands

    text = TEXTS[host, name]
    clean = outcome(text)
    assert outcome(text.replace("\n", "\r\n")) == outcome(text + "\n\n") == clean
    if name.endswith(".json"):
        assert outcome(text.replace("  ", "\t")) == clean
    for encoding in ("utf-8-sig", "utf-16"):
        marked = outcome(text.encode(encoding))
        assert marked == clean or re.search("byte order mark|UTF-16", str(marked))


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "gemini", "omp", "opencode", "pi"])
def test_a_lone_skill_in_a_repository_is_checked(box, host):
    box.host = host
    snapshot = box.write({"skills/s/SKILL.md": SKILL}).snapshot()
    assert [view.failures for view in snapshot.views if view.failures] == []
    assert list(snapshot.checked_files().values()) == [str(box.path("skills/s/SKILL.md"))]


def test_a_path_deeper_than_any_disk_is_just_missing():
    settings = f'host = "claude"\nbaseline = "{"a/" * 1500}"'
    assert ("good", "active") in check_configuration("claude", ".slash-lsp.toml", settings)[1]


@pytest.mark.parametrize("key", ["exclude", "chatPatterns"])
def test_a_glob_past_the_limit_is_reported(box, key):
    box.write({".slash-lsp.toml": f'{key} = ["{"[" * 1001}"]'})
    assert box.marks(".slash-lsp.toml") == [("settings", key)]


def test_a_character_class_in_a_glob_gives_no_python_warning(box, recwarn):
    box.write({".gitignore": "[[:digit:]]*", ".slash-lsp.toml": 'exclude = ["[[:upper:]]"]'})
    assert box.write({".xcsh/commands/a.md": "A"}).marks(".xcsh/commands/a.md") == []
    assert list(recwarn) == []


def test_any_shell_line_is_judged_without_an_error():
    choose = random.Random(0)
    for _ in range(300):
        properties.check_shell("".join(choose.choices(SHELL, k=choose.randint(1, 10))))
