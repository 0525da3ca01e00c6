//! The hand-designed controllers, as program text for any robot.

use super::fit::{Fit, Side, number, sequence};

const LEFT: Side = 1.0;
const RIGHT: Side = -1.0;

fn flank(fit: &Fit, side: Side) -> String {
    fit.range(25.0 * side, 75.0 * side)
}

/// A value and a limit: the way is blocked if the first is no more than the second.
fn blocked(fit: &Fit) -> String {
    let (ahead, beside) = (
        fit.at(-20.0, 20.0, "ahead", 2.0),
        fit.at(25.0, 75.0, "beside", 0.8),
    );
    let flanks = format!(
        "(PROG2 (MIN {} {}) {})",
        flank(fit, LEFT),
        flank(fit, RIGHT),
        number(ahead - beside)
    );
    let ahead_range = fit.ahead();
    if fit.sidestep(LEFT).is_some() || !fit.sees_ahead() {
        format!("{ahead_range} {}", number(ahead))
    } else {
        format!("(MIN {ahead_range} {flanks}) {}", number(ahead))
    }
}

/// Goes forward. A robot that can sidestep does so first, away from a wall that it is grazing.
fn cruise(fit: &Fit) -> String {
    let (Some(left), Some(right)) = (fit.sidestep(LEFT), fit.sidestep(RIGHT)) else {
        return fit.forward();
    };
    let (near, on_left, on_right) = (
        number(fit.at(25.0, 75.0, "beside", 0.8)),
        flank(fit, LEFT),
        flank(fit, RIGHT),
    );
    sequence([
        fit.forward(),
        format!(
            "(IFLTE (MIN {on_left} {on_right}) {near} (IFLTE {on_left} {on_right} {right} {left}) 0)"
        ),
    ])
}

/// Turns the way that M0 chose while the path was clear, so that a corner cannot make it dither.
fn turn_away(fit: &Fit) -> String {
    format!("(IFLTE M0 0 {} {})", fit.turn(RIGHT), fit.turn(LEFT))
}

/// Runs `body`, but turns for a random time after a bump. Turning only until the way is clear would graze the wall.
fn rebounding(fit: &Fit, body: String) -> String {
    if !fit.uses_bumper() {
        return body;
    }
    let longest = number(fit.tuned("rebound", fit.steps_to_turn(240.0)));
    let turn = turn_away(fit);
    let rebound = sequence([
        "RESET2".into(),
        format!("(SET4 (MUL RAND {longest}))"),
        turn.clone(),
    ]);
    format!("(IFLTE T2 M4 {turn} (IFLTE BUMP 0 {body} {rebound}))")
}

pub fn bounce(fit: &Fit) -> String {
    let (turn, again) = (turn_away(fit), number(fit.tuned("again", 0.4)));
    let choose = format!("(SET0 (SUB {} {}))", flank(fit, LEFT), flank(fit, RIGHT));
    let away = format!("(PROGN2 {turn} (IFLTE RAND {again} {turn} 0))");
    rebounding(
        fit,
        format!(
            "(IFLTE {} {away} (PROGN2 {choose} {}))",
            blocked(fit),
            cruise(fit)
        ),
    )
}

/// A draw of RAND under the chance of turning is still uniform below it, so it also sets how long to turn for.
pub fn random_walk(fit: &Fit) -> String {
    let (turn, chance) = (turn_away(fit), fit.tuned("chance", 0.02).clamp(0.002, 0.5));
    let longest = fit.tuned("turn", fit.steps_to_turn(120.0)) / chance;
    let maybe_turn = format!(
        "(IFLTE RAND {} (PROGN2 RESET0 (SET1 (MUL RAND {}))) 0)",
        number(chance),
        number(longest)
    );
    let go = sequence(["(SET0 (SUB RAND 0.5))".into(), cruise(fit), maybe_turn]);
    rebounding(
        fit,
        format!("(IFLTE T0 M1 {turn} (IFLTE {} {turn} {go}))", blocked(fit)),
    )
}

