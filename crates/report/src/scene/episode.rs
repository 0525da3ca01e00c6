//! Draws a recorded episode as it stood after some step.

use super::{Scene, squares};
use crate::colour::{INK, MISSED, REACHED, WALL, series_colour};
use evorover_lab::Trace;
use evorover_sim::{Pose, Targets, Vec2};

/// Draws the targets, walls, trails and robots over a scene of the floor.
pub fn draw(scene: &mut Scene, trace: &Trace, step: u32) {
    let world = &trace.case.instance.world;
    let targets = &trace.case.instance.targets;
    let reached = reached_by(trace, step);
    let positions = |is_reached: bool| {
        std::iter::zip(targets.positions(), &reached)
            .filter(move |&(_, &state)| state == is_reached)
            .map(|(&position, _)| position)
    };

    match targets {
        Targets::Tiles(_) => {
            // A little under full size, so that a gap shows between tiles.
            let side = 0.94 * targets.size();
            scene.fill(squares::separate(positions(false), side), MISSED);
            scene.fill(squares::separate(positions(true), side), REACHED);
        }
        Targets::Other(_) => scene.fill(squares::merged(positions(true), targets.size()), REACHED),
        // These lie on the walls, so they are drawn after them.
        Targets::Samples(_) => {}
    }

    let is_mapping = matches!(targets, Targets::Samples(_));
    scene.draw_walls(world, if is_mapping { WALL } else { INK });
    draw_trails(scene, trace, step);
    if is_mapping {
        draw_dots(scene, positions(true), targets.size());
    }
    draw_robots(scene, trace, step);
}

/// For each target, whether it had been reached after `step` steps.
fn reached_by(trace: &Trace, step: u32) -> Vec<bool> {
    let mut reached = vec![false; trace.case.instance.targets.positions().len()];
    let gains = &trace.outcome.gains;
    for gain in gains.iter().take_while(|gain| gain.step <= step) {
        reached[gain.target as usize] = true;
    }
    reached
}

/// One robot's recorded poses, from its start to `step`.
fn poses_until(trace: &Trace, robot: usize, step: u32) -> &[Pose] {
    let poses = &trace.poses[robot];
    if step >= trace.outcome.steps {
        return poses;
    }
    let count = (step / trace.every) as usize + 1;
    &poses[..count.min(poses.len())]
}

/// Whether there are so many robots that, drawn in full, they would hide everything else.
fn is_crowd(trace: &Trace) -> bool {
    trace.poses.len() > 20
}

fn draw_trails(scene: &mut Scene, trace: &Trace, step: u32) {
    let trail_count = if is_crowd(trace) {
        3
    } else {
        trace.poses.len()
    };
    for robot in 0..trail_count {
        let is_long = trace.poses[robot].len() as u32 * trace.every > 1500;
        let width = if is_long { 0.7 } else { 1.6 };
        let trail = poses_until(trace, robot, step).iter().map(|pose| pose.at);
        scene.stroke(vec![trail.collect()], series_colour(robot), width);
    }
}

fn draw_dots(scene: &mut Scene, centres: impl Iterator<Item = Vec2>, size: f32) {
    // A stroke a tenth of a pixel long is a dot, since strokes have round ends.
    let nudge = Vec2::X * 0.1 / scene.scale;
    let dots = centres.map(|centre| vec![centre, centre + nudge]);
    let diameter = (size * scene.scale).clamp(1.6, 3.0);
    scene.stroke(dots.collect(), INK, diameter);
}

fn draw_robots(scene: &mut Scene, trace: &Trace, step: u32) {
    let true_radius = trace.case.instance.world.robot.model.radius as f32;
    let min_pixels = if is_crowd(trace) { 2.0 } else { 4.5 };
    let radius = true_radius.max(min_pixels / scene.scale);

    for robot in 0..trace.poses.len() {
        let poses = poses_until(trace, robot, step);
        scene.draw_robot(robot, poses[poses.len() - 1], radius);
    }
}
