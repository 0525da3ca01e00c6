//! Intervals, tests and Koza's effort. All intervals are 95%.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

const Z: f64 = 1.959_963_984_540_054;

/// Summed in order, so that it is the same everywhere.
pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

/// A mean, and the half-width of its Student's t interval if there are two values or more.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub margin: Option<f64>,
}

impl Estimate {
    pub fn of(values: &[f64]) -> Self {
        let (centre, n) = (mean(values.iter().copied()), values.len() as f64);
        let error = (values
            .iter()
            .map(|value| (value - centre) * (value - centre))
            .sum::<f64>()
            / (n - 1.0)
            / n)
            .sqrt();
        Self {
            mean: centre,
            margin: StudentsT::new(0.0, 1.0, n - 1.0)
                .ok()
                .map(|t| t.inverse_cdf(0.975) * error),
        }
    }
}

/// How a list of episodes' scores came about, which decides the interval on their mean.
#[derive(Clone, Copy, Debug)]
pub struct Design {
    /// The kinds of world or maps, which take turns. They are fixed and not sampled, so how much they differ from each
    /// other is no part of the margin.
    pub sources: usize,
    /// The share of an episode's score that one crash can cost: 0 if no robot can crash, and 1 for a lone robot.
    pub crash_share: f64,
}

impl Design {
    /// The fewest episodes, and the fewest on each source, that a verdict rests on.
    const LEAST_EPISODES: usize = 10;
    const LEAST_ROUNDS: usize = 5;

    pub fn allows_verdict(self, episodes: usize) -> bool {
        episodes >= Self::LEAST_EPISODES.max(Self::LEAST_ROUNDS * self.sources)
    }

    /// The design of the episodes on any one of its sources.
    pub fn on_one_source(self) -> Self {
        Self { sources: 1, ..self }
    }

    pub fn mean(self, scores: &[f64]) -> Estimate {
        self.estimate(scores, mean(scores.iter().copied()))
    }

    /// The mean of a - b, episode by episode.
    pub fn paired(self, a: &[f64], b: &[f64]) -> Estimate {
        let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).collect();
        self.estimate(
            &differences,
            mean(a.iter().copied()).max(mean(b.iter().copied())),
        )
    }

    /// A sample may hold no crash, or too few, and then shows too little variance. So, like Agresti and Coull, the
    /// margin allows for two more than were seen, each costing its share of the `usual_score`.
    fn estimate(self, values: &[f64], usual_score: f64) -> Estimate {
        const UNSEEN_CRASHES: f64 = 2.0;
        let rounds: Vec<f64> = values
            .chunks(self.sources)
            .map(|round| mean(round.iter().copied()))
            .collect();
        let shift = self.crash_share * usual_score / values.len() as f64;
        let widen = |margin: f64| (margin * margin + UNSEEN_CRASHES * Z * Z * shift * shift).sqrt();
        Estimate {
            mean: mean(values.iter().copied()),
            margin: Estimate::of(&rounds).margin.map(widen),
        }
    }
}

/// By linear interpolation. `values` must not be empty.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (
        sorted[place.floor() as usize],
        sorted[place.ceil() as usize],
    );
    if below == above {
        below
    } else {
        below + (above - below) * place.fract()
    }
}

pub fn wilson(successes: usize, trials: usize) -> [f64; 2] {
    let (k, n) = (successes as f64, trials as f64);
    let (centre, half) = (
        (k + Z * Z / 2.0) / (n + Z * Z),
        Z * (k * (n - k) / n + Z * Z / 4.0).sqrt() / (n + Z * Z),
    );
    [
        if successes == 0 { 0.0 } else { centre - half },
        if successes == trials {
            1.0
        } else {
            centre + half
        },
    ]
}

/// Koza's R(z): the runs that find a solution with chance 0.99, if one does with chance `p`.
pub fn runs_needed(p: f64) -> Option<f64> {
    (p > 0.0).then(|| {
        (libm::log(0.01) / libm::log(1.0 - p) - 1e-9)
            .ceil()
            .max(1.0)
    })
}

