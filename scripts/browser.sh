#!/usr/bin/env bash
# Makes sure that the tests have a Chromium: Debian's if it can be installed, else the one on PATH, else Playwright's own.
set -euo pipefail

if [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  if ! hash chromium chromium-headless-shell 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends chromium chromium-headless-shell
  fi
elif ! command -v chromium chromium-browser >/dev/null; then
  npx playwright install chromium
fi
