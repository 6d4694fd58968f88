"""The subcommands and their flags."""

import argparse
import os
from collections.abc import Callable, Sequence
from functools import partial

from slash_lsp.base.codes import CODES
from slash_lsp.base.globs import is_glob
from slash_lsp.base.version import __version__
from slash_lsp.hosts import host_names

_EPILOG = """\
examples:
  slash-lsp list --all              every command, and which copies lose
  slash-lsp expand '/review src'    what the model gets
  slash-lsp check                   the editor's diagnostics, for CI

exit status: 0 fine; 1 errors found, or the expansion failed; 2 wrong usage"""
# Without a width, argparse imports shutil and its compressors to ask the terminal.
_FORMATTER = partial(argparse.RawDescriptionHelpFormatter, width=88)


class UsageError(Exception):
    pass


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="slash-lsp",
        description="Shows which slash command will run, why, and what the model will get.\n"
        "With no subcommand, runs the language server.",
        epilog=_EPILOG,
        formatter_class=_FORMATTER,
    )
    parser.set_defaults(module="serve", host=None, no_home=False)
    _add_editor_flags(parser)
    subcommands = parser.add_subparsers(title="subcommands", metavar="SUBCOMMAND")
    for name, (module, summary, *adders) in _SUBCOMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        subcommand = subcommands.add_parser(
            name, help=summary, description=description, formatter_class=_FORMATTER
        )
        subcommand.set_defaults(module=module)
        for add in adders:
            add(subcommand)
    return parser.parse_args(_with_hook_paths(list(argv)))


def _with_hook_paths(argv: list[str]) -> list[str]:
    """pre-commit puts no `--` before its files, so `-notes.md` would pass for a flag."""
    start = argv.index("--hook") + 1 if "--hook" in argv else len(argv)
    rest = (
        f"./{word}" if word[:1] == "-" and os.path.lexists(word) else word for word in argv[start:]
    )
    return [*argv[:start], *rest]


