//! Flood fills over grids of bytes, a row's span at a time.

/// How many cells in a row, from the first, hold `value`.
fn run_length(value: u8, cells: &[u8]) -> usize {
    const CHUNK: usize = 16;
    let (chunks, _) = cells.as_chunks::<CHUNK>();
    let in_whole_chunks = CHUNK
        * chunks
            .iter()
            .take_while(|&&chunk| chunk == [value; CHUNK])
            .count();
    in_whole_chunks
        + cells[in_whole_chunks..]
            .iter()
            .take_while(|&&cell| cell == value)
            .count()
}

/// Turns the 4-connected region of `from` cells that holds `seed` into `to`. Gives its size.
pub fn flood(cells: &mut [u8], cols: usize, seed: usize, from: u8, to: u8) -> usize {
    let mut pending = vec![seed];
    let mut count = 0;
    while let Some(cell) = pending.pop() {
        if cells[cell] != from {
            continue;
        }
        let row_start = cell - cell % cols;
        let left = cell
            - cells[row_start..cell]
                .iter()
                .rev()
                .take_while(|&&other| other == from)
                .count();
        let right = cell + run_length(from, &cells[cell..row_start + cols]);
        cells[left..right].fill(to);
        count += right - left;

        // One seed for each run of `from` cells beside the span, below it and above it.
        let below = left.checked_sub(cols);
        let above = Some(left + cols).filter(|&start| start < cells.len());
        for start in [below, above].into_iter().flatten() {
            let end = start + right - left;
            let mut next = start;
            while next < end {
                if cells[next] == from {
                    pending.push(next);
                }
                next += run_length(cells[next], &cells[next..end]);
            }
        }
    }
    count
}

/// A connected set of cells.
pub struct Flooded {
    pub size: usize,
    pub first_cell: usize,
}

/// Floods every region of `from` cells with `to`, and lists them from the largest.
pub fn regions(cells: &mut [u8], cols: usize, from: u8, to: u8) -> Vec<Flooded> {
    let mut found = Vec::new();
    let mut cell = 0;
    while cell < cells.len() {
        if cells[cell] == from {
            found.push(Flooded {
                size: flood(cells, cols, cell, from, to),
                first_cell: cell,
            });
        }
        cell += run_length(cells[cell], &cells[cell..]);
    }
    found.sort_by_key(|region| std::cmp::Reverse(region.size));
    found
}
