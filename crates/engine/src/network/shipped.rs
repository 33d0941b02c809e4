//! The shipped networks, built in from `data/weights`.

use std::sync::OnceLock;

use berolina_rules::Variant;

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

    /// The shipped network for pawns that move like `variant`'s, in either colour order.
    pub fn shipped(variant: &Variant) -> Option<Network> {
        static READ: [OnceLock<Network>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        let orders = [variant.rules(), variant.rules().swapped()];
        let index = Network::shipped_variants().position(|name| {
            Variant::parse(name, &[]).is_ok_and(|shipped| orders.contains(&shipped.rules()))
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
