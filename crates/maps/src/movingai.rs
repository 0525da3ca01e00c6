//! The `.map` grids of the MovingAI path-finding benchmarks.

use crate::cells::{Cell, CellGrid};
use crate::picture::MAX_PIXELS;
use crate::{Map, MapError, Options, fault, fault_at, read_text};
use evorover_sim::Frame;
use std::path::Path;

pub fn read(path: &Path, options: Options) -> Result<Map, MapError> {
    let grid = parse(&read_text(path)?).map_err(|(line, cause)| fault_at(path, line, cause))?;
    grid.into_map(
        options.resolution.unwrap_or(1.0),
        Frame::default(),
        options.start,
        false,
    )
    .map_err(|cause| fault(path, cause))
}

fn parse(text: &str) -> Result<CellGrid, (usize, String)> {
    let mut lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|line| !line.1.is_empty());
    let (mut height, mut width, mut last) = (None, None, 1);
    loop {
        let (number, line) = lines
            .next()
            .ok_or((last, "the header has no `map` line".to_string()))?;
        last = number;
        let size = |word: &str| {
            word.parse::<u32>()
                .ok()
                .filter(|&n| n > 0)
                .ok_or((number, format!("`{word}` is not a size")))
        };
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["height", word] => height = Some(size(word)?),
            ["width", word] => width = Some(size(word)?),
            ["map"] => break,
            _ => {
                return Err((
                    number,
                    "expected `type`, `height N`, `width N` or `map`".into(),
                ));
            }
        }
    }
    let (rows, cols) = height.zip(width).ok_or((
        last,
        "`height` and `width` must come before `map`".to_string(),
    ))?;
    if u64::from(rows) * u64::from(cols) > MAX_PIXELS {
        return Err((
            last,
            format!("{cols} x {rows} cells is past the limit of 100 megapixels"),
        ));
    }
    let (mut cells, mut count) = (Vec::new(), 0);
    for (number, line) in lines {
        (last, count) = (number, count + 1);
        for c in line.chars() {
            cells.push(match c.to_ascii_uppercase() {
                '.' | 'G' | 'S' => Cell::Free,
                '@' | 'O' | 'T' | 'W' => Cell::Occupied,
                _ => {
                    return Err((
                        number,
                        format!("`{c}` is not a cell; use . G S for free and @ O T W for blocked"),
                    ));
                }
            });
        }
        if line.len() != cols as usize {
            return Err((
                number,
                format!("this row has {} cells, but `width` is {cols}", line.len()),
            ));
        }
    }
    if count != rows {
        return Err((
            last,
            format!("the map has {count} rows, but `height` is {rows}"),
        ));
    }
    Ok(CellGrid {
        cols: cols as usize,
        cells,
    })
}
