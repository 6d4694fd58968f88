#!/bin/sh
# Installs Windows Python and Node under wine. Run it from the root of the checkout.
set -eu

pip="$1 -m pip --quiet --disable-pip-version-check"
target=$PWD/.tools/windows

if ! command -v wine >/dev/null || ! command -v x86_64-w64-mingw32-ld >/dev/null; then
  as_root=
  [ "$(id -u)" -eq 0 ] || as_root=sudo
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    wine wine64 binutils-mingw-w64-x86-64
fi
[ -f "$target/python/python.exe" ] || micromamba create --quiet --yes --prefix "$target/python" \
  --platform win-64 --override-channels --channel conda-forge python=3.11
[ -f "$target/node/node.exe" ] || micromamba create --quiet --yes --prefix "$target/node" \
  --platform win-64 --override-channels --channel conda-forge nodejs=20

# pip evaluates markers for this system, so what only Windows needs is named.
packages=$target/python/Lib/site-packages
$pip install --upgrade --target "$packages" --platform win_amd64 --python-version 3.11 \
  --only-binary :all: '.[test]' colorama
rm -r "$packages/slash_lsp"
printf 'Z:%s\n' "$PWD" >"$packages/checkout.pth"

# watchfiles needs a function that wine 8 lacks. An older one does the same work.
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$target/random.def"
x86_64-w64-mingw32-ld --shared -e 0 "$target/random.def" -o "$target/python/bcryptprimitives.dll"

wineboot --init
winecfg -v win10

# Windows shares each drive as \\localhost\C$. Under wine that is a link, and no network.
mkdir -p "$WINEPREFIX/dosdevices/unc/localhost"
ln -sfn ../../../drive_c "$WINEPREFIX/dosdevices/unc/localhost/c\$"
