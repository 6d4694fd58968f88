# One file can shadow or un-ignore another, so both hooks check them all.
- id: slash-lsp
  name: slash-lsp
  description: Check slash commands for shadowing, broken frontmatter and lost text
  entry: slash-lsp check --no-home
  language: python
  pass_filenames: false
  always_run: true

- id: slash-lsp-fix
  name: slash-lsp --fix
  description: The same, applying the fixes that keep the author's meaning
  entry: slash-lsp check --no-home --fix
  language: python
  pass_filenames: false
  always_run: true
