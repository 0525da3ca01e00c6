//! Evaluates a `STEER`'s score for all the directions at once.

use super::ScoreStep;
use crate::tree::Value;

/// How many directions a `STEER` scores.
pub const DIRECTIONS: usize = 16;

/// A value for each direction.
pub(super) type Scores = [Value; DIRECTIONS];

/// Runs `steps` on `stack`, which must be at least as long as they are.
#[inline(always)]
pub(super) fn evaluate<'a>(
    steps: &[ScoreStep],
    values: &[Value],
    terminals: &[Scores],
    stack: &'a mut [Scores],
) -> &'a Scores {
    let mut height = 0;
    for &step in steps {
        match step {
            ScoreStep::Direction(terminal) => {
                stack[height] = terminals[usize::from(terminal)];
                height += 1;
            }
            ScoreStep::Slot(slot) => {
                stack[height] = [values[usize::from(slot)]; DIRECTIONS];
                height += 1;
            }
            ScoreStep::Apply(function) => {
                height -= 1;
                let seconds = stack[height];
                function.apply_each(&mut stack[height - 1], seconds);
            }
            ScoreStep::Choose => {
                height -= 3;
                let [a, b, then, otherwise] =
                    *stack[height - 1..].first_chunk().expect("it has four");
                stack[height - 1] =
                    std::array::from_fn(|i| if a[i] <= b[i] { then[i] } else { otherwise[i] });
            }
        }
    }
    &stack[0]
}
