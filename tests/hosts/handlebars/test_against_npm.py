import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from slash_lsp.base.problems import InputError
from slash_lsp.hosts.shared.omp_family.handlebars.evaluator import render
from slash_lsp.hosts.shared.omp_family.handlebars.parser import parse
from tests.hosts.handlebars.templates import Generator

MODULES = os.environ.get("HANDLEBARS_MODULES")
pytestmark = pytest.mark.skipif(not MODULES, reason="needs npm's handlebars: make test-handlebars")


def ours(template, words):
    everything = " ".join(words)
    try:
        return render(
            parse(template), {"args": words, "ARGUMENTS": everything, "arguments": everything}
        )
    except InputError:
        return None


@pytest.mark.parametrize("seed", range(4))
def test_generated_templates_render_or_fail_as_in_handlebars(seed):
    generator = Generator(random.Random(seed))
    cases = [generator.case() for _ in range(2000)]
    judged = subprocess.run(
        ["node", Path(__file__).with_name("judge.cjs")],
        input=json.dumps(cases).encode(),
        env={**os.environ, "NODE_PATH": MODULES},
        capture_output=True,
        check=True,
    )
    verdict = json.loads(judged.stdout)
    assert verdict["version"] == "4.7.9"
    failures = verdict["results"].count(None)
    assert 0.1 < failures / len(cases) < 0.6, "the generator must try both sound and broken input"
    disagreements = [
        (*case, expected, actual)
        for case, expected in zip(cases, verdict["results"], strict=True)
        if (actual := ours(*case)) != expected
    ]
    assert sorted(disagreements, key=lambda row: len(row[0]))[:5] == []
