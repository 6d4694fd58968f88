"""`python -m tests.robustness.fuzz TARGET [libFuzzer flags]`. Needs atheris.

Without a target, it lists them.
"""

import sys

import atheris

with atheris.instrument_imports(include=["slash_lsp"]):
    import slash_lsp.hosts.shared.omp_family.template_analysis  # noqa: F401
    from tests.robustness.targets import TARGETS

    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"The targets are {', '.join(TARGETS)}.")
    check, pieces = TARGETS[sys.argv[1]]
    # Hosts import their parts on first use, and only what is imported here is instrumented.
    for number in range(128):
        check(chr(number) + pieces[number % len(pieces)])


def run(data):
    # Patterns hide their branches from the fuzzer, so high bytes stand for whole tokens.
    check("".join(chr(byte) if byte < 128 else pieces[(byte - 128) % len(pieces)] for byte in data))


atheris.Setup(sys.argv[:1] + sys.argv[2:], run)
atheris.Fuzz()
