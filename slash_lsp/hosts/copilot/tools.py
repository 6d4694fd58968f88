"""`#tool:name` in a body, which Copilot replaces with the name that the model knows."""

import re
from collections.abc import Iterator

from slash_lsp.base.text import Edit, Span
from slash_lsp.formats.javascript import WHITESPACE

_TABLE = """
    agent/runSubagent=runSubagent edit/createDirectory=create_directory edit/createFile=create_file
    edit/createJupyterNotebook=create_new_jupyter_notebook edit/editFiles=edit_files
    edit/editNotebook=edit_notebook_file edit/rename=vscode_renameSymbol
    execute/createAndRunTask=create_and_run_task execute/getTerminalOutput=get_terminal_output
    execute/killTerminal=kill_terminal execute/runInTerminal=run_in_terminal
    execute/runNotebookCell=run_notebook_cell execute/runTask=run_task execute/runTests=runTests
    execute/sendToTerminal=send_to_terminal execute/testFailure=testFailure
    read/getNotebookSummary=copilot_getNotebookSummary read/getTaskOutput=get_task_output
    read/problems=get_errors read/readFile=read_file
    read/readNotebookCellOutput=read_notebook_cell_output
    read/terminalLastCommand=terminal_last_command read/terminalSelection=terminal_selection
    read/viewImage=view_image search/codebase=semantic_search search/fileSearch=file_search
    search/listDirectory=list_dir search/textSearch=grep_search search/usages=vscode_listCodeUsages
    todo=manage_todo_list vscode/askQuestions=vscode_askQuestions
    vscode/extensions=vscode_searchExtensions_internal vscode/installExtension=install_extension
    vscode/memory=memory vscode/newWorkspace=create_new_workspace
    vscode/resolveMemoryFileUri=resolve_memory_file_uri vscode/runCommand=run_vscode_command
    vscode/toolSearch=tool_search vscode/vscodeAPI=get_vscode_api web/githubRepo=github_repo
    web/githubTextSearch=github_text_search
"""
TOOLS = dict(pair.split("=") for pair in _TABLE.split())
"""Each tool's full name, and the name that the model knows."""
FULL_NAMES = {name.rpartition("/")[2]: name for name in TOOLS}
_TYPED = re.compile(rf"(?<=[{WHITESPACE}])#([\w-]++)(?::[0-9]++\b)?", re.ASCII)
_LINE = re.compile(r"[^\r\n]+")
_FENCE = re.compile(r"(`{3,}|~{3,})(.*)")
_CODE = re.compile(r"`[^`]+`")
_REFERENCE = re.compile(rf"#file:[^{WHITESPACE}#]+|#tool:([\w./-]+)", re.IGNORECASE | re.ASCII)


def tool_edits(text: str, body_start: int) -> Iterator[Edit]:
    """Find each known tool outside code and links, with its replacement."""
    for start, line in _prose_lines(text, body_start):
        found = [match for match in _REFERENCE.finditer(line) if match[1] in TOOLS]
        is_code, is_link = _masks(line) if found else (b"", b"")
        for match in found:
            if not is_code[match.start()] and not any(is_link[match.start() : match.end() + 1]):
                yield Edit(Span(*match.span()).shifted(start), f"'{TOOLS[match[1]]}'")


def with_typed_tools(message: str) -> str:
    """Replace each `#name` in a message, where a tool goes by the last part of its name."""
    return _TYPED.sub(
        lambda typed: f"'{TOOLS[FULL_NAMES[typed[1]]]}'" if typed[1] in FULL_NAMES else typed[0],
        message,
    )


def _prose_lines(text: str, start: int) -> Iterator[tuple[int, str]]:
    opening = ""
    for line in _LINE.finditer(text, start):
        fence = _FENCE.match(line[0].strip(WHITESPACE))
        if not opening and fence:
            opening = fence[1]
        elif not opening:
            yield line.start(), line[0]
        elif fence and fence[1].startswith(opening) and not fence[2]:
            opening = ""


def _masks(line: str) -> tuple[bytes, bytes]:
    """Mark the offsets in code spans, and those in or just after links."""
    is_code, is_link = bytearray(len(line) + 1), bytearray(len(line) + 1)
    for code in _CODE.finditer(line):
        is_code[code.start() : code.end()] = b"\1" * len(code[0])
    for start, end in _links(line):
        if line[start - 1 : start] != "!" and not is_code[start]:
            is_link[start : end + 1] = b"\1" * (end + 1 - start)
    return bytes(is_code), bytes(is_link)


def _links(line: str) -> Iterator[Span]:
    # Searched by hand, since a pattern would take quadratic time on a line of brackets.
    end = 0
    while (start := line.find("[", end)) >= 0 and (middle := line.find("](", start)) >= 0:
        if not (end := line.find(")", middle + 3) + 1):
            return
        yield Span(start, end)
