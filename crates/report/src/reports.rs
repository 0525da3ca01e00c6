//! The reports of a run, an `eval` and a study.

use crate::chart::{Series, SeriesStyle, histograms, intervals, plot};
use crate::page::{Content, Figure, Page};
use crate::sections::{episode, fitness, performance, time_course};
use evorover_lab::stats::{Estimate, quantile};
use evorover_lab::study::{Comparison, Study, results_table, summary_table};
use evorover_lab::{
    Assessment, CaseId, Experiment, NamedProgram, Policy, Purpose, Result, Status, Table, Threads,
    baselines,
};
use rayon::prelude::*;

pub const REPORT_FILE: &str = "report.html";

/// Programs' scores on the same cases. The first is the one that the page is about.
struct Contest {
    cases: Vec<CaseId>,
    scores: Vec<(String, Vec<f64>)>,
    table: Table,
}

impl Contest {
    fn of(assessment: &Assessment) -> Self {
        let scores = assessment
            .programs
            .iter()
            .enumerate()
            .map(|(i, program)| (program.name.clone(), assessment.scores(i)));
        Self {
            cases: assessment.cases.clone(),
            scores: scores.collect(),
            table: assessment.table().trimmed(),
        }
    }

    /// A run's own test results, or else a short contest of its best with the baselines.
    fn for_run(status: &Status, best: &NamedProgram) -> Result<Self> {
        let experiment = status.experiment;
        if let Some(champion) = status
            .champion
            .filter(|champion| !champion.tested.is_empty())
        {
            let cases = experiment.case_ids(
                Purpose::Test,
                0,
                0,
                champion.tested[0].scores.len() / experiment.sources.len(),
            );
            let scores = champion
                .tested
                .iter()
                .map(|tested| (tested.name.clone(), tested.scores.clone()));
            return Ok(Self {
                cases,
                scores: scores.collect(),
                table: champion.table(experiment),
            });
        }
        let rivals = baselines::programs(experiment)?;
        let programs: Vec<NamedProgram> = [best.clone()].into_iter().chain(rivals).collect();
        let affordable =
            status.findings.work.episodes as usize / 50 / programs.len() / experiment.sources.len();
        let cases = experiment
            .evaluation_cases(Some(affordable.max(2).min(experiment.usual_episodes())))?;
        Ok(Self::of(&Assessment::new(
            experiment,
            programs,
            cases,
            &Threads::default(),
        )?))
    }

    fn worst(&self) -> CaseId {
        let scores = self.scores[0].1.iter().zip(&self.cases);
        *scores
            .min_by(|a, b| a.0.total_cmp(b.0))
            .expect("there is a case")
            .1
    }

    fn show(&self, page: &mut Page, experiment: &Experiment) {
        let sources = experiment.sources.len();
        let figures = experiment.sources.iter().enumerate().map(|(i, source)| {
            let own = |scores: &[f64]| {
                experiment.design().on_one_source().mean(
                    &scores[i..]
                        .iter()
                        .step_by(sources)
                        .copied()
                        .collect::<Vec<_>>(),
                )
            };
            let rows: Vec<_> = self
                .scores
                .iter()
                .map(|(name, scores)| (name.clone(), own(scores)))
                .collect();
            let with = if self.cases.len() > sources {
                ", with 95% intervals"
            } else {
                ""
            };
            intervals(&format!("Mean score on {}{with}.", source.name), &rows)
        });
        let intro = match self.cases.len() {
            1 => "Each program ran the same one episode, so there are no intervals.".into(),
            count => format!(
                "Each program ran the same {count} episodes, {}.",
                experiment.novelty().phrase()
            ),
        };
        page.section(
            "Scores",
            intro,
            [
                Content::Figures(figures.collect()),
                Content::Table(self.table.clone()),
            ],
        );
    }
}

fn episodes(experiment: &Experiment, wanted: Vec<(CaseId, Policy, String)>) -> Result<Content> {
    let figures = wanted
        .par_iter()
        .map(|(id, policy, caption)| episode(experiment, *id, policy, caption));
    figures
        .collect::<Result<Vec<Figure>>>()
        .map(Content::Figures)
}

