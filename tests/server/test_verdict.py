"""`check`, `expand`, `explain`, `list`, hover, the lens and the tree give one verdict."""

import json

import pytest
from lsprotocol import types

A, X, G = ".claude/commands/a.md", ".xcsh/commands/a.md", ".gemini/commands/a.toml"
OPEN, SETTINGS = ".opencode/commands/a.md", ".claude/settings.json"
CODEX, PI = ".agents/skills/a/SKILL.md", ".pi/skills/a/SKILL.md"
OMP, COPILOT = ".omp/skills/a/SKILL.md", ".github/skills/a/SKILL.md"
MANUAL, HIDDEN = "disable-model-invocation: true", "user-invocable: false"
BOTH, USER, MODEL = ["user", "model"], ["user"], ["model"]


def headed(*keys, body="Own text"):
    return "\n".join(("---", "name: a", "description: d", *keys, "---", body))


def override(state):
    return {A: "Own text", SETTINGS: json.dumps({"skillOverrides": {"a": state}})}


EXACT = headed("allowed-tools: Bash(npm test)", body="Own text !`npm test $ARGUMENTS`")
POLICY = {".agents/skills/a/agents/openai.yaml": "policy: {allow_implicit_invocation: false}"}
BROKEN = {".opencode/agents/b.md": headed("color: green").replace("name: a", "name: b")}
BRANCH = "Own text {{#if (arg 9)}}{{nope 1}}{{/if}}"
RUNS, FAILS, SOME = ("runs", "active"), ("fails", "cannot run"), ("may-fail", "fails for some")
FOR_USER, FOR_MODEL = (("runs", f"active, for the {who} only") for who in BOTH)
SHADOWED, ABSENT = ("shadowed", "shadowed"), ("not-loaded", "not loaded")

# The first file is the one that is judged. The last column is what `check` says of the project.
SITUATIONS = {
    "plain": ("claude", {A: "Own text"}, RUNS, BOTH, None),
    "shadowed": ("claude", {A: "Own text", f"~/{A}": "B"}, SHADOWED, [], "shadowed"),
    "not loaded": ("gemini", {G: "promt = 'Own text'"}, ABSENT, [], "frontmatter-value"),
    "header": ("opencode", {OPEN: headed("agent: nobody")}, FAILS, [], "frontmatter-value"),
    "configuration": ("opencode", {OPEN: "Own text", **BROKEN}, FAILS, [], "frontmatter-value"),
    "unparsable": ("xcsh", {X: "Own text {{#if args}}"}, FAILS, [], "template-syntax"),
    "no helper": ("xcsh", {X: "Own text {{nope 1}}"}, FAILS, [], "template-syntax"),
    "one branch": ("xcsh", {X: BRANCH}, SOME, USER, "template-syntax"),
    "unclosed": ("gemini", {G: "prompt = 'Own text !{ls'"}, FAILS, [], "template-syntax"),
    "shell": ("claude", {A: "Own text !`npm test`"}, FAILS, [], "shell-refused"),
    "example": ("claude", {A: "Own text\n```md\n!`make`\n```"}, FAILS, [], "accidental-shell"),
    "read-only shell": ("claude", {A: "Own text !`git status`"}, RUNS, BOTH, None),
    "shell's arguments": ("claude", {A: EXACT}, SOME, BOTH, "shell-refused"),
    "manual": ("claude", {A: headed(MANUAL)}, FOR_USER, USER, None),
    "hidden": ("claude", {A: headed(HIDDEN)}, FOR_MODEL, MODEL, None),
    "nobody": ("claude", {A: headed(MANUAL, HIDDEN)}, FAILS, [], "frontmatter-value"),
    "switched off": ("claude", override("off"), FAILS, [], None),
    "overridden": ("claude", override("user-invocable-only"), FOR_USER, USER, None),
    "name only": ("claude", override("name-only"), RUNS, BOTH, None),
    "codex": ("codex", {CODEX: headed(MANUAL)}, RUNS, BOTH, "frontmatter-value"),
    "policy": ("codex", {CODEX: headed(), **POLICY}, FOR_USER, USER, None),
    "pi": ("pi", {f"~/{PI}".replace(".pi/", ".pi/agent/"): headed(MANUAL)}, FOR_USER, USER, None),
    "omp": ("omp", {OMP: headed("hide: true")}, FOR_USER, USER, None),
    "copilot": ("copilot", {COPILOT: headed(MANUAL, HIDDEN)}, FOR_USER, USER, None),
}
AGENT, OPEN_AGENT = ".claude/agents/a.md", ".opencode/agents/a.md"
SUBAGENTS = {
    "loads": ("claude", {AGENT: headed("tools: Read")}, RUNS, MODEL, None),
    "no tools": ("claude", {AGENT: headed("tools: read, bash")}, FAILS, [], "frontmatter-value"),
    "dropped": ("claude", {AGENT: "---\nname: a\n---\nText"}, ABSENT, [], "not-loaded"),
    "broken": ("opencode", {OPEN_AGENT: headed(), **BROKEN}, FAILS, [], "frontmatter-value"),
}


