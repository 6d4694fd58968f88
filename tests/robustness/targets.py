"""Each parser's property, with the tokens that lead the fuzzer and the seeded tests into it."""

from tests.hosts.handlebars.templates import SOUP
from tests.robustness import configuration, properties

ODD = [
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "é",
    "😀",
    "\u2028",
    "\x0c",
    "\x85",
    "\ufeff",
    "\ud800",
    "\0",
    "\\",
]
HEADER = [
    *ODD,
    "a: ",
    "\ndescription: ",
    "\nargument-hint: ",
    "\nname: ",
    "\narguments: ",
    "word",
    "true",
    "1",
    *"\"'[]{}<>:#&*!|?-,%@`",
]
DOLLARS = [
    "$1",
    "$0",
    "$40",
    "$@",
    "$@[2:",
    "$ARGUMENTS",
    "$$",
    "$&",
    "${1}",
    "[0]",
    "awk '{print ",
    "!`",
    "@a.md",
    "it's",
]
BODY = [
    *ODD,
    *DOLLARS,
    *SOUP,
    "---\n",
    "\n---",
    "<!--",
    "-->",
    "```",
    "`",
    "!{",
    "prompt = ",
    '"""',
    "{{args}}",
]
SHELL = [
    *"'\"`$(){}[]<>|&;\\\n #*=",
    "git",
    "cat ~/a",
    "bash",
    "xargs",
    "$1",
    "<<E",
    "é😀",
    "\ud800",
]
TEMPLATE = [*BODY, "{{#each ", "{{/each}}", "{{arg 1}}", "(add "]
KEYS = [*HEADER, "\ntools: ", "\nagent: ", "\nmodel: ", "\n  - ", "\n  a: ", "|-\n  ", "''"]
SLICES = [*ODD, *DOLLARS, "${@:", "${1:-", "${ARGUMENTS:-", *"}:2'\""]
JSON = [*ODD, *'{}[],:"', '"a"', "null", "true", "-1e999", "//", "/*", "*/", "\\u", "\\ud83d"]
TOML = [*ODD, *"[]{}=.,#'\"", '"""', "'''", "prompt", "\\u00e9", "\\\n", "1979-05-27"]
VALUES = [*JSON, "[]", "{}", "./", "../", "~/", "kit", "@s", "source", "strict", "*", ".md", "C:"]
GLOBS = [*ODD, *"*?[]!^-{},/.a", "**", "**/", "[[:alpha:]]"]
MARKDOWN = [*ODD, "`", "``", "```", "~~~", "\n```", "> ", "bash", "a"]
COMMENTS = [*KEYS, "# slash-lsp: ignore", "<!-- slash-lsp: ignore", "shadows", "shadowd", "\n---\n"]
REFERENCES = [*ODD, "{file:", "{env:", "}", "A", "a", "../", "./", "~/", ".env", "kit/", "home/"]
SCRIPT = [*ODD, *"(){}[],;:=.'\"`", "=>", "...", "${", "const a", "a", "name", "description"]
SCRIPT += ["export default ", "return ", "function ", "class ", "new ", "\\u{", "\\x", " as "]
URIS = [*ODD, "/", "//", "%", "%3A", "%5C", "%ff", "c:", "..", "file:", "localhost", "?", "#"]

TARGETS = {
    "arguments": (properties.check_arguments, BODY),
    "baseline": (configuration.check_baseline, VALUES),
    "copilot-header": (properties.check_copilot_header, KEYS),
    "file": (properties.check_file, [*BODY, "#tool:", "${input:", "@{", "[a](b)"]),
    "globs": (properties.check_globs, GLOBS),
    "header": (properties.check_header, KEYS),
    "json": (properties.check_json, JSON),
    "manifest": (configuration.check_manifest, VALUES),
    "markdown": (properties.check_markdown, MARKDOWN),
    "omp-template": (properties.check_omp_template, TEMPLATE),
    "pi-arguments": (properties.check_pi_arguments, SLICES),
    "pi-header": (properties.check_pi_header, KEYS),
    "plain-header": (properties.check_plain_header, KEYS),
    "references": (configuration.check_references, REFERENCES),
    "scan": (configuration.check_scan, VALUES),
    "settings": (configuration.check_settings, [*VALUES, "trustScripts", "alsoCheck"]),
    "shell": (properties.check_shell, SHELL),
    "suppressions": (configuration.check_suppressions, COMMENTS),
    "template": (properties.check_template, TEMPLATE),
    "toml": (properties.check_toml, TOML),
    "typescript": (properties.check_typescript, SCRIPT),
    "uri": (properties.check_uri, URIS),
}
