//! Tells the crate where the shipped weights are.

use std::env;
use std::path::PathBuf;

fn main() {
    // `cargo package` copies what the link points to; a Windows checkout may have no links.
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo"));
    let link = package.join("weights");
    let folder = if link.is_dir() { link } else { package.join("../../data/weights") };
    println!("cargo::rustc-env=SHIPPED_WEIGHTS={}", folder.display());
    println!("cargo::rerun-if-changed=build.rs");
}
