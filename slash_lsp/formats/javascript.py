"""JavaScript's values and conversions, which show through in the hosts' output.

Numbers are floats, null is None, arrays are lists and objects are dicts.
"""

import json
import math
import re
from collections.abc import Callable, Iterator
from typing import Final

from slash_lsp.base import limits
from slash_lsp.base.problems import InputError

WHITESPACE: Final = (
    "\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
UNDEFINED: Final = object()

_DECIMAL = r"[+-]?(?:Infinity|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
_PREFIXED = r"0(?:[xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)"
_INDEX = r"0|[1-9][0-9]{0,8}"


def trim(text: str) -> str:
    return text.strip(WHITESPACE)


def code_units(text: str) -> bytes:
    return text.encode("utf-16-be", "surrogatepass")


def from_code_units(units: bytes) -> str:
    return units.decode("utf-16-be", "surrogatepass")


def length(text: str) -> int:
    return len(text) if text.isascii() else len(code_units(text)) // 2


def check_output_size(size: int) -> None:
    if size > limits.OUTPUT_BYTES:
        raise InputError("limit", "The expansion would be larger than 8 MiB.")


def join(pieces: Iterator[str], separator: str = "") -> str:
    """Join, but stop as soon as the result is past the output limit."""
    kept = []
    size = -len(separator)
    for piece in pieces:
        size += len(piece) + len(separator)
        check_output_size(size)
        kept.append(piece)
    return separator.join(kept)


def substitute(pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str], text: str) -> str:
    """Substitute as `pattern.sub` does, but stop once the replacements pass the output limit."""
    size = 0

    def counted(match: re.Match[str]) -> str:
        nonlocal size
        replacement = replace(match)
        check_output_size(size := size + len(replacement))
        return replacement

    return pattern.sub(counted, text)


def whole_number(digits: str) -> int:
    """Parse an argument's position.

    One too long for `int` is treated as past the end of any list.
    """
    return int(digits.lstrip("0")[:18] or "0")


def is_nullish(value: object) -> bool:
    return value is None or value is UNDEFINED


def is_primitive(value: object) -> bool:
    return is_nullish(value) or isinstance(value, (str, float, bool))


def is_truthy(value: object) -> bool:
    if isinstance(value, float):
        return value != 0 and not math.isnan(value)
    return bool(value) if isinstance(value, (str, bool)) else not is_nullish(value)


def to_string(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return _number_text(value)
    if isinstance(value, list):
        return join_array(value, ",")
    if is_nullish(value):
        return "null" if value is None else "undefined"
    return "[object Object]"


def join_array(items: list[object], separator: str) -> str:
    return join(("" if is_nullish(item) else to_string(item) for item in items), separator)


def _number_text(number: float) -> str:
    if math.isnan(number):
        return "NaN"
    if number < 0:
        return "-" + _number_text(-number)
    if math.isinf(number):
        return "Infinity"
    if number < 1e15 and number.is_integer():
        return str(int(number))
    mantissa, _, exponent = repr(number).partition("e")
    if not exponent:
        return mantissa.removesuffix(".0")
    power, digits = int(exponent), mantissa.replace(".", "")
    if 0 < power < 21:
        return digits.ljust(power + 1, "0")
    if -7 < power < 0:
        return "0." + "0" * (-power - 1) + digits
    return f"{mantissa}e{power:+d}"


def to_number(value: object) -> float:
    if isinstance(value, (bool, float)):
        return float(value)
    if value is None:
        return 0.0
    text = trim(to_string(value))
    if re.fullmatch(_DECIMAL, text):
        return float(text)
    if re.fullmatch(_PREFIXED, text):
        whole = int(text, 0)
        return float(whole) if whole.bit_length() < 1024 else math.inf
    return math.nan if text else 0.0


def parse_int(value: object) -> float:
    digits = re.match(r"[+-]?[0-9]+", trim(to_string(value)))
    return float(digits[0]) if digits else math.nan


def _to_primitive(value: object) -> object:
    return value if is_primitive(value) else to_string(value)


def add(left: object, right: object) -> object:
    left, right = _to_primitive(left), _to_primitive(right)
    if isinstance(left, str) or isinstance(right, str):
        return join(map(to_string, (left, right)))
    return to_number(left) + to_number(right)


def strictly_equal(left: object, right: object) -> bool:
    if isinstance(left, (str, float)):
        return type(left) is type(right) and left == right
    return left is right


def loosely_equal(left: object, right: object) -> bool:
    if is_nullish(left) or is_nullish(right):
        return is_nullish(left) and is_nullish(right)
    if not is_primitive(left) and not is_primitive(right):
        return left is right
    return compare(left, right) == 0


def compare(left: object, right: object) -> float:
    """Return the sign of `left - right` as `<` sees it; NaN where neither order holds."""
    left, right = _to_primitive(left), _to_primitive(right)
    if isinstance(left, str) and isinstance(right, str):
        return 0 if left == right else -1 if code_units(left) < code_units(right) else 1
    first, second = to_number(left), to_number(right)
    return 0 if first == second else first - second


def own_property(owner: object, key: str) -> object:
    if isinstance(owner, dict):
        return owner.get(key, UNDEFINED)
    if not isinstance(owner, (str, list)):
        return UNDEFINED
    size = length(owner) if isinstance(owner, str) else len(owner)
    if key == "length":
        return float(size)
    if not re.fullmatch(_INDEX, key) or (index := int(key)) >= size:
        return UNDEFINED
    if isinstance(owner, str) and size != len(owner):
        return from_code_units(code_units(owner)[2 * index : 2 * index + 2])
    return owner[index]


def own_keys(owner: object) -> list[str]:
    """Return an object's keys in JavaScript's order: integer keys first, ascending."""
    if isinstance(owner, dict):
        return sorted(owner, key=lambda key: int(key) if re.fullmatch(_INDEX, key) else math.inf)
    if isinstance(owner, (str, list)):
        return [str(n) for n in range(length(owner) if isinstance(owner, str) else len(owner))]
    return []


def to_json(value: object) -> str:
    if isinstance(value, str):
        text = json.dumps(value, ensure_ascii=False)
        return re.sub("[\ud800-\udfff]", lambda half: f"\\u{ord(half[0]):04x}", text)
    if isinstance(value, list):
        return f"[{join(map(to_json, value), ',')}]"
    if isinstance(value, dict):
        keys = (key for key in own_keys(value) if value[key] is not UNDEFINED)
        return "{" + join((f"{to_json(key)}:{to_json(value[key])}" for key in keys), ",") + "}"
    if isinstance(value, bool) or (isinstance(value, float) and math.isfinite(value)):
        return to_string(value)
    return "null"


def replace_all(text: str, needle: str, replacement: str) -> str:
    """Replace as `String.replaceAll` does, expanding `$$`, `$&`, `` $` `` and `$'`."""
    parts = re.split(r"(\$[$&`'])", replacement)
    if len(parts) == 1:
        check_output_size(len(text) + text.count(needle) * (len(replacement) - len(needle)))
        return text.replace(needle, replacement)
    if text.count(needle) * len(parts) > limits.TEMPLATE_STEPS:
        raise InputError("limit", "The arguments hold too many `$` patterns to expand.")

    def pieces() -> Iterator[str]:
        position = 0
        while (start := text.find(needle, position)) >= 0:
            yield text[position:start]
            position = start + len(needle)
            for part in parts:
                if part == "$`":
                    yield text[:start]
                elif part == "$'":
                    yield text[position:]
                else:
                    yield {"$$": "$", "$&": needle}.get(part, part)
        yield text[position:]

    return join(pieces())
