"""What the recorder needs to know about a real agent."""

import importlib
import os
import pkgutil
import shutil
import signal
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.recorder import drivers

KEY = "made-up-key"
TIMEOUT = 180
UNKNOWN = {"unknown": True}
ERROR = {"error": True}


class Driver:
    """One agent in one case's scratch root. A subclass overrides what has a default here."""

    package = ""
    """Its name on npm."""
    version = ""
    """The release that the cases were recorded from."""
    companions = ()
    """Other npm packages that it needs, such as `bun@1.5.0`. Their programs are on its PATH."""
    program = ""
    unplayable = ()
    """The id of each case that the whole program cannot play, with the reason."""

    body_pieces = ()
    """What the generator puts in a body, beside the pieces that it uses for every host."""
    argument_pieces = ()
    headers = ("",)
    """The generator puts one of these before each body."""
    batch = 100
    """How many generated commands one scratch root holds."""
    sets_per_root = 1
    """How many sets of skills take turns in one root, for a driver that has `reload`."""
    layouts_per_root = 1
    """How many layouts take turns in one root, for a driver that has `reload`."""
    layout_words = ()
    """More names for the files of a generated layout, such as those of built-ins."""
    layout_listing = "listing"
    """The field that shows what a layout loads: `context`, for an agent that has no `listing`."""

    @classmethod
    def install(cls, folder, version):
        """Install a release into a folder. This alone runs with the network."""
        npm_install(folder, f"{cls.package}@{version}", *cls.companions)

    @classmethod
    def latest_version(cls):
        command = ["npm", "view", cls.package, "version"]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    @classmethod
    def trial(cls, name, text, arguments):
        """Return the files that define a generated command, and the line that runs it."""
        raise NotImplementedError

    @classmethod
    def is_comparable(cls, text, arguments):
        """Whether slash-lsp claims to predict a generated command. It runs no shell, for one."""
        return True

    @classmethod
    def skill_set(cls, skills, chance):
        """Return the `files` of a case that holds these skills, and any other field that varies."""
        raise NotImplementedError

    @classmethod
    def layout(cls, items, chance):
        """Place the `Item`s in folders, levels and plugins, and add settings.

        Return the case's `files` with any other field that varies, and the names to type.
        """
        raise NotImplementedError

    @classmethod
    def typed(cls, name):
        """Return the line that calls a name."""
        return f"/{name}"

    def __init__(self, installation, box, model):
        self.installation = installation
        self.box = box
        """A `Sandbox` that holds the case's files. `box.project` is the working folder."""
        self.model = model
        self.cleanup = ExitStack()
        self.programs = installation / "node_modules/.bin"
        node = Path(shutil.which("node")).parent
        # Built from nothing, so that no key or setting of the developer's reaches the agent.
        self.environment = {
            "HOME": str(box.home),
            "TMPDIR": str(box.root / "tmp"),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "PATH": f"{self.programs}:{node}:/usr/bin:/bin",
            **box.environment,
        }

    def configure(self):
        """Point the agent at `self.model`, through `self.environment` or its settings files."""
        raise NotImplementedError

    def expand(self, line):
        """Return `{"output": text}`, with the text that the model got, or `UNKNOWN` or `ERROR`."""
        raise NotImplementedError

    def expand_all(self, lines):
        return [self.expand(line) for line in lines]

    def listing(self):
        """Map each command that comes from a file to its description, or to None if not shown."""
        raise NotImplementedError

    def context(self, model):
        """Return the listing of skills in a request, as `text` less the agent's own entries.

        Add `used`, the size with them, where the agent has some. `model` is None for the default.
        """
        raise NotImplementedError

    def reload(self):
        """Tell an agent that stays running to read its files again."""
        raise NotImplementedError

    def subagents(self):
        """Return the name of each subagent that comes from a file."""
        raise NotImplementedError

    def run(self, *arguments):
        """Run the agent to its end. `self.model.requests` then holds what it sent."""
        self.model.requests.clear()
        return subprocess.run(
            [self.programs / self.program, *arguments],
            cwd=self.box.project,
            env=self.environment,
            timeout=TIMEOUT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    def start(self, *arguments):
        """Start the agent with pipes. It and its children are stopped when the case ends."""
        process = subprocess.Popen(
            [self.programs / self.program, *arguments],
            cwd=self.box.project,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.cleanup.enter_context((self.box.root / "tmp/stderr").open("a")),
            encoding="utf-8",
            start_new_session=True,
        )
        self.cleanup.enter_context(process)
        self.cleanup.callback(stop, process)
        return process


def npm_install(folder, *packages):
    options = ("--silent", "--no-save", "--no-package-lock", "--prefix", folder)
    subprocess.run(["npm", "install", *options, *packages], check=True)


def stop(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def deadline(process):
    """Stop a process that hangs, so that reading its output ends."""
    timer = threading.Timer(TIMEOUT, stop, [process])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def driver_names():
    return sorted(one.name.replace("_", "-") for one in pkgutil.iter_modules(drivers.__path__))


def find_driver(host):
    return importlib.import_module(f"{drivers.__name__}.{host.replace('-', '_')}").DRIVER
