#!/usr/bin/env bash
# `make test-fresh`: the committed `make demo` must work in a new clone with empty caches, for a user who is not root.
set -euo pipefail
cd "$(dirname "$0")/.."

home=$(mktemp -d)
git clone --quiet "file://$PWD" "$home/shiftmeter"
# That user may not be able to read this one's Rust.
cp -R "$(rustc --print sysroot)" "$home/rust"
as_user=()
if [ "$(id -u)" = 0 ]; then
  chown -R nobody "$home"
  as_user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi
installer=$(dirname "$(command -v micromamba mamba conda | head -n 1)")

# A job of its own, so that it and all that it starts can be stopped together.
set -m
"${as_user[@]}" env -i HOME="$home" PATH="$home/rust/bin:$installer:/usr/bin:/bin" \
  ${SSL_CERT_FILE:+"SSL_CERT_FILE=$SSL_CERT_FILE"} make --no-print-directory -C "$home/shiftmeter" demo >"$home/output" &
demo=$!
trap 'kill -INT -- -$demo 2>/dev/null; wait $demo || true; rm -rf "$home"' EXIT

until address=$(grep '^http://' "$home/output"); do
  kill -0 $demo
  sleep 1
done
curl --fail --silent --show-error "$address" | grep '<title>Shiftmeter' >/dev/null
curl --fail --silent --show-error "$address../api/v1/nodes" | grep openshift-minion-1 >/dev/null
echo "make demo served the console and the cluster after $SECONDS s"
