//! Slow, plain answers in double precision, to hold the indexes to.

use crate::*;
use parry2d_f64::math::Vector;
use parry2d_f64::query::{PointQuery, Ray, RayCast};

fn vector(point: Vec2) -> Vector {
    Vector::new(point.x.into(), point.y.into())
}

fn parry_walls(world: &World) -> impl Iterator<Item = parry2d_f64::shape::Segment> {
    world
        .walls
        .iter()
        .map(|wall| parry2d_f64::shape::Segment::new(vector(wall.a), vector(wall.b)))
}

pub fn distance_to_walls(world: &World, point: Vec2) -> f64 {
    parry_walls(world)
        .map(|wall| wall.distance_to_local_point(vector(point), true))
        .fold(f64::MAX, f64::min)
}

/// Whether two segments cross, not counting a touch.
pub fn cross([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let side = |from: DVec2, to: DVec2, point: DVec2| (to - from).perp_dot(point - from);
    side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
}

pub fn crosses_a_wall(world: &World, from: Vec2, to: Vec2) -> bool {
    let way = [from.as_dvec2(), to.as_dvec2()];
    world
        .walls
        .iter()
        .any(|wall| cross(way, [wall.a.as_dvec2(), wall.b.as_dvec2()]))
}

/// How far along a ray is the nearest point of any wall within `width` of it.
pub fn brute_force(world: &World, from: Vec2, toward: Vec2, width: f64) -> f64 {
    let toward = toward.as_dvec2().normalize();
    // x is across the ray, and y along it.
    let turned = |point: Vec2| {
        let offset = point.as_dvec2() - from.as_dvec2();
        DVec2::new(toward.perp_dot(offset), toward.dot(offset))
    };
    let distance = |wall: &Segment| {
        let [a, b] = [wall.a, wall.b].map(turned);
        let shares = [-width, width].map(|edge| (edge - a.x) / (b.x - a.x));
        let at_edges = shares
            .into_iter()
            .filter(|share| (0.0..=1.0).contains(share))
            .map(|share| a.y + share * (b.y - a.y));
        let at_ends = [a, b]
            .into_iter()
            .filter(|end| end.x.abs() <= width)
            .map(|end| end.y);
        at_edges
            .chain(at_ends)
            .filter(|&along| along >= 0.0)
            .fold(f64::MAX, f64::min)
    };
    world.walls.iter().map(distance).fold(f64::MAX, f64::min)
}

/// A range is right if it is that of some ray within the tolerance of this one.
///
/// So it is no nearer than a slightly wide ray reaches. And it is no farther than the thin rays
/// beside it reach, both by brute force and by parry2d.
pub fn assert_right_range(world: &World, from: Vec2, toward: Vec2, range: f64) {
    let tolerance = f64::from(world.tolerance);
    let slack = 0.0006 + 4.0 * tolerance;
    let nearest = brute_force(world, from, toward, 2.0 * tolerance);

    let beside = [-1.5, 0.0, 1.5].map(|side| from + toward.perp() * side * world.tolerance);
    let by_parry = |from: Vec2| {
        let ray = Ray::new(vector(from), vector(toward).normalize());
        parry_walls(world)
            .filter_map(|wall| wall.cast_local_ray(&ray, f64::MAX, true))
            .fold(f64::MAX, f64::min)
    };
    for ranges in [
        beside.map(|from| brute_force(world, from, toward, 0.0)),
        beside.map(by_parry),
    ] {
        let farthest = ranges.into_iter().fold(0.0, f64::max);
        assert!(
            (nearest - slack..=farthest + slack).contains(&range),
            "{from} {toward}: {range} is not in {nearest}..{farthest}"
        );
    }
}
