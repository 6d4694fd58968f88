"""Claude Code, as `claude -p` with one process for all of a case's lines."""

import json
import re
from functools import cached_property

from slash_lsp.hosts.claude.listing import width
from tests.recorder.driver import ERROR, KEY, UNKNOWN, Driver, deadline
from tests.recorder.model import latest_texts, texts

_STREAMS = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
_RAN = {"output": None}
"""A built-in took the line."""
_BUILT_IN = ("claude", "Explore", "general-purpose", "Plan", "statusline-setup")
_SOURCE = r" \((?:user|project|dynamic workflow)\)\Z|\A\([\w-]+\) "
_HEADING = "The following skills are available for use with the Skill tool:\n\n"
_BUNDLED = """dataviz update-config keybindings-help code-review simplify fewer-permission-prompts
    loop claude-api workflow-authoring run plugin-authoring init security-review""".split()
_MODELS = """default sonnet opus haiku fable opusplan sonnet[1m] claude-sonnet-4-5 claude-opus-4-6
    claude-haiku-4-5-20251001 claude-sonnet-4-6[1m] claude-opus-4-7 claude-opus-4-1 other""".split()
_PLUGINS = ("kit", "abc")
_ROOTS = ("home/.claude", "project/.claude", *(f"home/shop/{name}" for name in _PLUGINS))
_USER_SETTINGS = "home/.claude/settings.json"
_STATES = ("on", "off", "name-only", "user-invocable-only")
_KEYS = (
    "disable-model-invocation: true",
    "user-invocable: false",
    "paths: '*.py'",
    "when_to_use: When <asked> to",
    "argument-hint: '[x]'",
)
_SETTINGS = {
    "model": _MODELS,
    "skillListingBudgetFraction": (0.003, 0.0125, 0.02, 0.1),
    "skillListingMaxDescChars": (40, 250, 1000, 3000),
    "disableBundledSkills": (True, False),
    "disableWorkflows": (True, False),
}
_VARIABLES = {
    "ANTHROPIC_MODEL": _MODELS,
    "ANTHROPIC_DEFAULT_SONNET_MODEL": ("claude-sonnet-4-5",),
    "ANTHROPIC_DEFAULT_OPUS_MODEL": ("claude-opus-4-5",),
    "SLASH_COMMAND_TOOL_CHAR_BUDGET": ("100", "7000", "12001"),
    "CLAUDE_CODE_DISABLE_1M_CONTEXT": ("1",),
}
_ODD_SETTINGS = (
    {"cleanupPeriodDays": "ten"},
    {"cleanupPeriodDays": 10},
    {"verbose": "yes"},
    {"madeUp": 1},
    {"env": {"A": 1}},
    {"permissions": {"allow": "Bash"}},
    {"permissions": {"allow": [5]}},
    {"effortLevel": "most"},
    {"disableBundledSkills": True},
    {"disableWorkflows": True},
    {"hooks": {"PreToolUse": [{"matcher": "Bash"}]}},
    {"hooks": {"Stop": [{"matcher": "Bash"}]}},
    {"statusLine": {"type": "command"}},
)


