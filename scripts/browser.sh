#!/usr/bin/env bash
# Makes sure that the tests have a Chromium: the one on PATH, else Debian's, else Playwright's own.
set -euo pipefail

if command -v chromium chromium-browser >/dev/null; then
  exit 0
elif [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends chromium
else
  npx playwright install chromium
fi
