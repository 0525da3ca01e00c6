mod bodies;
mod rays;
mod tasks;
mod worlds;

use evorover_sim::*;
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

fn sensor(angle: f64) -> Sensor {
    let name = format!("S{angle}");
    Sensor {
        name,
        angle,
        offset: [0.0; 2],
        cone: 0.0,
        rays: None,
        lidar: false,
        min_range: 0.0,
        max_range: None,
        resolution: None,
        noise: None,
        dropout: None,
    }
}

/// A noise-free robot with a ray every 15°. Its motions are forward, back, left and right by `turn`.
fn model(unit: f64, radius: f64, stride: f64, turn: f64) -> Model {
    let action = |name: &str, forward, turn| Action {
        name: name.into(),
        forward,
        left: 0.0,
        turn,
        steps: None,
        noise: None,
    };
    Model {
        model: "custom".into(),
        unit,
        unit_name: "u".into(),
        period: 1.0,
        radius,
        contact: Contact::Slide,
        slide: Slide::AlongWall,
        max_speed: None,
        max_turn_rate: None,
        start_heading_step: turn,
        inputs: vec![InputGroup::Ranges, InputGroup::Evidence],
        range_noise: 0.0,
        noise_floor: 0.0,
        dropout: 0.0,
        lag: 0,
        position_noise: 0.0,
        motion_noise: 0.0,
        drift: 0.0,
        evidence_cells: 32,
        actions_return: None,
        constants: Default::default(),
        minima: vec![],
        sensors: (0..24).map(|i| sensor(15.0 * f64::from(i))).collect(),
        actions: vec![
            action("F", stride, 0.0),
            action("B", -stride, 0.0),
            action("L", 0.0, turn),
            action("R", 0.0, -turn),
        ],
    }
}

fn world(plan: &Plan, model: Model) -> World {
    model.check().unwrap();
    World::new(plan, Arc::new(Robot::new(model)), &[]).unwrap()
}

/// A square room in metres.
fn square(side: f64) -> Plan {
    let mut plan = Plan::new(1.0);
    plan.add_ring(&[(0.0, 0.0), (side, 0.0), (side, side), (0.0, side)].map(DVec2::from));
    plan
}

/// Scattered blocked cells, many of which touch only at a corner.
fn speckled(seed: u64, smooth: bool) -> Plan {
    let mut rng = rng(seed);
    let mut grid = Occupancy::new(
        24,
        (0..24 * 24)
            .map(|_| rng.random_bool(0.75))
            .collect::<Vec<_>>(),
    );
    let arena = grid.regions()[0].member;
    grid.trace(arena, 1.0, smooth).unwrap()
}

fn any_plan(seed: u64) -> Plan {
    match seed % 6 {
        0 => generate::maze(160, &mut rng(seed)).unwrap(),
        1 => generate::room(90, &mut rng(seed)),
        2 => generate::koza_room(),
        3 => generate::office(12.0, 1.0, &mut rng(seed)),
        kind => speckled(seed, kind == 4),
    }
}

/// Takes the motions that a function of (robot, its step) gives.
struct Scripted<F> {
    inputs: Vec<Vec<i32>>,
    reads: Vec<bool>,
    steps: Vec<u32>,
    script: F,
}

impl<F: FnMut(usize, u32) -> Option<u16>> Controller for Scripted<F> {
    fn reads(&self) -> &[bool] {
        &self.reads
    }
    fn inputs(&mut self, robot: usize) -> &mut [i32] {
        &mut self.inputs[robot]
    }
    fn is_holding(&self, _: usize) -> bool {
        false
    }
    fn decide(&mut self, robot: usize) -> Decision {
        self.steps[robot] += 1;
        Decision {
            motion: (self.script)(robot, self.steps[robot] - 1),
            new_pass: false,
        }
    }
    fn repeats(&mut self, _: bool) -> bool {
        false
    }
}

/// Mostly forward, so that robots press against walls.
fn pushy(robot: usize, step: u32) -> Option<u16> {
    Some(
        [0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 3]
            [(mix(u64::from(step / 3) << 16 | robot as u64) % 11) as usize],
    )
}

/// Each robot's steps, with the inputs that it was given.
type Log = Vec<Vec<(GroundTruth, Vec<i32>)>>;

fn run(
    world: &World,
    task: Task,
    starts: &[Pose],
    steps: u32,
    script: impl FnMut(usize, u32) -> Option<u16>,
) -> (Outcome, Log) {
    let (course, inputs, robots) = (
        Targets::new(&task, world).unwrap(),
        world.robot.inputs.len(),
        starts.len(),
    );
    let mut controller = Scripted {
        inputs: vec![vec![0; inputs]; robots],
        reads: vec![true; inputs],
        steps: vec![0; robots],
        script,
    };
    let mut log: Log = vec![vec![]; robots];
    let watch: &mut Watch =
        &mut |_, robot, sensed, inputs, _| log[robot].push((sensed.clone(), inputs.to_vec()));
    let episode = Episode {
        world,
        course: &course,
        starts,
        steps,
        seed: 1,
        measure_overlap: true,
    };
    (
        episode.run(Level::new(), &mut controller as &mut dyn Controller, watch),
        log,
    )
}

fn mapping(world: &World) -> Task {
    Task::Mapping {
        spacing: world.extent.x / 100.0,
        radius: world.extent.x / 200.0,
    }
}

fn pose(x: f32, y: f32, heading: f32) -> Pose {
    Pose {
        at: Vec2::new(x, y),
        heading,
    }
}

fn oracle_walls(world: &World) -> Vec<parry2d_f64::shape::Segment> {
    world
        .walls
        .iter()
        .map(|wall| parry2d_f64::shape::Segment::new(oracle_point(wall.a), oracle_point(wall.b)))
        .collect()
}

fn oracle_point(p: Vec2) -> parry2d_f64::math::Vector {
    parry2d_f64::math::Vector::new(p.x.into(), p.y.into())
}
