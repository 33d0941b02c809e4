//! The options that an engine offers, in either protocol, and the values that each takes.

use berolina_io::toml_text::nearest;

use crate::lines::excerpt;

/// One option of an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Offer {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// The default of a number, if an outside engine has announced one.
    pub(crate) default: Option<i64>,
}

/// An option that takes a whole number, as an engine announced it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IntegerOption {
    /// Its name, in the engine's own spelling.
    pub name: String,
    /// Its value until it is set.
    pub default: i64,
    /// The least value.
    pub min: i64,
    /// The greatest value.
    pub max: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Spin { min: i64, max: i64 },
    Combo(Vec<String>),
    Check,
    Button,
    Text,
}

/// A value that suits its option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Number(i64),
    Flag(bool),
    Text(String),
    Press,
}

/// An option that an engine lacks, or a value that it cannot take.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option \"{name}\"{}", hint(nearest))]
    Unknown {
        /// The name asked for.
        name: String,
        /// The most similar name on offer.
        nearest: Option<String>,
    },
    /// The value does not suit the option.
    #[error("option \"{name}\" cannot be \"{value}\": {cause}")]
    Value {
        /// The option.
        name: String,
        /// The value asked for.
        value: String,
        /// What is wrong with it.
        cause: String,
    },
}

fn hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!("; the nearest is \"{name}\""))
}

/// Adds to an engine's options, unless it has offered more than any real engine has.
pub(crate) fn add(offers: &mut Vec<Offer>, offer: Offer) {
    const MAX_OFFERS: usize = 10_000;
    if offers.len() < MAX_OFFERS {
        offers.push(offer);
    }
}

/// Finds an option by name, in any case.
pub(crate) fn find<'a>(offers: &'a [Offer], name: &str) -> Result<&'a Offer, OptionError> {
    offers.iter().find(|offer| offer.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let name = excerpt(name);
        let nearest = nearest(&name, offers.iter().map(|offer| &*offer.name)).map(str::to_owned);
        OptionError::Unknown { name, nearest }
    })
}

impl Offer {
    pub(crate) fn new(name: &str, kind: Kind) -> Offer {
        Offer { name: name.into(), kind, default: None }
    }

    pub(crate) fn as_integer(&self) -> Option<IntegerOption> {
        let Kind::Spin { min, max } = self.kind else { return None };
        Some(IntegerOption { name: self.name.clone(), default: self.default?, min, max })
    }

    pub(crate) fn read(&self, text: &str) -> Result<Value, OptionError> {
        match &self.kind {
            Kind::Spin { min, max } => match text.parse() {
                Ok(number) if (*min..=*max).contains(&number) => Ok(Value::Number(number)),
                _ => Err(self.refuse(text, format!("it takes a whole number from {min} to {max}"))),
            },
            Kind::Combo(choices) => {
                match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text)) {
                    Some(choice) => Ok(Value::Text(choice.clone())),
                    None => Err(self.refuse(text, format!("it takes {}", choices.join(", ")))),
                }
            }
            Kind::Check => match text.to_ascii_lowercase().as_str() {
                "true" | "1" => Ok(Value::Flag(true)),
                "false" | "0" => Ok(Value::Flag(false)),
                _ => Err(self.refuse(text, "it takes true or false")),
            },
            Kind::Button => Ok(Value::Press),
            // A line break would end the command and start another.
            Kind::Text if text.contains(['\n', '\r']) => {
                Err(self.refuse(text, "it takes one line"))
            }
            Kind::Text => Ok(Value::Text(text.into())),
        }
    }

    pub(crate) fn refuse(&self, value: &str, cause: impl ToString) -> OptionError {
        let (name, value) = (self.name.clone(), excerpt(value));
        OptionError::Value { name, value, cause: cause.to_string() }
    }
}
