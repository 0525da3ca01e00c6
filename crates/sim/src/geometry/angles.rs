//! Poses and directions. Trigonometry comes from `libm`, which rounds alike on every platform.

use glam::{DVec2, Vec2};
use std::sync::LazyLock;

/// Where a robot is, in the world's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub at: Vec2,
    /// Degrees anticlockwise from the x axis, from 0 up to 360.
    pub heading: f32,
}

/// The unit vector at an angle in radians.
pub fn unit_at(radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin)
}

/// The unit vector at an angle in degrees. It is exact along the axes.
pub fn direction(degrees: f64) -> Vec2 {
    let snap = |part: f64| if part.abs() < 1e-12 { 0.0 } else { part as f32 };
    let unit = unit_at(degrees.rem_euclid(360.0).to_radians());
    Vec2::new(snap(unit.x), snap(unit.y))
}

/// The unit vector at a heading from 0 to 360, quickly enough to call in every step.
///
/// The whole degrees come from a table. The rest is so small an angle that two terms of the
/// series for its sine and cosine are exact in single precision.
#[inline(always)]
pub fn fast_direction(degrees: f32) -> Vec2 {
    static WHOLE_DEGREES: LazyLock<[Vec2; 360]> =
        LazyLock::new(|| std::array::from_fn(|degrees| direction(degrees as f64)));

    let whole = (degrees as u32).min(359);
    let rest = (degrees - whole as f32).to_radians();
    let cos = 1.0 - 0.5 * rest * rest;
    let sin = rest - rest * rest * rest * (1.0 / 6.0);
    WHOLE_DEGREES[whole as usize].rotate(Vec2::new(cos, sin))
}

/// The same angle, from 0 up to 360.
#[inline(always)]
pub fn wrap_degrees(degrees: f32) -> f32 {
    if (0.0..360.0).contains(&degrees) {
        return degrees;
    }
    // Turns are small, so one whole turn nearly always mends it, and spares a division.
    let turned = degrees - 360f32.copysign(degrees);
    if turned > 0.0 && turned < 360.0 {
        return turned;
    }
    // `rem_euclid` rounds a tiny negative angle up to 360 itself.
    degrees.rem_euclid(360.0) % 360.0
}
