//! The shipped networks, built in from `data/weights`.

use std::sync::OnceLock;

use berolina_rules::{Color, Rules, Variant};

use super::Network;

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(($name, include_bytes!(concat!(env!("SHIPPED_WEIGHTS"), "/", $name, ".net")))),*]
    };
}

const FILES: &[(&str, &[u8])] =
    shipped!("berolina", "chess", "berolina-plus", "sergeant", "berolina-vs-chess");

impl Network {
    /// The names of the variants for which a network is shipped.
    pub fn shipped_variants() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|&(name, _)| name)
    }

    /// The shipped network whose pawns are most like `variant`'s, adapted to it.
    pub fn nearest(variant: &Variant) -> Network {
        let distance = |shipped: &Variant| {
            let apart = |ours: Rules| {
                Color::ALL
                    .map(|side| ours.pawn(side).distance(variant.rules().pawn(side)))
                    .iter()
                    .sum()
            };
            u32::min(apart(shipped.rules()), apart(shipped.rules().swapped()))
        };
        let shipped = Network::shipped_variants().filter_map(|name| Variant::parse(name, &[]).ok());
        let nearest = shipped.min_by_key(distance).and_then(|nearest| Network::shipped(&nearest));
        nearest.expect("some network is shipped").adapted_to(variant)
    }

    /// The shipped network for `variant`'s rules, with the armies in either colour order.
    pub fn shipped(variant: &Variant) -> Option<Network> {
        static READ: [OnceLock<Network>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        let index = Network::shipped_variants().position(|name| {
            Variant::parse(name, &[])
                .is_ok_and(|shipped| shipped.rules().same_but_for_colours(variant.rules()))
        })?;
        let read = || Network::from_bytes(FILES[index].1).expect("a test reads every shipped file");
        let network = READ[index].get_or_init(read);
        Some(if network.variant() == variant {
            network.clone()
        } else {
            network.adapted_to(variant)
        })
    }
}
