"""The command line. Each subcommand is imported only when it runs, to start quickly."""

import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from slash_lsp.cli.arguments import UsageError, parse_arguments
from slash_lsp.cli.terminal import complain


def script() -> NoReturn:
    """The `slash-lsp` program. Collecting garbage and tearing down would take a tenth of a run."""
    gc.disable()
    os._exit(main())


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand. Return 0 if all is well, 1 for errors or a failure, 2 for wrong usage."""
    options = parse_arguments(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        status: int = importlib.import_module(f"{__name__}.{options.module}").run(options)
        sys.stdout.flush()
    except UsageError as error:
        complain(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has gone, as after `| head`.
        return 1
    except Exception as error:
        if os.environ.get("SLASH_LSP_DEBUG"):
            raise
        is_ours = not isinstance(error, OSError)
        complain(
            f"a bug: {error!r}. Set SLASH_LSP_DEBUG=1 to see where." if is_ours else str(error)
        )
        return 1
    return status