/// A finished run, or one as far as it has come. `None` before its first generation.
pub fn run_report(status: &Status) -> Result<Option<Page>> {
    let Some(member) = status.best() else {
        return Ok(None);
    };
    let (experiment, history, finished) = (
        status.experiment,
        &status.findings.history,
        status.champion.is_some(),
    );
    let best = NamedProgram::new(
        if finished { "champion" } else { "best so far" },
        member.team(experiment)?,
    );
    let name = status.path.and_then(|path| {
        path.canonicalize()
            .ok()?
            .file_name()
            .map(|name| name.to_string_lossy().into_owned())
    });
    let verdict = status
        .champion
        .and_then(|champion| champion.verdict(status.experiment))
        .or(member.contact());
    let measured = status.measured_on();
    let lede = format!(
        "The {} has {} nodes and scores {:.3} {measured}. {}",
        best.name,
        member.size,
        member.score,
        verdict.unwrap_or_default()
    );
    let mut page = Page {
        title: name.unwrap_or("A run".into()),
        lede,
        ..Page::default()
    };
    page.describe(experiment);
    page.facts.extend([
        ("seed", experiment.settings.seed.to_string()),
        (
            "started from",
            if status.is_seeded() {
                "seed programs"
            } else {
                "nothing"
            }
            .into(),
        ),
        (
            "generations",
            format!(
                "{}, of {} programs each",
                history.len(),
                experiment.settings.search.population
            ),
        ),
        ("time", format!("{:.1} s", status.seconds)),
    ]);
    let first = experiment.evaluation_cases(Some(1))?[0];
    let contest = finished
        .then(|| Contest::for_run(status, &best))
        .transpose()?;
    contest
        .iter()
        .for_each(|contest| contest.show(&mut page, experiment));
    page.replay(experiment, first, &best)?;

    if let Some(contest) = contest {
        let mut numbers = vec![0, (history.len() - 1) / 2, history.len() - 1];
        numbers.dedup();
        let stage = |number: usize| {
            Ok((
                first,
                Policy::Trees(history[number].champion.team(experiment)?),
                format!("Best of generation {number}"),
            ))
        };
        let mut wanted = numbers.into_iter().map(stage).collect::<Result<Vec<_>>>()?;
        wanted.push((
            contest.worst(),
            best.policy.clone(),
            "The champion's worst episode".into(),
        ));
        page.section(
            "Early to late",
            "The best of early, middle and late generations on one episode, and the champion at its worst.",
            [episodes(experiment, wanted)?],
        );
    }
    let sizes = [
        Series::line("mean", history.iter().map(|g| g.mean_size)),
        Series::line(
            "best of generation",
            history.iter().map(|g| g.champion.size as f64),
        ),
    ];
    let front = status
        .champion
        .map_or(&status.findings.front, |champion| &champion.front);
    let trade = [
        Series::new(
            "best of each generation",
            SeriesStyle::Dots,
            history
                .iter()
                .map(|g| [g.champion.size as f64, g.champion.score]),
        ),
        Series::new(
            "best at each size",
            SeriesStyle::Steps,
            front
                .iter()
                .map(|member| [member.size as f64, member.score]),
        ),
    ];
    let figures = vec![
        fitness(
            status.findings,
            "Best, mean and worst fitness, on each generation's own worlds.",
        ),
        plot("Program size.", ["generation", "nodes"], &sizes),
        histograms(
            "The hits histogram by generation. Darker is more of the population.",
            &history
                .iter()
                .map(|g| g.histogram.as_slice())
                .collect::<Vec<_>>(),
        ),
        plot(
            "Score against size.",
            [
                "nodes",
                if experiment.settings.search.validation > 0 {
                    "validation score"
                } else {
                    "training score"
                },
            ],
            &trade,
        ),
    ];
    page.section(
        "Search",
        "Fitness is what the search selects on. The score is the task's plain measure.",
        [Content::Figures(figures)],
    );
    if finished {
        page.program(experiment, &best);
    }
    Ok(Some(page))
}

