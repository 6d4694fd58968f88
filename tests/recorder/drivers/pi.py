"""pi, in its RPC mode, with one process for all of a case's lines."""

import json
import re
from functools import cached_property
from pathlib import Path

from tests.recorder.driver import ERROR, KEY, TIMEOUT, UNKNOWN, Driver, deadline
from tests.recorder.model import texts, user_texts
from tests.recorder.tagged_listing import tagged_context

_SKILL_FOLDERS = (
    *("project/.pi/skills", "project/.pi/skills/team", "project/.agents/skills"),
    *("home/.pi/agent/skills", "home/.agents/skills", "project/.pi/more", "home/kit/skills"),
)
_KEYS = (*(f"disable-model-invocation: {v}" for v in ("true", "false", '"true"')), "hide: true")
_TOOLS = (["bash"], ["edit"], [], ["-read"], ["-bash"], ["-read", "-bash"], ["+read"], "read")
_ROOTS = ("project/.pi", "project/app/.pi", "home/.pi/agent", "home/kit", "project/pack")
_SHARED_ROOTS = ("project/.agents", "project/app/.agents", "home/.agents")
_BUNDLED = ("builtin:mcp", "builtin:llama.cpp", "builtin:*", "mcp", "*")


class Pi(Driver):
    package = "@earendil-works/pi-coding-agent"
    version = "1.11.0"
    companions = ("node@24",)  # pi does not start on Node 20.
    program = "pi"

    headers = ("", "", "---\ndescription: d\n---\n", "---\r\ndescription: d\r\n---", "---\n---\n")
    body_pieces = (
        *"${1:-d} ${2:-$1} ${0:-$} ${@:-d} ${ARGUMENTS:-} ${@:2} ${@:0} ${@:1:2} ${@:2:0}".split(),
        *("${1:-", "${@:", "${@}", "${1:2}", "${ARGUMENTS:2}", "${@:-1}", "}", "\r", "\ufeff"),
    )
    argument_pieces = (' "', " '", '" ', "' ", "\\'", " ''", "${1:-d}", "\ufeff", "\x85", "\r")
    batch = 250
    sets_per_root = layouts_per_root = 50
    layout_words = ("mcp", "llama", "model", "new", "skill:ship", "SKILL", "README")

    @classmethod
    def trial(cls, name, text, arguments):
        # Only this header has the description that a skill needs.
        if text.startswith("---\r\n"):
            return {f"project/.pi/skills/{name}/SKILL.md": text}, f"/skill:{name} {arguments}"
        return {f"project/.pi/prompts/{name}.md": text}, f"/{name} {arguments}"

    @classmethod
    def skill_set(cls, skills, chance):
        files, folders = {}, chance.sample(_SKILL_FOLDERS, chance.randint(1, 5))
        for skill in skills:
            for folder in chance.sample(folders, min(len(folders), chance.choice((1, 1, 1, 2)))):
                key = chance.choice(_KEYS) if chance.random() < 0.2 else ""
                files[f"{folder}/{skill.name}/SKILL.md"] = skill.text(key)
        user = {"packages": ["../../kit"]}
        project = {"skills": ["more", *(f"!{s.name}" for s in skills if chance.random() < 0.05)]}
        for settings in (user, project):
            if chance.random() < 0.12:
                settings["defaultTools"] = chance.choice(_TOOLS)
        files["home/.pi/agent/settings.json"] = json.dumps(user)
        return {"files": files | {"project/.pi/settings.json": json.dumps(project)}}

    @classmethod
    def layout(cls, items, chance):
        cwd = chance.choice(("project", "project", "project/app"))
        files, names = {}, []
        roots = [f"{cwd}/.pi", *chance.sample(_ROOTS, 3)]
        for item in items:
            root, is_skill = chance.choice(roots), chance.random() < 0.5
            folder = "more" if chance.random() < 0.15 else "skills" if is_skill else "prompts"
            root = chance.choice(_SHARED_ROOTS) if is_skill and chance.random() < 0.3 else root
            ending = "/SKILL.md" if is_skill and chance.random() < 0.8 else ".md"
            files[f"{root}/{folder}/{item.path()}{ending}"] = item.text()
            names += (f"skill:{name}" if is_skill else name for name in item.names("/"))
        paths = [re.search("(?:more|skills|prompts)/.*", path)[0] for path in files]
        # slash-lsp does not read what a project names among the user's own documents.
        for root, far in ((f"{cwd}/.pi", "~/kit/skills"), ("home/.pi/agent", "~/kit/more")):
            files[f"{root}/settings.json"] = json.dumps(_layout_settings(items, paths, far, chance))
        for root in ("home/kit", "project/pack"):
            # pi takes a package with none of its folders for an extension, and fails to start.
            if {p.split("/")[2] for p in files if p.startswith(f"{root}/")} == {"more"}:
                files[f"{root}/prompts/.keep"] = ""
            if chance.random() < 0.4:
                manifest = _some_entries(items, paths, chance, "more", "./prompts", "skills/*")
                files[f"{root}/package.json"] = json.dumps({"name": "kit", "pi": manifest})
        return {"cwd": cwd, "files": files}, names

    def configure(self):
        self.environment |= {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"}
        # Compiling is much of pi's start-up, so the cases share what Node compiles.
        self.environment["NODE_COMPILE_CACHE"] = str(self.installation / "compiled")
        provider = {
            "baseUrl": self.model.url + "/v1",
            "api": "openai-completions",
            "apiKey": KEY,
            "models": [{"id": "mock", "contextWindow": 100_000_000}],
        }
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / "models.json").write_text(json.dumps({"providers": {"mock": provider}}))

    def expand(self, line):
        self.model.requests.clear()
        reply = self._ask({"type": "prompt", "message": line})
        if not reply["success"]:
            return ERROR
        if reply["data"]["disposition"] == "handled":
            return {"output": None}
        self._await(lambda event: event["type"] == "agent_settled")
        # The conversation goes on, so this line's text follows the model's last reply.
        messages = self.model.requests[0]["messages"]
        replies = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
        text = "".join(user_texts(messages[replies[-1] if replies else 0 :]))
        return UNKNOWN if text == line else {"output": text}

    def listing(self):
        commands = self._ask({"type": "get_commands"})["data"]["commands"]
        return {one["name"]: one["description"] for one in commands if one["source"] != "extension"}

    def context(self, model):
        self.expand("hello")
        system = self.model.requests[0]["messages"][0]["content"]
        return tagged_context("".join(texts(system)), self.box.root)

    def reload(self):
        self._ask({"type": "new_session"})

    @property
    def _folder(self):
        moved = self.environment.get("PI_CODING_AGENT_DIR", "~/.pi/agent")
        return Path(moved.replace("~", str(self.box.home), 1))

    @cached_property
    def _process(self):
        # Trust the project, as its user would when asked, unless the case decides that itself.
        settings = self._folder / "settings.json"
        is_decided = (self._folder / "trust.json").exists() or (
            settings.exists() and b"defaultProjectTrust" in settings.read_bytes()
        )
        trust = () if is_decided else ("--approve",)
        is_first = not (self.installation / "compiled").exists()
        process = self.start("--mode", "rpc", "--no-session", "--model", "mock/mock", *trust)
        # Node saves what it compiled only if pi ends by itself, as it does when its input ends.
        if is_first:
            self.cleanup.callback(process.communicate, timeout=TIMEOUT)
        return process

    def _ask(self, command):
        print(json.dumps(command), file=self._process.stdin, flush=True)
        return self._await(lambda event: event["type"] == "response")

    def _await(self, is_wanted):
        with deadline(self._process):
            # A notice at start-up, such as that of a renamed folder, is not JSON.
            for line in self._process.stdout:
                if line.startswith("{") and is_wanted(event := json.loads(line)):
                    return event
        raise RuntimeError(f"pi ended: {(self.box.root / 'tmp/stderr').read_text()}")


def _layout_settings(items, paths, far, chance):
    settings = _some_entries(items, paths, chance, "more", "more", far, "prompts")
    settings["packages"] = [
        chance.choice((path, path, {"source": path} | _some_entries(items, paths, chance, "*")))
        for path in chance.sample(("~/kit", "{ROOT}/project/pack"), chance.randint(0, 2))
    ]
    if chance.random() < 0.4:
        settings["extensions"] = [chance.choice("-+!") + n for n in chance.choices(_BUNDLED, k=2)]
    if chance.random() < 0.05:
        settings["enableSkillCommands"] = False
    return settings


def _some_entries(items, paths, chance, *places):
    """Return lists of paths and patterns, as the settings and a manifest have them."""
    stem, path = chance.choice(items).stem, chance.choice(paths)
    entries = (*places, *places, f"!{stem}", f"!{stem}*", f"-{path}", f"+{path}", path, "!**/git/*")
    keys = (key for key in ("prompts", "skills") if chance.random() < 0.5)
    return {key: chance.sample(entries, chance.randint(0, 3)) for key in keys}


DRIVER = Pi
