//! Whole episodes of Crazyflies beside parry2d's BVH casting their rays alone, and how the cost grows.
//!
//!     cargo bench --bench rays [-- MAP]
//!
//! Without a map it uses a generated office. One thread.

use evorover::lab::{Case, Compiled, Experiment, Origin, Request, Result, Source, load_program};
use evorover::sim::{DVec2, GroundTruth, Plan, Wall, direction, generate};
use parry2d::math::Vector;
use parry2d::query::{Ray, RayCast};
use rand::SeedableRng;
use std::time::Instant;

/// The least seconds of a few tries.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let began = Instant::now();
        std::hint::black_box(work());
        began.elapsed().as_secs_f64()
    };
    (0..5).map(once).fold(f64::MAX, f64::min)
}

/// Collisions slide, so that every robot flies to the end.
fn flight(plan: &Plan, robots: usize, steps: usize) -> Result<(Experiment, Vec<Case>)> {
    let request = Request {
        robot: Some("crazyflie".into()),
        ..Request::new("explore")
    }
    .set("robot.contact=slide");
    let settings = Experiment::load(
        &request
            .set(format!("team.size={robots}"))
            .set(format!("task.steps={steps}")),
    )?
    .settings;
    let experiment = Experiment::from_parts(
        &settings.to_toml(),
        vec![Source::new(
            "map".into(),
            Origin::Map(plan.clone()),
            Vec::new(),
        )],
    )?;
    let cases = experiment
        .evaluation_cases(Some(30usize.div_ceil(robots)))?
        .into_iter()
        .map(|id| experiment.case(id))
        .collect::<Result<_>>()?;
    Ok((experiment, cases))
}

fn nanoseconds_a_step(plan: &Plan, robots: usize, steps: usize) -> Result<f64> {
    let (experiment, cases) = flight(plan, robots, steps)?;
    let compiled = Compiled::new(load_program("bounce", &experiment)?.team()?, &experiment);
    let seconds = time(|| {
        cases
            .iter()
            .map(|case| case.run(&experiment, &compiled, case.steps, false).score())
            .sum::<f64>()
    });
    Ok(1e9 * seconds / (cases.len() * robots * steps) as f64)
}

fn parry_nanoseconds_a_step(plan: &Plan) -> Result<f64> {
    let (experiment, cases) = flight(plan, 3, 4200)?;
    let angles: Vec<f64> = experiment
        .robot
        .model
        .sensors
        .iter()
        .flat_map(|sensor| sensor.ray_angles())
        .collect();
    let (mut rays, policy, point) = (
        Vec::new(),
        load_program("bounce", &experiment)?.policy,
        |p: evorover::sim::Vec2| Vector::new(p.x, p.y),
    );
    for case in &cases {
        let mut watch = |_, _, sensed: &GroundTruth, _: &[i32], _| {
            rays.extend(angles.iter().map(|angle| {
                Ray::new(
                    point(sensed.pose.at),
                    point(direction(f64::from(sensed.pose.heading) + angle)),
                )
            }));
        };
        case.watch(&experiment, &policy, &mut watch, &mut |_, _| {});
    }
    let ends: Vec<Vector> = cases[0]
        .instance
        .world
        .walls
        .iter()
        .flat_map(|wall| [point(wall.a), point(wall.b)])
        .collect();
    let walls = parry2d::shape::Polyline::new(
        ends.clone(),
        Some(
            (0..ends.len() as u32 / 2)
                .map(|i| [2 * i, 2 * i + 1])
                .collect(),
        ),
    );
    Ok(1e9
        * time(|| {
            rays.iter()
                .filter_map(|ray| walls.cast_local_ray(ray, 4.0, false))
                .sum::<f32>()
        })
        / (rays.len() / angles.len()) as f64)
}

fn main() -> Result<()> {
    let plan = match std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
    {
        Some(file) => evorover::maps::read(file.as_ref(), Default::default())?.plan,
        None => generate::office(
            50.0,
            1.0,
            &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1),
        ),
    };
    let (low, high) = plan.bounds();
    let copy = |i: u8| {
        plan.walls.iter().map(move |wall| {
            (
                wall,
                (high - low + 1.0) * DVec2::new((i % 5).into(), (i / 5).into()),
            )
        })
    };
    let tenfold = Plan {
        walls: (0..10)
            .flat_map(copy)
            .map(|(wall, shift)| Wall(wall.0 + shift, wall.1 + shift, wall.2))
            .collect(),
        ..plan.clone()
    };
    let (ours, theirs) = (
        nanoseconds_a_step(&plan, 3, 4200)?,
        parry_nanoseconds_a_step(&plan)?,
    );
    println!(
        "ns a robot-step, 3 robots: whole episode {ours:.0}, parry2d's rays alone {theirs:.0} ({:.2} of its time)",
        ours / theirs
    );
    let (few, many) = (
        nanoseconds_a_step(&plan, 10, 1000)?,
        nanoseconds_a_step(&plan, 1000, 1000)?,
    );
    println!(
        "10 robots {few:.0}, 1000 robots {many:.0} ({:.2}x)",
        many / few
    );
    let large = nanoseconds_a_step(&tenfold, 3, 4200)?;
    println!("ten copies of the map {large:.0} ({:.2}x)", large / ours);
    Ok(())
}
