import os
import shutil
import subprocess

import pytest

GO, COPY = ".claude/commands/go.md", ".opencode/commands/go.md"
SKILL = ".claude/skills/pdf/SKILL.md"
PDF = "---\nname: pdf\ndescription: Reads PDFs\nlicense: MIT\n{}---\nSee [this](refs/a.md).\n"


def files_in(box):
    return {box.short(path) for path in box.root.rglob("*") if path.is_file()}


def test_a_file_that_differs_is_replaced_only_by_force(box, convert):
    box.write({GO: "Go", COPY: "Mine"})
    assert "--force" in convert("opencode", status=1)[GO]["said"]
    assert convert("opencode", "--check", status=1)[GO]["text"] == "Mine"
    assert convert("opencode", "--force")[GO]["text"] == "Go\n"
    assert convert("opencode")[GO]["verdict"] == "exact"
    box.write({COPY: "Go\r\n"})
    convert("opencode", "--check")


@pytest.mark.skipif(not shutil.which("git"), reason="it needs git")
def test_the_diff_writes_nothing_and_applies(box, cli, convert):
    subprocess.run(["git", "init", "--quiet"], check=True)
    box.write({GO: "Go", ".pi/prompts/go.md": "Old", SKILL: PDF.format("")})
    box.write({".claude/skills/pdf/refs/a.md": "A", ".claude/skills/pdf/empty": ""})
    before, diff = files_in(box), cli("convert", "--to", "pi", "--diff")
    assert (diff.status, files_in(box)) == (0, before)
    subprocess.run(["git", "apply"], input=diff.out.encode(), check=True)
    convert("pi", "--check")


def test_a_skill_takes_its_files_but_no_secret(box, cli, convert):
    folder = ".claude/skills/pdf"
    box.write({SKILL: PDF.format("disable-model-invocation: true\n"), f"{folder}/refs/a.md": "A"})
    box.write({f"{folder}/run.sh": b"\0\xff", f"{folder}/key.pem": "K", f"{folder}/.env": "K"})
    box.write({".gitignore": f"{folder}/key.pem"})
    box.path(f"{folder}/run.sh").chmod(0o755)
    result = convert("codex")[SKILL]
    copied = {name.partition("pdf/")[2] for name in files_in(box) if name.startswith(".codex")}
    assert copied == {"SKILL.md", "refs/a.md", "run.sh", "agents/openai.yaml"}
    assert box.path(".codex/skills/pdf/run.sh").read_bytes() == b"\0\xff"
    assert os.access(box.path(".codex/skills/pdf/run.sh"), os.X_OK)
    assert "`key.pem` is not copied" in result["said"]
    assert "license: MIT" in result["text"]
    assert "Only the user" in cli("explain", "--host", "codex", "pdf").out


def test_no_link_leads_a_file_in_or_out(box, convert):
    box.write({SKILL: PDF.format(""), ".claude/skills/pdf/refs/a.md": "A", "~/secret": "S"})
    box.write({".claude/skills/pdf/notes.txt": {"symlink": str(box.path("~/secret"))}})
    box.write({"~/out/keep": "", ".pi": {"symlink": str(box.path("~/out"))}})
    assert "out of the skill" in convert("gemini")[SKILL]["said"]
    assert not os.path.lexists(box.path(".gemini/skills/pdf/notes.txt"))
    assert convert("pi", "--force", "--from", "claude", status=1)[SKILL]["verdict"] == "refused"
    assert os.listdir(box.path("~/out")) == ["keep"]


def test_what_the_target_reads_already_is_not_copied(box, convert):
    box.write({SKILL: PDF.format(""), ".claude/skills/pdf/refs/a.md": "A", GO: "Fix $0"})
    before = files_in(box)
    results = convert("xcsh")
    assert files_in(box) == before
    assert (results[SKILL]["verdict"], results[GO]["verdict"]) == ("exact", "adapted")
    assert all("already reads it" in each["said"] for each in results.values())


def test_one_bad_file_stops_no_other(box, convert):
    bad = ".gemini/commands/bad.toml"
    box.write({bad: "prompt = ", ".gemini/commands/go.toml": 'prompt = "Go"', "notes.txt": ""})
    results = convert("pi", ".gemini", "notes.txt", status=1)
    assert [each["verdict"] for each in results.values()] == ["refused", "exact", "refused"]
    assert os.listdir(box.path(".pi/prompts")) == ["go.md"]


def test_nothing_to_convert_is_a_failure(convert):
    assert convert("pi", status=1) == {}


