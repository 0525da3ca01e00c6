//! The section that compares programs' scores on the same episodes.

use crate::chart::intervals;
use crate::page::{Content, Figure, Page};
use evorover_lab::{Assessment, CaseId, Champion, Experiment, Purpose, Table};

/// Several programs' scores on the same cases. The first is the program that the page is about.
pub struct Scores {
    /// They take turns among the experiment's sources of worlds.
    cases: Vec<CaseId>,
    programs: Vec<ProgramScores>,
    table: Table,
}

struct ProgramScores {
    name: String,
    /// One for each case.
    scores: Vec<f64>,
}

impl Scores {
    pub fn of_assessment(assessment: &Assessment) -> Self {
        let programs = assessment.programs.iter().enumerate();
        let programs = programs.map(|(index, program)| ProgramScores {
            name: program.name.clone(),
            scores: assessment.scores(index),
        });
        Self {
            cases: assessment.cases.clone(),
            programs: programs.collect(),
            table: assessment.table().trimmed(),
        }
    }

    /// The test that ended a run, or `None` if its champion was not tested.
    pub fn of_test(champion: &Champion, experiment: &Experiment) -> Option<Self> {
        let episodes_per_source = champion.tested.first()?.scores.len() / experiment.sources.len();
        let programs = champion.tested.iter().map(|tested| ProgramScores {
            name: tested.name.clone(),
            scores: tested.scores.clone(),
        });
        Some(Self {
            cases: experiment.case_ids(Purpose::Test, 0, 0, episodes_per_source),
            programs: programs.collect(),
            table: champion.table(experiment),
        })
    }

    /// The case on which the first program scored least.
    pub fn worst_case(&self) -> CaseId {
        let (&case, _) = std::iter::zip(&self.cases, &self.programs[0].scores)
            .min_by(|(_, left), (_, right)| left.total_cmp(right))
            .expect("there is a case");
        case
    }

    /// Adds the section, with a chart for each source of worlds and then the table.
    pub fn add_to(&self, page: &mut Page, experiment: &Experiment) {
        let intro = match self.cases.len() {
            1 => "Each program ran the same one episode, so there are no intervals.".into(),
            count => format!(
                "Each program ran the same {count} episodes, {}.",
                experiment.novelty().phrase()
            ),
        };
        let charts = (0..experiment.sources.len()).map(|source| self.chart(experiment, source));
        let blocks = [
            Content::Figures(charts.collect()),
            Content::Table(self.table.clone()),
        ];
        page.section("Scores", intro, blocks);
    }

    /// Each program's mean score on one source of worlds.
    fn chart(&self, experiment: &Experiment, source: usize) -> Figure {
        let source_count = experiment.sources.len();
        let design = experiment.design().on_one_source();
        let mut rows = Vec::new();
        for program in &self.programs {
            let on_source = program.scores[source..].iter().step_by(source_count);
            let scores: Vec<f64> = on_source.copied().collect();
            rows.push((program.name.clone(), design.mean(&scores)));
        }

        let name = &experiment.sources[source].name;
        let has_intervals = self.cases.len() > source_count;
        let caption = if has_intervals {
            format!("Mean score on {name}, with 95% intervals.")
        } else {
            format!("Mean score on {name}.")
        };
        intervals(&caption, &rows)
    }
}
