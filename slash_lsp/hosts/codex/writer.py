"""Writing a skill for Codex, which sends it as it is."""

from collections.abc import Mapping

from slash_lsp.catalog.entries import Kind
from slash_lsp.prompts.writer import Writer

_SETTINGS = "agents/openai.yaml"
_POLICY = b"policy:\n  allow_implicit_invocation: false\n"


class CodexWriter(Writer):
    def __init__(self, kind: Kind) -> None:
        """It has only skills."""

    def manual_files(self, bundled: Mapping[str, bytes]) -> Mapping[str, bytes]:
        own = bundled.get(_SETTINGS, b"")
        # An author's own policy stands.
        return {} if b"policy:" in own else {_SETTINGS: (own.rstrip() + b"\n" + _POLICY).lstrip()}
