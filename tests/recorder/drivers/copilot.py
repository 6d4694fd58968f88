"""Copilot Chat in VS Code's agent mode, with a bring-your-own model. It needs Chromium."""

import atexit
import html
import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.recorder.driver import ERROR, UNKNOWN, Driver
from tests.recorder.model import texts
from tests.recorder.vscode_window import Window

_CHECKOUT = Path(__file__).resolve().parents[3]
_LONGEST_CHAT = 30_000
_EDIT_MODE = rb"(?:agent|mode):\W*edit\b"
_NODE = "node_modules/node/bin/node"
# Agent mode uses the first tag, and ask mode the second.
_USER_REQUEST = re.compile(r"(?ms)^<(userRequest|prompt)>\n(.*)\n</\1>")
_SKILLS = re.compile(r"(?ms)^<skills>\n.*?^(<skill>\n.*?)^</skills>")
_SKILL = re.compile(r"(?s)<skill>\n.*?<file>(.*?)</file>\n</skill>\n")
_NAMES_ONLY = re.compile(r"(?m)^(Additional skills [^:]*: )(.*?)(\.{3} and \d+ more)?\n\Z")
_SKILL_FOLDERS = (
    *(f"project/{root}/skills" for root in (".agents", ".github", ".claude")),
    *(f"home/{root}/skills" for root in (".agents", ".copilot", ".claude")),
)
_SKILL_KEYS = (
    *("disable-model-invocation: true", 'disable-model-invocation: "true"', "context: fork"),
    *("disable-model-invocation: True", "user-invocable: false", *[""] * 25),
)


class Copilot(Driver):
    package = "code-server"
    version = "4.139.1"

    headers = (
        *("", "", "---\ndescription: d\n---\n", "---\r\ndescription: d\r\n---\r\n", "---\n---\n"),
        *("---\ndescription: d\n", "--- \na: [b\n--- \n\n", "\ufeff---\nagent: agent\n---\n"),
    )
    body_pieces = (
        *"${input:a} ${selection} ${file} #file:a.md [a](a.md) #tool:read #tool:none ``".split(),
        *("#tool:read/readFile", " #tool:search/codebase ", "#TOOL:edit/createFile", "\n~~~\n"),
        *("[", "](", "\r", "---", "<b>", "&amp;"),
    )
    argument_pieces = ("a=b", "#file:a.md", "#none", "@none", "/g0", "${input:a}", "<b>")

    @classmethod
    def install(cls, folder, version):
        """Install it without scripts: the native modules that they build are not needed."""

        def npm(*arguments, cwd=folder):
            subprocess.run(["npm", *arguments, "--silent"], cwd=cwd, check=True)

        npm("install", "--no-save", "--no-package-lock", "--prefix", folder, "node@24")
        npm("pack", f"{cls.package}@{version}")
        subprocess.run(["tar", "xzf", f"{cls.package}-{version}.tgz"], cwd=folder, check=True)
        for part in (".", "lib/vscode", "lib/vscode/extensions"):
            npm("install", "--omit=dev", "--ignore-scripts", cwd=folder / "package" / part)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--editable", ".[editors]"]
        subprocess.run(pip, cwd=_CHECKOUT, check=True)

    @classmethod
    def trial(cls, name, text, arguments):
        is_skill = int(name[1:]) % 4 == 3
        path = f"skills/{name}/SKILL.md" if is_skill else f"prompts/{name}.prompt.md"
        return {f"project/.github/{path}": text}, f"/{name} {arguments}"

    @classmethod
    def skill_set(cls, skills, chance):
        files, folders = {}, chance.sample(_SKILL_FOLDERS, chance.randint(1, 4))
        # Long names fill the room that is left for names alone.
        ending = chance.choice(("", "-long" * 16))
        for skill in skills:
            name = skill.name + chance.choice((*[ending] * 30, "-troubleshoot", " & É"))
            for folder in chance.choices(folders, k=chance.choice((1, 1, 1, 2))):
                text = skill.text(chance.choice(_SKILL_KEYS))
                files[f"{folder}/{name}/SKILL.md"] = text if chance.random() < 0.97 else "Body."
        if chance.random() < 0.6:
            profile = chance.choice(("project/.vscode", "home/.config/Code/User"))
            settings = {"github.copilot.chat.skillTool.enabled": True}
            files[f"{profile}/settings.json"] = json.dumps(settings)
        return {"files": files}

    def configure(self):
        self._window = _window(self.installation)
        self._window.show(self.box.root, self.box.project.relative_to(self.box.root))
        # In a chat that has begun, entering or leaving edit mode waits for a click.
        files = (path for path in self.box.root.rglob("*.md") if path.is_file())
        self._may_edit = any(re.search(_EDIT_MODE, path.read_bytes()) for path in files)
        self._window.model.requests.clear()

    def expand(self, line):
        requests = self._window.model.requests
        # A new chat takes longer than a message, but a long one would be summarised.
        if self._may_edit or not requests or len(str(requests[-1])) > _LONGEST_CHAT:
            self._window.call("newChat")
        requests.clear()
        if failure := self._window.call("send", line):
            raise RuntimeError(f"Chat failed on {line!r}: {failure}")
        # Chat's own requests, as for a title, have no such tags.
        last = ("".join(texts(request["messages"][-1]["content"])) for request in requests)
        found = next(filter(None, map(_USER_REQUEST.search, last)), None)
        if not found:
            return ERROR
        if not found[2].startswith('<attachment id="prompt:'):
            return UNKNOWN
        return {"output": found[2].replace(str(self._window.root), str(self.box.root))}

    def listing(self):
        # The first of a name is the one that runs.
        commands = {one["name"]: one for one in reversed(self._window.call("commands"))}
        commands.pop("", None)  # It cannot be typed.
        return {
            name: command.get("description", "")
            for name, command in commands.items()
            if command["userInvocable"] and Path(command["path"]).is_relative_to(self._window.root)
        }

    def context(self, model):
        """Leave out the block's instructions. There is no `used`, since paths count in it."""
        self.expand("Hello")
        requests = self._window.model.requests
        sent = (text for one in requests for m in one["messages"] for text in texts(m["content"]))
        block = next(filter(None, map(_SKILLS.search, sent)), None)
        listed, root = block[1] if block else "", str(self._window.root)
        text = "".join(entry[0] for entry in _SKILL.finditer(listed) if entry[1].startswith(root))
        if rest := _NAMES_ONLY.search(listed):
            own = {path.parent.name for path in self.box.root.rglob("SKILL.md")}
            names = [name for name in rest[2].split(", ") if html.unescape(name) in own]
            text += f"{rest[1]}{', '.join(names)}{rest[3] or ''}\n" if names else ""
        text = text.replace(root, str(self.box.root))
        return {"text": f"<skills>\n{text}</skills>" if text else ""}


@cache
def _window(installation):
    window = Window(installation / _NODE, installation / "package")
    atexit.register(window.close)
    return window


DRIVER = Copilot
