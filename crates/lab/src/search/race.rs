//! Ranks a generation by racing.
//!
//! Every individual runs the first round. Only the fittest share goes on to each later round, which
//! has new cases. So most episodes are spent on telling the best individuals apart.

use super::scorer::{MeanResult, Scorer};
use crate::error::Result;
use crate::seeds::Purpose;
use evorover_gp::{Individual, node_count};

/// The result of a race. Individuals are named by their index in the population.
pub struct Standings {
    /// The individuals from best to worst. One that ran more rounds is above one that ran fewer.
    pub ranked: Vec<usize>,
    /// Each individual's result in the first round, which is the only one that they all ran.
    pub first_round: Vec<MeanResult>,
    /// Each individual's result over all the rounds that it ran.
    pub overall: Vec<MeanResult>,
    /// How many ran every round.
    finalist_count: usize,
}

impl Standings {
    pub fn winner(&self) -> usize {
        self.ranked[0]
    }

    /// The finalists that are smaller than every better one, starting with the winner.
    pub fn pareto_front(&self, population: &[Individual]) -> Vec<usize> {
        let mut front = Vec::new();
        let mut smallest = usize::MAX;
        for &index in &self.ranked[..self.finalist_count] {
            let size = node_count(&population[index]);
            if size < smallest {
                front.push(index);
                smallest = size;
            }
        }
        front
    }
}

/// Runs the rounds of `search.rounds` on the training cases of one generation.
pub fn race(
    scorer: &mut Scorer,
    population: &[Individual],
    generation: usize,
) -> Result<Standings> {
    let experiment = scorer.experiment;
    let mut ranked: Vec<usize> = (0..population.len()).collect();
    let mut first_round = Vec::new();
    let mut overall = vec![MeanResult::default(); population.len()];

    let mut runner_count = population.len();
    let mut episodes_so_far = 0;
    let mut total_weight = 0.0;
    for round in &experiment.settings.search.rounds {
        runner_count = (runner_count as f64 * round.keep).ceil() as usize;
        let runners = &mut ranked[..runner_count];

        let individuals: Vec<_> = runners.iter().map(|&index| &population[index]).collect();
        let cases = experiment.case_ids(
            Purpose::Training,
            generation,
            episodes_so_far,
            round.episodes,
        );
        let results = scorer.score(&individuals, &cases, round.length)?;
        episodes_so_far += round.episodes;

        // A round counts in proportion to the steps that it runs.
        let weight = round.episodes as f64 * round.length;
        total_weight += weight;
        for (&index, &result) in runners.iter().zip(&results) {
            overall[index] = overall[index].blend(result, weight / total_weight);
        }
        sort_best_first(runners, &overall, population);

        if first_round.is_empty() {
            first_round = results;
        }
    }
    Ok(Standings {
        ranked,
        first_round,
        overall,
        finalist_count: runner_count,
    })
}

