"""Claude Code, as `claude -p` with one process for all of a case's lines."""

import json
import re
from functools import cached_property

from tests.recorder.driver import ERROR, KEY, UNKNOWN, Driver, deadline
from tests.recorder.model import latest_texts

_STREAMS = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
_BUILT_IN = ("claude", "Explore", "general-purpose", "Plan", "statusline-setup")
_SOURCE = r" \((?:user|project|dynamic workflow)\)\Z|\A\([\w-]+\) "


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

    @classmethod
    def trial(cls, name, text, arguments):
        return {f"project/.claude/commands/{name}.md": text}, f"/{name} {arguments}"

    @classmethod
    def is_comparable(cls, text, arguments):
        return not re.search("!`|```!", text)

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
        result = self._say(line)
        if not self.model.requests:
            return UNKNOWN if "Unknown command" in result.get("result", "") else ERROR
        blocks = latest_texts(self.model.requests[0]["messages"])
        tags = [at for at, block in enumerate(blocks) if block.startswith("<command-message>")]
        if not tags:
            return UNKNOWN
        return {"output": "".join(blocks[tags[-1] + 1 : tags[-1] + 2])}  # No body, no block.

    def listing(self):
        return {
            command["name"]: _description(command)
            for command in self._offer["commands"]
            if not command.get("builtin")
        }

    def subagents(self):
        return [agent["name"] for agent in self._offer["agents"] if agent["name"] not in _BUILT_IN]

    @cached_property
    def _offer(self):
        request = {"request_id": "list", "request": {"subtype": "initialize"}}
        reply = self._send({"type": "control_request", **request}, until="control_response")
        return reply["response"]["response"]

    @cached_property
    def _process(self):
        return self.start("-p", *_STREAMS, "--no-session-persistence")

    def _say(self, line):
        message = {"role": "user", "content": line}
        return self._send({"type": "user", "message": message}, until="result")

    def _send(self, message, *, until):
        print(json.dumps(message), file=self._process.stdin, flush=True)
        with deadline(self._process):
            for event in map(json.loads, self._process.stdout):
                if event["type"] == until:
                    return event
        raise RuntimeError(f"Claude Code ended without answering {message}")


def _description(command):
    """Return the description that the file gives, without what Claude Code adds or makes up."""
    text = re.sub(_SOURCE, "", command["description"])
    return None if text == "Custom command" else text


DRIVER = Claude
