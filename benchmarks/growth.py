"""How processor time grows: each kind of work, and ten times as much. Linux only."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.client import Client
from benchmarks.corpus import FOLDER, name_of

PROGRAM = str(Path(sys.executable).with_name("slash-lsp"))
SMALL, LARGE = 300, 3000


def header(name, *lines):
    return "\n".join(("---", f"name: {name}", f"description: Use it for {name}", *lines, "---\n"))


def ignored_files(name):
    return {f"{FOLDER}/{name}.md": "It costs $5, or $ARGUMENTS. Use $1."}


def ignore_table(names):
    rows = (f'"{FOLDER}/{name}.md" = ["argument-mismatch"]\n' for name in names)
    wild = (f'"**/old-{name}/*.md" = ["shadowed"]\n' for name in names)
    return {".slash-lsp.toml": "".join(("[ignore]\n", *rows, *wild))}


def fixable_skill(name):
    return {f".claude/skills/{name}/SKILL.md": header(name, 'argument-hint: "a" or "b"') + "Go"}


def dead_references(name):
    body = f"Run `/flow:{name}x`, then a task with subagent_type: {name}-x\n"
    return {f"{FOLDER}/flow/{name}.md": body, f".claude/agents/{name}.md": header(name) + "Go"}


def calling_command(name):
    return {f"{FOLDER}/flow/{name}.md": f"Then run `/flow:{name}`."}


def plugin(name):
    hook = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo done"}]}]}}
    return {
        f"plugins/{name}/.claude-plugin/plugin.json": json.dumps({"name": name}),
        f"plugins/{name}/hooks/hooks.json": json.dumps(hook),
        f"plugins/{name}/agents/helper.md": header("helper") + "Help",
        f"plugins/{name}/skills/go/SKILL.md": header("go") + "Read [this](more.md).",
        f"plugins/{name}/skills/go/more.md": "More",
        f"plugins/{name}/workflows/w.js": "export const meta = {name: 'w', description: 'W'}",
    }


def marketplace(names):
    plugins = [{"name": name, "source": f"./plugins/{name}"} for name in names]
    shop = {"name": "shop", "owner": {"name": "Shop"}, "plugins": plugins}
    return {".claude-plugin/marketplace.json": json.dumps(shop)}


def skill(name):
    return {f".claude/skills/{name}/SKILL.md": header(name) + "Work on $ARGUMENTS."}


def program(*arguments):
    def run(project, environment):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [PROGRAM, *arguments]
        done = subprocess.run(command, cwd=project, env=environment, capture_output=True)
        assert done.returncode in (0, 1) and done.stdout, done.stderr
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return run


def move_folder(project, environment):
    client = Client([PROGRAM], project, environment, {"experimental": {"slashChecksBuffers": True}})
    try:
        client.expand("/a")
        old, new = ((project / FOLDER / name).as_uri() for name in ("flow", "work"))
        edit = client.request("workspace/willRenameFiles", files=[{"oldUri": old, "newUri": new}])
        assert edit["changes"]
        return client.cpu_seconds()
    finally:
        client.close()


# For each row: the files of one item, those that name them all, and the work.
WORK = {
    "`check`, with two `[ignore]` globs for each file": (
        ignored_files,
        ignore_table,
        program("check"),
    ),
    "`check --fix`, on skills": (fixable_skill, None, program("check", "--fix")),
    "`check`, with dead references to commands and subagents": (
        dead_references,
        None,
        program("check"),
    ),
    "`check`, on a marketplace of plugins with every kind of part": (
        plugin,
        marketplace,
        program("check"),
    ),
    "Moving a folder of commands": (calling_command, None, move_folder),
    "`context`": (skill, None, program("context")),
    "`convert`, on commands that call others": (
        calling_command,
        None,
        program("convert", "--to", "pi"),
    ),
    "`convert`, on skills": (skill, None, program("convert", "--to", "codex")),
}


def write_work(project, label, count):
    each, together, _ = WORK[label]
    names = list(map(name_of, range(count)))
    files = {path: text for name in names for path, text in each(name).items()}
    for path, text in (files | (together(names) if together else {}) | {".git/HEAD": ""}).items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text)


def seconds(label, count):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        write_work(root / "project", label, count)
        environment = {"PATH": os.environ["PATH"], "HOME": str(root / "home")}
        return WORK[label][2](root / "project", environment)


def print_growth(labels=WORK):
    print(f"| Processor time | {SMALL:,} | {LARGE:,} | Ratio |\n|---|---|---|---|")
    for label in labels:
        small, large = seconds(label, SMALL), seconds(label, LARGE)
        print(f"| {label} | {small:.2f} s | {large:.2f} s | {large / small:.1f}x |", flush=True)


if __name__ == "__main__":
    print_growth([label for label in WORK if all(word in label for word in sys.argv[1:])])