/// Sorts by fitness. A tie goes to the smaller individual, and then to the earlier.
fn sort_best_first(runners: &mut [usize], results: &[MeanResult], population: &[Individual]) {
    let size = |index: usize| node_count(&population[index]);
    runners.sort_unstable_by(|&a, &b| {
        let by_fitness = results[b].fitness.total_cmp(&results[a].fitness);
        by_fitness
            .then_with(|| size(a).cmp(&size(b)))
            .then(a.cmp(&b))
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::CaseId;
    use crate::search::scripted::Scripted;

    const THREE_ROUNDS: &str = "search.rounds=[
        { keep = 1.0, episodes = 1, length = 0.5 },
        { keep = 0.5, episodes = 2, length = 1.0 },
        { keep = 0.5, episodes = 1, length = 1.0 },
    ]";

    const FIVE_PROGRAMS: [&str; 5] = ["MF", "MB", "TL", "TR", "(PROGN2 MF TL)"];

    /// The order after the first round is TR, MB, TL, the pair, MF. The later rounds upset it.
    fn five_scores(program: &str, case: CaseId) -> f64 {
        let [first_round, second_round, third_round] = match program {
            "MF" => [0.1, 1.0, 1.0],
            "MB" => [0.8, 0.6, 0.0],
            "TL" => [0.7, 0.9, 0.1],
            "TR" => [0.9, 0.5, 1.0],
            _ => [0.6, 1.0, 1.0],
        };
        match case.index {
            0 => first_round,
            1 | 2 => second_round,
            _ => third_round,
        }
    }

    fn run_race(scripted: &Scripted, programs: &[&str]) -> Standings {
        race(&mut scripted.scorer(), &scripted.parse_all(programs), 7).unwrap()
    }

    fn assert_close(found: f64, expected: f64) {
        assert!(
            (found - expected).abs() < 1e-12,
            "{found} is not {expected}"
        );
    }

    #[test]
    fn the_fittest_share_goes_on_to_each_round() {
        let scripted = Scripted::new(&[THREE_ROUNDS], five_scores);
        run_race(&scripted, &FIVE_PROGRAMS);

        // Half of five is rounded up to three, and half of three to two.
        let calls = scripted.calls();
        assert_eq!(calls.len(), 3);
        assert_eq!(calls[0].programs, FIVE_PROGRAMS);
        assert_eq!(calls[1].programs, ["TR", "MB", "TL"]);
        assert_eq!(calls[2].programs, ["TL", "MB"]);
    }

    #[test]
    fn each_round_has_new_training_cases_of_its_own_length() {
        let scripted = Scripted::new(&[THREE_ROUNDS], five_scores);
        run_race(&scripted, &FIVE_PROGRAMS);

        let calls = scripted.calls();
        let training = |first, count| {
            scripted
                .experiment
                .case_ids(Purpose::Training, 7, first, count)
        };
        assert_eq!(calls[0].cases, training(0, 1));
        assert_eq!(calls[1].cases, training(1, 2));
        assert_eq!(calls[2].cases, training(3, 1));

        let lengths: Vec<f64> = calls.iter().map(|call| call.length).collect();
        assert_eq!(lengths, [0.5, 1.0, 1.0]);
    }

    #[test]
    fn running_more_rounds_ranks_above_a_higher_mean() {
        let standings = run_race(&Scripted::new(&[THREE_ROUNDS], five_scores), &FIVE_PROGRAMS);

        assert_eq!(standings.ranked, [2, 1, 3, 4, 0]);
        let finalist = standings.overall[1];
        let dropped_first = standings.overall[4];
        assert!(finalist.fitness < dropped_first.fitness);
    }

    #[test]
    fn rounds_are_blended_by_their_steps() {
        let standings = run_race(&Scripted::new(&[THREE_ROUNDS], five_scores), &FIVE_PROGRAMS);

        assert_close(standings.overall[0].score, 0.1);
        assert_close(standings.overall[3].score, (0.5 * 0.9 + 2.0 * 0.5) / 2.5);
        assert_close(
            standings.overall[2].score,
            (0.5 * 0.7 + 2.0 * 0.9 + 0.1) / 3.5,
        );

        let first_round: Vec<f64> = standings.first_round.iter().map(|it| it.score).collect();
        assert_eq!(first_round, [0.1, 0.8, 0.7, 0.9, 0.6]);
    }

    #[test]
    fn a_tie_goes_to_the_smaller_and_then_the_earlier() {
        let scripted = Scripted::new(&[], |_, _| 0.5);
        let standings = run_race(&scripted, &["(PROGN2 MF TL)", "TL", "MF"]);
        assert_eq!(standings.ranked, [1, 2, 0]);
    }

    #[test]
    fn the_pareto_front_holds_only_those_smaller_than_every_better_one() {
        let programs = ["(PROGN2 MF TL)", "(PROGN2 MF TR)", "MF", "MB"];
        let scripted = Scripted::new(&[], |program, _| match program {
            "(PROGN2 MF TL)" => 0.9,
            "(PROGN2 MF TR)" => 0.8,
            "MF" => 0.7,
            _ => 0.6,
        });
        let standings = run_race(&scripted, &programs);
        assert_eq!(
            standings.pareto_front(&scripted.parse_all(&programs)),
            [0, 2]
        );
    }

    #[test]
    fn programs_with_the_same_code_are_run_once() {
        let two_episodes = "search.rounds=[{keep=1, episodes=2, length=1}]";
        let scripted = Scripted::new(&[two_episodes], |program, _| match program {
            "MF" => 0.25,
            _ => 0.75,
        });
        // The last is another tree, but it compiles to the same code as the first.
        let population = scripted.parse_all(&["MF", "TL", "MF", "(PROGN2 S00 MF)"]);
        let mut scorer = scripted.scorer();
        let standings = race(&mut scorer, &population, 0).unwrap();

        assert_eq!(scripted.calls()[0].programs, ["MF", "TL"]);
        let scores: Vec<f64> = standings.overall.iter().map(|it| it.score).collect();
        assert_eq!(scores, [0.25, 0.75, 0.25, 0.25]);

        // All eight episodes count as scored, but only four took steps.
        assert_eq!(scorer.work.episodes, 8);
        assert_eq!(scorer.work.robot_steps, 4 * Scripted::STEPS_PER_EPISODE);
    }
}
