"""Handlebars' own helpers and the ones xcsh registers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import NamedTuple

from slash_lsp.formats import javascript as js
from slash_lsp.hosts.shared.omp_family.handlebars import runtime
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import Frame, Helper, HelperError, Options

BUILT_IN = frozenset(("each", "if", "unless", "with", "log", "lookup"))
HOOKS = frozenset(("helperMissing", "blockHelperMissing"))
# These read the running agent's state.
NOT_MODELLED = frozenset(("SECTION_SEPERATOR", "anchor", "sel", "jtdToTypeScript", "href", "hline"))
_INHERITED_KEYS = frozenset(
    ("constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString")
) | {"toString", "valueOf", "__proto__"}


class HelperEntry(NamedTuple):
    run: Helper
    usage: str
    summary: str


HELPERS: dict[str, HelperEntry] = {}
_Body = Callable[..., object]


def _helper(usage: str, summary: str, arity: int | None) -> Callable[[_Body], _Body]:
    """Register a function of the context and exactly `arity` values, padded as JavaScript pads."""

    def register(body: _Body) -> _Body:
        def run(this: object, values: Sequence[object]) -> object:
            if arity is None:
                return body(this, *values)
            return body(this, *(*values, *[js.UNDEFINED] * arity)[:arity])

        HELPERS[usage.lstrip("#").split()[0]] = HelperEntry(run, usage, summary)
        return body

    return register


def _options(value: object) -> Options:
    if not isinstance(value, Options):
        raise HelperError("has the wrong number of parameters")
    return value


def _string(value: object) -> str:
    if not isinstance(value, str):
        raise HelperError("needs text, and got a number, list or other value")
    return value


def _or(value: object, default: object) -> object:
    return default if js.is_nullish(value) else value


def _is_empty(value: object) -> bool:
    if isinstance(value, list):
        return not value
    return not js.is_truthy(value) and not js.strictly_equal(value, 0.0)


def _only_parameter(values: Sequence[object]) -> tuple[object, Options]:
    return values[0], _options(values[1] if len(values) == 2 else None)


def _holds(value: object, options: Options) -> bool:
    counts = js.is_truthy(value) or js.is_truthy(options.hash.get("includeZero"))
    return counts and not _is_empty(value)


@_helper("#if value", "The block, if the value is true and not an empty list.", None)
def _if(this: object, *values: object) -> object:
    value, options = _only_parameter(values)
    return options.block(taken=_holds(value, options))(this)


@_helper("#unless value", "The block, if the value is false or an empty list.", None)
def _unless(this: object, *values: object) -> object:
    value, options = _only_parameter(values)
    return options.block(taken=not _holds(value, options))(this)


@_helper("#with value", "The block, with the value as `this`.", None)
def _with(this: object, *values: object) -> object:
    value, options = _only_parameter(values)
    if _is_empty(value):
        return options.block(taken=False)(this)
    return options.block()(value, options.data, [value])


@_helper("#each list", "The block once for each item, as `this`, with `@index`.", 2)
def each(this: object, collection: object, last: object) -> object:
    options = _options(last)
    if not isinstance(collection, (list, dict)) or not collection:
        return options.block(taken=False)(this)
    render, data = options.block(), runtime.child_frame(options.data)

    def piece(item: object, position: Frame) -> str:
        data.update(position)
        return js.to_string(render(item, data, [item, position["key"]]))

    return js.join(starmap(piece, iterations(collection)))


def iterations(collection: object) -> Iterator[tuple[object, Frame]]:
    """Yield each item of a list or object, with the `@` variables that give its position."""
    keys = js.own_keys(collection) if isinstance(collection, (list, dict)) else []
    for index, name in enumerate(keys):
        key = float(index) if isinstance(collection, list) else name
        ends = {"first": not index, "last": index == len(keys) - 1}
        yield js.own_property(collection, name), {"key": key, "index": float(index), **ends}


@_helper("lookup list index", "An item, counted from 0, or a property.", 3)
def _lookup(this: object, owner: object, key: object, options: object) -> object:
    if not js.is_truthy(owner):
        return owner
    _options(options)
    return js.own_property(owner, js.to_string(key))


@_helper("log value", "Nothing: it writes to the agent's log.", 0)
def _log(this: object) -> object:
    return js.UNDEFINED


@_helper("arg 1", "One argument, counted from 1. Empty inside `each`.", 1)
def _arg(this: object, position: object) -> object:
    number = position if isinstance(position, float) else js.parse_int(position)
    return _or(js.own_property(js.own_property(this, "args"), js.to_string(number - 1)), "")


@_helper("len value", "The length of a list or text, else 0.", 1)
def _len(this: object, value: object) -> object:
    return js.own_property(value, "length") if isinstance(value, (str, list)) else 0.0


@_helper("not value", "True if the value is false. An empty list counts as true.", 1)
def _not(this: object, value: object) -> object:
    return not js.is_truthy(value)


@_helper("default value fallback", "The value, or the fallback if it is empty.", 2)
def _default(this: object, value: object, fallback: object) -> object:
    return value if js.is_truthy(value) else fallback


@_helper('join list ", "', "The items with a separator between them.", 2)
def _join(this: object, items: object, separator: object) -> object:
    between = separator if isinstance(separator, str) else ", "
    return js.join_array(items, between) if isinstance(items, list) else ""


@_helper("add a b", "JavaScript's `+`: arguments are text, so it joins them.", 2)
def _add(this: object, left: object, right: object) -> object:
    return js.add(_or(left, 0.0), _or(right, 0.0))


@_helper("sub a b", "The difference of two numbers.", 2)
def _sub(this: object, left: object, right: object) -> object:
    return js.to_number(_or(left, 0.0)) - js.to_number(_or(right, 0.0))


@_helper('pluralize count "one" "many"', "The count and the word that fits it.", 3)
def _pluralize(this: object, count: object, one: object, many: object) -> object:
    return js.join(map(js.to_string, (count, one if js.strictly_equal(count, 1.0) else many)), " ")


@_helper("includes list item", "True if the list holds exactly that item.", 2)
def _includes(this: object, items: object, wanted: object) -> bool:
    return isinstance(items, list) and any(js.strictly_equal(item, wanted) for item in items)


@_helper("escapeXml value", 'The value with `&`, `<`, `>` and `"` escaped.', 1)
def _escape_xml(this: object, value: object) -> object:
    text = js.to_string(_or(value, ""))
    for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;")):
        text = js.replace_all(text, character, entity)
    return text


@_helper("jsonStringify value", "The value as compact JSON.", 1)
def _json_stringify(this: object, value: object) -> object:
    return value if value is js.UNDEFINED else js.to_json(value)


@_helper('#when a "==" b', "The block, if the comparison holds. `==` is strict.", 4)
def _when(this: object, left: object, operator: object, right: object, options: object) -> object:
    equal, order = js.strictly_equal(left, right), js.compare(left, right)
    outcomes = {"==": equal, "===": equal, "!=": not equal, "!==": not equal}
    outcomes |= {"<": order < 0, ">": order > 0, "<=": order <= 0, ">=": order >= 0}
    return _options(options).block(taken=outcomes.get(js.to_string(operator), False))(this)


@_helper("#ifAny a b", "The block, if any value is true.", None)
def _if_any(this: object, *values: object) -> object:
    return _options(values[-1]).block(taken=any(map(js.is_truthy, values[:-1])))(this)


@_helper("#ifAll a b", "The block, if every value is true.", None)
def _if_all(this: object, *values: object) -> object:
    return _options(values[-1]).block(taken=all(map(js.is_truthy, values[:-1])))(this)


@_helper("#has list item", "The block, if the list holds the item.", 3)
def _has(this: object, collection: object, item: object, options: object) -> object:
    if isinstance(collection, dict) and isinstance(item, (str, float)):
        found = js.to_string(item) in collection or item in _INHERITED_KEYS
    else:
        found = bool(_includes(this, collection, item))
    return _options(options).block(taken=found)(this)


@_helper('#list items prefix="- "', "The block for each item; also `suffix=`, `join=`.", 2)
def _list(this: object, items: object, last: object) -> object:
    if not isinstance(items, list) or not items:
        return ""
    options = _options(last)
    prefix, suffix = (js.to_string(_or(options.hash.get(key), "")) for key in ("prefix", "suffix"))
    separator = _string(_or(options.hash.get("join"), "\n"))
    rows = (prefix + js.to_string(options.block()(item)) + suffix for item in items)
    return js.join(rows, unescaped(separator))


@_helper('#table items headers="A|B"', "A Markdown table with the block as each row.", 2)
def _table(this: object, items: object, last: object) -> object:
    if not isinstance(items, list) or not items:
        return ""
    options = _options(last)
    head = ""
    if not js.is_nullish(headers := options.hash.get("headers")):
        names = _string(headers).split("|")
        head = f"| {' | '.join(names)} |\n| {' | '.join(['---'] * len(names))} |\n"
    return head + js.join((f"| {_trimmed_block(options, item)} |" for item in items), "\n")


@_helper('#codeblock lang="sh"', "The block in a code fence.", 1)
def _codeblock(this: object, last: object) -> object:
    language = js.to_string(_or(_options(last).hash.get("lang"), ""))
    return f"```{language}\n{_trimmed_block(last, this)}\n```"


@_helper('#xml "tag"', "The block between tag lines, or nothing if it is blank.", 2)
def _xml(this: object, tag: object, options: object) -> object:
    content, name = _trimmed_block(options, this), js.to_string(tag)
    return f"<{name}>\n{content}\n</{name}>" if content else ""


def unescaped(separator: str) -> str:
    return separator.replace("\\n", "\n").replace("\\t", "\t")


def _trimmed_block(options: object, context: object) -> str:
    return js.trim(_string(_options(options).block()(context)))
