#!/usr/bin/env bash
# Adds the wasm target to Rust, and installs environment.yml and wasm-bindgen into the given folder. Each is done once.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$1

if ! command -v cc >/dev/null; then
  printf '%s\n' >&2 "Shiftmeter needs a C compiler, and found no cc on PATH." \
    "  Debian, Ubuntu: sudo apt-get install build-essential" \
    "  Fedora, RHEL:   sudo dnf install gcc" \
    "  macOS:          xcode-select --install"
  exit 1
fi

if ! command -v cargo >/dev/null; then
  echo "Shiftmeter needs Rust 1.100 or later, and found no cargo on PATH. Get it from https://rustup.rs" >&2
  exit 1
fi
[ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] || rustup target add wasm32-unknown-unknown

scripts/environment.sh environment.yml "$tools" "the toolchain (about 1 GB)"

export PATH="$tools/bin:$PATH"
# The tool must be of exactly the library's version.
version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
if [ "$("$tools/bin/wasm-bindgen" --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
  echo "Building wasm-bindgen $version (once; a few minutes)" >&2
  cargo install --locked --force --root "$tools" --bin wasm-bindgen --version "$version" wasm-bindgen-cli
fi