pub fn eval_report(experiment: &Experiment, assessment: &Assessment) -> Result<Page> {
    const MOST_PICTURES: usize = 7;
    let (contest, programs) = (
        Contest::of(assessment),
        &assessment.programs[..assessment.programs.len().min(MOST_PICTURES)],
    );
    let (first, case) = (&programs[0], contest.cases[0]);
    let mut page = Page {
        title: first.name.clone(),
        lede: format!(
            "It scores {:.3} on average, with {:.2} collisions and {:.2} crashes an episode.",
            Estimate::of(&contest.scores[0].1).mean,
            evorover_lab::mean(
                assessment.results[0]
                    .iter()
                    .map(|episode| episode.collisions as f64)
            ),
            evorover_lab::mean(
                assessment.results[0]
                    .iter()
                    .map(|episode| episode.crashes as f64)
            )
        ),
        ..Page::default()
    };
    page.describe(experiment);
    contest.show(&mut page, experiment);
    page.replay(experiment, case, first)?;
    let mut wanted: Vec<_> = programs
        .iter()
        .map(|program| (case, program.policy.clone(), program.name.clone()))
        .collect();
    wanted.extend((contest.cases.len() > 1).then(|| {
        (
            contest.worst(),
            first.policy.clone(),
            format!("The worst episode of {}", first.name),
        )
    }));
    let course = time_course(
        experiment,
        case,
        programs,
        "The score through the first episode.",
    )?;
    page.section(
        "Episodes",
        "Each program's first episode.",
        [
            episodes(experiment, wanted)?,
            Content::Figures(vec![course]),
        ],
    );
    page.program(experiment, first);
    Ok(page)
}

pub fn study_report(title: &str, studies: &[Study]) -> Page {
    let runs: usize = studies.iter().map(|study| study.runs.len()).sum();
    let mut page = Page {
        title: title.into(),
        lede: format!("{runs} runs. Each has its own report in its seed-N folder."),
        ..Page::default()
    };
    page.describe(&studies[0].runs[0].experiment);
    let spread = studies.iter().map(|study| {
        let last = quantile(&study.values("generations"), 1.0) as usize;
        // A run that has ended keeps its best.
        let best_so_far = study.runs.iter().map(|run| {
            let scores = (0..last).map(|i| {
                run.checkpoint
                    .findings
                    .history
                    .get(i)
                    .map_or(0.0, |generation| generation.champion.score)
            });
            let running = scores.scan(0.0, |best: &mut f64, score| {
                *best = best.max(score);
                Some(*best)
            });
            running.collect::<Vec<f64>>()
        });
        let curves: Vec<Vec<f64>> = best_so_far.collect();
        let at = |i: usize, share| {
            quantile(
                &curves.iter().map(|curve| curve[i]).collect::<Vec<_>>(),
                share,
            )
        };
        Series {
            band: (0..last).map(|i| [at(i, 0.25), at(i, 0.75)]).collect(),
            ..Series::line(study.name(), (0..last).map(|i| at(i, 0.5)))
        }
    });
    let finals = studies.iter().map(|study| {
        Series::new(
            study.name(),
            SeriesStyle::Dots,
            study
                .values("size")
                .into_iter()
                .zip(study.values("score"))
                .map(Into::into),
        )
    });
    let figures = vec![
        plot(
            "The best score so far, on the episodes that champions were chosen on: the median over seeds, with quartiles.",
            ["generation", "score"],
            &spread.collect::<Vec<_>>(),
        ),
        plot(
            "Each run's champion.",
            ["nodes", "score"],
            &finals.collect::<Vec<_>>(),
        ),
    ];
    page.section(
        "Spread",
        format!(
            "Medians and quartiles over the seeds. Each champion is scored {}.",
            {
                let places: std::collections::BTreeSet<_> = studies
                    .iter()
                    .map(|study| study.runs[0].status().measured_on())
                    .collect();
                Vec::from_iter(places).join(", or ")
            }
        ),
        [
            Content::Table(summary_table(studies).trimmed()),
            Content::Figures(figures),
        ],
    );
    if studies
        .iter()
        .flat_map(|study| &study.runs)
        .any(|run| run.checkpoint.findings.solved_at.is_some())
    {
        page.section(
            "Performance curves",
            "Koza's measures. A run that never succeeds counts as a failure throughout.",
            [Content::Figures(performance(studies, ""))],
        );
    }
    if let Ok(Comparison { table, notes }) = Comparison::new(studies, "score") {
        let blocks = notes
            .into_iter()
            .map(Content::Text)
            .chain([Content::Table(table)]);
        page.section(
            "Comparison",
            "Two-sided Mann-Whitney tests on the champions' scores, with Holm's correction.",
            blocks,
        );
    }
    page.section(
        "Runs",
        "As in results.csv.",
        [Content::Table(results_table(studies))],
    );
    page
}
