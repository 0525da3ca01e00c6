//! Evolution is good at finding holes in simulators, so it is paid to look for them.

use evorover::lab::{Experiment, ROBOTS, Request, Run};
use evorover::sim::{Claim, DVec2, Task, Vec2, Visits, World};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Shares of a step. Each that the gap to a wall falls below is a target, which lures a search into hard contact.
const LURES: [f64; 8] = [8.0, 2.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003];
/// The targets that go to a robot that is outside, overlaps a wall or has passed through one.
const PRIZE: usize = 100;

#[derive(Default)]
struct Counts {
    close_steps: AtomicU64,
    escapes: AtomicU64,
}

struct Escape(Vec<Vec2>, Arc<Counts>);

impl Visits for Escape {
    fn targets(&self) -> &[Vec2] {
        &self.0
    }

    fn size(&self) -> f32 {
        1.0
    }

    /// Judged against every wall in double precision, with none of the simulator's indexes.
    fn visit(&self, world: &World, from: Vec2, to: Vec2, mut claim: Claim) {
        let (radius, pace) = (world.robot.model.radius, f64::from(world.robot.pace()));
        let reach = (radius + LURES[0] * pace) as f32;
        let near = world.walls.iter().filter(|w| {
            (w.a.min(w.b) - reach).cmple(to).all() && (w.a.max(w.b) + reach).cmpge(to).all()
        });
        let near: Vec<[DVec2; 2]> = near
            .map(|wall| [wall.a.as_dvec2(), wall.b.as_dvec2()])
            .collect();
        let (outside, from, to) = (
            to.cmplt(Vec2::ZERO).any() || to.cmpgt(world.extent).any(),
            from.as_dvec2(),
            to.as_dvec2(),
        );
        let distance = |&[a, b]: &[DVec2; 2]| {
            to.distance(a.lerp(
                b,
                ((to - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0),
            ))
        };
        let gap = near.iter().map(distance).fold(f64::MAX, f64::min) - radius;
        let parts = |p: DVec2, q: DVec2, r: DVec2, s: DVec2| {
            (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) <= 0.0
        };
        let crosses = |p, q| {
            p != q
                && near.iter().any(|&[a, b]| {
                    parts(p, q, a, b) && parts(a, b, p, q) && (q - p).perp_dot(b - a) != 0.0
                })
        };
        // Koza's robot slides along x and then along y.
        let corner = DVec2::new(to.x, from.y);
        let passed = crosses(from, to) && (crosses(from, corner) || crosses(corner, to));

        (0..LURES.len())
            .filter(|&i| gap < LURES[i] * pace)
            .for_each(|i| claim.reach(i));
        self.1.close_steps.fetch_add(u64::from(gap < pace), Relaxed);
        if outside || passed || gap < -2.0 * f64::from(world.tolerance) {
            self.1.escapes.fetch_add(1, Relaxed);
            (0..self.0.len()).for_each(|i| claim.reach(i));
        }
    }
}

#[test]
fn no_program_earns_a_reward_for_leaving_the_arena_or_overlapping_a_wall() {
    let desk = crate::Desk::new();
    desk.write("room.map", crate::ROOM_MAP);
    let map = format!("world.maps={:?}", desk.path("room.map"));
    let outline = "world.outline=[[0,0],[5,0.1],[0.2,3],[4,5],[0,5]]".to_string();
    let kinds = ["koza", "irregular", "maze", "room", "hall", "office"]
        .map(|kind| format!("world.kinds={kind}"));
    for (robot, world) in ROBOTS.iter().flat_map(|robot| {
        kinds
            .iter()
            .chain([&map, &outline])
            .map(|world| (robot.name, world))
    }) {
        let search = [
            "population=30",
            "generations=6",
            "validation=0",
            "seed_share=0.3",
            "collision_cost=0",
            "rounds=[{keep=1,episodes=1,length=1}]",
        ];
        let request = Request {
            robot: Some(robot.into()),
            ..Request::new("explore")
        }
        .set(world)
        .set("task.steps=250")
        .set("world.office_size=[6,8]");
        let mut experiment = Experiment::load(
            &search
                .iter()
                .fold(request, |request, key| request.set(format!("search.{key}"))),
        )
        .unwrap();
        let counts = Arc::new(Counts::default());
        let shared = counts.clone();
        experiment.task = Task::Custom(Arc::new(move |_| {
            Box::new(Escape(
                vec![Vec2::ZERO; LURES.len() + PRIZE],
                shared.clone(),
            ))
        }));
        let run = Run::create(experiment, None, None)
            .unwrap_or_else(|error| panic!("{robot}, {world}: {error}"));
        evorover::Workshop::default()
            .complete(run, std::time::Instant::now())
            .unwrap();
        assert_eq!(counts.escapes.load(Relaxed), 0, "{robot}, {world}");
        assert!(
            counts.close_steps.load(Relaxed) > 50,
            "{robot} hardly met a wall in {world}"
        );
    }
}
