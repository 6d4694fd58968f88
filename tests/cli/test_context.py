import json
import re

import pytest

SMALL = "claude-sonnet-4-5"
LONG = "Use it for a chore in the garden. " * 10


def skill(name, description=LONG, extra=""):
    return f"---\nname: {name}\ndescription: {description.strip()}\n{extra}---\nDo it.\n"


def skills(folder, count):
    return {f"{folder}/job{n:03}/SKILL.md": skill(f"job{n:03}") for n in range(count)}


def plugin(name, count):
    manifest = {f"{name}/.claude-plugin/plugin.json": json.dumps({"name": name})}
    return manifest | skills(f"{name}/skills", count)


def context(cli, *flags):
    return json.loads(cli("context", "--json", *flags).out)


def budget_findings(box, cli):
    found = json.loads(cli("check", "--format", "json").out)["diagnostics"]
    return {box.short(f["path"]): f["message"] for f in found if f["code"] == "listing-budget"}


def test_each_skill_has_its_size_and_state(box, cli):
    manual = skill("ship", "Ships", "disable-model-invocation: true\n")
    box.write({".claude/skills/pdf/SKILL.md": skill("pdf", "Reads PDFs")})
    box.write({".claude/skills/ship/SKILL.md": manual})
    found = context(cli)
    assert found["host"] == "claude"
    assert "- pdf: Reads PDFs" in found["text"]
    assert len(found["text"]) < found["used"] < found["budget"]
    pdf, ship = found["entries"]
    assert (box.short(pdf["path"]), pdf["state"]) == (".claude/skills/pdf/SKILL.md", "full")
    assert (ship["name"], ship["state"], ship["size"]) == ("ship", "hidden", 0)
    assert "disable-model-invocation" in ship["reason"]
    assert "Everything fits." in cli("context").out
    assert f"listing: full, {pdf['size']} characters." in cli("explain", "pdf").out
    assert budget_findings(box, cli) == {}


def test_the_flag_outranks_the_setting_which_outranks_the_agents_own(box, cli):
    box.write(skills(".claude/skills", 1) | {".claude/settings.json": f'{{"model": "{SMALL}"}}'})
    small = context(cli)
    box.write({".slash-lsp.toml": 'model = "claude-opus-5-6"'})
    assert (small["model"], context(cli)["model"]) == (SMALL, "claude-opus-5-6")
    assert context(cli, "--model", SMALL)["budget"] == small["budget"] < context(cli)["budget"]


def test_hiding_what_the_advice_names_makes_everything_fit(box, cli):
    box.write(skills(".claude/skills", 9))
    advice = " ".join(cli("context", "--model", SMALL).out.split()).partition("to fit")[2]
    *others, last = re.findall(r"job\d+", advice)
    for name in (*others, last):
        states = {each["state"] for each in context(cli, "--model", SMALL)["entries"]}
        assert "name-only" in states
        manual = skill(name, extra="disable-model-invocation: true\n")
        box.write({f".claude/skills/{name}/SKILL.md": manual})
    assert "Everything fits." in cli("context", "--model", SMALL).out


def test_a_project_gets_one_finding_on_its_largest_entry(box, cli):
    box.write(skills(".claude/skills", 100))
    box.write({".claude/skills/job050/SKILL.md": skill("job050", LONG * 2)})
    box.write({"~/.claude/skills/mine/SKILL.md": skill("mine", LONG * 3)})
    found = context(cli)
    lost = sum(each["state"] == "name-only" for each in found["entries"])
    ((path, message),) = budget_findings(box, cli).items()
    assert path == ".claude/skills/job050/SKILL.md"
    assert message.startswith(f"On {found['model']}, Claude Code lists {lost} of 101 skills with")
    assert box.marks(path) == [("listing-budget", "description")]


def test_a_project_that_loses_nothing_and_cannot_help_is_not_blamed(box, cli):
    box.write(skills("~/.claude/skills", 100) | {".claude/skills/a/SKILL.md": skill("a", "A")})
    assert [each["state"] for each in context(cli)["entries"] if each["name"] == "a"] == ["full"]
    assert list(budget_findings(box, cli)) == ["~/.claude/skills/job000/SKILL.md"]


