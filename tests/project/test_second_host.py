import json

import pytest

MARKET, MANIFEST = ".claude-plugin/marketplace.json", "kit/.claude-plugin/plugin.json"
HOOKS = "kit/hooks/hooks.json"


def described(body, description="d"):
    return f"---\nname: s\ndescription: {description}\n---\n{body}"


def market(*names):
    plugins = [{"name": name, "source": f"./{name}"} for name in names]
    return json.dumps({"name": "shop", "owner": {"name": "Shop"}, "plugins": plugins})


def hooks(event, **hook):
    return {"hooks": {event: [{"hooks": [hook or {"type": "command", "command": "true"}]}]}}


def found(box, cli, *arguments):
    listed = json.loads(cli("check", "--format", "json", *arguments).out)["diagnostics"]
    return [(box.short(each["path"]), each["code"], each["message"]) for each in listed]


@pytest.fixture
def kit(box):
    box.write({MARKET: market("kit"), MANIFEST: '{"name": "kit"}'})
    box.write({"kit/commands/plain.md": "---\ndescription: d\n---\nPlain."})


@pytest.mark.usefixtures("kit")
class TestPackages:
    @pytest.mark.parametrize("host", ["codex", "omp", "xcsh", "xcsh-17"])
    def test_a_package_that_loses_nothing_passes_on_both(self, box, cli, host):
        box.write({"kit/skills/s/SKILL.md": described("S"), HOOKS: json.dumps(hooks("Stop"))})
        assert f"no problems. Hosts: claude, {host}." in cli("check", "--host", host).out

    @pytest.mark.parametrize("settings", ['alsoCheck = ["codex"]', 'host = "codex"'])
    def test_one_finding_says_what_codex_drops(self, box, cli, settings):
        box.write({f"kit/commands/{name}.md": "Fix $ARGUMENTS" for name in "abcde"})
        box.write({"kit/commands/bare.md": "Bare", "kit/agents/s.md": described("Help.")})
        assert found(box, cli) == []
        box.write({".slash-lsp.toml": settings})
        ((path, code, message),) = found(box, cli)
        assert (path, code) == (MANIFEST, "portability")
        assert "commands `a`, `b`, `c` and 2 more (it converts none that has a place" in message
        assert "command `bare` (it converts none without a `description`)" in message
        assert "subagent `s`" in message
        assert "plain" not in message
        assert found(box, cli, "kit/commands/a.md") == [(path, code, message)]
        assert found(box, cli, "kit/commands/plain.md") == []

    @pytest.mark.parametrize(
        ("file", "why"),
        [
            (hooks("Notification"), "no such event"),
            (hooks("Stop", type="prompt", prompt="Done?"), "runs no `prompt`"),
            (hooks("Stop", type="http", url="https://example.com"), "`http` hook"),
            (hooks("Stop") | {"$schema": "x"}, "any key but"),
        ],
    )
    def test_hooks_that_codex_never_runs(self, box, cli, file, why):
        box.write({HOOKS: json.dumps(file)})
        assert [why in message for *_, message in found(box, cli, "--host", "codex")] == [True]

    def test_codex_judges_the_skills_and_the_manifest(self, box, cli):
        box.write({"kit/skills/s/SKILL.md": described("On $ARGUMENTS"), MANIFEST: '{"name": "k"}'})
        codes = [(path, code) for path, code, _ in found(box, cli, "--host", "codex")]
        assert codes == [(MANIFEST, "plugin-manifest"), ("kit/skills/s/SKILL.md", "not-replaced")]

    def test_a_skill_that_only_codex_takes_is_judged_once(self, box, cli):
        box.write({"kit/skills/a/SKILL.md": described("A")})
        box.write({"kit/skills/a/b/SKILL.md": "---\nname: a/b\ndescription: d\n---\nB"})
        assert [code for _, code, _ in found(box, cli, "--host", "codex")] == ["not-loaded"]

    def test_a_plugin_that_its_own_marketplace_lacks(self, box, cli):
        box.write({".agents/plugins/marketplace.json": market()})
        ((path, _, message),) = found(box, cli, "--host", "codex")
        assert (path, "is not offered `kit`" in message) == (MARKET, True)

    def test_omp_is_compared_with_claude(self, box, cli):
        box.write({"kit/commands/a.md": "Move $0 to $1"})
        assert [each[:2] for each in found(box, cli, "--host", "omp")] == [
            ("kit/commands/a.md", "portability")
        ]

    @pytest.mark.parametrize("paths", [(), ("kit/commands/plain.md",)])
    def test_an_agent_that_cannot_install_it_does_not_pass(self, cli, paths):
        out = cli("check", "--host", "gemini", *paths).out
        assert "Nothing here was checked on Gemini CLI" in out
        assert "1 warning. Host: claude." in out

    def test_an_agent_with_a_package_of_its_own_needs_no_other(self, box, cli):
        box.write({"ext/gemini-extension.json": '{"name": "kit", "version": "1"}'})
        assert found(box, cli, "--host", "gemini") == []

    def test_compare_sees_the_package_as_installed(self, box, cli):
        box.write({"kit/skills/s/SKILL.md": described("On $ARGUMENTS")})
        results = json.loads(cli("compare", "/kit:s x", "--installed", "--no-home", "--json").out)
        assert "On x" in results["claude"]["text"]
        assert all("On $ARGUMENTS" in results[host]["text"] for host in ("codex", "omp", "xcsh"))


