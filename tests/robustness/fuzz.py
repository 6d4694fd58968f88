"""`python -m tests.robustness.fuzz TARGET [libFuzzer flags]`. Needs atheris.

The targets are header, arguments, template, shell, toml and manifest.
"""

import sys

import atheris

with atheris.instrument_imports(include=["slash_lsp"]):
    import slash_lsp.hosts.shared.omp_family.template_analysis  # noqa: F401
    from tests.robustness import configuration, properties, test_properties


def check_manifest(text):
    """Splice the text into each sample, at a place that its length chooses."""
    for name, sample in configuration.TEXTS.items():
        at = len(text) * 37 % len(sample)
        content = sample[:at] + text + sample[at:]
        configuration.check_configuration(name, content.encode("utf-8", "replace"))


check = getattr(properties, f"check_{sys.argv[1]}", None) or globals()[f"check_{sys.argv[1]}"]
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
