//! Mutation that treats left and right alike. A change to one side alone has half the effect, which noise then hides,
//! and upsets a balanced program.

use crate::generate::{Primitives, either_way};
use crate::op::Op;
use crate::program::Program;
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

impl Primitives {
    fn twin(&self, op: Op) -> Op {
        self.twins
            .iter()
            .find(|pair| pair.0 == op)
            .map_or(op, |pair| pair.1)
    }

    fn reflected(&self, program: &Program) -> Program {
        Program::from_prefix(
            &program
                .root()
                .ops()
                .map(|op| self.twin(op))
                .collect::<Vec<_>>(),
        )
    }
}

/// Puts an action under a new test wherever it occurs, and does the mirror image on the other side.
pub(crate) fn mirror(
    parent: &Program,
    primitives: &Primitives,
    rng: &mut impl Rng,
) -> Option<Program> {
    let old = parent
        .root()
        .ops()
        .filter(|op| matches!(op, Op::Action(_)))
        .choose(rng)?;
    let (kept, first) = (Program::leaf(old), primitives.effect(rng)?);
    let other = match rng.random_range(0..4) {
        0 => Program::call(
            Op::Sequence,
            &[first.root(), primitives.effect(rng)?.root()],
        ),
        1 => Program::call(Op::Sequence, &[kept.root(), first.root()]),
        _ => first,
    };
    let ([a, b], order) = (
        primitives.test(rng)?.map(Program::leaf),
        either_way(0, 1, rng),
    );
    let guarded = |[a, b, other]: [&Program; 3], kept: &Program| {
        let [then, otherwise] = order.map(|i| [kept.root(), other.root()][i]);
        Program::call(Op::IfLte, &[a.root(), b.root(), then, otherwise])
    };
    let [twin_a, twin_b, twin_other] = [&a, &b, &other].map(|part| primitives.reflected(part));
    let new = if primitives.twin(old) != old {
        guarded([&a, &b, &other], &kept)
    } else if (&twin_a, &twin_b) != (&a, &b) {
        // An action that has no side gets both tests.
        guarded(
            [&a, &b, &other],
            &guarded([&twin_a, &twin_b, &twin_other], &kept),
        )
    } else {
        // Under a test that has no side either, two sensors choose one.
        let sided = primitives
            .measures
            .iter()
            .map(|measure| measure.0)
            .filter(|&op| primitives.twin(op) != op);
        let [this, that] = sided
            .choose(rng)
            .map(|op| [op, primitives.twin(op)])?
            .map(Program::leaf);
        let either = Program::call(
            Op::IfLte,
            &[this.root(), that.root(), other.root(), twin_other.root()],
        );
        guarded([&a, &b, &either], &kept)
    };
    let grafts = [
        (old, &new),
        (primitives.twin(old), &primitives.reflected(&new)),
    ];
    let grafted = |op| {
        grafts
            .iter()
            .find(|graft| graft.0 == op)
            .map_or(vec![op], |graft| graft.1.root().ops().collect())
    };
    Some(Program::from_prefix(
        &parent.root().ops().flat_map(grafted).collect::<Vec<_>>(),
    ))
}