class Claude(Driver):
    package = "@anthropic-ai/claude-code"
    version = "2.1.358"
    program = "claude"

    headers = ("", "---\ndescription: d\n---\n", "---\narguments: [a, b-c]\n---\n")
    body_pieces = (
        *r"$a $b-c $ab ${a} $a[0] \$1 \$a \$ARGUMENTS $ARGUMENTS[1] $ARGUMENTS[10] $1.5".split(),
        *("$1,000", "$B", "${CLAUDE_PROJECT_DIR}", "awk '{print $1}'", "awk ", "'{print ", "}'"),
        "$0|$1|$2|$3|$4",
    )
    argument_pieces = ("$a", "!=", " !", "${CLAUDE_PROJECT_DIR}", '"', "'", "\\", "[", "{")

    layout_words = ("compact", "cost", "debug", "help", "init", "new", "review", "synced", "kit")

    @classmethod
    def trial(cls, name, text, arguments):
        return {f"project/.claude/commands/{name}.md": text}, f"/{name} {arguments}"

    @classmethod
    def is_comparable(cls, text, arguments):
        return not re.search("!`|```!", text)

    @classmethod
    def skill_set(cls, skills, chance):
        def some(choices, share):
            return {k: chance.choice(v) for k, v in choices.items() if chance.random() < share}

        roots = chance.sample(_ROOTS, chance.randint(1, len(_ROOTS)))
        files = dict(_placed(skill, chance.choice(roots), chance) for skill in skills)
        names = (*(skill.name for skill in skills), *_BUNDLED)
        own = some(_SETTINGS, 0.15) | {"skillOverrides": some(dict.fromkeys(names, _STATES), 0.04)}
        user = some(_SETTINGS, 0.1) | {"env": some(_VARIABLES, 0.03)}
        plugins = [root.removeprefix("home/shop/") for root in roots if "shop" in root]
        user["enabledPlugins"] = {f"{name}@shop": True for name in plugins}
        files |= _configuration({"project/.claude/settings.json": own, _USER_SETTINGS: user})
        context = some({"model": _MODELS}, 0.4)
        return {"files": files, "env": some(_VARIABLES, 0.08), "context": context}

    @classmethod
    def layout(cls, items, chance):
        cwd = chance.choice(("project", "project", "project/app"))
        roots = chance.sample(sorted({*_ROOTS, f"{cwd}/.claude"}), chance.randint(1, 4))
        files, names = {}, []
        for item in items:
            root = chance.choice(roots)
            files.update([_laid(item, root, chance)])
            names += item.names(":", root.rpartition("/")[2] if "shop" in root else None)
        paths = (
            _USER_SETTINGS,
            f"{cwd}/.claude/settings.json",
            f"{cwd}/.claude/settings.local.json",
        )
        settings = {path: _layout_settings(names, chance) for path in paths}
        enabled = {f"{name}@shop": True for name in chance.sample(_PLUGINS, 2)}
        settings[chance.choice(paths)]["enabledPlugins"] = enabled
        return {"cwd": cwd, "files": files | _configuration(settings)}, names

    def configure(self):
        self.environment |= {
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.model.url,
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def expand(self, line):
        self.model.requests.clear()
        *events, result = self._say(line)
        if forks := [event for event in events if event.get("subtype") == "task_started"]:
            is_own = self._is_built_in(forks[0]["description"][1:])
            return _RAN if is_own else {"output": latest_texts(self._first_messages())[-1]}
        is_terminal_only = "isn't available in this environment" in result.get("result", "")
        if is_terminal_only or result.get("local_command", "custom") != "custom":
            return _RAN
        if not self.model.requests:
            return UNKNOWN if "Unknown command" in result.get("result", "") else ERROR
        blocks = latest_texts(self._first_messages())
        tags = [at for at, block in enumerate(blocks) if block.startswith("<command-message>")]
        if not tags:
            return UNKNOWN
        if self._is_built_in(re.search("<command-name>/(.*)</", blocks[tags[-1]])[1]):
            return _RAN
        return {"output": "".join(blocks[tags[-1] + 1 : tags[-1] + 2])}  # No body, no block.

    def _first_messages(self):
        return self.model.requests[0]["messages"]

    def _is_built_in(self, name):
        return {c.get("builtin") for c in self._offer["commands"] if c["name"] == name} == {True}

    def listing(self):
        return {
            command["name"]: _description(command)
            for command in self._offer["commands"]
            if not command.get("builtin")
        }

    def context(self, model):
        self.run("-p", "hi", "--no-session-persistence", *(("--model", model) if model else ()))
        if not self.model.requests:
            raise RuntimeError("Claude Code sent no request")
        messages = self.model.requests[-1]["messages"]
        sent = "\n\n".join(text for message in messages for text in texts(message["content"]))
        block = re.split(r"\n\n|\n</system-reminder>", sent.partition(_HEADING)[2])[0]
        entries = re.split(r"\n(?=- )", block) if block else []
        used = sum(map(width, entries)) + max(len(entries) - 1, 0)
        # The agent's own come last. A file that takes one's name must not be the last of the rest.
        while entries and entries[-1][2:].partition(":")[0] in _BUNDLED:
            entries.pop()
        return {"text": _HEADING + "\n".join(entries) if entries else "", "used": used}

    def subagents(self):
        return [agent["name"] for agent in self._offer["agents"] if agent["name"] not in _BUILT_IN]

    @cached_property
    def _offer(self):
        request = {"request_id": "list", "request": {"subtype": "initialize"}}
        reply = self._send({"type": "control_request", **request}, until="control_response")[-1]
        return reply["response"]["response"]

    @cached_property
    def _process(self):
        return self.start("-p", *_STREAMS, "--no-session-persistence")

    def _say(self, line):
        message = {"role": "user", "content": line}
        return self._send({"type": "user", "message": message}, until="result")

    def _send(self, message, *, until):
        """Return the events up to the first of a type."""
        print(json.dumps(message), file=self._process.stdin, flush=True)
        events = []
        with deadline(self._process):
            for event in map(json.loads, self._process.stdout):
                events.append(event)
                if event["type"] == until:
                    return events
        raise RuntimeError(f"Claude Code ended without answering {message}")


def _configuration(settings):
    """Return the settings' files, and those of a local marketplace that has the plugins."""
    listed = [{"name": name, "source": f"./{name}"} for name in _PLUGINS]
    shop = {"name": "shop", "owner": {"name": "Shop"}, "plugins": listed}
    place = "{ROOT}/home/shop"
    known = {
        "source": {"source": "directory", "path": place},
        "installLocation": place,
        "lastUpdated": "2026-01-01T00:00:00.000Z",
    }
    configuration = settings | {
        "home/.claude/plugins/known_marketplaces.json": {"shop": known},
        "home/shop/.claude-plugin/marketplace.json": shop,
        **{f"home/shop/{name}/.claude-plugin/plugin.json": {"name": name} for name in _PLUGINS},
    }
    return {path: json.dumps(values) for path, values in configuration.items()}


def _laid(item, root, chance):
    """Return the path and text of a layout's item, as a command, a skill or a workflow."""
    text = item.text(*(key for key in (*_KEYS[:3], "context: fork") if chance.random() < 0.04))
    if (roll := chance.random()) < 0.05:
        meta = {"name": item.stem, "description": f"About {item.mark}"}
        return f"{root}/workflows/{item.stem}.js", f"export const meta = {json.dumps(meta)}"
    if roll < 0.5:
        return f"{root}/commands/{item.path()}.md", text
    if roll < 0.57:
        return f"{root}/commands/{item.path()}/SKILL.md", text
    return f"{root}/skills/{item.path() if roll < 0.65 else item.stem}/SKILL.md", text


def _layout_settings(names, chance):
    settings = dict(chance.choice(_ODD_SETTINGS)) if chance.random() < 0.15 else {}
    if chance.random() < 0.25:
        states = (*_STATES, "off", "off", "never")
        settings["skillOverrides"] = {n: chance.choice(states) for n in chance.choices(names, k=2)}
    if chance.random() < 0.08:
        settings["enabledPlugins"] = {f"{chance.choice(_PLUGINS)}@shop": chance.random() < 0.3}
    return settings


def _placed(skill, root, chance):
    """Return the path and text of a skill, or of a command or workflow that is made of it."""
    text = skill.text(*(key for key in _KEYS if chance.random() < 0.05))
    if chance.random() < 0.03:
        text = re.sub(r"(?m)^description: .*\n", "", text)
    # A plugin's workflows come in the order of the file system, so each gets one at most.
    if (roll := chance.random()) < 0.04 and ("shop" not in root or skill.name.endswith("-1")):
        meta = {"name": skill.name, "description": " ".join(skill.description.split())}
        return f"{root}/workflows/{skill.name}.js", f"export const meta = {json.dumps(meta)}"
    if roll < 0.25:
        return f"{root}/commands/{chance.choice(('', '', 'a/', 'Git/'))}{skill.name}.md", text
    folder = skill.name if roll < 0.9 else chance.choice(("X", "_", "é")) + skill.name
    return f"{root}/skills/{folder}/SKILL.md", text


def _description(command):
    """Return the description that the file gives, without what Claude Code adds or makes up."""
    text = re.sub(_SOURCE, "", command["description"])
    return None if text == "Custom command" else text


DRIVER = Claude
