"""Notices changes to what a scan looked at. Neovim and Helix on Linux report none themselves.

Each listed directory is watched on its own, never recursively. Paths outside them, and paths
that do not exist yet, are polled.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from slash_lsp.catalog.scan import Signature, is_within, signature
from slash_lsp.project.project import Project
from slash_lsp.server.backend import Batch, Watch

_TICK_SECONDS = 0.2
_RESCAN_TICKS = 5
_POLLED_PER_TICK = 15
_NEAR_DEPTH = 3
_MOST_NEAR = 75


class Changes(NamedTuple):
    """The complete set of changed files, when the watcher knows it."""

    keys: set[str]
    alter_listings: bool
    """Whether a file was added or removed."""


class _Plan(NamedTuple):
    project: Project
    watched: frozenset[str]
    queues: tuple[deque[tuple[str, Signature]], ...]
    """Paths that are polled in turns, a few from each queue at each tick.

    The settings and command folders have a queue of their own, so that the parts of plugins and
    the paths that links lead through, of which there may be thousands, cannot hold them up.
    """


class Watcher:
    def __init__(
        self,
        watch: Watch,
        on_change: Callable[[Changes | None], None],
        on_fallback: Callable[[str], None],
        is_idle: Callable[[], bool],
    ) -> None:
        """Create a watcher.

        `on_change` gets None if anything may have changed. `on_fallback` gets a message for the
        user.
        """
        self._watch_directories = watch
        self._on_change = on_change
        self._on_fallback = on_fallback
        self._is_idle = is_idle
        self._project: Project | None = None
        self._plan: _Plan | None = None
        self._is_polling = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def follow(self, project: Project) -> None:
        is_first = self._project is None
        self._project = project
        if is_first:
            self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def join(self) -> None:
        if self._thread.is_alive():
            self._thread.join(timeout=2)

    def _run(self) -> None:
        # The short wait lets the first requests go ahead of importing watchfiles.
        while not self._stop.wait(_TICK_SECONDS / 4):
            try:
                self._watch()
            except FileNotFoundError:
                self._on_change(None)
                self._stop.wait(_TICK_SECONDS)
            except (OSError, RuntimeError, ValueError) as error:
                # An event for a name that is not UTF-8 ends a watch, but a new one will work.
                if "Unable to decode path" not in str(error):
                    self._is_polling = True
                    self._on_fallback(_fallback_message(error))

    def _watch(self) -> None:
        """Watch for changes, until the watch has to be set up again."""
        watched = self._current_plan().watched
        idle_ticks = 0
        for count, batch in enumerate(self._batches(watched)):
            # Asked first: if no scan is under way now, the plan below is the latest.
            is_idle = self._is_idle()
            plan = self._current_plan()
            was_replaced = self._poll(plan)
            changes = _changes(plan, batch, is_current=is_idle)
            idle_ticks = idle_ticks + 1 if is_idle else 0
            # The first batch shows that the watch is live, so a scan now misses nothing.
            is_due = count == 0 or (
                self._is_polling and idle_ticks % _RESCAN_TICKS == _RESCAN_TICKS - 1
            )
            attached = list(plan.project.footprint.attached.items())
            is_due = is_due or any(os.path.exists(path) != was for path, was in attached)
            consulted = list(plan.project.footprint.consulted.items())
            is_due = is_due or any(signature(path) != was for path, was in consulted)
            if is_due or was_replaced or changes is None:
                self._on_change(None)
            elif changes.keys:
                self._on_change(changes)
            if was_replaced or plan.watched != watched or any(path in watched for _, path in batch):
                return

    def _batches(self, directories: frozenset[str]) -> Iterator[Batch]:
        if self._is_polling or not directories:
            while not self._stop.wait(_TICK_SECONDS):
                yield set()
        else:
            yield from self._watch_directories(directories, _TICK_SECONDS, self._stop)

    def _current_plan(self) -> _Plan:
        project = self._project
        assert project
        if not self._plan or self._plan.project.footprint is not project.footprint:
            self._plan = _plan_for(project)
        return self._plan

    def _poll(self, plan: _Plan) -> bool:
        has_changed = False
        for queue in plan.queues:
            for _ in range(min(_POLLED_PER_TICK, len(queue))):
                path, was = queue.popleft()
                queue.append((path, now := signature(path)))
                has_changed |= now != was
        return has_changed


def _fallback_message(error: Exception) -> str:
    cause = str(error).partition(". about [")[0]  # What follows is watchfiles' own debugging.
    message = (
        f"slash-lsp cannot watch the command folders ({cause}), so it polls them every second."
    )
    if "limit" in cause or "Too many" in cause:
        message += (
            " On Linux, raising fs.inotify.max_user_watches and max_user_instances fixes this."
        )
    return message


def _plan_for(project: Project) -> _Plan:
    listed = frozenset(project.footprint.directories)
    # A linked command file changes where it really is.
    targets = {
        key.rpartition(os.sep)[0] for key in project.files if key not in project.config_files
    }
    watched = listed | {
        directory for directory in targets - listed if os.access(directory, os.R_OK)
    }
    probes = [
        (path, was)
        for path, was in project.footprint.probes.items()
        if os.path.dirname(path) not in listed or os.path.islink(path)
    ]
    polled: dict[str, Signature] = {_first_missing(p): None for p, was in probes if was is None}
    polled |= {path: was for path, was in probes if was is not None}
    cwd, home, *_ = project.environment
    near, far = deque[tuple[str, Signature]](), deque(project.footprint.routes.items())
    for path, was in polled.items():
        depths = [path[len(top) :].count(os.sep) for top in (cwd, home) if is_within(path, top)]
        is_near = min(depths, default=0) <= _NEAR_DEPTH and len(near) < _MOST_NEAR
        (near if is_near else far).append((path, was))
    return _Plan(project, watched, (near, far))


def _first_missing(path: str) -> str:
    """Return the outermost missing folder above a missing path. One look there serves many."""
    while (parent := os.path.dirname(path)) != path and not os.path.lexists(parent):
        path = parent
    return path


def _changes(plan: _Plan, batch: Batch, *, is_current: bool) -> Changes | None:
    """Return the changes in a batch; None if a full scan is needed.

    Unless the plan `is_current`, a scan under way may have read a file that it lacks.
    """
    listed, files = plan.project.footprint.directories, plan.project.files
    edited, added_or_removed = set(), set()
    for is_edit, path in batch:
        is_listed = os.path.dirname(path) in listed
        if path in plan.watched or (is_listed and os.path.isdir(path)):
            return None
        if path in files and os.path.isfile(path) and not os.path.islink(path):
            edited.add(path)
        elif path in files or (is_listed and not is_edit):
            added_or_removed.add(path)
        elif not is_current:
            edited.add(path)
    return Changes(edited | added_or_removed, bool(added_or_removed))
