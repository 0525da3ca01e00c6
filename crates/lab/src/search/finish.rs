//! The end of a run: choose a champion on validation worlds, prune it there, and report it on test worlds.
//!
//! The work is a fixed share of the search's own, never a function of the clock, so a run of N generations ends the
//! same way however it came to stop there. Nothing here feeds back into the search.

use super::race::{Mark, Trial};
use super::record::extend_front;
use super::{Evolution, Member, Work};
use crate::baselines;
use crate::error::Result;
use crate::experiment::Experiment;
use crate::seeds::Purpose;
use crate::stats::Estimate;
use crate::table::Table;
use evorover_gp::{Op, Team, print, simplify, team_size};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::HashSet;

/// A cut is judged on this many times a generation's validation worlds.
pub const PRUNING_FACTOR: usize = 3;

/// A program's scores on the test worlds, which take turns by source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    pub name: String,
    pub size: usize,
    pub scores: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Champion {
    /// Its score is the test score if the search validates, else the training score.
    pub best: Member,
    /// The champion and then the baselines; empty if the search does not validate.
    pub tested: Vec<Tested>,
    /// The best at each size, pruned forms included.
    pub front: Vec<Member>,
    /// That of the whole run.
    pub work: Work,
}

impl Champion {
    /// The champion beside the baselines on the test worlds. `lead` is the champion's paired advantage.
    pub fn table(&self, experiment: &Experiment) -> Table {
        let names: Vec<&str> = experiment.sources.iter().map(|source| source.name.as_str()).collect();
        let by_source = if names.len() > 1 { names.as_slice() } else { &[] };
        let rows = self.tested.iter().enumerate().map(|(i, tested)| {
            let (all, lead) = (
                Estimate::of(&tested.scores),
                (i > 0).then(|| Estimate::paired(&self.tested[0].scores, &tested.scores)),
            );
            let means = (0..by_source.len())
                .map(|source| json!(crate::mean(tested.scores[source..].iter().step_by(names.len()).copied())));
            let row =
                [json!(tested.name), json!(tested.size), json!(all.mean), json!(all.margin)].into_iter().chain(means);
            row.chain([json!(lead.map(|lead| lead.mean)), json!(lead.and_then(|lead| lead.margin))]).collect()
        });
        Table::new(["program", "size", "score", "margin"].iter().chain(by_source).chain(&["lead", "lead_margin"]), rows)
    }

    /// One plain sentence on how it did against the best baseline.
    pub fn verdict(&self) -> Option<String> {
        let (champion, baselines) = self.tested.split_first()?;
        let leads =
            baselines.iter().map(|baseline| (&baseline.name, Estimate::paired(&champion.scores, &baseline.scores)));
        let (name, Estimate { mean, margin }) = leads.min_by(|a, b| a.1.mean.total_cmp(&b.1.mean))?;
        let (gap, margin) = (mean.abs(), margin.unwrap_or(f64::INFINITY));
        Some(match mean {
            lead if lead > margin => {
                format!("The champion beats the best baseline, {name}, by {gap:.3} ± {margin:.3}.")
            }
            lead if lead < 0.0 => {
                format!("A baseline wins: {name} scores {gap:.3} ± {margin:.3} more than the champion.")
            }
            _ => format!("The champion is not clearly better than {name}: it leads by {gap:.3} ± {margin:.3}."),
        })
    }
}

/// How much of each stage a run can afford.
struct Budget {
    shortlist: usize,
    /// Episodes on each source.
    validation: usize,
    test: usize,
    /// Episodes in all.
    pruning: usize,
    /// All of that as a share of the search, if pruning ends half way as it tends to.
    share: f64,
}

