"""A blocking client with no library between it and the pipe, so that it times only the server."""

import json
import os
import subprocess
import time
from itertools import count
from pathlib import Path

CHAT = "chatSessionInput:input-0"


class Client:
    def __init__(self, command, project, environment, capabilities=None):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, cwd=project, env=environment
        )
        self._numbers = count(1)
        folders = [{"uri": project.as_uri(), "name": "bench"}]
        self.request(
            "initialize",
            processId=os.getpid(),
            capabilities=capabilities or {},
            workspaceFolders=folders,
        )
        self.notify("initialized")

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self, is_wanted):
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            while self.process.stdout.readline().strip():
                pass
            if is_wanted(message := json.loads(self.process.stdout.read(length))):
                return message

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        number = next(self._numbers)
        self._send(id=number, method=method, params=params)
        return self._receive(lambda message: message.get("id") == number)["result"]

    def open(self, uri, text):
        document = {"uri": uri, "languageId": "markdown", "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)

    def at(self, method, uri, column):
        position = {"line": 0, "character": column}
        return self.request(f"textDocument/{method}", textDocument={"uri": uri}, position=position)

    def edit(self, uri):
        """Overwrite a word in the body, and wait for the diagnostics of that version."""
        version = next(self._numbers)
        where = {"start": {"line": 6, "character": 2}, "end": {"line": 6, "character": 8}}
        change = {"range": where, "text": f"{version:06}"}
        self.notify(
            "textDocument/didChange",
            textDocument={"uri": uri, "version": version},
            contentChanges=[change],
        )
        self._receive(lambda message: message.get("params", {}).get("version") == version)

    def expand(self, text):
        return self.request(
            "workspace/executeCommand", command="slash.expand", arguments=[{"text": text}]
        )["text"]

    def _proc(self, name):
        return Path(f"/proc/{self.process.pid}/{name}").read_text()

    def megabytes(self):
        return int(self._proc("statm").split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def cpu_seconds(self):
        user, system = self._proc("stat").rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def settle(self):
        """Until the background work is done. Requests keep the pipe from filling meanwhile."""
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.03:
            before = now
            self.at("completion", CHAT, 0)
            time.sleep(0.5)

    def close(self):
        self.process.kill()
        self.process.wait()
