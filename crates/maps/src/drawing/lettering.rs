//! Finds the letters, figures and specks on a drawing, which are never walls.

use crate::mask::{Mask, Part};
use crate::scale::Scale;

/// A mark that is shorter than this many metres may be a letter, even if it stands alone.
const LONE_LETTER: f64 = 0.6;

/// A mark that is shorter than this may be a letter of a title, if it has others beside it.
const TITLE_LETTER: f64 = 1.2;

/// Letters of one word are nearer together than this many metres.
const LETTER_SPACING: f64 = 0.25;

/// Letters that have run together make a mark of up to this many metres.
const LONGEST_WORD: f64 = 3.0;

/// The strokes of a letter are thinner than this many metres, and a column is not.
const THINNEST_COLUMN: f64 = 0.2;

/// The least area of a piece of wall, in square metres.
const SMALLEST_WALL: f64 = 0.03;

/// The lettering among the marks in `lines`. A letter that touches a long line is not found.
///
/// The marks are taken from `filled`, in which a wall that is drawn in outline is solid. Otherwise it
/// would look as intricate as a word.
pub(super) fn find(lines: &Mask, filled: &Mask, scale: Scale) -> Mask {
    let size = lines.size();
    let marks = filled.strokes();
    let is_small =
        |mark: &&Part| mark.length() < scale.cells(TITLE_LETTER) && !is_column(mark, lines, scale);
    let small: Vec<&Part> = marks.iter().filter(is_small).collect();

    // Marks that run together when they are grown make a word.
    let large_enough = small.iter().copied().filter(|mark| !is_dust(mark, scale));
    let grown = Mask::of_parts(size, large_enough.clone()).dilated(scale.radius(LETTER_SPACING));
    let firsts = Mask::of_cells(size, large_enough.map(Part::first_cell));
    let groups = grown.strokes();
    let words = Mask::of_parts(
        size,
        groups.iter().filter(|group| firsts.count_in(group) > 1),
    );

    let in_words = small.into_iter().filter(|mark| words.overlaps(mark));
    let alone = marks
        .iter()
        .filter(|mark| is_speck(mark, scale) || is_intricate(mark, lines, scale));
    Mask::of_parts(size, in_words.chain(alone))
}

/// Whether a mark is too small to be a piece of wall.
pub(super) fn is_speck(mark: &Part, scale: Scale) -> bool {
    mark.area() < scale.square_cells(SMALLEST_WALL) && mark.length() < scale.cells(LONE_LETTER)
}

/// Whether a mark is too small even for a letter. Compression scatters these beside walls.
fn is_dust(mark: &Part, scale: Scale) -> bool {
    mark.length() < scale.cells(0.1)
}

/// Whether a mark has holes in it that are small beside its strokes, as a B has.
fn has_loops(mark: &Part, lines: &Mask) -> bool {
    (0.5..0.99).contains(&(lines.count_in(mark) as f64 / mark.area()))
}

fn is_column(mark: &Part, lines: &Mask, scale: Scale) -> bool {
    let least_width = scale.cells(THINNEST_COLUMN);
    mark.area() > least_width * mark.length() && mark.windingness() < 1.2 && !has_loops(mark, lines)
}

/// Whether a mark winds about as a letter or a word does. A piece of wall has at most a corner or two.
fn is_intricate(mark: &Part, lines: &Mask, scale: Scale) -> bool {
    let length = mark.length();
    if length > scale.cells(LONGEST_WORD) {
        return false;
    }
    let hull_area = mark.hull_area();
    let is_low = hull_area / length < scale.cells(1.5 * LONE_LETTER);
    let is_dense = mark.area() > 0.7 * hull_area;
    let least_windingness = match (is_dense, has_loops(mark, lines)) {
        (true, true) => 1.1,
        (true, false) => 1.25,
        (false, _) => 1.6,
    };
    is_low && mark.windingness() > least_windingness
}
