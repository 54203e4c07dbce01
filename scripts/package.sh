#!/usr/bin/env bash
# Writes one tarball under target/package, which serves a cluster with nothing else but oc or kubectl.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$1 target=${CARGO_TARGET_DIR:-target}

cargo build --locked --release --package launcher --package shiftmeter
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
name=shiftmeter-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
stage=$target/package/$name

rm -rf "$target/package"
mkdir -p "$stage"
# Only what git tracks, since a checkout that was deployed from holds secrets.
git ls-files deploy docs | tar -cf - -T - | tar -C "$stage" -xf -
cp -R dist LICENSE CHANGELOG.md "$target"/release/shiftmeter{,-serve} "$tools/bin/caddy" "$stage"
mv "$stage/deploy/package.md" "$stage/README.md"
tar -C "$target/package" -czf "$stage.tar.gz" "$name"
rm -r "$stage"
echo "$stage.tar.gz"
