//! The checkpoint: a line `evorover checkpoint FORMAT CRC32`, then JSON.

use crate::search::{Champion, SearchHistory};
use serde::{Deserialize, Serialize};

/// The format that this release writes. Format 1 lacks only keys that have a default.
pub const FORMAT: u32 = 2;
const MAGIC: &str = "evorover checkpoint";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The release that wrote it.
    pub release: String,
    /// Checksums of the experiment files that it belongs with. They differ only in `search.generations`.
    pub fingerprints: Vec<u32>,
    /// Time spent so far, and the time and the count of generations to stop at.
    pub seconds: f64,
    pub time_limit: Option<f64>,
    pub generation_limit: Option<usize>,
    /// Time to go on for once those limits are reached. It is set when a study is extended before this run has finished.
    #[serde(default)]
    pub extra_seconds: Option<f64>,
    pub finished: bool,
    /// Whether a caller's own fitness has been used in place of the experiment's.
    pub own_fitness: bool,
    /// From the latest time that the run finished.
    pub champion: Option<Champion>,
    pub findings: SearchHistory,
    /// The next generation. It is empty before generation 0, which the seed gives, and once the run is solved.
    pub population: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Newer(u32),
    Damaged,
}

impl Checkpoint {
    pub fn encode(&self) -> Vec<u8> {
        let body = serde_json::to_vec(self).expect("a checkpoint is plain data");
        [
            format!("{MAGIC} {FORMAT} {:08x}\n", crc32fast::hash(&body)).into_bytes(),
            body,
        ]
        .concat()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Unreadable> {
        let (header, body) = bytes.split_at(
            bytes
                .iter()
                .position(|&byte| byte == b'\n')
                .ok_or(Unreadable::Damaged)?
                + 1,
        );
        // An editor may have ended the last line.
        let (header, body) = (String::from_utf8_lossy(header), body.trim_ascii_end());
        let mut words = header
            .strip_prefix(MAGIC)
            .ok_or(Unreadable::Damaged)?
            .split_whitespace();
        match (
            words.next().and_then(|word| word.parse().ok()),
            words.next(),
        ) {
            (Some(format), _) if format > FORMAT => Err(Unreadable::Newer(format)),
            (Some(1..=FORMAT), Some(sum))
                if u32::from_str_radix(sum, 16) == Ok(crc32fast::hash(body)) =>
            {
                serde_json::from_slice(body).map_err(|_| Unreadable::Damaged)
            }
            _ => Err(Unreadable::Damaged),
        }
    }
}
