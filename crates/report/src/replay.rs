//! Records an episode and packs it as JSON for the player, `templates/replay.js`.
//!
//! To keep the page small, positions are whole multiples of a small length, the quantum, and lists
//! of points are flat: x, y, x, y and so on. A frame is a step that was recorded.

use crate::colour::{FLOOR, INK, MISSED, REACHED, SERIES, SOLID, WALL, hex};
use crate::outline::{Polyline, Rings, loose_walls};
use evorover_gp::{Input, Op, Program, RuleLine, rule_lines};
use evorover_lab::{Case, Detail, Experiment, Moment, Policy, Trace};
use evorover_sim::{Command, Pose, Sensor, Targets, Vec2};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;

/// The most tiles, and the most reached targets, that a replay holds.
const MAX_TARGETS: usize = 200_000;

/// Everything that the player needs. Its `Trace` type must match this.
#[derive(Serialize)]
struct Replay<'a> {
    #[serde(flatten)]
    header: Header<'a>,
    outlines: Vec<Vec<i32>>,
    obstacles: Vec<Vec<i32>>,
    /// The walls with no thickness.
    loose: Vec<Vec<i32>>,
    tiles: Vec<i32>,
    /// The x, y and step of each target reached, in order of time.
    gains: Vec<i32>,
    /// For each robot, its x, y and heading in each frame. Headings are in tenths of a degree.
    robots: Vec<Vec<i32>>,
    /// For the first few robots only.
    #[serde(rename = "minds")]
    decisions: Vec<Decisions>,
    /// Each path through a program that was taken, as the indexes of its lines.
    paths: Vec<Vec<usize>>,
}

/// The part of a replay whose size does not depend on the episode's length.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Header<'a> {
    /// The quantum, in the robot's unit.
    quantum: f64,
    extent: [i32; 2],
    /// The x, y and yaw of the world in the user's coordinates.
    frame: [f64; 3],
    unit: &'a str,
    /// The seconds in a step.
    period: f64,
    radius: f64,
    /// The steps in a frame.
    every: u32,
    steps: u32,
    score: f64,
    /// Whether the targets are points on the walls, and not areas of the floor.
    dots: bool,
    target_size: f64,
    /// Each sensor's offset ahead and to the left, and its angle and cone in radians.
    sensors: Vec<[f64; 4]>,
    /// The name, unit and meaning of each value that is shown.
    inputs: Vec<[String; 3]>,
    /// The robot's actions, then `DRIVE`, and then `STEER` in each direction.
    actions: Vec<String>,
    colours: Value,
}

/// One robot's program, and what it read and did in each frame.
#[derive(Serialize)]
struct Decisions {
    /// The text and note of each line of the program.
    rules: Vec<[String; 2]>,
    /// The shown inputs of the first frame, then those of the second, and so on.
    inputs: Vec<i32>,
    /// Indexes into [`Header::actions`], or -1 for none.
    motions: Vec<i32>,
    /// Indexes into [`Replay::paths`].
    paths: Vec<usize>,
}

/// The length that positions are rounded to.
#[derive(Clone, Copy)]
struct Quantum(f32);

impl Quantum {
    fn length(self, length: f64) -> f64 {
        length / f64::from(self.0)
    }

    fn point(self, point: Vec2) -> [i32; 2] {
        (point / self.0).round().as_ivec2().to_array()
    }

    fn points(self, points: &[Vec2]) -> Vec<i32> {
        points.iter().flat_map(|&point| self.point(point)).collect()
    }

    fn polylines(self, polylines: &[Polyline]) -> Vec<Vec<i32>> {
        polylines.iter().map(|line| self.points(line)).collect()
    }

    fn poses(self, poses: &[Pose]) -> Vec<i32> {
        let pack = |pose: &Pose| {
            let [x, y] = self.point(pose.at);
            [x, y, (10.0 * pose.heading).round() as i32]
        };
        poses.iter().flat_map(pack).collect()
    }

    fn sensor(self, sensor: &Sensor) -> [f64; 4] {
        let [ahead, left] = sensor.offset.map(|offset| self.length(offset));
        [
            ahead,
            left,
            sensor.angle.to_radians(),
            sensor.cone.to_radians(),
        ]
    }
}

/// Records a trace small enough for a page. Large teams and many inputs keep fewer frames.
pub fn record(experiment: &Experiment, case: Case, policy: &Policy) -> Trace {
    const MAX_FRAMES: usize = 10_000;
    const MAX_POSES: usize = 400_000;
    const MAX_READINGS_PER_ROBOT: usize = 150_000;

    let robot_count = case.starts.len();
    let frames = MAX_FRAMES
        .min(MAX_POSES / robot_count)
        .min(MAX_READINGS_PER_ROBOT / experiment.robot.inputs.len());
    let detail = Detail::within(&case, frames * robot_count);
    Trace::record(experiment, case, policy, detail)
}

