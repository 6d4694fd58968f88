"""What the editor plugins need to know about the hosts, so that they keep no lists of their own."""

from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.hosts import all_hosts
from slash_lsp.project.settings import SETTINGS_FILE


def describe_hosts() -> dict[str, object]:
    hosts = all_hosts()
    patterns = [host.patterns for host in hosts]
    files = (glob for each in patterns for glob in each.globs())
    prompt_files = (f"**/{glob}" for each in patterns for glob in each.prompt_files)
    roots = (root for each in patterns for root in each.roots)
    return {
        "hosts": [{"name": host.name, "agent": host.agent} for host in hosts],
        "files": list(dict.fromkeys((*files, f"**/{SKILL_FILE}", f"**/{SETTINGS_FILE}"))),
        "promptFiles": list(dict.fromkeys(prompt_files)),
        "projectMarkers": list(dict.fromkeys((*roots, SETTINGS_FILE))),
    }
