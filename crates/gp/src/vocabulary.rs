//! The names that one robot's programs can use.

use crate::arithmetic::Arithmetic;
use crate::op::{ONE, Op, REGISTERS, TIMERS, Value, decimal, to_value};
use std::collections::HashMap;

/// Something the robot tells its program each step.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub name: String,
    /// For people: "range 90° left".
    pub meaning: String,
    /// Printed after constants that it is compared with. May be empty.
    pub unit: String,
    /// The least and greatest value it can take.
    pub bounds: (Value, Value),
}

/// A terminal that moves the robot. Several may share a motion, as Koza's `MF` and `MF0` do.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub name: String,
    pub meaning: String,
    /// Its place in the robot's list of motions.
    pub motion: u16,
    /// How many steps it is held for; at least 1.
    pub steps: u32,
    /// The input that it returns, read after it. `None` returns 0.
    pub returns: Option<u16>,
}

/// A robot's inputs, actions and named constants, beside the primitives that every robot has. Names are unique and
/// upper case.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    inputs: Vec<Input>,
    actions: Vec<Action>,
    constants: Vec<(String, Value)>,
    by_name: HashMap<String, Op>,
}

/// Words of the two notations that are not primitives.
const KEYWORDS: [&str; 10] = [
    "TEAM", "ROBOT", "STATE", "LAYER", "WHEN", "DO", "THEN", "AND", "OR", "ALWAYS",
];

