"""The cases in conformance/auto, played through the command line with no host named."""

import fnmatch
import json
from pathlib import Path

import pytest

from tests.cases import FOLDER, read_cases, stage
from tests.test_conformance import as_recorded, skip_if_particular_to_linux

CASES = [
    pytest.param(case, id=f"{path.stem}:{case['id']}")
    for path in sorted(FOLDER.glob("auto/*.jsonl"))
    for case in read_cases(path)
]


def serious_findings(box, cli):
    """Map each file that has a warning or an error to their codes."""
    found = {}
    for each in json.loads(cli("check", "--format", "json").out)["diagnostics"]:
        if each["severity"] in ("error", "warning"):
            name = Path(each["path"]).relative_to(box.root).as_posix()
            found.setdefault(name, set()).add(each["code"])
    return found


@pytest.mark.parametrize("case", CASES)
def test_case(box, cli, monkeypatch, case):
    case = stage(box, None, case)
    skip_if_particular_to_linux(box, case["files"])
    monkeypatch.chdir(box.project)
    for name, value in box.environment.items():
        monkeypatch.setenv(name, value)

    found = serious_findings(box, cli)
    assert [glob for glob in case.get("flagged", ()) if not fnmatch.filter(found, glob)] == []
    assert not (case.get("quiet") and found), found
    for name, codes in case.get("findings", {}).items():
        assert found.get(name, set()) == set(codes), name

    flags = ["--no-interactive", "--json", *["--installed"] * case.get("installed", False)]
    for wanted in case["expansions"]:
        result = json.loads(cli("expand", wanted["input"], *flags).out)
        if wanted.get("error"):
            assert result["outcome"] == "error", wanted
        elif wanted.get("unknown"):
            assert result["outcome"] == "passthrough", wanted
        else:
            assert as_recorded(box, result["text"]) == wanted["output"], (wanted, result["error"])
