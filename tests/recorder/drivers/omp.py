"""oh-my-pi, as `omp --mode rpc` with one process for all of a case's lines."""

import json
import re
import subprocess
import uuid
from functools import cached_property, reduce
from operator import or_
from pathlib import Path

from tests.recorder.driver import ERROR, KEY, UNKNOWN, Driver, deadline, npm_install
from tests.recorder.model import texts, user_texts

_OPTIONS = ("--model", "mock/m", "--no-session", "--no-lsp", "--no-title")
_LONGEST_SESSION = 40
_OLDER_ADDON = "@oh-my-pi/pi-natives@18.2.3"
# What the pinned release imports and that addon lacks. None of it is used to make a prompt.
_NEWER_EXPORTS = """appleFmAvailability appleFmCancel appleFmGenerate renderMermaidAscii
    ShellFsFileType ShellFsMissing ShellFsOp ShellFsResolve TextPredictor"""
_TAGS = """{{arguments}} {{ARGUMENTS}} {{args.0}} {{args.[1]}} {{args.length}} {{{args}}} {{&args}}
    {{this}} {{x}} {{.Name}} {{~args~}} {{!}} {{!--c--}} {{else}} {{ }} {{>p}} {{@root.args}}"""
_CALLS = (
    *("{{arg 1}}", "{{arg '2'}}", "{{len args}}", '{{join args "\\n"}}', "{{lookup args 0}}"),
    *('{{default (arg 2) "d"}}', "{{add (len args) 1.5}}", "{{jsonStringify args}}", "{{a b}}"),
    *("{{escapeXml arguments}}", '{{pluralize (len args) "a" "b"}}', "{{! it's }}", "{{x k=1}}"),
    "{{#if args}}y{{else}}n{{/if}}",
    "\n  {{#if (arg 2)}}\n$2\n  {{else}}\nnone\n{{/if}}\n",
    "{{#each args}}{{@index}}={{this}}{{../args.0}}{{#unless @last}},{{/unless}}{{/each}}",
    "{{#if x}}a{{else if args}}b{{/if}}",
    "{{#if x}}a{{else if args}}b{{/if}}{{/if}}",
    "{{#args}}<{{.}}>{{/args}}{{^args}}none{{/args}}",
    "{{#with (arg 1)}}{{length}}{{0}}{{/with}}",
    '{{#list args prefix="- "}}{{this}}{{/list}}',
    '{{#table args headers="A|B"}}{{this}}{{/table}}',
    '{{#xml "t"}}$1{{/xml}}',
    '{{#codeblock lang="sh"}} $@ {{/codeblock}}',
    '{{#when (len args) ">" 1}}{{../arguments}}{{else}}few{{/when}}',
    '{{#has args "x"}}h{{/has}}{{#ifAny x args}}a{{/ifAny}}{{#ifAll x args}}b{{/ifAll}}',
)
_LINES = ("\n\n\n", "\n| a | b |\n", "\n|:--| - |\n", "\n<t>\n", "\n</t>\n", "\n- ", "\n~~~\n")
_SKILL_FOLDERS = (
    *("project/.{0}/skills", "home/.{0}/agent/skills", "home/.{0}/agent/managed-skills"),
    *("project/.claude/skills", "home/.claude/skills", "project/.agents/skills"),
    *("home/.agents/skills", "project/.codex/skills", "home/kit/skills", "home/custom"),
)
_SKILL_KEYS = (
    *("hide: true", "hide: 'true'", "disable-model-invocation: true", "enabled: false"),
    *("disableModelInvocation: true", "user-invocable: false", "when_to_use: Always"),
)
_SKILL_SETTINGS = (
    *({"skillful": False}, {"disabledExtensions": ["skill:a-0", "skill:b-1"]}),
    *({"skills": {"enableSkillCommands": False}}, {"skills": {"ignoredSkills": ["a*", "*1"]}}),
    *({"skills": {"includeSkills": ["*-?"]}}, {"skills": {"enablePiUser": False}}),
    *({"skills": {"enabled": False}}, {"disabledProviders": ["claude"]}),
)
_SYSTEM_PROMPTS = ("project/.{0}", "home/.{0}/agent", "project/.claude", "project/.agents")
_BREAKS = (". ", "! ", "? ", ".", "\n- ", "\n\n- ", "\n\n\n", "\n| a | b |\n", "\n```\n", "{{x}}")
_ROOTS = (
    *(f"project/.{name}" for name in ("{0}", "claude", "codex", "agents", "agent", "opencode")),
    *("project/app/.{0}", "project/app/.claude", "project/app/.agents", "home/.{0}/agent"),
    *("home/.claude", "home/.codex", "home/.agents", "home/.config/opencode"),
    *("home/kit", "home/git", "home/pack"),
)
_LAYOUT_SETTINGS = (
    *({"enabledProviders": [name]} for name in ("claude", "codex", "*", "*")),
    *({"disabledProviders": [name]} for name in ("claude", "agents", "native", "claude-plugins")),
    *({"commands": {f"enable{name}": False}} for name in ("ClaudeProject", "OpencodeProject")),
    {"commands": {"enableClaudeUser": True}},
    {"skills": {"customDirectories": ["~/.codex/skills"], "enableAgentsProject": False}},
    {"skills": {"ignoredSkills": ["s*", "own-*"]}},
    {"disabledExtensions": ["skill:ship", "slash-command:fix", "slash-command:kit:ship"]},
)
_GREETING = "Which skills are there?"


