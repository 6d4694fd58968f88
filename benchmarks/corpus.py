"""Seeded command files of about 4 kB, in the proportions of published ones."""

import json
import random
from pathlib import Path

from slash_lsp.hosts import get_host

PROSE = """review the changes and list each defect with its file before you edit run tests then
explain why a check failed keep names short update docs release branch commit message coverage"""
WORDS = PROSE.split()
FOLDER = ".claude/commands"


def name_of(number):
    return f"{WORDS[number % len(WORDS)]}-{WORDS[number // len(WORDS) % len(WORDS)]}-{number}"


def command_text(number):
    """One in 10 uses Handlebars, one in 10 has an emoji, and one in 50 has invalid YAML."""
    generator = random.Random(number)

    def sentence():
        return " ".join(generator.choices(WORDS, k=generator.randint(6, 14))).capitalize() + "."

    is_positional = number % 4 == 0
    hint = "[file] [focus]" if number % 50 == 7 else '"<file> [focus]"'
    lines = ["---", f"description: {sentence()}", f"argument-hint: {hint}"]
    lines += ["allowed-tools: Read, Grep, Bash(git diff:*)", "---", "", f"# {sentence()}", ""]
    lines += ["Work on $1, minding $2." if is_positional else "Work on $ARGUMENTS.", ""]
    if number % 10 == 1:
        lines += ["{{#if (arg 2)}}", "Focus on {{arg 2}}.", "{{/if}}", ""]
    if number % 10 == 2:
        lines += ["Done \N{WHITE HEAVY CHECK MARK} \N{ROCKET}", ""]
    while sum(map(len, lines)) < 3700:
        lines += [f"## {sentence()}", "", f"{sentence()} {sentence()} Use `git status`.", ""]
        lines += [*(f"- {sentence()}" for _ in range(3)), ""]
        lines += ["```sh", 'git diff "$BASE" --stat', "```", ""] if generator.random() < 0.3 else []
    return "\n".join(lines)


def write_project(root: Path, count, host="claude"):
    """Write the commands in the form that a host reads: as skills, if it has no commands."""
    folders = get_host(host).patterns.folders
    folder = min(folders, key=lambda each: (each.kind == "skill", bool(each.scripts)))
    directory = root / (FOLDER if host.startswith("xcsh") else f"{folder.root}/{folder.name}")
    for number in range(count):
        name, text = name_of(number), command_text(number)
        if folder.layout.ending == ".toml":
            header, _, body = text.partition("\n---\n")
            description = header.split("\n")[1].partition(": ")[2]
            body = body.replace("$ARGUMENTS", "{{args}}").replace("$1, minding $2", "{{args}}")
            text = f'description = "{description}"\nprompt = """{body}"""\n'
        path = directory / (
            f"{name}/SKILL.md" if folder.kind == "skill" else name + folder.layout.ending
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return root


def write_sources(root: Path, count):
    """Write that many empty files, each with a name of its own, 20 to a folder."""
    for number in range(count):
        folder = root / "src" / name_of(number // 1000) / name_of(number // 20)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name_of(number)}.py").touch()
    return root


def write_plugins(home: Path, count):
    """Install and enable that many Claude Code plugins, of one command each."""
    root, installed = home / ".claude", {}
    for name in (f"plugin-{number}" for number in range(count)):
        folder = root / "plugins/cache/market" / name / "1"
        files = {"commands/run.md": name, ".claude-plugin/plugin.json": json.dumps({"name": name})}
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True)
            (folder / path).write_text(text)
        installed[f"{name}@market"] = [{"scope": "user", "installPath": str(folder)}]
    registry = {"version": 2, "plugins": installed}
    (root / "plugins/installed_plugins.json").write_text(json.dumps(registry))
    settings = {"enabledPlugins": dict.fromkeys(installed, True)}
    (root / "settings.json").write_text(json.dumps(settings))
    return home