@pytest.mark.parametrize("situation", [*SITUATIONS, *SUBAGENTS])
async def test_all_agree(box, cli, editor, situation):
    host, files, (state, words), callers, code = (SITUATIONS | SUBAGENTS)[situation]
    box.write({**files, ".slash-lsp.toml": f'host = "{host}"'})
    name = next(iter(files))

    def own(listing):
        return next(row for row in listing["commands"] if row["path"] == str(box.path(name)))

    row = own(json.loads(cli("list", "--all", "--json").out))
    assert (row["verdict"], row["callers"]) == (state, callers)
    found = {p.code for each in files for p in box.problems(each) if p.severity != "hint"}
    assert code in found if code else not found

    is_notable = state != "runs" or (callers == MODEL and situation in SITUATIONS)
    assert (f"{name}: {words}" in cli("list", "--all").out.replace("\\", "/")) == is_notable
    explained = cli("explain", row["typed"]).out
    assert words in explained if is_notable else "which" not in explained
    assert row["verdictReason"] is None or row["verdictReason"] in explained
    assert not callers or f"he {' and the '.join(callers)} can call it" in explained

    await editor.start()
    editor.open(name)
    lenses = await editor.ask(types.TEXT_DOCUMENT_CODE_LENS, text_document=editor.identifier(name))
    said = lenses[0].command.title.partition(": ")[2]
    assert said == words if state == "runs" else said.startswith(words)
    in_tree = own(await editor.run("slash.list", {"all": True, "details": True}))
    assert in_tree["failure"] == (row["verdictReason"] if state == "fails" else None)
    if situation in SUBAGENTS:
        return

    expanded = cli("expand", row["typed"])
    assert ("Own text" in expanded.out) == ("user" in callers)
    assert expanded.status == int(state == "fails" or callers == MODEL)
    if state not in ("shadowed", "not-loaded"):  # Otherwise the name is not this file's.
        place = editor.open("message.txt", "‸" + row["typed"], "slash-chat")
        shown = (await editor.ask(types.TEXT_DOCUMENT_HOVER, **place)).contents.value
        assert (f"**{words.capitalize()}" in shown) == (words != "active")
        assert ("The model gets" in shown) == ("user" in callers)


@pytest.mark.parametrize(
    ("rule", "shell", "allowed", "refused"),
    [
        ("npm test", "npm test $ARGUMENTS", "", "--watch"),
        ("npm test:*", "npm $ARGUMENTS", "test unit", "install"),
    ],
)
def test_shell_is_judged_with_the_typed_arguments(box, rule, shell, allowed, refused):
    box.write({A: headed(f"allowed-tools: Bash({rule})", body=f"!`{shell}`")})
    assert box.expand(f"/a {allowed}").outcome == "expanded"
    assert box.expand(f"/a {refused}").error.code == "shell-refused"
