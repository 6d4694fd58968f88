"""OpenCode, as `opencode serve`, the API of its terminal UI. `opencode run` requotes arguments."""

import json
import re
from functools import cached_property
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tests.recorder.driver import ERROR, KEY, TIMEOUT, UNKNOWN, Driver, deadline
from tests.recorder.model import user_texts

_BUILT_IN = ("init", "review", "customize-opencode")


class OpenCode(Driver):
    package = "opencode-ai"
    version = "1.19.5"
    program = "opencode"

    headers = ("", "---\ndescription: d\n---\n")
    body_pieces = ("$1st", "$1.50", "$00", "$4", "$ARGUMENTS", "\ufeff")
    argument_pieces = ("$`", "$0", "$<a>", "[Image 1]", "\ufeff")
    batch = 500

    @classmethod
    def trial(cls, name, text, arguments):
        return {f"project/.opencode/commands/{name}.md": text}, f"/{name} {arguments}"

    @classmethod
    def is_comparable(cls, text, arguments):
        # Inclusions are looked for after substitution, so their marks may come from either side.
        # `@.` attaches the project's folder.
        both = set(text + arguments)
        return not (both >= set("!`") or both >= set("@."))

    def configure(self):
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": KEY}
        provider = {"npm": "@ai-sdk/anthropic", "models": {"m": {}}, "options": options}
        settings = {
            "model": "mock/m",
            "provider": {"mock": provider},
            "enabled_providers": ["mock"],
            "autoupdate": False,
            "share": "disabled",
            "snapshot": False,
        }
        self.environment |= {
            "OPENCODE_CONFIG_CONTENT": json.dumps(settings),
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",
        }

    def expand(self, line):
        # As in the terminal UI, the name ends at the first space of the first line.
        first, _, rest = line.partition("\n")
        name, _, arguments = first[1:].partition(" ")
        arguments += f"\n{rest}" if rest else ""
        self.model.requests.clear()
        try:
            if not line.startswith("/") or name not in self._commands:
                return UNKNOWN
            session = self._call("/session", title="case")["id"]
            self._call(f"/session/{session}/command", command=name, arguments=arguments)
        except HTTPError:
            return ERROR
        if not self.model.requests:
            return ERROR
        return {"output": "".join(user_texts(self.model.requests[0]["messages"]))}

    def listing(self):
        return {name: text for name, text in self._commands.items() if name not in _BUILT_IN}

    def subagents(self):
        return [one["name"] for one in self._call("/agent") if not one.get("native")]

    @cached_property
    def _commands(self):
        return {one["name"]: one.get("description") for one in self._call("/command")}

    @cached_property
    def _url(self):
        process = self.start("serve", "--hostname", "127.0.0.1", "--port", "0")
        with deadline(process):
            for line in process.stdout:
                if found := re.search(r"http://127\.0\.0\.1:\d+", line):
                    return found[0]
        raise RuntimeError("`opencode serve` did not start")

    def _call(self, path, **body):
        data = json.dumps(body).encode() if body else None
        request = Request(self._url + path, data, {"Content-Type": "application/json"})
        with urlopen(request, timeout=TIMEOUT) as reply:
            return json.load(reply)


DRIVER = OpenCode
