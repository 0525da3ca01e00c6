//! Encodes a whole episode as an animated GIF.

use super::raster::to_pixmap;
use crate::colour::{Colour, FLOOR, INK, MISSED, REACHED, SERIES, SOLID, WALL};
use crate::scene::Scene;
use evorover_lab::Trace;
use rayon::prelude::*;
use std::collections::HashMap;
use tiny_skia::Pixmap;

/// Frame 0 is the start of the episode, and this one is its end.
const LAST_FRAME: u32 = 100;
/// The length of a frame's longer side.
const PIXELS: u32 = 640;
/// How long a frame shows, in hundredths of a second.
const FRAME_DELAY: u16 = 10;
const LAST_FRAME_DELAY: u16 = 250;

/// A picture whose pixels are indexes into the palette.
struct IndexedImage {
    width: u16,
    height: u16,
    pixels: Vec<u8>,
}

/// An episode as the bytes of a GIF file.
pub fn to_gif(trace: &Trace) -> Result<Vec<u8>, gif::EncodingError> {
    let palette = palette();
    let images: Vec<IndexedImage> = (0..=LAST_FRAME)
        .into_par_iter()
        .map(|frame| {
            let step = u64::from(trace.outcome.steps) * u64::from(frame) / u64::from(LAST_FRAME);
            let scene = Scene::of_trace(trace, step as u32, PIXELS);
            quantise(&to_pixmap(&scene), &palette)
        })
        .collect();

    // One more entry is transparent, so that a frame need hold only the pixels that changed.
    let transparent = palette.len() as u8;
    let colour_table = [palette.as_flattened(), &[0; 3]].concat();
    let IndexedImage { width, height, .. } = images[0];
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &colour_table)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    for (index, image) in images.iter().enumerate() {
        let pixels = match index {
            0 => image.pixels.clone(),
            _ => changes(&images[index - 1], image, transparent),
        };
        let is_last = index + 1 == images.len();

        let mut frame = gif::Frame::from_indexed_pixels(width, height, pixels, Some(transparent));
        frame.delay = if is_last {
            LAST_FRAME_DELAY
        } else {
            FRAME_DELAY
        };
        frame.dispose = gif::DisposalMethod::Keep;
        encoder.write_frame(&frame)?;
    }
    encoder.into_inner()
}

/// The colours of areas, and those of lines with two paler shades for their antialiased edges.
fn palette() -> Vec<Colour> {
    let mut palette = vec![SOLID, FLOOR, REACHED, MISSED];
    for colour in [INK, WALL].into_iter().chain(SERIES) {
        palette.extend([4, 2, 1].map(|quarters| blend_with_floor(colour, quarters)));
    }
    palette
}

/// A mix of so many `quarters` of `colour`, and the rest of the floor's.
fn blend_with_floor(colour: Colour, quarters: u16) -> Colour {
    std::array::from_fn(|channel| {
        let from_colour = quarters * u16::from(colour[channel]);
        let from_floor = (4 - quarters) * u16::from(FLOOR[channel]);
        ((from_colour + from_floor) / 4) as u8
    })
}

/// Replaces each pixel with the nearest colour of the palette.
fn quantise(pixmap: &Pixmap, palette: &[Colour]) -> IndexedImage {
    let mut known = HashMap::new();
    let mut pixels = Vec::with_capacity(pixmap.pixels().len());

    // Most pixels equal the one before, so each run of them is looked up only once.
    for run in pixmap.pixels().chunk_by(|left, right| left == right) {
        let colour = [run[0].red(), run[0].green(), run[0].blue()];
        let index = *known
            .entry(colour)
            .or_insert_with(|| nearest(palette, colour));
        pixels.extend(std::iter::repeat_n(index, run.len()));
    }

    IndexedImage {
        width: pixmap.width() as u16,
        height: pixmap.height() as u16,
        pixels,
    }
}

fn nearest(palette: &[Colour], colour: Colour) -> u8 {
    let squared_distance = |&index: &usize| -> u32 {
        std::iter::zip(palette[index], colour)
            .map(|(entry, wanted)| u32::from(entry.abs_diff(wanted)).pow(2))
            .sum()
    };
    let index = (0..palette.len()).min_by_key(squared_distance);
    index.expect("the palette has colours") as u8
}

/// The pixels of `after`, with `transparent` wherever they equal those of `before`.
fn changes(before: &IndexedImage, after: &IndexedImage, transparent: u8) -> Vec<u8> {
    std::iter::zip(&before.pixels, &after.pixels)
        .map(|(&old, &new)| if old == new { transparent } else { new })
        .collect()
}
