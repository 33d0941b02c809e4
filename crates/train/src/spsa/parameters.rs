//! What can be tuned: the built-in engine's search constants, or an outside engine's own options.

use berolina_engine::{Model, SearchConstant};
use berolina_io::InvalidSetting;
use berolina_io::toml_text::nearest;
use berolina_protocol::{EngineSettings, IntegerOption};

use super::Plan;
use super::walk::Axis;

/// An engine announces no step. With the default perturbation, this pushes an option by a twentieth
/// of its range.
const STEPS_IN_A_RANGE: f64 = 40.0;

/// The parameters of a run, in the order in which the player lists them.
#[derive(Clone)]
pub(super) struct Parameters {
    pub(super) names: Vec<String>,
    pub(super) axes: Vec<Axis>,
}

impl Parameters {
    pub(super) fn of_model(model: &Model, plan: &Plan) -> Result<Self, InvalidSetting> {
        let parameter = |constant: SearchConstant| {
            let (least, most) = constant.range().into_inner();
            let (start, step) = (model.constant(constant), constant.step().into());
            (constant.name().to_owned(), Axis { start, least, most, step })
        };
        Self::chosen(SearchConstant::all().map(parameter).collect(), plan, "search constant")
    }

    /// Each option starts from the value that the player's settings give it, or else its default.
    pub(super) fn of_engine(
        engine: &EngineSettings,
        options: &[IntegerOption],
        plan: &Plan,
    ) -> Result<Self, InvalidSetting> {
        if plan.only.is_empty() {
            let names: Vec<&str> = options.iter().map(|option| &*option.name).collect();
            let problem = format!("must name the options to tune; there are {}", names.join(", "));
            return Err(InvalidSetting::new("only", problem));
        }
        let parameter = |option: &IntegerOption| {
            let given = engine.options.iter().rfind(|(name, _)| same(name, &option.name));
            let start = given.and_then(|(_, value)| value.parse().ok()).unwrap_or(option.default);
            let [start, least, most] = [start, option.min, option.max]
                .map(|value| value.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
            let step = ((f64::from(most) - f64::from(least)) / STEPS_IN_A_RANGE).max(0.5);
            (option.name.clone(), Axis { start: start.max(least).min(most), least, most, step })
        };
        let usable = options.iter().filter(|option| option.min <= option.max);
        Self::chosen(usable.map(parameter).collect(), plan, "option that takes a whole number")
    }

    fn chosen(
        mut all: Vec<(String, Axis)>,
        plan: &Plan,
        kind: &str,
    ) -> Result<Self, InvalidSetting> {
        check_names("only", &plan.only, &all, kind)?;
        all.retain(|(name, _)| plan.only.is_empty() || plan.only.iter().any(|it| same(it, name)));
        check_names("steps", plan.steps.keys(), &all, "name that is being tuned")?;
        for (name, axis) in &mut all {
            axis.step =
                plan.steps.iter().find(|(it, _)| same(it, name)).map_or(axis.step, |it| *it.1);
        }
        let (names, axes) = all.into_iter().unzip();
        Ok(Self { names, axes })
    }

    /// Each parameter's name with its value.
    pub(super) fn with(&self, values: impl IntoIterator<Item = i32>) -> Vec<(String, i32)> {
        self.names.iter().cloned().zip(values).collect()
    }
}

fn same(name: &str, other: &str) -> bool {
    name.eq_ignore_ascii_case(other)
}

fn check_names<'a>(
    key: &str,
    wanted: impl IntoIterator<Item = &'a String>,
    known: &[(String, Axis)],
    kind: &str,
) -> Result<(), InvalidSetting> {
    let names = || known.iter().map(|(name, _)| &**name);
    let Some(stranger) = wanted.into_iter().find(|it| !names().any(|name| same(it, name))) else {
        return Ok(());
    };
    let hint = nearest(stranger, names()).map(|near| format!("; did you mean `{near}`?"));
    Err(InvalidSetting::new(
        key,
        format!("has `{stranger}`, no {kind}{}", hint.unwrap_or_default()),
    ))
}
