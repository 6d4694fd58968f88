"""A change as a patch for `git apply`."""

import difflib
import os
import re


def patch(path: str, before: bytes, after: bytes) -> bytes:
    """Return a diff in git's format. `path` counts from the repository's root, through no link."""
    name = os.fsencode(path.replace(os.sep, "/"))
    source, target = _quoted(b"a/" + name), _quoted(b"b/" + name)
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", content) for content in (before, after))
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, source, target)
    return b"diff --git %b %b\n" % (source, target) + b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )


def _quoted(name: bytes) -> bytes:
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%b"' % escaped if escaped != name or b" " in name else name