/// Packs a trace of `policy` as JSON that is safe inside a script element.
pub fn to_json(experiment: &Experiment, trace: &Trace, policy: &Policy) -> String {
    let world = &trace.case.instance.world;
    let quantum = Quantum(world.extent.max_element() / 50_000.0);
    let trees = match policy {
        Policy::Trees(trees) => trees.as_slice(),
        Policy::Planner(_) => &[],
    };
    let inputs = shown_inputs(experiment, trees);

    let mut paths = Vec::new();
    let mut decisions = Vec::new();
    for (robot, moments) in trace.moments.iter().enumerate() {
        let lines = match trees.len() {
            0 => Vec::new(),
            count => rule_lines(&trees[robot % count], &experiment.vocabulary),
        };
        decisions.push(pack_decisions(
            experiment, &lines, moments, &inputs, &mut paths,
        ));
    }

    let rings = Rings::of(world);
    let robots = trace.poses.iter().map(|poses| quantum.poses(poses));
    let replay = Replay {
        header: pack_header(experiment, trace, &inputs, quantum),
        outlines: quantum.polylines(&rings.outlines),
        obstacles: quantum.polylines(&rings.obstacles),
        loose: quantum.polylines(&loose_walls(world)),
        tiles: quantum.points(tile_centres(&trace.case.instance.targets)),
        gains: pack_gains(trace, quantum),
        robots: robots.collect(),
        decisions,
        paths,
    };

    // With no `<`, nothing in it can end its script element.
    let json = serde_json::to_string(&replay).expect("a trace is plain data");
    json.replace('<', "\\u003c")
}

/// A value that the replay shows in each frame.
#[derive(Clone, Copy)]
enum Shown {
    Input(usize),
    /// A direction terminal, in the direction that was chosen.
    Direction(usize),
    /// The command after the guard.
    Speed,
    TurnRate,
}

impl Shown {
    /// Its name, unit and meaning.
    fn label(self, experiment: &Experiment) -> [String; 3] {
        let of_input =
            |input: &Input| [&input.name, &input.unit, &input.meaning].map(String::clone);
        let of_command = |name: &str, unit: &str| {
            [
                name.into(),
                format!("{unit}/s"),
                "as commanded, after the guard".into(),
            ]
        };
        match self {
            Self::Input(index) => of_input(&experiment.vocabulary.inputs()[index]),
            Self::Direction(row) => of_input(&experiment.vocabulary.directions()[row]),
            Self::Speed => of_command("speed", &experiment.robot.model.unit_name),
            Self::TurnRate => of_command("turn", "°"),
        }
    }

    /// In thousandths.
    fn value(self, moment: &Moment) -> i32 {
        let [speed, _, turn] = moment.onboard.command;
        match self {
            Self::Input(index) => moment.inputs[index],
            Self::Direction(row) => moment.onboard.chosen.get(row).copied().unwrap_or(0),
            Self::Speed => speed,
            Self::TurnRate => turn.saturating_mul(100),
        }
    }
}

/// Every range sensor, whatever else a tree reads, and a real robot's command.
fn shown_inputs(experiment: &Experiment, trees: &[Program]) -> Vec<Shown> {
    let model = &experiment.robot.model;
    let vocabulary = &experiment.vocabulary;
    let is_read = |op: Op| {
        trees
            .iter()
            .any(|tree| tree.root().ops().any(|read| read == op))
    };

    let inputs = (0..vocabulary.inputs().len())
        .filter(|&input| input < model.sensors.len() || is_read(Op::Input(input as u16)));
    let directions =
        (0..vocabulary.directions().len()).filter(|&row| is_read(Op::Direction(row as u8)));
    let mut shown: Vec<Shown> = inputs
        .map(Shown::Input)
        .chain(directions.map(Shown::Direction))
        .collect();
    if model.is_real() || is_read(Op::Drive) {
        shown.extend([Shown::Speed, Shown::TurnRate]);
    }
    shown
}

/// The names of all that a robot can do, in the order of [`action_number`].
fn action_names(experiment: &Experiment) -> Vec<String> {
    let named = experiment
        .robot
        .model
        .actions
        .iter()
        .map(|action| action.name.to_uppercase());
    let steered = experiment
        .robot
        .onboard
        .angle
        .map(|tenths| format!("STEER {:+}°", tenths / 10));
    named.chain(["DRIVE".into()]).chain(steered).collect()
}

