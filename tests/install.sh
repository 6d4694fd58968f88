#!/bin/sh
# Installs the committed tree from a wheel and from a git URL, and runs each outside the checkout.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -R "$checkout/examples" examples
"$PYTHON" -m venv venv
pip="venv/bin/python -m pip --quiet --disable-pip-version-check"
$pip wheel --no-deps --wheel-dir wheels "$checkout"

for source in wheels/*.whl "git+file://$checkout"; do
  $pip install "$source"
  PATH="$scratch/venv/bin:$PATH" sh examples/demo.sh >output
  grep -q "argument-mismatch" output
  HOME="$scratch/examples/xcsh/home" venv/bin/slash-lsp expand --cwd examples/xcsh/project \
    '/review src/app.py "error handling"' >output
  grep -q "Pay most attention to error handling." output
  venv/bin/python -c "import slash_lsp.server"
  $pip uninstall --yes slash-lsp
  echo "runs when installed from $source"
done
