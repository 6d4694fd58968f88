import json
import sys
from subprocess import PIPE, Popen

import pytest


def replies(parameters, count=2, early=(), later=()):
    """Send `initialize` and by default `shutdown`, and return the first messages that come back."""
    requests = [*early, {"id": 1, "method": "initialize", "params": parameters}, *later]
    requests += [{"id": 2, "method": "shutdown"}] * (not later)
    with Popen([sys.executable, "-m", "slash_lsp"], stdin=PIPE, stdout=PIPE) as server:
        for request in requests:
            body = json.dumps({"jsonrpc": "2.0", **request}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        found = []
        while len(found) < count:
            length = int(server.stdout.readline().split()[1])
            while server.stdout.readline().strip():
                pass
            message = json.loads(server.stdout.read(length))
            found += [message] if "id" in message or not later else []
        return found


def test_a_notification_before_initialize_is_dropped(box):
    document = {"uri": "untitled:a", "languageId": "markdown", "version": 1, "text": "/a"}
    opening = {"method": "textDocument/didOpen", "params": {"textDocument": document}}
    command = {"command": "slash.expand", "arguments": [{"uri": "untitled:a"}]}
    asking = {"id": 2, "method": "workspace/executeCommand", "params": command}
    first, second = replies({"capabilities": {}}, early=[opening], later=[asking])
    assert "capabilities" in first["result"]
    assert "is not open" in second["error"]["message"]


@pytest.mark.parametrize(("uri", "text"), [(None, "There"), ("file://.", "Here")])
def test_the_root_path_counts_only_without_a_uri(box, uri, text):
    box.write({".xcsh/commands/a.md": "Here", "/other/.xcsh/commands/a.md": "There"})
    parameters = {"capabilities": {}, "rootUri": uri, "rootPath": str(box.path("/other"))}
    command = {"command": "slash.expand", "arguments": [{"text": "/a"}]}
    asking = {"id": 2, "method": "workspace/executeCommand", "params": command}
    later = [{"method": "initialized", "params": {}}, asking]
    assert replies(parameters, later=later)[1]["result"]["text"] == text


@pytest.mark.parametrize("wrong", [{"capabilities": 1}, {"workspaceFolders": [1]}])
def test_invalid_parameters_are_refused(wrong):
    (reply,) = replies({"capabilities": {}} | wrong, 1)
    assert reply["error"]["message"] == "The parameters of initialize are invalid."


def test_an_unknown_enum_value_does_not_fail_initialize():
    capabilities = {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {
            "workspaceEdit": {"resourceOperations": ["copy"], "failureHandling": "new"},
            "symbol": {"symbolKind": {"valueSet": [99]}},
        },
        "textDocument": {
            "hover": {"contentFormat": ["html"]},
            "completion": {"completionItemKind": {"valueSet": [99]}},
        },
    }
    parameters = {"trace": "all", "capabilities": capabilities}
    assert replies(parameters)[0]["result"]["capabilities"]["positionEncoding"] == "utf-8"
