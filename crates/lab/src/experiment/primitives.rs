//! Builds the primitive set: the functions and terminals that a search makes programs from.

use crate::config::{InvalidSetting, Settings};
use evorover_gp::{
    Arithmetic, ONE, Op, Primitives, Span, Terminal, Value, Vocabulary, thousandths,
};
use evorover_sim::onboard::DIRECTION_TERMINALS;
use evorover_sim::{InputGroup, InputKind, ProprioceptiveInput, Robot};

/// The default of `search.functions`. A name that is repeated is drawn more often.
const DEFAULT_FUNCTIONS: [&str; 5] = ["IFLTE", "IFLTE", "IFLTE", "PROGN2", "PROG2"];

/// The default of `search.terminals`.
const DEFAULT_TERMINALS: [&str; 14] = [
    "ranges",
    "SS",
    "evidence",
    "bump",
    "bump-sides",
    "guard",
    "heading",
    "actions",
    "actions",
    "constants",
    "LAST",
    "RAND",
    "T0",
    "RESET0",
];

/// How many entries of the terminal set `constants` stands for.
const CONSTANT_WEIGHT: usize = 4;

/// A word in `search.terminals` that stands for several terminals.
#[derive(Clone, Copy)]
pub enum TerminalGroup {
    /// The robot's inputs of one kind. There are none unless `robot.inputs` lists that kind.
    Inputs(InputGroup),
    Actions,
    /// Koza's ephemeral random constants.
    Constants,
}

impl TerminalGroup {
    /// The group with this name, which must be in lower case.
    pub fn named(word: &str) -> Option<Self> {
        match word {
            "ranges" => Some(Self::Inputs(InputGroup::Ranges)),
            "evidence" => Some(Self::Inputs(InputGroup::Evidence)),
            "bump" => Some(Self::Inputs(InputGroup::Bump)),
            "bump-sides" => Some(Self::Inputs(InputGroup::BumpSides)),
            "guard" => Some(Self::Inputs(InputGroup::Guard)),
            "heading" => Some(Self::Inputs(InputGroup::Heading)),
            "actions" => Some(Self::Actions),
            "constants" => Some(Self::Constants),
            _ => None,
        }
    }
}

/// The primitives that `search.functions` and `search.terminals` name.
///
/// The default terminals include `own_inputs`, which a caller has added to the robot. Unless the
/// user typed the functions, `STEER` and `DRIVE` are left out for a robot that lacks them.
pub fn for_search(
    settings: &Settings,
    has_typed_functions: bool,
    own_inputs: &[ProprioceptiveInput],
    robot: &Robot,
    vocabulary: &Vocabulary,
) -> Result<Primitives, InvalidSetting> {
    let search = &settings.search;
    let mut builder = Builder {
        settings,
        robot,
        vocabulary,
        primitives: Primitives::default(),
    };
    for word in listed_or(&search.functions, &DEFAULT_FUNCTIONS) {
        let is_lacking = |op| vocabulary.name(op) == word && !vocabulary.has(op);
        if has_typed_functions || ![Op::Steer, Op::Drive].into_iter().any(is_lacking) {
            builder.add_function(word)?;
        }
    }
    for word in listed_or(&search.terminals, &DEFAULT_TERMINALS) {
        builder.add_terminals(word)?;
    }
    if search.terminals.is_none() {
        for input in own_inputs {
            builder.add_terminals(input.name)?;
        }
    }
    builder.add_continuous_actions();
    builder.add_phases();
    builder.add_mirror_pairs();

    let primitives = builder.primitives;
    let must_name_one = |key| Err(InvalidSetting::new(key, "must name at least one"));
    if primitives.functions.is_empty() {
        return must_name_one("search.functions");
    }
    if primitives.terminals.is_empty() {
        return must_name_one("search.terminals");
    }
    Ok(primitives)
}

fn listed_or<'a>(listed: &'a Option<Vec<String>>, default: &[&'a str]) -> Vec<&'a str> {
    match listed {
        Some(words) => words.iter().map(String::as_str).collect(),
        None => default.to_vec(),
    }
}

struct Builder<'a> {
    settings: &'a Settings,
    robot: &'a Robot,
    vocabulary: &'a Vocabulary,
    primitives: Primitives,
}