/// Keeps a wall on one side. T0 counts the steps since it was there; after long without one, the robot goes straight
/// to find another.
fn follow(fit: &Fit, side: Side) -> String {
    let (from, to) = (25.0 * side, 75.0 * side);
    let (wall, close) = (flank(fit, side), fit.at(from, to, "close", 1.5));
    let far = close + fit.tuned("band", 1.5) * fit.scale;
    let (close, far) = (number(close), number(far.min(fit.farthest(from, to))));
    let (ahead, near) = (fit.ahead(), number(fit.at(-20.0, 20.0, "ahead", 2.0)));
    // From two turns on the spot for each veer, to five steps straight on for each.
    let width = (fit.tuned("sweep", 2.6).round() as usize).min(7);
    let turns = vec![fit.turn(side); 2usize.saturating_sub(width)];
    let round = sequence(
        [
            turns,
            vec![fit.veer(side)],
            vec![fit.forward(); width.saturating_sub(2)],
        ]
        .concat(),
    );
    let away = fit
        .sidestep(-side)
        .map_or(fit.veer(-side), |step| sequence([step, fit.turn(-side)]));
    let (patience, forward, turn) = (
        number(fit.tuned("patience", 2.0 * fit.steps_to_turn(360.0))),
        fit.forward(),
        fit.turn(-side),
    );
    format!(
        "(IFLTE {ahead} {near} (PROGN2 RESET0 {turn}) (IFLTE {wall} {far} (PROGN2 RESET0 (IFLTE {wall} {close} {away} {forward})) \
         (IFLTE T0 {patience} {round} {forward})))"
    )
}

pub fn wall_follower(fit: &Fit) -> String {
    follow(fit, RIGHT)
}

/// Stroll and avoid wander without collisions; align holds a straight or concave wall; correct rounds convex corners.
pub fn mataric(fit: &Fit) -> String {
    let (ahead, front, side, rear) = (
        fit.ahead(),
        flank(fit, RIGHT),
        fit.range(-70.0, -110.0),
        fit.range(-100.0, -140.0),
    );
    let (safe, brush) = (
        number(fit.at(-20.0, 20.0, "safe", 1.2)),
        number(fit.at(-25.0, -75.0, "brush", 0.4)),
    );
    let (edge, drift) = (
        number(fit.at(-70.0, -110.0, "edge", 2.0)),
        number(fit.at(-25.0, -75.0, "drift", 1.5)),
    );
    let (open, behind) = (
        number(fit.at(-25.0, -75.0, "open", 5.0)),
        number(fit.at(-100.0, -140.0, "corner", 3.0)),
    );
    let (forward, left, veer) = (fit.forward(), fit.turn(LEFT), fit.veer(RIGHT));
    format!(
        "layer avoid    when {ahead} <= {safe} or {front} <= {brush}  do {left}
         layer correct  when {side} <= {edge} and {front} > {open} or {side} > {edge} and {rear} <= {behind}  do {veer}
         layer align    when {side} <= {edge} and {front} > {drift} and {front} <= {open}  do {veer}
         layer stroll   when always                                   do {forward}"
    )
}

/// M1 is the preferred heading and M2 the error from it. M0 is 0 at first, 1 while heading that way, and 2 while
/// following a wall on the side that M3 says. Following for too long is taken as a loop: the side and heading change.
pub fn sgba(fit: &Fit) -> String {
    let (aligned, least) = (
        number(0.75 * fit.turn_size()),
        number(fit.tuned("least", fit.steps_to_go(10.0))),
    );
    let (free, circuit) = (
        number(fit.at(-20.0, 20.0, "free", 8.0)),
        number(fit.tuned("circuit", fit.steps_to_go(150.0))),
    );
    let error = "(SET2 (SUB HEADING M1)) (IFLTE M2 -180 (SET2 (PROG2 M2 360)) (IFLTE M2 180 0 (SET2 (SUB M2 360))))";
    let (ahead, left, right) = (fit.ahead(), fit.turn(LEFT), fit.turn(RIGHT));
    let head = format!(
        "(IFLTE M2 -{aligned} {left} (IFLTE {aligned} M2 {right} (IFLTE {} (PROGN2 (SET0 2) (PROGN2 RESET0 RESET1)) {})))",
        blocked(fit),
        cruise(fit)
    );
    let leave = format!(
        "(IFLTE T1 {least} 0 (IFLTE (MAX M2 (SUB 0 M2)) {aligned} (IFLTE {ahead} {free} 0 (SET0 1)) 0))"
    );
    let switch = format!(
        "(IFLTE T1 {circuit} 0 (PROGN2 (SET3 (SUB 1 M3)) (PROGN2 (SET0 1) (SET1 (SUB (MUL RAND 360) 180)))))"
    );
    let along = sequence([
        leave,
        switch,
        format!("(IFLTE M3 0 {} {})", follow(fit, RIGHT), follow(fit, LEFT)),
    ]);
    format!(
        "(PROGN2 (IFLTE M0 0 (PROGN2 (SET1 HEADING) (SET0 1)) 0) (PROGN2 (PROGN2 {error}) (IFLTE M0 1 {head} {along})))"
    )
}
