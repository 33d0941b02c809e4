//! The colour of each series, which follows its name from chart to chart.

use plotters::style::RGBColor;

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
#[derive(Clone, Debug, Default)]
pub(crate) struct Palette {
    /// Each name, with its place in [`COLORS`].
    names: Vec<(String, usize)>,
}

impl Palette {
    /// Gives out colours in the order in which the names first appear in the charts' legends.
    pub(crate) fn of(legends: &[Vec<&str>]) -> Self {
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

    pub(crate) fn color(&self, name: &str) -> RGBColor {
        self.place(name).map_or(UNNAMED, |place| COLORS[place])
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().find(|(known, _)| known == name).map(|&(_, place)| place)
    }
}