def test_each_plugin_is_judged_alone_on_a_clean_install(box, cli):
    sources = [{"name": name, "source": f"./{name}"} for name in ("a", "b", "big")]
    marketplace = {"name": "shop", "owner": {"name": "Shop"}, "plugins": sources}
    box.write(plugin("a", 50) | plugin("b", 50) | plugin("big", 100))
    box.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
    box.write({"~/.claude/settings.json": f'{{"model": "{SMALL}"}}'})
    ((path, message),) = budget_findings(box, cli).items()
    assert path == "big/skills/job000/SKILL.md"
    assert message.startswith("With only `big` installed, on ")
    assert SMALL not in message
    assert re.search(r"big: .*100 name-only", cli("context", "--installed").out)


def test_loose_skills_are_picked_from_and_not_judged(box, cli):
    box.write(skills("skills", 100))
    assert budget_findings(box, cli) == {}


@pytest.mark.parametrize("name", [".slash-lsp.toml", ".claude/skills/job000/SKILL.md"])
def test_the_finding_can_be_ignored(box, cli, name):
    box.write(skills(".claude/skills", 100))
    comment = "# slash-lsp: ignore[listing-budget]\n"
    ignored = (
        '[ignore]\n"**" = ["listing-budget"]' if "toml" in name else skill("job000", LONG, comment)
    )
    box.write({name: ignored})
    assert cli("check", "--strict").status == 0


def test_with_several_agents_json_is_of_one_that_has_skills(box, cli):
    box.write({".claude/commands/.keep": ""} | skills(".gemini/skills", 1))
    run = cli("context", "--json")
    assert json.loads(run.out)["host"] == "gemini"
    assert "--host for the listing of claude" in run.err
    assert "Claude Code finds no skill here." in cli("context").out


def test_a_skill_whose_name_a_command_takes_is_still_the_models(box, cli):
    box.write({".opencode/commands/job000.md": "Mine"} | skills(".opencode/skills", 1))
    listed = json.loads(cli("list", "--all", "--json").out)["commands"]
    (own,) = (each for each in listed if (each["name"], each["kind"]) == ("job000", "skill"))
    assert (own["verdict"], own["callers"]) == ("shadowed", ["model"])
    assert [each["state"] for each in context(cli)["entries"]] == ["full"]


def test_a_description_cannot_control_the_terminal(box, cli):
    box.write({".pi/skills/a/SKILL.md": skill("a", '"x\\e[2Jy"')})
    assert "\x1b" not in cli("context").out


def said(cli, *flags):
    return " ".join(cli("context", *flags).out.split())


def test_a_marketplace_says_how_its_plugins_fare_alone(box, cli):
    sources = [{"name": name, "source": f"./{name}"} for name in ("a", "big")]
    marketplace = {"name": "shop", "owner": {"name": "Shop"}, "plugins": sources}
    box.write(plugin("a", 5) | plugin("big", 100))
    box.write({".claude-plugin/marketplace.json": json.dumps(marketplace)})
    assert "all 2 packages installed. Alone, each fits, except `big`." in said(cli, "--installed")


def test_no_skill_is_to_be_hidden_where_that_helps_no_other(box, cli):
    settings = {"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "1000"}}
    box.write(skills(".claude/skills", 2) | {".claude/settings.json": json.dumps(settings)})
    (message,) = budget_findings(box, cli).values()
    assert "raise the budget" in message
    more = re.search(r"raise that by ([\d,]+)", said(cli))[1].replace(",", "")
    settings["env"]["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = str(1000 + int(more))
    box.write({".claude/settings.json": json.dumps(settings)})
    assert "Everything fits." in said(cli)


def test_what_holds_for_every_skill_is_said_once(box, cli):
    box.write(skills(".codex/skills", 3))
    assert said(cli).count("Codex lists no descriptions") == 1


def test_settings_that_cannot_be_read_are_named(box, cli):
    box.write(skills(".claude/skills", 1) | {".claude/settings.json": '{"model": '})
    assert "settings.json" in cli("context").err


@pytest.mark.parametrize(
    ("host", "folder", "settings"),
    [
        ("codex", ".codex", {"~/.codex/config.toml": "features.omit_skill_descriptions = false"}),
        (
            "copilot",
            ".github",
            {".vscode/settings.json": '{"github.copilot.chat.skillTool.enabled": true}'},
        ),
    ],
)
def test_the_advice_holds_on_the_other_hosts_with_a_budget(box, cli, host, folder, settings):
    box.write(skills(f"{folder}/skills", 70) | settings)
    more = re.search(r"and (\d+) more", advice := said(cli, "--host", host).partition("to fit")[2])
    for number in range(len(re.findall(r"job\d+", advice)) + int(more[1] if more else 0)):
        box.path(f"{folder}/skills/job{number:03}/SKILL.md").unlink()
    assert "Everything fits." in said(cli, "--host", host)
