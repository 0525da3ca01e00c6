//! Confidence intervals, significance tests, and Koza's computational effort.
//!
//! All intervals are at 95%. A margin is half the width of an interval.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use std::f64::consts::SQRT_2;

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// The arithmetic mean. It is summed in order, so that it is the same on every machine.
pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

/// The value that `share` of `values` are below, by linear interpolation.
///
/// # Panics
///
/// If `values` is empty.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);

    let position = share * (sorted.len() - 1) as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    // Interpolating between two infinities would give NaN.
    if below == above {
        below
    } else {
        below + (above - below) * position.fract()
    }
}

/// A mean with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// Half the width of the interval. It is `None` for fewer than two values.
    pub margin: Option<f64>,
}

impl Estimate {
    /// The mean of independent values, with Student's t interval.
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = mean(values.iter().copied());
        let sum_of_squares: f64 = values
            .iter()
            .map(|value| (value - mean) * (value - mean))
            .sum();

        let degrees_of_freedom = count - 1.0;
        let standard_error = (sum_of_squares / degrees_of_freedom / count).sqrt();
        let distribution = StudentsT::new(0.0, 1.0, degrees_of_freedom).ok();
        Self {
            mean,
            margin: distribution.map(|t| t.inverse_cdf(0.975) * standard_error),
        }
    }
}

/// The sampling design behind a list of episodes' scores, which decides the interval on their mean.
#[derive(Clone, Copy, Debug)]
pub struct Design {
    /// The number of kinds of world or maps, which take turns in the list. They are fixed and not
    /// sampled, so how much they differ from each other is no part of the margin.
    pub sources: usize,
    /// The share of an episode's score that one crash can cost. It is 0 if no robot can crash, and
    /// 1 for a lone robot that can.
    pub crash_share: f64,
}

impl Design {
    /// Whether this many episodes are enough to say which of two programs is better.
    pub fn allows_verdict(self, episodes: usize) -> bool {
        const MIN_EPISODES: usize = 10;
        const MIN_EPISODES_PER_SOURCE: usize = 5;
        episodes >= MIN_EPISODES.max(MIN_EPISODES_PER_SOURCE * self.sources)
    }

    /// The design of the episodes on any one of the sources.
    pub fn on_one_source(self) -> Self {
        Self { sources: 1, ..self }
    }

    /// The mean of one program's scores.
    pub fn mean(self, scores: &[f64]) -> Estimate {
        self.estimate(scores, mean(scores.iter().copied()))
    }

    /// The mean of `a - b`, for two programs' scores on the same episodes.
    pub fn paired(self, a: &[f64], b: &[f64]) -> Estimate {
        let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).collect();
        let higher_mean = mean(a.iter().copied()).max(mean(b.iter().copied()));
        self.estimate(&differences, higher_mean)
    }

    /// The mean of `values`, where an episode without a crash scores about `usual_score`.
    fn estimate(self, values: &[f64], usual_score: f64) -> Estimate {
        /// A sample with few crashes or none shows too little variance. So, in the manner of
        /// Agresti and Coull, the margin allows for this many more than were seen.
        const UNSEEN_CRASHES: f64 = 2.0;

        // The independent unit is a block of one episode on each source.
        let block_means: Vec<f64> = values
            .chunks(self.sources)
            .map(|block| mean(block.iter().copied()))
            .collect();

        let crash_effect = self.crash_share * usual_score / values.len() as f64;
        let crash_allowance = UNSEEN_CRASHES * Z * Z * crash_effect * crash_effect;
        let widen = |margin: f64| (margin * margin + crash_allowance).sqrt();
        Estimate {
            mean: mean(values.iter().copied()),
            margin: Estimate::of(&block_means).margin.map(widen),
        }
    }
}

/// The low and high ends of the Wilson score interval on a proportion.
pub fn wilson(successes: usize, trials: usize) -> [f64; 2] {
    let k = successes as f64;
    let n = trials as f64;
    let centre = (k + Z * Z / 2.0) / (n + Z * Z);
    let margin = Z * (k * (n - k) / n + Z * Z / 4.0).sqrt() / (n + Z * Z);

    // At the extremes, rounding would leave an end just off 0 or 1.
    let low = if successes == 0 { 0.0 } else { centre - margin };
    let high = if successes == trials {
        1.0
    } else {
        centre + margin
    };
    [low, high]
}

/// Koza's R(z) for z = 0.99: the runs that it takes to find a solution with that chance, if one run
/// finds it with chance `p`. Returns `None` if `p` is 0.
pub fn runs_needed(p: f64) -> Option<f64> {
    (p > 0.0).then(|| {
        let runs = libm::log(0.01) / libm::log(1.0 - p);
        // The small offset keeps rounding from lifting a whole number to the next.
        (runs - 1e-9).ceil().max(1.0)
    })
}

/// Koza's performance curves at one generation i, for a population of M.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Performance {
    pub generation: usize,
    /// P(M,i): the share of runs that were solved by this generation.
    pub probability: f64,
    /// The Wilson interval on `probability`.
    pub probability_interval: [f64; 2],
    /// R(z): see [`runs_needed`].
    pub runs: Option<f64>,
    /// I(M,i,z): the individuals that so many runs of this length evaluate.
    pub individuals: Option<f64>,
    /// The least and most `individuals`, at the ends of `probability_interval`.
    pub individuals_interval: [Option<f64>; 2],
}

