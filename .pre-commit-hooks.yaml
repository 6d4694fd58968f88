# One file can shadow or un-ignore another, so the project is checked whole.
- id: slash-lsp
  name: slash-lsp
  description: Check slash commands for shadowing, broken frontmatter and lost text
  entry: slash-lsp check --no-home --hook
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  always_run: true
  # pre-commit would split a long list, and run the hook once for each part.
  pass_filenames: false
  require_serial: true
  verbose: true

# Only the given files are rewritten.
- id: slash-lsp-fix
  name: slash-lsp --fix
  description: The same, applying the fixes that keep the author's meaning
  entry: slash-lsp check --no-home --fix --hook
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
  always_run: true
  files: (?i)\.(md|toml|jsonc?)$
  require_serial: true
  verbose: true
