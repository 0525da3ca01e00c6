//! Decides how much work goes into the ending of a run.
//!
//! It is a fixed share of the search's own work, and never depends on the clock. So a run of N
//! generations ends the same way, whether a count or a time limit stopped it there.

use crate::config::Search;
use crate::experiment::{Experiment, Origin};
use crate::policy::baselines;

/// The shares of the search's episodes that go to each heat, to the test, and to pruning.
const HEAT_SHARE: f64 = 0.04;
const TEST_SHARE: f64 = 0.025;
const PRUNING_SHARE: f64 = 0.03;

/// Generating a world costs about as much as this many episodes on it.
const EPISODES_PER_GENERATED_WORLD: usize = 5;

/// A stage of the ending, in which some programs all run the same cases.
#[derive(Clone, Copy)]
pub struct Stage {
    pub programs: usize,
    /// The episodes of each program on each source.
    pub episodes: usize,
}

impl Stage {
    /// A stage that takes about `total` episodes on each source. Each program gets at least 2, and
    /// otherwise at most `max_episodes`.
    fn sharing(total: f64, programs: usize, max_episodes: usize) -> Self {
        let episodes = (total as usize / programs).clamp(2, max_episodes.max(2));
        Self { programs, episodes }
    }
}

/// The work of a search, and of each stage of the ending that it can afford.
pub struct Budget {
    /// The whole episodes that the search has run on each source, validation included.
    pub search_episodes: f64,
    /// The cases that the search has built on each source.
    pub search_worlds: f64,
    /// The two heats that choose among the generations' champions.
    pub heats: [Stage; 2],
    /// The episodes for pruning, over all sources.
    pub pruning_episodes: usize,
    /// The test of the champion beside the baselines.
    pub test: Stage,
    /// The expected time of the ending, as a share of the search's.
    pub ending_share: f64,
    /// The seconds for the report and the last checkpoint.
    pub overhead_seconds: f64,
}

impl Budget {
    /// The budget of a run that ends after this many generations.
    pub fn after(experiment: &Experiment, generations: usize) -> Self {
        let search = &experiment.settings.search;
        let race_episodes = episodes_per_race(search) * generations as f64;
        let worlds_per_race: usize = search.rounds.iter().map(|round| round.episodes).sum();
        let race_worlds = worlds_per_race * generations;

        let shortlist = (generations / 2).clamp(1, 40);
        let heats = [shortlist, shortlist.div_ceil(4)].map(|programs| {
            Stage::sharing(HEAT_SHARE * race_episodes, programs, 50 * search.validation)
        });
        let tested = 1 + baselines::usual(experiment).len();
        let test = Stage::sharing(TEST_SHARE * race_episodes, tested, 100);
        let pruning = ((PRUNING_SHARE * race_episodes) as usize).min(500 * search.validation);

        // Costs are in whole episodes on each source. Pruning tends to end half way.
        let world_cost = world_cost(experiment);
        let stage_cost = |stage: Stage| (stage.programs + world_cost) * stage.episodes;
        let ending_cost =
            stage_cost(heats[0]) + stage_cost(heats[1]) + stage_cost(test) + pruning / 2;
        let search_cost = race_episodes + (world_cost * race_worlds) as f64;
        let ending_share = ending_cost as f64 / search_cost.max(1.0);

        // A search without validation has no heats, pruning or test.
        let has_ending = search.validation > 0;
        Self {
            search_episodes: race_episodes + (search.validation * generations) as f64,
            search_worlds: (race_worlds + search.validation) as f64,
            heats,
            pruning_episodes: pruning * experiment.sources.len(),
            test,
            ending_share: if has_ending { ending_share } else { 0.0 },
            overhead_seconds: if has_ending { 0.3 } else { 0.05 },
        }
    }
}

/// The whole episodes that one generation's race runs on each source.
fn episodes_per_race(search: &Search) -> f64 {
    let mut runners = search.population as f64;
    let mut episodes = 0.0;
    for round in &search.rounds {
        runners = (runners * round.keep).ceil();
        episodes += runners * round.episodes as f64 * round.length;
    }
    episodes
}

/// The cost of building one case, in episodes. A map is laid out once, and then costs nothing.
fn world_cost(experiment: &Experiment) -> usize {
    let generates_worlds = experiment
        .sources
        .iter()
        .any(|source| matches!(source.origin, Origin::Kind(_)));
    if generates_worlds {
        EPISODES_PER_GENERATED_WORLD
    } else {
        0
    }
}
