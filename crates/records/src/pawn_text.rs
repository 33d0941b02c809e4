//! A pawn on one line, as record files and PGN tags hold it:
//! `graz steps=forward,diagonal captures=forward double_steps= takes_en_passant=false`.
//! A pawn with changes of its own ends in `changes=torpedo,back`.

use berolina_rules::{Changes, Color, Direction, Pawn, PawnKind, Variant};

use crate::error::{Error, Result, quoted};

pub(crate) fn write(pawn: &Pawn) -> String {
    let list = |directions: Vec<Direction>| {
        directions.iter().map(Direction::to_string).collect::<Vec<_>>().join(",")
    };
    let kind = pawn.kind();
    let changes = kind.changes().to_string().replacen('+', " changes=", 1).replace('+', ",");
    format!(
        "{} steps={} captures={} double_steps={} takes_en_passant={}{changes}",
        pawn.name(),
        list(kind.step_directions()),
        list(kind.capture_directions()),
        list(kind.double_step_directions()),
        kind.takes_en_passant(),
    )
}

pub(crate) fn parse(text: &str) -> Result<Pawn> {
    let malformed = || {
        let form = "NAME steps=... captures=... double_steps=... takes_en_passant=true|false";
        Error::invalid(format_args!("{} is not a pawn of the form `{form}`", quoted(text)))
    };
    let mut words = text.split_whitespace();
    let name = words.next().ok_or_else(malformed)?;
    let mut value = |key: &str| words.next()?.strip_prefix(key)?.strip_prefix('=');
    let mut list = |key| value(key).and_then(directions).ok_or_else(malformed);
    let (steps, captures, double_steps) =
        (list("steps")?, list("captures")?, list("double_steps")?);
    let takes_en_passant =
        value("takes_en_passant").and_then(|text| text.parse().ok()).ok_or_else(malformed)?;
    let changes: Changes = value("changes").unwrap_or_default().parse().map_err(Error::invalid)?;
    let kind = PawnKind::new(&steps, &captures, &double_steps, takes_en_passant)
        .map_err(Error::invalid)?
        .with(changes)
        .map_err(Error::invalid)?;
    match Pawn::builtin().into_iter().find(|pawn| pawn.name() == name && pawn.kind() == kind) {
        Some(builtin) => Ok(builtin),
        None => Pawn::new(name, kind).map_err(Error::invalid),
    }
}

fn directions(text: &str) -> Option<Vec<Direction>> {
    let all = [Direction::Forward, Direction::Diagonal, Direction::Sideways];
    text.split_terminator(',')
        .map(|name| all.into_iter().find(|direction| direction.to_string() == name))
        .collect()
}

/// The variant's name, with the definition of any pawn that the name alone does not settle.
pub(crate) fn spell_out(variant: &Variant) -> String {
    let pawns = Color::ALL.into_iter().map(|color| variant.pawn(color));
    let mut own: Vec<String> = pawns.filter(|pawn| !pawn.is_builtin()).map(write).collect();
    own.dedup();
    if own.is_empty() { variant.to_string() } else { format!("{variant} ({})", own.join("; ")) }
}