class Omp(Driver):
    package = "@oh-my-pi/pi-coding-agent"
    version = "18.3.4"
    companions = ("bun@1.5.0",)
    program = "omp"

    listing_pattern = r"(?ms)^<skills>$.*?^</skills>$"
    project_settings = "config.yml"
    layout_settings = _LAYOUT_SETTINGS

    batch = 250
    headers = ("", "---\ndescription: d\n---\n", "---\ndescription: a: b\nx: [\n---\n")
    body_pieces = (*_TAGS.split(), *_CALLS, *_LINES, "$@[2]", "$@[1:2]", "$@[0]", "<!--", "-->")
    argument_pieces = ("x", "$@", "$2", "{{arg 1}}", "\n\n\n", "| a |", "<!-- c -->")

    @classmethod
    def install(cls, folder, version):
        try:
            super().install(folder, version)
        except subprocess.CalledProcessError:
            print(f"npm cannot install all of omp {version}. Trying it with {_OLDER_ADDON}.")
            cls._install_bundle(folder, version)

    @classmethod
    def _install_bundle(cls, folder, version):
        """Do without omp's other packages, which a mirror may lack. Its program bundles them."""
        npm_install(folder, _OLDER_ADDON, "@babel/parser@7", *cls.companions)
        packed = ["npm", "pack", "--silent", f"{cls.package}@{version}"]
        archive = subprocess.check_output(packed, cwd=folder, text=True).strip()
        subprocess.run(["tar", "xzf", archive], cwd=folder, check=True)
        (folder / "node_modules/.bin/omp").symlink_to(folder / "package/dist/cli.js")
        with (folder / "node_modules/@oh-my-pi/pi-natives/native/index.js").open("a") as index:
            index.writelines(f"export const {name} = {{}};\n" for name in _NEWER_EXPORTS.split())

    @classmethod
    def trial(cls, name, text, arguments):
        return {f"project/.{cls.program}/commands/{name}.md": text}, f"/{name} {arguments}"

    @classmethod
    def skill_set(cls, skills, chance):
        folders, files = chance.sample(_SKILL_FOLDERS, chance.randint(1, 4)), {}
        for skill in skills:
            key = chance.choice(_SKILL_KEYS) if chance.random() < 0.15 else None
            path = f"{chance.choice(folders).format(cls.program)}/{skill.name}/SKILL.md"
            files[path] = _varied(skill, chance, may_rename="managed" not in path).text(key)
        settings = dict(chance.choice(_SKILL_SETTINGS)) if chance.random() < 0.3 else {}
        settings["skills"] = settings.get("skills", {}) | {"customDirectories": ["~/custom"]}
        settings["enabledProviders"] = chance.choice(([], ["claude"]))
        files[f"home/.{cls.program}/agent/config.yml"] = json.dumps(settings)
        plugins = {"kit@m": [{"scope": "user", "installPath": "{ROOT}/home/kit", "version": "1"}]}
        registry = json.dumps({"version": 2, "plugins": plugins})
        files[f"home/.{cls.program}/plugins/installed_plugins.json"] = registry
        if chance.random() < 0.2:
            files[f"{chance.choice(_SYSTEM_PROMPTS).format(cls.program)}/SYSTEM.md"] = "Be brief."
        return {"files": files}

    @classmethod
    def layout(cls, items, chance):
        roots, files, names = chance.sample(_ROOTS, chance.randint(2, 5)), {}, []
        own = f".{cls.program}"
        for item in items:
            root = chance.choice(roots).format(cls.program)
            plugin = root[5:] if root in ("home/kit", "home/git") else None
            if chance.random() < 0.55:
                files[f"{root}/commands/{item.path()}.md"] = item.text()
                names += item.names(":", plugin)
            else:
                files[f"{root}/skills/{item.path()}/SKILL.md"] = item.text()
                names += (f"skill:{name}" for name in item._replace(folders=()).names(":", plugin))
        project = chance.choice(("project", "project/app"))
        for path in (f"home/{own}/agent/config.yml", f"{project}/{own}/{cls.project_settings}"):
            some = chance.sample(cls.layout_settings, chance.choice((0, 1, 2)))
            settings = {"extensions": ["~/pack"]} if chance.random() < 0.6 else {}
            files[path] = json.dumps(reduce(or_, some, settings))
        plugins = {
            f"{name}@m": [{"scope": "user", "installPath": f"{{ROOT}}/home/{name}", "version": "1"}]
            for name in chance.sample(("kit", "git"), 2)
        }
        registry = f"home/{chance.choice((own, own, '.claude'))}/plugins/installed_plugins.json"
        files[registry] = json.dumps({"version": 2, "plugins": plugins})
        return {"files": files, "cwd": chance.choice(("project", "project/app"))}, names

    def configure(self):
        # Transpiling is much of the start-up, so the cases share what Bun transpiles.
        self.environment["BUN_RUNTIME_TRANSPILER_CACHE_PATH"] = str(self.installation / "compiled")
        root = self.box.home / self.environment.get("PI_CONFIG_DIR", f".{self.program}")
        folder = Path(self.environment.get("PI_CODING_AGENT_DIR", root / "agent"))
        provider = {
            "baseUrl": f"{self.model.url}/v1",
            "api": "openai-completions",
            "apiKey": KEY,
            "models": [{"id": "m", "contextWindow": 100_000_000}],
        }
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "models.yml").write_text(json.dumps({"providers": {"mock": provider}}))

    def expand(self, line):
        self.model.requests.clear()
        own = uuid.uuid4().hex
        for event in self._send({"type": "prompt", "id": own, "message": line}):
            # The last word on an earlier line may come only now.
            if event.get("id", own) != own:
                continue
            if event.get("success") is False:
                return ERROR
            if event.get("data", event).get("agentInvoked") is False:
                return {"output": None}
            if event["type"] == "agent_end":
                break
        messages = self.model.requests[0]["messages"]
        if len(messages) > _LONGEST_SESSION:
            self._ask("new_session")
        # After the model's last reply comes this line, and then any file that it mentions.
        start = max(at for at, message in enumerate(messages) if message["role"] != "user") + 1
        blocks = user_texts(messages[start : start + 1])
        text = "".join(block for block in blocks if not block.startswith("<system-reminder>"))
        return UNKNOWN if text == line else {"output": text}

    def listing(self):
        """Leaves out prompt templates, which omp lists only in its terminal interface."""
        listed = self._ask("get_available_commands")["commands"]
        return {
            command["name"]: _own_description(command)
            for command in listed
            if command["source"] in ("file", "skill") and not _is_bundled(command)
        }

    def context(self, model):
        for event in self._send({"type": "prompt", "message": _GREETING}, self._reading_process):
            if event["type"] == "agent_end":
                break
        # Other requests ask for a summary of a description.
        sent = (request["messages"] for request in self.model.requests)
        messages = next(one for one in sent if _GREETING in user_texts(one))
        listed = re.search(self.listing_pattern, "\n".join(texts(messages[0]["content"])))
        return {"text": listed[0] if listed else ""}

    @cached_property
    def _process(self):
        return self.start("--mode", "rpc", "--no-tools", *_OPTIONS)

    @cached_property
    def _reading_process(self):
        """A process whose model can read files. Skills are listed to no other."""
        return self.start("--mode", "rpc", "--tools", "read", *_OPTIONS)

    def _ask(self, kind):
        replies = (event for event in self._send({"type": kind}) if event.get("command") == kind)
        return next(replies).get("data")

    def _send(self, message, process=None):
        process = process or self._process
        print(json.dumps(message), file=process.stdin, flush=True)
        with deadline(process):
            yield from map(json.loads, process.stdout)
        raise RuntimeError(f"{self.program} ended: {(self.box.root / 'tmp/stderr').read_text()}")


def _varied(skill, chance, *, may_rename):
    """Return a skill with what the cut, the tidying and the order turn on."""
    name, text = skill
    for _ in range(chance.randint(0, 2)):
        at = chance.randint(0, min(len(text), 110))
        text = text[:at] + chance.choice(_BREAKS) + text[at:]
    text = chance.choices((text, "".join(text.split()), f"{text}\n", ""), (20, 3, 3, 1))[0]
    names = (name, name.upper(), f"_{name}", f"É{name}", f"𠮷{name}", f"ｚ{name}")  # noqa: RUF001
    name = chance.choice(names) if may_rename and chance.random() < 0.2 else name
    return skill._replace(name=name, description=text)


def _own_description(command):
    stand_in = f"Run {command['name'].removeprefix('skill:')} skill"
    return None if command["description"] == stand_in else command["description"]


def _is_bundled(command):
    return command["name"] == "init" and "AGENTS.md" in command["description"]


DRIVER = Omp
