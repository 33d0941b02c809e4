//! Everything that decides how the engine plays, behind one type.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use berolina_io::ContentHash;
use berolina_io::input::{Input, MAX_SETTINGS_BYTES};
use berolina_io::toml_text::TomlError;
use berolina_rules::{Cpu, Position, Rules, Variant};
use thiserror::Error;

use crate::constants::Constants;
use crate::eval;
use crate::evaluate::Evaluate;
use crate::network::{self, MAGIC};
use crate::{ConstantError, Network, NetworkError, Score, SearchConstant, WdlModel, Weights};

const BUILTIN: &str = "builtin";
const BUILTIN_0_1: &str = "builtin-0.1";
const MATERIAL: &str = "material";
const NETWORK: &str = "network";

/// Why a model could not be loaded.
#[derive(Debug, Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ModelError {
    #[error(transparent)]
    Read(#[from] berolina_io::Error),

    #[error("{}: {cause}", path.display())]
    Weights { path: PathBuf, cause: TomlError },

    #[error("{}: {cause}", path.display())]
    Network { path: PathBuf, cause: NetworkError },

    #[error(
        "no network is built in for {0}; use `builtin`, or make one with `berolina train --evaluator network`"
    )]
    NotShipped(Variant),
}

/// An evaluation, linear or a network, and its search constants. Clones share their memory.
///
/// ```
/// use std::path::Path;
///
/// use berolina_engine::{Model, Searcher};
/// use berolina_rules::Variant;
///
/// let model = Model::load(Path::new("builtin"), Some(&Variant::chess()))?;
/// assert!(model.fits(&Variant::chess()) && !model.fits(&Variant::berolina()));
/// let searcher = Searcher::new(&model, 16);
/// # Ok::<(), berolina_engine::ModelError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model(Arc<Kind>);

#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "it lives only behind the Arc")]
enum Kind {
    Linear(Weights),
    Network(Network),
}

impl Model {
    /// Loads `builtin`, `builtin-0.1`, `material`, `network` or a file. The keywords give a model
    /// for `variant`, by default Berolina. A file gives what it holds, so ask whether that
    /// [`fits`](Model::fits).
    pub fn load(source: &Path, variant: Option<&Variant>) -> Result<Model, ModelError> {
        if !Model::is_keyword(source) {
            return Model::read(source);
        }
        let variant = variant.cloned().unwrap_or_default();
        match source.to_str() {
            Some(BUILTIN) => Ok(Weights::builtin(&variant).into()),
            Some(BUILTIN_0_1) => Ok(Weights::builtin_0_1(&variant).into()),
            Some(MATERIAL) => Ok(Weights::material(&variant).into()),
            _ => Network::shipped(&variant).map(Model::from).ok_or(ModelError::NotShipped(variant)),
        }
    }

    fn read(source: &Path) -> Result<Model, ModelError> {
        let path = || source.to_owned();
        let mut input = Input::open(source)?;
        let is_named_as_network =
            source.extension().is_some_and(|extension| extension == "net" || extension == "nnue");
        if input.peek(MAGIC.len())?.starts_with(MAGIC) {
            let network = Network::from_bytes(&input.read_bytes(network::MAX_BYTES)?);
            Ok(network.map_err(|cause| ModelError::Network { path: path(), cause })?.into())
        } else if is_named_as_network {
            input.refuse_known_formats()?;
            Err(ModelError::Network { path: path(), cause: NetworkError::Foreign })
        } else {
            let weights = Weights::from_toml(&input.read_text(MAX_SETTINGS_BYTES)?);
            Ok(weights.map_err(|cause| ModelError::Weights { path: path(), cause })?.into())
        }
    }

    /// Whether [`load`](Model::load) takes `source` for a built-in model rather than a file. A file
    /// called `network` or `builtin-0.1` is that file.
    pub fn is_keyword(source: &Path) -> bool {
        match source.to_str() {
            Some(NETWORK | BUILTIN_0_1) => !source.is_file(),
            name => matches!(name, Some(BUILTIN | MATERIAL)),
        }
    }