impl Vocabulary {
    /// Fails with the name and the cause if one is taken or could not be read back.
    pub fn new(
        inputs: Vec<Input>,
        actions: Vec<Action>,
        constants: Vec<(String, Value)>,
    ) -> Result<Self, (String, String)> {
        let mut vocabulary = Self {
            inputs,
            actions,
            constants,
            by_name: HashMap::new(),
        };
        let ops = (Arithmetic::ALL.iter().copied().map(Op::Arithmetic))
            .chain([Op::IfLte, Op::Sequence, Op::Last, Op::Random])
            .chain((0..REGISTERS).flat_map(|i| [Op::Register(i), Op::Set(i)]))
            .chain((0..TIMERS).flat_map(|i| [Op::Timer(i), Op::Reset(i)]))
            .chain((0..vocabulary.inputs.len() as u16).map(Op::Input))
            .chain((0..vocabulary.actions.len() as u16).map(Op::Action))
            .chain((0..vocabulary.constants.len() as u16).map(Op::Named));
        for op in ops {
            let name = vocabulary.name(op).to_uppercase();
            if name.is_empty() || name.parse::<f64>().is_ok() || name.contains(is_separator) {
                let cause = format!(
                    "`{name}` cannot be a name: it must be one word, not a number, without ( ) < > , or ;"
                );
                return Err((name, cause));
            }
            if KEYWORDS.contains(&name.as_str())
                || vocabulary.by_name.insert(name.clone(), op).is_some()
            {
                let cause =
                    format!("the name `{name}` is given twice, or is one of the language's own");
                return Err((name, cause));
            }
        }
        Ok(vocabulary)
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The value of a constant, named or not.
    pub fn constant(&self, op: Op) -> Option<Value> {
        match op {
            Op::Constant(value) => Some(value),
            Op::Named(i) => Some(self.constants[usize::from(i)].1),
            _ => None,
        }
    }

    /// The least and greatest value that a terminal can return.
    pub fn bounds(&self, op: Op) -> (Value, Value) {
        match op {
            Op::Input(i) => self.inputs[usize::from(i)].bounds,
            Op::Action(i) => self.actions[usize::from(i)]
                .returns
                .map_or((0, 0), |i| self.bounds(Op::Input(i))),
            Op::Reset(_) => (0, 0),
            Op::Timer(_) => (0, Value::MAX),
            Op::Last => (
                0,
                self.actions
                    .iter()
                    .map(|a| Value::from(a.motion) + 1)
                    .max()
                    .unwrap_or(0)
                    * ONE,
            ),
            Op::Random => (0, ONE - 1),
            _ => self
                .constant(op)
                .map_or((Value::MIN, Value::MAX), |value| (value, value)),
        }
    }

    /// What a terminal stands for, in words.
    pub fn meaning(&self, op: Op) -> Option<String> {
        match op {
            Op::Input(i) => Some(self.inputs[usize::from(i)].meaning.clone()),
            Op::Action(i) => Some(self.actions[usize::from(i)].meaning.clone()),
            Op::Named(i) => Some(decimal(self.constants[usize::from(i)].1)),
            Op::Timer(_) => Some("steps since reset".into()),
            Op::Random => Some("random, 0 to 1".into()),
            Op::Last => {
                let mut motions: Vec<&Action> = self.actions.iter().collect();
                motions.sort_by_key(|action| action.motion);
                motions.dedup_by_key(|action| action.motion);
                let numbered: Vec<String> = motions
                    .iter()
                    .map(|action| format!("{} {}", action.motion + 1, action.name))
                    .collect();
                Some(format!("latest action ({})", numbered.join(", ")))
            }
            _ => None,
        }
    }

    pub fn name(&self, op: Op) -> String {
        match op {
            Op::Constant(value) => decimal(value),
            Op::Named(i) => self.constants[usize::from(i)].0.clone(),
            Op::Input(i) => self.inputs[usize::from(i)].name.clone(),
            Op::Action(i) => self.actions[usize::from(i)].name.clone(),
            Op::Register(i) => format!("M{i}"),
            Op::Set(i) => format!("SET{i}"),
            Op::Timer(i) => format!("T{i}"),
            Op::Reset(i) => format!("RESET{i}"),
            Op::Last => "LAST".into(),
            Op::Random => "RAND".into(),
            Op::IfLte => "IFLTE".into(),
            Op::Sequence => "PROGN2".into(),
            Op::Arithmetic(op) => op.spelling().name.into(),
        }
    }

    /// The primitive or number that `word` spells, in any letter case. The error suggests the nearest name.
    pub fn lookup(&self, word: &str) -> Result<Op, String> {
        if let Some(&op) = self
            .by_name
            .get(word)
            .or_else(|| self.by_name.get(&word.to_uppercase()))
        {
            return Ok(op);
        }
        if let Ok(number) = word.parse::<f64>() {
            let range = "constants are finite and lie within ±2147483.647";
            return to_value(number)
                .map(Op::Constant)
                .ok_or_else(|| format!("`{word}` is out of range: {range}"));
        }
        let word: String = word.chars().take(40).collect();
        let upper = word.to_uppercase();
        // Of names as near, one with the same ends is likelier: `S02` and not `M2`, for `S2`.
        let ends = |name: &str| (name.chars().next(), name.chars().last());
        let nearness = |name: &String| {
            (
                strsim::damerau_levenshtein(name, &upper),
                ends(name) != ends(&upper),
            )
        };
        let nearest = self.by_name.keys().map(|name| (nearness(name), name)).min();
        let functions: Vec<&str> = Arithmetic::ALL
            .iter()
            .map(|op| op.spelling().name)
            .collect();
        let inputs: Vec<&str> = self
            .inputs
            .iter()
            .map(|input| input.name.as_str())
            .collect();
        let actions: Vec<&str> = self
            .actions
            .iter()
            .map(|action| action.name.as_str())
            .collect();
        let hint = nearest
            .filter(|n| n.0.0 == 1)
            .map_or(String::new(), |n| format!(" (did you mean `{}`?)", n.1));
        Err(format!(
            "this robot has no `{word}`{hint}; its inputs are {}, its actions are {}, and the functions are IFLTE PROGN2 {}",
            inputs.join(" "),
            actions.join(" "),
            functions.join(" ")
        ))
    }
}

pub(crate) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '(' | ')' | ',' | ';' | '<' | '>' | '\u{feff}')
}
