//! Choosing parents.

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    /// In proportion to adjusted fitness.
    Proportionate,
    /// Koza's greedy over-selection: four parents in five come from the fittest few.
    OverSelection,
    Tournament,
}

/// Draws parents from one generation.
pub struct Selector<'a> {
    selection: Selection,
    tournament: usize,
    ranked: &'a [usize],
    /// Running sums of adjusted fitness, in rank order.
    cumulative: Vec<f64>,
}

impl<'a> Selector<'a> {
    /// `ranked` lists the individuals from best to worst. `adjusted` gives each one's positive fitness.
    pub fn new(
        selection: Selection,
        tournament: usize,
        ranked: &'a [usize],
        adjusted: impl Fn(usize) -> f64,
    ) -> Self {
        let cumulative = ranked.iter().scan(0.0, |sum, &i| {
            *sum += adjusted(i);
            Some(*sum)
        });
        Self {
            selection,
            tournament,
            ranked,
            cumulative: cumulative.collect(),
        }
    }

    pub fn pick(&self, rng: &mut impl Rng) -> usize {
        let count = self.ranked.len();
        let share = match self.selection {
            Selection::Tournament => {
                return self.ranked[(0..self.tournament)
                    .map(|_| rng.random_range(0..count))
                    .min()
                    .unwrap_or(0)];
            }
            Selection::Proportionate => rng.random::<f64>(),
            Selection::OverSelection => {
                // Koza's fit group holds 32% of all fitness at a population of 1,000, and half that at each doubling.
                let group = 0.32 * (1000.0 / count as f64).min(1.0);
                if rng.random_bool(0.8) {
                    rng.random_range(0.0..group)
                } else {
                    rng.random_range(group..1.0)
                }
            }
        };
        let target = share * self.cumulative[count - 1];
        self.ranked[self
            .cumulative
            .partition_point(|&sum| sum <= target)
            .min(count - 1)]
    }
}
