//! Mapping: samples lie along the walls, and each is reached by a map point near it.

mod mapper;
mod sample_index;

pub use mapper::Mapper;

use super::too_fine;
use crate::geometry::{WallKind, direction};
use crate::world::{SetupError, World};
use glam::Vec2;
use sample_index::SampleIndex;
use std::sync::OnceLock;

/// The most samples along one world's walls. Each takes about 130 bytes.
const MAX_SAMPLES: usize = 2_000_000;

pub struct Samples {
    pub positions: Vec<Vec2>,
    pub spacing: f32,
    /// How near a point must come.
    radius: f32,
    /// Toward the free side of each sample's wall.
    normals: Vec<Vec2>,
    /// Whether a point counts from behind a sample's wall too.
    either_side: bool,
    index: SampleIndex,
    visible: OnceLock<Vec<bool>>,
}

impl Samples {
    pub fn new(world: &World, spacing: f32, radius: f32) -> Result<Self, SetupError> {
        let faces = scored_faces(world);
        let count: f64 = faces
            .iter()
            .map(|&[a, b]| f64::from(a.distance(b) / spacing))
            .sum();
        if count > MAX_SAMPLES as f64 {
            return Err(too_fine("sample_spacing", MAX_SAMPLES));
        }

        // The spacing carries on from one face to the next, so short faces get their share.
        let mut positions = Vec::new();
        let mut normals = Vec::new();
        let mut to_next_sample = f64::from(spacing) / 2.0;
        for [a, b] in faces {
            let (along, length) = (b - a).normalize_and_length();
            while to_next_sample < length.into() {
                positions.push(a + along * to_next_sample as f32);
                normals.push(along.perp());
                to_next_sample += f64::from(spacing);
            }
            to_next_sample -= f64::from(length);
        }

        Ok(Self {
            index: SampleIndex::new(&positions, world.extent, radius),
            either_side: world.either_side,
            visible: OnceLock::new(),
            positions,
            spacing,
            radius,
            normals,
        })
    }

    /// For each sample, whether the robots can get to somewhere that it can be seen from.
    pub fn visible(&self, world: &World) -> &[bool] {
        self.visible.get_or_init(|| {
            let fan = [
                0.0, 40.0, -40.0, 70.0, -70.0, 20.0, -20.0, 55.0, -55.0, 82.0, -82.0,
            ]
            .map(direction);
            let samples = self.positions.iter().zip(&self.normals);
            samples
                .map(|(&position, &normal)| overlooks_floor(world, position, normal, &fan))
                .collect()
        })
    }
}

/// The sides of walls that have samples, each with free space on its left.
fn scored_faces(world: &World) -> Vec<[Vec2; 2]> {
    let mut faces = Vec::new();
    for wall in world
        .walls
        .iter()
        .filter(|wall| wall.kind != WallKind::Edge)
    {
        faces.push([wall.a, wall.b]);
        if wall.kind == WallKind::Loose && !world.either_side {
            faces.push([wall.b, wall.a]);
        }
    }
    faces
}

/// Whether one of a fan of rays from a sample passes over floor that the robots can reach.
fn overlooks_floor(world: &World, sample: Vec2, normal: Vec2, fan: &[Vec2]) -> bool {
    let from = sample + normal * 20.0 * world.tolerance;
    let reach = world.robot.model.reach() as f32;
    fan.iter().any(|turn| {
        let toward = turn.rotate(normal);
        let length = world.cast(from, toward, reach).min(world.extent.length());
        [0.5, 0.2, 0.8, 0.05]
            .into_iter()
            .any(|share| world.floor.reaches(from + toward * length * share))
    })
}
