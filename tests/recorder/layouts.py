"""Seeded layouts: a few commands and skills whose names clash, for a driver to place."""

import random
from typing import NamedTuple

_WORDS = ("ship", "fix", "a-b", "Ship", "v1.2", "né", "x_y", "7")
_FOLDERS = ("git", "ship", "a/b", "_parts", ".old", "node_modules", "My Tools")
_ODD_KEYS = ("2024", "1.50", "true", "null", '""', "Two Words", "/lead", "' pad '", "[a]", "a/b")


class Item(NamedTuple):
    """A command or a skill, as the driver likes."""

    mark: str
    """Unique in its layout. It is in the description and the body, to show which file ran."""
    folders: tuple[str, ...]
    stem: str
    """The name of its file or folder."""
    key: str | None
    """The header's `name`, as YAML."""

    def path(self):
        return "/".join((*self.folders, self.stem))

    def text(self, *header_lines):
        """Return it as Markdown with a header."""
        name = self.key and f"name: {self.key}"
        header = "\n".join(filter(None, (name, f"description: About {self.mark}", *header_lines)))
        return f"---\n{header}\n---\nDo {self.mark}.\n"

    def names(self, separator, prefix=None):
        """Return what someone might type: its file or its key, with or without its folders."""
        ends = (self.stem, *([self.key.strip("'\" ")] if self.key else ()))
        starts = [(), self.folders, *([(prefix,), (prefix, *self.folders)] if prefix else ())]
        return [separator.join((*start, end)) for end in ends if end for start in starts]


def layout(driver, seed, number):
    """Return one case, with a listing and an expansion for each name that the driver gives."""
    chance = random.Random(f"layout-{seed}-{number}")
    words = chance.sample(_WORDS, chance.randint(2, 4))
    if driver.layout_words and chance.random() < 0.5:
        words += chance.choices(driver.layout_words, k=2)
    items = [_item(f"M{at}", words, chance) for at in range(chance.randint(3, 10))]
    fields, names = driver.layout(items, chance)
    case = {"id": f"layout-{seed}-{number}", "about": "A generated layout.", "git": True}
    expansions = [{"input": line} for line in dict.fromkeys(map(driver.typed, names))]
    return case | {driver.layout_listing: {}, "expansions": expansions} | fields


def _item(mark, words, chance):
    folders = tuple(chance.choice(_FOLDERS).split("/")) if chance.random() < 0.25 else ()
    stem, word = chance.choice(words), chance.choice(words)
    prefixed = f"{chance.choice(('kit', 'git', *folders))}:{word}"
    keys = (None, stem, word, f"own-{mark.lower()}", prefixed, chance.choice(_ODD_KEYS))
    return Item(mark, folders, stem, chance.choices(keys, (6, 4, 5, 2, 2, 1))[0])
