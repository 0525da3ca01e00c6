//! Prunes a champion: cuts out the parts that earn it nothing on the validation cases.
//!
//! A cut replaces one function with one of its arguments. Most cuts are ruinous, so all are first
//! screened on a few cases. Only the promising ones are then compared with the original on many.

use super::scorer::Scorer;
use crate::analysis::stats::Design;
use crate::error::Result;
use crate::experiment::CaseId;
use evorover_gp::{Individual, Op, Vocabulary, node_count, simplify};
use std::collections::HashSet;

/// A cut is judged on this many times the cases that validate a generation.
pub const PRUNING_FACTOR: usize = 3;

/// The most score that a cut may lose on the screen and still be judged in full.
const SCREEN_TOLERANCE: f64 = 0.05;

/// The most score that a cut may lose at the low end of its confidence interval. The mean alone is
/// not enough, since among many harmful cuts some will keep it by luck.
const MAX_PLAUSIBLE_LOSS: f64 = 0.005;

/// Makes harmless cuts until there are no more, or until `episodes` have been spent.
pub fn prune(
    scorer: &mut Scorer,
    mut individual: Individual,
    episodes: usize,
) -> Result<Individual> {
    let Some(mut pruner) = Pruner::new(scorer, &individual, episodes)? else {
        return Ok(individual);
    };
    while let Some(cut) = pruner.find_harmless_cut(&individual)? {
        individual = cut;
    }
    Ok(individual)
}

struct Pruner<'s, 'a> {
    scorer: &'s mut Scorer<'a>,
    /// The scorer's count of episodes must not pass this.
    episode_limit: u64,
    screen_cases: Vec<CaseId>,
    full_cases: Vec<CaseId>,
    /// Every cut is compared with the unpruned individual, so that small losses cannot add up.
    original_screen_score: f64,
    original: FullResult,
}

/// How an individual did on all the pruning cases.
struct FullResult {
    fitness: f64,
    scores: Vec<f64>,
}

impl FullResult {
    fn measure(scorer: &mut Scorer, individual: &Individual, cases: &[CaseId]) -> Result<Self> {
        let measures = scorer.measure(&[individual], cases, 1.0)?;
        Ok(Self {
            fitness: scorer.summarise(&[individual], &measures)?[0].fitness,
            scores: measures.iter().map(|episode| episode.score).collect(),
        })
    }
}

/// A cut that passed the screen.
struct Promising {
    cut: Individual,
    /// How far its score on the screen was from the original's, either way.
    score_change: f64,
}

impl<'s, 'a> Pruner<'s, 'a> {
    /// Scores the original. Returns `None`, at no cost, if `episodes` are too few to be of use.
    fn new(
        scorer: &'s mut Scorer<'a>,
        original: &Individual,
        episodes: usize,
    ) -> Result<Option<Self>> {
        let experiment = scorer.experiment;
        let validation = experiment.settings.search.validation;
        let screen_cases = experiment.validation_cases(validation.div_ceil(8));
        let full_cases = experiment.validation_cases(PRUNING_FACTOR * validation);
        if episodes < 4 * full_cases.len() {
            return Ok(None);
        }

        let episode_limit = scorer.work.episodes + episodes as u64;
        let original_screen_score = scorer.score_one(original, &screen_cases)?.score;
        let original = FullResult::measure(scorer, original, &full_cases)?;
        Ok(Some(Self {
            scorer,
            episode_limit,
            screen_cases,
            full_cases,
            original_screen_score,
            original,
        }))
    }

    fn episodes_left(&self) -> usize {
        self.episode_limit.saturating_sub(self.scorer.work.episodes) as usize
    }

    fn find_harmless_cut(&mut self, individual: &Individual) -> Result<Option<Individual>> {
        for Promising { cut, .. } in self.screen(individual)? {
            if self.episodes_left() < self.full_cases.len() {
                break;
            }
            if self.is_harmless(&cut)? {
                return Ok(Some(cut));
            }
        }
        Ok(None)
    }

    /// Screens as many cuts as half of the remaining episodes allow, the deepest cuts first.
    /// Returns those that pass, with the likeliest to be harmless first.
    fn screen(&mut self, individual: &Individual) -> Result<Vec<Promising>> {
        let mut cuts = all_cuts(individual, &self.scorer.experiment.vocabulary);
        cuts.truncate(self.episodes_left() / 2 / self.screen_cases.len());
        if cuts.is_empty() {
            return Ok(Vec::new());
        }

        let candidates: Vec<&Individual> = cuts.iter().collect();
        let results = self.scorer.score(&candidates, &self.screen_cases, 1.0)?;

        let mut promising = Vec::new();
        for (cut, result) in cuts.into_iter().zip(results) {
            if result.score >= self.original_screen_score - SCREEN_TOLERANCE {
                let score_change = (result.score - self.original_screen_score).abs();
                promising.push(Promising { cut, score_change });
            }
        }
        promising.sort_by(|a, b| a.score_change.total_cmp(&b.score_change));
        Ok(promising)
    }

