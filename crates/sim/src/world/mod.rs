//! Worlds. A [`Plan`] is walls alone. A [`World`] is a plan made ready for one robot: converted to
//! its unit, indexed, and with the part of the floor that it can reach marked.

mod discrete_headings;
mod floor;
pub mod generate;
mod occupancy;
mod plan;
mod starts;

pub(crate) use discrete_headings::DiscreteHeadings;
pub use floor::Floor;
pub use occupancy::{Occupancy, Region};
pub use plan::{Frame, MAX_WALLS, Plan, Wall};
pub use starts::{MAX_ROBOTS, Starts};

use crate::geometry::{Pose, Segment};
use crate::robot::{RayPacket, Robot};
use crate::spatial::{Clearance, RayGrid, RayLimits, VisibleSets};
use fearless_simd::{Level, dispatch};
use glam::{DVec2, Vec2};
use std::sync::{Arc, OnceLock};

/// Why an episode cannot be set up. The message names the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub String);

/// The walls that one kind of robot moves among. It never changes in an episode.
///
/// Its coordinates are in the robot's unit, and run from 0 to `extent`, since single precision
/// would be too coarse far from the origin. `frame` says where that is for the user.
pub struct World {
    pub robot: Arc<Robot>,
    pub walls: Vec<Segment>,
    pub extent: Vec2,
    pub frame: Frame,
    /// Where a lone robot usually starts, if the plan says.
    pub home: Option<Pose>,
    pub floor: Floor,
    /// Distances under this are rounding.
    pub tolerance: f32,
    /// See [`Plan::either_side`].
    pub(crate) either_side: bool,
    pub(crate) clearance: Clearance,
    /// Present if the robot keeps to discrete headings and the walls are few enough.
    pub(crate) discrete_headings: Option<DiscreteHeadings>,
    rays: RayGrid,
    visible_sets: OnceLock<VisibleSets>,
}

