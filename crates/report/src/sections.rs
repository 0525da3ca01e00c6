//! Figures that both the reports and the reproductions of the papers use.

use crate::chart::{Series, SeriesStyle, plot};
use crate::page::Figure;
use crate::scene::Scene;
use evorover_lab::study::Study;
use evorover_lab::{
    CaseId, Detail, Experiment, NamedProgram, Policy, Result, SearchHistory, Trace,
};
use evorover_sim::Outcome;

/// Runs one episode and draws its end. The score is added to the caption.
pub fn episode(
    experiment: &Experiment,
    id: CaseId,
    policy: &Policy,
    caption: &str,
) -> Result<Figure> {
    let case = experiment.case(id)?;
    let max_poses = 15_000.max(100 * case.starts.len());
    let poses_only = Detail {
        robots: 0,
        ..Detail::within(&case, max_poses)
    };
    let trace = Trace::record(experiment, case, policy, poses_only);

    let caption = format!("{caption}: score {:.3}.", trace.outcome.score());
    Ok(Scene::of_trace(&trace, u32::MAX, 640).figure(caption))
}

/// Runs each program on one case, and plots its score through the episode.
pub fn time_course(
    experiment: &Experiment,
    id: CaseId,
    programs: &[NamedProgram],
    caption: &str,
) -> Result<Figure> {
    const SAMPLES: u64 = 200;

    let case = experiment.case(id)?;
    let mut series = Vec::new();
    for program in programs {
        let outcome = case.watch(experiment, &program.policy, &mut |_| {});
        let points = (0..=SAMPLES)
            .map(|sample| u64::from(case.steps) * sample / SAMPLES)
            .map(|step| [step as f64, score_after(&outcome, step)]);
        series.push(Series::new(&program.name, SeriesStyle::Line, points));
    }
    Ok(plot(caption, ["step", "score"], &series))
}

fn score_after(outcome: &Outcome, step: u64) -> f64 {
    let reached = outcome
        .gains
        .partition_point(|gain| u64::from(gain.step) <= step);
    reached as f64 / outcome.targets as f64
}

/// Plots the best, mean and worst fitness of each generation.
pub fn fitness(findings: &SearchHistory, caption: &str) -> Figure {
    let fitness = || findings.history.iter().map(|generation| generation.fitness);
    let series = [
        Series::line("best", fitness().map(|[best, _, _]| best)),
        Series::line("mean", fitness().map(|[_, mean, _]| mean)),
        Series::line("worst", fitness().map(|[_, _, worst]| worst)),
    ];
    plot(caption, ["generation", "fitness"], &series)
}

/// Plots Koza's performance curves, P(M,i) and I(M,i,z). Both captions start with `prefix`.
pub fn performance(studies: &[Study], prefix: &str) -> Vec<Figure> {
    let mut success = Vec::new();
    let mut effort = Vec::new();
    for study in studies {
        let curve = study.performance();
        let intervals = curve.iter().map(|point| point.probability_interval);
        success.push(Series {
            band: intervals.collect(),
            ..Series::line(study.name(), curve.iter().map(|point| point.probability))
        });

        let individuals = curve
            .iter()
            .filter_map(|point| Some([point.generation as f64, point.individuals?]));
        effort.push(Series::new(study.name(), SeriesStyle::Line, individuals));
    }

    let success_caption = format!(
        "{prefix}P(M,i): the share of runs solved by each generation, with Wilson 95% intervals."
    );
    let effort_caption = format!(
        "{prefix}I(M,i,z): programs to process for a 99% chance of a solution. \
         Its least value is the effort."
    );
    vec![
        plot(&success_caption, ["generation", "P(M,i)"], &success),
        plot(&effort_caption, ["generation", "I(M,i,z)"], &effort),
    ]
}
