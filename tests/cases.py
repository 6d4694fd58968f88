"""Conformance cases: their files, and slash-lsp's answers in the shape that they record."""

import json
from pathlib import Path

from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.pipeline.run import expand

FOLDER = Path(__file__).parent / "conformance"


def read_cases(path):
    # Not `splitlines`, which also breaks at a U+2028 inside a string.
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def write_cases(path, cases):
    path.write_text("".join(json.dumps(case) + "\n" for case in cases), "utf-8")


def replace_text(value, old, new):
    """Replace text in each string of a JSON value."""
    return json.loads(json.dumps(value).replace(json.dumps(old)[1:-1], json.dumps(new)[1:-1]))


def stage(box, host, case):
    """Write a case's files into a sandbox, and return the case with `{ROOT}` filled in."""
    case = replace_text(case, "{ROOT}", box.root.as_posix())
    box.write({"/" + name: content for name, content in case["files"].items()})
    for name, content in case["files"].items():
        if isinstance(content, str) and content.startswith("#!"):
            box.path("/" + name).chmod(0o755)
    if case.get("git"):
        box.write({".git/HEAD": "ref: refs/heads/main\n"})
    box.host, box.environment = host, case.get("env", {})
    box.project = box.root / case.get("cwd", "project")
    box.project.mkdir(parents=True, exist_ok=True)
    return case


def predict_expansion(view, line):
    result = expand(view.router, ExpandRequest(line, interactive=False))
    if result.outcome == "error":
        return {"error": True}
    return {"unknown": True} if result.outcome == "passthrough" else {"output": result.text}


def predict_context(view, asked):
    """Return the listing of skills for the model that a case's `context` names, if any."""
    listing = view.catalog.skill_listing(asked.get("model"))
    sizes = {key: getattr(listing, key) for key in ("used", "bundled") if key in asked}
    return asked | {"text": listing.text} | sizes


def predict_listing(view, shown):
    """Map each command on offer to its description. One with several names goes by that `shown`."""
    return {
        next(
            (name for name in entry.callable_names if name in shown), entry.name
        ): entry.description
        for entry in view.catalog.entries
        if entry.path and entry.status == "active"
        if " " not in entry.name or not shown.keys().isdisjoint(entry.callable_names)
        # An agent lists a file even if its own code takes the name, but not if another file does.
        if not entry.is_hidden and not getattr(view.router.interceptor(entry), "path", None)
    }
