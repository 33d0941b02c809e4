//! What a study stores of each engine, and whether the engines were trained alike.

use berolina_engine::{Model, Network, Weights};
use berolina_play::job::ModelId;
use berolina_report::prose::counted;
use berolina_rules::Variant;
use serde::{Deserialize, Serialize};

pub(super) const SHIPPED: &str = "shipped";
pub(super) const SHIPPED_NETWORK: &str = "shipped network";
pub(super) const ADAPTED: &str = "adapted by this study";
pub(super) const TRAINED: &str = "trained by this study";

/// Networks are trained alike if their games differ by no more than this factor.
const MOST_GAMES_RATIO: f64 = 1.1;

/// The engine that plays one variant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct EngineInfo {
    pub(crate) variant: String,
    /// Where the weights come from. With an outside engine they only draw the openings.
    pub(crate) source: String,
    /// Equal for weights that were trained by one method; `None` if that cannot be known.
    pub(super) training: Option<String>,
    /// The games that a network was fitted to, unless `training` says all that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) games: Option<u64>,
    /// The hash of the weights, unless they are yet to be trained.
    pub(super) hash: Option<String>,
    /// The name that an outside engine gave itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    /// The name of another player, if one chooses the own plies of the openings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) opened_by: Option<String>,
}

impl EngineInfo {
    pub(super) fn of(variant: &Variant, model: &Model, source: &str) -> Self {
        let (source, (training, games)) = match (model.borrowing(), model.network()) {
            (Some(borrowing), _) => (format!("{source}: {borrowing}"), (None, None)),
            (None, Some(network)) => (source.to_owned(), network_training(network)),
            (None, None) => (source.to_owned(), (linear_training(model, variant), None)),
        };
        let hash = Some(format!("{:.16}", ModelId::of(model)));
        Self { variant: variant.to_string(), source, training, games, hash, ..Self::default() }
    }

    /// The engine that a study makes by adapting the `start` in so many games.
    pub(super) fn adapted(variant: &Variant, start: &Model, games: u64) -> Self {
        let training = format!("the nearest shipped network, then {}", counted(games, "game"));
        let (source, training) = (ADAPTED.to_owned(), Some(training));
        Self { source, training, games: None, ..Self::of(variant, start, ADAPTED) }
    }

    pub(crate) fn is_adapted(&self) -> bool {
        self.source == ADAPTED
    }

    /// Whether the built-in engine plays with another variant's weights, as the source then says.
    pub(crate) fn borrows(&self) -> bool {
        self.name.is_none() && self.source.contains(": ")
    }

    pub(super) fn is_shipped(&self) -> bool {
        self.source.starts_with(SHIPPED)
    }

    pub(super) fn is_shipped_network(&self) -> bool {
        self.source == SHIPPED_NETWORK
    }

    /// The training in words.
    pub(crate) fn training(&self) -> String {
        match (&self.training, self.games) {
            (Some(training), Some(games)) => {
                format!("{training}, fitted to {}", counted(games, "game"))
            }
            (Some(training), None) => training.clone(),
            (None, _) => "not known, or for another pawn".to_owned(),
        }
    }

    fn is_trained_like(&self, other: &Self) -> bool {
        let has_as_many_games = match (self.games, other.games) {
            (Some(one), Some(two)) => one.max(two) as f64 <= MOST_GAMES_RATIO * one.min(two) as f64,
            (one, two) => one == two,
        };
        self.training.is_some() && self.training == other.training && has_as_many_games
    }
}

/// The engines in groups that were trained alike, in the order first met.
pub(crate) fn by_training(engines: &[EngineInfo]) -> Vec<Vec<&EngineInfo>> {
    let mut groups: Vec<Vec<&EngineInfo>> = Vec::new();
    for engine in engines {
        match groups.iter_mut().find(|group| group.iter().all(|it| it.is_trained_like(engine))) {
            Some(group) => group.push(engine),
            None => groups.push(vec![engine]),
        }
    }
    groups
}

fn linear_training(model: &Model, variant: &Variant) -> Option<String> {
    let weights = model.linear()?;
    if weights.all_values() == Weights::material(variant).all_values() {
        return Some("none".to_owned());
    }
    weights.origin().get("recipe").map(|recipe| format!("recipe {recipe}"))
}

/// A note `training` in the origin describes all of it. Without one, the last fit's notes must do.
fn network_training(network: &Network) -> (Option<String>, Option<u64>) {
    let (notes, size) =
        (network.origin(), format!("a network of {} neurons", network.layout().hidden()));
    if let Some(training) = notes.get("training") {
        return (Some(format!("{size}: {training}")), None);
    }
    let games = notes.get("games").and_then(|games| games.parse().ok());
    let recipe = notes.get("recipe").map(|recipe| format!(", recipe {recipe}"));
    let epochs = notes.get("epochs").map(|epochs| format!(", {epochs} epochs"));
    (games.map(|_| [Some(size), recipe, epochs].into_iter().flatten().collect()), games)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn network(name: &str, notes: &[(&str, &str)]) -> EngineInfo {
        let variant = Variant::parse(name, &[]).unwrap();
        let mut model = Model::from(Network::zero(&variant, None, 32).unwrap());
        model.origin_mut().extend(notes.iter().map(|&(key, note)| (key.into(), note.into())));
        EngineInfo::of(&variant, &model, SHIPPED_NETWORK)
    }

    #[test]
    fn networks_are_trained_alike_by_their_note_or_by_nearly_as_many_games() {
        let sizes = |engines: &[_]| by_training(engines).iter().map(Vec::len).collect::<Vec<_>>();
        let fitted = [("chess", "100000"), ("berolina", "104000"), ("sergeant", "50000")]
            .map(|(name, games)| network(name, &[("games", games), ("epochs", "6")]));
        assert_eq!(sizes(&fitted), [2, 1]);
        assert_eq!(
            fitted[2].training(),
            "a network of 32 neurons, 6 epochs, fitted to 50,000 games"
        );

        let noted =
            [("chess", "long", "9"), ("berolina", "long", "99"), ("sergeant", "short", "9")]
                .map(|(name, note, games)| network(name, &[("training", note), ("games", games)]));
        assert_eq!(sizes(&noted), [2, 1]);
        assert_eq!(sizes(&[network("chess", &[]), network("berolina", &[])]), [1, 1]);
    }
}
