import json
import os

import pytest

from slash_lsp.base.text import apply_edits
from slash_lsp.catalog.files import file_key
from slash_lsp.features.hover import hover
from slash_lsp.features.lenses import lenses
from slash_lsp.index.documents import Document
from slash_lsp.project.hosts_for import hosts_for

MANIFEST, HOOKS = ".claude-plugin/plugin.json", "hooks/hooks.json"
ROOT = "${CLAUDE_PLUGIN_ROOT}"


def run(command="true", **keys):
    return {"type": "command", "command": command} | keys


def on(event, *hooks):
    return {event: [{"hooks": list(hooks)}]}


def plugin(box, file=None, **manifest):
    box.write({MANIFEST: json.dumps({"name": "kit"} | manifest), "commands/a.md": "A"})
    box.write({"bin/a.sh": "#!/bin/sh\n", "bin/plain.py": ""})
    box.path("bin/a.sh").chmod(0o755)
    if file is not None:
        box.write({HOOKS: file if isinstance(file, str) else json.dumps(file, indent=1)})
    return box


def loads(box):
    entries = box.view(is_installed=True).catalog.entries
    return any(entry.name == "kit:a" and entry.status == "active" for entry in entries)


def fixed(box, problem):
    text = apply_edits(box.path(HOOKS).read_text(), problem.fixes[0].edits)
    assert box.write({HOOKS: text}).problems(HOOKS) == []
    return json.loads(text)["hooks"]


@pytest.mark.parametrize(
    ("file", "words", "stops"),
    [
        ("{,", "Invalid JSON", False),
        ("\ufeff{}", "byte order mark", False),
        (on("Stop", run()), "inside a top-level `hooks`", False),
        (on("PreToolUse", run()), "inside a top-level `hooks`", True),
        ({"hook": {}}, "`hooks` is missing", False),
        ({"hooks": [{"event": "Stop", "hooks": [run()]}]}, "keys are events", True),
        ({"hooks": {"Stop": {"hooks": [run()]}}}, "needs a list", False),
        ({"hooks": {"Stop": [{"hook": run()}]}}, "list of hooks", False),
        ({"hooks": {"PreToolUse": [run(), run()]}}, "1 more", True),
        ({"hooks": {"Stop": [{"matcher": ["a"], "hooks": []}]}}, "`matcher`", False),
        ({"hooks": on("Stop", {"command": "true"})}, "with a type", False),
        ({"hooks": on("Stop", {"type": "prompt"})}, "under `prompt`", False),
        ({"hooks": on("PermissionRequest", run(timeout="5"))}, "`timeout`", True),
        ({"hooks": on("preToolUse", run())}, "Use `PreToolUse`", False),
    ],
)
def test_a_malformed_hook_is_skipped_or_stops_the_plugin(box, file, words, stops):
    (problem,) = plugin(box, file).problems(HOOKS)
    assert (problem.code, problem.severity) == ("broken-hook", "error" if stops else "warning")
    assert words in problem.message
    assert loads(box) is not stops


def test_hooks_are_found_inline_and_by_path(box):
    bad = on("SesionStart", run())
    plugin(box, hooks=[bad, "./more.json", f"./{HOOKS}"], file={"hooks": bad})
    box.write({"more.json": json.dumps({"hooks": bad})})
    for name in (MANIFEST, "more.json", HOOKS):
        assert box.marks(name) == [("broken-hook", '"SesionStart"')]
    assert list(fixed(box, box.problems(HOOKS)[0])) == ["SessionStart"]


def test_a_file_that_is_shared_with_an_extension_may_have_its_events(box):
    assert plugin(box, {"hooks": on("BeforeTool", run())}).problems(HOOKS)
    box.write({"gemini-extension.json": '{"name": "kit", "version": "1"}'})
    assert box.problems(HOOKS) == []


def test_an_inline_hook_stops_the_plugin_only_if_it_guards(box):
    assert loads(plugin(box, hooks={"Stop": {"hooks": [run()]}}))
    assert not loads(plugin(box, hooks={"hooks": on("PreToolUse", run())}))


