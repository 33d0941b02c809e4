#!/usr/bin/env bash
# Type-checks the programs and their tests for Windows.
set -euo pipefail
cd "$(dirname "$0")/.."

triple=x86_64-pc-windows-msvc
if [[ ! -d $(rustc --print target-libdir --target $triple) ]]; then
    # Without rustup's copy of that standard library, conda-forge has one for each compiler.
    version=$(rustc --version | cut -d ' ' -f 2)
    sysroot=$PWD/target/windows-$version
    [[ -d $sysroot/lib/rustlib/$triple ]] ||
        micromamba create --quiet --yes --no-deps -p "$sysroot" -c conda-forge "rust-std-$triple=$version"
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $sysroot"
fi
cargo check --quiet --locked --workspace --all-targets --target $triple
echo "windows: the workspace type-checks"
