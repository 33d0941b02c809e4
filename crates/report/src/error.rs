use plotters::drawing::DrawingAreaErrorKind;

pub(crate) const MAX_PIXELS: u64 = 150_000_000;

/// Why a chart could not be drawn or read back.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlotError {
    /// The drawing library or the PNG encoder failed.
    #[error("cannot draw the chart: {0}")]
    Draw(String),
    /// The picture would take too much memory.
    #[error("a picture of {0} pixels is past the limit of {MAX_PIXELS}")]
    TooLarge(u64),
    /// The page was not written by [`Page`](crate::Page).
    #[error("the page holds no chart data")]
    NoChartData,
    /// The page's chart data is of a version that this release does not know.
    #[error("the page's chart data has version {0}, which needs a newer release")]
    Version(u32),
    /// The page's chart data does not parse.
    #[error("the page's chart data is damaged: {0}")]
    Damaged(String),
}

impl PlotError {
    pub(crate) fn draw(error: impl std::fmt::Display) -> Self {
        Self::Draw(error.to_string())
    }
}

/// The result of a drawing step on backend `B`.
pub(crate) type Drawn<B> =
    Result<(), DrawingAreaErrorKind<<B as plotters::prelude::DrawingBackend>::ErrorType>>;
