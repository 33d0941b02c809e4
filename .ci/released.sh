#!/usr/bin/env bash
# Holds the promise to programs: the release's own programs, examples and tests, which are the
# largest users of its libraries, must still compile against today's crates.
set -euo pipefail
cd "$(dirname "$0")/.."

release=60e449d
old=target/released
rm -rf "$old" && mkdir -p "$old"
git archive "$release" Cargo.toml configs crates data | tar -x -C "$old"

# One package has all of them as its targets, and all of the release's dependencies.
{
    printf '[package]\nname = "released"\nedition = "2024"\nbuild = "crates/cli/build.rs"\n'
    printf '[workspace]\n[profile.dev]\ndebug = false\n[dependencies]\n'
    sed -n '/^\[workspace.dependencies\]/,/^\[workspace.lints/p' "$old/Cargo.toml" |
        sed -e '/^\[/d' -e '/^assert_cmd/d' -e 's|path = "crates/\([a-z]*\)".*|path = "../../crates/\1" }|'
    target() { printf '[[%s]]\nname = "%s"\npath = "%s"\n' "$1" "$2" "${3#"$old"/}"; }
    target bin berolina "$old/crates/cli/src/main.rs"
    target bin berolina-engine "$old/crates/cli/src/bin/berolina-engine.rs"
    for file in "$old"/crates/*/tests/*/main.rs; do target test "$(basename "$(dirname "$file")")" "$file"; done
    for file in "$old"/crates/*/examples/*.rs; do target example "$(basename "$file" .rs)" "$file"; done
} >"$old/manifest"
mv "$old/manifest" "$old/Cargo.toml"
cp Cargo.lock "$old"
cargo check --quiet --all-targets --manifest-path "$old/Cargo.toml" --target-dir target
echo "released: the release's programs, examples and tests compile against today's crates"
