//! Decodes image files, and makes grids of cells from them, one for each pixel.

use crate::{Cell, CellGrid, MapError};
use image::metadata::Orientation;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader, Rgba};
use std::fmt::Display;
use std::path::Path;

/// The most pixels in an image, or cells in a grid.
pub const MAX_PIXELS: u64 = 100_000_000;

pub(crate) const EXTENSIONS: [&str; 8] = ["png", "pgm", "ppm", "pbm", "pnm", "bmp", "jpg", "jpeg"];

/// Luma is weighted as in Rec. 601, which is what nav2's image library does.
pub(crate) fn luma([red, green, blue]: [u8; 3]) -> u8 {
    let thousandths = 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue);
    ((thousandths + 500) / 1000) as u8
}

/// One pixel, without its colour.
#[derive(Clone, Copy)]
pub(crate) struct Pixel {
    /// From 0 for black to 255 for white.
    pub luma: u8,
    /// From 0 for transparent to 255 for opaque.
    pub alpha: u8,
}

impl Pixel {
    fn opaque(luma: u8) -> Self {
        let alpha = u8::MAX;
        Self { luma, alpha }
    }

    fn from_rgba(Rgba([red, green, blue, alpha]): Rgba<u8>) -> Self {
        let luma = luma([red, green, blue]);
        Self { luma, alpha }
    }

    pub fn is_opaque(self) -> bool {
        self.alpha == u8::MAX
    }
}

/// The probabilities of being occupied that divide free, unknown and occupied cells.
#[derive(Clone, Copy)]
pub(crate) struct Thresholds {
    /// A cell at or below this is free.
    pub free: f64,
    /// A cell at or above this is occupied.
    pub occupied: f64,
}

impl Thresholds {
    /// The kind of a cell that has this probability of being occupied.
    pub fn classify(self, probability: f64) -> Cell {
        if probability <= self.free {
            Cell::Free
        } else if probability >= self.occupied {
            Cell::Occupied
        } else {
            Cell::Unknown
        }
    }
}

/// Makes a cell of each pixel with `classify`.
pub(crate) fn to_cells(image: &DynamicImage, classify: impl Fn(Pixel) -> Cell) -> CellGrid {
    let cols = image.width() as usize;

    // Nearly all pixels are opaque, and a table is much faster for them than `classify`.
    let opaque_cells: Vec<Cell> = (0..=u8::MAX).map(Pixel::opaque).map(&classify).collect();
    let cell_of = |pixel: Pixel| {
        if pixel.is_opaque() {
            opaque_cells[usize::from(pixel.luma)]
        } else {
            classify(pixel)
        }
    };

    let cells = match image {
        DynamicImage::ImageLuma8(grey) => {
            let pixels = grey.iter().map(|&luma| Pixel::opaque(luma));
            pixels.map(cell_of).collect()
        }
        other => {
            let pixels = other.pixels().map(|(_, _, rgba)| Pixel::from_rgba(rgba));
            pixels.map(cell_of).collect()
        }
    };
    CellGrid { cols, cells }
}

/// Loads an image in the format that its content shows, unless it is too large or damaged.
///
/// Its EXIF orientation comes with it, and has not been applied.
pub(crate) fn load(path: &Path) -> Result<(DynamicImage, Orientation), MapError> {
    let mut reader = ImageReader::open(path)
        .and_then(ImageReader::with_guessed_format)
        .map_err(|error| MapError::in_file(path, format!("cannot read the image: {error}")))?;
    // The check against `MAX_PIXELS` takes the place of the library's limit on memory.
    reader.no_limits();
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader
        .into_decoder()
        .map_err(|error| damaged(path, error))?;

    let (cols, rows) = decoder.dimensions();
    if u64::from(cols) * u64::from(rows) > MAX_PIXELS {
        let cause = format!(
            "{cols} x {rows} pixels is past the limit of 100 megapixels; scale the image down"
        );
        return Err(MapError::in_file(path, cause));
    }

    if cols == 0 || rows == 0 {
        return Err(damaged(path, "it has no pixels"));
    }

    // The JPEG decoder fills in what is missing from a file without saying so.
    if is_jpeg && !std::fs::read(path).is_ok_and(|bytes| is_complete_jpeg(&bytes)) {
        return Err(damaged(path, "it has no end marker"));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let image = DynamicImage::from_decoder(decoder).map_err(|error| damaged(path, error))?;
    Ok((image, orientation))
}

fn damaged(path: &Path, detail: impl Display) -> MapError {
    let cause = format!("the image is damaged or cut off ({detail}); save it again");
    MapError::in_file(path, cause)
}

/// Whether an end marker follows the last scan. Other data may come after that marker.
fn is_complete_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

    let last_marker = bytes
        .array_windows()
        .rfind(|&&pair| matches!(pair, START_OF_SCAN | END_OF_IMAGE));
    last_marker == Some(&END_OF_IMAGE)
}
