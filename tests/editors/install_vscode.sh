#!/bin/sh
# Installs what tests/editors/test_vscode.py drives. Run it from the root of the checkout.
set -eu

# The Chat input of older releases, such as conda-forge's 4.114, is hidden from extensions.
version=4.139.1
target=$PWD/.tools/code-server
PATH=$PWD/.tools/editors/bin:$PATH

install_code_server() {
  rm -rf "$target"
  mkdir -p "$target"
  cd "$target"
  npm pack --silent "code-server@$version" >/dev/null
  tar -xzf "code-server-$version.tgz" --strip-components=1
  rm "code-server-$version.tgz"
  # The install scripts only compile native modules, and the tests need none of those.
  for package in . lib/vscode lib/vscode/extensions; do
    (cd "$package" && npm install --loglevel=error --omit=dev --ignore-scripts --no-audit --no-fund)
  done
  touch ".installed-$version"
}

install_chromium() {
  as_root=
  [ "$(id -u)" -eq 0 ] || as_root=sudo
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium
}

if [ ! -x .tools/editors/bin/node ]; then
  echo "Node 24 is missing from .tools/editors: run 'make test-editors'." >&2
  exit 1
fi
[ -f "$target/.installed-$version" ] || (install_code_server)
command -v chromium >/dev/null || install_chromium
