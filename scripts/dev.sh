#!/usr/bin/env bash
# Serves the sandbox, with `trunk serve` behind its proxy. The page reloads on every save.
set -euo pipefail
cd "$(dirname "$0")/.."
programs=$1 port=${TRUNK_SERVE_PORT:-8490}
shift

trunk serve --port "$port" --dist "${CARGO_TARGET_DIR:-target}/dev" >&2 &
trunk=$!
trap 'kill $trunk 2>/dev/null' EXIT
"$programs/shiftmeter-sandbox" --dev-server "$port" "$@"
