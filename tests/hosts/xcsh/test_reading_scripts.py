import pytest

from slash_lsp.formats.typescript import read_custom_commands, read_extension
from slash_lsp.project import queries


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('export default (pi: API) => pi.registerCommand("a", { description: "A" })', [("a", "A")]),
        (
            "const N = 'b' as const; pi?.registerCommand(`x-${N}`, {description: 'it\\'s' + '!'})",
            [("x-b", "it's!")],
        ),
        ("const o = {n: 'c', description: 'C'}; registerCommand(/* c */ o.n, o)", [("c", "C")]),
        ("// pi.registerCommand('no')\nconst s = \"pi.registerCommand('no')\"", []),
        ("for (const n of names) pi.registerCommand(n, {})", [(None, "")]),
        ("let n = 'a'; n = 'b'; pi.registerCommand(n)", [(None, "")]),
        ("const n = 'a'; list.map((n) => pi.registerCommand(n))", [(None, "")]),
        ("const a = a + a; pi.registerCommand(a)", [(None, "")]),
        pytest.param("(" * 20_000, [], id="deep"),
        ("enum N { A = 'a' }; pi['registerCommand'](N.A)", [("a", "")]),
        ("const add = pi.registerCommand.bind(pi); add('a')", [(None, "")]),
        ("const { registerCommand: add } = pi; add('a')", [(None, "")]),
        ("export default pi => { pi.registerCommand('a', { description: 'b' ;", [(None, "")]),
    ],
)
def test_extension_names(source, expected):
    assert [command[:2] for command in read_extension(source).commands] == expected


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("export default () => ({ name: 'a', execute() { return { name: 'no' } } })", ["a"]),
        (
            "export default async function (api) { const f = () => { return 1 };"
            "return [{name: 'a'}, {'name': 'b'}] }",
            ["a", "b"],
        ),
        ("const name = 'a'; const make: Factory = () => ({ name }); export default make", ["a"]),
        ("function make() { return { name: 'a' } }\nexport { make as default }", ["a"]),
        ("module.exports = () => ({ name: 'a' })", ["a"]),
        ("class C { readonly name = 'a' }\nexport default (api) => new C(api)", ["a"]),
        ("export default () => ({ name: process.env.X })", [None]),
        ("const all = [{name: 'a'}]; all.push(more); export default () => all", [None]),
        ("const f = () => f(); export default f", [None]),
        ("", [None]),
        ("const meta = { name: 'a' }; export default () => ({ ...meta, execute() {} })", ["a"]),
        ("class C { constructor() { this.name = 'a' } }; export default () => new C()", ["a"]),
    ],
)
def test_custom_command_names(source, names):
    assert [command.name for command in read_custom_commands(source)] == names


def register(name):
    return f"pi.registerCommand('{name}', {{ description: 'About {name}' }});"


def test_every_source_of_extensions(box):
    box.write(
        {
            ".xcsh/extensions/a.ts": register("a") + register("twice"),
            ".xcsh/extensions/b/index.js": "import './more.js';",
            ".xcsh/extensions/b/more.ts": "import './index';" + register("b"),
            ".xcsh/extensions/c/package.json": '{"pi": {"extensions": ["src/main.ts"]}}',
            ".xcsh/extensions/c/src/main.ts": register("c"),
            ".xcsh/extensions/off.ts": register("off"),
            "~/.xcsh/agent/extensions/d.js": register("twice"),
            "~/.xcsh/plugins/package.json": '{"dependencies": {"kit": "1"}}',
            "~/.xcsh/plugins/node_modules/kit/package.json": '{"xcsh": {"extensions": ["e.js"]}}',
            "~/.xcsh/plugins/node_modules/kit/e.js": register("e"),
            "~/f.ts": register("f"),
            ".xcsh/settings.json": '{"extensions": ["~/f.ts"],'
            ' "disabledExtensions": ["extension-module:off"]}',
        }
    )
    found = {c.name: c for c in queries.commands([box.view()]) if c.kind == "extension"}
    assert sorted(found) == ["a", "b", "c", "e", "f", "twice"]
    assert (found["a"].description, found["twice"].level) == ("About a", "user")
    assert box.marks(".xcsh/extensions/a.ts") == [("shadowed", "'twice'")]
    result = box.expand("/a x")
    assert (result.outcome, "needs the running agent" in result.warnings[0]) == ("handled", True)


def test_a_computed_name_is_a_warning_in_the_file_the_listing_and_the_result(box):
    box.write({".xcsh/extensions/a.ts": "/* é😀 */ pi.registerCommand(prefix + 'x', {})"})
    assert box.marks(".xcsh/extensions/a.ts") == [("unreadable-name", "prefix + 'x'")]
    assert "cannot be read" in box.view().warnings()[0]
    assert "might take this" in box.expand("/anything").warnings[0]
    assert box.expand("plain").warnings == ()


@pytest.mark.parametrize(
    ("source", "says"),
    [
        ("export default () => ({ name: 'a', execute( {", "does not parse"),
        ("export const helper = 1", "no default export"),
        ("export { default } from './impl'", "without running"),
    ],
)
def test_a_module_without_a_name_says_why(box, source, says):
    (problem,) = box.write({".xcsh/commands/a/index.ts": source}).problems(
        ".xcsh/commands/a/index.ts"
    )
    assert says in problem.message
