//! Worlds and episodes as lists of shapes, which become SVG or pixels alike.

use evorover_lab::Trace;
use evorover_sim::{Pose, Targets, Vec2, WallKind, World, direction};

pub type Colour = [u8; 3];

pub const SOLID: Colour = [0xdf, 0xe3, 0xe8];
pub const FLOOR: Colour = [0xff, 0xff, 0xff];
pub const INK: Colour = [0x1f, 0x29, 0x37];
pub const WALL: Colour = [0x8b, 0x95, 0xa3];
pub const REACHED: Colour = [0xc9, 0xec, 0xd5];
pub const MISSED: Colour = [0xfb, 0xd9, 0xd3];
/// Okabe and Ito's colours, which most kinds of colour blindness can tell apart.
pub const SERIES: [Colour; 7] = [
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
    [0x00, 0x9e, 0x73],
    [0xcc, 0x79, 0xa7],
    [0xe6, 0x9f, 0x00],
    [0x56, 0xb4, 0xe9],
    [0x55, 0x55, 0x55],
];

pub fn hex([r, g, b]: Colour) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// Paths in pixels, y down. They are filled, or stroked if there is a `width`.
pub struct Shape {
    pub paths: Vec<Vec<Vec2>>,
    pub colour: Colour,
    pub width: Option<f32>,
}

pub struct Scene {
    pub size: [u32; 2],
    pub shapes: Vec<Shape>,
    scale: f32,
    top: f32,
}

const MARGIN: f32 = 8.0;

/// Walls joined end to end.
pub fn chains(world: &World, loose: bool) -> Vec<Vec<Vec2>> {
    let mut chains: Vec<Vec<Vec2>> = Vec::new();
    for wall in world
        .walls
        .iter()
        .filter(|wall| (wall.kind == WallKind::Loose) == loose)
    {
        match chains.last_mut() {
            Some(chain) if chain[chain.len() - 1] == wall.a && chain[0] != wall.a => {
                chain.push(wall.b)
            }
            _ => chains.push(vec![wall.a, wall.b]),
        }
    }
    chains
}

/// The rings round free space, and those round obstacles.
pub fn rings(world: &World) -> (Vec<Vec<Vec2>>, Vec<Vec<Vec2>>) {
    let turning = |ring: &Vec<Vec2>| {
        ring.windows(2)
            .map(|side| f64::from((side[0] - ring[0]).perp_dot(side[1] - ring[0])))
            .sum::<f64>()
    };
    chains(world, false)
        .into_iter()
        .partition(|ring| turning(ring) > 0.0)
}

/// Squares of side `size`, with those that follow one another along a row merged.
fn squares(centres: impl Iterator<Item = Vec2>, size: f32) -> Vec<Vec<Vec2>> {
    let mut runs: Vec<(Vec2, f32)> = Vec::new();
    for centre in centres {
        match runs.last_mut() {
            Some((first, last))
                if first.y == centre.y && (0.0..1.5 * size).contains(&(centre.x - *last)) =>
            {
                *last = centre.x
            }
            _ => runs.push((centre, centre.x)),
        }
    }
    let corners = |(first, last): (Vec2, f32)| {
        let (low, high) = (first - size / 2.0, Vec2::new(last, first.y) + size / 2.0);
        vec![
            low,
            Vec2::new(high.x, low.y),
            high,
            Vec2::new(low.x, high.y),
        ]
    };
    runs.into_iter().map(corners).collect()
}

impl Scene {
    /// The floor alone, `pixels` along its longer side.
    fn floor(world: &World, pixels: u32) -> Self {
        let scale = (pixels as f32 - 2.0 * MARGIN) / world.extent.max_element();
        let size = (world.extent * scale + 2.0 * MARGIN)
            .round()
            .to_array()
            .map(|side| side as u32);
        let mut scene = Self {
            size,
            shapes: Vec::new(),
            scale,
            top: world.extent.y,
        };
        let (outlines, obstacles) = rings(world);
        scene.add(outlines, FLOOR, None);
        scene.add(obstacles, SOLID, None);
        scene
    }

    /// Paths are in the world's coordinates. Points too close together to see are dropped.
    fn add(&mut self, mut paths: Vec<Vec<Vec2>>, colour: Colour, width: Option<f32>) {
        for path in &mut paths {
            path.iter_mut()
                .for_each(|p| *p = Vec2::new(p.x, self.top - p.y) * self.scale + MARGIN);
            if path.len() > 8 {
                let end = path[path.len() - 1];
                path.dedup_by(|next, kept| next.distance(*kept) < 0.7);
                path.push(end);
            }
        }
        self.shapes.push(Shape {
            paths,
            colour,
            width,
        });
    }

