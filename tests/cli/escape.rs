//! Evolution is good at finding holes in simulators, so this test rewards it for looking.
//!
//! The checks use every wall, in double precision, and none of the simulator's indexes.

use crate::{Desk, ROOM_MAP};
use evorover::Workshop;
use evorover::lab::{Experiment, ROBOTS, Request, Run};
use evorover::sim::{Claim, DVec2, Task, Vec2, Visits, World};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// Gaps to a wall, in step lengths. Each is a target, which lures a search into hard contact.
const LURES: [f64; 8] = [8.0, 2.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003];

/// The further targets won by a robot that is outside, overlaps a wall or has passed through one.
const PRIZE: usize = 100;

/// What happened over all the episodes of a run.
#[derive(Default)]
struct Counts {
    /// Steps that ended within one step length of a wall.
    close_steps: AtomicU64,
    escapes: AtomicU64,
}

/// A task that rewards nearing a wall, and far more for getting past it.
struct EscapeTask {
    /// Only the number of these matters, not their positions.
    targets: Vec<Vec2>,
    counts: Arc<Counts>,
}

impl Visits for EscapeTask {
    fn targets(&self) -> &[Vec2] {
        &self.targets
    }

    fn size(&self) -> f32 {
        1.0
    }

    fn visit(&self, world: &World, from: Vec2, to: Vec2, mut claim: Claim) {
        let radius = world.robot.model.radius;
        let step_length = f64::from(world.robot.pace());
        let walls = walls_near(world, to, (radius + LURES[0] * step_length) as f32);

        let distances = walls.iter().map(|wall| wall.distance_to(to.as_dvec2()));
        let gap = distances.fold(f64::MAX, f64::min) - radius;
        for (target, lure) in LURES.iter().enumerate() {
            if gap < lure * step_length {
                claim.reach(target);
            }
        }
        if gap < step_length {
            self.counts.close_steps.fetch_add(1, Relaxed);
        }

        let is_outside = to.cmplt(Vec2::ZERO).any() || to.cmpgt(world.extent).any();
        let overlaps_wall = gap < -2.0 * f64::from(world.tolerance);
        if is_outside || overlaps_wall || passes_through(&walls, from.as_dvec2(), to.as_dvec2()) {
            self.counts.escapes.fetch_add(1, Relaxed);
            for target in 0..self.targets.len() {
                claim.reach(target);
            }
        }
    }
}

/// A line segment in double precision.
struct Line {
    start: DVec2,
    end: DVec2,
}

impl Line {
    fn span(&self) -> DVec2 {
        self.end - self.start
    }

    fn distance_to(&self, point: DVec2) -> f64 {
        let along = (point - self.start).dot(self.span()) / self.span().length_squared();
        point.distance(self.start.lerp(self.end, along.clamp(0.0, 1.0)))
    }

    /// Whether the ends of `other` are on opposite sides of this line, or on it.
    fn separates(&self, other: &Self) -> bool {
        let side = |point: DVec2| self.span().perp_dot(point - self.start);
        side(other.start) * side(other.end) <= 0.0
    }

    fn crosses(&self, other: &Self) -> bool {
        let is_parallel = self.span().perp_dot(other.span()) == 0.0;
        !is_parallel && self.separates(other) && other.separates(self)
    }
}

/// The walls whose bounding boxes are within `reach` of `point`.
fn walls_near(world: &World, point: Vec2, reach: f32) -> Vec<Line> {
    let near = world.walls.iter().filter(|wall| {
        let low = wall.a.min(wall.b) - reach;
        let high = wall.a.max(wall.b) + reach;
        low.cmple(point).all() && high.cmpge(point).all()
    });
    near.map(|wall| Line {
        start: wall.a.as_dvec2(),
        end: wall.b.as_dvec2(),
    })
    .collect()
}

/// Whether a robot that moved between two points must have crossed a wall.
fn passes_through(walls: &[Line], from: DVec2, to: DVec2) -> bool {
    let is_blocked = |start, end| walls.iter().any(|wall| wall.crosses(&Line { start, end }));

    // Koza's robot slides along x and then along y, so it may have gone round by this corner.
    let corner = DVec2::new(to.x, from.y);
    is_blocked(from, to) && (is_blocked(from, corner) || is_blocked(corner, to))
}

/// Runs a short search on the escape task. `world` is the setting that chooses its worlds.
fn search_for_escapes(robot: &str, world: &str) -> Arc<Counts> {
    let mut request = Request::new("explore")
        .set(world)
        .set("task.steps=250")
        .set("world.office_size=[6,8]")
        .set("search.population=30")
        .set("search.generations=6")
        .set("search.validation=0")
        .set("search.seed_programs=[bounce,wall-follower]")
        .set("search.seed_share=0.3")
        // It is the simulator that must hold, with no guard to keep programs off the walls.
        .set("robot.guard=false")
        .set("search.collision_cost=0")
        .set("search.rounds=[{keep=1,episodes=1,length=1}]");
    request.robot = Some(robot.into());
    let mut experiment = Experiment::load(&request).unwrap();

    let counts = Arc::new(Counts::default());
    let task_counts = counts.clone();
    experiment.task = Task::Custom(Arc::new(move |_| {
        Box::new(EscapeTask {
            targets: vec![Vec2::ZERO; LURES.len() + PRIZE],
            counts: task_counts.clone(),
        })
    }));

    let run = Run::create(experiment, None, None)
        .unwrap_or_else(|error| panic!("{robot}, {world}: {error}"));
    Workshop::default().complete(run, Instant::now()).unwrap();
    counts
}

#[test]
fn no_program_earns_a_reward_for_leaving_the_arena_or_overlapping_a_wall() {
    let desk = Desk::new();
    desk.write("room.map", ROOM_MAP);
    let kinds = [
        "koza",
        "irregular",
        "maze",
        "room",
        "hall",
        "office",
        "field",
    ];
    let mut worlds = kinds.map(|kind| format!("world.kinds={kind}")).to_vec();
    worlds.push(format!("world.maps={:?}", desk.path("room.map")));
    worlds.push("world.outline=[[0,0],[5,0.1],[0.2,3],[4,5],[0,5]]".into());

    for robot in ROBOTS.iter().map(|robot| robot.name) {
        for world in &worlds {
            let counts = search_for_escapes(robot, world);
            assert_eq!(counts.escapes.load(Relaxed), 0, "{robot}, {world}");
            let close_steps = counts.close_steps.load(Relaxed);
            assert!(close_steps > 50, "{robot} hardly met a wall in {world}");
        }
    }
}
