//! Flood fills over grids of bytes.

/// How many cells in a row, from the first, hold `value`.
fn run_of(value: u8, cells: &[u8]) -> usize {
    let whole = 16
        * cells
            .as_chunks::<16>()
            .0
            .iter()
            .take_while(|&&chunk| chunk == [value; 16])
            .count();
    whole
        + cells[whole..]
            .iter()
            .take_while(|&&cell| cell == value)
            .count()
}

/// Turns the 4-connected run of `from` cells that holds `seed` into `to`, and counts it.
pub fn flood(cells: &mut [u8], cols: usize, seed: usize, from: u8, to: u8) -> usize {
    let (mut pending, mut count) = (vec![seed], 0);
    while let Some(at) = pending.pop() {
        if cells[at] != from {
            continue;
        }
        let row = at - at % cols;
        let left = at
            - cells[row..at]
                .iter()
                .rev()
                .take_while(|&&cell| cell == from)
                .count();
        let right = at + run_of(from, &cells[at..row + cols]);
        cells[left..right].fill(to);
        count += right - left;
        for start in [
            left.checked_sub(cols),
            Some(left + cols).filter(|&i| i < cells.len()),
        ]
        .into_iter()
        .flatten()
        {
            let (mut at, end) = (start, start + right - left);
            while at < end {
                pending.extend((cells[at] == from).then_some(at));
                at += run_of(cells[at], &cells[at..end]);
            }
        }
    }
    count
}

/// Floods every region of `from` cells with `to`. Gives each one's size and first cell, largest first.
pub fn regions(cells: &mut [u8], cols: usize, from: u8, to: u8) -> Vec<(usize, usize)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < cells.len() {
        if cells[at] == from {
            found.push((flood(cells, cols, at, from, to), at));
        }
        at += run_of(cells[at], &cells[at..]);
    }
    found.sort_by_key(|region| std::cmp::Reverse(region.0));
    found
}
