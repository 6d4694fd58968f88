import json
import sys
from subprocess import PIPE, Popen

import pytest


def replies(parameters, count=2):
    """Send `initialize` and `shutdown`, and return the first messages that come back."""
    requests = [{"id": 1, "method": "initialize", "params": parameters}]
    requests.append({"id": 2, "method": "shutdown"})
    with Popen([sys.executable, "-m", "slash_lsp"], stdin=PIPE, stdout=PIPE) as server:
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
