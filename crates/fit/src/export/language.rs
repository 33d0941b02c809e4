//! The little that exports need to know of each programming language.

/// A language in which weights can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C99.
    C,
    /// Rust.
    Rust,
    /// Python 3.
    Python,
}

/// The width of a constant's numbers, in the languages that ask.
#[derive(Clone, Copy)]
pub(super) enum Bits {
    Sixteen,
    ThirtyTwo,
}

impl Language {
    /// Whole lines of comment.
    pub(super) fn comment(self, text: &str) -> String {
        let mark = if self == Self::Python { "#" } else { "//" };
        text.lines().map(|line| format!("{mark} {line}").trim_end().to_owned() + "\n").collect()
    }

    /// Those around a list.
    pub(super) fn brackets(self) -> (char, char) {
        if self == Self::C { ('{', '}') } else { ('[', ']') }
    }

    /// Declares a number, or an array of these `lengths`. Formatters are told to leave its layout.
    pub(super) fn constant(self, name: &str, bits: Bits, lengths: &[usize], value: &str) -> String {
        let (in_c, in_rust) = match bits {
            Bits::Sixteen => ("short", "i16"),
            Bits::ThirtyTwo => ("int", "i32"),
        };
        let if_laid_out = |text| if value.contains('\n') { text } else { "" };
        match self {
            Self::C => {
                let lengths: String = lengths.iter().map(|len| format!("[{len}]")).collect();
                format!("static const {in_c} {name}{lengths} = {value};\n")
            }
            Self::Rust => {
                let array_of = |item, len| format!("[{item}; {len}]");
                let kind = lengths.iter().rev().fold(in_rust.to_owned(), array_of);
                format!(
                    "{}pub const {name}: {kind} = {value};\n",
                    if_laid_out("#[rustfmt::skip]\n")
                )
            }
            Self::Python => format!("{name} = {value}{}\n", if_laid_out("  # fmt: skip")),
        }
    }
}
