#!/bin/sh
# The session that the README shows, on a copy of the Claude Code example with its own home.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$(dirname "$0")/claude/." "$scratch"
export HOME="$scratch/home" USERPROFILE="$scratch/home"
unset CLAUDE_CONFIG_DIR CLAUDE_CODE_PLUGIN_CACHE_DIR
cd "$scratch/project"
mkdir .git # The search for commands stops at a repository's root.

show() {
  printf '$ %s\n' "$1"
  eval "$1"
}

show "slash-lsp expand '/fix-issue 123 high'"
show 'slash-lsp check .claude'
