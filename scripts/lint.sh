#!/usr/bin/env bash
set -euxo pipefail
cd "$(dirname "$0")/.."

cargo fmt --all --check
cargo clippy --locked --workspace --all-targets -- --deny warnings
cargo deny --log-level error check licenses sources
actionlint
shellcheck scripts/*.sh .ci/run
for file in deploy/*Caddyfile; do
  caddy fmt "$file" | diff "$file" -
done
npx eslint --max-warnings 0 .
npx prettier --check '**/*.{js,css,scss}'
npx stylelint 'style/*.css' 'crates/**/*.css'
npx html-validate public/*.html
npx tsc
