//! The names that one robot's programs can use, and what they stand for.

use super::{Arithmetic, ONE, Op, REGISTERS, TIMERS, Value, decimal, to_value, value_after};
use std::collections::HashMap;

/// Words of the S-expression and layers notations that no primitive may have as its name.
const KEYWORDS: [&str; 10] = [
    "TEAM", "ROBOT", "STATE", "LAYER", "WHEN", "DO", "THEN", "AND", "OR", "ALWAYS",
];

/// Primitives whose names a robot may take for its own inputs, actions and constants.
const YIELDING: [Op; 3] = [Op::Drive, Op::Steer, Op::Arithmetic(Arithmetic::Sum)];

/// The most characters of an unknown word that an error quotes.
const MAX_QUOTED_CHARS: usize = 40;

/// A value that the robot gives its program at each step.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Its name in programs.
    pub name: String,
    /// A description for people, such as "range 90° left".
    pub meaning: String,
    /// The unit that is printed after constants that it is compared with. It may be empty.
    pub unit: String,
    /// The least and greatest value that it can take.
    pub bounds: (Value, Value),
}

/// A terminal that moves the robot. Several may share a motion, as Koza's `MF` and `MF0` do.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// Its name in programs.
    pub name: String,
    /// A description for people.
    pub meaning: String,
    /// An index into the robot's list of motions.
    pub motion: u16,
    /// How many steps the motion is held for; at least 1.
    pub steps: u32,
    /// The input whose reading after the motion is the action's value. With `None`, that is 0.
    pub returns: Option<u16>,
}

#[derive(Clone, Debug)]
struct NamedConstant {
    name: String,
    value: Value,
}

/// A robot's inputs, actions and named constants, with the primitives that every robot has.
///
/// Names are unique, whatever their letter case.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    inputs: Vec<Input>,
    actions: Vec<Action>,
    constants: Vec<NamedConstant>,
    /// What a `STEER`'s score can read about a direction.
    directions: Vec<Input>,
    /// Every primitive but the numbers, by its name in upper case.
    by_name: HashMap<String, Op>,
}

impl Vocabulary {
    /// Makes the vocabulary. `constants` are names with their values.
    ///
    /// If a name is taken, or could not be parsed back, the error is that name and the cause.
    pub fn new(
        inputs: Vec<Input>,
        actions: Vec<Action>,
        constants: Vec<(String, Value)>,
    ) -> Result<Self, (String, String)> {
        let constants = constants
            .into_iter()
            .map(|(name, value)| NamedConstant { name, value })
            .collect();
        let mut vocabulary = Self {
            inputs,
            actions,
            constants,
            directions: Vec::new(),
            by_name: HashMap::new(),
        };

        for op in vocabulary.named_ops() {
            let name = vocabulary.name(op).to_uppercase();
            if let Err(cause) = vocabulary.check_new_name(&name) {
                return Err((name, cause));
            }
            vocabulary.by_name.insert(name, op);
        }
        vocabulary.add_unless_taken([Op::Drive, Op::Arithmetic(Arithmetic::Sum)]);
        Ok(vocabulary)
    }

    /// The same vocabulary with `STEER`, whose scores can read `directions`.
    ///
    /// A name that the robot uses already keeps its meaning.
    pub fn with_steering(mut self, directions: Vec<Input>) -> Self {
        let terminals = (0..directions.len() as u8).map(Op::Direction);
        self.directions = directions;
        self.add_unless_taken(terminals.chain([Op::Steer]));
        self
    }

    fn add_unless_taken(&mut self, ops: impl IntoIterator<Item = Op>) {
        for op in ops {
            let name = self.name(op);
            self.by_name.entry(name).or_insert(op);
        }
    }

    /// Whether programs can name this primitive.
    pub fn has(&self, op: Op) -> bool {
        self.by_name.get(&self.name(op)) == Some(&op)
    }

    /// The direction terminals, in the order that [`Op::Direction`] indexes them.
    pub fn directions(&self) -> &[Input] {
        &self.directions
    }

