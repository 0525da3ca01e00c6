//! Mirror mutation, which makes the same change on the robot's left and on its right.
//!
//! A change to one side alone has half the effect, which noise then hides, and it upsets a program
//! that was balanced.
//!
//! The mutation picks one of the parent's actions and a random *guard*: a test, and an alternative
//! to the action. Every occurrence of the action is put under the guard, and every occurrence of
//! its mirror image, or *twin*, under the guard's mirror image. What the new code looks like
//! depends on which parts have a side. With `TL` and `TR` as twins, and `LEFT` and `RIGHT` too:
//!
//! ```text
//! 1. The action has a side:
//!    TL  ->  (IFLTE LEFT 1 MF TL)
//!    TR  ->  (IFLTE RIGHT 1 MF TR)
//!
//! 2. The action has none but the test has, so the action gets both guards:
//!    MF  ->  (IFLTE LEFT 1 TR (IFLTE RIGHT 1 TL MF))
//!
//! 3. Neither has one, so a pair of twin sensors chooses the side of the alternative:
//!    MF  ->  (IFLTE FRONT 1 (IFLTE LEFT RIGHT TR TL) MF)
//! ```

use super::Primitives;
use crate::tree::{Op, Program};
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

/// The mutated parent, or `None` if it has no action or the primitives cannot make a guard.
pub(super) fn mirror(
    parent: &Program,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let actions = parent.root().ops().filter(|op| matches!(op, Op::Action(_)));
    let action = actions.choose(rng)?;
    let twin_action = primitives.twin(action);
    let original = Program::leaf(action);

    let guard = Guard::random(&original, primitives, rng)?;
    let twin_guard = guard.reflect(primitives);

    // These are the three cases in the module's comment.
    let replacement = if twin_action != action {
        guard.around(&original)
    } else if twin_guard.test != guard.test {
        guard.around(&twin_guard.around(&original))
    } else {
        let alternative = on_either_side(&guard.alternative, primitives, rng)?;
        let two_sided_guard = Guard {
            alternative,
            ..guard
        };
        two_sided_guard.around(&original)
    };
    let twin_replacement = primitives.reflect(&replacement);

    // An action is a leaf, so a whole tree can take its place in the prefix order.
    let mut ops = Vec::new();
    for op in parent.root().ops() {
        if op == action {
            ops.extend(replacement.root().ops());
        } else if op == twin_action {
            ops.extend(twin_replacement.root().ops());
        } else {
            ops.push(op);
        }
    }
    Some(Program::from_prefix(&ops))
}

/// A test that chooses between some original behaviour and an alternative.
struct Guard {
    /// The two terminals that are compared.
    test: [Op; 2],
    alternative: Program,
    /// Whether the original is the branch for when the test holds, or the other branch.
    keeps_original_if_true: bool,
}

impl Guard {
    /// A random guard. Its alternative is one effect, two, or `original` and then one.
    fn random(original: &Program, primitives: &Primitives, rng: &mut impl Rng) -> Option<Self> {
        let effect = primitives.effect(rng)?;
        let alternative = match rng.random_range(0..4) {
            0 => {
                let second_effect = primitives.effect(rng)?;
                Program::call(Op::Sequence, &[effect.root(), second_effect.root()])
            }
            1 => Program::call(Op::Sequence, &[original.root(), effect.root()]),
            _ => effect,
        };

        let test = primitives.test(rng)?;
        let keeps_original_if_true = rng.random_bool(0.5);
        Some(Self {
            test,
            alternative,
            keeps_original_if_true,
        })
    }

    /// The same guard with left and right exchanged.
    fn reflect(&self, primitives: &Primitives) -> Self {
        Self {
            test: self.test.map(|op| primitives.twin(op)),
            alternative: primitives.reflect(&self.alternative),
            keeps_original_if_true: self.keeps_original_if_true,
        }
    }

    /// The `IFLTE` that chooses between `original` and the alternative.
    fn around(&self, original: &Program) -> Program {
        if self.keeps_original_if_true {
            choice(self.test, original, &self.alternative)
        } else {
            choice(self.test, &self.alternative, original)
        }
    }
}

/// A tree that compares a random sensor with its twin, to choose between `behaviour` and its mirror
/// image. It is `None` if no measure has a side.
fn on_either_side(
    behaviour: &Program,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let measures = primitives.measures.iter().map(|&(measure, _)| measure);
    let sensor = measures
        .filter(|&measure| primitives.twin(measure) != measure)
        .choose(rng)?;

    let test = [sensor, primitives.twin(sensor)];
    Some(choice(test, behaviour, &primitives.reflect(behaviour)))
}

fn choice(test: [Op; 2], then: &Program, otherwise: &Program) -> Program {
    let [a, b] = test.map(Program::leaf);
    let args = [a.root(), b.root(), then.root(), otherwise.root()];
    Program::call(Op::IfLte, &args)
}
