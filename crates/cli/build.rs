//! Builds every file of `configs/` into the program as a preset.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // The link inside the crate is what `cargo package` copies. A checkout on Windows may hold it
    // as a plain file.
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo"));
    let link = package.join("configs");
    let folder = if link.is_dir() { link } else { package.join("../../configs") };
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut entries = Vec::new();
    collect(&folder, "", &mut entries)?;
    entries.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("set by cargo"));
    fs::write(out.join("presets.rs"), format!("&[{}]", entries.join(",\n")))
}

fn collect(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_stem().unwrap_or_default().display());
        if path.is_dir() {
            collect(&path, &format!("{name}/"), entries)?;
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            entries.push(format!("({name:?}, include_str!({path:?}))"));
        }
    }
    Ok(())
}