/// The performance curves of a study, with a point for each generation.
///
/// `solved_at` has an entry for every run. A run that was never solved counts as a failure at
/// every generation.
pub fn performance(
    population: usize,
    generations: usize,
    solved_at: &[Option<usize>],
) -> Vec<Performance> {
    let point_at = |generation: usize| {
        let successes = solved_at
            .iter()
            .flatten()
            .filter(|&&solved| solved <= generation)
            .count();
        let probability = successes as f64 / solved_at.len() as f64;
        let [low, high] = wilson(successes, solved_at.len());

        let individuals_per_run = (population * (generation + 1)) as f64;
        let individuals = |p| runs_needed(p).map(|runs| runs * individuals_per_run);
        Performance {
            generation,
            probability,
            probability_interval: [low, high],
            runs: runs_needed(probability),
            individuals: individuals(probability),
            individuals_interval: [individuals(high), individuals(low)],
        }
    };
    (0..generations).map(point_at).collect()
}

/// Koza's computational effort: the first point at which I(M,i,z) is least. Returns `None` if no
/// run was solved.
pub fn effort(curve: &[Performance]) -> Option<Performance> {
    curve
        .iter()
        .filter(|point| point.individuals.is_some())
        .min_by(|a, b| {
            a.individuals
                .partial_cmp(&b.individuals)
                .expect("counts are finite")
        })
        .copied()
}

/// The result of a two-sided Mann-Whitney U test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankTest {
    /// The pairs in which the first sample's value is the greater, with a tie counting as half.
    pub u: f64,
    /// The p-value.
    pub p: f64,
    /// Vargha and Delaney's A: `u` as a share of all the pairs.
    pub effect: f64,
}

/// Tests whether the values of one sample tend to be greater than those of another.
///
/// As in SciPy, the p-value is exact if there are no ties and a sample has at most 8 values.
/// Otherwise it is the normal approximation, corrected for ties and for continuity.
pub fn rank_test(a: &[f64], b: &[f64]) -> RankTest {
    const MAX_EXACT_SAMPLE: usize = 8;

    let mut u: f64 = 0.0;
    for from_a in a {
        for from_b in b {
            if from_a > from_b {
                u += 1.0;
            } else if from_a == from_b {
                u += 0.5;
            }
        }
    }

    let pairs = (a.len() * b.len()) as f64;
    let lower_u = u.min(pairs - u);
    let ties = tie_term([a, b].concat());
    let smaller_size = a.len().min(b.len());
    let larger_size = a.len().max(b.len());

    let p = if ties == 0.0 && smaller_size <= MAX_EXACT_SAMPLE {
        let counts = orderings_by_u(smaller_size, larger_size);
        let in_tail: f64 = counts[..=lower_u as usize].iter().sum();
        2.0 * in_tail / counts.iter().sum::<f64>()
    } else {
        let n = (a.len() + b.len()) as f64;
        let deviation = (pairs / 12.0 * (n + 1.0 - ties / (n * (n - 1.0)))).sqrt();
        let z = (pairs / 2.0 - lower_u - 0.5) / deviation;
        libm::erfc(z / SQRT_2)
    };
    RankTest {
        u,
        p: p.min(1.0),
        effect: u / pairs,
    }
}

/// The sum of t³ - t over each group of t equal values.
fn tie_term(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values
        .chunk_by(|a, b| a == b)
        .map(|equal| (equal.len().pow(3) - equal.len()) as f64)
        .sum()
}

/// How many orderings of two samples, of sizes `m` and `n`, give each value of U.
///
/// The counts are the coefficients of a Gaussian binomial, which is the product of
/// (1 - qⁿ⁺ⁱ) / (1 - qⁱ) for i from 1 to m.
fn orderings_by_u(m: usize, n: usize) -> Vec<f64> {
    let mut counts = vec![0.0; m * n + 1];
    counts[0] = 1.0;
    for i in 1..=m {
        // Multiply by the numerator, and then divide by the denominator.
        for u in (n + i..counts.len()).rev() {
            counts[u] -= counts[u - n - i];
        }
        for u in i..counts.len() {
            counts[u] += counts[u - i];
        }
    }
    counts
}

/// Corrects p-values for multiple comparisons by Holm's method, and keeps their order.
pub fn holm(p: &[f64]) -> Vec<f64> {
    let mut rising: Vec<usize> = (0..p.len()).collect();
    rising.sort_by(|&a, &b| p[a].total_cmp(&p[b]));

    let mut adjusted = vec![0.0; p.len()];
    let mut highest_so_far = 0.0_f64;
    for (rank, index) in rising.into_iter().enumerate() {
        let tests_left = (p.len() - rank) as f64;
        highest_so_far = highest_so_far.max(tests_left * p[index]).min(1.0);
        adjusted[index] = highest_so_far;
    }
    adjusted
}
