"""`slash-lsp convert`."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence

from slash_lsp.base.lines import Lines
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.diffs import print_diff
from slash_lsp.cli.projects import open_project, report_failures, working_directory
from slash_lsp.cli.summary import counted
from slash_lsp.cli.targets import expanded, find_targets, located
from slash_lsp.cli.terminal import Piece, complain, write_json, write_lines
from slash_lsp.conversion.batch import convert, target_project
from slash_lsp.conversion.delivery import Delivery, deliver
from slash_lsp.conversion.originals import originals_in
from slash_lsp.conversion.records import Conversion, Original
from slash_lsp.conversion.selection import is_written_for, select, unless_private
from slash_lsp.edits.reach import Reach
from slash_lsp.hosts import get_host
from slash_lsp.hosts.base import Host
from slash_lsp.project.project import Project

_STYLES = {"exact": "green", "adapted": "yellow", "refused": "bold red"}
_MOST_PLACES = 3


def run(options: Namespace) -> int:
    if options.diff and options.json:
        raise UsageError("--diff and --json both need the standard output. Pass one.")
    host, cwd = get_host(options.to), working_directory(options)
    out = options.out and os.path.abspath(options.out)
    options.paths = [located(path, cwd) for given in options.paths for path in expanded(given)]
    project = _open(options)
    failures = report_failures(project.all_views)
    originals, refusals = _named(options, project) if options.paths else select(project, host)
    if not originals and not refusals:
        if options.json:
            write_json({"results": []})
        complain("there is no command or skill to convert. `slash-lsp list` shows what is found.")
        return 1
    reach = Reach.of(project.environment, project.root, [out] if out else [])
    if not out and reach.project == reach.home:
        raise UsageError("your home is no project. Go to one, or pass --out.")
    conversions = list(_converted(originals, project, host, out))
    if not options.paths:
        scan = Scan(project.environment, {}, {})
        conversions = [unless_private(each, scan) for each in conversions]
    writes = not (options.diff or options.check)
    deliveries = [
        deliver(each, project.environment, reach, writes=writes, forces=options.force)
        for each in (*conversions, *refusals)
    ]
    if options.json:
        results = [
            each.conversion.to_json() | {"outdated": [copy.path for copy, _ in each.stale]}
            for each in deliveries
        ]
        write_json({"results": results})
    else:
        _report(options, project, host, deliveries)
    is_refused = any(not each.conversion.target for each in deliveries)
    has_drifted = options.check and any(each.stale or each.has_leftovers for each in deliveries)
    return int(bool(is_refused or has_drifted or failures))


def _converted(
    originals: Sequence[Original], project: Project, host: Host, out: str | None
) -> Iterator[Conversion]:
    """Convert each for this project, or for the nested one that it belongs to."""
    groups: dict[str, tuple[Project, list[Original]]] = {}
    for each in originals:
        is_nested = not out and is_within(each.project.environment.cwd, project.environment.cwd)
        holder = each.project if is_nested else project
        groups.setdefault(holder.environment.cwd, (holder, []))[1].append(each)
    for holder, members in groups.values():
        yield from convert(members, target_project(holder, host, out))


def _open(options: Namespace) -> Project:
    """Scan the project. With `--from`, a named file that no agent reads counts as that host's."""
    project = open_project(options)
    read = {os.path.dirname(key) for key in project.checked_files(of_guests=True)}
    folders = (p if os.path.isdir(p) else os.path.dirname(p) for p in options.paths)
    unread = [f for f in folders if not any(is_within(k, file_key(f)) for k in read)]
    if options.host and unread:
        options.command_dirs = [*project.settings.command_dirs, *unread]
        return open_project(options)
    return project


def _named(options: Namespace, project: Project) -> tuple[list[Original], list[Conversion]]:
    targets = find_targets(options, project)
    originals = [each for target in targets for each in originals_in(target.project, target.key)]
    if options.host:  # A named folder may hold other agents' files too, such as the copies.
        named = set(map(file_key, options.paths))
        originals = [
            each
            for each in originals
            if is_written_for(each, options.host) or each.identity[0] in named
        ]
    known = {each.identity[0] for each in originals}
    reason = "No agent reads it as a command or skill. Pass --from with the one that it is for."
    if options.host:
        reason = f"{get_host(options.host).agent} does not read it as a command or skill."
    strays = (
        Entry(os.path.basename(path), Origin("file", "", None, ""), path)
        for path in options.paths
        if not os.path.isdir(path) and file_key(path) not in known
    )
    return originals, [Conversion.refusal(entry, reason) for entry in strays]


def _report(options: Namespace, project: Project, host: Host, found: Sequence[Delivery]) -> None:
    lines = [line for each in found for line in _described(options, project, each)]
    verdicts = Counter[str](each.conversion.verdict for each in found)
    counts = ", ".join(f"{verdicts[name]} {name}" for name in _STYLES if verdicts[name])
    files = counted(sum(len(each.stale) for each in found), "file")
    outcome = "missing or different" if options.check or options.diff else "written"
    agents = sorted({d.agent for each in found if (d := each.conversion.entry.dialect)})
    source = f"From {' and '.join(agents)} to" if agents else "To"
    lines.append([f"{source} {host.agent}: {counts}. {files} {outcome}."])
    write_lines(lines, sys.stderr if options.diff else None)
    for copy, before in (stale for each in found for stale in each.stale) if options.diff else ():
        cwd, key = file_key(project.environment.cwd), file_key(copy.path)
        print_diff(cwd, key, before, copy.content, is_executable=copy.is_executable)


def _described(options: Namespace, project: Project, delivery: Delivery) -> Iterator[list[Piece]]:
    conversion, shorten = delivery.conversion, project.environment.shorten
    entry, verdict = conversion.entry, conversion.verdict
    source = shorten(entry.path or "") + (f" ({entry.name})" if entry.span else "")
    line: list[Piece] = [(f"{verdict:<8}", _STYLES[verdict]), (source, "bold")]
    if conversion.target:
        line.append(f" -> {shorten(conversion.target)}" * bool(conversion.copies))
        line.append(f", typed {conversion.typed}")
    yield line
    for copy, found in delivery.stale if options.check else ():
        yield [
            (f"        {shorten(copy.path)} {'is missing' if found is None else 'differs'}.", "red")
        ]
    places: dict[str, list[str]] = {}
    text = Lines(entry.file.text if entry.file else "")
    for loss in conversion.losses:
        row, column = text.position(loss.span.start)
        places.setdefault(loss.message, []).append(f"{row + 1}:{column + 1}")
    for message, where in places.items():
        more = f" and {len(where) - _MOST_PLACES} more" * (len(where) > _MOST_PLACES)
        yield ["        ", (f"{', '.join(where[:_MOST_PLACES])}{more}: ", "dim"), message]
