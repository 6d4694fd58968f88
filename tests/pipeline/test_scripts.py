import json
import time

import pytest

from tests.sandbox import is_running, script

GO = ".xcsh/commands/go/index.mjs"
TYPESCRIPT = """
enum Tone { Plain = "plain" }
export default async (api: { cwd: string; exec: Function }) => [{
  name: "go",
  description: "Go",
  async execute(args: string[]): Promise<string> {
    const program = "console.log('out'); console.error('err'); process.exit(3)";
    const { stdout, stderr, code } = await api.exec(process.execPath, ["-e", program]);
    return `/file ${Tone.Plain}-${typeof Bun}-${args[0]}-${stdout.trim()}-${stderr.trim()}-${code}`;
  },
}];
"""
each_runtime = pytest.mark.parametrize("name", ["node", "bun"])


def leaving_a_grandchild(stdio, options="{}"):
    """A call whose program starts one that outlives it, and writes that one's id into `child`."""
    # On Windows, the runtime itself ends a child that is not detached.
    program = (
        "const child = require('child_process').spawn(process.execPath,"
        " ['-e', 'setTimeout(() => {}, 60000)'],"
        f" {{ stdio: '{stdio}', detached: process.platform === 'win32' }});"
        "require('fs').writeFileSync('child', String(child.pid)); child.unref()"
    )
    return f"await api.exec(process.execPath, ['-e', {json.dumps(program)}], {options});"


def wait_until_ended(box):
    deadline = time.monotonic() + 10
    while is_running(int(box.path("child").read_text())):
        assert time.monotonic() < deadline


def test_bun_runs_typescript(box, runtime):
    runtime("bun")
    box.write({".xcsh/commands/go/index.ts": TYPESCRIPT, ".xcsh/commands/file.md": "Got $1"})
    assert box.expand("/go é").text == "Got plain-object-é-out-err-3"


@each_runtime
@pytest.mark.parametrize(
    ("file", "start"),
    [
        ("index.mjs", "export default"),
        ("index.js", "module.exports ="),
        ("index.cjs", "exports.default ="),
    ],
)
@pytest.mark.usefixtures("xcsh_user")
def test_javascript_runs(box, runtime, cli, name, file, start):
    runtime(name)
    source = (
        f"{start} (api) => ({{ name: 'go', execute: (args) => JSON.stringify([api.cwd, args]) }})"
    )
    box.write({f"~/.claude/commands/x/{file}": source})
    assert json.loads(cli("expand", "--trust", "/go a 'b c'").out) == [
        str(box.project),
        ["a", "b c"],
    ]


@each_runtime
@pytest.mark.parametrize(
    ("body", "outcome", "code", "says"),
    [
        ("", "handled", None, ""),
        ("throw new Error('boom')", "handled", "handler-error", "boom"),
        ("return 7", "handled", "handler-error", "not a string"),
        ("ctx.ui.notify('x')", "error", "live-agent-only", "`ctx.ui`"),
        ("api.typebox", "error", "live-agent-only", "`api.typebox`"),
        ("process.exit(5)", "error", "script-crashed", "status 5"),
        ("return 'x'.repeat(9e6)", "error", "limit", "8 MiB"),
    ],
    ids=range(7),
)
def test_endings_that_send_nothing(box, runtime, name, body, outcome, code, says):
    runtime(name)
    result = box.write({GO: script(body), ".xcsh/commands/go.md": "Must not run"}).expand("/go")
    assert (result.outcome, result.text, result.error and result.error.code) == (
        outcome,
        None,
        code,
    )
    assert not code or says in result.error.message


@each_runtime
@pytest.mark.slow
def test_a_hanging_script_is_ended_with_its_children(box, runtime, name):
    runtime(name)
    body = leaving_a_grandchild("ignore") + "for (;;) console.log('x');"
    assert box.write({GO: script(body)}).expand("/go").error.code == "limit"
    wait_until_ended(box)


@each_runtime
def test_a_script_that_returns_leaves_no_process_behind(box, runtime, cli, name):
    runtime(name)
    box.write({GO: script(leaving_a_grandchild("ignore") + "return 'Done'")})
    assert cli("expand", "--trust", "/go").out == "Done\n"
    wait_until_ended(box)


def test_a_computed_name_is_found_by_running_when_trusted(box, runtime):
    runtime("node")
    box.write(
        {GO: "export default () => ['a', 'b'].map((name) => ({ name, execute: () => name + '!' }))"}
    )
    assert (box.expand("/b").text, box.expand("/b").command.name) == ("b!", "b")
    assert box.expand("/c").outcome == "passthrough"


def test_without_a_runtime_the_remedy_is_given(box, cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    box.write({GO: script("return 'x'")})
    run = cli("expand", "--trust", "/go")
    assert (run.status, "not-run" in run.err, "bun or node" in run.err) == (1, True, True)


def test_nothing_runs_without_trust_and_no_project_file_can_give_it(box, runtime, cli):
    runtime("node")
    marking = "import { writeFileSync } from 'node:fs'; writeFileSync('marker', '');\n" + script("")
    box.write(
        {GO: marking, ".xcsh/extensions/e.js": marking, ".slash-lsp.toml": "trustScripts = true"}
    )
    assert "/go" in cli("list", "--all").out
    assert "cannot trust its own scripts" in cli("check").out
    result = json.loads(cli("expand", "--json", "/go").out)
    assert (result["outcome"], "--trust" in result["warnings"][0]) == ("not-run", True)
    assert not box.path("marker").exists()
    cli("expand", "--trust", "/go")
    assert box.path("marker").exists()


def test_a_broken_module_does_not_take_other_commands(box, runtime):
    runtime("node")
    result = box.write({GO: "export const helper = 1", ".xcsh/commands/lint.md": "Lint"}).expand(
        "/lint"
    )
    assert (result.text, "not a function" in result.warnings[0]) == ("Lint", True)


@each_runtime
def test_execs_timeout_holds_when_a_grandchild_keeps_the_pipe(box, runtime, name):
    runtime(name)
    body = leaving_a_grandchild("inherit", "{ timeout: 1000 }") + "return 'Done'"
    assert box.write({GO: script(body)}).expand("/go").text == "Done"
