//! Selection: choosing parents from a generation.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// The chance that over-selection draws from the fittest group.
const FIT_GROUP_CHANCE: f64 = 0.8;

/// The fittest group's share of all fitness, at populations up to [`KOZA_POPULATION`]. Koza halves
/// it each time that the population doubles.
const FIT_GROUP_SHARE: f64 = 0.32;
const KOZA_POPULATION: f64 = 1000.0;

/// The ways to choose a parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    /// In proportion to adjusted fitness.
    Proportionate,
    /// Koza's greedy over-selection: four parents in five come from the fittest few.
    OverSelection,
    /// The best of a few individuals that are drawn at random.
    Tournament,
}

/// Draws parents from one generation.
pub struct Selector<'a> {
    selection: Selection,
    tournament_size: usize,
    /// The indices of the individuals, from best to worst.
    ranked: &'a [usize],
    /// Running sums of adjusted fitness, in the order of `ranked`.
    cumulative_fitness: Vec<f64>,
}

impl<'a> Selector<'a> {
    /// `ranked` lists the individuals' indices from best to worst. `adjusted_fitness` gives the
    /// fitness of an index as a positive number, where more is better.
    pub fn new(
        selection: Selection,
        tournament_size: usize,
        ranked: &'a [usize],
        adjusted_fitness: impl Fn(usize) -> f64,
    ) -> Self {
        let mut cumulative_fitness = Vec::with_capacity(ranked.len());
        let mut sum = 0.0;
        for &individual in ranked {
            sum += adjusted_fitness(individual);
            cumulative_fitness.push(sum);
        }

        Self {
            selection,
            tournament_size,
            ranked,
            cumulative_fitness,
        }
    }

    /// The index of one parent.
    pub fn pick(&self, rng: &mut impl Rng) -> usize {
        let rank = match self.selection {
            Selection::Proportionate => self.rank_at_share(rng.random()),
            Selection::OverSelection => self.rank_at_share(self.over_selected_share(rng)),
            Selection::Tournament => self.tournament_winner(rng),
        };
        self.ranked[rank]
    }

    /// The best of some random ranks.
    fn tournament_winner(&self, rng: &mut impl Rng) -> usize {
        let entrants = (0..self.tournament_size).map(|_| rng.random_range(0..self.ranked.len()));
        entrants.min().unwrap_or(0)
    }

    /// A random share of all fitness, which usually falls within the fittest group.
    fn over_selected_share(&self, rng: &mut impl Rng) -> f64 {
        let population = self.ranked.len() as f64;
        let group_share = FIT_GROUP_SHARE * (KOZA_POPULATION / population).min(1.0);
        if rng.random_bool(FIT_GROUP_CHANCE) {
            rng.random_range(0.0..group_share)
        } else {
            rng.random_range(group_share..1.0)
        }
    }

    /// The roulette wheel: the rank at which the running sum passes `share` of all fitness.
    fn rank_at_share(&self, share: f64) -> usize {
        let sums = &self.cumulative_fitness;
        let last_rank = sums.len() - 1;
        let target = share * sums[last_rank];
        sums.partition_point(|&sum| sum <= target).min(last_rank)
    }
}
