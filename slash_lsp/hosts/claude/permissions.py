"""Whether Claude Code lets an inline shell command run, as recorded from the release.

Only what is certain to be refused is reported. A flag that the release might refuse on a read-only
program is taken as allowed.
"""

import re
from collections.abc import Iterator, Sequence, Set
from fnmatch import fnmatchcase
from itertools import chain, takewhile
from typing import NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.config_files import strings
from slash_lsp.formats.shell import CommandLine, SimpleCommand, parse_command_line

_READ_ONLY = frozenset(
    """ls echo cat head tail wc grep egrep fgrep rg find tree which type id groups uname nproc
    uptime cal free df du stat file strings hexdump od nl cut paste tr column tac rev fold expand
    unexpand fmt comm cmp diff numfmt basename dirname realpath readlink seq expr true false
    sleep locale tsort pr pgrep sort uniq fd fdfind sha256sum sha1sum md5sum base64 ps date
    hostname lsof netstat ss ifconfig printf test [ [[ man help tput jq cd pwd whoami history arch
    ip sed claude""".split()
)
_READ_ONLY_FORMS = re.compile(
    r"(?:node|python3?) (?:-v|--version)$|docker (?:ps|images|logs|inspect)\b"
    r"|git (?:status|diff|log|show|shortlog|reflog|blame|grep|ls-files|rev-parse|rev-list|describe"
    r"|cat-file|for-each-ref|merge-base|stash (?:list|show)|worktree list|config --get|tag|branch"
    r"|remote(?: -v| --verbose| show -n .*)?$|ls-remote(?: -\S+)*$)(?: |$)"
    r"|xargs(?: -\S+(?: \d+)?)*(?: (?:echo|printf|wc|grep|head|tail)\b|$)"
)
# With a `$(...)` in an argument, the first need a rule, and no rule covers the second.
_FLAGS_ARE_CHECKED = frozenset("test grep rg git jq sort date which file tree".split())
_NEEDS_PLAIN_ARGUMENTS = ("find", "sed", "printf")
_HARMLESS_VARIABLES = frozenset(("LANG", "LC_ALL", "TZ", "NODE_ENV", "NO_COLOR", "CI"))
_WRAPPERS = r"^(?:(?:timeout \S+|command(?! -)) )+"
_KNOWN_VARIABLE = (
    r"\$(?:HOME|PWD|USER|PATH|SHELL|RANDOM|ARGUMENTS\w*|\d|\s.*|\{CLAUDE_\w+\}|\{user_config\..*\})"
)
_READS_FILES = frozenset(("ls", "cat", "head", "tail", "wc", "stat", "file", "find", "diff"))
_HAS_SUBCOMMANDS = frozenset(
    "git gh npm pnpm yarn bun npx uv uvx pip cargo go docker kubectl helm terraform make".split()
)
_RULE = r"(?:[^\s,(]|\((?:[^()]|\([^()]*+\))*+\)?)++"


class Refusal(NamedTuple):
    cause: str
    """What lacks permission, as a phrase."""
    rules: tuple[str, ...]
    """The narrowest rules that let the whole line run. Empty if only a bare `Bash` does."""


def split_rules(value: object) -> list[str]:
    """Return the rules in an `allowed-tools` value."""
    items = [value] if isinstance(value, str) else strings(value)
    return [rule for item in items for rule in re.findall(_RULE, item)]


def find_refusal(command: str, rules: Sequence[str]) -> Refusal | None:
    """Say why a command line is refused under these rules; None if it runs, or might."""
    patterns = _arguments_of("Bash", rules)
    if "Bash" in rules or {"", "*", "**"} & set(patterns) or f"Bash({command})" in rules:
        return None
    line = parse_command_line(command)
    if not line.is_valid:
        return None
    unknown = (item for item in line.variables if not _may_be_known(item, command))
    opaque = next(chain(line.constructs, unknown, re.findall(r"(?<= )@\{\w+\}\.\.", command)), None)
    if opaque:
        return Refusal(f"no rule can match a line with {quoted(opaque)} in it", ())
    causes = dict(_missing_rules(line, patterns, rules))
    if not causes:
        return None
    return Refusal(next(iter(causes.values())), () if "" in causes else tuple(causes))


