"""Gemini CLI's extensions. One loader reads them, whether installed or in their repository."""

import os
from collections.abc import Iterator

from slash_lsp.base.globs import matches_wildcards
from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.manifests import Manifest, Shape, matching
from slash_lsp.catalog.package import Package
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.gemini import AGENT, MANIFEST

_FAILS = f"{AGENT} skips this extension."
_REQUIRED: dict[str, Shape] = {
    "name": matching(r"[A-Za-z0-9-]+", "a name of letters, digits and hyphens"),
    "version": (bool, "a version, such as `1.0.0`"),
}


def read_extension(scan: Scan, directory: str, *, is_published: bool) -> Package | None:
    manifest = Manifest(scan, os.path.join(directory, MANIFEST), _FAILS, is_published=is_published)
    if not manifest.exists:
        return None
    if not manifest.failure:
        manifest.refuse_byte_order_mark()
        manifest.require(_REQUIRED)
    name = manifest.values.get("name")
    name = name if name and isinstance(name, str) else os.path.basename(directory)
    return Package(name, directory, manifest, manifest.failure)


def enabled_extensions(scan: Scan, root: str) -> Iterator[Package]:
    """Find the installed extensions that are on in the working directory."""
    enablement = read_config(scan, path := os.path.join(root, "extension-enablement.json"))
    here = "/" + scan.cwd.replace(os.sep, "/").strip("/") + "/"
    for child in scan.children(root):
        directory = os.path.join(root, child.name)
        record = read_config(scan, os.path.join(directory, ".gemini-extension-install.json"))
        if record.get("type") == "link" and isinstance(record.get("source"), str):
            directory = scan.absolute(record["source"])
        if extension := read_extension(scan, directory, is_published=False):
            rules = strings(table_at(enablement, extension.name).get("overrides"))
            scan.report_large_globs(path, rules)
            applying = [rule for rule in rules if matches_wildcards(here, _as_glob(rule))]
            if not applying or not applying[-1].startswith("!"):
                yield extension


def _as_glob(rule: str) -> str:
    return rule.removeprefix("!") + ("" if rule.endswith(("*", "/")) else "/")
