//! A run's final program, and how it did beside the baselines.

use super::{ScoredProgram, Work};
use crate::analysis::Table;
use crate::analysis::stats::{Design, mean};
use crate::evaluate::Measures;
use crate::experiment::Experiment;
use crate::policy::NamedProgram;
use serde::{Deserialize, Serialize};

/// One program's results on the test cases, in which the sources take turns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    pub name: String,
    /// The number of nodes in the program.
    pub size: usize,
    /// The score of each episode.
    pub scores: Vec<f64>,
    /// The blocked moves in each episode. It is empty in checkpoints of format 1.
    #[serde(default)]
    pub collisions: Vec<u64>,
    /// The robots lost in each episode. It is empty in checkpoints of format 1.
    #[serde(default)]
    pub crashes: Vec<u64>,
}

impl Tested {
    pub(super) fn new(program: &NamedProgram, episodes: &[Measures]) -> Self {
        Self {
            name: program.name.clone(),
            size: program.size(),
            scores: episodes.iter().map(|episode| episode.score).collect(),
            collisions: episodes.iter().map(|episode| episode.collisions).collect(),
            crashes: episodes.iter().map(|episode| episode.crashes).collect(),
        }
    }

    /// The collisions and the crashes in an average episode, if they were kept.
    pub fn mean_collisions_and_crashes(&self) -> [Option<f64>; 2] {
        [&self.collisions, &self.crashes].map(|counts| {
            let were_kept = !counts.is_empty();
            were_kept.then(|| mean(counts.iter().map(|&count| count as f64)))
        })
    }

    fn mean_score_on(&self, source: usize, source_count: usize) -> f64 {
        mean(self.scores[source..].iter().step_by(source_count).copied())
    }
}

/// The result of a finished run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Champion {
    /// The program. Its score is from the test if the search validates, and else from training.
    pub best: ScoredProgram,
    /// The champion and then the baselines. It is empty if the search does not validate.
    pub tested: Vec<Tested>,
    /// The Pareto front of size and score, with the pruned champion among the candidates.
    pub front: Vec<ScoredProgram>,
    /// The work of the whole run, its ending included.
    pub work: Work,
}

impl Champion {
    /// The champion beside the baselines on the test cases. With several sources, it also has a
    /// column of mean scores for each.
    pub fn table(&self, experiment: &Experiment) -> Table {
        let design = experiment.design();
        let rows = (0..self.tested.len()).map(|index| self.row(index, design));
        let mut table = Table::with_header_of(TestRow::default(), rows);

        if design.sources > 1 {
            let fixed_columns = table.columns.clone();
            for (index, source) in experiment.sources.iter().enumerate() {
                let name = &source.name;
                let looks_like_fixed_column =
                    fixed_columns.contains(name) || name.ends_with("margin");
                let heading = if looks_like_fixed_column {
                    format!("{name} (map)")
                } else {
                    name.clone()
                };
                let means = self
                    .tested
                    .iter()
                    .map(|tested| tested.mean_score_on(index, design.sources));
                table.insert_column_before("lead", heading, means);
            }
        }
        table
    }

    /// Says in plain sentences how it did against the baselines, and how often it collided.
    /// Returns `None` if it was not tested.
    pub fn verdict(&self, experiment: &Experiment) -> Option<String> {
        let (champion, baselines) = self.tested.split_first()?;
        let comparison = compare_in_words(champion, baselines, experiment.design());
        [comparison, self.best.contact()]
            .into_iter()
            .flatten()
            .reduce(|first, second| format!("{first} {second}"))
    }

    fn row(&self, index: usize, design: Design) -> TestRow<'_> {
        let tested = &self.tested[index];
        let score = design.mean(&tested.scores);
        let [collisions, crashes] = tested.mean_collisions_and_crashes();

        let is_baseline = index > 0;
        let lead = is_baseline.then(|| design.paired(&self.tested[0].scores, &tested.scores));
        TestRow {
            program: &tested.name,
            size: tested.size,
            score: score.mean,
            margin: score.margin,
            collisions,
            crashes,
            lead: lead.map(|lead| lead.mean),
            lead_margin: lead.and_then(|lead| lead.margin),
        }
    }
}

/// One row of [`Champion::table`].
#[derive(Default, Serialize)]
struct TestRow<'a> {
    program: &'a str,
    size: usize,
    score: f64,
    margin: Option<f64>,
    collisions: Option<f64>,
    crashes: Option<f64>,
    /// By how much the champion beat this program, paired by episode.
    lead: Option<f64>,
    lead_margin: Option<f64>,
}

/// By how much the champion beat one baseline, and the 95% margin on that.
struct Lead<'a> {
    baseline: &'a str,
    mean: f64,
    margin: f64,
}

/// A sentence on the comparison with a baseline that is the least favourable to the champion.
fn compare_in_words(champion: &Tested, baselines: &[Tested], design: Design) -> Option<String> {
    let episodes = champion.scores.len();
    if !design.allows_verdict(episodes) {
        return Some(format!(
            "There is no verdict, since {episodes} test episodes are too few; \
             `evorover eval RUN baselines` runs more."
        ));
    }

    let mut leads = Vec::new();
    for baseline in baselines {
        let difference = design.paired(&champion.scores, &baseline.scores);
        leads.push(Lead {
            baseline: &baseline.name,
            mean: difference.mean,
            margin: difference.margin.unwrap_or(f64::INFINITY),
        });
    }
    leads.sort_by(|a, b| a.mean.total_cmp(&b.mean));

    let clear_loss = leads.iter().find(|lead| -lead.mean > lead.margin);
    let unclear = leads.iter().find(|lead| lead.mean <= lead.margin);
    let Lead {
        baseline,
        mean,
        margin,
    } = clear_loss.or(unclear).or(leads.first())?;

    Some(if clear_loss.is_some() {
        let loss = -mean;
        format!(
            "A baseline wins: {baseline} scores {loss:.3} ± {margin:.3} more than the champion."
        )
    } else if unclear.is_some() {
        format!(
            "The champion is not clearly better or worse than {baseline}: \
             the difference is {mean:+.3} ± {margin:.3}."
        )
    } else {
        format!("The champion beats the best baseline, {baseline}, by {mean:.3} ± {margin:.3}.")
    })
}
