//! The network file. `docs/network.md` describes it for other programs.

use std::collections::BTreeMap;

use berolina_rules::{Changes, Color, Pawn};
use serde::{Deserialize, Serialize};

use super::matrix::army_count;
use super::{KingBuckets, Layout, Network, NetworkError};
use crate::weights::variant_of_armies;
use crate::{SearchConstant, WdlModel, Weights};

pub(crate) const MAGIC: &[u8; 8] = b"BEROLNET";
/// Format 2 adds rule changes and king buckets. A file has the first that will do.
const VERSIONS: [u32; 2] = [1, 2];
/// No network's file is longer.
pub(crate) const MAX_BYTES: usize = 64 << 20;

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
        let header = toml::to_string(&header).expect("the header is plain tables");

        let mut bytes = MAGIC.to_vec();
        bytes.extend(VERSIONS[usize::from(!is_plain)].to_le_bytes());
        for text in [header, self.base().map(Weights::to_toml).unwrap_or_default()] {
            bytes.extend((text.len() as u32).to_le_bytes());
            bytes.extend(text.as_bytes());
        }
        bytes.extend(self.values().flat_map(i16::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a network file. A missing search constant has its default.
    pub fn from_bytes(bytes: &[u8]) -> Result<Network, NetworkError> {
        let mut rest = checked_contents(bytes)?;
        let invalid_header = |cause: String| NetworkError::invalid("header", cause);
        let header: Header = toml::from_str(take_text(&mut rest, "header")?)
            .map_err(|error| invalid_header(error.message().to_owned()))?;
        let base = Some(take_text(&mut rest, "linear base")?).filter(|text| !text.is_empty());
        let base = base.map(Weights::from_toml).transpose();
        let base = base.map_err(|error| NetworkError::invalid("linear base", error))?;

        let variant = variant_of_armies(&header.pawns, header.changes).map_err(invalid_header)?;
        let (values, []) = rest.as_chunks() else {
            return Err(NetworkError::invalid("matrix", "it ends in half a value"));
        };
        let values: Vec<i16> = values.iter().copied().map(i16::from_le_bytes).collect();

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

/// What lies between the version and the checksum, if both are right.
fn checked_contents(bytes: &[u8]) -> Result<&[u8], NetworkError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
    let (&version, rest) = rest.split_first_chunk().ok_or(NetworkError::Checksum)?;
    let (contents, &checksum) = rest.split_last_chunk().ok_or(NetworkError::Checksum)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(checksum) {
        return Err(NetworkError::Checksum);
    }
    match u32::from_le_bytes(version) {
        known if VERSIONS.contains(&known) => Ok(contents),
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
