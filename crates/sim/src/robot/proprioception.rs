//! Proprioceptive inputs: what a robot knows of itself, as opposed to what its ranges tell it.
//!
//! To add one, write a [`Proprioceptor`] and list it in [`PROPRIOCEPTIVE_INPUTS`]. Programs,
//! searches and exports all work from that table.

use super::model::InputGroup;

/// What a proprioceptor can measure in one step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OwnState {
    /// Whether the latest move was blocked.
    pub bumped: bool,
    /// Whether that pressed the left half of the bumper, and the right.
    pub bumped_left: bool,
    pub bumped_right: bool,
    /// Whether the guard stopped the latest command.
    pub is_held: bool,
    /// The heading by odometry, in thousandths of a degree, above -180° and up to 180°.
    pub heading: i32,
    /// The robot's place in its team, from 0.
    pub team_index: usize,
}

/// One robot's sensor for one input, in one episode. It may keep state between steps.
pub trait Proprioceptor: Send + Sync {
    /// The input's value in thousandths. It is called once in every step.
    fn read(&mut self, state: &OwnState) -> i32;
}

impl<F: FnMut(&OwnState) -> i32 + Send + Sync> Proprioceptor for F {
    fn read(&mut self, state: &OwnState) -> i32 {
        self(state)
    }
}

/// Describes one input.
#[derive(Clone, Copy, Debug)]
pub struct ProprioceptiveInput {
    /// What programs call it.
    pub name: &'static str,
    /// For people who read a program.
    pub meaning: &'static str,
    pub unit: &'static str,
    /// The entry of `robot.inputs` that offers it to a search, if there is one.
    pub group: Option<InputGroup>,
    /// The least and greatest value that it can read.
    pub bounds: (i32, i32),
    /// The least and greatest threshold that is worth trying, given the size of the team.
    pub thresholds: fn(i32) -> (i32, i32),
    /// What the code round an export must write into the state's field of this name.
    pub to_supply: &'static str,
    /// Whether its value depends on earlier steps. If so, no episode that reads it ends early.
    pub has_memory: bool,
    /// Makes the sensor for one robot, at the start of an episode.
    pub new_sensor: fn() -> Box<dyn Proprioceptor>,
}

/// The inputs that every robot has.
pub const PROPRIOCEPTIVE_INPUTS: &[ProprioceptiveInput] =
    &[BUMP, HEADING, ID, BUMP_LEFT, BUMP_RIGHT, HELD];

const BUMP: ProprioceptiveInput = ProprioceptiveInput {
    name: "BUMP",
    meaning: "last move was blocked",
    unit: "",
    group: Some(InputGroup::Bump),
    bounds: (0, 1000),
    thresholds: |_| (0, 0),
    to_supply: "1000 if its latest move was blocked, else 0",
    has_memory: false,
    new_sensor: || Box::new(|state: &OwnState| 1000 * i32::from(state.bumped)),
};

const HEADING: ProprioceptiveInput = ProprioceptiveInput {
    name: "HEADING",
    meaning: "heading by odometry",
    unit: "°",
    group: Some(InputGroup::Heading),
    bounds: (-180_000, 180_000),
    thresholds: |_| (-180_000, 180_000),
    to_supply: "its heading by odometry, in thousandths of a degree from -180000 to 180000",
    has_memory: false,
    new_sensor: || Box::new(|state: &OwnState| state.heading),
};

const ID: ProprioceptiveInput = ProprioceptiveInput {
    name: "ID",
    meaning: "place in the team",
    unit: "",
    group: None,
    bounds: (0, i32::MAX),
    thresholds: |team_size| (0, 1000 * (team_size - 1)),
    to_supply: "its place in the team: 0, 1000, 2000 and so on",
    has_memory: false,
    new_sensor: || Box::new(|state: &OwnState| 1000 * state.team_index as i32),
};

const BUMP_LEFT: ProprioceptiveInput = ProprioceptiveInput {
    name: "BUMP_LEFT",
    meaning: "left half of the bumper is pressed",
    group: Some(InputGroup::BumpSides),
    to_supply: "1000 if the left half of its bumper is pressed, else 0",
    new_sensor: || Box::new(|state: &OwnState| 1000 * i32::from(state.bumped_left)),
    ..BUMP
};

const BUMP_RIGHT: ProprioceptiveInput = ProprioceptiveInput {
    name: "BUMP_RIGHT",
    meaning: "right half of the bumper is pressed",
    to_supply: "1000 if the right half of its bumper is pressed, else 0",
    new_sensor: || Box::new(|state: &OwnState| 1000 * i32::from(state.bumped_right)),
    ..BUMP_LEFT
};

const HELD: ProprioceptiveInput = ProprioceptiveInput {
    name: "HELD",
    meaning: "the guard stopped the last move",
    group: Some(InputGroup::Guard),
    to_supply: "1000 if the guard stopped its latest command, else 0",
    new_sensor: || Box::new(|state: &OwnState| 1000 * i32::from(state.is_held)),
    ..BUMP
};
