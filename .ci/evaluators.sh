#!/usr/bin/env bash
# Compiles and runs the exported evaluators in C, Rust and Python, and the example engine.
set -euo pipefail
cd "$(dirname "$0")/.."

.ci/install cc python3
rustfmt --check --edition 2024 examples/engine/main.rs
cargo test --locked --test cli -- --ignored evaluators::
