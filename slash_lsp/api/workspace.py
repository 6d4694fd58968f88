"""`Workspace`: a directory's commands, as its hosts see them."""

import inspect
import os
from collections.abc import Callable

from slash_lsp.catalog.entries import Declaration, Entry, Kind, Origin
from slash_lsp.hosts import get_host
from slash_lsp.pipeline.records import Command, ExpandResult
from slash_lsp.pipeline.requests import ExpandRequest, Method, Mode
from slash_lsp.project import queries
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.hosts_for import addressable, hosts_for
from slash_lsp.project.project import Project, current_environment, scan_project
from slash_lsp.project.view import HostView

_Path = str | os.PathLike[str]


class Workspace:
    """A directory's commands, scanned on creation and again on `refresh` and `move`.

    `host` defaults to the project's `.slash-lsp.toml`, else to the agents in use there.
    Custom-command scripts run only with `trust_scripts`.
    """

    def __init__(
        self,
        cwd: _Path = ".",
        *,
        host: str | None = None,
        home: _Path | None = None,
        trust_scripts: bool = False,
    ) -> None:
        if not isinstance(trust_scripts, bool):
            raise TypeError(f"trust_scripts must be True or False, not {trust_scripts!r}.")
        self._overrides: dict[str, object] = {"trustScripts": trust_scripts}
        if host is not None:
            self._overrides["host"] = get_host(host).name
        self._home = home
        self._registered: dict[tuple[Kind, str], Entry] = {}
        self._project = self._scan(cwd, None)

    @property
    def cwd(self) -> str:
        return self._project.environment.cwd

    @property
    def host(self) -> str:
        """The host that is set, or else the first of those in use."""
        return self._views[0].host.name

    @property
    def _views(self) -> list[HostView]:
        return hosts_for(self._project)

    @property
    def warnings(self) -> list[str]:
        """Warnings about the files and folders that the last scan could not read."""
        return queries.warnings(self._views)

    def commands(self, *, include_inactive: bool = False) -> list[Command]:
        return queries.commands(self._views, include_inactive=include_inactive)

    def expand(
        self,
        text: str,
        *,
        interactive: bool = True,
        expand_prompt_templates: bool = True,
        streaming: bool = False,
        streaming_behavior: Mode | None = None,
        method: Method = "prompt",
    ) -> ExpandResult:
        """Run the pipeline, handlers included, and deliver nothing. A failure is a result."""
        options = (interactive, expand_prompt_templates, streaming, streaming_behavior, method)
        return queries.expand(self._views, ExpandRequest(text, *options).validated())

    def refresh(self) -> None:
        self._project = self._scan(self.cwd, self._project)

    def move(self, cwd: _Path) -> None:
        """Drop all caches and rediscover there, as the agent's `/move` does."""
        self._project = self._scan(os.path.join(self.cwd, cwd), None)

    def register_extension(
        self, name: str, handler: Callable[[str], object], *, description: str = ""
    ) -> None:
        """Register an extension command. `handler` gets the rest of the text; nothing is sent."""

        def run(arguments: str) -> object:
            result = handler(arguments)
            return result if inspect.iscoroutine(result) else None

        self._register("extension", name, handler, Declaration(description, handler=run))

    def register_custom(
        self, name: str, handler: Callable[[list[str]], str | None], *, description: str = ""
    ) -> None:
        """Register a custom command.

        `handler` gets the arguments, and returns the new message, or None to send nothing.
        """
        self._register("custom", name, handler, Declaration(description, handler=handler))

    def _register(self, kind: Kind, name: str, handler: object, declaration: Declaration) -> None:
        steps = (step for view in addressable(self._views) for step in view.host.route.steps)
        if not any(kind in step.kinds for step in steps):
            message = f"The host {self.host} has no {kind} commands. Pass a `host` that has."
            raise ValueError(message)
        if name.split() != [name] or name.startswith("/"):
            raise ValueError(f"A name is one word, without its slash: {name!r}.")
        require_plain_function(handler)
        origin = Origin(kind, "api", None, f"{kind} (registered)")
        self._registered[kind, name] = Entry(name, origin, declaration=declaration)
        self.refresh()

    def _scan(self, cwd: _Path, previous: Project | None) -> Project:
        if not os.path.isdir(cwd):
            raise NotADirectoryError(f"{os.fspath(cwd)}: there is no such directory.")
        plan = Plan(self._overrides, registered=tuple(self._registered.values()))
        return scan_project(current_environment(cwd, self._home), plan, previous=previous)


def require_plain_function(function: object) -> None:
    """Raise TypeError unless this is a plain function. A coroutine would never be awaited."""
    if not callable(function) or inspect.iscoroutinefunction(function):
        raise TypeError(f"{function!r} must be a plain function, not a coroutine function.")
