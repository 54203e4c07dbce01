#!/usr/bin/env bash
# Serves the sandbox, and builds the console again on every save. Reload the page to see it.
set -euo pipefail
cd "$(dirname "$0")/.."
programs=$1 out=${CARGO_TARGET_DIR:-target}/dev
shift

build=(cargo run --locked --package bundle -- --quick --out "$out")
"${build[@]}"
watchexec --postpone --on-busy-update=queue --shell=none --watch={src,style,public,crates,index.html} -- "${build[@]}" &
watcher=$!
trap 'kill $watcher 2>/dev/null' EXIT
"$programs/shiftmeter-sandbox" --dist "$out" "$@"
