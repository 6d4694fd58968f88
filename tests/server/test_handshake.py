import json
import sys
from subprocess import PIPE, Popen

import pytest

from tests.server.editor import shared_capabilities, shared_converter

EARLY, PYGLS = ["slash_lsp"], ["tests.server.launcher", "plain", "."]


def replies(program, parameters, count=2):
    """Send `initialize` and `shutdown`, and return the first messages that come back."""
    requests = [{"id": 1, "method": "initialize", "params": parameters}]
    requests.append({"id": 2, "method": "shutdown"})
    with Popen([sys.executable, "-m", *program], stdin=PIPE, stdout=PIPE) as server:
        for request in requests:
            body = json.dumps({"jsonrpc": "2.0", **request}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        server.stdin.flush()
        found = []
        for _ in range(count):
            length = int(server.stdout.readline().split()[1])
            while server.stdout.readline().strip():
                pass
            found.append(json.loads(server.stdout.read(length)))
        return found


@pytest.mark.parametrize("client", [None, "visual-studio-code", "neovim"])
def test_the_early_reply_is_what_pygls_would_send_and_comes_once(client):
    capabilities = shared_converter().unstructure(shared_capabilities(client)) if client else {}
    early = replies(EARLY, {"capabilities": capabilities})
    assert early == replies(PYGLS, {"capabilities": capabilities})
    assert [reply["id"] for reply in early] == [1, 2]


def test_invalid_parameters_are_reported():
    assert "error" in replies(EARLY, {"capabilities": 1}, 1)[0]
    shown = replies(EARLY, {"capabilities": {}, "workspaceFolders": [1]})[1]
    assert shown["params"]["message"] == "slash-lsp: The parameters of initialize are invalid."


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
    early = replies(EARLY, parameters)
    assert early == replies(PYGLS, parameters)
    assert early[0]["result"]["capabilities"]["positionEncoding"] == "utf-8"
