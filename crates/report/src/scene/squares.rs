//! Outlines of squares, for tiles and for cells of the floor.

use crate::outline::Polyline;
use evorover_sim::Vec2;

/// Squares that follow one another from left to right, known by the centres at the two ends.
struct Strip {
    first: Vec2,
    last: Vec2,
}

impl Strip {
    fn of_one(centre: Vec2) -> Self {
        Self {
            first: centre,
            last: centre,
        }
    }

    fn is_followed_by(&self, centre: Vec2, side: f32) -> bool {
        let advance = centre.x - self.last.x;
        centre.y == self.last.y && (0.0..1.5 * side).contains(&advance)
    }

    fn outline(&self, side: f32) -> Polyline {
        let low = self.first - side / 2.0;
        let high = self.last + side / 2.0;
        vec![
            low,
            Vec2::new(high.x, low.y),
            high,
            Vec2::new(low.x, high.y),
        ]
    }
}

/// One square for each centre.
pub fn separate(centres: impl Iterator<Item = Vec2>, side: f32) -> Vec<Polyline> {
    centres
        .map(|centre| Strip::of_one(centre).outline(side))
        .collect()
}

/// Squares with neighbours in a row merged into one rectangle, which keeps a picture small.
pub fn merged(centres: impl Iterator<Item = Vec2>, side: f32) -> Vec<Polyline> {
    let mut strips: Vec<Strip> = Vec::new();
    for centre in centres {
        match strips.last_mut() {
            Some(strip) if strip.is_followed_by(centre, side) => strip.last = centre,
            _ => strips.push(Strip::of_one(centre)),
        }
    }
    strips.iter().map(|strip| strip.outline(side)).collect()
}