    /// Whether a cut keeps both the original's score and its fitness, on all the pruning cases.
    fn is_harmless(&mut self, cut: &Individual) -> Result<bool> {
        let result = FullResult::measure(self.scorer, cut, &self.full_cases)?;

        // With an allowance for unseen crashes, even a cut that changed nothing would fail.
        let design = Design {
            crash_share: 0.0,
            ..self.scorer.experiment.design()
        };
        let change = design.paired(&result.scores, &self.original.scores);
        let worst_plausible_change = change.mean - change.margin.unwrap_or(0.0);

        Ok(change.mean >= 0.0
            && worst_plausible_change >= -MAX_PLAUSIBLE_LOSS
            && result.fitness >= self.original.fitness)
    }
}

/// Every distinct result of making one cut and then simplifying, from the smallest to the largest.
fn all_cuts(individual: &Individual, vocabulary: &Vocabulary) -> Vec<Individual> {
    let mut cuts = Vec::new();
    let mut seen = HashSet::new();
    for (tree_index, tree) in individual.iter().enumerate() {
        for (position, node) in tree.nodes().iter().enumerate() {
            // A conditional is replaced by one of its branches, never by a value that it compares.
            let compared_args = if node.op == Op::IfLte { 2 } else { 0 };
            for arg in tree.subtree(position).args().skip(compared_args) {
                let mut cut = individual.clone();
                cut[tree_index] = simplify(&tree.replace(position, arg), vocabulary);
                if seen.insert(cut.clone()) {
                    cuts.push(cut);
                }
            }
        }
    }
    cuts.sort_by_key(|cut| node_count(cut));
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::scripted::Scripted;
    use crate::seeds::Purpose;

    /// With this, the screen has one case and the full comparison has 24.
    const VALIDATION: &str = "search.validation=8";
    const FULL_CASES: usize = 24;
    const PLENTY: usize = 10_000;

    const FOUR_ACTIONS: &str = "(PROGN2 (PROGN2 MF MB) (PROGN2 TR TL))";

    /// Going forward and turning left each earn something, and nothing else does.
    fn forward_and_left_count(program: &str, _: CaseId) -> f64 {
        let earned_by = |action| if program.contains(action) { 0.4 } else { 0.0 };
        earned_by("MF") + earned_by("TL")
    }

    fn pruned(scripted: &Scripted, program: &str) -> String {
        let individual = prune(&mut scripted.scorer(), scripted.parse(program), PLENTY).unwrap();
        scripted.print(&individual)
    }

    #[test]
    fn useless_parts_are_cut_and_useful_ones_are_kept() {
        let scripted = Scripted::new(&[VALIDATION], forward_and_left_count);
        assert_eq!(pruned(&scripted, FOUR_ACTIONS), "(PROGN2 MF TL)");

        let mut cases = scripted.calls().into_iter().flat_map(|call| call.cases);
        assert!(cases.all(|case| case.purpose == Purpose::Validation));
    }

    #[test]
    fn a_part_that_helps_only_beyond_the_screen_is_kept() {
        let scripted = Scripted::new(&[VALIDATION], |program, case| {
            let is_stuck = case.index == 20 && !program.contains("MB");
            if program.contains("MF") && !is_stuck {
                0.8
            } else {
                0.1
            }
        });
        assert_eq!(pruned(&scripted, FOUR_ACTIONS), "(PROGN2 MF MB)");
    }

    #[test]
    fn a_cut_that_may_have_kept_the_mean_by_luck_is_refused() {
        let scripted = Scripted::new(&[VALIDATION], |program, case| match program {
            "(PROGN2 MF TL)" => 0.5,
            _ if case.index % 2 == 0 => 0.875,
            _ => 0.25,
        });
        assert_eq!(pruned(&scripted, "(PROGN2 MF TL)"), "(PROGN2 MF TL)");
    }

    #[test]
    fn the_budget_holds() {
        let scripted = Scripted::new(&[VALIDATION], forward_and_left_count);
        let program = scripted.parse(&format!("(PROGN2 {FOUR_ACTIONS} {FOUR_ACTIONS})"));

        let mut sizes = Vec::new();
        for budget in 0..12 * FULL_CASES {
            // The search has spent some episodes already.
            let mut scorer = scripted.scorer();
            scorer.work.episodes = 1000;
            let result = prune(&mut scorer, program.clone(), budget).unwrap();

            let spent = scorer.work.episodes as usize - 1000;
            assert!(spent <= budget, "{spent} episodes of {budget}");
            if budget < 4 * FULL_CASES {
                assert_eq!(spent, 0);
                assert_eq!(result, program);
            }
            sizes.push(node_count(&result));
        }

        // The budget was what stopped it, since a larger one cuts more.
        assert!(sizes[4 * FULL_CASES] > 3);
        assert_eq!(sizes.last(), Some(&3));
    }
}
