//! A plan made ready for one robot: converted to its unit, and indexed.

use crate::floor::{Floor, is_inside};
use crate::geometry::{Segment, direction};
use crate::index::{Aim, Clearance, CompassIndex, POINTS, RayGrid, Vistas};
use crate::plan::{Frame, Plan};
use crate::robot::{Robot, Sheaf};
use fearless_simd::{Level, dispatch};
use glam::{DVec2, Vec2};
use std::sync::{Arc, OnceLock};

/// Why an episode cannot be set up. The message names the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub String);

/// A position in the world's own coordinates, and degrees anticlockwise from its x axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub at: Vec2,
    pub heading: f32,
}

/// One step of a motion from one heading on the compass.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Leg {
    pub delta: Vec2,
    /// The heading after it.
    pub point: u32,
    pub moves: bool,
}

pub(crate) struct Compass {
    pub index: CompassIndex,
    /// For each bank, its directions at each heading.
    pub aims: Vec<[Aim; POINTS]>,
    /// For each motion, at each heading.
    pub legs: Vec<Leg>,
    /// For each turn on the spot after which the sensors lie along the same rays: the sensor that had each one's ray.
    pub shuffles: [Option<[u8; POINTS]>; POINTS],
}

/// Its coordinates are in the robot's unit, and run from 0 to `extent`.
pub struct World {
    pub robot: Arc<Robot>,
    pub walls: Vec<Segment>,
    pub extent: Vec2,
    pub frame: Frame,
    pub home: Option<Pose>,
    pub(crate) either_side: bool,
    rays: RayGrid,
    vistas: OnceLock<Vistas>,
    pub(crate) compass: Option<Compass>,
    pub(crate) clearance: Clearance,
    pub floor: Floor,
    /// Distances under this are rounding.
    pub tolerance: f32,
}

impl World {
    /// `starts` are the given starts, if any, in the user's frame. They decide which part of the floor counts.
    pub fn new(plan: &Plan, robot: Arc<Robot>, starts: &[[f64; 3]]) -> Result<Self, SetupError> {
        let (scale, (low, high)) = (plan.unit / robot.model.unit, plan.bounds());
        let local = |p: DVec2| ((p - low) * scale).as_vec2();
        let walls: Vec<Segment> = plan
            .walls
            .iter()
            .map(|w| Segment {
                a: local(w.0),
                b: local(w.1),
                kind: w.2,
            })
            .collect();
        let (extent, radius) = (local(high), robot.model.radius as f32);
        let too_big = || {
            let (size, unit) = (extent.as_dvec2(), &robot.model.unit_name);
            SetupError(format!(
                "a robot of radius {radius} {unit} fits nowhere in this {:.2} x {:.2} {unit} world; check the map's resolution, or use a smaller robot",
                size.x, size.y
            ))
        };
        if extent.min_element() <= 2.0 * radius {
            return Err(too_big());
        }
        if robot
            .motions
            .iter()
            .all(|motion| !motion.moves || motion.chord.length() >= extent.min_element())
        {
            return Err(SetupError(
                overlong_action(&robot, extent).expect("some action moves"),
            ));
        }
        let most = (1e5 * radius.max(robot.pace())).min(1e6);
        if !extent.cmple(Vec2::splat(most)).all() {
            let unit = &robot.model.unit_name;
            return Err(SetupError(format!(
                "the world is past the limit of {most} {unit} across for this robot; check the map's resolution"
            )));
        }
        let tolerance = (5e-7 * extent.max_element()).max(1e-4);
        // A point keeps a skin, so that rounding never puts it through a wall. Steps on a lattice can end in exact
        // contact, which is allowed; other robots keep the tolerance on the safe side.
        let keep_off = if robot.on_compass {
            radius - tolerance
        } else {
            radius + tolerance
        }
        .max(10.0 * tolerance);
        let frame = Frame {
            origin: plan.frame.to_user(low) * scale,
            yaw: plan.frame.yaw,
        };
        let given = starts
            .iter()
            .map(|start| frame.to_local(DVec2::new(start[0], start[1])).as_vec2());
        let seeds: Vec<Vec2> = if starts.is_empty() {
            plan.inside.map(local).into_iter().collect()
        } else {
            given.collect()
        };
        let cell = if radius > 0.0 {
            (0.6 * radius).max(robot.pace() / 4.0)
        } else {
            2.0 * robot.pace()
        };
        let floor = Floor::new(
            &walls,
            extent,
            radius,
            cell.min(extent.min_element() / 32.0),
            &seeds,
        );
        if floor.reached_cells() == 0 {
            return Err(too_big());
        }
        Ok(Self {
            compass: robot
                .on_compass
                .then(|| Compass::new(&walls, extent, tolerance, &robot))
                .flatten(),
            rays: RayGrid::new(&walls, extent, tolerance),
            vistas: OnceLock::new(),
            clearance: Clearance::new(&walls, extent, keep_off, robot.stride),
            home: plan.home.map(|(at, heading)| Pose {
                at: local(at),
                heading: heading as f32,
            }),
            either_side: plan.either_side,
            robot,
            walls,
            extent,
            frame,
            floor,
            tolerance,
        })
    }

