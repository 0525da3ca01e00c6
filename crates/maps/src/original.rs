//! The picture that a map was read from, kept so that the walls can be shown over it.

use crate::sheet::{Sheet, reduced};
use glam::DVec2;
use image::DynamicImage;

/// A larger picture is reduced to at most this many pixels a side.
const MAX_SIDE: u32 = 2800;

/// A map's file as a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Original {
    /// The number of pixels in a row.
    pub cols: u32,
    /// Red, green and blue for each pixel, row by row from the top.
    pub rgb: Vec<u8>,
    /// Its bottom left corner, in the coordinates of the plan's walls.
    pub low: DVec2,
    /// Its top right corner.
    pub high: DVec2,
}

impl Original {
    /// An image whose bottom left corner is at the plan's origin.
    pub(crate) fn of_image(image: &DynamicImage, resolution: f64) -> Self {
        let factor = image.width().max(image.height()).div_ceil(MAX_SIDE);
        let small = reduced(image, factor);
        Self {
            cols: small.width(),
            rgb: small.into_raw(),
            low: DVec2::ZERO,
            high: DVec2::new(image.width().into(), image.height().into()) * resolution,
        }
    }

    pub(crate) fn of_sheet(sheet: &Sheet) -> Self {
        Self::of_image(&sheet.image.clone().into(), sheet.scale.cell)
    }
}
