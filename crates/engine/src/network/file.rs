//! The network file. `docs/network.md` describes it for other programs.

use std::collections::BTreeMap;

use berolina_rules::{Changes, Color, Pawn};
use serde::{Deserialize, Serialize};

use super::matrix::army_count;
use super::{KingBuckets, Layout, Network, NetworkError};
use crate::weights::variant_of_armies;
use crate::{SearchConstant, WdlModel, Weights};

pub(crate) const MAGIC: &[u8; 8] = b"BEROLNET";
/// No network's file is longer.
pub(crate) const MAX_BYTES: usize = 64 << 20;

/// A file has the first format that will do, which more programs can read.
#[derive(Clone, Copy)]
enum Format {
    /// Each weight takes 16 bits.
    Plain = 1,
    /// Adds rule changes and king buckets. Weights are in signed LEB128, and most take one byte.
    Packed = 2,
}

impl Format {
    fn write(self, values: impl Iterator<Item = i16>, bytes: &mut Vec<u8>) {
        match self {
            Format::Plain => bytes.extend(values.flat_map(i16::to_le_bytes)),
            Format::Packed => values.for_each(|value| {
                leb128::write::signed(bytes, value.into()).expect("a vector takes any bytes");
            }),
        }
    }

    fn read(self, mut bytes: &[u8]) -> Option<Vec<i16>> {
        let mut values = Vec::with_capacity(bytes.len());
        while !bytes.is_empty() {
            values.push(match self {
                Format::Plain => i16::from_le_bytes(bytes.split_off(..2)?.try_into().ok()?),
                Format::Packed => leb128::read::signed(&mut bytes).ok()?.try_into().ok()?,
            });
        }
        Some(values)
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Header {
    hidden: usize,
    #[serde(default, skip_serializing_if = "KingBuckets::is_single")]
    king_buckets: KingBuckets,
    pawns: Vec<Pawn>,
    #[serde(default, skip_serializing_if = "Changes::is_empty")]
    changes: Changes,
    wdl: WdlModel,
    #[serde(default)]
    origin: BTreeMap<String, String>,
    #[serde(default)]
    search: BTreeMap<String, i32>,
}

impl Network {
    /// The contents of a network file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let colors = &Color::ALL[..army_count(&self.variant)];
        let header = Header {
            hidden: self.layout().hidden(),
            king_buckets: self.layout().king_buckets(),
            pawns: colors.iter().map(|&color| self.variant.pawn(color).clone()).collect(),
            changes: self.variant.changes(),
            wdl: self.wdl,
            origin: self.origin.clone(),
            search: SearchConstant::all()
                .map(|constant| (constant.name().to_owned(), self.constants.get(constant)))
                .collect(),
        };
        let is_plain = !self.variant.is_changed() && header.king_buckets.is_single();
        let format = if is_plain { Format::Plain } else { Format::Packed };
        let header = toml::to_string(&header).expect("the header is plain tables");

        let mut bytes = MAGIC.to_vec();
        bytes.extend((format as u32).to_le_bytes());
        for text in [header, self.base().map(Weights::to_toml).unwrap_or_default()] {
            bytes.extend((text.len() as u32).to_le_bytes());
            bytes.extend(text.as_bytes());
        }
        format.write(self.values(), &mut bytes);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a network file. A missing search constant has its default.
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        let (format, mut rest) = checked_contents(bytes)?;
        let invalid_header = |cause: String| NetworkError::invalid("header", cause);
        let header: Header = toml::from_str(take_text(&mut rest, "header")?)
            .map_err(|error| invalid_header(error.message().to_owned()))?;
        let base = Some(take_text(&mut rest, "linear base")?).filter(|text| !text.is_empty());
        let base = base.map(Weights::from_toml).transpose();
        let base = base.map_err(|error| NetworkError::invalid("linear base", error))?;

        let variant = variant_of_armies(&header.pawns, header.changes).map_err(invalid_header)?;
        let broken = || NetworkError::invalid("matrix", "a value is cut short or too large");
        let values = format.read(rest).ok_or_else(broken)?;

        let layout = Layout::new(&variant, header.hidden)?.with_king_buckets(header.king_buckets);
        let mut network = Network::new(&variant, base.as_ref(), layout, &values)?;
        (network.wdl, network.origin) = (header.wdl, header.origin);
        network.constants = Default::default();
        for (name, value) in header.search {
            let constant = SearchConstant::by_name(&name)
                .ok_or_else(|| invalid_header(format!("unknown search constant `{name}`")))?;
            let set = network.constants.set(constant, value);
            set.map_err(|error| invalid_header(error.to_string()))?;
        }
        Ok(network)
    }
}

/// The format, and what lies between its number and the checksum, if both are right.
fn checked_contents(bytes: &[u8]) -> Result<(Format, &[u8]), NetworkError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
    let (&version, rest) = rest.split_first_chunk().ok_or(NetworkError::Checksum)?;
    let (contents, &checksum) = rest.split_last_chunk().ok_or(NetworkError::Checksum)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(checksum) {
        return Err(NetworkError::Checksum);
    }
    match u32::from_le_bytes(version) {
        1 => Ok((Format::Plain, contents)),
        2 => Ok((Format::Packed, contents)),
        other => Err(NetworkError::Version(other)),
    }
}

/// Takes a length, and then that many bytes of text.
fn take_text<'a>(bytes: &mut &'a [u8], part: &'static str) -> Result<&'a str, NetworkError> {
    let (text, rest) = bytes
        .split_first_chunk()
        .and_then(|(&length, rest)| rest.split_at_checked(u32::from_le_bytes(length) as usize))
        .ok_or_else(|| NetworkError::invalid(part, "it runs past the end of the file"))?;
    *bytes = rest;
    str::from_utf8(text).map_err(|error| NetworkError::invalid(part, error))
}
