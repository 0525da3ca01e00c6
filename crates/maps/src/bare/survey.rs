//! Quick measures of a bare image, from which its kind is told.

use crate::picture::luma;
use crate::sheet::over_white;
use image::{DynamicImage, GenericImageView};
use std::ops::RangeInclusive;

/// About this many pixels of a large image are looked at.
const SAMPLES: f64 = 500_000.0;

/// A flat shade still varies by this much, after compression.
const SHADE_TOLERANCE: u8 = 4;

/// A shade that is at least this light is white.
pub(super) const WHITE: u8 = 246;

/// Two colours are the same if no channel differs by more than this.
const COLOUR_TOLERANCE: u8 = 18;

/// A colour is grey if its channels lie within this of one another.
const GREY_CHROMA: u8 = 24;

/// No light tints white paper this much.
const VIVID_CHROMA: u8 = 100;

pub(super) type Colour = [u8; 3];

/// How far a colour is from grey.
pub(super) fn chroma([red, green, blue]: Colour) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}

pub(super) fn is_alike(a: Colour, b: Colour) -> bool {
    (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= COLOUR_TOLERANCE)
}

pub(super) struct Survey {
    /// The commonest colour along the image's edge.
    pub surround: Colour,
    /// The share of the image that is white.
    pub white_share: f64,
    /// Whether nearly all of it is in three flat shades, as no photo is.
    pub is_flat: bool,
    /// Whether much of what is not the surround is in the colours of rooms.
    pub has_coloured_rooms: bool,
    /// Whether its dark marks are as speckled as a range sensor leaves them.
    pub is_ragged: bool,
}

impl Survey {
    pub fn of(image: &DynamicImage) -> Self {
        let (cols, rows) = image.dimensions();
        let colour_at = |x, y| over_white(image.get_pixel(x, y).0);
        let stride = (f64::from(cols) * f64::from(rows) / SAMPLES).sqrt().ceil() as usize;
        let places: Vec<(u32, u32)> = (0..rows)
            .step_by(stride)
            .flat_map(|y| (0..cols).step_by(stride).map(move |x| (x, y)))
            .collect();
        let colours: Vec<Colour> = places.iter().map(|&(x, y)| colour_at(x, y)).collect();

        let top_and_bottom = (0..cols)
            .step_by(stride)
            .flat_map(|x| [(x, 0), (x, rows - 1)]);
        let sides = (0..rows)
            .step_by(stride)
            .flat_map(|y| [(0, y), (cols - 1, y)]);
        let edge = top_and_bottom.chain(sides).map(|(x, y)| colour_at(x, y));
        let surround = commonest(edge.collect());

        let shades = Histogram::of(colours.iter().map(|&colour| luma(colour)));
        Self {
            surround,
            white_share: shades.count(WHITE..=u8::MAX) as f64 / colours.len() as f64,
            is_flat: shades.in_peaks(3) >= colours.len() * 4 / 5,
            has_coloured_rooms: has_coloured_rooms(&colours, surround),
            is_ragged: is_ragged(image, &places),
        }
    }

    pub fn surround_shade(&self) -> u8 {
        luma(self.surround)
    }
}

/// The middle one of the colours whose shade is the commonest.
fn commonest(mut colours: Vec<Colour>) -> Colour {
    let peak = Histogram::of(colours.iter().map(|&colour| luma(colour))).peak();
    colours.retain(|&colour| peak.contains(&luma(colour)));
    colours.sort_unstable_by_key(|&colour| (luma(colour), colour));
    colours[colours.len() / 2]
}

/// Paper in warm light is tinted too, but faintly and in one hue.
fn has_coloured_rooms(colours: &[Colour], surround: Colour) -> bool {
    let figure = || {
        colours
            .iter()
            .copied()
            .filter(|&colour| !is_alike(colour, surround))
    };
    let tinted: Vec<Colour> = figure()
        .filter(|&colour| chroma(colour) > GREY_CHROMA)
        .collect();
    let vivid_count = tinted
        .iter()
        .filter(|&&colour| chroma(colour) > VIVID_CHROMA)
        .count();

    // The order of the three channels tells six hues apart.
    let mut hue_counts = [0; 8];
    for &[red, green, blue] in &tinted {
        let order = [red > green, green > blue, blue > red].map(usize::from);
        hue_counts[4 * order[0] + 2 * order[1] + order[2]] += 1;
    }
    let is_one_hue = hue_counts.iter().any(|count| count * 10 > tinted.len() * 9);
    tinted.len() > figure().count() / 2 && (vivid_count > tinted.len() / 2 || !is_one_hue)
}

/// Whether many of the dark pixels that border on white ones are specks or the tips of spikes.
fn is_ragged(image: &DynamicImage, places: &[(u32, u32)]) -> bool {
    const DARK: u8 = 128;
    // A drawn line goes on in paler pixels where it is smoothed.
    const PALE: u8 = 204;

    let is_darker = |x: u32, y: u32, shade: u8| {
        image.in_bounds(x, y) && luma(over_white(image.get_pixel(x, y).0)) < shade
    };
    let marked_neighbours = |x: u32, y: u32| {
        let around = (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy)));
        let is_marked = |&(dx, dy): &(i32, i32)| {
            is_darker(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy), PALE)
        };
        around.filter(is_marked).count() - 1
    };

    let mut bordering = 0;
    let mut tips = 0;
    for &(x, y) in places.iter().filter(|&&(x, y)| is_darker(x, y, DARK)) {
        let neighbours = marked_neighbours(x, y);
        bordering += usize::from(neighbours < 8);
        tips += usize::from(neighbours <= 1);
    }
    tips * 80 > bordering
}

/// How many pixels there are of each shade.
#[derive(Clone)]
struct Histogram([usize; 256]);

impl Histogram {
    fn of(shades: impl Iterator<Item = u8>) -> Self {
        let mut counts = [0; 256];
        for shade in shades {
            counts[usize::from(shade)] += 1;
        }
        Self(counts)
    }

    fn count(&self, shades: RangeInclusive<u8>) -> usize {
        shades.map(|shade| self.0[usize::from(shade)]).sum()
    }

    /// The shades round the commonest one.
    fn peak(&self) -> RangeInclusive<u8> {
        let mode = (0..=u8::MAX).max_by_key(|&shade| self.0[usize::from(shade)]);
        let mode = mode.expect("there are shades");
        mode.saturating_sub(SHADE_TOLERANCE)..=mode.saturating_add(SHADE_TOLERANCE)
    }

    /// How many pixels are in the highest `peak_count` peaks.
    fn in_peaks(&self, peak_count: usize) -> usize {
        let mut rest = self.clone();
        for _ in 0..peak_count {
            for shade in rest.peak() {
                rest.0[usize::from(shade)] = 0;
            }
        }
        self.count(0..=u8::MAX) - rest.count(0..=u8::MAX)
    }
}
