import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.editors.servers import write_wrappers
from tests.editors.terminal_editors import CHECKOUT, FILES, environment

EMACS = CHECKOUT / ".tools/emacs/bin/emacs"
PACKAGE = CHECKOUT / "editors/emacs"
SCENARIOS = Path(__file__).with_name("emacs_scenarios.el")


def run_emacs(box, *arguments, **variables):
    return subprocess.run(
        [EMACS, "--quick", "--batch", *arguments],
        env=environment(box) | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize(
    "scenario", re.findall(r"^\(defun scenario-(\S+)", SCENARIOS.read_text(), re.MULTILINE)
)
def test_in_batch_emacs(box, scenario):
    write_wrappers(box.write(FILES))
    run = run_emacs(box, "--directory", PACKAGE, "--load", SCENARIOS, SCENARIO=scenario)
    assert (run.returncode, run.stdout) == (0, "passed"), run.stderr


def test_the_package_compiles_without_warnings(box):
    copy = shutil.copytree(PACKAGE, box.path("/package"))
    files = sorted(copy.glob("*.el"))
    run = run_emacs(box, "--directory", copy, "--funcall", "batch-byte-compile", *files)
    assert (run.returncode, run.stderr) == (0, "")
