//! The baseline controllers, written as program text for any robot.
//!
//! Each function returns an expression. A robot runs its whole program over and over, so anything
//! that lasts longer than one pass is kept in a register or a timer.
//!
//! The quoted names, such as `"ahead"`, are the factors that tuning sets. Lengths are in the
//! robot's own scale, which is about its radius.

use super::fitted_robot::{FittedRobot, Sector};
use super::lisp::{
    NOTHING, RANDOM, Register, Timer, abs, add, both, if_above, if_at_most, min, number,
    random_up_to, sequence, subtract,
};
use evorover_sim::Side::{self, Left, Right};

// Going forward, and noticing obstacles.

/// The least range on the diagonal to one side.
fn flank(robot: &FittedRobot, side: Side) -> String {
    robot.range(Sector::flank(side))
}

/// The range at which a wall ahead is too near.
fn too_near_ahead(robot: &FittedRobot) -> f64 {
    robot.threshold(Sector::AHEAD, "ahead", 2.0)
}

/// The range at which a wall on either flank is too near.
fn too_near_beside(robot: &FittedRobot) -> f64 {
    robot.threshold(Sector::flank(Left), "beside", 0.8)
}

/// Does `when_blocked` if a wall is in the way, and `when_clear` if not.
///
/// A wall on a flank is in the way too, unless the robot can step away from it.
pub fn if_blocked(robot: &FittedRobot, when_blocked: &str, when_clear: &str) -> String {
    let limit_ahead = too_near_ahead(robot);
    let limit_beside = too_near_beside(robot);

    let mut clearance = robot.range_ahead();
    let heeds_flanks = robot.sidestep(Left).is_none() && robot.sees_ahead();
    if heeds_flanks {
        // The offset lets one comparison stand for both limits.
        let nearer_flank = min(flank(robot, Left), flank(robot, Right));
        let offset = number(limit_ahead - limit_beside);
        clearance = min(clearance, add(nearer_flank, offset));
    }
    if_at_most(clearance, number(limit_ahead), when_blocked, when_clear)
}

/// Goes forward. A robot that can sidestep then steps away from any wall that it is grazing.
fn cruise(robot: &FittedRobot) -> String {
    let [Some(step_left), Some(step_right)] = [Left, Right].map(|side| robot.sidestep(side)) else {
        return robot.forward();
    };
    let on_left = flank(robot, Left);
    let on_right = flank(robot, Right);
    let grazing = number(too_near_beside(robot));

    let step_away = if_at_most(&on_left, &on_right, step_right, step_left);
    let keep_clear = if_at_most(min(&on_left, &on_right), grazing, step_away, NOTHING);
    both(robot.forward(), keep_clear)
}

// The wanderers: bounce and random walk.

/// The way to turn at the next obstacle: left if it is above 0, and otherwise right. It is chosen
/// while the way is clear, so that a corner cannot make the robot dither.
const TURN_SIDE: Register = Register { index: 0 };

/// Turns the way that [`TURN_SIDE`] says.
fn turn_away(robot: &FittedRobot) -> String {
    if_above(TURN_SIDE, 0, robot.turn(Left), robot.turn(Right))
}

/// Does `behaviour`, but turns for a random time after a bump. A robot that turned only until the
/// way was clear would go on to graze the wall.
fn with_rebound(robot: &FittedRobot, behaviour: String) -> String {
    const SINCE_BUMP: Timer = Timer { index: 2 };
    const REBOUND_STEPS: Register = Register { index: 4 };

    let Some(bump) = robot.bump() else {
        return behaviour;
    };
    let longest_rebound = robot.tuned("rebound", robot.steps_to_turn(240.0));
    let turn = turn_away(robot);

    let start_rebound = sequence([
        SINCE_BUMP.reset(),
        REBOUND_STEPS.set(random_up_to(longest_rebound)),
        turn.clone(),
    ]);
    let carry_on = if_above(bump, 0, start_rebound, behaviour);
    if_at_most(SINCE_BUMP, REBOUND_STEPS, turn, carry_on)
}

/// Goes straight until it is blocked, and then turns toward the more open side.
pub fn bounce(robot: &FittedRobot) -> String {
    let turn = turn_away(robot);
    let chance_of_second_turn = number(robot.tuned("again", 0.4));
    let maybe_turn_again = if_at_most(RANDOM, chance_of_second_turn, &turn, NOTHING);
    let bounce_off = both(&turn, maybe_turn_again);

    let choose_open_side = TURN_SIDE.set(subtract(flank(robot, Left), flank(robot, Right)));
    let go_on = both(choose_open_side, cruise(robot));

    with_rebound(robot, if_blocked(robot, &bounce_off, &go_on))
}

