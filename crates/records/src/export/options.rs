//! The choices of an export.

/// Which positions of a game are exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Positions {
    /// Its [quiet positions](crate::GameRecord::quiet_positions).
    Quiet,
    /// Every one in which a move was played.
    All,
}

/// How rows with named columns are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A line of names, and then the values. What is unknown is empty.
    Csv,
    /// The same, with tabs between the values.
    Tsv,
    /// A JSON object on each line. What is unknown is `null`.
    JsonLines,
}

impl TableFormat {
    /// What stands between the values, in the formats that have a line of names.
    pub(super) fn delimiter(self) -> Option<&'static str> {
        match self {
            Self::Csv => Some(","),
            Self::Tsv => Some("\t"),
            Self::JsonLines => None,
        }
    }
}
