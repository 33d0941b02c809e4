//! The user's options with which Fairy-Stockfish would play something else than was meant.

use std::path::Path;

use berolina_rules::{Color, Variant};

use super::{EngineSettings, Failure};
use crate::FairyVariant;
use crate::names::compact;

/// Its options for files of variants and for networks. Each takes a list of paths.
pub(super) const VARIANT_PATH: &str = "VariantPath";
pub(super) const EVAL_FILE: &str = "EvalFile";

pub(super) fn given<'a>(settings: &'a EngineSettings, option: &str) -> Option<&'a str> {
    let found = settings.options.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(option));
    found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
}

/// Whether the user's files define the variant as we do, or `None` if they do not define it. The
/// engine keeps the first definition of a name.
pub(super) fn has_our_definition(fairy: &FairyVariant, settings: &EngineSettings) -> Option<bool> {
    let (ours, header) = (fairy.section(), format!("[{}:", fairy.name()));
    let section = |text: &str| {
        let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
        let mut lines = lines.skip_while(|line| !line.starts_with(&header)).map(String::from);
        let first = lines.next()?;
        Some((first, lines.take_while(|line| !line.starts_with('[')).collect::<Vec<_>>()))
    };
    let folder = settings.folder.clone().unwrap_or_default();
    let mut texts = std::env::split_paths(given(settings, VARIANT_PATH)?)
        .filter_map(|file| std::fs::read_to_string(folder.join(file)).ok());
    texts.find_map(|text| section(&text)).map(|theirs| Some(theirs) == section(&ours))
}

/// It takes the first network whose file's name begins with `name`, its name for the variant. With
/// none, it plays classically without a word.
pub(super) fn check_network(
    variant: &Variant,
    name: &str,
    settings: &EngineSettings,
) -> Result<(), Failure> {
    let Some(files) = given(settings, EVAL_FILE) else { return Ok(()) };
    let begins = |file: &Path, start| {
        file.file_name().unwrap_or_default().to_string_lossy().starts_with(start)
    };
    let is_chess = compact(name).starts_with("chess");
    let mut paths = std::env::split_paths(files);
    let Some(taken) = paths.find(|file| begins(file, name) || is_chess && begins(file, "nn-"))
    else {
        return Err(Failure::Unsupported(format!(
            "would ignore the network {files} in games of {variant}: it must be a network for \
             that variant, and its name must begin with `{name}`"
        )));
    };
    let pawns = Color::ALL.map(|color| variant.pawn(color).clone());
    let mut own: Vec<_> = pawns.into_iter().filter(|pawn| !pawn.is_builtin()).collect();
    own.dedup();
    let stem = taken.file_stem().unwrap_or_default().to_string_lossy();
    match Variant::parse(stem.strip_prefix("own-").unwrap_or(&stem), &own) {
        Ok(other) if other != *variant => Err(Failure::Unsupported(format!(
            "would play {variant} with {}, which is named for {other}",
            taken.display()
        ))),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::Protocol;

    fn with(option: &str, paths: &[&Path]) -> EngineSettings {
        let mut settings = EngineSettings::new(Protocol::Uci, "engine");
        let value = std::env::join_paths(paths).unwrap().into_string().unwrap();
        settings.options.push((option.into(), value));
        settings
    }

    #[test]
    fn a_network_must_be_named_for_the_variant_and_for_no_other() {
        for (files, refusal) in [
            (&["runs/berolina.nnue"][..], ""),
            (&["berolina-pilot.nnue"], ""),
            (&["chess.nnue", "berolina.nnue", "berolina-plus.nnue"], ""),
            (&["berolina/best.nnue"], "begin with `berolina`"),
            (&["berolina+torpedo.nnue"], "named for berolina+torpedo"),
            (&["berolina-vs-chess.nnue"], "named for berolina-vs-chess"),
            (&["berolina-plus.nnue", "berolina.nnue"], "named for berolina-plus"),
        ] {
            let settings = with(EVAL_FILE, &files.iter().map(Path::new).collect::<Vec<_>>());
            let checked = check_network(&Variant::berolina(), "berolina", &settings);
            assert_eq!(checked.is_ok(), refusal.is_empty(), "{files:?}");
            assert!(checked.err().is_none_or(|it| it.to_string().contains(refusal)), "{files:?}");
        }
    }

    #[test]
    fn a_definition_is_known_however_it_was_saved() {
        let fairy = FairyVariant::new(&Variant::parse("sergeant", &[]).unwrap());
        let ours = fairy.section();
        let file = tempfile::NamedTempFile::new().unwrap();
        for (text, expected) in [
            (format!("[a:chess]\n\n{ours}\n# Mine\n[b:chess]\nx = y\n"), Some(true)),
            (ours.replace('\n', "\r\n"), Some(true)),
            (format!("{ours}castling = false\n{ours}"), Some(false)),
            (ours.replace("[sergeant", "[sergeant+back"), None),
        ] {
            std::fs::write(&file, &text).unwrap();
            let settings = with(VARIANT_PATH, &[Path::new("missing.ini"), file.path()]);
            assert_eq!(has_our_definition(&fairy, &settings), expected, "{text}");
        }
    }
}