def test_a_copy_takes_no_name_from_another(box, convert):
    box.write(
        {GO: "Go", "~/.config/opencode/commands/go.md": "Mine", ".claude/commands/init.md": "I"}
    )
    box.write({".claude/commands/a/b.md": "One", ".claude/commands/a-b.md": "Two"})
    results = convert("opencode", status=1)
    assert "is taken by ~/.config/opencode/commands/go.md" in results[GO]["said"]
    assert results[".claude/commands/init.md"]["typed"] == "/project-init"
    assert (
        "same name"
        in convert("pi", "--from", "claude", status=1)[".claude/commands/a/b.md"]["said"]
    )


def test_copies_are_not_taken_for_sources(box, convert):
    box.write({GO: "Fix $0 at $1", SKILL: PDF.format(""), ".claude/skills/pdf/refs/a.md": "A"})
    for host in ("codex", "gemini", "opencode", "pi", "copilot"):
        assert set(convert(host)) == {GO, SKILL}
    box.write({GO: "Mend $0 at $1"})
    assert "--from" in convert("pi", "--force", status=1)[GO]["said"]
    assert convert("pi", "--force", "--from", "claude")[GO]["text"] == "Mend $1 at $2\n"


def test_out_stands_alone(box, convert):
    box.write({SKILL: PDF.format(""), ".claude/skills/pdf/refs/a.md": "A"})
    assert (
        convert("opencode", "--out", "dist")[SKILL]["target"]
        == "dist/.opencode/skills/pdf/SKILL.md"
    )


def test_a_package_and_a_loose_file_are_sources(box, convert):
    box.write({".claude-plugin/plugin.json": '{"name": "kit"}', "run.sh": "", "x/go.md": "Go $0"})
    box.write({"commands/ship.md": "Run ${CLAUDE_PLUGIN_ROOT}/run.sh"})
    (result,) = convert("gemini").values()
    assert (result["typed"], "Run ./run.sh" in result["text"]) == ("/kit:ship", True)
    assert convert("pi", "--from", "claude", "x/go.md")["x/go.md"]["text"] == "Go $1\n"


FOLDER, PLAIN = ".claude/skills/pdf", "---\nname: pdf\ndescription: Reads PDFs\n---\nRead.\n"


def names_in(box, folder):
    return {name.removeprefix(f"{folder}/") for name in files_in(box) if name.startswith(folder)}


@pytest.mark.parametrize("whole", ["", ".claude/\n"])
def test_secrets_stay_behind_even_if_the_whole_skill_is_ignored(box, convert, whole):
    private = (".env.production", ".envrc", "prod.env", "a.key", "tmp/a", "tmp/b")
    box.write({f"{FOLDER}/{name}": "S" for name in (*private, ".env.example")})
    box.write({SKILL: PLAIN, ".gitignore": f"{whole}*.key", f"{FOLDER}/.gitignore": "tmp/"})
    assert "`tmp` is not copied" in convert("pi", SKILL)[SKILL]["said"]
    assert names_in(box, ".pi/skills/pdf") == {"SKILL.md", ".env.example", ".gitignore"}


def test_a_link_brings_no_secret_along(box, convert):
    box.write({SKILL: PLAIN, f"{FOLDER}/.env": "S", f"{FOLDER}/a.key": "S", ".gitignore": "*.key"})
    box.write({f"{FOLDER}/one": {"symlink": ".env"}, f"{FOLDER}/two": {"symlink": "a.key"}})
    convert("pi")
    assert names_in(box, ".pi/skills/pdf") == {"SKILL.md"}


def test_a_copy_does_not_become_a_plugin(box, convert):
    skill = ".gemini/skills/pdf/SKILL.md"
    box.write({skill: PLAIN, ".gemini/skills/pdf/.claude-plugin/plugin.json": '{"name": "x"}'})
    assert "a plugin" in convert("claude")[skill]["said"]
    assert names_in(box, FOLDER) == {"SKILL.md"}


def test_an_ignored_command_gets_no_tracked_copy_unasked(box, convert):
    box.write({GO: "Go", ".gitignore": ".claude/\n.pi/"})
    assert "Git ignores it" in convert("opencode", status=1)[GO]["said"]
    assert not box.path(COPY).exists()
    assert convert("pi")[GO]["text"]
    assert convert("opencode", GO)[GO]["text"]


