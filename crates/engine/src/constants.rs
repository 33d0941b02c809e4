//! Every number that shapes the search, in one table. `spsa` tunes them, and weights files store them.

use std::ops::RangeInclusive;

use thiserror::Error;

struct Definition {
    name: &'static str,
    default: i32,
    range: RangeInclusive<i32>,
    step: i32,
    description: &'static str,
}

/// Makes a method of [`Constants`] and a [`Definition`] from each row.
macro_rules! define_constants {
    ($($name:ident = $default:literal in $range:expr, step $step:literal, $about:literal;)*) => {
        #[expect(non_camel_case_types, reason = "named after the methods")]
        enum Order { $($name),* }

        const DEFINITIONS: &[Definition] = &[$(Definition {
            name: stringify!($name),
            default: $default,
            range: $range,
            step: $step,
            description: $about,
        }),*];

        impl Constants {
            $(#[inline(always)] pub(crate) fn $name(&self) -> i32 { self.0[Order::$name as usize] })*
        }
    };
}

define_constants! {
    null_base = 300 in 100..=700, step 40, "Null-move reduction, in hundredths of a ply";
    null_per_depth = 25 in 0..=60, step 4, "Further null-move reduction for each ply of depth, in hundredths";
    null_margin = 200 in 50..=600, step 25, "Lead over beta that reduces the null move by one more ply";
    reduction_base = 80 in 0..=250, step 15, "Late move reduction, in hundredths of a ply";
    reduction_slope = 42 in 0..=120, step 5, "Further reduction per ln(depth) × ln(move number), in hundredths";
    reduction_cutoff = 100 in 0..=300, step 20, "Further reduction where a cutoff is expected, in hundredths";
    reduction_worsening = 50 in 0..=200, step 15, "Further reduction when the evaluation is not rising, in hundredths";
    reduction_pv = 100 in 0..=300, step 20, "Less reduction on the principal variation, in hundredths";
    reduction_check = 100 in 0..=300, step 20, "Less reduction for a check, in hundredths";
    reduction_noisy = 110 in 0..=300, step 20, "Less reduction for a capture or promotion, in hundredths";
    reduction_history = 100 in 0..=300, step 15, "Less reduction per 8192 points of history, in hundredths";
    history_pruning = 3000 in 500..=16000, step 400, "Bad history, per ply of depth, that prunes a quiet move";
    history_per_depth = 200 in 20..=600, step 30, "History bonus for each ply of depth";
    history_most = 1800 in 200..=4000, step 200, "Largest history bonus";
    quiescence_margin = 200 in 0..=800, step 25, "What a capture may win beyond its victim, in quiescence";
    reverse_futility_depth = 8 in 0..=16, step 1, "Greatest depth for reverse futility pruning";
    reverse_futility_margin = 85 in 10..=400, step 10, "Lead over beta, per ply of depth, that prunes a node";
    reverse_futility_improving = 65 in 0..=300, step 10, "How much less lead is needed when the evaluation is rising";
    razoring_margin = 280 in 50..=1000, step 30, "Deficit, per squared ply of depth, that leaves a node to quiescence";
    futility_depth = 7 in 0..=16, step 1, "Greatest reduced depth for futility pruning";
    futility_base = 110 in 0..=600, step 15, "What a quiet move may gain at the horizon";
    futility_margin = 100 in 10..=400, step 12, "What it may gain for each further ply";
    move_count_base = 400 in 0..=3000, step 60, "Moves tried before quiet ones are pruned, in hundredths";
    move_count_slope = 110 in 20..=600, step 15, "Further moves per squared ply of depth, in hundredths";
    exchange_quiet = 25 in 0..=200, step 4, "Material that a quiet move may lose, per squared ply of depth";
    exchange_noisy = 95 in 0..=400, step 12, "Material that a capture may lose, per ply of depth";
    correction_weight = 90 in 0..=300, step 12, "Centipawns that a full correction counter adds";
    aspiration_window = 25 in 4..=300, step 4, "Half the first window around the last iteration's score";
    singular_depth = 6 in 3..=20, step 1, "Least depth for the singular-move test";
    singular_margin = 28 in 4..=160, step 4, "Lead that makes a move singular, in sixteenths per ply of depth";
    singular_double_margin = 30 in 0..=400, step 6, "Further lead that extends it by two plies";
    singular_shallow_margin = 25 in 0..=300, step 8, "Deficit that extends the table's move where no test is made";
    correction_continuation = 120 in 0..=300, step 20, "Weight of the correction by the last two moves, in hundredths";
    correction_minors = 80 in 0..=300, step 20, "Weight of the correction by kings and minor pieces, in hundredths";
    correction_rate = 48 in 4..=128, step 6, "How fast corrections are learnt";
    reverse_futility_correction = 80 in 0..=300, step 20, "Further lead needed, in hundredths of the correction";
    hindsight_margin = 60 in 0..=600, step 15, "Loss by a reduced move that reduces it by one more ply";
    probcut_margin = 150 in 50..=600, step 25, "Lead over beta with which a shallow capture prunes a node";
    history_fail_low = 90 in 0..=300, step 15, "Share of the bonus for a move to which every reply failed, in hundredths";
    history_malus = 130 in 20..=300, step 15, "Share of the bonus that each failed move loses, in hundredths";
    futility_history = 40 in 0..=200, step 10, "Further gain allowed to a quiet move, per 8192 points of history";
    futility_noisy = 120 in 0..=600, step 20, "What a capture may gain beyond its victim, for each ply";
    exchange_history = 80 in 0..=300, step 20, "Further loss allowed to a capture, per 8192 points of history";
}

/// So many rows are in every weights file and fingerprint. The others are there only where they differ
/// from their defaults, so that a new row changes no stored hash.
const ALWAYS_STORED: usize = 31;

/// A value outside a search constant's range.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("`{}` must be from {} to {}, not {value}", constant.name(), constant.range().start(), constant.range().end())]
pub struct ConstantError {
    constant: SearchConstant,
    value: i32,
}

/// One tunable number of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SearchConstant(usize);

impl SearchConstant {
    /// Every constant, in the order of a weights file.
    pub fn all() -> impl Iterator<Item = SearchConstant> + Clone {
        (0..DEFINITIONS.len()).map(SearchConstant)
    }

    /// The constant with this name.
    pub fn by_name(name: &str) -> Option<SearchConstant> {
        SearchConstant::all().find(|constant| constant.name() == name)
    }

    /// The name used in weights files and as an engine option.
    pub fn name(self) -> &'static str {
        DEFINITIONS[self.0].name
    }

    /// The value where a weights file gives none.
    pub fn default_value(self) -> i32 {
        DEFINITIONS[self.0].default
    }

    /// The values allowed.
    pub fn range(self) -> RangeInclusive<i32> {
        DEFINITIONS[self.0].range.clone()
    }

    /// A change that is just large enough to show in games.
    pub fn step(self) -> i32 {
        DEFINITIONS[self.0].step
    }

    /// Whether weights files and fingerprints hold it even at its default.
    pub(crate) fn is_always_stored(self) -> bool {
        self.0 < ALWAYS_STORED
    }

    /// What it does, in a phrase.
    pub fn description(self) -> &'static str {
        DEFINITIONS[self.0].description
    }
}

/// A value for every constant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Constants([i32; DEFINITIONS.len()]);

impl Default for Constants {
    fn default() -> Constants {
        Constants(std::array::from_fn(|index| DEFINITIONS[index].default))
    }
}

impl Constants {
    pub(crate) fn get(&self, constant: SearchConstant) -> i32 {
        self.0[constant.0]
    }

    pub(crate) fn set(
        &mut self,
        constant: SearchConstant,
        value: i32,
    ) -> Result<(), ConstantError> {
        if !constant.range().contains(&value) {
            return Err(ConstantError { constant, value });
        }
        self.0[constant.0] = value;
        Ok(())
    }
}
