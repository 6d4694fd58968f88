"""Putting a conversion on disk, for the command line and the editor alike."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slash_lsp.catalog.scan import Environment, Scan
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.conversion.batch import convert, target_project
from slash_lsp.conversion.bundles import bundled_names
from slash_lsp.conversion.originals import originals_in
from slash_lsp.conversion.records import Conversion
from slash_lsp.edits.copies import Outdated, outdated, write_copies
from slash_lsp.edits.reach import Reach
from slash_lsp.hosts.base import Host
from slash_lsp.index.precedence import name_span
from slash_lsp.project.project import Project
from slash_lsp.prompts.drafts import Loss


class Delivery(NamedTuple):
    conversion: Conversion
    stale: Sequence[Outdated] = ()
    """The files that were missing or different."""
    has_leftovers: bool = False
    """Whether the copy differs in a way that writing does not mend. Its losses say how."""


def deliver(
    conversion: Conversion,
    environment: Environment,
    reach: Reach,
    *,
    writes: bool,
    forces: bool = False,
) -> Delivery:
    """Compare a conversion with the disk, and if it `writes`, write it. A failure is a refusal."""
    entry, shorten = conversion.entry, environment.shorten
    try:
        stale = outdated(conversion.copies, reach)
        changed = next((each.copy.path for each in stale if each.found is not None), None)
        if writes and changed and not forces:
            reason = (
                f"{shorten(changed)} exists, and differs. `slash-lsp convert --force` replaces it."
            )
            return Delivery(Conversion.refusal(entry, reason))
        left = [Loss(name_span(entry), said) for said in _leftovers(conversion, environment)]
        if writes:
            write_copies(stale)
    except OSError as error:
        path = shorten(error.filename or conversion.target or "")
        return Delivery(Conversion.refusal(entry, f"{path} cannot be written: {error.strerror}."))
    return Delivery(conversion._replace(losses=[*conversion.losses, *left]), stale, bool(left))


def _leftovers(conversion: Conversion, environment: Environment) -> Iterator[str]:
    """Yield what a person must mend in a skill's folder, since nothing there is deleted."""
    own, shorten = conversion.copies[-1].path if conversion.copies else "", environment.shorten
    if os.path.basename(own) != SKILL_FILE:
        return
    copies = {copy.path: copy for copy in conversion.copies}
    for name in bundled_names(Scan(environment, {}, {}), own):
        path = os.path.join(os.path.dirname(own), name)
        if path not in copies:
            yield f"{shorten(path)} does not come from the source. Delete it, or move it there."
        elif copies[path].is_executable and not os.access(path, os.X_OK):
            yield f"{shorten(path)} is not executable, and its source is. Run `chmod +x` on it."


def convert_file(project: Project, key: str, host: Host) -> list[Conversion]:
    """Convert and write what one file defines, in the project that it belongs to."""
    project = project.holder_of(key)
    environment, reach = project.environment, Reach.of(project.environment, project.root)
    conversions = convert(list(originals_in(project, key)), target_project(project, host))
    return [deliver(each, environment, reach, writes=True).conversion for each in conversions]