impl Evolution<'_> {
    fn budget(&self) -> Budget {
        let (search, sources) = (&self.experiment.settings.search, self.experiment.sources.len());
        let mut runners = search.population as f64;
        let race = search.rounds.iter().map(|round| {
            runners = (runners * round.keep).ceil();
            runners * round.episodes as f64 * round.length
        });
        // Whole episodes on each source, for the search so far.
        let spent = race.sum::<f64>() * self.findings.history.len() as f64;
        let shortlist = (self.findings.history.len() / 2).clamp(1, 16);
        let share =
            |part: f64, programs: usize, most: usize| ((part * spent) as usize / programs).clamp(2, most.max(2));
        let entrants = 1 + baselines::programs(self.experiment).len();
        let (validation, test) = (share(0.04, shortlist, 25 * search.validation), share(0.025, entrants, 100));
        let pruning = ((0.05 * spent) as usize).min(500 * search.validation);
        let share = (shortlist * validation + entrants * test + pruning / 2) as f64 / spent.max(1.0);
        Budget { shortlist, validation, test, pruning: pruning * sources, share }
    }

    /// The time that finishing takes, as a share of the search's so far.
    pub fn finishing_share(&self) -> f64 {
        if self.experiment.settings.search.validation > 0 { self.budget().share } else { 0.0 }
    }

    /// Seconds for the report and the last checkpoint.
    pub fn finishing_overhead(&self) -> f64 {
        if self.experiment.settings.search.validation > 0 { 0.3 } else { 0.05 }
    }

    /// The fittest generation champions, distinct, fittest and earliest first.
    fn leaders(&self) -> Vec<&Member> {
        let mut seen = HashSet::new();
        let mut leaders: Vec<&Member> = self.findings.history.iter().map(|generation| &generation.champion).collect();
        leaders.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        leaders.retain(|member| seen.insert(&member.program));
        leaders
    }

    /// There must have been a generation.
    pub fn finish(&self) -> Result<Champion> {
        let (experiment, leaders) = (self.experiment, self.leaders());
        let (mut front, validation) = (self.findings.front.clone(), experiment.settings.search.validation);
        if validation == 0 {
            return Ok(Champion { best: leaders[0].clone(), tested: Vec::new(), front, work: self.findings.work });
        }
        let (budget, mut trial) =
            (self.budget(), Trial { experiment, evaluator: self.evaluator, work: self.findings.work });
        let shortlist = &leaders[..budget.shortlist.min(leaders.len())];
        let teams: Vec<Team> = shortlist.iter().map(|member| member.team(experiment)).collect::<Result<_>>()?;
        let more = experiment.case_ids(Purpose::Validation, 0, validation, budget.validation);
        let marks = trial.judge(&teams.iter().collect::<Vec<_>>(), &more, 1.0)?;
        let share = budget.validation as f64 / (budget.validation + validation) as f64;
        let overall =
            |i: usize| Mark { score: shortlist[i].score, fitness: shortlist[i].fitness }.blend(marks[i], share).fitness;
        let chosen = (0..teams.len()).min_by(|&a, &b| overall(b).total_cmp(&overall(a))).unwrap_or(0);

        let team = prune(&mut trial, teams[chosen].clone(), budget.pruning)?;
        let mark = trial.judge(&[&team], &experiment.case_ids(Purpose::Validation, 0, 0, validation), 1.0)?[0];
        let (program, size) = (print(&team, &experiment.vocabulary), team_size(&team));
        let mut best = Member {
            generation: shortlist[chosen].generation,
            program,
            size,
            score: mark.score,
            fitness: mark.fitness,
        };
        extend_front(&mut front, [best.clone()]);

        let entrants: Vec<(&str, Team)> =
            [("champion", team)].into_iter().chain(baselines::programs(experiment)).collect();
        let cases = experiment.case_ids(Purpose::Test, 0, 0, budget.test);
        let measures = trial.measure(&entrants.iter().map(|entrant| &entrant.1).collect::<Vec<_>>(), &cases, 1.0)?;
        let tested = entrants.iter().zip(measures.chunks(cases.len())).map(|((name, team), own)| Tested {
            name: (*name).into(),
            size: team_size(team),
            scores: own.iter().map(|m| m.score).collect(),
        });
        let tested: Vec<Tested> = tested.collect();
        best.score = crate::mean(tested[0].scores.iter().copied());
        Ok(Champion { best, tested, front, work: trial.work })
    }
}

/// Every team with one function of `team` replaced by one of its arguments, simplified; smallest first.
fn cuts(trial: &Trial, team: &Team) -> Vec<Team> {
    let (mut cuts, mut seen) = (Vec::new(), HashSet::new());
    for (t, tree) in team.iter().enumerate() {
        for (at, node) in tree.nodes().iter().enumerate() {
            for arg in tree.subtree(at).args().skip(if node.op == Op::IfLte { 2 } else { 0 }) {
                let mut cut = team.clone();
                cut[t] = simplify(&tree.replace(at, arg), &trial.experiment.vocabulary);
                cuts.extend(seen.insert(cut.clone()).then_some(cut));
            }
        }
    }
    cuts.sort_by_key(|cut| team_size(cut));
    cuts
}

/// Takes cuts that keep both the validation score and fitness, until none does or `episodes` have been spent. A cut is
/// screened on a few worlds first, since most are ruinous.
fn prune(trial: &mut Trial, mut team: Team, episodes: usize) -> Result<Team> {
    let (experiment, limit) = (trial.experiment, trial.work.episodes + episodes as u64);
    let validation = experiment.settings.search.validation;
    let few = experiment.case_ids(Purpose::Validation, 0, 0, validation.div_ceil(8));
    let all = experiment.case_ids(Purpose::Validation, 0, 0, PRUNING_FACTOR * validation);
    let affordable = |trial: &Trial, cost: usize| trial.work.episodes + cost as u64 <= limit;
    if !affordable(trial, 4 * all.len()) {
        return Ok(team);
    }
    let (rough, standard) = (trial.judge(&[&team], &few, 1.0)?[0], trial.judge(&[&team], &all, 1.0)?[0]);
    'again: loop {
        let mut cuts = cuts(trial, &team);
        cuts.truncate((limit.saturating_sub(trial.work.episodes) as usize / 2) / few.len());
        let screened =
            if cuts.is_empty() { Vec::new() } else { trial.judge(&cuts.iter().collect::<Vec<_>>(), &few, 1.0)? };
        let mut hopeful: Vec<(Team, Mark)> =
            cuts.into_iter().zip(screened).filter(|cut| cut.1.score >= rough.score - 0.05).collect();
        // A cut that changed nothing on the screen is the likeliest to pass.
        hopeful.sort_by(|a, b| (a.1.score - rough.score).abs().total_cmp(&(b.1.score - rough.score).abs()));
        for (cut, _) in hopeful {
            if !affordable(trial, all.len()) {
                break;
            }
            let mark = trial.judge(&[&cut], &all, 1.0)?[0];
            if mark.score >= standard.score && mark.fitness >= standard.fitness {
                team = cut;
                continue 'again;
            }
        }
        return Ok(team);
    }
}
