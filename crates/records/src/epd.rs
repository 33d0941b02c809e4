//! Lines of EPD: a position, then operations such as `hmvc 7; id "a;b";`.

use berolina_rules::{Position, Variant};

use crate::error::{Error, Result, quoted};
use crate::scan;

/// Reads a line of EPD or a FEN. The operations `hmvc` and `fmvn` set the move counters.
///
/// ```
/// use berolina_rules::Variant;
///
/// let line = r#"4k3/8/8/8/8/8/4P3/4K3 b - - hmvc 7; fmvn 31; id "a;b";"#;
/// let position = berolina_records::parse_epd(&Variant::default(), line)?;
/// assert_eq!(position.fen(), "4k3/8/8/8/8/8/4P3/4K3 b - - 7 31");
/// # Ok::<(), berolina_records::Error>(())
/// ```
pub fn parse_epd(variant: &Variant, line: &str) -> Result<Position> {
    split(variant, line).map(|(position, _)| position)
}

/// Writes a position as EPD: four fields, and the move counters as operations.
///
/// ```
/// use berolina_rules::Variant;
///
/// let line = berolina_records::to_epd(&Variant::berolina().start());
/// assert_eq!(line, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - hmvc 0; fmvn 1;");
/// ```
pub fn to_epd(position: &Position) -> String {
    let fields = position.fen().split(' ').take(4).collect::<Vec<_>>().join(" ");
    format!("{fields} hmvc {}; fmvn {};", position.halfmove_clock(), position.fullmove_number())
}

/// The position at the start of `line`, and the text after it.
pub(crate) fn split<'a>(variant: &Variant, line: &'a str) -> Result<(Position, &'a str)> {
    // Spreadsheets and shells put quotes around a FEN.
    let line = line.trim_start().trim_start_matches('"');
    let mut rest = line;
    let mut fields = [""; 6];
    for (number, field) in fields.iter_mut().enumerate() {
        let ends_field = |c: char| c.is_whitespace() || matches!(c, ';' | '|' | '[' | ',' | '"');
        let (word, after) = scan::until(scan::after(rest, char::is_whitespace), ends_field);
        if word.is_empty() || (number >= 4 && !is_integer(word)) {
            break;
        }
        (*field, rest) = (word, after);
    }
    if !scan::has(fields[0], b'/') && looks_like_position(line) {
        return Err(Error::invalid("the FEN must be the first column"));
    }
    let fen = &line[..line.len() - rest.len()];
    let rest = rest.strip_prefix('"').unwrap_or(rest);
    let position = match (counter(rest, "hmvc")?, counter(rest, "fmvn")?) {
        (None, None) => Position::from_fen(variant, fen),
        (clock, number) => {
            let or_field = |field: &'a str, default| if field.is_empty() { default } else { field };
            fields[4] = clock.unwrap_or(or_field(fields[4], "0"));
            fields[5] = number.unwrap_or(or_field(fields[5], "1"));
            Position::from_fen(variant, &fields.join(" "))
        }
    };
    Ok((position.map_err(Error::invalid)?, rest))
}

fn counter<'a>(operations: &'a str, opcode: &str) -> Result<Option<&'a str>> {
    match operand(operations, opcode) {
        Some(text) if !is_integer(text) => Err(Error::invalid(format_args!(
            "`{opcode}` needs a whole number, not {}",
            quoted(text)
        ))),
        operand => Ok(operand),
    }
}

/// A negative counter is still a counter, for the FEN reader to refuse.
fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The operand of an operation, without its quotes.
pub(crate) fn operand<'a>(operations: &'a str, opcode: &str) -> Option<&'a str> {
    if !operations.contains(opcode) {
        return None;
    }
    let mut in_quotes = false;
    let ends_operation = |c| {
        in_quotes ^= c == '"';
        c == ';' && !in_quotes
    };
    operations.split(ends_operation).find_map(|operation| {
        let operand = operation.trim().strip_prefix(opcode)?;
        let is_whole_word = !operand.starts_with(char::is_alphanumeric);
        is_whole_word.then(|| operand.trim_start().trim_matches(['"', '“', '”']))
    })
}

/// Whether `line` starts with something like the ranks of a FEN, sound or not. A date has too few.
pub(crate) fn looks_like_position(line: &str) -> bool {
    let (word, _) = scan::until(scan::after(line, char::is_whitespace), char::is_whitespace);
    let count = |mark: u8| word.bytes().filter(|&byte| byte == mark).count();
    count(b'/') >= 3 && (count(b':') == 0 || !word.contains("://"))
}
