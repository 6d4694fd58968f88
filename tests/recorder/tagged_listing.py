"""The `<available_skills>` block of a request, which several agents send."""

import re

from slash_lsp.formats import javascript

_BLOCK = re.compile(r"(?s)<available_skills>\n.*\n</available_skills>")
_ENTRY = re.compile(r"(?s)  <skill>\n.*?<location>([^\n]*)</location>\n  </skill>\n")


def tagged_context(system_prompt, root):
    """Return the block as `text`, and as `bundled` the size of its entries from outside `root`.

    Where the agent is installed is no part of that size.
    """
    text, bundled = "".join(_BLOCK.findall(system_prompt)), 0
    for entry in _ENTRY.finditer(text):
        if not entry[1].startswith(str(root)):
            bundled += javascript.length(entry[0]) - javascript.length(entry[1])
            text = text.replace(entry[0], "")
    return {"text": text, "bundled": bundled}
