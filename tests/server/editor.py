"""A pytest-lsp client of the real process, which waits on conditions."""

import asyncio
import copy
import os
import sys
from collections import defaultdict
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from lsprotocol import types
from pygls.protocol import default_converter
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import register_lsp_features

from tests.sandbox import cursor

CHAT = "chatSessionInput:input-0"
# A converter generates code for each type that it meets, which takes a third of a short test.
shared_converter = cache(default_converter)
shared_capabilities = cache(client_capabilities)


async def eventually(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not (result := await value if asyncio.iscoroutine(value := condition()) else value):
            await asyncio.sleep(0.02)
    return result


class Editor:
    def __init__(self, box):
        self.box = box
        self.client = LanguageClient(converter_factory=shared_converter)
        register_lsp_features(self.client)
        self.versions = defaultdict(int)
        self.list_changes = []
        self.edits = []
        self.unattached = {}  # The text of files that are opened only if the server registers.
        self.closing = {}
        self.client.feature("slash/listChanged")(lambda params: self.list_changes.append(params))
        for method in (
            types.WORKSPACE_CODE_LENS_REFRESH,
            types.WORKSPACE_INLAY_HINT_REFRESH,
            types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
        ):
            self.client.feature(method)(lambda params: None)

        @self.client.feature(types.CLIENT_REGISTER_CAPABILITY)
        def register(params):
            for each in params.registrations:
                is_sync = each.method.startswith("textDocument/")
                for name, text in self.unattached.items() if is_sync else ():
                    glob = each.register_options["documentSelector"][0]["pattern"]
                    if fnmatch(box.path(name).as_posix(), glob):
                        if each.method == types.TEXT_DOCUMENT_DID_OPEN:
                            self.open(name, text, "plaintext")
                        else:
                            self.closing[each.id] = name

        @self.client.feature(types.CLIENT_UNREGISTER_CAPABILITY)
        def unregister(params):
            for each in params.unregisterations:
                if name := self.closing.pop(each.id, None):
                    self.close(name)

        @self.client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.edits.append(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

    async def start(
        self,
        *,
        options=None,
        folders=(".",),
        encoding=None,
        backend=None,
        name="visual-studio-code",
        adjust=lambda capabilities: None,
        client_name="a test",
    ):
        program = (
            ["tests.server.launcher", backend, str(self.box.root)] if backend else ["slash_lsp"]
        )
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        await self.client.start_io(sys.executable, "-m", *program, env=environment)
        capabilities = copy.deepcopy(shared_capabilities(name))
        if encoding:
            capabilities.general.position_encodings = [encoding]
        adjust(capabilities)
        self.result = await self.client.initialize_session(
            types.InitializeParams(
                capabilities=capabilities,
                client_info=types.ClientInfo(client_name),
                initialization_options=options,
                workspace_folders=[self.folder(folder) for folder in folders],
            )
        )
        return self

    def uri(self, name):
        return name if ":" in name else self.box.path(name).as_uri()

    def folder(self, name):
        return types.WorkspaceFolder(self.uri(name), name)

    def open(self, name, text=None, language="markdown"):
        """Returns where the cursor is, if the text marks one."""
        text = self.box.path(name).read_bytes().decode() if text is None else text
        text, offset = cursor(text if "‸" in text else text + "‸")
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(
                types.TextDocumentItem(self.uri(name), language, 0, text)
            )
        )
        *above, before = text[:offset].split("\n")
        return {
            "text_document": self.identifier(name),
            "position": types.Position(len(above), len(before)),
        }

    def identifier(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def change(self, name, text, *corners):
        change = types.TextDocumentContentChangeWholeDocument(text)
        if corners:
            change = types.TextDocumentContentChangePartial(span(*corners), text)
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(
            version=self.versions[name], uri=self.uri(name)
        )
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, name):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.identifier(name)))

    async def run(self, command, *arguments):
        return await self.client.workspace_execute_command_async(
            types.ExecuteCommandParams(command, list(arguments) or None)
        )

    async def text_of(self, message, **request):
        return (await self.run("slash.expand", {"text": message, **request}))["text"]

    async def expands(self, message, expected):
        async def holds():
            return await self.text_of(message) == expected

        await eventually(holds)

    async def diagnostics(self, name, *codes):
        """Waits until the document's diagnostics are exactly these."""

        def published():
            return self.client.diagnostics.get(self.uri(name), ())

        await eventually(lambda: tuple(found.code for found in published()) == codes)
        return published()

    async def ask(self, method, **parameters):
        await self.run(
            "slash.list"
        )  # On a loaded machine, the first scan can outlast a request's patience.
        kind = types.METHOD_TO_TYPES[method][2]
        return await self.client.protocol.send_request_async(method, kind(**parameters))


def span(*corners):
    return types.Range(types.Position(*corners[:2]), types.Position(*corners[2:]))
