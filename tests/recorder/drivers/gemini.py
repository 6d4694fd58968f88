"""Gemini CLI, as `gemini -p` in a folder that it trusts."""

import json
import re
from pathlib import Path

from tests.recorder.driver import ERROR, KEY, UNKNOWN, Driver
from tests.recorder.model import texts

_LOOP = Path(__file__).with_name("gemini_loop.mjs")
_MOST_PLAIN_RUNS = 10
_BUILT_IN_SKILLS = "node_modules/@google/gemini-cli/bundle/builtin"
_SUBAGENT = re.compile(r"^- (\S+) -> ", re.MULTILINE)
_OWN_AGENTS = ("codebase_investigator", "cli_help", "generalist")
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

    @classmethod
    def trial(cls, name, text, arguments):
        definition = f"prompt = {json.dumps(text, ensure_ascii=False)}\n"
        return {f"project/.gemini/commands/{name}.toml": definition}, f"/{name} {arguments}"

    @classmethod
    def is_comparable(cls, text, arguments):
        return "!{" not in text and "@{" not in text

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
        }

    def expand(self, line):
        self.run("-p", line)
        return _verdict(line, self.model.requests[0]) if self.model.requests else ERROR

    def expand_all(self, lines):
        """Play a few lines on the program as released, and more than that through the loop."""
        answers = []
        while len(rest := lines[len(answers) :]) > _MOST_PLAIN_RUNS:
            self._loop(rest)
            answers += map(_verdict, rest, self.model.requests)
            # A line that fails ends the process. A plain run of it shows how.
            answers += map(self.expand, rest[len(self.model.requests) :][:1])
        return answers + super().expand_all(rest)

    def listing(self):
        run = self._loop([])
        if not (path := Path(self.environment["RECORDER_LISTING"])).exists():
            raise RuntimeError(f"Gemini CLI listed nothing: {run.stderr}")
        built_in = {folder.name for folder in (self.installation / _BUILT_IN_SKILLS).iterdir()}
        return {
            command["name"]: _description(command)
            for command in json.loads(path.read_text("utf-8"))
            if command["name"] not in built_in
        }

    def subagents(self):
        self.run("-p", "hello")
        system = "".join(texts(self.model.requests[0]["systemInstruction"]["parts"]))
        return [name for name in _SUBAGENT.findall(system) if name not in _OWN_AGENTS]

    def _loop(self, lines):
        path = self.box.root / "tmp/lines.json"
        path.write_text(json.dumps(lines))
        self.environment |= {
            "NODE_OPTIONS": f"--import={_LOOP.as_uri()}",
            "RECORDER_LINES": str(path),
            "RECORDER_LISTING": str(path.with_name("listing.json")),
        }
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
