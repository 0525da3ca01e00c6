//! The report of one or more studies: how results spread over seeds, and whether studies differ.

use super::start_page;
use crate::chart::{Series, SeriesStyle, plot};
use crate::page::{Content, Page};
use crate::sections::performance;
use evorover_lab::Stored;
use evorover_lab::stats::quantile;
use evorover_lab::study::{Comparison, Study, results_table, summary_table};
use std::collections::BTreeSet;

/// The report of finished studies.
pub fn study_report(title: &str, studies: &[Study]) -> Page {
    let runs = || studies.iter().flat_map(|study| &study.runs);
    let run_count = runs().count();
    let lede = format!("{run_count} runs. Each has its own report in its seed-N folder.");
    let mut page = start_page(title.into(), lede, &studies[0].runs[0].experiment);

    add_spread(&mut page, studies);
    if runs().any(|run| run.checkpoint.findings.solved_at.is_some()) {
        page.section(
            "Performance curves",
            "Koza's measures. A run that never succeeds counts as a failure throughout.",
            [Content::Figures(performance(studies, ""))],
        );
    }
    if let Ok(Comparison { table, notes }) = Comparison::new(studies, "score") {
        let notes = notes.into_iter().map(Content::Text);
        page.section(
            "Comparison",
            "Two-sided Mann-Whitney tests on the champions' scores, with Holm's correction.",
            notes.chain([Content::Table(table)]),
        );
    }

    let results = Content::Table(results_table(studies));
    page.section("Runs", "As in results.csv.", [results]);
    page
}

fn add_spread(page: &mut Page, studies: &[Study]) {
    let progress: Vec<Series> = studies.iter().map(median_progress).collect();
    let champions: Vec<Series> = studies.iter().map(champion_dots).collect();
    let figures = vec![
        plot(
            "The best score so far, on the episodes that champions were chosen on: \
             the median over seeds, with quartiles.",
            ["generation", "score"],
            &progress,
        ),
        plot("Each run's champion.", ["nodes", "score"], &champions),
    ];

    let measured_on: BTreeSet<&str> = studies
        .iter()
        .map(|study| study.runs[0].status().measured_on())
        .collect();
    let intro = format!(
        "Medians and quartiles over the seeds. Each champion is scored {}.",
        Vec::from_iter(measured_on).join(", or ")
    );

    let summary = Content::Table(summary_table(studies).trimmed());
    page.section("Spread", intro, [summary, Content::Figures(figures)]);
}

/// The median over a study's runs of the best score so far, with a band between the quartiles.
fn median_progress(study: &Study) -> Series {
    let longest = quantile(&study.values("generations"), 1.0) as usize;
    let curves: Vec<Vec<f64>> = study
        .runs
        .iter()
        .map(|run| best_so_far(run, longest))
        .collect();

    let mut medians = Vec::new();
    let mut band = Vec::new();
    for generation in 0..longest {
        let scores: Vec<f64> = curves.iter().map(|curve| curve[generation]).collect();
        medians.push(quantile(&scores, 0.5));
        band.push([quantile(&scores, 0.25), quantile(&scores, 0.75)]);
    }
    Series {
        band,
        ..Series::line(study.name(), medians)
    }
}

/// A run's best score up to each of so many generations. A run that ended sooner keeps its best.
fn best_so_far(run: &Stored, generations: usize) -> Vec<f64> {
    let mut best = 0.0_f64;
    let mut curve = Vec::with_capacity(generations);
    for generation in &run.checkpoint.findings.history {
        best = best.max(generation.champion.score);
        curve.push(best);
    }
    curve.resize(generations, best);
    curve
}

/// The size and score of each run's champion.
fn champion_dots(study: &Study) -> Series {
    let points = std::iter::zip(study.values("size"), study.values("score"));
    Series::new(study.name(), SeriesStyle::Dots, points.map(Into::into))
}
