//! How the program ends: the last message and the exit status.

use std::error::Error;
use std::process::ExitCode;
use std::{fmt, io};

use berolina_play::PlayerError;

use crate::console::Console;
use crate::named_files::Clash;
use crate::signals::INTERRUPTED;

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;

/// Flags that make no sense, where clap cannot tell: `bail!(Usage::new("..."))` exits with 2.
#[derive(Debug)]
pub(crate) struct Usage(String);

impl Usage {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for Usage {}

pub(crate) fn conclude(result: anyhow::Result<()>, resumes: bool, console: &Console) -> ExitCode {
    console.end_progress();
    let Err(error) = result else { return ExitCode::SUCCESS };
    if console.is_interrupted() {
        let advice = if resumes { " Run the same command to continue." } else { "" };
        console.note(format_args!("Interrupted.{advice}"));
        return ExitCode::from(INTERRUPTED);
    }
    // Whoever was reading, such as `head`, has all it wanted.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    console.note(format_args!("error: {}", describe(&error)));
    let is_bad_usage = error.is::<Usage>()
        || error.is::<Clash>()
        || matches!(error.downcast_ref(), Some(PlayerError::Invalid(_)));
    ExitCode::from(if is_bad_usage { BAD_USAGE } else { FAILED })
}

/// The error and its causes, without those that its own message already gives.
fn describe(error: &anyhow::Error) -> String {
    error.chain().skip(1).map(ToString::to_string).fold(error.to_string(), |message, cause| {
        if message.contains(&cause) { message } else { format!("{message}: {cause}") }
    })
}