/// Goes straight, turns to a random side when it is blocked, and now and then turns unprompted.
pub fn random_walk(robot: &FittedRobot) -> String {
    const SINCE_TURN_BEGAN: Timer = Timer { index: 0 };
    const TURN_STEPS: Register = Register { index: 1 };

    let chance_of_turn = robot.tuned("chance", 0.02).clamp(0.002, 0.5);
    let longest_turn = robot.tuned("turn", robot.steps_to_turn(120.0));

    // A draw that is under the chance is still uniform below it, so it also sets the turn's length.
    let random_steps = random_up_to(longest_turn / chance_of_turn);
    let start_turn = both(SINCE_TURN_BEGAN.reset(), TURN_STEPS.set(random_steps));
    let maybe_start_turn = if_at_most(RANDOM, number(chance_of_turn), start_turn, NOTHING);

    let choose_random_side = TURN_SIDE.set(subtract(RANDOM, 0.5));
    let go_on = sequence([choose_random_side, cruise(robot), maybe_start_turn]);

    let turn = turn_away(robot);
    let walk = if_blocked(robot, &turn, &go_on);
    with_rebound(robot, if_at_most(SINCE_TURN_BEGAN, TURN_STEPS, turn, walk))
}

// Wall following.

/// The steps since a wall follower last sensed a wall.
const SINCE_WALL: Timer = Timer { index: 0 };

/// Keeps a wall on its right.
pub fn wall_follower(robot: &FittedRobot) -> String {
    follow_wall(robot, Right)
}

/// Keeps a wall on one side, within a band of distances.
///
/// When the wall ends, the robot curves round to find it again. If that takes too long, it goes
/// straight to find another.
fn follow_wall(robot: &FittedRobot, side: Side) -> String {
    let sector = Sector::flank(side);
    let wall = robot.range(sector);
    let too_close = robot.threshold(sector, "close", 1.5);
    let band = robot.tuned_length("band", 1.5);
    let too_far = (too_close + band).min(robot.farthest_reading(sector));
    let patience = robot.tuned("patience", 2.0 * robot.steps_to_turn(360.0));

    let away = side.opposite();
    let edge_away = match robot.sidestep(away) {
        Some(sidestep) => both(sidestep, robot.turn(away)),
        None => robot.veer(away),
    };
    let keep_distance = if_at_most(&wall, number(too_close), edge_away, robot.forward());
    let curve = curve_toward(robot, side);

    let at_wall_ahead = both(SINCE_WALL.reset(), robot.turn(away));
    let beside_wall = both(SINCE_WALL.reset(), keep_distance);
    let without_wall = if_at_most(SINCE_WALL, number(patience), curve, robot.forward());

    let go_on = if_at_most(&wall, number(too_far), beside_wall, without_wall);
    let blocked = number(too_near_ahead(robot));
    if_at_most(robot.range_ahead(), blocked, at_wall_ahead, go_on)
}

/// One stretch of a curve to one side. The tightest has two turns on the spot before its veer, and
/// the widest has five moves straight on after it.
fn curve_toward(robot: &FittedRobot, side: Side) -> String {
    const PLAIN_VEER: usize = 2;
    const WIDEST: usize = 7;

    let width = (robot.tuned("sweep", 2.6).round() as usize).min(WIDEST);
    let turns = vec![robot.turn(side); PLAIN_VEER.saturating_sub(width)];
    let straights = vec![robot.forward(); width.saturating_sub(PLAIN_VEER)];
    sequence(turns.into_iter().chain([robot.veer(side)]).chain(straights))
}

/// Follows a wall on its right with subsumption layers, of which the first that applies fires.
///
/// `stroll` and `avoid` wander without collisions, `align` holds a straight or concave wall, and
/// `correct` rounds convex corners.
pub fn mataric(robot: &FittedRobot) -> String {
    const FRONT: Sector = Sector::flank(Right);
    const SIDE: Sector = Sector::between(-70.0, -110.0);
    const REAR: Sector = Sector::between(-100.0, -140.0);

    let ahead = robot.range_ahead();
    let front = robot.range(FRONT);
    let side = robot.range(SIDE);
    let rear = robot.range(REAR);

    let threshold = |sector, name, scales| number(robot.threshold(sector, name, scales));
    let safe = threshold(Sector::AHEAD, "safe", 1.2);
    let brush = threshold(FRONT, "brush", 0.4);
    let drift = threshold(FRONT, "drift", 1.5);
    let open = threshold(FRONT, "open", 5.0);
    let edge = threshold(SIDE, "edge", 2.0);
    let corner = threshold(REAR, "corner", 3.0);

    let is_in_danger = format!("{ahead} <= {safe} or {front} <= {brush}");
    let wall_is_ending = format!("{side} <= {edge} and {front} > {open}");
    let is_past_corner = format!("{side} > {edge} and {rear} <= {corner}");
    let is_drifting_off = format!("{side} <= {edge} and {front} > {drift} and {front} <= {open}");

    let turn_from_wall = robot.turn(Left);
    let veer_to_wall = robot.veer(Right);
    let forward = robot.forward();

    // Run folders keep this text, so its spacing is part of their format.
    format!(
        "layer avoid    when {is_in_danger}  do {turn_from_wall}
         layer correct  when {wall_is_ending} or {is_past_corner}  do {veer_to_wall}
         layer align    when {is_drifting_off}  do {veer_to_wall}
         layer stroll   when always                                   do {forward}"
    )
}

