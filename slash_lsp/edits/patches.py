"""A change as a patch for `git apply`."""

import difflib
import os
import re


def patch(path: str, before: bytes | None, after: bytes, *, is_executable: bool = False) -> bytes:
    """Return a diff in git's format. `path` counts from the repository's root, through no link.

    `before` is None for a new file.
    """
    name = os.fsencode(path.replace(os.sep, "/"))
    source, target = _quoted(b"a/" + name), _quoted(b"b/" + name)
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", content) for content in (before or b"", after))
    mode = (
        b"new file mode 100%b\n" % (b"755" if is_executable else b"644") if before is None else b""
    )
    lines = difflib.diff_bytes(
        difflib.unified_diff, old, new, b"/dev/null" if mode else source, target
    )
    return b"diff --git %b %b\n%b" % (source, target, mode) + b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )


def _quoted(name: bytes) -> bytes:
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%b"' % escaped if escaped != name or b" " in name else name
