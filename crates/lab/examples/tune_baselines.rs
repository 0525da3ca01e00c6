//! Tunes the baselines' figures on generated worlds by the cross-entropy method, and prints `data/baselines.toml`.
//!
//!     cargo run --release -p evorover-lab --example tune_baselines -- ROBOT/PRESET/EPISODES[/BASELINE]... > tuned.toml
//!
//! Robots and tasks that are not named keep their present figures. The method is noisy, so compare the new figures with
//! the old by `evorover eval baselines`, and keep the better.

use evorover_lab::baselines::{BASELINES, Baseline, Factors, TUNING};
use evorover_lab::{Evaluator, Experiment, Purpose, Request, Result, Threads, mean, spelling};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const ROUNDS: usize = 10;
const CANDIDATES: usize = 16;
const KEPT: usize = 4;

fn tune(baseline: &Baseline, experiment: &Experiment, episodes: usize) -> Result<Option<Factors>> {
    let Some((_, mut centre)) = baseline.source(experiment, baseline.factors(experiment)) else { return Ok(None) };
    let (mut rng, threads) = (Xoshiro256PlusPlus::seed_from_u64(1), Threads::default());
    for round in 0..ROUNDS {
        let reach = 1.0 - 0.85 * round as f64 / ROUNDS as f64;
        let mut nudge =
            |(name, factor): (&String, &f64)| (name.clone(), factor * libm::exp(rng.random_range(-reach..reach)));
        let nudged = (1..CANDIDATES).map(|_| centre.iter().map(&mut nudge).collect());
        let candidates: Vec<Factors> = [centre.clone()].into_iter().chain(nudged).collect();
        let teams: Vec<_> =
            candidates.iter().filter_map(|factors| baseline.program(experiment, factors.clone())).collect();
        let cases = experiment.case_ids(Purpose::Training, round, 0, episodes);
        let measures = threads.measure(experiment, &teams.iter().collect::<Vec<_>>(), &cases, 1.0)?;
        let merit = threads.fitness(experiment, &measures, cases.len())?;
        let mut order: Vec<usize> = (0..CANDIDATES).collect();
        order.sort_by(|&a, &b| merit[b].total_cmp(&merit[a]));
        for (name, factor) in &mut centre {
            *factor =
                (100.0 * libm::exp(mean(order[..KEPT].iter().map(|&i| libm::log(candidates[i][name]))))).ceil() / 100.0;
        }
    }
    Ok(Some(centre))
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let mut tuning = TUNING.clone();
    for argument in std::env::args().skip(1) {
        let [robot, preset, episodes, ref only @ ..] = argument.split('/').collect::<Vec<_>>()[..] else {
            return Err("expected ROBOT/PRESET/EPISODES".into());
        };
        // Baselines are judged by the score alone, so they are tuned for little else.
        let request = Request { robot: Some(robot.into()), ..Request::new(preset) }
            .set("search.speed_weight=0.1")
            .set("search.collision_cost=0");
        for baseline in BASELINES.iter().filter(|baseline| only.is_empty() || only.contains(&baseline.name)) {
            // Tuned on Ito's rooms as well, the wall follower would stop following walls.
            let on_mazes = robot == "ito" && baseline.name == "wall-follower";
            let experiment =
                Experiment::load(&if on_mazes { request.clone().set("world.kinds=maze") } else { request.clone() })?;
            let tuned =
                tuning.entry(robot.into()).or_default().entry(spelling(experiment.settings.task.kind)).or_default();
            tuned
                .extend(tune(baseline, &experiment, episodes.parse()?)?.map(|factors| (baseline.name.into(), factors)));
        }
    }
    println!(
        "# Factors on the lengths, times and chances in each baseline. examples/tune_baselines.rs writes this file."
    );
    for (robot, tasks) in &tuning {
        for (task, baselines) in tasks {
            println!("\n[{robot}.{task}]");
            baselines.iter().try_for_each(|(name, factors)| {
                toml::Value::try_from(factors).map(|factors| println!("{name} = {factors}"))
            })?;
        }
    }
    Ok(())
}
