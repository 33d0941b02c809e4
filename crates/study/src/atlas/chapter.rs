//! All that the atlas says of one ending.

use berolina_endings::{Census, Counts, Error, KingMap, Material, Tables};
use berolina_rules::{Bitboard, Color, Variant};

use crate::atlas::contrast::{Contrasts, Example};
use crate::atlas::maxims::{MAXIMS, Maxim};

/// One ending. Each list has an entry for each pawn.
pub(crate) struct Chapter {
    pub(crate) name: String,
    pub(crate) censuses: Vec<Census>,
    pub(crate) contrasts: Contrasts,
    pub(crate) trials: Vec<Trial>,
}

/// How a rule of thumb fares with each pawn.
pub(crate) struct Trial {
    pub(crate) maxim: &'static Maxim,
    counts: Vec<Counts>,
    contrasts: Contrasts,
}

impl Trial {
    /// For each pawn, the share of the rule's positions that end as it says.
    pub(crate) fn shares(&self) -> impl Iterator<Item = f64> {
        self.counts.iter().map(|counts| counts.share(self.maxim.result))
    }

    /// A typical position in which the rule is right for the first pawn, and wrong for another.
    pub(crate) fn exception(&self) -> Option<&Example> {
        let mut examples = self.contrasts.commonest_first().into_iter().map(|it| &it.example);
        examples.find(|example| example.verdicts[0].result(example.turn) == self.maxim.result)
    }
}

impl Chapter {
    pub(crate) fn new(tables: &Tables, name: &str, variants: &[Variant]) -> Result<Chapter, Error> {
        let (mut censuses, mut surveys) = (Vec::new(), Vec::new());
        for variant in variants {
            let material = Material::parse(name, variant)?;
            censuses.push(tables.census(material)?);
            surveys.push(tables.survey(material)?);
        }
        let trials = MAXIMS.iter().filter(|maxim| maxim.ending == name).map(|maxim| Trial {
            maxim,
            counts: vec![Counts::default(); variants.len()],
            contrasts: Contrasts::default(),
        });
        let (name, trials) = (name.to_owned(), trials.collect());
        let mut chapter = Chapter { name, censuses, contrasts: Contrasts::default(), trials };
        while let Some(maps) = surveys.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() {
            chapter.add(&maps);
        }
        Ok(chapter)
    }

    fn add(&mut self, maps: &[KingMap]) {
        for turn in Color::ALL {
            self.contrasts.add(maps, turn, Bitboard::ALL);
        }
        for Trial { maxim, counts, contrasts } in &mut self.trials {
            let kings = (maxim.black_kings)(&maps[0]);
            if kings.any() {
                contrasts.add(maps, maxim.turn, kings);
                counts.iter_mut().zip(maps).for_each(|(it, map)| it.add(map, maxim.turn, kings));
            }
        }
    }
}
