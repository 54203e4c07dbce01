#!/usr/bin/env bash
# Installs environment.yml and wasm-bindgen into the given folder, unless they are there already.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$1

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

command -v cc >/dev/null || fail "Shiftmeter needs a C compiler, and found no cc on PATH." \
  "  Debian, Ubuntu: sudo apt-get install build-essential" \
  "  Fedora, RHEL:   sudo dnf install gcc" \
  "  macOS:          xcode-select --install"

if ! cmp -s environment.yml "$tools/environment.yml"; then
  # A shell function hides these from PATH, so also ask the variables that their shell set-up exports.
  installer=$(command -v micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
  [ -n "$installer" ] || fail "Shiftmeter installs its toolchain with micromamba, mamba or conda, and found none on PATH." \
    "Get micromamba, a single file: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  echo "Installing the toolchain in $tools (once; about 3 GB)" >&2
  rm -rf "$tools"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$installer" env create --prefix "$tools" --file environment.yml >&2
  cp environment.yml "$tools/environment.yml"
fi

export PATH="$tools/bin:$PATH"
# The tool must be of exactly the library's version.
version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
if [ "$("$tools/bin/wasm-bindgen" --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
  echo "Building wasm-bindgen $version (once; a few minutes)" >&2
  cargo install --locked --force --root "$tools" --bin wasm-bindgen --version "$version" wasm-bindgen-cli
fi
