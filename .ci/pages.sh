#!/usr/bin/env bash
# Lints the pages' JavaScript, and checks its layout and its JSDoc types.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/javascript-tools

PATH=$tools/node_modules/.bin:$PATH
prettier --check --log-level warn --print-width 100 "crates/**/*.{js,mjs}"
tsc --project jsconfig.json
oxlint --deny-warnings --deny suspicious --allow prefer-add-event-listener --deny eqeqeq --deny no-var crates
echo "pages: the scripts pass prettier, tsc and oxlint"
