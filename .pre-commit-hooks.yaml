# One file can shadow or un-ignore another, so each project is checked whole. slash-lsp knows
# which of the given files are its own, and only those are rewritten.
- id: slash-lsp
  name: slash-lsp
  description: Check slash commands for shadowing, broken frontmatter and lost text
  entry: slash-lsp check --no-home --hook
  language: python
  always_run: true
  require_serial: true
  verbose: true

- id: slash-lsp-fix
  name: slash-lsp --fix
  description: The same, applying the fixes that keep the author's meaning
  entry: slash-lsp check --no-home --hook --fix
  language: python
  always_run: true
  require_serial: true
  verbose: true
