"""`python -m tests.robustness.fuzz header|arguments|template [libFuzzer flags]`. Needs atheris."""

import sys

import atheris

with atheris.instrument_imports(include=["slash_lsp"]):
    import slash_lsp.hosts.xcsh.template_analysis  # noqa: F401
    from tests.robustness import properties, test_properties

check = getattr(properties, f"check_{sys.argv[1]}")
PIECES = [
    *test_properties.HEADER,
    *test_properties.BODY,
    "{{#each ",
    "{{/each}}",
    "{{arg 1}}",
    "(add ",
]


def run(data):
    # Patterns hide their branches from the fuzzer, so high bytes stand for whole tokens.
    check("".join(chr(byte) if byte < 128 else PIECES[(byte - 128) % len(PIECES)] for byte in data))


atheris.Setup(sys.argv[:1] + sys.argv[2:], run)
atheris.Fuzz()
