"""Putting a conversion on disk, for the command line and the editor alike."""

from typing import NamedTuple

from slash_lsp.conversion.batch import convert, target_project
from slash_lsp.conversion.originals import originals_in
from slash_lsp.conversion.records import Conversion
from slash_lsp.edits.copies import Outdated, outdated, write_copies
from slash_lsp.edits.reach import Reach
from slash_lsp.hosts.base import Host
from slash_lsp.project.project import Project


class Delivery(NamedTuple):
    conversion: Conversion
    stale: list[Outdated]
    """The files that were missing or different."""


def deliver(
    conversion: Conversion, target: Project, reach: Reach, *, writes: bool, forces: bool = False
) -> Delivery:
    """Compare a conversion with the disk, and if it `writes`, write it. A failure is a refusal."""
    shorten = target.environment.shorten
    try:
        stale = outdated(conversion.copies, reach)
        changed = next((each.copy.path for each in stale if each.found is not None), None)
        if writes and changed and not forces:
            reason = (
                f"{shorten(changed)} exists, and differs. `slash-lsp convert --force` replaces it."
            )
            return Delivery(Conversion.refusal(conversion.entry, reason), [])
        if writes:
            write_copies(stale)
    except OSError as error:
        path = shorten(error.filename or conversion.target or "")
        reason = f"{path} cannot be written: {error.strerror}."
        return Delivery(Conversion.refusal(conversion.entry, reason), [])
    return Delivery(conversion, stale)


def convert_file(project: Project, key: str, host: Host) -> list[Conversion]:
    """Convert and write what one file defines, in the project that it belongs to."""
    project = project.holder_of(key)
    target, reach = target_project(project, host), Reach.of(project.environment, project.root)
    conversions = convert(list(originals_in(project, key)), target)
    return [deliver(each, target, reach, writes=True).conversion for each in conversions]
