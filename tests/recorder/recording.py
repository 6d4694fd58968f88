"""Play one case against a real agent."""

import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from tests.cases import replace_text, stage
from tests.recorder.driver import find_driver
from tests.recorder.model import serve_model
from tests.sandbox import Sandbox

_PLAYED = ("expansions", "recorded")


@contextmanager
def scratch_root():
    # Outside the checkout, since agents look for commands in the folders above a project.
    with tempfile.TemporaryDirectory(prefix="record-", ignore_cleanup_errors=True) as root:
        yield Sandbox(Path(root))


@contextmanager
def staged_agent(host, installation, case):
    """Yield a driver that is set up among a case's files, and the case with its root filled in."""
    with scratch_root() as box, serve_model() as model:
        staged = stage(box, host, case)
        (box.root / "tmp").mkdir(exist_ok=True)
        agent = find_driver(host)(installation, box, model)
        if case.get("git"):
            command = ["git", "init", "--quiet", box.root / "project"]
            subprocess.run(command, env=agent.environment, check=True)
        with agent.cleanup:
            agent.configure()
            # A step may fail: some cases are about a package that does not install.
            for arguments in staged.get("setup", ()):
                agent.run(*arguments)
            yield agent, staged


def record(host, installation, case):
    """Return the case with what the agent does in place of what it expects."""
    with staged_agent(host, installation, case) as (agent, staged):
        return case | _answers(agent, staged)


def record_in_turn(host, installation, cases):
    """Yield each case as `record` would. They share one agent, so its folder and variables too."""
    if len(cases) == 1:
        yield record(host, installation, cases[0])
        return
    with staged_agent(host, installation, cases[0] | {"files": {}}) as (agent, _):
        box = agent.box
        for case in cases:
            staged = replace_text(case, "{ROOT}", str(box.root))
            box.write({f"/{name}": text for name, text in staged["files"].items()})
            agent.configure()
            agent.reload()
            yield case | _answers(agent, staged)
            for name in case["files"]:
                (box.root / name).unlink()
                with suppress(OSError):
                    for folder in takewhile(box.project.__ne__, (box.root / name).parents):
                        folder.rmdir()


def _answers(agent, case):
    seen = {"listing": dict(sorted(agent.listing().items()))} if "listing" in case else {}
    if "context" in case:
        seen["context"] = case["context"] | agent.context(case["context"].get("model"))
    if "subagents" in case:
        seen["subagents"] = sorted(agent.subagents())
    for field in (field for field in _PLAYED if field in case):
        lines = [one["input"] for one in case[field]]
        answers = zip(lines, agent.expand_all(lines), strict=True)
        seen[field] = [{"input": line, **answer} for line, answer in answers]
    return replace_text(seen, str(agent.box.root), "{ROOT}")


def expansions_of(case):
    return [expansion for field in _PLAYED for expansion in case.get(field, ())]


def differences(case, recorded):
    """Yield what was asked, what the case expects, and what the agent did, where those differ."""
    for field in ("listing", "context", "subagents"):
        if case.get(field) != recorded.get(field):
            yield f"the {field}", case[field], recorded[field]
    for wanted, seen in zip(expansions_of(case), expansions_of(recorded), strict=True):
        # A case may spell out that an unknown name is sent as typed.
        is_as_typed = seen.get("unknown") and wanted.get("output") == wanted["input"]
        if wanted != seen and not is_as_typed:
            yield repr(wanted["input"]), verdict(wanted), verdict(seen)


def verdict(expansion):
    return {key: value for key, value in expansion.items() if key != "input"}
