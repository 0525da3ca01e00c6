//! Mapping: samples along the walls, each reached by a recorded point near it.

mod mapper;

pub use mapper::Mapper;

use super::{MAX_SAMPLES, too_fine};
use crate::buckets::Buckets;
use crate::geometry::{Grid, WallKind, direction};
use crate::lanes::LANES;
use crate::world::{SetupError, World};
use glam::Vec2;
use std::sync::OnceLock;

pub struct Samples {
    pub at: Vec<Vec2>,
    pub spacing: f32,
    radius: f32,
    /// Toward the free side of each sample's wall.
    normals: Vec<Vec2>,
    either_side: bool,
    lattice: Grid,
    /// The samples within reach of each cell, with their coordinates laid out beside them.
    near: Buckets<u32>,
    near_x: Vec<f32>,
    near_y: Vec<f32>,
    /// For each cell, a bit for each of its first eight samples. A cell with more never clears its bits.
    open: Vec<u8>,
    /// The cells and bits that stand for each sample.
    bits: Vec<[(u32, u8); 4]>,
    visible: OnceLock<Vec<bool>>,
}

impl Samples {
    pub fn new(world: &World, spacing: f32, radius: f32) -> Result<Self, SetupError> {
        let faces = world.walls.iter().flat_map(|wall| {
            let both = wall.kind == WallKind::Loose && !world.either_side;
            [
                (wall.kind != WallKind::Edge).then_some((wall.a, wall.b)),
                both.then_some((wall.b, wall.a)),
            ]
        });
        let faces: Vec<(Vec2, Vec2)> = faces.flatten().collect();
        if faces
            .iter()
            .map(|(a, b)| f64::from(a.distance(*b) / spacing))
            .sum::<f64>()
            > MAX_SAMPLES as f64
        {
            return Err(too_fine("sample_spacing", MAX_SAMPLES));
        }
        let (mut at, mut normals, mut next) = (Vec::new(), Vec::new(), f64::from(spacing) / 2.0);
        for (a, b) in faces {
            let (along, length) = (b - a).normalize_and_length();
            while next < length.into() {
                at.push(a + along * next as f32);
                normals.push(along.perp());
                next += f64::from(spacing);
            }
            next -= f64::from(length);
        }
        // The border is empty, so points beyond it can be clamped into it.
        let border = Vec2::splat(5.0 * radius).max(world.extent / 256.0);
        let lattice = Grid::new(-border, world.extent + border, 2.01 * radius, 1 << 22);
        let mut entries = Vec::with_capacity(4 * at.len());
        for (i, &p) in at.iter().enumerate() {
            lattice.each_in_box(p - radius, p + radius, |col, row| {
                let gap = ((p - lattice.centre_at(col, row)).abs() - 0.501 * lattice.size)
                    .max(Vec2::ZERO);
                entries.extend(
                    (gap.length() <= radius)
                        .then_some(((row * lattice.cols + col) as u32, i as u32)),
                );
            });
        }
        let near = Buckets::new(lattice.cells(), &entries);
        let (mut open, mut bits) = (vec![0; lattice.cells()], vec![[(0, 0); 4]; at.len()]);
        for (cell, span) in near
            .starts
            .windows(2)
            .enumerate()
            .filter(|(_, span)| span[0] < span[1])
        {
            let samples = &near.items[span[0] as usize..span[1] as usize];
            open[cell] = u8::MAX >> (LANES - samples.len().min(LANES));
            for (lane, &sample) in samples
                .iter()
                .enumerate()
                .filter(|_| samples.len() <= LANES)
            {
                let spare = bits[sample as usize].iter_mut().find(|entry| entry.1 == 0);
                *spare.expect("a disc meets at most four cells as wide as it") =
                    (cell as u32, 1 << lane);
            }
        }
        let laid_out = |axis: usize| {
            near.items
                .iter()
                .map(|&i| at[i as usize][axis])
                .chain([-1e12; LANES])
                .collect()
        };
        let (near_x, near_y, either_side) = (laid_out(0), laid_out(1), world.either_side);
        Ok(Self {
            at,
            spacing,
            radius,
            normals,
            either_side,
            lattice,
            near,
            near_x,
            near_y,
            open,
            bits,
            visible: OnceLock::new(),
        })
    }

    /// A sample is visible if one of a fan of rays from it passes over floor that the robots can reach.
    pub fn visible(&self, world: &World) -> &[bool] {
        let fan = [
            0.0, 40.0, -40.0, 70.0, -70.0, 20.0, -20.0, 55.0, -55.0, 82.0, -82.0,
        ]
        .map(direction);
        let reach = world.robot.model.reach() as f32;
        let sees_floor = |at: Vec2, normal: Vec2| {
            let from = at + normal * 20.0 * world.tolerance;
            fan.iter().map(|turn| turn.rotate(normal)).any(|toward| {
                let length = world.cast(from, toward, reach).min(world.extent.length());
                [0.5, 0.2, 0.8, 0.05]
                    .iter()
                    .any(|share| world.floor.reaches(from + toward * length * *share))
            })
        };
        self.visible.get_or_init(|| {
            self.at
                .iter()
                .zip(&self.normals)
                .map(|(&at, &normal)| sees_floor(at, normal))
                .collect()
        })
    }
}