def test_loose_skills_are_checked_on_each_host_that_is_set(box, cli):
    box.write({"skills/s/SKILL.md": described("On $ARGUMENTS")})
    assert found(box, cli) == []
    box.write({".slash-lsp.toml": 'alsoCheck = ["gemini"]'})
    assert [code for _, code, _ in found(box, cli)] == ["not-replaced"]


@pytest.mark.parametrize("folder", [".codex", ".gemini"])
@pytest.mark.parametrize(
    ("text", "marks"),
    [
        (described("Parse `$ARGUMENTS`.\n\n```text\n$ARGUMENTS\n```"), ["$ARGUMENTS"]),
        (described("State: !`git status`"), ["!`git status`"]),
        (described("```!\ngit status\n```"), ["```!"]),
        (described("```sh\n${CLAUDE_SKILL_DIR}/run.sh\n```"), ["${CLAUDE_SKILL_DIR}"]),
        (described("Log to ${CLAUDE_SESSION_ID}.txt"), ["${CLAUDE_SESSION_ID}"]),
        (described("`$ARGUMENTS` is a placeholder."), []),
        (described("```markdown\nFix $ARGUMENTS after !`ls`\n```"), []),
        (described("Use `$ARGUMENTS` for input.", "How to write a slash command"), []),
        (described("Write `` !`ls` `` or `${CLAUDE_CONFIG_DIR:-x}`."), []),
    ],
)
def test_claude_syntax_in_a_skill(box, folder, text, marks):
    box.write({(path := f"{folder}/skills/s/SKILL.md"): text, f"{folder}/skills/s/run.sh": ""})
    assert box.marks(path) == [("not-replaced", mark) for mark in marks]


@pytest.mark.parametrize("typed", ["/git:pr", "/git/pr", "$git-pr", "/skill:git-pr"])
def test_compare_finds_each_hosts_spelling(box, cli, typed):
    skill = "---\nname: git-pr\ndescription: d\n---\nPR"
    box.write({".claude/commands/git/pr.md": "PR $0", ".opencode/commands/git/pr.md": "PR $1"})
    box.write({".codex/skills/git-pr/SKILL.md": skill, ".pi/skills/git-pr/SKILL.md": skill})
    results = json.loads(cli("compare", f"{typed} 7", "--json").out)
    names = [results[host]["command"]["name"] for host in ("claude", "opencode", "codex", "pi")]
    assert names == ["git:pr", "git/pr", "git-pr", "skill:git-pr"]
    assert results["claude"]["text"] == results["opencode"]["text"] == "PR 7"


@pytest.mark.parametrize("body", ["On $ARGUMENTS", "On $0"])
def test_portability_advises_no_form_that_fails_there(box, body):
    box.write({".slash-lsp.toml": 'host = "claude"\nalsoCheck = ["omp"]'})
    box.write({(path := ".claude/skills/s/SKILL.md"): described(body)})
    (message,) = [each.message for each in box.problems(path) if each.code == "portability"]
    assert message.endswith("Say it in words instead.")
