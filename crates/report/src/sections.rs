//! Figures and sections that several kinds of report have.

use crate::chart::{Series, SeriesStyle, plot};
use crate::page::{Content, Figure, Page};
use crate::replay::{record, replay};
use crate::scene::Scene;
use evorover_lab::study::Study;
use evorover_lab::{
    CaseId, Detail, Experiment, NamedProgram, Policy, Result, SearchHistory, Trace, View, spelling,
};

/// The end of one episode, with its score after the caption.
pub fn episode(
    experiment: &Experiment,
    id: CaseId,
    policy: &Policy,
    caption: &str,
) -> Result<Figure> {
    let case = experiment.case(id)?;
    let detail = Detail {
        robots: 0,
        ..Detail::within(&case, 15_000.max(100 * case.starts.len()))
    };
    let trace = Trace::record(experiment, case, policy, detail);
    Ok(Scene::of_trace(&trace, u32::MAX, 640)
        .figure(format!("{caption}: score {:.3}.", trace.outcome.score())))
}

/// The score through each program's episode on one case.
pub fn time_course(
    experiment: &Experiment,
    id: CaseId,
    programs: &[NamedProgram],
    caption: &str,
) -> Result<Figure> {
    let case = experiment.case(id)?;
    let series = programs.iter().map(|program| {
        let outcome = case.watch(experiment, &program.policy, &mut |_| {});
        let at = |step: u64| {
            [
                step as f64,
                outcome
                    .gains
                    .partition_point(|gain| u64::from(gain.step) <= step) as f64
                    / outcome.targets as f64,
            ]
        };
        Series::new(
            &program.name,
            SeriesStyle::Line,
            (0..=200).map(|i| at(u64::from(case.steps) * i / 200)),
        )
    });
    Ok(plot(
        caption,
        ["step", "score"],
        &series.collect::<Vec<_>>(),
    ))
}

pub fn fitness(findings: &SearchHistory, caption: &str) -> Figure {
    let line = |(i, name)| {
        Series::line(
            name,
            findings
                .history
                .iter()
                .map(|generation| generation.fitness[i]),
        )
    };
    plot(
        caption,
        ["generation", "fitness"],
        &[(0, "best"), (1, "mean"), (2, "worst")].map(line),
    )
}

/// Koza's P(M,i) and I(M,i,z).
pub fn performance(studies: &[Study], prefix: &str) -> Vec<Figure> {
    let curves: Vec<_> = studies
        .iter()
        .map(|study| (study.name(), study.performance()))
        .collect();
    let success = curves.iter().map(|(name, curve)| Series {
        band: curve
            .iter()
            .map(|point| point.probability_interval)
            .collect(),
        ..Series::line(name, curve.iter().map(|point| point.probability))
    });
    let effort = curves.iter().map(|(name, curve)| {
        Series::new(
            name,
            SeriesStyle::Line,
            curve
                .iter()
                .filter_map(|point| Some([point.generation as f64, point.individuals?])),
        )
    });
    vec![
        plot(
            &format!(
                "{prefix}P(M,i): the share of runs solved by each generation, with Wilson 95% intervals."
            ),
            ["generation", "P(M,i)"],
            &success.collect::<Vec<_>>(),
        ),
        plot(
            &format!(
                "{prefix}I(M,i,z): programs to process for a 99% chance of a solution. Its least value is the effort."
            ),
            ["generation", "I(M,i,z)"],
            &effort.collect::<Vec<_>>(),
        ),
    ]
}

impl Page {
    pub(crate) fn describe(&mut self, experiment: &Experiment) {
        let (settings, worlds) = (
            &experiment.settings,
            experiment.sources.iter().map(|source| source.name.as_str()),
        );
        self.facts.extend([
            ("task", spelling(settings.task.kind)),
            (
                "robots",
                format!("{} × {}", settings.team.size, settings.robot.model),
            ),
            ("worlds", worlds.collect::<Vec<_>>().join(", ")),
        ]);
    }

    pub fn replay(
        &mut self,
        experiment: &Experiment,
        id: CaseId,
        program: &NamedProgram,
    ) -> Result<()> {
        let trace = record(experiment, experiment.case(id)?, &program.policy);
        let thinned = if trace.every > 1 {
            format!(" One step in {} is shown.", trace.every)
        } else {
            String::new()
        };
        let intro = format!(
            "A recording of {} on {}. The lit lines chose the current action.{thinned}",
            program.name, experiment.sources[id.source].name
        );
        self.section(
            "Replay",
            intro,
            [replay(experiment, &trace, &program.policy)],
        );
        Ok(())
    }

    pub(crate) fn program(&mut self, experiment: &Experiment, program: &NamedProgram) {
        let views = [
            ("As rules", View::Rules),
            ("As subsumption layers", View::Layers),
            ("As Lisp", View::Lisp),
        ];
        let blocks: Vec<Content> = views
            .into_iter()
            .filter_map(|(caption, view)| {
                Some(Content::Code(
                    caption.into(),
                    view.render(program, experiment).ok()?,
                ))
            })
            .collect();
        if !blocks.is_empty() {
            self.section(
                "Program",
                format!("{} has {} nodes.", program.name, program.size()),
                blocks,
            );
        }
    }
}
