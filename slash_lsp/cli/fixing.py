"""`slash-lsp check --fix`."""

from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.rewrite import replace_content, splice
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.engine import safe_fixes
from slash_lsp.project.snapshot import Snapshot

# One fix can uncover the next: valid YAML shows its keys, a parsed template its tags.
_MOST_ROUNDS = 10


def fix_file(snapshot: Snapshot, key: str, path: str) -> bool:
    """Whether the file was changed."""
    view = snapshot.view_of(key)
    entry = view.catalog.best_in_file(key)
    before = entry.file.data if entry and entry.file else None
    if not entry or before is None or entry.origin.is_installed or entry.is_deliberate:
        return False
    after = before
    titles: list[str] = []
    for _ in range(_MOST_ROUNDS):
        if not (fixes := safe_fixes(view, entry)):
            break
        after = splice(after, (edit for fix in fixes for edit in fix.edits))
        titles += [fix.title for fix in fixes]
        entry = entry._replace(file=SourceFile(key, after))
    if after == before:
        return False
    try:
        replace_content(path, before, after)
    except OSError as error:
        complain(f"{path} was left as it is: {error.strerror}.")
        return False
    complain(f"{view.environment.shorten(path)}: {'; '.join(dict.fromkeys(titles))}", "fixed")
    return True