    /// The strongest shipped model: the network if there is one for `variant`'s pawns, whatever its
    /// changes, and else `builtin`.
    pub fn default_for(variant: &Variant) -> Model {
        let for_its_pawns = || Some(Network::shipped(&variant.unchanged())?.adapted_to(variant));
        let network = Network::shipped(variant).or_else(for_its_pawns);
        network.map_or_else(|| Weights::builtin(variant).into(), Model::from)
    }

    fn kind(&self) -> &Kind {
        &self.0
    }

    /// The weights, if the model is linear.
    pub fn linear(&self) -> Option<&Weights> {
        match self.kind() {
            Kind::Linear(weights) => Some(weights),
            Kind::Network(_) => None,
        }
    }

    /// The network, if the model is one.
    pub fn network(&self) -> Option<&Network> {
        match self.kind() {
            Kind::Linear(_) => None,
            Kind::Network(network) => Some(network),
        }
    }

    /// The variant that the model was made for.
    pub fn variant(&self) -> Variant {
        match self.kind() {
            Kind::Linear(weights) => weights.variant(),
            Kind::Network(network) => network.variant().clone(),
        }
    }

    /// Whether the model was made for these rules, with the armies in either colour order.
    pub fn fits(&self, variant: &Variant) -> bool {
        let rules = self.variant().rules();
        rules.same_but_for_colours(variant.rules())
    }

    /// The model for another variant: each army takes the values of the closest pawn here.
    #[must_use]
    pub fn adapted_to(&self, variant: &Variant) -> Model {
        match self.kind() {
            Kind::Linear(weights) => weights.adapted_to(variant).into(),
            Kind::Network(network) => network.adapted_to(variant).into(),
        }
    }

    /// Which armies use values made for another variant, in words, if any do.
    pub fn borrowing(&self) -> Option<&str> {
        match self.kind() {
            Kind::Linear(weights) => weights.borrowing(),
            Kind::Network(network) => network.borrowing(),
        }
    }

    /// The static evaluation in centipawns, from White's side.
    pub fn evaluate(&self, position: &Position) -> i32 {
        self.evaluate_all(&[*position])[0]
    }

    /// Like [`evaluate`](Model::evaluate), and much faster for each of many positions, if those
    /// with the same rules come together.
    pub fn evaluate_all(&self, positions: &[Position]) -> Vec<i32> {
        let runs = positions.chunk_by(|a, b| a.rules() == b.rules()).flat_map(|run| {
            let mut evaluator = self.evaluator(run[0].rules(), Cpu::detect());
            run.iter().map(move |it| evaluator.evaluate_root(it) * it.turn().pick(1, -1))
        });
        runs.collect()
    }

    pub(crate) fn evaluator(&self, rules: Rules, cpu: Cpu) -> AnyEvaluator {
        match self.kind() {
            Kind::Linear(weights) => {
                AnyEvaluator::Linear(Box::new(eval::Evaluator::new(weights, rules, cpu)))
            }
            Kind::Network(network) => {
                AnyEvaluator::Network(Box::new(network::Evaluator::new(network, rules, cpu)))
            }
        }
    }

    /// The chances of a win, a draw and a loss for the side that has `score`, in thousandths.
    pub fn wdl(&self, position: &Position, score: Score) -> [u32; 3] {
        self.network()
            .map_or_else(WdlModel::default, |network| *network.wdl())
            .chances(position, score)
    }

    /// The value of a search constant.
    pub fn constant(&self, constant: SearchConstant) -> i32 {
        self.constants().get(constant)
    }

    /// Sets a search constant to a value within its range. Clones keep their own values.
    pub fn set_constant(
        &mut self,
        constant: SearchConstant,
        value: i32,
    ) -> Result<(), ConstantError> {
        match Arc::make_mut(&mut self.0) {
            Kind::Linear(weights) => weights.set_constant(constant, value),
            Kind::Network(network) => network.constants.set(constant, value),
        }
    }

    pub(crate) fn constants(&self) -> &Constants {
        match self.kind() {
            Kind::Linear(weights) => weights.constants(),
            Kind::Network(network) => &network.constants,
        }
    }

