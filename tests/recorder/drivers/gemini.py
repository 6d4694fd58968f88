"""Gemini CLI, as `gemini -p` in a folder that it trusts."""

import json
import os
import re
from functools import cached_property
from pathlib import Path

from tests.recorder.driver import ERROR, KEY, UNKNOWN, Driver, deadline
from tests.recorder.model import texts
from tests.recorder.tagged_listing import tagged_context

_LOOP = Path(__file__).with_name("gemini_loop.mjs")
_MOST_PLAIN_RUNS = 10
_BUILT_IN_SKILLS = "node_modules/@google/gemini-cli/bundle/builtin"
_SUBAGENT = re.compile(r"^- (\S+) -> ", re.MULTILINE)
_OWN_AGENTS = ("codebase_investigator", "cli_help", "generalist")
_EXTENSION = "home/.gemini/extensions/kit"
_SKILL_FOLDERS = (
    *(f"{level}/{root}/skills" for level in ("home", "project") for root in (".gemini", ".agents")),
    f"{_EXTENSION}/skills",
)
_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "advanced": {"autoConfigureMemory": False},
    "tools": {"useRipgrep": False},
}


class Gemini(Driver):
    package = "@google/gemini-cli"
    version = "0.72.0"
    program = "gemini"

    body_pieces = (*["{{args}}"] * 4, "{{ args }}", "{{", "}}", "\\{{args}}", "\ufeff", "\x85")
    argument_pieces = ("!{", "@{", "}", "$`", "\ufeff", "\x85", "\u2028", "\r")
    sets_per_root = layouts_per_root = 50
    layout_words = ("user.ship", "workspace.fix", "kit", "a b", "help", "exit")
    _is_reloading = False

    @classmethod
    def trial(cls, name, text, arguments):
        definition = f"prompt = {json.dumps(text, ensure_ascii=False)}\n"
        return {f"project/.gemini/commands/{name}.toml": definition}, f"/{name} {arguments}"

    @classmethod
    def is_comparable(cls, text, arguments):
        return "!{" not in text and "@{" not in text

    @classmethod
    def skill_set(cls, skills, chance):
        files = {f"{_EXTENSION}/gemini-extension.json": '{"name": "kit", "version": "1.0.0"}'}
        folders = chance.sample(_SKILL_FOLDERS, chance.randint(1, 5))
        for skill in skills:
            name = chance.choices((skill.name, f"N:{skill.name}", f"a {skill.name}"), (9, 1, 1))[0]
            for folder in chance.sample(folders, min(len(folders), chance.choice((1, 1, 1, 2)))):
                key = "disable-model-invocation: true" if chance.random() < 0.1 else ""
                files[f"{folder}/{skill.name}/SKILL.md"] = skill._replace(name=name).text(key)
        if chance.random() < 0.1:
            own = skills[0]._replace(name="skill-creator")
            files[f"{folders[0]}/creator/SKILL.md"] = own.text()
        names = ("skill-creator", *(skill.name.upper() for skill in skills))
        for level in ("home", "project"):
            disabled = [name for name in names if chance.random() < 0.05]
            files[f"{level}/.gemini/settings.json"] = json.dumps({"skills": {"disabled": disabled}})
        return {"files": files}

    @classmethod
    def layout(cls, items, chance):
        # Extensions are found only at the start, so every layout has the same ones.
        extensions = {f"home/.gemini/extensions/{n.upper()}": n for n in ("kit", "git", "off")}
        files = {
            f"{root}/gemini-extension.json": json.dumps({"name": name, "version": "1.0.0"})
            for root, name in extensions.items()
        }
        files["home/.gemini/extensions/extension-enablement.json"] = (
            '{"off": {"overrides": ["!/*"]}}'
        )
        roots, names = ["home/.gemini", "project/.gemini", *chance.sample([*extensions], 2)], []
        for item in items:
            root = chance.choice(roots)
            if chance.random() < 0.55:
                text = f'description = "About {item.mark}"\nprompt = "Do {item.mark}."\n'
                files[f"{root}/commands/{item.path()}.toml"] = text
                name = item._replace(key=None).names(":")[1]
                level = "user." if root.startswith("home") else "workspace."
                prefix = f"{extensions[root]}:" if root in extensions else level
                names += (name, prefix + name, f"{prefix}{name}1")
            else:
                root = (
                    root
                    if root in extensions
                    else root.replace("gemini", chance.choice(("gemini", "agents")))
                )
                files[f"{root}/skills/{item.path()}/SKILL.md"] = item.text()
        for level in ("home", "project"):
            skills = {"disabled": [item.stem for item in items if chance.random() < 0.08]}
            files[f"{level}/.gemini/settings.json"] = json.dumps({"skills": skills})
        # A built-in may end the process.
        return {"files": files}, [name for name in names if name not in ("help", "exit")]

    def configure(self):
        home = Path(self.environment.get("GEMINI_CLI_HOME", self.box.home))
        path = home / ".gemini/settings.json"
        own = json.loads(path.read_text()) if path.exists() else {}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(own | _SETTINGS))
        self.environment |= {
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "GEMINI_MODEL": "gemini-2.5-flash",
            # A folder's skills are listed in the order in which Node's threads find them.
            "UV_THREADPOOL_SIZE": "1",
        }

    def expand(self, line):
        self.run("-p", line)
        return _verdict(line, self.model.requests[0]) if self.model.requests else ERROR

    def expand_all(self, lines):
        """Play a few lines on the program as released, and more than that through the loop."""
        if self._is_reloading:
            self._tell(lines)
            return (
                [_verdict(*pair) for pair in zip(lines, self.model.requests, strict=True)]
                if lines
                else []
            )
        answers = []
        while len(rest := lines[len(answers) :]) > _MOST_PLAIN_RUNS:
            self._loop(rest)
            answers += map(_verdict, rest, self.model.requests)
            # A line that fails ends the process. A plain run of it shows how.
            answers += map(self.expand, rest[len(self.model.requests) :][:1])
        return answers + super().expand_all(rest)

    def listing(self):
        errors = self._tell([]) if self._is_reloading else self._loop([]).stderr
        if not (path := Path(self.environment["RECORDER_LISTING"])).exists():
            raise RuntimeError(f"Gemini CLI listed nothing: {errors}")
        built_in = {folder.name for folder in (self.installation / _BUILT_IN_SKILLS).iterdir()}
        return {
            command["name"]: _description(command)
            for command in json.loads(path.read_text("utf-8"))
            if command["name"] not in built_in
        }

    def context(self, model):
        self.expand_all(["hello"])
        return tagged_context(self._system_prompt(), self.box.root)

    def reload(self):
        self._is_reloading = True
        self._tell(None)

    def subagents(self):
        self.run("-p", "hello")
        names = _SUBAGENT.findall(self._system_prompt())
        return [name for name in names if name not in _OWN_AGENTS]

    def _system_prompt(self):
        return "".join(texts(self.model.requests[0]["systemInstruction"]["parts"]))

    @cached_property
    def _reloading(self):
        """The agent, and the pipe on which each byte makes it do what the file of lines says."""
        os.mkfifo(path := self.box.root / "tmp/reloads")
        pipe = self.cleanup.enter_context(os.fdopen(os.open(path, os.O_RDWR), "w"))
        self.environment["RECORDER_RELOADS"] = str(path)
        process = self.start("-p", "hello")
        process.stdin.close()
        return process, pipe

    def _tell(self, lines):
        self._write_lines(lines)
        self.model.requests.clear()
        process, pipe = self._reloading
        print(file=pipe, flush=True)
        with deadline(process):
            if not any("recorder: done" in line for line in process.stdout):
                raise RuntimeError(f"It ended: {(self.box.root / 'tmp/stderr').read_text()}")

    def _write_lines(self, lines):
        """Give the loop its work: lines to send, none for a listing, or None for a reload."""
        path = self.box.root / "tmp/lines.json"
        path.write_text(json.dumps(lines))
        self.environment |= {
            "NODE_OPTIONS": f"--import={_LOOP.as_uri()}",
            "RECORDER_LINES": str(path),
            "RECORDER_LISTING": str(path.with_name("listing.json")),
        }

    def _loop(self, lines):
        self._write_lines(lines)
        try:
            return self.run("-p", "unused")
        finally:
            del self.environment["NODE_OPTIONS"]


def _verdict(line, request):
    parts = texts(request["contents"][-1]["parts"])
    text = "".join(part for part in parts if not part.startswith("<session_context>"))
    return UNKNOWN if text == line else {"output": text}


def _description(command):
    """Return the description that the file gives, without what Gemini CLI adds or makes up."""
    text = command["description"].removeprefix(f"[{command.get('extensionName')}] ")
    return None if text.startswith(("Custom command from ", "Activate the ")) else text


DRIVER = Gemini