// The swarm gradient bug algorithm (SGBA).

/// Which of the three states below the robot is in.
const STATE: Register = Register { index: 0 };
const STARTING: u8 = 0;
const ON_HEADING: u8 = 1;
const FOLLOWING_WALL: u8 = 2;

/// The heading that the robot holds whenever it can, in degrees.
const PREFERRED_HEADING: Register = Register { index: 1 };
/// The degrees by which the robot faces to the left of its preferred heading.
const HEADING_ERROR: Register = Register { index: 2 };
/// The side on which to keep a wall: 0 for the right, and 1 for the left.
const WALL_SIDE: Register = Register { index: 3 };
/// The steps since the robot began to follow a wall.
const FOLLOWING_STEPS: Timer = Timer { index: 1 };

/// Holds the heading that it started with, and follows walls while that way is blocked.
pub fn sgba(robot: &FittedRobot) -> String {
    let start = both(PREFERRED_HEADING.set("HEADING"), STATE.set(ON_HEADING));
    let start_once = if_at_most(STATE, STARTING, start, NOTHING);
    let act = if_at_most(
        STATE,
        ON_HEADING,
        hold_heading(robot),
        go_round_obstacle(robot),
    );
    both(start_once, both(update_heading_error(), act))
}

/// Sets [`HEADING_ERROR`], wrapped to between -180° and 180°.
fn update_heading_error() -> String {
    let measure = HEADING_ERROR.set(subtract("HEADING", PREFERRED_HEADING));
    let add_a_turn = HEADING_ERROR.set(add(HEADING_ERROR, 360));
    let take_off_a_turn = HEADING_ERROR.set(subtract(HEADING_ERROR, 360));

    let wrap_if_high = if_above(HEADING_ERROR, 180, take_off_a_turn, NOTHING);
    let wrap = if_at_most(HEADING_ERROR, -180, add_a_turn, wrap_if_high);
    both(measure, wrap)
}

/// The heading error that is too small for a turn to mend.
fn heading_tolerance(robot: &FittedRobot) -> String {
    number(0.75 * robot.turn_degrees())
}

/// Turns to the preferred heading and goes that way, until a wall blocks it.
fn hold_heading(robot: &FittedRobot) -> String {
    let reset_timers = both(SINCE_WALL.reset(), FOLLOWING_STEPS.reset());
    let start_following = both(STATE.set(FOLLOWING_WALL), reset_timers);
    let advance = if_blocked(robot, &start_following, &cruise(robot));

    let tolerance = heading_tolerance(robot);
    let unless_too_far_left = if_at_most(&tolerance, HEADING_ERROR, robot.turn(Right), advance);
    if_at_most(
        HEADING_ERROR,
        format!("-{tolerance}"),
        robot.turn(Left),
        unless_too_far_left,
    )
}

/// Follows a wall until the preferred heading is free again.
///
/// Following for too long is taken to be a loop. The robot then changes sides, and picks a new
/// heading at random.
fn go_round_obstacle(robot: &FittedRobot) -> String {
    let least_steps = number(robot.tuned("least", robot.steps_to_go(10.0)));
    let loop_steps = number(robot.tuned("circuit", robot.steps_to_go(150.0)));
    let free_range = number(robot.threshold(Sector::AHEAD, "free", 8.0));

    let leave_wall = STATE.set(ON_HEADING);
    let leave_if_free = if_above(robot.range_ahead(), free_range, &leave_wall, NOTHING);
    let leave_if_aligned = if_at_most(
        abs(HEADING_ERROR),
        heading_tolerance(robot),
        leave_if_free,
        NOTHING,
    );
    let maybe_leave = if_above(FOLLOWING_STEPS, least_steps, leave_if_aligned, NOTHING);

    let change_sides = WALL_SIDE.set(subtract(1, WALL_SIDE));
    let pick_new_heading = PREFERRED_HEADING.set(subtract(random_up_to(360.0), 180));
    let break_loop = both(change_sides, both(&leave_wall, pick_new_heading));
    let maybe_break_loop = if_above(FOLLOWING_STEPS, loop_steps, break_loop, NOTHING);

    let follow = if_at_most(
        WALL_SIDE,
        0,
        follow_wall(robot, Right),
        follow_wall(robot, Left),
    );
    sequence([maybe_leave, maybe_break_loop, follow])
}
