"""What the Neovim and Helix tests share."""

import os
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PROGRAMS = CHECKOUT / ".tools/editors/bin"
FILES = {
    ".claude/commands/zap.md": "---\ndescription: Zap a bug\nargument-hint: <bug>\n---\nZap $1 now",
    ".codex/commands/zap.md": "Lost\n",
    ".xcsh/commands/bad.md": "---\nargument-hint: [a] [b]\n---\n$1 $2\n",
    "notes.md": "Try `/zap é😀`\n",
    # A decoy: the prompt's own folder must not be taken for the project.
    "/tmp/.xcsh/commands/decoy.md": "Decoy",
    "/tmp/xcsh-editor-1.xcsh.md": "",
}


def environment(box):
    """A fresh home, with this checkout's server on PATH."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return {"PATH": path, "HOME": str(box.home), "LANG": "C.UTF-8", "TERM": "xterm-256color"}
