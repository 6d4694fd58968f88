import sys

from slash_lsp.cli import main

sys.exit(main())