def _add_editor_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", action="version", version=f"slash-lsp {__version__}")
    parser.add_argument(
        "--describe",
        action="store_true",
        help="print the hosts and their files as JSON, for editor plugins",
    )
    parser.add_argument("--stdio", action="store_true", help="accepted for editors that pass it")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def _add_place(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cwd", default=".", metavar="DIR", help="where the agent is started")
    _add_host(parser)


def _add_host(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        choices=host_names(),
        metavar="NAME",
        help=f"whose rules apply: {', '.join(host_names())} (default: those in use)",
    )


def _add_home(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-home",
        action="store_true",
        help="leave out the home directory, so that a laptop and CI agree",
    )


def _add_installed(parser: argparse.ArgumentParser) -> None:
    _add_home(parser)
    parser.add_argument(
        "--installed",
        action="store_true",
        help="answer as if the project's plugins, extensions and skills were installed",
    )


def _add_list(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="shadowed and not-loaded ones too")
    parser.add_argument("--json", action="store_true", help="print a JSON listing")


def _add_expand(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="?", metavar="TEXT", help="a message such as '/name args'; - reads stdin")
    add("--json", action="store_true", help="print the whole result as JSON")
    add("--batch", action="store_true", help="answer each JSON request on stdin with a JSON line")
    add("--trace", action="store_true", help="also print each pipeline step, to stderr")
    add(
        "--trust",
        dest="trust_scripts",
        action="store_true",
        help="run custom-command scripts, with bun or node",
    )
    add = parser.add_argument_group("how the message is sent").add_argument
    switch = argparse.BooleanOptionalAction
    add(
        "--interactive",
        action=switch,
        default=True,
        help="typed by a person, so built-ins and skills apply (default)",
    )
    add(
        "--expand-prompt-templates",
        action=switch,
        default=True,
        help="commands and templates apply (default)",
    )
    add("--streaming", action="store_true", help="the agent is in the middle of a turn")
    add("--streaming-behavior", choices=("steer", "followUp"), help="required with --streaming")
    add(
        "--method",
        choices=("prompt", "steer", "followUp"),
        default="prompt",
        help="the call that carries it (default: prompt)",
    )


def _add_check(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: every command file)")
    add(
        "--format",
        choices=("text", "json", "github", "sarif"),
        default="text",
        help="default: text",
    )
    add("--strict", action="store_true", help="exit 1 for warnings too")
    add("--fix", action="store_true", help="apply the fixes that keep the author's meaning")
    add("--diff", action="store_true", help="print those fixes as a diff, and write nothing")
    add("--statistics", action="store_true", help="print a count for each code, not the findings")
    add(
        "--hook",
        action="store_true",
        help="for pre-commit: check the whole project of each PATH, but fix only PATH",
    )
    add(
        "--commands",
        dest="command_dirs",
        action="append",
        metavar="DIR",
        help="a bare folder of commands; repeatable",
    )
    add = parser.add_argument_group("choosing findings").add_argument
    add("--select", type=_codes, action="extend", metavar="CODES", help="report only these codes")
    add(
        "--ignore",
        dest="ignored_codes",
        type=_codes,
        action="extend",
        metavar="CODES",
        help="leave these out",
    )
    add(
        "--exclude",
        type=_glob,
        action="append",
        metavar="GLOB",
        help="leave these files out; repeatable",
    )
    add("--baseline", metavar="FILE", help="report only the findings that are not in this file")
    add("--write-baseline", metavar="FILE", help="accept today's findings, and exit 0")


def _codes(text: str) -> list[str]:
    codes = [code.strip() for code in text.split(",")]
    for code in codes:
        if code not in CODES:
            raise argparse.ArgumentTypeError(
                f"there is no code {code!r}. Choose from {', '.join(CODES)}"
            )
    return codes


def _glob(text: str) -> str:
    if not is_glob(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a gitignore-style glob")
    return text


def _add_explain(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="with or without its slash")


def _add_compare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", metavar="TEXT", help="a message such as '/name args'; - reads stdin")
    add(
        "--with",
        dest="also_check",
        action="append",
        choices=host_names(),
        metavar="NAME",
        help="a host to compare with; repeatable (default: alsoCheck, else all)",
    )
    add("--json", action="store_true", help="print each host's expand result")


def _add_context(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", metavar="NAME", help="whose budget applies (default: the agent's own choice)")
    add("--json", action="store_true", help="print one host's listing as JSON")


def _add_convert(parser: argparse.ArgumentParser) -> None:
    add, hosts = parser.add_argument, host_names()
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: the project's)")
    add("--to", required=True, choices=hosts, metavar="HOST", help=f"one of {', '.join(hosts)}")
    add("--from", dest="host", choices=hosts, metavar="HOST", help="whose files are the source")
    add("--cwd", default=".", metavar="DIR", help="where the agent is started")
    add("--out", metavar="DIR", help="write into this folder, as if it were the project")
    add("--diff", action="store_true", help="print the changes as a diff, and write nothing")
    add("--check", action="store_true", help="exit 1 if a copy is missing or different")
    add("--force", action="store_true", help="replace the files that differ")
    add("--json", action="store_true", help="print each verdict and loss as JSON")
    parser.set_defaults(hook=False)


def _add_new(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=("command", "skill"), help="what to create")
    parser.add_argument("name", metavar="NAME", help="as it is typed, such as ship or git:ship")


# For each name: its module, its summary, and what adds its arguments.
_SUBCOMMANDS: dict[str, tuple[str, str, *tuple[Callable[[argparse.ArgumentParser], None], ...]]] = {
    "serve": ("serve", "run the language server on stdio", _add_editor_flags, _add_host),
    "list": ("listing", "list the commands that would run", _add_place, _add_installed, _add_list),
    "expand": ("expand", "print what the model would get", _add_place, _add_installed, _add_expand),
    "check": ("check", "report problems in command files", _add_place, _add_home, _add_check),
    "explain": (
        "explain",
        "show every candidate for a name, and why one wins",
        _add_place,
        _add_installed,
        _add_explain,
    ),
    "context": (
        "context",
        "show the listing of skills that the model gets, and its cost",
        _add_place,
        _add_installed,
        _add_context,
    ),
    "doctor": ("doctor", "show the hosts, the folders searched, and what works here", _add_place),
    "compare": (
        "compare",
        "show a message on several hosts, side by side",
        _add_place,
        _add_installed,
        _add_compare,
    ),
    "convert": ("convert", "write commands and skills for another agent", _add_convert, _add_home),
    "new": ("new", "create a command or a skill", _add_place, _add_new),
    "init": ("init", "write .slash-lsp.toml for the agents this project uses", _add_place),
}
