"""Seeded sets of skills, from a few short ones to far more than any budget holds."""

import json
import random
from typing import NamedTuple

_SCRIPTS = (
    "review the code and say what breaks when a user asks for tests",
    "vérifie le déploiement größere Änderung añadir",
    "проверить код перед выпуском и найти ошибки",
    "代码 审查 部署之前 テストを 実行する 검토",
    "مراجعة الكود בדיקה कोड समीक्षा",
    "😀 🚀 👩\u200d💻 𠮷 e\u0301 🇫🇷",
)
_MARKS = ("<b>", "a&b", '"q"', "it's", "x: y", "#1", "\n", "\n\n", "  ", "\t", "\u00a0", "\\", "`")
_NAMES = ("a", "b", "deploy", "z", "a-b", "ab", "x9", "x10", "review-pull-request")
_COUNTS = (1, 3, 8, 20, 40, 80, 150, 300)
_LENGTHS = (10, 60, 150, 300, 600, 1000, 1100, 1700)


class Skill(NamedTuple):
    name: str
    """Unique in its set, and valid on every host."""
    description: str

    def text(self, *header_lines):
        """Return its SKILL.md."""
        description = f"description: {json.dumps(self.description, ensure_ascii=False)}"
        header = "\n".join((f"name: {self.name}", description, *filter(None, header_lines)))
        return f"---\n{header}\n---\nDo {self.name}.\n"


def skill_set(driver, seed, number):
    """Return one case. The driver places the skills, and adds its own keys and settings."""
    chance = random.Random(f"{seed}-{number}")
    count = chance.randint(1, chance.choice(_COUNTS))
    longest, scripts = chance.choice(_LENGTHS), chance.sample(_SCRIPTS, chance.randint(1, 3))
    words = [word for script in scripts for word in script.split()]
    skills = [
        Skill(f"{chance.choice(_NAMES)}-{at}", _description(chance, words, longest))
        for at in range(count)
    ]
    case = {"id": f"skills-{seed}-{number}", "about": "A generated set of skills.", "git": True}
    return case | {"context": {}, "expansions": []} | driver.skill_set(skills, chance)


def _description(chance, words, longest):
    text, length = chance.choice(words), chance.randint(1, longest)
    while len(text) < length:
        text += " " + chance.choice(_MARKS if chance.random() < 0.03 else words)
    return text