    /// The unit of an input or a direction terminal. It is empty for anything else.
    pub(crate) fn unit(&self, op: Op) -> &str {
        match op {
            Op::Input(index) => &self.input(index).unit,
            Op::Direction(index) => &self.directions[usize::from(index)].unit,
            _ => "",
        }
    }

    /// Every primitive but the numbers: the language's own, and then the robot's.
    fn named_ops(&self) -> impl Iterator<Item = Op> + use<> {
        let functions = Arithmetic::ALL.iter().copied().map(Op::Arithmetic);
        functions
            .filter(|op| !YIELDING.contains(op))
            .chain([Op::IfLte, Op::Sequence, Op::Last, Op::Random])
            .chain((0..REGISTERS).flat_map(|index| [Op::Register(index), Op::Set(index)]))
            .chain((0..TIMERS).flat_map(|index| [Op::Timer(index), Op::Reset(index)]))
            .chain((0..self.inputs.len() as u16).map(Op::Input))
            .chain((0..self.actions.len() as u16).map(Op::Action))
            .chain((0..self.constants.len() as u16).map(Op::Named))
    }

    fn check_new_name(&self, name: &str) -> Result<(), String> {
        let is_one_word = !name.is_empty() && !name.contains(is_separator);
        let is_number = name.parse::<f64>().is_ok();
        if !is_one_word || is_number {
            return Err(format!(
                "`{name}` cannot be a name: it must be one word, not a number, \
                 without ( ) < > , or ;"
            ));
        }

        if KEYWORDS.contains(&name) || self.by_name.contains_key(name) {
            return Err(format!(
                "the name `{name}` is given twice, or is one of the language's own"
            ));
        }
        Ok(())
    }

