import json
import random

import pytest

from tests.robustness import properties
from tests.robustness.configuration import SAMPLES, TEXTS, check_configuration

ODD_VALUES = [None, True, -1, 1e999, "", "\0", "../..", "./\ud800", "/", [], [[]], [None], {"": {}}]
SHELL = [
    *"'\"`$(){}[]<>|&;\\\n #*=",
    "git",
    "cat ~/a",
    "bash",
    "xargs",
    "$1",
    "<<E",
    "é😀",
    "\ud800",
]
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
@pytest.mark.parametrize("name", SAMPLES)
def test_a_value_of_any_shape_stops_nothing_else(name):
    choose = random.Random(name)
    for _ in range(80):
        check_configuration(name, json.dumps(mutated(SAMPLES[name], choose)))


@pytest.mark.slow
@pytest.mark.parametrize("kind", HOSTILE)
@pytest.mark.parametrize("name", TEXTS)
def test_a_hostile_file_gives_few_problems_and_stops_nothing_else(name, kind):
    assert len(check_configuration(name, HOSTILE[kind])) <= 1000


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_as_people_save_it_gives_the_same_or_names_the_cause(name):
    def messages(content):
        return [(p.code, p.message.split("/")[-1]) for p in check_configuration(name, content)]

    text = TEXTS[name]
    clean = messages(text)
    assert messages(text.replace("\n", "\r\n")) == messages(text.replace("  ", "\t")) == clean
    marked = messages("\ufeff" + text)
    assert marked == clean or "byte order mark" in str(marked)


def test_any_shell_line_is_judged_without_an_error():
    choose = random.Random(0)
    for _ in range(300):
        properties.check_shell("".join(choose.choices(SHELL, k=choose.randint(1, 10))))