@pytest.mark.parametrize(
    "hook",
    [
        run(f'"{ROOT}/bin/a.sh" --out "{ROOT}/new.log"'),
        run(f'"{ROOT}"/bin/a.sh'),
        run(f'X={ROOT} python3 -u "{ROOT}/bin/plain.py"'),
        run(f'[ -f "{ROOT}/gone.sh" ] && sh "{ROOT}/gone.sh"'),
        run(f'cd "{ROOT}" && ./bin/a.sh'),
        run(f"bash -c '\"{ROOT}/bin/a.sh\"'"),
        run(f'sh "{ROOT}/bin/$NAME.sh"'),
        run(f'node "{ROOT}/node_modules/x/cli.js"'),
        run("./gradlew check"),
        run(f"{ROOT}/bin/a.sh", args=[]),
        run(f"& {ROOT}/a.ps1", shell="powershell"),
        {"type": "http", "url": "https://example.com"},
    ],
)
def test_a_hook_that_works_gets_nothing(box, hook):
    assert plugin(box, {"hooks": on("Stop", hook) | {"_note": "x"}}).problems(HOOKS) == []


@pytest.mark.parametrize(
    ("command", "mended"),
    [
        (f"echo é; python3 {ROOT}/bin/plain.py x", f'echo é; python3 "{ROOT}/bin/plain.py" x'),
        ("cat $CLAUDE_PLUGIN_ROOT/bin/*.py", 'cat "$CLAUDE_PLUGIN_ROOT/bin/"*.py'),
        (f"'{ROOT}/bin/a.sh'", f'"{ROOT}/bin/a.sh"'),
        ("./bin/a.sh x", f'"{ROOT}/bin/a.sh" x'),
        ("uv run bin/plain.py", f'uv run "{ROOT}/bin/plain.py"'),
    ],
)
def test_a_path_is_mended_everywhere_by_one_fix(box, command, mended):
    events = on("Stop", run(command)) | on("Setup", run(command))
    (problem,) = plugin(box, {"hooks": events}).problems(HOOKS)
    assert fixed(box, problem) == on("Stop", run(mended)) | on("Setup", run(mended))


@pytest.mark.parametrize("hook", [run(f'sh "{ROOT}/b.sh"'), run("sh", args=[f"{ROOT}/b.sh"])])
def test_a_missing_script_is_shown_with_its_line(box, cli, hook):
    plugin(box, {"hooks": on("Stop", hook)})
    out = cli("check").out
    assert "The plugin has no `b.sh`" in out
    assert '"command": "sh' in out


@pytest.mark.skipif(os.name == "nt", reason="Windows has no executable bit")
def test_a_script_that_is_run_directly_must_be_executable(box):
    (problem,) = plugin(box, {"hooks": on("Stop", run(f'"{ROOT}/bin/plain.py"'))}).problems(HOOKS)
    assert "not executable" in problem.message


def test_a_hook_is_listed_and_has_a_lens_and_a_hover(box, cli):
    plugin(box, {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [run("echo hi")]}]}})
    box.write({".claude/commands/own.md": "Own"})
    listing = json.loads(cli("list", "--all", "--json", "--installed").out)["commands"]
    hooks = [(row["name"], row["description"]) for row in listing if row["kind"] == "hook"]
    assert hooks == [("PreToolUse (Bash)", "echo hi")]
    path, project = box.path(HOOKS), box.snapshot()
    document = Document(path.read_text(), file_key(str(path)), is_chat=False)
    views = hosts_for(project, str(path), document.key)
    (lens,) = lenses(project, views[0], document)
    assert lens.title == "Hook on PreToolUse (Bash): loaded"
    assert "echo hi" in hover(views, document, lens.span.start + 1).markdown


def test_an_empty_list_of_hooks_loses_nothing(box):
    assert plugin(box, {"hooks": []}).problems(HOOKS) == []
    assert loads(box)