    /// The inputs, in the order that [`Op::Input`] indexes them.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The actions, in the order that [`Op::Action`] indexes them.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    pub(crate) fn input(&self, index: u16) -> &Input {
        &self.inputs[usize::from(index)]
    }

    pub(crate) fn action(&self, index: u16) -> &Action {
        &self.actions[usize::from(index)]
    }

    /// The value of a number or a named constant. It is `None` for any other primitive.
    pub fn constant(&self, op: Op) -> Option<Value> {
        match op {
            Op::Constant(value) => Some(value),
            Op::Named(index) => Some(self.constants[usize::from(index)].value),
            _ => None,
        }
    }

    /// The least and greatest value that a terminal can return.
    pub fn bounds(&self, op: Op) -> (Value, Value) {
        match value_after(op, self) {
            Op::Input(index) => self.input(index).bounds,
            Op::Direction(index) => self.directions[usize::from(index)].bounds,
            Op::Timer(_) => (0, Value::MAX),
            Op::Last => (0, self.motion_count() * ONE),
            Op::Random => (0, ONE - 1),
            other => match self.constant(other) {
                Some(value) => (value, value),
                None => (Value::MIN, Value::MAX),
            },
        }
    }

    fn motion_count(&self) -> Value {
        let last = self.actions.iter().map(|action| action.motion).max();
        last.map_or(0, |motion| Value::from(motion) + 1)
    }

    /// What a terminal stands for, in words, if its name needs explaining.
    pub fn meaning(&self, op: Op) -> Option<String> {
        match op {
            Op::Input(index) => Some(self.input(index).meaning.clone()),
            Op::Action(index) => Some(self.action(index).meaning.clone()),
            Op::Direction(index) => Some(self.directions[usize::from(index)].meaning.clone()),
            Op::Named(_) => self.constant(op).map(decimal),
            Op::Timer(_) => Some("steps since reset".into()),
            Op::Random => Some("random, 0 to 1".into()),
            Op::Last => Some(format!("latest action ({})", self.numbered_motions())),
            _ => None,
        }
    }

    /// Each value of `LAST` with the first action that gives it, such as "1 MF, 2 TL".
    fn numbered_motions(&self) -> String {
        let mut actions: Vec<&Action> = self.actions.iter().collect();
        actions.sort_by_key(|action| action.motion);
        actions.dedup_by_key(|action| action.motion);

        let numbered: Vec<String> = actions
            .iter()
            .map(|action| format!("{} {}", action.motion + 1, action.name))
            .collect();
        numbered.join(", ")
    }

    /// How a primitive is written in a program.
    pub fn name(&self, op: Op) -> String {
        match op {
            Op::Constant(value) => decimal(value),
            Op::Named(index) => self.constants[usize::from(index)].name.clone(),
            Op::Input(index) => self.input(index).name.clone(),
            Op::Action(index) => self.action(index).name.clone(),
            Op::Register(register) => format!("M{register}"),
            Op::Set(register) => format!("SET{register}"),
            Op::Timer(timer) => format!("T{timer}"),
            Op::Reset(timer) => format!("RESET{timer}"),
            Op::Direction(index) => self.directions[usize::from(index)].name.clone(),
            Op::Drive => "DRIVE".into(),
            Op::Steer => "STEER".into(),
            Op::Last => "LAST".into(),
            Op::Random => "RAND".into(),
            Op::IfLte => "IFLTE".into(),
            Op::Sequence => "PROGN2".into(),
            Op::Arithmetic(function) => function.spelling().name.into(),
        }
    }

    /// The primitive or number that `word` spells, in any letter case.
    ///
    /// The error lists the robot's names, and suggests one if `word` looks like a slip for it.
    pub fn lookup(&self, word: &str) -> Result<Op, String> {
        // Most programs are in upper case already, and the first try does not allocate.
        let named = self
            .by_name
            .get(word)
            .or_else(|| self.by_name.get(&word.to_uppercase()));
        if let Some(&op) = named {
            return Ok(op);
        }

        let Ok(number) = word.parse::<f64>() else {
            return Err(self.unknown_word_message(word));
        };
        to_value(number).map(Op::Constant).ok_or_else(|| {
            format!("`{word}` is out of range: constants are finite and lie within ±2147483.647")
        })
    }

    fn unknown_word_message(&self, word: &str) -> String {
        let word: String = word.chars().take(MAX_QUOTED_CHARS).collect();
        let hint = match self.name_one_edit_from(&word.to_uppercase()) {
            Some(name) => format!(" (did you mean `{name}`?)"),
            None => String::new(),
        };

        let inputs = spaced(self.inputs.iter().map(|input| input.name.as_str()));
        let actions = spaced(self.actions.iter().map(|action| action.name.as_str()));
        let functions = spaced(Arithmetic::ALL.iter().map(|op| op.spelling().name));
        let steering = if self.directions.is_empty() {
            String::new()
        } else {
            let terminals = spaced(self.directions.iter().map(|input| input.name.as_str()));
            format!(" STEER, whose score can read {terminals}")
        };
        format!(
            "this robot has no `{word}`{hint}; its inputs are {inputs}, \
             its actions are {actions}, and the functions are IFLTE PROGN2 {functions} \
             DRIVE{steering}"
        )
    }

    /// The name nearest to `word`, if they are one edit apart.
    fn name_one_edit_from(&self, word: &str) -> Option<&str> {
        let distance = |name: &str| strsim::damerau_levenshtein(name, word);
        // Of equally near names, one with the same ends is likelier: `S2` means `S02`, not `M2`.
        let ends_differ = |name: &str| {
            name.chars().next() != word.chars().next() || name.chars().last() != word.chars().last()
        };

        let names = self.by_name.keys().map(String::as_str);
        let nearest = names.min_by_key(|&name| (distance(name), ends_differ(name), name))?;
        (distance(nearest) == 1).then_some(nearest)
    }
}

fn spaced<'a>(names: impl Iterator<Item = &'a str>) -> String {
    names.collect::<Vec<_>>().join(" ")
}

/// Whether a character ends a word in a program's text, and so cannot be part of a name.
pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, '(' | ')' | ',' | ';' | '<' | '>' | '\u{feff}')
}
