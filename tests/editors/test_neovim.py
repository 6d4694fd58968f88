import re
import subprocess
from pathlib import Path

import pytest

from tests.editors.servers import write_wrappers
from tests.editors.terminal_editors import CHECKOUT, FILES, PROGRAMS, environment

SCENARIOS = Path(__file__).with_name("neovim_scenarios.lua")


@pytest.mark.parametrize(
    "scenario", re.findall(r"^function scenarios\.(\w+)", SCENARIOS.read_text(), re.MULTILINE)
)
def test_in_headless_neovim(box, scenario):
    write_wrappers(box.write(FILES))
    run = subprocess.run(
        [
            PROGRAMS / "nvim",
            "--clean",
            "--headless",
            "--cmd",
            f"set rtp^={CHECKOUT}/editors/nvim",
            "-S",
            SCENARIOS,
        ],
        env=environment(box) | {"SCENARIO": scenario},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (run.returncode, run.stdout) == (0, "passed"), run.stderr