    /// A note on an action whose one step is as long as the world is wide.
    pub fn overlong_action(&self) -> Option<String> {
        overlong_action(&self.robot, self.extent)
    }

    /// Made on first use, since episodes on the compass need none.
    #[inline(always)]
    pub(crate) fn vistas(&self) -> &Vistas {
        self.vistas.get_or_init(|| {
            let most = |measure: fn(&Sheaf) -> f32| {
                self.robot.sheaves.iter().map(measure).fold(0.0, f32::max)
            };
            let sight = [
                most(|sheaf| sheaf.reach),
                self.robot.sensor_offset,
                most(|sheaf| sheaf.half_angle),
            ];
            Vistas::new(&self.walls, self.extent, self.tolerance, sight)
        })
    }

    /// The distance to the first wall, or `reach` if that is less.
    pub fn cast(&self, from: Vec2, toward: Vec2, reach: f32) -> f32 {
        self.rays.cast(from, toward, reach)
    }

    /// Whether no wall lies between two points.
    pub fn in_sight(&self, from: Vec2, to: Vec2) -> bool {
        let (toward, distance) = (to - from).normalize_and_length();
        self.cast(from, toward, distance) >= distance
    }

    /// Whether the body can go straight from one point, where it fits, to another.
    pub(crate) fn can_travel(&self, from: Vec2, to: Vec2) -> bool {
        let legs = (from.distance(to) / self.clearance.stride).ceil().max(1.0);
        let delta = (to - from) / legs;
        let blocked = |leg: u32| dispatch!(Level::new(), simd => self.clearance.is_blocked(simd, from + delta * leg as f32, delta));
        !(0..legs as u32).any(blocked)
    }

    pub(crate) fn fits(&self, at: Vec2) -> bool {
        is_inside(&self.walls, at) && self.can_travel(at, at)
    }

    /// The square metres that the body can pass over.
    pub fn reachable_area(&self) -> f64 {
        let (lattice, model) = (self.floor.grid, &self.robot.model);
        let reach = model.radius as f32 + 0.75 * lattice.size;
        let covered = |&at: &Vec2| {
            self.floor.reaches(at)
                || (self.floor.is_open(at)
                    && self.floor.reached_near(at, reach, |_| true).is_some())
        };
        let side = f64::from(lattice.size) * model.unit;
        (0..lattice.cells())
            .map(|cell| lattice.centre(cell))
            .filter(covered)
            .count() as f64
            * side
            * side
    }

    pub fn to_user(&self, p: Vec2) -> DVec2 {
        self.frame.to_user(p.as_dvec2())
    }

    /// x, y and degrees in the user's frame.
    pub fn pose_to_user(&self, pose: Pose) -> [f64; 3] {
        let at = self.to_user(pose.at);
        [
            at.x,
            at.y,
            (f64::from(pose.heading) + self.frame.yaw.to_degrees()).rem_euclid(360.0),
        ]
    }

    pub fn pose_from_user(&self, [x, y, heading]: [f64; 3]) -> Pose {
        let heading = (heading - self.frame.yaw.to_degrees()).rem_euclid(360.0) as f32 % 360.0;
        Pose {
            at: self.frame.to_local(DVec2::new(x, y)).as_vec2(),
            heading,
        }
    }
}

fn overlong_action(robot: &Robot, extent: Vec2) -> Option<String> {
    let action = robot
        .motions
        .iter()
        .position(|motion| motion.chord.length() >= extent.min_element())?;
    let unit = &robot.model.unit_name;
    Some(format!(
        "the action `{}` moves {:.2} {unit} in one step, which is right across this {:.2} x {:.2} {unit} world; \
         give the robot a `max_speed`, or shorten the action",
        robot.model.actions[action].name,
        robot.motions[action].chord.length(),
        extent.x,
        extent.y
    ))
}

impl Compass {
    fn new(walls: &[Segment], extent: Vec2, tolerance: f32, robot: &Robot) -> Option<Self> {
        let index = CompassIndex::new(walls, extent, tolerance)?;
        let points: Vec<usize> = robot
            .model
            .sensors
            .iter()
            .map(|s| (s.angle.rem_euclid(360.0) / 15.0) as usize)
            .collect();
        let aim = |bank: &[usize], heading: usize| {
            index.aim(std::array::from_fn(|i| {
                (heading + bank.get(i).unwrap_or(&bank[0])) % POINTS
            }))
        };
        let aims = points
            .chunks(crate::lanes::LANES)
            .map(|bank| std::array::from_fn(|heading| aim(bank, heading)));
        let legs = robot.motions.iter().flat_map(|motion| {
            (0..POINTS).map(|point| Leg {
                delta: direction(15.0 * point as f64).rotate(motion.chord),
                point: ((point + motion.points) % POINTS) as u32,
                moves: motion.moves,
            })
        });
        let shuffle = |turn: usize| {
            let mut shuffle = [0; POINTS];
            for (i, point) in points.iter().enumerate() {
                *shuffle.get_mut(i)? = points
                    .iter()
                    .position(|&other| other % POINTS == (point + turn) % POINTS)?
                    as u8;
            }
            Some(shuffle)
        };
        Some(Self {
            shuffles: std::array::from_fn(shuffle),
            aims: aims.collect(),
            legs: legs.collect(),
            index,
        })
    }
}
