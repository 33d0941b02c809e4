#!/usr/bin/env bash
# Compiles and runs the exported evaluators in C, Rust and Python, and the example engine.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v cc >/dev/null || ! command -v python3 >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends gcc libc6-dev python3 >/dev/null
fi
rustfmt --check --edition 2024 examples/engine/main.rs
cargo test --locked --test cli -- --ignored evaluators::
