"""What a repository holds but does not ship: test fixtures, and copies of its skills."""

import os
import re
from collections.abc import Collection, Iterator

from slash_lsp.catalog.scan import is_within, lineage

_FIXTURES = frozenset(("fixtures", "__fixtures__", "test-fixtures", "test_fixtures", "testdata"))
_SET_ASIDE = frozenset(
    """archive archived skills-legacy legacy-skills worktrees .worktrees
    evals .evals benchmark benchmarks""".split()
)
_TESTS = frozenset(("test", "tests", "__tests__"))
_DOCUMENTATION = frozenset(("doc", "docs", "i18n", "l10n", "locales", "translations"))
# Below these, a folder has the name of a skill, a plugin or a category.
_COLLECTIONS = frozenset(("skills", "plugins", "extensions", "packages"))
# A folder such as `.opencode/plugins`, in which a skill loads only through a manifest.
_AGENTS_CODE = r"[\\/]\.\w+[\\/](?:plugins?|extensions)\Z"


def is_archive(name: str) -> bool:
    """Whether a folder's name says that what it holds is out of use."""
    # Without a mark, `legacy` may be a topic.
    pattern = r"(?i)[._]*(?:archive[ds]?|deprecated|disabled|retired|[._]legacy)"
    return bool(re.fullmatch(pattern, name))


def fixture_area(root: str, directory: str) -> str | None:
    """Return the folder of test data or examples that a skill, package or project lies in."""
    above = os.path.dirname(directory)
    # No category's name starts so.
    marked = {name for name in above.split(os.sep) if name[:1] in "._" and is_archive(name)}
    if area := _area(root, above, _TESTS | _SET_ASIDE, _FIXTURES | marked):
        return area
    documentation = _area(root, above, _DOCUMENTATION)
    examples = documentation and os.path.join(documentation, "examples")
    return examples if examples and is_within(above, examples) else None


def copies(
    root: str, skills: Collection[str], packages: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Yield each `SKILL.md` that is a copy or a program's data, with the folder that shows it."""
    documents: dict[str, list[tuple[str, str]]] = {}
    names, shipped, others = set(), set(), []
    for path in skills:
        collection, name = os.path.split(os.path.dirname(path))
        if area := _area(root, collection, _DOCUMENTATION):
            documents.setdefault(collection, []).append((path, area))
            continue
        if re.search(_AGENTS_CODE, collection[len(root) :]):
            yield path, collection
            continue
        names.add(name)
        package = next((above for above in lineage(collection) if above in packages), None)
        if package and package != collection:
            top = os.path.relpath(collection, package).partition(os.sep)[0]
            if top == "skills":
                shipped.add((package, name))
            elif not top.startswith("."):  # A hidden folder is some agent's own.
                others.append((path, package, name, top))
    built = {name for _, name in shipped}
    for path, package, name, top in others:
        if (package, name) in shipped or (top == "src" and name in built):
            yield path, os.path.join(package, top)
    # A translation lags behind, so it also holds skills that have since been renamed.
    for found in documents.values():
        if any(os.path.basename(os.path.dirname(path)) in names for path, _ in found):
            yield from found


def _area(
    root: str, directory: str, names: Collection[str], anywhere: Collection[str] = ()
) -> str | None:
    parts = directory[len(root) :].split(os.sep) if is_within(directory, root) else []
    for index, name in enumerate(parts):
        if name in anywhere or (name in names and parts[index - 1] not in _COLLECTIONS):
            return root + os.sep.join(parts[: index + 1])
    return None
