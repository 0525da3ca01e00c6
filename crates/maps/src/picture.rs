//! Images into cells.

use crate::cells::{Cell, CellGrid};
use crate::{Map, MapError, Options, fault};
use evorover_sim::Frame;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader};
use std::path::Path;

/// The largest image.
pub const MAX_PIXELS: u64 = 100_000_000;
pub const EXTENSIONS: [&str; 8] = ["png", "pgm", "ppm", "pbm", "pnm", "bmp", "jpg", "jpeg"];
/// The grey that ROS writes for unknown cells.
pub const UNKNOWN_GREY: u8 = 205;

/// Classes a cell by the chance that it is occupied.
pub fn by_thresholds(chance: f64, free: f64, occupied: f64) -> Cell {
    match chance {
        p if p <= free => Cell::Free,
        p if p >= occupied => Cell::Occupied,
        _ => Cell::Unknown,
    }
}

/// Decodes an image, and classes each pixel by its luma and alpha.
pub fn decode(path: &Path, class: impl Fn(u8, u8) -> Cell) -> Result<CellGrid, MapError> {
    let damaged = |error: &dyn std::fmt::Display| {
        fault(
            path,
            format!("the image is damaged or cut off ({error}); save it again"),
        )
    };
    let mut reader = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map_err(|error| fault(path, format!("cannot read the image: {error}")))?;
    reader.no_limits();
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let decoder = reader.into_decoder().map_err(|error| damaged(&error))?;
    let (cols, rows) = decoder.dimensions();
    if u64::from(cols) * u64::from(rows) > MAX_PIXELS {
        return Err(fault(
            path,
            format!(
                "{cols} x {rows} pixels is past the limit of 100 megapixels; scale the image down"
            ),
        ));
    }
    // The JPEG decoder fills in what is missing without saying so.
    if is_jpeg && !std::fs::read(path).is_ok_and(|bytes| ends_its_last_scan(&bytes)) {
        return Err(damaged(&"it has no end marker"));
    }
    let opaque: Vec<Cell> = (0..=u8::MAX).map(|luma| class(luma, u8::MAX)).collect();
    let cells = match DynamicImage::from_decoder(decoder).map_err(|error| damaged(&error))? {
        DynamicImage::ImageLuma8(grey) => {
            grey.iter().map(|&luma| opaque[usize::from(luma)]).collect()
        }
        image => {
            let pixels = image.pixels().map(|(_, _, image::Rgba([r, g, b, alpha]))| {
                // Rec. 601, as nav2's image library has it.
                let luma =
                    (299 * u32::from(r) + 587 * u32::from(g) + 114 * u32::from(b) + 500) / 1000;
                if alpha == u8::MAX {
                    opaque[luma as usize]
                } else {
                    class(luma as u8, alpha)
                }
            });
            pixels.collect()
        }
    };
    Ok(CellGrid {
        cols: cols as usize,
        cells,
    })
}

fn ends_its_last_scan(jpeg: &[u8]) -> bool {
    jpeg.windows(2)
        .rev()
        .find(|marker| matches!(marker, [0xff, 0xd9 | 0xda]))
        == Some(&[0xff, 0xd9])
}

/// A scan or a drawing, laid over white.
pub fn read(path: &Path, options: Options) -> Result<Map, MapError> {
    let no_scale = || {
        fault(
            path,
            "an image has no scale; give its metres per pixel, as in --resolution 0.05, or in an experiment file { file = \"...\", resolution = 0.05 }",
        )
    };
    let resolution = options.resolution.ok_or_else(no_scale)?;
    let grid = decode(path, |luma, alpha| {
        by_thresholds(
            (1.0 - f64::from(luma) / 255.0) * f64::from(alpha) / 255.0,
            0.196,
            0.65,
        )
    })?;
    grid.into_map(resolution, Frame::default(), options.start, true)
        .map_err(|cause| fault(path, cause))
}
