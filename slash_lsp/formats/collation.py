"""The order of JavaScript's `localeCompare` in English, for ASCII and accented letters.

Other scripts follow by code point.
"""

import unicodedata

CollationKey = tuple[list[int], list[str], list[bool]]
_SIGNS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_WEIGHTS = {sign: at - len(_SIGNS) for at, sign in enumerate(_SIGNS)}


def collation_key(text: str) -> CollationKey:
    """Compare by letters, then by accents, then with lower case first."""
    letters: list[int] = []
    accents: list[str] = []
    capitals: list[bool] = []
    for character in unicodedata.normalize("NFD", text):
        if accents and unicodedata.combining(character):
            accents[-1] += character
            continue
        for folded in character.casefold():
            letters.append(_WEIGHTS.get(folded, ord(folded)))
            accents.append("")
            capitals.append(folded != character)
    return letters, accents, capitals