impl Builder<'_> {
    fn add_function(&mut self, word: &str) -> Result<(), InvalidSetting> {
        let function = self.look_up(word, "functions", |op| op.arity() > 0)?;
        self.primitives.functions.push(function);
        Ok(())
    }

    /// Adds one terminal, or a whole group of them.
    fn add_terminals(&mut self, word: &str) -> Result<(), InvalidSetting> {
        // Letter case matters only where a word could be either: `BUMP` is an input of every
        // robot, and `bump` is a group that may be empty.
        let group = if self.vocabulary.lookup(word).is_ok() {
            TerminalGroup::named(word)
        } else {
            TerminalGroup::named(&word.to_lowercase())
        };

        match group {
            Some(TerminalGroup::Inputs(group)) => {
                let is_offered = self.robot.model.inputs.contains(&group);
                for (index, kind) in self.robot.inputs.iter().enumerate() {
                    if is_offered && group_of(kind, self.robot) == Some(group) {
                        self.add_terminal(Op::Input(index as u16));
                    }
                }
            }
            Some(TerminalGroup::Actions) => {
                for index in 0..self.robot.model.actions.len() {
                    self.add_terminal(Op::Action(index as u16));
                }
            }
            Some(TerminalGroup::Constants) => {
                let constant = Terminal::Constant(self.distance_thresholds());
                self.primitives
                    .terminals
                    .extend([constant; CONSTANT_WEIGHT]);
            }
            None => self.add_terminal(self.look_up(word, "terminals", |op| op.arity() == 0)?),
        }
        Ok(())
    }

    /// Gives `STEER` and `DRIVE` what their arguments are made from.
    fn add_continuous_actions(&mut self) {
        let config = &self.robot.onboard;
        let top_turn = config.top_turn.saturating_mul(100);
        self.primitives.velocities = Some([Span(0, config.top_speed), Span(-top_turn, top_turn)]);

        let has_add = self.vocabulary.has(Op::Arithmetic(Arithmetic::Sum));
        self.primitives.sum = has_add.then_some(Arithmetic::Sum);
        if self.primitives.directions.is_empty() {
            for row in 0..self.vocabulary.directions().len() as u8 {
                if self.vocabulary.has(Op::Direction(row)) {
                    self.add_terminal(Op::Direction(row));
                }
            }
        }
    }

    fn add_terminal(&mut self, op: Op) {
        if let Op::Direction(row) = op {
            let thresholds = match DIRECTION_TERMINALS[usize::from(row)].bounds {
                Some((_, high)) => Span(high / 20, high),
                None => self.distance_thresholds(),
            };
            return self.primitives.directions.push((op, thresholds));
        }
        self.primitives.terminals.push(Terminal::Fixed(op));
        if let Some(thresholds) = self.thresholds(op) {
            self.primitives.measures.push((op, thresholds));
        }
    }

    /// Looks up a word of `search.{list}`, which holds only the operations that `belongs` accepts.
    fn look_up(
        &self,
        word: &str,
        list: &str,
        belongs: fn(Op) -> bool,
    ) -> Result<Op, InvalidSetting> {
        let cause = match self.vocabulary.lookup(word) {
            Ok(op) if belongs(op) => return Ok(op),
            Ok(_) => format!("cannot hold `{word}`, which is not one of the {list}"),
            Err(cause) => format!("is wrong: {cause}"),
        };
        Err(InvalidSetting::new(format!("search.{list}"), cause))
    }

    /// Adds the terminals that can choose between two whole behaviours, because they stay on one
    /// side of a threshold for long: a robot's number in its team, and the time.
    fn add_phases(&mut self) {
        let mut candidates = Vec::new();
        if self.settings.team.size > 1
            && let Ok(robot_number) = self.vocabulary.lookup("ID")
        {
            candidates.push(robot_number);
        }
        candidates.push(Op::Timer(1));

        for op in candidates {
            if let Some(thresholds) = self.thresholds(op) {
                self.primitives.phases.push((op, thresholds));
            }
        }
    }

    /// Pairs each terminal with its mirror image, if that is in the set too.
    fn add_mirror_pairs(&mut self) {
        let mut ops = Vec::new();
        for terminal in &self.primitives.terminals {
            if let Terminal::Fixed(op) = terminal {
                ops.push(*op);
            }
        }

        for &op in &ops {
            let is_mirror = |&&other: &&Op| other != op && are_mirror_images(op, other, self.robot);
            if let Some(&mirror) = ops.iter().find(is_mirror) {
                self.primitives.twins.push((op, mirror));
            }
        }
    }

    /// The range of thresholds that are worth comparing a terminal with, if it measures anything.
    fn thresholds(&self, op: Op) -> Option<Span> {
        Some(match op {
            Op::Input(index) => match self.robot.inputs[usize::from(index)] {
                InputKind::Range { .. } | InputKind::Minimum { .. } => self.distance_thresholds(),
                InputKind::Evidence { .. } => Span(3 * ONE, 1000 * ONE),
                InputKind::Proprioceptive(index) => {
                    let (low, high) = (self.robot.proprioception[index].thresholds)(
                        self.settings.team.size as Value,
                    );
                    Span(low, high)
                }
            },
            Op::Register(_) => self.distance_thresholds(),
            Op::Timer(0) => Span(2 * ONE, 1000 * ONE),
            // The default terminals reset only the first timer, so the others tell the time.
            Op::Timer(_) => {
                let steps = self.settings.usual_steps().clamp(10, 2_000_000) as Value;
                Span(steps / 5 * ONE, steps * ONE)
            }
            Op::Last => Span(ONE, self.robot.model.actions.len() as Value * ONE),
            Op::Random => Span(2, 700),
            _ => return None,
        })
    }

    /// The distances that matter to this robot: from touching a wall to many body lengths away.
    fn distance_thresholds(&self) -> Span {
        let model = &self.robot.model;
        let pace = f64::from(self.robot.pace());
        let reach = model.reach();

        // A sensor that is set in from the rim reads this much when the body touches a wall.
        let deepest_inset = model
            .sensors
            .iter()
            .map(|sensor| model.radius - libm::hypot(sensor.offset[0], sensor.offset[1]))
            .fold(pace / 2.0, f64::max);
        let nearest = deepest_inset.min(reach / 4.0);
        let farthest = reach.min(40.0 * model.radius.max(2.0 * pace));
        Span(thousandths(nearest).max(1), thousandths(farthest).max(2))
    }
}

