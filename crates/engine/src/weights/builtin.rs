//! The shipped weights, built in from `data/weights`.

use std::sync::OnceLock;

use berolina_rules::{Pawn, Variant};

use crate::Weights;

macro_rules! shipped {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!(env!("SHIPPED_WEIGHTS"), "/", $name, ".toml")))),*]
    };
}

const FILES: [(&str, &str); 5] =
    shipped!("chess", "berolina", "berolina-plus", "sergeant", "berolina-vs-chess");

/// The shipped weights made for `variant`, parsed on first use.
fn shipped(variant: &Variant) -> Option<&'static Weights> {
    static PARSED: [OnceLock<Weights>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    let serves = |name: &str| {
        let orders = [variant.kinds(), variant.kinds().swapped()];
        Variant::parse(name, &[]).is_ok_and(|shipped| orders.contains(&shipped.kinds()))
    };
    let index = FILES.iter().position(|(name, _)| serves(name))?;
    let parse = || Weights::from_toml(FILES[index].1).expect("a test reads every shipped file");
    Some(PARSED[index].get_or_init(parse))
}

impl Weights {
    /// The shipped weights. Where none were tuned for `variant`, each army borrows those of the
    /// built-in pawn whose definition is closest, and [`borrowing`](Weights::borrowing) says so.
    pub fn builtin(variant: &Variant) -> Weights {
        if let Some(weights) = shipped(variant) {
            return weights.adapted_to(variant);
        }
        Weights::borrowed(variant, |kind| {
            let closest = Pawn::builtin().into_iter().min_by_key(|pawn| pawn.kind().distance(kind));
            let weights = closest.and_then(|pawn| shipped(&Variant::symmetric(pawn)));
            (weights.expect("each built-in pawn has shipped weights").clone(), 0)
        })
    }
}
