//! A folder of tables: filling it, and reading it.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use berolina_io::{Control, write_atomically};
use berolina_rules::{Color, Variant};

use crate::material::in_solving_order;
use crate::solve::{by_stages, solve};
use crate::table::{EndingTable, PACKED, Unreadable};
use crate::{Error, MAX_MEN, Material, Tables};

const EXTENSION: &str = "table";
const MIN_MEN: usize = 3;

/// What [`generate`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// Every ending that was asked for.
    pub tables: Tables,
    /// Those that the folder lacked, in the order in which they were finished.
    pub solved: Vec<Material>,
    /// The size of all their files, old and new.
    pub bytes: u64,
}

/// Solves every ending of a variant with up to so many men that a folder lacks, or holds damaged.
///
/// It works on the threads of rayon's current pool. Each table is written whole as soon as it is
/// solved, so a run that was interrupted goes on where it stopped.
pub fn generate(
    folder: impl AsRef<Path>,
    variant: &Variant,
    men: usize,
    control: &Control,
) -> Result<Generated, Error> {
    if !(MIN_MEN..=MAX_MEN).contains(&men) {
        return Err(Error::Men(men));
    }
    let folder = Folder { path: folder.as_ref(), men };
    let endings = Material::all(variant, men);
    let total = endings.len() as u64;
    let tally = Mutex::new((0, Vec::new(), 0));
    control.progress("Solving endings", 0, total);

    let tables = by_stages(endings, |material, earlier| {
        let old = match folder.read(material, variant) {
            Err(Error::Missing { .. }) => None,
            Err(Error::Damaged { path, cause, .. }) => {
                control.warn(format!("{} is damaged, and is made again: {cause}", path.display()));
                None
            }
            other => Some(other?),
        };
        let is_new = old.is_none();
        let table = old.map_or_else(|| solve(material, earlier, PACKED, control), Ok)?;
        if is_new {
            write_atomically(folder.file(material), table.file())?;
        }
        let (done, solved, bytes) = &mut *tally.lock().expect("no holder panics");
        *done += 1;
        solved.extend(is_new.then_some(material));
        *bytes += table.file().len() as u64;
        control.progress("Solving endings", *done, total);
        Ok(table)
    })?;
    let (_, solved, bytes) = tally.into_inner().expect("no holder panics");
    Ok(Generated { tables, solved, bytes })
}

impl Tables {
    /// Reads and checks every ending of these variants, with as many men as the folder's largest
    /// table has. A table that is missing or damaged is an error that says how to make it.
    pub fn open<'a>(
        folder: impl AsRef<Path>,
        variants: impl IntoIterator<Item = &'a Variant>,
    ) -> Result<Tables, Error> {
        let folder = Folder::existing(folder.as_ref(), MIN_MEN);
        variants.into_iter().try_fold(Tables::default(), |tables, variant| {
            folder.add_to(&tables, Material::all(variant, folder.men), variant)
        })
    }

    /// Like [`open`](Self::open), for one ending of a variant and those that it leads to.
    pub fn open_ending(
        folder: impl AsRef<Path>,
        variant: &Variant,
        material: Material,
    ) -> Result<Tables, Error> {
        let folder = Folder::existing(folder.as_ref(), material.check()?.men().max(MIN_MEN));
        folder.add_to(&Tables::default(), material.descendants(), variant)
    }
}

struct Folder<'a> {
    path: &'a Path,
    /// The most men in the tables that it should hold.
    men: usize,
}

impl Folder<'_> {
    /// A folder with as many men as its largest table, but at least `least`; or all, if it has none.
    fn existing(path: &Path, least: usize) -> Folder<'_> {
        let names = fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.file_name());
        let sizes = names.filter_map(|name| {
            let (ending, rest) = name.to_str()?.split_once('.')?;
            let material = Material::parse(ending, &Variant::default()).ok()?;
            rest.ends_with(EXTENSION).then(|| material.men())
        });
        Folder { path, men: sizes.max().unwrap_or(MAX_MEN).max(least) }
    }

    fn add_to(
        &self,
        tables: &Tables,
        endings: impl IntoIterator<Item = Material>,
        variant: &Variant,
    ) -> Result<Tables, Error> {
        let mut endings = in_solving_order(endings.into_iter().map(Material::canonical));
        endings.iter().try_for_each(|material| material.check().map(drop))?;
        endings.retain(|&material| tables.find(material).is_none());
        let more = endings.into_iter().map(|material| self.read(material, variant));
        Ok(tables.with(more.collect::<Result<_, _>>()?))
    }

    fn file(&self, material: Material) -> PathBuf {
        self.path.join(format!("{}.{EXTENSION}", material.table_name()))
    }

    fn read(&self, material: Material, variant: &Variant) -> Result<EndingTable, Error> {
        let (path, mut bytes) = (self.file(material), Vec::new());
        let limit = EndingTable::max_file_length(material);
        match File::open(&path).and_then(|file| file.take(limit).read_to_end(&mut bytes)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                return Err(Error::Missing { path, command: self.command(variant) });
            }
            other => other.map_err(berolina_io::Error::io("read", &path))?,
        };
        EndingTable::from_file(material, bytes).map_err(|fault| match fault {
            Unreadable::Damaged(cause) => {
                Error::Damaged { path, cause, command: self.command(variant) }
            }
            Unreadable::Newer(version) => {
                berolina_io::Error::NewerFormat { path, version: version.into() }.into()
            }
        })
    }

    /// The command that makes a variant's tables here.
    fn command(&self, variant: &Variant) -> String {
        let mut command = format!("berolina endgame --men {} --variant {variant}", self.men);
        let mut own = Color::ALL.map(|color| variant.pawn(color)).to_vec();
        own.dedup();
        for pawn in own.into_iter().filter(|pawn| !pawn.is_builtin()) {
            command += &format!(" --pawn {}.toml", pawn.name());
        }
        let path = self.path.to_string_lossy();
        format!("{command} --tables {}", shlex::try_quote(&path).as_deref().unwrap_or("DIR"))
    }
}
