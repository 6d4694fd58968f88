#!/bin/sh
# The session that the README shows, or that of the page `skills` or `sharing`. It runs on a copy
# of the example, with a home of its own.
set -eu
example=${1:-claude}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/$example/." "$scratch"
[ "$example" != claude ] || cp -R "$(dirname "$0")/skills/." "$scratch"
export HOME="$scratch/home" USERPROFILE="$scratch/home"
unset CLAUDE_CONFIG_DIR CLAUDE_CODE_PLUGIN_CACHE_DIR ANTHROPIC_MODEL SLASH_COMMAND_TOOL_CHAR_BUDGET
cd "$scratch/project"
mkdir .git # The search for commands stops at a repository's root.

show() {
  printf '$ %s\n' "$1"
  eval "$1"
}

if [ "$example" = skills ]; then
  show 'slash-lsp context | cut -c -100'
elif [ "$example" = sharing ]; then
  show 'slash-lsp convert --to gemini'
  show 'cat .gemini/commands/git/summary.toml'
else
  show "slash-lsp expand '/fix-issue 123 high'"
  show 'slash-lsp check' || [ $? = 1 ] # It finds an error.
  show 'slash-lsp context | grep "name-only  "'
fi