/// A command's place among the [`action_names`], or -1 for standing still.
fn action_number(command: Command, experiment: &Experiment) -> i32 {
    let named_count = experiment.robot.model.actions.len() as i32;
    match command {
        Command::Stop => -1,
        Command::Action(action) => action.into(),
        Command::Velocity(_) | Command::Drive(_) => named_count,
        Command::Steer(direction) => named_count + 1 + i32::from(direction),
    }
}

fn pack_header<'a>(
    experiment: &'a Experiment,
    trace: &Trace,
    shown_inputs: &[Shown],
    quantum: Quantum,
) -> Header<'a> {
    let world = &trace.case.instance.world;
    let targets = &trace.case.instance.targets;
    let model = &experiment.robot.model;

    // Tiles have gaps between them. Other targets overlap a little, so that no seams show.
    let is_tiled = matches!(targets, Targets::Tiles(_));
    let target_scale = if is_tiled { 0.94 } else { 1.05 };

    let sensors = model.sensors.iter().map(|sensor| quantum.sensor(sensor));
    let inputs = shown_inputs.iter().map(|shown| shown.label(experiment));

    Header {
        quantum: quantum.0.into(),
        extent: quantum.point(world.extent),
        frame: [world.frame.origin.x, world.frame.origin.y, world.frame.yaw],
        unit: &model.unit_name,
        period: model.period,
        radius: quantum.length(model.radius),
        every: trace.every,
        steps: trace.outcome.steps,
        score: trace.outcome.score(),
        dots: matches!(targets, Targets::Samples(_)),
        target_size: f64::from(targets.size() / quantum.0 * target_scale),
        sensors: sensors.collect(),
        inputs: inputs.collect(),
        actions: action_names(experiment),
        colours: colours(),
    }
}

fn colours() -> Value {
    json!({
        "solid": hex(SOLID),
        "floor": hex(FLOOR),
        "ink": hex(INK),
        "wall": hex(WALL),
        "reached": hex(REACHED),
        "missed": hex(MISSED),
        "series": SERIES.map(hex),
    })
}

fn tile_centres(targets: &Targets) -> &[Vec2] {
    let centres = targets.positions();
    match targets {
        Targets::Tiles(_) => &centres[..centres.len().min(MAX_TARGETS)],
        Targets::Samples(_) | Targets::Other(_) => &[],
    }
}

fn pack_gains(trace: &Trace, quantum: Quantum) -> Vec<i32> {
    let positions = trace.case.instance.targets.positions();
    let gains = &trace.outcome.gains;
    let stride = 1 + gains.len() / MAX_TARGETS;

    let mut packed = Vec::new();
    for gain in gains.iter().step_by(stride) {
        let [x, y] = quantum.point(positions[gain.target as usize]);
        packed.extend([x, y, gain.step as i32]);
    }
    packed
}

/// Packs one robot's moments, and adds to `paths` each path through `lines` that it took.
fn pack_decisions(
    experiment: &Experiment,
    lines: &[RuleLine],
    moments: &[Moment],
    shown_inputs: &[Shown],
    paths: &mut Vec<Vec<usize>>,
) -> Decisions {
    let indented = |line: &RuleLine| ["  ".repeat(line.depth) + &line.text, line.notes.join("; ")];
    let mut decisions = Decisions {
        rules: lines.iter().map(indented).collect(),
        inputs: Vec::new(),
        motions: Vec::new(),
        paths: Vec::new(),
    };

    let mut known_paths = HashMap::new();
    for moment in moments {
        let path = *known_paths.entry(&moment.nodes).or_insert_with(|| {
            paths.push(path_through(lines, &moment.nodes));
            paths.len() - 1
        });
        let readings = shown_inputs.iter().map(|shown| shown.value(moment));

        decisions.paths.push(path);
        decisions.inputs.extend(readings);
        decisions
            .motions
            .push(action_number(moment.command, experiment));
    }
    decisions
}

/// The lines that stand for any of `nodes`, and those that enclose them, such as an `else`.
fn path_through(lines: &[RuleLine], nodes: &[u32]) -> Vec<usize> {
    let ran = |line: &RuleLine| {
        line.nodes
            .iter()
            .any(|&node| nodes.contains(&(node as u32)))
    };
    let is_on_path = |&index: &usize| {
        let line = &lines[index];
        let following = lines[index + 1..].iter();
        let mut enclosed = following.take_while(|inner| inner.depth > line.depth);
        ran(line) || enclosed.any(ran)
    };
    (0..lines.len()).filter(is_on_path).collect()
}
