//! The generator.
//!
//! Pawns that step sideways or back are refused, so a pawn's move never returns to its slice. Slices are solved
//! from the most advanced pawns backwards. The moves that leave a slice have known values
//! (`exits.rs`), and `retrograde.rs` works backwards along the moves that stay within it
//! (`graph.rs`).

mod exits;
mod graph;
mod retrograde;

use std::cmp::Reverse;

use berolina_io::{Cancelled, Control, has_room};
use berolina_rules::{ByColor, Color, Role};
use rayon::prelude::*;

use crate::index::Index;
use crate::material::in_solving_order;
use crate::placement::Placement;
use crate::table::{EndingTable, UNPACKED};
use crate::value::{NONE, Row};
use crate::{Error, Material, Tables};
use exits::Solved;

impl Tables {
    /// Solves an ending and all that it leads to, in memory, on the threads of rayon's current pool.
    ///
    /// ```
    /// use berolina_endings::{Material, Tables};
    /// use berolina_io::Control;
    /// use berolina_rules::Variant;
    ///
    /// let ending = Material::parse("KRvK", &Variant::chess())?;
    /// let tables = Tables::solve(ending, &Control::default())?;
    /// assert_eq!(tables.census(ending)?.longest_mate(), 16);
    /// # Ok::<(), berolina_endings::Error>(())
    /// ```
    pub fn solve(material: Material, control: &Control) -> Result<Tables, Error> {
        by_stages(material.check()?.descendants(), |material, earlier| {
            Ok(solve(material, earlier, UNPACKED, control)?)
        })
    }
}

/// Gathers the tables of some endings. `obtain` is given those of the earlier stages.
pub(crate) fn by_stages(
    endings: impl IntoIterator<Item = Material>,
    obtain: impl Fn(Material, &Tables) -> Result<EndingTable, Error> + Sync,
) -> Result<Tables, Error> {
    let endings = in_solving_order(endings.into_iter().map(Material::canonical));
    endings.iter().try_for_each(|material| material.check().map(drop))?;
    if endings.iter().any(|material| material.men() == crate::MAX_MEN) {
        check_room()?;
    }
    endings.chunk_by(|a, b| a.stage() == b.stage()).try_fold(Tables::default(), |tables, stage| {
        let more: Vec<_> = stage.par_iter().map(|&material| obtain(material, &tables)).collect();
        // Collected in order, so that the same fault is named every time.
        Ok(tables.with(more.into_iter().collect::<Result<_, _>>()?))
    })
}

/// Refuses, before the work, what would otherwise abort the process in the middle of it.
fn check_room() -> Result<(), Error> {
    // The unpacked tables that later ones read, and for each thread the values of one table.
    let threads = rayon::current_num_threads();
    let megabytes = 220 + 40 * threads.min(8);
    has_room(megabytes << 20, threads).then_some(()).ok_or(Error::Memory { threads, megabytes })
}

/// Solves an ending, given the tables of all that it leads to.
pub(crate) fn solve(
    material: Material,
    tables: &Tables,
    compression: i32,
    control: &Control,
) -> Result<EndingTable, Cancelled> {
    let index = &Index::new(material);
    let mut values = ByColor::from_fn(|_| vec![[NONE; 64]; index.rows()]);

    let size = index.rows_per_slice();
    let mut slices: Vec<usize> = (0..index.rows()).step_by(size).collect();
    slices.retain(|&first| (first..first + size).any(|row| index.is_read(row)));
    slices.sort_by_key(|&first| Reverse(advance(index, first)));

    for wave in slices.chunk_by(|&a, &b| advance(index, a) == advance(index, b)) {
        let solved = Solved { tables, index, values: &values };
        let results = wave.par_iter().map(|&first| {
            control.check()?;
            Ok(retrograde::solve_slice(&solved, first..first + size))
        });
        let results: Vec<ByColor<Vec<Row>>> = results.collect::<Result<_, _>>()?;
        for (&first, slice) in wave.iter().zip(results) {
            for turn in Color::ALL {
                values[turn][first..first + size].copy_from_slice(&slice[turn]);
            }
        }
    }
    Ok(EndingTable::new(index, values, compression))
}

/// The sum of the pawns' ranks, each from its own side. Every step of a pawn raises it.
fn advance(index: &Index, row: usize) -> u8 {
    let men = Placement::of_row(index, row).men;
    let pawns = men.iter().filter(|man| man.piece.role == Role::Pawn);
    pawns.map(|pawn| pawn.square.relative_to(pawn.piece.color).rank()).sum()
}
