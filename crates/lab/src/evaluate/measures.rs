//! The metrics of one episode.

use crate::config::Search;
use crate::experiment::Case;
use evorover_sim::{Outcome, Task};
use serde::{Deserialize, Serialize};

/// The metrics that a search may judge an episode by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// The share of the task's targets that were reached.
    pub score: f64,
    /// The score averaged over the episode's steps, which rewards speed.
    pub mean_score: f64,
    /// The step at which the score last rose.
    pub last_gain: u32,
    /// The steps that the episode was allowed.
    pub steps: u32,
    /// The moves that something was in the way of.
    pub collisions: u64,
    /// The robots that a collision stopped for good.
    pub crashes: u64,
    /// The share of robots that crashed, plus the share of steps that were blocked.
    pub collision_rate: f64,
    /// The mean change of speed and of turn rate in a step, each as a share of the robot's top rate.
    pub jerk: f64,
    /// The steps that were simulated, summed over the robots.
    pub robot_steps: u64,
}

/// Reads one of an episode's measures as a number.
type ReadMeasure = fn(&Measures) -> f64;

impl Measures {
    /// The measures that a custom fitness is given, each with the name that Python has for it.
    pub const COLUMNS: [(&str, ReadMeasure); 6] = [
        ("scores", |episode| episode.score),
        ("mean_scores", |episode| episode.mean_score),
        ("last_gain", |episode| episode.last_gain.into()),
        ("collisions", |episode| episode.collisions as f64),
        ("crashes", |episode| episode.crashes as f64),
        ("robot_steps", |episode| episode.robot_steps as f64),
    ];

    /// Measures an episode that was allowed `steps` steps.
    pub fn new(outcome: &Outcome, steps: u32) -> Self {
        let robots = outcome.last_poses.len();
        let crashed_share = outcome.halted as f64 / robots as f64;

        // Collisions are counted in the steps that were skipped too.
        let all_robot_steps = outcome.robot_steps + u64::from(outcome.skipped_steps);
        let blocked_share = outcome.collisions as f64 / all_robot_steps.max(1) as f64;

        Self {
            score: outcome.score(),
            mean_score: outcome.mean_score(steps),
            last_gain: outcome.last_gain(),
            steps,
            collisions: outcome.collisions,
            crashes: outcome.halted as u64,
            collision_rate: crashed_share + blocked_share,
            jerk: outcome.jerk / outcome.robot_steps.max(1) as f64,
            robot_steps: outcome.robot_steps,
        }
    }

    /// The episode's fitness under the search's weights, before any cost on the program's size.
    pub fn fitness(&self, search: &Search) -> f64 {
        // A perfect score earns the whole bonus at the first step, and half of it at the last.
        let share_of_bonus = if self.score == 1.0 {
            1.0 - 0.5 * f64::from(self.last_gain) / f64::from(self.steps)
        } else {
            0.0
        };
        (1.0 - search.speed_weight) * self.score
            + search.speed_weight * self.mean_score
            + search.finish_bonus * share_of_bonus
            - search.collision_cost * self.collision_rate
            - search.jerk_cost * self.jerk
    }
}

/// One episode as `eval` reports it: its [`Measures`], and some figures that no search needs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EpisodeResult {
    /// The name of the episode's source.
    pub world: String,
    /// See [`Measures::score`].
    pub score: f64,
    /// See [`Measures::last_gain`].
    pub last_gain: u32,
    /// See [`Measures::collisions`].
    pub collisions: u64,
    /// See [`Measures::crashes`].
    pub crashes: u64,
    /// The step at which the score reached 0.9.
    pub time_to_90: Option<u32>,
    /// For sweeping: the fewest steps in which the team could possibly have done that.
    pub least_time_to_90: Option<u32>,
    /// For mapping: the score over only those samples that a robot could see at all.
    pub visible_score: Option<f64>,
    /// For teams: the share of the score that each robot was first to.
    pub shares: Option<Vec<f64>>,
    /// For teams: the share of the visited ground that more than one robot visited.
    pub overlap: Option<f64>,
    /// The steps until the episode ended, which may be fewer than it was allowed.
    pub steps: u32,
    #[serde(skip)]
    pub measures: Measures,
}

impl EpisodeResult {
    pub(super) fn new(world: &str, task: &Task, case: &Case, outcome: &Outcome) -> Self {
        let measures = Measures::new(outcome, case.steps);
        let is_team = case.starts.len() > 1;
        Self {
            world: world.into(),
            score: measures.score,
            last_gain: measures.last_gain,
            collisions: measures.collisions,
            crashes: measures.crashes,
            time_to_90: outcome.time_to(0.9),
            least_time_to_90: least_time_to_90(task, case),
            visible_score: visible_score(case, outcome),
            shares: is_team.then(|| outcome.shares()),
            overlap: outcome.overlap,
            steps: outcome.steps,
            measures,
        }
    }
}

fn least_time_to_90(task: &Task, case: &Case) -> Option<u32> {
    let &Task::Sweep { radius } = task else {
        return None;
    };
    let steps = 0.9 * case.instance.least_sweeping_steps(radius) / case.starts.len() as f64;
    Some(steps.round() as u32)
}

fn visible_score(case: &Case, outcome: &Outcome) -> Option<f64> {
    let is_visible = case.instance.targets.visible(&case.instance.world)?;
    let visible = is_visible.iter().filter(|&&visible| visible).count();
    let mapped = outcome
        .gains
        .iter()
        .filter(|gain| is_visible[gain.target as usize])
        .count();
    Some(mapped as f64 / visible.max(1) as f64)
}
