//! The checkpoint file: the line `evorover checkpoint FORMAT CRC32`, and then JSON.

use crate::search::{Champion, SearchHistory};
use serde::{Deserialize, Serialize};

/// The checkpoint format that this release writes. Format 1 lacks only keys that have a default.
pub const FORMAT: u32 = 2;

const MAGIC: &str = "evorover checkpoint";

/// Everything about a run except its experiment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The release that wrote it.
    pub release: String,
    /// Checksums of the versions of the experiment file that it belongs with. Those differ only in
    /// `search.generations`.
    pub fingerprints: Vec<u32>,
    /// The time that the run has taken so far.
    pub seconds: f64,
    /// The value of `seconds` by which the run should end.
    pub time_limit: Option<f64>,
    /// The number of generations to stop at.
    pub generation_limit: Option<usize>,
    /// The time to go on for once those limits are reached. It is set when a study is extended
    /// before this run has finished.
    #[serde(default)]
    pub extra_seconds: Option<f64>,
    /// Whether the run has reached its limits and chosen its champion.
    pub finished: bool,
    /// Whether a caller's own fitness has been used in place of the experiment's.
    pub own_fitness: bool,
    /// The champion from the last time that the run finished.
    pub champion: Option<Champion>,
    pub findings: SearchHistory,
    /// The next generation, as text. It is empty before generation 0, which follows from the seed,
    /// and once the run is solved.
    pub population: Vec<String>,
}

/// Why a checkpoint cannot be read.
#[derive(Debug, PartialEq)]
pub enum Unreadable {
    /// It has this format, which is from a later release.
    Newer(u32),
    /// It is missing, cut short or altered.
    Damaged,
}

impl Checkpoint {
    /// The contents of a checkpoint file.
    pub fn encode(&self) -> Vec<u8> {
        let body = serde_json::to_vec(self).expect("a checkpoint is plain data");
        let header = format!("{MAGIC} {FORMAT} {:08x}\n", crc32fast::hash(&body));
        [header.into_bytes(), body].concat()
    }

    /// Reads the contents of a checkpoint file of this format or an earlier one.
    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        use Unreadable::{Damaged, Newer};

        let header_end = bytes
            .iter()
            .position(|&byte| byte == b'\n')
            .ok_or(Damaged)?;
        let header = String::from_utf8_lossy(&bytes[..header_end]);
        // An editor may have added a newline at the end.
        let body = bytes[header_end + 1..].trim_ascii_end();

        let mut words = header
            .strip_prefix(MAGIC)
            .ok_or(Damaged)?
            .split_whitespace();
        let format: u32 = words
            .next()
            .and_then(|word| word.parse().ok())
            .ok_or(Damaged)?;
        if format > FORMAT {
            return Err(Newer(format));
        }

        let checksum = words
            .next()
            .and_then(|word| u32::from_str_radix(word, 16).ok());
        if format == 0 || checksum != Some(crc32fast::hash(body)) {
            return Err(Damaged);
        }
        serde_json::from_slice(body).map_err(|_| Damaged)
    }
}
