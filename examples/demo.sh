#!/bin/sh
# The main job on the example project, with the example home in place of yours.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
export HOME="$here/home" USERPROFILE="$here/home"
cd "$here/project"

printf '\n$ slash-lsp list --all\n'
slash-lsp list --all

printf '\n$ slash-lsp check\n'
# The example holds an error on purpose, and check exits 1 for it.
slash-lsp check || [ $? -eq 1 ]

printf '\n$ slash-lsp expand %s\n' "'/review src/app.py \"error handling\"'"
slash-lsp expand '/review src/app.py "error handling"'
