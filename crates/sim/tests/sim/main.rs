//! The simulator's tests, and the robots and worlds that they share.

mod bodies;
mod oracle;
mod rays;
mod stepping;
mod tasks;
mod worlds;

use evorover_sim::*;
use proptest::test_runner::{Config, RngSeed};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;

const FORWARD: Command = Command::Action(0);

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

/// One thin ray from the centre.
fn sensor(angle: f64) -> Sensor {
    serde_json::from_value(serde_json::json!({"name": format!("S{angle}"), "angle": angle}))
        .unwrap()
}

/// A noise-free robot with a ray every 15°. Its actions are forward, back, left and right by `turn`.
fn model(unit: f64, radius: f64, stride: f64, turn: f64) -> Model {
    let keys = serde_json::json!({
        "model": "custom", "unit": unit, "unit_name": "u", "period": 1, "radius": radius,
        "contact": "slide", "slide": "along-wall", "start_heading_step": turn,
        "inputs": ["ranges", "evidence"], "range_noise": 0, "noise_floor": 0, "dropout": 0,
        "lag": 0, "position_noise": 0, "motion_noise": 0, "drift": 0, "evidence_cells": 32,
        "constants": {}, "minima": [],
        "sensors": (0..24).map(|step| sensor(15.0 * f64::from(step))).collect::<Vec<_>>(),
        "actions": [
            {"name": "F", "forward": stride}, {"name": "B", "forward": -stride},
            {"name": "L", "turn": turn}, {"name": "R", "turn": -turn},
        ],
    });
    serde_json::from_value(keys).unwrap()
}

fn world(plan: &Plan, model: Model) -> World {
    model.check().unwrap();
    World::new(plan, Arc::new(Robot::new(model)), &[]).unwrap()
}

fn instance(task: Task, world: World) -> Arc<TaskInstance> {
    Arc::new(TaskInstance::new(&task, world).unwrap())
}

/// A world with a coarse mapping task, for tests that are not about the task.
fn arena(plan: &Plan, model: Model) -> Arc<TaskInstance> {
    let world = world(plan, model);
    instance(
        Task::Mapping {
            spacing: world.extent.x / 100.0,
            radius: world.extent.x / 200.0,
        },
        world,
    )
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
    let mut grid = Occupancy::new(24, (0..24 * 24).map(|_| rng.random_bool(0.75)));
    let largest = grid.regions()[0];
    grid.trace(largest.member, 1.0, smooth).unwrap()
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

fn width(plan: &Plan) -> f64 {
    let (_, high) = plan.bounds();
    high.x
}

fn pose(x: f32, y: f32, heading: f32) -> Pose {
    Pose {
        at: Vec2::new(x, y),
        heading,
    }
}

/// Mostly forward, so that robots press against walls.
fn pushy(robot: usize, step: u32) -> Command {
    let draw = mix(u64::from(step / 3) << 16 | robot as u64);
    Command::Action([0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 3][(draw % 11) as usize])
}

/// One robot in one step.
struct Seen {
    truth: GroundTruth,
    inputs: Vec<i32>,
}

struct Recording {
    outcome: Outcome,
    /// For each robot, its steps.
    robots: Vec<Vec<Seen>>,
}

/// Steps a simulation by a function of the robot and the step.
fn record(
    instance: &Arc<TaskInstance>,
    starts: &[Pose],
    steps: u32,
    script: impl Fn(usize, u32) -> Command,
) -> Recording {
    let mut simulation = Simulation::new(instance, starts, steps, 1);
    let mut robots: Vec<Vec<Seen>> = starts.iter().map(|_| Vec::new()).collect();
    while !simulation.is_over() {
        for (robot, seen) in robots.iter_mut().enumerate() {
            let mut inputs = vec![0; instance.world.robot.inputs.len()];
            simulation
                .observe()
                .nth(robot)
                .unwrap()
                .write_inputs(&mut inputs);
            seen.push(Seen {
                truth: simulation.ground_truth(robot),
                inputs,
            });
        }
        let commands: Vec<Command> = (0..starts.len())
            .map(|robot| script(robot, simulation.steps_taken()))
            .collect();
        simulation.step(&commands);
    }
    Recording {
        outcome: simulation.outcome(),
        robots,
    }
}

/// What the first robot senses at its start.
fn first_look(instance: &Arc<TaskInstance>, starts: &[Pose]) -> GroundTruth {
    Simulation::new(instance, starts, 1, 1).ground_truth(0)
}