    /// The notes on where the model came from, for changing them. They play no part in a game.
    pub fn origin_mut(&mut self) -> &mut BTreeMap<String, String> {
        match Arc::make_mut(&mut self.0) {
            Kind::Linear(weights) => weights.origin_mut(),
            Kind::Network(network) => network.origin_mut(),
        }
    }

    /// The contents of the model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self.kind() {
            Kind::Linear(weights) => weights.to_toml().into_bytes(),
            Kind::Network(network) => network.to_bytes(),
        }
    }

    /// The usual extension of the model's file, without the dot.
    pub fn file_extension(&self) -> &'static str {
        match self.kind() {
            Kind::Linear(_) => "toml",
            Kind::Network(_) => "net",
        }
    }

    /// A hash of all that affects play. Notes on the model's origin and the names of its pawns do
    /// not count.
    pub fn fingerprint(&self) -> ContentHash {
        let mut bytes = self.file_extension().as_bytes().to_vec();
        let variant = self.variant();
        for color in berolina_rules::Color::ALL {
            let kind = variant.rules().pawn(color);
            let moves =
                [kind.step_directions(), kind.capture_directions(), kind.double_step_directions()];
            bytes.extend(moves.map(|ways| ways.iter().map(|&way| 1 << way as u8).sum::<u8>()));
            bytes.push(kind.takes_en_passant().into());
            bytes.extend(kind.changes().to_string().bytes());
        }
        let others = variant.changes().iter().filter(|change| !change.is_of_pawns());
        bytes.extend(others.flat_map(|change| change.name().bytes()));
        for constant in SearchConstant::all() {
            let value = self.constant(constant);
            if constant.is_always_stored() {
                bytes.extend(value.to_le_bytes());
            } else if value != constant.default_value() {
                bytes.extend(format!("{}={value}", constant.name()).bytes());
            }
        }
        match self.kind() {
            Kind::Linear(weights) => {
                bytes.extend(value_bytes(weights));
                bytes.extend(weights.is_tables().then_some(1));
            }
            Kind::Network(network) => {
                bytes.extend(network.values().flat_map(i16::to_le_bytes));
                let buckets = Some(network.layout().king_buckets()).filter(|it| it.count() > 1);
                bytes.extend(buckets.into_iter().flat_map(<[u8; 32]>::from));
                if let Some(base) = network.base() {
                    bytes.extend(Model::from(base).fingerprint().to_string().as_bytes());
                }
            }
        }
        ContentHash::of(bytes)
    }

    /// The hash by which runs stored by version 0.1 name linear weights.
    pub fn release_fingerprint(&self) -> Option<ContentHash> {
        self.linear().map(|weights| ContentHash::of(weights.to_toml()))
    }
}

/// One thread's evaluator, of whichever kind the model is.
pub(crate) enum AnyEvaluator {
    Linear(Box<eval::Evaluator>),
    Network(Box<network::Evaluator>),
}

impl AnyEvaluator {
    /// The value of a position on no line, in centipawns for the side to move.
    pub(crate) fn evaluate_root(&mut self, root: &Position) -> i32 {
        let evaluator: &mut dyn Evaluate = match self {
            AnyEvaluator::Linear(evaluator) => &mut **evaluator,
            AnyEvaluator::Network(evaluator) => &mut **evaluator,
        };
        evaluator.reset(root);
        evaluator.compute(root)
    }
}

fn value_bytes(weights: &Weights) -> impl Iterator<Item = u8> {
    weights.all_values().iter().flat_map(|value| [value.mg, value.eg]).flat_map(i16::to_le_bytes)
}

impl From<Weights> for Model {
    fn from(weights: Weights) -> Model {
        Model(Arc::new(Kind::Linear(weights)))
    }
}

impl From<Network> for Model {
    fn from(network: Network) -> Model {
        Model(Arc::new(Kind::Network(network)))
    }
}

impl From<&Weights> for Model {
    fn from(weights: &Weights) -> Model {
        weights.clone().into()
    }
}

impl From<&Model> for Model {
    fn from(model: &Model) -> Model {
        model.clone()
    }
}