def _missing_rules(
    line: CommandLine, patterns: Sequence[str], rules: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Yield each rule that is needed, with what needs it. An empty rule means that none helps."""
    read = list(line.read_files)
    nesting = {command.outer for command in line.commands}
    unsafe = _not_read_only(line.commands, nesting)
    for index, command in enumerate(line.commands):
        words = command.words
        if not words:
            continue
        if words[0] == "find" and (flags := {"-exec", "-execdir", "-delete"} & set(words)):
            yield "", f"no rule covers `find {min(flags)}`"
        elif index in nesting and words[0] in _NEEDS_PLAIN_ARGUMENTS:
            yield "", f"no rule covers `{words[0]}` with `$(...)` in an argument"
        elif index in unsafe and not any(_covers(p, command) for p in patterns):
            prefix = _narrowest_prefix(command)
            cause = f"`allowed-tools` does not cover {quoted(prefix)}"
            if prefix in patterns:
                cause = f"a rule without `:*` does not cover the arguments of {quoted(prefix)}"
            yield f"Bash({prefix}:*)", cause
        if words[0] in _READS_FILES:
            read += words[1:2] if words[0] == "find" else words[1:]
    for path in filter(None, map(_outside_path, read)) if not _arguments_of("Read", rules) else ():
        yield f"Read({path})", "it reads a path outside the project"
    for target in line.written_files if not _arguments_of("Edit", rules) else ():
        if not target.startswith("/dev/"):
            path = "/" + target if target.startswith("/") else target
            yield f"Edit({path})", f"it writes to {quoted(target)}"


def _not_read_only(commands: Sequence[SimpleCommand], nesting: Set[int | None]) -> set[int | None]:
    """Return the commands that need a rule, by index. One that holds such a command does too."""
    unsafe: set[int | None] = set()
    for index, command in reversed(list(enumerate(commands))):
        is_unchecked = index in nesting and not _FLAGS_ARE_CHECKED.isdisjoint(command.words[:1])
        if index in unsafe or is_unchecked or not _is_read_only(command):
            unsafe |= {index, command.outer}
    return unsafe


def _arguments_of(tool: str, rules: Sequence[str]) -> list[str]:
    return [r[len(tool) + 1 : -1] for r in rules if r.startswith(f"{tool}(") and r.endswith(")")]


def _may_be_known(variable: str, command: str) -> bool:
    """Whether Claude Code may know a variable's value before the shell runs."""
    name = re.fullmatch(r"\$\{?(\w+)\}?", variable)
    is_assigned = name and re.search(rf"\b{name[1]}=", command)
    return bool(is_assigned or re.fullmatch(_KNOWN_VARIABLE, variable))


def _is_read_only(command: SimpleCommand) -> bool:
    text = re.sub(_WRAPPERS, "", " ".join(command.words))
    if not _HARMLESS_VARIABLES.issuperset(command.assigned):
        return False
    if re.match(r"(?:grep|sed|git) .*\$(?![\w{(])", text):
        return False  # A `$` in an argument, even a quoted one, ends their read-only status.
    # Where the arguments choose the program or its subcommand, nothing is certain.
    is_open = re.match(r"(?:(?:git|docker) )?\$(?:ARGUMENTS|\d)", text)
    return bool(is_open or text.partition(" ")[0] in _READ_ONLY or _READ_ONLY_FORMS.match(text))


def _covers(pattern: str, command: SimpleCommand) -> bool:
    plain = " ".join(command.words)
    spellings = {command.text, re.sub(r'^"([^"]*)"', r"\1", command.text)}
    if _HARMLESS_VARIABLES.issuperset(command.assigned):
        spellings |= {plain, re.sub(rf"{_WRAPPERS}|^xargs ", "", plain)}
    prefix = pattern[:-2] if pattern.endswith((":*", " *")) else None
    globs = [pattern] if prefix is None else [prefix, f"{prefix} *"]
    # The arguments might complete a match.
    starts = (re.split(r"\$(?:ARGUMENTS|\d)", text)[0] for text in spellings if "$" in text)
    return any(pattern.startswith(start) for start in starts) or any(
        fnmatchcase(text, re.sub(r"[\[?]", r"[\g<0>]", glob))
        for glob in globs
        for text in spellings
    )


def _narrowest_prefix(command: SimpleCommand) -> str:
    """Return the program with its subcommands or script, as they are written."""
    program, *rest = command.words
    if command.assigned or program == "xargs":
        return " ".join(command.text.split()[: len(command.assigned) + 1])
    if command.words[:2] == ("command", "-v"):
        return "command -v"
    written = command.text.split()[1:]
    if program in ("bash", "sh", "node", "python", "python3") and rest and rest[0] in written[0]:
        return f"{program} {written[0]}" if re.fullmatch(r"[\w${}/.~\"-]+", written[0]) else program
    depth = 2 if program == "gh" or rest[:1] == ["run"] else int(program in _HAS_SUBCOMMANDS)
    names = takewhile(lambda word: re.fullmatch(r"[a-z][\w:@.-]*", word), written[:depth])
    return " ".join((program, *names))


def _outside_path(word: str) -> str | None:
    """Return a path outside the project as a `Read` rule spells it."""
    if word.startswith("${CLAUDE_PLUGIN_ROOT}"):
        return "/${CLAUDE_PLUGIN_ROOT}/**"
    if not (match := re.fullmatch(r"(~|\$HOME|/(?:etc|proc|sys))(/[\w./*-]*)", word)):
        return None
    return ("/" + match[1] if match[1].startswith("/") else "~") + match[2].rstrip("/")
