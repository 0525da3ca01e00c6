//! Reads the `.map` grids of the MovingAI path-finding benchmarks.
//!
//! ```text
//! type octile
//! height 2
//! width 4
//! map
//! @..@
//! @.T@
//! ```

use crate::{Cell, CellGrid, MAX_PIXELS, Map, MapError, Options, read_text};
use evorover_sim::Frame;
use std::path::Path;

/// The side of a cell in metres, unless the user gives one. The format has no scale.
const DEFAULT_RESOLUTION: f64 = 1.0;

pub(crate) fn read(path: &Path, options: &Options) -> Result<Map, MapError> {
    let grid = parse(&read_text(path)?)
        .map_err(|error| MapError::on_line(path, error.line, error.cause))?;

    let resolution = options.resolution.unwrap_or(DEFAULT_RESOLUTION);
    // The cells are the benchmark's exact shape, not samples of a smoother one.
    let smooth = false;
    let mut map = grid
        .into_map(resolution, Frame::default(), options.start, smooth)
        .map_err(|cause| MapError::in_file(path, cause))?;
    map.reading = "a MovingAI grid".into();
    Ok(map)
}

/// A line that is not blank, without the space round it.
struct Line<'a> {
    /// Counted from 1.
    number: usize,
    text: &'a str,
}

struct ParseError {
    line: usize,
    cause: String,
}

impl ParseError {
    fn new(line: usize, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { line, cause }
    }
}

struct Header {
    rows: u32,
    cols: u32,
    /// The number of the `map` line, which ends the header.
    last_line: usize,
}

fn parse(text: &str) -> Result<CellGrid, ParseError> {
    let mut lines = (1..)
        .zip(text.lines().map(str::trim))
        .map(|(number, text)| Line { number, text })
        .filter(|line| !line.text.is_empty());
    let header = parse_header(&mut lines)?;

    let mut cells = Vec::new();
    let mut row_count = 0;
    let mut last_line = header.last_line;
    for line in lines {
        parse_row(&line, header.cols, &mut cells)?;
        row_count += 1;
        last_line = line.number;
    }

    if row_count != header.rows {
        let height = header.rows;
        let cause = format!("the map has {row_count} rows, but `height` is {height}");
        return Err(ParseError::new(last_line, cause));
    }
    let cols = header.cols as usize;
    Ok(CellGrid { cols, cells })
}

/// Takes the lines up to and including `map`.
fn parse_header<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<Header, ParseError> {
    let mut height = None;
    let mut width = None;
    let mut last_line = 1;

    for line in lines {
        last_line = line.number;
        let lower_case = line.text.to_lowercase();
        let words: Vec<&str> = lower_case.split_whitespace().collect();
        match words[..] {
            ["type", _] => {}
            ["height", word] => height = Some(parse_size(word, line.number)?),
            ["width", word] => width = Some(parse_size(word, line.number)?),
            ["map"] => return complete_header(height, width, line.number),
            _ => {
                let cause = "expected `type`, `height N`, `width N` or `map`";
                return Err(ParseError::new(line.number, cause));
            }
        }
    }
    Err(ParseError::new(last_line, "the header has no `map` line"))
}

fn parse_size(word: &str, line: usize) -> Result<u32, ParseError> {
    match word.parse() {
        Ok(size) if size > 0 => Ok(size),
        _ => Err(ParseError::new(line, format!("`{word}` is not a size"))),
    }
}

/// Checks the sizes that were given before the `map` line.
fn complete_header(
    height: Option<u32>,
    width: Option<u32>,
    last_line: usize,
) -> Result<Header, ParseError> {
    let Some((rows, cols)) = height.zip(width) else {
        let cause = "`height` and `width` must come before `map`";
        return Err(ParseError::new(last_line, cause));
    };
    if u64::from(rows) * u64::from(cols) > MAX_PIXELS {
        let cause = format!("{cols} x {rows} cells is past the limit of 100 megapixels");
        return Err(ParseError::new(last_line, cause));
    }

    Ok(Header {
        rows,
        cols,
        last_line,
    })
}

/// Appends one row of `cols` cells.
fn parse_row(line: &Line, cols: u32, cells: &mut Vec<Cell>) -> Result<(), ParseError> {
    for symbol in line.text.chars() {
        let cell = match symbol.to_ascii_uppercase() {
            '.' | 'G' | 'S' => Cell::Free,
            '@' | 'O' | 'T' | 'W' => Cell::Occupied,
            _ => {
                let cause =
                    format!("`{symbol}` is not a cell; use . G S for free and @ O T W for blocked");
                return Err(ParseError::new(line.number, cause));
            }
        };
        cells.push(cell);
    }

    // Every symbol is one byte.
    let count = line.text.len();
    if count != cols as usize {
        let cause = format!("this row has {count} cells, but `width` is {cols}");
        return Err(ParseError::new(line.number, cause));
    }
    Ok(())
}
