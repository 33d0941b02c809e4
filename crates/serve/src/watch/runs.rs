//! The watched folders. This only reads, takes no lock, and reaches nothing outside them.
//!
//! A run's id is the place of a given folder among the others, and then, if the run lies within that
//! folder, `/` and its name. A file's address goes on from there.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use axum::http::StatusCode;
use berolina_play::job::{EXTENDED_FILE, LIVE_FILE, LiveState, REPORT_FILE, SUMMARY_FILE};
use berolina_stats::{EloModel, Sprt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Refusal};

const RUN_FILE: &str = "run.json";
const MAX_FILE_BYTES: u64 = 128 << 20;
/// A live file that is older than this was left by a process that is gone, or suspended.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// The newest version of a run's JSON files that the page understands.
const FORMAT_VERSION: u64 = 1;

#[derive(Debug)]
pub(crate) struct Runs {
    folders: Vec<PathBuf>,
}

#[derive(Serialize)]
pub(crate) struct RunLabel {
    id: String,
    name: String,
    job: Option<String>,
    state: State,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    /// The folder holds no run yet.
    Waiting,
    Running,
    /// It is unfinished, and no one process has the folder.
    Idle,
    Finished,
    Unreadable,
}

#[derive(Serialize)]
pub(crate) struct RunView {
    #[serde(flatten)]
    label: RunLabel,
    live: Option<LiveState>,
    /// How much further a running clock has gone since the live file was written.
    age_ms: u128,
    summary: Option<Value>,
    /// Where a sequential test accepts H0 and H1.
    llr_bounds: Option<(f64, f64)>,
    has_report: bool,
}

impl Runs {
    pub(crate) fn new(folders: &[PathBuf]) -> Result<Self, Error> {
        match folders.iter().find(|folder| folder.exists() && !folder.is_dir()) {
            Some(file) => Err(Error::NotAFolder(file.clone())),
            None => Ok(Self { folders: folders.to_vec() }),
        }
    }

