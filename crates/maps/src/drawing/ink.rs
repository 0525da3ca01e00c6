//! Tells ink from paper, whatever their colours and however unevenly the page is lit.

use super::building::with_cavities_filled;
use super::{check_detail, lettering};
use crate::mask::Mask;
use crate::scale::{Scale, radius_for};
use crate::sheet::{Sheet, reduced_grey};
use glam::IVec2;
use image::{GrayImage, Luma};
use imageproc::morphology::{self, grayscale_close, grayscale_erode};
use imageproc::stats::percentile;

/// The light on the paper is measured in blocks this many metres wide.
const BLOCK: f64 = 0.1;

/// A patch this many blocks in radius is paper or a room's tint, since no wall is so thick.
const PATCH_RADIUS: u8 = 4;

/// A patch that is darker than this share of the paper is solid ink, not shadow.
const DEEPEST_SHADOW: f64 = 0.4;

/// A line is a wall if it is at least this many metres thick.
const THINNEST_WALL: f64 = 0.065;

/// The least darkness that can be ink, out of 255. Less is grain or compression noise.
const FAINTEST_INK: u8 = 22;

/// The marks on a page, other than its lettering.
pub(crate) struct Ink {
    /// Every mark, thin and faint ones too.
    pub lines: Mask,
    /// The marks that are about as dark as the walls. Their edges are where the walls' are.
    pub strong: Mask,
    /// The lines, with the narrow spaces that they enclose.
    pub filled: Mask,
    /// Whether the ink is lighter than the paper, as on a blueprint.
    pub is_light: bool,
    /// A disc of this radius fits in a wall, and not in a thin line.
    pub wall_radius: u8,
    pub scale: Scale,
    /// The side of one of the original's pixels, in cells.
    pub pixel: f64,
}

impl Ink {
    pub fn of(sheet: &Sheet) -> Result<Self, String> {
        let scale = sheet.scale;
        let block = (scale.cells(BLOCK).round() as u32).max(2);
        let mut grey = sheet.grey();
        let is_light = has_light_ink(&grey, 8 * block);
        if is_light {
            image::imageops::invert(&mut grey);
        }

        let darkness = darkness(&grey, block);
        let darker_than = |level: u8| Mask::new(sheet.size(), darkness.iter().map(|&d| d > level));

        // A line of one pixel is thin at any scale.
        let wall_radius = radius_for(scale.cells(THINNEST_WALL).max(1.5 * sheet.pixel));
        let wall_level = wall_darkness(&darkness, &darker_than(FAINTEST_INK), wall_radius, scale);
        let lines = darker_than((wall_level / 4).max(FAINTEST_INK));
        let strong = darker_than((wall_level / 2).max(FAINTEST_INK / 2));
        check_detail(&lines)?;

        let filled = with_cavities_filled(&lines, scale);
        let lettering = lettering::find(&lines, &filled, scale);
        Ok(Self {
            lines: lines.without(&lettering),
            strong: strong.without(&lettering),
            filled: filled.without(&lettering),
            is_light,
            wall_radius,
            scale,
            pixel: sheet.pixel,
        })
    }
}

/// Ink covers the smaller part of a neighbourhood, so it skews the shades there towards its own.
fn has_light_ink(grey: &GrayImage, neighbourhood: u32) -> bool {
    let means = reduced_grey(grey, neighbourhood);
    let skew = grey.enumerate_pixels().map(|(x, y, &Luma([shade]))| {
        let Luma([mean]) = means[(x / neighbourhood, y / neighbourhood)];
        (i64::from(shade) - i64::from(mean)).pow(3)
    });
    skew.sum::<i64>() > 0
}

/// How much darker each pixel is than the paper round it, from 0 to 255.
fn darkness(grey: &GrayImage, block: u32) -> Vec<u8> {
    let paper = paper_shades(grey, block);
    let pixels = grey.enumerate_pixels().map(|(x, y, &Luma([shade]))| {
        let Luma([paper]) = paper[(x / block, y / block)];
        (255 * u32::from(paper.saturating_sub(shade)) / u32::from(paper.max(1))) as u8
    });
    pixels.collect()
}

/// The shade that each block would have with no ink on it.
fn paper_shades(grey: &GrayImage, block: u32) -> GrayImage {
    let means = reduced_grey(grey, block);
    let closed = grayscale_close(&means, &morphology::Mask::square(PATCH_RADIUS));
    // Where two tints meet, taking the darker keeps the seam from looking like a line.
    let mut paper = grayscale_erode(&closed, &morphology::Mask::square(1));

    // A black patch within the page is something solid. One at its edge is the table under it.
    let lit = percentile(&paper, 90);
    let is_black = |&shade: &u8| f64::from(shade) < DEEPEST_SHADOW * f64::from(lit);
    let size = IVec2::new(paper.width() as i32, paper.height() as i32);
    let patches = Mask::new(size, paper.iter().map(is_black)).strokes();
    let inner = patches.iter().filter(|patch| !patch.touches_edge(size));
    let solid = Mask::of_parts(size, inner).dilated(1);
    for (shade, is_solid) in paper.iter_mut().zip(solid.cells()) {
        if is_solid {
            *shade = lit;
        }
    }
    paper
}

/// The usual darkness of the thick marks, or of all marks if next to none is thick.
///
/// Walls may be lighter than the lettering, so the darkest ink is no guide.
fn wall_darkness(darkness: &[u8], marks: &Mask, wall_radius: u8, scale: Scale) -> u8 {
    let within = |mask: &Mask| -> Vec<u8> {
        let cells = darkness.iter().zip(mask.cells());
        cells
            .filter_map(|(&d, is_set)| is_set.then_some(d))
            .collect()
    };

    let mut levels = within(&marks.eroded(wall_radius));
    if (levels.len() as f64) < scale.square_cells(0.2) {
        levels = within(marks);
    }
    if levels.is_empty() {
        return u8::MAX;
    }
    let upper_quartile = 3 * levels.len() / 4;
    *levels.select_nth_unstable(upper_quartile).1
}
