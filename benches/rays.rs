//! Times whole episodes of Crazyflies beside parry2d's BVH casting their rays alone, on one thread.
//! It also shows how the cost grows with the team and with the map.
//!
//!     cargo bench --bench rays [-- MAP]
//!
//! Without a map it uses a generated office.

use evorover::lab::{Case, Compiled, Experiment, Origin, Request, Result, Source, load_program};
use evorover::sim::{DVec2, Plan, Vec2, Wall, direction, generate};
use parry2d::math::Vector;
use parry2d::query::{Ray, RayCast};
use parry2d::shape::Polyline;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::time::Instant;

/// A Crazyflie's usual episode.
const STEPS: usize = 4200;

/// The least seconds of a few tries.
fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let began = Instant::now();
        std::hint::black_box(work());
        began.elapsed().as_secs_f64()
    };
    (0..5).map(once).fold(f64::MAX, f64::min)
}

/// About thirty flights. Collisions slide, so that every robot flies to the end.
fn flights(plan: &Plan, robots: usize, steps: usize) -> Result<(Experiment, Vec<Case>)> {
    let request = Request {
        robot: Some("crazyflie".into()),
        ..Request::new("explore")
    }
    .set("robot.contact=slide")
    .set(format!("team.size={robots}"))
    .set(format!("task.steps={steps}"));
    let map = Source::new("map".into(), Origin::Map(plan.clone()), Vec::new());
    let experiment = Experiment::load(&request)?.on_worlds(vec![map])?;
    let ids = experiment.evaluation_cases(Some(30usize.div_ceil(robots)))?;
    let cases = ids
        .into_iter()
        .map(|id| experiment.case(id))
        .collect::<Result<_>>()?;
    Ok((experiment, cases))
}

fn nanoseconds_a_step(plan: &Plan, robots: usize, steps: usize) -> Result<f64> {
    let (experiment, cases) = flights(plan, robots, steps)?;
    let compiled = Compiled::new(load_program("bounce", &experiment)?.team()?, &experiment);
    let score = |case: &Case| case.run(&experiment, &compiled, case.steps, false).score();
    let seconds = time(|| cases.iter().map(score).sum::<f64>());
    Ok(1e9 * seconds / (cases.len() * robots * steps) as f64)
}

fn parry_nanoseconds_a_step(plan: &Plan) -> Result<f64> {
    let (experiment, cases) = flights(plan, 3, STEPS)?;
    let angles: Vec<f64> = experiment
        .robot
        .model
        .sensors
        .iter()
        .flat_map(|sensor| sensor.ray_angles())
        .collect();
    let vector = |point: Vec2| Vector::new(point.x, point.y);

    let policy = load_program("bounce", &experiment)?.policy;
    let mut rays = Vec::new();
    for case in &cases {
        case.watch(&experiment, &policy, &mut |record| {
            let pose = record.truth.pose;
            for angle in &angles {
                rays.push(Ray::new(
                    vector(pose.at),
                    vector(direction(f64::from(pose.heading) + angle)),
                ));
            }
        });
    }

    let walls = &cases[0].instance.world.walls;
    let ends = walls
        .iter()
        .flat_map(|wall| [vector(wall.a), vector(wall.b)])
        .collect();
    let pairs = (0..walls.len() as u32)
        .map(|wall| [2 * wall, 2 * wall + 1])
        .collect();
    let polyline = Polyline::new(ends, Some(pairs));
    let seconds = time(|| {
        rays.iter()
            .filter_map(|ray| polyline.cast_local_ray(ray, 4.0, false))
            .sum::<f32>()
    });
    Ok(1e9 * seconds / (rays.len() / angles.len()) as f64)
}

/// Ten copies of a plan, in two rows.
fn tenfold(plan: &Plan) -> Plan {
    let (low, high) = plan.bounds();
    let mut walls = Vec::new();
    for copy in 0..10 {
        let shift = (high - low + 1.0) * DVec2::new(f64::from(copy % 5), f64::from(copy / 5));
        walls.extend(
            plan.walls
                .iter()
                .map(|&Wall(a, b, kind)| Wall(a + shift, b + shift, kind)),
        );
    }
    Plan {
        walls,
        ..plan.clone()
    }
}

fn main() -> Result<()> {
    let plan = match std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
    {
        Some(file) => evorover::maps::read(file.as_ref(), Default::default())?.plan,
        None => generate::office(50.0, 1.0, &mut Xoshiro256PlusPlus::seed_from_u64(1)),
    };

    let ours = nanoseconds_a_step(&plan, 3, STEPS)?;
    let parry = parry_nanoseconds_a_step(&plan)?;
    println!(
        "ns a robot-step, 3 robots: whole episode {ours:.0}, \
         parry2d's rays alone {parry:.0} ({:.2} of its time)",
        ours / parry
    );

    let few = nanoseconds_a_step(&plan, 10, 1000)?;
    let many = nanoseconds_a_step(&plan, 1000, 1000)?;
    println!(
        "10 robots {few:.0}, 1000 robots {many:.0} ({:.2}x)",
        many / few
    );

    let large = nanoseconds_a_step(&tenfold(&plan), 3, STEPS)?;
    println!("ten copies of the map {large:.0} ({:.2}x)", large / ours);
    Ok(())
}
