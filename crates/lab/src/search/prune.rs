//! Cutting out the parts of a champion that earn nothing.

use super::race::{MeanResult, Trial};
use crate::error::Result;
use crate::experiment::CaseId;
use crate::seeds::Purpose;
use crate::stats::Design;
use evorover_gp::{Individual, Op, node_count, simplify};
use std::collections::HashSet;

/// A cut is judged on this many times a generation's validation worlds.
pub const PRUNING_FACTOR: usize = 3;
/// The most score that a cut might cost, at the low end of its interval. Among many cuts, some that do harm will keep
/// the mean by luck.
const RISK: f64 = 0.005;

/// Every team with one function of `team` replaced by one of its arguments, simplified; smallest first.
fn cuts(trial: &Trial, team: &Individual) -> Vec<Individual> {
    let (mut cuts, mut seen) = (Vec::new(), HashSet::new());
    for (t, tree) in team.iter().enumerate() {
        for (at, node) in tree.nodes().iter().enumerate() {
            for arg in tree
                .subtree(at)
                .args()
                .skip(if node.op == Op::IfLte { 2 } else { 0 })
            {
                let mut cut = team.clone();
                cut[t] = simplify(&tree.replace(at, arg), &trial.experiment.vocabulary);
                cuts.extend(seen.insert(cut.clone()).then_some(cut));
            }
        }
    }
    cuts.sort_by_key(|cut| node_count(cut));
    cuts
}

/// Takes cuts that keep both the validation score and fitness, until none does or `episodes` have been spent. A cut is
/// screened on a few worlds first, since most are ruinous.
pub fn prune(trial: &mut Trial, mut team: Individual, episodes: usize) -> Result<Individual> {
    let (experiment, limit) = (trial.experiment, trial.work.episodes + episodes as u64);
    let validation = experiment.settings.search.validation;
    let few = experiment.case_ids(Purpose::Validation, 0, 0, validation.div_ceil(8));
    let all = experiment.case_ids(Purpose::Validation, 0, 0, PRUNING_FACTOR * validation);
    let affordable = |trial: &Trial, cost: usize| trial.work.episodes + cost as u64 <= limit;
    if !affordable(trial, 4 * all.len()) {
        return Ok(team);
    }
    let (rough, (standard, before)) = (
        trial.judge(&[&team], &few, 1.0)?[0],
        judge(trial, &team, &all)?,
    );
    'again: loop {
        let mut cuts = cuts(trial, &team);
        cuts.truncate((limit.saturating_sub(trial.work.episodes) as usize / 2) / few.len());
        let screened = if cuts.is_empty() {
            Vec::new()
        } else {
            trial.judge(&cuts.iter().collect::<Vec<_>>(), &few, 1.0)?
        };
        let mut hopeful: Vec<(Individual, MeanResult)> = cuts
            .into_iter()
            .zip(screened)
            .filter(|cut| cut.1.score >= rough.score - 0.05)
            .collect();
        // A cut that changed nothing on the screen is the likeliest to pass.
        hopeful.sort_by(|a, b| {
            (a.1.score - rough.score)
                .abs()
                .total_cmp(&(b.1.score - rough.score).abs())
        });
        for (cut, _) in hopeful {
            if !affordable(trial, all.len()) {
                break;
            }
            let (mark, after) = judge(trial, &cut, &all)?;
            let change = Design {
                crash_share: 0.0,
                ..experiment.design()
            }
            .paired(&after, &before);
            if change.mean >= 0.0
                && change.mean - change.margin.unwrap_or(0.0) >= -RISK
                && mark.fitness >= standard.fitness
            {
                team = cut;
                continue 'again;
            }
        }
        return Ok(team);
    }
}

fn judge(trial: &mut Trial, team: &Individual, cases: &[CaseId]) -> Result<(MeanResult, Vec<f64>)> {
    let measures = trial.measure(&[team], cases, 1.0)?;
    Ok((
        trial.marks(&[team], &measures)?[0],
        measures.iter().map(|measures| measures.score).collect(),
    ))
}