/// Koza's performance curves at one generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Performance {
    pub generation: usize,
    /// P(M,i), with its Wilson interval.
    pub probability: f64,
    pub probability_interval: [f64; 2],
    /// R(z) and I(M,i,z). The interval is I at the ends of P's.
    pub runs: Option<f64>,
    pub individuals: Option<f64>,
    pub individuals_interval: [Option<f64>; 2],
}

/// `solved_at` has an entry for every run, and those that never succeeded count as failures throughout.
pub fn performance(
    population: usize,
    generations: usize,
    solved_at: &[Option<usize>],
) -> Vec<Performance> {
    let at = |generation: usize| {
        let successes = solved_at
            .iter()
            .flatten()
            .filter(|&&solved| solved <= generation)
            .count();
        let (probability, [low, high]) = (
            successes as f64 / solved_at.len() as f64,
            wilson(successes, solved_at.len()),
        );
        let individuals =
            |p| runs_needed(p).map(|runs| runs * (population * (generation + 1)) as f64);
        Performance {
            generation,
            probability,
            probability_interval: [low, high],
            runs: runs_needed(probability),
            individuals: individuals(probability),
            individuals_interval: [individuals(high), individuals(low)],
        }
    };
    (0..generations).map(at).collect()
}

/// The generation at which I(M,i,z) is least.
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

/// A two-sided Mann-Whitney U test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankTest {
    pub u: f64,
    pub p: f64,
    /// Vargha and Delaney's A: the chance that a value of the first sample is the greater, with ties halved.
    pub effect: f64,
}

/// Exact if a sample has at most 8 values and there are no ties; else normal, corrected for ties and continuity.
pub fn rank_test(a: &[f64], b: &[f64]) -> RankTest {
    let u: f64 = a
        .iter()
        .flat_map(|x| {
            b.iter()
                .map(move |y| f64::from(u8::from(x > y) + u8::from(x >= y)) / 2.0)
        })
        .sum();
    let (pairs, n) = ((a.len() * b.len()) as f64, (a.len() + b.len()) as f64);
    let mut all = [a, b].concat();
    all.sort_by(f64::total_cmp);
    let ties: f64 = all
        .chunk_by(|x, y| x == y)
        .map(|equal| (equal.len().pow(3) - equal.len()) as f64)
        .sum();
    let lower = u.min(pairs - u);
    let p = if ties == 0.0 && a.len().min(b.len()) <= 8 {
        // The counts of each U are the coefficients of a Gaussian binomial.
        let (few, many) = (a.len().min(b.len()), a.len().max(b.len()));
        let mut ways = vec![0.0; few * many + 1];
        ways[0] = 1.0;
        for i in 1..=few {
            (many + i..ways.len())
                .rev()
                .for_each(|k| ways[k] -= ways[k - many - i]);
            (i..ways.len()).for_each(|k| ways[k] += ways[k - i]);
        }
        2.0 * ways[..=lower as usize].iter().sum::<f64>() / ways.iter().sum::<f64>()
    } else {
        let deviation = (pairs / 12.0 * (n + 1.0 - ties / (n * (n - 1.0)))).sqrt();
        libm::erfc((pairs / 2.0 - lower - 0.5) / deviation / std::f64::consts::SQRT_2)
    };
    RankTest {
        u,
        p: p.min(1.0),
        effect: u / pairs,
    }
}

/// Holm's correction, in the order given.
pub fn holm(p: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p.len()).collect();
    order.sort_by(|&a, &b| p[a].total_cmp(&p[b]));
    let (mut adjusted, mut floor) = (vec![0.0; p.len()], 0.0f64);
    for (rank, i) in order.into_iter().enumerate() {
        floor = floor.max((p.len() - rank) as f64 * p[i]).min(1.0);
        adjusted[i] = floor;
    }
    adjusted
}
