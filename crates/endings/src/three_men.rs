//! The endings of three men, which take some milliseconds to solve and so need no folder.

use std::sync::{Mutex, PoisonError};
use std::thread;

use berolina_io::Control;
use berolina_rules::{Position, Rules};

use crate::solve::solve;
use crate::table::UNPACKED;
use crate::{Material, Tables, Verdict};

/// Every ending solved so far, of any rules. Each searcher needs them, and a job makes many.
static SOLVED: Mutex<Option<Tables>> = Mutex::new(None);

impl Tables {
    /// Tables that hold every ending of three men that can be solved under these rules.
    pub fn of_three_men(rules: Rules) -> Tables {
        let mut solved = SOLVED.lock().unwrap_or_else(PoisonError::into_inner);
        let tables = solved.get_or_insert_default();
        let mut missing = Material::under(rules, 3);
        missing.retain(|&material| material.check().is_ok() && tables.find(material).is_none());
        if !missing.is_empty() {
            *tables = on_one_thread(|| missing.into_iter().fold(tables.clone(), with_ending));
        }
        tables.clone()
    }

    /// Like [`probe`](Tables::probe), in [`of_three_men`](Tables::of_three_men).
    pub fn probe_three_men(position: &Position) -> Option<Verdict> {
        if position.board().occupied().count() > 3 || Material::of(position).check().is_err() {
            return None;
        }
        let solved = SOLVED.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let verdict = solved.and_then(|tables| tables.probe(position));
        verdict.or_else(|| Tables::of_three_men(position.rules()).probe(position))
    }
}

fn with_ending(tables: Tables, material: Material) -> Tables {
    let table = solve(material.canonical(), &tables, UNPACKED, &Control::default());
    tables.with(vec![table.expect("nobody can cancel")])
}

/// The caller may be one of rayon's workers, which would take up other tasks while it holds the lock.
fn on_one_thread(work: impl FnOnce() -> Tables + Send) -> Tables {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can start");
    thread::scope(|scope| scope.spawn(|| pool.install(work)).join()).expect("the solver ends")
}
