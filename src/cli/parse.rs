//! Parsers for the values of options. clap prints an error after the option's name.

use evorover_lab::study::MAX_RUNS;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

const MAX_GENERATIONS: usize = 1_000_000_000;

/// Reads `X,Y`.
pub fn point(text: &str) -> Result<[f64; 2], String> {
    let coordinate = |text: &str| {
        let value: f64 = text.trim().parse().ok()?;
        value.is_finite().then_some(value)
    };
    text.split_once(',')
        .and_then(|(x, y)| Some([coordinate(x)?, coordinate(y)?]))
        .ok_or_else(|| "expected two numbers, such as 2.5,-1".into())
}

/// Reads a time such as `90`, `1.5s`, `5m` or `1h 30m`, in seconds.
pub fn seconds(text: &str) -> Result<f64, String> {
    let with_units = || {
        let duration = humantime::parse_duration(&text.to_lowercase()).ok()?;
        Some(duration.as_secs_f64())
    };
    match text.trim().parse().ok().or_else(with_units) {
        Some(seconds) if seconds > 0.0 && seconds.is_finite() => Ok(seconds),
        _ => Err("expected a time, such as 60s, 5m or 2h".into()),
    }
}

/// Reads seeds and ranges of seeds, such as `1..30` or `1,4,9`.
pub fn seeds(text: &str) -> Result<BTreeSet<u64>, String> {
    let mut seeds = BTreeSet::new();
    for part in text.split(',') {
        let range = seed_range(part).ok_or("expected seeds such as 1..30 or 1,4,9")?;
        seeds.extend(range.take(MAX_RUNS + 1));
        if seeds.len() > MAX_RUNS {
            return Err(format!("that is past the limit of {MAX_RUNS} runs"));
        }
    }
    Ok(seeds)
}

/// Reads `N`, `A..B` or `A..=B`. Both ends are included either way.
fn seed_range(text: &str) -> Option<RangeInclusive<u64>> {
    let seed = |text: &str| {
        // A seed is stored in TOML, whose integers are signed.
        let seed: i64 = text.trim_start_matches('=').trim().parse().ok()?;
        u64::try_from(seed).ok()
    };
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = seed(first)?..=seed(last)?;
    (!range.is_empty()).then_some(range)
}

/// Reads `search.generations=N`.
pub fn generations(text: &str) -> Result<usize, String> {
    if let Some((key, value)) = text.split_once('=')
        && key.trim().eq_ignore_ascii_case("search.generations")
        && let Ok(count @ 1..=MAX_GENERATIONS) = value.trim().parse()
    {
        Ok(count)
    } else {
        Err("only search.generations=N can change when a run is resumed".into())
    }
}
