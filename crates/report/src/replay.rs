//! A recorded episode, packed for the page's player.

use crate::page::Content;
use crate::scene::{FLOOR, INK, MISSED, REACHED, SERIES, SOLID, WALL, chains, hex, rings};
use evorover_gp::{Op, RuleLine, rule_lines};
use evorover_lab::{Case, Detail, Experiment, Policy, Trace};
use evorover_sim::{Targets, Vec2};
use serde::Serialize;
use serde_json::json;
use std::collections::HashMap;

/// What one robot read and did in each frame.
#[derive(Serialize)]
struct Mind {
    rules: Vec<[String; 2]>,
    inputs: Vec<i32>,
    motions: Vec<i32>,
    /// Places in the list of sets of lit lines.
    paths: Vec<usize>,
}

/// The lists that are too long to go through `json!`.
#[derive(Serialize)]
struct Packed {
    #[serde(flatten)]
    head: serde_json::Value,
    outlines: Vec<Vec<i32>>,
    obstacles: Vec<Vec<i32>>,
    loose: Vec<Vec<i32>>,
    tiles: Vec<i32>,
    /// x, y and step.
    gains: Vec<i32>,
    /// x, y and tenths of a degree in each frame.
    robots: Vec<Vec<i32>>,
    minds: Vec<Mind>,
    paths: Vec<Vec<usize>>,
}

/// A trace small enough for a page. Long episodes and large teams keep fewer frames.
pub fn record(experiment: &Experiment, case: Case, policy: &Policy) -> Trace {
    let (robots, inputs) = (case.starts.len(), experiment.robot.inputs.len());
    let frames = (400_000 / robots).min(150_000 / inputs).min(10_000);
    let detail = Detail::within(&case, frames * robots);
    Trace::record(experiment, case, policy, detail)
}

/// The lines on the way to those that show `nodes`, `else`s included.
fn lit_lines(lines: &[RuleLine], nodes: &[u32]) -> Vec<usize> {
    let shows = |line: &RuleLine| line.node.is_some_and(|node| nodes.contains(&(node as u32)));
    let leads = |i: usize| {
        lines[i + 1..]
            .iter()
            .take_while(|line| line.depth > lines[i].depth)
            .any(shows)
    };
    (0..lines.len())
        .filter(|&i| shows(&lines[i]) || leads(i))
        .collect()
}

pub fn replay(experiment: &Experiment, trace: &Trace, policy: &Policy) -> Content {
    const MOST_GAINS: usize = 200_000;
    let (world, course, model) = (
        &trace.case.instance.world,
        &trace.case.instance.targets,
        &experiment.robot.model,
    );
    let (vocabulary, quantum) = (
        &experiment.vocabulary,
        world.extent.max_element() / 50_000.0,
    );
    let whole = |p: Vec2| (p / quantum).round().to_array().map(|v| v as i32);
    let flat = |paths: Vec<Vec<Vec2>>| {
        paths
            .into_iter()
            .map(|path| path.into_iter().flat_map(whole).collect())
            .collect()
    };
    let team = if let Policy::Trees(team) = policy {
        team.as_slice()
    } else {
        &[]
    };
    let is_read = |i: usize| {
        team.iter()
            .any(|tree| tree.root().ops().any(|op| op == Op::Input(i as u16)))
    };
    let shown: Vec<usize> = (0..vocabulary.inputs().len())
        .filter(|&i| i < model.sensors.len() || is_read(i))
        .collect();

    let mut paths = Vec::new();
    let minds = trace.moments.iter().enumerate().map(|(robot, moments)| {
        let (lines, mut known) = (
            team.get(robot % team.len().max(1))
                .map_or(Vec::new(), |tree| rule_lines(tree, vocabulary)),
            HashMap::new(),
        );
        let path_of = moments.iter().map(|moment| {
            *known.entry(&moment.nodes).or_insert_with(|| {
                paths.push(lit_lines(&lines, &moment.nodes));
                paths.len() - 1
            })
        });
        Mind {
            paths: path_of.collect(),
            rules: lines
                .iter()
                .map(|line| ["  ".repeat(line.depth) + &line.text, line.note.clone()])
                .collect(),
            inputs: moments
                .iter()
                .flat_map(|moment| shown.iter().map(|&i| moment.inputs[i]))
                .collect(),
            motions: moments
                .iter()
                .map(|moment| moment.command.action().map_or(-1, i32::from))
                .collect(),
        }
    });
    let minds = minds.collect();
    let (is_tiles, in_quanta) = (matches!(course, Targets::Tiles(_)), |length: f64| {
        length / f64::from(quantum)
    });
    let head = json!({
        "quantum": quantum, "extent": whole(world.extent), "frame": [world.frame.origin.x, world.frame.origin.y, world.frame.yaw],
        "unit": model.unit_name, "period": model.period, "radius": in_quanta(model.radius),
        "every": trace.every, "steps": trace.outcome.steps, "score": trace.outcome.score(),
        "dots": matches!(course, Targets::Samples(_)), "targetSize": course.size() / quantum * if is_tiles { 0.94 } else { 1.05 },
        "sensors": model.sensors.iter().map(|s| [in_quanta(s.offset[0]), in_quanta(s.offset[1]), s.angle.to_radians(), s.cone.to_radians()]).collect::<Vec<_>>(),
        "inputs": shown.iter().map(|&i| &vocabulary.inputs()[i]).map(|input| [&input.name, &input.unit, &input.meaning]).collect::<Vec<_>>(),
        "actions": vocabulary.actions().iter().map(|action| &action.name).collect::<Vec<_>>(),
        "colours": {
            "solid": hex(SOLID), "floor": hex(FLOOR), "ink": hex(INK), "wall": hex(WALL), "reached": hex(REACHED), "missed": hex(MISSED), "series": SERIES.map(hex),
        },
    });
    let ((outlines, obstacles), gains) = (rings(world), &trace.outcome.gains);
    let with = |at: Vec2, third: i32| whole(at).into_iter().chain([third]);
    let packed = Packed {
        head,
        outlines: flat(outlines),
        obstacles: flat(obstacles),
        loose: flat(chains(world, true)),
        tiles: course
            .positions()
            .iter()
            .filter(|_| is_tiles)
            .take(MOST_GAINS)
            .flat_map(|&at| whole(at))
            .collect(),
        gains: gains
            .iter()
            .step_by(1 + gains.len() / MOST_GAINS)
            .flat_map(|gain| with(course.positions()[gain.target as usize], gain.step as i32))
            .collect(),
        robots: trace
            .poses
            .iter()
            .map(|poses| {
                poses
                    .iter()
                    .flat_map(|pose| with(pose.at, (10.0 * pose.heading).round() as i32))
                    .collect()
            })
            .collect(),
        minds,
        paths,
    };
    // With no `<`, nothing in it can end its script element.
    Content::Replay(
        serde_json::to_string(&packed)
            .expect("a trace is plain data")
            .replace('<', "\\u003c"),
    )
}
