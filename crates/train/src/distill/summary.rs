//! What a distillation leaves, in figures and as a page.

use std::path::{Path, PathBuf};

use berolina_fit::network::report::loss_chart;
use berolina_protocol::FairyVariant;
use berolina_report::Page;
use serde::{Deserialize, Serialize};

/// The result of a distillation, as `summary.json` holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The format's version.
    pub version: u32,
    /// Our name for the variant.
    pub variant: String,
    /// Fairy-Stockfish's, the value for `UCI_Variant`.
    pub name: String,
    /// The seed.
    pub seed: u64,
    /// The network's file. In the stored summary it is relative to the run's folder.
    pub network: PathBuf,
    /// The file that defines the variant, likewise.
    pub variants_ini: PathBuf,
    /// The SHA-256 of the network's file.
    pub sha256: String,
    /// The games of self-play, or 0 if the user gave the games.
    pub games_played: u64,
    /// Whether the teacher was first adapted from another variant's network.
    pub teacher_adapted: bool,
    /// The sizes and losses of the fit.
    pub fit: berolina_fit::network::Summary,
}

impl Summary {
    pub(super) fn in_folder(self, folder: &Path) -> Summary {
        let (network, variants_ini) = (folder.join(self.network), folder.join(self.variants_ini));
        Summary { network, variants_ini, ..self }
    }

    /// What to type to Fairy-Stockfish, a command to a line.
    pub fn commands(&self) -> String {
        format!(
            "setoption name VariantPath value {}\nsetoption name UCI_Variant value {}\n\
             setoption name EvalFile value {}\nposition startpos\ngo movetime 1000",
            self.variants_ini.display(),
            self.name,
            self.network.display(),
        )
    }

    pub(super) fn page(&self, fairy: &FairyVariant, teacher: Option<&str>) -> Page {
        let Summary { variant, name, network, seed, fit, .. } = self;
        let mut page = Page::new(format!("A Fairy-Stockfish network for {variant}"));
        let network = network.display();
        page.answer(format!("{network} is ready. Start Fairy-Stockfish in this folder, and type:"))
            .code(self.commands())
            .paragraph(format!(
                "If you rename the file, keep {name} at the start, or Fairy-Stockfish plays without \
                 it. Only a match can show how strong it is."
            ));
        let teacher = teacher.map_or("The teacher".into(), |it| format!("The teacher, “{it}”,"));
        page.paragraph(match self.games_played {
            0 => format!("{teacher} labelled games that it was given. The seed was {seed}."),
            games => format!("{teacher} played {games} games. The seed was {seed}."),
        });
        if self.teacher_adapted {
            page.paragraph(
                "The teacher was a network for other rules, so it was adapted to these \
                 first. The folder teacher has that training and its report.",
            );
        }
        page.chart(loss_chart("Loss", fit)).paragraph(
            "The two losses need not be alike. That of training also covers positions a few random \
             moves off the games, which are easier, since the teacher alone labels them.",
        );
        page.facts(fit.facts()).heading("The variant");
        page.code(fairy.section());
        page
    }
}
