//! The colour of each series, which follows its name from chart to chart.

use plotters::style::RGBColor;

use crate::chart::{draw_png, draw_svg};
use crate::{Chart, PlotError};

/// The first six stay apart for colour-blind readers.
const COLORS: [RGBColor; 12] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x55, 0x3c, 0x9a),
    RGBColor(0x8c, 0x56, 0x3b),
    RGBColor(0x8a, 0xa8, 0x1e),
    RGBColor(0xb0, 0x1c, 0x5c),
    RGBColor(0x0b, 0x5d, 0x5d),
    RGBColor(0x9b, 0x8c, 0xe6),
];
/// A series with no name is not any of those that have one.
const UNNAMED: RGBColor = RGBColor(0x47, 0x55, 0x69);

/// The colours of some charts' series. A name has one colour in all of them, and two names share a
/// colour only once all twelve are taken.
///
/// ```
/// use berolina_report::{CategoryChart, Chart, Palette};
///
/// let both = CategoryChart::new("Score", "").value("", "chess", 0.5).value("", "sergeant", 0.6);
/// let one = CategoryChart::new("Draws", "").value("", "sergeant", 0.2);
/// let charts: [Chart; 2] = [both.into(), one.into()];
/// // Drawn alone, the second chart still has the Sergeant in the second colour.
/// assert!(Palette::of(&charts).svg(&charts[1..])?.contains("#D55E00"));
/// # Ok::<(), berolina_report::PlotError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Palette {
    /// Each name, with its place in [`COLORS`].
    names: Vec<(String, usize)>,
}

impl Palette {
    /// Gives out colours in the order in which the names first appear.
    pub fn of<'a>(charts: impl IntoIterator<Item = &'a Chart>) -> Self {
        let legends: Vec<Vec<&str>> = charts.into_iter().map(Chart::series_names).collect();
        let (mut palette, mut uses) = (Self::default(), [0; COLORS.len()]);
        for &name in legends.iter().flatten() {
            if name.is_empty() || palette.place(name).is_some() {
                continue;
            }
            let beside = legends.iter().filter(|legend| legend.contains(&name)).flatten();
            let taken: Vec<usize> = beside.filter_map(|other| palette.place(other)).collect();
            let place = (0..COLORS.len()).min_by_key(|place| (taken.contains(place), uses[*place]));
            let place = place.expect("there are colours");
            uses[place] += 1;
            palette.names.push((name.to_owned(), place));
        }
        palette
    }

    /// Draws charts in rows, as one SVG document.
    pub fn svg(&self, charts: &[Chart]) -> Result<String, PlotError> {
        draw_svg(charts, self)
    }

    /// Draws charts in rows, as one PNG file.
    pub fn png(&self, charts: &[Chart]) -> Result<Vec<u8>, PlotError> {
        draw_png(charts, self)
    }

    pub(crate) fn color(&self, name: &str) -> RGBColor {
        self.place(name).map_or(UNNAMED, |place| COLORS[place])
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().find(|(known, _)| known == name).map(|&(_, place)| place)
    }
}
