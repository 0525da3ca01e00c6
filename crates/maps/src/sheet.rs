//! A picture resampled to the cells in which it is examined.

use crate::scale::Scale;
use glam::{DVec2, IVec2};
use image::imageops::{FilterType, resize};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, RgbImage};

/// A picture that is enlarged more than this shows no more.
const MAX_ENLARGEMENT: f64 = 5.0;

/// A picture with one pixel for each cell, the right way up and laid over white.
pub(crate) struct Sheet {
    pub image: RgbImage,
    pub scale: Scale,
    /// The side of one of the original's pixels, in cells.
    pub pixel: f64,
    /// Where its bottom left corner lies in the map's frame.
    pub origin: DVec2,
}

impl Sheet {
    /// `resolution` is the metres in one pixel of `image`. `filter` is used to enlarge it.
    pub fn new(
        image: &DynamicImage,
        orientation: Orientation,
        resolution: f64,
        filter: FilterType,
    ) -> Self {
        let size = DVec2::new(image.width().into(), image.height().into()) * resolution;
        let scale = Scale::for_page(size.x, size.y);

        // Whole factors keep a clean picture's edges sharp.
        let reduction = (scale.cell / resolution - 0.25).ceil().max(1.0) as u32;
        let enlargement = (resolution / scale.cell + 0.25).clamp(1.0, MAX_ENLARGEMENT) as u32;
        let mut image = reduced(image, reduction);
        if enlargement > 1 {
            let width = image.width() * enlargement;
            let height = image.height() * enlargement;
            image = resize(&image, width, height, filter);
        }

        let mut image = DynamicImage::from(image);
        image.apply_orientation(orientation);
        let pixel = f64::from(enlargement) / f64::from(reduction);
        Self {
            image: image.into_rgb8(),
            scale: scale.with_cell(resolution / pixel),
            pixel,
            origin: DVec2::ZERO,
        }
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> IVec2 {
        IVec2::new(self.image.width() as i32, self.image.height() as i32)
    }

    pub fn grey(&self) -> GrayImage {
        imageproc::map::map_pixels(&self.image, |pixel| [crate::picture::luma(pixel.0)].into())
    }
}

/// The image laid over white, with the mean of each square of `factor` pixels a side.
pub(crate) fn reduced(image: &DynamicImage, factor: u32) -> RgbImage {
    let cols = image.width() as usize;
    match image {
        DynamicImage::ImageLuma8(grey) => block_means(grey, cols, factor, |[luma]| [luma; 3]),
        DynamicImage::ImageRgb8(rgb) => block_means(rgb, cols, factor, |colour| colour),
        DynamicImage::ImageRgba8(rgba) => block_means(rgba, cols, factor, over_white),
        other => block_means(&other.to_rgba8(), cols, factor, over_white),
    }
}

/// The mean of each square of `factor` pixels a side.
pub(crate) fn reduced_grey(grey: &GrayImage, factor: u32) -> GrayImage {
    let means = block_means(grey, grey.width() as usize, factor, |[luma]| [luma; 3]);
    imageproc::map::into_red_channel(&means)
}

pub(crate) fn over_white([red, green, blue, alpha]: [u8; 4]) -> [u8; 3] {
    let darkness = |value: u8| u32::from(u8::MAX - value) * u32::from(alpha) / 255;
    [red, green, blue].map(|value| u8::MAX - darkness(value) as u8)
}

fn block_means<const CHANNELS: usize>(
    bytes: &[u8],
    cols: usize,
    factor: u32,
    colour_of: impl Fn([u8; CHANNELS]) -> [u8; 3],
) -> RgbImage {
    let factor = factor as usize;
    let (pixels, _) = bytes.as_chunks::<CHANNELS>();
    let block_cols = cols.div_ceil(factor);
    let block_rows = (pixels.len() / cols).div_ceil(factor);
    let mut means = Vec::with_capacity(3 * block_cols * block_rows);

    for band in pixels.chunks(cols * factor) {
        // The sums of red, green and blue, and the number of pixels.
        let mut sums = vec![[0_u64; 4]; block_cols];
        for row in band.chunks(cols) {
            for (sum, block) in sums.iter_mut().zip(row.chunks(factor)) {
                for [red, green, blue] in block.iter().map(|&pixel| colour_of(pixel)) {
                    sum[0] += u64::from(red);
                    sum[1] += u64::from(green);
                    sum[2] += u64::from(blue);
                }
                sum[3] += block.len() as u64;
            }
        }
        for [red, green, blue, count] in sums {
            means.extend([red, green, blue].map(|sum| ((sum + count / 2) / count) as u8));
        }
    }
    RgbImage::from_raw(block_cols as u32, block_rows as u32, means).expect("a mean for each block")
}
