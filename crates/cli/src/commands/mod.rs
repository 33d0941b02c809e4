//! The commands, one to a file.
//!
//! To add one, write a module with a `clap::Args` struct named `Args` and a function
//! `run(Args, &Console) -> anyhow::Result<()>`, and give it a line in each list below. The struct's
//! doc comment is the command's help, and its `after_help` holds an example.

mod bench;
mod board;
mod book;
mod completions;
mod distill;
mod endgame;
mod handicap;
mod openings;
mod perft;
mod plot;
mod preset;
mod rate;
mod records;
mod rules;
mod selfplay;
mod serve;
mod spsa;
mod study;
mod tournament;
mod train;
mod tune;
mod view;
mod weights;

use crate::console::Console;

macro_rules! commands {
    ($($name:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        #[allow(clippy::large_enum_variant, reason = "only one is ever made")]
        pub(crate) enum Command {
            $($name($module::Args),)*
        }

        impl Command {
            pub(crate) fn run(self, console: &Console) -> anyhow::Result<()> {
                match self {
                    $(Self::$name(args) => $module::run(args, console),)*
                }
            }
        }
    };
}

// In the order of `berolina --help`.
commands! {
    Train => train,
    Distill => distill,
    Selfplay => selfplay,
    Match => tournament,
    Rate => rate,
    Study => study,
    Handicap => handicap,
    Openings => openings,
    Endgame => endgame,
    Book => book,
    Spsa => spsa,
    Tune => tune,
    Weights => weights,
    Records => records,
    Plot => plot,
    View => view,
    Serve => serve,
    Rules => rules,
    Board => board,
    Perft => perft,
    Bench => bench,
    Preset => preset,
    Completions => completions,
}

impl Command {
    /// Whether the command may keep its work when it is interrupted.
    pub(crate) fn resumes(&self) -> bool {
        matches!(
            self,
            Self::Train(_)
                | Self::Distill(_)
                | Self::Selfplay(_)
                | Self::Match(_)
                | Self::Study(_)
                | Self::Handicap(_)
                | Self::Openings(_)
                | Self::Endgame(_)
                | Self::Spsa(_)
                | Self::Tune(_)
        )
    }
}
