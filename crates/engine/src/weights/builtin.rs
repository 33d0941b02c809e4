//! The shipped weights, built in from `data/weights`.

use std::sync::OnceLock;

use berolina_rules::{Pawn, Variant};

use crate::Weights;

const VARIANTS: usize = 5;

/// One set of shipped weights: each variant's name and file, parsed on first use.
struct WeightSet {
    files: [(&'static str, &'static str); VARIANTS],
    parsed: [OnceLock<Weights>; VARIANTS],
}

macro_rules! weight_set {
    ($folder:literal) => {
        weight_set!($folder, "chess", "berolina", "berolina-plus", "sergeant", "berolina-vs-chess")
    };
    ($folder:literal, $($name:literal),+) => {
        WeightSet {
            files: [$(($name, include_str!(concat!(env!("SHIPPED_WEIGHTS"), $folder, $name, ".toml")))),+],
            parsed: [const { OnceLock::new() }; VARIANTS],
        }
    };
}

static CURRENT: WeightSet = weight_set!("/");
static VERSION_0_1: WeightSet = weight_set!("/0.1/");

impl WeightSet {
    fn made_for(&self, variant: &Variant) -> Option<&Weights> {
        let serves = |name: &str| {
            Variant::parse(name, &[])
                .is_ok_and(|shipped| shipped.rules().same_but_for_colours(variant.rules()))
        };
        let index = self.files.iter().position(|(name, _)| serves(name))?;
        let parse =
            || Weights::from_toml(self.files[index].1).expect("a test reads every shipped file");
        Some(self.parsed[index].get_or_init(parse))
    }

    fn weights(&self, variant: &Variant) -> Weights {
        if let Some(weights) = self.made_for(variant) {
            return weights.adapted_to(variant);
        }
        if let Some(weights) = self.made_for(&variant.unchanged()) {
            return weights.adapted_to(variant);
        }
        Weights::borrowed(variant, |kind| {
            let closest = Pawn::builtin().into_iter().min_by_key(|pawn| pawn.kind().distance(kind));
            let weights = closest.and_then(|pawn| self.made_for(&Variant::symmetric(pawn)));
            (weights.expect("each built-in pawn has shipped weights").clone(), 0)
        })
    }
}

impl Weights {
    /// The shipped weights. Where none were tuned for `variant`, each army borrows those of the
    /// built-in pawn whose definition is closest, and [`borrowing`](Weights::borrowing) says so.
    pub fn builtin(variant: &Variant) -> Weights {
        CURRENT.weights(variant)
    }

    /// The weights that were [`builtin`](Weights::builtin) in version 0.1. They never change.
    pub fn builtin_0_1(variant: &Variant) -> Weights {
        VERSION_0_1.weights(variant)
    }
}