    fn walls(&mut self, world: &World, colour: Colour) {
        let width = if world.walls.len() > 3000 { 0.7 } else { 1.3 };
        self.add(
            [chains(world, false), chains(world, true)].concat(),
            colour,
            Some(width),
        );
    }

    pub fn of_walls(world: &World, pixels: u32) -> Self {
        let mut scene = Self::floor(world, pixels);
        scene.walls(world, INK);
        scene
    }

    /// The first robot's rays at its start.
    pub fn of_readings(trace: &Trace, pixels: u32) -> Self {
        let (mut scene, sensed) = (
            Self::of_walls(&trace.case.instance.world, pixels),
            &trace.moments[0][0].truth,
        );
        scene.add(
            sensed
                .points
                .iter()
                .map(|&end| vec![sensed.pose.at, end])
                .collect(),
            SERIES[1],
            Some(1.5),
        );
        scene.robot(
            0,
            sensed.pose,
            trace.case.instance.world.robot.model.radius as f32,
        );
        scene
    }

    fn robot(&mut self, number: usize, Pose { at, heading }: Pose, radius: f32) {
        let disc = (0..=16)
            .map(|i| at + direction(22.5 * f64::from(i)) * radius)
            .collect();
        self.add(vec![disc], SERIES[number % SERIES.len()], None);
        self.add(
            vec![vec![at, at + direction(heading.into()) * 1.6 * radius]],
            INK,
            Some(1.5),
        );
    }

    /// What the simulator sees of a map. Green is where the robot's centre can go.
    pub fn of_world(world: &World, pixels: u32) -> Self {
        let mut scene = Self::floor(world, pixels);
        let size = world.floor.grid.size.max(1.0 / scene.scale);
        let [cols, rows] = (world.extent / size)
            .to_array()
            .map(|count| count as usize + 1);
        let centres = (0..cols * rows)
            .map(|i| (Vec2::new((i % cols) as f32, (i / cols) as f32) + 0.5) * size);
        scene.add(
            squares(centres.filter(|&centre| world.floor.reaches(centre)), size),
            REACHED,
            None,
        );
        scene.walls(world, INK);
        scene
    }

    /// An episode after `step` steps: what has been reached, the trails and the robots.
    pub fn of_trace(trace: &Trace, step: u32, pixels: u32) -> Self {
        let (world, course) = (&trace.case.instance.world, &trace.case.instance.targets);
        let mut scene = Self::floor(world, pixels);
        let mut reached = vec![false; course.positions().len()];
        trace
            .outcome
            .gains
            .iter()
            .take_while(|gain| gain.step <= step)
            .for_each(|gain| reached[gain.target as usize] = true);
        let targets = |wanted: bool| {
            course
                .positions()
                .iter()
                .zip(&reached)
                .filter(move |t| *t.1 == wanted)
                .map(|t| *t.0)
        };
        let (size, is_mapping) = (course.size(), matches!(course, Targets::Samples(_)));
        match course {
            Targets::Samples(_) => {}
            Targets::Tiles(_) => {
                scene.add(
                    targets(false)
                        .flat_map(|at| squares([at].into_iter(), 0.94 * size))
                        .collect(),
                    MISSED,
                    None,
                );
                scene.add(
                    targets(true)
                        .flat_map(|at| squares([at].into_iter(), 0.94 * size))
                        .collect(),
                    REACHED,
                    None,
                );
            }
            Targets::Other(_) => scene.add(squares(targets(true), size), REACHED, None),
        }
        scene.walls(world, if is_mapping { WALL } else { INK });
        let shown = |poses: &[Pose]| {
            if step >= trace.outcome.steps {
                poses.len()
            } else {
                poses.len().min((step / trace.every) as usize + 1)
            }
        };
        // A crowd's trails would hide everything else.
        let trails = if trace.poses.len() > 20 {
            3
        } else {
            usize::MAX
        };
        for (robot, poses) in trace.poses.iter().enumerate().take(trails) {
            let width = if poses.len() as u32 * trace.every > 1500 {
                0.7
            } else {
                1.6
            };
            scene.add(
                vec![poses[..shown(poses)].iter().map(|pose| pose.at).collect()],
                SERIES[robot % SERIES.len()],
                Some(width),
            );
        }
        if is_mapping {
            let dot = (size * scene.scale).clamp(1.6, 3.0);
            scene.add(
                targets(true)
                    .map(|at| vec![at, at + Vec2::X * 0.1 / scene.scale])
                    .collect(),
                INK,
                Some(dot),
            );
        }
        let radius = (world.robot.model.radius as f32)
            .max(if trace.poses.len() > 20 { 2.0 } else { 4.5 } / scene.scale);
        for (robot, poses) in trace.poses.iter().enumerate() {
            scene.robot(robot, poses[shown(poses) - 1], radius);
        }
        scene
    }
}
