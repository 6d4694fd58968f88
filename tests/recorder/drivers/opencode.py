"""OpenCode, as `opencode serve`, the API of its terminal UI. `opencode run` requotes arguments."""

import json
import re
from functools import cached_property
from itertools import count
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tests.recorder.driver import ERROR, KEY, TIMEOUT, UNKNOWN, Driver, deadline
from tests.recorder.model import texts, user_texts
from tests.recorder.tagged_listing import tagged_context

_BUILT_IN = ("init", "review", "customize-opencode")
_SKILL_FOLDERS = (
    *(f"project/{root}/skills" for root in (".opencode", ".claude", ".agents")),
    *(f"home/{root}/skills" for root in (".config/opencode", ".claude", ".agents")),
    "project/.opencode/skill/it's & co",
)
_NAME_STARTS = (*[""] * 12, "A", "Z", "_", "\u00e9", "e", "\u00c9", "a.", "a_", "\u044f", "1", "a:")
_GLOBS = ("*", "a*", "a-?", "*-1*", "deploy-*", "Z*", "x[19]*", "custom*")
_ACTIONS = ("deny", "deny", "allow", "ask")
_ROOTS = ("home/.config/opencode", "home/.opencode", "project/.opencode", "project/app/.opencode")
_OTHER_ROOTS = ("home/.claude", "home/.agents", "project/.claude", "project/app/.agents", "home/x")
_AS_IF_INSTALLED = {
    "node_modules/empty": "",
    "package-lock.json": '{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}',
}


class OpenCode(Driver):
    package = "opencode-ai"
    version = "1.19.5"
    program = "opencode"

    headers = ("", "---\ndescription: d\n---\n")
    body_pieces = ("$1st", "$1.50", "$00", "$4", "$ARGUMENTS", "\ufeff")
    argument_pieces = ("$`", "$0", "$<a>", "[Image 1]", "\ufeff")
    batch = 500
    sets_per_root = layouts_per_root = 50
    _reloads = count()

    @classmethod
    def trial(cls, name, text, arguments):
        return {f"project/.opencode/commands/{name}.md": text}, f"/{name} {arguments}"

    @classmethod
    def is_comparable(cls, text, arguments):
        # Inclusions are looked for after substitution, so their marks may come from either side.
        # `@.` attaches the project's folder.
        both = set(text + arguments)
        return not (both >= set("!`") or both >= set("@."))

    @classmethod
    def skill_set(cls, skills, chance):
        files = {}
        for skill in skills:
            named = skill._replace(name=chance.choice(_NAME_STARTS) + skill.name)
            text = named.text("disable-model-invocation: true" if chance.random() < 0.1 else "")
            if chance.random() < 0.1:
                odd = chance.choice(("", "description:\n", 'description: ""\n', "description: 4\n"))
                text = f"---\nname: {named.name}\n{odd}---\nDo it.\n"
            files[f"{chance.choice(_SKILL_FOLDERS)}/{skill.name}/SKILL.md"] = text
        if chance.random() < 0.2:
            files[f"project/.opencode/commands/{skills[0].name}.md"] = "A command."
        for path in ("home/.config/opencode/opencode.json", "project/opencode.json"):
            agents = {name: _permissions(chance, 0.15) for name in ("build", "plan")}
            default = {"default_agent": "plan"} if chance.random() < 0.1 else {}
            files[path] = json.dumps(_permissions(chance, 0.35) | {"agent": agents} | default)
        if rules := _permissions(chance, 0.1):
            header = "".join(f"{key}: {json.dumps(value)}\n" for key, value in rules.items())
            files["project/.opencode/agents/build.md"] = f"---\n{header}---\nBuild.\n"
        return {"files": files}

    @classmethod
    def layout(cls, items, chance):
        files, names, skills, claims = {}, [], set(), {}
        folders = (*_ROOTS, "project", "project/app")
        paths = [
            f"{f}/opencode.{chance.choice(('json', 'jsonc'))}" for f in chance.choices(folders, k=3)
        ]
        configs = {path: {} for path in paths}
        for item in items:
            names += item.names("/")
            root, plural, roll = (
                chance.choice(_ROOTS),
                chance.choice(("s", "s", "")),
                chance.random(),
            )
            if roll < 0.2:
                command = {"template": f"Do {item.mark}."}
                command |= {"description": f"About {item.mark}"} if roll < 0.1 else {}
                configs[chance.choice(paths)].setdefault("command", {})[item.path()] = command
            elif roll < 0.65:
                text = item.text() if roll < 0.55 else f"Do {item.mark}."
                # Under one root, a name that two files want may go to either.
                name = (roll < 0.55 and item.key) or item.path()
                if claims.setdefault((root, name), item) is item:
                    files[f"{root}/command{plural}/{item.path()}.md"] = text
            # Of two skills with one name, either may win.
            elif item.key not in skills:
                skills.add(item.key)
                root = chance.choice((root, *_OTHER_ROOTS))
                files[f"{root}/skill{plural}/{item.path()}/SKILL.md"] = item.text()
        for config in configs.values():
            config |= _permissions(chance, 0.1)
            if chance.random() < 0.3:
                config["skills"] = {"paths": chance.choice((["~/x"], ["../home/x/skills"], []))}
        files |= {path: json.dumps(config) for path, config in configs.items()}
        return {"files": files, "cwd": chance.choice(("project", "project/app"))}, names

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

    def context(self, model):
        self.model.requests.clear()
        session = self._call("/session", title="case")["id"]
        self._call(f"/session/{session}/message", parts=[{"type": "text", "text": "hello"}])
        return tagged_context("".join(texts(self.model.requests[0]["system"])), self.box.root)

    def reload(self):
        # Most of a reload would go to a doomed `npm install`, and to indexing files.
        self.environment["OPENCODE_DISABLE_FFF"] = "1"
        for folder in ("~/.config/opencode", "~/.opencode", "/project/.opencode", ".opencode"):
            self.box.write({f"{folder}/{name}": text for name, text in _AS_IF_INSTALLED.items()})
        # Only a change made through the API makes it read the user's configuration again.
        self._call("/global/config", "PATCH", username=f"user-{next(self._reloads)}")
        self._call("/global/dispose", "POST")
        vars(self).pop("_commands", None)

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

    def _call(self, path, method=None, **body):
        data = json.dumps(body).encode() if body else None
        request = Request(
            self._url + path, data, {"Content-Type": "application/json"}, method=method
        )
        with urlopen(request, timeout=TIMEOUT) as reply:
            return json.load(reply)


def _permissions(chance, likelihood):
    if chance.random() > likelihood:
        return {}
    action = chance.choice(_ACTIONS)
    rules = {glob: chance.choice(_ACTIONS) for glob in chance.sample(_GLOBS, chance.randint(1, 3))}
    forms = (*[{"skill": rules}] * 4, {"skill": action}, {"*": action, "sk*": rules}, action)
    if chance.random() < 0.15:
        return {"tools": {"skill": chance.random() < 0.5}}
    return {"permission": chance.choice(forms)}


DRIVER = OpenCode
