//! The baselines that use `DRIVE` and `STEER`. They are written as those in `designs` are.

use super::designs::if_blocked;
use super::fitted_robot::{FittedRobot, Sector};
use super::lisp::{
    NOTHING, RANDOM, Register, Timer, add, both, drive, if_above, if_at_most, multiply, number,
    random_up_to, sequence, subtract,
};
use evorover_sim::Side::{Left, Right};

/// Steers by a weighted sum: toward new ground and its last choice, and away from old haunts.
pub fn greedy(robot: &FittedRobot) -> String {
    let term = |factor, usual, terminal| multiply(number(robot.tuned(factor, usual)), terminal);
    let score = subtract("NEW", term("turn", 0.5, "TURN"));
    let score = add(score, term("keep", 0.2, "KEEP"));
    let score = subtract(score, term("visits", 0.15, "VISITSFAR"));
    format!("(STEER {score})")
}

/// The spiral's turn rate in degrees a second. It is 0 outside a spiral.
const CURL: Register = Register { index: 0 };
/// The steps that the latest turn on the spot lasts, and those for which a wall is followed.
const TURN_STEPS: Register = Register { index: 1 };
const FOLLOWING_STEPS: Register = Register { index: 2 };
/// Whether the robot has begun.
const HAS_BEGUN: Register = Register { index: 3 };
/// The steps since it was last blocked or began a spiral, and since it began to follow a wall.
const SINCE_EVENT: Timer = Timer { index: 0 };
const SINCE_FOLLOWING: Timer = Timer { index: 1 };

/// Spirals out until it is blocked. Then it makes straight runs at random angles, sometimes follows
/// a wall, and spirals again where a long run shows that there is room.
pub fn spiral(robot: &FittedRobot) -> String {
    let first_curl = number(robot.tuned("curl", 0.4 * robot.top_turn_rate()));
    let begin_spiral = both(CURL.set(first_curl), SINCE_EVENT.reset());
    let begin_once = if_above(HAS_BEGUN, 0, NOTHING, both(HAS_BEGUN.set(1), &begin_spiral));

    let long_run = number(robot.tuned("open", robot.steps_to_go(40.0)));
    let run = both(
        if_above(SINCE_EVENT, long_run, &begin_spiral, NOTHING),
        robot.forward(),
    );
    let go_on = if_at_most(SINCE_FOLLOWING, FOLLOWING_STEPS, hug_wall(robot), run);
    let go_on = if_above(CURL, 0, widen_spiral(robot), go_on);

    let turn = robot.turn(Left);
    let react = if_blocked(robot, &both(choose_turn(robot), &turn), &go_on);
    both(begin_once, if_at_most(SINCE_EVENT, TURN_STEPS, turn, react))
}

/// One step of an Archimedean spiral, whose turn rate falls in proportion to its own cube.
fn widen_spiral(robot: &FittedRobot) -> String {
    let pitch = robot.tuned_length("pitch", 1.8);
    let per_cube = pitch * robot.period() / (std::f64::consts::TAU * robot.top_speed());
    // Scaled so that thousandths are precise enough.
    let hundreds = multiply(CURL, 0.01);
    let cube = multiply(multiply(CURL, &hundreds), &hundreds);
    let hundred_degrees = 100f64.to_radians();
    let fall = multiply(cube, number(per_cube * hundred_degrees * hundred_degrees));
    both(
        drive(number(robot.top_speed()), CURL),
        CURL.set(subtract(CURL, fall)),
    )
}

/// Curves toward a wall on its right, and away from it when it is close.
fn hug_wall(robot: &FittedRobot) -> String {
    let sector = Sector::flank(Right);
    let close = number(robot.threshold(sector, "close", 0.4));
    let curve = robot.tuned("curve", 0.2 * robot.top_turn_rate());
    let turn_rate = if_at_most(
        robot.range(sector),
        close,
        number(curve / 2.0),
        number(-curve),
    );
    drive(number(robot.top_speed()), turn_rate)
}

/// Ends any spiral, and sets how long to turn: briefly along a wall, and otherwise at random.
fn choose_turn(robot: &FittedRobot) -> String {
    let chance = number(robot.tuned("follow", 0.1));
    let following_steps = number(robot.tuned("along", robot.steps_to_go(30.0)));
    let begin_following = both(
        SINCE_FOLLOWING.reset(),
        FOLLOWING_STEPS.set(following_steps),
    );
    let maybe_follow = if_at_most(RANDOM, chance, begin_following, NOTHING);

    let nudge = TURN_STEPS.set(number(robot.tuned("nudge", robot.steps_to_turn(20.0))));
    let rebound = TURN_STEPS.set(random_up_to(
        robot.tuned("rebound", robot.steps_to_turn(180.0)),
    ));
    let is_following =
        |then, otherwise| if_at_most(SINCE_FOLLOWING, FOLLOWING_STEPS, then, otherwise);
    sequence([
        CURL.set(0),
        SINCE_EVENT.reset(),
        is_following(NOTHING.into(), maybe_follow),
        is_following(nudge, rebound),
    ])
}
