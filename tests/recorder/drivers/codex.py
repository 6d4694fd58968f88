"""Codex CLI, as `codex app-server`, the API behind its other front ends."""

import itertools
import json
import re
from collections import Counter
from functools import cached_property
from pathlib import Path

from slash_lsp.hosts.codex import PORTABLE_SCHEMA
from slash_lsp.hosts.codex.dialect import why_unmentionable
from tests.recorder.driver import ERROR, KEY, UNKNOWN, Driver, deadline
from tests.recorder.model import latest_texts, texts

_SKILL = re.compile(r"<skill>\n<name>.*?</name>\n<path>.*?</path>\n(.*)\n</skill>", re.DOTALL)
_ROLE = re.compile(r"^(.+): \{$", re.MULTILINE)
_OWN_ROLES = ("default", "explorer", "worker")
_LIST = re.compile(
    r"<skills_instructions>\n.*?^(### .*?)\n(?:### How to use|</skills_instructions>)",
    re.DOTALL | re.MULTILINE,
)
_OWN_SKILL = re.compile(r"\n- (?:imagegen|openai-docs|skill-creator|skill-installer): .*")
_MODELS = (
    "gpt-6.2-sol",
    "gpt-5.5",
    "gpt-6-luna",
    "gpt-daybreak-red-latest",
    "x/gpt-6.1-sol-y",
    "o",
)
_FOLDERS = tuple(
    f"{base}/{root}/skills"
    for base in ("home", "project", "project/app")
    for root in (".agents", ".codex")
)
_PLUGINS = ("kit@shop", "kit-b@shop", "zed@bazaar", "one@shop")
_SETTINGS = """\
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
    layouts_per_root = 25
    layout_words = ("plan", "kit", "HOME", "path", "source-command-ship", "readme")

    @classmethod
    def trial(cls, name, text, arguments):
        # Codex substitutes nothing. What varies is whether the line mentions the skill.
        line = arguments if "$NAME" in arguments else f"$NAME {arguments}"
        # The last letter keeps a digit after the mention from naming another trial.
        name = f"{name}q"
        return {f"project/.agents/skills/{name}/SKILL.md": text}, line.replace("NAME", name)

    @classmethod
    def skill_set(cls, skills, chance):
        files, switches, plugins = {}, [], set()
        places = chance.sample(_FOLDERS + _PLUGINS, chance.randint(1, 6))
        for skill in skills:
            folder = place = chance.choice(places)
            name, _, marketplace = place.partition("@")
            if marketplace:
                plugins.add(f'[plugins."{place}"]')
                plugin = f"home/.codex/plugins/cache/{marketplace}/{name}/1.0.0"
                files[f"{plugin}/.codex-plugin/plugin.json"] = json.dumps({"name": name})
                folder = f"{plugin}/skills"
            folder += chance.choice(("/", "/", "/", "/group/", "/é/")) + skill.name
            keys = ("disable-model-invocation: true", "metadata: {short-description: s}", "", "")
            files[f"{folder}/SKILL.md"] = skill.text(chance.choice(keys))
            if (roll := chance.random()) < 0.1:
                policy = f"policy:\n  allow_implicit_invocation: {json.dumps(roll < 0.03)}\n"
                files[f"{folder}/agents/openai.yaml"] = policy
            elif roll < 0.13:
                switches.append(f'path = "{{ROOT}}/{folder}/SKILL.md"')
            elif roll < 0.16:
                files[f"{chance.choice(_FOLDERS)}/twin-{skill.name}/SKILL.md"] = skill.text()
        if chance.random() < 0.1:
            switches.append('name = "imagegen"')
        own = (
            *_some_settings(chance, 1),
            '[projects."{ROOT}/project"]\ntrust_level = "trusted"',
            *sorted(plugins, reverse=True),
            *(f"[[skills.config]]\n{switch}\nenabled = false" for switch in switches),
        )
        files["home/.codex/config.toml"] = "\n".join(own)
        files["project/.codex/config.toml"] = "\n".join(_some_settings(chance, 0.2))
        context = {"model": chance.choice(_MODELS)} if chance.random() < 0.2 else {}
        return {"files": files, "cwd": "project/app", "context": context}

    @classmethod
    def layout(cls, items, chance):
        files, names, settings = {}, [], ['[projects."{ROOT}/project"]\ntrust_level = "trusted"']
        places = chance.sample(_FOLDERS, 3) + chance.sample((*_PLUGINS, "kit@bazaar"), 2)
        for item in items:
            folder = place = chance.choice(places)
            name, _, marketplace = place.partition("@")
            if marketplace:
                folder = f"home/.codex/plugins/cache/{marketplace}/{name}/1.0.0"
                if (table := f'[plugins."{place}"]') not in settings:
                    settings += (table, f"enabled = {json.dumps(chance.random() < 0.9)}")
                    files.update([_some_manifest(folder, name, chance)])
                folder += chance.choice(("/skills", "/skills", "/skills", "/more"))
            files[path := f"{folder}/{item.path()}/SKILL.md"] = item.text()
            own = item._replace(folders=()).names(":", name if marketplace else None)
            names += own
            if chance.random() < 0.15:
                rules = (f'path = "{{ROOT}}/{path}"', f'name = "{chance.choice(own)}"')
                state = json.dumps(chance.random() < 0.2)
                settings += ("[[skills.config]]", chance.choice(rules), f"enabled = {state}")
        if chance.random() < 0.1:
            settings.insert(0, f"project_root_markers = {chance.choice(([], ['.codex']))}")
        files["home/.codex/config.toml"] = "\n".join(settings)
        if chance.random() < 0.15:
            rule = f'[[skills.config]]\nname = "{chance.choice(names)}"\nenabled = false'
            files["project/.codex/config.toml"] = rule
        return {"files": files, "cwd": chance.choice(("project", "project/app"))}, names

    @classmethod
    def typed(cls, name):
        return f"${name}"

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
        """Leaves out the names that `$name` cannot call, as their expansions show."""
        (folder,) = self._call("skills/list", cwds=[str(self.box.project)], forceReload=True)[
            "data"
        ]
        skills = [one for one in folder["skills"] if one["enabled"] and one["scope"] != "system"]
        uses = Counter(skill["name"] for skill in skills)
        return {
            skill["name"]: skill["description"]
            for skill in skills
            if uses[skill["name"]] == 1 and not why_unmentionable(skill["name"])
        }

    def reload(self):
        self._call("config/batchWrite", edits=[], reloadUserConfig=True)
        vars(self).pop("_thread", None)

    def context(self, model):
        # No `used`: it counts the table of roots, so it depends on the length of the scratch path.
        self._thread = self._start_thread(model)
        self.expand("hello")
        messages = (one for one in self.model.requests[0]["input"] if "content" in one)
        lists = (_LIST.search(text) for one in messages for text in texts(one["content"]))
        return {"text": _OWN_SKILL.sub("", next((found[1] for found in lists if found), ""))}

    def subagents(self):
        self.expand("hello")
        roles = _ROLE.findall(json.dumps(self.model.requests[0]["tools"]).replace("\\n", "\n"))
        return [name for name in roles if name not in _OWN_ROLES]

    @cached_property
    def _thread(self):
        return self._start_thread("mock")

    def _start_thread(self, model):
        started = self._call("thread/start", cwd=str(self.box.project), model=model, ephemeral=True)
        return started["thread"]["id"]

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


def _some_manifest(folder, name, chance):
    """Return the path and text of a plugin's manifest."""
    values = {"name": chance.choices((name, "other", ""), (8, 1, 1))[0]}
    if chance.random() < 0.15:
        return f"{folder}/plugin.json", json.dumps(values | {"$schema": PORTABLE_SCHEMA})
    if chance.random() < 0.3:
        values["skills"] = chance.choice(("./more", "more", ["./more", "./skills"], "./skills/git"))
    agent = chance.choice(("codex", "codex", "claude", "cursor"))
    return f"{folder}/.{agent}-plugin/plugin.json", json.dumps(values)


def _some_settings(chance, likelihood):
    odds = {
        f'model = "{chance.choice(_MODELS)}"': 0.3,
        f"model_context_window = {chance.choice((9_000, 60_000, 128_000, 1_000_000))}": 0.25,
        f"skills.max_context_tokens = {chance.randint(1, chance.choice((200, 900, 20_000)))}": 0.35,
        f"features.omit_skill_descriptions = {json.dumps(chance.random() < 0.1)}": 0.6,
        "skills.bundled.enabled = false": 0.15,
        "skills.include_instructions = false": 0.02,
    }
    return [line for line, odd in odds.items() if chance.random() < odd * likelihood]


DRIVER = Codex
