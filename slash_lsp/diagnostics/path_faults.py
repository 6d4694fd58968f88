"""What is wrong with one path, if its author meant it."""

import os
import posixpath
import re

from slash_lsp.diagnostics.misplaced_paths import installed_path, out_of_reach
from slash_lsp.diagnostics.missing_paths import missing_path
from slash_lsp.diagnostics.path_site import (
    PathFault,
    PathSite,
)
from slash_lsp.index.path_wording import is_made_up, is_scraped
from slash_lsp.index.paths import WrittenPath, locate

_MOST_ALIKE = 20
_CREDITS = r"(?:ATTRIBUTION|CREDIT|LICEN[CS]E|NOTICE|THIRD.PARTY)"


def fault_of(site: PathSite, written: WrittenPath) -> PathFault | None:
    if written.root == "home":
        fault = installed_path(site, written)
    elif target := locate(written, site.folders, site.disk):
        fault = out_of_reach(site, written, target.base, target.path)
    elif site.is_linked and site.has(os.path.dirname(site.text.path), written.path):
        return None
    else:
        fault = missing_path(site, written)
    if not fault or not _is_meant(site, written):
        return None
    # The next fetch would undo a fix. Only an author adds a path into `references`.
    is_authors = fault.meant or "references/" in written.path
    name = os.path.basename(site.text.path)
    if site.text.is_bundled and not is_authors and is_scraped(name, site.text.body.text):
        return None
    if site.text.is_bundled and written.form != "link" and re.match(_CREDITS, name):
        return None  # Its paths are those of the project that it credits.
    if site.is_fetched:
        fault = fault._replace(is_sure=False)
    if site.skill and site.text.path == os.path.join(site.skill, "README.md"):
        fault = fault._replace(is_sure=False)  # It tells people how to install the skill.
    # A file that the skill's own text names too is reported there, once.
    is_repeat = site.text.is_bundled and written.lead + written.path in site.text.purpose
    return None if is_repeat and not fault.meant else fault


def _is_meant(site: PathSite, written: WrittenPath) -> bool:
    wording = site.wording(written)
    if is_made_up(written.path) or not wording.is_instruction or wording.is_example:
        return False
    if written.form != "link" and (wording.may_be_absent or wording.is_label or wording.is_quoted):
        return False
    alike = site.by_name[posixpath.basename(written.path)][:_MOST_ALIKE]
    if any(each.path == written.path and site.wording(each).is_tested_for for each in alike):
        return False
    return not any(site.wording(each).is_output for each in alike)
