"""Size and time limits. A file or request past one is refused, and the rest keep working."""

INPUT_BYTES = 2 * 1024 * 1024
OUTPUT_BYTES = 8 * 1024 * 1024
NESTING = 100
PATH_LENGTH = 4096
GLOB_LENGTH = 1000
# Counted, not timed, so that an input gets the same answer on every machine.
TEMPLATE_STEPS = 200_000
YAML_NODES = 50_000
PROBLEMS_PER_FILE = 200
SCRIPT_SECONDS = 10.0
