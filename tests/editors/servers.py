"""Shell scripts that stand in for the server, most of them by wrapping the real one."""

import json
import sys
from pathlib import Path

SERVER = Path(sys.executable).with_name("slash-lsp")
TOY_DESCRIPTION = {
    "hosts": [{"name": "toy", "agent": "Toy Agent"}],
    "files": ["**/.toy/**/*.json", "**/.toy/**/*.ts"],
    "promptFiles": ["**/toy-prompt-*.txt"],
    "projectMarkers": [".toy"],
}


def _wrapper(on_describe):
    """Return a script that logs where it was asked to describe itself, and its LSP input."""
    return f"""#!/bin/sh
case "$*" in
  *--describe) pwd >> "{{ROOT}}/described-in"; {on_describe}; exit ;;
  *--version) exec "{SERVER}" "$@" ;;
esac
tee -a "{{ROOT}}/server-input" | "{SERVER}" "$@"
"""


_PRINT_TOY = f"echo '{json.dumps(TOY_DESCRIPTION)}'"
_WITHOUT_HOSTS = """import os
while data := os.read(0, 65536): os.write(1, data.replace(b'slash.hosts', b'slash.other'))"""
WRAPPERS = {
    "toy": _wrapper(_PRINT_TOY),
    "real": _wrapper(f'"{SERVER}" --describe'),
    "gated": _wrapper(f'until [ -e "{{ROOT}}/gate" ]; do sleep 0.1; done; {_PRINT_TOY}'),
    "older": _wrapper("echo 'unrecognized arguments: --describe' >&2; exit 2"),
    "outdated": f'#!/bin/sh\n"{SERVER}" "$@" | "{sys.executable}" -c "{_WITHOUT_HOSTS}"\n',
    "garbled": _wrapper("""echo '{"hosts": 1}'"""),
    "hanging": _wrapper("exec sleep 600"),
    # Records the process id of each server, so that a test can crash or freeze it.
    "tracked": f"""#!/bin/sh
[ "$1" = --stdio ] && echo $$ >> "{{ROOT}}/server-ids"
exec "{SERVER}" "$@"
""",
    "exiting": "#!/bin/sh\necho 'ModuleNotFoundError: pygls' >&2\nexit 1\n",
    "orphaned": "#!{ROOT}/removed/python\n",
}


def write_wrappers(box):
    for name, script in WRAPPERS.items():
        box.write({f"/servers/{name}": script})
        box.path(f"/servers/{name}").chmod(0o755)
