from slash_lsp.cli import script

script()
