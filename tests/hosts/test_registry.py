import json

import pytest

from slash_lsp.hosts import all_hosts

A = ".loud/prompts/a.txt"


def found_by(cli, *arguments):
    run = cli("check", "--format", "json", *arguments)
    return run.status, [(d["code"], d["host"]) for d in json.loads(run.out)["diagnostics"]]


def test_a_new_host_is_listed_expanded_checked_and_detected(box, cli, toy_host):
    box.write({A: "psst"})
    assert "/a  via Loud  psst" in cli("list", "--host", "loud").out
    assert cli("expand", "--host", "loud", "/a").out == "PSST\n"
    assert found_by(cli, "--host", "loud") == (0, [("template-drops-text", "loud")])
    assert "the host loud" in cli("init").out


def test_a_new_hosts_files_are_known_in_nested_projects_and_to_the_plugins(box, cli, toy_host):
    box.write({f"web/{A}": "psst"})
    assert found_by(cli, "--host", "loud", f"web/{A}")[1] == [("template-drops-text", "loud")]
    described = json.loads(cli("--describe").out)
    assert {"name": "loud", "agent": "Loud"} in described["hosts"]
    assert "**/.loud/prompts/**/*.txt" in described["files"]
    assert "**/loud-*.txt" in described["promptFiles"]
    assert ".loud" in described["projectMarkers"]


@pytest.mark.parametrize(
    "name",
    ["fail-in-sources", ".loud/prompts/fail-in-load.txt", ".loud/prompts/fail-in-resolve.txt"],
)
def test_a_failed_discovery_is_an_error_and_keeps_the_other_commands(box, cli, toy_host, name):
    box.write({name: "", ".loud/prompts/z.txt": "fine"})
    assert found_by(cli, "--host", "loud") == (1, [("discovery-failed", "loud")])
    listing = cli("list", "--host", "loud")
    assert (listing.status, "/z" in listing.out, "RuntimeError" in listing.err) == (1, True, True)


@pytest.mark.parametrize("host", all_hosts(), ids=lambda host: host.name)
def test_a_host_reads_exactly_the_project_folders_that_it_declares(box, host):
    box.host = host.name
    origins = box.write({".git/HEAD": ""}).view().catalog.origins
    read = {box.short(origin.directory) for origin in origins if origin.level == "project"}
    assert read == {f"{folder.root}/{folder.name}" for folder in host.patterns.folders}


def test_also_check_covers_files_that_only_the_other_host_reads(box, cli):
    box.write(
        {
            ".slash-lsp.toml": 'host = "claude"\nalsoCheck = ["gemini", "opencode"]',
            ".gemini/commands/a.toml": "prompt = oops",
            "opencode.json": "{",
        }
    )
    assert found_by(cli) == (1, [("frontmatter-syntax", "gemini"), ("settings", "opencode")])
    assert found_by(cli, ".gemini") == (1, [("frontmatter-syntax", "gemini")])


@pytest.mark.usefixtures("xcsh_user")
def test_a_file_that_the_main_host_skips_is_still_checked_on_the_one_that_loads_it(box, cli):
    box.write(
        {".slash-lsp.toml": 'alsoCheck = ["claude"]', ".claude/commands/git/pr.md": "\n!`make`"}
    )
    assert found_by(cli)[1] == [("not-loaded", "xcsh"), ("shell-refused", "claude")]