impl World {
    /// `starts` are the starts that the user gave, if any. They decide which part of the floor counts.
    pub fn new(plan: &Plan, robot: Arc<Robot>, starts: &[[f64; 3]]) -> Result<Self, SetupError> {
        let scale = plan.unit / robot.model.unit;
        let (low, high) = plan.bounds();
        let local = |point: DVec2| ((point - low) * scale).as_vec2();
        let walls: Vec<Segment> = plan
            .walls
            .iter()
            .map(|&Wall(a, b, kind)| Segment {
                a: local(a),
                b: local(b),
                kind,
            })
            .collect();
        let extent = local(high);
        check_size(&robot, extent)?;

        let frame = Frame {
            origin: plan.frame.to_user(low) * scale,
            yaw: plan.frame.yaw,
        };
        let mut seeds: Vec<Vec2> = starts
            .iter()
            .map(|&[x, y, _]| frame.to_local(DVec2::new(x, y)).as_vec2())
            .collect();
        if seeds.is_empty() {
            seeds.extend(plan.inside.map(local));
        }
        let floor = Floor::new(
            &walls,
            extent,
            robot.model.radius as f32,
            floor_cell_size(&robot, extent),
            &seeds,
        );
        if floor.reached_cells() == 0 {
            return Err(fits_nowhere(&robot, extent));
        }

        let tolerance = (5e-7 * extent.max_element()).max(1e-4);
        Ok(Self {
            discrete_headings: DiscreteHeadings::new(&walls, extent, tolerance, &robot),
            rays: RayGrid::new(&walls, extent, tolerance),
            visible_sets: OnceLock::new(),
            clearance: Clearance::new(
                &walls,
                extent,
                least_wall_distance(&robot, tolerance),
                robot.stride,
            ),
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

    /// They are set up on first use, since episodes on discrete headings need none.
    #[inline(always)]
    pub(crate) fn visible_sets(&self) -> &VisibleSets {
        self.visible_sets.get_or_init(|| {
            let greatest = |measure: fn(&RayPacket) -> f32| {
                self.robot.packets.iter().map(measure).fold(0.0, f32::max)
            };
            let rays = RayLimits {
                reach: greatest(|packet| packet.reach),
                offset: self.robot.sensor_offset,
                half_angle: greatest(|packet| packet.half_angle),
            };
            VisibleSets::new(&self.walls, self.extent, self.tolerance, rays)
        })
    }

    /// The distance to the first wall, or `reach` if that is less. `toward` is a unit vector.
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
        let parts = (from.distance(to) / self.clearance.stride).ceil().max(1.0);
        let delta = (to - from) / parts;
        let is_blocked = |part: u32| {
            let start = from + delta * part as f32;
            dispatch!(Level::new(), simd => self.clearance.is_blocked(simd, start, delta))
        };
        !(0..parts as u32).any(is_blocked)
    }

    /// Whether the body is inside the arena and clear of the walls at `centre`.
    pub(crate) fn fits(&self, centre: Vec2) -> bool {
        floor::is_inside(&self.walls, centre) && self.can_travel(centre, centre)
    }

    /// The square metres that the body can pass over.
    pub fn reachable_area(&self) -> f64 {
        let grid = self.floor.grid;
        let reach = self.robot.model.radius as f32 + 0.75 * grid.size;
        let is_covered = |&cell: &usize| {
            self.floor
                .is_within_reach(grid.centre(cell), reach, |_| true)
        };
        let side = f64::from(grid.size) * self.robot.model.unit;
        (0..grid.cells()).filter(is_covered).count() as f64 * side * side
    }

    /// A note on an action whose one step is as long as the world is wide.
    pub fn overlong_action(&self) -> Option<String> {
        overlong_action(&self.robot, self.extent)
    }

    pub fn to_user(&self, point: Vec2) -> DVec2 {
        self.frame.to_user(point.as_dvec2())
    }

    /// x, y and degrees in the user's frame.
    pub fn pose_to_user(&self, pose: Pose) -> [f64; 3] {
        let position = self.to_user(pose.at);
        let heading = f64::from(pose.heading) + self.frame.yaw.to_degrees();
        [position.x, position.y, heading.rem_euclid(360.0)]
    }

    pub fn pose_from_user(&self, [x, y, heading]: [f64; 3]) -> Pose {
        let heading = (heading - self.frame.yaw.to_degrees()).rem_euclid(360.0) as f32 % 360.0;
        Pose {
            at: self.frame.to_local(DVec2::new(x, y)).as_vec2(),
            heading,
        }
    }
}

/// Refuses a world that is too small or too large for the robot. Either is usually a slip in scale.
fn check_size(robot: &Robot, extent: Vec2) -> Result<(), SetupError> {
    let radius = robot.model.radius as f32;
    let width = extent.min_element();
    if width <= 2.0 * radius {
        return Err(fits_nowhere(robot, extent));
    }
    let can_move = robot
        .motions
        .iter()
        .any(|motion| motion.moves && motion.chord.length() < width);
    if !can_move {
        return Err(SetupError(
            overlong_action(robot, extent).expect("some action moves"),
        ));
    }

    // Past this, single precision could no longer tell one step from the next.
    let widest = (1e5 * radius.max(robot.pace())).min(1e6);
    if !extent.cmple(Vec2::splat(widest)).all() {
        return Err(SetupError(format!(
            "the world is past the limit of {widest} {} across for this robot; \
             check the map's resolution",
            robot.model.unit_name
        )));
    }
    Ok(())
}

fn fits_nowhere(robot: &Robot, extent: Vec2) -> SetupError {
    let unit = &robot.model.unit_name;
    SetupError(format!(
        "a robot of radius {} {unit} fits nowhere in this {:.2} x {:.2} {unit} world; \
         check the map's resolution, or use a smaller robot",
        robot.model.radius as f32, extent.x, extent.y
    ))
}

fn overlong_action(robot: &Robot, extent: Vec2) -> Option<String> {
    let lengths = robot.motions.iter().map(|motion| motion.chord.length());
    let (action, length) = robot
        .model
        .actions
        .iter()
        .zip(lengths)
        .find(|&(_, length)| length >= extent.min_element())?;
    let unit = &robot.model.unit_name;
    Some(format!(
        "the action `{}` moves {length:.2} {unit} in one step, which is right across this \
         {:.2} x {:.2} {unit} world; give the robot a `max_speed`, or shorten the action",
        action.name, extent.x, extent.y
    ))
}

fn floor_cell_size(robot: &Robot, extent: Vec2) -> f32 {
    let radius = robot.model.radius as f32;
    let size = if radius > 0.0 {
        (0.6 * radius).max(robot.pace() / 4.0)
    } else {
        2.0 * robot.pace()
    };
    size.min(extent.min_element() / 32.0)
}

/// How near to a wall the robot's centre may come.
fn least_wall_distance(robot: &Robot, tolerance: f32) -> f32 {
    let radius = robot.model.radius as f32;
    // Exact steps can end in exact contact, which is allowed. Others keep rounding on the safe side.
    let distance = if robot.has_discrete_headings {
        radius - tolerance
    } else {
        radius + tolerance
    };
    // A point keeps a skin, so that rounding never puts it through a wall.
    distance.max(10.0 * tolerance)
}