    /// The ids of the runs that there are now, and of the given folders that hold none.
    fn ids(&self) -> Vec<String> {
        let is_run = |id: &String| self.locate(&format!("{id}/{RUN_FILE}")).is_some();
        let runs_in = |(place, folder): (usize, &PathBuf)| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let inner =
                entries.filter_map(|it| Some(format!("{place}/{}", it.file_name().to_str()?)));
            let mut inner: Vec<_> = inner.filter(is_run).collect();
            inner.sort();
            if is_run(&place.to_string()) || inner.is_empty() {
                vec![place.to_string()]
            } else {
                inner
            }
        };
        self.folders.iter().enumerate().flat_map(runs_in).collect()
    }

    pub(crate) fn list(&self) -> Vec<RunLabel> {
        let label = |id: String| match self.view(&id) {
            Ok(view) => view.label,
            Err(_) => RunLabel { name: self.name(&id), id, job: None, state: State::Unreadable },
        };
        self.ids().into_iter().map(label).collect()
    }

    pub(crate) fn view(&self, id: &str) -> Result<RunView, Refusal> {
        self.split(id).ok_or_else(Refusal::not_found)?;
        let job = self.job(id)?;
        let live = self.live(id);
        let is_extended = self.file(id, EXTENDED_FILE).is_some();
        let latest = live.as_ref().and_then(|live| live.details.get("summary"));
        let summary = match latest.filter(|summary| !summary.is_null()) {
            Some(summary) => Some(summary.clone()),
            None => self.json(id, SUMMARY_FILE)?,
        };
        let state = match (&job, &live, &summary) {
            (None, ..) => State::Waiting,
            (_, Some(_), _) => State::Running,
            (_, _, Some(summary)) if is_finished(summary) && !is_extended => State::Finished,
            _ => State::Idle,
        };
        Ok(RunView {
            label: RunLabel { id: id.to_owned(), name: self.name(id), job, state },
            age_ms: live.as_ref().map_or(0, |live| live.age().as_millis()),
            live,
            llr_bounds: summary.as_ref().and_then(|summary| llr_bounds(&summary["sprt"])),
            summary,
            has_report: self.file(id, REPORT_FILE).is_some(),
        })
    }

    pub(super) fn live(&self, id: &str) -> Option<LiveState> {
        // A crash of the machine may leave this file empty, and the run is none the worse.
        let live = self.json::<LiveState>(id, LIVE_FILE).ok().flatten();
        live.filter(|live| live.age() < HEARTBEAT)
    }

    /// Where a file of a run is, if it exists.
    pub(super) fn file(&self, id: &str, name: &str) -> Option<PathBuf> {
        self.locate(&format!("{id}/{RUN_FILE}")).and(self.locate(&format!("{id}/{name}")))
    }

    /// The name and the summary of each run of a job. Watch tells why one cannot be read.
    pub(crate) fn summaries<T: DeserializeOwned>(
        &self,
        job: &str,
    ) -> impl Iterator<Item = (String, T)> {
        let is_wanted = move |id: &String| self.job(id).is_ok_and(|it| it.as_deref() == Some(job));
        let ids = self.ids().into_iter().filter(is_wanted);
        ids.filter_map(|id| Some((self.name(&id), self.json(&id, SUMMARY_FILE).ok()??)))
    }

    fn job(&self, id: &str) -> Result<Option<String>, Refusal> {
        let run: Option<Value> = self.json(id, RUN_FILE)?;
        Ok(run.and_then(|run| Some(run["job"].as_str()?.to_owned())))
    }

    /// A file of a run. Other files in a folder that merely holds runs are not for the page.
    pub(crate) fn read(&self, address: &str) -> Result<Vec<u8>, Refusal> {
        let mut ids = address.match_indices('/').take(2).map(|(end, _)| &address[..end]);
        let is_in_a_run = ids.any(|id| self.locate(&format!("{id}/{RUN_FILE}")).is_some());
        let path = self.locate(address).filter(|_| is_in_a_run).ok_or_else(Refusal::not_found)?;
        if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
            let message =
                format!("{} is past the limit of {MAX_FILE_BYTES} bytes", self.name(address));
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        fs::read(path).map_err(|_| Refusal::not_found())
    }

    /// The given folder that an id or address starts with, and the plain path that follows.
    fn split<'a>(&self, address: &'a str) -> Option<(&Path, &'a Path)> {
        let (place, rest) = address.split_once('/').unwrap_or((address, ""));
        let (folder, rest) = (self.folders.get(place.parse::<usize>().ok()?)?, Path::new(rest));
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
        rest.components().all(is_plain).then_some((folder, rest))
    }

    /// The one way to a file: it must still be within its given folder once links are followed.
    fn locate(&self, address: &str) -> Option<PathBuf> {
        let (folder, rest) = self.split(address)?;
        let (folder, path) = (folder.canonicalize().ok()?, folder.join(rest).canonicalize().ok()?);
        (path.starts_with(folder) && path.is_file()).then_some(path)
    }

    /// The path as the user would write it.
    fn name(&self, address: &str) -> String {
        let path = self.split(address).map(|(folder, rest)| folder.join(rest)).unwrap_or_default();
        path.components().as_path().display().to_string()
    }

    fn json<T: DeserializeOwned>(&self, id: &str, file: &str) -> Result<Option<T>, Refusal> {
        let address = format!("{id}/{file}");
        let bytes = match self.read(&address) {
            Err(refusal) if refusal.status == StatusCode::NOT_FOUND => return Ok(None),
            other => other?,
        };
        let unreadable = |cause: &dyn std::fmt::Display| {
            Refusal::failed(format_args!("cannot read {}: {cause}", self.name(&address)))
        };
        let value: Value = serde_json::from_slice(&bytes).map_err(|error| unreadable(&error))?;
        if value["version"].as_u64() > Some(FORMAT_VERSION) {
            return Err(unreadable(&"a newer release wrote it"));
        }
        serde_json::from_value(value).map(Some).map_err(|error| unreadable(&error))
    }
}

/// A match, a training run and a study publish summaries as they go. Other jobs do so only at the end.
fn is_finished(summary: &Value) -> bool {
    let generations = summary["generations"].as_array().map_or(0, Vec::len) as u64;
    summary["finished"] != false
        && summary["planned_generations"].as_u64().is_none_or(|planned| generations >= planned)
        && summary["missing_games"].as_u64().is_none_or(|missing| missing == 0)
}

fn llr_bounds(sprt: &Value) -> Option<(f64, f64)> {
    let figure = |key: &str| sprt[key].as_f64();
    let test = Sprt::new(figure("elo0")?, figure("elo1")?, EloModel::Logistic).ok()?;
    Some(test.with_error_rates(figure("alpha")?, figure("beta")?).ok()?.llr_bounds())
}
