"""Codex CLI, as `codex app-server`, the API behind its other front ends."""

import itertools
import json
import re
from functools import cached_property
from pathlib import Path

from tests.recorder.driver import ERROR, KEY, UNKNOWN, Driver, deadline
from tests.recorder.model import latest_texts

_SKILL = re.compile(r"<skill>\n<name>.*?</name>\n<path>.*?</path>\n(.*)\n</skill>", re.DOTALL)
_ROLE = re.compile(r"^(.+): \{$", re.MULTILINE)
_OWN_ROLES = ("default", "explorer", "worker")
_SETTINGS = """\
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
env_key = "MOCK_KEY"
base_url = "{url}/v1"
wire_api = "responses"
"""


class Codex(Driver):
    package = "@openai/codex"
    version = "0.177.3"
    program = "codex"

    headers = (
        "---\ndescription: d\n---\n",
        "---\r\ndescription: d\r\n---\r\n",
        "---\ndescription: d\n---",
    )
    argument_pieces = ("$NAME", "$NAME", "[$NAME]", "[$NAME](", "$PATH")

    @classmethod
    def trial(cls, name, text, arguments):
        # Codex substitutes nothing. What varies is whether the line mentions the skill.
        line = arguments if "$NAME" in arguments else f"$NAME {arguments}"
        # The last letter keeps a digit after the mention from naming another trial.
        name = f"{name}q"
        return {f"project/.agents/skills/{name}/SKILL.md": text}, line.replace("NAME", name)

    def configure(self):
        path = Path(self.environment.get("CODEX_HOME", self.box.home / ".codex")) / "config.toml"
        own = path.read_text() if path.exists() else ""
        top, _, tables = _SETTINGS.format(url=self.model.url).partition("\n\n")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{top}\n{own}\n{tables}")
        self.environment["MOCK_KEY"] = KEY
        self._numbers = itertools.count()

    def expand(self, line):
        self.model.requests.clear()
        self._call("turn/start", threadId=self._thread, input=[{"type": "text", "text": line}])
        self._wait(self._process, lambda message: message.get("method") == "turn/completed")
        if not self.model.requests:
            return ERROR
        blocks = latest_texts(self.model.requests[0]["input"])
        skills = [found[1] for found in map(_SKILL.fullmatch, blocks) if found]
        return {"output": "\n\n".join(skills)} if skills else UNKNOWN

    def listing(self):
        (folder,) = self._call("skills/list", cwds=[str(self.box.project)])["data"]
        return {
            skill["name"]: skill["description"]
            for skill in folder["skills"]
            if skill["enabled"] and skill["scope"] != "system"
        }

    def subagents(self):
        self.expand("hello")
        roles = _ROLE.findall(json.dumps(self.model.requests[0]["tools"]).replace("\\n", "\n"))
        return [name for name in roles if name not in _OWN_ROLES]

    @cached_property
    def _thread(self):
        return self._call("thread/start", cwd=str(self.box.project), ephemeral=True)["thread"]["id"]

    @cached_property
    def _process(self):
        process = self.start("app-server")
        self._ask(process, "initialize", {"clientInfo": {"name": "recorder", "version": "1"}})
        print(json.dumps({"method": "initialized"}), file=process.stdin, flush=True)
        return process

    def _call(self, method, **parameters):
        return self._ask(self._process, method, parameters)

    def _ask(self, process, method, parameters):
        number = next(self._numbers)
        request = {"id": number, "method": method, "params": parameters}
        print(json.dumps(request), file=process.stdin, flush=True)
        reply = self._wait(process, lambda message: message.get("id") == number)
        if "error" in reply:
            raise RuntimeError(f"Codex refused {method}: {reply['error']}")
        return reply["result"]

    def _wait(self, process, is_wanted):
        with deadline(process):
            for message in map(json.loads, process.stdout):
                if is_wanted(message):
                    return message
        raise RuntimeError("Codex ended without answering")


DRIVER = Codex
