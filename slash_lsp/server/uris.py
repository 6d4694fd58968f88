"""File URIs and paths, on either kind of system."""

import ntpath
import os
import re
from pathlib import PurePosixPath, PureWindowsPath
from urllib.parse import quote, unquote

_ON_WINDOWS = os.name == "nt"
_URI = re.compile(r"(?P<scheme>[A-Za-z][\w+.-]*):(?://(?P<host>[^/]*))?(?P<path>.*)", re.DOTALL)


def split_uri(uri: str) -> tuple[str, str]:
    """Return a URI's scheme and its decoded path."""
    parts = _URI.match(uri)
    return (
        (parts["scheme"], unquote(parts["path"], errors="surrogateescape")) if parts else ("", uri)
    )


def to_path(uri: str, *, windows: bool = _ON_WINDOWS) -> str | None:
    """Return a file URI's path; None for any other. Neovim calls each unnamed buffer `file://`."""
    parts = _URI.match(uri)
    scheme, path = split_uri(uri)
    if not parts or scheme.lower() != "file" or not path or "\0" in path:
        return None
    # On Windows, `localhost` has shares too.
    is_local = parts["host"] == "localhost" and (not windows or re.match("/[A-Za-z]:", path))
    if parts["host"] and not is_local:
        path = f"//{unquote(parts['host'])}{path}"
    if not windows:
        return str(PurePosixPath(path))
    if re.match("/[A-Za-z]:", path):
        path = path[1].upper() + path[2:]
    return ntpath.normpath(path if path[2:] else path + "/")


def to_uri(path: str, *, windows: bool = _ON_WINDOWS) -> str:
    if windows:
        path = PureWindowsPath(path).as_posix()
    start = "file:" if path.startswith("//") else "file://" if path.startswith("/") else "file:///"
    return start + quote(path, safe="/:" if windows else "/", errors="surrogateescape")
