#!/usr/bin/env bash
# Installs a conda environment file into a folder, unless the folder holds exactly that one already.
set -euo pipefail
file=$1 folder=$2 description=$3

cmp -s "$file" "$folder/environment.yml" && exit 0

# A shell function hides these from PATH, so also ask the variables that their shell set-up exports.
installer=$(command -v micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
if [ -z "$installer" ]; then
  printf '%s\n' >&2 "Shiftmeter installs its tools with micromamba, mamba or conda, and found none on PATH." \
    "Get micromamba, a single file: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  exit 1
fi
echo "Installing $description in $folder, once" >&2
rm -rf "$folder"
CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$installer" env create --prefix "$folder" --file "$file" >&2
cp "$file" "$folder/environment.yml"