def test_a_skill_at_the_root_does_not_take_its_own_copies(box, convert):
    box.write({"SKILL.md": PLAIN})
    for host in ("pi", "gemini", "pi"):
        assert convert(host, "SKILL.md")["SKILL.md"]["verdict"] == "exact"


def test_a_link_in_the_project_leads_no_write_astray(box, convert):
    box.write({SKILL: PLAIN, GO: "Go", "docs/go.md": "Mine", ".pi/skills": {"symlink": "../.git"}})
    box.write({".pi/prompts": {"symlink": "../docs"}})
    before, results = files_in(box), convert("pi", "--from", "claude", "--force", status=1)
    assert [each["verdict"] for each in results.values()] == ["refused", "refused"]
    assert (files_in(box), box.path("docs/go.md").read_text()) == (before, "Mine")


def test_a_source_is_not_replaced_by_the_way_back_from_its_copy(box, convert):
    box.write({GO: (text := "---\nmodel: opus\n---\nFix $0")})
    convert("gemini")
    assert "--from" in convert("claude", "--force", status=1)[".gemini/commands/go.toml"]["said"]
    assert box.path(GO).read_text() == text


def test_a_failure_halfway_takes_everything_back(box, convert):
    box.write({SKILL: PLAIN} | {f"{FOLDER}/{name}": "New" for name in ("a", "b", "z/c")})
    box.write({".pi/skills/pdf/b": "Old", ".pi/skills/pdf/z": ""})
    before = files_in(box)
    convert("pi", "--force", status=1)
    assert (files_in(box), box.path(".pi/skills/pdf/b").read_text()) == (before, "Old")


def test_a_leftover_is_named_and_kept(box, convert):
    box.write({SKILL: PLAIN, f"{FOLDER}/old.md": "A"})
    assert len(convert("pi", "--check", status=1)[SKILL]["outdated"]) == 2
    convert("pi")
    box.path(f"{FOLDER}/old.md").unlink()
    assert "old.md does not come from" in convert("pi", "--check", status=1)[SKILL]["said"]
    assert convert("pi", "--force")[SKILL]["verdict"] == "adapted"
    assert box.path(".pi/skills/pdf/old.md").exists()


def test_a_nested_project_gets_its_own_copies(box, convert):
    box.write({GO: "Go", f"app/{GO}": "Run"})
    results = convert("opencode", GO, f"app/{GO}")
    assert (results[GO]["target"], results[f"app/{GO}"]["target"]) == (COPY, f"app/{COPY}")


@pytest.mark.parametrize("content", [b"caf\xe9", b"a\0b"])
def test_bytes_that_are_not_text_are_not_passed_on(box, convert, content):
    box.write({GO: content})
    assert "UTF-8" in convert("gemini", status=1)[GO]["said"]


@pytest.mark.parametrize(("folder", "paths"), [(".agents", ()), (".codex", (".",))])
def test_force_replaces_another_source_only_if_told_whose_wins(box, convert, folder, paths):
    box.write({SKILL: PLAIN, (theirs := f"{folder}/skills/pdf/SKILL.md"): f"{PLAIN}Mine"})
    assert "--from" in convert("codex", "--force", *paths, status=1)[SKILL]["said"]
    assert box.path(theirs).read_text().endswith("Mine")
    assert convert("codex", "--force", "--from", "claude", *paths)[SKILL]["target"] == theirs


def test_a_copy_does_not_differ_from_a_neighbour_by_case_alone(box, convert):
    box.write({GO: "Go", ".gemini/commands/GO.toml": 'prompt = "Mine"'})
    assert convert("gemini", "--force", "--from", "claude", status=1)[GO]["verdict"] == "refused"
    assert os.listdir(box.path(".gemini/commands")) == ["GO.toml"]


def test_a_packages_copies_are_not_taken_for_the_projects_own(box, convert):
    box.write({".claude-plugin/plugin.json": '{"name": "kit"}', "commands/go.md": "Go $0 $1"})
    for host in ("gemini", "codex", "opencode", "pi"):
        assert set(convert(host)) == {"commands/go.md"}


@pytest.mark.parametrize("piece", ["$1 ", "\\$5 ", "${CLAUDE_PROJECT_DIR} ", "Run `/go`. "])
def test_a_file_past_a_limit_is_refused_alone(box, convert, piece):
    box.write({GO: "Go", ".claude/commands/big.md": piece * 2001})
    results = convert("opencode", status=1)
    assert "over 2,000" in results[".claude/commands/big.md"]["said"]
    assert results[GO]["verdict"] == "exact"