/// The group of `robot.inputs` that an input belongs to, if any.
fn group_of(kind: &InputKind, robot: &Robot) -> Option<InputGroup> {
    match *kind {
        InputKind::Range { .. } => Some(InputGroup::Ranges),
        InputKind::Evidence { .. } => Some(InputGroup::Evidence),
        InputKind::Proprioceptive(index) => robot.proprioception[index].group,
        InputKind::Minimum { .. } => None,
    }
}

/// Whether swapping left and right turns one terminal into the other.
fn are_mirror_images(a: Op, b: Op, robot: &Robot) -> bool {
    match (a, b) {
        (Op::Action(a), Op::Action(b)) => {
            let actions = &robot.model.actions;
            match [a, b].map(|index| actions.get(usize::from(index))) {
                [Some(a), Some(b)] => {
                    a.forward == b.forward && a.left == -b.left && a.turn == -b.turn
                }
                _ => false,
            }
        }
        (Op::Input(a), Op::Input(b)) => {
            use InputKind::{Evidence, Range};
            let sensors = &robot.model.sensors;
            match [a, b].map(|index| &robot.inputs[usize::from(index)]) {
                [&Range { sensor: a }, &Range { sensor: b }]
                | [&Evidence { sensor: a }, &Evidence { sensor: b }] => {
                    (sensors[a].angle + sensors[b].angle) % 360.0 == 0.0
                }
                _ => false,
            }
        }
        _ => false,
    }
}
