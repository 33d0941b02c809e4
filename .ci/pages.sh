#!/usr/bin/env bash
# Lints the pages' JavaScript, and checks its JSDoc types.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v npm >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends npm >/dev/null
fi
tools=target/javascript-tools
[ -x "$tools/node_modules/.bin/oxlint" ] ||
    npm install --silent --no-audit --no-fund --prefix "$tools" typescript@7.1.2 oxlint@1.99.0

# A page's scripts are joined into one, so each is checked as that one.
page=$tools/replay.js
cat crates/pages/assets/{board,replay}.js >"$page"
"$tools/node_modules/.bin/tsc" --noEmit --allowJs --checkJs --strict --target es2022 --lib es2022,dom "$page"
"$tools/node_modules/.bin/oxlint" --no-ignore --deny-warnings "$page"
